"""Watch someone's function line by line: note each value that it makes, or change one mid-run."""

import ast
import functools
import inspect
import linecache
import sys
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, NamedTuple

import numpy as np

# Nothing in this package, among the installed packages or in Python itself is the author's.
LIBRARIES = tuple(
    str(folder / "_")[:-1]
    for folder in (
        Path(__file__).parents[1],
        Path(np.__file__).parents[1],
        Path(ast.__file__).parent,
    )
)
NUMERIC = np.ndarray | np.number | float | int
OPERATIONS = ast.BinOp, ast.UnaryOp, ast.Compare, ast.Call, ast.AugAssign
HARMLESS = {"str", "int", "len", "range", "list", "np.arange"}  # calls that may be made twice


class Line(NamedTuple):
    """A line of the author's source, or all the lines of one long statement."""

    number: int
    text: str
    function: str


@dataclass(eq=False)
class Statement:
    """What a statement sets and reads: names, and places such as `grads["W1"]` or `self.z`."""

    line: Line
    writes: list[str]
    reads: list[str]
    updates: bool  # as `+=` and `np.add.at` do
    items: list[Line]  # where each item is, if it spells out a long list or dict
    operations: int  # how much it does, in operators and calls
    after_unused: bool  # it comes just after a name is set that the function never reads
    source: str  # the text of its cell or file


class Site(NamedTuple):
    """One value at one statement. A loop passes through a site many times."""

    statement: Statement
    role: str  # "writes", "reads", "passes" (to a helper) or "returns"
    name: str
    item: int  # which of the arrays, if the name holds several

    @property
    def line(self) -> Line:
        whole, items = self.statement.line, self.statement.items
        listed = self.role in ("writes", "returns") and len(items) > max(1, self.item)
        return items[self.item] if listed and len(self.statement.writes) < 2 else whole


@dataclass
class Place:
    """Where a value lives in a running function, so that it can be changed there."""

    scope: tuple[dict, Any]  # the function's globals and locals
    name: str
    value: Any
    changed: Any  # the array that holds it, if the statement changed one and did not make one
    undo: list[tuple[np.ndarray, np.ndarray]]

    def set(self, value: np.ndarray, rebind: bool = False) -> None:
        """Change the value: under all its names, or with `rebind` under this one alone."""
        with suppress(Exception):  # a read-only array, or a number with no name, stays as it is
            if isinstance(self.value, np.ndarray) and not rebind:
                self.undo.append((self.value, self.value.copy()))
                self.value[...] = value
            else:
                new = np.empty_like(self.value)
                new[...] = value
                exec(f"{self.name} = _new", self.scope[0] | {"_new": new[()]}, self.scope[1])


def leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Yield the path and value of everything inside nested lists, tuples and dicts."""
    if isinstance(value, dict | list | tuple) and path.count("[") < 6:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, f"{path}[{key!r}]")
    else:
        yield path, value


def places(node: ast.AST) -> Iterator[str]:
    """Yield the names and places in an expression that can be looked up with no side effect."""
    root = node
    while isinstance(root, ast.Attribute | ast.Subscript):
        root = root.value
    calls = {ast.unparse(call.func) for call in ast.walk(node) if isinstance(call, ast.Call)}
    if isinstance(root, ast.Name) and calls <= HARMLESS:
        yield ast.unparse(node)
    else:
        for child in ast.iter_child_nodes(node):
            called = isinstance(node, ast.Call) and child is node.func
            yield from places(getattr(child, "value", child) if called else child)


def targets(node: ast.AST) -> list[ast.expr]:
    """Return what a statement changes."""
    match node:
        case ast.Assign():
            return node.targets
        case ast.AugAssign() | ast.AnnAssign():
            return [node.target]
        case ast.Expr(ast.Call(ast.Attribute(owner, method), arguments, keywords)):
            if method in ("append", "insert", "extend", "update", "fill"):
                return [owner]
            outs = [keyword.value for keyword in keywords if keyword.arg == "out"]
            return arguments[:1] if method in ("at", "copyto", "putmask") else outs
    return []


@functools.lru_cache(256)
def statements(source: str, name: str, first: int) -> dict[int, Statement]:
    """Return the statement on each line of a function, or none if the source is not its own."""
    lines = source.split("\n")
    found: dict[int, Statement] = {}

    def line(node: Any) -> Line:
        last = node.lineno if isinstance(getattr(node, "body", None), list) else node.end_lineno
        text = textwrap.dedent("\n".join(lines[node.lineno - 1 : last])).strip()
        return Line(node.lineno, text, name)

    for function in ast.walk(ast.parse(source)):
        body: list[Any] = []
        if isinstance(function, ast.Lambda) and (name, first) == ("<lambda>", function.lineno):
            body = [ast.copy_location(ast.Return(function.body), function.body)]
        elif isinstance(function, ast.FunctionDef) and name == function.name:
            start = min([function.lineno, *(node.lineno for node in function.decorator_list)])
            body = [n for n in ast.walk(function) if isinstance(n, ast.stmt) and start == first]
        idle = unused(function) if body else []
        for node in body:  # outer statements come first, and inner ones take their own lines
            value, span = getattr(node, "value", None), range(node.lineno, node.end_lineno + 1)
            writes = [place for target in targets(node) for place in places(target)]
            reads = list(dict.fromkeys(places(value))) if value else []
            statement = Statement(
                line(node),
                writes,
                reads,
                isinstance(node, ast.AugAssign | ast.Expr),
                [line(item) for item in items(value) if len(span) > 1],
                sum(isinstance(n, OPERATIONS) for n in ast.walk(node)) if value else 0,
                any(0 < node.lineno - number < 3 for number in idle),
                source,
            )
            found |= dict.fromkeys(span, statement)
    return found


def unused(function: ast.AST) -> list[int]:
    """Return the lines on which a function is given, or sets, a name that it never reads."""
    nodes: list[Any] = [n for n in ast.walk(function) if isinstance(n, ast.Name | ast.arg)]
    read = {n.id for n in nodes if isinstance(getattr(n, "ctx", None), ast.Load)} | {"_", "self"}
    return [n.lineno for n in nodes if (getattr(n, "id", None) or n.arg) not in read]


def items(node: Any) -> list[ast.expr]:
    """Return the expressions inside nested lists, tuples and dicts, in the order of `leaves`."""
    if isinstance(node, ast.Dict | ast.List | ast.Tuple):
        inside = node.values if isinstance(node, ast.Dict) else node.elts
        return [item for child in inside for item in items(child)]
    return [node] if node else []


@functools.lru_cache(4096)
def compiled(name: str) -> CodeType:
    return compile(name, "<place>", "eval")


@functools.lru_cache(4096)
def container(name: str) -> str:
    """Return `d` for `d[cache["z"] < 0]`."""
    return ast.unparse(next(ast.iter_child_nodes(ast.parse(name, mode="eval").body)))


def look_up(name: str, scope: tuple) -> Any:
    with suppress(Exception):
        return eval(compiled(name), *scope)


class Tracer:
    """Runs a function, and calls `watch(site, visit, place)` for the values that pass through it.

    `watch` may change a value. Such changes are undone when the run ends, since the value may be
    the author's own data. If it returns a function, that is called when the statement is over.
    """

    def __init__(self) -> None:
        self.sources: dict[tuple[str, str, int], dict[int, Statement]] = {}

    def source(self, frame: FrameType) -> dict[int, Statement]:
        code = frame.f_code
        if code.co_filename.startswith(LIBRARIES) or code.co_flags & inspect.CO_GENERATOR:
            return {}
        if (key := (code.co_filename, code.co_name, code.co_firstlineno)) not in self.sources:
            self.sources[key] = {}
            linecache.checkcache(code.co_filename)
            with suppress(SyntaxError):
                text = "".join(linecache.getlines(code.co_filename, frame.f_globals))
                self.sources[key] = statements(text, code.co_name, code.co_firstlineno)
        return self.sources[key]

    def stop(self) -> None:
        """Let the rest of this run go at full speed."""
        sys.settrace(None)

    def run(self, function: Callable, watch: Callable, wanted: set | None = None) -> Any:
        """Return function(). `wanted` may list the only (statement, role) pairs to watch."""
        visits: Counter[tuple] = Counter()
        undo: list[tuple[np.ndarray, np.ndarray]] = []

        def show(statement: Statement, role: str, scope: tuple, given: Any = None) -> list:
            if wanted is not None and (statement, role) not in wanted:
                return []
            afterwards = []
            names = {"writes": statement.writes, "reads": statement.reads, "returns": [""]}
            for name in names.get(role, given):
                visit = visits[statement, role, name] = visits[statement, role, name] + 1
                label, whole, changed = name, look_up(name, scope) if name else given, None
                if role == "writes" and name.endswith("]"):
                    changed = look_up(outer := container(name), scope)
                    if isinstance(changed, np.ndarray) and not np.may_share_memory(changed, whole):
                        label, whole = outer, changed  # `d[rows, y]` is a copy, so take all of `d`
                if not isinstance(changed, np.ndarray):
                    updated = role == "writes" and statement.updates
                    changed = whole if updated and isinstance(whole, np.ndarray) else None
                for item, (path, value) in enumerate(leaves(whole)):
                    if path and role in ("reads", "passes"):
                        break
                    if isinstance(value, NUMERIC):
                        place = Place(scope, label + path, value, changed, undo)
                        afterwards.append(watch(Site(statement, role, name, item), visit, place))
            return list(filter(None, afterwards))

        try:
            return self.walk(function, show)
        finally:
            for array, saved in reversed(undo):
                with suppress(ValueError):
                    array[...] = saved

    def walk(self, function: Callable, show: Callable) -> Any:
        """Return function(), calling show(statement, role, scope, given) around each statement."""
        running: list[Statement | None] = [None]  # the current statement of each of their frames

        def enter(frame: FrameType, event: str, _: Any) -> Callable | None:
            if not (source := self.source(frame)):
                return None
            if running[-1]:
                parameters = frame.f_code.co_varnames[: frame.f_code.co_argcount]
                show(running[-1], "passes", (frame.f_globals, frame.f_locals), parameters)
            running.append(None)
            afterwards: list[Callable] = []
            raised = False

            def step(frame: FrameType, event: str, result: Any) -> Callable:
                nonlocal afterwards, raised
                done, following = running[-1], source.get(frame.f_lineno)
                if event == "return" or (event == "line" and following is not done):
                    scope = frame.f_globals, frame.f_locals  # asking twice would undo a change
                    for action in afterwards or ():
                        action()
                    if done and not raised:
                        show(done, "writes", scope)
                    if event == "return":
                        running.pop()
                        if done and not raised:
                            show(done, "returns", scope, result)
                    else:
                        running[-1] = following
                        afterwards = show(following, "reads", scope) if following else []
                raised = event == "exception" and not issubclass(result[0], StopIteration)
                return step

            return step

        theirs = sys.gettrace()  # a debugger's, or coverage's
        sys.settrace(enter)
        try:
            return function()
        finally:
            sys.settrace(theirs)
