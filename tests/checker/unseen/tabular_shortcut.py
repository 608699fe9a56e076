"""A ReLU price model with a skip connection and weight decay: columns, cache and dW keys."""

import numpy as np


def relu(Z):
    return Z * (Z > 0)


def forward(params, X):
    Z1 = params["W1"] @ X + params["b1"]
    A1 = relu(Z1)
    Z2 = params["W2"] @ A1 + params["b2"]
    A2 = relu(Z2) + A1  # shortcut
    Y_hat = params["W3"] @ A2 + params["b3"]
    return Y_hat, (Z1, A1, Z2, A2)


def get_cost(params, X, Y, lambd):
    m = X.shape[1]
    Y_hat, _ = forward(params, X)
    penalty = sum(np.sum(np.square(params[k])) for k in ("W1", "W2", "W3"))
    return np.sum((Y_hat - Y) ** 2) / (2 * m) + lambd / (2 * m) * penalty


# backward
def get_gradients(params, X, Y, lambd):
    m = X.shape[1]
    Y_hat, (Z1, A1, Z2, A2) = forward(params, X)

    dZ3 = Y_hat - Y
    dW3 = (1 / m) * dZ3 @ A2.T + (lambd / m) * params["W3"]
    db3 = np.mean(dZ3, axis=1, keepdims=True)

    dA2 = params["W3"].T @ dZ3
    dZ2 = dA2 * (Z2 > 0)
    dW2 = (1 / m) * dZ2 @ A1.T + (lambd / m) * params["W2"]
    db2 = np.mean(dZ2, axis=1, keepdims=True)

    dA1 = params["W2"].T @ dZ2 + dA2
    dZ1 = dA1 * (Z1 > 0)
    dW1 = (1 / m) * dZ1 @ X.T + (lambd / m) * params["W1"]
    db1 = np.mean(dZ1, axis=1, keepdims=True)

    return {"dW1": dW1, "db1": db1, "dW2": dW2, "db2": db2, "dW3": dW3, "db3": db3}


# end


def case():
    rng = np.random.default_rng(506)
    params = {}
    for i, (n_out, n_in) in enumerate([(5, 3), (5, 5), (1, 5)], start=1):
        params[f"W{i}"] = rng.normal(size=(n_out, n_in)) * 0.6
        params[f"b{i}"] = rng.normal(size=(n_out, 1)) * 0.1
    return (get_cost, get_gradients), params, rng.normal(size=(3, 7)), rng.normal(size=(1, 7)), 0.3
