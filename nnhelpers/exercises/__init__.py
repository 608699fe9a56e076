"""The checker: `check` judges a learner's function, and `use` picks it once it passes."""

import difflib
import inspect
from collections.abc import Callable, Iterator
from dataclasses import replace

from .adapting import in_place_of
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
    verdict = _verdict(function, _find(function, exercise))
    if not verdict.findings:
        return verdict
    causes = [
        f"It calls your `{helper.exercise}`, which is {helper.status}. Start there."
        for helper in (_verdict(*pair) for pair in _helpers(function))
        if not helper.passed
    ]
    return replace(verdict, notes=(*causes, *verdict.notes))


def use(function: Callable, exercise: str | None = None) -> Callable:
    """Return the function if it passes, and the package's otherwise. Print which it is."""
    task = _find(function, exercise)
    if inspect.unwrap(function) is task.answer:
        print(f"Using the package's {task.name}. To try yours, run its cell and then this one.")
        return function
    verdict = _verdict(function, task)
    if verdict.passed:
        print(f"Using your {task.name}.")
        return in_place_of(task, function)
    print(f"Using the package's {task.name}, because yours is {verdict.status}.")
    return task.answer


def _verdict(function: Callable, task: Exercise) -> Verdict:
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


def _helpers(function: Callable) -> Iterator[tuple[Callable, Exercise]]:
    """Yield the learner's answers to other exercises that this function names."""
    if not inspect.isfunction(own := inspect.unwrap(function)):
        return
    blocks = [own.__code__, *filter(inspect.iscode, own.__code__.co_consts)]
    for name, task in EXERCISES.items():
        helper = own.__globals__.get(name)
        if (
            any(name in block.co_names for block in blocks)
            and inspect.isfunction(helper)
            and helper is not own
            and helper.__globals__ is own.__globals__
            and list(inspect.signature(helper).parameters) == task.parameters
        ):
            yield helper, task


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
