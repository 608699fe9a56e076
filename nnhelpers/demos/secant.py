"""Lesson 05: a smaller nudge gives a better slope, until rounding takes over."""

import ipywidgets as widgets
import numpy as np

from ..gradcheck import numerical_gradient
from ..plots import BLUE, GREY, ORANGE, figure
from .base import Demo, text_above

POWERS = np.arange(-16, 0.1, 0.25)  # of ten, for epsilon
STYLES = {"one-sided": ("--", ORANGE), "centred": ("-", BLUE)}


def measured_slope(eps: float, difference: str) -> float:
    """Return the slope of e^x at x = 1 by a "one-sided" or a "centred" difference."""
    if difference == "centred":
        return numerical_gradient(np.exp, np.array(1.0), eps).item()
    return float((np.exp(1 + eps) - np.exp(1)) / eps)


class Secant(Demo):
    """The secant to e^x at x = 1. It keeps its `slope`, and the `error`: its distance from e."""

    def __init__(self) -> None:
        alt = "As epsilon shrinks, a secant's error falls, and then climbs raggedly: a V"
        fig, (curve, errors) = figure(alt, 1, 2, (7, 3.1), width_ratios=[1, 1.35])
        self._x = np.linspace(-0.2, 2.2, 100)
        curve.plot(self._x, np.exp(self._x), color=GREY, label="$f(x) = e^x$")
        curve.plot(self._x, np.e * self._x, "k:", label="tangent")
        (self._secant,) = curve.plot([], [], linewidth=2)
        (self._ends,) = curve.plot([], [], "ko", markersize=5)
        curve.set(xlabel="$x$", ylabel="$f(x)$", xlim=(-0.2, 2.2), ylim=(0, 8), xticks=[0, 1, 2])
        curve.legend(frameon=False, loc="upper left")
        for name, (line, colour) in STYLES.items():
            misses = [abs(measured_slope(eps, name) - np.e) for eps in 10**POWERS]
            errors.loglog(10**POWERS, misses, line, color=colour, label=name)
        errors.set(xlabel="nudge ε", ylabel="error of the slope", ylim=(1e-13, 100))
        errors.set(xticks=10 ** POWERS[::16], yticks=[1e-12, 1e-8, 1e-4, 1])
        errors.legend(frameon=False, loc="lower left")
        (self._dot,) = errors.plot([], [], "o", markeredgecolor="black", markersize=8)
        self._readings = text_above(curve), text_above(errors)

        super().__init__(
            fig,
            [self._secant, self._ends, self._dot, *self._readings],
            eps=widgets.FloatLogSlider(
                1, min=POWERS[0], max=0, step=0.25, description="ε", readout_format=".1e"
            ),
            difference=widgets.ToggleButtons(
                options=list(STYLES),
                value="centred",
                description="difference",
                style={"button_width": "7em"},
            ),
        )

    def update(self, eps: float, difference: str) -> str:
        self.slope = measured_slope(eps, difference)
        self.error = abs(self.slope - np.e)

        line, colour = STYLES[difference]
        ends = np.array([1 - eps if difference == "centred" else 1, 1 + eps])
        self._ends.set_data(ends, np.exp(ends))
        heights = np.exp(ends[0]) + self.slope * (self._x - ends[0])
        self._secant.set(data=(self._x, heights), linestyle=line, color=colour)
        self._dot.set(data=([eps], [self.error]), color=colour)
        self._readings[0].set_text(f"secant's slope {self.slope:.10f}\ntrue slope {np.e:.10f}")
        self._readings[1].set_text(f"ε = {eps:.1e}, error {self.error:.1e}")
        return f"With a nudge of {eps:.1e}, the {difference} difference is out by {self.error:.1e}."
