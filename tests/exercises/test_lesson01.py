"""Lesson 01's problem: its answer does what the lesson says, and its slips are named."""

import numpy as np
import pytest
from attempts import assert_named

import nnhelpers as nn
from nnhelpers.exercises.lesson01 import negative_weights
from nnhelpers.network import layer, weighted_input

NEGATIVE = """def negative_weights(theta):
    new = -theta
    new[:, 0] = theta[:, 0] + theta[:, 1:].sum(axis=1)
    return new
"""


def test_the_new_weights_give_negatives_the_same_z():
    rng = np.random.default_rng(0)
    theta, X = rng.normal(size=(4, 8)), rng.random((9, 7))
    assert np.allclose(weighted_input(negative_weights(theta), 1 - X), weighted_input(theta, X))


@pytest.mark.parametrize(
    ("edit", "mistakes"),
    [
        ({}, ""),
        ({"theta[:, 0] + theta[:, 1:].sum": "theta.sum"}, ""),
        ({" + theta[:, 1:].sum(axis=1)": ""}, "bias-not-moved"),
        ({"return new": "return -theta"}, "bias-not-moved"),
        ({"return new": "return 1 - theta"}, "bias-not-moved weights-not-negated"),
        ({" + theta": " - theta"}, "bias-moved-backwards"),
        ({"theta[:, 1:].sum": "theta.sum"}, "wrong-weights-summed"),
        ({"theta[:, 0] + ": ""}, "old-bias-lost"),
        ({"= theta[:, 0] + ": "+= "}, "old-bias-lost"),
        ({"axis=1": ""}, "wrong-weights-summed"),
        ({"-theta": "theta.copy()"}, "weights-not-negated"),
        ({"return new": "theta[:] = new\n    return theta"}, "modifies-arguments"),
    ],
)
def test_negative_weights(edit, mistakes):
    assert_named(NEGATIVE, edit, mistakes)


def test_the_answer_under_the_demo_holds_for_the_pretrained_network():
    X, y = nn.load_digits()
    hidden = layer(nn.load_pretrained()[0], X)
    on = np.array([hidden[y == digit].mean(axis=0) > 0.5 for digit in range(10)])
    assert 10 <= on[3].sum() <= 15
    assert np.sum(on[3] & on[8]) > on[3].sum() / 2
    assert on.sum(axis=0).min() > 1
