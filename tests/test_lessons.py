"""What nbval cannot see by itself, and proof that it sees the rest."""

import re
import subprocess
import sys
from pathlib import Path
from types import ModuleType, SimpleNamespace
from unittest.mock import Mock

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from nbformat.v4 import new_code_cell, new_notebook, new_output
from refresh import refresh
from replay import EXERCISE, memory

from nnhelpers.exercises import EXERCISES

ROOT = Path(__file__).parent.parent
LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
EXPORTER = HTMLExporter()


def read(path):
    return nbformat.read(path, as_version=4)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def text(cell):
    return "".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in cell.outputs)


@each_lesson
def test_nbval_compares_every_cell(path):
    cells = code_cells(read(path))
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    for cell in cells:
        assert not re.search("NBVAL|PYTEST_VALIDATE", cell.source)
        assert not any("nbval" in tag or "raises" in tag for tag in cell.metadata.get("tags", []))


@each_lesson
def test_stored_outputs_read_well_without_a_kernel(path):
    assert path.stat().st_size < 1.5e6
    notebook = read(path)
    assert "widgets" not in notebook.metadata
    assert not re.search(r"Pictures of \d+ digits", str(notebook))  # plot_digits' default alt text
    for cell in code_cells(notebook):
        for output in cell.outputs:
            assert output.output_type != "error"
            assert output.get("name") != "stderr"
            assert set(output.get("data", {})) <= {"text/plain", "text/html", "image/png"}
        assert not re.search(r" at 0x|<Figure|<Axes|np\.(float|int)64\(", text(cell))
        if "nnhelpers.demos" in cell.source and cell.outputs:
            assert "image/png" in cell.outputs[-1].data
    page, _ = EXPORTER.from_notebook_node(notebook)
    pictures = [
        o for c in code_cells(notebook) for o in c.outputs if "image/png" in o.get("data", {})
    ]
    assert page.count('src="data:image/png') == len(pictures) > 0


@each_lesson
def test_the_lesson_is_a_deck_with_notes_and_sound_links(path):
    cells = read(path).cells
    kinds = [cell.metadata["slideshow"]["slide_type"] for cell in cells]
    assert kinds[0] == "slide"
    assert "notes" in kinds
    for cell, kind in zip(cells, kinds, strict=True):
        if cell.cell_type == "code":  # only set-up, which shows nothing, may stay off the slides
            assert kind != "notes"
            assert kind != "skip" or not cell.outputs
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    links = set(re.findall(r"\]\(([\w./-]+\.(?:ipynb|md))", prose))
    assert links <= {lesson.name for lesson in LESSONS}
    assert all(after.name in links for after in LESSONS[LESSONS.index(path) + 1 :][:1])


@each_lesson
def test_each_exercise_is_in_its_lesson_and_no_name_of_the_learner_s_is_rebound(path):
    cells = code_cells(read(path))
    stubs = {match[1]: cell for cell in cells if (match := EXERCISE.match(cell.source))}
    assert all("not attempted yet" in text(cell).lower() for cell in stubs.values())
    names = set(stubs)
    assert names >= {name for name, task in EXERCISES.items() if task.lesson == int(path.name[:2])}
    for cell in cells:
        assert "nn.use(" not in cell.source
        assert not names & set(re.findall(r"^(\w+) =", cell.source, re.MULTILINE))


def write(path, *sources, prints=None):
    """Save a notebook of code cells, with the output of the cells that print."""
    cells = [new_code_cell(source, execution_count=i + 1) for i, source in enumerate(sources)]
    for i, output in (prints or {}).items():
        cells[i].outputs = [new_output("stream", text=output)]
    nbformat.write(new_notebook(cells=cells), path)
    return path


def test_a_changed_number_a_rebound_name_and_a_fault_behind_a_stub_all_fail(tmp_path):
    write(tmp_path / "changed.ipynb", "print(6.93)", prints={0: "6.94\n"})
    slow = "sum(range(10**7))\nprint(rate)"
    write(tmp_path / "rebound.ipynb", "%precision 3\nrate = 1", slow, "rate = 2", prints={1: "1\n"})
    stub = "def sigmoid(z): ...\nnn.check(sigmoid)"
    imports = "import numpy as np, nnhelpers as nn"
    path = write(tmp_path / "stub.ipynb", imports, stub, "sum(range(10**7))\nassert not sigmoid(0)")
    refresh(path)
    command = [sys.executable, "-m", "pytest", "-c", "pyproject.toml", "-n", "0", tmp_path]
    said = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert re.search(r"\b3 failed, 7 passed", said), said
    for words in "6.94", "prints something else when run again", "assert not sigmoid(0)":
        assert words in said


@pytest.mark.parametrize(
    ("later", "recalled"),
    [
        ("other = t = 1", True),
        ("X = X.copy()", True),
        ("del total", True),
        ("X = X + 1", False),
        ("X[2] = 7", False),
        ("X = X.reshape(1, 3)", False),
        ("rate = 3", False),
        ("def scale(x): return x * rate + 1", False),
        ("def sigmoid(z): return z", False),
        ("total.append(1)", False),
        ("options['rng'].random()", False),
        ("np.set_printoptions(precision=2)", False),
        ("np.random.random()", False),
        ("tools.step = 2", False),
    ],
)
def test_a_slow_cell_is_spared_only_if_all_that_it_reads_is_the_same(monkeypatch, later, recalled):
    monkeypatch.setattr(memory, "SLOW", 0)
    tools = ModuleType("tools")
    tools.step = 1
    shell = SimpleNamespace(user_ns={"__name__": "__main__", "tools": tools}, events=Mock())
    kept = memory.Memory(shell)

    def run(source):
        kept.before(cell := SimpleNamespace(raw_cell=source))
        exec(source, shell.user_ns)
        kept.after(SimpleNamespace(info=cell, success=True))

    cell = "total = [scale(X), options, tools.step]\nfor t in X: t < 0 and best.sigmoid(t)"
    with np.printoptions():
        run(
            "import numpy as np\nX, rate, options = np.ones(3), 2, {'rng': np.random.default_rng()}"
        )
        run("def scale(x): return x * rate")
        run(cell)
        run(later)
        assert kept.recall(cell) == (3 if recalled else 0)
    assert "total" in shell.user_ns


def test_refreshing_twice_changes_nothing(tmp_path):
    path = write(
        tmp_path / "01_feedforward.ipynb",
        "import nnhelpers as nn\nbest = nn.Answers(globals())\nnn.figure('Empty axes')[0]",
        "def sigmoid(z): ...\nnn.check(sigmoid)",
        "for z in 0, 1: print(best.sigmoid(z), flush=True)",
        "from nnhelpers.demos.activations import Activations\nActivations()",
    )
    subprocess.run([sys.executable, ROOT / "tools/refresh.py", path], check=True)
    once = path.read_bytes()
    refresh(path)
    assert path.read_bytes() == once and once.count(b'"image/png": "') == 2


def test_a_first_edition_copy_runs_before_it_is_updated(tmp_path):
    notebook = read(ROOT / "tests/samples/first_edition/06_training.ipynb")
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    assert any("Using your cost_and_gradient." in text(cell) for cell in code_cells(notebook))
