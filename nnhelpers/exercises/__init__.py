"""The checker: `check` judges a learner's function, and `use` picks it once it passes."""

import difflib
import inspect
from collections.abc import Callable

from .catalogue import EXERCISES
from .exercise import Exercise
from .judging import judge
from .running import Learner, NotAttempted, quietly
from .verdict import Verdict

__all__ = ["EXERCISES", "Verdict", "check", "use"]


def check(function: Callable, exercise: str | None = None) -> Verdict:
    """Try a function on small examples, and return a verdict that says what is wrong with it.

    The exercise is the one with the function's name, unless `exercise` names another.
    """
    task = _find(function, exercise)
    attempted = True
    with quietly() as printing:
        try:
            findings, notes = judge(task, Learner(function, task.parameters))
        except NotAttempted:
            attempted, findings, notes = False, [], []
    if printing.used:
        notes.append("What your function printed is hidden. Call it yourself to see that.")
    hints, explanation = tuple(task.help["hints"]), task.help["explanation"]
    return Verdict(
        task.name, attempted, (*findings,), (*notes,), hints, task.solution_source, explanation
    )


def use(function: Callable, exercise: str | None = None) -> Callable:
    """Return the function if it passes, and the package's otherwise. Print which it is."""
    task = _find(function, exercise)
    if inspect.unwrap(function) is task.answer:
        print(f"Using the package's {task.name}. To try yours, run its cell and then this one.")
        return function
    verdict = check(function, task.name)
    if verdict.passed:
        print(f"Using your {task.name}.")
        return function
    print(f"Using the package's {task.name}, because yours is {verdict.status}.")
    return task.answer


def _find(function: Callable, exercise: str | None) -> Exercise:
    if not callable(function):
        raise TypeError(
            "Pass the function itself, without calling it: nn.check(sigmoid), not "
            f"nn.check(sigmoid(z)). This is a {type(function).__name__}."
        )
    name = str(getattr(function, "__name__", "") if exercise is None else exercise)
    if name not in EXERCISES:
        (nearest,) = difflib.get_close_matches(name, EXERCISES, n=1, cutoff=0)
        raise ValueError(
            f"There is no exercise called {name!r}. Name one outright, as in "
            f"nn.check(f, {nearest!r}). The exercises are: {', '.join(EXERCISES)}."
        )
    return EXERCISES[name]
