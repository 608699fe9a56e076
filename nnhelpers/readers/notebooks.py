"""Read a learner's answers, and what they need, out of a notebook. Only `run` runs any code."""

import ast
import json
import linecache
import re
import symtable
import textwrap
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

Notebook = dict[str, Any]
Cell = dict[str, Any]
LARGEST = 100 * 2**20  # bytes; a lesson is under 2 MB
MAGIC = re.compile(r"^([ \t]*)(?:%time |(?:\w+ *= *)?[%!?].*|[\w.]+\?+$)", re.M)
FIRST_EDITION_USE = re.compile(r"^(\w+) *= *nn\.use\(\1\).*\n?", re.M)
IN_PLACE = {"append", "extend", "insert", "update", "fill"}


class Statement(NamedTuple):
    """One top-level statement of a code cell."""

    source: str
    cell: int
    sets: set[str]  # the names that it binds, or whose value it changes
    uses: set[str]
    defines: str = ""  # the name in its `def`, `class` or plain assignment
    stub: bool = False


def read_notebook(path: Path) -> Notebook:
    """Return a notebook in which each cell has an id, metadata, and one string as its source.

    This is json and not nbformat.read, which takes a second to import: every lesson would wait.
    """
    if not path.is_file() or path.stat().st_size > LARGEST:
        raise ValueError(f"it is not a file of at most {LARGEST >> 20} MB")
    try:
        notebook = json.loads(path.read_bytes())  # given bytes, json knows BOMs and UTF-16
        notebook["metadata"] = {**notebook.get("metadata", {})}
        for cell in notebook["cells"]:
            cell["cell_type"], cell["id"] = str(cell["cell_type"]), str(cell.get("id", ""))
            cell["source"] = "".join(cell["source"]).replace("\r\n", "\n")
            cell["metadata"] = {**cell.get("metadata", {})}
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8 text, as Jupyter saves a notebook") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ValueError("it is damaged, or is not a Jupyter notebook") from None
    return notebook


def code(notebook: Notebook) -> list[str]:
    """Return the source of every cell, with "" for those that are not code."""
    return [cell["source"] if cell["cell_type"] == "code" else "" for cell in notebook["cells"]]


def statements(sources: Iterable[str]) -> list[Statement]:
    """Split cells into statements. A cell that Python cannot read stays whole, to fail if run."""
    found = []
    for cell, source in enumerate(sources):
        source = FIRST_EDITION_USE.sub("", source)
        plain = MAGIC.sub(lambda m: m[1] if m[0].lstrip() == "%time " else m[1] + "pass", source)
        for text in source, plain, textwrap.dedent(plain):
            try:
                with warnings.catch_warnings(action="ignore"):  # such as of "\d" in a string
                    found += [_statement(node, cell) for node in ast.parse(text).body]
                break
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                continue
        else:
            names = re.findall(r"^\s*(?:def|class) +(\w+)", source, re.M)
            found += [Statement(plain, cell, {name}, set(), name) for name in names]
    return found


def _statement(node: ast.stmt, cell: int) -> Statement:
    source = ast.unparse(node)
    top = symtable.symtable(source, "cell", "exec")
    sets = {s.get_name() for s in top.get_symbols() if s.is_assigned() or s.is_imported()}
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            stub = all(map(_does_nothing, node.body))
            return Statement(source, cell, {name}, _globals(top), name, stub)
        case ast.Assign([ast.Name(name)]):
            return Statement(source, cell, {name}, _globals(top), name)
        case ast.ImportFrom(names=[ast.alias("*")]):
            sets = {"*"}
    for part in ast.walk(node):
        match part:  # W[0] = 1, Node.log = log and rows.append(row) all change what a name holds
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                sets |= set(re.findall(r"^\w+", ast.unparse(part)))
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), method))) if method in IN_PLACE:
                sets.add(name)
    return Statement(source, cell, sets, _globals(top))


def _globals(scope: symtable.SymbolTable) -> set[str]:
    names = {s.get_name() for s in scope.get_symbols() if s.is_referenced() and s.is_global()}
    return names.union(*map(_globals, scope.get_children()))


def _does_nothing(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()):  # a docstring, or `...`
            return True
    return False


def exercises(program: Sequence[Statement]) -> dict[str, int]:
    """Return the exercises of an untouched lesson, each with the number of its cell."""
    checks = {(s.cell, *re.findall(r"^nn\.check\((\w+)", s.source)) for s in program}
    return {s.defines: s.cell for s in program if (s.cell, s.defines) in checks}


def needed(names: set[str], program: Sequence[Statement]) -> list[Statement]:
    """Return the statements that give these names their values, and all that those use in turn."""
    names, size = {"*", *names}, 0
    while size < len(names):
        size, chosen = len(names), [s for s in program if s.sets & names and not s.stub]
        names = names.union(*(s.uses for s in chosen))
    return sorted(chosen, key=lambda s: "*" not in s.sets)  # so that a star hides no answer


def attempts(name: str, program: Sequence[Statement], cells: set[int]) -> list[list[str]]:
    """Return short programs for each definition of `name` in these cells, the last one first.

    Names keep the values that they had in its cell, since a later loop may reuse a helper's name.
    If these cells set them again further down, as in mending a helper, that is a second program.
    """
    own = [s for s in program if s.defines == name and s.cell in cells and not s.stub]
    own.sort(key=lambda s: not s.source.startswith(f"{name} = "))  # a `def` before an assignment
    found = []
    for attempt in reversed(own):
        rivals = [s for s in program if name in s.sets and not s.source.startswith(f"{name}.")]
        keep = rivals.index(attempt)  # `f = np.vectorize(f)` needs the f before it
        rivals = rivals[keep + 1 :] + (rivals[:keep] if name not in attempt.uses else [])
        rest = [s for s in program if s is attempt or s not in rivals]
        bound = {n for s in rest if s.cell <= attempt.cell and not s.stub for n in s.sets} - {"*"}
        for later in set(), cells:
            kept = [
                s for s in rest if s.cell <= attempt.cell or s.cell in later or not s.sets & bound
            ]
            if (sources := [s.source for s in needed({name}, kept)]) not in found:
                found.append(sources)
    return found


def run(sources: Sequence[str], label: str) -> dict[str, Any]:
    """Run a program from `attempts`, and return its names. An error costs one statement."""
    names: dict[str, Any] = {"__name__": "__main__"}
    for source in "import numpy as np, nnhelpers as nn", *sources:
        file = f"{label}#{hash(source) % 2**32:x}"
        linecache.cache[file] = len(source), None, source.splitlines(True), file  # for tracebacks
        try:
            exec(compile(source, file, "exec"), names)
        except (Exception, SystemExit):
            continue
    return names
