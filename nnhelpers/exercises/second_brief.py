"""Lesson 13's last task. It has no answer, so it is not in the catalogue."""

from collections.abc import Callable

import numpy as np

from ..checker.exercise import Exercise
from ..checker.verdict import Finding, Verdict
from .checking import assess
from .lesson13 import COMPARE
from .penguins import Brief, Row


def guess_sex(known: list[Row], new: list[Row]) -> None:
    """Gives the task its name and its parameters."""


def cross_entropy(male: np.ndarray, sex: np.ndarray) -> float:
    return -np.log(np.where(sex == "male", male, 1 - male).clip(1e-12)).mean()


def advice(male: np.ndarray, sex: np.ndarray) -> Finding:
    if male.std() < 0.05:
        return Finding(
            "Every bird gets nearly the same probability. See that your targets hold both 0s and "
            "1s, and that the cost falls."
        )
    if cross_entropy(1 - male, sex) < np.log(2):
        return Finding("Your numbers are high for the females. Give the probability of being male.")
    return COMPARE


SEX_BRIEF = Brief(
    "sex",
    float,
    "one probability, from 0 to 1, for each row of `new`",
    valid=lambda guesses: guesses.min() >= 0 and guesses.max() <= 1,
    error=cross_entropy,
    score="cross-entropy",
    says="{:.3f}",
    baseline=np.log(2),
    target=0.3,
    altered={"male": "female", "female": "male"}.__getitem__,
    advice=advice,
    hidden=("species", "island"),
)


def check_second_brief(function: Callable) -> Verdict:
    """Return the verdict on `guess_sex`, with no hints and no solution."""
    task = Exercise(guess_sex, judge=SEX_BRIEF.judge, lesson=13)
    return assess(function, task, thorough=True).verdict
