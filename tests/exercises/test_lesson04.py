"""Lesson 04's problems: their answers agree with the referee, and their slips are named."""

import numpy as np
import pytest
from attempts import assert_named, define, edited

import nnhelpers as nn
from nnhelpers.exercises import EXERCISES
from nnhelpers.exercises.lesson04 import HIDDEN_ERROR, focal_error, tanh_error
from nnhelpers.gradcheck import numerical_gradient
from nnhelpers.network import sigmoid, weighted_input

AS_PLANNED = """def cost_and_gradient(thetas, X, y, lam=0):
    m = len(X)
    A1, A2, H = forward(thetas, X)
    D3 = output_error(H, one_hot(y, H.shape[1]))
    D2 = hidden_error(D3, thetas[1], A2)
    G1 = np.column_stack([D2.mean(axis=0), D2.T @ A1 / m + lam / m * thetas[0][:, 1:]])
    G2 = np.column_stack([D3.mean(axis=0), D3.T @ A2 / m + lam / m * thetas[1][:, 1:]])
    return cost(thetas, X, y, lam), [G1, G2]
"""
TANH = """def tanh_error(next_error, theta, a):
    s = (a + 1) / 2
    return (next_error @ theta)[:, 1:] * 4 * s * (1 - s)
"""
FOCAL = """def focal_error(h, Y):
    p = np.where(Y == 1, h, 1 - h)
    sign = np.where(Y == 1, 1, -1)
    return sign * (np.log(p) - (1 - p) / p) * p * (1 - p)
"""


def test_tanh_error_is_the_slope_in_z():
    z, theta, error = map(np.random.default_rng(0).standard_normal, [(5, 3), (2, 4), (5, 2)])
    measured = numerical_gradient(lambda z: np.sum(error * weighted_input(theta, np.tanh(z))), z)
    assert np.allclose(tanh_error(error, theta, np.tanh(z)), measured)


def test_focal_error_is_the_slope_in_z():
    z, Y = 2 * np.random.default_rng(0).normal(size=(4, 4)), np.eye(4)

    def loss(z):
        p = sigmoid(np.where(Y == 1, z, -z))
        return np.sum(-(1 - p) * np.log(p))

    assert np.allclose(focal_error(sigmoid(z), Y), numerical_gradient(loss, z))
    assert round(focal_error(0.9, 1), 2) == -0.02


@pytest.mark.parametrize(
    ("edit", "mistakes"),
    [
        ({}, ""),
        ({"4 * s * (1 - s)": "np.cosh(np.arctanh(a)) ** -2"}, ""),
        ({"1:]": ":-1]"}, "bias-last"),
        ({" * 4 * s * (1 - s)": ""}, "hidden-slope-missing"),
        ({"(a + 1) / 2": "a"}, "tanh-as-sigmoid"),
        ({"(a + 1) / 2": "a", "4 * ": ""}, "tanh-as-sigmoid"),
        ({"(next_error @ theta)[:, 1:] * ": ""}, "slope-for-error"),
        ({"4 * ": "2 * "}, "tanh-factor-missing"),
        ({"(a + 1) / 2": "sigmoid(2 * a)"}, "slope-of-activation"),
    ],
)
def test_tanh_error(edit, mistakes):
    assert_named(TANH, edit, mistakes)


@pytest.mark.parametrize(
    ("edit", "mistakes"),
    [
        ({}, ""),
        ({"np.log(p) - ": "-"}, "focal-path-missing"),
        ({"np.log(p)": "-np.log(p)"}, "focal-path-sign"),
        ({"sign * ": ""}, "focal-target-zero"),
        ({"sign * ": "", "np.where(Y == 1, h, 1 - h)": "h"}, "focal-target-zero"),
        ({" * p * (1 - p)": ""}, "output-error-stops-at-h"),
        ({"1, -1": "-1, 1"}, "output-error-sign"),
    ],
)
def test_focal_error(edit, mistakes):
    assert_named(FOCAL, edit, mistakes)


@pytest.mark.parametrize(
    ("edit", "mistakes"),
    [
        ({}, ""),
        ({".mean": ".sum"}, "biases-not-averaged"),
        ({" / m + lam": " + lam"}, "weights-not-averaged"),
        ({".mean": ".sum", " / m + lam": " + lam"}, "gradient-not-averaged"),
        ({"+ lam": "- lam"}, "penalty-gradient-sign"),
    ],
)
def test_the_gradient_as_the_lesson_plans_it(edit, mistakes):
    assert_named(AS_PLANNED, edit, mistakes)


def test_no_line_of_a_helper_that_passes_is_a_suspect():
    source = f"{HIDDEN_ERROR.solution_source}\n{edited(AS_PLANNED, {'D2.mean': 'D2.sum'})}"
    lines = nn.check(define(source)).lines
    assert any("D2.sum" in line for line in lines)
    assert all(line in source.split("def cost_and_gradient")[1] for line in lines)


@pytest.mark.parametrize("name", ["cost_and_gradient", "deep_cost_and_gradient"])
def test_a_fault_in_the_penalty_alone_is_shown_where_lam_comes_in(name):
    source = EXERCISES[name].solution_source.replace("+= lam / m * theta", "+= lam / m * 3 * theta")
    assert list(nn.check(define(source)).lines) == [
        line.strip() for line in source.splitlines() if "3 * theta" in line
    ]
