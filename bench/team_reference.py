"""Writes what team files and the optimiser are tested against: a team that PyTorch trained and saved,
PyTorch's outputs for it and for a team of ours, and a few steps of its clipped Adam.

usage: python bench/team_reference.py
"""
import torch
from beacon_torch import new_team, speak, train
from safetensors.torch import load_file, save_file

theirs = train(101, 0.15)
save_file(theirs.state_dict(), "src/rl/fixtures/pytorch-team.safetensors")
ours = new_team()
ours.load_state_dict(load_file("public/teams/blackout-1.safetensors"))

states, own = torch.rand(8, 4), torch.rand(8, 5)
tensors = {"states": states}
for name, team in (("pytorch", theirs), ("exported", ours)):
    messages = speak(team, states)
    inputs = torch.cat([own, messages], 1)
    tensors[f"{name}.messages"], tensors[f"{name}.inputs"] = messages, inputs
    tensors[f"{name}.probabilities"] = team["listener"](inputs).softmax(-1)
save_file({name: t.detach() for name, t in tensors.items()}, "src/rl/fixtures/pytorch-outputs.safetensors")

# The gradients' sizes reach from above the clip to below Adam's epsilon.
gradients = torch.randn(6, 5) * torch.logspace(1, -4, 6)[:, None] * torch.logspace(0, -6, 5)
weights = torch.zeros(5, requires_grad=True)
adam = torch.optim.Adam([weights], 3e-4, eps=1e-5)
for gradient in gradients:
    weights.grad = gradient.clone()
    torch.nn.utils.clip_grad_norm_([weights], 0.5)
    adam.step()
save_file({"gradients": gradients, "weights": weights.detach()}, "src/nn/fixtures/pytorch-adam.safetensors")
