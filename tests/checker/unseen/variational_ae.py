"""A variational autoencoder with fixed noise, in a researcher's notation with bar adjoints."""

import numpy as np


def neg_elbo(phi, x, eps):
    n = len(x)
    h = np.tanh(x @ phi["enc_w"] + phi["enc_b"])
    mu = h @ phi["mu_w"]
    logvar = h @ phi["logvar_w"]
    sigma = np.exp(0.5 * logvar)
    z = mu + sigma * eps
    logits = z @ phi["dec_w"] + phi["dec_b"]
    recon = np.sum(np.logaddexp(0, logits) - x * logits)
    kl = 0.5 * np.sum(mu**2 + np.exp(logvar) - 1 - logvar)
    loss = (recon + kl) / n

    # backward
    logits_bar = (1 / (1 + np.exp(-logits)) - x) / n
    z_bar = logits_bar @ phi["dec_w"].T
    mu_bar = z_bar + mu / n
    logvar_bar = 0.5 * z_bar * eps * sigma + 0.5 * (np.exp(logvar) - 1) / n
    h_bar = mu_bar @ phi["mu_w"].T + logvar_bar @ phi["logvar_w"].T
    pre_bar = h_bar * (1 - h * h)
    phi_bar = {
        "enc_w": x.T @ pre_bar,
        "enc_b": pre_bar.sum(0),
        "mu_w": h.T @ mu_bar,
        "logvar_w": h.T @ logvar_bar,
        "dec_w": z.T @ logits_bar,
        "dec_b": logits_bar.sum(0),
    }
    # end
    return loss, phi_bar


def case():
    rng = np.random.default_rng(1312)
    shapes = {
        "enc_w": (6, 4),
        "enc_b": 4,
        "mu_w": (4, 2),
        "logvar_w": (4, 2),
        "dec_w": (2, 6),
        "dec_b": 6,
    }
    phi = {k: 0.5 * rng.standard_normal(s) for k, s in shapes.items()}
    x = (rng.random((5, 6)) < 0.5).astype(float)
    return neg_elbo, phi, x, rng.standard_normal((5, 2))
