"""Draws cases of the operations in docs/shapes.md, with PyTorch's outcomes. About one in seven has a fault."""

import math
from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn.functional import pad
from torch.nn.utils.rnn import pad_sequence

from .case_file import encode
from .draw_values import ValueDraws
from .dtypes import ALL, NAMES, WIDE_UNSIGNED, Json, as_bits, from_numbers, limits

RANGE_DTYPES = [dtype for dtype in ALL if dtype not in WIDE_UNSIGNED]
FILLER = -1

# Each takes a tensor of element numbers, from 1 up, and the case's arguments.
MOVES: dict[str, Callable[..., Tensor]] = {
    "flatten": torch.flatten,
    "expand": lambda x, *sizes: x.expand(sizes),
    "flip": lambda x, axis: x.flip(axis),
    "unfold": lambda x, axis, size, step: x.unfold(axis, size, step),
    "split": lambda x, size, axis, part: (parts := x.split(size, axis))[part % len(parts)],
    "tile": lambda x, *repeats: x.tile(repeats),
    "pad": lambda x, axis, *ends: pad(x.movedim(axis, -1), ends, value=FILLER).movedim(-1, axis),
    "tril": torch.tril,
    "triu": torch.triu,
}


def outcome(call: Callable[[], Tensor]) -> Json:
    try:
        return {"expect": encode(call())}
    except (RuntimeError, IndexError, ValueError):
        return {"error": "argument"}


def moved(tensors: list[Tensor], value: Tensor, move: Callable[[list[Tensor]], Tensor]) -> Json:
    """PyTorch moves the elements' numbers, which works for every dtype. Number 0 is zero, and FILLER is `value`."""
    table = torch.cat([as_bits(part.reshape(-1)) for part in (value.new_zeros(1), *tensors, value)])
    runs = torch.arange(1, len(table) - 1).split([tensor.numel() for tensor in tensors])
    numbers = [run.reshape(tensor.shape) for run, tensor in zip(runs, tensors, strict=True)]
    return outcome(lambda: table[move(numbers)].view(value.dtype))


class ShapeDraws(ValueDraws):
    def arguments(self, name: str, shape: list[int]) -> list[int]:
        between, count = self.rng.randint, max(len(shape), 1)
        axis = self.rng.choice([count, -count - 1]) if self.chance(0.04) else self.rng.randrange(-count, count)
        size = shape[axis] if -len(shape) <= axis < len(shape) else 1
        match name:
            case "flatten":
                return [axis, self.rng.choice([-1, axis, self.rng.randrange(-count, count)])]
            case "expand":
                own = [between(0, 3) if size == 1 or self.chance(0.03) else size for size in shape]
                sizes = [between(0, 3) for _ in range(between(0, 2))] + [-1 if self.chance(0.3) else n for n in own]
                return sizes[1:] if self.chance(0.1) else sizes
            case "flip":
                return [axis]
            case "unfold":
                fault = self.chance(0.08)
                return [axis, size + 1 if fault else between(0, min(size, 5)), between(0 if self.chance(0.2) else 1, 4)]
            case "split":
                return [between(-1, 0) if self.chance(0.1) else between(1, size + 1), axis, between(-2, 2)]
            case "tile":
                return [between(-1, 0) if self.chance(0.05) else between(1, 3) for _ in range(between(0, 3))]
            case "pad":
                return [axis, between(-2, 4), between(-2, 4)]
            case _:
                return [self.rng.choice([2**31 - 1, -(2**31)]) if self.chance(0.05) else between(-4, 4)]

    def move(self, name: str) -> Json:
        dtype = self.dtype()
        x, value = self.numbers(dtype, self.shape(0.05)), self.numbers(dtype, [])
        arguments = self.arguments(name, list(x.shape))
        case = {"input": self.stored(x), "arguments": arguments} | ({"value": encode(value)} if name == "pad" else {})
        return case | moved([x], value, lambda numbers: MOVES[name](numbers[0], *arguments))

    def pad_sequences(self) -> Json:
        dtype, rest, left = self.dtype(), self.shape(0)[:2], self.chance(0.5)
        tensors = [self.numbers(dtype, [self.rng.randint(0, 5), *rest]) for _ in range(self.rng.randint(1, 4))]
        value, side = self.numbers(dtype, []), "left" if left else "right"
        case = {"tensors": [self.stored(tensor) for tensor in tensors], "value": encode(value), "left_side": left}
        return case | moved(tensors, value, lambda numbers: pad_sequence(numbers, True, FILLER, side))

    def arange(self) -> Json:
        dtype = self.rng.choice([dtype for dtype in RANGE_DTYPES if dtype != torch.bool])
        lowest, highest = limits(dtype)
        rounds = dtype.is_floating_point and self.chance(0.6)
        if rounds:
            first, step = self.rng.uniform(-9, 9), self.rng.uniform(0.05, 2) * self.rng.choice([1, -1])
            values = [first, first + step * self.rng.uniform(-3, 70), step]
        elif dtype.is_floating_point:
            values = [self.number(dtype, 0), self.number(dtype, 0), self.rng.randint(-6, 6) / 4]
            values[self.rng.randrange(3)] += self.rng.choice([0] * 12 + [math.inf, math.nan])
        else:
            middle = self.rng.choice([0, lowest + 20, highest - 20])
            values = [middle + self.rng.randint(-20, 20), middle + self.rng.randint(-20, 20), self.rng.randint(-4, 4)]
            values = [max(lowest, value) for value in values]
        x = from_numbers(values, dtype)
        start, stop, step = x.tolist()
        # PyTorch refuses a step that leads away from the stop. Densor gives no values, as NumPy does.
        away = math.isfinite(start + stop + step) and (stop - start) * step < 0
        case = {"input": encode(x)} | outcome(lambda: torch.arange(start, start if away else stop, step, dtype=dtype))
        # PyTorch rounds the first value of each vector and adds to that, so its last bit depends on the CPU.
        absolute = torch.finfo(dtype).eps * max(abs(start), abs(stop)) if rounds else 0
        return case | ({"tolerance": {"absolute": absolute, "relative": 0}} if rounds else {})

    def linspace(self) -> Json:
        dtype, count = self.rng.choice(RANGE_DTYPES), self.rng.choice([-1, *range(8), *range(2, 70, 5), 600])
        lowest, highest = (max(-(2**62), limits(dtype)[0]), min(2**62, limits(dtype)[1]))
        ends = [
            self.rng.choice([self.rng.uniform(max(lowest, -99), 99), self.rng.randint(0, 100)])
            if self.chance(0.8)
            else self.rng.choice([lowest, highest, -0.0, math.inf, math.nan, 1e300])
            for _ in range(2)
        ]
        x = from_numbers(ends, torch.float64)
        case: Json = {"input": encode(x), "arguments": [count], "out_dtype": NAMES[dtype]}
        # PyTorch checks the type and the ends only if it needs both ends. Densor always does.
        check = outcome(lambda: torch.linspace(*x.tolist(), 2, dtype=dtype))
        return case | (check if "error" in check else outcome(lambda: torch.linspace(*x.tolist(), count, dtype=dtype)))

    def case(self) -> Json:
        name = self.rng.choice([*MOVES, "pad_sequences", "arange", "arange", "linspace", "linspace"])
        drawn: Json = self.move(name) if name in MOVES else getattr(self, name)()
        return {"op": "shape", "fn": name} | drawn
