"""A sparse autoencoder with tied weights, as an object with a cost and a gradient method."""

import numpy as np


class Autoencoder:
    def __init__(self, rho, weight):
        self.rho, self.weight = rho, weight

    def encode_decode(self, w, data):
        code = 1 / (1 + np.exp(-(data @ w["tied"] + w["enc"])))
        return code, code @ w["tied"].T + w["dec"]

    def energy(self, w, data):
        code, recon = self.encode_decode(w, data)
        q = code.mean(0)
        kl = self.rho * np.log(self.rho / q) + (1 - self.rho) * np.log((1 - self.rho) / (1 - q))
        return 0.5 * ((recon - data) ** 2).sum(1).mean() + self.weight * kl.sum()

    def force(self, w, data):
        code, recon = self.encode_decode(w, data)
        count, q = data.shape[0], code.mean(0)
        # backward
        e_out = recon - data
        push = self.weight * (-self.rho / q + (1 - self.rho) / (1 - q))
        e_code = e_out @ w["tied"] + push
        e_code *= code * (1 - code)
        as_encoder = data.T @ e_code
        as_decoder = e_out.T @ code
        return {
            "tied": (as_encoder + as_decoder) / count,
            "enc": e_code.mean(0),
            "dec": e_out.mean(0),
        }


def case():
    rng = np.random.default_rng(10)
    w = {"tied": rng.normal(size=(5, 3)), "enc": rng.normal(size=3), "dec": rng.normal(size=5)}
    net = Autoencoder(rho=0.2, weight=0.5)
    return (net.energy, net.force), w, rng.random((7, 5))
