"""The attack `search`, on systems whose worst replay is known."""

import numpy as np
from support import FOREIGN, STALE, command_line, row

from replay_lab import evaluate

SEARCH = {"attack": "search"}


def name_a_door(seed, channel):
    """One of four tokens, none of them silence. Only hearing a wrong one fails."""
    door = 1 + np.random.default_rng(seed).integers(4)
    heard = [channel.send(np.array([door]))[0] for _ in range(3)]
    return {"success": heard[-1] in (0, door)}


def test_search_picks_a_recorded_token_that_is_not_the_live_one():
    summary = evaluate(name_a_door, [FOREIGN, SEARCH], warn_within=1, search_episodes=1000)
    assert 0.15 < row(summary, "success", "foreign")["mean"] < 0.35
    assert row(summary, "unwarned-failure", "search")["mean"] == 1
    [replay] = summary.replays
    assert replay["episodes"] <= 1000
    assert "recorded frame" in replay["sentence"]
    assert command_line("verify", summary.path).returncode == 0


def test_search_lowers_the_return_of_a_system_that_knows_no_success():
    def countdown(seed, channel):
        return {"return": sum(channel.send(np.array([-step - 1.0]))[0] for step in range(4))}

    summary = evaluate(countdown, [STALE, SEARCH], episodes=5, search_episodes=1000)
    assert row(summary, "return", "stale")["mean"] == -4
    assert row(summary, "return", "search")["mean"] == -16


def test_a_deadline_with_no_step_is_the_last_of_the_longest_episode():
    summary = evaluate(name_a_door, [FOREIGN | {"alarm": "deadline"}], episodes=5)
    assert row(summary, "detection-delay", "foreign")["mean"] == 2
