"""Figures for lesson 00: one unit, logic gates, and the regions that a network marks out."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

from ..network import forward
from ..plots import BLUE, GREY, ORANGE, figure
from .diagram import CENTRED, ON_WHITE, Point, arrow, blank, draw_points

CORNERS = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])
LIMITS = (-0.4, 1.4)
SHADES = LinearSegmentedColormap.from_list("no to yes", ["#FFFFFF", "#A9D6F2"])
_TICKS = np.linspace(*LIMITS, 120)
_PLANE = np.stack(np.meshgrid(_TICKS, _TICKS), axis=-1).reshape(-1, 2)


def over_plane(thetas: list[np.ndarray]) -> np.ndarray:
    """Return a two-input network's output all over the plane, as a square picture."""
    return forward(thetas, _PLANE)[-1].reshape(len(_TICKS), -1)


def draw_plane(ax: Axes, thetas: list[np.ndarray], names: Sequence[str] = ()) -> AxesImage:
    """Shade the plane blue where the network says 1, and label its axes."""
    across, up = names or ("$x_1$", "$x_2$")
    ax.set(xlim=LIMITS, ylim=LIMITS, xticks=[0, 1], yticks=[0, 1], xlabel=across, ylabel=up)
    style: dict = {"origin": "lower", "aspect": "auto", "interpolation": "nearest"}
    return ax.imshow(over_plane(thetas), SHADES, vmin=0, vmax=1, extent=LIMITS * 2, **style)


def boundary(unit: np.ndarray) -> np.ndarray:
    """Return two distant points, as columns, on the line where a unit [b, w1, w2] has z = 0."""
    bias, weights = unit[0], unit[1:]
    length = np.hypot(*weights)
    if length == 0:  # the unit ignores its inputs, so it has no line
        return np.empty((2, 0))
    nearest, along = -bias * weights / length**2, np.array([-weights[1], weights[0]]) / length
    return np.column_stack([nearest - 3 * along, nearest + 3 * along])


def draw_unit(ax: Axes, centre: Point, name: str, colour: str = BLUE, size: float = 30) -> None:
    """Draw a named circle, `size` points across."""
    ax.plot(*centre, "o", color=colour, markerfacecolor="white", markersize=size, mew=1.5)
    ax.text(*centre, name, size=11, **CENTRED)


def _link(ax: Axes, start: Point, end: Point, label: str, at: float = 0.45) -> None:
    """Join two units' circles, and write the label `at` this fraction of the way."""
    arrow(ax, start, end, shrinkA=16, shrinkB=17)
    x, y = np.add(start, at * np.subtract(end, start))
    ax.text(x, y, label, bbox=ON_WHITE, **CENTRED)


def unit_diagram() -> Figure:
    """Draw a logistic unit with two inputs."""
    alt = "Two inputs and a bias feed a sum z, and g turns z into a"
    fig, ax = blank(alt, (5.6, 1.7), xlim=(-0.3, 3.3), ylim=(-1.5, 1.5))
    for height, name, weight in [(1, "+1", "$b$"), (0, "$x_1$", "$w_1$"), (-1, "$x_2$", "$w_2$")]:
        draw_unit(ax, (0, height), name, GREY if name == "+1" else BLUE)
        _link(ax, (0, height), (1.5, 0), weight)
    for across, name, caption in [(1.5, "$z$", "weighted input"), (2.8, "$a$", "activation")]:
        draw_unit(ax, (across, 0), name, ORANGE)
        ax.text(across, -0.95, caption, ha="center")
    _link(ax, (1.5, 0), (2.8, 0), "$g$")
    return fig


def sigmoid_curve(sigmoid: Callable[[np.ndarray], np.ndarray]) -> Figure:
    """Plot the given sigmoid."""
    fig, ax = figure("The sigmoid climbs from 0 to 1, through 0.5 at z = 0", size=(5.6, 2.2))
    z = np.linspace(-10, 10, 201)
    ax.plot(z, sigmoid(z), linewidth=2.5)
    ax.set(xlabel="weighted input $z$", ylabel="$g(z)$", xticks=range(-10, 11, 5))
    ax.set_yticks([0, 0.5, 1])
    ax.grid(alpha=0.3)
    return fig


def gate_planes(gates: Mapping[str, np.ndarray]) -> Figure:
    """Show the line that each named unit, a theta of shape (1, 3), draws among the corners."""
    alt = "Each gate parts the corners with one straight line, and is blue on the side that says 1"
    fig, axes = figure(alt, 1, len(gates), size=(6.4, 2.3), squeeze=False)
    for ax, (name, theta) in zip(axes[0], gates.items(), strict=True):
        draw_plane(ax, [theta])
        ax.plot(*boundary(theta[0]), color="black")
        draw_points(ax, CORNERS, forward([theta], CORNERS)[-1][:, 0].round())
        ax.set_title(name, size=11)
    return fig


def xnor_puzzle() -> Figure:
    """Show the four corners, marked with XNOR's answers."""
    alt = "XNOR is 1 at the opposite corners (0, 0) and (1, 1), and 0 at (0, 1) and (1, 0)"
    fig, ax = figure(alt, size=(3.5, 2))
    draw_plane(ax, [np.zeros((1, 3))]).remove()
    marks = draw_points(ax, CORNERS, np.array([1, 0, 0, 1]))
    fig.legend(marks, ["answer 0", "answer 1"], loc="outside right center", frameon=False)
    return fig


def network_diagram(thetas: list[np.ndarray], names: Sequence[str]) -> Figure:
    """Draw a 2-2-1 network with its weights, and `names` for its three computing units."""
    alt = f"Two inputs feed the hidden units {names[0]} and {names[1]}, which feed {names[2]}"
    fig, ax = blank(alt, (6.4, 2.4), xlim=(-0.2, 2.35), ylim=(-1.9, 1.9))
    layers = [[(0.0, 1.0), (0.0, -1.0)], [(1.0, 1.0), (1.0, -1.0)], [(2.0, 0.0)]]
    symbols = ["$x_1$", "$x_2$", "$a_1$", "$a_2$", "$h$"]
    for centre, symbol in zip(sum(layers, []), symbols, strict=True):
        draw_unit(ax, centre, symbol, ORANGE if centre[0] else BLUE)
    captions = iter(names)
    for theta, sources, targets in zip(thetas, layers, layers[1:], strict=False):
        for (bias, *weights), (x, y) in zip(theta, targets, strict=True):
            caption = f"{next(captions)}, bias ${bias:g}$"
            ax.text(x, y + (0.7 if y > 0 else -0.7), caption, **CENTRED)
            for weight, source in zip(weights, sources, strict=True):
                _link(ax, source, (x, y), f"${weight:g}$", at=0.3)
    return fig


def island() -> tuple[np.ndarray, np.ndarray]:
    """Return points, shape (120, 2), and labels: 1 in a disc, 0 in a ring around it."""
    rng, count = np.random.default_rng(0), 120
    y = np.arange(count) % 2
    radius = np.where(y, 0.27 * np.sqrt(rng.random(count)), rng.uniform(0.65, 0.85, count))
    angle = rng.uniform(0, 2 * np.pi, count)
    return 0.5 + radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)]), y


def learned_features(thetas: list[np.ndarray], X: np.ndarray, y: np.ndarray) -> Figure:
    """Show each hidden unit's activation and line over the plane, and then the output."""
    alt = "Each hidden unit cuts the plane once, and the output encloses the island"
    fig, axes = figure(alt, 1, len(thetas[0]) + 1, size=(7, 2.2), sharey=True)
    panels = {f"feature $a_{j}$": [unit[None]] for j, unit in enumerate(thetas[0], 1)}
    for ax, (title, part) in zip(axes, (panels | {"output $h$": thetas}).items(), strict=True):
        draw_plane(ax, part)
        draw_points(ax, X, y, size=3)
        ax.set_title(title, size=11)
        ax.label_outer()
    for ax, unit in zip(axes, thetas[0], strict=False):
        ax.plot(*boundary(unit), color="black")
        axes[-1].plot(*boundary(unit), ":", color=GREY, linewidth=1)
    return fig
