"""Records what the safetensors package writes for NumPy and for PyTorch. Usage: scripts/cases safetensors_files"""

from pathlib import Path

import numpy as np
import safetensors.numpy
import safetensors.torch
import torch

here = Path(__file__).parent
ramp = np.arange(6).reshape(2, 3)
codes = ("?", "u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8")
arrays = {np.dtype(code).name: ramp.astype(code) for code in codes}
arrays |= {"scalar": np.array(2.5, np.float32), 'layer.0/\u00e9 "empty"': np.zeros((0, 4), np.int64)}
safetensors.numpy.save_file(arrays, here / "numpy.safetensors")

values = torch.tensor([[1.5, -10], [float("inf"), 2.0**-100]])
tensors = {
    "bfloat16": values.bfloat16(),
    "float8": values.to(torch.float8_e5m2),
    "ids": torch.tensor([-1, 2**40]),
    "mask": values > 0,
}
safetensors.torch.save_file(tensors, here / "torch.safetensors", metadata={"format": "pt"})
