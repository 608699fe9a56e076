"""Dense, layer norm and tanh regression, as layer classes in a home-made framework."""

import numpy as np


class Dense:
    def __init__(self, weight, bias):
        self.weight, self.bias = weight, bias

    def forward(self, x):
        self.x = x
        return x @ self.weight + self.bias

    # backward
    def backward(self, grad):
        self.grads = [self.x.T @ grad, grad.sum(axis=0)]
        return grad @ self.weight.T

    # end


class LayerNorm:
    def __init__(self, gain, shift):
        self.gain, self.shift = gain, shift

    def forward(self, x):
        self.std = np.sqrt(x.var(axis=-1, keepdims=True) + 1e-5)
        self.norm = (x - x.mean(axis=-1, keepdims=True)) / self.std
        return self.gain * self.norm + self.shift

    # backward
    def backward(self, grad):
        self.grads = [(grad * self.norm).sum(axis=0), grad.sum(axis=0)]
        g = grad * self.gain
        projection = (g * self.norm).mean(axis=-1, keepdims=True)
        return (g - g.mean(axis=-1, keepdims=True) - self.norm * projection) / self.std

    # end


class Tanh:
    grads = ()

    def forward(self, x):
        self.out = np.tanh(x)
        return self.out

    # backward
    def backward(self, grad):
        return grad * (1.0 - self.out**2)

    # end


def evaluate(params, x, target):
    net = [Dense(*params[0:2]), LayerNorm(*params[2:4]), Tanh(), Dense(*params[4:6])]
    for layer in net:
        x = layer.forward(x)
    loss = np.mean(np.square(x - target))
    # backward
    grad = 2.0 * (x - target) / target.size
    for layer in reversed(net):
        grad = layer.backward(grad)
    # end
    return loss, [g for layer in net for g in layer.grads]


def case():
    rng = np.random.default_rng(0)
    params = [
        rng.normal(size=(3, 6)),
        rng.normal(size=6),
        1 + 0.2 * rng.normal(size=6),
        0.1 * rng.normal(size=6),
        0.5 * rng.normal(size=(6, 2)),
        np.zeros(2),
    ]
    return evaluate, params, rng.normal(size=(5, 3)), rng.normal(size=(5, 2))
