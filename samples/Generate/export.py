"""Exports a language model from Hugging Face to ONNX, with a key-value cache under Optimum's names.

usage: export.py FOLDER [MODEL]. It needs the packages of scripts/requirements/torch.txt.
"""

import sys
from pathlib import Path

import torch
from huggingface_hub import snapshot_download
from transformers import AutoModelForCausalLM, DynamicCache, PreTrainedModel

DEFAULT = "HuggingFaceTB/SmolLM2-135M-Instruct"


class Step(torch.nn.Module):
    """One decoding step, with the cache as a flat list of keys and values."""

    def __init__(self, model: PreTrainedModel) -> None:
        super().__init__()
        self.model = model

    def forward(
        self,
        input_ids: torch.Tensor,
        attention_mask: torch.Tensor,
        position_ids: torch.Tensor,
        past: list[torch.Tensor],
    ) -> list[torch.Tensor]:
        cache = DynamicCache()
        for layer, (keys, values) in enumerate(zip(past[::2], past[1::2], strict=True)):
            cache.update(keys, values, layer)

        # A finished mask keeps transformers from choosing a path by the example's sizes.
        places = torch.arange(attention_mask.shape[1])
        queries = torch.arange(input_ids.shape[1]) + past[0].shape[2]
        seen = (places <= queries[:, None]) & (attention_mask[:, None, None, :] != 0)
        bias = torch.where(seen, 0.0, torch.finfo(torch.float32).min)

        logits = self.model(input_ids, attention_mask=bias, position_ids=position_ids, past_key_values=cache).logits
        return [logits, *(part for layer in cache.layers for part in (layer.keys, layer.values))]


def export(model: PreTrainedModel, path: Path) -> None:
    config = model.config
    names = [f"{layer}.{part}" for layer in range(config.num_hidden_layers) for part in ("key", "value")]
    past = [torch.zeros(2, config.num_key_value_heads, 5, config.head_dim) for _ in names]
    ids, mask = torch.ones(2, 3, dtype=torch.long), torch.ones(2, 8, dtype=torch.long)
    new = {0: "batch_size", 1: "sequence_length"}
    whole = {0: "batch_size", 1: "total_sequence_length"}
    cached = {0: "batch_size", 2: "past_sequence_length"}
    torch.onnx.export(
        Step(model).eval(),
        (ids, mask, ids.clone(), past),
        path,
        input_names=["input_ids", "attention_mask", "position_ids", *(f"past_key_values.{name}" for name in names)],
        output_names=["logits", *(f"present.{name}" for name in names)],
        dynamic_shapes=(new, whole, new, [cached] * len(names)),
        verbose=False,
    )


if __name__ == "__main__":
    folder, name = Path(sys.argv[1]), sys.argv[2] if len(sys.argv) > 2 else DEFAULT
    snapshot_download(name, local_dir=folder, allow_patterns=["vocab.json", "merges.txt"])
    (folder / "onnx").mkdir(exist_ok=True)
    model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32, attn_implementation="eager")
    export(model, folder / "onnx/model.onnx")
