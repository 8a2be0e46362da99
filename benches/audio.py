"""Audio features, resampling, sampling and noise, in the ways that torchaudio, transformers and PyTorch spell them."""

from collections.abc import Callable
from typing import Any

import soundfile
import torch
import torchaudio
import transformers
from spellings import PYTORCH, Array, Spellings, own

SOUNDFILE, TORCHAUDIO, TRANSFORMERS = "soundfile", "torchaudio", "transformers"


def whisper_by_hand() -> Callable[[Any], Any]:
    filters = torch.from_numpy(transformers.WhisperFeatureExtractor().mel_filters).float().T.contiguous()
    window = torch.hann_window(400)

    def features(t: Any) -> Any:
        spectrum = torch.stft(t, 400, 160, window=window, return_complex=True)[:, :-1]
        logs = (filters @ spectrum.real.square().addcmul_(spectrum.imag, spectrum.imag)).clamp_(min=1e-10).log10_()
        return logs.clamp_(min=logs.max() - 8).add_(4).div_(4)

    return features


def whisper(x: Array) -> Spellings:
    extractor, by_hand, (t,) = transformers.WhisperFeatureExtractor(), whisper_by_hand(), own(x)
    return [(TRANSFORMERS, lambda: extractor(x, sampling_rate=16000).input_features[0]), (PYTORCH, lambda: by_hand(t))]


def file_to_input(path: str) -> Spellings:
    features, transform = whisper_by_hand(), torchaudio.transforms.Resample(soundfile.info(path).samplerate, 16000)

    def run() -> Any:
        left, right = torch.from_numpy(soundfile.read(path, dtype="float32")[0]).unbind(1)
        return features(transform((left + right).div_(2)))

    return [(SOUNDFILE, run)]


def fbank(x: Array) -> Spellings:
    (t,) = own(x[None])
    return [(TORCHAUDIO, lambda: torchaudio.compliance.kaldi.fbank(t, num_mel_bins=80))]


def resample(x: Array) -> Spellings:
    (t,), transform = own(x), torchaudio.transforms.Resample(44100, 16000)
    return [(TORCHAUDIO, lambda: torchaudio.functional.resample(t, 44100, 16000)), (TORCHAUDIO, lambda: transform(t))]


def probabilities(x: Array, temperature: float, k: int, p: float) -> Spellings:
    (t,), history = own(x), torch.zeros(1, 0, dtype=torch.long)
    steps = [transformers.TemperatureLogitsWarper(temperature)] if temperature != 1 else []
    steps += [transformers.TopKLogitsWarper(k)] if k else []
    chain = transformers.LogitsProcessorList([*steps, transformers.TopPLogitsWarper(p)])

    def top_k_first() -> Any:
        best, ids = t.topk(k)
        weights = (best / temperature).softmax(0)
        weights.masked_fill_(weights.cumsum(0) - weights >= p, 0)
        return torch.zeros_like(t).scatter_(0, ids, weights / weights.sum())

    spellings: Spellings = [(TRANSFORMERS, lambda: chain(history, t[None]).softmax(-1)[0])]
    return [*spellings, (PYTORCH, top_k_first)] if k else spellings


def noise(seed: int, shape: list[int]) -> Spellings:
    return [(PYTORCH, lambda: torch.randn(shape, generator=torch.Generator().manual_seed(seed)))]
