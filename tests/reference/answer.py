"""Records in answer.json what transformers makes of some questions for SmolLM2, and its greedy answer to the first."""

import json
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"
TOKENS = 250
QUESTIONS = [
    "Write a long story about a lighthouse keeper and her cat.",
    "What's 1234 +  56? I'll wait...\n\n\tThey'VE gone   ",
    "Crème brûlée, 猫 and 🙂👍🏽, x² = ½",
]

if __name__ == "__main__":
    tokenizer = AutoTokenizer.from_pretrained(NAME)
    model = AutoModelForCausalLM.from_pretrained(NAME, dtype=torch.float32)
    prompts = {
        question: tokenizer.apply_chat_template([{"role": "user", "content": question}], add_generation_prompt=True)[
            "input_ids"
        ]
        for question in QUESTIONS
    }
    prompt = torch.tensor([prompts[QUESTIONS[0]]])
    whole = model.generate(prompt, attention_mask=torch.ones_like(prompt), do_sample=False, max_new_tokens=TOKENS)
    tokens = whole[0, prompt.shape[1] :].tolist()
    record = {"Prompts": prompts, "Tokens": tokens, "Text": tokenizer.decode(tokens)}
    Path(__file__).with_suffix(".json").write_text(json.dumps(record) + "\n")
