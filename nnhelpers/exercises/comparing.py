"""Compare a function with an exercise's answer, part by part, and explain what differs."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from .cases import Case
from .exercise import Exercise, Part, Report
from .locate import locate, misshapen, only_on
from .running import Failed
from .search import Search
from .values import Arrays, as_arrays, as_tuple, close, finite, shapes
from .verdict import Finding

IGNORES_WEIGHTS = Finding(
    "The same gradient comes back for any weights, so look at what you return, and for thetas "
    "from outside the function. This hides any other mistake in the gradient: check again once "
    "it is mended.",
    "gradient-ignores-weights",
)


def observer(task: Exercise, function: Callable, cases: list[Case]) -> Callable:
    """Return a function that gives one part of the result on each case, calling each just once."""
    parameters = task.parameters
    items = {part.item: part.name.removesuffix(" at `lam = 0`") for part in reversed(task.parts)}

    @cache
    def call(i: int, without_lam: bool) -> Any:
        case = cases[i] | {"lam": 0} if without_lam else cases[i]
        try:
            result = function(*(case[name] for name in parameters))
        except Failed as failure:
            failure.finding = replace(failure.finding, text=failure.finding.text + only_on(case))
            raise
        return result if None in items else as_tuple(result, list(items.values())[::-1])

    def read(part: Part, i: int, without_lam: bool) -> Arrays:
        value = call(i, without_lam) if part.item is None else call(i, without_lam)[part.item]
        return as_arrays(value, part.thetas or part.step == "activations", part.name)

    def observe(part: Part, i: int) -> Arrays:
        arrays = read(part, i, part.lam == "zero")
        if part.lam == "added" and shapes(base := read(part, i, True)) == shapes(arrays):
            return [np.asarray(a - b) for a, b in zip(arrays, base, strict=True)]
        return arrays

    return lambda part: [observe(part, i) for i in range(len(cases))]


def compare(task: Exercise, function: Callable, search: Search) -> Report:
    """Return what is wrong on the search's cases, and a note of the parts that are right."""
    given, due = (observer(task, f, search.cases) for f in (function, task.answer))
    findings: list[Finding] = []
    right, hidden = [], []
    unusable: set[int | None] = set()  # returned items in which a penalty would be lost
    for part in task.parts:
        got, want = given(part), due(part)
        if part.lam == "added" and part.item in unusable:
            hidden.append(part.name)
            continue
        if part.step == "gradient" and len(got) > 1 and close(got[0], got[1], 1e-12):
            findings.append(IGNORES_WEIGHTS)
            break
        squeezed = [[array.squeeze() for array in arrays] for arrays in got]
        if shapes(got[0]) != shapes(want[0]) == shapes(squeezed[0]):  # the values are still usable
            findings += [misshapen(part, got[0], want[0])] * (part.lam != "added")
            got = squeezed
        elif all(map(close, got, want)):
            right.append(part.name)
        if all(map(close, got, want)):
            continue
        known = {finding.mistake for finding in findings if finding.mistake}
        forward_seen = part.item == 1 and not unusable
        findings += explain(part, got, want, search, known, forward_seen)
        moderate = all(np.all(np.abs(array) < 1e8) for arrays in got for array in arrays)
        if shapes(got[0]) != shapes(want[0]) or not moderate:
            unusable.add(part.item)
    lists = {"Already right": right, "Hidden until that is mended": hidden}
    notes = [
        f"{title}: {'; '.join(names)}." for title, names in lists.items() if names and findings
    ]
    return list(dict.fromkeys(findings)), notes


def explain(
    part: Part,
    got: list[Arrays],
    want: list[Arrays],
    search: Search,
    known: set[str],
    forward_seen: bool,
) -> list[Finding]:
    """Name the mistakes that all the best explanations share, and locate whatever is left."""
    usable = all(arrays and arrays[-1].size and finite(arrays) for arrays in got)
    fits = search.explain(part.step, got, known, forward_seen) if part.step and usable else []
    names = [{fault.mistake for fault in faults} for faults in fits]
    certain = set.intersection(*names) if fits else set()
    findings = [f.finding for f in min(fits, key=len, default=()) if f.mistake in certain]
    if not certain or any(mistakes - known - certain for mistakes in names):
        results = zip(search.cases, got, want, strict=True)
        findings.append(locate(part, [r for r in results if not close(r[1], r[2])]))
    return findings
