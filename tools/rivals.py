"""Other ways to train the same network to the same cost, for benchmark.py.

Each takes X, y, the hidden sizes, lambda, a seed and a target cost, and raises Reached.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.neural_network import MLPClassifier
from threadpoolctl import ThreadpoolController

import nnhelpers as nn

PATIENCE = 5000  # evaluations


class Reached(Exception):
    """The target cost was reached."""


def watch(target: float) -> Callable[[float], None]:
    """Return a function to call with each cost."""

    def see(J: float) -> None:
        if target >= J:
            raise Reached

    return see


def ours(X: Any, y: Any, hidden: tuple, lam: float, seed: int, target: float) -> None:
    result = nn.train(
        X, y, hidden, lam, seed, target_cost=target, max_iter=PATIENCE, progress=False
    )
    watch(target)(result.cost)


def tutorial(X: Any, y: Any, hidden: tuple, lam: float, seed: int, target: float) -> None:
    """Backpropagation one example at a time, minimised by TNC."""
    sizes, m, Y, see = (X.shape[1], *hidden, 10), len(X), np.eye(10)[y], watch(target)

    def objective(vector: np.ndarray) -> tuple[float, np.ndarray]:
        thetas = nn.roll(vector, sizes)
        J = nn.cost(thetas, X, y, lam)
        see(J)
        sums = [np.c_[np.zeros(len(theta)), lam * theta[:, 1:]] for theta in thetas]
        for x, wanted in zip(X, Y, strict=True):
            a1 = np.append(1, x)
            a2 = np.append(1, expit(thetas[0] @ a1))
            delta3 = expit(thetas[1] @ a2) - wanted
            delta2 = (delta3 @ thetas[1] * a2 * (1 - a2))[1:]
            sums[0] += np.outer(delta2, a1)
            sums[1] += np.outer(delta3, a2)
        return J, nn.unroll(sums) / m

    start = nn.unroll(nn.random_weights(sizes, seed))
    minimize(objective, start, jac=True, method="TNC", options={"maxfun": PATIENCE})


def scikit(X: Any, y: Any, hidden: tuple, lam: float, seed: int, target: float) -> None:
    """MLPClassifier, whose cost is ours when its targets are one-hot."""
    see = watch(target)

    class Watched(MLPClassifier):
        def _loss_grad_lbfgs(self, *arguments: Any) -> tuple:  # it has no public callback
            J, gradient = super()._loss_grad_lbfgs(*arguments)
            see(J)
            return J, gradient

    options = {"activation": "logistic", "solver": "lbfgs", "max_iter": PATIENCE, "tol": 0}
    Watched(hidden, alpha=lam, random_state=seed, **options).fit(X, np.eye(10, dtype=int)[y])


def scikit_one_scipy_thread(*arguments: Any) -> None:
    pools = ThreadpoolController()
    scipys = [pool["filepath"] for pool in pools.info() if "scipy.libs" in pool["filepath"]]
    with pools.select(filepath=scipys).limit(limits=1):
        scikit(*arguments)


def pytorch(
    X: Any, y: Any, hidden: tuple, lam: float, seed: int, target: float, evaluations: int = PATIENCE
) -> float:
    """L-BFGS with history 10 and a strong Wolfe search. Returns its lowest cost."""
    import torch
    from torch.nn.functional import binary_cross_entropy_with_logits, linear

    inputs, see, costs = torch.from_numpy(X), watch(target), []
    Y = torch.eye(int(y.max()) + 1, dtype=inputs.dtype)[y]
    thetas = nn.random_weights((X.shape[1], *hidden, Y.shape[1]), seed)
    weights = [torch.tensor(t[:, 1:], dtype=inputs.dtype, requires_grad=True) for t in thetas]
    biases = [torch.tensor(t[:, 0], dtype=inputs.dtype, requires_grad=True) for t in thetas]
    optimiser = torch.optim.LBFGS(
        weights + biases,
        history_size=10,
        line_search_fn="strong_wolfe",
        max_iter=evaluations,
        max_eval=evaluations,
    )

    def closure() -> Any:
        optimiser.zero_grad()
        z = linear(inputs, weights[0], biases[0])
        for W, b in zip(weights[1:], biases[1:], strict=True):
            z = linear(torch.sigmoid(z), W, b)
        squares = sum(W.square().sum() for W in weights)
        J = (binary_cross_entropy_with_logits(z, Y, reduction="sum") + lam / 2 * squares) / len(X)
        costs.append(J.item())
        see(costs[-1])
        J.backward()
        return J

    optimiser.step(closure)
    return min(costs)
