"""Judge code written for the classic course, under whichever conventions suit it best."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .. import network
from .cases import Size, networks
from .comparing import compare
from .exercise import COST_AND_GRADIENT, Exercise, Report
from .retries import with_retries
from .running import Failed, Learner
from .search import Search, searches
from .values import Arrays, as_arrays, as_tuple
from .verdict import Finding

TASK = Exercise(network.cost_and_gradient, networks, COST_AND_GRADIENT)
LABELS: dict[str, Callable] = {
    "labels 1 to K in a flat array": lambda y, classes: y + 1,
    "labels 1 to K in a column": lambda y, classes: y[:, None] + 1,
    "labels 0 to K - 1 in a flat array": lambda y, classes: y,
    "labels 0 to K - 1 in a column": lambda y, classes: y[:, None],
    "one-hot labels": network.one_hot,
}
ORDERS = ("rows", "columns")
MIXED_ORDERS = Finding(
    "You roll `params` into thetas one way, and unroll the gradient the other way, so its entries "
    "end up in the wrong places. Use the same `order` in `reshape` and in `ravel`.",
    "unroll-order",
)
UNCLEAR = Finding(
    "The result is wrong, and which mistake that is depends on the labels you expect."
)


class Convention(NamedTuple):
    labels: str
    params: str  # unrolled by rows or by columns
    gradient: str


def adapted(function: Callable, convention: Convention, results: dict) -> Callable:
    """Return the function with the signature of cost_and_gradient. `results` saves repeat calls."""

    def cost_and_gradient(thetas: Arrays, X: np.ndarray, y: np.ndarray, lam: float) -> Any:
        sizes = network.layer_sizes(thetas)
        params = network.unroll([t if convention.params == "rows" else t.T for t in thetas])
        if (key := (convention.labels, params.tobytes(), lam)) not in results:
            results[key] = function(params, *sizes, X, LABELS[convention.labels](y, sizes[-1]), lam)
        J, flat = as_tuple(results[key], ["the cost", "the unrolled gradient"])
        J, flat = as_arrays(J, False, "the cost")[0], as_arrays(flat, False, "the gradient")[0]
        if flat.squeeze().shape != params.shape:
            return J.squeeze(), [flat]
        gradients = network.roll(flat.ravel(), sizes)
        if convention.gradient == "columns":
            gradients = [g.reshape(g.shape[::-1]).T for g in gradients]
        return J.squeeze(), gradients

    return cost_and_gradient


def badness(findings: list[Finding]) -> tuple[int, int]:
    """Rank a diagnosis by how much it leaves unexplained, and then by its number of mistakes."""
    unexplained = sum({None: 1, "wrong-shape": 2}.get(f.mistake, 0) for f in findings)
    return unexplained, len({f.mistake for f in findings})


def best(
    function: Callable, conventions: list[Convention], search: Search, results: dict
) -> dict[Convention, Report]:
    """Return the conventions under which the function looks least wrong, with their reports."""
    reports, failures = {}, []
    for convention in conventions:
        try:
            findings, notes = compare(TASK, adapted(function, convention, results), search)
        except Failed as failure:
            failures.append(failure)
            continue
        mixed = convention.params != convention.gradient
        reports[convention] = findings + [MIXED_ORDERS] * mixed, notes
        if not reports[convention][0]:
            break
    if not reports:  # the call that got furthest is the least likely to have had the wrong labels
        raise max(failures, key=lambda failure: failure.line)
    least = min(badness(findings) for findings, _ in reports.values())
    return {c: report for c, report in reports.items() if badness(report[0]) == least}


def judge(learner: Learner) -> Report:
    def diagnose(function: Callable, size: Size, most: int) -> Report:
        search, results = search_at(size, most), dict[tuple, Any]()
        plain = [Convention(labels, order, order) for labels in LABELS for order in ORDERS]
        shortlist = best(function, plain, search.quick(), results)
        finalists = [c._replace(gradient=order) for c in shortlist for order in ORDERS]
        reports = best(function, finalists, search, results)
        (convention, (findings, notes)), *rivals = reports.items()
        doubted = {f.mistake for f in findings if any(f not in other for _, (other, _) in rivals)}
        findings = [f for f in findings if f.mistake not in doubted - {None}] or [UNCLEAR] * bool(
            findings
        )
        fit = "fits best with" if findings else "works with"
        note = f"Your code {fit} {convention.labels}, and thetas unrolled by {convention.params}."
        return findings, [*notes, note]

    search_at = searches(lambda size: [c | {"y_from_1": c["y"] + 1} for c in networks(size)])
    return with_retries(diagnose, learner, learner.parameters)
