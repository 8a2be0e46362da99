"""Writes a file of conformance cases. The same arguments give the same cases."""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import torch

from .case_file import (
    write_cases,
)
from .draw_axis import AxisDraws
from .draw_core import CoreDraws
from .draw_large import LargeDraws
from .draw_padding import PaddingDraws
from .draw_pipeline import PipelineDraws
from .draw_shapes import ShapeDraws
from .dtypes import (
    Json,
)
from .functions import FunctionDraws

SUITES: dict[str, type[CoreDraws | PaddingDraws | PipelineDraws | ShapeDraws]] = {
    "core": CoreDraws,
    "pipeline": PipelineDraws,
    "functions": FunctionDraws,
    "shapes": ShapeDraws,
    "padding": PaddingDraws,
    "axis": AxisDraws,
}


def generate(suite: str, seed: int, count: int, large: int) -> Iterator[Json]:
    draws = SUITES[suite](seed)
    for number in range(count):
        case = draws.case()
        yield {"id": f"{case['op']}-{number:05}"} | case
    for number, case in zip(range(large), LargeDraws(f"mid-{seed}").cases(), strict=False):
        yield {"id": f"mid-{case['op']}-{number:02}"} | case


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/cases", description=__doc__)
    parser.add_argument("suite", choices=list(SUITES))
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, required=True, help="number of small cases")
    parser.add_argument("--large", type=int, default=0, help="extra core cases of 70,000 to 300,000 elements")
    parser.add_argument("--out", type=Path, required=True, help="FILE.jsonl.gz")
    args = parser.parse_args()

    torch.set_num_threads(1)
    cases = list(generate(args.suite, args.seed, args.count, args.large))
    write_cases(args.out, cases)
    errors = sum("error" in case for case in cases)
    print(f"{len(cases)} cases, {errors} errors, {args.out.stat().st_size} bytes")
    print(dict(Counter(case["op"] for case in cases)))


if __name__ == "__main__":
    main()
