"""`nnhelpers update` and `nnhelpers homework`."""

import copy
import os
import random
import re

import nbformat
import pytest

from nnhelpers.commands import copies, main
from nnhelpers.commands.update import BACKUPS, merge, new_cell, without_notes
from nnhelpers.exercises import EXERCISES
from nnhelpers.exercises.apart import marks
from nnhelpers.readers.editions import edition, lessons, own_cells, stamp
from nnhelpers.readers.notebooks import code, read_notebook, statements

PASSING = {
    "00_neurons.ipynb": {"sigmoid", "nand_weights", "xor_weights"},
    "06_training.ipynb": {"gradient_descent", "cost_and_gradient"},
    "backprop (my copy).ipynb": {
        *("sigmoid_gradient", "output_error", "hidden_error", "loop_gradient", "cost_and_gradient")
    },
}
STUB = "def sigmoid(z):\n    ...\n\nnn.check(sigmoid)"
ANSWER = STUB.replace("...", "return 1 / (1 + exp(-z))")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.ipynb")}


def work(notebook):
    return [notebook["cells"][i]["source"] for i in own_cells(notebook, edition(notebook))]


def lesson(**cells):
    cells = [new_cell("code", source) | {"id": id} for id, source in cells.items()]
    return stamp({"cells": cells, "metadata": {}}, "00_neurons.ipynb")


def updated(old, new, **theirs):
    """Return the new lesson's cells, for a learner whose copy of the old one held `theirs`."""
    new = lesson(**new)
    merge(lesson(**theirs), edition(lesson(**old)), new)
    return [cell["source"] for cell in new["cells"]]


def test_a_first_edition_folder_comes_through_and_its_answers_pass(first_edition, capsys):
    before = contents(first_edition)
    main(["update", str(first_edition)])
    (backup,) = (first_edition / BACKUPS).iterdir()
    assert contents(backup) == before
    for name, passing in PASSING.items():
        nbformat.validate(nbformat.read(first_edition / name, 4))
        old, new = read_notebook(backup / name), read_notebook(first_edition / name)
        text = "\n".join(cell["source"] for cell in new["cells"])
        for line in "\n".join(work(old)).splitlines():
            assert line in text or "nn.use" in line
        assert not any(re.search(r"= nn\.use", source) for source in code(new))
        assert edition(new).cells.keys() <= {cell["id"] for cell in new["cells"]}
        cells = own_cells(new, edition(new))
        found = marks([*passing], statements(code(new)), cells, first_edition, 10)
        assert {mark.status for mark in found.values()} == {"passed"}
    assert "backprop (my copy).ipynb: " in capsys.readouterr().out
    after = contents(first_edition)
    assert after.keys() == {*before, *lessons()}
    main(["update", str(first_edition)])
    assert contents(first_edition) == after
    assert "No lesson has changed" in capsys.readouterr().out


@pytest.mark.parametrize("behind", [True, False])
def test_the_lesson_last_saved_stays_so(first_edition, behind):
    last = first_edition / ("06_training.ipynb" if behind else "02_cost.ipynb")
    if not behind:
        copies.save(copies.fresh(last.name), last)
    for path in first_edition.glob("*.ipynb"):
        os.utime(path, (0, 2000 if path == last else 1000))
    main(["update", str(first_edition)])
    assert next(copies.found_in(first_edition))[0] == last


def test_start_says_when_an_update_is_due(first_edition, capsys):
    before = contents(first_edition)
    main(["start", str(first_edition), "--copy-only"])
    assert "3 of your lessons have a new edition" in capsys.readouterr().out
    assert before.items() <= contents(first_edition).items()


@pytest.mark.parametrize("writes", range(4))
def test_an_interrupted_update_loses_nothing(first_edition, monkeypatch, writes):
    def interrupt(_):
        if next(count) == writes:
            raise KeyboardInterrupt

    count, before = iter(range(99)), contents(first_edition)
    monkeypatch.setattr(copies, "add_missing", lambda *_: [])
    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(SystemExit, match="Interrupted"):
        main(["update", str(first_edition)])
    files = [path for path in first_edition.rglob("*") if path.is_file()]
    assert {*before.values()} <= {path.read_bytes() for path in files}
    assert all(map(read_notebook, files))


def test_other_files_are_left_alone(first_edition, capsys):
    (first_edition / "broken.ipynb").write_text("{")
    nbformat.write(
        nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(ANSWER)]),
        first_edition / "scratch.ipynb",
    )
    (first_edition / "00_neurons.ipynb").chmod(0o444)
    before = contents(first_edition)
    with pytest.raises(SystemExit, match="00_neurons.ipynb is left as it was.*read-only"):
        main(["update", str(first_edition)])
    changed = {name for name, _ in before.items() - contents(first_edition).items()}
    assert changed == {"06_training.ipynb", "backprop (my copy).ipynb"}
    assert "broken.ipynb is left as it is" in capsys.readouterr().out


def test_an_answer_takes_its_stubs_place_and_brings_what_the_new_edition_dropped():
    old = {"a": "from numpy import exp", "b": "x = 1", "c": STUB}
    new = {"c": STUB + "  # reworded", "b": "x = 2"}
    brought, *rest = updated(old, new, a=old["a"], b=old["b"], pasted=ANSWER, mine="1 + 1")
    assert brought.splitlines()[1:] == [old["a"]]
    assert rest == [ANSWER, "1 + 1", "x = 2"]
    assert updated(old, {"a": old["a"]}, **old | {"c": ANSWER}) == [old["a"], ANSWER]


def test_a_variable_with_a_new_exercises_name_does_not_take_its_place():
    old, stub = {"a": "x = 1"}, STUB.replace("sigmoid", "cost")
    assert updated(old, old | {"b": stub}, **old, mine="cost = 3") == ["x = 1", "cost = 3", stub]


def test_no_stub_comes_back_below_an_answer_that_was_merged_or_split():
    old, new = {"a": "x = 1", "b": STUB}, {"a": "x = 1", "b": STUB + "  # reworded"}
    assert updated(old, new, a=f"x = 1\n{ANSWER}") == [f"x = 1\n{ANSWER}"]
    top, bottom = ANSWER.split("\n\n")
    assert updated(old, new, a="x = 1", top=top, b=bottom) == ["x = 1", top, bottom]


def test_an_edit_stays_in_place_unless_the_course_has_changed_that_cell_too():
    old, new = {"a": "x = 1", "b": "y = 1"}, {"a": "x = 1", "b": "y = 2"}
    first, second, quote = updated(old, new, a="x = 7", b="y = '```'")
    assert (first, second) == ("x = 7", "y = 2")
    assert quote.endswith("\n``````python\ny = '```'\n``````")


def test_work_in_a_lessons_empty_cells_stays_code_where_it_was():
    old, new = lesson(a="", b="# Your network", c="1"), lesson(c="1", b="# Reworded", a="")
    for notebook in old, new:
        notebook["cells"][1]["metadata"]["tags"] = ["answer"]
    old["cells"][0]["source"], old["cells"][1]["source"] = "1", "def network(): return 1"
    merge(old, edition(old), new)
    assert code(new) == ["1", "def network(): return 1", "1"]


@pytest.mark.parametrize("seed", range(30))
def test_work_survives_any_run_of_editions(seed):
    rng, serial = random.Random(seed), iter(range(10**6))

    def change(cells, who):
        for _ in range(5):
            i, text = rng.randrange(len(cells)), f"{who}_{next(serial)}_"
            match rng.choice(["add", "edit", "drop", "move"]):
                case "add":
                    cells.insert(i, new_cell(rng.choice(["code", "markdown"]), text))
                case "edit":
                    cells[i]["source"] += "\n" + text
                case "drop" if len(cells) > 1:
                    del cells[i]
                case "move":
                    cells.insert(rng.randrange(len(cells)), cells.pop(i))

    course = lesson(**{id: f"course_{id}" for id in "abcdefgh"})
    mine = copy.deepcopy(course)
    for _ in range(4):
        change(mine["cells"], "learner")
        change(course["cells"], "course")
        old, mine = mine, stamp(copy.deepcopy(course), "00_neurons.ipynb")
        merge(old, edition(old), mine)
        before, after = (re.findall(r"learner_\d+_", str(n["cells"])) for n in (old, mine))
        assert sorted(before) == sorted(after)
        ids = [cell["id"] for cell in mine["cells"]]
        assert len(ids) == len({*ids})
        assert [id for id in ids if id in edition(mine).cells] == [*edition(mine).cells]
        assert all("learner" in source for source in work(mine))


@pytest.mark.parametrize("name", lessons())
def test_homework_shows_no_solution(name):
    notebook = copies.fresh(name, homework=True)
    text = str(notebook["cells"])
    assert not re.search(r"<summary>(\w+ )?(answer|solution)", text, re.I)
    assert text.count("<details") == text.count("</details>")
    for source in code(notebook):
        assert source.count("nn.check(") == source.count("solution=False")
    assert not any(repr(task.solution_source)[1:-1] in text for task in EXERCISES.values())


def test_homework_stays_homework(tmp_path, monkeypatch):
    main(["homework", str(tmp_path), "4", "cost"])
    with pytest.raises(SystemExit, match="already has 02_cost"):
        main(["homework", str(tmp_path)])
    monkeypatch.setitem(lessons()["02_cost.ipynb"]["cells"][0], "source", "# Reworded")
    main(["start", str(tmp_path), "--copy-only"])
    main(["update", str(tmp_path)])
    assert contents(tmp_path).keys() == {"02_cost.ipynb", "04_backpropagation.ipynb"}
    new, handed_out = read_notebook(tmp_path / "02_cost.ipynb"), copies.fresh("02_cost.ipynb", True)
    assert new == handed_out | {"cells": [*map(without_notes, handed_out["cells"])]}


def test_no_line_stays_to_say_that_an_answer_was_not_attempted():
    old, new = copies.fresh("00_neurons.ipynb"), copies.fresh("00_neurons.ipynb")
    edited, _, *_ = [cell for cell in old["cells"] if "Using the package's" in str(cell)]
    edited["source"] += "  # mine"
    merge(old, edition(old), new)
    assert "Using the package's" not in str(new)
    assert str(new).count("image/png") == str(old).count("image/png")
