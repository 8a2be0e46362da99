"""The dtypes, their limits, and how they promote."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

Json = dict[str, Any]
Number = bool | int | float
Shape = list[int]

DTYPES: dict[str, torch.dtype] = {
    "bool": torch.bool,
    "u8": torch.uint8,
    "i8": torch.int8,
    "u16": torch.uint16,
    "i16": torch.int16,
    "u32": torch.uint32,
    "i32": torch.int32,
    "u64": torch.uint64,
    "i64": torch.int64,
    "f16": torch.float16,
    "bf16": torch.bfloat16,
    "f32": torch.float32,
    "f64": torch.float64,
}
NAMES = {dtype: name for name, dtype in DTYPES.items()}
ALL = tuple(DTYPES.values())
HALVES = (torch.float16, torch.bfloat16)
MASKS = (torch.bool, torch.uint8)
WIDE_UNSIGNED = (torch.uint16, torch.uint32, torch.uint64)
SIGNED_OF_SIZE = {1: torch.int8, 2: torch.int16, 4: torch.int32, 8: torch.int64}


I64_MIN, I64_MAX = -(2**63), 2**63 - 1


class Refused(Exception):
    """The operation must fail with this kind of error: "argument" or "index"."""

    def __init__(self, kind: str) -> None:
        super().__init__(kind)
        self.kind = kind


def is_integer(dtype: torch.dtype) -> bool:
    return dtype != torch.bool and not dtype.is_floating_point


def limits(dtype: torch.dtype) -> tuple[Any, Any]:
    """The lowest and highest finite values."""
    if dtype == torch.bool:
        return 0, 1
    if dtype.is_floating_point:
        return torch.finfo(dtype).min, torch.finfo(dtype).max
    return torch.iinfo(dtype).min, torch.iinfo(dtype).max


def as_bits(tensor: Tensor) -> Tensor:
    """The same bytes as signed integers, which every PyTorch and NumPy kernel can move."""
    return tensor.view(SIGNED_OF_SIZE[tensor.element_size()])


def from_numbers(values: Sequence[Number], dtype: torch.dtype) -> Tensor:
    if dtype.is_floating_point:
        return torch.tensor([float(value) for value in values], dtype=torch.float64).to(dtype)
    return torch.tensor(values, dtype=dtype)


def scalar_tensor(value: Number) -> Tensor:
    return torch.tensor(value, dtype=torch.float64 if isinstance(value, float) else None)


def promote(first: torch.dtype, second: torch.dtype) -> torch.dtype:
    try:
        return torch.promote_types(first, second)
    except RuntimeError as error:
        raise Refused("argument") from error


def promote_with_scalar(dtype: torch.dtype, value: Number) -> torch.dtype:
    if isinstance(value, bool):
        return dtype
    if isinstance(value, int):
        return torch.int64 if dtype == torch.bool else dtype
    return dtype if dtype.is_floating_point else torch.float32


def broadcast(tensors: Sequence[Tensor]) -> list[Tensor]:
    try:
        return list(torch.broadcast_tensors(*tensors))  # type: ignore[no-untyped-call]
    except RuntimeError as error:
        raise Refused("argument") from error
