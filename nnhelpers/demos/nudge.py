"""Lesson 04: a slope predicts the effect of a nudge, and the smaller the nudge the better."""

import ipywidgets as widgets
import numpy as np

from ..figures.diagram import EXAMPLE, NAMES, SMALL, WEIGHTS, number
from ..network import cost, cost_and_gradient
from ..plots import BLUE, GREY, RED, figure
from .base import Demo, text_panel

REACH = 2
NUDGES = np.linspace(-REACH, REACH, 41)


class Nudge(Demo):
    """Nudge one weight of a 2-2-1 network, for an example x of shape (2,) with target y.

    It keeps that weight's `slope`, and the `predicted` and `real` changes in the loss.
    """

    def __init__(
        self, thetas: list[np.ndarray] = SMALL, x: np.ndarray = EXAMPLE, y: int = 1
    ) -> None:
        self._thetas, self._example = thetas, (x[None], np.array([y]))
        self._loss, self._gradients = cost_and_gradient(thetas, *self._example)
        self._curves = {w: [self._change(w, nudge) for nudge in NUDGES] for w in WEIGHTS.values()}

        alt = "The real change in the loss is a curve, and the predicted change is its tangent"
        fig, (ax, table) = figure(alt, 1, 2, (7, 3.1), width_ratios=[1.7, 1])
        limit = 1.05 * np.abs(list(self._curves.values())).max()
        ax.set(xlim=(-1.05 * REACH, 1.05 * REACH), xticks=range(-REACH, REACH + 1))
        ax.set(xlabel=r"nudge $\varepsilon$ to the weight", ylabel=r"change in the loss $\ell$")
        ax.axhline(0, color=GREY, linewidth=0.5)
        ax.axvline(0, color=GREY, linewidth=0.5)
        ax.set_ylim(-limit, limit)
        (self._curve,) = ax.plot([], [], "-o", c=BLUE, lw=2, label="real")
        (self._tangent,) = ax.plot([], [], "--s", c=RED, lw=2, label="predicted: slope × nudge")
        fig.legend(loc="outside upper left", ncols=2, frameon=False)
        self._table = text_panel(table, size=11, linespacing=1.7)

        options = [(f"{NAMES[start]} → {NAMES[end]}", w) for (start, end), w in WEIGHTS.items()]
        weight = widgets.Dropdown(options=options, value=(1, 1, 1), description="weight")
        nudge = widgets.FloatSlider(1, min=-REACH, max=REACH, step=0.01, description="nudge")
        nudge.layout.width = "480px"
        super().__init__(fig, [self._curve, self._tangent, self._table], weight=weight, nudge=nudge)

    def _change(self, weight: tuple[int, int, int], nudge: float) -> float:
        layer, j, k = weight
        nudged = [theta.copy() for theta in self._thetas]
        nudged[layer - 1][j - 1, k] += nudge
        return cost(nudged, *self._example) - self._loss

    def update(self, weight: tuple[int, int, int], nudge: float) -> str:
        layer, j, k = weight
        self.slope = float(self._gradients[layer - 1][j - 1, k])
        self.predicted, self.real = self.slope * nudge, self._change(weight, nudge)

        at = int(np.searchsorted(NUDGES, nudge))  # the one point of each line that has a marker
        across = np.insert(NUDGES, at, nudge)
        changes = np.insert(self._curves[weight], at, self.real)
        self._curve.set(data=(across, changes), markevery=[at])
        self._tangent.set(data=(across, self.slope * across), markevery=[at])
        rows = {"slope": self.slope, "nudge": nudge, "predicted": self.predicted, "real": self.real}
        rows["gap"] = self.real - self.predicted
        lines = [f"{name:<10}{number(n + 0, '9.5f')}" for name, n in rows.items()]
        self._table.set_text("\n".join(lines))
        words = ", ".join(f"{name} {number(n + 0, '.5f')}" for name, n in rows.items())
        return f"{words.capitalize()}."
