"""A first program: one number at a time, in nested loops, on XOR."""

import math

import numpy as np


def error_and_changes(weights, patterns, answers):
    wi, wo = weights
    change_i = np.zeros(wi.shape)
    change_o = np.zeros(wo.shape)
    error = 0
    for p in range(len(patterns)):
        inputs = list(patterns[p]) + [1]
        hidden = []
        for j in range(3):
            s = 0
            for i in range(3):
                s = s + inputs[i] * wi[i][j]
            hidden.append(math.tanh(s))
        output = 1 / (1 + math.exp(-sum(hidden[j] * wo[j] for j in range(3))))
        error = error + 0.5 * (answers[p] - output) ** 2
        # backward
        output_delta = -(answers[p] - output) * output * (1 - output)
        for j in range(3):
            change_o[j] = change_o[j] + output_delta * hidden[j]
            hidden_delta = output_delta * wo[j] * (1 - hidden[j] ** 2)
            for i in range(3):
                change_i[i][j] = change_i[i][j] + hidden_delta * inputs[i]
        # end
    return error, [change_i, change_o]


def case():
    rng = np.random.default_rng(9)
    weights = [rng.normal(size=(3, 3)), rng.normal(size=3)]
    return error_and_changes, weights, [(0, 0), (0, 1), (1, 0), (1, 1)], [0, 1, 1, 0]
