import itertools

import numpy as np
import pytest
from scipy.special import expit

import nnhelpers as nn
from nnhelpers.demos.tiles import Tiles
from nnhelpers.demos.units import Units
from nnhelpers.plots import draw_tiles


@pytest.fixture(scope="module")
def demo():
    return Units()


def shares_right(theta1, theta2, X, y):
    outputs = expit(X @ theta1[:, 1:].T + theta1[:, 0]) @ theta2[:, 1:].T + theta2[:, 0]
    return [np.mean(outputs[y == digit].argmax(axis=1) == digit) for digit in range(10)]


@pytest.mark.parametrize(
    ("unit", "iteration", "off"), list(itertools.product((0, 24), (0, 60), (False, True)))
)
def test_every_extreme(demo, digits, unit, iteration, off):
    X, y = digits
    for name, value in {"unit": unit, "iteration": iteration, "off": off}.items():
        demo.controls[name].value = value
    theta1, theta2 = demo.history[iteration]
    z = X @ theta1[unit, 1:] + theta1[unit, 0]
    assert list(demo.top) == sorted(range(len(X)), key=lambda row: -z[row])[:9]
    assert demo.whole == pytest.approx(shares_right(theta1, theta2, X, y))

    if off:  # the same as a network without the unit, whose average has joined the biases
        theta2 = theta2.copy()
        theta2[:, 0] += theta2[:, 1 + unit] * expit(z).mean()
        theta1, theta2 = np.delete(theta1, unit, axis=0), np.delete(theta2, 1 + unit, axis=1)
    assert demo.right == pytest.approx(shares_right(theta1, theta2, X, y))


def test_no_digit_is_lost_with_any_one_unit(demo):
    demo.controls["iteration"].value, demo.controls["off"].value = 60, True
    for unit in range(25):
        demo.controls["unit"].value = unit
        assert demo.right.min() > 0.75


def test_it_takes_a_history_and_leaves_it_alone():
    history = [nn.random_weights((400, 25, 10)), nn.load_pretrained()]
    demo = Units(history)
    assert demo.controls["iteration"].max == 1
    assert demo.whole.mean() > 0.99
    assert np.array_equal(nn.unroll(history[1]), nn.unroll(nn.load_pretrained()))


def test_changed_tiles_match_freshly_drawn_ones():
    rows = np.random.default_rng(0).normal(size=(7, 400))
    _, (left, right) = nn.figure("tiles", 1, 2)
    tiles = Tiles(left, 7, 3)
    tiles.show(rows)
    changed, fresh = tiles.image.get_array(), draw_tiles(right, rows, 3).get_array()
    assert np.array_equal(changed.filled(99), fresh.filled(99))
