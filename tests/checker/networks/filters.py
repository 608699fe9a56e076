"""A convolution by loops over positions, mean pooling and a logistic output."""

import numpy as np


def convNet(wts, imgs, isCat):
    filt, filtBias, outW = wts["filt"], wts["filtBias"], wts["outW"]
    nImg, nFilt = len(imgs), len(filt)
    fmap = np.zeros((nImg, nFilt, 4, 4))
    for r in range(4):
        for c in range(4):
            patch = imgs[:, r : r + 3, c : c + 3]
            fmap[:, :, r, c] = np.einsum("nij,fij->nf", patch, filt) + filtBias
    act = np.tanh(fmap)
    pooled = act.reshape(nImg, nFilt, 2, 2, 2, 2).mean(axis=(3, 5))
    flat = pooled.reshape(nImg, -1)
    logit = flat @ outW
    bce = np.mean(np.logaddexp(0, logit) - isCat * logit)

    # backward
    gLogit = (1 / (1 + np.exp(-logit)) - isCat) / nImg
    gOutW = flat.T @ gLogit
    gPooled = np.outer(gLogit, outW).reshape(pooled.shape)
    gAct = gPooled.repeat(2, axis=2).repeat(2, axis=3) / 4
    gFmap = gAct * (1 - act * act)
    gFilt = np.zeros_like(filt)
    for r in range(4):
        for c in range(4):
            patch = imgs[:, r : r + 3, c : c + 3]
            gFilt += np.einsum("nf,nij->fij", gFmap[:, :, r, c], patch)
    gBias = gFmap.sum(axis=(0, 2, 3))
    # end
    return bce, {"filt": gFilt, "filtBias": gBias, "outW": gOutW}


def case():
    rng = np.random.default_rng(7)
    shapes = {"filt": (2, 3, 3), "filtBias": 2, "outW": 8}
    wts = {name: 0.4 * rng.normal(size=shape) for name, shape in shapes.items()}
    return convNet, wts, rng.normal(size=(4, 6, 6)), np.array([0, 1, 1, 0])
