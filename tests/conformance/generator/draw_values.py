"""Draws shapes, dtypes and awkward values."""

import math
import random
from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from .case_file import LAYOUTS, encode
from .dtypes import ALL, HALVES, I64_MAX, I64_MIN, Json, Number, Shape, from_numbers, is_integer, limits, scalar_tensor

# Type limits, and values that a detour through another type would round differently.
INT_EDGES = [
    sign * (2**power + offset)
    for power in (7, 8, 11, 15, 16, 24, 31, 32, 53, 62, 63, 64)
    for offset in (-1, 0, 1)
    for sign in (1, -1)
] + [65504, 65505, 65519, 65520, 2**30 + 2**22 + 1, 2**60 + 2**36 + 1, 2**63 + 2**39 + 1]
FLOAT_SPECIALS = [math.nan, math.inf, -math.inf, 0.0, -0.0]
FLOAT_EDGES = [
    *(0.1, 1 / 3, 0.5, 0.999, 2.5, 127.9, 128.5, 255.9, 2049.0, 65504.0, 65519.9, 65520.0),
    *(2.0**-24, 2.0**-25, 2.0**-133, 2.0**-149, 5e-324, 2.0**24 + 1, 2.0**31 - 1, 2.0**31),
    *(2.0**32 - 1, 2.0**53 + 2, 2.0**63 - 2**39, 2.0**63, 2.0**64 - 2**40, 3.39e38, 3.41e38),
    *(1 + 2.0**-p + extra for p in (8, 11, 24) for extra in (0, 2.0**-40, 2.0 ** (1 - p))),
]


class Unsuitable(Exception):
    """The drawn inputs make a poor case; draw again."""


class ValueDraws:
    """A seeded source of inputs. With `faulty`, a subclass's method for an op puts one fault into valid inputs."""

    def __init__(self, seed: int | str) -> None:
        self.rng = random.Random(seed)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def one_of(self, shares: dict[str, int], evaluate: Callable[[Json], Json]) -> Json:
        """A case of an op that is drawn by its share, from the method of that name, with its outcome."""
        op = self.rng.choices(list(shares), weights=list(shares.values()))[0]
        while True:
            try:
                case: Json = {"op": op} | getattr(self, op)()
            except Unsuitable:
                continue
            return case | evaluate(case)

    def dtype(self) -> torch.dtype:
        return torch.float32 if self.chance(0.1) else self.rng.choice(ALL)

    def partner(self, dtype: torch.dtype) -> torch.dtype:
        return dtype if self.chance(0.55) else self.dtype()

    def shape(self, vector_share: float = 0.4) -> Shape:
        if self.chance(vector_share):
            length = self.rng.randint(1, 70)
            if length > 35 or self.chance(0.7):
                return [length]
            return self.rng.choice([[2, length], [length, 2]])
        rank = self.rng.choices(range(7), weights=[4, 10, 26, 28, 16, 9, 7])[0]
        largest = (0, 12, 7, 5, 4, 3, 3)[rank]
        while True:
            shape = [self.rng.randint(1, largest) for _ in range(rank)]
            if math.prod(shape) <= 72:
                break
        if shape and self.chance(0.08):
            shape[self.rng.randrange(rank)] = 0
        return shape

    def shrunk(self, shape: Sequence[int]) -> Shape:
        """A shape that broadcasts to `shape`."""
        if self.chance(0.4):
            return list(shape)
        tail = shape[self.rng.randint(0, len(shape)) :]
        return [1 if self.chance(0.3) else size for size in tail]

    def clashing(self, shape: Sequence[int]) -> Shape:
        """A shape that does not broadcast with `shape`."""
        dims = [dim for dim, size in enumerate(shape) if size != 1]
        if not dims:
            raise Unsuitable
        result, dim = list(shape), self.rng.choice(dims)
        result[dim] = self.rng.choice([n for n in (0, 2, 3, shape[dim] + 2) if n != shape[dim]])
        return result

    def number(self, dtype: torch.dtype, wildness: float) -> Number:
        """A small value or, with probability `wildness`, an extreme or awkward one."""
        rng, (lowest, highest) = self.rng, limits(dtype)
        if dtype == torch.bool:
            return self.chance(0.5)
        if is_integer(dtype):
            if not self.chance(wildness):
                return rng.randint(max(lowest, -12), 12 if lowest else 24)
            if self.chance(0.25):
                return rng.randint(lowest, highest)
            return rng.choice([n for n in INT_EDGES if lowest <= n <= highest] + [lowest] * 2)
        if not self.chance(wildness):
            return rng.randint(-24, 24) / 2
        if self.chance(0.45):
            return rng.choice(FLOAT_SPECIALS)
        if self.chance(0.25):
            return rng.uniform(-12, 12)
        return rng.choice([1.0, -1.0]) * rng.choice([*FLOAT_EDGES, highest, highest])

    def numbers(self, dtype: torch.dtype, shape: Sequence[int]) -> Tensor:
        wildness = self.rng.choice([0.0, 0.1, 0.25, 0.7])
        values = [self.number(dtype, wildness) for _ in range(math.prod(shape))]
        return from_numbers(values, dtype).reshape(tuple(shape))

    def ramp(self, dtype: torch.dtype, shape: Sequence[int], start: int = 1) -> Tensor:
        """Mostly distinct values, so that a misplaced element shows."""
        values = [
            self.number(dtype, 1) if dtype == torch.bool or self.chance(0.04) else (start + i) % 128
            for i in range(math.prod(shape))
        ]
        return from_numbers(values, dtype).reshape(tuple(shape))

    def stored(self, tensor: Tensor) -> Json:
        return encode(tensor, self.rng.choices(LAYOUTS, weights=[2, 1, 1])[0])

    def scalar_for(self, x: Tensor) -> Number:
        """A scalar, usually of the tensor's own kind and often equal to an element."""
        value: Number
        if x.numel() and self.chance(0.3):
            value = self.rng.choice(x.reshape(-1).tolist())
        elif self.chance(0.3):
            value = self.number(self.rng.choice([torch.bool, torch.int64, torch.float64]), 0.4)
        else:
            value = self.number(x.dtype, 0.3)
        underflows = x.dtype in HALVES and value != 0 and scalar_tensor(value).to(x.dtype) == 0
        if underflows or (isinstance(value, int) and value > I64_MAX):
            raise Unsuitable
        return value

    def beyond(self, dtype: torch.dtype) -> Number:
        """A scalar just outside, or far outside, the range of `dtype`."""
        lowest, highest = limits(dtype)
        if dtype.is_floating_point:
            near = [math.nextafter(highest, math.inf), highest * 1.001, highest * 2, 1e300]
            near += [65505, 2**40]
            options = [sign * value for value in near for sign in (1, -1)]
        else:
            options = [lowest - 1, highest + 1, lowest - 300, highest + 300, I64_MIN, I64_MAX]
        options = [v for v in options if isinstance(v, float) or I64_MIN <= v <= I64_MAX]
        options = [v for v in options if math.isfinite(v) and not lowest <= v <= highest]
        if not options:
            raise Unsuitable
        value: Number = self.rng.choice(options)
        return value
