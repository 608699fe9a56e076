"""Right answers as learners write them, and the slips that they make, as edits to that text."""

import linecache
import math

import numpy as np

import nnhelpers as nn
from nnhelpers import network
from nnhelpers.exercises import EXERCISES


def define(source, name=None, **names):
    """Run source as a notebook runs a cell. Return the function of that name, or the last one."""
    filename = f"<cell {hash(source)}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    public = {key: value for key, value in vars(network).items() if not key.startswith("_")}
    scope = public | {"np": np, "nn": nn, "math": math, "__name__": "__main__"} | names
    exec(compile(source, filename, "exec"), scope)
    return scope[name or source.rsplit("\ndef ", 1)[-1].removeprefix("def ").split("(")[0]]


def solved(name, source=None):
    """Paste an exercise's solution, or other source, beside the names that the solution calls."""
    task = EXERCISES[name]
    return define(
        source or task.solution_source, name, **(task.solution or task.answer).__globals__
    )


def edited(source, *edits):
    for edit in edits:
        for old, new in edit.items():
            assert old in source, old
            source = source.replace(old, new)
    return source


def assert_named(source, edit, mistakes):
    """The edited source fails with just these mistakes, or passes if there are none."""
    verdict = nn.check(define(edited(source, edit)))
    assert verdict.mistakes == set(mistakes.split()), str(verdict)
    assert verdict.passed == (not mistakes), str(verdict)


G = """def g(z):
    return 1 / (1 + np.exp(-z))
"""
FORWARD = """
    m = X.shape[0]
    a1 = np.c_[np.ones(m), X]
    z2 = a1 @ T1.T
    a2 = np.c_[np.ones(m), g(z2)]
    z3 = a2 @ T2.T
    h = g(z3)"""
LABELS = """
    K = T2.shape[0]
    Y = np.eye(K)[y]"""
DATA_COST = """
    Yc = Y
    J = -(np.sum(Yc * np.log(h)) + np.sum((1 - Yc) * np.log(1 - h))) / m"""
PENALTY = """
    J += lam / (2 * m) * (np.sum(T1[:, 1:] ** 2) + np.sum(T2[:, 1:] ** 2))"""
BACKWARD = """
    d3 = h - Y
    slope = g(z2) * (1 - g(z2))
    d2 = (d3 @ T2)[:, 1:] * slope
    D1, D2 = np.zeros(T1.shape), np.zeros(T2.shape)
    for t in range(m):
        D1 += np.outer(d2[t], a1[t])
        D2 += np.outer(d3[t], a2[t])
    D1, D2 = D1 / m, D2 / m"""
DECAY = """
    R1, R2 = T1.copy(), T2.copy()
    R1[:, 0] = R2[:, 0] = 0
    D1 += lam / m * R1
    D2 += lam / m * R2"""
UNPACK = "\n    T1, T2 = thetas"
ROLL = """
    cut = hidden_size * (input_size + 1)
    T1 = params[:cut].reshape(hidden_size, input_size + 1)
    T2 = params[cut:].reshape(num_labels, hidden_size + 1)
    y = y.ravel() - 1"""
COST = FORWARD + LABELS + DATA_COST + PENALTY

# Each exercise has a right answer here, in the style of the classic course.
RIGHT = {
    "sigmoid": G + "\ndef sigmoid(z):\n    return g(z)",
    "sigmoid_gradient": G + "\ndef sigmoid_gradient(z2):\n    return g(z2) * (1 - g(z2))",
    "layer": G
    + """
def layer(T1, X):
    m = X.shape[0]
    a1 = np.c_[np.ones(m), X]
    z2 = a1 @ T1.T
    return g(z2)""",
    "forward": f"{G}\ndef forward(thetas, X):{UNPACK}{FORWARD}\n    return [X, g(z2), h]",
    "predict": f"{G}\ndef predict(thetas, X):{UNPACK}{FORWARD}\n    return np.argmax(h, axis=1)",
    "one_hot": "def one_hot(y, K):\n    Y = np.eye(K)[y]\n    return Y",
    "cross_entropy": f"def cross_entropy(h, Y):\n    m = h.shape[0]{DATA_COST}\n    return J",
    "data_cost": f"{G}\ndef data_cost(thetas, X, y):{UNPACK}{FORWARD}{LABELS}{DATA_COST}"
    "\n    return J",
    "penalty": f"def penalty(thetas, m, lam):{UNPACK}\n    J = 0{PENALTY}\n    return J",
    "cost": f"{G}\ndef cost(thetas, X, y, lam=0):{UNPACK}{COST}\n    return J",
    "output_error": "def output_error(h, Y):\n    d3 = h - Y\n    return d3",
    "hidden_error": G
    + """
def hidden_error(d3, T2, a):
    slope = a * (1 - a)
    d2 = (d3 @ T2)[:, 1:] * slope
    return d2""",
    "loop_gradient": f"{G}\ndef loop_gradient(thetas, X, y):{UNPACK}{FORWARD}{LABELS}{BACKWARD}"
    "\n    return [D1, D2]",
    "cost_and_gradient": f"{G}\ndef cost_and_gradient(thetas, X, y, lam=0):{UNPACK}{COST}{BACKWARD}"
    f"{DECAY}\n    return J, [D1, D2]",
    "course_cost_function": f"{G}\ndef course_cost_function(params, input_size, hidden_size, "
    f"num_labels, X, y, lam):{ROLL}{COST}{BACKWARD}{DECAY}"
    "\n    return J, np.r_[D1.ravel(), D2.ravel()]",
}

# A slip applies to each answer above that contains all the text that it replaces.
SLIPS = [
    ("sigmoid-sign", {"np.exp(-z)": "np.exp(z)"}),
    ("sigmoid-brackets", {"(1 + np.exp(-z))": "1 + np.exp(-z)"}),
    ("bias-missing", {"a1 @ T1.T": "X @ T1[:, 1:].T"}),
    ("bias-missing", {"a1 @ T1.T": "X @ T1[:, 1:].T", "a2 @ T2.T": "g(z2) @ T2[:, 1:].T"}),
    ("bias-missing", {"a1 = np.c_[np.ones(m), X]": "a1 = X"}),
    ("bias-missing", {"a2 = np.c_[np.ones(m), g(z2)]": "a2 = g(z2)", "return [X": "return [X"}),
    ("bias-last", {"np.ones(m), X]": "X, np.ones(m)]", "np.ones(m), g(z2)]": "g(z2), np.ones(m)]"}),
    ("bias-last", {"np.ones(m), X]": "X, np.ones(m)]", "def layer": "def layer"}),
    ("bias-through-sigmoid", {"np.c_[np.ones(m), g(z2)]": "g(np.c_[np.ones(m), z2])"}),
    ("activation-missing", {"np.ones(m), g(z2)]": "np.ones(m), z2]", "np.argmax": "np.argmax"}),
    ("activation-missing", {"np.ones(m), g(z2)]": "np.ones(m), z2]", "K = ": "K = "}),
    ("activation-missing", {"h = g(z3)": "h = z3", "K = ": "K = "}),
    ("activation-missing", {"h = g(z3)": "h = z3", "return [X": "return [X"}),
    ("activation-missing", {"T1.T\n    return g(z2)": "T1.T\n    return z2"}),
    ("argmax-axis", {"axis=1": "axis=0"}),
    ("label-off-by-one", {"axis=1)": "axis=1) + 1"}),
    ("label-off-by-one", {"np.eye(K)[y]": "np.eye(K)[y - 1]"}),
    ("label-off-by-one", {"np.eye(K)[y]": "np.eye(K)[y + 1]"}),
    ("label-off-by-one", {"np.eye(K)[y]": "1.0 * (y[:, None] == np.arange(1, K + 1))"}),
    ("raw-labels-in-cost", {"Yc = Y": "Yc = y.reshape(-1, 1)", "K = ": "K = "}),
    ("raw-labels-in-cost", {"Yc = Y": "Yc = y", "K = ": "K = "}),
    ("cost-sign", {"J = -(": "J = ("}),
    ("cost-sign", {"J = -(": "J = (-"}),
    ("cost-term-missing", {" + np.sum((1 - Yc) * np.log(1 - h))": ""}),
    ("cost-not-averaged", {")) / m": "))"}),
    ("cost-averaged-over-outputs", {")) / m": ")) / h.size"}),
    ("cost-outer-product", {"Yc * np": "Yc.T @ np", "(1 - Yc) * np": "(1 - Yc).T @ np"}),
    ("bias-penalised-in-cost", {"T1[:, 1:] ** 2": "T1 ** 2", "T2[:, 1:] ** 2": "T2 ** 2"}),
    ("bias-penalised-in-cost", {"T2[:, 1:] ** 2": "T2 ** 2"}),
    ("penalty-factor", {"lam / (2 * m)": "lam / m"}),
    ("penalty-factor", {"lam / (2 * m)": "lam / 2"}),
    ("penalty-factor", {"lam / (2 * m)": "lam / 2 * m"}),
    ("penalty-factor", {"lam / m * R": "lam * R"}),
    ("penalty-layer-missing", {" + np.sum(T2[:, 1:] ** 2)": ""}),
    ("penalty-layer-missing", {"\n    D1 += lam / m * R1": ""}),
    ("penalty-missing", {"J += ": "J += 0 * "}),
    ("penalty-added-to-factor", {"(2 * m) * (": "(2 * m) + ("}),
    ("penalty-brackets", {"* (np.sum(T1[:, 1:] ** 2) +": "* np.sum(T1[:, 1:] ** 2) + ("}),
    ("penalty-from-gradient", {"T1.copy(), T2.copy()": "D1.copy(), D2.copy()"}),
    ("averaged-inside-loop", {"\n    D1, D2 = D1 / m,": "\n        D1, D2 = D1 / m,"}),
    (
        "averaged-inside-loop",
        {
            "\n    D1, D2 = D1 / m,": "\n        D1, D2 = D1 / m,",
            DECAY: DECAY.replace("\n", "\n    "),
        },
    ),
    (
        "back-through-gradient",
        {"np.outer(d2[t], a1[t])": "np.outer((d3[t] @ D2)[1:] * slope[t], a1[t])"},
    ),
    ("bias-penalised-in-gradient", {"\n    R1[:, 0] = R2[:, 0] = 0": ""}),
    ("penalty-bias-ones", {"R2[:, 0] = 0": "R2[:, 0] = 1"}),
    ("penalty-gradient-missing", {DECAY: ""}),
    ("penalty-gradient-squared", {"* R1": "* R1**2", "* R2": "* R2**2"}),
    ("raw-labels-in-error", {"d3 = h - Y": "d3 = h - y[:, None]", "K = ": "K = "}),
    ("raw-labels-in-error", {"d3 = h - Y": "d3 = h - y", "K = ": "K = "}),
    ("output-error-sign", {"d3 = h - Y": "d3 = Y - h"}),
    ("output-error-times-slope", {"d3 = h - Y": "d3 = h - Y\n    d3 = d3 * h * (1 - h)"}),
    ("hidden-slope-missing", {"[:, 1:] * slope": "[:, 1:]"}),
    ("slope-of-activation", {"g(z2) * (1 - g(z2))": "g(g(z2)) * (1 - g(g(z2)))"}),
    ("slope-of-activation", {"a * (1 - a)": "sigmoid_gradient(a)"}),
    ("slope-without-sigmoid", {"g(z2) * (1 - g(z2))": "z2 * (1 - z2)"}),
    ("gradient-not-averaged", {"\n    D1, D2 = D1 / m, D2 / m": ""}),
    ("gradient-not-averaged", {"\n    D1, D2 = D1 / m, D2 / m": "", "lam / m * R": "lam * R"}),
    ("last-example-only", {"+= np.outer": "= np.outer"}),
    ("modifies-arguments", {"T1.copy(), T2.copy()": "T1, T2"}),
    ("wrong-shape", {"axis=1)": "axis=1).reshape(-1, 1)"}),
    ("wrong-shape", {"return J\n": "return np.array([J])\n"}),
    ("wrong-shape", {"[D1, D2]": "[D1.T, D2.T]"}),
    ("hard-coded-size", {"np.eye(K)": "np.eye(10)"}),
    ("hard-coded-size", {"m = X.shape[0]": "m = 5000"}),
    ("hard-coded-size", {")) / m": ")) / 5000"}),
    ("hard-coded-size", {"z2 = a1 @ T1.T": "z2 = a1.reshape(-1, 401) @ T1.T"}),
]
RIGHT = {name: source + "\n" for name, source in RIGHT.items()}


def applies(edit, source):
    return all(old in source for old in edit)
