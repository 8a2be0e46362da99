"""Draws the benchmark's ratios, a panel for each group. Usage: chart.py RATIOS.json CHART.svg"""

import json
import statistics
import sys
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure


def main() -> None:
    groups: dict[str, dict[str, float]] = json.loads(Path(sys.argv[1]).read_text())
    heights = [len(jobs) for jobs in groups.values()]
    every = [ratio for jobs in groups.values() for ratio in jobs.values()]
    figure = Figure(figsize=(8, 0.6 + 0.4 * len(groups) + 0.19 * len(every)), layout="constrained")
    panels = figure.subplots(len(groups), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    for axes, (title, jobs) in zip(panels, groups.items(), strict=True):
        ratios = list(jobs.values())
        colours = ["#3a7cb8" if ratio >= 1 else "#c8553d" for ratio in ratios]
        bars = axes.barh(list(jobs), [ratio - 1 for ratio in ratios], left=1, color=colours)
        axes.bar_label(bars, [f"{ratio:.2f}" for ratio in ratios], padding=3, fontsize=8)
        axes.axvline(1, color="black", linewidth=0.8)
        axes.set_ylim(len(ratios) - 0.4, -0.6)
        axes.tick_params(labelsize=9)
        axes.set_title(f"{title}: geometric mean {statistics.geometric_mean(ratios):.2f}", loc="left", fontsize=10)
    last = panels[-1]
    last.set_xscale("log", base=2)
    last.set_xlim(min(*every, 1) / 1.5, max(*every, 1) * 1.5)
    last.xaxis.set_major_formatter("{x:g}")
    last.set_xlabel("The fastest peer's time over Densor's")
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "densor"}):
        figure.savefig(sys.argv[2], metadata={"Date": None})


if __name__ == "__main__":
    main()
