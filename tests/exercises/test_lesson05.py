"""Lesson 05's problems: their answers agree with calculus, and their slips are named."""

import numpy as np
import pytest
from attempts import assert_named

from nnhelpers.exercises.lesson05 import better_slope, slopes_along

BETTER = """def better_slope(f, x, eps):
    one = (f(x + eps) - f(x - eps)) / (2 * eps)
    two = (f(x + 2 * eps) - f(x - 2 * eps)) / (4 * eps)
    return one + (one - two) / 3
"""
ROLL = """def roll(vector, sizes):
    thetas, k = [], 0
    for into, out in zip(sizes, sizes[1:]):
        n = out * (into + 1)
        thetas.append(vector[k : k + n].reshape(out, into + 1))
        k += n
    return thetas
"""
NUMERICAL = """def numerical_gradient(f, x, eps=1e-4):
    slopes = np.zeros(x.shape)
    for j in np.ndindex(x.shape):
        up, down = x.copy(), x.copy()
        up[j], down[j] = x[j] + eps, x[j] - eps
        slopes[j] = (f(up) - f(down)) / (2 * eps)
    return slopes
"""
RELATIVE = """def relative_error(a, b):
    size = np.linalg.norm
    return size(a - b) / (size(a) + size(b)) if a.any() or b.any() else 0
"""
ALONG = """def slopes_along(f, x, gradient, d, eps=1e-4):
    step = eps * d
    return gradient @ d, (f(x + step) - f(x - step)) / (2 * eps)
"""


def test_better_slope_is_exact_for_a_cubic_and_of_fourth_order():
    assert better_slope(lambda x: x**3, 2, 10) == pytest.approx(12)
    wide, narrow = (better_slope(np.exp, 0, eps) - 1 for eps in (0.1, 0.05))
    assert wide / narrow == pytest.approx(16, rel=0.01)


def test_the_slopes_along_a_direction_agree_only_for_the_true_gradient():
    x, d = np.random.default_rng(0).normal(size=(2, 30))
    for gradient, agree in (np.cos(x), True), (np.sin(x), False):
        predicted, measured = slopes_along(lambda v: np.sin(v).sum(), x, gradient, d)
        assert np.isclose(predicted, measured) == agree


@pytest.mark.parametrize(
    ("edit", "mistakes"),
    [
        ({}, ""),
        ({"(4 * eps)": "(2 * eps)"}, "wide-run-halved"),
        ({" / 3": ""}, "errors-not-cancelled"),
        ({"one + (one - two) / 3": "(one + two) / 2"}, "errors-not-cancelled"),
        ({"one + (one - two) / 3": "4 * one - two"}, "slope-not-rescaled"),
    ],
)
def test_better_slope(edit, mistakes):
    assert_named(BETTER, edit, mistakes)


@pytest.mark.parametrize(
    ("edit", "mistakes"),
    [
        ({}, ""),
        ({"gradient @ d": "gradient.sum()"}, "direction-ignored"),
        ({"eps * d": "eps"}, "direction-ignored"),
        ({"gradient @ d": "(gradient * d).mean()"}, "paths-not-added"),
        ({"gradient @ d": "gradient * d"}, "paths-not-added"),
        ({"gradient @ d": "gradient @ step"}, "change-for-slope"),
        ({"f(x - step)) / (2 * eps)": "f(x)) / eps"}, "one-sided-difference"),
        ({"(2 * eps)": "eps"}, "divides-by-eps"),
    ],
)
def test_slopes_along(edit, mistakes):
    assert_named(ALONG, edit, mistakes)


@pytest.mark.parametrize(
    ("source", "edit", "mistake"),
    [
        (ROLL, {"k += n": "k = n"}, "roll-start-not-moved"),
        (ROLL, {"k += n": "pass"}, "roll-start-not-moved"),
        (NUMERICAL, {"(2 * eps)": "2 * eps"}, "difference-brackets"),
        (NUMERICAL, {"f(up) - f(down)": "f(up[j]) - f(down[j])"}, "entry-for-array"),
        (RELATIVE, {"size(a) + size(b)": "size(a + b)"}, "length-of-sum"),
        (RELATIVE, {"np.linalg.norm": "lambda v: np.sum(v**2)"}, "lengths-squared"),
    ],
)
def test_a_slip_in_the_referee_is_named(source, edit, mistake):
    assert_named(source, {}, "")
    assert_named(source, edit, mistake)
