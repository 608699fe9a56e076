"""`nnhelpers start`."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from nnhelpers.commands import copies, lab, main
from nnhelpers.readers.editions import lessons

ROOT = Path(__file__).parents[2]


@pytest.fixture
def launches(monkeypatch, tmp_path):
    calls = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(lab, "launch", lambda *arguments: calls.append(arguments))
    return calls


def test_start_copies_the_lessons_and_never_overwrites(tmp_path, capsys):
    folder = tmp_path / "my course" / "lessons"
    start = ["start", str(folder), "--copy-only"]
    main(start)
    assert sorted(path.name for path in folder.glob("*.ipynb")) == [*lessons()]
    copy, original = (nbformat.read(f / "02_cost.ipynb", 4) for f in (folder, ROOT / "notebooks"))
    nbformat.validate(copy)
    assert copy.cells == original.cells
    (folder / "02_cost.ipynb").write_text("my work")
    (folder / "01_feedforward.ipynb").unlink()
    main(start)
    said = capsys.readouterr().out
    assert "copied 1 " in said and "update" not in said
    assert (folder / "02_cost.ipynb").read_text() == "my work"


def test_copies_are_what_nbformat_would_write_without_the_wait_for_it(tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "nnhelpers", "start", "--copy-only"]
    result = subprocess.run([*command, tmp_path], capture_output=True, text=True, check=True)
    assert "nbformat" not in result.stderr.split()
    for name in lessons():
        text = (tmp_path / name).read_text("utf-8")
        assert text == nbformat.v4.writes(nbformat.v4.reads(text)) + "\n"


def test_start_explains_a_folder_it_cannot_use(tmp_path):
    (tmp_path / "file").touch()
    command = [sys.executable, "-m", "nnhelpers", "start", tmp_path / "file"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr.startswith("Cannot copy the lessons")


def test_a_full_disk_leaves_no_half_lesson(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(SystemExit, match="No space left"):
        main(["start", str(tmp_path), "--copy-only"])
    assert not [*tmp_path.iterdir()]


def test_it_opens_the_first_lesson_and_later_the_one_last_saved(launches, tmp_path):
    folder = tmp_path.resolve() / copies.FOLDER
    main(["start"])
    main(["start"])
    mine = (folder / "03_regularization.ipynb").rename(folder / "mine.ipynb")
    os.utime(mine, (2**32, 2**32))
    main(["start"])
    assert [path for path, _ in launches] == [folder / "00_neurons.ipynb"] * 2 + [mine]
    assert f"{copies.FOLDER}/" in (ROOT / ".gitignore").read_text().split()


@pytest.mark.parametrize(
    "words, folder, options",
    [
        ("--port 9000", copies.FOLDER, ["--port=9000"]),
        ("--no-browser here --port=9000", "here", ["--no-browser", "--port=9000"]),
        ("--ServerApp.port 9000 here", "here", ["--ServerApp.port=9000"]),
    ],
)
def test_other_options_go_to_jupyterlab(launches, words, folder, options):
    main(["start", *words.split()])
    assert [(path.parent.name, passed) for path, passed in launches] == [(folder, options)]


@pytest.mark.parametrize("words", ["start --prot 9000", "start a b", "update --port 9000"])
def test_a_mistyped_option_is_refused_before_anything_is_copied(launches, tmp_path, words):
    with pytest.raises(SystemExit, match="2"):
        main(words.split())
    assert not [*tmp_path.iterdir()]
