"""The outcome of a case of a reduction, scan, sort, gather or scatter, from PyTorch."""

import itertools
import warnings

import torch
from torch import Tensor

from .case_file import decode, encode
from .dtypes import DTYPES, HALVES, NAMES, Json, Refused, as_bits
from .pipeline_oracle import exact, inexact, ordered, require, run_reduce


def run_along(case: Json) -> Json:
    x, axis = decode(case["input"]), case["axis"]
    require(x.is_floating_point())
    if case["fn"] == "log_softmax":
        # The logarithm of a sum near 1 is only as exact as that sum.
        return inexact(x.double().log_softmax(axis), x.dtype, relative=2, absolute=0.01 if x.dtype in HALVES else 2)
    return inexact(torch.nn.functional.normalize(x.double(), dim=axis), x.dtype, relative=2)


def run_cumsum(case: Json) -> Json:
    x = decode(case["input"])
    require("out_dtype" in case or x.is_floating_point() or x.dtype == torch.int64)
    out = DTYPES[case.get("out_dtype", NAMES[x.dtype])]
    if out.is_floating_point:
        return exact(x.cumsum(case["axis"], dtype=out))
    return exact(x.to(out).long().cumsum(case["axis"]).to(out))


def run_spread(case: Json) -> Json:
    x, axis, keep = decode(case["input"]), case["axis"], case["keep"]
    require(x.is_floating_point())
    if case["fn"] == "norm":
        return inexact(torch.linalg.vector_norm(x.double(), dim=axis, keepdim=keep), x.dtype, relative=2)
    with warnings.catch_warnings(action="ignore"):  # Of a size that is no more than the correction.
        result = getattr(torch, case["fn"])(x.double(), axis, correction=case["correction"], keepdim=keep)
    # PyTorch's running mean is rounded at each step, and f64 has no wider type to hide that.
    return inexact(result, x.dtype, relative=2**20 if x.dtype == torch.float64 else 1)


def run_truth(case: Json) -> Json:
    return exact(getattr(torch, case["fn"])(decode(case["input"]), case["axis"], keepdim=case["keep"]))


def run_whole(case: Json) -> Json:
    x, name = decode(case["input"]), case["fn"]
    if name in ("any", "all", "count_nonzero"):
        return exact(getattr(torch, name)(x))
    return run_reduce(case | {"input": encode(x.reshape(-1)), "axis": 0, "keep": False})


def run_sort(case: Json) -> Json:
    x, axis = decode(case["input"]), case["axis"]
    positions = ordered(x).sort(dim=axis, descending=case["descending"], stable=True).indices
    return exact(as_bits(x).gather(axis, positions).view(x.dtype)) | {"positions": encode(positions)}


def run_nonzero(case: Json) -> Json:
    return exact(decode(case["input"]).bool().nonzero())


def checked_index(case: Json, x: Tensor) -> Tensor:
    """The case's positions, with the negative ones, which PyTorch refuses, counted from the end."""
    index, sizes = decode(case["index"]), x.shape or (1,)
    size = sizes[case["axis"]]
    if bool(((index < -size) | (index >= size)).any()):
        raise Refused("index")
    return torch.where(index < 0, index + size, index)


def run_gather(case: Json) -> Json:
    x = decode(case["input"])
    return exact(as_bits(x).gather(case["axis"], checked_index(case, x)).view(x.dtype))


def run_scatter(case: Json) -> Json:
    x, axis, values = decode(case["input"]), case["axis"], as_bits(decode(case["values"]))
    index = checked_index(case, x)
    values = values if values.dim() else values.expand(index.shape)
    result = as_bits(x).scatter(axis, index, values)
    # PyTorch promises no order among duplicates, so write them again in ours.
    target, index, values = (part if part.dim() else part[None] for part in (result, index, values))
    for at in itertools.product(*map(range, index.shape)):
        place = list(at)
        place[axis] = int(index[at])
        target[tuple(place)] = values[at]
    return exact(result.view(x.dtype))


def evaluate_axis(case: Json) -> Json:
    """The outcome of a case: "expect", perhaps with "tolerance" or "positions", or else "error"."""
    runners = (run_along, run_cumsum, run_spread, run_truth, run_whole, run_sort, run_nonzero, run_gather, run_scatter)
    try:
        return {run.__name__: run for run in runners}[f"run_{case['op']}"](case)
    except Refused as refusal:
        return {"error": refusal.kind}
    except IndexError:
        return {"error": "argument"}
    except RuntimeError as error:
        if any(words in str(error) for words in ("same number of dimensions", "Size does not match", "Expected index")):
            return {"error": "argument"}
        raise
