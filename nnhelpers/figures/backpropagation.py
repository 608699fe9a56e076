"""Figures for lesson 04. Values travel to the right in blue, and slopes to the left in red."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise, product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ..network import predict
from ..plots import BLUE, GREY, RED, figure
from . import diagram
from .diagram import CENTRED, PALE, Point, arrow, between, board, number, short


def _named_box(ax: Axes, centre: Point, symbol: str) -> None:
    diagram.box(ax, centre, color=GREY)
    ax.text(*centre, f"${symbol}$", size=12, **CENTRED)


def small_network(
    thetas: list[np.ndarray], x: np.ndarray, y: int, back: Sequence[str] = ()
) -> Figure:
    """Draw the 2-2-1 network after its forward pass, and a path `back` through the named boxes."""
    values = diagram.small_values(thetas, x, y)
    alt = "A 2-2-1 network. The inputs give hidden activations of {a1:.3f} and {a2:.3f}, then an "
    alt += "output of {h:.3f} and a loss of {loss:.3f}"
    if back:
        alt = "The same network, with a red path from the output's z back to hidden unit 1's z"
    fig, ax = board(alt.format(**values), 2.55, -0.2)
    for name, text in diagram.draw_small(ax, thetas, "-" if back else "-|>")[0].items():
        text.set_text(number(values[name]))
    for right, left in pairwise(back):
        end, start = diagram.ends_of((left, right))
        arrow(ax, start, end, RED, linewidth=3, mutation_scale=14)
    ax.text(6.65, 0.85, f"$y = {y}$", **CENTRED)
    return fig


def three_links(links: Mapping[str, Callable], w: float, nudge: float = 0.3) -> Figure:
    """Follow a nudge to w through a chain of functions, each named after its result."""
    alt = "A nudge to w doubles on reaching z, shrinks at h, and grows and turns over at the loss"
    fig, axes = figure(alt, 1, len(links), size=(7, 2.2))
    source, ends = "w", np.array([w, w + nudge])
    spans = [(-1, 0.6), (-3, 3), (0.15, 1)]
    for ax, span, (name, link) in zip(axes, spans, links.items(), strict=True):
        grid, results = np.linspace(*span), link(ends)
        ax.plot(grid, link(grid), color=GREY)
        ax.plot(ends, results[[0, 0]], color="black", linewidth=2)
        ax.plot(ends[[1, 1]], results, color=BLUE, linewidth=3.5, solid_capstyle="butt")
        ax.plot(ends[0], results[0], "o", color="black", markersize=5)
        moves = [number(after - before, "+.2f") for before, after in (ends, results)]
        ax.set_title(f"{moves[0]} in, {moves[1]} out", size=11)
        ax.set(xlabel=f"${source}$", ylabel=f"${name}$")
        source, ends = name, results
    return fig


def chain(symbols: Sequence[str], slopes: Sequence[float]) -> Figure:
    """Draw a chain with its local slopes, and below it their running product from the right."""
    products = np.cumprod([1, *slopes[::-1]])[::-1]
    running = ", then ".join(f"{total:.3f}" for total in products[-2::-1])
    fig, ax = board(f"Multiplied from the loss backwards, the local slopes give {running}", 1.6)
    places = np.linspace(1.55, 6.6, len(symbols))
    ax.text(0.05, 1.38, "local slopes", va="center")
    ax.text(0.05, 0.3, "slope of $\\ell$\nin each box", va="center", color=RED)
    for x, symbol, total in zip(places, symbols, products, strict=True):
        _named_box(ax, (x, 1.1), symbol)
        ax.plot([x, x], [0.45, 0.8], ":", color=GREY)
        shown = number(total, ".3f" if x < places[-1] else "g")
        ax.text(x, 0.3, shown, color=RED, weight="bold", **CENTRED)
    for (left, right), slope in zip(pairwise(places), slopes, strict=True):
        arrow(ax, *between((left, 1.1), (right, 1.1)))
        arrow(ax, (right - 0.35, 0.3), (left + 0.35, 0.3), RED, linewidth=2)
        ax.text((left + right) / 2, 1.38, short(slope), **CENTRED)
        ax.text((left + right) / 2, 0.52, f"× {short(slope)}", color=RED, **CENTRED)
    return fig


def fork(weights: np.ndarray, errors: np.ndarray) -> Figure:
    """Draw the two paths from a hidden activation to the loss, with the slope of every link."""
    fig, ax = board("One activation reaches the loss along two paths, whose products add", 2)
    start, end = (0.5, 1.0), (4.1, 1.0)
    _named_box(ax, start, "a^{(2)}_1")
    _named_box(ax, end, r"\ell")
    for k, (weight, error, side) in enumerate(zip(weights, errors, (1, -1), strict=True), 1):
        middle, y = (2.3, 1 + 0.6 * side), 1 + 0.63 * side
        _named_box(ax, middle, f"z^{{(3)}}_{k}")
        for ends in between(start, middle), between(middle, end):
            arrow(ax, *ends, "black", linewidth=1.5)
        ax.text(1.2, y, rf"$\Theta^{{(2)}}_{{{k}1}} = {weight:g}$", size=11, **CENTRED)
        ax.text(3.45, y, rf"$\delta^{{(3)}}_{k} = {error:.3f}$", size=11, **CENTRED)
        line = f"path {k}: {number(weight, 'g')} × {number(error)} = {number(weight * error)}"
        ax.text(6.95, y, line, ha="right", va="center", color=RED)
    total = f"sum = {number(weights @ errors)}"
    ax.text(6.95, 1, total, ha="right", va="center", color=RED, weight="bold")
    return fig


def row_and_column() -> Figure:
    """Show that a unit gathers activations along a row of W, and errors along a column."""
    fig, ax = board("Going forward a unit uses a row of W, and going backward a column", 2.3)
    for left, backward in (0.35, False), (3.95, True):
        colour = RED if backward else BLUE
        title = "backward: a column of $W$" if backward else "forward: a row of $W$"
        ax.text(left + 1.35, 2.12, title, color=colour, size=11, **CENTRED)
        sources = [(left, 1.55 - 0.6 * k) for k in range(3)]
        targets = [(left + 1.3, 1.3 - 0.7 * j) for j in range(2)]
        for (j, target), (k, source) in product(enumerate(targets), enumerate(sources)):
            used = (k if backward else j) == 0
            ends = (target, source) if backward else (source, target)
            style: dict = {"shrinkA": 18, "shrinkB": 18, "linewidth": 2 if used else 1}
            arrow(ax, *ends, colour if used else PALE, zorder=1 + used, **style)
            x, y = left + 1.75 + 0.38 * k, 0.95 - 0.38 * j
            ax.add_patch(Rectangle((x, y), 0.38, 0.38, fc=colour if used else "white", ec=GREY))
            ink = "white" if used else GREY
            ax.text(x + 0.19, y + 0.19, f"$W_{{{j + 1}{k + 1}}}$", color=ink, **CENTRED)
        names = (r"\frac{\partial\ell}{\partial a_#}", r"\delta_#") if backward else ("a_#", "z_#")
        for name, centres in zip(names, (sources, targets), strict=True):
            for unit, centre in enumerate(centres, 1):
                ax.plot(*centre, "o", color=GREY, markerfacecolor="white", markersize=34)
                ax.text(*centre, f"${name}$".replace("#", str(unit)), size=13, **CENTRED)
    return fig


def gradient_pictures(x: np.ndarray, errors: np.ndarray, rows: np.ndarray) -> Figure:
    """Show a digit, and rows of its weight gradient as pictures, captioned with their errors."""
    alt = "Each hidden unit's gradient is the input picture times that unit's error"
    fig, (left, right) = figure(alt, 1, 2, size=(7, 1.7), width_ratios=[1, len(rows)])
    diagram.draw_ink(left, x[None], ["input"])
    captions = [f"δ = {number(error, '.2f')}" for error in errors]
    image = diagram.draw_signed(right, rows, np.abs(rows).max(), captions)
    fig.colorbar(image, label="slope", shrink=0.8, pad=0.02)
    return fig


def batch_product() -> Figure:
    """Show that one entry of a matrix product adds error times activation over the examples."""
    alt = "Row j of the transposed errors times column k of the activations is entry j, k of a sum"
    fig, ax = board(alt, 2.1)
    blocks = [  # left, width, height, name, what runs across, what runs down
        (0.45, 1.7, 0.7, r"$\Delta^{(l+1)\top}$", "examples $i$", "units $j$"),
        (2.95, 1.1, 1.45, "$A^{(l)}$", "units $k$", "examples $i$"),
        (5.2, 1.1, 0.7, "sum over examples", "units $k$", "units $j$"),
    ]
    for left, width, height, name, across, down in blocks:
        ax.add_patch(Rectangle((left, 1.05 - height / 2), width, height, fill=False, zorder=2))
        ax.text(left + width / 2, 0.88 - height / 2, name, size=11, **CENTRED)
        ax.text(left + width / 2, 1.18 + height / 2, across, color=GREY, **CENTRED)
        ax.text(left - 0.13, 1.05, down, color=GREY, rotation=90, **CENTRED)
    ax.add_patch(Rectangle((0.45, 1.12), 1.7, 0.14, color=RED))
    ax.add_patch(Rectangle((3.6, 0.325), 0.14, 1.45, color=BLUE))
    ax.add_patch(Rectangle((5.85, 1.12), 0.14, 0.14, color="black"))
    for x, sign in (2.45, "×"), (4.5, "="):
        ax.text(x, 1.05, sign, size=16, **CENTRED)
    return fig


def many_paths() -> Figure:
    """Mark every path from one first-layer weight to the loss."""
    fig, ax = board("The paths from one weight multiply at every layer, but share their edges", 2.3)
    layers = [
        [(0.4 + 1.24 * i, 1.35 + 0.5 * ((n - 1) / 2 - j)) for j in range(n)]
        for i, n in enumerate([3, 4, 4, 4, 3, 1])
    ]
    paths = 1
    for i, (sources, targets) in enumerate(pairwise(layers)):
        used = list(product(sources[: 1 if i < 2 else None], targets[: 1 if i < 1 else None]))
        for edge in product(sources, targets):
            colour, width = (RED, 1.6) if edge in used else (PALE, 0.7)
            ax.plot(*np.transpose(edge), color=colour, linewidth=width, zorder=width)
        paths *= len(targets) if i else 1
        ax.text(targets[0][0], 0.18, str(paths), color=RED, size=11, **CENTRED)
    ax.plot(*np.concatenate(layers).T, "o", color=GREY, markerfacecolor="white", markersize=17)
    ax.text(*layers[-1][0], r"$\ell$", size=11, **CENTRED)
    ax.text(0.95, 2.15, "one weight", color=RED, rotation=11, **CENTRED)
    ax.text(0.15, 0.18, "paths so far", color=RED, va="center")
    return fig


def descent(costs: Sequence[float], history: Sequence[list[np.ndarray]], X: np.ndarray) -> Figure:
    """Plot the cost at each step, beside what the network then makes of the rows of X."""
    alt = "The cost falls at every step, and the readings of ten digits improve"
    fig, (curve, table) = figure(alt, 1, 2, size=(7, 2.5), width_ratios=[1, 1.35])
    steps = [0, 2, 10, 30, len(costs) - 1]
    curve.plot(costs, linewidth=2)
    curve.plot(steps, np.take(costs, steps), "o", color=BLUE)
    curve.set(xlabel="steps downhill", ylabel="cost $J$", ylim=(0, None))
    diagram.draw_ink(table, X)
    for line, step in enumerate(steps):
        y = 36 + 20 * line
        table.text(-4, y, f"step {step}", ha="right", va="center")
        for digit, reading in enumerate(predict(history[step], X)):
            style = {"weight": "bold", "color": BLUE} if reading == digit else {"color": GREY}
            table.text(22 * digit + 9.5, y, str(reading), size=12, **CENTRED, **style)
    table.set_ylim(y + 10, -2)
    return fig
