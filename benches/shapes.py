"""Joins, copies and ranges, in the ways that PyTorch and NumPy can spell them."""

from collections.abc import Callable

import numpy as np
import torch
from spellings import NUMPY, PYTORCH, Array, Spellings, own


def join(x: Array, like: Array, axis: int, stack: bool, transposed: bool) -> Spellings:
    arrays = [part.copy().T if transposed else part.copy() for part in x]
    out, *tensors = own(like, *arrays)
    in_numpy: Callable[..., Array] = np.stack if stack else np.concatenate
    in_torch = torch.stack if stack else torch.cat
    return [(PYTORCH, lambda: in_torch(tensors, axis, out=out)), (NUMPY, lambda: in_numpy(arrays, axis, out=like))]


def sequences(x: Array) -> Spellings:
    tensors = own(*(row[: 1 + number % len(row)] for number, row in enumerate(x)))
    return [(PYTORCH, lambda: torch.nn.utils.rnn.pad_sequence(tensors, batch_first=True))]


def tril(x: Array, like: Array) -> Spellings:
    t, out = own(x, like)
    return [(PYTORCH, lambda: torch.tril(t, out=out)), (NUMPY, lambda: np.tril(x))]


def tile(x: Array, repeats: list[int]) -> Spellings:
    (t,) = own(x)
    return [(PYTORCH, lambda: t.tile(repeats)), (NUMPY, lambda: np.tile(x, repeats))]


def pad(x: Array, width: int) -> Spellings:
    (t,) = own(x)
    return [
        (PYTORCH, lambda: torch.nn.functional.pad(t, (width, width))),
        (NUMPY, lambda: np.pad(x, ((0, 0), (width, width)))),
    ]


def arange(like: Array) -> Spellings:
    (out,) = own(like)
    return [
        (PYTORCH, lambda: torch.arange(len(like), out=out)),
        (NUMPY, lambda: np.arange(len(like), dtype=like.dtype)),
    ]


def linspace(like: Array) -> Spellings:
    (out,) = own(like)
    return [
        (PYTORCH, lambda: torch.linspace(0, 1, len(like), out=out)),
        (NUMPY, lambda: np.linspace(0, 1, len(like), dtype=like.dtype)),
    ]
