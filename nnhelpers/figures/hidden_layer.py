"""Figures for lesson 07: what hidden units look for, and what the outputs make of them."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from ..plots import BLUE, INK, RED, SIGNED, figure
from .diagram import draw_ink, draw_signed


def colour_limit(weights: np.ndarray) -> float:
    """Return an end for the colour scale that a few outliers cannot stretch."""
    return float(f"{np.quantile(np.abs(weights), 0.998):.2g}")


def overlay(picture: np.ndarray, digits: np.ndarray) -> Figure:
    """Show a unit's weights, some digits, and the pixel-by-pixel products with their sums."""
    alt = "A unit's weights multiply a digit pixel by pixel: ink on red adds, ink on blue subtracts"
    fig, axes = figure(alt, len(digits), 3, size=(6.4, 2.9), squeeze=False)
    w = np.reshape(picture, (1, -1))
    for (left, middle, right), x in zip(axes, digits, strict=True):
        image = draw_signed(left, w, colour_limit(w))
        draw_ink(middle, x[None])
        draw_signed(right, w * x, colour_limit(w))
        left.set_title("weights $w$", size=10)
        middle.set_title("× pixels $x$", size=10)
        right.set_title(f"= products: sum {np.sum(w * x):+.1f}".replace("-", "−"), size=10)
    fig.colorbar(image, ax=axes, label="weight, or product", shrink=0.8, pad=0.08)
    return fig


def inputs(pictures: Mapping[str, np.ndarray]) -> Figure:
    """Show named inputs side by side, on one signed scale."""
    alt = "A unit's own picture has both positive and negative ink; a real digit has no negative"
    fig, axes = figure(alt, 1, len(pictures), (6.4, 1.8))
    limit = colour_limit(np.array(list(pictures.values())))
    for ax, (name, x) in zip(axes, pictures.items(), strict=True):
        image = draw_signed(ax, x[None], limit)
        ax.set_title(name, size=10)
    fig.colorbar(image, ax=axes, label="pixel value")
    return fig


def favourites(theta: np.ndarray, X: np.ndarray, tops: Mapping[int, np.ndarray]) -> Figure:
    """Show each unit's weights beside the rows of X that `tops` lists for it."""
    alt = "Units beside their top digits: some favour one digit, others a stroke that several share"
    count = max(map(len, tops.values()))
    fig, axes = figure(
        alt, len(tops), 2, (7, 0.54 * len(tops) + 0.25), squeeze=False, width_ratios=[1, count]
    )
    for (left, right), (unit, rows) in zip(axes, tops.items(), strict=True):
        draw_signed(left, theta[[unit], 1:], colour_limit(theta[:, 1:]))
        left.text(-3, 9.5, f"unit {unit}", ha="right", va="center")
        draw_ink(right, X[rows])
    axes[0, 0].set_title("weights", size=10)
    axes[0, 1].set_title("top digits, the most exciting first", size=10)
    return fig


def by_digit(table: np.ndarray, label: str) -> Figure:
    """Show a number for each digit (rows) and hidden unit (columns)."""
    limit, signed = np.abs(table).max(), table.min() < 0
    shown = "votes for some digits and against others" if signed else "splits the digits in two"
    fig, ax = figure(f"The {label}, by digit and unit: each unit {shown}", size=(7, 2.6))
    cmap, low, high = (SIGNED, -limit, limit) if signed else (INK, 0, 1)
    image = ax.imshow(table, cmap, vmin=low, vmax=high, aspect="auto")
    ax.set(xlabel="hidden unit", ylabel="digit")
    ax.set(xticks=range(table.shape[1]), yticks=range(len(table)))
    ax.tick_params(labelsize=9)
    fig.colorbar(image, label=label, pad=0.02)
    return fig


def votes(x: np.ndarray, terms: np.ndarray) -> Figure:
    """Show a digit, and what each hidden unit adds to one output's z."""
    alt = "A digit, and the hidden units' votes: many modest ones for it, and little against"
    fig, (left, ax) = figure(alt, 1, 2, (7, 2.1), width_ratios=[1, 6])
    draw_ink(left, x[None])
    ax.bar(range(len(terms)), terms, color=np.where(terms > 0, RED, BLUE))
    ax.axhline(0, color="black", linewidth=0.5)
    ax.set(xlabel="hidden unit", ylabel="weight × activation", xticks=range(len(terms)))
    ax.margins(x=0.01)
    ax.tick_params(labelsize=9)
    return fig


def compare(networks: Mapping[str, list[np.ndarray]]) -> Figure:
    """Show the first 8 hidden units of each named network, a row each, on the row's own scale."""
    alt = "The same units, speckled in the top row and smoother below: " + ", ".join(networks)
    fig, axes = figure(alt, len(networks), size=(7, 0.76 * len(networks) + 0.1))
    for ax, (name, thetas) in zip(axes, networks.items(), strict=True):
        weights = thetas[0][:8, 1:]
        draw_signed(ax, weights, colour_limit(weights))
        ax.text(-3, 9.5, f"{name}\n±{colour_limit(weights):g}", ha="right", va="center")
    return fig
