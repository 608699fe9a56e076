"""Programs with one bug each. Lesson 09 asks you to find it without reading any further."""

import numpy as np

from .. import network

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
