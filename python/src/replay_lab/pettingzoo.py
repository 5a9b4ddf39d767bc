"""A wrapper for PettingZoo's parallel environments. It needs the `pettingzoo` extra."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
from pettingzoo.utils.wrappers import BaseParallelWrapper

from ._channel import Channel
from ._errors import ReplayLabError

Part = slice | Sequence[int] | int | str
"""Places along an array observation's last axis, or a key of a dict observation."""


class ChannelWrapper(BaseParallelWrapper):  # type: ignore[misc]
    """Passes the parts of observations that are messages through a channel.

    The rest of the receiver's observation is their context.

    Args:
        env: A parallel environment.
        channel: The one that `play` was given.
        messages: For each (sender, receiver), the part of the receiver's observation that is the message.
        skip_reset: Whether the observations of `reset` hold no message yet, as in MPE. Otherwise a stale
            replay would repeat that blank, and so be silence.
    """

    def __init__(
        self,
        env: Any,
        channel: Channel,
        messages: Mapping[tuple[Hashable, Hashable], Part],
        *,
        skip_reset: bool = True,
    ) -> None:
        super().__init__(env)
        self._channel = channel
        self._skip_reset = skip_reset
        self._parts: dict[Hashable, dict[Hashable, Part]] = {}
        for (sender, receiver), part in messages.items():
            if receiver not in env.possible_agents:
                raise ReplayLabError(f"The receiver {receiver!r} is none of {list(env.possible_agents)}.")
            self._parts.setdefault(receiver, {})[sender] = part

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[Any, Any]:
        observations, infos = super().reset(seed=seed, options=options)
        return observations if self._skip_reset else self._heard(observations), infos

    def step(self, actions: Any) -> tuple[Any, ...]:
        observations, rewards, terminations, truncations, infos = super().step(actions)
        # Nobody acts on a last observation, so an alarm raised by it would warn nobody.
        acting = {
            agent: seen
            for agent, seen in observations.items()
            if not (terminations[agent] or truncations[agent])
        }
        return {**observations, **self._heard(acting)}, rewards, terminations, truncations, infos

    def _heard(self, observations: Mapping[Hashable, Any]) -> dict[Hashable, Any]:
        return {
            agent: self._hear(agent, seen) if agent in self._parts else seen
            for agent, seen in observations.items()
        }

    def _hear(self, receiver: Hashable, seen: Any) -> Any:
        parts = self._parts[receiver]
        places: dict[Hashable, Any]
        if isinstance(seen, Mapping):
            places, heard = dict(parts), dict[Any, Any](seen)
            context: Any = {key: value for key, value in seen.items() if key not in parts.values()}
        else:
            places, heard = {sender: (..., part) for sender, part in parts.items()}, seen.copy()
            is_own = np.ones(seen.shape, bool)
            for place in places.values():
                is_own[place] = False
            context = seen[is_own]
        sent = {sender: seen[place] for sender, place in places.items()}
        for sender, message in self._channel.send_together(sent, receiver, context).items():
            heard[places[sender]] = message
        return heard
