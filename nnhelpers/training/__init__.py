"""`train`: from examples to weights in one call (lesson 06)."""

import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from .. import metrics, network, pixels, validation

METHODS = ("L-BFGS", "CG", "TNC", "GD")
LEARNED_NOTHING = (
    " It has learned next to nothing: its outputs hardly depend on its inputs. Try a smaller lam, "
    "inputs of about size 1, fewer hidden layers, or another random start."
)


@dataclass(frozen=True, repr=False)
class Training:
    """What `train` returns. Entry 0 of `costs` and `evaluations` is the start."""

    thetas: list[np.ndarray]
    costs: np.ndarray  # after each iteration
    evaluations: np.ndarray  # calls of the cost function so far, after each iteration
    reason: str  # why it stopped
    accuracy: float | None  # on the training examples; None if the cost was not nn.cost's

    @property
    def cost(self) -> float:
        return float(self.costs[-1])

    @property
    def iterations(self) -> int:
        return len(self.costs) - 1

    def __repr__(self) -> str:
        sizes = "-".join(map(str, network.layer_sizes(self.thetas)))
        if self.accuracy is None:
            score = "by your function, not nn.cost, so nn.predict may misread it"
        else:
            score = f"and training accuracy {self.accuracy:.1%}"
        return f"A {sizes} network with cost {self.cost:.3f} {score}. {self.reason}"


interrupted: Training | None = None  # the last run that was interrupted, as far as it got


def train(
    X: np.ndarray,
    y: np.ndarray,
    hidden: int | tuple[int, ...] = (25,),
    lam: float = 1,
    seed: int = 0,
    *,
    method: str = "L-BFGS",
    max_iter: int = 100,
    target_cost: float | None = None,
    step_size: float = 1.0,
    outputs: int | None = None,
    start: list[np.ndarray] | None = None,
    cost_and_gradient: Callable | None = None,
    whiten: bool = True,
    callback: Callable[[list[np.ndarray]], object] | None = None,
    progress: bool = True,
) -> Training:
    """Minimise the regularized cost, and return the weights, the cost history and why it stopped.

    Parameters
    ----------
    X, y : examples, shape (m, inputs), and labels from 0, shape (m,); your own cost may take any y
    hidden : the size of each hidden layer; () for none
    lam : lambda, the strength of the penalty
    seed : chooses the starting weights
    method : "L-BFGS", "CG", "TNC", or "GD" for gradient descent with `step_size`
    max_iter : the most iterations to take; under TNC, the most evaluations
    target_cost : stop as soon as the cost is this low (or raise StopIteration in the callback)
    outputs : output units; by default one for each class (nn.cost needs only one for two classes)
    start : thetas to start from, in place of `hidden`, `outputs` and `seed`
    cost_and_gradient : your own function (thetas, X, y, lam) -> (cost, gradients)
    whiten : let L-BFGS take whitened steps; False gives the textbook method, from SciPy
    callback : called with the thetas at the start and after each iteration
    progress : print the cost every five seconds
    """
    global interrupted
    from . import optimisers, speedups  # SciPy takes longer to import than all the rest

    name = str(method).upper()
    if name not in METHODS:
        raise ValueError(f"method must be one of {METHODS}, not {method!r}.")
    if not 0 < step_size < np.inf:
        raise ValueError(f"step_size must be a number above 0, not {step_size!r}.")
    if own := cost_and_gradient is not None:
        validation.check_signature(cost_and_gradient)
    lam, max_iter = validation.as_lam(lam), validation.as_count(max_iter, "max_iter", least=0)
    thetas, X, y = _prepare(X, y, hidden, outputs, start, seed, own)
    sizes, dtype = network.layer_sizes(thetas), X.dtype
    if name == "TNC":  # it differentiates the gradient numerically, which float32 cannot bear
        thetas, X = validation.as_network(thetas, X.astype(float, copy=False))

    def objective(thetas: list[np.ndarray], X: np.ndarray = X) -> tuple[float, list[np.ndarray]]:
        if cost_and_gradient is None:
            return speedups.in_pieces(thetas, X, y, lam, pool)
        result = cost_and_gradient([theta.copy() for theta in thetas], X.copy(), y.copy(), lam)
        J, gradient = validation.as_result(result, sizes)
        return J, network.roll(gradient.astype(X.dtype), sizes)

    def summary(reason: str) -> Training:
        if run.cost < run.costs[-1]:  # it stopped part of the way through an iteration
            with suppress(optimisers.Stop):
                run.record()
        accuracy = None
        if not own or (  # predict knows only our network, so the cost must be ours too
            y.dtype.kind == "i"
            and np.isclose(run.cost, network.cost(run.thetas, X, y, lam), rtol=1e-3, atol=1e-4)
        ):
            accuracy = metrics.accuracy(y, network.predict(run.thetas, X))
        doubtful = accuracy is None or accuracy < (1 + np.bincount(y).max() / len(y)) / 2
        level = reason == optimisers.CONVERGED or run.is_level(0.01)
        if doubtful and level:  # would it do as well if every example looked alike?
            blind = objective(run.thetas, np.tile(X.mean(axis=0), (len(X), 1)))[0]
            uses_X = accuracy is not None or blind != run.cost  # a user's may bring its own X
            if uses_X and blind - run.cost < 0.01 * abs(run.cost):
                reason += LEARNED_NOTHING
        thetas = [theta.astype(dtype) for theta in run.thetas]
        return Training(thetas, np.array(run.costs), np.array(run.evaluations), reason, accuracy)

    run = optimisers.Run(objective, thetas, max_iter, target_cost, callback, progress)
    with speedups.one_blas_thread() as threads, ThreadPoolExecutor(threads) as pool:
        try:
            run.evaluate(thetas)
            run.record()
            if name == "GD":
                optimisers.gradient_descent(run, float(step_size))
            elif name == "L-BFGS" and whiten:
                optimisers.whitened_lbfgs(run, X, lam)
            else:
                optimisers.minimise(run, name)
            return summary(run.why_no_progress())
        except optimisers.Stop as stop:
            return summary(str(stop))
        except KeyboardInterrupt as interrupt:  # passed on, so that a loop of runs stops too
            if run.costs:
                interrupted = summary("Interrupted.")
                interrupt.add_note("The run so far is kept, as nn.training.interrupted.")
            raise


def _prepare(
    X: np.ndarray,
    y: np.ndarray,
    hidden: int | tuple[int, ...],
    outputs: int | None,
    start: list[np.ndarray] | None,
    seed: int,
    own: bool,
) -> tuple[list[np.ndarray], np.ndarray, np.ndarray]:
    """Return the starting weights, X and y, all checked. `own` is for a user's own cost."""
    as_y = validation.as_targets if own else validation.as_labels
    if start is not None:
        thetas, X = validation.as_upright(start, X)
        return thetas, X, as_y(y, len(X), len(thetas[-1]))
    X = validation.as_examples(X)
    y = as_y(y, len(X), None if outputs is None else validation.as_count(outputs, "outputs"))
    if outputs is None and y.dtype.kind == "f":
        outputs = y[0].size
    elif outputs is None:
        classes = max(2, validation.count_classes(y))
        outputs = 1 if classes == 2 and not own else classes  # a user's Y has a column for each
    pictures = pixels.find_pictures(X)
    if pictures is not None and pixels.lie_sideways(pictures):
        warnings.warn(f"{pixels.SIDEWAYS} The network will not read upright ones.", stacklevel=3)
    sizes = validation.as_sizes((X.shape[1], *np.atleast_1d(hidden).tolist(), outputs))
    thetas = [theta.astype(X.dtype) for theta in network.random_weights(sizes, seed)]
    if max(X.max(), -X.min()) > 2:  # a table's large columns would saturate every hidden unit
        thetas[0][:, 1:] /= np.maximum(1, np.sqrt(np.einsum("ij,ij->j", X, X) / len(X)))
    return thetas, X, y
