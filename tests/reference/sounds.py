"""Makes small sound files with soundfile and ffmpeg, and records what they hold, in sounds/.

The answers are soundfile's, or for AAC and Microsoft's ADPCM ffmpeg's. A file that soundfile misreads or refuses, such
as a piped one, has those of its clean twin. A case keeps every `step`th sample, counted from the last.
"""

import io
import json
import shutil
import struct
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import numpy.typing as npt
import soundfile

FOLDER = Path(__file__).parent / "sounds"
RATE = 16000
LOSSY = 1e-4
Samples = npt.NDArray[np.float32]


@dataclass
class Case:
    name: str
    data: bytes
    tolerance: float = 0
    answer: tuple[Samples, int] | None = None


def voice(length: int, channels: int) -> Samples:
    """A glide in each channel, with a little noise: a shift by one sample shows."""
    time = np.arange(length)[:, None]
    glide = np.sin((0.05 + 0.04 * np.arange(channels)) * time + 4e-6 * time**2 + 1)
    noise = np.random.default_rng(length).uniform(-1, 1, (length, channels))
    return np.asarray(0.6 * glide + 0.01 * noise, np.float32)


def written(kind: str, subtype: str, length: int, channels: int = 2, rate: int = RATE, endian: str = "FILE") -> bytes:
    file = io.BytesIO()
    soundfile.write(file, voice(length, channels), rate, subtype, endian, kind)
    return file.getvalue()


def read(data: bytes) -> tuple[Samples, int]:
    with soundfile.SoundFile(io.BytesIO(data)) as file:
        return file.read(file.frames, dtype="float32", always_2d=True), file.samplerate


def ffmpeg(data: bytes, options: str, piped: bool = False) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "source"), Path(folder, "target")
        source.write_bytes(data)
        command = ["ffmpeg", "-v", "error", "-i", str(source), *options.split(), "-" if piped else str(target)]
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
        return output if piped else target.read_bytes()


def read_by_ffmpeg(data: bytes, length: int | None = None) -> tuple[Samples, int]:
    """ffmpeg may leave the padding on, so it is told the length."""
    samples, rate = read(ffmpeg(data, "-c:a pcm_f32le -f wav"))
    return samples[:length], rate


def plain(length: int, channels: int = 2, rate: int = RATE) -> bytes:
    return written("WAV", "PCM_16", length, channels, rate)


def patched(data: bytes, marker: bytes, offset: int, new: bytes) -> bytes:
    at = data.index(marker) + offset
    return data[:at] + new + data[at + len(new) :]


def id3() -> bytes:
    """A tag whose picture looks like MP3 frames."""
    picture = (b"\xff\xfb\x10\x00" + bytes(100)) * 3
    frame = b"APIC" + struct.pack(">IH", len(picture), 0) + picture
    return b"ID3\x03\0\0\0\0" + bytes(divmod(len(frame), 128)) + frame


def trailing_tags() -> bytes:
    item = struct.pack("<II", 208, 2) + b"Cover\0" + (b"\xff\xfb\x10\x00" + bytes(100)) * 2
    return item + b"APETAGEX" + struct.pack("<IIIIQ", 2000, len(item) + 32, 1, 0, 0) + b"TAG" + b" " * 124 + b"\xff"


def box(name: bytes, body: bytes) -> bytes:
    return struct.pack(">I", 8 + len(body)) + name + body


def with_apple_tag(data: bytes, delay: int, length: int) -> bytes:
    """Replaces the tags at the end of ffmpeg's file."""
    text = f" 00000000 {delay:08X} 00000000 {length:016X}".encode()
    tag = box(b"mean", bytes(4) + b"com.apple.iTunes") + box(b"name", bytes(4) + b"iTunSMPB")
    tag += box(b"data", struct.pack(">II", 1, 0) + text)
    meta = box(b"meta", bytes(4) + box(b"hdlr", bytes(8) + b"mdirappl" + bytes(9)) + box(b"ilst", box(b"----", tag)))
    start, end = data.rindex(b"moov"), data.rindex(b"udta")
    return data[: start - 4] + box(b"moov", data[start + 4 : end - 4] + box(b"udta", meta))


def stored() -> Iterator[Case]:
    for kind, suffix in (("WAV", "wav"), ("AIFF", "aiff")):
        for subtype in ("PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE", "ULAW", "ALAW"):
            yield Case(f"{subtype.lower()}.{suffix}", written(kind, subtype, 37))
        for length in (0, 1):
            yield Case(f"length-{length}.{suffix}", written(kind, "PCM_16", length, 1))
        yield Case(f"odd-bytes.{suffix}", written(kind, "PCM_24", 7, 1, 11025))
        yield Case(f"piped.{suffix}", ffmpeg(plain(37), f"-f {suffix}", piped=True), answer=read(plain(37)))
    yield Case("pcm_s8.aiff", written("AIFF", "PCM_S8", 37))
    yield Case("little-endian.aiff", written("AIFF", "PCM_16", 37, endian="LITTLE"))
    yield Case("big-endian.wav", written("WAV", "PCM_24", 37, endian="BIG"))
    yield Case("rf64.wav", written("RF64", "PCM_16", 37) + b"JUNK" + bytes(4))
    yield Case("40-channels.wav", written("WAVEX", "PCM_16", 5, 40))
    for subtype in ("PCM_16", "PCM_24", "FLOAT", "ULAW"):
        yield Case(f"extensible-{subtype.lower()}.wav", written("WAVEX", subtype, 37, 3, 48000))
    yield Case("24-valid-bits.wav", patched(written("WAVEX", "PCM_32", 37), b"fmt ", 26, b"\x18"))
    yield Case("12-bits.wav", patched(plain(37), b"fmt ", 22, b"\x0c"))
    for channels in (1, 2):
        yield Case(f"ima-adpcm-{channels}.wav", written("WAV", "IMA_ADPCM", 700, channels, 8000))
        microsoft = written("WAV", "MS_ADPCM", 700, channels, 8000)
        yield Case(f"ms-adpcm-{channels}.wav", microsoft, answer=read_by_ffmpeg(microsoft))

    clean, tags = plain(37), b"LIST" + struct.pack("<I", 4) + b"INFO"
    yield Case("id3.wav", id3() + clean, answer=read(clean))
    yield Case("tags-behind.wav", clean + tags)
    yield Case("tags-behind-nothing.wav", plain(0) + tags, answer=read(plain(0)))
    yield Case("odd-chunk.wav", clean[:36] + b"note" + struct.pack("<I", 3) + b"abc\0" + clean[36:], answer=read(clean))
    yield Case("cut.wav", clean[:-3])
    for size in (0, 0x7FFFF000, 0xFFFFFFFF):
        yield Case(f"size-{size:x}.wav", patched(clean, b"data", 4, struct.pack("<I", size)), answer=read(clean))


def flac() -> Iterator[Case]:
    for subtype in ("PCM_S8", "PCM_16", "PCM_24"):
        yield Case(f"{subtype.lower()}.flac", written("FLAC", subtype, 137))
    yield Case("length-0.flac", ffmpeg(plain(0), "-metadata_header_padding 0 -f flac"), answer=read(plain(0)))
    yield Case("length-1.flac", written("FLAC", "PCM_16", 1, 1))
    yield Case("6-channels.flac", written("FLAC", "PCM_16", 50, 6, 96000))
    source, options = plain(700), "-frame_size 192 -metadata_header_padding 0 -f flac"
    clean = ffmpeg(source, options)
    yield Case("frames.flac", clean)
    yield Case("unknown-length.flac", ffmpeg(source, options, piped=True), answer=read(clean))
    yield Case("false-length.flac", patched(clean, b"fLaC", 22, b"\xff" * 4), answer=read(clean))
    yield Case("tags.flac", id3() + clean + trailing_tags(), answer=read(clean))
    yield Case("flac.ogg", ffmpeg(source, "-c:a flac -f ogg"), answer=read(clean))


def mp3() -> Iterator[Case]:
    for length, channels, rate in ((16000, 1, RATE), (1, 1, RATE), (2000, 2, 44100), (1000, 1, 8000)):
        yield Case(f"length-{length}.mp3", written("MP3", "MPEG_LAYER_III", length, channels, rate), LOSSY)
    yield Case("length-0.mp3", ffmpeg(plain(0), "-f mp3"), answer=read(plain(0)))
    clean = ffmpeg(plain(3000), "-b:a 32k -id3v2_version 0 -f mp3")
    yield Case("ffmpeg.mp3", clean, LOSSY)
    yield Case("tags.mp3", id3() + bytes(9) + clean + trailing_tags(), LOSSY, read(clean))
    piped = ffmpeg(plain(3000), "-b:a 32k -id3v2_version 0 -f mp3", piped=True)
    yield Case("piped.mp3", piped, LOSSY)
    yield Case("junk-in-front.mp3", b"\x12\x34" * 20 + piped, LOSSY, read(piped))
    yield Case("cut.mp3", clean[:-200], LOSSY)
    # By the first frames' size, this one seems to end early.
    fading = ffmpeg(plain(16000, 1), "-af volume=0:enable=gt(t\\,0.7) -q:a 2 -id3v2_version 0 -f mp3", piped=True)
    yield Case("variable-piped.mp3", fading, LOSSY, read_by_ffmpeg(fading))


def ogg() -> Iterator[Case]:
    for length, channels in ((0, 1), (1, 1), (1000, 1), (5000, 2)):
        yield Case(f"length-{length}.ogg", written("OGG", "VORBIS", length, channels), LOSSY)
    pages = ffmpeg(plain(5000), "-c:a libvorbis -page_duration 50000 -f ogg")
    yield Case("pages.ogg", pages, LOSSY)
    yield Case("cut.ogg", pages[:-9], LOSSY, read(pages[: pages.rindex(b"OggS")]))
    first, second = (written("OGG", "VORBIS", length, 1, 8000) for length in (700, 900))
    yield Case("chained.ogg", first + second, LOSSY, (np.concatenate([read(first)[0], read(second)[0]]), 8000))


def mp4() -> Iterator[Case]:
    for length, channels, rate in ((1, 1, RATE), (3000, 1, RATE), (4001, 2, 44100)):
        data = ffmpeg(plain(length, channels, rate), "-c:a aac -b:a 48k -f ipod")
        yield Case(f"length-{length}.m4a", data, LOSSY, read_by_ffmpeg(data, length))
    source = plain(3000, 1)
    for name, options, kept in (
        ("index-first.m4a", "-movflags faststart -f ipod", 3000),
        ("fragments.m4a", "-movflags empty_moov -frag_duration 100000 -f ipod", None),
        ("adts.aac", "-f adts", None),
    ):
        data = ffmpeg(source, f"-c:a aac -b:a 24k {options}")
        yield Case(name, data, LOSSY, read_by_ffmpeg(data, kept))
    film = ffmpeg(source, "-f lavfi -i color=size=16x16:duration=0.2 -c:v mpeg4 -c:a aac -b:a 24k -f mp4")
    yield Case("film.mp4", film, LOSSY, read_by_ffmpeg(film, 3000))
    apple = with_apple_tag(ffmpeg(source, "-c:a aac -b:a 24k -use_editlist 0 -f ipod"), 2112, 1500)
    yield Case("apple.m4a", apple, LOSSY, read_by_ffmpeg(apple, 1500))
    yield Case("alac.m4a", ffmpeg(plain(137), "-c:a alac -f ipod"), answer=read(plain(137)))


def refused() -> Iterator[tuple[str, bytes]]:
    yield "opus.ogg", ffmpeg(plain(100, 1), "-c:a libopus -f ogg")
    yield "opus.webm", ffmpeg(plain(100, 1), "-c:a libopus -f webm")
    yield "gsm.wav", written("WAV", "GSM610", 100, 1, 8000)
    yield "surround.m4a", ffmpeg(plain(100, 6), "-c:a aac -b:a 48k -f ipod")


def main() -> None:
    shutil.rmtree(FOLDER, ignore_errors=True)
    (FOLDER / "refused").mkdir(parents=True)
    lines: list[str] = []
    values: list[Samples] = []
    for case in (*stored(), *flac(), *mp3(), *ogg(), *mp4()):
        (FOLDER / case.name).write_bytes(case.data)
        samples, rate = case.answer or read(case.data)
        step, offset = len(samples) // 150 + 1, sum(map(len, values))
        line = {"name": case.name, "rate": rate, "shape": samples.T.shape, "step": step, "offset": offset}
        lines.append(json.dumps(line | {"tolerance": case.tolerance}) + "\n")
        values.append(samples[::-step].T.flatten())
    for name, data in refused():
        (FOLDER / "refused" / name).write_bytes(data)
    (FOLDER / "cases.jsonl").write_text("".join(lines))
    np.save(FOLDER / "samples.npy", np.concatenate(values))


if __name__ == "__main__":
    main()
