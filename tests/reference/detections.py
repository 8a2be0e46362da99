"""Records what transformers, PyTorch and torchvision make of a vision model's output.

The tests make the same inputs from `uniform`. An exact answer is kept as a digest, and any other as its numbers.
"""

import hashlib
import itertools
import json
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch
import transformers
from torch.nn.functional import interpolate
from torchvision.ops import box_convert, nms

Case = dict[str, Any]

PHOTOS = [(17, 23), (23, 17), (9, 9), (1, 1), (2, 31)]


def uniform(*shape: int, seed: int = 0) -> torch.Tensor:
    """Floats from 0 to 1, with 24 bits from a hash of their position."""
    bits = (np.arange(np.prod(shape), dtype=np.uint64) + np.uint64(seed << 32)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> 29) * np.uint64(0xBF58476D1CE4E5B9)
    return torch.from_numpy((bits >> 40).astype(np.float32) / 2**24).reshape(shape)


def digest(*parts: torch.Tensor) -> list[str]:
    return [hashlib.sha256(part.contiguous().numpy().tobytes()).hexdigest()[:12] for part in parts]


def numbers(values: torch.Tensor) -> list[float]:
    return [round(value, 6) for value in values.flatten().tolist()]


def nearest_labels() -> Iterator[Case]:
    for shape, size in [([2, 5, 7], [11, 3]), ([1, 14], [83, 46]), ([1, 1, 1], [2, 3]), ([3, 90, 70], [301, 250])]:
        labels = (uniform(*shape) * 256).byte().reshape(1, -1, *shape[-2:])
        yield {"shape": shape, "size": size, "digests": digest(interpolate(labels, size, mode="nearest"))}


def infinities() -> Iterator[Case]:
    """Which results an infinity turns to NaN (2), and which to an infinity (1)."""
    for size, mode in itertools.product([[4, 5], [4, 9], [8, 10], [3, 2], [70, 90]], ["Bilinear", "Bicubic"]):
        maps = uniform(1, 1, 4, 5)
        maps[..., 1, 1] = torch.inf
        result = interpolate(maps, size, mode=mode.lower())
        yield {"size": size, "mode": mode, "digests": digest(result.isnan().byte() * 2 + result.isinf().byte())}


def yolos() -> Iterator[Case]:
    """Anchors that crowd a square of 200, so that many overlap. YOLOv5 scales the scores by an objectness."""
    sizes = [(1, 1, 0), (40, 1, 0), (300, 3, 6), (2100, 80, 0), (8400, 7, 32)]
    settings = [(0.25, 0.7, 300), (0.6, 0.3, 300), (0.01, 0.45, 9), (1, 0.7, 300)]
    for head, size, (confidence, iou, most) in itertools.product(["V5", "V8"], sizes, settings):
        anchors, classes, extras = size
        boxes = box_convert(uniform(anchors, 4) * 200, "cxcywh", "xyxy")
        odds = uniform(anchors, classes, seed=1) * uniform(anchors, 1, seed=2)
        scores, labels = (odds * uniform(anchors, 1, seed=3) if head == "V5" else odds).max(1)
        order = scores.argsort(descending=True, stable=True)
        order = order[scores[order] > confidence]
        kept = order[nms(boxes[order] + labels[order, None] * 7680, scores[order], iou)][:most]
        found = digest(boxes[kept], scores[kept], labels[kept], uniform(anchors, extras, seed=4)[kept])
        yield {"head": head, "size": size, "confidence": confidence, "iou": iou, "most": most, "digests": found}


def detrs() -> Iterator[Case]:
    sizes = [(100, 92, 0.3), (12, 5, 0.0), (1, 2, 0.1), (20, 80, 0.5), (30, 3, 1.0)]
    cases = zip(PHOTOS, sizes, strict=True)
    for name, (photo, (queries, classes, threshold)) in itertools.product(["Detr", "RTDetr"], cases):
        logits = uniform(1, queries, classes) * uniform(1, queries, classes, seed=1) * 14 - 11
        outputs = SimpleNamespace(logits=logits, pred_boxes=uniform(1, queries, 4, seed=2))
        processor = getattr(transformers, f"{name}ImageProcessor")()
        (found,) = processor.post_process_object_detection(outputs, threshold, [photo])
        order = found["scores"].argsort(descending=True, stable=True)
        given = {"name": name, "photo": photo, "shape": logits.shape, "threshold": threshold}
        exact = digest(found["boxes"][order], found["labels"][order])
        yield {**given, "scores": numbers(found["scores"][order]), "digests": exact}


def segmentations() -> Iterator[Case]:
    processor = transformers.SegformerImageProcessor()
    for photo, shape in itertools.product([*PHOTOS, (131, 270)], [(150, 16, 16), (2, 40, 25), (19, 1, 3)]):
        outputs = SimpleNamespace(logits=uniform(1, *shape))
        (labels,) = processor.post_process_semantic_segmentation(outputs, [photo])
        yield {"photo": photo, "shape": shape, "digests": digest(labels.int())}


def padded_batches() -> Iterator[Case]:
    """DETR's processor pads the batch, and SAM's takes maps of that size back to each photograph."""
    config = {"image_processor_type": "DetrImageProcessor", "size": {"shortest_edge": 8, "longest_edge": 14}}
    blanks = [torch.zeros(3, *photo, dtype=torch.uint8) for photo in PHOTOS]
    masks = transformers.DetrImageProcessor(size=config["size"])(blanks, return_tensors="pt").pixel_mask
    for photo, mask in zip(PHOTOS, masks, strict=True):
        height, width = mask.shape
        resized = int(mask[:, 0].sum()), int(mask[0].sum())
        (maps,) = transformers.SamImageProcessor().post_process_masks(
            [uniform(1, 1, height, width)],
            [photo],
            [resized],
            binarize=False,
            pad_size={"height": height, "width": width},
        )
        yield {"config": config, "photo": photo, "padded": [height, width], "values": numbers(maps)}


if __name__ == "__main__":
    with Path(__file__).with_suffix(".jsonl").open("w") as file:
        for kind in (nearest_labels, infinities, yolos, detrs, segmentations, padded_batches):
            file.writelines(json.dumps({"kind": kind.__name__, **it}, separators=(",", ":")) + "\n" for it in kind())
