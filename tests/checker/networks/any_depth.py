"""A dict of W1, b1, ..., examples in columns, any depth, ReLU then a sigmoid."""

import numpy as np


def model(parameters, X, Y, lambd):
    m = X.shape[1]
    L = len(parameters) // 2
    cache = {"A0": X}
    for i in range(1, L + 1):
        Z = np.dot(parameters["W" + str(i)], cache["A" + str(i - 1)]) + parameters["b" + str(i)]
        cache["Z" + str(i)] = Z
        cache["A" + str(i)] = np.maximum(0, Z) if i < L else 1 / (1 + np.exp(-Z))
    AL = cache["A" + str(L)]
    cost = -np.sum(Y * np.log(AL) + (1 - Y) * np.log(1 - AL)) / m
    for i in range(1, L + 1):
        cost += lambd / (2 * m) * np.sum(np.square(parameters["W" + str(i)]))

    # backward
    grads = {}
    dAL = -(np.divide(Y, AL) - np.divide(1 - Y, 1 - AL))
    dZ = dAL * AL * (1 - AL)
    for i in range(L, 0, -1):
        W = parameters["W" + str(i)]
        grads["W" + str(i)] = 1.0 / m * np.dot(dZ, cache["A" + str(i - 1)].T) + lambd / m * W
        grads["b" + str(i)] = 1.0 / m * np.sum(dZ, axis=1, keepdims=True)
        if i > 1:
            dA_prev = np.dot(W.T, dZ)
            dZ = np.array(dA_prev, copy=True)
            dZ[cache["Z" + str(i - 1)] <= 0] = 0
    # end
    return cost, grads


def case():
    rng = np.random.default_rng(1)
    dims = [4, 5, 3, 1]
    parameters = {}
    for i in range(1, 4):
        parameters["W" + str(i)] = rng.normal(size=(dims[i], dims[i - 1])) * 0.7
        parameters["b" + str(i)] = rng.normal(size=(dims[i], 1)) * 0.3
    return model, parameters, rng.normal(size=(4, 7)), rng.integers(0, 2, (1, 7)), 0.7
