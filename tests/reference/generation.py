"""Records torch's random streams in streams.jsonl, and what transformers makes of logits in samplers.jsonl."""

import json
import math
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import torch
import transformers

HERE = Path(__file__).parent
Record = dict[str, Any]


def short(values: torch.Tensor) -> list[float]:
    """The fewest digits that give each f32 back."""
    return [float(str(value)) for value in values.numpy()]


def spread(count: int, most: int) -> list[int]:
    return sorted({i * (count - 1) // (most - 1) for i in range(most)}) if count else []


def streams() -> Iterator[Record]:
    """Each is several draws from one generator, so that a draw which uses too many words spoils the next."""
    plans = {
        0: "u5 n16 n17 u1 n31 n32 u624 n1000 u3",
        42: "n65536 u623 u1 u1 n100003 u70001 n16",
        -1: "n1 n2 u2 n15 n20 n3 n0 u0 n1 u4",
        (1 << 40) + 7: "u1249 n2049 n2063 u2",
    }
    for seed, plan in plans.items():
        generator, draws = torch.Generator().manual_seed(seed), []
        for draw in plan.split():
            normal, count = draw[0] == "n", int(draw[1:])
            values = (torch.randn if normal else torch.rand)(count, generator=generator)
            picked = sorted({*spread(count, 24), *range(max(count - 18, 0), count)})
            draws.append({"normal": normal, "count": count, "positions": picked, "values": short(values[picked])})
        yield {"seed": seed, "draws": draws}


def seeded(size: int, scale: float, rounded: bool = False, masked: int = 0) -> torch.Tensor:
    """Bell-shaped logits. Rounding ties them, and `masked` keeps only every so many."""
    uniform = torch.rand(3, size, generator=torch.Generator().manual_seed(size))
    logits = (uniform[0] + uniform[1] + uniform[2] - 1.5) * scale
    logits = logits.long().float() if rounded else logits
    return logits.masked_fill(torch.arange(size) % masked != 0, -math.inf) if masked else logits


def probabilities(logits: torch.Tensor, sampler: Record, history: list[int]) -> torch.Tensor:
    steps = {
        "repetitionPenalty": transformers.RepetitionPenaltyLogitsProcessor,
        "temperature": transformers.TemperatureLogitsWarper,
        "topK": transformers.TopKLogitsWarper,
        "topP": transformers.TopPLogitsWarper,
        "minP": transformers.MinPLogitsWarper,
    }
    chain = transformers.LogitsProcessorList(step(sampler[name]) for name, step in steps.items() if name in sampler)
    # Top-p's sort is not stable, so which of many tied tokens stay is left open. Densor keeps those of a stable one.
    with patch("torch.sort", partial(torch.sort, stable=True)):
        return chain(torch.tensor([history], dtype=torch.long), logits[None]).softmax(-1)[0]


def sampler_cases() -> Iterator[tuple[list[float] | Record, Record]]:
    settings: list[Record] = [
        {},
        {"temperature": 0.7, "topK": 50, "topP": 0.9},
        {"topP": 0.9},
        {"topK": 1},
        {"topK": 700, "temperature": 1.5},
        {"minP": 0.05, "temperature": 0.8},
        {"topP": 0.3, "temperature": 40.0},
        {"repetitionPenalty": 1.3, "temperature": 0.6, "topK": 20, "topP": 0.95, "minP": 0.1},
        {"repetitionPenalty": 0.5, "topK": 5},
    ]
    vocabularies: list[Record] = [
        {"size": 151936, "scale": 12},
        {"size": 50257, "scale": 8, "rounded": True},
        {"size": 32000, "scale": 6, "masked": 1000},
        {"size": 1001, "scale": 5},
        {"size": 1, "scale": 1},
    ]
    yield from ((logits, sampler) for logits in vocabularies for sampler in settings)

    halves = [math.log(p) for p in (0.125, 0.5, 0.125, 0.25)]
    for p in (0.0, 0.25, 0.5, 0.75, 0.875, 0.999):
        yield halves, {"topP": p}
        yield [2.0] * 8, {"topP": p}
    for tenths in range(1, 10):
        yield [-1.0] * 10, {"topP": tenths / 10}
    for k in (1, 2, 3, 4, 9):
        yield [1.0, 3.0, -0.0, 3.0, 0.0, -2.0], {"topK": k}
    for p in (0.25, 0.5, 1.0):
        yield halves, {"minP": p}
    yield [4.0, 1.0, 4.0], {"minP": 1.0}


def samplers() -> Iterator[Record]:
    for given, sampler in sampler_cases():
        logits = torch.tensor(given) if isinstance(given, list) else seeded(**given)
        # Some ids come twice, and some have negative logits.
        best = logits.argsort(descending=True, stable=True)[:4].tolist()
        history = [*best, *best[:2], *spread(len(logits), 6)] if "repetitionPenalty" in sampler else []
        result = probabilities(logits, sampler, history)
        kept = result.nonzero()[:, 0]
        ids = sorted({*kept[spread(len(kept), 12)].tolist(), int(result.argmax())})
        source = {"logits": short(logits)} if isinstance(given, list) else {"seeded": given}
        answer = {"kept": len(kept), "sumOfIds": int(kept.sum()), "ids": ids, "probabilities": short(result[ids])}
        yield source | {"sampler": sampler, "history": history} | answer


def save(name: str, records: Iterable[Record]) -> None:
    (HERE / name).write_text("".join(json.dumps(record) + "\n" for record in records))


if __name__ == "__main__":
    save("streams.jsonl", streams())
    save("samplers.jsonl", samplers())
