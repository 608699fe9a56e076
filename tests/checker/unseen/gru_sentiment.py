"""A many-to-one GRU with a sigmoid output, written from the equations with a tape of steps."""

import numpy as np


def sig(a):
    return 1.0 / (1.0 + np.exp(-a))


def gru_loss(p, xs, y):
    T, B, _ = xs.shape
    h = np.zeros((B, p["Uz"].shape[0]))
    tape = []
    for x in xs:
        z = sig(x @ p["Wz"] + h @ p["Uz"] + p["bz"])
        r = sig(x @ p["Wr"] + h @ p["Ur"] + p["br"])
        n = np.tanh(x @ p["Wn"] + (r * h) @ p["Un"] + p["bn"])
        tape.append((x, h, z, r, n))
        h = (1 - z) * h + z * n
    yhat = sig(h @ p["w"])
    loss = -np.mean(y * np.log(yhat) + (1 - y) * np.log(1 - yhat))

    # backward
    d = {k: np.zeros_like(v) for k, v in p.items()}
    dlogit = (yhat - y) / B
    d["w"] = h.T @ dlogit
    dh = dlogit[:, None] * p["w"]
    for x, hp, z, r, n in tape[::-1]:
        dn = dh * z * (1 - n**2)
        dz = dh * (n - hp) * z * (1 - z)
        drh = dn @ p["Un"].T
        dr = drh * hp * r * (1 - r)
        d["Wn"] += x.T @ dn
        d["Un"] += (r * hp).T @ dn
        d["bn"] += dn.sum(0)
        d["Wz"] += x.T @ dz
        d["Uz"] += hp.T @ dz
        d["bz"] += dz.sum(0)
        d["Wr"] += x.T @ dr
        d["Ur"] += hp.T @ dr
        d["br"] += dr.sum(0)
        dh = dh * (1 - z) + drh * r + dz @ p["Uz"].T + dr @ p["Ur"].T
    # end
    return loss, d


def case():
    rng = np.random.default_rng(14)
    p = {"w": rng.normal(size=3)}
    for gate in "zrn":
        p["W" + gate] = rng.normal(0, 0.6, (2, 3))
        p["U" + gate] = rng.normal(0, 0.6, (3, 3))
        p["b" + gate] = rng.normal(0, 0.1, 3)
    return gru_loss, p, rng.normal(size=(4, 5, 2)), np.array([1.0, 0.0, 1.0, 1.0, 0.0])
