"""Mixes the small cases of the core operations."""

from .draw_elementwise import ElementwiseDraws
from .draw_index import IndexDraws
from .draw_values import Unsuitable
from .dtypes import Json
from .oracle import evaluate

ERROR_SHARE = 0.10


class CoreDraws(ElementwiseDraws, IndexDraws):
    def case(self) -> Json:
        shares = {"clamp": 20, "clamp_tensor": 15, "index": 29, "index_put": 16}
        shares |= {"cast": 9, "compare": 7, "permute": 4}
        op = self.rng.choices(list(shares), weights=list(shares.values()))[0]
        faulty = op != "cast" and self.chance(ERROR_SHARE * 100 / (100 - shares["cast"]))
        while True:
            try:
                case: Json = {"op": op} | getattr(self, op)(faulty)
            except Unsuitable:
                continue
            outcome = evaluate(case)
            if ("error" in outcome) == faulty:
                return case | outcome
