"""Errors, stopping and resuming, and what a run can be used for."""

import io
import json
import os
import random
import signal
import subprocess
import sys
import time
import urllib.request
import zipfile
from pathlib import Path

import pytest
from support import CLEAN, FOREIGN, MAC, STALE, command_line, follow

from replay_lab import CoreError, ReplayLabError, ReplayLabWarning, Summary, evaluate

PLAN = {"conditions": [CLEAN, STALE, FOREIGN | MAC], "episodes": 250}


def core_of(folder):
    return int(Path(folder, ".lock").read_text().split()[0])


def test_the_users_exception_comes_through_and_the_same_call_resumes():
    played = []

    def play(seed, channel):
        played.append(seed)
        if seed == 210 and is_broken:
            raise KeyError("mine", core_of("run"))
        return follow(seed, channel)

    is_broken = True
    with pytest.raises(KeyError, match="mine") as caught:
        evaluate(play, **PLAN, out="run")
    assert caught.traceback[-1].name == "play"
    assert caught.value.__notes__ == ["In play, with seed 210, under: clean."]
    with pytest.raises(ProcessLookupError):
        os.kill(caught.value.args[1], 0)

    is_broken, played = False, []
    resumed = evaluate(play, **PLAN, out="run")
    assert {seed for seed in played if 4 <= seed < 250} == set(range(200, 250))
    assert resumed.digest == evaluate(follow, **PLAN, out="whole").digest


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_python_leaves_no_core_and_resumes(stop):
    script = f"""
import signal, time, replay_lab, support
# A shell's background jobs start with Ctrl-C ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
def play(seed, channel):
    if seed == 210:
        print(flush=True)
        time.sleep(60)
    return support.follow(seed, channel)
replay_lab.evaluate(play, **{PLAN}, out="run")
"""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], env=environment, **pipes) as python:
        python.stdout.readline()
        python.send_signal(stop)
        # The core shares this stderr, which therefore ends only once both are gone.
        python.communicate(timeout=30)
    assert not Path("run/.lock").exists()
    assert evaluate(follow, **PLAN, out="run").digest == evaluate(follow, **PLAN, out="whole").digest


def test_a_killed_core_is_an_error_and_the_same_call_resumes():
    def play(seed, channel):
        if seed == 210:
            os.kill(core_of("run"), signal.SIGKILL)
            time.sleep(0.1)
        return follow(seed, channel)

    with pytest.raises(CoreError, match="same call again"):
        evaluate(play, **PLAN, out="run")
    assert evaluate(follow, **PLAN, out="run").digest


def test_an_edit_that_shows_only_under_attack_never_gets_the_old_results():
    def play(seed, channel):
        return {"return": channel.send(1.0) or guess}

    plan = {"conditions": [{"attack": "silence"}], "episodes": 3}
    guess = 5
    first = evaluate(play, **plan)
    assert evaluate(play, **plan).path == first.path
    guess = 6
    second = evaluate(play, **plan)
    assert (first.rows[0]["mean"], second.rows[0]["mean"]) == (5, 6)
    assert Summary(first.path).rows == first.rows
    with pytest.raises(ReplayLabError, match=r"another play.*overwrite=True"):
        evaluate(play, **plan, out=first.path)
    (first.path / "notes.txt").write_text("mine")
    assert evaluate(play, **plan, out=first.path, overwrite=True).digest == second.digest
    assert (first.path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("always", [True, False])
def test_a_play_that_does_not_repeat_is_noticed(always):
    def play(seed, channel):
        return {"return": random.random() if channel.send(1.0) == 0 or always else 1}

    with pytest.warns(ReplayLabWarning, match="does not repeat"):
        summary = evaluate(play, [{"attack": "silence"}], episodes=3)
    assert [gate["name"] for gate in summary.gates if not gate["passed"]] == ["repeats"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"conditions": [{"attack": "stail"}]}, r'conditions\[0\].attack: unknown attack "stail"'),
        ({"conditions": [{"attack": "swap"}]}, "needs several senders"),
        ({"monitors": "knn"}, "monitors: must be a list"),
        ({"monitors": ["influence"]}, "influence"),
        ({"episodes": 0}, "episodes: must be a whole number"),
        ({"play": lambda seed, channel: {"success": True}}, "play sent no message"),
        ({"play": lambda seed, channel: True}, "play must return a dict"),
        ({"play": lambda seed, channel: {"success": 0.5}}, "True or False"),
        ({"play": lambda seed, channel: {"return": float("nan")}}, "one number"),
        (
            {"play": lambda seed, channel: {"return": channel.send(1.0)}, "monitors": ["residual"]},
            "a context",
        ),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(arguments, words):
    with pytest.raises(ReplayLabError, match=words):
        evaluate(**{"play": follow, **arguments})
    assert not os.listdir()


@pytest.mark.parametrize(
    ("version", "words"), [(None, "no `node` on PATH"), ("v18.20.0", "is Node v18.20.0")]
)
def test_a_missing_or_old_node_says_what_to_install(version, words, tmp_path, monkeypatch):
    if version:
        Path("node").write_text(f"#!/bin/sh\necho {version}\n")
        Path("node").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(CoreError, match=rf"{words}.*Node 20\.19.*nodejs\.org"):
        evaluate(follow)


def test_a_summary_is_a_table_a_figure_and_a_page(monkeypatch):
    summary = evaluate(follow, [CLEAN, STALE], ["residual"], episodes=20)
    assert summary.rows == json.loads((summary.path / "summary.json").read_text())["rows"]
    assert list(summary.to_pandas()["measure"]) == [one["measure"] for one in summary.rows]
    assert all(title in summary._repr_html_() for title in ("<svg", "Success by condition", "AUROC"))

    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    assert [summary.open(wait=False)] == opened
    page, digest = opened[0].split("#/runs?served=")
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    assert b"Replay Lab" in direct.open(page).read()
    served = zipfile.ZipFile(io.BytesIO(direct.open(f"{page}served/{digest}.zip").read()))
    assert served.read("trials.jsonl") == (summary.path / "trials.jsonl").read_bytes()


def test_verify_says_what_it_cannot_replay_and_checks_the_rest():
    summary = evaluate(follow, [CLEAN, STALE], ["knn"], episodes=20)
    verified = command_line("verify", summary.path)
    assert verified.returncode == 0
    assert verified.stdout.startswith("Verify cannot replay this run")
    assert "Not checked: that any system gave these trials; the results of watch.team-1" in verified.stdout
    assert (
        "call replay_lab.evaluate" in command_line("run", summary.path / "plan.json", "--out", "again").stderr
    )

    lines = summary.path / "trials.jsonl"
    lines.write_text(lines.read_text().replace('"success":false', '"success":true', 1))
    assert "trials.jsonl was changed" in command_line("verify", summary.path).stderr
