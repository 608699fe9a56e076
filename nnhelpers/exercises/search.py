"""Find the fewest known mistakes that reproduce a wrong result."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np

from .cases import Case, Size
from .mistakes import FAULTS, Fault
from .steps import CHECKPOINTS, FORWARD, STEPS, available, needs
from .values import TOLERANCE, Arrays, close, shapes

Plan = list[tuple[str, list[Fault]]]  # the steps to run, in order, each with the faults to try
Faults = tuple[Fault, ...]
Trial = tuple[Case, Faults, set[str]]  # the values so far, with these faults of these mistakes
# Knowing of one of these mistakes changes which trials are run.
FOLLOWED = frozenset(f.mistake for fs in FAULTS.values() for f in fs if f.echo or f.step in FORWARD)
MOST = 4  # mistakes at once in one part of a result; each part is searched by itself
QUICK = 2  # so few mistakes at once that every combination can be tried in no time


def plan_for(goal: str, case: Case) -> Plan:
    """Return the steps that lead from the case to the goal, with the faults that they can have."""
    wanted, plan = {goal}, []
    for step in reversed(STEPS):
        if step in wanted and step not in case:
            faults = [f for f in FAULTS.get(step, []) if available(f.version, case)]
            wanted.update(needs(STEPS[step]), *(needs(f.version) for f in faults))
            plan.append((step, faults))
    return plan[::-1]


@contextmanager
def collector_paused() -> Iterator[None]:
    """Thousands of new trials would set off a sweep of all memory, as slow as the search itself."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@collector_paused()
def branch(trials: list[Trial], plan: Plan, most: int, known: frozenset[str]) -> list[Trial]:
    """Run every combination of up to `most` mistakes. Those that start alike share that work."""
    for step, faults in plan:
        grown = []
        for fault in faults:
            version, names, name = fault.version, needs(fault.version), fault.mistake
            room = most if name in known or not fault.echo else 0
            for values, chosen, mistakes in trials:
                if len(mistakes) < room or name in mistakes:
                    value = version(*map(values.get, names))
                    grown.append((values | {step: value}, (*chosen, fault), mistakes | {name}))
        version, names = STEPS[step], needs(STEPS[step])
        for values, _, _ in trials:
            values[step] = version(*map(values.get, names))
        trials = trials + grown
    return trials


def listed(value: Any) -> Arrays:
    return [np.asarray(item) for item in (value if isinstance(value, list) else [value])]


def last_number(value: Any) -> float:
    """Return one number of a result, by which most trials can be ruled out at once."""
    value = value[-1] if isinstance(value, list) else value
    return value.item(-1) if isinstance(value, np.ndarray) else value


def compute(goal: str, case: Case, faults: Faults = ()) -> Arrays:
    """Return what the steps make of a case, with exactly these faults."""
    versions, values = STEPS | {fault.step: fault.version for fault in faults}, dict(case)

    def value(name: str) -> Any:
        if name not in values:
            values[name] = versions[name](*map(value, needs(versions[name])))
        return values[name]

    return listed(value(goal))


@dataclass
class Search:
    """Explains results on one list of cases. It keeps its trials, to explain more for free."""

    cases: list[Case]
    most: int  # mistakes at once, in one part
    tables: dict[tuple, tuple[list[Trial], np.ndarray, Plan]] = field(default_factory=dict)

    def quick(self) -> "Search":
        """Return a shallow search of the first case alone, which shares these trials."""
        return replace(self, cases=self.cases[:1], most=min(self.most, QUICK))

    def explain(
        self, goal: str, results: list[Arrays], known: set[str], forward_seen: bool
    ) -> list[Faults]:
        """Return the explanations that fit every case, and add fewest mistakes to those known.

        If the cost has shown the forward pass (`forward_seen`), the long search saves time by
        looking for no new mistakes there.
        """
        depths = [(min(self.most, QUICK), False)]  # each with whether the forward pass is settled
        if self.most > QUICK and shapes(results[0]) == shapes(compute(goal, self.cases[0])):
            depths.append((self.most, forward_seen))
        for most, settled in depths:
            fits = {
                faults: len(mistakes - known)
                for _, faults, mistakes in self.candidates(goal, results[0], most, known, settled)
                if all(
                    close(compute(goal, case, faults), result)
                    for case, result in zip(self.cases[1:], results[1:], strict=True)
                )
            }
            if fits:
                return [faults for faults, new in fits.items() if new == min(fits.values())]
        return []

    def candidates(
        self, goal: str, got: Arrays, most: int, known: set[str], settled: bool
    ) -> list[Trial]:
        """Return the trials that give this result on the first case."""
        checkpoint, seen = CHECKPOINTS.get(goal, goal), FOLLOWED & known
        if (key := (goal, most, seen, settled)) not in self.tables:
            plan = [
                (
                    step,
                    [f for f in faults if f.mistake in known or not settled or step not in FORWARD],
                )
                for step, faults in plan_for(goal, self.cases[0])
            ]
            cut = list(dict(plan)).index(checkpoint) + 1
            trials = branch([(dict(self.cases[0]), (), set())], plan[:cut], most, seen)
            numbers = np.array([last_number(values[checkpoint]) for values, _, _ in trials])
            self.tables[key] = trials, numbers, plan[cut:]
        trials, numbers, rest = self.tables[key]
        near = np.isclose(numbers, last_number(got), rtol=10 * TOLERANCE)
        trials = [trials[i] for i in np.flatnonzero(near)]
        trials = [t for t in trials if close(listed(t[0][checkpoint])[-1:], got[-1:])]
        return [t for t in branch(trials, rest, most, seen) if close(listed(t[0][goal]), got)]


def searches(cases: Callable[[Size], list[Case]]) -> Callable[[Size, int], Search]:
    """Return a function that gives the search at each size, and makes it only once."""
    return cache(lambda size, most: Search(cases(size), most))
