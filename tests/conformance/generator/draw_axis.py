"""Draws cases of reductions, scans, sorts, gathers and scatters. About one in ten has a fault, by chance."""

import math

import torch
from torch import Tensor

from .axis_oracle import evaluate_axis
from .draw_pipeline import PipelineDraws
from .draw_values import Unsuitable
from .dtypes import I64_MAX, I64_MIN, NAMES, Json, Shape, is_integer


class AxisDraws(PipelineDraws):
    def mask(self, shape: Shape) -> Tensor:
        share = self.rng.choice([0, 0.05, 0.5, 0.95, 1])
        return torch.tensor([self.chance(share) for _ in range(math.prod(shape))], dtype=torch.bool).reshape(shape)

    def summed(self, shape: Shape, to_floats: bool) -> Json:
        """An input, and half the time the dtype that its sum is asked in."""
        if self.chance(0.5):
            return {"input": self.stored(self.moderate(self.usually_float(), shape))}
        dtype, out = self.dtype(), self.usually_float() if to_floats else self.dtype()
        if dtype.is_floating_point and is_integer(out):
            x = self.moderate(dtype, shape).nan_to_num(0, 0, 0).abs()  # PyTorch leaves other casts undefined.
        else:
            x = self.moderate(dtype, shape) if out.is_floating_point else self.numbers(dtype, shape)
        return {"input": self.stored(x), "out_dtype": NAMES[out]}

    def along(self) -> Json:
        name, x = self.rng.choice(["log_softmax", "l2_normalize"]), self.moderate(self.usually_float(), self.lines())
        if x.is_floating_point() and name == "log_softmax":
            x = x * self.rng.choice([1, 1, 30]) + self.rng.choice([0, 0, 100, -1000])
        elif x.is_floating_point():
            x = x * self.rng.choice([1, 1, 1, 0, 1e-14, 1000])
        return {"fn": name, "input": self.stored(x), "axis": self.axis(x.dim())}

    def cumsum(self) -> Json:
        shape = self.lines()
        wild = {"input": self.stored(self.numbers(self.usually_float(), shape))}
        return (wild if self.chance(0.3) else self.summed(shape, to_floats=False)) | {"axis": self.axis(len(shape))}

    def spread(self) -> Json:
        name, x = self.rng.choice(["norm", "var", "std"]), self.moderate(self.usually_float(), self.lines())
        x = x + self.rng.choice([0, 0, 1000, -30_000]) if x.is_floating_point() else x
        case = {"fn": name, "input": self.stored(x), "axis": self.axis(x.dim()), "keep": self.chance(0.4)}
        return case if name == "norm" else case | {"correction": self.rng.choice([0, 0, 1, 1, 1, 2, 5, -1])}

    def truth(self) -> Json:
        x, name = self.mask(self.lines()), self.rng.choice(["any", "all"])
        return {"fn": name, "input": self.stored(x), "axis": self.axis(x.dim()), "keep": self.chance(0.4)}

    def whole(self) -> Json:
        names = ["sum", "sum", "mean", "max", "min", "argmax", "argmin", "any", "all", "count_nonzero"]
        name, shape = self.rng.choice(names), self.lines()
        if name in ("sum", "mean"):
            return {"fn": name} | self.summed(shape, to_floats=name == "mean")
        x = self.mask(shape) if name in names[-3:] else self.numbers(self.dtype(), shape)
        return {"fn": name, "input": self.stored(x)}

    def sort(self) -> Json:
        x = self.numbers(self.dtype(), [self.rng.randint(700, 900)] if self.chance(0.05) else self.lines())
        return {"input": self.stored(x), "axis": self.axis(x.dim()), "descending": self.chance(0.5)}

    def nonzero(self) -> Json:
        shape = self.lines()
        return {"input": self.stored(self.mask(shape) if self.chance(0.3) else self.numbers(self.dtype(), shape))}

    def gather(self) -> Json:
        shape = self.lines()
        axis, sizes = self.axis(len(shape)), shape or [1]
        size = sizes[axis] if -len(sizes) <= axis < len(sizes) else 1
        own = [self.rng.randint(min(1, size), size) if self.chance(0.3) else size for size in shape]
        if shape and -len(shape) <= axis < len(shape):
            own[axis] = self.rng.randint(0, min(2 * size + 1, 40))
        index = [self.rng.randrange(-size, max(size, 1)) for _ in range(math.prod(own))]
        if index and self.chance(0.06):
            index[self.rng.randrange(len(index))] = self.rng.choice([size, -size - 1, I64_MIN, I64_MAX, 2**32])
        elif size and self.chance(0.08):
            own = [*own, 1] if self.chance(0.5) else [size + 1 for size in own]
            index = [0] * math.prod(own)
        positions = torch.tensor(index, dtype=torch.int64).reshape(own)
        return {"input": self.stored(self.ramp(self.dtype(), shape)), "axis": axis, "index": self.stored(positions)}

    def scatter(self) -> Json:
        case = self.gather()
        shape = [size + self.rng.choice([0] * 20 + [1, 2, 3]) for size in case["index"]["shape"]]
        if shape and shape[0] > 1 and self.chance(0.05):
            if case["index"]["data"].strip("A="):  # Positions other than 0 might be a second fault.
                raise Unsuitable
            shape[0] = case["index"]["shape"][0] - 1
        dtype = next(dtype for dtype, name in NAMES.items() if name == case["input"]["dtype"])
        return case | {"values": self.stored(self.ramp(dtype, [] if self.chance(0.15) else shape, start=64))}

    def case(self) -> Json:
        shares = {"along": 12, "cumsum": 12, "spread": 15, "truth": 5, "whole": 20, "sort": 12, "nonzero": 6}
        shares |= {"gather": 9, "scatter": 9}
        return self.one_of(shares, evaluate_axis)
