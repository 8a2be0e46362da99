"""Records what OpenCV, SciPy, Pillow and matplotlib give, for the tests of warps, colours, regions and drawing.

An exact answer is kept as a digest. Of an image that may differ by 1, a few hundred evenly spaced bytes are kept.
It also writes the colours that `ToHeatMap` uses.
"""

import base64
import itertools
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from matplotlib import colormaps
from matplotlib.colors import Normalize
from PIL import Image, ImageDraw
from scipy import linalg, ndimage
from vision import digest, noise

Case = dict[str, Any]

HERE = Path(__file__).parent
SIZES = [(1, 1), (1, 9), (9, 1), (2, 2), (3, 5), (37, 64), (64, 37), (65, 129), (301, 200), (270, 521)]


def samples(image: np.ndarray) -> Case:
    step = image.size // 400 // 6 * 6 + 1  # It shares no factor with the channels.
    return {"step": step, "samples": base64.b64encode(image.ravel()[::step].tobytes()).decode()}


def numbers(values: np.ndarray) -> list[float]:
    return [float(str(value)) for value in values.ravel()]


def corners(height: int, width: int) -> np.ndarray:
    return np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)


def warps() -> Iterator[Case]:
    rng = np.random.default_rng(1)
    pairs = [*zip(SIZES, SIZES, strict=True), *zip(SIZES, reversed(SIZES), strict=True), ((1080, 1920), (112, 112))]
    for number, ((old, new), perspective) in enumerate(itertools.product(pairs, (False, True))):
        image, fill = noise(*old, 1 + number // 2 % 4), int(rng.integers(256))
        moved = (corners(*old) + rng.uniform(-0.2, 0.2, (4, 2)) * old[::-1]).astype(np.float32)
        moved = np.roll(moved, number % 5, axis=0)
        if perspective:
            matrix, warp = cv2.getPerspectiveTransform(moved, corners(*new)), cv2.warpPerspective
        else:
            matrix, warp = cv2.getAffineTransform(moved[:3], corners(*new)[:3]), cv2.warpAffine
        # For two channels at once, OpenCV rounds each position to a 32nd of a pixel.
        parts = np.dsplit(image, 2) if image.shape[2] == 2 else [image]
        result = np.dstack([warp(part, matrix, new[::-1], borderValue=(fill,) * 4) for part in parts])
        case = {"kind": "warp", "shape": image.shape, "matrix": numbers(matrix), "size": new, "fill": fill}
        yield case | samples(result)


def frames() -> Iterator[Case]:
    for height, width in SIZES:
        halves = (height + 1) // 2, (width + 1) // 2
        y, u, v = noise(height, width), noise(*halves, seed=1000), noise(*halves, seed=2000)
        # OpenCV takes even sides only. What is added to an odd one is cut off again.
        even = np.pad(y, ((0, height % 2), (0, width % 2)))
        nv12 = np.vstack([even, np.dstack([u, v]).reshape(halves[0], -1)])
        whole = np.dstack([y, *(plane.repeat(2, 0).repeat(2, 1)[:height, :width] for plane in (u, v))])
        # Neither library has BT.709, so that is the standard's matrix, inverted.
        luma = np.array([0.2126, 0.7152, 0.0722])
        bt709 = np.array([luma * 219, ([0, 0, 1] - luma) / 1.8556 * 224, ([1, 0, 0] - luma) / 1.5748 * 224]) / 255
        centred = np.maximum(whole, [16, 0, 0]) - [16, 128, 128]
        results = {
            "Bt601": cv2.cvtColor(nv12, cv2.COLOR_YUV2RGB_NV12)[:height, :width],
            "Bt709": (centred @ linalg.inv(bt709).T).round().clip(0, 255).astype(np.uint8),
            "Bt601Full": cv2.cvtColor(whole[..., [0, 2, 1]], cv2.COLOR_YCrCb2RGB),
        }
        for space, result in results.items():
            yield {"kind": "yuv", "shape": [height, width], "space": space} | samples(result)


def colours() -> Iterator[Case]:
    for size, channels in zip(SIZES, itertools.cycle((3, 4, 2, 3, 1))):
        image = noise(*size, channels)
        grey = Image.fromarray(image[..., 0] if channels == 1 else image).convert("L")
        yield {"kind": "gray", "shape": image.shape, "digest": digest(np.asarray(grey))}
    for size in SIZES:
        values = noise(*size).astype(np.float32) * noise(*size, seed=1000).astype(np.float32) / 7 - 300
        picture = colormaps["inferno"](Normalize()(values), bytes=True)[..., :3]
        yield {"kind": "heat", "shape": size, "digest": digest(picture)}


def regions() -> Iterator[Case]:
    for size, level, block in itertools.product([*SIZES, (5, 128), (0, 4)], (1, 100, 160, 256), (1, 5)):
        mask = (noise(*size).astype(int) < level).repeat(block, 0).repeat(block, 1)[: size[0], : size[1]]
        labels, count = ndimage.label(mask, np.ones((3, 3)), np.int32)
        slices = ndimage.find_objects(labels) if count else []
        boxes = np.array([[x.start, y.start, x.stop, y.stop] for y, x in slices], np.int32)
        areas = np.bincount(labels.ravel())[1:].astype(np.int32)
        digests = [digest(part) for part in (labels, boxes, areas)]
        yield {"kind": "regions", "shape": size, "level": level, "block": block, "digests": digests}


def similarity(old: np.ndarray, new: np.ndarray) -> np.ndarray:
    """Least squares over the four numbers of [[a, -b, x], [b, a, y]]."""
    rows = [row for x, y in old.astype(float) for row in ([x, -y, 1, 0], [y, x, 0, 1])]
    a, b, x, y = linalg.lstsq(rows, new.ravel().astype(float))[0]
    return np.array([[a, -b, x], [b, a, y]])


def transforms() -> Iterator[Case]:
    rng = np.random.default_rng(2)
    for count, mirror in itertools.product((2, 3, 4, 4, 4, 5, 17), (1, -1)):
        old = rng.uniform(-200, 2000, (count, 2)).astype(np.float32)
        turn = cv2.getRotationMatrix2D((50, 90), rng.uniform(0, 360), rng.uniform(0.1, 3))
        new = (cv2.transform(old[None], turn)[0] * [mirror, 1] + rng.normal(0, 20, old.shape)).astype(np.float32)
        if count == 4:
            kind, matrix = "perspective", cv2.getPerspectiveTransform(old, new)
            inverse, moved = linalg.inv(matrix), cv2.perspectiveTransform(old[None] / 2, matrix)
        else:
            kind, matrix = "similarity", similarity(old, new)
            inverse, moved = cv2.invertAffineTransform(matrix), cv2.transform(old[None] / 2, matrix)
        values = {"from": old, "to": new, "matrix": matrix, "inverse": inverse, "movedHalves": moved}
        yield {"kind": kind} | {name: numbers(value) for name, value in values.items()}


def rectangles() -> Iterator[Case]:
    rng = np.random.default_rng(3)
    for count, stretch, whole in itertools.product((4, 7, 30), (1, 12), (False, True)):
        turn = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), 1)[:, :2]
        points = (rng.normal(0, 20, (count, 2)) * [stretch, 1] @ turn + 300).round(0 if whole else 2).astype(np.float32)
        _, (width, height), _ = cv2.minAreaRect(points)
        yield {"kind": "rectangle", "points": numbers(points), "area": width * height}


def outlines() -> Iterator[Case]:
    """Pillow draws inwards from a box that includes its ends, and Densor on both sides of the edge."""
    for (height, width), stroke in [*((size, 2) for size in SIZES), ((1200, 1500), 4)]:
        shares = [[0.2, 0.3, 0.8, 0.7], [-0.5, 0.5, 0.5, 1.5], [0, 0, 1, 1], [1.5, 1.5, 3, 3]]
        boxes = (np.array(shares) * [width, height, width, height]).round().astype(int)
        boxes[:, 2:] = np.maximum(boxes[:, 2:], boxes[:, :2] + 2)
        picture = Image.new("L", (width, height))
        for box in boxes + np.array([-1, -1, 1, 1]) * stroke // 2 - [0, 0, 1, 1]:
            ImageDraw.Draw(picture).rectangle(box.tolist(), outline=1, width=stroke)
        drawn = digest(np.asarray(picture))
        yield {"kind": "outlines", "shape": [height, width, 3], "boxes": numbers(boxes), "digest": drawn}


def main() -> None:
    inferno = colormaps["inferno"](np.arange(256), bytes=True)[:, :3]
    (HERE / "../../rust/densor/src/ops/colour/inferno.rgb").write_bytes(inferno.tobytes())
    cases = itertools.chain(warps(), frames(), colours(), regions(), transforms(), rectangles(), outlines())
    (HERE / "geometry.jsonl").write_text("".join(json.dumps(case, separators=(",", ":")) + "\n" for case in cases))


if __name__ == "__main__":
    main()
