"""Figures for lesson 05: two ways to take a difference, and unrolling."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ..plots import BLUE, GREY, ORANGE, SKY, figure
from .diagram import CENTRED, blank


def two_secants() -> Figure:
    """Draw the tangent to e^x at x = 1 with a one-sided secant, and with a centred one."""
    alt = "A one-sided secant is steeper than the tangent; a centred one is almost parallel to it"
    fig, axes = figure(alt, 1, 2, size=(7, 2.1), sharey=True)
    x, eps = np.linspace(0, 2, 100), 0.8
    secants = ("one-sided", 1, ORANGE), ("centred", 1 - eps, BLUE)
    for ax, (name, left, colour) in zip(axes, secants, strict=True):
        ends = np.array([left, 1 + eps])
        ax.plot(x, np.exp(x), color=GREY, label="$f$")
        ax.plot(x, np.e * x, "k:", label="tangent")
        ax.plot(ends, np.exp(ends), "o-", color=colour, linewidth=2, label=f"{name} secant")
        ax.set_xticks([1 - eps, 1, 1 + eps], ["$x - ε$", "$x$", "$x + ε$"])
        ax.legend(frameon=False, loc="upper left")
    axes[0].set(ylabel="$f$", yticks=[])
    return fig


def unrolling(thetas: list[np.ndarray]) -> Figure:
    """Draw the two small matrices of a network above the vector that they unroll into."""
    alt = "Two matrices, laid out row by row as one vector: the first's rows, then the second's"
    left, length, below = 0, sum(theta.size for theta in thetas), -len(thetas[0]) - 1
    fig, ax = blank(alt, (6.4, 1.8), xlim=(-1, length + 0.1), ylim=(below - 0.1, 2), aspect="equal")
    for number, (theta, colour) in enumerate(zip(thetas, (SKY, ORANGE), strict=True), start=1):
        ax.text(left, 1.2, rf"$\Theta^{{({number})}}$", size=12)
        for (row, column), value in np.ndenumerate(theta):
            shade = colour, 0.25 + 0.4 * (row % 2)
            for x, y in (left + column, -row), (left + row * theta.shape[1] + column, below):
                ax.add_patch(Rectangle((x, y), 1, 1, facecolor=shade, edgecolor="black"))
                ax.text(x + 0.5, y + 0.45, f"{value:g}", **CENTRED)
        left += theta.size
    ax.text(-0.2, below + 0.5, r"$\theta$", size=12, ha="right", va="center")
    return fig
