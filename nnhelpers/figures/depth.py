"""Figures for lesson 12: gradients layer by layer, a skip connection, and convolution."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ..plots import BLUE, GREEN, GREY, INK, ORANGE, RED, SIGNED, figure
from .diagram import CENTRED, ON_WHITE, arrow, board, number

FRAME = {"boxstyle": "round,pad=0.4", "facecolor": "white", "edgecolor": GREY}


def layers(sizes: Mapping[str, Sequence[float]]) -> Figure:
    """Plot the size of each layer's slopes, for each named network."""
    ends = "; ".join(f"{name}, from {s[0]:.0e} to {s[-1]:.0e}" for name, s in sizes.items())
    alt = f"The size of the slopes from the first layer to the last, on a logarithmic scale: {ends}"
    fig, ax = figure(alt, size=(6.8, 2.4))
    for (name, values), marker in zip(sizes.items(), cycle("os^D")):
        places = range(1, len(values) + 1)
        ax.semilogy(places, values, marker=marker, markersize=5, label=name)
        ax.set_xticks(places)
    ax.set(xlabel="layer of weights, from the input to the output", ylabel="size of the slopes")
    ax.legend(frameon=False, loc="lower right")
    return fig


def skip() -> Figure:
    """Draw a block of two layers with a skip connection around it."""
    fig, ax = board(
        "A block. Its input a goes through a layer, a ReLU and a second layer to a plus sign. "
        "A skip connection arches over all three, from a straight to the plus sign",
        1.5,
    )
    places = [0.4, 1.7, 3, 4.3, 5.6, 6.55]
    labels = ["$a$", "$W_1, b_1$", "relu", "$W_2, b_2$", "+", r"$a_\mathrm{out}$"]
    halves = [0.13, 0.36, 0.23, 0.36, 0.15, 0.23]
    for i, (x, label) in enumerate(zip(places, labels, strict=True)):
        ax.text(x, 0.3, label, size=12, bbox=FRAME if 0 < i < 5 else None, **CENTRED)
        if i:
            arrow(ax, (places[i - 1] + halves[i - 1], 0.3), (x - halves[i], 0.3))
    arrow(ax, (0.45, 0.48), (5.55, 0.48), BLUE, linewidth=2.5, connectionstyle="arc3,rad=-0.25")
    ax.text(3, 1.3, "the skip connection: local slope 1", color=BLUE, size=11, **CENTRED)
    return fig


def sliding(weights: np.ndarray, pictures: list[np.ndarray], maps: list[np.ndarray]) -> Figure:
    """Show a filter, then a digit and a moved copy, each beside its feature map."""
    alt = (
        "A 3 by 3 filter, negative on the left and positive on the right. Its map of a 4 is "
        "positive along the left edges of the upright strokes and negative along their right "
        "edges. When the 4 moves two pixels, the map is the same, moved two pixels"
    )
    fig, axes = figure(alt, 1, 5, (7, 1.8), width_ratios=[0.7, 1, 0.9, 1, 0.9])
    axes[0].imshow(weights, SIGNED, vmin=-2.5, vmax=2.5)
    for (i, j), weight in np.ndenumerate(weights):
        axes[0].text(j, i, number(weight, "g"), **CENTRED)
    line, column = np.unravel_index(maps[0].argmax(), maps[0].shape)
    for k, (picture, found) in enumerate(zip(pictures, maps, strict=True)):
        axes[1 + 2 * k].imshow(picture, INK, vmin=0, vmax=1)
        axes[2 + 2 * k].imshow(found, SIGNED, vmin=-found.max(), vmax=found.max())
    for ax, side in (axes[1], len(weights)), (axes[2], 1):
        corner = column - 0.5, line - 0.5
        ax.add_patch(Rectangle(corner, side, side, fill=False, color=GREEN, linewidth=2))
    for ax, title in zip(axes, ["filter", "picture", "its map", "moved", "its map"], strict=True):
        ax.set(xticks=[], yticks=[])
        ax.set_title(title, size=11)
        ax.spines[:].set(visible=True, color=GREY)
    return fig


def shared() -> Figure:
    """Draw a filter of two weights in its three places along a row of four pixels."""
    fig, ax = board(
        "Four pixels feed three units. Each unit takes one pixel through the weight w1 and the "
        "next through w2, so each weight appears on three arrows",
        1.5,
    )
    for i in range(4):
        ax.text(1.1 + 1.6 * i, 0.2, f"$x_{i + 1}$", size=12, bbox=FRAME, **CENTRED)
    for i in range(3):
        x = 1.9 + 1.6 * i
        ax.text(x, 1.28, f"$z_{i + 1}$", size=12, bbox=FRAME, **CENTRED)
        for side, name, colour, width in (-1, "$w_1$", RED, 2.2), (1, "$w_2$", GREY, 1):
            arrow(ax, (x + 0.72 * side, 0.38), (x + 0.1 * side, 1.1), colour, linewidth=width)
            ax.text(x + 0.44 * side, 0.7, name, color=colour, size=12, bbox=ON_WHITE, **CENTRED)
    return fig


def architecture(picture: np.ndarray, shapes: Sequence[tuple[int, ...]]) -> Figure:
    """Draw the lesson's network, whose two convolutions have stride 2, from its weights' shapes."""
    sides = [len(picture)]
    for size, *_ in shapes[:2]:
        sides.append((sides[-1] - size) // 2 + 1)
    names = [f"{sides[0]} × {sides[0]} × 1"]
    names += [f"{n} × {n} × {shape[-1]}" for n, shape in zip(sides[1:], shapes, strict=False)]
    names += [str(shape[-1]) for shape in shapes[2:]]
    fig, ax = board(f"The network's layers, from the picture to z: {', then '.join(names)}", 2.2)
    centres, pixel = [0.65, 2.45, 4.05, 5.45, 6.65], 0.05
    ax.imshow(picture, INK, extent=(0.15, 1.15, 0.7, 1.7), vmin=0, vmax=1, aspect="auto")
    ax.add_patch(Rectangle((0.15, 0.7), 1, 1, fill=False, edgecolor=GREY))
    for x, side, shape in zip(centres[1:], sides[1:], shapes, strict=False):
        for k in np.linspace(0.011, -0.011, shape[-1]) * shape[-1]:
            corner = x + k - side * pixel / 2, 1.2 + k - side * pixel / 2
            ax.add_patch(Rectangle(corner, side * pixel, side * pixel, fc="white", ec=BLUE, lw=0.6))
    for x, height in zip(centres[3:], (1, 0.3), strict=True):
        ax.add_patch(Rectangle((x - 0.06, 1.2 - height / 2), 0.12, height, color=ORANGE))
    for x, name in zip(centres, names, strict=True):
        ax.text(x, 0.35, name, size=11, **CENTRED)
    for x, shape in zip([1.62, 3.27, 4.92, 6.05], shapes, strict=True):
        arrow(ax, (x - 0.3, 1.2), (x + 0.3, 1.2))
        filters = f"{shape[-1]} filters\nof {' × '.join(map(str, shape[:-1]))}"
        dense = f"dense\n{shape[0]} × {shape[1]}"
        ax.text(x, 1.92, filters if len(shape) == 4 else dense, color=GREY, **CENTRED)
    ax.set(xlim=(0, 7), ylim=(0, 2.2))
    return fig


def filters(weights: np.ndarray, maps: np.ndarray) -> Figure:
    """Show 16 filters, shape (size, size, 16), each above its map, shape (lines, columns, 16)."""
    alt = (
        "Sixteen learned filters, speckled, but several with a positive band beside a negative "
        "one. Under each, its map of a 4 picks out some of the digit's strokes"
    )
    fig, axes = figure(alt, 4, 8, (6.4, 3.2))
    limit = np.abs(weights).max()
    for k in range(16):
        above, below = axes[2 * (k // 8) :, k % 8][:2]
        above.imshow(weights[..., k], SIGNED, vmin=-limit, vmax=limit)
        below.imshow(maps[..., k], INK, vmin=0, vmax=maps.max())
    for ax in axes.flat:
        ax.set(xticks=[], yticks=[])
        ax.spines[:].set(visible=True, color=GREY)
    for ax, label in zip(axes[:, 0], cycle(["filter", "map"])):
        ax.set_ylabel(label)
    return fig
