"""Two 1-D convolutions, average pooling and regression, with sliding windows and shape notes."""

import numpy as np


def conv1d(signal, taps, offset):
    windows = np.lib.stride_tricks.sliding_window_view(signal, taps.shape[2], axis=2)
    return np.einsum("nclk,ock->nol", windows, taps) + offset[:, None], windows


# backward
def conv1d_grad(upstream, windows, taps):
    n, _, length = upstream.shape
    _, channels, width = taps.shape
    g_taps = np.einsum("nol,nclk->ock", upstream, windows)
    g_offset = upstream.sum(axis=(0, 2))
    g_signal = np.zeros((n, channels, length + width - 1))
    for k in range(width):
        g_signal[:, :, k : k + length] += np.einsum("nol,oc->ncl", upstream, taps[:, :, k])
    return g_signal, g_taps, g_offset


# end


def objective(weights, signal, reading):
    taps1, off1, taps2, off2, readout = weights
    u1, win1 = conv1d(signal, taps1, off1)  # (n, 3, 7)
    v1 = np.where(u1 > 0, u1, 0.1 * u1)
    u2, win2 = conv1d(v1, taps2, off2)  # (n, 4, 6)
    v2 = np.tanh(u2)
    summary = v2.mean(axis=2)  # (n, 4)
    resid = summary @ readout - reading
    mse = resid @ resid / len(resid)

    # backward
    g_resid = 2 * resid / len(resid)
    g_readout = summary.T @ g_resid
    g_summary = np.outer(g_resid, readout)
    g_u2 = g_summary[:, :, None] / v2.shape[2] * (1 - v2**2)
    g_v1, g_taps2, g_off2 = conv1d_grad(g_u2, win2, taps2)
    g_u1 = g_v1 * np.where(u1 > 0, 1.0, 0.1)
    _, g_taps1, g_off1 = conv1d_grad(g_u1, win1, taps1)
    # end
    return mse, (g_taps1, g_off1, g_taps2, g_off2, g_readout)


def case():
    rng = np.random.default_rng(60)
    weights = tuple(rng.normal(0, 0.4, s) for s in [(3, 2, 3), 3, (4, 3, 2), 4, 4])
    return objective, weights, rng.normal(size=(5, 2, 9)), rng.normal(size=5)
