"""Batch normalisation in small steps, with forward and backward helpers that pass caches."""

import numpy as np


def bn_fwd(x, gamma, beta, eps=1e-5):
    xmu = x - x.mean(axis=0)
    var = np.mean(xmu**2, axis=0)
    istd = 1.0 / np.sqrt(var + eps)
    xhat = xmu * istd
    return gamma * xhat + beta, (xhat, xmu, istd, gamma)


# backward
def bn_bwd(dout, cache):
    xhat, xmu, istd, gamma = cache
    N = dout.shape[0]
    dbeta = np.sum(dout, axis=0)
    dgamma = np.sum(dout * xhat, axis=0)
    dxhat = dout * gamma
    dvar = -0.5 * np.sum(dxhat * xmu, axis=0) * istd**3
    dxmu = dxhat * istd + 2.0 / N * xmu * dvar
    dx = dxmu - np.mean(dxmu, axis=0)
    return dx, dgamma, dbeta


def fc_bwd(dout, x, w):
    dx = dout.dot(w.T)
    dw = x.T.dot(dout)
    return dx, dw


# end
def loss_fn(params, X, y):
    pre = X.dot(params["fc1"])
    normed, cache = bn_fwd(pre, params["gamma"], params["beta"])
    hid = np.maximum(normed, 0)
    scores = hid.dot(params["fc2"])
    logp = scores - np.log(np.exp(scores).sum(axis=1, keepdims=True))
    onehot = np.eye(scores.shape[1])[y]
    loss = -np.sum(onehot * logp) / len(X)
    grads = {}
    # backward
    dscores = (np.exp(logp) - onehot) / len(X)
    dhid, grads["fc2"] = fc_bwd(dscores, hid, params["fc2"])
    dnormed = dhid * (normed > 0)
    dpre, grads["gamma"], grads["beta"] = bn_bwd(dnormed, cache)
    _, grads["fc1"] = fc_bwd(dpre, X, params["fc1"])
    # end
    return loss, grads


def case():
    rng = np.random.default_rng(5)
    shapes = {"fc1": (4, 5), "gamma": 5, "beta": 5, "fc2": (5, 3)}
    params = {name: rng.normal(size=shape) for name, shape in shapes.items()}
    return loss_fn, params, rng.normal(size=(8, 4)), rng.integers(0, 3, 8)
