"""Draws cases of the pipeline operations. About one in eight has a fault, by chance."""

import math

import torch
from torch import Tensor

from .case_file import encode_scalar
from .draw_values import FLOAT_SPECIALS, ValueDraws
from .dtypes import HALVES, NAMES, Json, Shape, from_numbers, is_integer
from .pipeline_oracle import evaluate_pipeline

FLOATS = (*HALVES, torch.float32, torch.float64)


class PipelineDraws(ValueDraws):
    def usually_float(self) -> torch.dtype:
        return self.rng.choice(FLOATS) if self.chance(0.9) else self.dtype()

    def beside(self, shape: Shape) -> Shape:
        return self.clashing(shape) if self.chance(0.04) else self.shrunk(shape)

    def axis(self, rank: int) -> int:
        count = max(rank, 1)
        return self.rng.choice([count, -count - 1]) if self.chance(0.04) else self.rng.randrange(-count, count)

    def lines(self) -> Shape:
        """A shape that is now and then long enough for vectors along an axis, or across it."""
        if self.chance(0.9):
            return self.shape(0.2)
        return self.rng.sample([self.rng.randint(1, 12), self.rng.randint(30, 110)], 2)

    def moderate(self, dtype: torch.dtype, shape: Shape) -> Tensor:
        """Values whose sums cannot overflow in one order and not in another, with a few that are not finite."""
        whole = not dtype.is_floating_point or self.chance(0.5)
        values = [self.number(dtype, 0) if whole else self.rng.uniform(-12, 12) for _ in range(math.prod(shape))]
        if values and dtype.is_floating_point and self.chance(0.25):
            for _ in range(2):
                values[self.rng.randrange(len(values))] = self.rng.choice(FLOAT_SPECIALS)
        return from_numbers(values, dtype).reshape(shape)

    def arithmetic(self) -> Json:
        name = self.rng.choice(["add", "sub", "mul", "div"])
        x = self.numbers(self.usually_float() if name == "div" else self.dtype(), self.shape())
        if self.chance(0.4):
            other = encode_scalar(self.scalar_for(x))
        else:
            other = self.stored(self.numbers(self.partner(x.dtype), self.beside(list(x.shape))))
        left, right = self.rng.sample([self.stored(x), other], 2)
        return {"fn": name, "left": left, "right": right}

    def unary(self) -> Json:
        name = self.rng.choice(["neg", "abs", "sqrt", "exp", "sigmoid"])
        dtype = self.dtype() if name in ("neg", "abs") else self.usually_float()
        return {"fn": name, "input": self.stored(self.numbers(dtype, self.shape()))}

    def where(self) -> Json:
        dtype, shape = self.dtype(), self.shape()
        dtypes = {"condition": torch.bool, "left": dtype, "right": dtype}
        return {key: self.stored(self.numbers(of, self.beside(shape))) for key, of in dtypes.items()}

    def normalize(self) -> Json:
        x = self.numbers(self.dtype(), self.shape())
        case: Json = {"input": self.stored(x), "out_dtype": NAMES[self.usually_float()]}
        for key in ("mean", "std"):
            tensor = self.numbers(self.usually_float(), self.beside(list(x.shape)))
            case[key] = encode_scalar(self.scalar_for(x)) if self.chance(0.3) else self.stored(tensor)
        return case

    def join(self) -> Json:
        name, dtype, shape = self.rng.choice(["cat", "stack"]), self.dtype(), self.shape(0.1)
        axis = self.axis(len(shape) + (name == "stack"))
        tensors = []
        for number in range(self.rng.randint(1, 4)):
            own = self.clashing(shape) if self.chance(0.03) else list(shape)
            if name == "cat" and -len(own) <= axis < len(own):
                own[axis] = self.rng.randint(0, 4)
            own = [0] if self.chance(0.06) else own
            tensors.append(self.stored(self.ramp(dtype, own, start=30 * number)))
        return {"fn": name, "tensors": tensors, "axis": axis}

    def reduce(self) -> Json:
        name, shape = self.rng.choice(["sum", "sum", "mean", "max", "min", "argmax", "argmin"]), self.lines()
        case: Json = {"fn": name, "axis": self.axis(len(shape)), "keep": self.chance(0.4)}
        if name not in ("sum", "mean"):
            return case | {"input": self.stored(self.numbers(self.dtype(), shape))}
        if self.chance(0.5):
            return case | {"input": self.stored(self.moderate(self.usually_float(), shape))}
        dtype, out = self.dtype(), self.dtype() if name == "sum" else self.usually_float()
        if dtype.is_floating_point and is_integer(out):
            x = self.moderate(dtype, shape).nan_to_num(0, 0, 0).abs()  # PyTorch leaves other casts undefined.
        else:
            x = self.moderate(dtype, shape) if out.is_floating_point else self.numbers(dtype, shape)
        return case | {"input": self.stored(x), "out_dtype": NAMES[out]}

    def softmax(self) -> Json:
        x = self.moderate(self.usually_float(), self.lines())
        if x.is_floating_point():
            x = x * self.rng.choice([1, 1, 3]) + self.rng.choice([0, 0, 100, -1000])
        return {"input": self.stored(x), "axis": self.axis(x.dim())}

    def topk(self) -> Json:
        x = self.numbers(self.dtype(), self.lines())
        axis = self.axis(x.dim())
        size = x.shape[axis] if -x.dim() <= axis < x.dim() else 1
        k = (
            self.rng.choice([-1, size + 1])
            if self.chance(0.08)
            else self.rng.randint(0, self.rng.choice([size, min(size, 5)]))
        )
        return {"input": self.stored(x), "k": k, "axis": axis, "largest": self.chance(0.6)}

    def case(self) -> Json:
        shares = {
            "arithmetic": 28,
            "unary": 10,
            "where": 5,
            "normalize": 7,
            "join": 8,
            "reduce": 26,
            "softmax": 7,
            "topk": 9,
        }
        return self.one_of(shares, evaluate_pipeline)
