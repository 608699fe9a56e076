"""An L-layer ReLU net with a sigmoid output, notebook style: columns and dW1, db1 keys."""

import numpy as np


def forward_propagation(parameters, X):
    L = len(parameters) // 2
    cache = {"A0": X}
    for k in range(1, L + 1):
        Z = np.dot(parameters["W" + str(k)], cache["A" + str(k - 1)]) + parameters["b" + str(k)]
        cache["Z" + str(k)] = Z
        cache["A" + str(k)] = np.maximum(0, Z) if k < L else 1 / (1 + np.exp(-Z))
    return cache["A" + str(L)], cache


def compute_cost(AL, Y):
    m = Y.shape[1]
    return float(-1 / m * np.sum(Y * np.log(AL) + (1 - Y) * np.log(1 - AL)))


# backward
def backward_propagation(parameters, cache, AL, Y):
    L = len(parameters) // 2
    m = Y.shape[1]
    grads = {}
    dAL = -np.divide(Y, AL) + np.divide(1 - Y, 1 - AL)
    dZ = dAL * AL * (1 - AL)
    for k in range(L, 0, -1):
        A_prev = cache["A" + str(k - 1)]
        grads["dW" + str(k)] = 1 / m * np.dot(dZ, A_prev.T)
        grads["db" + str(k)] = 1 / m * np.sum(dZ, axis=1, keepdims=True)
        if k > 1:
            dA_prev = np.dot(parameters["W" + str(k)].T, dZ)
            dZ = np.multiply(dA_prev, np.int64(cache["Z" + str(k - 1)] > 0))
    return grads


# end


def propagate(parameters, X, Y):
    AL, cache = forward_propagation(parameters, X)
    cost = compute_cost(AL, Y)
    grads = backward_propagation(parameters, cache, AL, Y)
    return cost, grads


def case():
    rng = np.random.default_rng(2)
    dims = [4, 5, 3, 1]
    parameters = {}
    for k in range(1, len(dims)):
        scale = np.sqrt(2 / dims[k - 1])
        parameters["W" + str(k)] = rng.standard_normal((dims[k], dims[k - 1])) * scale
        parameters["b" + str(k)] = np.full((dims[k], 1), 0.1)
    return propagate, parameters, rng.standard_normal((4, 6)), np.array([[1, 0, 0, 1, 1, 0]])
