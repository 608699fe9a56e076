"""Lesson 09: the mended steps, the cases they are tried on, and three programs to diagnose."""

import numpy as np

from .. import network
from .cases import Case, Size, batches, networks

# ---- The mended steps


def backward(
    thetas: list[np.ndarray], X: np.ndarray, a: np.ndarray, next_error: np.ndarray
) -> list[np.ndarray]:
    """Return the gradient of the cross-entropy: two matrices shaped like the thetas."""
    error = (next_error @ thetas[1][:, 1:]) * a * (1 - a)
    pairs = (error, X), (next_error, a)
    return [np.column_stack([e.sum(axis=0), e.T @ x]) / len(X) for e, x in pairs]


def label_error(h: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the output errors, shape (m, K), for the labels y, shape (m,)."""
    Y = np.eye(h.shape[1])[y]
    return h - Y


def penalty_gradient(thetas: list[np.ndarray], m: int, lam: float) -> list[np.ndarray]:
    """Return the gradient of the penalty, as a list of matrices shaped like thetas."""
    gradients = [lam / m * theta for theta in thetas]
    for gradient in gradients:
        gradient[:, 0] = 0
    return gradients


# ---- Their cases


def backward_cases(size: Size) -> list[Case]:
    """Return networks with the forward pass and the output error already done."""
    cases = []
    for case in networks(size):
        X, a, h = activations = network.forward(case["thetas"], case["X"])
        zs = list(map(network.weighted_input, case["thetas"], (X, a)))
        error = label_error(h, case["y"])
        done = {"zs": zs, "activations": activations, "output_error": error}
        cases.append(case | done | {"a": a, "next_error": error})
    return cases


def label_cases(size: Size) -> list[Case]:
    return [c | {"h": network.forward(c["thetas"], c["X"])[-1]} for c in batches(size)]


# ---- Programs with one bug each. The lesson asks you to find it without reading any further.

Result = tuple[float, list[np.ndarray]]


def program_a(thetas: list[np.ndarray], X: np.ndarray, y: np.ndarray, lam: float = 0) -> Result:
    """Return J and its gradient, with one bug."""
    K = len(thetas[-1])
    J, gradients = network.cost_and_gradient(thetas, X, y, K * lam)
    return J / K, [gradient / K for gradient in gradients]


def program_b(thetas: list[np.ndarray], X: np.ndarray, y: np.ndarray, lam: float = 0) -> Result:
    """Return J and its gradient, with one bug."""
    J, gradients = network.cost_and_gradient(thetas, X, y, lam)
    for gradient, theta in zip(gradients, thetas, strict=True):
        gradient[:, 0] += lam / len(X) * theta[:, 0]
    return J, gradients


def program_c(thetas: list[np.ndarray], X: np.ndarray, y: np.ndarray, lam: float = 0) -> Result:
    """Return J and its gradient, with one bug."""
    return network.cost_and_gradient(thetas, X, (y - 1) % len(thetas[-1]), lam)
