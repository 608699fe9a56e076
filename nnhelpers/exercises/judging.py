"""Compare a function with the answer, part by part."""

from collections.abc import Callable

from .cases import Size
from .exercise import Exercise, Report
from .running import Failed, Learner
from .values import as_arrays, close
from .verdict import Finding


def compare(task: Exercise, function: Callable) -> Report:
    assert task.cases
    for case in task.cases(Size()):
        arguments = [case[name] for name in task.parameters]
        got, want = function(*arguments), task.answer(*arguments)
        for part in task.parts:
            a, b = (got, want) if part.item is None else (got[part.item], want[part.item])
            several = isinstance(b, list) and part.step != "costs"
            if not close(as_arrays(a, several, part.name), as_arrays(b, several, part.name)):
                return [Finding(f"Something is wrong with {part.name}.")], []
    return [], []


def judge(task: Exercise, function: Learner) -> Report:
    try:
        return task.judge(function) if task.judge else compare(task, function)
    except Failed as failure:
        return [failure.finding], []
