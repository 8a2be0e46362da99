"""Embeds token ids with ONNX Runtime and NumPy. Usage: embeddings.py MODEL.onnx FOLDER (of ids.npy and mask.npy)"""

import sys
from pathlib import Path

import numpy as np
import onnxruntime

folder = Path(sys.argv[2])
ids, mask = np.load(folder / "ids.npy"), np.load(folder / "mask.npy")
inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
(hidden,) = onnxruntime.InferenceSession(sys.argv[1]).run(["last_hidden_state"], inputs)
mean = (hidden * mask[..., None]).sum(1) / mask.sum(1, keepdims=True).clip(min=1e-9)
np.save(folder / "embeddings.npy", (mean / np.linalg.norm(mean, axis=1, keepdims=True)).astype(np.float32))
