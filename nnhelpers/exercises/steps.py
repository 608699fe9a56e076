"""The exercises cut into steps, so small that each known mistake spoils just one.

A step's parameters name what it needs: values in the case, or steps above it. These steps only
explain a wrong answer. Whether an answer is right is decided against the exercise's own answer.
"""

from collections.abc import Callable

import numpy as np

from .. import network
from .cases import Case
from .solutions import softmax
from .values import Arrays


def bias_units(inputs: float = 1, hidden: float = 1) -> Callable:
    """Return a function that puts a bias unit, of one of these values, in front of layer i."""
    return lambda a, i: np.hstack([np.full((len(a), 1), hidden if i else inputs), a])


def run_forward(
    thetas: Arrays, X: np.ndarray, g: Callable, with_bias: Callable, sigmoids: list[int]
) -> tuple[Arrays, Arrays]:
    zs, activations = [], [X]
    for i, theta in enumerate(thetas):
        zs.append(z := with_bias(activations[-1], i) @ theta.T)
        activations.append(g(z) if sigmoids[i] else z)
    return zs, activations


def earlier_gradients(
    thetas: Arrays,
    zs: Arrays,
    activations: Arrays,
    output_error: np.ndarray,
    pass_back: Callable,
    layer_inputs: Arrays,
    accumulate: Callable,
    gradient_scale: float,
) -> Arrays:
    error, gradients = output_error, []
    for i in range(len(thetas) - 1, 0, -1):
        error = pass_back(error, thetas[i], zs[i - 1], activations[i])
        gradients.append(accumulate(error, layer_inputs[i - 1]) * gradient_scale)
    return gradients[::-1]


def with_column(thetas: Arrays, value: float, column: int = 0) -> Arrays:
    return [np.where(np.arange(t.shape[1]) == column % t.shape[1], value, t) for t in thetas]


def descend(f: Callable, thetas: Arrays, move: float, steps: int) -> list[Arrays]:
    path = [thetas]
    for _ in range(steps):
        path.append([t + move * g for t, g in zip(path[-1], f(path[-1])[1], strict=True)])
    return path


def log(x: np.ndarray) -> np.ndarray:
    """Return the real part of the log, which is what retries.py reads where a cost was NaN."""
    return np.log(np.abs(x))


STEPS: dict[str, Callable] = {
    # Forward
    "g": lambda: network.sigmoid,
    "g_of_z": lambda g, z: g(z),
    "with_bias": lambda: bias_units(),
    "sigmoids": lambda thetas: [1] * len(thetas),  # 1 for each layer that applies g
    "both": run_forward,
    "zs": lambda both: both[0],
    "activations": lambda both: both[1],
    "h": lambda activations: activations[-1],
    "winner": lambda h: h.argmax(axis=1),
    "prediction": lambda winner: winner,
    # Cost
    "logs": lambda h: (log(h), log(1 - h)),
    "classes": lambda h: h.shape[1],
    "layer_inputs": lambda activations: [bias_units()(a, 0) for a in activations[:-1]],
    "Y": lambda y, classes: network.one_hot(y, classes),
    "cost_target": lambda Y: Y,
    "terms": lambda cost_target, logs: (
        float((cost_target * logs[0]).sum()),
        float(((1 - cost_target) * logs[1]).sum()),
    ),
    "kept_terms": lambda terms: terms,
    "loss": lambda kept_terms: -kept_terms[0] - kept_terms[1],
    "data_cost": lambda loss, m: loss / m,
    "penalised": lambda thetas: with_column(thetas, 0),
    "layers_penalised": lambda penalised: penalised,
    "squares": lambda layers_penalised: sum(np.sum(t**2) for t in layers_penalised),
    "penalty": lambda squares, lam, m: lam / (2 * m) * squares,
    # Backpropagation
    "error_target": lambda Y: Y,
    "miss": lambda h, error_target: network.output_error(h, error_target),
    "scaled_miss": lambda miss: miss,
    "output_error": lambda scaled_miss: scaled_miss,
    "accumulate": lambda: lambda error, a: error.T @ a,
    "last_total": lambda accumulate, output_error, layer_inputs: accumulate(
        output_error, layer_inputs[-1]
    ),
    "gradient_scale": lambda m: 1 / m,
    "last_gradient": lambda last_total, gradient_scale: last_total * gradient_scale,
    "slope": lambda: lambda z, a: a * (1 - a),
    "slope_at_z": lambda slope, g, z: slope(z, g(z)),
    "own_slope": lambda slope: slope,
    "weights_of": lambda: lambda theta: theta[:, 1:],
    "pass_back": lambda weights_of, own_slope: (
        lambda error, theta, z, a: error @ weights_of(theta) * own_slope(z, a)
    ),
    "hidden_error": lambda pass_back, next_error, theta, z, a: pass_back(next_error, theta, z, a),
    "earlier": earlier_gradients,
    "gradient": lambda earlier, last_gradient: [*earlier, last_gradient],
    "decayed": lambda thetas: with_column(thetas, 0),
    "layers_decayed": lambda decayed: decayed,
    "decay": lambda layers_decayed: layers_decayed,
    "decay_rate": lambda lam, m: lam / m,
    "penalty_gradient": lambda decay, decay_rate: [decay_rate * t for t in decay],
    # Gradient checking and training
    "unrolled": lambda thetas: network.unroll(thetas),
    "rolled": lambda vector, sizes: network.roll(vector, sizes),
    "nudges": lambda x, eps: (eps * np.eye(len(x)), -eps * np.eye(len(x))),  # a row for each entry
    "sides": lambda nudges: (*nudges, 2),  # and how many times eps they are apart
    "drift": lambda x: np.zeros((len(x), len(x))),  # what is left over from earlier nudges
    "rises": lambda f, x, sides, drift: np.array(
        [f(x + sides[0][i] + drift[i]) - f(x + sides[1][i] + drift[i]) for i in range(len(x))]
    ),
    "numerical_gradient": lambda rises, sides, eps: rises / (sides[2] * eps),
    "move": lambda step_size: -step_size,
    "path": descend,
    "descended": lambda path: path[-1],
    "costs": lambda f, path: np.array([f(thetas)[0] for thetas in path[:-1]]),
    # Later lessons
    "pixels": lambda theta, unit: theta[unit, 1:],
    "picture": lambda pixels: pixels.reshape(20, 20),
    "ranking": lambda thetas, X, unit: np.argsort(-network.weighted_input(thetas[0], X)[:, unit]),
    "top_rows": lambda ranking, count: ranking[:count],
    "tally": lambda y, predicted, classes: np.eye(classes)[y].T @ np.eye(classes)[predicted],
    "counts": lambda tally: tally,
    "table": lambda confusion: confusion,
    "precision": lambda table: np.diag(table) / np.maximum(table.sum(axis=0), 1),
    "recall": lambda table: np.diag(table) / np.maximum(table.sum(axis=1), 1),
    "probabilities": lambda z: softmax(z),
    "relu_error": lambda error, z: error * (z > 0),
    "new_mean": lambda mean, gradient: 0.9 * mean + 0.1 * gradient,
    "new_square": lambda square, gradient: 0.999 * square + 0.001 * gradient**2,
    "shares": lambda t: (1 - 0.9**t, 1 - 0.999**t),  # of each average that gradients have filled
    "new_theta": lambda theta, move, new_mean, new_square, shares: (
        theta + move * new_mean / shares[0] / (np.sqrt(new_square / shares[1]) + 1e-8)
    ),
    "kept_mean": lambda new_mean: new_mean,
    "kept_square": lambda new_square: new_square,
}

# The last layer's gradient does not depend on the steps after it, so it can rule out most
# combinations of mistakes before those steps are run.
CHECKPOINTS = {"gradient": "last_gradient"}
FORWARD = {"g", "with_bias", "sigmoids"}  # the steps of the forward pass that can be faulty


def needs(version: Callable) -> tuple[str, ...]:
    """Return the names of a step's parameters."""
    return version.__code__.co_varnames[: version.__code__.co_argcount]


def available(version: Callable, case: Case) -> bool:
    """Return whether the case holds all that is needed to run this version of a step."""
    return all(n in case or (n in STEPS and available(STEPS[n], case)) for n in needs(version))
