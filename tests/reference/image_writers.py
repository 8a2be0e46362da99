"""Writes the forms of image files that Pillow reads but cannot write. Samples are [height, width, channels]."""

import itertools
import struct
import zlib
from collections.abc import Sequence

import numpy as np

Array = np.ndarray


def packed_rows(samples: Array, bits: int, order: str = ">") -> list[bytes]:
    rows = samples.reshape(len(samples), -1)
    if bits >= 8:
        return [row.astype(f"{order}u{bits // 8}").tobytes() for row in rows]
    return [np.packbits(np.unpackbits(row.astype(np.uint8)[:, None], axis=1)[:, -bits:]).tobytes() for row in rows]


def chunk(name: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))


def png(
    samples: Array, bits: int, kind: int, interlaced: bool = False, before: bytes = b"", after: bytes = b""
) -> bytes:
    """`before` and `after` are chunks on either side of the pixels."""
    adam7 = [(0, 0, 8, 8), (0, 4, 8, 8), (4, 0, 8, 4), (0, 2, 4, 4), (2, 0, 4, 2), (0, 1, 2, 2), (1, 0, 2, 1)]
    passes = [samples[top::down, left::across] for top, left, down, across in adam7] if interlaced else [samples]
    data = zlib.compress(b"".join(b"\0" + row for part in passes if part.size for row in packed_rows(part, bits)))
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", samples.shape[1], len(samples), bits, kind, 0, 0, interlaced))
    pixels = chunk(b"IDAT", data[:5]) + chunk(b"IDAT", data[5:])
    return b"\x89PNG\r\n\x1a\n" + header + before + pixels + after + chunk(b"IEND", b"")


def segment(marker: int, body: bytes) -> bytes:
    return bytes([0xFF, marker]) + struct.pack(">H", len(body) + 2) + body


def adobe(transform: int) -> bytes:
    return segment(0xEE, b"Adobe\0\x64\0\0\0\0" + bytes([transform]))


# Every symbol has a code of one length, which is its place in these lists.
DC_SYMBOLS = list(range(12))
AC_SYMBOLS = [0x00, 0xF0, *(run << 4 | size for run in range(16) for size in range(1, 11))]
QUANTUM = 6


def block_bits(block: Array, last_dc: int) -> tuple[str, int]:
    """The Huffman codes of 8 x 8 samples, and their DC coefficient."""
    basis = np.cos((2 * np.arange(8) + 1) * np.arange(8)[:, None] * np.pi / 16) / 2
    basis[0] /= np.sqrt(2)
    quantised = np.rint(basis @ (block - 128.0) @ basis.T / QUANTUM).astype(int)
    zigzag = sorted(np.ndindex(8, 8), key=lambda at: (sum(at), at[(sum(at) + 1) % 2]))
    dc, *acs = (int(quantised[at]) for at in zigzag)

    def digits(value: int) -> str:
        size = abs(value).bit_length()
        return f"{value if value > 0 else value + (1 << size) - 1:0{size}b}" if size else ""

    bits, run = f"{len(digits(dc - last_dc)):04b}{digits(dc - last_dc)}", 0
    for value in acs:
        if value:
            bits += (
                f"{1:08b}" * (run // 16) + f"{AC_SYMBOLS.index(run % 16 << 4 | len(digits(value))):08b}{digits(value)}"
            )
        run = 0 if value else run + 1
    return bits + f"{0:08b}" * (run > 0), dc


def jpeg(samples: Array, factors: Sequence[tuple[int, int]], markers: bytes = b"", interleaved: bool = True) -> bytes:
    """A baseline file whose channels have these horizontal and vertical sampling factors."""
    height, width, channels = samples.shape
    most_across, most_down = (max(pair[axis] for pair in factors) for axis in (0, 1))
    planes = [samples[:: most_down // down, :: most_across // across, c] for c, (across, down) in enumerate(factors)]
    padded = [np.pad(plane, ((0, 32), (0, 32)), "edge") for plane in planes]

    def scan(members: list[int]) -> bytes:
        units = [factors[c] if len(members) > 1 else (1, 1) for c in members]
        rows, columns = planes[members[0]].shape
        bits, last = "", [0] * channels
        for row, column in np.ndindex(-(-rows // (8 * units[0][1])), -(-columns // (8 * units[0][0]))):
            for c, (across, down) in zip(members, units, strict=True):
                for y, x in np.ndindex(down, across):
                    top, left = 8 * (row * down + y), 8 * (column * across + x)
                    more, last[c] = block_bits(padded[c][top : top + 8, left : left + 8], last[c])
                    bits += more
        bits += "1" * (-len(bits) % 8)
        data = int(bits, 2).to_bytes(len(bits) // 8).replace(b"\xff", b"\xff\0")
        return segment(0xDA, bytes([len(members), *(it for c in members for it in (c + 1, 0)), 0, 63, 0])) + data

    components = bytes(it for c, (across, down) in enumerate(factors) for it in (c + 1, across << 4 | down, 0))
    tables = [
        bytes([name, *(len(symbols) * (length == bits) for length in range(1, 17)), *symbols])
        for name, bits, symbols in [(0x00, 4, DC_SYMBOLS), (0x10, 8, AC_SYMBOLS)]
    ]
    return b"".join([
        b"\xff\xd8" + markers,
        segment(0xDB, bytes([0] + [QUANTUM] * 64)),
        segment(0xC0, struct.pack(">BHHB", 8, height, width, channels) + components),
        *(segment(0xC4, table) for table in tables),
        *(scan(members) for members in ([list(range(channels))] if interleaved else [[c] for c in range(channels)])),
        b"\xff\xd9",
    ])  # fmt: skip


def tiff(
    samples: Array,
    bits: int,
    photometric: int,
    tags: dict[int, list[int]] | None = None,
    order: str = "<",
    tile: int | None = None,
    planar: bool = False,
    deflate: bool = False,
) -> bytes:
    """In strips of 5 rows, or in square tiles. With `deflate`, 8 and 16 bits are also predicted from the left."""
    height, width, channels = samples.shape
    rows, columns = (tile, tile) if tile else (5, width)
    if tile:
        samples = np.pad(samples, ((0, -height % tile), (0, -width % tile), (0, 0)))
    planes = np.split(samples, channels, axis=2) if planar else [samples]
    predicts = deflate and bits >= 8
    parts = []
    for plane, top, left in itertools.product(planes, range(0, height, rows), range(0, width, columns)):
        part = plane[top : top + rows, left : left + columns].astype(int)
        data = b"".join(packed_rows(np.diff(part, axis=1, prepend=0) % (1 << bits) if predicts else part, bits, order))
        parts.append(zlib.compress(data) if deflate else data)

    lengths = [len(part) for part in parts]
    offsets = list(itertools.accumulate(lengths[:-1], initial=8))
    entries = {256: [width], 257: [height], 258: [bits] * channels, 259: [8 if deflate else 1], 262: [photometric]}
    entries |= {277: [channels], 284: [1 + planar], 317: [1 + predicts], **(tags or {})}
    entries |= (
        {322: [tile], 323: [tile], 324: offsets, 325: lengths} if tile else {273: offsets, 278: [rows], 279: lengths}
    )
    body, directory = b"".join(parts), struct.pack(f"{order}H", len(entries))
    for tag, values in sorted(entries.items()):
        data = struct.pack(f"{order}{len(values)}H", *values)
        place = data.ljust(4, b"\0") if len(data) <= 4 else struct.pack(f"{order}I", 8 + len(body))
        directory += struct.pack(f"{order}HHI", tag, 3, len(values)) + place
        body += data if len(data) > 4 else b""
    return (
        (b"II" if order == "<" else b"MM") + struct.pack(f"{order}HI", 42, 8 + len(body)) + body + directory + bytes(4)
    )


def bmp(
    size: Sequence[int], bits: int, data: bytes, compression: int = 0, extra: bytes = b"", header: int = 40
) -> bytes:
    """`extra` is the masks or the palette. A negative height puts the top row first."""
    height, width = size
    if header == 12:
        info = struct.pack("<IHHHH", header, width, height, 1, bits) + extra
    else:
        fields = struct.pack("<IiiHHI20x", header, width, height, 1, bits, compression)
        info = (fields + extra).ljust(header, b"\0")
    return b"BM" + struct.pack("<I4xI", 14 + len(info) + len(data), 14 + len(info)) + info + data


def bmp_rows(samples: Array, bits: int) -> bytes:
    return b"".join(row + bytes(-len(row) % 4) for row in packed_rows(samples, bits, "<"))
