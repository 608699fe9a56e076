"""Answers are found however people save them, and nothing else is run."""

import json
from pathlib import Path

import pytest

from nnhelpers.readers import notebooks
from nnhelpers.readers.editions import edition, own_cells
from nnhelpers.readers.notebooks import attempts, read_notebook, run, statements

SAMPLE = Path(__file__).parents[1] / "samples/first_edition/00_neurons.ipynb"
STUB = 'def f(x):\n    """Return twice x."""\n    ...\n\nnn.check(f)'
F = "def f(x):\n    return k * x"


@pytest.mark.parametrize(
    "cells",
    [
        [STUB, "def f(x):\n    return 2 * x"],
        ["def f(x):\n    return 2 * x", STUB],
        ["def f(x):\n    return 0", "def f(x):\n    return 2 * x"],
        ["k = 2", F, "f = nn.use(f)"],
        [F, "k = 2"],
        ["k = 1", "k += 1", F],
        ["k, other = 2, 3", "def broken(:", F],
        ["ks = [0]", "ks.append(1)\nks[1] += 1", "k = ks[1]", F],
        ["for k in range(3):\n    pass", F],
        ["%matplotlib inline\n!ls\nfiles = !ls\nnp.sum?\n%time k = 2", "%%time\n" + F],
        ["def f(x):\n    %timeit x\n    return 2 * x"],
        ["def f(x):\n    return (2 * x\n        % 100)"],
        ["  def f(x):\n      return 2 * x"],
        ["from math import *", "def f(x):\n    return sqrt(4) * x"],
        ["from operator import mul as times", "f = lambda x: times(2, x)"],
        ["def twice(g):\n    return lambda x: 2 * g(x)", "@twice\ndef f(x):\n    return x"],
        ["class K:\n    k = 1", "K.k = 2", "def f(x):\n    return [K.k * v for v in [x]][0]"],
        ["def f(x):\n    return f(x - 1) + 2 if x else 0"],
        ["k = 2", F, "for f in range(3):\n    pass", "f = f(3)"],
    ],
)
def test_an_answer_is_found_with_what_it_needs(cells):
    cells = ["x = np.load('huge')\nprint(x)", *cells, "while True:\n    y = f(x)"]
    sources = attempts("f", statements(cells), {*range(len(cells))})[0]
    assert not any("huge" in source or "while" in source for source in sources)
    assert run(sources, "test")["f"](5) == 10


@pytest.mark.filterwarnings("error")
def test_reading_warns_of_nothing():
    assert statements(['label = "\\lambda"'])[0].sets == {"label"}


def test_every_definition_is_an_attempt_but_stubs_imports_and_the_courses_are_not():
    cells = [
        STUB,
        "from math import sin as f",
        "f = abs",
        "def f(x): return x",
        "f = np.vectorize(f)",
    ]
    found = attempts("f", statements(cells), {0, 1, 3, 4})
    assert [run(sources, "test")["f"](-1) for sources in found] == [-1, -1]
    assert [len(sources) > 1 for sources in found] == [False, True]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_encodings_line_ends_and_lost_ids_change_nothing(tmp_path, encoding):
    path = tmp_path / "saved.ipynb"
    clean, saved = read_notebook(SAMPLE), json.loads(SAMPLE.read_bytes())
    for cell in saved["cells"]:
        cell["source"] = cell["source"].replace("\n", "\r\n").splitlines(True)
        del cell["id"]
    path.write_bytes(json.dumps(saved, ensure_ascii=False).encode(encoding))
    read = read_notebook(path)
    assert edition(read) == edition(clean)
    assert own_cells(read, edition(read)) == own_cells(clean, edition(clean))
    assert len(own_cells(clean, edition(clean))) == 8


@pytest.mark.parametrize(
    "text", ["", "<html>", "[]", "{}", '{"cells": [3]}', '{"cells": [{"source": 1}]}', "[" * 9999]
)
def test_what_is_not_a_notebook_is_refused(tmp_path, text):
    (tmp_path / "a.ipynb").write_text(text)
    with pytest.raises(ValueError, match="damaged"):
        read_notebook(tmp_path / "a.ipynb")


def test_another_encoding_is_named_as_the_cause(tmp_path):
    (tmp_path / "a.ipynb").write_text('{"cells": [], "author": "Zoë"}', "cp1252")
    with pytest.raises(ValueError, match="not UTF-8"):
        read_notebook(tmp_path / "a.ipynb")


def test_a_huge_file_is_refused(monkeypatch):
    monkeypatch.setattr(notebooks, "LARGEST", 1000)
    with pytest.raises(ValueError, match="at most"):
        read_notebook(SAMPLE)
