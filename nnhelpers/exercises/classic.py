"""Read code written for the classic course as it is, under whichever conventions it follows."""

import copy
import inspect
import re
from collections import namedtuple
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from numbers import Integral, Real
from typing import Any

import numpy as np

from .. import network
from ..checker.diagnosis import diagnose, examine
from ..checker.errors import own_frames
from ..checker.exercise import Reading, Report
from ..checker.helpers import lending, surroundings
from ..checker.running import Failed, Learner, NotAttempted
from ..checker.steps import Case
from ..checker.values import Arrays, close, shapes
from ..checker.verdict import Finding
from .lesson04 import BOTH_WITH_PENALTY, COST_AND_GRADIENT
from .networks import SMALL, Size, batches, one_network
from .retries import FIXED_SIZES, Stop, furthest_size, network_retries, progress

ROLES = {  # what an argument is for, by its name in lower case. The first match wins
    "theta1": r"(theta|weights?|w|t)_?1",
    "theta2": r"(theta|weights?|w|t)_?2",
    "m": r"m|.*(examples|samples)",
    "hidden": r".*hid.*",
    "inputs": r"n|(?=.*(size|num|n_|dim|layer|units)).*(input|_in$|in_|feat).*",
    "classes": r"k|.*class.*|(?=.*(size|num|n_|dim|layer|units)).*(label|out).*",
    "sizes": r".*(sizes|layers|shapes?|dims|layout|structure|architecture|topology)",
    "lam": r"l|.*(lam|lmb|lbd|lmd|reg|learning|penalty).*",
    "params": r"w|.*(param|theta|weight).*",
    "X": r"x(_.*|train|data)?|data|inputs?|features|images",
    "y": r"y(_.*|train|data)?|labels?|targets?",
}
COUNT_OR_DATA = "inputs", "features", "labels"  # these take whichever role the others leave
DOCUMENTED = ["params", "inputs", "hidden", "classes", "X", "y", "lam"]
LABELS: dict[str, Callable] = {
    "labels 1 to K in a flat array": lambda y, classes: y + 1,
    "labels 1 to K in a column": lambda y, classes: y[:, None] + 1,
    "labels 0 to K - 1 in a flat array": lambda y, classes: y,
    "labels 0 to K - 1 in a column": lambda y, classes: y[:, None],
    "one-hot labels": network.one_hot,
}
ORDERS = "rows", "columns"
Convention = namedtuple("Convention", "ones labels order")  # ones: whether X comes with them
MIXED_ORDERS = Finding(
    "You roll `params` into thetas one way, and unroll the gradient the other way, so its entries "
    "end up in the wrong places. Use the same `order` in `reshape` and in `ravel`.",
    "unroll-order",
)
WRAP = (
    "wrap it in a function of `(params, input_size, hidden_size, num_labels, X, y, lam)` that "
    "calls yours and returns the cost and the flat gradient, and check that."
)


def judge_classic(learner: Learner) -> Report:
    """Judge the code at small sizes, unless it gets further at the sizes of the course."""
    size, report = furthest_size(CLASSIC, learner)
    if size.m != 5000:
        report = diagnose(replace(CLASSIC, cases=lambda at=size: classic_cases(at)), learner)
    elif not report.trouble:  # so many examples leave time to look for one mistake only
        report = examine(CLASSIC, learner, classic_cases(size), int(learner.thorough))
    if size != SMALL:
        report.notes.append(f"It needs {FIXED_SIZES[size]}, so that is what was checked.")
    return report


def roles_of(function: Callable) -> dict[str, str]:
    """Return the role of each argument, by its name or else by its place."""
    parameters = inspect.signature(function).parameters.values()
    if any(p.kind is p.VAR_POSITIONAL for p in parameters):
        return {role: role for role in DOCUMENTED}
    roles: dict[str, str] = {}
    for p in sorted(parameters, key=lambda p: p.name.lower() in COUNT_OR_DATA):
        fits = [r for r, name in ROLES.items() if re.fullmatch(name, p.name.lower())]
        role = next((r for r in fits if r not in roles.values()), "")
        if p.kind is not p.VAR_KEYWORD and (role or p.default is p.empty):
            roles[p.name] = role
    usual = [*DOCUMENTED] if len(roles) == len(DOCUMENTED) else ["params", "X", "y", "lam"]
    if {"theta1", "theta2"} <= set(roles.values()):
        usual.remove("params")
    spare = (role for role in usual if role not in roles.values())
    roles = {p.name: roles[p.name] or next(spare, "") for p in parameters if p.name in roles}
    found = set(roles.values())
    if "" in found or not {"X", "y"} <= found or not found & {"params", "theta1"}:
        text = f"I cannot tell how to give `({', '.join(roles)})` the weights, X and y, so {WRAP}"
        raise Failed(Finding(text, kind="unchecked"))
    return roles


def outside_roles(function: Any) -> dict[str, str]:
    """Return the role of each size, or lambda, that a function reads from the notebook."""
    roles = {}
    for name, value in surroundings(function)[1].items():
        role = next((r for r, names in ROLES.items() if re.fullmatch(names, name.lower())), "")
        is_size = role in Size._fields and isinstance(value, Integral)
        is_clear = len(name) > 1 or name == "m"  # an n or a k might count anything
        if (is_size or (role == "lam" and isinstance(value, Real))) and is_clear:
            roles[name] = role
    return roles


def returned(result: Any) -> Iterator[np.ndarray]:
    """Yield every array of numbers in a result, however it is packed."""
    items = list(result.values()) if isinstance(result, dict) else result
    plain = isinstance(items, list) and len(items) > 9 and np.ndim(items[0]) == 0
    if isinstance(items, list | tuple) and not plain:
        for item in items:
            yield from returned(item)
    elif np.asarray(items).dtype.kind in "iufc":
        yield np.asarray(items)


def cost_and_gradient_in(arrays: Arrays, thetas: Arrays, m: int, order: str) -> tuple[Any, Any]:
    """Return the largest single number, and the last thing that is shaped like a gradient.

    If either is missing, any stray array is taken for it, so a wrong shape cannot go unchecked.
    """
    numbers = [array.reshape(()) for array in arrays if array.size == 1]
    rest = [a for a in arrays if a.size > 1 and not any(np.array_equal(a, t) for t in thetas)]
    gradient, strays = None, []
    while rest:
        array = rest.pop(0)
        if array.squeeze().shape == network.unroll(thetas).shape:
            gradient = network.roll(array.ravel(), network.layer_sizes(thetas))
            gradient = [g if order == "rows" else g.reshape(g.T.shape).T for g in gradient]
        elif shapes([array, *rest[:1]]) == shapes(thetas):
            gradient = [array, rest.pop(0)]
        else:
            strays.append(array)
    J = max(numbers, key=np.abs) if numbers else next(iter(strays), None)
    blanks = [number for number in numbers if number is not J and number == 0]  # as `grad = 0`
    return J, gradient or [array for array in strays if m not in array.shape] or blanks or None


class Caller:
    """Calls a function, or a pair. The names in `outside` are lent values, as arguments are."""

    def __init__(self, learner: Learner, outside: dict[str, str]) -> None:
        self.learner, self.pair = learner, isinstance(learner.function, list | tuple)
        self.functions = learner.function if self.pair else [learner.function]
        self.roles = [roles_of(function) for function in self.functions]
        self.names = {role: name for roles in self.roles[::-1] for name, role in roles.items()}
        self.outside = {name: role for name, role in outside.items() if role not in self.names}
        self.namespace = surroundings(self.functions)[0]

    def call(self, i: int, values: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        """Return what one function returns, and its own copies of the arguments afterwards."""
        function, roles = self.functions[i], self.roles[i]
        arguments = {role: copy.deepcopy(values[role]) for role in roles.values()}
        learner = replace(self.learner, function=function, parameters=list(roles))
        try:
            with lending(self.namespace, {n: values[role] for n, role in self.outside.items()}):
                return learner.in_place(*arguments.values()), arguments
        except Failed as failure:
            if frames := own_frames(failure.__context__ or failure, function):
                failure.finding = Stop(**vars(failure.finding), place=(i, *(n for _, n in frames)))
            raise

    def run(
        self, way: Convention, unrolled: str, thetas: Arrays, X: Any, y: Any, lam: float
    ) -> tuple[Any, Any]:
        """Stand in for `cost_and_gradient`. The gradient is taken as `unrolled` in that order."""
        sizes, before = network.layer_sizes(thetas), copy.deepcopy(thetas)
        laid_out = [theta if way.order == "rows" else theta.T for theta in thetas]
        values = dict(zip(("inputs", "hidden", "classes"), sizes, strict=True)) | {
            "params": network.unroll(laid_out),
            "theta1": thetas[0],
            "theta2": thetas[1],
            "sizes": list(sizes),
            "X": np.column_stack([np.ones(len(X)), X]) if way.ones else X,
            "y": LABELS[way.labels](y, sizes[-1]),
            "m": len(X),
            "lam": lam,
        }
        results, left = zip(*[self.call(i, values) for i in range(len(self.roles))], strict=True)
        if "params" in left[0]:  # pass on whatever it did to the weights
            cut = np.split(left[0]["params"].ravel(), [thetas[0].size])
            for view, numbers in zip(laid_out, cut, strict=True):
                view[:] = numbers.reshape(view.shape)
        if isinstance(results[0], tuple) and any(item is None for item in results[0][:2]):
            text = "It returns None in place of the cost or the gradient."
            raise Failed(Finding(text, kind="error"))
        return cost_and_gradient_in([*returned(results)], before, len(X), unrolled)

    def readings(self, way: Convention, J: Any, gradient: Any) -> Iterator[Reading]:
        """Yield the readings of code that gave this cost and gradient under one convention."""
        if J is None and gradient is None:
            text = f"The result holds no cost, and no gradient shaped like the weights, so {WRAP}"
            raise Failed(Finding(text, kind="error"))
        if J is not None and not np.any(J) and not any(map(np.any, gradient or [])):
            raise NotAttempted  # the course's template returns zeros
        items = [i for i, item in enumerate((J, gradient)) if item is not None]
        if len(items) == 1 and (self.pair or self.functions[0].__name__ == "course_cost_function"):
            text = "It should return two things: the cost, then a gradient as long as `params`."
            raise Failed(Finding(text, "wrong-shape", kind="shape"))
        flat, lam = "params" in self.names, "lam" in [*self.names, *self.outside.values()]
        parts = tuple(
            part if lam else replace(part, name=part.name.split(" at ")[0])
            for part in BOTH_WITH_PENALTY
            if part.item in items and (lam or not part.added_by)
        )
        assumed = {
            way.labels: True,
            "the column of ones already in X": way.ones,
            f"thetas unrolled by {way.order}": flat,
            f"`{'`, `'.join(self.outside)}` set to suit each test": bool(self.outside),
            "no gradient, which is not checked": gradient is None,
            "no cost, which is not checked": J is None,
            "no lambda, which is not checked": not lam,
        }
        assumes = tuple(words for words, holds in assumed.items() if holds)
        for unrolled in ORDERS if gradient else [way.order]:
            mixed = (MIXED_ORDERS,) if flat and unrolled != way.order else ()
            yield Reading(partial(self.run, way, unrolled), parts, assumes, mixed)


def readings(learner: Learner, case: Case) -> list[Reading]:
    """Return each way of calling the function, or the pair, that runs without an error."""
    arguments = [case[name] for name in CLASSIC.parameters]
    due = np.asarray(CLASSIC.answer(*arguments)[0])
    found, right_cost, troubles = list[Reading](), list[Reading](), list[Finding]()
    outside = outside_roles(learner.function)
    for lent in [outside, {}] if outside else [{}]:  # a name may not mean what it seems to
        caller = Caller(learner, lent)
        orders = ORDERS if "params" in caller.names else ORDERS[:1]
        for way in map(Convention._make, product((False, True), LABELS, orders)):
            try:
                J, gradient = caller.run(way, way.order, *copy.deepcopy(arguments))
                new = [*caller.readings(way, J, gradient)]
            except Failed as failure:
                troubles.append(failure.finding)
                continue
            found += new
            right_cost += new if J is not None and close([J], [due]) else []
        if found:
            return right_cost or found  # a right cost shows the conventions, so try no others
    trouble, flat = max(troubles, key=progress), caller.names.get("params")
    alike = len({*map(progress, troubles)}) == 1  # so no choice of X or y made any difference
    if flat and alike and re.search("^(Value|Index)Error", trouble.quote, re.MULTILINE):
        sizes = "-".join(map(str, network.layer_sizes(case["thetas"])))
        given = f"It was given `{flat}` as one flat vector, for a {sizes} network."
        trouble = replace(trouble, text=f"{trouble.text} {given} If it needs another form, {WRAP}")
    raise Failed(trouble)


def classic_cases(size: Size = SMALL) -> list[Case]:
    small = one_network(size[:3], max(size.m, 60), 1)
    about = "labels of type uint8, as the course's file gives them: their sums wrap round at 256"
    cases = [*batches(size), small | {"y": small["y"].astype(np.uint8), "about": about}]
    # As in the course, every class occurs, so `get_dummies` and `unique` may count them.
    kept = [case for case in cases if len(set(case["y"])) == len(case["thetas"][-1]) > 2]
    return [case | {"y_from_1": case["y"] + 1} for case in kept]


CLASSIC = replace(
    COST_AND_GRADIENT,
    cases=classic_cases,
    readings=readings,
    retries=lambda *given: (retry for retry in network_retries(*given) if not retry.finding),
    most_remedies=15,
)
