"""The outcome of a clamp, index, cast, compare or permute case.

Values come from PyTorch. NumPy supplies what PyTorch lacks: negative slice steps, ordering of
u16, u32 and u64, and comparison with an out-of-range integer. The checks and compute type of
clamp are ExecuTorch's.
"""

import math
import operator
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from .case_file import BOUNDS, decode, decode_scalar, encode
from .dtypes import (
    DTYPES,
    HALVES,
    MASKS,
    NAMES,
    WIDE_UNSIGNED,
    Json,
    Refused,
    as_bits,
    broadcast,
    is_integer,
    limits,
    promote,
    promote_with_scalar,
    scalar_tensor,
)


def clamp_values(x: Tensor, bounds: dict[str, Tensor], common: torch.dtype) -> Tensor:
    """`torch.clamp` in the compute type, with the sign of a zero result made definite."""
    compute = torch.float32 if common in HALVES else common
    x, *others = broadcast([tensor.to(compute) for tensor in (x, *bounds.values())])
    bounds = dict(zip(bounds, others, strict=True))
    if compute in WIDE_UNSIGNED:
        arrays = {key: bound.numpy() for key, bound in bounds.items()}
        return torch.from_numpy(np.array(np.clip(x.numpy(), arrays.get("min"), arrays.get("max"))))
    if compute == torch.bool:
        return torch.clamp(x.byte(), **{key: bound.byte() for key, bound in bounds.items()}).bool()
    result = torch.clamp(x, **bounds)
    if "min" in bounds:
        x = torch.where(x < bounds["min"], bounds["min"], x)
    if "max" in bounds:
        x = torch.where(x > bounds["max"], bounds["max"], x)
    assert bool(((x == result) | result.isnan()).all())
    return torch.where(result == 0, x, result)


def run_clamp(case: Json) -> Tensor:
    x = decode(case["input"])
    bounds = {key: decode_scalar(case[key]) for key in BOUNDS if key in case}
    common = x.dtype
    for value in bounds.values():
        common = promote_with_scalar(common, value)
    lowest, highest = limits(common)
    fits = all(not math.isfinite(v) or lowest <= v <= highest for v in bounds.values())
    if not bounds or not fits or case.get("out_dtype", NAMES[common]) != NAMES[common]:
        raise Refused("argument")
    tensors = {key: scalar_tensor(value) for key, value in bounds.items()}
    return clamp_values(x, tensors, common).to(common)


def run_clamp_tensor(case: Json) -> Tensor:
    x = decode(case["input"])
    bounds = {key: decode(case[key]) for key in BOUNDS if key in case}
    common = x.dtype
    for bound in bounds.values():
        common = promote(common, bound.dtype)
    out = DTYPES[case.get("out_dtype", NAMES[common])]
    if not bounds or not torch.can_cast(common, out):
        raise Refused("argument")
    return clamp_values(x, bounds, common).to(out)


def dims_consumed(item: Json) -> int:
    if item["t"] == "tensor" and DTYPES[item["v"]["dtype"]] in MASKS:
        return len(item["v"]["shape"])
    return int(item["t"] in ("int", "slice", "tensor"))


def split_key(items: Sequence[Json], rank: int) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
    """Split an index list in two: a NumPy key with the negative steps, then a PyTorch key."""
    spare = rank - sum(map(dims_consumed, items))
    if spare < 0 or sum(item["t"] == "ellipsis" for item in items) > 1:
        raise Refused("index")
    reversals: list[Any] = [slice(None)] * rank
    key: list[Any] = []
    dim = 0
    for item in items:
        match item["t"]:
            case "slice":
                part = slice(item.get("start"), item.get("stop"), item.get("step"))
                if item.get("step", 1) < 0:
                    reversals[dim], part = part, slice(None)
                key.append(part)
            case "ellipsis":
                key.append(...)
                dim += spare
            case "tensor":
                key.append(decode(item["v"]))
            case _:
                key.append(item.get("v"))
        dim += dims_consumed(item)
    return (*reversals, ...), tuple(key)


def select(x: Tensor, items: Sequence[Json]) -> Tensor:
    reversals, key = split_key(items, x.dim())
    source = torch.from_numpy(as_bits(x).numpy()[reversals].copy())
    try:
        return source[key].view(x.dtype)
    except IndexError as error:
        raise Refused("index") from error
    except ValueError as error:
        raise Refused("argument") from error


def positions_of(shape: Sequence[int], items: Sequence[Json]) -> Tensor:
    """The row-major position of every element that the index list selects."""
    return select(torch.arange(math.prod(shape)).reshape(tuple(shape)), items)


def run_index(case: Json) -> Tensor:
    return select(decode(case["input"]), case["indices"])


def run_index_put(case: Json) -> Tensor:
    x, values = decode(case["input"]), decode(case["values"])
    positions = positions_of(x.shape, case["indices"])
    reversals, key = split_key(case["indices"], x.dim())

    assigned = x.clone()
    window = as_bits(assigned).numpy()[reversals]
    target = torch.from_numpy(window.copy())
    try:
        target[key] = as_bits(values)
    except RuntimeError as error:
        raise Refused("argument") from error
    window[...] = target.numpy()

    kept = values.shape[max(values.dim() - positions.dim(), 0) :]
    where, what = positions.reshape(-1), values.reshape(kept).expand(positions.shape).reshape(-1)
    flat = x.reshape(-1).clone()
    if case["accumulate"]:
        if x.dtype in WIDE_UNSIGNED:
            flat, what = as_bits(flat), as_bits(what)
        return flat.index_put_((where,), what, accumulate=True).view(x.dtype).reshape(x.shape)
    # PyTorch promises no order among duplicates, so write in order and compare the rest.
    ordered = as_bits(flat).tolist()
    for position, value in zip(where.tolist(), as_bits(what).tolist(), strict=False):
        ordered[position] = value
    result = torch.tensor(ordered, dtype=as_bits(x).dtype)
    unique = torch.bincount(where, minlength=x.numel()) <= 1
    assert torch.equal(result[unique], as_bits(assigned).reshape(-1)[unique])
    return result.view(x.dtype).reshape(x.shape)


def run_cast(case: Json) -> Tensor:
    return decode(case["input"]).to(DTYPES[case["to"]])


def run_compare(case: Json) -> Tensor:
    x = decode(case["input"])
    compare: Callable[[Any, Any], Tensor] = getattr(operator, case["cmp"])
    if "scalar" in case:
        value = decode_scalar(case["scalar"])
        common = promote_with_scalar(x.dtype, value)
        lowest, highest = limits(common)
        if common in WIDE_UNSIGNED or (is_integer(common) and not lowest <= value <= highest):
            return torch.from_numpy(np.array(compare(x.numpy(), int(value))))
        return compare(x, value)
    other = decode(case["other"])
    common = promote(x.dtype, other.dtype)
    x, other = broadcast([x.to(common), other.to(common)])
    if common in WIDE_UNSIGNED:
        return torch.from_numpy(np.array(compare(x.numpy(), other.numpy())))
    return compare(x, other)


def run_permute(case: Json) -> Tensor:
    try:
        return decode(case["input"]).permute(case["axes"])
    except (IndexError, RuntimeError) as error:
        raise Refused("argument") from error


RUNNERS: dict[str, Callable[[Json], Tensor]] = {
    "clamp": run_clamp,
    "clamp_tensor": run_clamp_tensor,
    "index": run_index,
    "index_put": run_index_put,
    "cast": run_cast,
    "compare": run_compare,
    "permute": run_permute,
}


def evaluate(case: Json) -> Json:
    """The outcome of a case: {"expect": TENSOR} or {"error": KIND}."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="indexing with dtype torch.uint8")
        warnings.filterwarnings("ignore", message="Truncating the start/stop/step")
        try:
            return {"expect": encode(RUNNERS[case["op"]](case))}
        except Refused as refusal:
            return {"error": refusal.kind}
