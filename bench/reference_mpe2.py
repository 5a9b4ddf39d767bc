"""Records trajectories of the real `mpe2` package's simple_reference_v3, which our Reference is tested against.

usage: python bench/reference_mpe2.py
"""

from importlib.metadata import version

import numpy as np
from mpe2 import simple_reference_v3
from safetensors.numpy import save_file

EPISODES = 100

env = simple_reference_v3.parallel_env()
random = np.random.default_rng(1)
recorded: dict[str, list[object]] = {"starts": [], "goals": [], "actions": [], "observations": [], "rewards": []}
for seed in range(EPISODES):
    observations, _ = env.reset(seed=seed)
    world, names = env.unwrapped.world, list(env.agents)
    recorded["starts"].append([entity.state.p_pos.copy() for entity in world.entities])
    recorded["goals"].append([world.landmarks.index(agent.goal_b) for agent in world.agents])
    recorded["observations"].append([observations[name] for name in names])
    actions = random.integers(50, size=2)
    while env.agents:
        # Often the same again, so that agents gather speed.
        actions = np.where(random.random(2) < 0.5, actions, random.integers(50, size=2))
        observations, rewards, *_ = env.step(dict(zip(names, actions.tolist(), strict=True)))
        recorded["actions"].append(actions)
        recorded["observations"].append([observations[name] for name in names])
        recorded["rewards"].append([rewards[name] for name in names])

TYPES = {"starts": np.float64, "goals": np.uint8, "actions": np.uint8}
save_file(
    {name: np.array(rows, TYPES.get(name, np.float32)) for name, rows in recorded.items()},
    "src/worlds/reference/fixtures/mpe2.safetensors",
    {"mpe2": version("mpe2")},
)
