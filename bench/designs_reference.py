"""Writes, for each design, a shipped team's loss and gradients as PyTorch computes them. Ours are tested against these.

usage: python bench/designs_reference.py
"""

import torch
from designs_torch import DESIGNS, Team, loss_of, roll_out
from safetensors.torch import load_file, save_file

for name, protocol in DESIGNS.items():
    torch.manual_seed(1)
    design = protocol._replace(environments=70, horizon=4)
    team = Team(design)
    team.load_state_dict(load_file(f"public/teams/{name}/blackout-1.safetensors"))
    if team.tokens:
        # A trained speaker is so sure that no noise sways it, and its gradient is mostly rounding.
        for parameter in team.speaker.parameters():
            parameter.data /= 2
    worlds = design.world(design.environments, 0.3)
    # Far enough on that listeners remember something, and that episodes end and begin within the rollout.
    _, memory = roll_out(design._replace(horizon=23), team, worlds, torch.zeros(design.environments, 64))
    experience, memory = roll_out(design, team, worlds, memory)
    if design.epochs > 1:
        # As in a later epoch, with ratios on both sides of the clip.
        experience = experience._replace(old=experience.old + 0.3 * torch.randn_like(experience.old))
    loss = loss_of(team, experience)
    loss.backward()

    inputs = experience.inputs
    tensors = {
        "observations": torch.cat([inputs.speakers.flatten(2), inputs.listeners.flatten(2), inputs.critic], -1),
        "live": inputs.live.byte(),
        "noise": inputs.noise,
        "fresh": inputs.fresh.byte(),
        "actions": experience.actions.byte(),
        "old": experience.old.exp(),
        "advantages": experience.advantages,
        "targets": experience.targets,
        "loss": loss[None],
        **({"firstMemory": experience.first_memory, "lastMemory": memory} if design.memory else {}),
        **{tensor: parameter.grad for tensor, parameter in team.named_parameters()},
    }
    save_file({key: t.detach().contiguous() for key, t in tensors.items()}, f"src/rl/fixtures/pytorch-{name}.safetensors")
    if design.memory:
        halves = {key: t.half() for key, t in team.state_dict().items()}
        save_file(halves, "src/rl/fixtures/pytorch-memory-team.safetensors")
