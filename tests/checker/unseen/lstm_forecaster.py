"""An LSTM that predicts a value at every step, with fused gates and preallocated buffers."""

import numpy as np


def logistic(x):
    return 0.5 * (1 + np.tanh(0.5 * x))


def run(theta, series, future):
    W, b, Wy, by = theta["W"], theta["b"], theta["Wy"], theta["by"]
    batch, steps, D = series.shape
    H = Wy.shape[0]
    h = np.zeros((steps + 1, batch, H))
    c = np.zeros((steps + 1, batch, H))
    gates = np.zeros((steps, batch, 4 * H))
    err = np.zeros((steps, batch, 1))
    for t in range(steps):
        a = np.hstack([series[:, t], h[t]]) @ W + b
        gates[t, :, : 3 * H] = logistic(a[:, : 3 * H])
        gates[t, :, 3 * H :] = np.tanh(a[:, 3 * H :])
        i, f, o, g = np.split(gates[t], 4, axis=1)
        c[t + 1] = f * c[t] + i * g
        h[t + 1] = o * np.tanh(c[t + 1])
        err[t] = h[t + 1] @ Wy + by - future[:, t]
    cost = 0.5 * np.sum(err**2) / batch

    # backward
    dW, db, dWy, dby = (np.zeros_like(v) for v in (W, b, Wy, by))
    dh_next = np.zeros((batch, H))
    dc_next = np.zeros((batch, H))
    for t in reversed(range(steps)):
        i, f, o, g = np.split(gates[t], 4, axis=1)
        dy = err[t] / batch
        dWy += h[t + 1].T @ dy
        dby += dy.sum(axis=0)
        dh = dy @ Wy.T + dh_next
        tc = np.tanh(c[t + 1])
        dc = dh * o * (1 - tc**2) + dc_next
        di = dc * g * i * (1 - i)
        df = dc * c[t] * f * (1 - f)
        do = dh * tc * o * (1 - o)
        dg = dc * i * (1 - g**2)
        da = np.hstack([di, df, do, dg])
        dW += np.hstack([series[:, t], h[t]]).T @ da
        db += da.sum(axis=0)
        dh_next = (da @ W.T)[:, D:]
        dc_next = dc * f
    # end
    return cost, {"W": dW, "b": db, "Wy": dWy, "by": dby}


def case():
    rng = np.random.default_rng(97)
    theta = {
        "W": rng.normal(0, 0.6, (5, 12)),
        "b": rng.normal(0, 0.2, 12),
        "Wy": rng.normal(0, 0.8, (3, 1)),
        "by": np.zeros(1),
    }
    return run, theta, rng.normal(size=(4, 5, 2)), rng.normal(size=(4, 5, 1))
