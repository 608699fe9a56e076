"""Figures for lesson 03: a noisy disc, what overfits it, and what the penalty does."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.patches import Circle

from ..network import forward, penalty, predict, sigmoid
from ..plots import BLUE, GREEN, GREY, ORANGE, RED, figure
from .diagram import draw_points

RADIUS = 1.5
TICKS = np.linspace(-2, 2, 101)  # where the network is asked for its output, along each axis
SHADES = LinearSegmentedColormap.from_list("output", ["#FBEBC8", "white", "#B5D8EE"])
LINES = (("-", BLUE), ("--", ORANGE), ("-.", GREEN))


def noisy_disc(m: int = 100, seed: int = 6) -> tuple[np.ndarray, np.ndarray]:
    """Return m points, shape (m, 2), and labels: 1 inside a circle, but with a tenth flipped."""
    points = np.random.default_rng(seed).uniform(-2, 2, (m, 2))
    inside, flipped = np.hypot(*points.T) < RADIUS, np.arange(m) % 10 == 0
    return points, (inside ^ flipped).astype(int)


def output_map(thetas: list[np.ndarray]) -> np.ndarray:
    """Return a 2-input network's output over the square: x2 by row and x1 by column."""
    grid = np.stack(np.meshgrid(TICKS, TICKS), axis=-1)
    return forward(thetas, grid.reshape(-1, 2))[-1].reshape(grid.shape[:2])


def _frame(ax: Axes) -> None:
    ax.set(xlabel="$x_1$", ylabel="$x_2$", xlim=(-2, 2), ylim=(-2, 2), aspect="equal")
    ax.set(xticks=[-2, 0, 2], yticks=[-2, 0, 2])


def draw_boundary(ax: Axes, h: np.ndarray) -> ContourSet:
    return ax.contour(TICKS, TICKS, h, [0.5], colors="black", linewidths=1.2)


def draw_fit(ax: Axes, thetas: list[np.ndarray]) -> tuple[AxesImage, ContourSet]:
    """Shade a network's output, blue for 1 and orange for 0, and draw its boundary."""
    h = output_map(thetas)
    _frame(ax)
    shading = ax.imshow(h, SHADES, vmin=0, vmax=1, origin="lower", extent=(-2, 2, -2, 2))
    return shading, draw_boundary(ax, h)


def rule_and_fit(thetas: list[np.ndarray], points: np.ndarray, labels: np.ndarray) -> Figure:
    """Show the points, flipped ones ringed, with their circle and with the network's boundary."""
    alt = "The true boundary is a circle, but the network's twists to reach the flipped points"
    fig, (rule, fit) = figure(alt, 1, 2, size=(5.4, 2.5))
    _frame(rule)
    rule.add_patch(Circle((0, 0), RADIUS, fill=False, linewidth=1.2))
    rule.set_title("the rule", size=11)
    draw_fit(fit, thetas)
    fit.set_title("what the network learned", size=11)
    flipped = labels != (np.hypot(*points.T) < RADIUS)
    for ax in rule, fit:
        draw_points(ax, points, labels, 4, ORANGE)
        ax.plot(*points[flipped].T, "o", color=RED, markerfacecolor="none", ms=10, mew=1.2)
    return fig


def mistakes(thetas: list[np.ndarray], sets: Mapping[str, tuple[np.ndarray, np.ndarray]]) -> Figure:
    """Cross the points that the network gets wrong, in each named pair of points and labels."""
    alt = "The network's mistakes on new points crowd into the arms and inlets of its boundary"
    fig, axes = figure(alt, 1, len(sets), size=(5.4, 2.4), squeeze=False)
    for ax, (name, (points, labels)) in zip(axes[0], sets.items(), strict=True):
        wrong = predict(thetas, points) != labels
        draw_fit(ax, thetas)
        ax.add_patch(Circle((0, 0), RADIUS, fill=False, linestyle="--", linewidth=1, zorder=2))
        ax.plot(*points[wrong].T, "x", color=RED, ms=2.5, mew=0.7, zorder=1)
        ax.set_title(f"{name} points: {1 - wrong.mean():.0%} right", size=11)
    fig.details = "; ".join(ax.get_title() for ax in axes[0])
    return fig


def two_costs(seen: Sequence[float], unseen: Sequence[float]) -> Figure:
    """Plot the cost after each iteration, on the training digits and on the held-out ones."""
    alt = "The training cost falls to zero, while the held-out cost turns and rises"
    fig, ax = figure(alt, size=(6.4, 2.2))
    ax.plot(seen, linewidth=2, label="training digits")
    ax.plot(unseen, "--", linewidth=2, label="held-out digits")
    ax.set(xlabel="iteration", ylabel="cross-entropy", ylim=(-0.1, None))
    ax.xaxis.get_major_locator().set_params(integer=True)
    ax.legend(frameon=False, loc="upper center")
    return fig


def weight_and_bias() -> Figure:
    """Plot one unit's output against its input, for three weights and for three biases."""
    alt = "A larger weight makes the sigmoid steeper; a bias only slides it sideways"
    fig, (left, right) = figure(alt, 1, 2, size=(7, 2.1), sharey=True)
    x = np.linspace(-6, 6, 400)
    for w, b, (line, colour) in zip((1, 3, 20), (0, 2, 4), LINES, strict=True):
        left.plot(x, sigmoid(w * x), line, color=colour, linewidth=2, label=f"$w$ = {w}")
        right.plot(x, sigmoid(x + b), line, color=colour, linewidth=2, label=f"$b$ = {b}")
    left.set(ylabel="$g(wx + b)$", yticks=[0, 0.5, 1])
    for ax, title in (left, "three weights, with $b$ = 0"), (right, "three biases, with $w$ = 1"):
        ax.set_xlabel("input $x$")
        ax.set_title(title, size=11)
        ax.legend(frameon=False, loc="lower right")
    return fig


def tug_of_war(w: np.ndarray, loss: np.ndarray, lams: Sequence[float]) -> Figure:
    """Plot a one-weight loss alone, and with the penalty for up to three lambdas."""
    fig, ax = figure("The penalty gives a falling loss a lowest point", size=(6.4, 2.2))
    ax.plot(w, loss, ":", color=GREY, linewidth=2, label="λ = 0")
    for lam, (line, colour) in zip(lams, LINES, strict=False):
        J = loss + [penalty([np.array([[0, weight]])], 1, lam) for weight in w]
        ax.plot(w, J, line, color=colour, linewidth=2, label=f"λ = {lam:g}")
        ax.plot(w[J.argmin()], J.min(), "ko")
    ax.set(xlabel="weight $w$", ylabel="cost $J$", ylim=(0, 1.3))
    fig.legend(frameon=False, loc="outside right center")
    return fig
