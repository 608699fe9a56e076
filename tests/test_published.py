"""The published results of the classic exercise. Its matrices are filled column by column."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import nnhelpers as nn

VALUES = json.loads((Path(__file__).parent / "published.json").read_text())


def by_columns(values, *shape):
    return np.reshape(values, shape, order="F")


def unrolled(gradients):
    return np.concatenate([g.ravel(order="F") for g in gradients])


def sines(*shape):
    return by_columns(np.sin(np.arange(1, np.prod(shape) + 1)) / 10, *shape)


@pytest.fixture
def course_weights(reference):
    return nn.read_weights(reference / "ex4weights.mat")


def test_the_digits_as_rebuilt(digits):
    (X, y), expected = digits, VALUES["the_5000_as_rebuilt"]
    assert X.shape == (5000, 400)
    assert np.array_equal(y, np.repeat(np.arange(10), 500))
    found = X.sum(), (X**2).sum(), X.min(), X.max()
    wanted = [expected[key] for key in ("sum", "sum_of_squares", "min", "max")]
    assert_allclose(found, wanted, rtol=0, atol=1e-7)


def test_the_course_weights(digits, course_weights):
    (X, y), expected = digits, VALUES["course_weights_on_the_5000"]
    assert nn.accuracy(y, nn.predict(course_weights, X)) == expected["accuracy"]
    for lam in 0, 1, 3:
        assert round(nn.cost(course_weights, X, y, lam), 6) == expected["cost"][f"lam={lam}"]
    biases = sum((theta[:, 0] ** 2).sum() for theta in course_weights) / (2 * len(X))
    wrong = expected["cost_with_biases_wrongly_penalised_lam=1"]
    assert nn.cost(course_weights, X, y, 1) + biases == pytest.approx(wrong, abs=1e-9)
    X, y = nn.load_digits("test")
    on_test = VALUES["the_5000_as_rebuilt"]["course_weights_test_accuracy"]
    assert nn.accuracy(y, nn.predict(course_weights, X)) == on_test


@pytest.mark.parametrize("case", VALUES["mentors_case"]["results"], ids=lambda c: c["lam"])
def test_the_mentors_case(case):
    numbers = np.arange(1, 19) / 10
    thetas = [by_columns(numbers[:6], 2, 3), by_columns(numbers[6:], 4, 3)]
    X, y = np.cos([[1, 2], [3, 4], [5, 6]]), np.array([4, 2, 3]) - 1
    J, gradients = nn.cost_and_gradient(thetas, X, y, case["lam"])
    assert round(J, 3) == case["cost"]
    assert_allclose(unrolled(gradients), case["gradient"], rtol=0, atol=5.1e-6)


@pytest.mark.parametrize("case", VALUES["gradient_check_case"]["results"], ids=lambda c: c["lam"])
def test_the_gradient_check_case(case):
    thetas, X, y = [sines(5, 4), sines(3, 6)], sines(5, 3), np.array([2, 3, 1, 2, 3]) - 1
    _, gradients = nn.cost_and_gradient(thetas, X, y, case["lam"])
    assert_allclose(unrolled(gradients), case["gradient"], rtol=0, atol=1e-9)
    report = nn.check_gradient(nn.cost_and_gradient, thetas, X, y, case["lam"])
    assert report.passed
    assert report.error < VALUES["gradient_check_case"]["relative_difference_below"]


def test_the_predict_case():
    theta1 = by_columns(np.sin(0.5 * np.arange(12)), 4, 3)
    theta2 = by_columns(np.sin(0.3 * np.arange(20)), 4, 5)
    X = by_columns(np.sin(np.arange(1, 17)), 8, 2)
    assert list(nn.predict([theta1, theta2], X) + 1) == VALUES["predict_case"]["labels"]


def test_sigmoid_gradient():
    case = VALUES["sigmoid_gradient"]
    assert list(nn.sigmoid_gradient(case["z"]).round(6)) == case["values"]


def test_the_published_training_runs(digits):
    """They began from random weights that nobody recorded, so only their level can be matched."""
    (X, y), expected = digits, VALUES["training_400_25_10_lam=1"]
    tnc = nn.train(X, y, method="TNC", max_iter=250)
    published = expected["tnc_250_evaluations"]
    assert tnc.cost == pytest.approx(published["cost"], abs=0.025)
    accuracy = nn.accuracy(y, nn.predict(tnc.thetas, X))
    assert accuracy == pytest.approx(published["training_accuracy"], abs=0.006)
    cg = nn.train(X, y, method="CG", max_iter=50)  # the exercise's own method and limit
    accuracy = nn.accuracy(y, nn.predict(cg.thetas, X))
    assert accuracy == pytest.approx(expected["exercise_text_training_accuracy"], abs=0.015)
