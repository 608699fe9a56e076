"""Lesson 02's problems: their answers agree with measurement, and their slips are named."""

import numpy as np
import pytest
from attempts import assert_named
from scipy.optimize import minimize

from nnhelpers.exercises.lesson02 import LOSS, ignorance_cost, weighted_slope
from nnhelpers.gradcheck import numerical_gradient
from nnhelpers.network import cross_entropy_from_z, sigmoid

WEIGHTED = """def weighted_slope(h, Y, factor):
    return np.where(Y == 1, factor, 1) * (h - Y)
"""
IGNORANCE = """def ignorance_cost(shares):
    J = 0
    for s in shares:
        c = s
        J -= s * np.log(c) + (1 - s) * np.log(1 - c)
    return J
"""


def test_weighted_slope_is_the_slope_of_the_weighted_loss():
    z, Y = np.random.default_rng(0).normal(size=(4, 4)), np.eye(4)

    def loss(z):
        return np.sum(-5 * Y * np.log(sigmoid(z)) - (1 - Y) * np.log(sigmoid(-z)))

    assert np.allclose(weighted_slope(sigmoid(z), Y, 5), numerical_gradient(loss, z))


def test_ignorance_cost_is_the_least_that_biases_alone_can_reach():
    Y = np.eye(3)[[0] * 7 + [1] * 2 + [2]]
    least = minimize(lambda bias: cross_entropy_from_z(np.tile(bias, (10, 1)), Y), np.zeros(3))
    assert ignorance_cost(Y.mean(axis=0)) == pytest.approx(least.fun)
    assert round(ignorance_cost(np.full(10, 0.1)), 2) == 3.25
    assert round(ignorance_cost(np.array([0.99, 0.01])), 2) == 0.11


@pytest.mark.parametrize(
    ("edit", "mistakes"),
    [
        ({}, ""),
        ({"np.where(Y == 1, factor, 1)": "factor"}, "class-weight-misplaced"),
        ({"Y == 1": "Y == 0"}, "class-weight-misplaced"),
        ({"factor, 1": "factor, 0"}, "cost-term-missing"),
        ({"np.where(Y == 1, factor, 1) * (h - Y)": "h - factor * Y"}, "class-weight-on-target"),
        ({"(h - Y)": "(-Y / h + (1 - Y) / (1 - h))"}, "output-error-stops-at-h"),
        ({"(h - Y)": "(h - Y) * h * (1 - h)"}, "output-error-times-slope"),
        ({"(h - Y)": "(Y - h)"}, "output-error-sign"),
    ],
)
def test_weighted_slope(edit, mistakes):
    assert_named(WEIGHTED, edit, mistakes)


@pytest.mark.parametrize(
    ("edit", "mistakes"),
    [
        ({}, ""),
        ({"c = s": "c = 1 / len(shares)"}, "classes-taken-as-equal"),
        ({" + (1 - s) * np.log(1 - c)": ""}, "cost-term-missing"),
        ({"(1 - s) * ": "", "s * ": ""}, "losses-not-weighted"),
        ({"return J": "return J / len(shares)"}, "cost-averaged-over-outputs"),
        ({"J = 0": "J = []", "J -= ": "J += [-(", "1 - c)": "1 - c))]"}, "outputs-not-summed"),
        ({"-=": "+="}, "cost-sign"),
    ],
)
def test_ignorance_cost(edit, mistakes):
    assert_named(IGNORANCE, edit, mistakes)


def test_a_cost_divided_by_the_number_of_columns_is_named():
    assert_named(LOSS.solution_source, {"len(h)": "h.shape[1]"}, "cost-divided-by-outputs")
