"""The answers that are not functions of the package. Verdicts show this source as it stands."""

from collections.abc import Callable

import numpy as np

from ..network import forward, hidden_error, one_hot, output_error, sigmoid, weighted_input


def nand_weights() -> np.ndarray:
    """Return theta, shape (1, 3), of a unit that is on unless both inputs are."""
    return np.array([[30.0, -20.0, -20.0]])


def xor_weights() -> list[np.ndarray]:
    """Return [theta1, theta2] of a 2-2-1 network that is on when exactly one input is."""
    theta1 = np.array([[-10.0, 20.0, 20.0], [30.0, -20.0, -20.0]])  # OR, and NAND
    theta2 = np.array([[-30.0, 20.0, 20.0]])  # AND
    return [theta1, theta2]


def cross_entropy(h: np.ndarray, Y: np.ndarray) -> float:
    """Return the loss, summed over outputs and averaged over examples."""
    losses = -Y * np.log(h) - (1 - Y) * np.log(1 - h)  # (m, K)
    return float(losses.sum() / len(h))


def loop_gradient(thetas: list[np.ndarray], X: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
    """Return [gradient1, gradient2] without a penalty, one example at a time."""
    theta1, theta2 = thetas
    m, Y = len(X), one_hot(y, len(theta2))
    total1, total2 = np.zeros(theta1.shape), np.zeros(theta2.shape)
    for i in range(m):
        x, a, h = forward(thetas, X[[i]])  # a batch of one row
        error3 = output_error(h, Y[[i]])
        error2 = hidden_error(error3, theta2, a)
        total2 += np.outer(error3, np.append(1, a))  # the bias unit's 1 comes first
        total1 += np.outer(error2, np.append(1, x))
    return [total1 / m, total2 / m]


def gradient_descent(
    f: Callable, thetas: list[np.ndarray], step_size: float, steps: int
) -> tuple[list[np.ndarray], list[float]]:
    """Return the thetas after these steps, and the cost before each step."""
    costs = []
    for _ in range(steps):
        J, gradients = f(thetas)
        costs.append(J)
        pairs = zip(thetas, gradients, strict=True)
        thetas = [theta - step_size * gradient for theta, gradient in pairs]
    return thetas, costs


def unit_picture(theta: np.ndarray, unit: int) -> np.ndarray:
    """Return the weights into one hidden unit as a picture, shape (20, 20)."""
    return theta[unit, 1:].reshape(20, 20)


def top_digits(thetas: list[np.ndarray], X: np.ndarray, unit: int, count: int) -> np.ndarray:
    """Return the numbers of the rows of X that excite a hidden unit most, the most first."""
    z = weighted_input(thetas[0], X)[:, unit]
    return np.argsort(-z)[:count]


def stratified_split(
    y: np.ndarray, fraction: float, seed: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """Return (train_rows, validation_rows), holding out this fraction of each class."""
    rng = np.random.default_rng(seed)
    held_out = np.zeros(len(y), dtype=bool)
    for label in np.unique(y):
        rows = rng.permutation(np.flatnonzero(y == label))
        held_out[rows[: round(fraction * len(rows))]] = True
    return np.flatnonzero(~held_out), np.flatnonzero(held_out)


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


def course_cost_function(
    params: np.ndarray,
    input_size: int,
    hidden_size: int,
    num_labels: int,
    X: np.ndarray,
    y: np.ndarray,
    lam: float,
) -> tuple[float, np.ndarray]:
    """Return J and the unrolled gradient, for labels 1 to K and thetas unrolled by rows."""
    m, cut = len(X), hidden_size * (1 + input_size)
    theta1 = params[:cut].reshape(hidden_size, 1 + input_size)
    theta2 = params[cut:].reshape(num_labels, 1 + hidden_size)
    Y = np.eye(num_labels)[y.ravel() - 1]

    a1 = np.column_stack([np.ones(m), X])
    a2 = np.column_stack([np.ones(m), sigmoid(a1 @ theta1.T)])
    h = sigmoid(a2 @ theta2.T)
    J = np.sum(-Y * np.log(h) - (1 - Y) * np.log(1 - h)) / m
    J += lam / (2 * m) * (np.sum(theta1[:, 1:] ** 2) + np.sum(theta2[:, 1:] ** 2))

    error3 = h - Y
    error2 = (error3 @ theta2 * a2 * (1 - a2))[:, 1:]
    gradient1, gradient2 = error2.T @ a1 / m, error3.T @ a2 / m
    gradient1[:, 1:] += lam / m * theta1[:, 1:]
    gradient2[:, 1:] += lam / m * theta2[:, 1:]
    return J, np.concatenate([gradient1.ravel(), gradient2.ravel()])


def softmax(z: np.ndarray) -> np.ndarray:
    """Return each row of z, shape (m, K), as probabilities that sum to 1."""
    powers = np.exp(z - z.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def relu_backward(error: np.ndarray, z: np.ndarray) -> np.ndarray:
    """Return the error passed back through ReLU, whose input was z."""
    return error * (z > 0)


def adam_step(
    theta: np.ndarray,
    gradient: np.ndarray,
    mean: np.ndarray,
    square: np.ndarray,
    t: int,
    step_size: float = 0.001,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return theta, mean and square after step number t, which counts from 1."""
    mean = 0.9 * mean + 0.1 * gradient
    square = 0.999 * square + 0.001 * gradient**2
    direction = mean / (1 - 0.9**t)
    size = np.sqrt(square / (1 - 0.999**t))
    return theta - step_size * direction / (size + 1e-8), mean, square
