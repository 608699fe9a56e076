"""Numerical gradients, and their comparison with backpropagation (lesson 05)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from . import network
from .validation import as_floats, as_labels, as_lam, as_network, as_result

TOLERANCE = 1e-6  # right code scores about 1e-10, and a mistake rarely under 1e-3
MOST_NUDGES = 200  # for each block of a layer; a larger block is sampled


def numerical_gradient(f: Callable, x: np.ndarray, eps: float = 1e-4) -> np.ndarray:
    """Return the gradient of f at x by centred differences, shaped like x."""
    x = np.array(x, dtype=float)
    gradient = np.zeros(x.shape)
    for i in np.ndindex(x.shape):
        nudge = np.zeros(x.shape)
        nudge[i] = eps
        gradient[i] = (f(x + nudge) - f(x - nudge)) / (2 * eps)
    return gradient


def relative_error(a: np.ndarray, b: np.ndarray) -> float:
    """Return |a - b| / (|a| + |b|), where |.| is length: 0 if they agree, and at most 1."""
    scale = np.linalg.norm(a) + np.linalg.norm(b)
    return float(np.linalg.norm(a - b) / scale) if scale != 0 else 0.0


@dataclass(frozen=True, repr=False)
class GradientReport:
    """Relative errors: `error` overall, and `blocks[layer, "bias" or "weights"]`, from layer 1."""

    error: float
    blocks: dict[tuple[int, str], float]
    wrong: list[tuple[int, str]]

    @property
    def passed(self) -> bool:
        return not self.wrong

    def __repr__(self) -> str:
        lines = ["                 relative error"]
        for (layer, part), error in self.blocks.items():
            # Digits this small are rounding noise, and differ from one computer to the next.
            shown = f"below {TOLERANCE:.0e}" if error < TOLERANCE else f"{error:.1e}"
            verdict = "WRONG" if (layer, part) in self.wrong else "ok"
            lines.append(f"theta {layer} {part:<8} {shown:<14} {verdict}")
        agrees = "agrees" if self.passed else "does not agree"
        return "\n".join([*lines, f"The gradient {agrees} with the cost."])


def check_gradient(
    cost_and_gradient: Callable = network.cost_and_gradient,
    thetas: list[np.ndarray] | None = None,
    X: np.ndarray | None = None,
    y: np.ndarray | None = None,
    lam: float = 0,
    eps: float = 1e-4,
    seed: int = 0,
) -> GradientReport:
    """Compare a function's gradient with centred differences of its own cost, in float64.

    Parameters
    ----------
    cost_and_gradient : function (thetas, X, y, lam) -> (cost, list shaped like thetas)
    thetas, X, y : where to check. Leave out all three for a small random 3-5-4 network.
    seed : chooses that network, and the entries to nudge in a block of more than 200.
    """
    if not callable(cost_and_gradient):
        raise TypeError(
            "The function to check comes first: check_gradient(cost_and_gradient, thetas, X, y)."
        )
    rng = np.random.default_rng(seed)
    if thetas is None and X is None and y is None:
        thetas = network.random_weights((3, 5, 4), seed)
        X, y = rng.normal(size=(7, 3)), np.arange(7) % 4
    elif thetas is None or X is None or y is None:
        raise ValueError(
            "Give thetas, X and y together, or leave out all three for a small random network, "
            "as in check_gradient(cost_and_gradient, lam=1)."
        )
    thetas, inputs = as_network(thetas, as_floats(X, "X").astype(float))
    labels, lam = as_labels(y, len(inputs), len(thetas[-1])), as_lam(lam)
    sizes, vector = network.layer_sizes(thetas), network.unroll(thetas)
    # A nudge moves z by itself times the input, so the weight on a large input gets a smaller one.
    first = np.tile([1, *np.abs(inputs).max(axis=0).clip(min=1)], sizes[1])
    scales = np.concatenate([first, np.ones(len(vector) - len(first))])

    def evaluate(vector: np.ndarray) -> tuple[float, np.ndarray]:
        result = cost_and_gradient(network.roll(vector, sizes), inputs, labels, lam)
        return as_result(result, sizes)

    def slopes(entries: np.ndarray) -> np.ndarray:
        def cost_at(nudges: np.ndarray) -> float:
            nudged = vector.copy()
            nudged[entries] += nudges / scales[entries]
            return evaluate(nudged)[0]

        return numerical_gradient(cost_at, np.zeros(len(entries)), eps) * scales[entries]

    J, gradient = evaluate(vector)
    # Differences cannot see a slope smaller than this, as at a minimum or with zero weights.
    resolution = (1e-15 / eps + eps**2 / 10) * max(abs(J), 1)
    blocks, wrong, pairs = {}, [], []
    for layer, places in enumerate(network.roll(np.arange(len(vector)), sizes), start=1):
        for part, block in ("bias", places[:, 0]), ("weights", places[:, 1:]):
            entries = rng.permutation(block.ravel())[:MOST_NUDGES]
            claimed, measured = gradient[entries], slopes(entries)
            error = blocks[layer, part] = relative_error(claimed, measured)
            gaps = np.abs(claimed - measured) / scales[entries]
            if not (error < TOLERANCE or gaps.max() < resolution):
                wrong.append((layer, part))
            pairs.append([claimed, measured])
    return GradientReport(relative_error(*np.concatenate(pairs, axis=1)), blocks, wrong)
