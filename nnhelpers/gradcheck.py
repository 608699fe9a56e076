"""Numerical gradients, and their comparison with backpropagation (lesson 05)."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from . import network
from .validation import as_floats, as_labels, as_lam, as_network, as_result, as_targets

TOLERANCE = 1e-6  # right code scores about 1e-10, and a mistake rarely under 1e-3
MOST_NUDGES = 200  # for each block of a layer; a larger block's entries are nudged in groups
LARGE = 10  # an input; the weights of a larger one get smaller nudges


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


# ---- The same idea, made safe for any cost. check_gradient and nn.debug both rest on it.


@dataclass
class Block:
    """The slopes of a cost along a few nudges, each of some entries of one block."""

    tolerance: float
    nudges: list[tuple[np.ndarray, np.ndarray]] = field(default_factory=list)  # entries, how far
    measured: list[float] = field(default_factory=list)
    doubts: list[float] = field(default_factory=list)  # how far off each measurement may be
    bent: bool = False  # some slope never settled: the cost has a corner at this very point

    def claimed(self, gradient: np.ndarray) -> np.ndarray:
        """Return what a gradient says these slopes are."""
        return np.array([gradient[entries] @ direction for entries, direction in self.nudges])

    @property
    def flat(self) -> bool:
        """Whether the slopes are all too small to tell from the doubts about them."""
        return bool(np.all(np.abs(self.measured) <= 10 * np.array(self.doubts)))

    def fits(self, gradient: np.ndarray) -> bool:
        claimed = self.claimed(gradient)
        gaps = np.abs(claimed - self.measured) - self.doubts
        return bool(gaps.max() <= self.leeway(claimed) < np.inf)

    def leeway(self, claimed: np.ndarray) -> float:
        """Return the gap that, in every slope, would make a relative error of `tolerance`."""
        return 2 * self.tolerance * np.sqrt(np.mean(claimed**2))


class Slopes:
    """Measures the slopes of `cost`, a function of one vector, at `point`."""

    def __init__(self, cost: Callable, point: np.ndarray, eps: float = 1e-4, seed: int = 0) -> None:
        self.cost, self.point, self.rng = cost, point, np.random.default_rng(seed)
        # Over steps this short a cost is a smooth curve, so any wobble in it is rounding.
        step = 2e-7 * point * self.rng.normal(size=len(point))
        line = np.array([cost(point + i * step) for i in range(9)])
        self.J, self.size = line[0], max(abs(line[0]), 1)
        self.noise = max(1e-15 * self.size, 3 * np.median(np.abs(np.diff(line, 3))))
        if np.all(line == line.astype(np.float32)) and line[0] % 2**-10:  # a float32 cost
            self.noise = max(self.noise, 3e-7 * abs(self.J))
        self.rough = self.noise > 1e-11 * self.size
        self.eps = max(eps, np.cbrt(self.noise / self.size))

    def measure(
        self, gradient: np.ndarray, entries: np.ndarray, most: int, tolerance: float = TOLERANCE
    ) -> Block:
        """Nudge every one of these entries: singly, or in `most` groups if there are more."""
        block = Block(tolerance)
        for group in np.array_split(self.rng.permutation(entries), min(most, len(entries))):
            direction = self.rng.normal(size=len(group))
            direction /= np.linalg.norm(direction) * np.sign(direction[0])
            block.nudges.append((group, direction * np.abs(self.point[group]).clip(min=1)))
        claims = block.claimed(gradient)
        leeway = block.leeway(claims)
        for (group, direction), claim in zip(block.nudges, claims, strict=True):
            nudge = np.zeros(len(self.point))
            nudge[group] = direction
            # A nudge that crosses a bend, such as ReLU's, gives a false slope. So a slope that
            # disagrees is measured with ever shorter nudges, until it agrees or stops changing.
            slope = np.inf
            for eps in self.eps / 10.0 ** np.arange(5):
                up, down = self.cost(self.point + eps * nudge), self.cost(self.point - eps * nudge)
                before, slope = slope, (up - down) / (2 * eps)
                doubt = self.noise / eps + self.size * min(eps, 1e-4) ** 2 / 10
                change = abs(slope - before) + abs(up + down - 2 * self.J) / (2 * eps)
                gap = abs(slope - claim)
                settled = 3 * change < min(gap, abs(slope) + 10 * doubt)
                if gap <= doubt + leeway or settled or not np.isfinite(claim):
                    break
            else:
                block.bent = True
            block.measured.append(slope)
            block.doubts.append(doubt)
        return block


def compare(
    cost: Callable,
    gradient_at: Callable,
    point: np.ndarray,
    parts: list[np.ndarray],
    most: int,
    eps: float = 1e-4,
    seed: int = 0,
    tolerance: float = TOLERANCE,
) -> tuple[Slopes, np.ndarray, list[Block]]:
    """Return the slopes, the gradient, and a Block for each array of entries in `parts`."""
    for _ in range(2):
        slopes, gradient = Slopes(cost, point, eps, seed), gradient_at(point)
        blocks = [slopes.measure(gradient, entries, most, tolerance) for entries in parts]
        if not any(block.bent for block in blocks):
            break
        # A corner has no slope, so step off it, but not so far as to swamp a tiny weight.
        point = point + 1e-3 * slopes.rng.normal(size=len(point)) * np.where(point, abs(point), 1)
    return slopes, gradient, blocks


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
    seed : chooses that network, and the groups in which a block of more than 200 is nudged.
    """
    if not callable(cost_and_gradient):
        raise TypeError(
            "The function to check comes first: check_gradient(cost_and_gradient, thetas, X, y)."
        )
    if thetas is None and X is None and y is None:
        thetas = network.random_weights((3, 5, 4), seed)
        X, y = np.random.default_rng(seed).normal(size=(7, 3)), np.arange(7) % 4
    elif thetas is None or X is None or y is None:
        raise ValueError(
            "Give thetas, X and y together, or leave out all three for a small random network, "
            "as in check_gradient(cost_and_gradient, lam=1)."
        )
    thetas, inputs = as_network(thetas, as_floats(X, "X").astype(float))
    ours = inspect.unwrap(cost_and_gradient) is network.cost_and_gradient  # which takes only labels
    targets = (as_labels if ours else as_targets)(y, len(inputs), len(thetas[-1]))
    lam = as_lam(lam)
    # A usual nudge to a large input's weight would saturate its unit, so count it in finer units.
    scales = [np.ones(theta.shape) for theta in thetas]
    scales[0][:, 1:] = np.maximum(1, np.abs(inputs).max(axis=0) / LARGE)
    sizes, scale = network.layer_sizes(thetas), network.unroll(scales)
    vector = network.unroll(thetas) * scale

    def evaluate(vector: np.ndarray) -> tuple[float, np.ndarray]:
        copies = network.roll(vector / scale, sizes), inputs.copy(), targets.copy()
        J, gradient = as_result(cost_and_gradient(*copies, lam), sizes)
        return J, gradient / scale

    parts = {}
    for layer, places in enumerate(network.roll(np.arange(len(vector)), sizes), start=1):
        parts[layer, "bias"], parts[layer, "weights"] = places[:, 0], places[:, 1:].ravel()
    halves = (lambda vector: evaluate(vector)[0]), (lambda vector: evaluate(vector)[1])
    _, gradient, blocks = compare(*halves, vector, list(parts.values()), MOST_NUDGES, eps, seed)
    pairs = [np.array([block.claimed(gradient), block.measured]) for block in blocks]
    return GradientReport(
        error=relative_error(*np.hstack(pairs)),
        blocks={part: relative_error(*pair) for part, pair in zip(parts, pairs, strict=True)},
        wrong=[part for part, block in zip(parts, blocks, strict=True) if not block.fits(gradient)],
    )
