"""Clamp, indexing, layout and the pipeline operations, in the ways that PyTorch and NumPy can spell them."""

# `then` takes the None of a NumPy call that works in place.
# mypy: disable-error-code="func-returns-value"

from typing import Any

import numpy as np
import torch
from spellings import NUMPY, PYTORCH, Array, Spellings, own, then


def clamp(x: Array, like: Array, low: float, high: float) -> Spellings:
    t, out = own(x, like)
    if x.dtype != like.dtype:
        return [
            (PYTORCH, lambda: out.copy_(t).clamp_(low, high)),
            (PYTORCH, lambda: torch.clamp(t, low, high)),
            (NUMPY, lambda: np.clip(x, low, high, out=like, dtype=like.dtype, casting="unsafe")),
            (NUMPY, lambda: then(np.copyto(like, x, casting="unsafe"), like.clip(low, high, out=like))),
        ]
    return [(PYTORCH, lambda: torch.clamp(t, low, high, out=out)), (NUMPY, lambda: x.clip(low, high, out=like))]


def clamp_then_sum(x: Array, like: Array, low: float, high: float) -> Spellings:
    (t, out), between = own(x, x), x.copy()
    return [
        (PYTORCH, lambda: torch.clamp(t, low, high, out=out).sum()),
        (NUMPY, lambda: x.clip(low, high, out=between).sum()),
    ]


def clamp_bounds(x: Array, like: Array, low: Array, high: Array) -> Spellings:
    t, out, t_low, t_high = own(x, like, low, high)
    return [
        (PYTORCH, lambda: torch.clamp(t, t_low, t_high, out=out)),
        (PYTORCH, lambda: torch.minimum(torch.maximum(t, t_low, out=out), t_high, out=out)),
        (NUMPY, lambda: x.clip(low, high, out=like)),
        (NUMPY, lambda: np.minimum(np.maximum(x, low, out=like), high, out=like)),
    ]


def take(x: Array, like: Array, index: Array, axis: int) -> Spellings:
    t, out, t_index = own(x, like, index)
    spread = t_index.long().reshape([-1 if a == axis else 1 for a in range(x.ndim)]).expand(like.shape)
    key = (slice(None),) * axis + (t_index,)
    return [
        (PYTORCH, lambda: torch.index_select(t, axis, t_index, out=out)),
        (PYTORCH, lambda: torch.gather(t, axis, spread, out=out)),
        (PYTORCH, lambda: t[key]),
        # The default mode copies the destination first.
        (NUMPY, lambda: x.take(index, axis, out=like, mode="wrap")),
        (NUMPY, lambda: x.take(index, axis, out=like, mode="clip")),
    ]


def pairs(x: Array, like: Array, rows: Array, columns: Array) -> Spellings:
    t, out, i, j = own(x, like, rows, columns)
    flat = torch.empty_like(i)
    return [
        (PYTORCH, lambda: torch.ops.aten.index.Tensor_out(t, [i, j], out=out)),
        (PYTORCH, lambda: torch.gather(t.view(-1), 0, torch.add(j, i, alpha=x.shape[1], out=flat), out=out)),
        (NUMPY, lambda: x[rows, columns]),
    ]


def mask(x: Array, like: Array, mask: Array) -> Spellings:
    t, t_mask = own(x, mask)
    return [
        (PYTORCH, lambda: t[t_mask]),
        (PYTORCH, lambda: t.index_select(0, t_mask.nonzero()[:, 0])),
        (NUMPY, lambda: x[mask]),
        (NUMPY, lambda: x.compress(mask, axis=0)),
    ]


def mask_fill(x: Array, like: Array, mask: Array) -> Spellings:
    (t, t_mask), zero = own(x, mask), x.dtype.type(0)
    return [
        (PYTORCH, lambda: t.masked_fill_(t_mask, 0)),
        (NUMPY, lambda: then(np.putmask(x, mask, zero), x)),
        (NUMPY, lambda: then(np.copyto(x, zero, where=mask), x)),
    ]


def scatter(x: Array, like: Array, index: Array, values: Array, accumulate: bool) -> Spellings:
    (first, second, t_index, t_values) = own(x, x, index, values)
    if not accumulate:
        return [
            (PYTORCH, lambda: first.index_copy_(0, t_index, t_values)),
            (NUMPY, lambda: then(x.__setitem__(index, values), x)),
        ]
    spread = t_index.reshape([-1] + [1] * (x.ndim - 1)).expand(values.shape)
    return [
        (PYTORCH, lambda: first.index_add_(0, t_index, t_values)),
        (PYTORCH, lambda: second.scatter_add_(0, spread, t_values)),
        (NUMPY, lambda: then(np.add.at(x, index, values), x)),
    ]


def permute(x: Array, like: Array, axes: list[int]) -> Spellings:
    t, out = own(x, like)
    view, n_view = t.permute(axes), x.transpose(axes)
    return [
        (PYTORCH, lambda: out.copy_(view)),
        (NUMPY, lambda: then(np.copyto(like, n_view, casting="unsafe"), like)),
    ]


def flip(x: Array, like: Array) -> Spellings:
    (t,), view = own(x), x[..., ::-1]
    return [(PYTORCH, lambda: t.flip(-1)), (NUMPY, lambda: then(np.copyto(like, view), like))]


def normalize(x: Array, like: Array, mean: Array, std: Array) -> Spellings:
    t, out, t_mean, t_std = own(x, like, mean, std)
    view, n_view = t[..., :3].permute(2, 0, 1), x[..., :3].transpose(2, 0, 1)
    return [
        (PYTORCH, lambda: out.copy_(view).sub_(t_mean).div_(t_std)),
        (PYTORCH, lambda: torch.sub(view, t_mean, out=out).div_(t_std)),
        (NUMPY, lambda: np.divide(np.subtract(n_view, mean, out=like), std, out=like)),
    ]


def softmax(x: Array, like: Array, axis: int) -> Spellings:
    t, out = own(x, like)

    def with_numpy() -> Any:
        np.exp(np.subtract(x, x.max(axis, keepdims=True), out=like), out=like)
        return np.multiply(like, 1 / like.sum(axis, keepdims=True), out=like)

    return [(PYTORCH, lambda: torch.softmax(t, axis, out=out)), (NUMPY, with_numpy)]


def top_k(x: Array, like: Array, k: int) -> Spellings:
    t, out = own(x, like)
    positions = torch.empty(like.shape, dtype=torch.int64)

    def with_numpy() -> Any:
        best = np.take_along_axis(x, x.argpartition(-k)[..., -k:], -1)
        return np.take_along_axis(best, best.argsort()[..., ::-1], -1)

    return [(PYTORCH, lambda: torch.topk(t, k, out=(out, positions))[0]), (NUMPY, with_numpy)]


def arg_max(x: Array, like: Array, axis: int) -> Spellings:
    t, out = own(x, like)
    values = torch.empty(like.shape)
    return [
        (PYTORCH, lambda: torch.argmax(t, axis, out=out)),
        (PYTORCH, lambda: torch.max(t, axis, out=(values, out))[1]),
        (NUMPY, lambda: x.argmax(axis, out=like)),
    ]


def mean(x: Array, like: Array, axis: int) -> Spellings:
    t, out = own(x, like)
    return [(PYTORCH, lambda: torch.mean(t, axis, out=out)), (NUMPY, lambda: x.mean(axis, out=like))]
