"""Decoding and encoding image files, in the ways that Pillow, torchvision and OpenCV can spell them."""

import io
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import cv2
import numpy as np
import torch
import torchvision.io
from PIL import Image, ImageOps
from spellings import Array, Spellings, own, then
from torchvision.transforms import InterpolationMode
from torchvision.transforms.v2 import functional
from vision import OPENCV, PILLOW, TORCHVISION

# Nothing writes Pillow's pixels, and a copy would slow it.
warnings.filterwarnings("ignore", "The given NumPy array is not writable")

POOL = ThreadPoolExecutor(torch.get_num_threads())


def with_pillow(path: str) -> Any:
    image = Image.open(path)
    ImageOps.exif_transpose(image, in_place=True)
    return np.asarray(image)


def with_torchvision(path: str) -> Any:
    return torchvision.io.decode_image(path, apply_exif_orientation=True).permute(1, 2, 0)


def with_opencv(path: str) -> Any:
    return cv2.imread(path, cv2.IMREAD_COLOR_RGB)


DECODERS: dict[str, Callable[[str], Any]] = {PILLOW: with_pillow, TORCHVISION: with_torchvision, OPENCV: with_opencv}


def load(path: str) -> Spellings:
    return [(peer, partial(decode, path)) for peer, decode in DECODERS.items()]


def to_input(paths: list[str], edge: int, size: int, mean: list[float], std: list[float]) -> Spellings:
    """Each peer decodes, and torchvision resizes."""
    offsets, divisors = (torch.tensor(terms)[:, None, None] * 255 for terms in (mean, std))

    def one(decode: Callable[[str], Any], path: str) -> Any:
        planes = torch.as_tensor(decode(path)).permute(2, 0, 1)[None]
        resized = functional.resize(planes, [edge], InterpolationMode.BICUBIC)
        return functional.center_crop(resized, [size]).float().sub_(offsets).div_(divisors)

    def batch(decode: Callable[[str], Any]) -> Any:
        return one(decode, paths[0]) if len(paths) == 1 else torch.cat(list(POOL.map(partial(one, decode), paths)))

    return [(peer, partial(batch, decode)) for peer, decode in DECODERS.items()]


def save_png(photo: Array, most_bytes: int) -> Spellings:
    """Each peer's fastest settings, among those that make a file small enough."""
    image, bgr, planes = Image.fromarray(photo), photo[..., ::-1].copy(), own(photo)[0].permute(2, 0, 1).contiguous()

    def pillow(level: int) -> int:
        file = io.BytesIO()
        image.save(file, "PNG", compress_level=level)
        return file.tell()

    def opencv(*settings: int) -> int:
        return len(cv2.imencode(".png", bgr, settings)[1])

    def vision(level: int) -> int:
        return len(torchvision.io.encode_png(planes, level))

    ways: dict[str, list[Callable[[], int]]] = {
        PILLOW: [partial(pillow, level) for level in range(1, 7)],
        TORCHVISION: [partial(vision, level) for level in range(1, 7)],
        OPENCV: [opencv, *(partial(opencv, cv2.IMWRITE_PNG_COMPRESSION, level) for level in range(1, 7))],
    }

    def fastest(saves: list[Callable[[], int]]) -> Callable[[], Any]:
        save = next(save for save in saves if save() <= most_bytes)
        return lambda: then(save(), photo)

    return [(peer, fastest(saves)) for peer, saves in ways.items()]
