"""Makes the Detections sample's synthetic input, and decodes it with torchvision for the sample's test."""

from pathlib import Path

import numpy as np
import torch
from torchvision.ops import batched_nms, box_convert

HERE = Path(__file__).parent


def synthetic() -> torch.Tensor:
    """A [1, 84, 8400] output with 120 scores above the background. Few distinct values keep it small in git."""
    torch.manual_seed(1)
    output = torch.zeros(1, 84, 8400)
    output[0, :2] = torch.randint(0, 1280, (2, 8400)) / 2
    output[0, 2:4] = torch.randint(16, 600, (2, 8400)) / 2
    for count, ceiling in ((5000, 0.2), (120, 1.0)):
        output[0, torch.randint(4, 84, (count,)), torch.randint(0, 8400, (count,))] = torch.rand(count) * ceiling
    # As with a real detector, a neighbour finds the same object again.
    found = (output[0, 4:, :-1].amax(0) > 0.5).nonzero()[:, 0]
    output[0, :4, found + 1] = output[0, :4, found] + 4
    output[0, 4:, found + 1] = output[0, 4:, found] * 0.9
    return output


def decode_1080p(output: torch.Tensor) -> torch.Tensor:
    """Rows of left, top, right, bottom, score and class. The frame was shrunk by 3, under 140 rows of padding."""
    candidates = output[0].T[output[0, 4:].amax(0) > 0.25]
    scores, classes = candidates[:, 4:].max(1)
    boxes = box_convert(candidates[:, :4], "cxcywh", "xyxy")
    in_frame = ((boxes - torch.tensor([0, 140] * 2)) * 3).clamp(min=0).minimum(torch.tensor([1920, 1080] * 2))
    return torch.column_stack([in_frame, scores, classes])[batched_nms(boxes, scores, classes, 0.45)]


if __name__ == "__main__":
    data = synthetic()
    np.save(HERE.parents[1] / "samples/Detections/synthetic.npy", data.numpy())
    np.save(HERE / "detections.npy", decode_1080p(data).numpy())
