"""A two-layer graph network with ReLU, a dropout mask and masked softmax, as a model class."""

import numpy as np


class GraphNet:
    def __init__(self, weights, keep_prob=0.8, decay=5e-3):
        self.W0, self.W1 = weights
        self.keep_prob = keep_prob
        self.decay = decay

    def loss(self, adj, feats, onehot, labelled, drop_mask):
        self.agg0 = adj @ feats
        self.pre = self.agg0 @ self.W0
        hidden = np.maximum(self.pre, 0.0) * drop_mask / self.keep_prob
        self.agg1 = adj @ hidden
        out = self.agg1 @ self.W1
        out = np.exp(out - out.max(axis=1, keepdims=True))
        self.prob = out / out.sum(axis=1, keepdims=True)
        per_node = -(onehot * np.log(self.prob)).sum(axis=1)
        return per_node[labelled].mean() + self.decay * (self.W0**2).sum() / 2

    # backward
    def gradients(self, adj, onehot, labelled, drop_mask):
        d_out = self.prob - onehot
        d_out[~labelled] = 0.0
        d_out /= labelled.sum()
        d_W1 = self.agg1.T @ d_out
        d_hidden = adj.T @ (d_out @ self.W1.T)
        d_hidden *= drop_mask / self.keep_prob
        d_pre = d_hidden * (self.pre > 0).astype(float)
        d_W0 = self.agg0.T @ d_pre + self.decay * self.W0
        return d_W0, d_W1

    # end


def training_loss(weights, adj, feats, onehot, labelled, drop_mask):
    net = GraphNet(weights)
    value = net.loss(adj, feats, onehot, labelled, drop_mask)
    return value, net.gradients(adj, onehot, labelled, drop_mask)


def case():
    rng = np.random.default_rng(34)
    adj = np.eye(7)
    for u, v in [(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (4, 5), (4, 6)]:
        adj[u, v] = adj[v, u] = 1.0
    adj /= adj.sum(axis=1, keepdims=True)
    weights = (rng.normal(0, 0.7, (4, 6)), rng.normal(0, 0.7, (6, 3)))
    onehot = np.eye(3)[[0, 0, 0, 1, 1, 2, 2]]
    labelled = np.array([True, False, True, True, False, True, True])
    drop_mask = rng.random((7, 6)) < 0.8
    return training_loss, weights, adj, rng.normal(size=(7, 4)), onehot, labelled, drop_mask
