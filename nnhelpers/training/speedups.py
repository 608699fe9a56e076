"""Two ways to reach the same cost sooner. Neither changes the cost function."""

import math
import os
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import numpy as np
from scipy import linalg
from threadpoolctl import ThreadpoolController

from .. import network

# ---- Fewer evaluations: a better direction

SAMPLE = 1250  # examples; enough to see which inputs move together
RANK = 32  # directions in which they do; any others are too slight to repay the arithmetic
LARGE = 100  # a variance beyond this marks a raw table, which gets float64 and every direction
BIAS_STEP = 0.4  # beside a weight on an input of size 1; found by trial


class Whitening:
    """Steps for one theta, as if its inputs were centred, uncorrelated and equally large.

    The cost is steep along inputs that move together, and flat along rare ones. Dividing the
    gradient by their covariance turns a narrow valley into a round bowl, which takes far fewer
    steps to descend. `floor` is added to every variance.
    """

    def __init__(self, a: np.ndarray, floor: float) -> None:
        self.mean = a.mean(axis=0, dtype=float).astype(a.dtype)
        centred = (a - self.mean) / math.sqrt(len(a))
        variance = np.einsum("ij,ij->j", centred, centred, dtype=float)
        if raw := variance.max() > LARGE:
            centred = centred.astype(float, copy=False)
        # The covariance is nearly shared @ shared.T, plus each input's own variance.
        if raw and len(a) > a.shape[1]:  # large columns can hide what matters in their differences
            directions, margin = centred, 1 + 1e-9
        else:  # times the data, there and back, random directions turn towards the strongest ones
            mixtures = np.random.default_rng(0).normal(size=(len(a), min(RANK, a.shape[1])))
            directions, margin = centred @ (centred.T @ mixtures.astype(a.dtype)), 1.001
        shared = centred.T @ linalg.qr(directions, mode="economic")[0]
        own = margin * variance - np.sum(shared**2, axis=1) + floor  # the margin outweighs rounding
        # Woodbury's identity: the inverse of that is diag(scale) - correction @ correction.T.
        scaled = shared / own[:, None]
        root = linalg.cholesky(np.eye(shared.shape[1]) + shared.T @ scaled, lower=True)
        correction = linalg.solve_triangular(root, scaled.T, lower=True).T
        self.correction, self.scale = (part.astype(centred.dtype) for part in (correction, 1 / own))

    def step(self, gradient: np.ndarray) -> np.ndarray:
        """Return the change in theta that climbs most steeply in whitened coordinates."""
        slopes = gradient[:, 1:] - gradient[:, :1] * self.mean
        weights = slopes * self.scale - slopes @ self.correction @ self.correction.T
        bias = BIAS_STEP * gradient[:, 0] - weights @ self.mean
        return np.column_stack([bias, weights]).astype(gradient.dtype, copy=False)


def whiten(thetas: list[np.ndarray], X: np.ndarray, lam: float, first: int = 0) -> list[Whitening]:
    """Return a Whitening for each of thetas[first:], fitted to the inputs that it receives now."""
    activations = network.forward(thetas[:-1], X[:: math.ceil(len(X) / SAMPLE)])
    floor = 0.05 + 150 * lam / len(X)  # the penalty curves the cost even where no input varies
    return [Whitening(a, floor) for a in activations[first:]]


# ---- Quicker evaluations: a share of the examples for each core

_blas = ThreadpoolController().select(user_api="blas")  # finding them takes milliseconds
_limiting = threading.Lock()


@contextmanager
def one_blas_thread() -> Iterator[int]:
    """Hold matrix products to one thread, and yield how many they were allowed before.

    NumPy's and SciPy's pools otherwise fight each other, and other learners' kernels, for cores.
    """
    allowed = [pool["num_threads"] for pool in _blas.info()]
    with ExitStack() as undo:
        # The limit is the whole process's, and only the thread that set it can lift it.
        if _limiting.acquire(blocking=False):
            undo.callback(_limiting.release)
            undo.enter_context(_blas.limit(limits=1))
        yield max(allowed, default=os.cpu_count() or 1)


def in_pieces(
    thetas: list[np.ndarray], X: np.ndarray, y: np.ndarray, lam: float, pool: ThreadPoolExecutor
) -> tuple[float, list[np.ndarray]]:
    """Return network.cost_and_gradient as a weighted mean over pieces of the data.

    The pieces depend on the data alone, so any number of cores gives the same result.
    """
    m, weights = len(X), sum(theta.size for theta in thetas)
    if m * weights <= 8e6:
        return network.cost_and_gradient(thetas, X, y, lam)
    count = min(m, 2 * math.ceil(m / 5000))
    pieces = list(zip(np.array_split(X, count), np.array_split(y, count), strict=True))

    def share(X: np.ndarray, y: np.ndarray) -> tuple[float, np.ndarray]:
        fraction = len(X) / m
        J, gradients = network.cost_and_gradient(thetas, X, y, lam * fraction)
        return fraction * J, fraction * network.unroll(gradients)

    others = [pool.submit(share, *piece) for piece in pieces[1:]]
    J, gradient = share(*pieces[0])
    for other in others:
        its_cost, its_gradient = other.result()
        J, gradient = J + its_cost, gradient + its_gradient
    return J, network.roll(gradient, network.layer_sizes(thetas))
