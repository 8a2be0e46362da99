"""Resizing, preprocessing and NMS, in the ways that torchvision, Pillow and OpenCV can spell them."""

from typing import Any

import cv2
import numpy as np
import torch
import torchvision.ops
from PIL import Image
from spellings import PYTORCH, Array, Spellings, own
from torchvision.transforms import InterpolationMode
from torchvision.transforms.v2 import functional

TORCHVISION, PILLOW, OPENCV = "torchvision", "Pillow", "OpenCV"


def classify(photo: Array, like: Array, edge: int, mean: list[float], std: list[float]) -> Spellings:
    pixels, out = own(photo, like)
    planes = pixels.permute(2, 0, 1)[None]
    offsets, divisors = (torch.tensor(terms)[:, None, None] * 255 for terms in (mean, std))

    def run() -> Any:
        resized = functional.resize(planes, [edge], InterpolationMode.BICUBIC)
        return out.copy_(functional.center_crop(resized, list(like.shape[2:]))).sub_(offsets).div_(divisors)

    return [(TORCHVISION, run)]


def letterbox(photo: Array, like: Array) -> Spellings:
    """The canvas is padded once, beforehand."""
    size = like.shape[-1]
    height, width = (round(side * (size / max(photo.shape[:2]))) for side in photo.shape[:2])
    canvas = np.full((size, size, 3), 114, np.uint8)
    inner = canvas[(size - height) // 2 :, (size - width) // 2 :][:height, :width]
    planes, (out,) = torch.from_numpy(canvas).permute(2, 0, 1)[None], own(like)

    def framed() -> Array:
        cv2.resize(photo, (width, height), inner)
        return canvas

    def with_torch() -> Any:
        framed()
        return out.copy_(planes).div_(255)

    return [("OpenCV with PyTorch", with_torch), (OPENCV, lambda: cv2.dnn.blobFromImage(framed(), 1 / 255))]


def resize(photo: Array, like: Array, resampling: str) -> Spellings:
    height, width, channels = like.shape
    if resampling == "OpenCvLinear":
        return [(OPENCV, lambda: cv2.resize(photo, (width, height), like))]
    name = resampling.removeprefix("Torch").removeprefix("Pillow").upper()
    mode = InterpolationMode["NEAREST_EXACT" if name == "NEAREST" else name]
    planes = own(photo)[0].permute(2, 0, 1)
    spellings: Spellings = [(TORCHVISION, lambda: functional.resize(planes, [height, width], mode).permute(1, 2, 0))]
    if channels == 3 and name != "NEAREST":
        image = Image.fromarray(photo)
        spellings.append((PILLOW, lambda: image.resize((width, height), Image.Resampling[name])))
    return spellings


def interpolate(maps: Array, like: Array, mode: str) -> Spellings:
    t, out = own(maps, like)
    size, into = like.shape[2:], getattr(torch.ops.aten, f"upsample_{mode.lower()}2d").out
    arguments = [size] if mode == "Nearest" else [size, False]
    return [
        (PYTORCH, lambda: into(t, *arguments, out=out)),
        (PYTORCH, lambda: torch.nn.functional.interpolate(t, size, mode=mode.lower())),
    ]


def nms(boxes: Array, scores: Array, threshold: float) -> Spellings:
    t_boxes, t_scores = own(boxes, scores)
    return [(TORCHVISION, lambda: torchvision.ops.nms(t_boxes, t_scores, threshold))]
