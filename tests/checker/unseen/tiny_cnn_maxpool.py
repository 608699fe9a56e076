"""Convolution, ReLU, max pooling and softmax, in a student's nested loops over pixels."""

import numpy as np


def cnn(params, images, labels):
    kernels, conv_bias, fc_w, fc_b = params
    n, height, width = images.shape
    num_k, k, _ = kernels.shape
    out_h, out_w = height - k + 1, width - k + 1

    conv = np.zeros((n, num_k, out_h, out_w))
    for f in range(num_k):
        for i in range(out_h):
            for j in range(out_w):
                patch = images[:, i : i + k, j : j + k]
                conv[:, f, i, j] = np.sum(patch * kernels[f], axis=(1, 2)) + conv_bias[f]
    relu = np.maximum(conv, 0)
    pooled = relu.reshape(n, num_k, out_h // 2, 2, out_w // 2, 2).max(axis=(3, 5))
    flat = pooled.reshape(n, -1)
    exps = np.exp(np.dot(flat, fc_w) + fc_b)
    out = exps / np.sum(exps, axis=1, keepdims=True)
    loss = np.mean(-np.log(out[range(n), labels]))

    # backward
    d_out = (out - np.eye(fc_b.size)[labels]) / n
    d_fc_w = np.dot(flat.T, d_out)
    d_fc_b = np.sum(d_out, axis=0)
    d_pooled = np.dot(d_out, fc_w.T).reshape(pooled.shape)

    d_relu = np.zeros_like(relu)
    for i in range(out_h):
        for j in range(out_w):
            is_max = relu[:, :, i, j] == pooled[:, :, i // 2, j // 2]
            d_relu[:, :, i, j] = is_max * d_pooled[:, :, i // 2, j // 2]
    d_conv = d_relu * (conv > 0)

    d_kernels = np.zeros_like(kernels)
    for f in range(num_k):
        for i in range(out_h):
            for j in range(out_w):
                for m in range(n):
                    d_kernels[f] += d_conv[m, f, i, j] * images[m, i : i + k, j : j + k]
    d_conv_bias = np.sum(d_conv, axis=(0, 2, 3))
    # end
    return loss, (d_kernels, d_conv_bias, d_fc_w, d_fc_b)


def case():
    rng = np.random.default_rng(3)
    params = (
        rng.normal(size=(2, 3, 3)) / 3,
        rng.normal(size=2) / 10,
        rng.normal(size=(8, 3)) / 3,
        np.zeros(3),
    )
    return cnn, params, rng.normal(size=(5, 6, 6)), np.array([0, 2, 1, 1, 0])
