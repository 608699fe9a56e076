"""Figures for lesson 02: why not accuracy, the two losses, and the cost of ignoring the input."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, PercentFormatter

from ..network import predict
from ..plots import BLUE, GREY, ORANGE, figure

STYLES = {
    "squared error": {"color": ORANGE, "linestyle": "--", "linewidth": 2},
    "cross-entropy": {"color": BLUE, "linestyle": "-", "linewidth": 2},
}


def staircase(
    thetas: list[np.ndarray], X: np.ndarray, y: np.ndarray, cost: Callable | None = None
) -> Figure:
    """Plot the accuracy, and cost(thetas, X, y) if given, while the bias of output 3 moves."""
    changes, networks = np.linspace(-14, 14, 400), []
    for change in changes:
        last = thetas[-1].copy()
        last[3, 0] += change
        networks.append([*thetas[:-1], last])
    alt = "Accuracy against one bias: flat steps with jumps between"
    xlabel = "amount added to the bias of output 3"
    if cost is None:
        fig, steps = figure(alt, size=(6.4, 2.1))
        steps.set_xlabel(xlabel)
    else:
        alt += ". The cost is a smooth valley"
        fig, (steps, valley) = figure(alt, 2, 1, size=(6.4, 2.9), sharex=True)
        costs = [cost(network, X, y) for network in networks]
        valley.semilogy(changes, costs, linewidth=2)
        valley.set(xlabel=xlabel, ylabel="cost $J$\n(log scale)")
        valley.yaxis.set(major_formatter="{x:g}", minor_locator=NullLocator())
    accuracies = [np.mean(predict(network, X) == y) for network in networks]
    steps.plot(changes, accuracies, drawstyle="steps-mid", linewidth=2)
    steps.set_ylabel("accuracy")
    steps.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return fig


def race(outputs: Mapping[str, Sequence[float]]) -> Figure:
    """Plot an output after each step of gradient descent, for one loss or both, by name."""
    rises = [f"at step {np.argmax(np.greater(h, 0.5))} under {name}" for name, h in outputs.items()]
    alt = f"An output starts near 0, and shoots up through one half {', and '.join(rises)}"
    fig, ax = figure(alt, size=(6.4, 2.1))
    for name, h in outputs.items():
        ax.plot(h, label=name, **STYLES[name])
    ax.set(xlabel="step", ylabel="output $h$", ylim=(-0.03, 1.03), yticks=[0, 0.5, 1])
    ax.legend(frameon=False, loc="lower right")
    return fig


def log_losses() -> Figure:
    """Plot the cross-entropy of one output against h, for each of the two targets."""
    alt = "Cross-entropy is 0 at the target, and grows without limit at the other end"
    fig, ax = figure(alt, size=(6.4, 2.1))
    h = np.linspace(0.002, 0.998, 499)
    ax.plot(h, -np.log(h), color=BLUE, linewidth=2, label=r"$y = 1$:  $-\log\, h$")
    ax.plot(h, -np.log(1 - h), "-.", color=GREY, linewidth=2, label=r"$y = 0$:  $-\log(1 - h)$")
    ax.set(xlabel="output $h$", ylabel=r"loss $\ell$", xlim=(0, 1), ylim=(0, 5))
    ax.legend(frameon=False, loc="upper center")
    return fig


def landmarks(outputs: np.ndarray, costs: Sequence[float], marked: Mapping[float, float]) -> Figure:
    """Plot the cost of giving one constant output to everything. `marked` maps output to cost."""
    alt = "The cost of a constant output dips to its lowest at 0.1, and has doubled by 0.5"
    fig, ax = figure(alt, size=(6.4, 2.1))
    ax.plot(outputs, costs, linewidth=2)
    for output, J in marked.items():
        ax.plot(output, J, "ko")
        ax.annotate(f"{J:.2f}", (output, J), (0, 8), textcoords="offset points", ha="center")
    ax.set(xlabel="the constant output $c$", ylabel="cost $J$", xlim=(0, None), ylim=(0, None))
    return fig
