"""`check`: the verdict on a learner's own lines, whatever the state of the cells around them."""

import functools
import inspect
import linecache
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, get_args, get_origin
from weakref import WeakSet

import numpy as np

from .. import network
from ..checker.diagnosis import judge
from ..checker.errors import own_frames
from ..checker.exercise import Exercise, Report
from ..checker.helpers import UNSET, lending, own_functions, surroundings
from ..checker.running import Learner, NotAttempted, is_stub, quietly
from ..checker.verdict import Finding, Verdict
from .catalogue import EXERCISES, find

ENDLESS: WeakSet = WeakSet()  # functions that had to be interrupted; only `check` tries them again


class Interrupted(KeyboardInterrupt):
    """Stops the cell as any interrupt does, with a message in place of our frames."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def check(function: Any, exercise: str | None = None, *, solution: bool = True) -> Verdict:
    """Try a function on small examples, and return a verdict that says what is wrong with it.

    The exercise is the one with the function's name, unless `exercise` names another.
    `solution=False` leaves the solution out of the verdict.
    """
    task = find(function, exercise)
    verdict = assess(getattr(function, "yours", function), task, thorough=True).verdict
    if solution:
        verdict = replace(
            verdict, solution_source=task.solution_source, explanation=task.explanation
        )
    return replace(verdict, hints=task.hints)


@dataclass(frozen=True)
class Assessment:
    verdict: Verdict
    lent: dict[str, Callable]  # the values that its helpers' names had for this verdict
    stood_in: list[str]  # the helpers for which it ran the package's version

    @property
    def usable(self) -> bool:
        """Return whether the function's own lines are right."""
        return self.verdict.attempted and all(f.kind == "helper" for f in self.verdict.findings)


def assess(function: Any, task: Exercise, thorough: bool) -> Assessment:
    """Judge a function. The package stands in for any other answer that it needs and lacks."""
    lacking, written = helpers(function, task)
    lent = {name: package_version(name) for name in lacking}
    verdict, called = trial(function, task, lent, thorough and not written)
    notes, wrong = [], {}
    if verdict.findings and written:  # the fault may lie with one of those
        ours = lent | {name: package_version(name) for name in written}
        wrong = wrong_helpers(written, ours, thorough)
        mended = ours | {n: fitted(EXERCISES[n], written[n]) for n in written if n not in wrong}
        retried, called = trial(function, task, mended, thorough=False)
        wrong = {name: own for name, own in wrong.items() if name in called}
        if retried.passed:
            lent, verdict = mended, replace(retried, findings=(*blame(wrong),))
        elif thorough:
            # The package's lines are never suspects, so lending them keeps right helpers out of it.
            cleared = task.traced and not wrong and all(f.kind == "value" for f in verdict.findings)
            verdict = trial(function, task, ours if cleared else lent, thorough=True)[0]
            notes = [
                f"Your `{name}`, which it calls, is not right yet either."
                for name, own in wrong.items()
                if is_surely_wrong(written[name], own, task.lesson)
            ]
    lacking = {name: why for name, why in lacking.items() if name in called}
    for why in dict.fromkeys(lacking.values()):
        names = " and ".join(f"`{name}`" for name in lacking if lacking[name] == why)
        notes.append(f"The package stood in for {names}, {why}.")
    return Assessment(replace(verdict, notes=(*verdict.notes, *notes)), lent, [*lacking, *wrong])


def helpers(function: Any, task: Exercise) -> tuple[dict[str, str], dict[str, Callable]]:
    """Return the course's names that a function calls: why some are no use, and the others."""
    lacking, written, own = dict[str, str](), dict[str, Callable](), own_functions(function)
    for name, value in surroundings(function)[1].items():
        earlier = name in EXERCISES and EXERCISES[name].lesson <= task.lesson
        if name == task.name or not (earlier or inspect.isfunction(vars(network).get(name))):
            continue
        if value is UNSET:
            lacking[name] = "not defined here"
        elif earlier and inspect.isfunction(value) and value in own[1:]:
            if is_stub(value) or value in ENDLESS:
                lacking[name] = "not attempted yet" if is_stub(value) else "too slow to check"
            elif value.__code__.co_argcount == len(EXERCISES[name].parameters):
                written[name] = value
    return lacking, written


def wrong_helpers(
    written: dict[str, Callable], ours: dict[str, Callable], thorough: bool
) -> dict[str, Verdict]:
    """Judge each helper with the package's in place of the others, and return those that fail."""
    verdicts = {
        name: trial(helper, EXERCISES[name], ours | {name: helper}, thorough)[0]
        for name, helper in written.items()
    }
    return {name: verdict for name, verdict in verdicts.items() if not verdict}


def is_surely_wrong(helper: Callable, verdict: Verdict, lesson: int) -> bool:
    """Rule out a mere namesake of an exercise, and a helper that fails only an unusual case."""
    task = EXERCISES[verdict.exercise]
    is_the_exercise = list(inspect.signature(helper).parameters) == task.parameters
    usual = not any(finding.unusual for finding in verdict.findings)
    return task.lesson == lesson and is_the_exercise and usual


def blame(wrong: dict[str, Verdict]) -> list[Finding]:
    findings = []
    for name, verdict in wrong.items():
        text = (
            f"Your own lines are right, but they call your `{name}`, which is {verdict.status}. "
            "Mend that one; until then, the package's stands in for it in later cells."
        )
        findings += [Finding(text, kind="helper")]
        findings += [
            replace(finding, text=f"In `{name}`: {finding.text}", kind="helper")
            for finding in verdict.findings
        ]
    return findings


def trial(
    function: Any, task: Exercise, lent: dict[str, Callable], thorough: bool
) -> tuple[Verdict, set[str]]:
    """Return the verdict on a function that is lent these helpers, and those that it called."""
    called = set()

    def noted(name: str, *arguments: Any, **named: Any) -> Any:
        called.add(name)
        return lent[name](*arguments, **named)

    helpers = {name: functools.partial(noted, name) for name in lent}
    with quietly() as printed, lending(surroundings(function)[0], helpers):
        try:
            report: Report = judge(task, Learner(function, task.parameters, thorough))
        except NotAttempted:
            return Verdict(task.name, attempted=False), set()
        except KeyboardInterrupt as interrupt:
            raise Interrupted(stopped(interrupt, function, printed.text)) from None
    if printed.text:
        report.notes.append("What your function printed is hidden. Call it yourself to see that.")
    lines = [line for finding in report.findings for line in finding.lines][:3]
    return Verdict(task.name, (*report.findings,), (*report.notes,), (*lines,)), called


def stopped(interrupt: KeyboardInterrupt, function: Any, printed: str) -> str:
    """Return what to say of an interrupt, and remember whose code was running."""
    own = {f.__code__: f for f in own_functions(function)}
    frames = [(f.f_code, n) for f, n in own_frames(interrupt, function) if f.f_code in own]
    if not frames:
        return "You stopped the check."
    answers = [own[code] for code, _ in frames if code.co_name in EXERCISES]
    ENDLESS.add(answers[-1] if answers else own[frames[0][0]])
    code, number = frames[-1]
    line = linecache.getline(code.co_filename, number).strip()
    last = ["\nIt last printed:", *printed.splitlines()[-5:]] if printed else []
    return (
        f"You stopped your {code.co_name} at line {number}: {line}\n"
        "The examples are small, so look for a loop that never ends. Later cells will use the "
        "package's version." + "\n    ".join(last)
    )


def package_version(name: str) -> Callable:
    return EXERCISES[name].answer if name in EXERCISES else getattr(network, name)


def fitted(task: Exercise, function: Callable) -> Callable:
    """Return a right function with the answer's parameters, defaults and types of result.

    It may return lists, booleans or an np.matrix, rename a parameter or drop a default.
    """
    signature = inspect.signature(task.answer)

    def converted(value: Any, kind: Any) -> Any:
        if get_origin(kind) is list:
            return [converted(item, *get_args(kind)) for item in value]
        if get_origin(kind) is tuple:
            return tuple(map(converted, value, get_args(kind)))
        if kind not in (float, np.ndarray):
            return value
        array = np.asarray(value)
        if task.integers:
            array = array.round().astype(int)
        elif array.dtype.kind != "f":
            array = array.astype(float)
        return array.item() if kind is float else array[()]

    @functools.wraps(function)
    def adapted(*arguments: Any, **named: Any) -> Any:
        if named or len(arguments) < len(signature.parameters):
            call = signature.bind(*arguments, **named)
            call.apply_defaults()
            arguments = call.args
        return converted(function(*arguments), signature.return_annotation)

    adapted.__signature__ = signature  # type: ignore[attr-defined]
    return adapted
