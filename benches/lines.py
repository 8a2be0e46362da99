"""Reductions, scans and sorts along an axis, as PyTorch spells them."""

import torch
from spellings import PYTORCH, Array, Spellings, own


def along(x: Array, name: str, axis: int, reduces: bool, like: Array) -> Spellings:
    t, out = own(x, like)
    function, options = getattr(torch, name), {"keepdim": True} if reduces else {}
    return [(PYTORCH, lambda: function(t, dim=axis, out=out, **options))]


def ranked(x: Array, k: int, axis: int) -> Spellings:
    (t,) = own(x)
    if k == x.shape[axis]:
        return [(PYTORCH, lambda: t.sort(axis, descending=True).values)]
    return [(PYTORCH, lambda: t.topk(k, axis).values)]


def sum_all_reversed(x: Array) -> Spellings:
    (t,) = own(x)
    return [(PYTORCH, t.T.sum)]


def gather(x: Array, positions: Array, like: Array) -> Spellings:
    t, index, out = own(x, positions, like)
    return [(PYTORCH, lambda: torch.gather(t, 1, index, out=out))]
