import json
import subprocess
from pathlib import Path

import numpy as np

from replay_lab import _core

CHECKOUT = Path(__file__).parents[2]
CLEAN, STALE, FOREIGN = ({"attack": name} for name in ("clean", "stale", "foreign"))
MAC = {"defense": "mac"}


def row(summary, measure, attack, **keys):
    """The one row with these keys, and with no defense, monitor or other pooling unless they name one."""
    wanted = {"measure": measure, "attack": attack, "monitor": None, "pooling": None, **keys}
    defense = wanted.pop("defense", "none")
    [found] = [
        one
        for one in summary.rows
        if one.get("defense", "none") == defense and all(one.get(key) == wanted[key] for key in wanted)
    ]
    return found


def trials(summary):
    return [json.loads(line) for line in (summary.path / "trials.jsonl").read_text().splitlines()]


def command_line(*arguments):
    main = _core._ENTRY.with_name("main.js")
    return subprocess.run(["node", main, *arguments], capture_output=True, text=True, check=False)


def follow(seed, channel):
    """A listener follows a wandering target, of which it has a rough sight of its own."""
    rng = np.random.default_rng(seed)
    target = rng.uniform(-1, 1, 2)
    for _ in range(8):
        target = target + rng.normal(0, 0.1, 2)
        heard = channel.send(target, context=target + rng.normal(0, 0.1, 2))
    miss = np.linalg.norm(target - heard)
    return {"success": miss < 0.2, "return": -miss}
