"""Right code passes, however it is written, and each exercise keeps its word to the lessons."""

import functools

import numpy as np
import pytest
from attempts import RIGHT, define, edited, solved

import nnhelpers as nn
from nnhelpers.exercises import EXERCISES


@pytest.mark.parametrize("name", EXERCISES)
def test_the_shown_solution_passes_when_pasted(name):
    verdict = nn.check(solved(name))
    assert verdict.passed and verdict
    assert len(set(verdict.hints)) == 2
    assert verdict.solution.startswith(f"def {name}(") and verdict.explanation
    assert "->" not in verdict.solution.splitlines()[0]


@pytest.mark.parametrize("body", ["...", "pass", "raise NotImplementedError", "return ..."])
def test_every_stub_is_not_attempted(body):
    for name, exercise in EXERCISES.items():
        stub = define(
            f'def {name}({", ".join(exercise.parameters)}):\n    """Do it."""\n    {body}'
        )
        verdict = nn.check(stub)
        assert str(verdict) == f"{name}: not attempted yet."
        assert not verdict and not verdict.mistakes


FORWARDS = [
    """def forward(thetas, X):
    out = (X,)
    for t in thetas:
        out += (nn.sigmoid(np.einsum("ik,jk->ij", out[-1], t[:, 1:]) + t[:, 0]),)
    return out""",
    """def forward(thetas, X):
    A = [np.matrix(X)]
    for t in thetas:
        A.append(1 / (1 + np.exp(-np.insert(A[-1], 0, 1, axis=1) * np.matrix(t).T)))
    return A""",
    """def forward(thetas, X):
    layers = [X.tolist()]
    for t in thetas:
        zs = [[u[0] + sum(w * a for w, a in zip(u[1:], row)) for u in t] for row in layers[-1]]
        layers.append([[1 / (1 + math.exp(-z)) for z in row] for row in zs])
    return layers""",
    """def forward(thetas, X):
    if not thetas:
        return [X]
    z = thetas[0] @ np.vstack([np.ones(len(X)), X.T])
    return [X] + forward(thetas[1:], (1 + np.tanh(z.T / 2)) / 2)""",
]
COSTS = [
    """def cost(thetas, X, y, lam=0):
    total = 0
    for x, label in zip(X, y):
        for k, h in enumerate(nn.forward(thetas, x[None])[-1][0]):
            total -= math.log(h if k == label else 1 - h)
    return (total + lam / 2 * sum(w * w for t in thetas for w in t[:, 1:].flat)) / len(y)""",
    """def cost(thetas, X, y, lam=0):
    h = np.clip(nn.forward(thetas, X)[-1], 1e-12, 1 - 1e-12)
    chances = np.where(nn.one_hot(y, h.shape[1]), h, 1 - h)
    squares = sum(np.einsum("jk,jk", t[:, 1:], t[:, 1:]) for t in thetas)
    return -np.log(chances).sum(axis=1).mean() + lam * squares / 2 / len(X)""",
    """def cost(thetas, X, y, lam):
    h = np.matrix(forward(thetas, X)[-1])
    Y = np.matrix(np.identity(h.shape[1])[y])
    J = -np.trace(Y.T * np.log(h + 1e-8) + (1 - Y).T * np.log(1 - h + 1e-8)) / len(y)
    return J + lam / (2 * len(y)) * sum(np.linalg.norm(t[:, 1:]) ** 2 for t in thetas)""",
    "def cost(thetas, X, y, lam=0): return np.float32(nn.cost(thetas, X.astype('f4'), y, lam))",
]
GRADIENTS = [
    """def cost_and_gradient(thetas, X, y, lam=0):
    theta1, theta2 = thetas
    G1, G2 = np.zeros_like(theta1), np.zeros_like(theta2)
    for x, label in zip(X, y):
        z2 = theta1 @ np.r_[1, x]
        a2 = np.r_[1, nn.sigmoid(z2)]
        d3 = nn.sigmoid(theta2 @ a2)
        d3[label] -= 1
        d2 = (theta2.T @ d3 * nn.sigmoid_gradient(np.r_[1, z2]))[1:]
        G1 += d2[:, None] * np.r_[1, x]
        G2 += d3[:, None] * a2
    for G, theta in (G1, theta1), (G2, theta2):
        G[:, 1:] += lam * theta[:, 1:]
    return nn.cost(thetas, X, y, lam), (G1 / len(X), G2 / len(X))""",
    """def cost_and_gradient(thetas, X, y, lam=0):
    T1, T2 = map(np.matrix, thetas)
    x, a, h = map(np.matrix, nn.forward(thetas, X))
    d3 = h - nn.one_hot(y, len(T2))
    d2 = np.multiply(d3 * T2[:, 1:], np.multiply(a, 1 - a))
    pieces = (d2, x, T1), (d3, a, T2)
    grads = [np.hstack([d.sum(0).T, d.T * b + lam * T[:, 1:]]) / len(y) for d, b, T in pieces]
    return [nn.cost(thetas, X, y, lam), grads]""",
    """def cost_and_gradient(thetas, X, y, lam=0):
    *A, h = forward(thetas, X)
    delta, grads = (h - one_hot(y, h.shape[1])) / len(X), []
    for t, a in zip(thetas[::-1], A[::-1]):
        G = np.einsum("ij,ik->jk", delta, np.pad(a, ((0, 0), (1, 0)), constant_values=1))
        grads = [G + lam / len(X) * t * (np.arange(t.shape[1]) > 0)] + grads
        delta = np.einsum("ij,jk,ik->ik", delta, t[:, 1:], a - a**2)
    return cost(thetas, X, y, lam), grads""",
    "def cost_and_gradient(t, X, y, lam): return nn.cost_and_gradient(t, X.astype('f4'), y, lam)",
]
HEAD = "def course_cost_function(params, n, hidden, K, X, y, lam):"
COURSES = [
    HEAD
    + """
    X, y, m = np.matrix(X), np.matrix(y), len(X)
    t1 = np.matrix(np.reshape(params[: hidden * (n + 1)], (hidden, n + 1)))
    t2 = np.matrix(np.reshape(params[hidden * (n + 1) :], (K, hidden + 1)))
    J, D1, D2 = 0, np.zeros(t1.shape), np.zeros(t2.shape)
    for i in range(m):
        a1 = np.insert(X[i], 0, 1, axis=1)
        a2 = np.insert(sigmoid(a1 * t1.T), 0, 1, axis=1)
        h = sigmoid(a2 * t2.T)
        J += -y[i] * np.log(h).T - (1 - y[i]) * np.log(1 - h).T
        d2 = np.multiply((h - y[i]) * t2, np.multiply(a2, 1 - a2))
        D1, D2 = D1 + d2[:, 1:].T * a1, D2 + (h - y[i]).T * a2
    for D, t in (D1, t1), (D2, t2):
        J += lam / 2 * np.sum(np.square(t[:, 1:]))
        D[:, 1:] += lam * t[:, 1:]
    return J / m, np.concatenate((np.ravel(D1), np.ravel(D2))) / m""",
    HEAD
    + """
    parts = np.split(params, [hidden * (n + 1)])
    thetas = [parts[0].reshape(n + 1, hidden).T, parts[1].reshape(hidden + 1, K).T]
    J, grads = nn.cost_and_gradient(thetas, X, y[:, 0] - 1, lam)
    return np.array([J]), np.vstack([g.T.reshape(-1, 1) for g in grads])""",
    HEAD
    + """
    J, grads = nn.cost_and_gradient(nn.roll(params, (n, hidden, K)), X, y, lam)
    return J, nn.unroll(grads).tolist()""",
    edited(RIGHT["course_cost_function"], {"y.ravel() - 1": "y % num_labels"}),
]
START = "def random_weights(sizes, seed=0):\n    rng = np.random.default_rng(seed)\n    return "
OTHERS = [
    *(
        START + f"[{draw} for n, k in zip(sizes, sizes[1:])]"
        for draw in [
            "rng.random((k, n + 1)) * 0.24 - 0.12",
            "rng.uniform(-0.5, 0.5, (k, n + 1))",
            "rng.uniform(-4, 4, (k, n + 1)) * (6 / (n + k)) ** 0.5",
            "0.001 * rng.standard_normal((k, n + 1))",
            "np.c_[np.zeros(k), rng.normal(0, (2 / n) ** 0.5, (k, n))]",
            "np.c_[np.ones(k), rng.choice([-0.1, 0.1], (k, n))]",
        ]
    ),
    "def sigmoid(z): return np.exp(z) / (1 + np.exp(z))",
    "def sigmoid(z): return np.vectorize(lambda v: 1 / (1 + math.exp(-v)))(z)",
    "def nand_weights(): return [[9, -6, -6]]",
    "def xor_weights(): return [[-9, 20, -20], [-9, -20, 20]], np.array([[-9, 20, 20]])",
    "def predict(thetas, X): return [list(h).index(max(h)) for h in nn.forward(thetas, X)[-1]]",
    "def one_hot(y, classes): return y.reshape(-1, 1) == np.arange(classes)",
    """def numerical_gradient(f, x, eps=1e-4):
    slopes = []
    for i in np.ndindex(x.shape):
        x[i] += eps
        up = f(x)
        x[i] -= 2 * eps
        slopes.append((up - f(x)) / 2 / eps)
        x[i] += eps
    return np.reshape(slopes, x.shape).tolist()""",
    "def relative_error(a, b): return math.dist(a, b) / (math.hypot(*a) + math.hypot(*b) or 1)",
    "def top_digits(t, X, u, n): return nn.forward(t, X)[1][:, u].argsort()[::-1][:n]",
    """def top_digits(thetas, X, unit, count):
    z, rows = X @ thetas[0][unit, 1:], np.zeros(count)
    for i in range(count):
        rows[i] = z.argmax()
        z[z.argmax()] = -np.inf
    return rows""",
    """def predict(thetas, X):
    labels = np.zeros(len(X))
    for i, h in enumerate(forward(thetas, X)[-1]):
        labels[i] = h.argmax()
    return labels""",
    "def confusion_matrix(y, p, classes): return np.eye(classes)[y].T @ np.eye(classes)[p]",
    "def precision_recall(c): return np.nan_to_num(c.diagonal() / np.array([c.sum(0), c.sum(1)]))",
    """def stratified_split(y, fraction, seed=0):
    rng, train, held = np.random.RandomState(seed), [], []
    for k in set(y):
        rows = np.where(y == k)[0]
        rng.shuffle(rows)
        held += list(rows[: int(fraction * len(rows))])
        train += list(rows[int(fraction * len(rows)) :])
    return train, held""",
    "def softmax(z): return np.exp(z - np.logaddexp.reduce(z, axis=1)[:, None])",
    "def relu_backward(error, z): return np.where(z >= 0, error, 0)",
]
ANSWERS = [*RIGHT.values(), *FORWARDS, *COSTS, *GRADIENTS, *COURSES, *OTHERS]


@pytest.mark.parametrize("source", ANSWERS, ids=lambda s: s.rsplit("def ")[-1].split("(")[0])
def test_right_answers_pass(source):
    verdict = nn.check(define(source))
    assert verdict.passed, verdict


@pytest.mark.parametrize(
    "labels",
    [
        ("labels 1 to K in a flat array", "np.eye(K)[y - 1]"),
        ("labels 1 to K in a column", "np.eye(K)[y[:, 0] - 1]"),
        ("labels 0 to K - 1 in a flat array", "np.eye(K)[y]"),
        ("labels 0 to K - 1 in a column", "1.0 * (y == np.arange(K))"),
        ("one-hot labels", "y"),
    ],
)
@pytest.mark.parametrize("order", [("rows", "'C'"), ("columns", "'F'")])
@pytest.mark.parametrize("slip", [{}, {"lam / (2 * m)": "lam / m", "] * slope": "]"}])
def test_the_course_s_conventions_are_worked_out(labels, order, slip):
    convention = {
        "\n    y = y.ravel() - 1": "",
        "np.eye(K)[y]": labels[1],
        ", input_size + 1)": f", input_size + 1, order={order[1]})",
        "hidden_size + 1)": f"hidden_size + 1, order={order[1]})",
        ".ravel()": f".ravel({order[1]})",
    }
    verdict = nn.check(define(edited(RIGHT["course_cost_function"], convention, slip)))
    assert verdict.passed == (not slip)
    assert verdict.mistakes == ({"penalty-factor", "hidden-slope-missing"} if slip else set())
    assert f"{labels[0]}; thetas unrolled by {order[0]}." in verdict.notes[-1]


@pytest.mark.filterwarnings("ignore:the matrix subclass")
@pytest.mark.parametrize("source", [s for s in ANSWERS if "def course_" not in s])
def test_a_right_answer_can_stand_in_for_the_package_s(source):
    def form(value):
        if isinstance(value, list | tuple):
            return type(value), [form(item) for item in value]
        return type(value), np.shape(-value), np.asarray(value).dtype.kind

    function = define(source)
    exercise = EXERCISES[function.__name__]
    used = nn.use(nn.use(function))
    case = [*exercise.cases(), {"sizes": (4, 3, 2), "y": np.arange(8) % 2, "fraction": 0.5}][0]
    named = {name: case[name] for name in exercise.parameters if name in case}
    assert form(used(**named)) == form(exercise.answer(**named))


def test_any_callable_can_be_checked_under_an_exercise_s_name():
    assert nn.check(functools.partial(nn.cost), "cost")
    assert not nn.check(np.tanh, "sigmoid")
    assert not nn.check(functools.partial(nn.cost, lam=1), "cost")


def test_a_slip_in_calling_the_checker_says_what_to_do():
    with pytest.raises(ValueError, match="'sigmoid'"):
        nn.check(define("def sigmod(z): ..."))
    with pytest.raises(TypeError, match="without calling it"):
        nn.check(0.5)
