"""Lessons 11 and 12: right answers in several styles pass, and each slip gets its own name."""

import numpy as np
import pytest
from scipy.signal import correlate

import nnhelpers as nn
from nnhelpers import autodiff
from nnhelpers.exercises import EXERCISES

NAMES = [name for name, task in EXERCISES.items() if task.lesson in (11, 12)]


def verdict(name, source):
    """Check an answer among the other solutions, with the names that the lessons import."""
    notebook = {"np": np} | {
        n: getattr(autodiff, n) for n in ("Node", "constant", "relu", "reshape")
    }
    for other in NAMES:
        exec(EXERCISES[other].solution_source, notebook)
    exec(source, notebook)
    return nn.check(notebook[name])


def edited(name, old, new):
    source = EXERCISES[name].solution_source
    assert old in source
    return verdict(name, source.replace(old, new))


RECURSIVE_HISTORY = """
def history(result):
    order = []
    def visit(node):
        if node not in order:
            for source, _ in node.links:
                visit(source)
            order.append(node)
    visit(result)
    return order
"""
PUSH = """
def backpropagate(result):
    for node in history(result):
        node.slope = 0
    def push(node, slope):
        node.slope = node.slope + slope
        for source, rule in node.links:
            push(source, rule(slope))
    push(result, 1)
"""
QUEUE = """
def backpropagate(result):
    for node in history(result):
        node.slope = 0
    result.slope, queue = 1, [result]
    for node in queue:
        for source, rule in node.links:
            source.slope += rule(node.slope)
            if source not in queue:
                queue.append(source)
"""
WHOLE_NUMBERS = (
    EXERCISES["backpropagate"]
    .solution_source.replace("np.zeros(node.shape)", "0")
    .replace("np.ones(result.shape)", "1")
)
ALL_PATHS = """
def history(result):
    found = [result]
    for node in found:
        found += [source for source, _ in node.links]
    return sorted(set(found), key=lambda node: node.number)
"""
STRETCHED = "slope = slope.sum(axis=axis, keepdims=True)"
SLIPS = [
    ("multiply", "slope * b.value", "slope * a.value", "own-factor"),
    ("multiply", "slope * b.value", "b.value", "slope-ignored"),
    ("multiply", "slope * b.value", "slope", "no-local-slope"),
    ("multiply", "slope * b.value", "slope * b", "node-for-value"),
    ("multiply", "lambda slope: slope * b.value", "b.value", "rule-not-a-function"),
    ("multiply", "Node(a.value * b.value, links)", "a * b", "node-for-value"),
    ("multiply", "Node(a.value * b.value, links)", "a.value * b.value", "not-a-node"),
    ("multiply", ", links)", ")", "missing-link"),
    ("log", "np.log(a.value)", "np.log(a)", "node-for-value"),
    ("log", "slope / a.value", "slope / np.log(a.value)", "output-for-input"),
    ("log", "[(a, lambda", "[(a.value, lambda", "links-malformed"),
    ("log", "[(a, lambda slope: slope / a.value)]", "(a, lambda slope: 0)", "links-malformed"),
    ("history", "node.number", "-node.number", "wrong-order"),
    ("history", "sorted(found,", "sorted(found - {result},", "result-left-out"),
    ("history", "sorted(found,", "sorted([*found, result],", "node-repeated"),
    ("backpropagate", "+=", "=", "assigns-share"),
    ("backpropagate", "reversed(nodes)", "nodes", "wrong-order"),
    ("backpropagate", "node.slope = np.zeros(node.shape)", "pass", "slopes-left-over"),
    ("backpropagate", "result.slope = np.ones(result.shape)", "pass", "no-first-slope"),
    ("backpropagate", "rule(node.slope)", "node.slope * rule(1)", "rule-given-one"),
    ("backpropagate", "rule(node.slope)", "node.slope * rule(node.slope**0)", "rule-given-one"),
    ("history", "for source, _ in", "for source in", "link-for-node"),
    ("history", ", key=lambda node: node.number", "", "nodes-compared"),
    ("broadcast", "len(a.shape)", "a.ndim", "node-for-value"),
    ("convolve", "reshape(filters", "np.reshape(filters", "node-for-value"),
    ("convolve", "lambda slope:", "lambda slope, shape:", "rule-arguments"),
    ("total", "np.full(a.shape, slope)", "slope", "share-shape"),
    ("total", "np.full(a.shape, slope)", "np.ones(a.shape)", "slope-ignored"),
    ("total", "a.shape, slope", "a.shape, slope / a.value.size", "share-divided"),
    ("broadcast", "[(a, rule)]", "[(a, lambda slope: slope)]", "broadcast-not-summed"),
    ("broadcast", STRETCHED, "pass", "broadcast-not-summed"),
    ("broadcast", "while", "if", "broadcast-not-summed"),
    ("broadcast", ".sum(", ".mean(", "mean-for-sum"),
    ("broadcast", ", keepdims=True", "", "share-shape"),
    ("matmul", "a.value.T @ slope", "slope.T @ a.value", "share-shape"),
    ("divide", "-slope", "slope", "share-sign"),
    ("divide", "**2", "", "square-left-out"),
    ("divide", "-slope * a.value", "-slope", "numerator-left-out"),
    ("running_total", "[::-1]", "", "summed-forwards"),
    ("running_total", ")[::-1]", ")", "left-reversed"),
    ("skip_block", "a + ", "", "no-skip"),
    ("skip_block", "a + ", "a.value + 0 * a + ", None),
    ("cut_patches", "i * stride, j * stride", "i, j", "stride-ignored"),
    ("paste_patches", "+=", "=", "assigns-share"),
    ("paste_patches", "i * stride, j * stride", "i, j", "stride-ignored"),
    ("convolve", ", links)", ")", "missing-link"),
    ("convolve", "images.value", "images", "node-for-value"),
    ("skip_block", "relu(", "np.maximum(0, ", "node-for-value"),
    ("conv_net", "constant(", "(", "value-for-node"),
    ("conv_net", "2) + b", "2) + 0 * b", "maps-without-bias"),
    (
        "skip_block",
        "a + relu(a @ W1 + b1) @ W2 + b2",
        "relu(a + relu(a @ W1 + b1) @ W2 + b2)",
        "relu-after-skip",
    ),
    (
        "skip_block",
        "relu(a @ W1 + b1) @ W2 + b2",
        "relu(relu(a @ W1 + b1) @ W2 + b2)",
        "relu-on-correction",
    ),
    ("conv_net", "hidden @ W4 + b4", "relu(hidden @ W4 + b4)", "relu-on-output"),
    ("conv_net", "hidden = relu", "hidden = ", "relu-left-out"),
    ("max_pool", " / winners.sum(axis=(1, 2), keepdims=True)", "", "tie-not-split"),
    ("max_pool", "* local_slopes", "* np.ones(maps.shape)", "slope-to-losers"),
]
STYLES = [
    ("backpropagate", "np.zeros(node.shape)", "0"),
    ("backpropagate", "np.ones(result.shape)", "1"),
    ("backpropagate", "source.slope +=", "source.slope = source.slope +"),
    ("backpropagate", "reversed(nodes)", "nodes[::-1]"),
    ("total", "np.full(a.shape, slope)", "slope * np.ones_like(a.value)"),
    ("total", "np.full(a.shape, slope)", "np.broadcast_to(slope, a.shape)"),
    ("broadcast", "np.full(shape, a.value)", "a.value + np.zeros(shape)"),
    ("broadcast", "np.full(shape, a.value)", "np.broadcast_to(a.value, shape)"),
    ("running_total", "np.cumsum(slope[::-1])[::-1]", "slope.sum() - slope.cumsum() + slope"),
    ("skip_block", "a + relu(a @ W1 + b1) @ W2 + b2", "b2 + relu(b1 + a @ W1) @ W2 + a"),
    ("conv_net", "constant(", "Node("),
    ("conv_net", "(len(X), -1)", "(-1, 288)"),
]


@pytest.mark.parametrize("name", NAMES)
def test_the_solution_passes_and_a_stub_is_not_attempted(name):
    assert verdict(name, "").passed
    stub = f"def {name}({', '.join(EXERCISES[name].parameters)}):\n    ..."
    assert not verdict(name, stub).attempted


@pytest.mark.parametrize(("name", "old", "new"), STYLES)
def test_other_right_answers_pass(name, old, new):
    assert edited(name, old, new).passed


@pytest.mark.parametrize(("name", "old", "new", "mistake"), SLIPS)
def test_a_slip_is_named(name, old, new, mistake):
    found = edited(name, old, new)
    assert not found.passed
    assert found.mistakes == {mistake} - {None}, found


@pytest.mark.parametrize(
    ("name", "source", "mistake"),
    [
        ("history", RECURSIVE_HISTORY, "too-deep"),
        ("history", ALL_PATHS, "every-path"),
        ("backpropagate", PUSH, "every-path"),
        ("backpropagate", QUEUE, "wrong-order"),
        ("backpropagate", WHOLE_NUMBERS, "whole-number-slopes"),
    ],
    ids=["recursion", "all paths", "push", "queue", "whole numbers"],
)
def test_other_ways_through_a_graph_are_named(name, source, mistake):
    assert verdict(name, source).mistakes == {mistake}


def test_a_rule_that_returns_a_list_is_told_so():
    found = edited("running_total", "np.cumsum(slope[::-1])[::-1]", "list(slope)")
    assert "returns a `list`" in str(found)


@pytest.mark.parametrize("stride", [1, 2, 3])
def test_convolve_agrees_with_scipy_and_with_finite_differences(stride):
    rng, convolve = np.random.default_rng(stride), EXERCISES["convolve"].answer
    images, filters = (autodiff.Node(rng.normal(size=s)) for s in [(2, 6, 7, 2), (3, 3, 2, 3)])
    maps = convolve(images, filters, stride)
    weights = rng.normal(size=maps.shape)
    autodiff.backpropagate(autodiff.total(maps * weights))

    def by_scipy(images, filters):
        each = [correlate(images, f[None], "valid") for f in np.moveaxis(filters, 3, 0)]
        return np.concatenate(each, axis=3)[:, ::stride, ::stride]

    np.testing.assert_allclose(maps.value, by_scipy(images.value, filters.value), atol=1e-12)
    for node, cost in [
        (images, lambda t: np.sum(weights * by_scipy(t, filters.value))),
        (filters, lambda t: np.sum(weights * by_scipy(images.value, t))),
    ]:
        np.testing.assert_allclose(node.slope, nn.numerical_gradient(cost, node.value), atol=1e-8)


def test_max_pool_agrees_with_finite_differences():
    rng = np.random.default_rng(0)
    maps, weights = autodiff.Node(rng.normal(size=(2, 3, 4, 2))), rng.normal(size=(2, 2))
    autodiff.backpropagate(autodiff.total(EXERCISES["max_pool"].answer(maps) * weights))
    nudged = nn.numerical_gradient(lambda t: np.sum(t.max(axis=(1, 2)) * weights), maps.value)
    np.testing.assert_allclose(maps.slope, nudged, atol=1e-8)
