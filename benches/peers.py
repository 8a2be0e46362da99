"""The PyTorch and NumPy side of the benchmark. It answers one JSON request a line from Densor.Benchmarks."""

import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from spellings import SPELLINGS

Call = Callable[[], Any]
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
THREAD_COUNTS = sorted({1, max(CORES // 2, 1), CORES})


class Session:
    """The contenders of the current workload: each a peer's name, a call and a thread count."""

    def __init__(self) -> None:
        self.contenders: list[tuple[str, Call, int]] = []

    def load(self, kind: str | None, folder: str, settings: dict[str, Any], copy_bytes: int) -> list[dict[str, Any]]:
        """Prepares a workload, and saves each spelling's result for the caller to check."""
        self.contenders = []
        inputs = {path.stem: np.load(path) for path in Path(folder).glob("*.npy")}
        if kind:
            inputs["like"].fill(0)
        spellings = SPELLINGS[kind](**inputs, **settings) if kind else []
        source, target = torch.ones(copy_bytes, dtype=torch.uint8), torch.zeros(copy_bytes, dtype=torch.uint8)
        if copy_bytes:
            words = source[: copy_bytes // 4 * 4].view(torch.float32), target[: copy_bytes // 4 * 4].view(torch.float32)
            arrays = source.numpy(), target.numpy()
            spellings += [("copy", lambda: words[1].copy_(words[0])), ("copy", lambda: np.copyto(arrays[1], arrays[0]))]
        listing = []
        for number, (peer, call) in enumerate(spellings):
            result = None if peer == "copy" else str(Path(folder) / f"result-{number}.out")
            if result:
                with open(result, "wb") as file:
                    np.save(file, np.asarray(call()))
            for threads in [1] if peer == "NumPy" else THREAD_COUNTS:
                self.contenders.append((peer, call, threads))
                listing.append({"peer": peer, "result": result})
        return listing

    def time(self, contender: int, seconds: float) -> float:
        """The mean time of a call, over at least so many seconds of them."""
        _, call, threads = self.contenders[contender]
        torch.set_num_threads(threads)
        call()
        calls, batch, start = 0, 1, time.perf_counter()
        while (elapsed := time.perf_counter() - start) < seconds:
            for _ in range(batch):
                call()
            calls, batch = calls + batch, 1 + calls // 4
        return elapsed / calls

    def versions(self) -> str:
        return f"PyTorch {torch.__version__.split('+')[0]}, NumPy {np.__version__}"


def main() -> None:
    session = Session()
    with torch.inference_mode():
        for line in sys.stdin:
            request = json.loads(line)
            print(json.dumps(getattr(session, request.pop("method"))(**request)), flush=True)


if __name__ == "__main__":
    main()
