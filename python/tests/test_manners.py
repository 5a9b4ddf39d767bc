"""Errors, stopping and resuming, and what a run can be used for."""

import asyncio
import io
import json
import math
import multiprocessing
import os
import random
import shutil
import signal
import statistics
import subprocess
import sys
import threading
import time
import urllib.request
import zipfile
from pathlib import Path

import numpy as np
import pytest
import released_play
from support import CHECKOUT, CLEAN, FOREIGN, MAC, STALE, command_line, follow, row, trials

from replay_lab import CoreError, ReplayLabError, ReplayLabWarning, Summary, evaluate

PLAN = {"conditions": [CLEAN, STALE, FOREIGN | MAC], "episodes": 120}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """The digest of a run that was never stopped."""
    return evaluate(follow, **PLAN, out=tmp_path_factory.mktemp("whole")).digest


def core_of(folder):
    return int(Path(folder, ".lock").read_text().split()[0])


def test_the_users_exception_comes_through_and_the_same_call_resumes(whole):
    played = []

    def play(seed, channel):
        played.append(seed)
        if seed == 110 and is_broken:
            raise KeyError("mine", core_of("run"))
        return follow(seed, channel)

    is_broken = True
    with pytest.raises(KeyError, match="mine") as caught:
        evaluate(play, **PLAN, out="run")
    assert caught.traceback[-1].name == "play"
    assert caught.value.__notes__ == ["In play, with seed 110, under: No attack."]
    with pytest.raises(ProcessLookupError):
        os.kill(caught.value.args[1], 0)

    is_broken, played = False, []
    resumed = evaluate(play, **PLAN, out="run", resume=True)
    assert {seed for seed in played if 4 <= seed < 120} == set(range(100, 120))
    assert resumed.digest == whole


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_python_leaves_no_core_and_resumes(stop, whole):
    script = f"""
import signal, time, replay_lab, support
# A shell's background jobs start with Ctrl-C ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
def play(seed, channel):
    if seed == 110:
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
    assert evaluate(follow, **PLAN, out="run", resume=True).digest == whole
    assert not Path("run/earlier").exists()


def test_a_killed_core_is_an_error_and_the_same_call_resumes(whole):
    def play(seed, channel):
        if seed == 110:
            os.kill(core_of("run"), signal.SIGKILL)
            time.sleep(0.1)
        return follow(seed, channel)

    with pytest.raises(CoreError, match="same call again"):
        evaluate(play, **PLAN, out="run")
    assert evaluate(follow, **PLAN, out="run", resume=True).digest == whole


def test_ctrl_c_ends_every_task_of_an_async_play_and_it_resumes(whole):
    began, ended = [], []

    async def play(seed, channel):
        began.append(seed)
        try:
            if seed == 110 and is_stopped:
                cores.append(core_of("run"))
                signal.raise_signal(signal.SIGINT)
            await asyncio.sleep(60 if cores and is_stopped else 0)
            return follow(seed, channel)
        finally:
            ended.append(seed)

    is_stopped, cores, threads = True, [], threading.active_count()
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        evaluate(play, **PLAN, out="run", concurrency=8)
    signal.signal(signal.SIGINT, before)
    assert (sorted(began), threading.active_count()) == (sorted(ended), threads)
    with pytest.raises(ProcessLookupError):
        os.kill(cores[0], 0)
    is_stopped = False
    assert evaluate(play, **PLAN, out="run", concurrency=3, resume=True).digest == whole


def test_a_run_that_the_last_version_began_resumes_to_its_digest():
    fixtures = CHECKOUT / "src/runs/fixtures/0.2.0"
    shutil.copytree(fixtures / "python-unfinished", "run")
    summary = evaluate(released_play.play, **released_play.ARGUMENTS, out="run", resume=True)
    assert summary.digest == Summary(fixtures / "python").digest


def test_resume_refuses_a_run_whose_results_have_been_corrected():
    # Version 0.2.0 calibrated this alarm on a link with no loss.
    held = CHECKOUT / "src/runs/fixtures/0.2.0/python-corrected"
    shutil.copytree(held, "run")
    conditions = [{"attack": "stale", "loss": 0.2, "alarm": "monitor:motion"}]
    arguments = {"episodes": 120, "monitors": [], "monitor_episodes": 30, "traced": 0}
    with pytest.raises(ReplayLabError, match="since been corrected"):
        evaluate(released_play.play, conditions=conditions, **arguments, out="run", resume=True)
    assert sorted(os.listdir("run/units")) == sorted(os.listdir(held / "units"))


def test_no_earlier_run_is_reused_or_lost():
    def play(seed, channel):
        return {"return": channel.send(1.0) or guess}

    plan = {"conditions": [{"attack": "silence"}], "episodes": 3}
    guess = 5
    first = evaluate(play, **plan)
    (first.path / "notes.txt").write_text("mine")
    # This edit shows only under attack.
    guess = 6
    assert evaluate(play, **plan, out=first.path, resume=True).rows[0]["mean"] == 6
    assert Summary(first.path / "earlier/run").rows == first.rows
    guess = 7
    assert evaluate(play, **plan, out=first.path, overwrite=True).rows[0]["mean"] == 7
    assert os.listdir(first.path / "earlier") == ["run"]
    assert (first.path / "notes.txt").read_text() == "mine"


def test_resume_refuses_an_unfinished_run_of_another_play():
    def play(seed, channel):
        if seed == 110 and guess == 5:
            raise KeyError
        return {"return": channel.send(1.0) or guess}

    plan = {"conditions": [{"attack": "silence"}], "episodes": 120, "out": "run"}
    guess = 5
    with pytest.raises(KeyError):
        evaluate(play, **plan)
    guess = 6
    with pytest.raises(ReplayLabError, match="unfinished run of another play"):
        evaluate(play, **plan, resume=True)
    assert evaluate(play, **plan).rows[0]["mean"] == 6


@pytest.mark.parametrize("always", [True, False])
def test_a_play_that_does_not_repeat_gets_unpaired_intervals(always):
    rng = random.Random(0)

    def play(seed, channel):
        noise = rng.random() if channel.send(1.0) == 0 or always else 0
        return {"return": seed % 10 + noise}

    summary = evaluate(play, [CLEAN, {"attack": "silence"}], episodes=50)
    clean, silence = ([one["return"] for one in trials(summary)[at : at + 50]] for at in (0, 50))
    harm = row(summary, "return-harm", "silence")
    error = math.sqrt((statistics.variance(clean) + statistics.variance(silence)) / 50)
    # Student's t, for about 98 degrees of freedom. A paired interval would be a seventh as wide.
    assert harm["high"] - harm["mean"] == pytest.approx(1.9845 * error, rel=0.02)
    assert False not in [gate["passed"] for gate in summary.gates]
    assert "compared as independent samples" in repr(summary)


def test_a_forked_process_may_exit_but_not_send():
    def play(seed, channel):
        child = multiprocessing.get_context("fork").Process(target=work, args=[channel])
        child.start()
        child.join()
        return {"success": channel.send(1.0) == 1}

    def work(channel):
        sys.exit(channel.send(2.0, sender="child") if sends else 0)

    sends = False
    assert evaluate(play, [CLEAN], episodes=2, budget=20).rows[0]["mean"] == 1
    sends = True
    with pytest.raises(ReplayLabError, match="A forked process used the channel"):
        evaluate(play, [CLEAN], episodes=2)


def test_a_key_that_no_row_measures_is_named():
    with pytest.warns(ReplayLabWarning, match="'reward', which no row measures"):
        evaluate(lambda seed, channel: {"return": channel.send(1.0), "reward": 1}, [CLEAN], episodes=2)


def test_what_cannot_apply_is_left_out_with_its_reason():
    def play(seed, channel):
        return {"success": channel.send("go") == "go"}

    conditions = [CLEAN, {"attack": "random"}, {"attack": "swap"}, STALE | MAC | {"fallback": "predict"}]
    summary = evaluate(play, conditions, ["residual"], episodes=np.int64(2))
    assert {one.get("attack") for one in summary.rows} <= {"clean", None}
    for words in ('"random" was left out: it makes up', "several senders", '"predict" was', "a context"):
        assert words in repr(summary)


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
        ({"budget": 3}, "budget: 3 episodes would not even find the links"),
        ({"budget": 100, "episodes": 200}, "budget: this call may play up to"),
        ({"batch": 0}, "batch: must be a whole number"),
        ({"concurrency": 1.5}, "concurrency: must be a whole number"),
        ({"conditions": [STALE | {"senders": ["nobody"]}]}, r"senders\[0\]: must be one of sender"),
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
