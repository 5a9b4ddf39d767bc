"""Memory, PPO and Reference in eager PyTorch on one thread: the speed baselines, and the oracle for their gradients.

Follows docs/worlds.md. Prints the last training success and the CPU seconds of training.
usage: python bench/designs_torch.py memory|ppo|reference SEED UPDATES
"""

import sys
import time
from typing import NamedTuple

import torch
from beacon_torch import net, state
from scouts_torch import Arenas
from torch import Tensor, nn


class Inputs(NamedTuple):
    """What the networks read. Every tensor starts with the same batch axes, and each listener has one link."""

    speakers: Tensor  # [..., listeners, inputs]
    listeners: Tensor  # [..., listeners, inputs]
    critic: Tensor  # [..., inputs]
    live: Tensor  # [..., listeners]
    noise: Tensor  # [..., listeners, tokens]
    fresh: Tensor  # [...], true at an episode's first step


class Beacons(Arenas):
    """Beacon is the scouts' arena with one speaker, who sees it exactly."""

    def inputs(self) -> Inputs:
        critic = self.critic_inputs()
        speakers = state(self.beacon, self.heading)[:, None]
        no_noise = torch.zeros(len(critic), 1, 0)
        return Inputs(speakers, critic[:, None, 4:], critic, self.live[:, :1].clone(), no_noise, self.steps == 0)

    def advance(self, actions: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Gives the rewards, the successes, and the episodes that time cut off."""
        rewards, caught = self.step(actions[:, 0])
        return rewards, caught, (self.steps >= 50) & ~caught


class References:
    """Pairs go by link, as in src/worlds/reference/world.ts."""

    PUSHES = torch.tensor([[0.0, 0], [-1, 0], [1, 0], [0, -1], [0, 1]])

    def __init__(self, count: int, blackout: float) -> None:
        self.count, self.blackout = count, blackout
        self.start()

    def start(self) -> None:
        self.positions, self.landmarks = (2 * torch.rand(self.count, n, 2) - 1 for n in (2, 3))
        self.velocities = torch.zeros(self.count, 2, 2)
        goals = torch.randint(3, (self.count, 2))
        self.goals = self.landmarks.gather(1, goals[..., None].expand(-1, -1, 2))
        self.colours = 0.25 + 0.5 * nn.functional.one_hot(goals, 3)
        self.live = (torch.rand(self.count, 2) >= self.blackout).float()
        self.steps = torch.zeros(self.count)

    def reset(self, ended: Tensor) -> None:
        if ended.any():
            self.start()

    def own(self) -> Tensor:
        around = (self.landmarks[:, None] - self.positions[:, :, None]).flatten(2)
        return torch.cat([self.velocities, around, self.colours.flip(1)], 2)

    def critic_inputs(self) -> Tensor:
        offsets = self.goals - self.positions
        return torch.cat([self.own().flatten(1), offsets.flatten(1), self.steps[:, None] / 25, self.live], 1)

    def inputs(self) -> Inputs:
        critic, fresh = self.critic_inputs(), self.steps == 0
        gumbel = -torch.empty(self.count, 2, 10).exponential_().log()
        own = critic[:, :22].view(-1, 2, 11)
        return Inputs(4 * self.colours - 1, own, critic, self.live * ~fresh[:, None], gumbel, fresh)

    def advance(self, actions: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        self.positions = self.positions + 0.1 * self.velocities
        self.velocities = 0.75 * self.velocities + 0.5 * self.PUSHES[actions]
        self.steps = self.steps + 1
        distances = (self.goals - self.positions).norm(dim=2)
        success = (self.steps == 25) & (distances <= 0.2).all(1)
        return -0.1 * distances.mean(1), success, torch.zeros_like(success)


class Design(NamedTuple):
    world: type[Beacons] | type[References] = Beacons
    memory: bool = False
    environments: int = 512
    horizon: int = 16
    most_steps: int = 50
    discount: float = 0.99
    gae_lambda: float = 0.95
    rate: float = 3e-4
    epochs: int = 1  # With one, the clip never acts, and this is A2C.


DESIGNS = {
    "memory": Design(memory=True),
    "ppo": Design(rate=1e-3, epochs=4),
    "reference": Design(References, False, 256, 25, 25, 0.9, 0.8, 3e-3, 4),
}


class Team(nn.Module):
    def __init__(self, design: Design) -> None:
        super().__init__()
        self.tokens, self.memory = design.world is References, design.memory
        self.speaker = net(3, 10, 4.0) if self.tokens else net(4, 64, 1.0)
        self.listener = net(21, 5, 0.01) if self.tokens else net(69, 9, 0.01)
        self.critic = net(29 if self.tokens else 9, 1, 1.0)
        if self.memory:
            self.listener = nn.Sequential(*self.listener[:2], nn.GRUCell(64, 64), self.listener[4])

    def speak(self, inputs: Inputs) -> Tensor:
        outputs = self.speaker(inputs.speakers)
        if not self.tokens:
            return 8 * nn.functional.normalize(outputs, dim=-1)
        soft = (outputs + inputs.noise).softmax(-1)
        return nn.functional.one_hot(soft.argmax(-1), 10) + soft - soft.detach()

    def forward(self, inputs: Inputs, memory: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """From [steps, environments, ...], gives the logits, the listeners' last memory, and the messages."""
        messages = self.speak(inputs) * inputs.live[..., None]
        heard = torch.cat([inputs.listeners, messages], -1)
        if not self.memory:
            return self.listener(heard), memory, messages
        states = []
        for hidden, fresh in zip(self.listener[:2](heard), inputs.fresh, strict=True):
            memory = self.listener[2](hidden[:, 0], memory * ~fresh[:, None])
            states.append(memory)
        return self.listener[3](torch.stack(states))[:, :, None], memory, messages


class Experience(NamedTuple):
    inputs: Inputs
    first_memory: Tensor
    actions: Tensor
    old: Tensor  # The log probability of each action.
    advantages: Tensor
    targets: Tensor
    success: float


@torch.no_grad()
def roll_out(design: Design, team: Team, worlds: Beacons | References, memory: Tensor) -> tuple[Experience, Tensor]:
    seen, steps, first_memory = [], [], memory
    for _ in range(design.horizon):
        seen.append(worlds.inputs())
        logits, memory, _ = team(Inputs(*(part[None] for part in seen[-1])), memory)
        chances = logits[0].softmax(-1)
        actions = (chances.cumsum(-1)[..., :-1] < torch.rand(*chances.shape[:-1], 1)).sum(-1)
        rewards, success, cut = worlds.advance(actions)
        if cut.any():
            rewards = rewards + design.discount * team.critic(worlds.critic_inputs())[:, 0] * cut
        ended = success | (worlds.steps >= design.most_steps)
        steps.append((actions, chances.gather(-1, actions[..., None])[..., 0], rewards, ended, success))
        worlds.reset(ended)
    inputs = Inputs(*map(torch.stack, zip(*seen, strict=True)))
    actions, chosen, rewards, ended, success = map(torch.stack, zip(*steps, strict=True))
    values = team.critic(inputs.critic)[..., 0]
    raw, future = torch.empty_like(values), team.critic(worlds.critic_inputs())[:, 0]
    for step in reversed(range(design.horizon)):
        raw[step] = rewards[step] + design.discount * future * ~ended[step] - values[step]
        future = values[step] + design.gae_lambda * raw[step]
    advantages = ((raw - raw.mean()) / (raw.std() + 1e-8))[..., None].expand_as(actions)
    share = float(success.sum() / ended.sum().clamp(min=1))
    return Experience(inputs, first_memory, actions, chosen.log(), advantages, raw + values, share), memory


def loss_of(team: Team, experience: Experience) -> Tensor:
    inputs, first_memory, actions, old, advantages, targets, _ = experience
    logits, _, messages = team(inputs, first_memory)
    logs = logits.log_softmax(-1)
    ratio = (logs.gather(-1, actions[..., None])[..., 0] - old).exp()
    surrogate = torch.min(ratio * advantages, ratio.clamp(0.8, 1.2) * advantages).mean()
    entropy = -(logs.exp() * logs).sum(-1).mean()
    if team.tokens:
        counts = messages.sum((0, 1, 2)) + 1
        entropy = entropy + 0.1 * torch.special.entr(counts / counts.sum()).sum()
    return 0.5 * (team.critic(inputs.critic)[..., 0] - targets).square().mean() - surrogate - 0.01 * entropy


def train(design: Design, seed: int, updates: int) -> float:
    """Gives the share of the last update's episodes that succeeded."""
    torch.manual_seed(seed)
    team, worlds, success = Team(design), design.world(design.environments, 0.15), 0.0
    adam = torch.optim.Adam(team.parameters(), design.rate, eps=1e-5)
    memory = torch.zeros(design.environments, 64)
    for _ in range(updates):
        experience, memory = roll_out(design, team, worlds, memory)
        for _ in range(design.epochs):
            adam.zero_grad()
            loss_of(team, experience).backward()
            nn.utils.clip_grad_norm_(team.parameters(), 0.5)
            adam.step()
        success = experience.success
    return success


if __name__ == "__main__":
    began = time.process_time()
    print(f"success {train(DESIGNS[sys.argv[1]], int(sys.argv[2]), int(sys.argv[3])):.3f}")
    print(f"train_cpu_s {time.process_time() - began:.2f}")
