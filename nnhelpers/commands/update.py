"""Bring copied lessons up to the installed edition, keeping your answers and your own cells."""

import argparse
import os
import re
import secrets
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from ..exercises import EXERCISES
from ..readers.editions import Edition, fingerprint, origins, own_cells
from ..readers.notebooks import (
    FIRST_EDITION_USE,
    Cell,
    Notebook,
    Statement,
    code,
    exercises,
    needed,
    statements,
)
from ..writing import write_whole
from . import copies

BACKUPS = "before-update"
FUNCTION = re.compile(r"\b(def|lambda)\b")  # `cost = 3` has an exercise's name, but is no answer


def add_arguments(parser: argparse.ArgumentParser) -> None:
    copies.accept_folder(parser)


def run(arguments: argparse.Namespace) -> None:
    folder = copies.folder(arguments.folder)
    copies.refuse_originals(folder)
    present = [*copies.found_in(folder)]
    if not present:
        sys.exit(f"There are no lessons in {folder}. Name the folder that has yours.")
    added = copies.add_missing(folder, [source for *_, source in present])
    for name in added:
        print(f"{name}: added.")
    backup = folder / BACKUPS / f"{time.strftime('%Y-%m-%d_%H%M')}_{secrets.token_hex(2)}"
    failures = []
    for path, old, source in sorted(present, key=lambda copy: copy[0].name):
        if copies.is_behind(source):
            new = copies.fresh(source.lesson, source.homework)
            changes = merge(old, source, new)
            try:
                backup.mkdir(parents=True, exist_ok=True)
                write_whole(backup / path.name, path.read_bytes())
                copies.save(new, path)
                print(f"{path.name}: {changes}.")
            except OSError as error:
                failures.append(f"{path.name} is left as it was: {error.strerror}.")
    if added or backup.exists():  # the one last saved must stay so, since `start` opens it
        with suppress(OSError):
            os.utime(present[0][0], ns=(time.time_ns(),) * 2)
    print(f"The old files are in {backup}." if backup.exists() else "No lesson has changed.")
    if failures:
        sys.exit("\n".join(failures))


def merge(old: Notebook, source: Edition, new: Notebook) -> str:
    """Put the learner's work from the old notebook into the new one. Returns what changed."""
    course = {cell["id"]: cell for cell in new["cells"]}
    tasks = {name: new["cells"][i]["id"] for name, i in exercises(statements(code(new))).items()}
    program, ids, own = statements(code(old)), origins(old, source), own_cells(old, source)
    places: dict[str | None, list[Cell]] = {None: []} | {id: [c] for id, c in course.items()}
    vacant, place = {*course} - {*ids}, None
    live, answered, kept = set[int](), set[str](), Counter[str]()
    for i, (cell, id) in enumerate(zip(old["cells"], ids, strict=True)):
        place = id if id in course else place  # their cells follow the last one that survives
        if cell["cell_type"] == "code":
            cell = cell | {"source": FIRST_EDITION_USE.sub("", cell["source"])}
        if i not in own or not cell["source"].strip():
            continue
        functions = [s for s in program if s.cell == i and FUNCTION.search(s.source)]
        defined = {s.defines for s in functions} & EXERCISES.keys()
        answered |= defined
        slots = [slot for name, slot in tasks.items() if name in defined and slot in {id, *vacant}]
        ours = course.get(id)
        if id and ours and (fingerprint(ours) == source.cells[id] or is_answer(ours)):
            slots.insert(0, id)
        if slots:  # theirs takes the place of the course's
            place = slots[0]
            vacant.discard(place)
            places[place][0] = cell | {"id": place}
        elif id is None or defined or is_answer(cell) or "nn.check(" in cell["source"]:
            places[place].append(cell | {"id": secrets.token_hex(4)})
        else:  # the course has changed this cell too, and running both could break the lesson
            places[place].append(quoted(cell))
            kept["quoted below the new text"] += 1
            continue
        live.add(i)
        kept["with answers" if defined or is_answer(cell) else "of other work"] += 1

    # Cells that were merged or split hold their answers elsewhere. A stub would undo those.
    touched = source.cells.keys() - {id for i, id in enumerate(ids) if i not in own}
    spent = [course[slot] for name, slot in tasks.items() if name in answered and slot in touched]
    merged = [
        cell
        for cells in places.values()
        for cell in cells
        if all(cell is not stub for stub in spent)
    ]
    left_behind = [s for s in program if s.cell not in live]
    new["cells"] = [*map(without_notes, with_needs(merged, course, left_behind))]
    new["metadata"] |= {key: old["metadata"][key] for key in {"kernelspec"} & {*old["metadata"]}}

    changed = sum(source.cells.get(id) != fingerprint(cell) for id, cell in course.items())
    report = "1 cell is" if changed == 1 else f"{changed} cells are"
    report += f" new or revised, {len(source.cells.keys() - course)} dropped"
    yours = ", ".join(f"{count} {kind}" for kind, count in kept.items())
    return report + (f". Your cells: {yours}" if yours else "")


def with_needs(cells: list[Cell], course: dict[str, Cell], old: list[Statement]) -> Iterator[Cell]:
    """Yield the cells, and above each of the learner's, any old lines that it now lacks."""
    bound: set[str] = set()
    for cell in cells:
        lines = statements(code({"cells": [cell]}))
        if lines and cell is not course.get(cell["id"]):
            known = bound.union(*(s.sets - s.uses for s in lines))
            lacking = {name for s in lines for name in s.uses} - known
            if missing := needed(lacking, [s for s in old if not s.sets <= bound]):
                text = "\n".join(s.source for s in missing)
                yield new_cell("code", f"# From the earlier edition, for your next cell:\n{text}")
                lines += missing
        yield cell
        bound = bound.union(*(s.sets for s in lines))


def without_notes(cell: Cell) -> Cell:
    """Drop the grey line that says whose code ran, which may not be true of this learner."""
    if "outputs" not in cell:
        return cell
    return cell | {"outputs": [o for o in cell["outputs"] if 'class="nn-note"' not in str(o)]}


def is_answer(cell: Cell) -> bool:
    """Return whether this is one of the empty cells that a lesson leaves for the learner."""
    return "answer" in cell["metadata"].get("tags", [])


def quoted(cell: Cell) -> Cell:
    text = cell["source"]
    if cell["cell_type"] != "markdown":
        fence = "```" + max(re.findall("`+", text), default="")
        text = f"{fence}python\n{text}\n{fence}"
    quote = new_cell("markdown", f"*Your version of a cell from the earlier edition:*\n\n{text}")
    return quote | {key: cell[key] for key in {"attachments"} & {*cell}}


def new_cell(kind: str, source: str) -> Cell:
    cell: Cell = {"cell_type": kind, "id": secrets.token_hex(4), "metadata": {}, "source": source}
    return cell | ({"outputs": [], "execution_count": None} if kind == "code" else {})
