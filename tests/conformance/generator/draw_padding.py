"""Draws cases of padding with a tensor's own elements, with NumPy's outcomes."""

from typing import Literal

import numpy as np
import torch
from torch import Tensor

from .draw_shapes import outcome
from .draw_values import ValueDraws
from .dtypes import Json, as_bits

Mode = Literal["reflect", "edge"]
MODES: tuple[Mode, ...] = ("reflect", "reflect", "edge")


def padded(x: Tensor, axis: int, before: int, after: int, mode: Mode) -> Tensor:
    widths = [(0, 0)] * x.dim()
    widths[axis] = (before, after)
    return torch.from_numpy(np.pad(as_bits(x).numpy(), widths, mode)).view(x.dtype)


class PaddingDraws(ValueDraws):
    def width(self, size: int) -> int:
        """Within the axis, around its size, or several times as wide. Now and then it is negative."""
        if self.chance(0.03):
            return -1
        return self.rng.choice(
            [0, self.rng.randint(0, size), max(size - 1, 0), size, self.rng.randint(0, 7 * size + 3)]
        )

    def case(self) -> Json:
        x, mode = self.ramp(self.dtype(), self.shape(0.05)), self.rng.choice(MODES)
        exists = x.dim() > 0 and self.chance(0.97)
        axis = self.rng.randrange(-x.dim(), x.dim()) if exists else x.dim()
        size = x.shape[axis] if exists else 1
        before, after = self.width(size), self.width(size)
        case = {"op": "shape", "fn": f"pad_{mode}", "input": self.stored(x), "arguments": [axis, before, after]}
        return case | outcome(lambda: padded(x, axis, before, after, mode))
