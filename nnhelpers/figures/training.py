"""Figures for lesson 06: the start, the shape of the cost, and whitening."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from ..network import layer
from ..plots import BLUE, RED, figure
from ..training.speedups import one_blas_thread
from .diagram import draw_signed, draw_valley


def starting_activations(X: np.ndarray, ranges: Mapping[str, float]) -> Figure:
    """For each named range of random weights, show the activations of 25 hidden units."""
    alt = "Hidden activations: all 0.5 for tiny weights, spread out at 0.12, 0 or 1 for large ones"
    fig, axes = figure(alt, 1, len(ranges), size=(7, 2.2))
    theta = np.random.default_rng(0).uniform(-1, 1, (25, 1 + X.shape[1]))
    for ax, (name, epsilon) in zip(axes, ranges.items(), strict=True):
        a = layer(epsilon * theta, X).ravel()
        ax.hist(a, bins=25, range=(0, 1), weights=np.full(len(a), 100 / len(a)))
        ax.set(xlabel="hidden activation $a$", xticks=[0, 0.5, 1], title=f"{name}: ±{epsilon:g}")
    axes[0].set_ylabel("share (%)")
    return fig


def valley() -> Figure:
    """Follow 12 steps of gradient descent down a narrow valley, and down a round bowl."""
    alt = "Gradient descent zigzags along a narrow valley, but goes straight down a round bowl"
    fig, axes = figure(alt, 1, 2, size=(7, 2.35), sharey=True)
    for ax, steep, step_size in zip(axes, (25, 1), (0.075, 0.8), strict=True):
        factors = 1 - step_size * np.array([1, steep])
        path = np.array([-3, 1]) * factors ** np.arange(13)[:, None]
        draw_valley(ax, [1, steep], path)
        ax.set(xlabel="$w_1$", aspect="equal")
        ax.set_title(rf"curvatures 1 and {steep}, $\alpha$ = {step_size}", size=11)
    axes[0].set_ylabel("$w_2$")
    return fig


@one_blas_thread()  # on a shared computer, eigh with more threads can take thirty times as long
def whitening(X: np.ndarray) -> Figure:
    """Show how large the inputs are along each principal direction, before and after whitening.

    Some learners' copies of lesson 06 draw this, and those copies must go on running.
    """
    alt = "The inputs are far larger in a few directions than in the rest; whitening evens them out"
    fig, (left, ax) = figure(alt, 1, 2, size=(7, 2.3), width_ratios=[1, 1.9])
    squares, directions = np.linalg.eigh(X.T @ X)
    variances = np.linalg.eigvalsh(np.cov(X.T))
    evened = variances / (variances + 0.1)  # the floor stands for the penalty's curvature
    ranks = np.arange(1, 201)
    ax.semilogy(ranks, evened[-ranks] / evened[-1], "--", color=RED, linewidth=2, label="whitened")
    ax.semilogy(ranks, squares[-ranks] / squares[-1], color=BLUE, linewidth=2, label="pixels")
    ax.set(xlabel="direction, from the steepest", ylabel="relative mean square")
    ax.yaxis.set(major_formatter="{x:g}", minor_locator=NullLocator())
    ax.legend(frameon=False)
    shown = directions[:, [-1, -200]].T
    shown = shown * np.sign(shown.sum(axis=1, keepdims=True))  # either sign is the same direction
    draw_signed(left, shown, 0.2, ["1: steep", "200: flat"])
    left.set_title("two directions", size=10)
    return fig


def ridge(fractions: np.ndarray, costs: Sequence[float]) -> Figure:
    """Plot the cost along the straight line between two sets of weights, with its chord."""
    fig, ax = figure("The cost rises to a ridge between two equally good networks", size=(6, 2.2))
    ax.plot(fractions, costs, linewidth=2, label="the cost")
    ends = [costs[0], costs[-1]]
    ax.plot([0, 1], ends, "o--", color=RED, label="a convex cost could not rise above this")
    ax.set(xlabel="fraction of the way from the network to its mirror image", ylabel="cost $J$")
    ax.set_ylim(0, 1.35 * max(costs))
    ax.legend(frameon=False, loc="upper center", ncols=2, borderaxespad=0)
    return fig
