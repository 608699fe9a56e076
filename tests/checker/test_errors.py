"""An exception comes back as the learner's line, its shapes and, if one works, a remedy."""

import numpy as np
import pytest
from attempts import RIGHT, define, edited

import nnhelpers as nn
from nnhelpers.exercises import EXERCISES

LOOP = EXERCISES["loop_gradient"].solution_source
DEEP = EXERCISES["deep_cost_and_gradient"].solution_source


def test_an_exception_points_at_the_line_with_its_shapes():
    source = "def layer(theta, a):\n    W = theta[:, 1:]\n    return sigmoid(np.dot(a, W))"
    text = str(nn.check(define(source)))
    assert "line 3, in layer: return sigmoid(np.dot(a, W))" in text
    assert "ValueError" in text
    assert "a is (13, 6), W is (3, 6)" in text


def test_an_error_inside_the_package_points_at_the_learner_s_line():
    source = "def run(t, X):\n    return nn.forward(t, X.T)\n\ndef predict(t, X): return run(t, X)"
    text = str(nn.check(define(source)))
    assert "line 2, in run: return nn.forward(t, X.T)" in text
    assert "X looks transposed" in text


def test_an_outside_array_is_noticed_in_the_call_to_a_helper():
    source = "def times(a, b):\n    return a * b\ndef output_error(h, y):\n    return times(h, Y)"
    assert "`Y` from outside" in str(nn.check(define(source, Y=np.ones((50, 10)))))


def test_an_error_in_a_helper_also_quotes_the_call_to_it():
    source = RIGHT["layer"] + "\ndef forward(t, X): return [X, layer(t[0], X), layer(t[1], X)]"
    text = str(nn.check(define(source)))
    assert text.index("in forward: def forward") < text.index("in layer:")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def hidden_error(e, theta, a): return e @ theta * a * (1 - a)", "still holds the biases"),
        ("def hidden_error(e, theta, a): return e @ theta[:, 1:].T * a * (1 - a)", "`.T` too many"),
        (
            "def unit_picture(theta, unit): return theta[unit].reshape(20, 20)",
            "still holds the biases",
        ),
        ("def gradient_descent(f, t, size, n): return t - size * f(t)[1], []", "one at a time"),
        ("def sigmoid(z): return 1 / (1 + e**-z)", "does not know the number `e`"),
        ("def sigmoid(z): return 1 / (1 + exp(-z))", "NumPy's is `np.exp`"),
        ("def relu_backward(e, z): return e if z > 0 else 0", "needs one yes or no"),
        ("def nand_weights(): return np.array([[30, [-20, -20]]])", "of different shapes"),
        ("def layer(t, a): return sigmoid(a @ t[:, 1:].T + t[0])", "you need columns"),
        ("def layer(t, a): return sigmoid(a @ t[1:].T + t[0])", "you need columns"),
        ("def softmax(z): return np.exp(z) / np.sum(np.exp(z), 1)", "`keepdims=True`"),
        ("def one_hot(y, k): return np.zeros(len(y), k) + np.eye(k)[y]", "brackets of its own"),
        (
            "def softmax(z):\n e = np.exp(z - z.max(axis=1))\n return e / e.sum(axis=1)",
            "`keepdims=True`",
        ),
        (
            "def forward(thetas, X):\n A = [X]\n for t in thetas:\n"
            "  A = A.append(layer(t, A[-1]))\n return A",
            "returns None",
        ),
        (LOOP.replace("total1 +=", "total1 ="), "Only the last example"),
        (LOOP.replace("total2 +=", "total2 ="), "Only the last example"),
        (DEEP.replace("range(len(thetas))", "range(1, len(thetas))"), "theta1's is missing"),
        ("def sigmoid(z): return 1 / (1 + np.e ^ (-z))", "`np.exp(x)`"),
        ("def layer(theta, a): return sigmoid(a * theta[:, 1:] + theta[:, 0])", "That is `@`"),
        ("def predict(t, X): return forward(t, X).argmax(axis=1)", "Pick an array"),
        ("def predict(t, X): return forward(t, X)[-1].argmax()", "needs an `axis`"),
        ("def penalty(t, m, lam): return np.sum(t[:, 1:] ** 2)", "one at a time"),
        (
            "def cross_entropy(h, Y):\n"
            " return -np.sum(Y @ np.log(h) + (1 - Y) @ np.log(1 - h)) / len(h)",
            "That is `*`",
        ),
        (
            "def cross_entropy(h, Y):\n"
            " return -np.sum(np.dot(Y, np.log(h)) + (1 - Y).dot(np.log(1 - h))) / len(h)",
            "That is `*`",
        ),
        (
            "def cross_entropy(h, Y): return -np.sum(np.log(np.where(Y, h, 1 - h))) / m",
            "with `len`",
        ),
        (EXERCISES["data_cost"].solution_source.replace("[-2]", "[-1]"), "the wrong item"),
        (LOOP.replace("error3, np.append(1, a)", "np.append(1, a), error3"), "wrong way round"),
        (LOOP.replace("X[[i]]", "X[i]").replace("forward", "nn.forward"), "batch of one row"),
        ("def layer(theta, a): return sigmoid(a @ theta[:, 1:].T + theta[:, :1])", "is a column"),
        ("def hidden_error(e, theta, a): return e @ theta[:, 1:] * a(1 - a)", "as a call"),
        ("def sigmoid_gradient(z): return sigmoid(z)(1 - sigmoid(z))", "as a call"),
        ("def cost_and_gradient(*a): return nn.cost_and_gradient(*a)[1]", "the gradient alone"),
        ("def cost_and_gradient(*a): return nn.cost_and_gradient(*a)[::-1]", "other way round"),
        ("def one_hot(y, classes): return np.eye(classes, dtype=np.int)[y]", "Use `int`"),
        (LOOP.replace("\n    return", "\n        return"), "inside the loop"),
        ("def output_error(h, Y): return H - Y", "uses `H` from outside"),
        ("def output_error(h, Y): return h - y", "Check its spelling"),
    ],
)
def test_an_exception_comes_with_its_likely_cause(source, words):
    assert words in nn.check(define(source, H=np.ones((4, 2)))).findings[0].text


@pytest.mark.parametrize(
    "line",
    [
        "z2 = a @ theta[:, 1:]",
        "z = a @ theta[:, 1:]  # this is z2",
        "z = [z2 @ theta[:, 1:] for z2 in a]",
    ],
)
def test_a_notebook_s_variable_is_not_blamed_for_sharing_a_name(line):
    source = f"def layer(theta, a):\n    {line}"
    (alone,) = nn.check(define(source)).findings
    (in_a_notebook,) = nn.check(define(source, z2=np.ones(2))).findings
    assert in_a_notebook == alone
    assert "outside" not in alone.text


@pytest.mark.parametrize(
    "source",
    [
        "def layer(theta, a): return sigmoid(a @ theta[:, 1:] - 3)",
        "def layer(theta, a): return sigmoid(theta @ a)",
    ],
)
def test_an_error_that_no_remedy_cures_gets_its_line_and_no_advice(source):
    (finding,) = nn.check(define(source)).findings
    assert finding.text == "Your function stopped with an error on a small example."
    assert source in finding.quote and "gufunc" not in finding.quote


def test_trying_remedies_leaves_the_function_as_it_was():
    function = define("def layer(theta, a): return sigmoid(a @ theta[:, 1:] + theta[:, 0])")
    code = function.__code__
    assert "`.T` too many" in str(nn.check(function))
    assert function.__code__ is code


def test_a_helper_that_only_shares_an_exercise_s_name_is_not_blamed():
    source = "def layer(a, theta): return sigmoid(a @ theta[:, 1:].T + theta[:, 0])\n"
    assert not nn.check(define(source + "def forward(t, X): return [X, layer(X, t[0])]")).notes


def test_course_code_is_blamed_for_its_own_error_and_not_for_our_guess_at_its_labels():
    edits = {"y.ravel() - 1": "y[:, 0]", "D2 += lam": "D3 += lam"}
    assert "D3" in str(nn.check(define(edited(RIGHT["course_cost_function"], edits))))
