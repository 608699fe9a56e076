"""A tanh character RNN with softmax outputs: column vectors and dicts indexed by time."""

import numpy as np


def bptt(model, chars, next_chars):
    U, W, V, b, c = model
    vocab = U.shape[1]
    x, s, o = {}, {-1: np.zeros_like(b)}, {}
    total = 0.0
    for t, ch in enumerate(chars):
        x[t] = np.eye(vocab)[:, [ch]]
        s[t] = np.tanh(U.dot(x[t]) + W.dot(s[t - 1]) + b)
        e = np.exp(V.dot(s[t]) + c)
        o[t] = e / e.sum()
        total -= np.log(o[t][next_chars[t], 0])

    # backward
    dU, dW, dV, db, dc = [np.zeros_like(p) for p in model]
    ds_future = np.zeros_like(b)
    for t in range(len(chars) - 1, -1, -1):
        do = o[t].copy()
        do[next_chars[t]] -= 1
        dV += do.dot(s[t].T)
        dc += do
        ds = V.T.dot(do) + ds_future
        da = ds * (1 - s[t] * s[t])
        dU += da.dot(x[t].T)
        dW += da.dot(s[t - 1].T)
        db += da
        ds_future = W.T.dot(da)
    # end
    return total, [dU, dW, dV, db, dc]


def case():
    rng = np.random.default_rng(10)
    text = "sees sea"
    ids = [sorted(set(text)).index(ch) for ch in text]
    model = [0.4 * rng.standard_normal(s) for s in [(5, 4), (5, 5), (4, 5), (5, 1), (4, 1)]]
    return bptt, model, ids[:-1], ids[1:]
