"""Figures for lesson 01: a picture as a row, the 400-25-10 network, and one layer's shapes."""

import itertools

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ..plots import BLUE, GREY, INK, ORANGE, SKY, figure
from .diagram import CENTRED, blank
from .neurons import draw_unit


def picture_and_row(x: np.ndarray) -> Figure:
    """Show 400 pixels as a picture and as a row, with one line of the picture marked in both."""
    alt = "A 20 by 20 digit, and its row of 400 numbers: a narrow bump wherever a line crosses ink"
    fig, (left, right) = figure(alt, 1, 2, size=(7, 2.2), width_ratios=[1, 2.6])
    line = 10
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
    fig, ax = blank(alt, (6.4, 2.9), xlim=(-0.45, 2.35), ylim=(-1.1, 4.5))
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
        ax.text(x + 0.5, -0.5, rf"$\Theta^{{({x + 1})}}$", size=13, **CENTRED)
    for x, (caption, names) in enumerate(layers.items()):
        for height, name in zip(heights, names, strict=True):
            draw_unit(ax, (x, height), name, ORANGE if x else BLUE, size=29)
        ax.text(x, 1.2, r"$\vdots$", size=13, **CENTRED)
        ax.text(x, -0.2, caption, ha="center", va="top")
    return fig


def batch_product() -> Figure:
    """Draw Z = A W^T + b for the first layer as blocks, marking what makes one entry of Z."""
    alt = "Row i of A times column j of W transposed, plus bias j, is entry i, j of Z"
    fig, ax = blank(alt, (7, 3.2), xlim=(-0.1, 11.6), ylim=(3.1, -2.2), aspect="equal")
    examples, pixels, units = 4.2, 3.0, 1.6  # the lengths drawn for 5000, 400 and 25
    i, j, cell = 1.2, 0.9, 0.25  # where the marked row and column start, and their thickness
    blocks = [
        ("$A$\n(5000, 400)", 0, pixels, examples, (0, i, pixels, cell), SKY),
        ("$W^\\top$\n(400, 25)", 4.2, units, pixels, (j, 0, cell, pixels), ORANGE),
        ("$b$\n(25,)", 7, units, cell, (j, 0, cell, cell), ORANGE),
        ("$Z$\n(5000, 25)", 9.8, units, examples, (j, i, cell, cell), "black"),
    ]
    for name, left, width, height, (across, down, *extent), colour in blocks:
        top = -height / 2
        ax.add_patch(Rectangle((left + across, top + down), *extent, color=colour, linewidth=0))
        ax.add_patch(Rectangle((left, top), width, height, fill=False))
        ax.text(left + width / 2, examples / 2 + 0.2, name, ha="center", va="top", size=11)
    for x, sign in (3.6, "@"), (6.4, "+"), (9.2, "="):
        ax.text(x, 0, sign, size=14, **CENTRED)
    for x, y, caption in [
        (pixels / 2, i - examples / 2, "picture $i$"),
        (4.2 + j + cell / 2, -pixels / 2, "unit $j$'s weights"),
        (7 + j + cell / 2, -cell / 2, "its bias"),
        (9.8 + j + cell / 2, i - examples / 2, "$Z_{ij}$"),
    ]:
        ax.text(x, y - 0.08, caption, ha="center", va="bottom", size=11)
    return fig
