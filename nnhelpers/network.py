"""The mathematics of the course: forward pass, cost and backpropagation.

X       (m, inputs)   one example in each row
y       (m,)          labels 0, 1, ..., K - 1
Y       (m, K)        the same labels, one-hot
thetas  a list of matrices, each (units out, 1 + units in), with the biases in column 0
lam     lambda, the strength of the penalty

These functions trust their arguments. `nn.cost` and the rest are the same functions behind
the checks in validation.py.
"""

import numpy as np

# ---- Forward (lessons 00 and 01)


def sigmoid(z: np.ndarray) -> np.ndarray:
    """Return g(z) = 1 / (1 + e^-z), element by element."""
    with np.errstate(over="ignore"):  # e^1000 overflows to infinity, and 1 / infinity is right
        return 1 / (1 + np.exp(-z))


def weighted_input(theta: np.ndarray, a: np.ndarray) -> np.ndarray:
    """Return z, shape (m, units out), from the previous layer's a, shape (m, units in)."""
    bias, weights = theta[:, 0], theta[:, 1:]
    return a @ weights.T + bias


def layer(theta: np.ndarray, a: np.ndarray) -> np.ndarray:
    """Return the next layer's activations, shape (m, units out)."""
    return sigmoid(weighted_input(theta, a))


def forward(thetas: list[np.ndarray], X: np.ndarray) -> list[np.ndarray]:
    """Return the activations of every layer, X first and h last, without bias units."""
    activations = [X]
    for theta in thetas:
        activations.append(layer(theta, activations[-1]))
    return activations


def predict(thetas: list[np.ndarray], X: np.ndarray) -> np.ndarray:
    """Return the label of each example's most active output, shape (m,)."""
    a = forward(thetas, X)[-2]  # the last hidden layer
    z = weighted_input(thetas[-1], a)  # ranks the outputs as h does, but never rounds to a tie
    if z.shape[1] == 1:  # a single output answers yes (1) or no (0), and h = 0.5 at z = 0
        return (z[:, 0] >= 0).astype(int)
    return z.argmax(axis=1)


# ---- Cost (lessons 02 and 03)


def one_hot(y: np.ndarray, classes: int) -> np.ndarray:
    """Return Y, shape (m, classes): row i is 1 in column y[i] and 0 elsewhere."""
    columns = np.arange(classes) if classes > 1 else 1  # a single output stands for label 1
    return (y[..., None] == columns).astype(float)


def cross_entropy_from_z(z: np.ndarray, Y: np.ndarray) -> float:
    """Return -Y log h - (1 - Y) log(1 - h), summed over outputs and averaged over examples.

    With h = g(z) that is log(1 + e^z) - Yz, written here so that no z can overflow it.
    """
    losses = np.maximum(z, 0) - Y * z + np.log1p(np.exp(-np.abs(z)))
    return float(losses.sum() / len(z))


def data_cost(thetas: list[np.ndarray], X: np.ndarray, y: np.ndarray) -> float:
    """Return the cross-entropy of the network's outputs: the cost without a penalty."""
    a = forward(thetas[:-1], X)[-1]  # the last hidden layer
    z = weighted_input(thetas[-1], a)
    return cross_entropy_from_z(z, one_hot(y, z.shape[1]))


def penalty(thetas: list[np.ndarray], m: int, lam: float) -> float:
    """Return lam / 2m times the sum of the squared weights. Biases are exempt."""
    return lam / (2 * m) * sum(float(np.sum(theta[:, 1:] ** 2)) for theta in thetas)


def cost(thetas: list[np.ndarray], X: np.ndarray, y: np.ndarray, lam: float = 0) -> float:
    """Return J: the cross-entropy plus the penalty."""
    return data_cost(thetas, X, y) + penalty(thetas, len(X), lam)


# ---- Backpropagation (lesson 04)


def sigmoid_gradient(z: np.ndarray) -> np.ndarray:
    """Return the slope g'(z), element by element."""
    a = sigmoid(z)
    return a * (1 - a)


def output_error(h: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """Return the output layer's delta, shape (m, K): the slope of each example's loss in z."""
    return h - Y


def hidden_error(next_error: np.ndarray, theta: np.ndarray, a: np.ndarray) -> np.ndarray:
    """Return a hidden layer's delta, shaped like its activations a.

    theta leads from this layer to the next, whose delta is next_error.
    """
    weights = theta[:, 1:]  # nothing feeds a bias unit, so no error goes back through it
    return (next_error @ weights) * a * (1 - a)


def cost_and_gradient(
    thetas: list[np.ndarray], X: np.ndarray, y: np.ndarray, lam: float = 0
) -> tuple[float, list[np.ndarray]]:
    """Return J, and its gradient as a list of matrices shaped like thetas."""
    m = len(X)
    activations = forward(thetas[:-1], X)  # activations[i] feeds thetas[i]
    z = weighted_input(thetas[-1], activations[-1])
    Y = one_hot(y, z.shape[1]).astype(z.dtype)
    J = cross_entropy_from_z(z, Y) + penalty(thetas, m, lam)

    gradients: list[np.ndarray] = []
    error = output_error(sigmoid(z), Y)
    for i in reversed(range(len(thetas))):
        theta, a = thetas[i], activations[i]
        bias_gradient = error.sum(axis=0) / m
        weight_gradient = (error.T @ a + lam * theta[:, 1:]) / m
        gradients.insert(0, np.column_stack([bias_gradient, weight_gradient]))
        if i > 0:  # the inputs have no error
            error = hidden_error(error, theta, a)
    return J, gradients


# ---- The weights as a whole (lessons 05 and 06)


def layer_sizes(thetas: list[np.ndarray]) -> tuple[int, ...]:
    """Return the number of units in each layer, such as (400, 25, 10)."""
    return (thetas[0].shape[1] - 1, *(len(theta) for theta in thetas))


def unroll(thetas: list[np.ndarray]) -> np.ndarray:
    """Return every number in thetas as one vector: matrix by matrix, row by row."""
    return np.concatenate([theta.ravel() for theta in thetas])


def roll(vector: np.ndarray, sizes: tuple[int, ...]) -> list[np.ndarray]:
    """Undo unroll: cut a vector into the thetas of a network with these layer sizes."""
    thetas, start = [], 0
    for units_in, units_out in zip(sizes[:-1], sizes[1:], strict=True):
        end = start + units_out * (1 + units_in)
        thetas.append(vector[start:end].reshape(units_out, 1 + units_in).copy())
        start = end
    return thetas


def random_weights(sizes: tuple[int, ...], seed: int = 0) -> list[np.ndarray]:
    """Return thetas for these layer sizes, drawn uniformly between -epsilon and epsilon."""
    rng = np.random.default_rng(seed)
    thetas = []
    for units_in, units_out in zip(sizes[:-1], sizes[1:], strict=True):
        epsilon = np.sqrt(6 / (units_in + units_out))  # 0.12 for 400 inputs and 25 units
        thetas.append(rng.uniform(-epsilon, epsilon, (units_out, 1 + units_in)))
    return thetas
