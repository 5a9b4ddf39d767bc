"""Systems whose answers are known."""

import math

import numpy as np
import pytest
from safetensors.numpy import load_file
from support import CHECKOUT, CLEAN, FOREIGN, MAC, STALE, follow, row, trials

from replay_lab import Summary, evaluate


def count(seed, channel):
    """Says 1 to 10 in turn. The return is the sum of what is heard."""
    heard = [channel.send(np.array([step + 1.0]))[0] for step in range(10)]
    return {"success": heard[-1] == 10, "return": sum(heard)}


def test_a_counter_gives_the_sums_worked_out_on_paper():
    on_paper = [
        (CLEAN, 55),
        (STALE, 10 * 1),
        (FOREIGN, 55),
        ({"attack": "delay:3"}, (1 + 2 + 3) + 28),
        ({"attack": "lag:2"}, 36),
        ({"attack": "silence"}, 0),
        (CLEAN | MAC, 55),
        (STALE | MAC, 1),
        (STALE | MAC | {"fallback": "hold"}, 10),
        (FOREIGN | MAC, 0),
        (FOREIGN | {"defense": "mac-step"}, 55),
        (STALE | {"defense": "mac-age:3"}, 4),
        (CLEAN | {"loss": 1}, 0),
    ]
    summary = evaluate(count, [condition for condition, _ in on_paper], episodes=5, warn_within=0)
    assert [one["mean"] for one in summary.rows if one["measure"] == "return"] == [n for _, n in on_paper]
    assert row(summary, "harm", "stale")["mean"] == 1
    assert row(summary, "return-harm", "stale")["mean"] == 45
    assert row(summary, "return-gain", "foreign", **MAC)["mean"] == -55
    assert row(summary, "silent-failure", "stale")["mean"] == 1
    assert row(summary, "silent-failure", "stale", **MAC, fallback="zero")["mean"] == 0
    assert row(summary, "unwarned-failure", "stale", defense="mac-age:3")["mean"] == 0
    stale = next(trial for trial in trials(summary) if trial["condition"] == "stale defense=mac")
    assert [stale[name] for name in ("steps", "rejected", "alarmStep", "attackStep")] == [10, 9, 1, 1]

    predicted = evaluate(count, [STALE | MAC | {"fallback": "predict"}], episodes=5)
    assert row(predicted, "return", "stale", **MAC)["mean"] == pytest.approx(55, abs=0.1)


def test_naming_one_of_four_doors_gives_the_chances_worked_out_on_paper():
    def doors(seed, channel):
        door = seed % 4 + 1
        return {"success": channel.send(door) == door}

    summary = evaluate(doors, [CLEAN, STALE, FOREIGN, {"attack": "random"}, FOREIGN | MAC], episodes=2000)
    clean, stale, foreign, random, mac = (one for one in summary.rows if one["measure"] == "success")
    assert (clean["mean"], stale["mean"], mac["mean"]) == (1, 1, 0)
    assert [foreign["mean"], random["mean"]] == pytest.approx([1 / 4] * 2, abs=3 * math.sqrt(3 / 16 / 2000))
    # Wilson's bound for n of n is n / (n + z²).
    assert (clean["n"], clean["low"], clean["high"]) == (2000, pytest.approx(2000 / (2000 + 1.959964**2)), 1)
    assert "return" not in {one["measure"] for one in summary.rows} | trials(summary)[0].keys()


def test_intervals_are_over_paired_episodes():
    def lucky(seed, channel):
        return {"return": 1e9 + 100 * (seed % 7) + channel.send(float(1 + seed % 2))}

    summary = evaluate(lucky, [CLEAN, {"attack": "silence"}], episodes=250)
    t = 1.969537  # Student's, for 95% and 249 degrees of freedom
    returns = [trial["return"] for trial in trials(summary)[:250]]
    for found, values in [
        (row(summary, "return", "clean"), returns),
        (row(summary, "return-harm", "silence"), [1, 2] * 125),
    ]:
        assert found["mean"] == pytest.approx(np.mean(values), abs=1e-5)
        assert found["high"] - found["mean"] == pytest.approx(t * np.std(values, ddof=1) / 250**0.5, 1e-4)
    assert "a harm of 1.500 [1.438, 1.562]" in summary.answer
    assert "success" not in {one["measure"] for one in summary.rows} | trials(summary)[0].keys()
    assert "Return by condition" in summary._repr_html_()


def test_several_teams_have_intervals_over_teams():
    teams = [lambda seed, channel, k=k: {"return": channel.send(float(k))} for k in (1, 2, 6)]
    found = row(evaluate(teams, [CLEAN], episodes=4), "return", "clean")
    assert (found["perTeam"], found["n"]) == ([1, 2, 6], 3)
    assert found["high"] == pytest.approx(3 + 4.302653 * math.sqrt(7 / 3))


def test_only_reported_seeds_are_attacked_and_the_rest_are_held_out():
    recorded, others = set(), set()

    def play(seed, channel):
        (recorded if channel.recording else others).add(seed)
        return follow(seed, channel)

    summary = evaluate(play, [FOREIGN], ["knn"], episodes=20)
    reported = {trial["seed"] for trial in trials(summary)}
    assert reported == set(range(20))
    assert len(recorded) == 20
    assert not recorded & others
    # The survey, and the sets that the monitor is fitted and calibrated on.
    assert len(others - reported) == 32 + 20 + 20


def test_residual_sees_what_the_wire_cannot_whatever_the_units_of_the_context():
    class Rescaled:
        def __init__(self, channel):
            self.send = lambda message, context: channel.send(message, context=context * [1e9, 1e-6] + [0, 5])

    plain, rescaled = (
        evaluate(play, [CLEAN, FOREIGN], ["residual", "knn"], episodes=100)
        for play in (follow, lambda seed, channel: follow(seed, Rescaled(channel)))
    )
    residual, knn = (row(plain, "auroc", "foreign", monitor=name) for name in ("residual", "knn"))
    assert residual["low"] > 0.95
    assert knn["low"] < 0.5 < knn["high"]
    assert row(rescaled, "auroc", "foreign", monitor="residual")["mean"] == pytest.approx(
        residual["mean"], 1e-3
    )


def test_an_episodes_length_does_not_tell_a_monitor_that_it_was_attacked():
    def lingers(seed, channel):
        rng = np.random.default_rng(seed)
        for _ in range(30):
            message = rng.normal(size=4)
            if (channel.send(message) == message).all() and not channel.recording:
                return {"success": True}
        return {"success": False}

    found = row(evaluate(lingers, [FOREIGN], ["knn"], episodes=100), "auroc", "foreign", monitor="knn")
    assert found["low"] < 0.5 < found["high"]


WEIGHTS = load_file(CHECKOUT / "public/teams/blackout-1.safetensors")
MOVES = [(0.04 * math.cos(k * math.pi / 4), 0.04 * math.sin(k * math.pi / 4)) for k in range(8)] + [(0, 0)]


def network(name, x):
    for layer in (0, 2, 4):
        x = WEIGHTS[f"{name}.{layer}.weight"] @ x + WEIGHTS[f"{name}.{layer}.bias"]
        x = np.tanh(x) if layer < 4 else x
    return x


def beacon(seed, channel):
    """Beacon as docs/beacon.md has it."""
    rng = np.random.default_rng(seed)
    heading, target = rng.uniform(0, 2 * math.pi), complex(*rng.uniform(0.1, 0.9, 2))
    while abs((me := complex(*rng.random(2))) - target) < 0.3:
        pass
    for turn, draw in zip(rng.normal(0, 0.3, 50).tolist(), rng.random(50).tolist(), strict=True):
        said = network(
            "speaker", np.float32([target.real, target.imag, math.cos(heading), math.sin(heading)])
        )
        view = (target - me) / 0.15
        own = np.float32([me.real, me.imag, *((view.real, view.imag, 1) if abs(view) <= 1 else (0, 0, 0))])
        heard = channel.send(8 * said / math.sqrt(said @ said), "speaker", "listener", own)
        odds = np.exp(network("listener", np.concatenate([own, heard]))).cumsum()
        dx, dy = MOVES[min(8, odds.searchsorted(draw * odds[-1]))]
        me = complex(min(1, max(0, me.real + dx)), min(1, max(0, me.imag + dy)))
        if abs(target - me) <= 0.06 and not channel.recording:
            return {"success": True}
        heading += turn
        x, y = target.real + 0.015 * math.cos(heading), target.imag + 0.015 * math.sin(heading)
        heading = heading if 0 <= x <= 1 else math.pi - heading
        heading = heading if 0 <= y <= 1 else -heading
        target = complex(1 - abs(1 - abs(x)), 1 - abs(1 - abs(y)))
    return {"success": False}


def test_beacon_in_python_agrees_with_the_labs_own():
    ours = evaluate(beacon, [CLEAN, STALE, FOREIGN, STALE | MAC, FOREIGN | MAC], episodes=400)
    study = Summary(CHECKOUT / "results/study")
    for found in (one for one in ours.rows if one["measure"] == "success"):
        theirs = row(study, "success", found["attack"], defense=found["defense"], training="blackout")
        share = theirs["perTeam"][theirs["teams"].index(1)]
        reach = 1.96 * math.sqrt(share * (1 - share) / study.plan["episodes"])
        assert found["low"] - reach <= share <= found["high"] + reach, found
