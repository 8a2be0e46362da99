"""Decodes speech.wav greedily with Whisper-tiny, and records the tokens in transcript.json.

usage: transcript.py MODEL_FOLDER [FILE.wav]. With a 16-bit file of up to 30 s, it prints that one's tokens instead.
speech.wav is "The weather is very nice today.", synthesised by Piper with its voice en_US-ljspeech-medium.
"""

import json
import sys
import wave
from pathlib import Path

import numpy as np
import onnxruntime
import torch
import torchaudio
from transformers import WhisperFeatureExtractor

HERE = Path(__file__).parent
RATE = 16000


def read(path: Path) -> torch.Tensor:
    with wave.open(str(path)) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2").reshape(-1, file.getnchannels())
        mono = torch.from_numpy(samples.astype(np.float32) / 32768).mean(1)
        return torchaudio.functional.resample(mono, file.getframerate(), RATE)


def decode(folder: Path, clip: torch.Tensor) -> list[int]:
    """It runs the decoder on the whole sequence for each token, where the sample keeps keys and values."""
    config = json.loads((folder / "generation_config.json").read_text())
    encoder = onnxruntime.InferenceSession(folder / "onnx/encoder_model.onnx")
    decoder = onnxruntime.InferenceSession(folder / "onnx/decoder_model_merged.onnx")
    features = WhisperFeatureExtractor()(clip.numpy(), sampling_rate=RATE, return_tensors="np").input_features
    inputs = {x.name: np.zeros((1, 6, 0, 64), np.float32) for x in decoder.get_inputs() if x.name.startswith("past")}
    inputs["encoder_hidden_states"] = encoder.run(["last_hidden_state"], {"input_features": features})[0]

    def logits(tokens: list[int]) -> torch.Tensor:
        more = {"input_ids": np.array([tokens]), "use_cache_branch": np.array([False])}
        return torch.from_numpy(decoder.run(["logits"], inputs | more)[0][0, -1])

    start, languages = config["decoder_start_token_id"], list(config["lang_to_id"].values())
    language = languages[int(logits([start])[languages].argmax())]
    prompt = [start, language, config["task_to_id"]["transcribe"], config["no_timestamps_token_id"]]
    tokens: list[int] = []
    while len(prompt + tokens) < config["max_length"]:
        scores = logits(prompt + tokens)
        scores[config["suppress_tokens"] + ([] if tokens else config["begin_suppress_tokens"])] = -torch.inf
        if (token := int(scores.argmax())) == config["eos_token_id"]:
            break
        tokens.append(token)
    return tokens


if __name__ == "__main__":
    model = Path(sys.argv[1])
    if len(sys.argv) > 2:
        print(decode(model, read(Path(sys.argv[2]))))
    else:
        (HERE / "transcript.json").write_text(json.dumps(decode(model, read(HERE / "speech.wav"))) + "\n")
