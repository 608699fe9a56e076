"""The mistakes that hide behind an error, a wrong shape or a NaN, in code for a network.

A function that fails on our cases may work on others: with ten classes but not five, say.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..checker.diagnosis import examine
from ..checker.exercise import Exercise, Report, Retry
from ..checker.helpers import blocks_of, own_functions, surroundings
from ..checker.running import Learner
from ..checker.verdict import Finding
from .networks import SMALL, Size

FIXED_SIZES = {
    Size(classes=10): "10 classes",
    Size(400, 25, 10): "400 inputs, 25 hidden units and 10 classes",
    Size(m=5000): "5,000 examples",
    Size(400, 25, 10, 5000): "5,000 examples and a 400-25-10 network",
}


def network_retries(task: Exercise, learner: Learner, trouble: Finding) -> Iterator[Retry]:
    """Yield the retries for an exercise whose `cases` takes a Size."""

    def given(name: str, change: Callable) -> Callable:
        i = task.parameters.index(name)
        return lambda f: lambda *values: f(*values[:i], change(values[i]), *values[i + 1 :])

    def without_biases(*layers: int) -> Callable:
        return lambda thetas: [t[:, 1:] if min(i, 1) in layers else t for i, t in enumerate(thetas)]

    names, known = task.parameters, {fault.mistake for fault in task.steps.faults}
    if trouble.kind == "nan":
        if "X" in names:  # a complex number has a log even if it is negative
            as_complex = given("X", lambda X: X.astype(complex))
            yield Retry(
                lambda f: lambda *values: real(as_complex(f)(*values)),
                reveals=("sigmoid-brackets", "activation-missing"),
            )
        return
    if "X" in names and "bias-missing" in known:
        with_ones = given("X", lambda X: np.column_stack([np.ones(len(X)), X]))
        yield Retry(with_ones, finding=task.steps.finding("bias-missing"))
    if "theta" in names:
        yield Retry(given("theta", lambda theta: theta[:, 1:]), reveals=("bias-missing",))
    for layers in [(0, 1), (0,), (1,)] if "thetas" in names else []:
        yield Retry(given("thetas", without_biases(*layers)), reveals=("bias-missing",))
    if "y" in names and "label-off-by-one" in known:
        for shifted in given("y", lambda y: y - 1), given("y", lambda y: y + 1):
            yield Retry(shifted, finding=task.steps.finding("label-off-by-one"))
    for size in sizes_to_try(learner):
        text = (
            f"Your function runs with {FIXED_SIZES[size]}, but not with other sizes. Look for a "
            "fixed number, or a variable from outside the function, and use the arguments' shapes."
        )
        yield Retry(
            cases=task.cases(size),
            finding=Finding(text, "hard-coded-size"),
            reveals=("gradient-ignores-weights",),
            most=1 if size.m == 5000 else 4,
        )
    if "y" in names:  # with as many examples as classes, NumPy lets labels stand in for Y
        cases = task.cases(Size(m=SMALL.classes))
        yield Retry(cases=cases, reveals=("raw-labels-in-cost", "raw-labels-in-error"))


def sizes_to_try(learner: Learner) -> list[Size]:
    """5,000 examples take too long to try on the off chance, so the code must hold that number."""
    blocks = [block for f in own_functions(learner.function) for block in blocks_of(f.__code__)]
    values = [*surroundings(learner.function)[1].values()]
    values += [constant for block in blocks for constant in block.co_consts]
    sizes = [v.shape if isinstance(v, np.ndarray) else v for v in values]
    numbers = [n for size in sizes for n in (size if isinstance(size, tuple) else [size])]
    holds = any(isinstance(n, int | np.integer) and n == 5000 for n in numbers)
    return [size for size in FIXED_SIZES if holds or size.m != 5000]


@dataclass(frozen=True)
class Stop(Finding):
    """An error, with its place: which function of a pair, then each line that was running."""

    place: tuple[int, ...] = ()


def progress(trouble: Finding) -> tuple[float, ...]:
    """Rank a call by how far it got. The furthest is the least likely to have had wrong inputs."""
    return trouble.place if isinstance(trouble, Stop) else (np.inf,)


def furthest_size(task: Exercise, learner: Learner) -> tuple[Size, Report]:
    """Return the first size at which a function gets furthest, and its report on one case."""
    stopped: dict[tuple, tuple[Size, Report]] = {}
    for size in SMALL, *sizes_to_try(learner):
        report = examine(task, learner, task.cases(size)[:1], 0)
        if not report.trouble or report.trouble.kind == "nan":
            return size, report
        stopped.setdefault(progress(report.trouble), (size, report))
    return stopped[max(stopped)]


def real(result: Any) -> Any:
    return [real(item) for item in result] if isinstance(result, list | tuple) else np.real(result)
