"""Two residual blocks with SiLU and a Huber loss; a bar marks an adjoint."""

import numpy as np


def objective(θ, x, t):
    E, U1, V1, U2, V2, R = θ
    h = x @ E
    tape = []
    for U, V in ((U1, V1), (U2, V2)):
        u = h @ U
        σ = 1 / (1 + np.exp(-u))
        tape.append((h, u, σ, U, V))
        h = h + (u * σ) @ V
    r = h @ R - t
    ℒ = np.where(abs(r) < 1, r**2 / 2, abs(r) - 0.5).mean()

    # backward
    r_bar = np.clip(r, -1, 1) / r.size
    R_bar = h.T @ r_bar
    h_bar = r_bar @ R.T
    blocks = []
    while tape:
        h, u, σ, U, V = tape.pop()
        V_bar = (u * σ).T @ h_bar
        u_bar = (h_bar @ V.T) * (σ + u * σ * (1 - σ))
        U_bar = h.T @ u_bar
        h_bar = h_bar + u_bar @ U.T
        blocks = [U_bar, V_bar] + blocks
    E_bar = x.T @ h_bar
    # end
    return ℒ, (E_bar, *blocks, R_bar)


def case():
    rng = np.random.default_rng(6)
    θ = tuple(0.5 * rng.normal(size=s) for s in [(3, 4), (4, 4), (4, 4), (4, 4), (4, 4), (4, 2)])
    return objective, θ, rng.normal(size=(6, 3)), rng.normal(size=(6, 2))
