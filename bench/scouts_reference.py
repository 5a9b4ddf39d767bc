"""Writes one A2C update of a shipped Scouts team as PyTorch computes it, which ours is tested against.

usage: python bench/scouts_reference.py
"""

import torch
from safetensors.torch import load_file, save_file
from scouts_torch import Arenas, advantages_of, logits_of, loss_of, new_team, roll_out

torch.manual_seed(1)
team = new_team()
team.load_state_dict(load_file("public/teams/scouts/blackout-1.safetensors"))
# So many blackouts that some listeners hear three scouts and some none.
arenas = Arenas(24, 0.5)
roll_out(team, arenas, 12)
inputs, actions, rewards, ended, _ = roll_out(team, arenas, 4)
values = team["critic"](inputs.critic)[..., 0]
last = team["critic"](arenas.critic_inputs())[:, 0]
raw = advantages_of(rewards, values, ended, last)
logits = logits_of(team, inputs)
loss_of(logits, values, actions, (raw - raw.mean()) / (raw.std() + 1e-8), raw + values.detach()).backward()

tensors = {
    "observations": torch.cat([inputs.scouts.flatten(-2), inputs.listener, inputs.critic], -1),
    "live": inputs.live.byte(),
    "actions": actions.byte(),
    "rewards": rewards.double(),
    "ended": ended.byte(),
    "lastValues": last,
    "probabilities": logits.softmax(-1),
    **{name: parameter.grad for name, parameter in team.named_parameters()},
}
save_file({name: t.detach().contiguous() for name, t in tensors.items()}, "src/rl/fixtures/pytorch-scouts.safetensors")
