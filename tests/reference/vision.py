"""Records what Pillow, torchvision, OpenCV and transformers give, for the tests of Densor.Vision.

The tests make the same inputs from `noise`. An exact answer is kept as a digest, and any other as its numbers.
"""

import hashlib
import itertools
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
import torchvision.ops
from PIL import Image
from torchvision.transforms import InterpolationMode
from torchvision.transforms.v2 import functional as vision
from transformers import AutoImageProcessor

Case = dict[str, Any]

FILTERS = ["Bilinear", "Bicubic", "Lanczos"]
RESAMPLINGS = ["Nearest", *(library + name for library in ("Torch", "Pillow") for name in FILTERS), "OpenCvLinear"]


def noise(*shape: int, seed: int = 0) -> np.ndarray:
    """Bytes from a hash of their position. A quarter are black or white, so that the filters overshoot."""
    word = (np.arange(np.prod(shape), dtype=np.uint32) + np.uint32(seed)) * np.uint32(2654435761)
    word = (word ^ word >> 15) * np.uint32(2246822519)
    return np.where(word >> 8 & 3, word >> 24, (word >> 31) * 255).astype(np.uint8).reshape(shape)


def digest(values: np.ndarray | torch.Tensor) -> str:
    return hashlib.sha256(np.asarray(values).tobytes()).hexdigest()[:12]


def numbers(values: torch.Tensor) -> list[float]:
    return [float(str(value)) for value in values.flatten().numpy()]


def planes(image: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(image).permute(2, 0, 1)


def picture(image: np.ndarray) -> Image.Image:
    """In the mode L, LA, RGB or RGBA."""
    return Image.fromarray(image.squeeze(2) if image.shape[2] == 1 else image)


def resize(image: np.ndarray, height: int, width: int, resampling: str) -> np.ndarray:
    if resampling == "OpenCvLinear":
        return np.asarray(cv2.resize(image, (width, height))).reshape(height, width, -1)
    if resampling.startswith("Pillow"):
        how = Image.Resampling[resampling.removeprefix("Pillow").upper()]
        return np.asarray(picture(image).resize((width, height), how)).reshape(height, width, -1)
    mode = InterpolationMode["NEAREST_EXACT" if resampling == "Nearest" else resampling.removeprefix("Torch").upper()]
    return np.asarray(vision.resize(planes(image), [height, width], mode).permute(1, 2, 0))


def resizes() -> Iterator[Case]:
    rng = np.random.default_rng(17)
    sizes: list[Any] = [*itertools.product((1, 2, 5), repeat=4)]
    sizes += [rng.integers(1, most, 4).tolist() for most in (12, 40, 70, 200) for _ in range(30)]
    sizes += [(37, 41, 37, 90), (37, 41, 37, 9), (37, 41, 80, 41), (37, 41, 5, 41), (33, 65, 33, 65)]
    sizes += [(64, 96, 32, 48), (96, 96, 32, 32), (32, 48, 64, 96), (100, 70, 60, 50), (101, 70, 60, 50)]
    sizes += [(1, 50000, 3, 7), (50000, 1, 7, 3), (2, 3, 1, 20000), (3, 2, 20000, 1), (3000, 2, 2, 3000)]
    sizes += [(2, 3000, 300, 2), (700, 900, 1, 1), (1, 1, 300, 500), (9, 5000, 9, 4999)]
    for number, (*old, height, width) in enumerate(sizes):
        yield resized([*old, 1 + number % 4], height, width)
    # Large enough for several strips, bands and threads.
    for channels, size in enumerate([(400, 4000, 90, 700), (1500, 900, 200, 800), (540, 1280, 224, 224)], 1):
        yield resized([*size[:2], channels], *size[2:])
    yield resized([150, 300, 4], 333, 1000)


def resized(shape: list[int], height: int, width: int) -> Case:
    answers = {name: digest(resize(noise(*shape), height, width, name)) for name in RESAMPLINGS}
    return {"shape": shape, "size": [height, width], "digests": answers}


PHOTOS = [[61, 83, 3], [83, 61, 3], [50, 50, 1], [7, 120, 3], [300, 451, 3], [1, 1, 3], [128, 5, 1], [720, 1280, 3]]


def center_crops() -> Iterator[Case]:
    settings = [(32, 24), (33, 30), (20, 27), (256, 224)]
    for number, (shape, (edge, size)) in enumerate(itertools.product(PHOTOS, settings)):
        name = RESAMPLINGS[(number + number // 8) % 8]
        height, width = vision.resize(torch.zeros(1, *shape[:2]), [edge]).shape[1:]
        kept = vision.center_crop(planes(resize(noise(*shape), height, width, name)), [size]).expand(3, -1, -1)
        yield {"shape": shape, "edge": edge, "size": size, "resampling": name, "digest": digest(kept)}


def letterboxes() -> Iterator[Case]:
    for shape, (height, width) in itertools.product([*PHOTOS, [5, 8, 3], [7, 8, 3]], [(64, 64), (4, 4), (385, 640)]):
        ratio = min(height / shape[0], width / shape[1])
        inner = resize(noise(*shape), max(round(shape[0] * ratio), 1), max(round(shape[1] * ratio), 1), "OpenCvLinear")
        rows, columns = height - inner.shape[0], width - inner.shape[1]
        margins = [(rows // 2, rows - rows // 2), (columns // 2, columns - columns // 2), (0, 0)]
        framed = planes(np.pad(inner, margins, constant_values=114)).expand(3, -1, -1)
        yield {"shape": shape, "size": [height, width], "digest": digest(framed)}


def named(name: str, **settings: object) -> Case:
    return {"image_processor_type": f"{name}ImageProcessor", **settings}


IMAGENET = {"image_mean": [0.485, 0.456, 0.406], "image_std": [0.229, 0.224, 0.225]}
CLASSES = ["ViT", "DeiT", "ConvNext", "Bit", "CLIP", "Siglip", "Detr"]
CONFIGS: list[Case] = [
    *(named(name) for name in CLASSES),
    *(named(name, size=40) for name in CLASSES),
    *({"feature_extractor_type": f"{name}FeatureExtractor", "size": 45, "crop_size": 36} for name in CLASSES[:3]),
    *(named("ViT", size=[30, 50], resample=code) for code in range(4)),
    named("ViT", size={"shortest_edge": 31}, do_center_crop=True, crop_size={"height": 20, "width": 38}),
    named("ViT", size={"max_height": 40, "max_width": 90}, do_pad=True, pad_size={"height": 48, "width": 96}),
    named("ViT", size=33, default_to_square=False, do_rescale=False, image_mean=127.5, image_std=64),
    named("ViT", size=20, do_normalize=False),
    named("ViT", size=20, do_normalize=False, do_rescale=False),
    named("ViT", size=20, rescale_factor=1 / 127.5),
    named("CLIP", size=20, do_center_crop=None, crop_size=None, do_rescale=None, do_pad=None),
    named("Detr", size=None, max_size=100),
    named("DeiT", do_resize=False, crop_size=65),
    named("DeiT", do_resize=False, do_center_crop=False),
    named("DeiT", size=20, crop_size=[25, 15], do_pad=True, pad_size=32),
    named("ConvNext", size={"shortest_edge": 224}, crop_pct=0.95, **IMAGENET),
    named("ConvNext", size=32, crop_pct=1.3, do_center_crop=True, crop_size=29),
    named("ConvNext", size=400, crop_pct=0.5),
    named("Bit", size={"shortest_edge": 256}, crop_size={"height": 224, "width": 224}, **IMAGENET),
    named("CLIP", use_square_size=True, size=50, crop_size=100),
    named("Detr", size={"shortest_edge": 48, "longest_edge": 77}, do_center_crop=True, crop_size=5),
    named("Detr", size={"shortest_edge": 61, "longest_edge": 99}, pad_size={"height": 100, "width": 101}),
    {"feature_extractor_type": "DetrFeatureExtractor", "size": 50, "max_size": 70, "format": "coco_detection"},
    {"image_processor_type": "CLIPImageProcessorFast", "size": 30, "crop_size": 30},
]
MODEL_TYPES = ["vit", "swin", "deit", "resnet", "dinov2", "clip", "siglip"]


def preprocess(config: Case, model_type: str, image: np.ndarray) -> torch.Tensor:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "preprocessor_config.json").write_text(json.dumps(config))
        Path(folder, "config.json").write_text(json.dumps({"model_type": model_type}))
        photo = picture(image).convert("RGB")
        values: torch.Tensor = AutoImageProcessor.from_pretrained(folder)(photo, return_tensors="pt").pixel_values
        return values.float()


def configs() -> Iterator[Case]:
    for config, model_type in [*((it, "vit") for it in CONFIGS), *(({"size": 36}, it) for it in MODEL_TYPES)]:
        answers = []
        for shape in PHOTOS[:5]:
            values = preprocess(config, model_type, noise(*shape))
            rounded = (values.double() * 1e5).round().int()
            answers.append({"shape": shape, "result": list(values.shape), "digest": digest(rounded)})
        yield {"config": config, "model_type": model_type, "answers": answers}


def classifications() -> Iterator[Case]:
    """For the Classify sample, with a model whose logits are its input."""
    config = {"size": 2, **IMAGENET}
    best = preprocess(config, "vit", noise(5, 7, 3)).flatten().softmax(0).topk(5)
    yield {"config": config, "shape": [5, 7, 3], "labels": best.indices.tolist(), "values": numbers(best.values)}


def interpolations() -> Iterator[Case]:
    sizes = [([1, 1], 3, 2), ([2, 5, 7], 1, 1), ([2, 2, 3, 4], 5, 7), ([9, 11], 4, 5), ([6, 5], 6, 9), ([4, 4], 4, 4)]
    sizes += [([1, 160], 1, 641), ([999, 1], 41, 2), ([2, 14], 3, 46), ([1, 26], 1, 22), ([1, 1000], 1, 150)]
    modes = [("Nearest", False), *itertools.product(["Bilinear", "Bicubic"], [False, True])]
    for (shape, height, width), (mode, align), dtype in itertools.product(sizes, modes, [torch.float32, torch.float64]):
        maps = (torch.from_numpy(noise(*shape)).to(dtype) / 64 - 2).reshape(-1, 1, *shape[-2:])
        result = torch.nn.functional.interpolate(maps, (height, width), mode=mode.lower(), align_corners=align or None)
        settings = {"shape": shape, "size": [height, width], "mode": mode, "align": align}
        yield {**settings, "double": dtype == torch.float64, "values": numbers(result.float())}


def boxes(count: int, seed: int = 0) -> torch.Tensor:
    parts = torch.from_numpy(noise(count, 4, seed=seed)).float() / 3
    return torch.cat([parts[:, :2], parts[:, :2] + parts[:, 2:] + 1], 1)


def conversions() -> Iterator[Case]:
    for first, second in itertools.product(["Xyxy", "Xywh", "Cxcywh"], repeat=2):
        converted = torchvision.ops.box_convert(boxes(1500), first.lower(), second.lower())
        yield {"count": 1500, "from": first, "to": second, "digest": digest(converted)}


def overlaps() -> Iterator[Case]:
    for rows, columns in [(1, 1), (0, 3), (3, 0), (7, 33), (5000, 2), (3, 5000), (400, 500)]:
        yield {"size": [rows, columns], "digest": digest(torchvision.ops.box_iou(boxes(rows), boxes(columns, 99)))}


def suppressions() -> Iterator[Case]:
    for count, threshold, classes in itertools.product([0, 1, 9, 70, 3000], [0, 0.3, 0.5, 0.9, 1], [1, 5]):
        # The scores have many ties. `batched_nms` would move the boxes, and round them differently.
        corners, scores = boxes(count), torch.from_numpy(noise(count, seed=7)).float()
        labels, stays = torch.from_numpy(noise(count, seed=8)) % classes, torch.zeros(count, dtype=torch.bool)
        for label in range(classes):
            members = (labels == label).nonzero()[:, 0]
            stays[members[torchvision.ops.nms(corners[members], scores[members], threshold)]] = True
        order = scores.argsort(descending=True, stable=True)
        yield {"count": count, "threshold": threshold, "classes": classes, "digest": digest(order[stays[order]])}


if __name__ == "__main__":
    kinds = [resizes, center_crops, letterboxes, configs, classifications]
    kinds += [interpolations, conversions, overlaps, suppressions]
    lines = [json.dumps({"kind": kind.__name__, **case}, separators=(",", ":")) for kind in kinds for case in kind()]
    Path(__file__).with_suffix(".jsonl").write_text("\n".join(lines) + "\n")
