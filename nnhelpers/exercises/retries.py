"""Name the mistakes that hide behind an error, a wrong shape or a NaN.

A function that fails on our cases may work on others: on numbers but not arrays, say, or with
ten classes but not five. What has to change for it to work tells us the mistake.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from .cases import Size
from .exercise import Report
from .locate import NOT_FINITE
from .mistakes import FAULTS
from .running import Failed
from .search import MOST, QUICK
from .steps import bias_units
from .verdict import Finding

Diagnose = Callable[[Callable, Size, int], Report]  # (function, size, most mistakes at once)
SCALAR_ONLY = Finding(
    "Your function works on one number, but not on an array. Use `np.exp` and not `math.exp`, "
    "and no `if` on z, so that every step applies to each element.",
    "scalar-only",
)
CONTROL = Size(m=14)
HARD_CODED = {
    Size(classes=10): "10 classes",
    Size(400, 25, 10): "400 inputs, 25 hidden units and 10 classes",
    Size(m=5000): "5,000 examples",
    Size(400, 25, 10, 5000): "5,000 examples and a 400-25-10 network",
}


class Retry(NamedTuple):
    """A changed function or size. That it now works shows `finding`, or lets `reveals` be seen."""

    function: Callable
    size: Size = Size()
    finding: Finding | None = None
    reveals: tuple[str, ...] = ()


class Outcome(NamedTuple):
    findings: list[Finding]
    notes: list[str]
    trouble: Finding | None  # an error, a wrong shape or a NaN
    ran: bool


def real(result: Any) -> Any:
    return [real(item) for item in result] if isinstance(result, list | tuple) else np.real(result)


def retries(function: Callable, parameters: list[str], trouble: Finding) -> Iterator[Retry]:
    def given(name: str, change: Callable) -> Callable:
        return lambda *values: function(
            *(change(v) if n == name else v for n, v in zip(parameters, values, strict=True))
        )

    def without_biases(*layers: int) -> Callable:
        return lambda thetas: [t[:, 1:] if min(i, 1) in layers else t for i, t in enumerate(thetas)]

    if NOT_FINITE in trouble.text:
        if "X" in parameters:  # a complex number has a log even if it is negative
            with_complex = given("X", lambda X: X.astype(complex))
            causes = ("sigmoid-brackets", "activation-missing")
            yield Retry(lambda *values: real(with_complex(*values)), reveals=causes)
        return
    if parameters == ["z"]:
        each = np.frompyfunc(function, 1, 1)
        yield Retry(lambda z: each(np.ravel(z)).reshape(np.shape(z)).tolist(), finding=SCALAR_ONLY)
    if "X" in parameters:
        with_ones = given("X", lambda X: bias_units()(X, 0))
        yield Retry(with_ones, finding=FAULTS["with_bias"][0].finding)
    if "theta" in parameters:
        yield Retry(given("theta", lambda theta: theta[:, 1:]), reveals=("bias-missing",))
    for layers in ((0, 1), (0,), (1,)) * ("thetas" in parameters):
        yield Retry(given("thetas", without_biases(*layers)), reveals=("bias-missing",))
    if "y" in parameters:
        for shifted in given("y", lambda y: y - 1), given("y", lambda y: y + 1):
            yield Retry(shifted, finding=FAULTS["Y"][0].finding)
    for size, words in HARD_CODED.items():
        text = (
            f"Your function runs with {words}, but not with other sizes. Look for a fixed "
            "number, or a variable from outside the function, and use the arguments' shapes."
        )
        yield Retry(function, size, Finding(text, "hard-coded-size"), ("gradient-ignores-weights",))
    if "y" in parameters:  # with as many examples as classes, NumPy lets labels stand in for Y
        yield Retry(
            function, Size(m=Size().classes), reveals=("raw-labels-in-cost", "raw-labels-in-error")
        )


def attempt(diagnose: Diagnose, function: Callable, size: Size, most: int) -> Outcome:
    try:
        findings, notes = diagnose(function, size, most)
    except Failed as failure:
        return Outcome([failure.finding], [], failure.finding, ran=False)
    troubles = (f for f in findings if f.mistake == "wrong-shape" or NOT_FINITE in f.text)
    return Outcome(findings, notes, next(troubles, None), ran=True)


class Returned(Exception):
    """The function ran to its end."""


def merely_runs(diagnose: Diagnose, retry: Retry) -> Outcome:
    """Stop at the first call that returns, since a diagnosis at this size would take seconds."""

    def once(*values: Any) -> None:
        retry.function(*values)
        raise Returned

    try:
        return attempt(diagnose, once, retry.size, 0)
    except Returned:
        return Outcome([], ["Other mistakes are hidden until that is mended."], None, ran=True)


def with_retries(diagnose: Diagnose, function: Callable, parameters: list[str]) -> Report:
    """Diagnose a function. If it fails to give numbers of the right shape, try to see why."""
    first = attempt(diagnose, function, Size(), MOST)
    # Retries leave out the unusual cases. If that alone ends the trouble, they prove nothing.
    if not first.trouble or not attempt(diagnose, function, CONTROL, 0).trouble:
        return first.findings, first.notes
    clues = str(first.trouble)
    for retry in retries(function, parameters, first.trouble):
        if retry.size.m == 5000 and not re.search(f"5000|index {Size().m} is out", clues):
            continue  # so many examples take too long to try on the off chance
        most = QUICK if first.ran else MOST  # one long search only
        found, notes, trouble, _ = (
            merely_runs(diagnose, retry)
            if retry.size.m == 5000
            else attempt(diagnose, retry.function, retry.size, most)
        )
        mistakes, clues = {finding.mistake for finding in found}, f"{clues} {trouble}"
        if retry.finding and not mistakes & {None, "wrong-shape"}:
            found = [retry.finding, *found]
        elif mistakes & set(retry.reveals):  # what has no name may be the retry's own doing
            found, notes = [f for f in found if f.mistake not in (None, "wrong-shape")], []
        elif not trouble and retry.size != Size():
            break
        else:
            continue
        cause, *others = dict.fromkeys(found)
        return [replace(cause, quote=first.trouble.quote), *others], notes
    return first.findings, first.notes
