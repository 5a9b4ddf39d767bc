"""What Python transformers computes, for the language model engines to be held against.

  fixtures TINY_FOLDER   rewrite src/models/fixtures (the folder: see writeTinyModel)
  gpt2                   rewrite GPT-2's fixture, for npm run test:web-llm
  random-qwen FOLDER     write Qwen2.5-0.5B's shape with random weights, for npm run test:web-llm
  time MODEL LENGTH...   print the CPU seconds of each prefill on one thread
"""

import json
import sys
import time
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, Qwen2Config, Qwen2ForCausalLM, logging
from transformers.pytorch_utils import Conv1D

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"
GPT2 = "openai-community/gpt2"
FIXTURES = Path(__file__).parent.parent / "src/models/fixtures"
TEXTS = [
    "Noise: 3 1 4 1 5 9 2 6\nSignal: C",
    "Hidden signal (A/B/C/D):",
    "<|im_start|>user\nName a colour.<|im_end|>\n<|im_start|>assistant\n",
    "  naïve café, 2026 — 信号 🙂\n\n\tit's done .",
]


def load(name, dtype=torch.float32):
    return AutoModelForCausalLM.from_pretrained(name, dtype=dtype)


def case(model, ids, words=6):
    """Logits of about 200 evenly spaced rows, plain and after two soft tokens, and a greedy continuation."""
    rows = list(range(0, model.config.vocab_size, model.config.vocab_size // 200))
    tokens = torch.tensor([ids])
    embedded = model.get_input_embeddings()(tokens)
    soft = torch.cat([embedded[:, :2] - embedded[:, 2:4], embedded], dim=1)
    written = model.generate(tokens, attention_mask=torch.ones_like(tokens), max_new_tokens=words, do_sample=False)
    logits = lambda **inputs: [round(x, 5) for x in model(**inputs).logits[0, -1, rows].tolist()]
    return {
        "ids": ids,
        "rows": rows,
        "logits": logits(input_ids=tokens),
        "softLogits": logits(inputs_embeds=soft),
        "written": [token for token in written[0, len(ids) :].tolist() if token != model.config.eos_token_id],
    }


def fixtures(tiny_folder):
    model, tokenizer = load(SMALL), AutoTokenizer.from_pretrained(SMALL)
    small = [{"text": text, **case(model, tokenizer.encode(text, add_special_tokens=False))} for text in TEXTS]
    (FIXTURES / "smollm2-135m.json").write_text(json.dumps(small) + "\n")
    tiny = [case(load(tiny_folder), ids) for ids in ([5, 80, 200, 41], list(range(3, 153)))]
    (FIXTURES / "tiny-qwen2.json").write_text(json.dumps(tiny) + "\n")


def summed_in_half(layer, inputs, output):
    """PyTorch sums float16 products in float32. web-llm's shaders sum them in float16, as this hook does."""
    total = torch.zeros_like(output)
    for column, weights in zip(inputs[0].unbind(-1), layer.weight):
        total += column[..., None] * weights
    return total + layer.bias


def gpt2():
    """Also prints how far float16 alone takes transformers from these values."""
    model, half, tokenizer = load(GPT2), load(GPT2, torch.float16), AutoTokenizer.from_pretrained(GPT2)
    texts = [*TEXTS[:2], "The Eiffel Tower is in the city of", TEXTS[3]]
    cases = [{"text": text, **case(model, tokenizer.encode(text))} for text in texts]
    (FIXTURES / "gpt2.json").write_text(json.dumps(cases) + "\n")
    for layer in half.modules():
        if isinstance(layer, Conv1D):
            layer.register_forward_hook(summed_in_half)
    pairs = [(exact, case(half, exact["ids"], words=1)) for exact in cases]
    errors = torch.stack([torch.tensor(b[key]) - torch.tensor(a[key]) for a, b in pairs for key in ("logits", "softLogits")])
    shifts = errors.mean(1, keepdim=True)
    print(f"shift {shifts.abs().max():.2f}, error {(errors - shifts).abs().max():.2f}")


def random_qwen(folder):
    torch.manual_seed(1)
    config = Qwen2Config(
        vocab_size=151936,
        hidden_size=896,
        intermediate_size=4864,
        num_hidden_layers=24,
        num_attention_heads=14,
        num_key_value_heads=2,
        rope_theta=1e6,
        tie_word_embeddings=True,
    )
    model = Qwen2ForCausalLM(config)
    # Biases start at 0 and gains at 1, which would hide a mistake in either.
    for vector in (p for p in model.parameters() if p.dim() == 1):
        vector += 0.1 * torch.randn_like(vector)
    model.to(torch.bfloat16).save_pretrained(folder)
    AutoTokenizer.from_pretrained(SMALL).save_pretrained(folder)


def time_prefill(name, *lengths):
    model = load(name)
    for length in lengths:
        seconds = []
        for _ in range(6):
            start = time.process_time()
            model(torch.arange(int(length))[None] + 100, logits_to_keep=1, use_cache=False)
            seconds.append(time.process_time() - start)
        print(min(seconds))


if __name__ == "__main__":
    logging.disable_progress_bar()
    torch.set_num_threads(1)
    with torch.no_grad():
        commands = {"fixtures": fixtures, "gpt2": gpt2, "random-qwen": random_qwen, "time": time_prefill}
        commands[sys.argv[1]](*sys.argv[2:])
