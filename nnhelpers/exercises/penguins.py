"""Lesson 13's table, and how a brief is judged: on birds whose answers the function never sees."""

import copy
import csv
import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import mtrand

from ..checker.exercise import Report
from ..checker.running import Failed, Learner
from ..checker.verdict import Finding
from ..readers.digits import bundled

FILE = bundled("data") / "penguins.csv"
PARTS = 3
Row = dict[str, str]
HIDDEN = "The rows of `new` have no `{}`, so that column cannot be one of the inputs."
GAP = 'Some birds have a gap, `"NA"`, which is no number. Test for it before you convert.'


def read_table() -> list[Row]:
    with open(FILE, encoding="utf-8") as file:
        return list(csv.DictReader(file))


def call(learner: Learner, *arguments: Any, hidden: tuple[str, ...] = ()) -> Any:
    """Call a function on copies, with the global generators seeded. Notes changes to any row."""
    causes = {f"KeyError: {name!r}": HIDDEN.format(name) for name in hidden}
    causes["ValueError: could not convert string to float: 'NA'"] = GAP
    random.seed(0)
    mtrand.seed(0)
    given = [copy.deepcopy(argument) for argument in arguments]
    try:
        result = learner.in_place(*given)
    except Failed as failure:
        error = failure.finding.quote.rpartition("\n")[2]
        raise Failed(
            replace(failure.finding, text=causes.get(error, failure.finding.text))
        ) from None
    pairs = zip(learner.parameters, given, arguments, strict=True)
    learner.changed |= {name for name, after, before in pairs if after != before}
    return result


def as_array(result: Any, kind: type, wanted: str) -> np.ndarray:
    """Return a result as strings or as finite floats, or fail with what was `wanted`."""
    try:
        array: np.ndarray = np.asarray(result).astype(kind)
    except (TypeError, ValueError, OverflowError):
        raise Failed(Finding(f"It should return {wanted}.", kind="error")) from None
    if kind is float and array.ndim and not np.isfinite(array).all():
        text = (
            "The result holds NaN or infinity. Look for a gap that became NaN, a division by a "
            "spread of 0, or training whose steps are so large that the cost grows."
        )
        raise Failed(Finding(text, kind="nan"))
    return array


@dataclass(frozen=True)
class Brief:
    """A column to guess from the others. An error is a number for which lower is better."""

    column: str
    kind: type  # of a guess
    wanted: str
    valid: Callable[[np.ndarray], bool]
    error: Callable[[np.ndarray, np.ndarray], float]  # of guesses, against the column's text
    score: str  # what that error is called
    says: str  # and how to print it
    baseline: float
    target: float
    altered: Callable[[str], str]  # another answer, which is just as easy to learn
    advice: Callable[[np.ndarray, np.ndarray], Finding]  # for guesses that miss, given the truth
    hidden: tuple[str, ...] = ()  # other columns that new birds lack

    def trial(self, learner: Learner, table: list[Row], part: int) -> tuple[np.ndarray, np.ndarray]:
        """Hold out one part of the table. Returns the guesses for it, and the truth."""
        known = [row for i, row in enumerate(table) if i % PARTS != part]
        held = [row for row in table[part::PARTS] if row[self.column] != "NA"]
        hidden = (self.column, *self.hidden)
        new = [{name: row[name] for name in row if name not in hidden} for row in held]
        result = call(learner, known, new, hidden=hidden)
        guesses = as_array(result, self.kind, self.wanted).squeeze()
        if guesses.shape != (len(new),):
            text = f"It should return {self.wanted}: {len(new)} here, not shape {guesses.shape}."
            raise Failed(Finding(text, kind="shape"))
        if not self.valid(guesses):
            quote = f"It begins {guesses[:3].tolist()}"
            raise Failed(Finding(f"It should return {self.wanted}.", quote=quote))
        return guesses, np.array([row[self.column] for row in held])

    def judge(self, learner: Learner) -> Report:
        """Hold out each part in turn. Then alter the answers, to see that it learns from them."""
        table = read_table()
        random.Random(13).shuffle(table)
        trials = [self.trial(learner, table, part) for part in range(PARTS)]
        guesses, truth = map(np.concatenate, zip(*trials, strict=True))
        error = self.error(guesses, truth)
        score = (
            f"Your {self.score} on {len(truth)} held-out birds is {self.says.format(error)}. The "
            f"brief allows {self.says.format(self.target)}."
        )
        if error > self.target:
            return Report([Finding(score), self.advice(guesses, truth)])
        for row in table:
            row[self.column] = "NA" if row[self.column] == "NA" else self.altered(row[self.column])
        if self.error(*self.trial(learner, table, 0)) > (self.target + self.baseline) / 2:
            text = (
                f"When the `{self.column}` column of `known` was altered, your guesses did not "
                "follow it, so the score cannot count. Train afresh on `known` in every call, and "
                "use no table, weights or rules from outside the function: those have already "
                "seen the held-out birds."
            )
            return Report([Finding(text, "not-learned-from-known")])
        return Report(notes=[score])
