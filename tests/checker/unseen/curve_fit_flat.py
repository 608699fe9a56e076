"""Tanh regression with one flat vector and separate f and fprime, as for an optimiser."""

import numpy as np

N_IN, N_HID, N_OUT = 3, 6, 2


def unpack(w):
    i = N_IN * N_HID
    j = i + N_HID
    k = j + N_HID * N_OUT
    return w[:i].reshape(N_IN, N_HID), w[i:j], w[j:k].reshape(N_HID, N_OUT), w[k:]


def predict(w, x):
    A, a, B, b = unpack(w)
    z = np.tanh(x @ A + a)
    return z @ B + b, z


def f(w, x, t, alpha):
    y, _ = predict(w, x)
    return np.mean((y - t) ** 2) + alpha * (w @ w)


# backward
def fprime(w, x, t, alpha):
    A, a, B, b = unpack(w)
    y, z = predict(w, x)
    e2 = 2 * (y - t) / t.size
    e1 = (e2 @ B.T) * (1 - z**2)
    g = np.concatenate([(x.T @ e1).ravel(), e1.sum(0), (z.T @ e2).ravel(), e2.sum(0)])
    return g + 2 * alpha * w


# end


def case():
    rng = np.random.default_rng(7)
    x = rng.uniform(-2, 2, (8, N_IN))
    t = np.column_stack([np.sin(x[:, 0]) + x[:, 1], x[:, 1] * x[:, 2]])
    w = rng.normal(0, 0.5, (N_IN + 1) * N_HID + (N_HID + 1) * N_OUT)
    return (f, fprime), w, x, t, 0.01
