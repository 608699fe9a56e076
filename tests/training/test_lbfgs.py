from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize

import nnhelpers as nn
from nnhelpers.training import lbfgs

pytestmark = pytest.mark.filterwarnings("error")


def rosenbrock(x):
    return float(optimize.rosen(x)), optimize.rosen_der(x)


def bowl(seed, size=1.0):
    """Return a narrow quadratic bowl, its curvature, and its lowest point."""
    rng = np.random.default_rng(seed)
    root = rng.normal(size=(30, 20)) * rng.uniform(0.1, 3, 20)
    curvature, bottom = root.T @ root, size * rng.normal(size=20)

    def f(x):
        return float((x - bottom) @ curvature @ (x - bottom) / 2), curvature @ (x - bottom)

    return f, curvature, bottom


@pytest.mark.parametrize("seed", range(5))
def test_the_recursion_is_scipys(seed):
    rng, (_, curvature, _) = np.random.default_rng(seed), bowl(seed)
    moves, gradient = rng.normal(size=(1 + seed, 20)), rng.normal(size=20)
    changes = moves @ curvature
    history = [(s, y, s @ y) for s, y in zip(moves, changes, strict=True)]
    scale = history[-1][2] / (changes[-1] @ changes[-1])  # SciPy's starts from the identity
    expected = scale * optimize.LbfgsInvHessProduct(moves, scale * changes).matvec(gradient)
    assert_allclose(lbfgs.newton_step(gradient, history, np.copy), expected)


@pytest.mark.parametrize("n", [2, 10, 30])
def test_it_follows_rosenbrocks_valley_in_under_twice_scipys_evaluations(n):
    calls, start = [], np.full(n, -1.2)
    path = list(lbfgs.descend(lambda x: calls.append(x) or rosenbrock(x), start, np.copy))
    theirs = optimize.minimize(
        rosenbrock, start, jac=True, method="L-BFGS-B", options={"maxcor": lbfgs.MEMORY}
    )
    assert_allclose(path[-1], theirs.x, atol=1e-3)
    assert len(calls) < 2 * theirs.nfev
    assert np.all(np.diff([optimize.rosen(x) for x in path]) < 0)


def test_it_takes_scipys_steps_on_a_network(digits):
    X, y, sizes = digits[0][::50], digits[1][::50], (400, 10)

    def f(vector):
        J, gradients = nn.cost_and_gradient(nn.roll(vector, sizes), X, y, 1)
        return J, nn.unroll(gradients)

    start = np.zeros(4010)
    theirs = optimize.minimize(f, start, jac=True, method="L-BFGS-B", options={"maxiter": 5})
    assert theirs.nfev == 6  # so neither line search had a choice to make
    assert_allclose(list(islice(lbfgs.descend(f, start, np.copy), 5))[-1], theirs.x, atol=1e-9)


@pytest.mark.parametrize("size", [1e-2, 1, 1e6, 1e12])
def test_a_perfect_guess_finds_the_bottom_at_once_at_any_distance(size):
    f, curvature, bottom = bowl(0, size)
    path = lbfgs.descend(f, np.zeros(20), lambda gradient: np.linalg.solve(curvature, gradient))
    assert_allclose(list(islice(path, 2))[-1], bottom, rtol=1e-6)


def test_it_works_in_the_precision_that_it_is_given():
    path = list(lbfgs.descend(rosenbrock, np.zeros(5, np.float32), np.copy))
    assert path[-1].dtype == np.float32
    assert_allclose(path[-1], 1, atol=1e-2)


def test_it_stays_put_on_level_ground_and_under_a_gradient_that_lies():
    assert not list(lbfgs.descend(rosenbrock, np.ones(3), np.copy))
    assert not list(lbfgs.descend(lambda x: (x @ x, -x), np.ones(3), np.copy))
