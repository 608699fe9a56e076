"""A sigmoid perceptron stack, textbook style: a loop over examples, biases in the matrices."""

import numpy as np


def g(v):
    return 1.0 / (1.0 + np.exp(-v))


# backward
def g_prime(v):
    return g(v) * (1.0 - g(v))


# end


def error_and_gradient(weights, patterns, desired):
    E = 0.0
    dE = [np.zeros(w.shape) for w in weights]
    for x, d in zip(patterns, desired, strict=False):
        fields, signals = [], []
        y = x
        for w in weights:
            signals.append(np.append(1.0, y))  # the bias unit comes first
            fields.append(np.dot(w, signals[-1]))
            y = g(fields[-1])
        E += 0.5 * np.dot(d - y, d - y)

        # backward
        delta = (y - d) * g_prime(fields[-1])
        dE[-1] += np.outer(delta, signals[-1])
        for j in range(len(weights) - 2, -1, -1):
            delta = np.dot(weights[j + 1][:, 1:].T, delta) * g_prime(fields[j])
            dE[j] += np.outer(delta, signals[j])
        # end

    P = len(patterns)
    # backward
    dE = [total / P for total in dE]
    # end
    return E / P, dE


def case():
    rng = np.random.default_rng(1986)
    sizes = [3, 5, 4, 2]
    weights = [rng.normal(size=(m, n + 1)) for n, m in zip(sizes, sizes[1:], strict=False)]
    patterns = rng.normal(size=(6, 3))
    desired = rng.integers(0, 2, (6, 2)).astype(float)
    return error_and_gradient, weights, patterns, desired
