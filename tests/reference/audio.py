"""Records what PyTorch, torchaudio and transformers make of seeded sounds, in audio.jsonl and audio.npy.

A case keeps the results at some positions of the time axis: both ends, and a spread between them.
"""

import json
import math
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
import torchaudio
from transformers import WhisperFeatureExtractor

HERE = Path(__file__).parent
Case = tuple[str, list[Any], str, list[int]]
WINDOWS: dict[str, Callable[[int], torch.Tensor]] = {"hann": torch.hann_window, "hamming": torch.hamming_window}


def sound(kind: str, shape: list[int]) -> torch.Tensor:
    """The tests' Sounds.Make gives the same samples."""
    count = math.prod(shape)
    noise = torch.rand(count, generator=torch.Generator().manual_seed(count)) * 2 - 1
    time = torch.arange(count, dtype=torch.float64)
    voice = ((0.5 * torch.sin(0.07 * time) + 0.2 * torch.sin(0.9 * time)) * torch.sin(0.0011 * time)).float()
    sounds = {
        "noise": noise,
        "silence": torch.zeros(count),
        "ones": torch.ones(count),
        "square": torch.where(time % 74 < 37, 1.0, -1.0),
        "voice": voice + noise * 0.01,
        "pcm": (voice + noise * 0.01) * 32768,
        "fading": noise * torch.exp(-12 * time / count).float(),
    }
    return sounds[kind].reshape(shape)


def cases() -> Iterator[Case]:
    for rates in ([44100, 16000], [48000, 16000], [8000, 16000], [16000, 44100], [22050, 16000], [16000, 16000]):
        yield "resample", rates, "noise", [9001]
    # No common factor. The last is as large as is bearable: torchaudio's table takes a gigabyte.
    for rates in ([997, 1009], [4411, 1601], [7, 3], [1, 50], [300, 1], [16001, 16000]):
        yield "resample", rates, "noise", [20000]
    for kind, shape in (("silence", [500]), ("ones", [500]), ("square", [2000]), ("noise", [1]), ("noise", [5])):
        yield "resample", [44100, 16000], kind, shape
    yield "resample", [44100, 16000], "noise", [2, 3, 1500]
    yield "resample", [44100, 16000], "voice", [1323000]
    # Its length, 480,020.005, is a whole number as an f32.
    yield "resample", [44100, 16000], "noise", [next(n for n in range(1323000, 1324000) if n * 160 % 441 == 1)]

    for kind in ("noise", "silence", "square", "voice", "fading"):
        yield "whisper", [80], kind, [480000]
    for length in (1, 150, 16000, 479900):
        yield "whisper", [80], "noise", [length]
    yield "whisper", [80], "ones", [8000]
    yield "whisper", [128], "voice", [50000]
    yield "whisper", [80], "fading", [3, 20000]

    for kind in ("noise", "silence", "ones", "square", "voice", "pcm"):
        yield "kaldi", [80, 16000], kind, [16000]
    for length in (399, 400, 559, 560):
        yield "kaldi", [80, 16000], "noise", [length]
    for settings in ([23, 8000], [128, 16000], [40, 22050], [64, 44100], [4, 100]):
        yield "kaldi", settings, "voice", [9000]
    yield "kaldi", [80, 16000], "voice", [480000]
    yield "kaldi", [23, 16000], "fading", [2, 2, 3000]

    for scale in ("htk", "slaney"):
        yield "mel", [16000, 400, 160, 80, scale], "voice", [16000]
        yield "mel", [22050, 1024, 256, 128, scale], "noise", [9000]
        yield "mel", [11025, 401, 100, 40, scale], "noise", [2, 3000]
    for kind, length in (("silence", 999), ("square", 999), ("noise", 200), ("noise", 201)):
        yield "mel", [16000, 400, 160, 128, "htk"], kind, [length]
    for size, hop in ((2, 1), (3, 2), (94, 500), (254, 3), (4096, 1024)):
        yield "mel", [1500, size, hop, 12, "slaney"], "noise", [5000]

    for kind in ("noise", "ones", "voice", "pcm"):
        yield "kaldi", [80, 16000, "hamming"], kind, [16000]
    yield "kaldi", [23, 8000, "hamming"], "fading", [2, 3000]
    yield "kaldi", [4, 100, "hamming"], "noise", [50]
    yield from spectrum_cases()


def spectrum_cases() -> Iterator[Case]:
    """The settings are the window's curve and length, the FFT's size, the hop, and for istft the result's length."""
    for curve in WINDOWS:
        for length in (1, 2, 7, 400, 5001):
            yield "window", [curve, length], "silence", [0]

    yield "stft", ["hann", 400, 400, 160], "voice", [16000]
    yield "stft", ["hamming", 101, 101, 25], "noise", [2, 3000]
    yield "stft", ["hann", 25, 64, 10], "fading", [2, 2, 640]
    yield "stft", ["hamming", 20, 33, 50], "square", [2500]
    yield "stft", ["hann", 1, 2, 1], "noise", [2]
    for length in (32, 33):
        yield "stft", ["hann", 64, 64, 16], "noise", [length]

    # Noise is the spectrum of no sound, so these also show what is done with frames that disagree.
    yield "istft", ["hann", 400, 400, 160, 16000], "noise", [201, 101, 2]
    yield "istft", ["hann", 4096, 4096, 1024, 70000], "noise", [2049, 70, 2]
    yield "istft", ["hamming", 101, 101, 25, 2990], "noise", [2, 51, 120, 2]
    yield "istft", ["hann", 25, 64, 10, 645], "fading", [2, 2, 33, 65, 2]
    yield "istft", ["hamming", 2, 2, 1, 9], "noise", [2, 9, 2]
    for length in (1, 50, 144, 160, 170):  # Cut, whole, into the last frame's tail, and past it.
        yield "istft", ["hamming", 32, 32, 16, length], "noise", [17, 10, 2]
    yield "istft", ["hann", 32, 32, 32, 200], "noise", [17, 10, 2]


def compute_spectrum(operation: str, settings: list[Any], values: torch.Tensor) -> torch.Tensor:
    window = WINDOWS[settings[0]](settings[1])
    if operation == "window":
        return window
    size, hop = settings[2:4]
    if operation == "stft":
        clips = values.reshape(-1, values.shape[-1])
        spectra = torch.view_as_real(torch.stft(clips, size, hop, len(window), window, return_complex=True))
        return spectra.reshape(*values.shape[:-1], *spectra.shape[1:])
    spectra = torch.view_as_complex(values.reshape(-1, *values.shape[-3:]))
    return torch.istft(spectra, size, hop, len(window), window, length=settings[4]).reshape(*values.shape[:-3], -1)


def compute(operation: str, settings: list[Any], waves: torch.Tensor) -> torch.Tensor:
    if operation in ("window", "stft", "istft"):
        return compute_spectrum(operation, settings, waves)
    if operation == "resample":
        return torchaudio.functional.resample(waves, *settings)
    if operation == "mel":
        rate, size, hop, mels, scale = settings
        norm = scale if scale == "slaney" else None
        transform = torchaudio.transforms.MelSpectrogram(
            rate, size, hop_length=hop, n_mels=mels, norm=norm, mel_scale=scale
        )
        return transform(waves)
    clips = waves.reshape(-1, waves.shape[-1])
    if operation == "whisper":
        extractor = WhisperFeatureExtractor(feature_size=settings[0])
        features = extractor(list(clips.numpy()), sampling_rate=16000, return_tensors="pt").input_features
    else:
        options = dict(zip(("num_mel_bins", "sample_frequency", "window_type"), settings, strict=False))
        features = torch.stack([torchaudio.compliance.kaldi.fbank(clip[None], **options) for clip in clips])
    return features.reshape(*waves.shape[:-1], *features.shape[1:])


def positions(operation: str, length: int, samples: int) -> list[int]:
    ends, spread = (20, 40) if operation in ("resample", "window", "istft") else (2, 5)
    picked = {*range(ends), *range(length - ends, length), *(length * i // spread for i in range(spread))}
    if operation == "whisper":  # Where the sound meets its padding.
        picked |= {samples // 160 + i for i in range(4)}
    return sorted(position for position in picked if 0 <= position < length)


def main() -> None:
    warnings.filterwarnings("ignore", "At least one mel filter|The length of signal is shorter")
    lines: list[dict[str, Any]] = []
    values: list[torch.Tensor] = []
    for operation, settings, kind, shape in cases():
        line: dict[str, Any] = {"operation": operation, "settings": settings, "sound": kind, "shape": shape}
        lines.append(line)
        try:
            result = compute(operation, settings, sound(kind, shape))
        except (AssertionError, RuntimeError) as refusal:
            print(f"refused: {line}: {refusal}")
            continue
        axis = -2 if operation in ("kaldi", "stft") else -1
        picked = positions(operation, result.shape[axis], shape[-1])
        line |= {"result": list(result.shape), "positions": picked, "offset": sum(map(len, values))}
        values.append(result.movedim(axis, 0)[picked].flatten())
    (HERE / "audio.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    np.save(HERE / "audio.npy", torch.cat(values).numpy())


if __name__ == "__main__":
    main()
