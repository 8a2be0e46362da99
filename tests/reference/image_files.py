"""Makes small image files of every form that ImageFile reads, and records digests of the pixels that Pillow gives."""

import base64
import gzip
import hashlib
import io
import itertools
import json
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import image_writers as write
import numpy as np
from image_writers import Array, chunk, segment
from PIL import Image, ImageOps

# Odd sizes leave part of a block, a byte and a tile. The tall one is more than a band of rows.
SIZE, TALL = (13, 19), (70, 9)
SMALL_SIZES = [(1, 1), (1, 2), (2, 1), (3, 3), (4, 5), (8, 8), (17, 16), (16, 33)]
RANDOM = np.random.RandomState(24)


@dataclass
class Case:
    name: str
    file: bytes
    # What LoadRaw gives.
    numbers: Array | None = None
    # Where Pillow cannot tell which pixels a PNG's colour key hits: it compares the key with scaled samples.
    alpha: Array | None = None


def noise(size: tuple[int, int], channels: int, bits: int = 8) -> Array:
    return RANDOM.randint(0, 1 << bits, (*size, channels))


def picture(mode: str, size: tuple[int, int] = SIZE) -> Image.Image:
    """Slopes with some noise. Alpha has many pixels at either end."""
    if mode in ("1", "P", "PA"):
        return picture("RGB", size).quantize(23).convert(mode)
    if mode == "I;16":
        return Image.fromarray(noise(size, 1, 16)[..., 0].astype(np.uint16))
    y, x, channel = np.indices((*size, Image.getmodebands(mode)))
    values = (y * (3 + 5 * channel) + x * (11 - 4 * channel) + 70 * channel + noise(size, 1, 4)) % 256
    if mode.endswith("A"):
        values[..., -1] = np.clip(noise(size, 1, 9)[..., 0] - 128, 0, 255)
    return Image.frombytes(mode, size[::-1], values.astype(np.uint8).tobytes())


def saved(image: Image.Image, kind: str, **options: Any) -> bytes:
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def numbers_of(image: Image.Image) -> Array:
    return np.atleast_3d(np.asarray(image))


def exif(orientation: int, endian: str = ">") -> bytes:
    tags = Image.Exif()
    tags.endian = endian
    tags[271], tags[274] = "a camera", orientation
    return tags.tobytes()


def with_markers(jpeg: bytes, markers: bytes) -> bytes:
    return jpeg[:2] + markers + jpeg[2:]


def jpegs() -> Iterator[Case]:
    for size, subsampling in itertools.product([*SMALL_SIZES, TALL], ["4:4:4", "4:2:2", "4:2:0"]):
        yield Case(f"jpeg {subsampling} {size}", saved(picture("RGB", size), "JPEG", subsampling=subsampling))
    for mode, size in itertools.product(["L", "RGB", "CMYK"], [(1, 1), SIZE, TALL]):
        yield Case(f"jpeg {mode} {size}", saved(picture(mode, size), "JPEG", optimize=True))
        yield Case(f"jpeg progressive {mode} {size}", saved(picture(mode, size), "JPEG", progressive=True))
    for quality in (1, 100):
        noisy = Image.fromarray(noise(SIZE, 3).astype(np.uint8))
        yield Case(f"jpeg noise at quality {quality}", saved(noisy, "JPEG", quality=quality))
    yield Case("jpeg restarts", saved(picture("RGB", TALL), "JPEG", restart_marker_blocks=1))
    yield Case(
        "jpeg progressive restarts", saved(picture("RGB", TALL), "JPEG", progressive=True, restart_marker_blocks=2)
    )
    yield Case("jpeg stored as RGB", saved(picture("RGB"), "JPEG", keep_rgb=True))
    yield Case(
        "jpeg with a second picture", saved(picture("RGB"), "MPO", save_all=True, append_images=[picture("RGB")])
    )
    yield Case("jpeg stray bytes", saved(picture("RGB"), "JPEG").replace(b"\xff\xdb", bytes(9) + b"\xff\xff\xdb", 1))

    colour, inks = numbers_of(picture("RGB", (70, 35))), numbers_of(picture("CMYK", TALL))
    for luma in [(1, 2), (4, 1), (4, 2), (1, 4), (2, 3)]:
        yield Case(f"jpeg luma {luma}", write.jpeg(colour, [luma, (1, 1), (1, 1)]))
    yield Case("jpeg unlike chromas", write.jpeg(colour, [(2, 2), (2, 1), (1, 2)]))
    yield Case("jpeg subsampled luma", write.jpeg(colour[:20], [(1, 1), (2, 2), (1, 1)]))
    yield Case("jpeg grey with factors", write.jpeg(colour[:20, :, :1], [(2, 2)]))
    yield Case("jpeg a scan for each channel", write.jpeg(colour, [(2, 2), (1, 1), (1, 1)], interleaved=False))
    for name, marker in {"CMYK": write.adobe(0), "YCCK": write.adobe(2), "CMYK without Adobe's marker": b""}.items():
        yield Case(f"jpeg {name}", write.jpeg(inks, [(1, 1)] * 4, marker))
        yield Case(f"jpeg subsampled {name}", write.jpeg(inks, [(2, 2), (1, 1), (1, 1), (2, 2)], marker))
    yield Case("jpeg light YCCK", write.jpeg(np.tile([20, 128, 128, 250], (8, 8, 1)), [(1, 1)] * 4, write.adobe(2)))


def pngs() -> Iterator[Case]:
    kinds = {"grey": (0, 1), "RGB": (2, 3), "palette": (3, 1), "grey and alpha": (4, 2), "RGBA": (6, 4)}
    depths = {"grey": [1, 2, 4, 8, 16], "palette": [1, 2, 4, 8]}
    for name, (kind, channels) in kinds.items():
        for bits, interlaced, size in itertools.product(depths.get(name, [8, 16]), [False, True], [(1, 1), (9, 11)]):
            samples = noise(size, channels, bits)
            palette = chunk(b"PLTE", RANDOM.bytes(3 * min(1 << bits, 40))) if name == "palette" else b""
            samples = samples % 40 if palette else samples
            title = f"png {name} of {bits} bits {size}{' interlaced' * interlaced}"
            yield Case(title, write.png(samples, bits, kind, interlaced, palette), samples)
            if kind in (0, 2, 3) and size != (1, 1) and not interlaced:
                samples[::2, ::3] = key = samples[0, 0].copy()
                transparency = chunk(
                    b"tRNS", bytes([0, 99, 255, 7][: 1 << bits]) if palette else key.astype(">u2").tobytes()
                )
                alpha = None if palette or bits in (1, 8) else (samples != key).any(axis=2) * 255
                yield Case(
                    f"{title} with tRNS", write.png(samples, bits, kind, False, palette + transparency), samples, alpha
                )
    for mode in ("L", "RGB", "RGBA"):
        image = picture(mode, TALL)
        yield Case(f"png filtered {mode}", saved(image, "PNG"), numbers_of(image))
    levels = np.array([0, 255, 256, 32768, 65535]).reshape(1, 5, 1)
    yield Case("png five levels", write.png(levels, 16, 0), levels)
    classes = np.array([0, 1, 2, 20, 255]).reshape(1, 5, 1)
    yield Case("png mask", write.png(classes, 8, 3, before=chunk(b"PLTE", RANDOM.bytes(768))), classes)
    yield Case("png short palette", write.png(classes, 8, 3, before=chunk(b"PLTE", RANDOM.bytes(9))), classes)
    every_pair = Image.fromarray(np.indices((256, 256), np.uint8).transpose(1, 2, 0).copy())
    yield Case("png every level at every alpha", saved(every_pair, "PNG"))
    yield Case("png with gamma", write.png(noise((3, 3), 3), 8, 2, before=chunk(b"gAMA", struct.pack(">I", 100000))))
    yield Case("png animated", saved(picture("RGBA"), "PNG", save_all=True, append_images=[picture("RGBA")]))


def webps() -> Iterator[Case]:
    for mode, lossless, size in itertools.product(["RGB", "RGBA"], [False, True], [(1, 1), (2, 3), SIZE, (35, 18)]):
        name = f"webp {'lossless' if lossless else 'lossy'} {mode} {size}"
        yield Case(name, saved(picture(mode, size), "WEBP", lossless=lossless, exact=True))
        if size == SIZE:
            frames = {"save_all": True, "append_images": [picture(mode).rotate(180)]}
            yield Case(f"{name} animated", saved(picture(mode), "WEBP", lossless=lossless, **frames))
    yield Case("webp few colours", saved(picture("P"), "WEBP", lossless=True))


def gifs() -> Iterator[Case]:
    for mode, size in itertools.product(["1", "L", "P"], [(1, 1), SIZE]):
        yield Case(f"gif {mode} {size}", saved(picture(mode, size), "GIF"))
    yield Case("gif interlaced", saved(picture("P", (21, 17)), "GIF", interlace=True))
    yield Case("gif animated", saved(picture("P"), "GIF", save_all=True, append_images=[picture("L")]))
    for name, options in {"opaque": {}, "transparent": {"transparency": 3}}.items():
        file = saved(picture("P"), "GIF", **options)
        yield Case(f"gif {name}", file)
        frame = b"," + struct.pack("<4H", 0, 0, *SIZE[::-1])
        moved = file.replace(frame, b"," + struct.pack("<4H", 2, 3, *SIZE[::-1]), 1)
        yield Case(f"gif {name} beyond its screen", moved)
        yield Case(f"gif {name} within its screen", moved[:6] + struct.pack("<2H", 25, 18) + moved[10:])


def bmps() -> Iterator[Case]:
    for mode, size in itertools.product(["1", "L", "P", "RGB", "RGBA"], [(1, 1), (5, 11)]):
        yield Case(f"bmp {mode} {size}", saved(picture(mode, size), "BMP"))
    size = (5, 11)
    nibbles, words, triples = (write.bmp_rows(noise(size, n, bits), bits) for n, bits in [(1, 4), (1, 16), (3, 8)])
    yield Case("bmp 4 bits", write.bmp(size, 4, nibbles, extra=RANDOM.bytes(64)))
    yield Case("bmp of OS/2", write.bmp(size, 4, nibbles, extra=RANDOM.bytes(48), header=12))
    yield Case("bmp top down", write.bmp((-5, 11), 24, triples))
    yield Case("bmp 555", write.bmp(size, 16, words))
    yield Case("bmp 555 by masks", write.bmp(size, 16, words, 3, struct.pack("<3I", 0x7C00, 0x3E0, 0x1F)))
    yield Case("bmp 565", write.bmp(size, 16, words, 3, struct.pack("<3I", 0xF800, 0x7E0, 0x1F)))
    masks = struct.pack("<4I", 0xFF0000, 0xFF00, 0xFF, 0xFF000000)
    yield Case("bmp with alpha", write.bmp(size, 32, RANDOM.bytes(4 * 55), 3, masks, header=124))
    # A run and literals; a row that ends early; a jump; a whole row.
    runs = bytes([3, 0x12, 0, 4, 5, 6, 7, 8, 0, 0, 2, 9, 0, 0, 0, 2, 3, 0, 4, 0x34, 0, 0, 7, 0x56, 0, 0, 0, 1])
    yield Case("bmp runs of bytes", write.bmp((4, 7), 8, runs, 1, RANDOM.bytes(1024)))
    yield Case("bmp runs of nibbles", write.bmp((4, 7), 4, runs[:6] + runs[8:], 2, RANDOM.bytes(64)))


def tiffs() -> Iterator[Case]:
    for mode in ("1", "L", "LA", "P", "PA", "I;16", "RGB", "RGBA", "CMYK"):
        for compression, size in [("raw", (1, 1)), ("packbits", (5, 11)), ("tiff_lzw", (5, 11))]:
            image = picture(mode, size)
            yield Case(f"tiff {mode} {compression}", saved(image, "TIFF", compression=compression), numbers_of(image))
    for mode in ("L", "RGB", "YCbCr", "CMYK"):
        yield Case(f"tiff JPEG {mode}", saved(picture(mode, (40, 19)), "TIFF", compression="jpeg", strip_size=900))
    yield Case("tiff fax", saved(picture("1"), "TIFF", compression="group4"))
    yield Case("tiff big", saved(picture("RGB", (5, 11)), "TIFF", big_tiff=True))

    def own(name: str, samples: Array, bits: int, photometric: int, **options: Any) -> Case:
        return Case(f"tiff {name}", write.tiff(samples, bits, photometric, **options), samples)

    for bits in (1, 2, 4, 8):
        yield own(f"grey of {bits} bits", noise((7, 11), 1, bits), bits, 1)
        yield own(f"white is zero in {bits} bits", noise((7, 11), 1, bits), bits, 0)
        colours = {320: RANDOM.randint(0, 1 << 16, 3 << bits).tolist()}
        yield own(f"palette of {bits} bits", noise((7, 11), 1, bits), bits, 3, tags=colours, order=">")
    for (channels, photometric), order, deflate in itertools.product([(1, 1), (3, 2)], "<>", [False, True]):
        name = f"{channels} of 16 bits {order}{' deflated' * deflate}"
        yield own(name, noise((6, 3), channels, 16), 16, photometric, order=order, deflate=deflate)
    colour = numbers_of(picture("RGB", (70, 19))) // 64 * 85
    for tile, planar in itertools.product([None, 16], [False, True]):
        yield own(f"tile {tile}{' planar' * planar}", colour, 8, 2, tile=tile, planar=planar, deflate=True)
    yield own("tiles of bits", noise((17, 35), 1, 1), 1, 1, tile=16, deflate=True)
    for extra, name in enumerate(["a spare channel", "premultiplied", "straight alpha"]):
        yield own(name, noise((6, 7), 4), 8, 2, tags={338: [extra]}, deflate=True)


def turned() -> Iterator[Case]:
    for orientation, kind in itertools.product(range(1, 9), ["JPEG", "PNG", "WEBP", "TIFF"]):
        image = picture("RGB", (70, 3))
        file = saved(image, kind, exif=exif(orientation, "<>"[orientation % 2]))
        numbers = numbers_of(ImageOps.exif_transpose(Image.open(io.BytesIO(file)))) if kind in ("PNG", "TIFF") else None
        yield Case(f"{kind.lower()} orientation {orientation}", file, numbers)

    xmp = b'<x:xmpmeta><rdf:Description tiff:Orientation="8"/></x:xmpmeta>'
    for kind in ("JPEG", "WEBP"):
        yield Case(f"{kind.lower()} turned by XMP", saved(picture("RGB"), kind, xmp=xmp))
        yield Case(f"{kind.lower()} EXIF before XMP", saved(picture("RGB"), kind, xmp=xmp, exif=exif(1)))
    yield Case("tiff turned by XMP", saved(picture("L", (5, 3)), "TIFF", tiffinfo={700: xmp}))
    plain = saved(picture("RGB"), "JPEG", optimize=True)
    yield Case("jpeg two EXIF segments", with_markers(plain, segment(0xE1, exif(6)) + segment(0xE1, exif(3))))
    yield Case("jpeg orientation 9", with_markers(plain, segment(0xE1, exif(9))))
    yield Case("jpeg progressive and turned", saved(picture("RGB", TALL), "JPEG", progressive=True, exif=exif(6)))
    yield Case("jpeg CMYK and turned", saved(picture("CMYK", TALL), "JPEG", exif=exif(8)))

    depths = noise((70, 2), 2, 16)
    yield Case(
        "png EXIF after the pixels", write.png(depths, 16, 4, after=chunk(b"eXIf", exif(6)[6:])), np.rot90(depths, -1)
    )
    profile = zlib.compress(f"\nexif\n{len(exif(6)):8}\n{exif(6).hex()}\n".encode())
    texts = {
        "EXIF as text": chunk(b"zTXt", b"Raw profile type exif\0\0" + profile),
        "XMP": chunk(b"iTXt", b"XML:com.adobe.xmp\0\0\0\0\0<tiff:Orientation>5</tiff:Orientation>"),
    }
    for name, text in texts.items():
        yield Case(f"png turned by {name}", write.png(noise((3, 5), 3), 8, 2, before=text))


def digest(pixels: Array) -> str:
    return f"{list(pixels.shape)} {hashlib.sha256(np.ascontiguousarray(pixels).tobytes()).hexdigest()[:12]}"


def record(case: Case) -> dict[str, str]:
    image = ImageOps.exif_transpose(Image.open(io.BytesIO(case.file)))
    if image.mode.startswith("I;16"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    rgba = image.convert("RGBA")
    if case.alpha is not None:
        rgba.putalpha(Image.fromarray(case.alpha.astype(np.uint8)))
    rgb = Image.alpha_composite(Image.new("RGBA", rgba.size, "white"), rgba).convert("RGB")
    digests = {
        mode: digest(numbers_of(it)) for mode, it in {"Rgb": rgb, "Rgba": rgba, "Gray": rgb.convert("L")}.items()
    }
    raw = {} if case.numbers is None else {"Raw": digest(case.numbers.astype("<u2"))}
    return {"name": case.name, **digests, **raw, "file": base64.b64encode(case.file).decode()}


def main() -> None:
    cases = itertools.chain(jpegs(), pngs(), webps(), gifs(), bmps(), tiffs(), turned())
    lines = "".join(json.dumps(record(case)) + "\n" for case in cases)
    Path(__file__).with_suffix(".jsonl.gz").write_bytes(gzip.compress(lines.encode(), mtime=0))


if __name__ == "__main__":
    main()
