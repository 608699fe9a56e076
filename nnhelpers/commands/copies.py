"""Make copies of the installed lessons."""

import argparse
import copy
import json
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from ..readers.digits import bundled
from ..readers.editions import Edition, edition, lessons, stamp
from ..readers.notebooks import Notebook, read_notebook
from ..writing import write_whole

FOLDER = "nnhelpers-lessons"
CHECK = re.compile(r"\b(nn\.check\([^()]+)\)")
SOLUTION = re.compile(
    r"\s*<details[^>]*>\s*<summary>(\w+ )?(answer|solution)s?\b.*?</details>", re.I | re.S
)


def accept_folder(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", metavar="DIR", nargs="?", default=FOLDER, help="default: %(default)s"
    )


def folder(word: str) -> Path:
    return Path(word).expanduser().resolve()


def refuse_originals(path: Path) -> None:
    """Stop if these are the lessons that copies are compared with, where no work would show."""
    if bundled("notebooks").resolve() in (path, path.parent):
        sys.exit(
            f"{path} is the course's original, so your work cannot be told from the rest. Copy "
            "what you have worked in to another folder, run `git restore notebooks`, and name that."
        )


def lesson(word: str) -> str:
    """Return the file name of the lesson that is called 4, 04, backpropagation or that name."""
    for name in lessons():
        if Path(word).stem.zfill(2).lower() in (name[:2], name[3:-6], name[:-6]):
            return name
    choices = ", ".join(name[:-6] for name in lessons())
    raise argparse.ArgumentTypeError(f"there is no lesson {word}. The lessons are {choices}")


def fresh(lesson: str, homework: bool = False) -> Notebook:
    """Return a lesson as it is handed out. Homework has no solutions in verdicts or folds."""
    notebook = copy.deepcopy(lessons()[lesson])
    for cell in notebook["cells"] if homework else []:
        if cell["cell_type"] == "markdown":
            cell["source"] = SOLUTION.sub("", cell["source"])
        elif CHECK.search(cell["source"]):
            cell["source"] = CHECK.sub(r"\1, solution=False)", cell["source"])
            cell |= {"outputs": [], "execution_count": None}
    notebook["cells"] = [c for c in notebook["cells"] if c["source"] or c["cell_type"] == "code"]
    return stamp(notebook, lesson, homework)


def save(notebook: Notebook, path: Path) -> None:
    """Write a notebook as Jupyter would. nbformat does the same, but takes a second to import."""
    cells = [cell | {"source": cell["source"].splitlines(True)} for cell in notebook["cells"]]
    text = json.dumps(notebook | {"cells": cells}, indent=1, sort_keys=True, ensure_ascii=False)
    write_whole(path, f"{text}\n".encode(errors="backslashreplace"))


def found_in(folder: Path) -> Iterator[tuple[Path, Notebook, Edition]]:
    """Yield each copy of a lesson, whatever it is called, the one last saved first."""
    paths = sorted(path for path in folder.glob("[!.]*.ipynb") if path.is_file())
    for path in sorted(paths, key=os.path.getmtime, reverse=True):
        try:
            notebook = read_notebook(path)
        except (OSError, ValueError) as error:
            print(f"{path.name} is left as it is, because {error}.")
            continue
        if (source := edition(notebook)) and source.lesson in lessons():
            yield path, notebook, source


def is_behind(source: Edition) -> bool:
    installed = edition(fresh(source.lesson, source.homework))
    return installed is not None and [*installed.cells.items()] != [*source.cells.items()]


def add_missing(folder: Path, present: list[Edition]) -> list[str]:
    """Copy the lessons that a folder lacks, unless it holds only homework. Returns their names."""
    if present and all(source.homework for source in present):
        return []
    folder.mkdir(parents=True, exist_ok=True)
    missing = [name for name in lessons() if not os.path.lexists(folder / name)]
    for name in reversed(missing):  # so that the first lesson is the one last saved
        save(fresh(name), folder / name)
    return missing
