"""Judges for the exercises that have many right answers."""

from dataclasses import replace
from typing import Any

import numpy as np

from .. import network
from .exercise import Report
from .running import Failed, Learner
from .values import Arrays, as_arrays, as_tuple, close, finite, shapes, wrong_shape
from .verdict import Finding

CORNERS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
SEED_IGNORED = Finding(
    "The seed does not decide the result: the same seed should repeat it, and another should "
    "change it. Draw everything from `np.random.default_rng(seed)`."
)
STARTS = {
    "zero-weights": "A layer's weights are all zero. Units that start alike get the same gradient "
    "and stay alike for ever. Draw the weights at random.",
    "identical-units": "Units in one layer have the same weights, so they will get the same "
    "gradient and never come to differ. Draw a separate number for every entry of theta.",
    "same-sign-weights": "A layer's weights all have the same sign, so they add up to a large z "
    "and the units start out much alike. Centre the range on zero: from -epsilon to epsilon.",
    "weights-too-large": "The weights are so large that most units start on a flat part of the "
    "sigmoid, where they learn slowly. With 400 inputs, a range of about 0.12 either way is right.",
}


def read_thetas(value: Any, sizes: tuple[int, ...]) -> Arrays:
    got, want = as_arrays(value, len(sizes) > 2, "the result"), network.random_weights(sizes)
    if shapes(got) != shapes(want):
        rule = "A theta has a row for each unit, holding its bias and then its weights."
        finding = wrong_shape("the result", got, want, rule)
        if shapes(got) == shapes([theta[:, 1:] for theta in want]):
            finding = Finding(f"There is no column for the biases. {finding.text}", "bias-missing")
        raise Failed(finding)
    if not finite(got):
        raise Failed(Finding("The weights hold NaN or infinity. They must be ordinary numbers."))
    return got


def truth_table(thetas: Arrays, table: list[int]) -> Report:
    h = network.forward(thetas, CORNERS)[-1].ravel()
    misses = [
        f"for ({a}, {b}) it is {output:.2f} and should be near {target}"
        for (a, b), output, target in zip(CORNERS, h, table, strict=True)
        if abs(output - target) > 0.1
    ]
    text = f"The output must be within 0.1 of the truth table, but {'; '.join(misses)}."
    if np.all(np.abs(h - table) < 0.5):
        text += " Every output is on the right side of 0.5, so scale all the numbers up."
    elif np.all(np.abs(h - table) > 0.5):
        text = "Your gate is the exact opposite: on where it should be off, and off where on."
    return [Finding(text)] if misses else [], []


def nand(function: Learner) -> Report:
    return truth_table(read_thetas(function(), (2, 1)), [1, 1, 1, 0])


def xor(function: Learner) -> Report:
    return truth_table(read_thetas(function(), (2, 2, 1)), [0, 1, 1, 0])


def faults_of_start(theta: np.ndarray) -> list[str]:
    weights = theta[:, 1:]
    if not weights.any():
        return ["zero-weights"]
    typical_z = np.sqrt(np.sum(theta**2) / len(theta))  # for inputs of about 1
    signs = weights.min() < weights.max() and weights.min() * weights.max() >= 0
    faults = {
        "identical-units": len({row.tobytes() for row in weights}) < len(weights),
        "same-sign-weights": signs,
        "weights-too-large": typical_z > 8 and weights.min() < weights.max(),
    }
    return [mistake for mistake, found in faults.items() if found]


def starting_weights(function: Learner) -> Report:
    classic, other = (400, 25, 10), (60, 16, 7)
    thetas, again, different = (read_thetas(function(classic, s), classic) for s in (1, 1, 2))
    found = {mistake for theta in thetas for mistake in faults_of_start(theta)}
    findings = [Finding(text, mistake) for mistake, text in STARTS.items() if mistake in found]
    if not found and any(abs(t[:, 1:].mean()) > 0.4 * t[:, 1:].std() for t in thetas):
        findings.append(Finding("The weights lean to one side of zero. Centre their range on it."))
    if not findings and (not close(again, thetas) or close(different, thetas)):
        findings.append(SEED_IGNORED)
    try:
        read_thetas(function(other, 1), other)
    except Failed as failure:
        text = f"It works for sizes {classic} but not {other}. Take every shape from `sizes`."
        findings += [Finding(text, "hard-coded-size"), replace(failure.finding, mistake=None)]
    spread = thetas[0][:, 1:].std() / network.random_weights(classic)[0].std()
    note = f"That scale can work, but the first layer's is {spread:.2g} times the lesson's rule."
    return findings, [] if findings or 0.5 < spread < 2 else [note]


def split(function: Learner) -> Report:
    def held_out(y: np.ndarray, fraction: float, seed: int) -> set[int]:
        result = as_tuple(function(y, fraction, seed), ["training rows", "validation rows"])
        both = as_arrays(list(result), True, "the result")
        if any(rows.ndim != 1 for rows in both):
            raise Failed(Finding("Each set should be a flat array of row numbers.", "wrong-shape"))
        if not np.array_equal(np.sort(np.concatenate(both)), np.arange(len(y))):
            text = "Between them, the two sets should hold each row number exactly once."
            raise Failed(Finding(f"{text} Yours miss some, repeat some, or are not row numbers."))
        if any(np.asarray(rows).dtype.kind == "f" and len(rows) for rows in result):
            raise Failed(Finding("The row numbers are floats, so `X[rows]` would fail. Use ints."))
        kept, held = (np.bincount(y[rows.astype(int)], minlength=y.max() + 1) for rows in both)
        due = fraction * np.bincount(y)
        if np.abs(held - due).max() >= 1:
            text = (
                f"With classes of {np.bincount(y).tolist()} rows and a fraction of {fraction}, you "
                f"hold out {held.tolist()}, where about {due.round().astype(int).tolist()} are due."
            )
            swapped = np.abs(kept - due).max() < 1
            advice = "Return the training rows first." if swapped else "Cut each class by itself."
            raise Failed(Finding(f"{text} {advice}"))
        return set(both[1])

    y = np.repeat(np.arange(10), [40, 80, 20, 60, 24, 44, 100, 32, 52, 28])
    first, again, different = (held_out(y, 0.25, seed) for seed in (1, 1, 2))
    held_out(np.random.default_rng(0).permutation(np.repeat([0, 1, 2], [50, 21, 90])), 0.4, 0)
    return [SEED_IGNORED] if first != again or first == different else [], []
