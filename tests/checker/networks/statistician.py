"""Regression with one flat vector, and the objective and its Jacobian as two functions."""

import numpy as np

P, Q = 3, 4


def unpack(par):
    return par[: P * Q].reshape(P, Q), par[P * Q : P * Q + Q], par[P * Q + Q : -1], par[-1]


def rss(par, x, y, decay):
    alpha, alpha0, beta, beta0 = unpack(par)
    fitted = np.tanh(x @ alpha + alpha0) @ beta + beta0
    return np.mean((y - fitted) ** 2) + decay * (np.sum(alpha**2) + np.sum(beta**2))


def jac(par, x, y, decay):
    alpha, alpha0, beta, beta0 = unpack(par)
    basis = np.tanh(x @ alpha + alpha0)
    # backward
    resid = y - (basis @ beta + beta0)
    score = -2 * resid / y.size
    g_beta = basis.T @ score + 2 * decay * beta
    g_beta0 = score.sum()
    inner = np.outer(score, beta) * (1 - basis**2)
    g_alpha = x.T @ inner + 2 * decay * alpha
    g_alpha0 = inner.sum(0)
    return np.r_[g_alpha.ravel(), g_alpha0, g_beta, g_beta0]


def case():
    rng = np.random.default_rng(4)
    x = rng.normal(size=(9, P))
    return (rss, jac), rng.normal(size=P * Q + 2 * Q + 1), x, np.sin(x).sum(1), 0.05
