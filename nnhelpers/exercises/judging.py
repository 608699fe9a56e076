"""From an exercise and a function to the findings."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from .cases import Size
from .comparing import compare
from .exercise import Exercise, Report
from .retries import with_retries
from .running import Failed, Learner
from .search import searches
from .verdict import Finding


def judge(task: Exercise, learner: Learner) -> Report:
    def diagnose(function: Callable, size: Size, most: int) -> Report:
        search = search_at(size, most)
        with suppress(Failed):
            findings, notes = compare(task, function, search)
            if all(finding.mistake not in (None, "wrong-shape") for finding in findings):
                return findings, notes
        # Short of a name, an unusual case takes the blame only if the usual ones are right.
        usual = [case for case in search.cases if "about" not in case]
        findings, notes = compare(task, function, replace(search, cases=usual))
        return (findings, notes) if findings else compare(task, function, search)

    try:
        if task.judge:
            findings, notes = task.judge(learner)
        else:
            search_at = searches(task.cases)
            findings, notes = with_retries(diagnose, learner, task.parameters)
    except Failed as failure:
        findings, notes = [failure.finding], []
    if learner.changed:
        names = "` and `".join(sorted(learner.changed))
        text = (
            f"Your function changes the caller's `{names}`, which will spoil whatever runs next. "
            "Look for an assignment into an argument or a slice of it, `+=` and `-=` included, "
            "and work on a copy."
        )
        findings.append(Finding(text, "modifies-arguments"))
    return findings, notes
