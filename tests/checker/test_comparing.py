"""Spoil each solution mechanically, a token at a time. No mutant that changes a result passes."""

import ast
import copy
import warnings

import numpy as np
import pytest
from attempts import RIGHT, solved

import nnhelpers as nn
from nnhelpers.exercises import EXERCISES
from nnhelpers.exercises.checking import assess

SWAPS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.MatMult],
    ast.Div: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.Gt: [ast.Lt],
    ast.Eq: [ast.NotEq],
}


def variants(node):
    """Yield spoiled copies of one node: other operators, indices, constants and transposes."""

    def changed(**fields):
        return type(node)(**dict(ast.iter_fields(node)) | fields)

    match node:
        case ast.BinOp() | ast.AugAssign():
            yield from (changed(op=op()) for op in SWAPS.get(type(node.op), []))
            if isinstance(node, ast.AugAssign):
                yield ast.Assign([node.target], node.value, lineno=0)
            elif isinstance(node.op, ast.MatMult):
                yield changed(right=ast.Attribute(node.right, "T"))
        case ast.Compare():
            yield from (changed(ops=[op()]) for op in SWAPS.get(type(node.ops[0]), []))
        case ast.UnaryOp():
            yield node.operand
        case ast.Attribute(attr="T"):
            yield node.value
        case ast.Constant(value=bool()):
            yield changed(value=not node.value)
        case ast.Constant(value=int()):
            yield from (changed(value=node.value + step) for step in (-1, 1))
        case ast.Constant(value=float()):
            yield changed(value=node.value / 2)
        case ast.Slice(lower=ast.Constant(), upper=None):
            yield ast.Slice(upper=ast.Constant(-1))


def mutants(source):
    tree = ast.parse(source)
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    for function in functions:
        for parent in [node for line in function.body for node in ast.walk(line)] + [function]:
            for field, value in list(ast.iter_fields(parent)):
                for i, node in enumerate(value if isinstance(value, list) else [value]):
                    for new in variants(node):
                        many = isinstance(value, list)
                        setattr(parent, field, [*value[:i], new, *value[i + 1 :]] if many else new)
                        yield ast.unparse(tree)
                        setattr(parent, field, value)


def arguments(name, m, K):
    """Return inputs within an exercise's contract that owe nothing to the checker's own.

    A network is drawn afresh. Any other input is one of the exercise's own, with new numbers.
    """
    rng, task = np.random.default_rng([2024, m]), EXERCISES[name]
    sizes = (9, 6, 4, 5, K) if name.startswith("deep") else (9, 6, K)
    thetas = [rng.normal(size=(k, n + 1)) for n, k in zip(sizes, sizes[1:], strict=False)]
    X, y = rng.normal(size=(m, 9)), rng.integers(K, size=m)
    values = {"thetas": thetas, "X": X, "y": y, "m": m, "lam": 1.3, "classes": K, "sizes": sizes}
    values |= {"params": nn.unroll(thetas), "input_size": 9, "hidden_size": 6, "num_labels": K}
    if set(task.parameters) <= set(values):
        return [values[parameter] for parameter in task.parameters]

    def shaken(value):
        if isinstance(value, list):
            return list(map(shaken, value))
        is_real = isinstance(value, np.ndarray) and value.dtype.kind == "f"
        keep = not is_real or np.isin(value, (0, 1)).all()
        return value if keep else value * rng.uniform(0.5, 1, value.shape)

    cases = [case for case in task.cases() if "about" not in case]
    return [shaken(cases[m % len(cases)][parameter]) for parameter in task.parameters]


def same(a, b):
    if isinstance(b, list | tuple):
        return len(a) == len(b) and all(map(same, a, b))
    return np.shape(a) == np.shape(b) and np.allclose(a, b, rtol=1e-6)


def gives(function, inputs, expected):
    try:
        with warnings.catch_warnings(action="ignore"):
            return same(function(*copy.deepcopy(inputs)), expected)
    except Exception:
        return False


def still_right(name, function):
    """Judge a mutant without the checker. Some exercises have more than one right result."""
    if name in ("nand_weights", "xor_weights"):
        thetas = function() if name == "xor_weights" else [function()]
        h = nn.forward(thetas, [[0, 0], [0, 1], [1, 0], [1, 1]])[-1].ravel()
        return np.allclose(h, [name == "nand_weights", 1, 1, 0], atol=0.1)
    if name == "random_weights":
        first, second = function((400, 25, 10), 3)
        fit = first.shape == (25, 401) and second.shape == (10, 26)
        return fit and abs(first.mean()) < first.std() / 10 and first.std() < 0.4
    if name == "stratified_split":
        y = np.arange(300) % 3
        train, held = function(y, 0.1, 4)
        return (
            sorted([*train, *held]) == list(range(300)) and list(np.bincount(y[held])) == [10] * 3
        )
    return all(matches(name, function, m, K) for m, K in [(40, 3), (30, 2), (1, 7)])


def matches(name, function, m, K):
    inputs = arguments(name, m, K)
    if name == "course_cost_function":
        *before, y, lam = inputs
        J, gradients = nn.cost_and_gradient(*arguments("cost_and_gradient", m, K))
        options = [[*before, labels, lam] for labels in (y, y + 1)]
        return any(gives(function, option, (J, nn.unroll(gradients))) for option in options)
    return gives(function, inputs, EXERCISES[name].answer(*inputs))


JUDGED_APART = ["nand_weights", "xor_weights", "random_weights", "stratified_split"]
SOURCES = [
    pytest.param(name, task.solution_source, id=name)
    for name, task in EXERCISES.items()  # any other judge has its mutants in its lesson's tests
    if task.cases() or name in [*JUDGED_APART, "course_cost_function"]
]


@pytest.mark.parametrize(
    ("name", "source"),
    [*SOURCES, pytest.param("cost_and_gradient", RIGHT["cost_and_gradient"], id="classic style")],
)
def test_no_mutant_that_changes_the_result_passes(name, source):
    assert still_right(name, solved(name, source))
    rejected = 0
    for mutant in mutants(source):
        function = solved(name, mutant)
        if assess(function, EXERCISES[name], thorough=False).verdict.passed:
            assert still_right(name, function), mutant
        else:
            rejected += 1
    assert rejected or not list(mutants(source))
