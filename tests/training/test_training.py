import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_breast_cancer, load_diabetes, load_iris, load_wine, make_circles
from sklearn.linear_model import LogisticRegression, Ridge
from threadpoolctl import threadpool_info, threadpool_limits

import nnhelpers as nn
from nnhelpers.training import optimisers, speedups

pytestmark = pytest.mark.filterwarnings("error")
METHODS = ["L-BFGS", "CG", "TNC", "GD"]


@pytest.fixture
def few(digits):
    return digits[0][::25], digits[1][::25]


def score(result, X, y):
    return nn.accuracy(y, nn.predict(result.thetas, X))


@pytest.mark.parametrize("seed", range(5))
def test_defaults(digits, seed):
    result = nn.train(*digits, seed=seed)
    assert result.cost <= 0.339
    assert result.cost == pytest.approx(nn.cost(result.thetas, *digits, lam=1), rel=1e-12)
    assert result.accuracy == score(result, *digits) >= 0.99
    assert f"training accuracy {result.accuracy:.1%}" in repr(result)
    assert score(result, *nn.load_digits("test")) >= 0.925
    # Clean pictures: no dead unit, and nothing left of the random start on pixels never inked.
    weights = result.thetas[0][:, 1:]
    assert np.linalg.norm(weights, axis=1).min() > 1
    assert np.abs(weights[:, np.abs(digits[0]).max(axis=0) < 1e-3]).max() < 0.01


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("limit", [0, 1, 8, 20])
def test_the_limit_and_the_history(few, method, limit, dtype):
    X, y, seen = few[0].astype(dtype), few[1], []
    result = nn.train(X, y, method=method, max_iter=limit, step_size=0.3, callback=seen.append)
    if method == "TNC":
        assert result.iterations <= limit
        assert result.evaluations[-1] <= max(limit, 1)
    else:
        assert result.iterations == limit
    assert f"limit of {limit} " in result.reason
    assert all(theta.dtype == dtype for theta in result.thetas)
    assert_allclose(result.costs, [nn.cost(thetas, X, y, 1) for thetas in seen], rtol=1e-5)
    assert result.cost == pytest.approx(nn.cost(result.thetas, X, y, 1), rel=1e-5)
    assert limit < 20 or result.cost < result.costs[0] / 2


@pytest.mark.parametrize("options", [{}, {"whiten": False}, {"method": "CG"}, {"method": "TNC"}])
def test_every_method_finds_the_minimum_of_a_convex_cost(options):
    X, y = load_iris(return_X_y=True)
    X, y = X[50:], y[50:] - 1
    result = nn.train(X, y, hidden=(), lam=2, max_iter=2000, **options)
    # Its penalty is lam = 1, so counting each example as a half makes that lam = 2.
    model = LogisticRegression(tol=1e-12, max_iter=1000).fit(X, y, np.full(len(y), 0.5))
    assert_allclose(result.thetas[0], np.c_[model.intercept_, model.coef_], atol=0.03)
    assert result.reason.startswith("Converged")


@pytest.mark.parametrize("method", METHODS)
def test_the_learners_function_trains_the_network(few, method):
    calls = []

    def mine(thetas, X, y, lam):
        calls.append(lam)
        J, gradients = nn.cost_and_gradient(thetas, X, y, lam)
        thetas[0][:] = 0  # careless, but it must not reach the result
        return np.matrix(J), tuple(map(np.asmatrix, gradients))

    with pytest.warns(PendingDeprecationWarning):
        own = nn.train(*few, lam=2, method=method, max_iter=10, cost_and_gradient=mine)
    assert_allclose(own.costs, nn.train(*few, lam=2, method=method, max_iter=10).costs)
    assert set(calls) == {2}
    assert len(calls) - own.evaluations[-1] in (0, 1)  # one more asks whether it learned anything


@pytest.mark.parametrize("method", METHODS[:3])
def test_a_wrong_gradient_is_blamed(few, method):
    def uphill(*arguments):
        J, gradients = nn.cost_and_gradient(*arguments)
        return J, [-g for g in gradients]

    result = nn.train(*few, method=method, max_iter=500, cost_and_gradient=uphill)
    assert "gradient does not match the cost" in result.reason


@pytest.mark.parametrize("method", METHODS)
def test_a_nan_cost_is_blamed_and_never_returned(few, method):
    def fragile(*arguments):
        J, gradients = nn.cost_and_gradient(*arguments)
        return J if J > 4 else np.nan, gradients

    result = nn.train(*few, method=method, max_iter=2000, cost_and_gradient=fragile)
    assert "NaN" in result.reason
    assert result.cost == nn.cost(result.thetas, *few, lam=1)


def test_log_of_zero_is_not_mistaken_for_convergence(few):
    def naive(thetas, X, y, lam):
        J, gradients = nn.cost_and_gradient(thetas, X, y, lam)
        return J if J > 1e-3 else np.nan, gradients  # as a naive log does, once outputs saturate

    assert "log(0)" in nn.train(*few, lam=0, max_iter=2000, cost_and_gradient=naive).reason


def test_too_large_a_step_is_blamed(few):
    assert "smaller step_size" in nn.train(*few, method="GD", step_size=50, max_iter=20).reason
    assert "smaller step_size" in nn.train(*few, method="GD", step_size=1e6).reason


def test_target_cost(few):
    result = nn.train(*few, target_cost=2)
    assert result.costs[-1] <= 2 < result.costs[-2]
    assert "target" in result.reason


def test_zero_weights_still_fail(digits):
    result = nn.train(*digits, start=[np.zeros((25, 401)), np.zeros((10, 26))])
    assert np.ptp(result.thetas[0], axis=0).max() < 1e-9
    assert score(result, *digits) < 0.5


@pytest.mark.parametrize("load", [load_iris, load_wine, load_breast_cancer])
def test_unscaled_tables(load):
    X, y = load(return_X_y=True)
    assert score(nn.train(X, y), X, y) > 0.94


@pytest.mark.parametrize(
    "options, message",
    [
        ({"method": "adam"}, "method must be one of"),
        ({"hidden": (0,)}, "whole number, 1 or more"),
        ({"max_iter": -1}, "max_iter"),
        ({"step_size": 0}, "step_size"),
        ({"outputs": 3}, "range 0 to 2"),
        ({"cost_and_gradient": lambda *_: None}, "returned None"),
        ({"cost_and_gradient": lambda thetas, *_: (1, nn.unroll(thetas))}, "list of matrices"),
        ({"cost_and_gradient": lambda thetas, *_: (np.nan, thetas)}, "at the starting weights"),
    ],
)
def test_bad_options(few, options, message):
    with pytest.raises(ValueError, match=message):
        nn.train(*few, **options)


def test_classic_slips_are_refused(few):
    X, y = few
    with pytest.raises(ValueError, match="X / 255"):
        nn.train(np.uint8(X.clip(0, 1) * 255), y)
    with pytest.raises(ValueError, match="1 to 10"):
        nn.train(X, np.where(y == 0, 10, y))


def test_progress_shows_on_long_runs_only(few, capsys, monkeypatch):
    monkeypatch.setattr(optimisers, "QUIET_SECONDS", 1e9)
    nn.train(*few, max_iter=2)
    monkeypatch.setattr(optimisers, "QUIET_SECONDS", -1)
    nn.train(*few, max_iter=2, progress=False)
    assert capsys.readouterr().out == ""
    nn.train(*few, max_iter=2)
    assert "iteration 2 of at most 2: cost" in capsys.readouterr().out


@pytest.mark.parametrize("m, width, causes", [(50, 7, 7), (9, 60, 60), (200, 1500, 20)])
@pytest.mark.parametrize("size", [1, 100])
def test_whitening_divides_by_the_covariance(m, width, causes, size):
    """It is exact, but for a small share of each variance, if the inputs have few causes."""
    rng = np.random.default_rng(0)
    a = rng.normal(3, 2, (m, causes)) @ rng.normal(size=(causes, width))
    a *= size / a.std()
    share = 1e-9 if size**2 > speedups.LARGE and m > width else 1e-3
    mean, gradient = a.mean(axis=0), rng.normal(size=(4, 1 + width))
    moments = np.outer(np.r_[1, mean], np.r_[1, mean]) / speedups.BIAS_STEP
    moments[1:, 1:] += np.cov(a.T, bias=True) + np.diag(0.1 + share * a.var(axis=0))
    assert_allclose(speedups.Whitening(a, 0.1).step(gradient) @ moments, gradient, atol=1e-6)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("load", [load_wine, load_breast_cancer])
def test_the_bottom_of_an_unscaled_table_is_found_and_is_no_stall(load, dtype):
    X, y = load(return_X_y=True)
    X, y = X[y < 2], y[y < 2]
    result = nn.train(X.astype(dtype), y, hidden=())
    model = LogisticRegression(solver="newton-cholesky", tol=1e-10).fit(X, y)
    lowest = nn.cost([np.c_[model.intercept_, model.coef_]], X, y, lam=1)
    assert result.cost == pytest.approx(lowest, abs=1e-5)
    assert result.reason.startswith("Converged")


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("others", [0, 60])
def test_a_small_gap_between_two_large_columns_is_learned(others, dtype):
    rng = np.random.default_rng(0)
    start, length = rng.uniform(0, 1e7, 300), rng.uniform(0, 100, 300)
    X = np.c_[start, start + length, rng.normal(size=(300, others))]
    assert nn.train(X.astype(dtype), length > 50, hidden=5).cost < 0.1  # 0.69 if it is missed


@pytest.mark.parametrize("width", [3, 50])
def test_float32_inputs_may_have_squares_beyond_float32(width):
    X = np.random.default_rng(0).normal(size=(40, width))
    assert nn.train(np.float32(1e20 * X), X[:, 0] > 0, hidden=()).accuracy == 1


def test_converging_on_nothing_says_so_however_steep_the_ground(few):
    assert "learned next to nothing" in nn.train(*few, hidden=3, lam=1e30).reason


def test_whitening_saves_evaluations(digits):
    fast, plain = (nn.train(*digits, target_cost=0.36, whiten=w) for w in (True, False))
    assert fast.evaluations[-1] < 0.7 * plain.evaluations[-1]


def test_pieces_add_up_to_the_whole(digits):
    X, y, thetas = digits[0][:4999], digits[1][:4999], nn.load_pretrained()
    with ThreadPoolExecutor(2) as pool:
        J, gradients = speedups.in_pieces(thetas, X, y, 3, pool)
    whole, expected = nn.cost_and_gradient(thetas, X, y, 3)
    assert pytest.approx(whole, rel=1e-13) == J
    assert_allclose(nn.unroll(gradients), nn.unroll(expected), atol=1e-14)


def test_threads_change_nothing_and_are_restored(digits, few):
    def interrupt(thetas):
        raise KeyboardInterrupt

    runs = []
    for threads in 1, 2:
        with threadpool_limits(threads):
            before = threadpool_info()
            runs.append(nn.train(*digits, max_iter=10))
            with pytest.raises(KeyboardInterrupt):
                nn.train(*few, callback=interrupt)
            with ThreadPoolExecutor(3) as pool:
                list(pool.map(lambda n: nn.train(*few, max_iter=n), [3, 30, 10]))
            assert threadpool_info() == before
    assert_array_equal(runs[0].costs, runs[1].costs)


def test_threads_are_restored_when_the_first_of_two_runs_ends_first(few):
    started, may_end = threading.Event(), threading.Event()

    def wait(thetas):
        started.set()
        assert may_end.wait(30)

    with threadpool_limits(2), ThreadPoolExecutor(1) as pool:
        before, second = threadpool_info(), []

        def start_another(thetas):
            second.append(pool.submit(nn.train, *few, max_iter=0, callback=wait))
            assert started.wait(30)

        nn.train(*few, max_iter=0, callback=start_another)
        may_end.set()
        second[0].result()
        assert threadpool_info() == before


@pytest.mark.parametrize("method", METHODS)
def test_a_callback_can_stop_a_run_and_an_interrupt_keeps_it(few, method):
    def after_two(error):
        seen = []

        def callback(thetas):
            seen.append(thetas)
            if len(seen) == 3:
                raise error

        return nn.train(*few, method=method, step_size=0.3, callback=callback)

    stopped = after_two(StopIteration)
    assert (stopped.iterations, stopped.reason) == (2, "Stopped by the callback.")
    with pytest.raises(KeyboardInterrupt, match="nn.training.interrupted"):
        after_two(KeyboardInterrupt)
    assert_array_equal(nn.unroll(nn.training.interrupted.thetas), nn.unroll(stopped.thetas))


def test_a_network_that_learned_nothing_says_so(few):
    xor = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    circles = make_circles(200, noise=0.05, random_state=0)
    iris, species = load_iris(return_X_y=True)
    for own in None, nn.cost_and_gradient:
        for data, hidden in (xor, 4), (circles, 25), (few, (25,) * 6), ((iris / 1e4, species), 5):
            result = nn.train(*data, hidden, cost_and_gradient=own)
            assert "learned next to nothing" in result.reason
        for data in xor, circles:  # the advice works
            result = nn.train(*data, lam=0.001, cost_and_gradient=own)
            assert result.accuracy > 0.95
            assert "nothing" not in result.reason


def test_a_rare_class_that_is_never_predicted_can_still_be_learned_about():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2000, 1))
    y = rng.random(2000) < nn.sigmoid(X[:, 0] - 4)
    result = nn.train(X, y, hidden=())
    assert not nn.predict(result.thetas, X).any()
    assert "nothing" not in result.reason


@pytest.mark.parametrize(
    "encode", [lambda y, K: y[:, None] == np.arange(K), lambda y, K: np.eye(K)[y]]
)
def test_a_learners_one_hot_works_on_two_classes(few, encode):
    def mine(thetas, X, y, lam):
        h, Y = nn.forward(thetas, X)[-1], encode(y, len(thetas[-1]))
        J = -np.log(np.where(Y, h, 1 - h)).sum() / len(X) + nn.network.penalty(thetas, len(X), lam)
        return J, [slopes(h - Y, thetas[0], X, lam)]

    X, y = few[0][few[1] < 2], few[1][few[1] < 2]
    result = nn.train(X, y, hidden=(), cost_and_gradient=mine)
    assert result.accuracy == score(result, X, y) == 1
    assert len(nn.train(X, y, max_iter=0).thetas[-1]) == 1


def slopes(error, theta, X, lam):
    return np.c_[error.sum(axis=0), error.T @ X + lam * theta[:, 1:]] / len(X)


def ridge(thetas, X, y, lam):
    error = nn.network.weighted_input(thetas[0], X) - y.reshape(len(X), -1)
    J = np.sum(error**2) / (2 * len(X)) + nn.network.penalty(thetas, len(X), lam)
    return J, [slopes(error, thetas[0], X, lam)]


@pytest.mark.parametrize(
    "change, outputs",
    [
        (lambda y: y, None),
        (lambda y: y[:, None] / 7 - 20, None),
        (lambda y: np.c_[y, -y], None),
        (lambda y: y // 100, 1),
    ],
)
def test_a_users_function_may_fit_measurements(change, outputs):
    X, y = load_diabetes(return_X_y=True, scaled=False)
    X, y = (X - X.mean(axis=0)) / X.std(axis=0), change(y)
    result = nn.train(X, y, (), lam=50, outputs=outputs, cost_and_gradient=ridge)
    model = Ridge(alpha=50).fit(X, y)
    expected = np.c_[model.intercept_, np.atleast_2d(model.coef_)]
    assert_allclose(result.thetas[0], expected, atol=0.01)
    assert result.accuracy is None
    assert "accuracy" not in repr(result)
    assert "nothing" not in result.reason


def test_labels_must_be_classes():
    X, y = load_diabetes(return_X_y=True)
    for measured in y, y - y.min(), y / 7, np.arange(len(y)):
        with pytest.raises(ValueError, match="(?i)measurements"):
            nn.train(X, measured)
    for own in None, nn.cost_and_gradient:
        for top in 10, 26:
            with pytest.raises(ValueError, match=f"y % {top}.*y - 1"):
                nn.train(X, 1 + np.arange(len(X)) % top, cost_and_gradient=own)
    for labels, outputs, expected in (y % 2 * 5, None, 6), (y % 26, None, 26), (y, 347, 347):
        assert len(nn.train(X, labels, outputs=outputs, max_iter=0).thetas[-1]) == expected


def test_a_users_function_cannot_change_the_data(few):
    def careless(thetas, X, y, lam):
        X /= 2
        y += 1
        return nn.cost_and_gradient(thetas, X, y - 1, lam)

    X, y = few[0].copy(), few[1].copy()
    result = nn.train(X, y, method="CG", max_iter=3, cost_and_gradient=careless)
    assert_array_equal(X, few[0])
    assert_array_equal(y, few[1])
    assert_allclose(result.costs, nn.train(X / 2, y, method="CG", max_iter=3).costs)


def test_a_classic_function_is_told_how_to_fit_and_the_advice_works(few):
    def yours(params, inputs, hidden, classes, X, y, lam=0):
        J, gradients = nn.cost_and_gradient(nn.roll(params, (inputs, hidden, classes)), X, y, lam)
        return J, nn.unroll(gradients)

    for classic in yours, (yours, yours):
        with pytest.raises(ValueError, match="def wrapped") as refusal:
            nn.train(*few, cost_and_gradient=classic)
    names = {"nn": nn, "np": np, "yours": yours}
    exec(str(refusal.value).split("\n\n")[1], names)
    result = nn.train(*few, max_iter=5, cost_and_gradient=names["wrapped"])
    assert_allclose(result.costs, nn.train(*few, max_iter=5).costs)
