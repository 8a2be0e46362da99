"""Writes the image files of the group `files` into a folder: python photographs.py FOLDER.

Each is a wall of the sample's cat, at several sizes and with grain, so that it compresses as a photograph does.
"""

import sys
from pathlib import Path

import numpy as np
from PIL import Image

CAT = Path(__file__).parent.parent / "samples/Quickstart/cat.jpg"
ORIENTATION, QUARTER_TURN = 274, 6


def photograph(height: int, width: int, seed: int = 0) -> Image.Image:
    random, cat = np.random.default_rng(seed), Image.open(CAT)
    wall = Image.new("RGB", (width, height))
    for top in range(0, height, 2 * cat.height):
        left = 0
        while left < width:
            tile = cat.resize((int(cat.width * random.uniform(1.2, 2.5)), 2 * cat.height), Image.Resampling.LANCZOS)
            wall.paste(tile, (left, top))
            left += tile.width
    grain = random.integers(-2, 3, (height, width, 3), np.int16)
    return Image.fromarray((np.asarray(wall) + grain).clip(0, 255).astype(np.uint8))


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    frame, turn = photograph(1080, 1920), Image.Exif()
    turn[ORIENTATION] = QUARTER_TURN
    frame.save(folder / "frame.png")
    frame.save(folder / "frame.jpg", quality=90, subsampling="4:2:0")
    photograph(3000, 4000).save(folder / "turned.jpg", quality=90, subsampling="4:2:0", exif=turn)
    for number in range(32):
        photograph(375, 500, number).save(folder / f"small-{number}.jpg", quality=90, subsampling="4:2:0")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
