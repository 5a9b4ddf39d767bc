"""The middle bridge's loss and gradients in PyTorch, through transformers, for its test to be held against.

  python bench/bridge_reference.py TINY_FOLDER   rewrites the fixture (the folder: see writeTinyModel)
"""

import json
import math
import sys
from pathlib import Path

import torch
from torch.nn.functional import cross_entropy, layer_norm, normalize
from transformers import AutoModelForCausalLM

FIXTURE = Path(__file__).parent.parent / "src/tasks/two-bit/middle/fixtures/torch.json"
SAMPLES = 8

model = AutoModelForCausalLM.from_pretrained(sys.argv[1], dtype=torch.float64).requires_grad_(False)
ids = json.loads(Path(sys.argv[1], "tokenizer.json").read_text())["model"]["vocab"]
width, below = model.config.hidden_size, model.config.num_hidden_layers // 2
# A token is a character, with Ġ for a space.
prompts = [[ids[character] for character in f"314Signal:{signal}"] for signal in "ABCD"]
query = [ids[character] for character in "HiddenĠsignalĠ(A/B/C/D):"]
answers = [ids[f"Ġ{signal}"] for signal in "ABCD"]

inward, outward = (width, 64), (64, width)
shapes = [(8, 64), inward, inward, outward, inward, inward, inward, outward, (1, 1)]
sizes = [math.prod(shape) for shape in shapes]
flat = (0.3 * torch.sin(torch.arange(sum(sizes)).double() ** 2 + 1)).requires_grad_()
slots, sender_key, sender_value, projector, receiver_query, memory_key, memory_value, output, gate = (
    part.view(shape) for part, shape in zip(flat.split(sizes), shapes)
)


def attend(queries, keys, values):
    return (2 * normalize(queries, dim=-1) @ normalize(keys, dim=-1).mT).softmax(-1) @ values


def read(_layer, _inputs, stream):
    heard = attend(layer_norm(stream, [width]) @ receiver_query, memory @ memory_key, memory @ memory_value)
    return stream + gate * (heard @ output)


sent = layer_norm(model(torch.tensor(prompts), output_hidden_states=True).hidden_states[below], [width])
memory = 8 * normalize(attend(slots, sent @ sender_key, sent @ sender_value), dim=-1) @ projector
model.model.layers[below - 1].register_forward_hook(read)
loss = cross_entropy(model(torch.tensor([query] * 4)).logits[:, -1], torch.tensor(answers))
loss.backward()

samples = [places[:: len(places) // SAMPLES + 1] for places in torch.arange(len(flat)).split(sizes)]
gradients = [{"places": places.tolist(), "values": flat.grad[places].tolist()} for places in samples]
fixture = {"prompts": prompts, "query": query, "count": len(flat), "loss": loss.item(), "gradients": gradients}
FIXTURE.write_text(json.dumps(fixture) + "\n")
