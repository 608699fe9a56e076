"""Figures for lesson 01: a picture as a row, and the 400-25-10 network."""

import itertools

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ..plots import BLUE, GREY, INK, ORANGE, figure
from .neurons import draw_unit


def picture_and_row(x: np.ndarray, line: int = 10) -> Figure:
    """Show 400 pixels as a picture and as a row, with one line of the picture marked in both."""
    alt = "A digit as a 20 by 20 picture, and as a row of 400 numbers"
    fig, (left, right) = figure(alt, 1, 2, size=(7, 2.2), width_ratios=[1, 2.6])
    left.imshow(x.reshape(20, 20), INK, vmin=0, vmax=1)
    left.add_patch(Rectangle((-0.5, line - 0.5), 20, 1, fill=False, color=ORANGE, linewidth=2))
    left.set(xlabel="column", ylabel="line", xticks=[0, 10, 19], yticks=[0, 10, 19])
    right.axvspan(20 * line - 0.5, 20 * line + 19.5, color=ORANGE, alpha=0.35, linewidth=0)
    right.plot(x, color="black", linewidth=1)
    right.text(20 * line + 10, 1.15, f"line {line}", ha="center", va="bottom")
    right.set(xlabel="position in the row", ylabel="ink", xlim=(0, 400), ylim=(-0.15, 1.15))
    return fig


def architecture() -> Figure:
    """Draw the first and last units of each layer of the 400-25-10 network, and its bias units."""
    alt = "400 inputs feed 25 hidden units, which feed 10 outputs"
    fig, ax = figure(alt, size=(6.4, 2.9))
    heights = (3, 2, 0.4)
    layers = {
        "layer 1: input\n400 pixels": ("$x_1$", "$x_2$", "$x_{400}$"),
        "layer 2: hidden\n25 units": ("$a_1$", "$a_2$", "$a_{25}$"),
        "layer 3: output\n10 units, one per digit": ("$h_0$", "$h_1$", "$h_9$"),
    }
    for x in (0, 1):
        for start, end in itertools.product((4, *heights), heights):
            dashes = "--" if start == 4 else "-"
            ax.plot([x, x + 1], [start, end], dashes, color=GREY, linewidth=0.7, zorder=0)
        draw_unit(ax, (x, 4), "+1", GREY, size=29)
        ax.text(x - 0.12, 4, "bias unit", ha="right", va="center", color=GREY)
        ax.text(x + 0.5, -0.5, rf"$\Theta^{{({x + 1})}}$", ha="center", va="center", size=13)
    for x, (caption, names) in enumerate(layers.items()):
        for height, name in zip(heights, names, strict=True):
            draw_unit(ax, (x, height), name, ORANGE if x else BLUE, size=29)
        ax.text(x, 1.2, r"$\vdots$", ha="center", va="center", size=13)
        ax.text(x, -0.2, caption, ha="center", va="top")
    ax.set(xlim=(-0.45, 2.35), ylim=(-1.1, 4.5))
    ax.set_axis_off()
    return fig
