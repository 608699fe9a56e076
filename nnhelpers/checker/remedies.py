"""Small changes to a learner's source that might cure an error. Only one that works is advised."""

import ast
import inspect
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from types import FunctionType
from typing import Any, NamedTuple

from .helpers import own_functions
from .verdict import Finding

ENTRYWISE = "`{}` is a matrix product, but this one goes entry by entry. That is `*`."
MATRIX = "`{}` multiplies entry by entry, but this is a matrix product. That is `@`."
TRANSPOSE = "In `{}`, there is a `.T` too many or too few. Write the shapes down to see where."
BIASES = "`{}` still holds the biases here. Leave them out: they come first."
OUTER = "The arguments of `{}` are the wrong way round, which transposes the result."
ITEM = "`{}` picks the wrong item. The one that you need is next to it."
ROW = "`{}` is a flat vector, where a batch of one row is due. A slice such as `[i : i + 1]` is."
COLUMN = "`{}` is a column. To add it to every row, take it as a flat vector, with `[:, 0]`."
PRODUCT = "Python reads `{}` as a call. It needs a `*` wherever mathematics leaves one out."
POWER = "In `{}`, `^` is not a power. Python's is `**`, and e to the power x is `np.exp(x)`."
EULER = "Python does not know the number `{}`. e to the power x is `np.exp(x)`."
KEEP = "`{}` is a flat vector, which NumPy lines up with a row. `keepdims=True` keeps a column."
SHAPE = "`{}` needs its shape as one argument, in brackets of its own: `(rows, columns)`."
APPEND = "`{}` changes the list and returns None, so call it without assigning its result."
ACROSS = "`{}` picks by row, and you need columns. Their index comes second, after `:,`."
AXIS = "`{}` takes in the whole array. It needs an `axis`."
COUNT = "`{}` is never set. Count the examples first, with `len`."
ONE_NUMBER = "NumPy no longer lets `{}` turn an array into a number. Use the array's `.item()`."
RAGGED = "NumPy no longer lets `{}` hold arrays of different shapes. Keep them in a plain list."
EARLY_RETURN = (
    "This `return` is inside the loop, so the loop stops after its first round. Line it up with "
    "the `for`, and do the same for anything else that belongs after the loop."
)
MISTAKES = {ROW: "row-for-batch", PRODUCT: "product-as-call"}
MISTAKES |= {ONE_NUMBER: "removed-call", RAGGED: "removed-call"}


class Edit(NamedTuple):
    node: Any
    text: str  # what takes its place
    advice: str


def edits(node: ast.AST, function: FunctionType) -> Iterator[tuple[str, str]]:
    """Yield what a learner may have meant by one expression, with the advice if they did."""
    match node:
        case (
            ast.BinOp(left, ast.MatMult(), right)
            | ast.Call(ast.Attribute(_, "dot" | "matmul"), [left, right])
            | ast.Call(ast.Attribute(left, "dot"), [right])
        ):
            a, b = bracketed(left, right)
            yield f"{a} * {b}", ENTRYWISE
            yield from ((f"{a}{s} @ {b}{t}", TRANSPOSE) for s, t in ((".T", ""), ("", ".T")))
            yield from ((text, BIASES) for text in (f"{a} @ {b}[:, 1:]", f"{a} @ {b}[1:]"))
        case ast.BinOp(left, ast.Mult(), right):
            a, b = bracketed(left, right)
            yield from ((f"{a} @ {b}{t}", MATRIX) for t in ("", ".T"))
        case ast.BinOp(op=ast.BitXor()):
            yield re.sub(r"(?<![.\w])e\b", "np.e", ast.unparse(node)).replace("^", "**"), POWER
        case ast.Call(ast.Attribute(_, "outer") as outer, [left, right]):
            yield f"{ast.unparse(outer)}({', '.join(bracketed(right, left))})", OUTER
        case ast.Call(
            ast.Attribute(_, "sum" | "mean" | "max"), _, [ast.keyword("axis")]
        ) | ast.Call(ast.Attribute(_, "sum" | "mean" | "max"), [*_, ast.Constant(1)], []):
            yield f"{ast.unparse(node)[:-1]}, keepdims=True)", KEEP
        case ast.Call(ast.Attribute(_, "sum" | "mean" | "max" | "argmax"), keywords=[]):
            comma = ", " if node.args else ""
            yield from ((f"{ast.unparse(node)[:-1]}{comma}axis={i})", AXIS) for i in (1, 0))
        case ast.Call(ast.Attribute(_, "zeros" | "ones" | "empty") as make, [rows, columns]):
            yield f"{ast.unparse(make)}(({', '.join(bracketed(rows, columns))}))", SHAPE
        case ast.Call(ast.Attribute(items, "append"), [item]):
            yield "{} + [{}]".format(*bracketed(items, item)), APPEND
        case ast.Call(ast.Name("float"), [array]):
            yield f"np.asarray({ast.unparse(array)}).item()", ONE_NUMBER
        case ast.Call(ast.Attribute(_, "array" | "asarray"), [ast.List() | ast.Tuple() as items]):
            yield ast.unparse(items), RAGGED
        case ast.Call(left, [right]) if not is_function(left, function):
            yield " * ".join(bracketed(left, right)), PRODUCT
        case ast.Subscript(value, index, ast.Load()):
            (a,), i = bracketed(value), ast.unparse(index)
            if i in ("0", "1:"):
                yield f"{a}[:, {i}]", ACROSS
            if re.fullmatch(r"-?\d", i):
                yield from ((f"{a}[{int(i) + step}]", ITEM) for step in (-1, 1))
            elif isinstance(index, ast.Name):
                yield from ((f"{a}[[{i}]]", ROW), (f"{a}[{i}][1:]", BIASES))
            elif re.fullmatch(r"\(?:, (0?:1|\[0\])\)?", i):
                yield f"{a}[:, 0]", COLUMN
        case ast.Name("e" | "m" as name, ast.Load()) if is_unset(name, function):
            for argument in function.__code__.co_varnames[: function.__code__.co_argcount]:
                yield ("np.e", EULER) if name == "e" else (f"len({argument})", COUNT)


def bracketed(*nodes: ast.AST) -> list[str]:
    return [f"({ast.unparse(node)})" for node in nodes]


def is_function(node: ast.AST, function: FunctionType) -> bool:
    local = isinstance(node, ast.Name) and node.id in function.__code__.co_varnames
    return isinstance(node, ast.Attribute | ast.Name) and not local


def is_unset(name: str, function: FunctionType) -> bool:
    return name in function.__code__.co_names and name not in function.__globals__


class Source:
    """A function's text, which can be changed for a moment."""

    def __init__(self, function: FunctionType) -> None:
        self.function, self.text = function, textwrap.dedent(inspect.getsource(function))
        self.nodes: list[Any] = list(ast.walk(ast.parse(self.text)))

    def finding(self, node: Any, text: str, mistake: str | None) -> Finding:
        code, line = self.function.__code__, self.text.splitlines()[node.lineno - 1].strip()
        quote = f"line {code.co_firstlineno + node.lineno - 1}, in {code.co_name}: {line}"
        return Finding(text, mistake, quote, lines=(line,))

    def remedies(self, line: float) -> Iterator[tuple[Finding, list[Edit]]]:
        """Yield changes, those nearest this line first: one place, or every place of a kind."""
        alike = defaultdict(list)
        discarded = [node.value for node in self.nodes if isinstance(node, ast.Expr)]
        for node in [node for node in self.nodes if node not in discarded]:
            for i, (text, advice) in enumerate(edits(node, self.function)):
                for key in (node, i), (node.lineno, advice, i), (advice, i):
                    alike[key].append(Edit(node, text, advice))
        here = line - self.function.__code__.co_firstlineno + 1
        groups = dict.fromkeys(map(tuple, alike.values()))
        for group in sorted(groups, key=lambda g: min(abs(e.node.lineno - here) for e in g)):
            node, _, advice = min(group, key=lambda edit: edit.node.lineno)
            text = advice.format(textwrap.shorten(ast.unparse(node), 80))
            yield self.finding(node, text, MISTAKES.get(advice)), list(group)

    @contextmanager
    def edited(self, changes: list[Edit]) -> Iterator[None]:
        """Run the function with these changes, for the length of a block."""
        lines, limit = self.text.encode().splitlines(keepends=True), (len(self.text), 0)
        for node, text, _ in sorted(changes, key=lambda e: (-e.node.lineno, -e.node.col_offset)):
            if (node.end_lineno, node.end_col_offset) <= limit:  # it holds no other change
                first, last = node.lineno - 1, node.end_lineno - 1
                before, after = lines[first][: node.col_offset], lines[last][node.end_col_offset :]
                lines[first : last + 1] = [before + f"({text})".encode() + after]
                limit = node.lineno, node.col_offset
        module, original = compile(b"".join(lines), "<remedy>", "exec"), self.function.__code__
        try:
            self.function.__code__ = [*filter(inspect.iscode, module.co_consts)][-1]
            yield
        finally:
            self.function.__code__ = original

    def early_return(self) -> Finding | None:
        """Return a finding if a loop ends with `return`, and so never goes round."""
        for loop in self.nodes:
            ends = isinstance(loop, ast.For) and isinstance(loop.body[-1], ast.Return)
            if ends and not any(isinstance(node, ast.Continue) for node in ast.walk(loop)):
                return self.finding(loop.body[-1], EARLY_RETURN, "return-in-loop")
        return None


def sources(function: Any) -> Iterator[Source]:
    """Yield the source of a function and of its helpers, where it can be had and safely changed."""
    for own in own_functions(function):
        try:
            source = Source(own)
        except (OSError, SyntaxError):
            continue
        endless = any(isinstance(node, ast.While) for node in source.nodes)
        if not endless and not own.__closure__ and own.__name__ != "<lambda>":
            yield source
