"""From a model's output to detections and to labels, as PyTorch and torchvision spell it."""

from typing import Any

import torch
import torchvision.ops
from spellings import PYTORCH, Array, Spellings, own


def yolo(output: Array, confidence: float, threshold: float) -> Spellings:
    """Gives the boxes. The classes are parted by moving the boxes, which is quicker than `batched_nms`."""
    (columns,) = own(output)

    def run() -> Any:
        rows = columns[:, columns[4:].amax(0) > confidence].T
        scores, classes = rows[:, 4:].max(1)
        centres, halves = rows[:, :2], rows[:, 2:4] / 2
        boxes = torch.cat([centres - halves, centres + halves], 1)
        return boxes[torchvision.ops.nms(boxes + classes[:, None] * 7680, scores, threshold)[:300]]

    return [("torchvision", run)]


def labels(logits: Array, like: Array) -> Spellings:
    planes = own(logits)[0][None]
    classes_last = planes.contiguous(memory_format=torch.channels_last)

    def run(maps: Any) -> Any:
        return torch.nn.functional.interpolate(maps, like.shape, mode="bilinear").max(1).indices[0].int()

    return [(PYTORCH, lambda: run(planes)), (PYTORCH, lambda: run(classes_last))]
