"""Makes the Detections sample's synthetic input, and decodes it with PyTorch for the sample's test."""

from pathlib import Path

import numpy as np
import torch

HERE = Path(__file__).parent


def synthetic() -> torch.Tensor:
    """A [1, 84, 8400] output with 120 scores above the background. Few distinct values keep it small in git."""
    torch.manual_seed(1)
    output = torch.zeros(1, 84, 8400)
    output[0, :2] = torch.randint(0, 1280, (2, 8400)) / 2
    output[0, 2:4] = torch.randint(16, 600, (2, 8400)) / 2
    for count, ceiling in ((5000, 0.2), (120, 1.0)):
        output[0, torch.randint(4, 84, (count,)), torch.randint(0, 8400, (count,))] = torch.rand(count) * ceiling
    return output


def decode(output: torch.Tensor, threshold: float, width: int, height: int, most: int) -> torch.Tensor:
    """Rows of left, top, right, bottom, score and class."""
    scores, classes = output[0, 4:].max(0)
    x, y, w, h = output[0, :4]
    corners = [
        (x - w / 2).clamp(0, width),
        (y - h / 2).clamp(0, height),
        (x + w / 2).clamp(0, width),
        (y + h / 2).clamp(0, height),
    ]
    rows = torch.stack([*corners, scores, classes.float()], 1)[scores > threshold]
    return rows[rows[:, 4].topk(min(most, len(rows))).indices]


if __name__ == "__main__":
    data = synthetic()
    np.save(HERE.parents[1] / "samples/Detections/synthetic.npy", data.numpy())
    np.save(HERE / "detections.npy", decode(data, threshold=0.25, width=640, height=480, most=300).numpy())
