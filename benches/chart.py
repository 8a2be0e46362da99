"""Draws the benchmark's ratios. Usage: chart.py RATIOS.json CHART.svg"""

import json
import sys
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure


def main() -> None:
    rows = json.loads(Path(sys.argv[1]).read_text())
    names, ratios = [row["name"] for row in rows], [row["ratio"] for row in rows]
    figure = Figure(figsize=(8, 1 + 0.24 * len(rows)), layout="constrained")
    axes = figure.subplots()
    colours = ["#3a7cb8" if ratio >= 1 else "#c8553d" for ratio in ratios]
    bars = axes.barh(names, [ratio - 1 for ratio in ratios], left=1, color=colours)
    axes.bar_label(bars, [f"{ratio:.2f}" for ratio in ratios], padding=3, fontsize=8)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_xscale("log", base=2)
    axes.set_xlim(min(*ratios, 1) / 1.5, max(ratios) * 1.5)
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set_xlabel("The fastest peer's time over Densor's")
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "densor"}):
        figure.savefig(sys.argv[2], metadata={"Date": None})


if __name__ == "__main__":
    main()
