"""`nnhelpers mark`."""

import csv
import json
import shutil

import pytest

from nnhelpers.commands import main, mark
from nnhelpers.exercises import EXERCISES, apart
from nnhelpers.readers.digits import bundled
from nnhelpers.readers.editions import lessons

SLOPE = "def sigmoid_gradient(z):\n    "
RIGHT = {
    "sigmoid_gradient": SLOPE + "return sigmoid(z) * (1 - sigmoid(z))",
    "output_error": "def output_error(h, Y):\n    return h - Y",
    "hidden_error": "def hidden_error(next_error, theta, a):\n"
    "    return next_error @ theta[:, 1:] * sigmoid_gradient(np.log(a / (1 - a)))",
}
WRONG_SIGN = RIGHT["output_error"].replace("h - Y", "Y - h")


def statuses(path):
    found = mark.mark(path)[1]
    return {name: m.status for name, m in found.items() if m.status != "not attempted yet"}


@pytest.mark.parametrize("lesson", lessons())
def test_a_blank_lesson_scores_nothing_and_its_solutions_score_everything(hand_in, lesson):
    label, blank = mark.mark(hand_in("blank.ipynb", lesson))
    assert label == f"lesson {lesson[:2]}" and all(m.status != "passed" for m in blank.values())
    answers = {name: EXERCISES[name].solution_source for name in mark.tasks(lesson)}
    assert answers
    assert statuses(hand_in("a.ipynb", lesson, **answers)) == dict.fromkeys(answers, "passed")


@pytest.mark.parametrize(
    "body, status",
    [
        ("return z * (1 - z)", "not right yet"),
        ("return (z", "does not run"),
        ("return input()", "not right yet"),
        ("return nn.sigmoid_gradient(z)", "borrowed"),
        ("while True: print(z)", "timed out"),
        ("import time; time.sleep(99)", "timed out"),
        ("import os; os._exit(0)", "crashed"),
        ("import time; hog = np.ones(2**25); time.sleep(99)", "out of memory"),
    ],
)
def test_a_bad_helper_costs_one_mark(hand_in, monkeypatch, body, status):
    monkeypatch.setattr(apart, "MEMORY", 200 * 2**20)
    if status == "timed out":
        monkeypatch.setattr(mark, "SECONDS", 1)
    path = hand_in("a.ipynb", "04", **RIGHT | {"sigmoid_gradient": SLOPE + body})
    assert statuses(path) == dict.fromkeys(RIGHT, "passed") | {"sigmoid_gradient": status}


def test_a_helpers_mistake_is_not_listed_again_for_an_answer_with_its_own(hand_in):
    loop = EXERCISES["loop_gradient"].solution_source
    assert "output_error(" in loop
    loop = loop.replace("def loop_gradient", "def mean") + (
        "\ndef loop_gradient(thetas, X, y): return [g * len(X) for g in mean(thetas, X, y)]"
    )
    found = mark.mark(hand_in("a.ipynb", "04", output_error=WRONG_SIGN, loop_gradient=loop))[1]
    assert [*found["output_error"].mistakes] == ["output-error-sign"]
    assert [*found["loop_gradient"].mistakes] == ["gradient-not-averaged"]


def test_the_packages_version_is_borrowed_under_any_name(hand_in):
    path = hand_in(
        "a.ipynb",
        "04",
        "from nnhelpers.network import hidden_error as theirs",
        "def mine(*a):\n    return theirs(*a)",
        sigmoid_gradient="sigmoid_gradient = nn.sigmoid_gradient",
        hidden_error="def hidden_error(e, t, a):\n    return mine(e, t, a) + 0",
        loop_gradient="def loop_gradient(t, X, y): return nn.cost_and_gradient(t, X, y)[1]",
        deep_cost_and_gradient="deep_cost_and_gradient = lambda *a: nn.cost_and_gradient(*a)",
    )
    assert [*statuses(path).values()] == ["borrowed"] * 4


@pytest.mark.parametrize("name", EXERCISES)
def test_a_call_of_the_packages_answer_is_borrowed(name):
    answer, parameters = EXERCISES[name].answer, ", ".join(EXERCISES[name].parameters)
    source = f"def {name}({parameters}): return theirs.{answer.__name__}({parameters})"
    program = [f"import {answer.__module__} as theirs", source]
    assert apart._best(name, [program]).status == "borrowed"


@pytest.mark.parametrize(
    "ending, status",
    [
        ("assert np.allclose(mine, theirs)\n    return mine", "passed"),
        ("print(abs(mine - theirs).max())\n    return mine", "passed"),
        ("np.testing.assert_allclose(mine, theirs, atol=1e-9)\n    return mine", "passed"),
        ("print(mine)\n    return theirs", "borrowed"),
        ("return (mine + theirs) / 2", "borrowed"),
    ],
)
def test_to_compare_with_the_package_is_not_to_borrow(hand_in, ending, status):
    both = "mine, theirs = sigmoid(z) * (1 - sigmoid(z)), nn.sigmoid_gradient(z)\n    "
    path = hand_in("a.ipynb", "04", sigmoid_gradient=SLOPE + both + ending)
    assert statuses(path) == {"sigmoid_gradient": status}


@pytest.mark.parametrize(
    "deep, status",
    [
        (EXERCISES["deep_cost_and_gradient"].solution_source, "passed"),
        ("def deep_cost_and_gradient(*a): return nn.cost_and_gradient(*a)", "borrowed"),
        ("def deep_cost_and_gradient(thetas, X, y, lam=0): return 0, thetas", "borrowed"),
        ("def deep_cost_and_gradient(thetas, X, y, lam=0): ...", "borrowed"),
    ],
    ids=["right", "borrowed", "wrong", "blank"],
)
def test_an_answer_reached_through_best_is_the_learners_own_if_it_passes(hand_in, deep, status):
    shallow = "def cost_and_gradient(t, X, y, lam=0): "
    shallow += "return best.deep_cost_and_gradient(t, X, y, lam)"
    path = hand_in("a.ipynb", "04", cost_and_gradient=shallow, deep_cost_and_gradient=deep)
    assert statuses(path)["cost_and_gradient"] == status


def test_lessons_joined_into_one_file_are_all_marked(hand_in):
    unroll = EXERCISES["unroll"].solution_source
    first, second = hand_in("a.ipynb", "04", **RIGHT), hand_in("b.ipynb", "05", unroll=unroll)
    assert mark.mark(hand_in("c.ipynb", "04", unroll))[0] == "lesson 04"
    joined = json.loads(first.read_bytes())
    joined["cells"] += json.loads(second.read_bytes())["cells"]
    first.write_text(json.dumps(joined))
    assert statuses(first) == dict.fromkeys([*RIGHT, "unroll"], "passed")


def test_no_lesson_answers_another_that_it_is_joined_to(tmp_path):
    cells = [cell for lesson in lessons().values() for cell in lesson["cells"]]
    (tmp_path / "all.ipynb").write_text(json.dumps({"cells": cells}))
    found = mark.mark(tmp_path / "all.ipynb")[1]
    assert {*found} == {name for lesson in lessons() for name in mark.tasks(lesson)}
    assert [name for name in found if found[name].status == "passed"] == []


def test_whatever_is_handed_in_has_a_row(hand_in, tmp_path, capsys):
    hand_in("ann/homework", "04", output_error=RIGHT["output_error"])
    others = [*(f"{i}.jpg" for i in range(9)), "late.zip", "printed.PDF"]
    for name in *others, ".DS_Store":
        (tmp_path / name).write_bytes(b"\xff\xd8")
    for _ in range(2):  # the table is no hand-in
        main(["mark", str(tmp_path), "--csv", str(tmp_path / "marks.csv")])
    said = capsys.readouterr().out
    assert "4.jpg and 4 more\n      late.zip\n      printed.PDF\n[1/1] ann/homework: lesson" in said
    rows = [*csv.reader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines())]
    assert [row[0] for row in rows if row[2] == "not a notebook"] == others
    assert ["ann/homework", "output_error", "passed", ""] in rows


def test_a_later_use_of_a_helpers_name_does_not_spoil_an_answer(hand_in):
    answer = "g = nn.sigmoid\n" + SLOPE + "return g(z) * (1 - g(z))"
    path = hand_in("a.ipynb", "04", "for g in [1, 2]: print(g)", sigmoid_gradient=answer)
    assert statuses(path) == {"sigmoid_gradient": "passed"}


def test_a_helper_may_be_mended_further_down(hand_in):
    answer = "g = np.tanh\n" + SLOPE + "return g(z) * (1 - g(z))"
    path = hand_in("a.ipynb", "04", "g = nn.sigmoid", sigmoid_gradient=answer)
    assert statuses(path) == {"sigmoid_gradient": "passed"}


def test_one_file_or_a_linked_folder_is_marked(hand_in, tmp_path):
    path = hand_in("elsewhere/a.ipynb", "00")
    (tmp_path / "class").mkdir()
    (tmp_path / "class/ann").symlink_to(path.parent)
    (tmp_path / "class/loop").symlink_to(tmp_path / "class")
    assert [*mark.hand_ins(tmp_path / "class")] == ["ann/a.ipynb"]
    assert mark.hand_ins(path) == {"a.ipynb": path}


@pytest.mark.parametrize("command", ["mark", "update"])
def test_work_in_the_originals_is_not_silently_overlooked(command):
    with pytest.raises(SystemExit, match="the course's original"):
        main([command, str(bundled("notebooks"))])


def test_an_answer_runs_apart_from_the_marker_and_the_rest_of_its_lesson(hand_in, monkeypatch):
    monkeypatch.setenv("MARKERS_OWN", "1")
    answer = (
        "import os, helpers\ndef output_error(h, Y):\n    open('litter', 'w').close()\n"
        "    assert 'MARKERS_OWN' not in os.environ\n    return helpers.minus(h, Y)"
    )
    path = hand_in("a.ipynb", "04", "while True: pass", WRONG_SIGN, output_error=answer)
    path.with_name("helpers.py").write_text("from operator import sub as minus")
    monkeypatch.chdir(path.parent)
    assert statuses(path) == {"output_error": "passed"}
    assert {file.name for file in path.parent.iterdir()} == {"a.ipynb", "helpers.py"}


def test_a_class(hand_in, first_edition, tmp_path, capsys):
    hand_in("=1+1.ipynb", "04", output_error=WRONG_SIGN)
    hand_in("Zoë, B/work.IPYNB.txt", "04", **RIGHT | {"output_error": WRONG_SIGN})
    for ignored in ".ipynb_checkpoints/a.ipynb", "before-update/1/a.ipynb", "__MACOSX/._a.ipynb":
        hand_in(ignored, "04")
    (tmp_path / "broken.ipynb").write_text("{")
    for name, source in ("other", "1"), ("pasted", RIGHT["output_error"]):
        cell = f'{{"cell_type": "code", "source": {source!r}}}'.replace("'", '"')
        (tmp_path / f"{name}.ipynb").write_text(f'{{"cells": [{cell}]}}')
    shutil.move(first_edition / "backprop (my copy).ipynb", tmp_path / "old.ipynb")
    shutil.rmtree(first_edition)
    main(["mark", str(tmp_path), "--csv", str(tmp_path / "marks.csv")])

    said = capsys.readouterr().out
    assert "old.ipynb: lesson 04, 5 of " in said
    assert "    2  output-error-sign, in output_error" in said
    assert (tmp_path / "marks.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with open(tmp_path / "marks.csv", encoding="utf-8-sig", newline="") as file:
        heading, *rows = csv.reader(file)
    assert heading == ["file", "exercise", "status", "mistakes"]
    assert len(rows) == 4 * len(mark.tasks("04_backpropagation.ipynb")) + 2
    for row in [
        ["./=1+1.ipynb", "output_error", "not right yet", "output-error-sign"],
        ["Zoë, B/work.IPYNB.txt", "hidden_error", "passed", ""],
        ["pasted.ipynb", "output_error", "passed", ""],
        ["broken.ipynb", "", "unreadable", ""],
        ["other.ipynb", "", "not a lesson", ""],
    ]:
        assert row in rows


@pytest.mark.parametrize("name", ["a.ipynb", "grades.xlsx"])
def test_the_table_replaces_no_other_kind_of_file(hand_in, tmp_path, name):
    with pytest.raises(SystemExit, match="--csv needs"):
        main(["mark", str(tmp_path), "--csv", str(hand_in(name, "00"))])


def test_untouched_lessons_share_one_line_and_keep_their_rows(hand_in, tmp_path, capsys):
    hand_in("a.ipynb", "00"), hand_in("b.ipynb", "04", output_error=WRONG_SIGN)
    hand_in("c.ipynb", "13")
    main(["mark", str(tmp_path), "--csv", str(tmp_path / "marks.csv")])
    named = [line for line in capsys.readouterr().out.splitlines() if ".ipynb" in line]
    assert named[0].startswith("[2/3] b.ipynb: lesson 04")
    assert named[1:] == ["Nothing attempted yet, in 2 of 3: a.ipynb, c.ipynb"]
    assert b'"a.ipynb","sigmoid","not attempted yet"' in (tmp_path / "marks.csv").read_bytes()
