"""Each mistake is named, alone and in company, and what has no name is located."""

import itertools
import random
import re
from pathlib import Path

import numpy as np
import pytest
from attempts import DECAY, RIGHT, SLIPS, applies, define, edited

import nnhelpers as nn
from nnhelpers.checker.search import Search
from nnhelpers.exercises import EXERCISES

# These edits leave the result right: the slope is symmetric, hidden_error never calls g, and
# code for the classic course may count its labels from 0.
HARMLESS = {
    ("sigmoid_gradient", "np.exp(z)"),
    ("hidden_error", "np.exp(z)"),
    ("hidden_error", "1 + np.exp(-z)"),
    ("course_cost_function", "np.eye(K)[y + 1]"),
    # It may also come with its ones in X, or fit the classic sizes only: see test_classic.py.
    ("course_cost_function", "a1 = X"),
    ("course_cost_function", "np.eye(10)"),
    ("course_cost_function", "m = 5000"),
    ("course_cost_function", "z2 = a1.reshape(-1, 401) @ T1.T"),
}
SINGLES = [
    pytest.param(name, mistake, edit, id=f"{name}-{mistake}")
    for name, source in RIGHT.items()
    for mistake, edit in SLIPS
    if applies(edit, source) and (name, next(iter(edit.values()))) not in HARMLESS
]


def check(name, *edits):
    return nn.check(define(edited(RIGHT[name], *edits)))


def said(verdict):
    return " ".join(str(verdict).split())


@pytest.mark.parametrize(("name", "mistake", "edit"), SINGLES)
def test_a_slip_is_named_in_every_exercise_that_can_hold_it(name, mistake, edit):
    verdict = check(name, edit)
    assert verdict.mistakes == {mistake}
    assert all(f.mistake or "NaN" in f.text for f in verdict.findings), verdict


NUMERICAL = """def numerical_gradient(f, x, eps=1e-4):
    slopes, nudge = np.zeros(len(x)), np.zeros(len(x))
    for i in range(len(x)):
        nudge[i] = eps
        slopes[i] = (f(x + nudge) - f(x - nudge)) / (2 * eps)
        nudge[i] = 0
    return slopes"""
IN_PLACE = """def numerical_gradient(f, x, eps=1e-4):
    x, slopes = x.copy(), []
    for i in range(len(x)):
        x[i] += eps
        up = f(x)
        x[i] -= 2 * eps
        slopes.append((up - f(x)) / (2 * eps))
    return np.array(slopes)"""
START = """def random_weights(sizes, seed=0):
    rng = np.random.default_rng(seed)
    return [{} for s in zip(sizes[1:], np.add(sizes, 1))]"""
DESCENT = """def gradient_descent(f, thetas, step_size, steps):
    costs, thetas = [], [theta.copy() for theta in thetas]
    for _ in range(steps):
        J, gradients = f(thetas)
        for theta, gradient in zip(thetas, gradients):
            theta -= step_size * gradient
        costs.append(J)
    return thetas, costs"""
ONE_SIDED = {"f(x - nudge)) / (2 * eps)": "f(x)) / eps"}
NOT_RESET = {"        nudge[i] = 0\n": ""}
ADAM = EXERCISES["adam_step"].solution_source
COURSE = RIGHT["course_cost_function"]
OTHERS = [
    ("scalar-only", "def sigmoid(z): return 1 / (1 + math.exp(-z))"),
    ("scalar-only", "def sigmoid(z): return 1 / (1 + np.exp(-z)) if z > -500 else 0"),
    ("scalar-only sigmoid-sign", "def sigmoid(z): return 1 / (1 + math.exp(z))"),
    ("scalar-only", "def sigmoid_gradient(z): return math.exp(-z) / (1 + math.exp(-z)) ** 2"),
    ("bias-missing", "def layer(theta, a): return sigmoid(a @ theta.T)"),
    ("bias-missing", "def layer(theta, a): return sigmoid(a @ theta[:, 1:].T)"),
    ("bias-missing", "def roll(v, sizes): return [t[:, 1:] for t in nn.roll(v, sizes)]"),
    ("bias-missing", START.format("rng.normal(0, 0.1, (s[0], s[1] - 1))")),
    ("bias-last", "def unit_picture(theta, unit): return theta[unit, :400].reshape(20, 20)"),
    ("label-off-by-one", "def one_hot(y, classes): return nn.one_hot(y - 1, classes)"),
    ("wrong-shape", "def one_hot(y, classes): return np.eye(y.max() + 1)[y]"),
    ("raw-labels-in-error", edited(COURSE, {"h - Y": "h - (y[:, None] + 1)"})),
    ("wrong-shape", edited(COURSE, {"J, np.r_[D1.ravel(), D2.ravel()]": "J"})),
    (
        "gradient-ignores-weights",
        "start = nn.random_weights((400, 25, 10))\n"
        "def cost_and_gradient(thetas, X, y, lam): return nn.cost_and_gradient(start, X, y, lam)",
    ),
    ("hard-coded-size", "def one_hot(y, classes): return y[:, None] == np.arange(10)"),
    ("wrong-shape", "def forward(thetas, X): return nn.forward(thetas, X)[-1]"),
    ("wrong-shape", "def forward(thetas, X): return nn.forward(thetas, X)[1:]"),
    ("wrong-shape", "def cost_and_gradient(t, X, y, lam): return nn.cost(t, X, y, lam)"),
    (
        "sigmoid-twice",
        "def data_cost(thetas, X, y):\n h = forward(thetas, X)[-1]\n"
        " return cross_entropy_from_z(h, one_hot(y, h.shape[1]))",
    ),
    ("unroll-order", "def unroll(ts): return np.concatenate([t.ravel('F') for t in ts])"),
    ("unroll-order", edited(EXERCISES["roll"].solution_source, {").copy()": ", order='F')"})),
    (
        "unroll-order",
        edited(
            COURSE,
            {
                "_size + 1)\n    T2": "_size + 1, order='F')\n    T2",
                "hidden_size + 1)": "hidden_size + 1, order='F')",
            },
        ),
    ),
    ("unroll-order", edited(COURSE, {"D1.ravel(), D2.ravel()": "D1.T.ravel(), D2.T.ravel()"})),
    ("one-sided-difference", edited(NUMERICAL, ONE_SIDED)),
    ("divides-by-eps", edited(NUMERICAL, {"(2 * eps)": "eps"})),
    ("nudge-not-reset", edited(NUMERICAL, NOT_RESET)),
    ("nudge-not-reset", IN_PLACE),
    ("nudge-not-reset modifies-arguments", edited(IN_PLACE, {"x.copy()": "x"})),
    ("nudge-not-reset one-sided-difference", edited(NUMERICAL, NOT_RESET, ONE_SIDED)),
    ("nudge-not-reset divides-by-eps", edited(IN_PLACE, {"(2 * eps)": "eps"})),
    ("nudged-all-at-once", "def numerical_gradient(f, x, e): return (f(x + e) - f(x - e)) / 2 / e"),
    (
        "nudge-without-copy",
        edited(
            NUMERICAL,
            {
                "nudge[i] = eps": "up = down = x.copy(); up[i] += eps; down[i] -= eps",
                "x + nudge": "up",
                "x - nudge": "down",
            },
        ),
    ),
    ("zero-weights", START.format("np.zeros(s)")),
    ("identical-units", START.format("np.ones(s)")),
    ("identical-units", START.format("np.full(s, rng.uniform(-0.12, 0.12))")),
    ("identical-units", START.format("np.zeros(s) + rng.uniform(-0.12, 0.12, s[1])")),
    ("same-sign-weights", START.format("rng.random(s) * 0.12")),
    ("weights-too-large", START.format("rng.normal(size=s)")),
    ("weights-too-large", START.format("rng.uniform(-1, 1, s)")),
    ("same-sign-weights weights-too-large", START.format("rng.random(s)")),
    (
        "hard-coded-size",
        "def random_weights(sizes, seed): return nn.random_weights((400, 25, 10), seed)",
    ),
    ("step-uphill", edited(DESCENT, {"-=": "+="})),
    ("cost-after-step", edited(DESCENT, {"append(J)": "append(f(thetas)[0])"})),
    ("modifies-arguments", edited(DESCENT, {"theta.copy()": "theta"})),
    ("picture-transposed", "def unit_picture(t, unit): return t[unit, 1:].reshape(20, 20).T"),
    ("ranking-reversed", "def top_digits(t, X, u, n): return layer(t[0], X)[:, u].argsort()[:n]"),
    ("ranking-reversed", "def top_digits(t, X, u, n): return layer(t[0], X)[:, u].argsort()[-n:]"),
    ("confusion-transposed", "def confusion_matrix(y, p, K): return nn.confusion_matrix(p, y, K)"),
    (
        "pairs-counted-once",
        "def confusion_matrix(y, p, K):\n c = np.zeros((K, K))\n c[y, p] += 1\n return c",
    ),
    ("precision-recall-axis", "def precision_recall(c): return nn.precision_recall(c)[::-1]"),
    ("relu-wrong-gate", "def relu_backward(error, z): return np.maximum(error, 0)"),
    ("relu-for-slope", "def relu_backward(error, z): return error * np.maximum(z, 0)"),
    ("bias-after-sigmoid", "def layer(t, a): return sigmoid(a @ t[:, 1:].T) + t[:, 0]"),
    ("max-for-argmax", "def predict(t, X): return forward(t, X)[-1].max(axis=1)"),
    ("predicts-from-hidden", "def predict(t, X): return forward(t, X)[1].argmax(axis=1)"),
    ("one-hot-indexing", "def one_hot(y, K):\n Y = np.zeros((len(y), K))\n Y[y] = 1\n return Y"),
    ("one-hot-indexing", edited(COURSE, {"np.eye(K)[y]": "np.zeros((m, K))\n    Y[:, y] = 1"})),
    ("penalty-sum-squared", edited(COURSE, {"[:, 1:] ** 2)": "[:, 1:]) ** 2"})),
    ("penalty-skips-row", edited(COURSE, {"[:, 1:] ** 2": "[1:, 1:] ** 2"})),
    (
        "penalty-factor",
        "def cost(t, X, y, lam): return data_cost(t, X, y) + penalty(t, len(X.T), lam)",
    ),
    ("relu-error-missing", "def relu_backward(error, z): return z > 0"),
    ("softmax-axis", "def softmax(z): return np.exp(z) / np.exp(z).sum()"),
    ("softmax-axis", "def softmax(z): return np.exp(z - z.max()) / np.exp(z - z.max()).sum(0)"),
    ("adam-correction-missing", edited(ADAM, {" / (1 - 0.9**t)": ""})),
    ("adam-correction-kept", edited(ADAM, {"1e-8), mean": "1e-8), direction"})),
    ("step-uphill", edited(ADAM, {"theta - step_size": "theta + step_size"})),
    ("output-error-stops-at-h", "def output_error(h, Y): return (1 - Y) / (1 - h) - Y / h"),
    ("penalty-skips-row", edited(COURSE, {"[:, 1:] ** 2": "[1:] ** 2"})),
    ("penalty-skips-row", edited(COURSE, {"R1[:, 0] = R2[:, 0]": "R1[0] = R2[0]"})),
    ("modifies-arguments", edited(COURSE, {"T1.copy(), T2.copy()": "T1, T2"})),
]


@pytest.mark.parametrize(("mistakes", "source"), OTHERS, ids=[m for m, _ in OTHERS])
def test_other_mistakes_are_named(mistakes, source):
    assert nn.check(define(source)).mistakes == set(mistakes.split())


def test_every_slip_fits_an_answer():
    for mistake, edit in SLIPS:
        assert any(applies(edit, source) for source in RIGHT.values()), f"{mistake} fits no answer"


def test_every_mistake_is_named_in_some_test():
    folder = Path(__file__).parents[1]
    files = [folder / "attempts.py", Path(__file__), *folder.glob("exercises/*.py")]
    tests = "".join(path.read_text("utf-8") for path in files)
    faults = [fault for exercise in EXERCISES.values() for fault in exercise.steps.faults]
    assert {fault.mistake for fault in faults} <= set(re.findall(r"[\w-]+", tests))


# One way to make each mistake. Those in a row alter the same line, or hide one another.
COMPATIBLE = [
    ["sigmoid-sign"],
    ["bias-last", "bias-through-sigmoid", "bias-missing"],
    ["raw-labels-in-cost", "cost-outer-product"],
    ["cost-sign"],
    ["cost-term-missing"],
    ["cost-not-averaged", "cost-averaged-over-outputs"],
    ["bias-penalised-in-cost"],
    ["penalty-factor"],
    ["raw-labels-in-error"],
    ["output-error-times-slope"],
    ["hidden-slope-missing", "slope-of-activation", "slope-without-sigmoid"],
    ["gradient-not-averaged"],
    ["last-example-only"],
    ["bias-penalised-in-gradient", "penalty-bias-ones"],
    ["penalty-gradient-squared"],
]
FIRST = dict(reversed(SLIPS)) | {
    "output-error-times-slope": {"\n    slope =": "\n    d3 = d3 * h * (1 - h)\n    slope ="},
    "cost-term-missing": {"+ np.sum((1": "+ 0 * np.sum((1"},
}


def combinations(name, count):
    """Return a seeded sample of groups of two to four mistakes that fit in the exercise."""
    source, rng, groups = RIGHT[name], random.Random(name), []
    rows = [fit for row in COMPATIBLE if (fit := [m for m in row if applies(FIRST[m], source)])]
    for size in 2, 3, 4:
        every = [g for r in itertools.combinations(rows, size) for g in itertools.product(*r)]
        groups += rng.sample(every, min(count, len(every)))
    return [
        pytest.param(name, {m: FIRST[m] for m in g}, id=f"{name}-{'+'.join(g)}") for g in groups
    ]


@pytest.mark.parametrize(
    ("name", "slips"),
    combinations("cost", 15)
    + combinations("loop_gradient", 8)
    + combinations("cost_and_gradient", 25)
    + combinations("course_cost_function", 6),
)
def test_combinations_are_named(name, slips):
    assert check(name, *slips.values()).mistakes == set(slips)


@pytest.mark.parametrize("name", ["cost_and_gradient", "course_cost_function"])
@pytest.mark.parametrize("start", [(400, 25, 10), (6, 3, 5)])
def test_the_four_bug_network_one_fix_at_a_time(name, start):
    bugs = {
        "gradient-ignores-weights": {DECAY: f"{DECAY}\n    D1, D2 = initial"},
        "raw-labels-in-error": FIRST["raw-labels-in-error"],
        "penalty-gradient-squared": FIRST["penalty-gradient-squared"],
        "bias-penalised-in-cost": FIRST["bias-penalised-in-cost"],
    }

    def verdict():
        source = edited(RIGHT[name], *bugs.values())
        return nn.check(define(source, initial=nn.random_weights(start)))

    assert verdict().mistakes == {"gradient-ignores-weights", "bias-penalised-in-cost"}
    assert "hides any other mistake" in said(verdict())
    for bug in list(bugs):
        del bugs[bug]
        assert verdict().mistakes == set(bugs)
    assert verdict().passed


def test_a_mistake_that_raises_does_not_hide_the_others():
    others = FIRST["bias-penalised-in-cost"], FIRST["hidden-slope-missing"]
    for mistake, edit in [
        ("hard-coded-size", {"np.eye(K)": "np.eye(10)"}),
        ("raw-labels-in-error", {"h - Y": "h - y"}),
        ("bias-missing", {"np.c_[np.ones(m), X]": "X"}),
    ]:
        verdict = check("cost_and_gradient", edit, *others)
        assert verdict.mistakes == {mistake, "bias-penalised-in-cost", "hidden-slope-missing"}
        assert "ValueError" in str(verdict)


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        ({"D1 / m,": "D1,"}, "gradient at `lam = 0` is off by a factor of m in theta1's bias"),
        ({"D2 / m\n": "-D2 / m\n"}, "off by a factor of -1 in theta2's bias column, theta2's w"),
        ({"D1 / m, D2 / m": "2 * D1 / m, 2 * D2 / m"}, "off by a factor of 2 throughout"),
        ({"D1 / m, D2 / m": "D1 / m**2, D2 / m**2"}, "off by a factor of 1/m throughout"),
        ({"D1 / m, D2 / m": "D1 / m, D2 / m\n    D2[:, 0] += 1"}, "theta2's bias column; the rest"),
        ({"(1 - g(z2))": "(1 + g(z2))"}, "So the output error is right"),
        ({"J += ": "J -= "}, "The penalty in the cost is off by a factor of -1"),
        ({"J += lam": "J += lam**2"}, "The penalty in the cost is off by a factor of lam"),
        ({"T1[:, 1:] ** 2": "abs(T1[:, 1:])"}, "Already right: the cost at `lam = 0`; the grad"),
        ({"np.log(": "np.log2("}, "The cost at `lam = 0` is off by a factor of 1.443"),
        ({"np.log(h)": "np.log(h + 1e-4)"}, "It is very close"),
        ({"K = T2.shape[0]": "K = len(set(y))"}, "labels that miss out a class"),
    ],
)
def test_what_has_no_name_is_located(edit, words):
    verdict = check("cost_and_gradient", edit)
    assert not verdict.passed
    assert not verdict.mistakes
    assert words in said(verdict)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def predict(thetas, X): return np.zeros(len(X), int)", "is zero"),
        ("def predict(thetas, X): return np.ones(len(X), int)", "entry"),
        ("def predict(thetas, X): return forward(thetas, X)[-1].argmin(1)", "entry"),
        ("def data_cost(thetas, X, y): return 0.0", "is zero"),
        ("def cost(thetas, X, y, lam): return np.nan", "NaN"),
        ("def softmax(z): return np.exp(z) / np.exp(z).sum(1, keepdims=True)", "near 1000"),
        ("def unroll(t): return np.r_[t[0].ravel(), t[1].ravel()]", "no hidden layer"),
        ("def roll(v, s): return (t := nn.roll(v, s))[:2] + [-u for u in t[2:]]", "theta3"),
        ("def relative_error(a, b): return math.dist(a, b) / sum(map(norm, (a, b)))", "zeros"),
        ("def precision_recall(c): return np.diag(c) / c.sum(0), np.diag(c) / c.sum(1)", "never"),
        ("def backward(thetas, X, a, next_error): return thetas", "thetas that you were given"),
        ("def nand_weights(): return np.array([[1.5, -1, -1]])", "scale all the numbers up"),
        ("def nand_weights(): return np.array([[-30, 20, 20]])", "exact opposite"),
        ("def nand_weights(): return np.array([[10, -20, -20]])", "for (0, 1) it is 0.00"),
        (NUMERICAL, "an x that is a matrix"),
        (
            "def sigmoid(z):\n g = np.zeros_like(z)\n g[...] = nn.sigmoid(z)\n return g",
            "whole numbers",
        ),
        (
            START.format("rng.uniform(-0.1, 0.1, s)").replace("(seed)", "(seed or None)"),
            "0 included",
        ),
        *(
            (
                EXERCISES["cross_entropy"].solution_source.replace(
                    "    losses =", f"    h = h.clip({least}, 1 - {least})\n    losses ="
                ),
                words,
            )
            for least, words in ((0.01, "very near 0 and 1"), (1e-4, "confidently wrong"))
        ),
        ("def random_weights(sizes, seed): return nn.random_weights(sizes)", "The seed"),
        (START.format("rng.uniform(-0.03, 0.12, s)"), "lean to one side"),
        (RIGHT["cost_and_gradient"].replace("def cost", "def deep_cost"), "more than one hidden"),
        ("def stratified_split(y, f, seed): return np.split(np.arange(len(y)), [99])", "class by"),
        ("def stratified_split(y, f, seed): return y[9:], y[:9]", "exactly once"),
        (
            EXERCISES["stratified_split"].solution_source.replace("rng.permutation", "np.sort"),
            "The seed",
        ),
    ],
)
def test_other_wrong_answers_get_no_name_but_a_reason(source, words):
    verdict = nn.check(define(source, norm=np.linalg.norm))
    assert not verdict.passed
    assert verdict.mistakes <= ({"wrong-shape"} if source == NUMERICAL else set())
    assert words in said(verdict)


def test_an_unusual_case_is_not_blamed_for_what_is_wrong_on_every_case():
    source = "def top_digits(t, X, unit, n): return np.argsort(-weighted_input(t[0], X)[unit])[:n]"
    verdict = nn.check(define(source))
    assert verdict.mistakes == {"wrong-shape"}
    assert "shows up with" not in said(verdict)


def test_two_names_that_fit_equally_are_both_withheld(monkeypatch):
    steps = EXERCISES["predict"].steps
    monkeypatch.setattr(steps, "faults", [*steps.faults])
    steps.mistake("rival", "A rival.", winner=lambda h: h.argmax(axis=1) + 1)
    verdict = check("predict", {"axis=1)": "axis=1) + 1"})
    assert not verdict.mistakes
    assert "where it should be" in said(verdict)


@pytest.mark.parametrize("name", [name for name, task in EXERCISES.items() if task.cases()])
def test_the_steps_without_faults_are_the_answer(name):
    exercise = EXERCISES[name]
    search = Search(exercise.steps, exercise.cases(), 0)
    for case, part in itertools.product(search.cases, exercise.parts):

        def answer(zero, case=case, part=part):
            result = exercise.answer(*((case | {zero: 0})[p] for p in exercise.parameters))
            result = result if part.item is None else result[part.item]
            return np.concatenate([np.ravel(a) for a in (result if part.several else [result])])

        due = answer(part.without) - (answer(part.added_by) if part.added_by else 0)
        computed = np.concatenate([array.ravel() for array in search.compute(part, case)])
        np.testing.assert_allclose(computed, due, atol=1e-10)


@pytest.mark.parametrize(
    ("source", "edit", "line"),
    [
        (RIGHT["cost_and_gradient"], {"] * slope": "]"}, "d2 = (d3 @ T2)[:, 1:]"),
        (RIGHT["cost_and_gradient"], {"h - Y": "h + Y", "(2 * m)": "m"}, "d3 = h + Y"),
        (COURSE, {"] * slope": "] + slope"}, "d2 = (d3 @ T2)[:, 1:] + slope"),
        (COURSE, {"a2 @ T2.T": "a2 @ T1"}, "z3 = a2 @ T1"),
    ],
)
def test_the_wrong_line_comes_first(source, edit, line):
    verdict = nn.check(define(edited(source, edit)))
    assert verdict.lines[0] == line and line in str(verdict)


def test_lines_say_which_of_two_faults_they_are_for():
    verdict = check("cost_and_gradient", {"] * slope": "]"}, FIRST["penalty-bias-ones"])
    assert "For the gradient at `lam = 0`, look at" in str(verdict)


def test_a_right_gradient_s_lines_are_not_blamed_for_a_wrong_cost_or_penalty():
    for mistake in "cost-sign", "bias-penalised-in-cost":
        assert check("cost_and_gradient", FIRST[mistake]).lines == ()
    verdict = check("cost_and_gradient", FIRST["penalty-bias-ones"])
    assert verdict.lines == ("D1 += lam / m * R1", "D2 += lam / m * R2")
    assert "`lam` comes in here:" in str(verdict) and "ook at" not in str(verdict)
