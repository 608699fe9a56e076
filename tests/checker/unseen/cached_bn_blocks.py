"""Affine, batch norm, ReLU, affine, softmax, as forward and backward helpers with caches."""

import numpy as np


def affine_forward(x, w, b):
    return x @ w + b, (x, w)


def bn_forward(x, gamma, beta, eps=1e-5):
    xmu = x - x.mean(axis=0)
    var = np.mean(xmu**2, axis=0)
    ivar = 1.0 / np.sqrt(var + eps)
    xhat = xmu * ivar
    return gamma * xhat + beta, (xhat, xmu, ivar, gamma)


def relu_forward(x):
    return np.maximum(x, 0), x


# backward
def affine_backward(dout, cache):
    x, w = cache
    return dout @ w.T, x.T @ dout, dout.sum(axis=0)


def bn_backward(dout, cache):
    xhat, xmu, ivar, gamma = cache
    N = dout.shape[0]
    dbeta = np.sum(dout, axis=0)
    dgamma = np.sum(dout * xhat, axis=0)
    dxhat = dout * gamma
    dvar = -0.5 * np.sum(dxhat * xmu, axis=0) * ivar**3
    dmu = -np.sum(dxhat * ivar, axis=0)
    dx = dxhat * ivar + 2.0 * dvar * xmu / N + dmu / N
    return dx, dgamma, dbeta


def relu_backward(dout, cache):
    return dout * (cache > 0)


# end


def model_loss(p, X, Y):
    a, fc1_cache = affine_forward(X, p["W1"], p["b1"])
    n, bn_cache = bn_forward(a, p["gamma"], p["beta"])
    h, relu_cache = relu_forward(n)
    logits, fc2_cache = affine_forward(h, p["W2"], p["b2"])
    e = np.exp(logits - logits.max(axis=1, keepdims=True))
    probs = e / e.sum(axis=1, keepdims=True)
    loss = -np.sum(Y * np.log(probs)) / len(X)

    # backward
    g = {}
    dlogits = (probs - Y) / len(X)
    dh, g["W2"], g["b2"] = affine_backward(dlogits, fc2_cache)
    dn = relu_backward(dh, relu_cache)
    da, g["gamma"], g["beta"] = bn_backward(dn, bn_cache)
    _, g["W1"], g["b1"] = affine_backward(da, fc1_cache)
    # end
    return loss, g


def case():
    rng = np.random.default_rng(15)
    p = {
        "W1": rng.normal(size=(4, 5)),
        "b1": np.zeros(5),
        "gamma": rng.uniform(0.5, 1.5, 5),
        "beta": rng.normal(0, 0.2, 5),
        "W2": rng.normal(0, 0.5, (5, 3)),
        "b2": np.zeros(3),
    }
    return model_loss, p, rng.normal(size=(7, 4)), np.eye(3)[rng.integers(0, 3, 7)]
