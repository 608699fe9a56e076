"""A sigmoid network for noisy XOR, in beginner blog style with np.dot and spelt-out names."""

import numpy as np


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


# backward
def sigmoid_derivative(activated):
    return activated * (1 - activated)


# end


def train_step(params, inputs, expected):
    hidden_weights, hidden_bias, output_weights, output_bias = params

    hidden_output = sigmoid(np.dot(inputs, hidden_weights) + hidden_bias)
    predicted = sigmoid(np.dot(hidden_output, output_weights) + output_bias)
    loss = 0.5 * np.sum((expected - predicted) ** 2)

    # backward
    error = predicted - expected
    output_delta = error * sigmoid_derivative(predicted)
    hidden_error = np.dot(output_delta, output_weights.T)
    hidden_delta = hidden_error * sigmoid_derivative(hidden_output)

    grad_output_weights = np.dot(hidden_output.T, output_delta)
    grad_output_bias = np.sum(output_delta, axis=0, keepdims=True)
    grad_hidden_weights = np.dot(inputs.T, hidden_delta)
    grad_hidden_bias = np.sum(hidden_delta, axis=0, keepdims=True)
    # end

    return loss, [grad_hidden_weights, grad_hidden_bias, grad_output_weights, grad_output_bias]


def case():
    rng = np.random.default_rng(1)
    inputs = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]) + rng.normal(0, 0.1, (4, 2))
    expected = np.array([[0.0], [1.0], [1.0], [0.0]])
    params = [rng.uniform(-1, 1, size) for size in [(2, 5), (1, 5), (5, 1), (1, 1)]]
    return train_step, params, inputs, expected
