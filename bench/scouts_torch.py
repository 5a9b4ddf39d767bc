"""Scouts in eager PyTorch on one thread: the speed baseline, and the oracle for its gradients.

Follows docs/worlds.md. Prints the last training success and the CPU seconds of training.
usage: python bench/scouts_torch.py SEED BLACKOUT_RATE [UPDATES]
"""

import sys
import time
from typing import NamedTuple

import torch
from beacon_torch import MOVES, drift, net, pick, starts, state, view
from torch import Tensor, nn

SCOUTS = 3


class Inputs(NamedTuple):
    """What the networks read. Every tensor starts with the same batch axes."""

    scouts: Tensor  # [..., 3, 6]
    listener: Tensor  # [..., 5]
    critic: Tensor  # [..., 9]
    live: Tensor  # [..., 3]


def new_team() -> nn.ModuleDict:
    return nn.ModuleDict({"speaker": net(6, 16, 1.0), "listener": net(21, 9, 0.01), "critic": net(9, 1, 1.0)})


def logits_of(team: nn.ModuleDict, inputs: Inputs) -> Tensor:
    messages = 4 * nn.functional.normalize(team["speaker"](inputs.scouts), dim=-1)
    live = inputs.live[..., None]
    heard = (messages * live).sum(-2) / live.sum(-2).clamp(min=1)
    return team["listener"](torch.cat([inputs.listener, heard], -1))


def loss_of(logits: Tensor, values: Tensor, actions: Tensor, advantages: Tensor, targets: Tensor) -> Tensor:
    policy = torch.distributions.Categorical(logits=logits, validate_args=False)
    gain = (policy.log_prob(actions) * advantages).mean() + 0.01 * policy.entropy().mean()
    return 0.5 * (values - targets).square().mean() - gain


class Arenas:
    def __init__(self, count: int, blackout: float) -> None:
        self.blackout = blackout
        self.beacon, self.heading, self.position = starts(count)
        self.steps = torch.zeros(count)
        self.live = (torch.rand(count, SCOUTS) >= blackout).float()

    def critic_inputs(self) -> Tensor:
        return torch.cat([state(self.beacon, self.heading), self.position, view(self.beacon, self.position)], 1)

    def observe(self) -> Inputs:
        critic = self.critic_inputs()
        scouts = critic[:, None, :6].repeat(1, SCOUTS, 1)
        scouts[..., :2] += 0.1 * torch.randn(len(critic), SCOUTS, 2)
        return Inputs(scouts, critic[:, 4:], critic, self.live.clone())

    def step(self, actions: Tensor) -> tuple[Tensor, Tensor]:
        """Gives the rewards, and which episodes ended in a catch."""
        before = (self.beacon - self.position).norm(dim=1)
        self.position = (self.position + MOVES[actions]).clamp(0, 1)
        reached = (self.beacon - self.position).norm(dim=1)
        caught = reached <= 0.06
        self.beacon, self.heading = drift(self.beacon, self.heading)
        self.steps += 1
        return before + torch.where(caught, 1 - reached, -(self.beacon - self.position).norm(dim=1)), caught

    def reset(self, ended: Tensor) -> None:
        count = int(ended.sum())
        self.beacon[ended], self.heading[ended], self.position[ended] = starts(count)
        self.steps[ended] = 0
        self.live[ended] = (torch.rand(count, SCOUTS) >= self.blackout).float()


@torch.no_grad()
def roll_out(team: nn.ModuleDict, arenas: Arenas, horizon: int) -> tuple[Inputs, Tensor, Tensor, Tensor, Tensor]:
    """Gives the inputs, actions, rewards, ends and catches, each as [horizon, environments]."""
    seen, steps = [], []
    for _ in range(horizon):
        seen.append(arenas.observe())
        actions = pick(logits_of(team, seen[-1]), torch.rand(len(arenas.steps)))
        rewards, caught = arenas.step(actions)
        cut = (arenas.steps >= 50) & ~caught
        if cut.any():
            rewards += 0.99 * team["critic"](arenas.critic_inputs())[:, 0] * cut
        steps.append((actions, rewards, caught | cut, caught))
        arenas.reset(caught | cut)
    actions, rewards, ended, caught = map(torch.stack, zip(*steps, strict=True))
    return Inputs(*map(torch.stack, zip(*seen, strict=True))), actions, rewards, ended, caught


@torch.no_grad()
def advantages_of(rewards: Tensor, values: Tensor, ended: Tensor, last: Tensor) -> Tensor:
    advantages, future = torch.empty_like(values), last
    for step in reversed(range(len(values))):
        advantages[step] = rewards[step] + 0.99 * future * ~ended[step] - values[step]
        future = values[step] + 0.95 * advantages[step]
    return advantages


def train(seed: int, blackout: float, updates: int = 489) -> float:
    """Gives the share of the last update's episodes that ended in a catch."""
    torch.manual_seed(seed)
    team, arenas, success = new_team(), Arenas(512, blackout), 0.0
    adam = torch.optim.Adam(team.parameters(), 3e-4, eps=1e-5)
    for _ in range(updates):
        inputs, actions, rewards, ended, caught = roll_out(team, arenas, 16)
        values = team["critic"](inputs.critic)[..., 0]
        raw = advantages_of(rewards, values, ended, team["critic"](arenas.critic_inputs())[:, 0])
        advantages = (raw - raw.mean()) / (raw.std() + 1e-8)
        adam.zero_grad()
        loss_of(logits_of(team, inputs), values, actions, advantages, raw + values.detach()).backward()
        nn.utils.clip_grad_norm_(team.parameters(), 0.5)
        adam.step()
        success = float(caught.sum() / ended.sum().clamp(min=1))
    return success


if __name__ == "__main__":
    began = time.process_time()
    print(f"success {train(int(sys.argv[1]), float(sys.argv[2]), *map(int, sys.argv[3:4])):.3f}")
    print(f"train_cpu_s {time.process_time() - began:.2f}")
