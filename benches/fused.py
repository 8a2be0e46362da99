"""Chains of element-wise operations. The peers work in place, on temporaries that they keep."""

# `then` takes the None of a NumPy call that works in place.
# mypy: disable-error-code="func-returns-value"

import numexpr
import numpy as np
import torch
from spellings import NUMPY, PYTORCH, Array, Spellings, own, then

NUMEXPR = "numexpr"


def guidance(u: Array, c: Array, like: Array) -> Spellings:
    t_u, t_c, out = own(u, c, like)
    formula = numexpr.NumExpr("u + w * (c - u)", [("c", float), ("u", float), ("w", float)])
    weight = np.float32(7.5)
    return [
        (PYTORCH, lambda: torch.lerp(t_u, t_c, 7.5, out=out)),
        (PYTORCH, lambda: torch.add(t_u, torch.sub(t_c, t_u, out=out), alpha=7.5, out=out)),
        (NUMPY, lambda: np.add(u, np.multiply(np.subtract(c, u, out=like), weight, out=like), out=like)),
        (NUMEXPR, lambda: formula(c, u, weight, out=like, ex_uses_vml=False)),
    ]


def to_pixels(x: Array, like: Array) -> Spellings:
    t, between, out = own(x, x, like)
    planes, scaled = out.permute(2, 0, 1), x.copy()

    def in_numpy() -> Array:
        np.add(np.multiply(x, 0.5, out=scaled), 0.5, out=scaled).clip(0, 1, out=scaled)
        return then(np.multiply(scaled, 255, out=like.transpose(2, 0, 1), casting="unsafe"), like)  # type: ignore[no-any-return]

    return [
        (PYTORCH, lambda: then(planes.copy_(torch.mul(t, 0.5, out=between).add_(0.5).clamp_(0, 1).mul_(255)), out)),
        (NUMPY, in_numpy),
    ]


def polynomial(x: Array, y: Array, like: Array) -> Spellings:
    t_x, t_y, out = own(x, y, like)
    one = torch.ones(())
    return [
        (PYTORCH, lambda: torch.mul(t_x, t_x, out=out).addcmul_(t_x, t_y, value=2).add_(1)),
        (PYTORCH, lambda: torch.addcmul(one, t_x, t_x, out=out).addcmul_(t_x, t_y, value=2)),
        (NUMEXPR, lambda: numexpr.evaluate("x * x + 2 * (x * y) + 1", {"x": x, "y": y}, out=like)),
    ]


def mask_logits(x: Array, like: Array) -> Spellings:
    t, between, out = own(x, x, like)
    return [
        (PYTORCH, lambda: torch.gt(torch.sigmoid(t, out=between), 0.5, out=out)),
        (NUMEXPR, lambda: numexpr.evaluate("1 / (1 + exp(-x)) > 0.5", {"x": x}, out=like)),
    ]
