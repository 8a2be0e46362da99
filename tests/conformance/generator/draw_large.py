"""Draws core cases that are large enough for threads and tiles."""

import math
from collections.abc import Callable, Iterator

import torch
from torch import Tensor

from .case_file import LAYOUTS, decode, encode, encode_scalar, slice_item
from .draw_index import IndexDraws
from .dtypes import DTYPES, Json, Number, Shape, as_bits, from_numbers
from .oracle import evaluate


class LargeDraws(IndexDraws):
    """Cases of 70,000 to 300,000 elements."""

    def odd_shape(self, rank: int) -> Shape:
        low, high = {1: (70_001, 299_999), 2: (131, 1201), 3: (17, 131), 4: (7, 41)}[rank]
        while True:
            shape = [self.rng.randint(low, high) | 1 for _ in range(rank)]
            if 70_000 <= math.prod(shape) <= 300_000:
                return shape

    def tiled(self, draw: Callable[[], Number], dtype: torch.dtype, shape: Shape) -> Tensor:
        """Data that repeats with a prime period, so that it compresses, with scattered breaks."""
        period, total = self.rng.choice([251, 337, 401, 499]), math.prod(shape)
        flat = as_bits(from_numbers([draw() for _ in range(period)], dtype))
        flat = flat.repeat(total // period + 1)[:total]
        breaks = self.rng.sample(range(total), total // 400)
        flat[breaks] = as_bits(from_numbers([draw() for _ in breaks], dtype))
        return flat.view(dtype).reshape(shape)

    def data(self, dtype: str, shape: Shape, layout: str, wildness: float = 0.1) -> Json:
        kind = DTYPES[dtype]
        return encode(self.tiled(lambda: self.number(kind, wildness), kind, shape), layout)

    def gather(self, size: int, shape: Shape, dtype: torch.dtype = torch.int64) -> Json:
        """An index tensor for a dimension of `size`; a long one repeats."""
        if math.prod(shape) <= 2000:
            values = [self.position(size) for _ in range(math.prod(shape))]
            return {"t": "tensor", "v": encode(from_numbers(values, dtype).reshape(shape), "row")}
        tensor = self.tiled(lambda: self.position(size), dtype, shape)
        return {"t": "tensor", "v": encode(tensor, self.rng.choice(LAYOUTS))}

    def recipes(self) -> Iterator[Json]:
        data, gather, odd, everything = self.data, self.gather, self.odd_shape, slice_item()

        for dtype, rank, layout, low, high in [
            ("f32", 1, "row", -3.25, 6.0),
            ("f64", 2, "col", -1.1, None),
            ("f16", 3, "strided", -2.3, 7.7),
            ("u8", 1, "row", 3, 200),
            ("i32", 2, "row", -4.5, 9),
        ]:
            bounds = {k: encode_scalar(v) for k, v in (("min", low), ("max", high)) if v}
            yield {"op": "clamp", "input": data(dtype, odd(rank), layout)} | bounds

        s = odd(2)
        x, lo, hi = data("f32", s, "row"), data("f32", s, "col"), data("f32", s, "strided")
        yield {"op": "clamp_tensor", "input": x, "min": lo, "max": hi}
        s = odd(3)
        x, lo, hi = data("bf16", s, "col"), data("bf16", s[2:], "row"), data("i8", [s[1], 1], "row")
        yield {"op": "clamp_tensor", "input": x, "min": lo, "max": hi}
        s = odd(2)
        x, hi = data("i64", s, "row"), data("i16", [s[0], 1], "strided")
        yield {"op": "clamp_tensor", "input": x, "max": hi, "out_dtype": "i32"}

        def index(dtype: str, shape: Shape, layout: str, *items: Json) -> Json:
            return {"op": "index", "input": data(dtype, shape, layout), "indices": list(items)}

        def mask(shape: Shape, layout: str) -> Json:
            return {"t": "tensor", "v": data("bool", shape, layout)}

        s = odd(2)
        yield index("f32", s, "row", gather(s[0], [s[0]]))
        s = odd(2)
        yield index("i16", s, "row", everything, gather(s[1], [s[1]], torch.int32))
        s = odd(2)
        yield index("u8", s, "col", gather(s[0], s), gather(s[1], s, torch.int32))
        s = odd(3)
        yield index("f16", s, "col", gather(s[0], [s[0], 1]), everything, gather(s[2], [s[2]]))
        s = odd(2)
        yield index("f32", s, "col", mask(s, "row"))
        s = odd(3)
        yield index("f64", s, "strided", slice_item(step=-1), slice_item(1), slice_item(step=-2))
        s = odd(2)
        spoiled = decode(gather(s[0] * s[1], s)["v"])
        spoiled[-1, -2] = s[0] * s[1]
        yield index("i8", [s[0] * s[1]], "row", {"t": "tensor", "v": encode(spoiled, "row")})

        def put(x: Json, items: list[Json], values: Json, accumulate: bool) -> Json:
            rest = {"indices": items, "values": values, "accumulate": accumulate}
            return {"op": "index_put", "input": x} | rest

        s = odd(2)
        yield put(data("f32", s, "row"), [gather(s[0], [s[0]])], data("f32", s, "col"), False)
        s = odd(2)
        yield put(data("i32", [1999], "row"), [gather(1999, s)], data("i32", s, "row"), False)
        s = odd(2)
        x, values = data("f32", [997], "strided", 0), data("f32", s, "row", 0)
        yield put(x, [gather(997, s, torch.int32)], values, True)
        s = odd(3)
        yield put(data("u16", s, "col"), [mask(s, "strided")], data("u16", [], "row"), False)

        yield {"op": "cast", "input": data("f32", odd(1), "row", 0.4), "to": "bf16"}
        yield {"op": "cast", "input": data("i64", odd(3), "col", 0.4), "to": "f32"}
        s = odd(2)
        x, other = data("f32", s, "col"), data("f16", s, "row")
        yield {"op": "compare", "input": x, "cmp": "le", "other": other}
        yield {"op": "permute", "input": data("f32", odd(2), "row"), "axes": [1, 0]}
        yield {"op": "permute", "input": data("u8", odd(3), "row", 0.5), "axes": [2, 0, 1]}
        yield {"op": "permute", "input": data("i64", odd(4), "col"), "axes": [0, 3, 1, 2]}

    def cases(self) -> Iterator[Json]:
        while True:
            for case in self.recipes():
                yield case | evaluate(case)
