"""Layer objects that remember their input, run in turn and then in reverse."""

import numpy as np


class Dense:
    def __init__(self, kernel, offset):
        self.kernel, self.offset = kernel, offset

    def __call__(self, inputs):
        self.inputs = inputs
        return inputs @ self.kernel + self.offset

    # backward
    def back(self, upstream):
        self.kernel_grad = self.inputs.T @ upstream
        self.offset_grad = upstream.sum(axis=0)
        return upstream @ self.kernel.T

    # end


class Leaky:
    leak = 0.1

    def __call__(self, inputs):
        self.on = inputs > 0
        return np.where(self.on, inputs, self.leak * inputs)

    # backward
    def back(self, upstream):
        return np.where(self.on, upstream, self.leak * upstream)

    # end


class SoftmaxLoss:
    def __call__(self, logits, labels):
        e = np.exp(logits - logits.max(axis=1, keepdims=True))
        self.probs, self.labels = e / e.sum(axis=1, keepdims=True), labels
        return -np.log(self.probs[range(len(labels)), labels]).mean()

    # backward
    def back(self):
        out = self.probs.copy()
        out[range(len(out)), self.labels] -= 1
        return out / len(out)

    # end


def step(tensors, batch, labels):
    first, second = Dense(*tensors[:2]), Dense(*tensors[2:])
    layers, criterion = [first, Leaky(), second], SoftmaxLoss()
    for layer in layers:
        batch = layer(batch)
    loss = criterion(batch, labels)
    # backward
    signal = criterion.back()
    for layer in reversed(layers):
        signal = layer.back(signal)
    # end
    return loss, [first.kernel_grad, first.offset_grad, second.kernel_grad, second.offset_grad]


def case():
    rng = np.random.default_rng(3)
    tensors = [rng.normal(size=s) * 0.6 for s in [(5, 6), 6, (6, 3), 3]]
    return step, tensors, rng.normal(size=(8, 5)), rng.integers(0, 3, 8)
