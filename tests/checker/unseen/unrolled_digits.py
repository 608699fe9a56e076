"""A sigmoid and softmax digit classifier, exercise style: unrolled Thetas, a column of ones."""

import numpy as np


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def softmax(z):
    ez = np.exp(z - np.max(z, axis=1)[:, np.newaxis])
    return ez / np.sum(ez, axis=1)[:, np.newaxis]


def costFunction(unrolled, sizes, X, y, Lambda):
    s1, s2, K = sizes
    Theta1 = np.reshape(unrolled[: s2 * (s1 + 1)], (s2, s1 + 1))
    Theta2 = np.reshape(unrolled[s2 * (s1 + 1) :], (K, s2 + 1))
    m = y.size
    Y = np.identity(K)[y]

    a1 = np.insert(X, 0, 1, axis=1)
    z2 = np.matmul(a1, Theta1.T)
    a2 = np.insert(sigmoid(z2), 0, 1, axis=1)
    h = softmax(np.matmul(a2, Theta2.T))
    J = -np.sum(Y * np.log(h)) / m
    J = J + Lambda / (2 * m) * (np.sum(Theta1[:, 1:] ** 2) + np.sum(Theta2[:, 1:] ** 2))

    # backward
    d3 = h - Y
    d2 = np.matmul(d3, Theta2)[:, 1:] * sigmoid(z2) * (1 - sigmoid(z2))
    D1 = np.matmul(d2.T, a1) / m
    D2 = np.matmul(d3.T, a2) / m
    D1[:, 1:] += (Lambda / m) * Theta1[:, 1:]
    D2[:, 1:] += (Lambda / m) * Theta2[:, 1:]
    grad = np.concatenate((D1.ravel(), D2.ravel()))
    # end
    return J, grad


def case():
    rng = np.random.default_rng(4)
    unrolled = rng.uniform(-0.7, 0.7, 4 * 7 + 3 * 5)
    X = rng.random((5, 6))
    y = np.array([1, 2, 0, 1, 2])
    return costFunction, unrolled, (6, 4, 3), X, y, 1.0
