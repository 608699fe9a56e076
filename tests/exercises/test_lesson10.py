"""Mini-batches and augmentation: right answers in any style pass, and likely slips are named."""

import numpy as np
import pytest
from scipy import ndimage

import nnhelpers as nn
from nnhelpers.exercises.lesson10 import slide_lines


def cut(order, size):
    return np.split(order, range(size, len(order), size))


def dealer(shuffle=lambda rng, rows: rng.permutation(rows), cut=cut):
    def attempt(rows, epochs, size=100, seed=0):
        rng = np.random.default_rng(seed)
        return [batch for _ in range(epochs) for batch in cut(shuffle(rng, rows), size)]

    return attempt


def shuffled_in_place(rows, epochs, size=100, seed=0):
    rng, order, batches = np.random.default_rng(seed), rows.copy(), []
    for _ in range(epochs):
        rng.shuffle(order)
        batches += cut(order, size)
    return batches


def only_the_batches_shuffled(rows, epochs, size=100, seed=0):
    rng, batches = np.random.default_rng(seed), cut(rows, size)
    return [batches[i] for _ in range(epochs) for i in [*rng.permutation(len(batches) - 1), -1]]


@pytest.mark.parametrize(
    "function",
    [
        dealer(),
        dealer(lambda rng, rows: rows[np.argsort(rng.random(len(rows)))]),
        dealer(cut=lambda order, size: [sorted(batch) for batch in cut(order, size)]),
    ],
)
def test_any_fair_deal_passes_and_can_index_an_array(function):
    assert nn.check(function, "mini_batches").passed
    batches = nn.Answers({"mini_batches": function}).mini_batches(np.arange(250), epochs=2)
    assert [len(np.zeros(250)[batch]) for batch in batches] == [100, 100, 50] * 2


@pytest.mark.parametrize(
    ("function", "mistake"),
    [
        (lambda r, e, s, seed: [dealer()(r, 1, s, seed + i) for i in range(e)], "batches-nested"),
        (lambda r, e, s, seed: dealer()(r, 1, s, seed), "one-epoch"),
        (dealer(cut=lambda o, s: cut(o[: len(o) // s * s], s)), "leftovers-dropped"),
        (dealer(lambda rng, rows: rng.permutation(len(rows))), "batches-of-positions"),
        (dealer(lambda rng, rows: rng.choice(rows, len(rows))), "rows-repeated"),
        (dealer(lambda rng, rows: rows), "batches-not-shuffled"),
        (only_the_batches_shuffled, "batches-not-shuffled"),
        (lambda r, e, s, seed: dealer()(r, 1, s, seed) * e, "epochs-alike"),
        (shuffled_in_place, "epochs-alike"),
        (lambda r, e, s, seed: np.concatenate(dealer()(r, e, s, seed)), "wrong-shape"),
        (dealer(cut=lambda o, s: np.array_split(o, s)), None),
        (dealer(cut=lambda o, s: [o[i * s : i * s + s] for i in range(len(o) // s + 1)]), None),
        (dealer(lambda rng, rows: 1.0 * rng.permutation(rows)), None),
        (lambda r, e, s, seed: dealer()(r, e, s, 0), None),
        (lambda r, e, s, seed: dealer()(r, e, s, seed or None), None),
    ],
)
def test_an_unfair_deal_fails_with_its_mistake_named(function, mistake):
    verdict = nn.check(function, "mini_batches")
    assert not verdict.passed
    assert verdict.mistakes == {mistake} - {None}


def slider(move):
    def attempt(pictures, distances):
        return np.stack([move(pictures[:, i], d) for i, d in enumerate(distances)], axis=1)

    return attempt


def over_a_copy(line, d):
    moved = line.copy()
    for column in range(max(d, 0), line.shape[1] + min(d, 0)):
        moved[:, column] = line[:, column - d]
    return moved


by_scipy = slider(lambda line, d: ndimage.shift(line, (0, d), order=0))


@pytest.mark.parametrize(
    ("function", "mistakes"),
    [
        (by_scipy, set()),
        (slider(lambda line, d: line @ np.eye(line.shape[1], k=d)), set()),
        (lambda pictures, distances: by_scipy(pictures, -distances), {"slide-backwards"}),
        (slider(lambda line, d: np.roll(line, d, axis=1)), {"slide-wraps"}),
        (slider(lambda line, d: np.roll(line, -d, axis=1)), {"slide-wraps", "slide-backwards"}),
        (slider(over_a_copy), {"slide-gap-kept"}),
    ],
)
def test_sliding_passes_or_has_its_mistakes_named(function, mistakes):
    verdict = nn.check(function, "slide_lines")
    assert verdict.mistakes == mistakes
    assert verdict.passed == (not mistakes)


def test_a_line_that_should_stay_still_is_pointed_out():
    verdict = nn.check(lambda p, d: by_scipy(p, d) * (d != 0)[:, None], "slide_lines")
    assert not verdict.passed
    assert "distance of 0" in " ".join(str(verdict).split())


@pytest.mark.parametrize("seed", range(5))
def test_the_answer_slides_as_scipy_does(seed):
    rng = np.random.default_rng(seed)
    pictures, distances = rng.random((3, 20, 20)), rng.integers(-19, 20, 20)
    np.testing.assert_array_equal(slide_lines(pictures, distances), by_scipy(pictures, distances))


def test_a_comparison_without_brackets_is_named():
    assert nn.check(lambda error, z: error * z > 0, "relu_backward").mistakes == {"relu-brackets"}
