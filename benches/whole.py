"""From a photograph's file to a classifier's logits. As a program, it writes the classifier: python whole.py FOLDER."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import image_files
import numpy as np
import onnxruntime
import torch
from spellings import Spellings
from transformers import AutoImageProcessor, ConvNextImageProcessor, ResNetConfig, ResNetForImageClassification
from transformers.image_utils import load_image

EDGE, SIZE = 256, 224
MEAN, STD = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]


def classify(path: str, folder: str) -> Spellings:
    """ONNX Runtime runs the model for every peer, so they differ in how they make its input."""
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    model = onnxruntime.InferenceSession(Path(folder) / "model.onnx", options)
    processor = AutoImageProcessor.from_pretrained(folder)

    def logits(pixels: Callable[[], Any]) -> Any:
        return model.run(None, {"pixel_values": np.asarray(pixels())})[0]

    ways = [
        ("transformers", lambda: processor(load_image(path), return_tensors="pt")["pixel_values"]),
        *image_files.to_input([path], EDGE, SIZE, MEAN, STD),
    ]
    return [(peer, partial(logits, pixels)) for peer, pixels in ways]


def main(folder: Path) -> None:
    """ResNet-50 with random weights, which takes as long as a trained one."""
    torch.manual_seed(0)
    settings = {"size": {"shortest_edge": SIZE}, "crop_pct": SIZE / EDGE, "image_mean": MEAN, "image_std": STD}
    ConvNextImageProcessor(resample=3, **settings).save_pretrained(folder)
    model = ResNetForImageClassification(ResNetConfig(num_labels=1000)).eval()
    torch.onnx.export(model, (torch.zeros(1, 3, SIZE, SIZE),), folder / "model.onnx", verbose=False)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
