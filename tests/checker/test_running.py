"""Whatever a learner's code does, the result is a verdict, and nothing else is disturbed."""

import gc
import random
import sys
import warnings

import numpy as np
import pytest
from attempts import define

import nnhelpers as nn
from nnhelpers.exercises import EXERCISES


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def sigmoid(z): a = 1 / (1 + np.exp(-z))", "returns None"),
        ("def sigmoid(z): return np.log(-1 - z * z)", "NaN"),
        ("def sigmoid(): return 1", "must take the arguments `(z)`"),
        ("def cost(thetas, X, y): return 1", "`(thetas, X, y, lam)`"),
        ("def sigmoid(z): raise SystemExit", "SystemExit"),
        ("def sigmoid(z): return sigmoid(z)", "RecursionError"),
        ("def sigmoid(z): raise KeyError(object())", "KeyError: <object object>"),
    ],
)
def test_what_goes_wrong_is_said(source, words):
    verdict = nn.check(define(source))
    assert verdict.status == "not right yet"
    assert words in str(verdict)


@pytest.mark.parametrize(
    "junk",
    [1, "text", [], {}, (None, None), ([], []), [[1, 2], [3]], (1, [2, 3]), np.zeros((2, 0)), 1j],
    ids=repr,
)
def test_junk_fails_every_exercise_with_a_verdict(junk):
    for name in EXERCISES:
        assert nn.check(lambda *arguments: junk, name).status == "not right yet"


def test_printing_and_warnings_are_hidden(capsys):
    source = """def sigmoid(z):
    import sys, warnings
    print("x" * 10_000), print("x", file=sys.stderr), warnings.warn("x"), np.log(0)
    return nn.sigmoid(z)"""
    with warnings.catch_warnings(record=True, action="always") as caught:
        verdict = nn.check(define(source))
    assert verdict.passed
    assert "printed is hidden" in str(verdict)
    assert not caught
    assert capsys.readouterr() == ("", "")


def test_an_interrupt_gets_through_and_printing_works_again():
    stdout = sys.stdout
    with pytest.raises(KeyboardInterrupt):
        nn.check(define("def sigmoid(z): raise KeyboardInterrupt"))
    assert sys.stdout is stdout


@pytest.mark.parametrize("enabled", [False, True])
def test_the_garbage_collector_is_left_as_it_was(enabled):
    (gc.enable if enabled else gc.disable)()
    assert not nn.check(define("def sigmoid(z): return 1 / (1 + np.exp(z))")).passed
    assert gc.isenabled() == enabled


def test_global_random_state_is_left_alone():
    source = """def random_weights(sizes, seed=0):
    import random
    random.seed(seed), np.random.seed(seed)
    return [np.random.randn(k, n + 1) / 10 for n, k in zip(sizes, sizes[1:])]"""
    draws = define("""def draws(between):
    np.random.seed(5)
    np.random.randn()  # normal numbers come in pairs, so this leaves one waiting
    between()
    return np.random.randn(3)""")
    state = random.getstate()
    assert list(draws(lambda: nn.check(define(source)))) == list(draws(lambda: None))
    assert random.getstate() == state
    assert nn.check(define(source))
