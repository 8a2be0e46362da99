"""Draws index and index_put cases."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from .case_file import decode, encode, slice_item
from .draw_values import Unsuitable, ValueDraws
from .dtypes import ALL, I64_MAX, I64_MIN, MASKS, Json, Number, Shape, from_numbers, is_integer, limits
from .oracle import dims_consumed, evaluate

MAX_RESULT_RANK = 8
MAX_SMALL_RESULT = 160


class IndexDraws(ValueDraws):
    def slice_for(self, size: int) -> Json:
        if self.chance(0.3):
            return slice_item()

        def end() -> int | None:
            if self.chance(0.05):
                return self.rng.choice([I64_MIN, I64_MAX, -(2**31) - 1, 2**32 + 1, 100, -100])
            return None if self.chance(0.4) else self.rng.randint(-size - 1, size + 1)

        step = self.rng.choice([None, None, None, 1, 2, 2, 3, -1, -1, -2, -3])
        if self.chance(0.04):
            step = self.rng.choice([size + 1, -size - 1, 2**32 + 1, -(2**32) - 1])
        start, stop = end(), end()
        if not range(size)[start:stop:step] and self.chance(0.85):
            return self.slice_for(size)
        return slice_item(start, stop, step)

    def position(self, size: int) -> int:
        return self.rng.randrange(-size if self.chance(0.4) else 0, size) if size else 0

    def tensor_item(self, values: Sequence[Number], dtype: torch.dtype, shape: Shape) -> Json:
        return {"t": "tensor", "v": self.stored(from_numbers(values, dtype).reshape(shape))}

    def positions_item(self, size: int, shape: Shape) -> Json:
        values = [self.position(size) for _ in range(math.prod(shape))]
        return self.tensor_item(values, torch.int32 if self.chance(0.3) else torch.int64, shape)

    def mask_item(self, shape: Shape, count: int) -> Json:
        total, dtype = math.prod(shape), torch.uint8 if self.chance(0.15) else torch.bool
        chosen = set(self.rng.sample(range(total), min(count, total)))
        truths = [1, 1, 2, 128, 255] if dtype == torch.uint8 else [1]
        values = [self.rng.choice(truths) if i in chosen else 0 for i in range(total)]
        return self.tensor_item(values, dtype, shape)

    def items_for(self, shape: Shape) -> list[Json]:
        """An index list that is usually valid for `shape`."""
        rng, rank = self.rng, len(shape)
        int_weight, slice_weight, tensor_weight, mask_weight = rng.choice(
            [(3, 7, 0, 0), (3, 7, 0, 0), (2, 5, 3, 0), (1, 3, 6, 0), (1, 4, 4, 2), (1, 3, 0, 4)]
        )
        length = rng.choice([0, *[1, 2, 2, 3, 3, 4, 5] * 3])
        if rank <= 2 and self.chance(0.3):
            length = rng.randint(6, 70 if rank == 1 else 20)
        common = [rng.randint(1, 3) for _ in range(rng.choice([0, 0, 0, 1, 1, 2]))] + [length]
        gap = rng.randint(0, rank) if self.chance(0.3) else None
        stop = rank if gap is not None or self.chance(0.65) else rng.randint(min(rank, 1), rank)
        items: list[Json] = []
        dim = 0
        while True:
            if self.chance(0.08):
                items.append({"t": "none"})
            if self.chance(0.03):
                truth = self.chance(0.8)
                flag = {"t": "bool", "v": truth}
                items.append(flag if self.chance(0.6) else self.mask_item([], int(truth)))
            if gap is not None and dim >= gap:
                items.append({"t": "ellipsis"})
                dim, gap = rng.randint(dim, rank), None
            if dim >= stop:
                return items
            weights = [int_weight, slice_weight, tensor_weight, mask_weight]
            size, kind = shape[dim], rng.choices(["int", "slice", "tensor", "mask"], weights)[0]
            if kind == "int" and self.chance(0.15):
                dtype = rng.choice([t for t in ALL if is_integer(t) and t not in MASKS])
                value = self.position(size) if dtype.is_signed else rng.randrange(size or 1)
                item = self.tensor_item([value], dtype, [])
            elif kind == "int":
                item = {"t": "int", "v": self.position(size)}
            elif kind == "slice":
                item = self.slice_for(size)
            elif kind == "tensor":
                item = self.positions_item(size, self.shrunk(common) or [1])
            else:
                part = shape[dim : dim + rng.choice([1, 1, 2, rank])]
                free = tensor_weight == 0 and self.chance(0.7)
                item = self.mask_item(part, rng.randint(0, math.prod(part)) if free else length)
            items.append(item)
            dim += dims_consumed(item)

    def valid_items(self, shape: Shape) -> tuple[list[Json], Shape]:
        """A valid index list for `shape`, and the shape that it selects."""
        items = self.items_for(shape)
        kinds = [item["t"] for item in items]
        joints = [i for i in range(2, len(items)) if kinds[i - 1] == kinds[i] == "tensor"]
        if joints and "ellipsis" not in kinds and self.chance(0.3):
            joint = self.rng.choice(joints)
            if sum(map(dims_consumed, items)) == len(shape):  # Zero width: must not separate.
                items.insert(joint, {"t": "ellipsis"})
        probe = {"op": "index", "input": encode(torch.zeros(shape, dtype=torch.int8))}
        outcome = evaluate(probe | {"indices": items})
        if "error" in outcome:
            raise Unsuitable
        selected: Shape = outcome["expect"]["shape"]
        if math.prod(selected) > MAX_SMALL_RESULT or len(selected) > MAX_RESULT_RANK:
            raise Unsuitable
        if 0 in selected and self.chance(0.4):
            return self.spoiled(items, shape, "range"), selected  # Often still valid.
        return items, selected

    def spoiled(self, items: list[Json], shape: Shape, fault: str | None = None) -> list[Json]:
        """`items` with one fault put in."""
        rng, items = self.rng, list(items)
        faults = {"int": 4, "range": 5, "mask": 3, "clash": 3, "dtype": 2, "step": 1.5}
        faults |= {"count": 2, "ellipsis": 0.5}
        fault = fault or rng.choices(list(faults), weights=list(faults.values()))[0]
        spare = len(shape) - sum(map(dims_consumed, items))
        if fault == "count":
            for _ in range(spare + 1):
                extra = rng.choice([slice_item(), {"t": "int", "v": 0}])
                items.insert(rng.randint(0, len(items)), extra)
            return items
        if fault == "ellipsis":
            while sum(item["t"] == "ellipsis" for item in items) < 2:
                items.insert(rng.randint(0, len(items)), {"t": "ellipsis"})
            return items

        slots, dim = [], 0
        for slot, item in enumerate(items):
            if dims_consumed(item) == 1:
                slots.append((slot, shape[dim]))
            dim += spare if item["t"] == "ellipsis" else dims_consumed(item)
        if len(slots) < (2 if fault == "clash" else 1):
            raise Unsuitable
        rng.shuffle(slots)
        slot, size = slots[0]
        outside = rng.choice([size, size, -size - 1, -size - 1, 2**32, I64_MIN, I64_MAX])
        match fault:
            case "int":
                items[slot] = {"t": "int", "v": outside}
            case "range":
                gathers = [
                    (s, n) for s, n in slots if items[s]["t"] == "tensor" and items[s]["v"]["dtype"] in ("i32", "i64")
                ]
                if not gathers:
                    raise Unsuitable
                slot, size = gathers[0]
                old = decode(items[slot]["v"])
                if old.numel() == 0:
                    raise Unsuitable
                huge = 2**32 if old.dtype == torch.int64 else 2**30
                values = old.reshape(-1).tolist()
                values[rng.randrange(len(values))] = rng.choice(
                    [size, size, -size - 1, -size - 1, huge, *limits(old.dtype)]
                )
                items[slot] = self.tensor_item(values, old.dtype, list(old.shape))
            case "mask":
                wrong = rng.choice([n for n in (size - 1, size + 1, 1) if 0 <= n != size])
                items[slot] = self.mask_item([wrong], 1)
            case "clash":
                for (slot, size), length in zip(slots, rng.sample([0, 2, 3, 4], 2), strict=False):
                    items[slot] = self.positions_item(size, [length])
            case "dtype":
                dtype = rng.choice([t for t in ALL if t not in (*MASKS, torch.int32, torch.int64)])
                items[slot] = self.tensor_item([0], dtype, [1])
            case _:
                items[slot] = slice_item(rng.choice([None, 0]), rng.choice([None, size]), 0)
        return items

    def index(self, faulty: bool) -> Json:
        shape = self.shape(vector_share=0.12)
        items, _ = self.valid_items(shape)
        case = {"input": self.stored(self.ramp(self.dtype(), shape)), "indices": items}
        if faulty:
            self.require_valid(case | {"op": "index"})
            case["indices"] = self.spoiled(items, shape)
        return case

    def index_put(self, faulty: bool) -> Json:
        dtype, shape, accumulate = self.dtype(), self.shape(vector_share=0.12), self.chance(0.35)
        items, selected = self.valid_items(shape)
        values_shape = self.shrunk(selected)
        if not accumulate and self.chance(0.1):
            padding = len(selected) - len(values_shape) + self.rng.randint(1, 2)
            values_shape = [1] * padding + values_shape
        if faulty:
            zeros = encode(torch.zeros(shape, dtype=torch.int8))
            self.require_valid({"op": "index", "input": zeros, "indices": items})
            if self.chance(0.6):
                items, values_shape = self.spoiled(items, shape), []
            else:
                values_shape = [2, *selected] if self.chance(0.3) else self.clashing(selected)
        if len(values_shape) > MAX_RESULT_RANK or math.prod(values_shape) > MAX_SMALL_RESULT:
            raise Unsuitable
        if accumulate:
            x, values = self.addends(dtype, shape), self.addends(dtype, values_shape)
        else:
            x, values = self.ramp(dtype, shape), self.ramp(dtype, values_shape, start=80)
        case = {"input": self.stored(x), "indices": items, "values": self.stored(values)}
        if accumulate and not faulty:
            self.require_exact_sums(case)
        return case | {"accumulate": accumulate}

    def addends(self, dtype: torch.dtype, shape: Shape) -> Tensor:
        lowest = -4 if dtype.is_signed else 0
        values = [self.rng.randint(lowest, 6) for _ in range(math.prod(shape))]
        if dtype == torch.bool:
            return from_numbers([value > 4 for value in values], dtype).reshape(shape)
        scale = 0.25 if dtype.is_floating_point else 1
        if dtype in (torch.int64, torch.uint64) and self.chance(0.3):
            scale = 2**53 + 1
        return from_numbers([value * scale for value in values], dtype).reshape(shape)

    @staticmethod
    def require_valid(case: Json) -> None:
        if "error" in evaluate(case):
            raise Unsuitable

    @staticmethod
    def require_exact_sums(case: Json) -> None:
        """Keep every partial sum exact in every dtype: at most 21 addends of at most 6 units."""
        shape = case["input"]["shape"]
        counts = {"input": encode(torch.zeros(shape, dtype=torch.int64)), "accumulate": True}
        ones = encode(torch.tensor(1))
        outcome = evaluate(case | counts | {"op": "index_put", "values": ones})
        if "error" in outcome or bool((decode(outcome["expect"]) > 20).any()):
            raise Unsuitable
