"""Records torch.matmul's answers in matmul.json. The operands come from a formula that MatMulTests.cs shares."""

import json
import math
from pathlib import Path

import torch

DTYPES = {"f16": torch.float16, "bf16": torch.bfloat16, "f32": torch.float32, "f64": torch.float64}
SHAPES: list[tuple[list[int], list[int]]] = [
    *(([5], [5]), ([1], [1]), ([3, 5], [5]), ([5], [5, 3]), ([3, 5], [5, 2]), ([4, 1], [1, 3]), ([6, 19], [19, 7])),
    *(([2, 3, 5], [5]), ([5], [2, 5, 3]), ([2, 3, 5], [5, 2]), ([3, 5], [2, 5, 2]), ([9, 2, 3], [9, 3, 2])),
    *(([2, 1, 3, 4], [3, 4, 2]), ([1, 1, 2, 4], [4]), ([2, 1, 1, 4], [1, 3, 4, 1]), ([3000], [3000, 2])),
    *(([5, 700], [700, 5]), ([0], [0]), ([3, 0], [0, 2]), ([0, 3], [3, 2]), ([3, 2], [2, 0]), ([0, 2, 3], [1, 3, 2])),
    *(([2, 0], [0]), ([], [3]), ([3], []), ([3], [4]), ([2, 3], [2, 3]), ([2, 1], [3, 2]), ([2, 3, 4], [3, 4, 2])),
]


def operand(shape: list[int], seed: int, dtype: torch.dtype) -> torch.Tensor:
    """Sixteenths from -2 to 6. Their products, and the sums here, are exact in f32 but not in a half-width float."""
    steps = torch.arange(math.prod(shape)) + seed
    return ((steps * steps * 31 % 1009 % 128 - 32) / 16).reshape(shape).to(dtype)


def case(a: list[int], b: list[int], dtype: str) -> dict[str, object]:
    question: dict[str, object] = {"dtype": dtype, "a": a, "b": b}
    try:
        result = torch.matmul(operand(a, 1, DTYPES[dtype]), operand(b, 500, DTYPES[dtype]))
    except RuntimeError:
        return question
    return question | {"shape": list(result.shape), "values": result.double().flatten().tolist()}


if __name__ == "__main__":
    lines = [json.dumps(case(a, b, dtype), separators=(",", ":")) for a, b in SHAPES for dtype in DTYPES]
    Path(__file__).with_suffix(".json").write_text("[\n" + ",\n".join(lines) + "\n]\n")
