"""The optimisers behind `train`. Each reports to a Run, which decides when to stop."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from ..network import layer_sizes, roll, unroll
from . import lbfgs
from .speedups import Whitening, whiten

QUIET_SECONDS = 5  # a longer run prints its progress
CONVERGED = "Converged: the gradient is almost zero, and the cost has stopped falling."
NO_LIMITS = {  # SciPy's own are lifted in favour of ours
    "L-BFGS": {"maxiter": 2**30, "maxfun": 2**30},
    "CG": {"maxiter": 2**30},
    "TNC": {"maxfun": 2**30},
}


class Stop(Exception):
    """Ends a run from inside any optimiser. The message says why, in plain words."""


@dataclass
class Run:
    """The record of one minimisation: the best point so far, and the cost after each iteration."""

    objective: Callable[[list[np.ndarray]], tuple[float, list[np.ndarray]]]
    thetas: list[np.ndarray]
    max_iter: int
    target_cost: float | None
    callback: Callable[[list[np.ndarray]], object] | None
    progress: bool
    cost: float = np.inf
    gradients: list[np.ndarray] = field(default_factory=list)
    costs: list[float] = field(default_factory=list)
    evaluations: list[int] = field(default_factory=list)
    calls: int = 0
    met_nan: bool = False
    next_report: float = field(default_factory=lambda: time.monotonic() + QUIET_SECONDS)

    def evaluate(self, thetas: list[np.ndarray]) -> tuple[float, list[np.ndarray]]:
        """Return the cost and gradient, and remember the point if it is the best so far."""
        if self.gradients and all(map(np.array_equal, thetas, self.thetas)):
            return self.cost, self.gradients
        J, gradients = self.objective(thetas)
        self.calls += 1
        if not (np.isfinite(J) and all(np.isfinite(g).all() for g in gradients)):
            if not self.costs:
                raise ValueError(
                    "The cost or gradient is NaN or infinite at the starting weights. Look for "
                    "log(0) or a division by zero; nn.check(cost_and_gradient) can say more."
                )
            self.met_nan = True
            return 2 * abs(self.costs[0]) + 1, self.gradients  # a wall: the search backs away
        if self.cost > J:
            self.thetas, self.cost, self.gradients = thetas, J, gradients
        return J, gradients

    def record(self, _: object = None) -> None:
        """Note the start, or the end of an iteration. Raises Stop at the target or the limit."""
        done = len(self.costs)
        self.costs.append(self.cost)
        self.evaluations.append(self.calls)
        if self.callback is not None:
            try:
                self.callback([theta.copy() for theta in self.thetas])
            except StopIteration:
                raise Stop("Stopped by the callback.") from None
        if self.progress and time.monotonic() > self.next_report:
            print(f"iteration {done} of at most {self.max_iter}: cost {self.cost:.4f}", flush=True)
            self.next_report = time.monotonic() + QUIET_SECONDS
        if self.target_cost is not None and self.cost <= self.target_cost:
            raise Stop(f"Reached the target cost of {self.target_cost:g}.")
        if done >= self.max_iter:
            raise Stop(f"Stopped at the limit of {done} iterations. Raise max_iter to go on.")

    def is_level(self, tolerance: float) -> bool:
        """Say whether every slope at the best point is smaller than this."""
        return all(np.abs(g).max() < tolerance for g in self.gradients)

    def why_no_progress(self) -> str:
        """Explain an optimiser that gave up of its own accord."""
        if self.met_nan:
            return (
                "Stopped early, after meeting a cost or gradient that was NaN or infinite. The "
                "usual cause is log(0), once an output rounds to exactly 0 or 1."
            )
        if self.is_level(1e-3):
            return CONVERGED
        return (
            "Stalled: the gradient is not zero, but no step against it lowers the cost. Usually "
            "the gradient does not match the cost; if it does, scale the inputs to about 1."
        )


def gradient_descent(run: Run, step_size: float) -> None:
    """Step against the gradient, whether or not that lowers the cost."""
    try:
        while not run.met_nan and abs(run.cost) <= 1e9 * (1 + abs(run.costs[0])):
            pairs = zip(run.thetas, run.gradients, strict=True)
            thetas = [theta - step_size * gradient for theta, gradient in pairs]
            J, gradients = run.evaluate(thetas)
            if not run.met_nan:
                run.thetas, run.cost, run.gradients = thetas, J, gradients
                run.record()
    except Stop as stop:
        if run.cost > 1.01 * min(run.costs) or max(run.costs) > 2 * run.costs[0] > 0:
            raise Stop(f"{stop} The cost rose on the way: try a smaller step_size.") from None
        raise
    raise Stop("Stopped because the cost blew up or became NaN. Try a smaller step_size.")


def minimise(run: Run, method: str) -> None:
    """Run a method of scipy.optimize.minimize, whose variable is the move from the start."""
    from scipy import optimize  # slow to import, and the default method does without it

    origin, sizes = unroll(run.thetas), layer_sizes(run.thetas)

    def f(move: np.ndarray) -> tuple[float, np.ndarray]:
        if method == "TNC" and run.calls >= run.max_iter:  # one iteration can take dozens
            raise Stop(
                f"Stopped at the limit of {run.max_iter} evaluations, which is what max_iter "
                "counts under TNC. Raise it to go on."
            )
        J, gradients = run.evaluate(roll(origin + move.astype(origin.dtype), sizes))
        return J, unroll(gradients).astype(float, copy=False)

    start, options = np.zeros(len(origin)), NO_LIMITS[method]
    method = "L-BFGS-B" if method == "L-BFGS" else method
    optimize.minimize(f, start, jac=True, method=method, callback=run.record, options=options)


def whitened_lbfgs(run: Run, X: np.ndarray, lam: float) -> None:
    """Run L-BFGS with whitened steps, fitted again and again as the hidden units take shape."""
    sizes, layers = layer_sizes(run.thetas), whiten(run.thetas, X, lam)

    def f(vector: np.ndarray) -> tuple[float, np.ndarray]:
        J, gradients = run.evaluate(roll(vector, sizes))
        return J, unroll(gradients)

    def whitened(gradient: np.ndarray) -> np.ndarray:
        return unroll(list(map(Whitening.step, layers, roll(gradient, sizes))))

    for done, _ in enumerate(lbfgs.descend(f, unroll(run.thetas), whitened), start=1):
        run.record()
        if done in (4, 8, 16):  # the first theta's inputs never change
            layers[1:] = whiten(run.thetas, X, lam, first=1)
    gradient = unroll(run.gradients)  # a large input's slope is large even at the very bottom
    if not run.met_nan and gradient @ whitened(gradient) < 1e-6 * max(abs(run.cost), 1):
        raise Stop(CONVERGED)
