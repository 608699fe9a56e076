"""Try small changes to a suspect line. One that makes the gradient fit is close to proof."""

import ast
import copy
import inspect
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from .helpers import blocks_of, lending
from .program import Program
from .running import Failed
from .tracing import NUMERIC, Line, Site, Statement, Tracer, compiled, leaves, look_up

EFFORT = 5000  # for a line, in expressions worked out. A time limit would make verdicts vary


class Change(NamedTuple):
    old: str
    new: str
    copies: bool  # all that it does is make a new array


def replacements(node: ast.expr, others: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Yield what may have been meant by an expression, and what `_other` may stand for in that."""
    match node:
        case ast.BinOp(left, _, right) | ast.Compare(left, _, [right]):
            two = [f"({ast.unparse(left)})", f"({ast.unparse(right)})"]
            for sign in "+-*/@" if isinstance(node, ast.BinOp) else ["<", ">", "<=", "=="]:
                yield from ((sign.join(order), [""]) for order in (two, two[::-1]))
            yield "_other", two
        case ast.Constant(int(n) | float(n)):
            yield "_other", [*map(str, (n - 1, n + 1, 2 * n, n / 2)), *others]
        case ast.Call(ast.Attribute(_, "sum" | "mean" as name)):
            head, _, tail = ast.unparse(node).rpartition(f".{name}(")
            yield f"{head}.{'mean' if name == 'sum' else 'sum'}({tail}", [""]
        case ast.Call(function, [left, right], []):
            yield ast.unparse(ast.Call(function, [right, left], [])), [""]
        case _ if ast.unparse(node) in others:
            yield "_other", others
    yield from ((form.format(ast.unparse(node)), [""]) for form in ("-({})", "({}).T"))


def additions(node: ast.expr, others: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Yield the expression with one more term or factor."""
    forms = "{} * _other", "{} + _other", "{} / _other", "{} - _other", "_other - {}"
    for form in *forms, "{} @ _other", "{} @ _other.T", "_other @ {}", "_other.T @ {}":
        yield form.format(f"({ast.unparse(node)})"), [*others, "1", "2"]


def worked_out(scope: dict, most: int, text: str, other: str = "") -> Any:
    """Return an expression's value. No array of the author's may get out, to be changed later."""
    scope["_other"] = other and copy.copy(eval(compiled(other), scope))
    value = eval(compiled(text), scope)
    if size_of(value) > most or (isinstance(value, int) and abs(value) > most):
        raise OverflowError  # what feeds on itself in a loop would soon fill the memory
    return copy.copy(value)


def size_of(value: Any) -> int:
    return sum(getattr(leaf, "size", 1) for _, leaf in leaves(value))


@contextmanager
def opened(statement: Statement, namespace: dict, work_out: Callable) -> Iterator[ast.expr]:
    """For the length of a block, have work_out(variables) stand in for a statement's expression."""
    nodes: list[Any] = list(ast.walk(tree := ast.parse(statement.source)))
    node: Any = [n for n in nodes if isinstance(n, ast.stmt) and n.lineno == statement.line[0]][-1]
    value = node.value
    if hasattr(node, "op"):  # `x += y` becomes `x = x + y`, so that its sign can be changed too
        value = ast.copy_location(ast.BinOp(node.target, node.op, value), node)
        node.__class__, node.targets = ast.Assign, [node.target]
    # The old expression stays in sight, or a nested function would lose the names that it shares.
    node.value = parsed(f"_work_out(locals()) if True else ({ast.unparse(value)})")
    blocks = {code.co_qualname: code for code in blocks_of(compile(tree, "<repair>", "exec"))}
    name = next(n for n, code in blocks.items() if "_work_out" in code.co_names).split(".<")[0]
    function = inspect.unwrap(eval(name, namespace))
    original, function.__code__ = function.__code__, blocks[name]
    try:
        with lending(namespace, {"_work_out": work_out}):
            yield value
    finally:
        function.__code__ = original


def changes(value: ast.expr, line: Line, others: list[str], scope: dict) -> Iterator[tuple]:
    """Yield the changed expression, what `_other` is in it, the old piece and the new."""
    whole, last = ast.unparse(value).encode(), line.number + line.text.count("\n")
    pairs: Any = zip(ast.walk(value), ast.walk(parsed(whole.decode())), strict=True)
    pieces = [n for o, n in pairs if isinstance(n, ast.expr) and line.number <= o.lineno <= last]
    for edits in replacements, additions:
        for piece in pieces:
            before, after = whole[: piece.col_offset], whole[piece.end_col_offset :]
            now = look_up(old := ast.unparse(piece), (scope,))  # None if it fails
            fellows = [] if isinstance(now, int) and edits is additions else others  # stay small
            for new, fillings in edits(piece, fellows) if isinstance(now, NUMERIC | None) else ():
                text = f"{before.decode()}({new}){after.decode()}"
                yield from ((text, other, old, new) for other in fillings)


def repair(program: Program, site: Site, fits: Callable[[], bool], search: bool) -> Change | None:
    """Return a change to a line that makes `fits()` true. Without `search`, try only a copy."""
    ran: list[tuple[Statement, dict]] = []
    with suppress(Failed):
        Tracer().walk(
            lambda: program.cost_and_gradient(program.point),
            lambda statement, role, scope, _=None: ran.append((statement, scope[0])),
        )
    if any(statement.line.text.startswith("while") for statement, _ in ran):
        return None  # a change might keep it going for ever
    namespace, scopes, trial = dict(ran)[site.statement], list[dict](), list[str]()
    size = size_of([program.point, program.arguments])
    most = 10_000 + 10 * size  # numbers in a value

    def work_out(variables: dict) -> Any:
        if len(trial) == 1:  # keep the variables at the line's first pass and its last
            scopes[1:] = [namespace | variables]
        return worked_out(namespace | variables, most, *trial)

    with opened(site.statement, namespace, work_out) as value:
        trial[:] = [ast.unparse(value)]
        if fits():  # as it stands, but for making a new array. This also fills `scopes`
            return as_written(site, value, trial[0], trial[0], trial[0])
        ends, seen = scopes[:], set()
        near = [s for s, _ in ran if s.line.function == site.line.function]
        names = dict.fromkeys(name for s in near for name in s.reads + s.writes)
        names |= dict.fromkeys(ends[0].keys() - namespace.keys())
        values = {name: look_up(name, (ends[-1],)) for name in sorted(names)}
        others = [name for name, v in values.items() if isinstance(v, NUMERIC)]
        effort, run = EFFORT, 10 + len(ran) // 8 + size // 100
        for text, other, old, new in changes(value, site.line, others, ends[-1]) if search else ():
            if (effort := effort - 1 - size // 1000) < run:
                break
            with suppress(Exception):  # most changes fail here, which costs less than a run
                result = pickle.dumps([worked_out(scope, most, text, other) for scope in ends])
                if result not in seen:
                    seen.add(result)
                    trial[:], effort = [text, other], effort - run
                    if fits():
                        new, text = (tidy(t.replace("_other", f"({other})")) for t in (new, text))
                        return as_written(site, value, old, new, text)
    return None


def as_written(site: Site, value: ast.expr, old: str, new: str, mended: str) -> Change:
    """Put a change so that it can be typed as it stands. `mended` is the whole new expression."""
    whole = ast.unparse(value)
    if whole.count(old) > 1 or whole.replace(old, new) != mended:  # it needs brackets, say
        old, new = whole, mended
    if site.statement.updates and isinstance(value, ast.BinOp) and old == whole:
        return Change(site.line.text, f"{ast.unparse(value.left)} = {new}", old == new)
    return Change(old, f"np.copy({old})" if old == new else new, old == new)


def tidy(text: str) -> str:
    return ast.unparse(parsed(text))


def parsed(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body
