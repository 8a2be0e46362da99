"""Cases of the element-wise functions, and their outcomes from PyTorch. Each is named as Densor's method is."""

import math
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from .case_file import decode, encode_scalar
from .draw_pipeline import PipelineDraws
from .draw_values import Unsuitable
from .dtypes import HALVES, WIDE_UNSIGNED, Json, Number, Refused, broadcast, from_numbers, promote, promote_with_scalar
from .pipeline_oracle import exact, inexact, operand, require, require_fit

Function = Callable[[Tensor], Tensor]
INEXACT: dict[str, Function] = {
    "log": torch.log,
    "log10": torch.log10,
    "tanh": torch.tanh,
    "sin": torch.sin,
    "cos": torch.cos,
}
ROUNDINGS: dict[str, Function] = {"floor": torch.floor, "ceiling": torch.ceil, "round": torch.round}
QUESTIONS: dict[str, Function] = {"is_nan": torch.isnan, "is_finite": torch.isfinite}
BINARY = {"floor_divide": np.floor_divide, "remainder": np.remainder, "pow": np.power}


def unary(name: str, x: Tensor) -> Json:
    if name in QUESTIONS:
        return exact(QUESTIONS[name](x))
    if name in ROUNDINGS:
        require(x.dtype != torch.bool)
        return exact(ROUNDINGS[name](x) if x.is_floating_point() else x)
    require(x.is_floating_point())
    return inexact(INEXACT[name](x.double()), x.dtype)


def binary(name: str, x: Tensor, other: Tensor | Number) -> Json:
    is_tensor = isinstance(other, Tensor)
    common = promote(x.dtype, other.dtype) if isinstance(other, Tensor) else promote_with_scalar(x.dtype, other)
    require(common == x.dtype and common != torch.bool)
    if not isinstance(other, Tensor):
        require_fit(other, common)
        require(name != "pow" or common.is_floating_point or other >= 0)
        if name == "pow" and other in (0.5, -0.5):  # PyTorch takes a root, which differs at -0.0 and -inf.
            return inexact(x.double().pow(other), common)
        # Beside 16-bit floats, the scalar of a quotient stays f32.
        wide = common in HALVES and name == "floor_divide"
        other = torch.tensor(other, dtype=torch.float64 if isinstance(other, float) else None)
        other = other.float() if wide else other.to(common)
    x, other = broadcast([x, other.to(common) if is_tensor else other])
    if not common.is_floating_point:
        if name != "pow" and bool((other.numpy() == 0).any()):
            raise Refused("zero")
        # PyTorch has no arithmetic on the wide unsigned types, and traps on the least integer over -1.
        if common in WIDE_UNSIGNED or (name != "pow" and bool((other == -1).any())):
            with np.errstate(all="ignore"):
                return exact(torch.from_numpy(np.array(BINARY[name](x.numpy(), other.numpy()))))
        return exact(getattr(torch, name)(x, other))
    if name == "pow":
        return inexact(x.double().pow(other.double()), common)
    # One element at a time: PyTorch's vector loop gives NaN where the quotient overflows, and its scalar one does not.
    pairs = zip(*(side.to(torch.promote_types(common, torch.float32)).flatten() for side in (x, other)), strict=True)
    values = [getattr(torch, name)(a, b).item() for a, b in pairs]
    return exact(from_numbers(values, common).reshape(x.shape))


class FunctionDraws(PipelineDraws):
    def anywhere(self, dtype: torch.dtype) -> Tensor:
        """Awkward values, or floats of every magnitude."""
        shape = self.shape()
        if not dtype.is_floating_point or self.chance(0.6):
            return self.numbers(dtype, shape)
        reach = self.rng.choice([3, 30, math.log2(torch.finfo(dtype).max) - 1])
        values = [self.rng.choice([1, 1, -1]) * 2 ** self.rng.uniform(-reach, reach) for _ in range(math.prod(shape))]
        return from_numbers(values, dtype).reshape(shape)

    def inputs(self) -> Json:
        name = self.rng.choice([*INEXACT, *INEXACT, *ROUNDINGS, *QUESTIONS, *BINARY, *BINARY, *BINARY, *BINARY])
        x = self.anywhere(self.usually_float() if name in INEXACT or self.chance(0.3) else self.dtype())
        case = {"op": "binary" if name in BINARY else "unary", "fn": name, "input": self.stored(x)}
        if name not in BINARY:
            return case
        if self.chance(0.4):
            usual = self.rng.choice([2, 3, -1, -2, 0.5, -0.5] if x.is_floating_point() else [2, 3])
            return case | {"other": encode_scalar(usual if self.chance(0.4) else self.scalar_for(x))}
        other = self.numbers(x.dtype if self.chance(0.8) else self.dtype(), self.beside(list(x.shape)))
        if not other.is_floating_point() and self.chance(0.85):
            other = torch.from_numpy(np.where(other.numpy() == 0, np.ones_like(other.numpy()), other.numpy()))
        return case | {"other": self.stored(other)}

    def case(self) -> Json:
        while True:
            try:
                case = self.inputs()
            except Unsuitable:
                continue
            name, x = case["fn"], decode(case["input"])
            try:
                return case | (binary(name, x, operand(case["other"])) if name in BINARY else unary(name, x))
            except Refused as refusal:
                return case | {"error": refusal.kind}
