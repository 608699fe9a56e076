"""Lesson 03's problem: its answer follows from the belief, and its slips are named."""

import numpy as np
import pytest
from attempts import assert_named
from scipy.stats import laplace

import nnhelpers as nn
from nnhelpers.exercises.lesson03 import l1_penalty

L1 = """def l1_penalty(thetas, m, lam):
    return lam / m * sum(abs(t[:, 1:]).sum() for t in thetas)
"""


def test_l1_penalty_is_minus_the_log_of_the_belief_over_m():
    thetas, belief = nn.random_weights((3, 4, 2)), laplace(scale=1 / 2.5)
    weights = np.concatenate([theta[:, 1:].ravel() for theta in thetas])
    surprise = np.sum(belief.logpdf(0) - belief.logpdf(weights))
    assert l1_penalty(thetas, 7, 2.5) == pytest.approx(surprise / 7)


@pytest.mark.parametrize(
    ("edit", "mistakes"),
    [
        ({}, ""),
        ({"t[:, 1:]": "t"}, "bias-penalised-in-cost"),
        ({"t[:, 1:]": "t[1:]"}, "penalty-skips-row"),
        ({"abs": ""}, "l1-signs-cancel"),
        ({"]).sum()": "].sum())"}, "l1-signs-cancel"),
        ({"t[:, 1:]": "t[:, 1:] ** 2"}, "l1-still-squared"),
        ({"in thetas": "in thetas[:1]"}, "penalty-layer-missing"),
        ({"/ m": "/ (2 * m)"}, "l1-keeps-the-half"),
        ({"/ m": "/ (2 * m)", "t[:, 1:]": "t"}, "l1-keeps-the-half bias-penalised-in-cost"),
        ({" / m": ""}, "penalty-factor"),
        ({"return ": "return -"}, "cost-sign"),
    ],
)
def test_l1_penalty(edit, mistakes):
    assert_named(L1, edit, mistakes)
