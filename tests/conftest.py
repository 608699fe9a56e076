import gc
import os
import shutil
import sys
from pathlib import Path

import matplotlib
import matplotlib.pyplot as plt
import pytest

import nnhelpers as nn
from nnhelpers.commands import copies
from nnhelpers.commands.update import new_cell
from nnhelpers.readers.notebooks import code, exercises, statements

matplotlib.use("Agg")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # for workers and kernels, which share the cores
# Containers often set this. Every kernel and subprocess would then compile its libraries again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False


def pytest_collection_finish():
    gc.freeze()  # or each full collection of garbage walks every module and test


@pytest.fixture(scope="session")
def reference():
    """The folder with the original MNIST files and the classic course's weights."""
    folder = Path(__file__).parents[2] / "shared" / "reference"
    if not folder.is_dir():
        pytest.skip("needs MNIST's files and ex4weights.mat, which this project does not ship")
    return folder


@pytest.fixture(scope="session")
def digits():
    return nn.load_digits()


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.fixture
def first_edition(tmp_path):
    """Three lessons as the first edition made them, less their outputs, with work in them."""
    return shutil.copytree(Path(__file__).parent / "samples/first_edition", tmp_path / "mine")


@pytest.fixture
def hand_in(tmp_path):
    """Save a lesson with these answers in their exercises' cells, and other cells at its end."""

    def save(file, lesson, *cells, **answers):
        notebook = copies.fresh(copies.lesson(lesson))
        places = exercises(statements(code(notebook)))
        for name, source in answers.items():
            notebook["cells"][places[name]]["source"] = source
        notebook["cells"] += [new_cell("code", source) for source in cells]
        (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
        copies.save(notebook, tmp_path / file)
        return tmp_path / file

    return save
