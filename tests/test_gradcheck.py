"""check_gradient on costs that are not the course's own: bends, and measurements as targets."""

import numpy as np
import pytest

import nnhelpers as nn
from nnhelpers.network import weighted_input


def regression(slope=lambda z: z > 0):
    """Return a ReLU network with a squared error, which takes `slope` as ReLU's slope."""

    def cost_and_gradient(thetas, X, y, lam):
        z = weighted_input(thetas[0], X)
        a = np.maximum(z, 0)
        misses = weighted_input(thetas[1], a) - np.reshape(y, (len(X), -1))
        errors = misses @ thetas[1][:, 1:] * slope(z), misses
        gradients = [
            error.T @ np.insert(inputs, 0, 1, axis=1) / len(X)
            for error, inputs in zip(errors, (X, a), strict=True)
        ]
        return np.sum(misses**2) / (2 * len(X)), gradients

    return cost_and_gradient


@pytest.mark.parametrize("seed", range(4))
def test_nudges_that_cross_a_bend_do_not_fail_right_code(digits, seed):
    X, y = digits[0][::50], np.eye(10)[digits[1][::50]]
    thetas = nn.random_weights((400, 25, 10), seed)
    thetas[0][:, 0] -= weighted_input(thetas[0], X)[seed] - 1e-5  # one example sits by every bend
    assert nn.check_gradient(regression(), thetas, X, y, seed=seed).passed


@pytest.mark.parametrize("slope", [lambda z: z > 0, lambda z: z >= 0])
def test_exactly_on_a_bend_either_slope_will_do(slope):
    rng = np.random.default_rng(0)
    thetas, X, y = nn.random_weights((3, 5, 1)), rng.normal(size=(7, 3)), rng.normal(size=7)
    thetas[0][:, 0] = X[0] = 0
    assert nn.check_gradient(regression(slope), thetas, X, y).passed
    assert not nn.check_gradient(regression(lambda z: z > 0.2), thetas, X, y).passed


@pytest.mark.parametrize("shape", [(7,), (7, 1), (7, 2)])
def test_targets_may_be_measurements(shape):
    rng = np.random.default_rng(0)
    y = rng.normal(150, 50, shape)
    at = nn.random_weights((3, 5, y.size // 7)), rng.normal(size=(7, 3)), y
    assert nn.check_gradient(regression(), *at).passed
    assert nn.check_gradient(regression(np.ones_like), *at).wrong == [(1, "bias"), (1, "weights")]


@pytest.mark.parametrize("seed", range(3))
def test_one_wrong_entry_in_ten_thousand_is_found(digits, seed):
    def faulty(*arguments):
        J, gradients = nn.network.cost_and_gradient(*arguments)
        gradients[0][seed, 210] *= 1.1
        return J, gradients

    at = nn.random_weights((400, 25, 10)), digits[0][::500], digits[1][::500]
    assert nn.check_gradient(faulty, *at, lam=1, seed=seed).wrong == [(1, "weights")]


@pytest.mark.parametrize("lam", [0, 1])
@pytest.mark.parametrize("size", [1e3, 1e6, 1e12])
def test_columns_of_any_size_pass_right_code_and_fail_wrong_code(size, lam):
    X, y = np.random.default_rng(0).uniform(0, 1, (20, 3)) * [1, 100, size], np.arange(20) % 3
    thetas = nn.train(X, y, 4, max_iter=0).thetas
    assert nn.check_gradient(nn.cost_and_gradient, thetas, X, y, lam).passed
    for column in 1, 3:

        def one_slip(*arguments, column=column):
            J, gradients = nn.cost_and_gradient(*arguments)
            gradients[0][:, column] *= 1.1
            return J, gradients

        assert nn.check_gradient(one_slip, thetas, X, y, lam).wrong == [(1, "weights")]


def test_a_function_cannot_change_the_callers_data():
    def rescales(thetas, X, y, lam):
        X /= 2
        return nn.cost_and_gradient(thetas, X, y, lam)

    X = np.ones((4, 3))
    assert nn.check_gradient(rescales, nn.random_weights((3, 2, 4)), X, np.arange(4)).passed
    assert np.all(X == 1)
