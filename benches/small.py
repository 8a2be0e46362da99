"""Calls on 16 floats, in PyTorch. Each takes `y`, which not all of them read."""

import torch
from spellings import PYTORCH, Array, Spellings, own


def add(x: Array, y: Array, like: Array) -> Spellings:
    first, second, out = own(x, y, like)
    return [(PYTORCH, lambda: torch.add(first, second, out=out))]


def add_new(x: Array, y: Array) -> Spellings:
    first, second = own(x, y)
    return [(PYTORCH, lambda: first + second)]


def clamp(x: Array, y: Array, like: Array) -> Spellings:
    t, out = own(x, like)
    return [(PYTORCH, lambda: torch.clamp(t, 3, 9, out=out))]


def softmax(x: Array, y: Array) -> Spellings:
    (t,) = own(x)
    return [(PYTORCH, lambda: t.softmax(-1))]


def total(x: Array, y: Array) -> Spellings:
    return [(PYTORCH, own(x)[0].sum)]


def argmax(x: Array, y: Array) -> Spellings:
    return [(PYTORCH, own(x)[0].argmax)]


def guidance(x: Array, y: Array, like: Array) -> Spellings:
    first, second, out = own(x, y, like)
    return [(PYTORCH, lambda: torch.lerp(first, second, 7.5, out=out))]
