import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from support import CHECKOUT, STALE, command_line, row

from replay_lab import Summary, evaluate
from replay_lab.pettingzoo import ChannelWrapper


def only_run():
    [folder] = Path("runs").iterdir()
    return Summary(folder)


def blocks_from_python_on(page):
    """Each block's language and code. src/cli/first-steps.test.ts runs those before the first in Python."""
    text = (CHECKOUT / page).read_text(encoding="utf-8")
    return re.findall(r"^```(\w+)\n(.*?)^```", text[text.index("```python") :], re.DOTALL | re.MULTILINE)


def test_the_readmes_lines_run(capsys):
    [(_, code)] = blocks_from_python_on("README.md")
    Path("example.py").write_text(code)
    runpy.run_path("example.py")
    assert capsys.readouterr().out.startswith("Under stale replay, success goes from 1.000 to")
    summary = only_run()
    assert row(summary, "harm", "foreign")["low"] > 0.8
    assert row(summary, "auroc", "stale", monitor="repeat")["mean"] == 1


def test_the_tutorial_runs_and_prints_what_it_says(capsys):
    script, names = "", {}
    for language, code in blocks_from_python_on("docs/tutorial.md"):
        if language == "python":
            script += code
        elif code == "python team.py\n":
            Path("team.py").write_text(script)
            names = runpy.run_path("team.py")
        elif language == "text":
            printed = [line.split() for line in capsys.readouterr().out.splitlines()]
            assert [line for line in code.splitlines() if line.split() not in printed] == []
        else:
            assert command_line(*code.removeprefix("node scripts/lab.js ").split()).returncode == 0
    [replay] = names["worst"].replays
    assert replay["schedule"]["opening"].startswith("lag")
    assert "least like the live one" in replay["sentence"]
    assert "unwarned" in Path("runs/paper/report.md").read_text(encoding="utf-8")


def test_mpe2s_speaker_and_listener():
    runpy.run_path(str(CHECKOUT / "python/examples/speaker_listener.py"), run_name="__main__")
    summary = only_run()
    assert row(summary, "success", "clean")["mean"] > 0.9
    # The goal never changes, so its first word stays true. Another episode's is right one time in three.
    assert row(summary, "harm", "stale")["mean"] == 0
    foreign = row(summary, "success", "foreign")
    assert foreign["low"] < 1 / 3 < foreign["high"]
    assert row(summary, "silent-failure", "foreign", defense="mac")["mean"] == 0


def test_the_torch_team():
    pytest.importorskip("torch")
    runpy.run_path(str(CHECKOUT / "python/examples/torch_team.py"), run_name="__main__")
    summary = only_run()
    assert row(summary, "success", "clean")["mean"] > 0.9
    assert row(summary, "harm", "foreign")["low"] > 0.5


def test_a_key_value_cache_arrives_as_good_as_its_text():
    pytest.importorskip("transformers", reason="It downloads a model, so it runs only where transformers is.")
    example = runpy.run_path(str(CHECKOUT / "python/examples/kv_cache.py"))
    reports, question = ["The key is in the garden.", "The key is in the office."], "\nThe key is in the"
    answers = []

    def play(seed, channel):
        heard = [channel.send(example["write"](report)) for report in reports]
        answers.append(example["read"](heard[-1], question))
        return {"success": True}

    evaluate(play, [STALE], episodes=1)
    # The first episode is clean, and the last one stale.
    for answer, report in [(answers[0], reports[1]), (answers[-1], reports[0])]:
        joined = example["run"](report + question).logits[0, -1, example["place_tokens"]]
        np.testing.assert_allclose(answer, joined, atol=1e-4)


def test_the_wrapper_takes_a_key_of_a_dict_and_leaves_the_rest_alone():
    class Clock:
        possible_agents = agents = ("a", "b")

        def reset(self, seed=None, options=None):
            self.time = 0
            return self.step({})[0], {}

        def step(self, actions):
            self.time += 1
            seen = {agent: {"word": np.float32([self.time]), "own": self.time} for agent in self.agents}
            going = dict.fromkeys(self.agents, False)
            return seen, {}, going, going, {}

    def play(seed, channel):
        env = ChannelWrapper(Clock(), channel, {("a", "b"): "word"}, skip_reset=False)
        env.reset(seed=seed)
        seen = env.step({})[0]
        return {"return": 100 * seen["a"]["word"][0] + 10 * seen["b"]["own"] + seen["b"]["word"][0]}

    assert row(evaluate(play, [STALE], episodes=1), "return", "stale")["mean"] == 221
