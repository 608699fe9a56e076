"""A later lesson uses the learner's passing answers from the lessons beside it."""

import os

import numpy as np
import pytest

import nnhelpers as nn
from nnhelpers.exercises import answers, carried

ANSWER = "def output_error(h, Y):\n    print('h is', h)\n    return h - Y"
H, Y = np.array([[0.25, 0.5]]), np.array([[1.0, 0.0]])


@pytest.fixture
def said(tmp_path, monkeypatch, capsys):
    """Call output_error as a later lesson in tmp_path would, and return all that is printed."""
    monkeypatch.chdir(tmp_path)

    def call(**namespace):
        best = nn.Answers(namespace)
        best._shell = None  # which another test may have started
        assert np.array_equal(best.output_error(H, Y), H - Y)
        return capsys.readouterr().out

    return call


def test_an_answer_is_carried_in_silence_and_follows_its_file(said, hand_in, tmp_path):
    assert said() == "Using the package's output_error.\n"
    (tmp_path / "00_broken.ipynb").write_text("{")
    (tmp_path / "01_folder.ipynb").mkdir()
    answer = "k = print('loading') or 1\n" + ANSWER.replace("h - Y", "k * (h - Y)")
    hand_in("04.ipynb", "04", "while True: pass", output_error=answer)
    assert said() == "Using your output_error from 04.ipynb.\n"
    assert said(output_error=nn.network.output_error) == said()
    assert said(output_error=lambda h, Y: h - Y) == "Using your output_error.\n"
    os.utime(hand_in("04.ipynb", "04", output_error=ANSWER + " * 2"), (1, 1))
    assert said() == "Using the package's output_error (yours in 04.ipynb: not right yet).\n"


@pytest.mark.parametrize(
    "body, status", [("sum(iter(int, 1))", "timed out"), ("__import__('os')._exit(1)", "crashed")]
)
def test_a_neighbour_cannot_hang_or_kill_this_lesson(said, hand_in, monkeypatch, body, status):
    monkeypatch.setattr(carried, "SECONDS", 1)
    hand_in("04.ipynb", "04", output_error=ANSWER.replace("h - Y", body))
    assert said() == f"Using the package's output_error (yours in 04.ipynb: {status}).\n"


def test_only_the_learners_own_work_is_called_theirs(said, hand_in):
    hand_in("blank.ipynb", "04")
    hand_in("import.ipynb", "06", "from nnhelpers.network import output_error")
    hand_in(".ipynb_checkpoints/04.ipynb", "04", output_error=ANSWER)
    assert said() == "Using the package's output_error.\n"


def test_a_first_edition_answer_trains_the_network_with_its_helpers(first_edition, monkeypatch):
    monkeypatch.chdir(first_edition)
    (first_edition / "06_training.ipynb").unlink()
    chosen, whose = nn.Answers({})._choose(None, nn.exercises.EXERCISES["cost_and_gradient"])
    assert whose == "your cost_and_gradient from backprop (my copy).ipynb"
    X, y = np.random.default_rng(0).normal(size=(30, 4)), np.arange(30) % 3
    theirs, ours = (nn.train(X, y, max_iter=5, cost_and_gradient=f) for f in (chosen, None))
    assert theirs.cost == pytest.approx(ours.cost)


def test_the_note_gives_each_reason_once():
    phrases = {name: f"the package's {name}, because yours is late" for name in "abc"}
    phrases |= {name: f"your {name} from 04.ipynb" for name in "de"} | {"f": "your f"}
    assert answers.grouped(phrases) == (
        "the package's a, b and c, because yours are late; your d and e from 04.ipynb; your f"
    )
