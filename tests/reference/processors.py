"""Records what transformers and timm make of a model's image settings, for the tests of ImagePreprocessor.Load.

A result is kept as its shape, a few of its values, and their sum with random signs, which one wrong pixel moves.
"""

import itertools
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from transformers import AutoImageProcessor
from transformers.image_transforms import convert_to_rgb
from transformers.models.auto.image_processing_auto import IMAGE_PROCESSOR_MAPPING_NAMES
from vision import IMAGENET, Case, digest, named, noise, picture

SAMPLES = 6
LANDSCAPE, PORTRAIT = [61, 83, 3], [90, 59, 3]
PHOTOS = [LANDSCAPE, PORTRAIT, [48, 48, 1], [37, 41, 4], [9, 70, 2], [2, 3, 3]]

CLASSES = ["Beit", "Bit", "ConvNext", "DeiT", "DINOv3ViT", "MobileNetV1", "MobileNetV2", "MobileViT", "Pvt", "ViT"]
CLASSES += ["Blip", "ChineseCLIP", "CLIP", "Llava", "Siglip"]
CLASSES += ["Detr", "ConditionalDetr", "DeformableDetr", "GroundingDino", "OwlViT", "RTDetr", "Yolos"]
CLASSES += ["DPT", "Mask2Former", "Sam", "Sam2", "Sam3", "Segformer", "Swin2SR"]


def square(side: int) -> Case:
    return {"height": side, "width": side}


def edges(shortest: int, longest: int) -> Case:
    return {"shortest_edge": shortest, "longest_edge": longest}


def timm(**settings: object) -> Case:
    return {"architecture": "resnet18", "num_classes": 2, "pretrained_cfg": settings}


def small(name: str) -> Case:
    """The class's defaults at a small size, which is a bare number wherever it takes one."""
    sizes = {"Sam": {"longest_edge": 40}, "RTDetr": [36, 44]}
    return named(name, size=sizes.get(name, 40), max_size=50, crop_size=33, pad_size=64 if name != "Swin2SR" else 4)


def every_step(name: str) -> Case:
    """Turns on all that any class can do, which shows the keys that this one ignores."""
    steps = dict.fromkeys(["do_resize", "do_center_crop", "do_normalize", "do_flip_channel_order"], True)
    values = {"resample": 3, "size_divisor": 6, "do_reduce_labels": True, **IMAGENET}
    return small(name) | steps | values | {"do_pad": name != "Llava"}


RULES = [
    named("DPT", size=square(56), keep_aspect_ratio=True, ensure_multiple_of=14, size_divisor=None, **IMAGENET),
    named("DPT", size=[70, 42], ensure_multiple_of=28),
    named("DPT", do_resize=False, do_rescale=False, do_pad=True, size_divisor=14, image_mean=124, image_std=58),
    named("Yolos", size=edges(59, 89)),
    named("Yolos", size=edges(48, 200), do_pad=False),
    named("Yolos", size={"max_height": 50, "max_width": 60}),
    named("Mask2Former", size=square(40)),
    named("Mask2Former", size=edges(33, 70), size_divisor=0),
    named("Mask2Former", size={"max_height": 50, "max_width": 65}, size_divisor=4, do_pad=False, pad_size=70),
    named("Mask2Former", size=None, max_size=90),
    named("Detr", size=edges(30, 50), pad_size=64, pad_and_return_pixel_mask=False),
    named("Sam", size=edges(9, 45), pad_size=None),
    named("Swin2SR", size_divisor=3, do_rescale=False),
    named("Swin2SR", do_pad=False),
    *(named("DINOv3ViT", size=[30, 100], resample=code) for code in range(4)),
    named("DINOv3ViT", size={"shortest_edge": 20}, do_center_crop=True, crop_size=[25, 15], do_normalize=False),
    named("DINOv3ViT", size=20, do_rescale=False, do_normalize=False),
    named("MobileViT", size=30, crop_size=28, do_flip_channel_order=False, do_flip_channels=True),
    named("OwlViT", size=[20, 30], rescale=False, do_rescale=True),
    timm(input_size=[3, 32, 32], test_input_size=[3, 64, 64], crop_pct=0.95, interpolation="bicubic"),
    timm(input_size=[3, 31, 31], interpolation="bilinear", mean=[0.5], std=[0.25]),
    timm(input_size=[3, 24, 41], crop_pct=0.9, interpolation="lanczos"),
    timm(input_size=[3, 24, 41], crop_pct=0.8, crop_mode="squash"),
    timm(input_size=[3, 33, 33], crop_pct=1.0, crop_mode="border"),
    timm(input_size=[3, 30, 20], crop_pct=0.875, crop_mode="border", mean=[0.1, 0.5, 0.9]),
    timm(input_size=[3, 32, 32], crop_pct=1.15),
    timm(img_size=20),
]
ONE_CHANNEL = [
    named("ViT", size=20, image_mean=[0.4], image_std=[0.3]),
    named("ConvNext", size=20, image_mean=[0.4], image_std=[0.3]),
    named("CLIP", size=20, crop_size=20, image_mean=[0.4], image_std=[0.3]),
    timm(input_size=[1, 20, 20], mean=[0.4], std=[0.3]),
]


def files_of(config: Case) -> Case:
    return {"config.json" if "pretrained_cfg" in config else "preprocessor_config.json": config}


def load(files: Case) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        for name, config in files.items():
            Path(folder, name).write_text(json.dumps(config))
        return AutoImageProcessor.from_pretrained(folder)


def summary(result: np.ndarray) -> Case:
    values = result.astype(np.float64).ravel()
    signs = np.where(noise(values.size, seed=5) < 128, -1, 1)
    samples = [values[i * 2654435761 % values.size] for i in range(SAMPLES)]
    return {"result": result.shape, "samples": [round(it, 6) for it in samples], "sum": round(values @ signs, 5)}


def answer(processor: Any, shapes: list[list[int]], to_rgb: bool = True) -> Case:
    pictures = [picture(noise(*shape)) for shape in shapes]
    photos = [picture(convert_to_rgb(it, return_numpy=True)) for it in pictures] if to_rgb else pictures
    inputs = processor(photos, return_tensors="pt")
    mask = {"mask": digest(inputs["pixel_mask"])} if "pixel_mask" in inputs else {}
    return {"shapes": shapes, **summary(inputs["pixel_values"].numpy()), **mask}


def one_by_one(files: Case, shapes: list[list[int]], to_rgb: bool = True) -> Case:
    processor, answers = load(files), []
    for shape in shapes:
        try:
            answers.append(answer(processor, [shape], to_rgb))
        except (ValueError, RuntimeError, IndexError) as failure:
            # Python cannot resize a side to 0, nor mirror more pixels than an image has.
            if min(shape[:2]) > 9:
                raise
            print("no answer:", shape, files, str(failure)[:80])
    return {"files": files, "answers": answers}


def processors() -> Iterator[Case]:
    for number, config in enumerate([*map(named, CLASSES), timm(tag="a1")]):
        yield one_by_one(files_of(config), [PHOTOS[number % 2]])
    for config in [*map(small, CLASSES), *RULES]:
        yield one_by_one(files_of(config), PHOTOS)
    for config in map(every_step, CLASSES):
        yield one_by_one(files_of(config), [LANDSCAPE])
    for config in ONE_CHANNEL:
        yield one_by_one(files_of(config), [[30, 41, 1]], to_rgb=False)
    # Far from the origin, a position that is rounded otherwise than in PyTorch moves a float's weights.
    yield one_by_one(files_of(named("DINOv3ViT", size=[7, 333], resample=3)), [[20, 4001, 3]])
    yield one_by_one(files_of(named("DINOv3ViT", size=[333, 7])), [[1999, 30, 3]])


def batches() -> Iterator[Case]:
    for name in ["Detr", "GroundingDino", "Yolos", "Mask2Former", "RTDetr", "ViT"]:
        files = files_of(named(name, size=edges(33, 60), do_pad=True))
        yield {"files": files, "answers": [answer(load(files), [LANDSCAPE, PORTRAIT, [48, 48, 1]])]}


def model_types() -> Iterator[Case]:
    for name in CLASSES:
        known = IMAGE_PROCESSOR_MAPPING_NAMES.items()
        yield {"class": name, "types": [key for key, it in known if it.get("torchvision") == f"{name}ImageProcessor"]}


def letterboxes() -> Iterator[Case]:
    """OpenCV's resize and border, at the sizes that Ultralytics documents for its options."""
    options = itertools.product([LANDSCAPE, PORTRAIT, [20, 15, 3]], [True, False], [0, 8, 32], [True, False])
    for shape, center, stride, scale_up in options:
        size = np.array([64, 70])
        ratio = min(*size / shape[:2], np.inf if scale_up else 1)
        height, width = (round(side * ratio) for side in shape[:2])
        spare = size - [height, width]
        rows, columns = spare % stride if stride else spare
        top, left = (rows // 2, columns // 2) if center else (0, 0)
        inner = cv2.resize(noise(*shape), (width, height))
        framed = cv2.copyMakeBorder(inner, top, rows - top, left, columns - left, cv2.BORDER_CONSTANT, value=[114] * 3)
        settings = {"shape": shape, "size": size.tolist(), "center": center, "stride": stride, "scale_up": scale_up}
        yield {**settings, "result": framed.shape, "digest": digest(framed)}


if __name__ == "__main__":
    kinds = [processors, batches, model_types, letterboxes]
    lines = [json.dumps({"kind": kind.__name__, **case}, separators=(",", ":")) for kind in kinds for case in kind()]
    Path(__file__).with_suffix(".jsonl").write_text("\n".join(lines) + "\n")
