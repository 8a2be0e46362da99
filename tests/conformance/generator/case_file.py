"""Tensors, scalars and index items as the case files hold them."""

import base64
import gzip
import json
from collections.abc import Iterable
from pathlib import Path

import torch
from torch import Tensor

from .dtypes import DTYPES, NAMES, Json, Number

BOUNDS: tuple[str, ...] = ("min", "max")
COMPARISONS = ("lt", "le", "gt", "ge", "eq", "ne")
LAYOUTS = ("row", "col", "strided")


def encode(tensor: Tensor, layout: str | None = None) -> Json:
    flat = torch.empty(tensor.numel(), dtype=tensor.dtype).copy_(tensor.reshape(-1))
    raw = flat.view(torch.uint8).numpy().tobytes() if flat.numel() else b""
    head: Json = {"dtype": NAMES[tensor.dtype], "shape": list(tensor.shape)}
    if layout is not None:
        head["layout"] = layout
    return head | {"data": base64.b64encode(raw).decode("ascii")}


def decode(tensor: Json) -> Tensor:
    raw, dtype = bytearray(base64.b64decode(tensor["data"])), DTYPES[tensor["dtype"]]
    flat = torch.frombuffer(raw, dtype=dtype) if raw else torch.empty(0, dtype=dtype)
    return flat.reshape(tensor["shape"]).clone()


def encode_scalar(value: Number) -> Json:
    if isinstance(value, bool):
        return {"kind": "bool", "value": json.dumps(value)}
    return {"kind": "int" if isinstance(value, int) else "float", "value": json.dumps(value)}


def decode_scalar(scalar: Json) -> Number:
    value: Number = json.loads(scalar["value"])
    return float(value) if scalar["kind"] == "float" else value


def slice_item(start: int | None = None, stop: int | None = None, step: int | None = None) -> Json:
    fields = {"start": start, "stop": stop, "step": step}
    return {"t": "slice"} | {key: value for key, value in fields.items() if value is not None}


def write_cases(path: Path, cases: Iterable[Json]) -> None:
    text = "".join(json.dumps(case, separators=(",", ":")) + "\n" for case in cases)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(text.encode("ascii"), compresslevel=9, mtime=0))
