"""An embedding language model with batch norm, tanh and softmax, one tutorial step a line."""

import numpy as np


def step(parameters, context, word):
    E, Wh, gain, bias, Wo, bo = parameters
    n = context.shape[0]

    vecs = E[context]
    joined = vecs.reshape(n, -1)
    pre = joined @ Wh
    mean = pre.mean(0, keepdims=True)
    var = pre.var(0, keepdims=True)
    rstd = (var + 1e-5) ** -0.5
    unit = (pre - mean) * rstd
    h = np.tanh(gain * unit + bias)
    logits = h @ Wo + bo
    shifted = logits - logits.max(1, keepdims=True)
    logp = shifted - np.log(np.exp(shifted).sum(1, keepdims=True))
    nll = -logp[np.arange(n), word].mean()

    # backward
    dlogits = np.exp(logp)
    dlogits[np.arange(n), word] -= 1.0
    dlogits /= n
    dWo = h.T @ dlogits
    dbo = dlogits.sum(0)
    dh = dlogits @ Wo.T
    dact = (1.0 - h**2) * dh
    dgain = (dact * unit).sum(0, keepdims=True)
    dbias = dact.sum(0, keepdims=True)
    dpre = gain * rstd / n * (n * dact - dact.sum(0) - unit * (dact * unit).sum(0))
    dWh = joined.T @ dpre
    dvecs = (dpre @ Wh.T).reshape(vecs.shape)
    dE = np.zeros_like(E)
    np.add.at(dE, context, dvecs)
    # end
    return nll, [dE, dWh, dgain, dbias, dWo, dbo]


def case():
    rng = np.random.default_rng(2003)
    parameters = [
        rng.normal(size=(7, 2)),
        rng.normal(size=(6, 4)) * 0.6,
        rng.normal(size=(1, 4)) * 0.1 + 1,
        rng.normal(size=(1, 4)) * 0.1,
        rng.normal(size=(4, 7)) * 0.4,
        rng.normal(size=7) * 0.1,
    ]
    return step, parameters, rng.integers(0, 7, (8, 3)), rng.integers(0, 7, 8)
