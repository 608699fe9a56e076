"""Runs a cell for worker.js, with the names that it would find in its lesson's notebook."""

import ast
import io
import json
import linecache
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

from nnhelpers.exercises import EXERCISES
from nnhelpers.exercises.answers import choose
from nnhelpers.exercises.checking import assess
from nnhelpers.readers import notebooks

# Each lesson's code cells in order, as pairs: the key of its answer, if any, and its source.
COURSE = json.loads(Path(__file__).with_name("course.json").read_text())
MOST_PRINTED = 20_000  # characters
FILE = "<your code>"
Show = Callable[[str, str], None]


class Printer(io.TextIOBase):
    """Sends printing to the page at once, so that it is there even if the reader presses Stop."""

    def __init__(self, show: Show) -> None:
        self.show, self.room = show, MOST_PRINTED

    def write(self, text: str) -> int:
        if self.room > 0:
            cut = "\n[The rest is not shown.]" * (len(text) >= self.room)
            self.show("printed", text[: self.room] + cut)
        self.room -= len(text)
        return len(text)


def above(key: str, answers: dict[str, str]) -> list[str]:
    """Return the cells above an answer in its lesson, with the reader's answers in their places."""
    cells = takewhile(lambda cell: cell[0] != key, COURSE.get(key.partition("/")[0], []))
    return [answers.get(answer, source) for answer, source in cells]


def as_written(statement: str, cell: str) -> str:
    """Return a function in its cell's own words and at its own lines, which a verdict may quote."""
    with suppress(SyntaxError):
        for node in ast.parse(cell).body:
            if statement.startswith("def ") and ast.unparse(node) == statement:
                return "\n" * (node.lineno - 1) + str(ast.get_source_segment(cell, node))
    return statement


def bind(wanted: set[str], key: str, cells: list[str], answers: dict[str, str]) -> dict[str, Any]:
    """Run just enough of the cells to bind these names. Right answers from before fill gaps."""
    lesson = key.partition("/")[0]
    statements = notebooks.statements(cells)
    program = notebooks.needed(wanted, statements)
    stubs = [statement for statement in statements if statement.stub]
    names = notebooks.run([as_written(s.source, cells[s.cell]) for s in stubs + program], lesson)
    wanted = wanted.union(*(statement.uses for statement in program))
    for earlier in sorted(answers, reverse=True):
        home, _, name = earlier.partition("/")
        if home < lesson and name in (wanted & EXERCISES.keys()) - names.keys():
            theirs = bind({name}, earlier, [*above(earlier, answers), answers[earlier]], answers)
            function, task = theirs.get(name), EXERCISES[name]
            if callable(function) and assess(function, task, thorough=False).usable:
                names[name] = choose(function, task)[0]
    return names


def execute(code: str, file: str, names: dict[str, Any], display: Callable) -> None:
    """Run code, and display the value of each expression that stands alone."""
    linecache.cache[file] = len(code), None, code.splitlines(True), file  # to quote its lines
    for node in ast.parse(code, file).body:
        if not isinstance(node, ast.Expr):
            exec(compile(ast.Module([node], []), file, "exec"), names)
        elif (value := eval(compile(ast.Expression(node.value), file, "eval"), names)) is not None:
            display(value)


def run(request: str, show: Show) -> None:
    key, code, then, answers = map(json.loads(request).get, ("key", "code", "then", "answers"))

    def display(value: object) -> None:
        if type(value).__module__.startswith("nnhelpers.") and hasattr(value, "_repr_html_"):
            show("html", value._repr_html_())
            if getattr(value, "passed", False):
                show("passed", "")
        else:
            print(repr(value))

    show("started", "")
    wanted = {name for statement in notebooks.statements([code, then]) for name in statement.uses}
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        names = bind(wanted, key, above(key, answers), answers)
    with redirect_stdout(Printer(show)) as printer, redirect_stderr(printer):
        try:
            execute(code, FILE, names, display)
            execute(then, "<the check>", names, display)
        except BaseException as error:
            if isinstance(error, ModuleNotFoundError):  # in place of Pyodide's advice to install it
                error.__notes__ = ["This page has only NumPy, nnhelpers and the standard library."]
            if isinstance(error, NameError) and error.name == key.partition("/")[2]:
                error.__notes__ = [f"The check looks for `def {error.name}`. Keep that name."]
            frames = traceback.extract_tb(error.__traceback__)
            theirs = traceback.format_list([f for f in frames if f.filename == FILE][-3:])
            show("error", "".join(theirs + traceback.format_exception_only(error))[:MOST_PRINTED])
