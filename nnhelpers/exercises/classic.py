"""Read code written for the classic course as it is, under whichever conventions it follows."""

import copy
import inspect
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product
from numbers import Integral, Real
from typing import Any

import numpy as np

from .. import network
from ..checker.diagnosis import diagnose
from ..checker.exercise import Exercise, Reading, Report, Retry
from ..checker.helpers import lending, surroundings
from ..checker.running import Failed, Learner, NotAttempted
from ..checker.steps import Case
from ..checker.values import Arrays, close, shapes
from ..checker.verdict import Finding
from .lesson04 import BOTH_WITH_PENALTY, COST_AND_GRADIENT
from .networks import SMALL, Size, batches, one_network
from .retries import network_retries, sizes_to_try

ROLES = {  # what an argument is for, by its name in lower case. The first match wins
    "theta1": r"(theta|weights?|w|t)_?1",
    "theta2": r"(theta|weights?|w|t)_?2",
    "m": r"m|.*(examples|samples)",
    "hidden": r".*hid.*",
    "inputs": r"n|(?=.*(size|num|n_|dim|layer|units)).*(input|_in$|in_|feat).*",
    "classes": r"k|.*class.*|(?=.*(size|num|n_|dim|layer|units)).*(label|out).*",
    "sizes": r".*(sizes|layers|shapes?|dims)",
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
MIXED_ORDERS = Finding(
    "You roll `params` into thetas one way, and unroll the gradient the other way, so its entries "
    "end up in the wrong places. Use the same `order` in `reshape` and in `ravel`.",
    "unroll-order",
)
WRAP = (
    "Wrap it in a function of `(params, input_size, hidden_size, num_labels, X, y, lam)` that "
    "calls yours and returns the cost and the flat gradient, and check that."
)


def judge_classic(learner: Learner) -> Report:
    return diagnose(CLASSIC, learner)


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
        text = f"I cannot tell how to give `({', '.join(roles)})` the weights, X and y. {WRAP}"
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


def call(learner: Learner, roles: dict[str, str], values: dict[str, Any]) -> Any:
    """Call one function with its own copies of the arguments that it asks for."""
    arguments = {name: copy.deepcopy(values[role]) for name, role in roles.items()}
    result = replace(learner, parameters=list(roles)).in_place(*arguments.values())
    return result, {role: arguments[name] for name, role in roles.items()}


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


def readings(learner: Learner, case: Case) -> list[Reading]:
    """Return each way of calling the function, or the pair, that runs without an error."""
    if outside := outside_roles(learner.function):
        with suppress(Failed):  # a name may not mean what it seems to
            return readings_with(learner, case, outside)
    return readings_with(learner, case, {})


def readings_with(learner: Learner, case: Case, outside: dict[str, str]) -> list[Reading]:
    """The names in `outside` are lent values, as if they were arguments."""
    pair = isinstance(learner.function, list | tuple)
    functions = learner.function if pair else [learner.function]
    callers = [(replace(learner, function=f), roles_of(f)) for f in functions]
    taken = {role for _, roles in callers for role in roles.values()}
    namespace = surroundings(functions)[0]
    outside = {name: role for name, role in outside.items() if role not in taken}
    taken |= set(outside.values())

    def adapted(labels: str, ones: bool, order: str, gradient_order: str) -> Callable:
        def function(thetas: Arrays, X: np.ndarray, y: np.ndarray, lam: float) -> Any:
            sizes, before = network.layer_sizes(thetas), copy.deepcopy(thetas)
            laid_out = [theta if order == "rows" else theta.T for theta in thetas]
            values = dict(zip(("inputs", "hidden", "classes"), sizes, strict=True)) | {
                "params": network.unroll(laid_out),
                "theta1": thetas[0],
                "theta2": thetas[1],
                "sizes": list(sizes),
                "X": np.column_stack([np.ones(len(X)), X]) if ones else X,
                "y": LABELS[labels](y, sizes[-1]),
                "m": len(X),
                "lam": lam,
            }
            with lending(namespace, {name: values[role] for name, role in outside.items()}):
                results = [call(*caller, values) for caller in callers]
            if "params" in (left := results[0][1]):  # pass on whatever it did to the weights
                cut = np.split(left["params"].ravel(), [thetas[0].size])
                for view, numbers in zip(laid_out, cut, strict=True):
                    view[:] = numbers.reshape(view.shape)
            if isinstance(result := results[0][0], tuple) and any(i is None for i in result[:2]):
                text = "It returns None in place of the cost or the gradient."
                raise Failed(Finding(text, kind="error"))
            arrays = [array for result, _ in results for array in returned(result)]
            return cost_and_gradient_in(arrays, before, len(X), gradient_order)

        return function

    arguments = [case[name] for name in CLASSIC.parameters]
    due = CLASSIC.answer(*arguments)[0]
    found, right_cost, failures = list[Reading](), list[Reading](), []
    orders = ORDERS if "params" in taken else ORDERS[:1]
    for ones, labels, order in product((False, True), LABELS, orders):
        try:
            J, gradient = adapted(labels, ones, order, order)(*copy.deepcopy(arguments))
        except Failed as failure:
            failures.append(failure)
            continue
        if J is None and gradient is None:
            text = f"The result holds no cost, and no gradient shaped like the weights. {WRAP}"
            raise Failed(Finding(text, kind="error"))
        if J is not None and not np.any(J) and not any(map(np.any, gradient or [])):
            raise NotAttempted  # the course's template returns zeros
        items = [i for i, item in enumerate((J, gradient)) if item is not None]
        if len(items) == 1 and (pair or functions[0].__name__ == "course_cost_function"):
            text = "It should return two things: the cost, then a gradient as long as `params`."
            raise Failed(Finding(text, "wrong-shape", kind="shape"))
        parts = tuple(
            part if "lam" in taken else replace(part, name=part.name.split(" at ")[0])
            for part in BOTH_WITH_PENALTY
            if part.item in items and ("lam" in taken or not part.added_by)
        )
        unchecked = {"gradient": gradient is None, "cost": J is None, "lambda": "lam" not in taken}
        for gradient_order in ORDERS if gradient else [order]:
            mixed = order != gradient_order and "params" in taken
            assumes = [labels, *["the column of ones already in X"] * ones]
            assumes += [f"thetas unrolled by {order}"] * ("params" in taken)
            assumes += [f"`{'`, `'.join(outside)}` set to suit each test"] * bool(outside)
            assumes += [f"no {what}, which is not checked" for what, so in unchecked.items() if so]
            function = adapted(labels, ones, order, gradient_order)
            found.append(Reading(function, parts, (*assumes,), (MIXED_ORDERS,) * mixed))
            right_cost += found[-1:] * (J is not None and close([J], [np.asarray(due)]))
    if not found:  # the call that got furthest is the least likely to have had the wrong inputs
        finding = max((f.finding for f in failures), key=lambda finding: finding.line or np.inf)
        flat = [name for _, roles in callers for name in roles if roles[name] == "params"]
        if flat and f"{flat[0]} is (" in finding.quote and not finding.mistake:
            sizes = "-".join(map(str, network.layer_sizes(case["thetas"])))
            given = f" It was given `{flat[0]}` as one flat vector, for a {sizes} network."
            finding = replace(finding, text=finding.text + given)
        raise Failed(finding)
    return right_cost or found  # a right cost shows the conventions, so the rest need no trial


def classic_cases(size: Size = SMALL) -> list[Case]:
    small = one_network(size[:3], max(size.m, 60), 1)
    about = "labels of type uint8, as the course's file gives them: their sums wrap round at 256"
    cases = [*batches(size), small | {"y": small["y"].astype(np.uint8), "about": about}]
    # As in the course, every class occurs, so `get_dummies` and `unique` may count them.
    kept = [case for case in cases if len(set(case["y"])) == len(case["thetas"][-1]) > 2]
    return [case | {"y_from_1": case["y"] + 1} for case in kept]


def classic_retries(task: Exercise, learner: Learner, trouble: Finding) -> Iterator[Retry]:
    """Code that runs only at the classic sizes is judged at those sizes."""
    for size, words in sizes_to_try(learner) if trouble.kind != "nan" else ():
        note = f"It runs only with {words}, so that is what was checked."
        yield Retry(cases=task.cases(size), note=note, most=1 if size.m == 5000 else 4)
    yield from (retry for retry in network_retries(task, learner, trouble) if not retry.finding)


CLASSIC = replace(
    COST_AND_GRADIENT,
    cases=classic_cases,
    readings=readings,
    retries=classic_retries,
    most_remedies=15,
)
