"""Records what transformers computes for the recall task, in src/tasks/recall/smollm2-135m.json.

It passes no cache. The model reads the joined text, and in a layer that is not sent a mask hides the report,
but for its first token, from the question.
"""

import json
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
REPORT = "Report: The key is in the garden. The map is in the office."
QUESTION = "\nQuestion: Where is the map?\nAnswer: The map is in the"
SENT = {"all": range(30), "12-": range(12, 30), "3-20": range(3, 21), "none": range(0)}

model = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32, attn_implementation="eager")
tokenizer = AutoTokenizer.from_pretrained(MODEL)
ids = tokenizer.encode(REPORT + QUESTION, add_special_tokens=False)
reported = len(tokenizer.encode(REPORT, add_special_tokens=False))
rows = list(range(0, model.config.vocab_size, 500))

hidden = torch.full((len(ids), len(ids)), -torch.inf).triu(1)
hidden[reported:, 1:reported] = -torch.inf


def hide_report(_layer: Any, args: Any, kwargs: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    return args, {**kwargs, "attention_mask": hidden[None, None]}


def logits_with(sent: range) -> list[float]:
    unsent = [layer for index, layer in enumerate(model.model.layers) if index not in sent]
    hooks = [layer.register_forward_pre_hook(hide_report, with_kwargs=True) for layer in unsent]
    with torch.no_grad():
        logits = model(torch.tensor([ids])).logits[0, -1, rows]
    for hook in hooks:
        hook.remove()
    return [round(logit, 5) for logit in logits.tolist()]


record = {"ids": ids, "rows": rows, "logits": {name: logits_with(sent) for name, sent in SENT.items()}}
(Path(__file__).parent.parent / "src/tasks/recall/smollm2-135m.json").write_text(json.dumps(record) + "\n")
