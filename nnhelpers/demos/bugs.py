"""Lesson 09: four bugs to switch on and off, and what each test makes of them."""

from collections.abc import Callable
from functools import cache
from itertools import compress
from typing import NamedTuple

import ipywidgets as widgets
import numpy as np

from .. import network
from ..checker.steps import Steps
from ..exercises.lesson04 import BACKWARD_PASS
from ..gradcheck import GradientReport, check_gradient
from ..metrics import accuracy
from ..plots import BLUE, GREEN, GREY, RED, figure
from ..readers.digits import load_digits
from ..training import Training, train
from .base import Demo

BUGS = {
    "ignores_weights": "1. returns the start",
    "raw_labels": "2. raw labels",
    "squared": "3. squared weights",
    "bias_penalised": "4. biases in the cost",
}
FAULTS = [  # for the last three
    next(fault for fault in BACKWARD_PASS.faults if fault.mistake == mistake)
    for mistake in ("raw-labels-in-error", "penalty-gradient-squared", "bias-penalised-in-cost")
]
STEPS = Steps(
    "",
    BACKWARD_PASS,
    result=lambda data_cost, penalty, gradient, penalty_gradient: (
        data_cost + penalty,
        [*map(np.add, gradient, penalty_gradient)],
    ),
)
SIZES, LAM, ITERATIONS = (400, 10, 10), 0.3, 30  # small enough to train at each click
CHECKED_LAMS = 0, 3
LANDMARK = -np.log(0.1) - 9 * np.log(0.9)  # the cost when every output is 0.1


class Symptoms(NamedTuple):
    """`known_costs` and `reports` have an entry for each of CHECKED_LAMS."""

    known_costs: list[float]
    reports: list[GradientReport]
    run: Training
    accuracy: float


def program(start: list[np.ndarray], ignores_weights: bool, raw: bool, *rest: bool) -> Callable:
    """Return a cost_and_gradient made of the checker's steps, with these bugs in them."""
    faults = tuple(compress(FAULTS, [raw, *rest]))

    def cost_and_gradient(thetas: list, X: np.ndarray, y: np.ndarray, lam: float) -> tuple:
        J, slopes = network.cost_and_gradient(thetas, X, y)  # quicker than the same in steps
        case = {"thetas": thetas, "X": X, "y": y, "m": len(X), "lam": lam, "data_cost": J}
        if ignores_weights or not raw:  # a step whose value is given is skipped
            case["gradient"] = start if ignores_weights else slopes
        return STEPS.compute("result", case, faults)

    return cost_and_gradient


@cache
def _digits() -> list[np.ndarray]:
    return [array[::25].copy() for array in load_digits()]


@cache
def symptoms(*bugs: bool) -> Symptoms:
    """Run every test on the program with these bugs."""
    X, y = _digits()
    start, tiny = network.random_weights(SIZES), network.random_weights((2, 2, 3))
    X_tiny, y_tiny = np.random.default_rng(0).normal(size=(7, 2)), np.arange(7) % 3
    blind = [np.zeros_like(theta) for theta in start]
    blind[1][:, 0] = np.log(1 / 9)
    f, f_tiny = program(start, *bugs), program(tiny, *bugs)
    run = train(X, y, lam=LAM, start=start, max_iter=ITERATIONS, whiten=False, cost_and_gradient=f)
    return Symptoms(
        [f(blind, X[::10], y[::10], lam)[0] for lam in CHECKED_LAMS],
        [check_gradient(f_tiny, tiny, X_tiny, y_tiny, lam) for lam in CHECKED_LAMS],
        run,
        accuracy(y, network.predict(run.thetas, X)),
    )


def _block_name(block: tuple[int, str]) -> str:
    return "theta {} {}".format(*block)


class Bugs(Demo):
    """Switch the lesson's four bugs, in a 400-10-10 network on 200 digits. It keeps `symptoms`."""

    def __init__(self) -> None:
        healthy = symptoms(*[False] * len(BUGS))
        alt = "A known cost and gradient checks by block, beside the training curve and accuracy"
        fig, (table, ax) = figure(alt, 1, 2, (7, 3.1))
        table.set(xlim=(0, 1), ylim=(7.5, -0.5))
        table.set_axis_off()
        blocks = map(_block_name, healthy.reports[0].blocks)
        table.text(0, 1, "Known cost", weight="bold")
        table.text(0, 2, f"should be {LANDMARK:.2f}")
        table.text(0, 3.3, "Gradient check", weight="bold")
        rows = [2, 4.3, 5.3, 6.3, 7.3]
        for row, block in zip(rows[1:], blocks, strict=True):
            table.text(0, row, block)
        self._cells = []
        for across, lam in zip((0.56, 0.85), CHECKED_LAMS, strict=True):
            table.text(across, 0.2, rf"$\lambda = {lam}$", ha="center")
            self._cells.append([table.text(across, row, "", ha="center") for row in rows])

        ax.set(xlim=(-1, ITERATIONS + 1), ylim=(0, 7.5), xlabel="iterations", ylabel="cost $J$")
        ax.plot(healthy.run.costs, "--", color=GREY, label="no bugs")
        (self._curve,) = ax.plot([], [], "-o", color=BLUE, markevery=[-1], label="these bugs")
        ax.legend(frameon=False)
        self._outcome = ax.text(0, 1.04, "", transform=ax.transAxes, weight="bold")

        controls = {
            name: widgets.Checkbox(
                name == "squared", description=label, indent=False, layout={"width": "190px"}
            )
            for name, label in BUGS.items()
        }
        moving = [*self._cells[0], *self._cells[1], self._curve, self._outcome]
        super().__init__(fig, moving, **controls)

    def update(self, **bugs: bool) -> str:
        self.symptoms = symptoms(*bugs.values())
        known_costs, reports, run, right = self.symptoms
        for cells, J, report in zip(self._cells, known_costs, reports, strict=True):
            entries = [(f"{J:.2f}", not np.isclose(J, LANDMARK))]
            entries += [
                ("WRONG", True) if b in report.wrong else ("ok", False) for b in report.blocks
            ]
            for cell, (text, wrong) in zip(cells, entries, strict=True):
                cell.set(text=text, color=RED if wrong else GREEN)
                cell.set_weight("bold" if wrong else "normal")
        self._curve.set_data(range(len(run.costs)), run.costs)
        ending = "stalled" if run.reason.startswith("Stalled") else "did not stall"
        self._outcome.set_text(f"Accuracy {right:.0%}, {ending}")
        tests = [
            f"With λ = {lam}, the known cost is {J:.2f} and should be {LANDMARK:.2f}; the gradient "
            f"is wrong in {', '.join(map(_block_name, report.wrong)) or 'no block'}."
            for lam, J, report in zip(CHECKED_LAMS, known_costs, reports, strict=True)
        ]
        return f"Accuracy {right:.0%}, {ending}. {' '.join(tests)}"
