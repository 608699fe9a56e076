"""One self-attention head with a skip, mean pooling and regression, in terse einsum."""

import numpy as np


def value_and_grad(P, x, y):
    B, T, _ = x.shape
    scale = P["q"].shape[1] ** -0.5
    q = np.einsum("btd,dk->btk", x, P["q"])
    k = np.einsum("btd,dk->btk", x, P["k"])
    v = np.einsum("btd,de->bte", x, P["v"])
    s = np.einsum("bik,bjk->bij", q, k) * scale
    a = np.exp(s - s.max(-1, keepdims=True))
    a = a / a.sum(-1, keepdims=True)
    z = (x + np.einsum("bij,bje->bie", a, v)).mean(1)
    r = z @ P["o"] - y
    L = 0.5 * (r**2).sum() / B

    # backward
    dr = r / B
    dz = dr @ P["o"].T
    dh = np.repeat(dz[:, None, :], T, axis=1) / T
    da = np.einsum("bie,bje->bij", dh, v)
    dv = np.einsum("bij,bie->bje", a, dh)
    ds = a * (da - (da * a).sum(-1, keepdims=True)) * scale
    dq = np.einsum("bij,bjk->bik", ds, k)
    dk = np.einsum("bij,bik->bjk", ds, q)
    G = {
        "q": np.einsum("btd,btk->dk", x, dq),
        "k": np.einsum("btd,btk->dk", x, dk),
        "v": np.einsum("btd,bte->de", x, dv),
        "o": z.T @ dr,
    }
    # end
    return L, G


def case():
    rng = np.random.default_rng(2017)
    dims = {"q": (5, 3), "k": (5, 3), "v": (5, 5), "o": (5, 2)}
    P = {n: rng.normal(size=s) / np.sqrt(5) for n, s in dims.items()}
    return value_and_grad, P, rng.normal(size=(6, 4, 5)), rng.normal(size=(6, 2))
