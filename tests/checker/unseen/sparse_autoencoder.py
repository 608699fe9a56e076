"""A sigmoid autoencoder with KL sparsity and decay, ported from MATLAB: data in columns."""

import numpy as np


def sigm(z):
    return 1.0 / (1.0 + np.exp(-z))


def aeCost(theta, nVis, nHid, lam, rho, beta, data):
    m = data.shape[1]
    nW = nVis * nHid
    We = theta[0:nW].reshape(nHid, nVis)
    Wd = theta[nW : 2 * nW].reshape(nVis, nHid)
    be = theta[2 * nW : 2 * nW + nHid].reshape(nHid, 1)
    bd = theta[2 * nW + nHid :].reshape(nVis, 1)

    a2 = sigm(np.dot(We, data) + be)
    a3 = sigm(np.dot(Wd, a2) + bd)
    rhoHat = np.sum(a2, axis=1, keepdims=True) / m

    Jfit = np.sum((a3 - data) ** 2) / (2 * m)
    Jdecay = (lam / 2) * (np.sum(We**2) + np.sum(Wd**2))
    Jkl = np.sum(rho * np.log(rho / rhoHat) + (1 - rho) * np.log((1 - rho) / (1 - rhoHat)))
    J = Jfit + Jdecay + beta * Jkl

    # backward
    delta3 = -(data - a3) * a3 * (1 - a3)
    klTerm = beta * (-rho / rhoHat + (1 - rho) / (1 - rhoHat))
    delta2 = (np.dot(Wd.T, delta3) + klTerm) * a2 * (1 - a2)
    WeGrad = np.dot(delta2, data.T) / m + lam * We
    WdGrad = np.dot(delta3, a2.T) / m + lam * Wd
    beGrad = np.sum(delta2, axis=1) / m
    bdGrad = np.sum(delta3, axis=1) / m
    grad = np.hstack((WeGrad.flatten(), WdGrad.flatten(), beGrad, bdGrad))
    # end
    return J, grad


def case():
    rng = np.random.default_rng(294)
    theta = rng.uniform(-0.8, 0.8, 2 * 6 * 3 + 3 + 6)
    return aeCost, theta, 6, 3, 0.003, 0.1, 0.5, rng.uniform(0.1, 0.9, (6, 8))
