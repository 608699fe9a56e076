"""Check the answers in every notebook under a folder, and show the commonest mistakes."""

import argparse
import csv
import io
import os
import sys
import textwrap
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from ..exercises.apart import Mark, marks
from ..readers.editions import edition, lessons, own_cells
from ..readers.notebooks import code, exercises, read_notebook, statements
from ..writing import write_whole
from . import copies
from .update import BACKUPS

SECONDS = 10  # of processor time for one exercise
ENDINGS = ".ipynb", ".ipynb.txt", ".ipynb.json"  # browsers add the last two
LITTER = "._", ".DS_Store"  # which macOS leaves in folders and archives
Marks = dict[str, Mark]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    copies.accept_folder(parser)
    parser.add_argument("--csv", metavar="FILE", help="also write a row for each exercise")


def run(arguments: argparse.Namespace) -> None:
    folder = copies.folder(arguments.folder)
    copies.refuse_originals(folder)
    table = arguments.csv and Path(arguments.csv).expanduser()
    if table and not (table.suffix.lower() == ".csv" and table.parent.is_dir()):
        sys.exit(f"--csv needs a name such as marks.csv, in a folder that exists: not {table}.")
    ours = table and table.resolve()  # which may be there from the last run
    everything = {name: path for name, path in hand_ins(folder).items() if path != ours}
    files = {label: path for label, path in everything.items() if is_notebook(path)}
    results = {label: {"": Mark("not a notebook")} for label in everything}
    name_others([label for label in everything if label not in files])
    if not files:
        sys.exit(f"There are no notebooks under {folder}.")
    blank = []
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        for i, (label, (lesson, found)) in enumerate(
            zip(files, pool.map(mark, files.values()), strict=True), 1
        ):
            results[label] = found
            if all(answer.status == "not attempted yet" for answer in found.values()):
                blank.append(label)
            else:
                print(f"[{i}/{len(files)}] {label}: {score(lesson, found)}")
    if blank:
        print(f"Nothing attempted yet, in {len(blank)} of {len(files)}: {', '.join(blank)}")
    summarise([*results.values()])
    if table:
        write_whole(table, as_csv(results))


def hand_ins(folder: Path) -> dict[str, Path]:
    """Return files by a name that is safe to show. Checkpoints and backups are passed over."""
    if folder.is_file():
        return {printable(folder.name): folder}
    paths, seen = [], set()
    for parent, folders, files in os.walk(folder, onerror=print, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:  # a link has led back
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if name[0] != "." and name != BACKUPS)
        paths += [Path(parent, name) for name in files if not name.startswith(LITTER)]
    return dict(sorted((printable(path.relative_to(folder).as_posix()), path) for path in paths))


def is_notebook(path: Path) -> bool:
    """Say whether it is named as one, however damaged, or reads as one, whatever its name."""
    try:
        return path.name.lower().endswith(ENDINGS) or bool(read_notebook(path))
    except (OSError, ValueError):
        return False


def name_others(labels: list[str]) -> None:
    """Give each ending a line, so that a hundred photos do not hide one archive."""
    endings = defaultdict(list)
    for label in labels:
        endings[Path(label).suffix.lower()].append(label)
    if labels:
        print("Only notebooks are marked, and none inside an archive. Passed over:")
    for alike in endings.values():
        more = f" and {len(alike) - 5} more" if len(alike) > 5 else ""
        print(f"      {', '.join(alike[:5])}{more}")


def printable(name: str) -> str:
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in name)


@cache
def tasks(lesson: str) -> list[str]:
    return [*exercises(statements(code(lessons()[lesson])))]


def mark(path: Path) -> tuple[str, Marks]:
    """Return a notebook's lesson, or why it has none, and the mark for each exercise."""
    try:
        notebook = read_notebook(path)
    except (OSError, ValueError) as error:
        return f"unreadable, because {error}", {"": Mark("unreadable")}
    source, program = edition(notebook), statements(code(notebook))
    defined = {statement.defines for statement in program}
    if source and source.lesson in lessons():
        lesson = source.lesson
    else:  # the answers alone, pasted into a new notebook
        lesson = max(lessons(), key=lambda name: len(defined.intersection(tasks(name))))
        if defined.isdisjoint(tasks(lesson)):
            return "not a lesson", {"": Mark("not a lesson")}
    joined = [name for name in lessons() if name == lesson or defined.issuperset(tasks(name))]
    names = [task for name in joined for task in tasks(name)]
    found = marks(names, program, own_cells(notebook, source), path.parent, SECONDS)
    return " and ".join(f"lesson {name[:2]}" for name in joined), found


def score(lesson: str, found: Marks) -> str:
    if "" in found:
        return lesson
    statuses = [mark.status for mark in found.values()]
    line = f"{lesson}, {statuses.count('passed')} of {len(found)}"
    for status in dict.fromkeys(status for status in statuses if status != "passed"):
        names = [name for name in found if found[name].status == status]
        line += f"\n      {status}: {', '.join(names) if len(names) < len(found) else 'all'}"
    return line


def summarise(results: list[Marks]) -> None:
    marked = [(name, mark) for found in results for name, mark in found.items() if name]
    print(f"\n{sum(mark.status == 'passed' for _, mark in marked)} of {len(marked)} passed.")
    if any(mark.status == "does not run" for _, mark in marked):
        print("To see why an answer does not run, run its cell in JupyterLab.")
    sheets = [tuple(found) for found in results if "" not in found]
    if len({*sheets}) < len(sheets):  # a class, and not one learner
        for name, count in Counter(name for name, _ in marked).items():
            passed = sum(mark.status == "passed" for other, mark in marked if other == name)
            print(f"{passed:5} of {count}  {name}")
    made = Counter(
        id for found in results for id in {i for m in found.values() for i in m.mistakes}
    )
    if made:
        print("\nThe commonest mistakes, by the number of notebooks:")
    for id, count in sorted(made.items(), key=lambda pair: (-pair[1], pair[0]))[:10]:
        where = {name: mark.mistakes[id] for name, mark in marked if id in mark.mistakes}
        print(f"{count:5}  {id}, in {', '.join(where)}")
        print(textwrap.indent(textwrap.fill(next(iter(where.values())), 80), " " * 7))


def as_csv(results: dict[str, Marks]) -> bytes:
    text = io.StringIO()
    table = csv.writer(text, quoting=csv.QUOTE_ALL)
    table.writerow(["file", "exercise", "status", "mistakes"])
    for label, found in results.items():
        file = label if label[0].isalnum() else f"./{label}"  # Excel would run =, +, - or @
        table.writerows([file, n, m.status, " ".join(sorted(m.mistakes))] for n, m in found.items())
    return text.getvalue().encode("utf-8-sig")  # without the BOM, Excel garbles accents
