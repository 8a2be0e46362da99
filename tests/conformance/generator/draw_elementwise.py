"""Draws clamp, cast, compare and permute cases."""

import math

import torch

from .case_file import COMPARISONS, encode_scalar
from .draw_values import ValueDraws
from .dtypes import (
    ALL,
    HALVES,
    NAMES,
    WIDE_UNSIGNED,
    Json,
    as_bits,
    from_numbers,
    is_integer,
    limits,
    promote_with_scalar,
)


class ElementwiseDraws(ValueDraws):
    def bound_keys(self) -> tuple[str, ...]:
        return self.rng.choices([("min", "max"), ("min",), ("max",)], weights=[3, 1, 1])[0]

    def clamp(self, faulty: bool) -> Json:
        x = self.numbers(self.dtype(), self.shape())
        keys = self.bound_keys()
        values = [self.scalar_for(x) for _ in keys]
        if x.is_floating_point() and self.chance(0.06):
            values = [self.rng.choice([0.0, -0.0]) for _ in keys]
            zeros = [self.rng.choice([0.0, -0.0, 1.0, -1.0]) for _ in range(x.numel())]
            x = from_numbers(zeros, x.dtype).reshape(x.shape)
        if self.chance(0.85):
            values.sort()
        bounds = dict(zip(keys, values, strict=False))
        common = x.dtype
        for value in values:
            common = promote_with_scalar(common, value)
        out = common if self.chance(0.2) else None
        if faulty:
            match self.rng.choices(["range", "out", "absent"], weights=[8, 3, 0.5])[0]:
                case "range":
                    bounds[self.rng.choice(keys)] = self.beyond(common)
                case "out":
                    out = x.dtype if x.dtype != common else self.dtype()
                case _:
                    bounds = {}
        case = {"input": self.stored(x)} | {key: encode_scalar(v) for key, v in bounds.items()}
        return case if out is None else case | {"out_dtype": NAMES[out]}

    def clamp_tensor(self, faulty: bool) -> Json:
        dtype, shape, keys = self.dtype(), self.shape(), self.bound_keys()
        shapes = {"input": shape if self.chance(0.8) else self.shrunk(shape)}
        shapes |= {key: self.shrunk(shape) for key in keys}
        dtypes = {key: dtype if key == "input" else self.partner(dtype) for key in shapes}
        out = self.dtype() if self.chance(0.3) else None
        if self.chance(0.06):  # The common type is 16 bits wide, but the output keeps more.
            dtypes = {key: self.rng.choice([torch.int16, torch.int32]) for key in shapes}
            dtypes[self.rng.choice(keys)] = self.rng.choice(HALVES)
            out = self.rng.choice([torch.float32, torch.float64])
        if faulty:
            match self.rng.choices(["shape", "out", "promotion", "absent"], [5, 4, 3, 0.5])[0]:
                case "shape":
                    shapes[self.rng.choice(keys)] = self.clashing(shapes["input"])
                case "out":
                    out = self.rng.choice([t for t in ALL if not t.is_floating_point])
                case "promotion":
                    dtypes[self.rng.choice(list(dtypes))] = self.rng.choice(WIDE_UNSIGNED)
                case _:
                    shapes = {"input": shape}
        case: Json = {key: self.stored(self.numbers(dtypes[key], shapes[key])) for key in shapes}
        return case if out is None else case | {"out_dtype": NAMES[out]}

    def cast(self, faulty: bool) -> Json:
        del faulty  # A cast cannot fail.
        source, target, shape = self.rng.choice(ALL), self.rng.choice(ALL), self.shape(0.6)
        if self.chance(0.08):  # Rounds twice.
            source, target = self.rng.choice([torch.float64, torch.int64]), self.rng.choice(HALVES)
        values = [self.number(source, 0.45) for _ in range(math.prod(shape))]
        x = from_numbers(values, source).reshape(shape)
        if source.is_floating_point and is_integer(target):
            lowest, highest = limits(target)
            values = [
                v if math.isfinite(v) and lowest <= math.trunc(v) <= highest else i % 100 + 0.5
                for i, v in enumerate(x.reshape(-1).tolist())
            ]
            x = from_numbers(values, source).reshape(shape)
        return {"input": self.stored(x), "to": NAMES[target]}

    def compare(self, faulty: bool) -> Json:
        dtype, shape = self.dtype(), self.shape()
        x = self.numbers(dtype, shape if self.chance(0.85) else self.shrunk(shape))
        case = {"input": self.stored(x), "cmp": self.rng.choice(COMPARISONS)}
        if not faulty and self.chance(0.5):
            value = self.beyond(dtype) if self.chance(0.15) else self.scalar_for(x)
            return case | {"scalar": encode_scalar(value)}
        other_dtype, other_shape = self.partner(dtype), self.shrunk(shape)
        if faulty and self.chance(0.6):
            other_shape = self.clashing(x.shape)
        elif faulty:
            other_dtype = self.rng.choice(WIDE_UNSIGNED)
        other = self.numbers(other_dtype, other_shape)
        if other.shape == x.shape and (other.is_floating_point() or not x.is_floating_point()):
            twin = torch.tensor([self.chance(0.4) for _ in range(x.numel())], dtype=torch.bool)
            mixed = torch.where(twin.reshape(x.shape), as_bits(x.to(other_dtype)), as_bits(other))
            other = mixed.view(other_dtype)
        return case | {"other": self.stored(other)}

    def permute(self, faulty: bool) -> Json:
        shape = self.shape(vector_share=0.1)
        rank = len(shape)
        axes = [a - rank if self.chance(0.2) else a for a in self.rng.sample(range(rank), rank)]
        if faulty:
            rest = axes[1:]
            twice = [rest[0] % rank - self.rng.choice([0, rank]), *rest] if rest else [0, 0]
            axes = self.rng.choice([rest, [*axes, rank], [rank, *rest], [-rank - 1, *rest], twice])
        return {"input": self.stored(self.ramp(self.dtype(), shape)), "axes": axes}
