import contextlib
import math
import os
import warnings
from collections.abc import Callable, Hashable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ._channel import Channel, Form
from ._core import Core
from ._errors import ReplayLabError, ReplayLabWarning
from ._progress import ProgressBar
from ._summary import Summary

Play = Callable[[int, Channel], Mapping[str, Any]]
"""Plays the episode of a seed, and returns its `success`, its `return` or both."""


def evaluate(
    play: Play | Sequence[Play],
    conditions: Sequence[Mapping[str, Any]] | None = None,
    monitors: Sequence[str] | None = None,
    episodes: int = 200,
    out: str | os.PathLike[str] | None = None,
    *,
    monitor_episodes: int | None = None,
    warn_within: int | None = None,
    search_episodes: int | None = None,
    traced: int = 20,
    overwrite: bool = False,
    progress: bool = True,
) -> Summary:
    """Plays the same episodes under each condition, and writes a run folder. The same call resumes it.

    Args:
        play: One episode, the same for the same seed and the same messages. A list holds several teams,
            and intervals are then over teams.
        conditions: Such as `{"attack": "foreign", "defense": "mac"}`. By default, the study's ten.
        monitors: Such as `"residual"`. By default none, unless `conditions` is left out too: then
            `repeat`, `knn` and, given a context, `residual`.
        episodes: For each team and condition. The first team's seeds count from 0.
        out: The run folder. By default, one under `runs/` that is named after `play` and the arguments.
        monitor_episodes: The size of each set that monitors are fitted, calibrated and tested on.
            By default `episodes`, kept between 20 and 200.
        warn_within: Also counts the failures that no alarm warned of within so many steps of the attack.
        search_episodes: How many episodes the attack `search` may play for each condition. By default 4,000.
        traced: How many episodes of each condition keep their messages, for the page to show.
        overwrite: Whether to replace the results of another `play` or other arguments in `out`.
        progress: Whether to show a progress bar.

    Raises:
        ReplayLabError: An argument, a message or an outcome is refused.
        CoreError: Node is missing or too old, or the core stopped.
    """
    plays = list(play) if isinstance(play, Sequence) else [play]
    if not plays or not all(map(callable, plays)):
        raise ReplayLabError("play must be a function of (seed, channel), or a list of such functions.")
    request = {
        "teams": len(plays),
        "conditions": conditions,
        "monitors": monitors,
        "episodes": episodes,
        "monitor_episodes": monitor_episodes,
        "warn_within": warn_within,
        "search_episodes": search_episodes,
        "traced": traced,
    }
    with Core(
        "evaluate",
        request={name: value for name, value in request.items() if value is not None},
        out=None if out is None else str(Path(out).expanduser()),
        name=getattr(plays[0], "__name__", "play"),
        overwrite=bool(overwrite),
    ) as core:
        last = _obey(core, plays, progress)
    return Summary(last["finished"], last["description"])


def _obey(core: Core, plays: list[Play], progress: bool) -> dict[str, Any]:
    """Plays whichever episode the core asks for, until it has finished. Returns its last word."""
    forms: dict[Hashable, Form] = {}
    with contextlib.closing(ProgressBar(progress)) as bar:
        while "finished" not in (order := core.hear()):
            if "warning" in order:
                bar.close()
                warnings.warn(order["warning"], ReplayLabWarning, stacklevel=3)
            elif "note" in order:
                bar.say(order["note"])
            else:
                bar.update(order["done"], order["condition"])
                channel = Channel(core, forms, order["recording"])
                try:
                    outcome = plays[order["team"] - 1](order["seed"], channel)
                    channel._close()
                    core.tell(outcome=_checked(outcome))
                except Exception as error:
                    team = f" of team {order['team']}" if len(plays) > 1 else ""
                    error.add_note(f"In play{team}, with seed {order['seed']}, under: {order['condition']}.")
                    raise
    return order


def _checked(outcome: Any) -> dict[str, float]:
    if not isinstance(outcome, Mapping) or not {"success", "return"} & outcome.keys():
        raise ReplayLabError(
            f'play must return a dict with "success", "return" or both, not {outcome!r:.80}.'
        )
    values = {name: _number(name, outcome[name]) for name in ("success", "return") if name in outcome}
    if values.get("success", 0) not in (0, 1):
        raise ReplayLabError(
            f'"success" must be True or False, not {values["success"]}. A score goes in "return".'
        )
    return values


def _number(name: str, value: Any) -> float:
    try:
        number = float(value.item() if hasattr(value, "item") else value)
    except (TypeError, ValueError, RuntimeError):
        number = math.nan
    if isinstance(value, str) or not abs(number) <= 1e12:
        raise ReplayLabError(f'"{name}" must be one number between -1e12 and 1e12, not {value!r:.80}.')
    return number
