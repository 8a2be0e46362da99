"""The Python side of the benchmark. It answers one JSON request a line from Densor.Benchmarks."""

import contextlib
import importlib
import inspect
import json
import math
import os
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
from spellings import NUMPY, Call, Spellings

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
THREAD_COUNTS = sorted({1, max(CORES // 2, 1), CORES})
THREAD_SETTERS = {"torch": "set_num_threads", "cv2": "setNumThreads", "numexpr": "set_num_threads"}
# None of those settings reaches these peers. NumPy's BLAS takes every core.
WITHOUT_THREAD_SETTING = {NUMPY, "Pillow"}


def set_threads(count: int) -> None:
    for module, setter in THREAD_SETTERS.items():
        if module in sys.modules:
            getattr(sys.modules[module], setter)(count)


def wait_until_idle() -> None:
    """OpenMP's and OpenBLAS's threads spin after their work, which would slow whoever is timed next."""
    for _ in range(100):
        before = time.process_time()
        time.sleep(0.005)
        if time.process_time() - before < 0.001:
            return


class Session:
    """The contenders of the current workload: each a call and a thread count."""

    def __init__(self) -> None:
        self.contenders: list[tuple[Call, int]] = []

    def load(self, function: str, folder: str, settings: dict[str, Any]) -> list[dict[str, Any]]:
        """Prepares a workload, and saves each spelling's result for the caller to check."""
        module, name = function.split(".")
        spell = getattr(importlib.import_module(module), name)
        inputs = {path.stem: np.load(path) for path in Path(folder).glob("*.npy")}
        like = inputs.pop("like")
        if "like" in inspect.signature(spell).parameters:
            like.fill(0)
            inputs["like"] = like
        spellings = spell(**inputs, **settings)
        results = [str(Path(folder) / f"result-{number}.npy") for number in range(len(spellings))]
        for (_, call), result in zip(spellings, results, strict=True):
            np.save(result, np.asarray(call()))
        return [{"peer": spellings[number][0], "result": results[number]} for number in self._enter(spellings)]

    def load_copy(self, size: int) -> int:
        """Prepares plain copies of so many bytes, and counts them."""
        source, target = torch.ones(size // 4), torch.zeros(size // 4)
        arrays = target.numpy(), source.numpy()
        return len(self._enter([("PyTorch", lambda: target.copy_(source)), (NUMPY, lambda: np.copyto(*arrays))]))

    def time(self, contender: int, seconds: float, batch_seconds: float) -> float:
        """The time of a call in the best batch of a spell. Entrant.cs does the same."""
        call, threads = self.contenders[contender]
        set_threads(threads)
        best, batch, end = math.inf, 1, time.perf_counter() + seconds
        while best == math.inf or time.perf_counter() < end:
            start = time.perf_counter()
            for _ in range(batch):
                call()
            elapsed = time.perf_counter() - start
            if elapsed < batch_seconds:
                batch *= 2
            else:
                best = min(best, elapsed / batch)
        wait_until_idle()
        return best

    def versions(self) -> str:
        return f"PyTorch {torch.__version__.split('+')[0]}, NumPy {np.__version__}"

    def _enter(self, spellings: Spellings) -> list[int]:
        """Makes a contender of each spelling at each thread count, and gives the number of its spelling."""
        entries = [
            (number, threads)
            for number, (peer, _) in enumerate(spellings)
            for threads in ([CORES] if peer in WITHOUT_THREAD_SETTING else THREAD_COUNTS)
        ]
        self.contenders = [(spellings[number][1], threads) for number, threads in entries]
        return [number for number, _ in entries]


def main() -> None:
    session, answers = Session(), sys.stdout
    with torch.inference_mode(), contextlib.redirect_stdout(sys.stderr):
        for line in sys.stdin:
            request = json.loads(line)
            print(json.dumps(getattr(session, request.pop("method"))(**request)), file=answers, flush=True)


if __name__ == "__main__":
    main()
