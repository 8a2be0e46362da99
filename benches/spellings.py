"""What the modules of spellings share.

A workload names a function as "module.function". It is called with the workload's arguments, tensors as NumPy arrays,
and lists the ways in which peers can do the work: each a peer's name, and a call that returns its result. A peer's
fastest spelling counts. A function with a parameter `like` gets zeros of the shape and type of Densor's result.
"""

from collections.abc import Callable
from typing import Any

import torch
from numpy.typing import NDArray

Array = NDArray[Any]
Call = Callable[[], Any]
Spellings = list[tuple[str, Call]]
PYTORCH, NUMPY = "PyTorch", "NumPy"


def own(*arrays: Array) -> list[Any]:
    """Copies in PyTorch's own, aligned memory."""
    return [torch.from_numpy(array).clone() for array in arrays]


def then(_: object, result: Any) -> Any:
    return result
