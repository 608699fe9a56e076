"""A ReLU and softmax classifier with L2, in homework style: a dict and in-place updates."""

import numpy as np


def loss_and_grads(params, X, y, reg):
    W1, b1 = params["W1"], params["b1"]
    W2, b2 = params["W2"], params["b2"]
    N = X.shape[0]

    hidden = np.maximum(0, X.dot(W1) + b1)
    scores = hidden.dot(W2) + b2
    scores -= scores.max(axis=1, keepdims=True)
    probs = np.exp(scores)
    probs /= probs.sum(axis=1, keepdims=True)

    loss = -np.log(probs[np.arange(N), y]).sum() / N
    loss += 0.5 * reg * (np.sum(W1 * W1) + np.sum(W2 * W2))

    # backward
    grads = {}
    dscores = probs.copy()
    dscores[np.arange(N), y] -= 1
    dscores /= N
    grads["W2"] = hidden.T.dot(dscores) + reg * W2
    grads["b2"] = dscores.sum(axis=0)
    dhidden = dscores.dot(W2.T)
    dhidden[hidden <= 0] = 0
    grads["W1"] = X.T.dot(dhidden) + reg * W1
    grads["b1"] = dhidden.sum(axis=0)
    # end
    return loss, grads


def case():
    rng = np.random.default_rng(231)
    y = np.array([0, 0, 1, 1, 2, 2])
    r = rng.uniform(0.3, 1.0, 6)
    angle = 4 * y + 4 * r
    X = np.c_[r * np.sin(angle), r * np.cos(angle)]
    params = {
        "W1": 0.7 * rng.standard_normal((2, 8)),
        "b1": np.zeros(8),
        "W2": 0.5 * rng.standard_normal((8, 3)),
        "b2": np.zeros(3),
    }
    return loss_and_grads, params, X, y, 0.05
