"""Make mechanical slips in right networks, and measure how often `nn.debug` finds the line.

    uv run python tests/checker/slips.py [NETWORK ...] [--every N] [--misses] [--no-repairs]

networks/README.md says what a network's module must hold.
"""

import argparse
import ast
import copy
import itertools
import linecache
import sys
import time
import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np

import nnhelpers as nn
from nnhelpers.checker import repairs
from nnhelpers.checker.tracing import leaves

HERE = Path(__file__).parent
GROUPS = {group: sorted((HERE / group).glob("*.py")) for group in ("networks", "unseen")}
OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add, ast.Div],
    ast.Div: [ast.Mult],
    ast.MatMult: [ast.Mult],
}
COMPARISONS = {
    ast.Gt: ast.Lt,
    ast.Lt: ast.Gt,
    ast.GtE: ast.LtE,
    ast.LtE: ast.GtE,
    ast.Eq: ast.NotEq,
}
METHODS = {"sum": "mean", "mean": "sum"}
FILES = itertools.count()


class Slip(NamedTuple):
    source: str
    line: str  # the changed line
    case: tuple
    crashes: bool  # it raises, or its gradient has the wrong shape


def load(source):
    """Run a module's source as a notebook runs a cell, and return its names."""
    name = f"<cell {next(FILES)}>"
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    names = {"__name__": "__main__"}
    exec(compile(source, name, "exec"), names)
    return names


def edited(node, **fields):
    node = copy.copy(node)
    vars(node).update(fields)
    return node


def variants(node, names):
    """Yield what a tired person might have typed in place of a node."""
    if isinstance(node, ast.BinOp | ast.AugAssign):
        yield from (edited(node, op=op()) for op in OPERATORS.get(type(node.op), []))
    match node:
        case ast.BinOp(left, op, right):  # a forgotten term or factor, or the wrong order
            yield from (left, right)
            if isinstance(op, ast.Sub | ast.Div | ast.MatMult):
                yield edited(node, left=right, right=left)
        case ast.AugAssign(target, _, value):
            yield ast.Assign([target], value, lineno=0)
        case ast.UnaryOp(ast.USub(), operand) | ast.Attribute(operand, "T"):
            yield operand
        case ast.Attribute(_, method) if method in METHODS:
            yield edited(node, attr=METHODS[method])
        case ast.Compare(_, [op]) if type(op) in COMPARISONS:
            yield edited(node, ops=[COMPARISONS[type(op)]()])
        case ast.Constant(value) if type(value) in (int, float):
            yield ast.Constant({0: 1, 1: 0, 2: 1}.get(value, 2 * value))
        case ast.Slice(ast.Constant(1), None):
            yield ast.Slice(upper=ast.Constant(-1))
        case ast.Name(name, ast.Load()):  # another variable of the same shape
            yield from (ast.Name(other) for other in names.get(name, [])[:2])


def look_alikes(case):
    """Return, for each function, each of its arrays' names with the others of the same shape."""
    found = {}

    def note(frame, event, _):
        if event == "return" and frame.f_code.co_filename.startswith("<cell"):
            shapes = {k: v.shape for k, v in frame.f_locals.items() if isinstance(v, np.ndarray)}
            found[frame.f_code.co_name] = {
                name: [other for other in shapes if other != name and shapes[other] == shape]
                for name, shape in shapes.items()
            }

    before = sys.getprofile()
    sys.setprofile(note)
    try:
        outcome(case)
    finally:
        sys.setprofile(before)
    return found


def outcome(case):
    """Return the cost, and the gradient's arrays for the parameters."""
    function, *arguments = case
    if callable(function):
        J, gradient = function(*copy.deepcopy(arguments))
    else:
        J, gradient = (f(*copy.deepcopy(arguments)) for f in function)
    if isinstance(gradient, dict):
        gradient = [gradient.get(f"d{key}", gradient.get(key)) for key in arguments[0]]
    return J, [np.array(leaf, float) for _, leaf in leaves(gradient)]


def edits(source, alike):
    """Yield the source with one slip in one line of its backward pass, and that line."""
    lines, backward, inside = source.splitlines(), set(), False
    for number, line in enumerate(lines, start=1):
        inside = {"# backward": True, "# end": False, "def case():": False}.get(
            line.strip(), inside
        )
        if inside:
            backward.add(number)
    for function in ast.walk(ast.parse(source)):
        for statement in ast.walk(function) if isinstance(function, ast.FunctionDef) else ():
            if not isinstance(statement, ast.Assign | ast.AugAssign | ast.Return | ast.Expr):
                continue
            for node in ast.walk(statement):
                number = getattr(node, "lineno", None)
                if number not in backward or number != node.end_lineno:
                    continue
                old = lines[number - 1].encode()
                before, after = old[: node.col_offset].decode(), old[node.end_col_offset :].decode()
                for variant in variants(node, alike.get(function.name, {})):
                    text = ast.unparse(variant)
                    if isinstance(variant, ast.BinOp | ast.Compare | ast.UnaryOp | ast.IfExp):
                        text = f"({text})"
                    line = before + text + after
                    yield "\n".join([*lines[: number - 1], line, *lines[number:]]), line.strip()


def slips(path, rng=None):
    """Yield each different slip that changes the gradient, and leaves the cost alone."""
    source = path.read_text("utf-8")
    case = load(source)["case"]()
    J, right = outcome(case)
    changes = list(dict(edits(source, look_alikes(case))).items())
    for changed, line in rng.sample(changes, len(changes)) if rng else changes:
        with warnings.catch_warnings(action="ignore"):
            case = load(changed)["case"]()
            try:
                cost, gradient = outcome(case)
            except Exception:
                yield Slip(changed, line, case, True)
                continue
        if [g.shape for g in gradient] != [g.shape for g in right]:
            if [g.size for g in gradient] != [g.size for g in right]:
                yield Slip(changed, line, case, True)
        elif cost == J and not all(
            np.allclose(a, b, 1e-7, 1e-10) for a, b in zip(gradient, right, strict=True)
        ):
            yield Slip(changed, line, case, False)


def place(slip, verdict):
    """Return where the changed line comes among the suspects: 0, 1, 2, or 3 if it is absent."""
    found = [slip.line in map(str.strip, text.splitlines()) for text in verdict.lines]
    return found.index(True) if any(found) else 3


def report(label, rows):
    for crashes, kind in (False, "wrong numbers"), (True, "errors"):
        if chosen := [row[1:] for row in rows if row[0] == crashes]:
            passed, places, seconds = np.transpose(chosen)
            print(
                f"{label:<18} {kind:<13} {len(chosen):4} slips, {passed.sum():.0f} passed, "
                f"first {np.mean(places == 0):4.0%}, among three {np.mean(places < 3):4.0%}, "
                f"CPU median {np.median(seconds):.2f} s, most {seconds.max():.2f} s"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", help="networks to try; all if none is given")
    parser.add_argument("--every", type=int, default=1, help="try only every Nth slip")
    parser.add_argument("--misses", action="store_true", help="list slips that were not first")
    parser.add_argument("--no-repairs", action="store_true", help="rank by the clues alone")
    options = parser.parse_args()
    if options.no_repairs:
        repairs.EFFORT = 0
    for group, paths in GROUPS.items():
        everything = []
        for path in paths:
            if options.names and not {path.stem, group} & set(options.names):
                continue
            verdict, rows = nn.debug(*load(path.read_text("utf-8"))["case"]()), []
            if not verdict:
                print(f"{path.stem} is right, and DID NOT PASS:\n{verdict}")
            for slip in itertools.islice(slips(path), 0, None, options.every):
                started = time.process_time()
                verdict = nn.debug(*slip.case)
                seconds = time.process_time() - started
                rows.append((slip.crashes, verdict.passed, place(slip, verdict), seconds))
                if options.misses and rows[-1][2]:
                    said = verdict.lines[0] if verdict.lines else str(verdict)
                    print(
                        f"  {rows[-1][2]} {slip.line}   <>   {said[:90]} {verdict.mistakes or ''}"
                    )
            report(path.stem, rows)
            everything += rows
        report(f"ALL {group}", everything)


if __name__ == "__main__":
    main()
