"""What several figures and demos draw: tiles, points, boxes, arrows and the 2-2-1 network."""

from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch
from matplotlib.text import Text
from numpy.typing import ArrayLike

from ..network import cross_entropy_from_z, forward, weighted_input
from ..plots import BLUE, GREY, INK, RED, SIGNED, Picture, draw_tiles, figure

Point = tuple[float, float]
CENTRED: dict[str, Any] = {"ha": "center", "va": "center"}
ON_WHITE = {"color": "white", "pad": 1}
PALE = "#C8C8C8"
HALF = 0.29  # of a box's width, in inches

# The 2-2-1 network that lesson 04 works by hand, and its one example.
SMALL = [np.array([[-0.5, 0.6, -0.4], [0.3, -0.8, 0.6]]), np.array([[-1.3, 1.8, -1.6]])]
EXAMPLE = np.array([2.0, 0.5])

BOXES = {  # name: symbol, centre
    "bias1": ("+1", (0.35, 2.35)),
    "x1": ("$x_1$", (0.35, 1.5)),
    "x2": ("$x_2$", (0.35, 0.55)),
    "z1": ("$z^{(2)}_1$", (2.3, 1.6)),
    "z2": ("$z^{(2)}_2$", (2.3, 0.55)),
    "bias2": ("+1", (3.25, 2.35)),
    "a1": ("$a^{(2)}_1$", (3.25, 1.6)),
    "a2": ("$a^{(2)}_2$", (3.25, 0.55)),
    "z3": ("$z^{(3)}$", (4.75, 1.3)),
    "h": ("$h$", (5.7, 1.3)),
    "loss": (r"$\ell$", (6.65, 1.3)),
}
NAMES = {"bias1": "bias", "x1": "x₁", "x2": "x₂", "bias2": "bias", "a1": "hidden 1"}
NAMES |= {"a2": "hidden 2", "z1": "hidden 1", "z2": "hidden 2", "z3": "output"}
WEIGHTS = {  # edge: the (l, j, k) of its weight, numbered as in the formulas
    (source, target): (layer, j, k)
    for layer, targets, sources in [
        (1, ["z1", "z2"], ["bias1", "x1", "x2"]),
        (2, ["z3"], ["bias2", "a1", "a2"]),
    ]
    for (j, target), (k, source) in product(enumerate(targets, 1), enumerate(sources))
}
EDGES = [*WEIGHTS, ("z1", "a1"), ("z2", "a2"), ("z3", "h"), ("h", "loss")]


def number(value: float, form: str = ".3f") -> str:
    """Format a number with a true minus sign."""
    return format(value, form).replace("-", "−")


def short(value: float | np.ndarray) -> str:
    """Format a number with three decimals at most."""
    return number(round(float(value), 3), "g")


def by_edge(matrices: list[np.ndarray]) -> dict[tuple[str, str], float]:
    """Return the 2-2-1 network's weights, or their slopes, by edge."""
    return {edge: matrices[layer - 1][j - 1, k] for edge, (layer, j, k) in WEIGHTS.items()}


def small_values(thetas: list[np.ndarray], x: np.ndarray, y: int) -> dict[str, float]:
    """Return the number in each box of the 2-2-1 network."""
    _, a, h = forward(thetas, x[None])
    z, z3 = weighted_input(thetas[0], x[None]), weighted_input(thetas[1], a)
    numbers = [1, *x, *z[0], 1, *a[0], *z3[0], *h[0], cross_entropy_from_z(z3, np.array([[y]]))]
    return dict(zip(BOXES, map(float, numbers), strict=True))


def draw_ink(ax: Axes, rows: np.ndarray, labels: list[str] | None = None) -> None:
    """Draw rows of pixels as a line of pictures."""
    draw_tiles(ax, rows, len(rows), labels, cmap=INK, vmin=0, vmax=1)


def draw_signed(ax: Axes, rows: np.ndarray, limit: float, labels: list[str] | None = None) -> Any:
    """Draw rows of weights as a line of pictures, from blue at -limit to red. Returns the image."""
    return draw_tiles(ax, rows, len(rows), labels, cmap=SIGNED, vmin=-limit, vmax=limit)


def draw_points(
    ax: Axes, X: np.ndarray, y: np.ndarray, size: float = 10, square: str = "white"
) -> list[Line2D]:
    """Mark the rows of X: squares of the given colour where y is 0, blue circles where it is 1."""
    style: dict[str, Any] = {"markersize": size, "mec": "black", "mew": size / 10}
    return [
        *ax.plot(*X[y == 0].T, "s", color=square, **style),
        *ax.plot(*X[y == 1].T, "o", color=BLUE, **style),
    ]


def draw_valley(ax: Axes, curvatures: ArrayLike, path: ArrayLike) -> None:
    """Draw a path of two weights over the contours of J = sum(curvatures * weights**2) / 2."""
    steps = np.transpose(path)
    grid = np.meshgrid(np.linspace(steps[0, 0] - 0.4, 1.4, 200), np.linspace(-1.3, 1.3, 200))
    J = np.dstack(grid) ** 2 @ np.asarray(curvatures) / 2
    ax.contour(*grid, np.sqrt(J), 9, colors=GREY, linewidths=0.5)
    ax.plot(*steps, "o-", color=BLUE, markersize=3.5, linewidth=1.2)
    ax.plot(0, 0, "*", color=RED, markersize=12)


def blank(alt: str, size: tuple[float, float], **limits: Any) -> tuple[Picture, Axes]:
    """Return a figure to draw a diagram on: it has these limits, and shows no axes."""
    fig, ax = figure(alt, size=size)
    ax.set(**limits)
    ax.set_axis_off()
    return fig, ax


def board(alt: str, height: float, below: float = 0) -> tuple[Picture, Axes]:
    """Return a blank figure 7 inches wide, measured in inches, that reaches `below` under 0."""
    fig, ax = blank(alt, (7, height + below), xlim=(0, 7), ylim=(-below, height))
    fig.set_layout_engine("none")
    ax.set_position((0, 0, 1, 1))
    return fig, ax


def arrow(ax: Axes, start: Point, end: Point, colour: str = GREY, **style: Any) -> Any:
    """Draw an arrow and return it."""
    plain: dict[str, Any] = {"arrowstyle": "-|>", "mutation_scale": 11, "shrinkA": 0, "shrinkB": 0}
    return ax.add_patch(FancyArrowPatch(start, end, color=colour, **(plain | style)))


def box(ax: Axes, centre: Point, half_height: float = HALF, **style: Any) -> Any:
    """Draw a rounded box and return it."""
    corner, shape = (centre[0] - HALF, centre[1] - half_height), "round,pad=0,rounding_size=0.08"
    patch = FancyBboxPatch(corner, 2 * HALF, 2 * half_height, shape, fill=False, **style)
    return ax.add_patch(patch)


def between(left: Point, right: Point) -> tuple[Point, Point]:
    """Return the two ends of an edge that joins the boxes with these centres."""
    return (left[0] + HALF, left[1]), (right[0] - HALF, right[1])


def ends_of(edge: tuple[str, str]) -> tuple[Point, Point]:
    """Return the two ends of an edge of the 2-2-1 network."""
    return between(BOXES[edge[0]][1], BOXES[edge[1]][1])


def draw_small(
    ax: Axes, thetas: list[np.ndarray], tip: str = "-|>"
) -> tuple[dict[str, Text], dict[tuple, Text]]:
    """Draw the 2-2-1 network. Returns a blank text for each value, and the weights' labels."""
    values, labels, weights = {}, {}, by_edge(thetas)
    for name, (symbol, (x, y)) in BOXES.items():
        bias = name.startswith("bias")
        box(ax, (x, y), 0.14 if bias else HALF, color=GREY)
        if bias:
            ax.text(x, y, symbol, size=11, **CENTRED)
        else:
            ax.text(x, y + 0.04, symbol, size=11, ha="center")
            values[name] = ax.text(x, y - 0.16, "", color=BLUE, size=9.5, **CENTRED)
    for edge in EDGES:
        start, end = ends_of(edge)
        arrow(ax, start, end, arrowstyle=tip)
        if edge in WEIGHTS:
            x, y = np.add(start, (0.4 if edge[1] == "z3" else 0.24) * np.subtract(end, start))
            labels[edge] = ax.text(x, y, number(weights[edge], ".3g"), bbox=ON_WHITE, **CENTRED)
        elif edge[1] != "loss":
            ax.text(start[0] + 0.18, start[1] + 0.14, "$g$", **CENTRED)
    return values, labels
