"""The outcome of a pipeline case, from PyTorch.

Where rounding makes a result inexact, it is computed in f64, rounded once, and given a tolerance.
"""

import numpy as np
import torch
from torch import Tensor

from .case_file import decode, decode_scalar, encode
from .dtypes import (
    DTYPES,
    HALVES,
    I64_MIN,
    NAMES,
    SIGNED_OF_SIZE,
    WIDE_UNSIGNED,
    Json,
    Number,
    Refused,
    as_bits,
    broadcast,
    is_integer,
    limits,
    promote,
    promote_with_scalar,
    scalar_tensor,
)

# Relative error allowed in an inexact result: a few units in the last place, or one for a 16-bit float.
TOLERANCE = {torch.float16: 2.0**-10, torch.bfloat16: 2.0**-7, torch.float32: 2.0**-21, torch.float64: 2.0**-50}


def require(condition: bool) -> None:
    if not condition:
        raise Refused("argument")


def require_fit(scalar: Number, dtype: torch.dtype) -> None:
    """NumPy refuses a whole number that an integer result cannot hold. PyTorch would wrap it."""
    if is_integer(dtype):
        lowest, highest = limits(dtype)
        require(lowest <= scalar <= highest)


def exact(result: Tensor) -> Json:
    return {"expect": encode(result)}


def inexact(wide: Tensor, dtype: torch.dtype, relative: float = 1.0, absolute: float = 0.0) -> Json:
    """`wide` as `dtype`. An element passes within `absolute + relative * |expected|`, here in units of TOLERANCE."""
    floor = torch.finfo(dtype).tiny * torch.finfo(dtype).eps * 2
    if dtype == torch.float32 or dtype == torch.bfloat16:
        floor = max(floor, 2.0**-126)  # sigmoid's exp(-x) overflows where the true result is subnormal.
    tolerance = {"relative": relative * TOLERANCE[dtype], "absolute": absolute * TOLERANCE[dtype] + floor}
    return {"expect": encode(wide.to(dtype)), "tolerance": tolerance}


def operand(value: Json) -> Tensor | Number:
    return decode(value) if "dtype" in value else decode_scalar(value)


def run_arithmetic(case: Json) -> Json:
    name, sides = case["fn"], [operand(case["left"]), operand(case["right"])]
    tensors = [side for side in sides if isinstance(side, Tensor)]
    common = promote(tensors[0].dtype, tensors[-1].dtype)
    for side in sides:
        if not isinstance(side, Tensor):
            common = promote_with_scalar(common, side)
            require_fit(side, common)
    broadcast(tensors)
    has_bool = any(isinstance(side, bool) for side in sides) or any(t.dtype == torch.bool for t in tensors)
    require(not (name == "sub" and has_bool) and (name != "div" or common.is_floating_point))
    # Rank 0 must promote like any other rank, and PyTorch has no arithmetic on the wide unsigned types.
    rank = max(tensor.dim() for tensor in tensors)
    signed = SIGNED_OF_SIZE[common.itemsize] if common in WIDE_UNSIGNED else common
    left, right = (side.to(common).view(signed)[None] if isinstance(side, Tensor) else side for side in sides)
    if name == "mul" and not isinstance(left, Tensor):
        left, right = right, left  # As Python's `scalar * tensor` does.
    if common in HALVES and name in ("mul", "div") and isinstance(right, Tensor):
        # Python's `scalar / tensor` keeps the scalar in f32 too.
        left, right = (side.float() if isinstance(side, Tensor) else side for side in (left, right))
    result = getattr(torch, name)(left, right).to(signed).view(common)
    return exact(result.reshape(result.shape[result.dim() - rank :]))


def run_unary(case: Json) -> Json:
    x, name = decode(case["input"]), case["fn"]
    if name in ("neg", "abs"):
        require(x.dtype != torch.bool)
        if x.dtype in WIDE_UNSIGNED:
            return exact(x if name == "abs" else as_bits(x).neg().view(x.dtype))
        return exact(getattr(torch, name)(x))
    require(x.is_floating_point())
    if name == "sqrt":  # NumPy's is correctly rounded; PyTorch's vectorised one is not always.
        wide = x.float() if x.dtype in HALVES else x
        with np.errstate(invalid="ignore"):
            return exact(torch.from_numpy(np.array(np.sqrt(wide.numpy()))).to(x.dtype))
    return inexact(getattr(torch, name)(x.double()), x.dtype)


def run_where(case: Json) -> Json:
    condition, left, right = broadcast([decode(case[key]) for key in ("condition", "left", "right")])
    return exact(torch.where(condition, as_bits(left.contiguous()), as_bits(right.contiguous())).view(left.dtype))


def run_normalize(case: Json) -> Json:
    parts, out = [operand(case[key]) for key in ("input", "mean", "std")], DTYPES[case["out_dtype"]]
    require(out.is_floating_point)
    wide = torch.float64 in [out, *(part.dtype for part in parts if isinstance(part, Tensor))]
    tensors = [part if isinstance(part, Tensor) else scalar_tensor(part) for part in parts]
    x, mean, std = broadcast([tensor.to(torch.float64 if wide else torch.float32) for tensor in tensors])
    return exact(((x - mean) / std).to(out))


def run_join(case: Json) -> Json:
    tensors = [decode(tensor) for tensor in case["tensors"]]
    return exact(
        getattr(torch, case["fn"])([as_bits(tensor) for tensor in tensors], case["axis"]).view(tensors[0].dtype)
    )


def ordered(x: Tensor) -> Tensor:
    """`x` in a dtype that PyTorch can order, with the same order."""
    if x.dtype == torch.uint64:
        return as_bits(x) ^ I64_MIN
    return x if x.is_floating_point() else x.long()


def run_reduce(case: Json) -> Json:
    x, name, axis, keep = decode(case["input"]), case["fn"], case["axis"], case["keep"]
    if name not in ("sum", "mean"):
        positions = getattr(torch, name.removeprefix("arg"))(ordered(x), axis, keepdim=True).indices
        result = positions if name.startswith("arg") else as_bits(x).gather(axis, positions).view(x.dtype)
        return exact(result if keep else result.squeeze(axis))
    natural = x.dtype if x.is_floating_point() else torch.int64 if name == "sum" else torch.float32
    require("out_dtype" in case or natural == x.dtype)
    out = DTYPES[case.get("out_dtype", NAMES[natural])]
    if not out.is_floating_point:
        require(name == "sum")
        return exact(x.to(out).long().sum(axis, keepdim=keep).to(out))
    wide = x.to(torch.float32 if name == "mean" and out in HALVES else out).double()
    result = getattr(torch, name)(wide, axis, keepdim=keep)
    finite = wide.nan_to_num(0, 0, 0)
    if name == "sum" and bool((finite * 2 == (finite * 2).round()).all()) and finite.abs().sum() < 2**22:
        return exact(result.to(out))
    magnitude = getattr(torch, name)(finite.abs(), axis).nan_to_num(0)
    return inexact(result, out, absolute=magnitude.max().item() if magnitude.numel() else 0)


def run_softmax(case: Json) -> Json:
    x = decode(case["input"])
    require(x.is_floating_point())
    # Rounding `x - max`, which may be near 100, moves the result by up to 100 times that relative error.
    return inexact(x.double().softmax(case["axis"]), x.dtype, relative=1 if x.dtype in HALVES else 16)


def run_topk(case: Json) -> Json:
    x, k, axis = decode(case["input"]), case["k"], case["axis"]
    require(x.dtype != torch.bool and (x.dim() > 0 or k == 1))
    torch.topk(ordered(x), k, axis)
    # topk promises no order among ties; a stable sort gives ours.
    positions = ordered(x).sort(dim=axis, descending=case["largest"], stable=True).indices
    positions = positions.narrow(axis, 0, k) if x.dim() else positions
    return exact(as_bits(x).gather(axis, positions).view(x.dtype)) | {"positions": encode(positions)}


def evaluate_pipeline(case: Json) -> Json:
    """The outcome of a case: "expect", perhaps with "tolerance" or "positions", or else "error"."""
    runners = (run_arithmetic, run_unary, run_where, run_normalize, run_join, run_reduce, run_softmax, run_topk)
    try:
        return {run.__name__: run for run in runners}[f"run_{case['op']}"](case)
    except (Refused, IndexError):
        return {"error": "argument"}
    except RuntimeError as error:
        causes = ("out of range", "must match", "equal size", "zero-dimensional", "same number of dimensions")
        if any(words in str(error) for words in causes):
            return {"error": "argument"}
        raise
