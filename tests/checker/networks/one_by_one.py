"""Lists of weights and biases, one column vector at a time, quadratic cost."""

import numpy as np


def squash(v):
    return 1.0 / (1.0 + np.exp(-v))


# backward
def squash_prime(v):
    return squash(v) * (1 - squash(v))


# end
def total(net, samples):
    ws, bs = net[:3], net[3:]
    sum_w = [np.zeros(w.shape) for w in ws]
    sum_b = [np.zeros(b.shape) for b in bs]
    err = 0.0
    for x, target in samples:
        outs, nets = [x], []
        for w, b in zip(ws, bs, strict=True):
            nets.append(w.dot(outs[-1]) + b)
            outs.append(squash(nets[-1]))
        err += 0.5 * np.linalg.norm(outs[-1] - target) ** 2
        # backward
        blame = (outs[-1] - target) * squash_prime(nets[-1])
        sum_b[-1] += blame
        sum_w[-1] += blame.dot(outs[-2].transpose())
        for k in range(2, len(ws) + 1):
            sp = squash_prime(nets[-k])
            blame = ws[-k + 1].transpose().dot(blame) * sp
            sum_b[-k] += blame
            sum_w[-k] += blame.dot(outs[-k - 1].transpose())
    n = len(samples)
    mean = [g / n for g in sum_w + sum_b]
    # end
    return err / n, mean


def case():
    rng = np.random.default_rng(2)
    shapes = [(4, 3), (4, 4), (2, 4), (4, 1), (4, 1), (2, 1)]
    samples = [(rng.normal(size=(3, 1)), np.eye(2)[:, [i % 2]]) for i in range(5)]
    return total, [rng.normal(size=s) for s in shapes], samples
