"""The everyday operations, in the ways that PyTorch and NumPy can spell them."""

import numpy as np
import torch
from spellings import NUMPY, PYTORCH, Array, Spellings, own


def log(x: Array, like: Array) -> Spellings:
    t, out = own(x, like)
    return [(PYTORCH, lambda: torch.log(t, out=out)), (NUMPY, lambda: np.log(x, out=like))]


def log_softmax(x: Array, like: Array) -> Spellings:
    (t, out), exps = own(x, like), like.copy()

    def by_hand() -> Array:
        np.subtract(x, x.max(-1, keepdims=True), out=like)
        return np.subtract(like, np.log(np.exp(like, out=exps).sum(-1, keepdims=True)), out=like)  # type: ignore[no-any-return]

    return [
        (PYTORCH, lambda: torch.ops.aten._log_softmax.out(t, -1, False, out=out)),
        (PYTORCH, lambda: torch.log_softmax(t, -1)),
        (NUMPY, by_hand),
    ]


def cumsum(x: Array, like: Array) -> Spellings:
    t, out = own(x, like)
    return [(PYTORCH, lambda: torch.cumsum(t, -1, out=out)), (NUMPY, lambda: np.cumsum(x, -1, out=like))]


def top_1(x: Array) -> Spellings:
    """Each finds values and positions, and gives the positions."""
    (t,) = own(x)

    def by_argmax() -> Array:
        positions: Array = x.argmax(-1, keepdims=True)
        np.take_along_axis(x, positions, -1)
        return positions

    return [(PYTORCH, lambda: t.max(-1, keepdim=True).indices), (NUMPY, by_argmax)]


def l2_normalize(x: Array, like: Array) -> Spellings:
    t, out = own(x, like)
    return [
        (PYTORCH, lambda: torch.nn.functional.normalize(t, dim=-1, out=out)),
        (NUMPY, lambda: np.divide(x, np.sqrt(np.vecdot(x, x)).clip(min=1e-12)[..., None], out=like)),
    ]


def product(a: Array, b: Array, like: Array) -> Spellings:
    t_a, t_b, out = own(a, b, like)
    multiply = torch.mv if b.ndim == 1 else torch.mm if b.ndim == 2 else torch.bmm
    return [(PYTORCH, lambda: multiply(t_a, t_b, out=out)), (NUMPY, lambda: np.matmul(a, b, out=like))]


def sort(x: Array) -> Spellings:
    """Each finds positions and values, and gives the values: a peer's fastest sort need not be stable, as ours is."""
    (t,) = own(x)
    return [(PYTORCH, lambda: t.sort(descending=True).values), (NUMPY, lambda: x.take(x.argsort()[::-1]))]


def non_zero(x: Array) -> Spellings:
    (t,) = own(x)
    return [(PYTORCH, t.nonzero), (NUMPY, lambda: np.flatnonzero(x)[:, None])]


def tiny_axis(x: Array, like: Array) -> Spellings:
    t, out = own(x, like)
    return [
        (PYTORCH, lambda: torch.sum(t, 1, out=out)),
        (PYTORCH, lambda: torch.add(t[:, 0], t[:, 1], out=out)),
        (NUMPY, lambda: x.sum(1, out=like)),
        (NUMPY, lambda: np.einsum("ijk->ik", x, out=like)),
        (NUMPY, lambda: np.add(x[:, 0], x[:, 1], out=like)),
    ]


def many_parts(x: Array) -> Spellings:
    arrays = [row.copy() for row in x]
    tensors = own(*arrays)
    return [(PYTORCH, lambda: torch.cat(tensors)), (NUMPY, lambda: np.concatenate(arrays))]
