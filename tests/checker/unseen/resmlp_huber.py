"""A residual ReLU regressor with Huber loss, in engineer's style with dotted parameter names."""

import numpy as np

NUM_BLOCKS = 2


def forward_backward(state, features, target, delta=1.0):
    x = features @ state["stem.weight"].T
    saved = []
    for i in range(NUM_BLOCKS):
        pre = x @ state[f"block{i}.fc1"].T + state[f"block{i}.bias"]
        act = np.clip(pre, 0.0, None)
        saved.append((x, pre, act))
        x = x + act @ state[f"block{i}.fc2"].T
    pred = x @ state["head.weight"] + state["head.bias"]
    diff = pred - target
    small = np.abs(diff) <= delta
    loss = np.where(small, 0.5 * diff**2, delta * (np.abs(diff) - 0.5 * delta)).mean()

    # backward
    grads = {}
    grad_pred = np.clip(diff, -delta, delta) / len(target)
    grads["head.weight"] = x.T @ grad_pred
    grads["head.bias"] = grad_pred.sum(keepdims=True)
    grad_x = np.outer(grad_pred, state["head.weight"])
    for i in reversed(range(NUM_BLOCKS)):
        block_in, pre, act = saved[i]
        grads[f"block{i}.fc2"] = grad_x.T @ act
        grad_act = grad_x @ state[f"block{i}.fc2"]
        grad_pre = np.where(pre > 0, grad_act, 0.0)
        grads[f"block{i}.fc1"] = grad_pre.T @ block_in
        grads[f"block{i}.bias"] = grad_pre.sum(axis=0)
        grad_x = grad_x + grad_pre @ state[f"block{i}.fc1"]
    grads["stem.weight"] = grad_x.T @ features
    # end
    return float(loss), grads


def case():
    rng = np.random.default_rng(42)
    shapes = {"stem.weight": (4, 3), "head.weight": (4,), "head.bias": (1,)}
    for i in range(NUM_BLOCKS):
        shapes.update({f"block{i}.fc1": (5, 4), f"block{i}.bias": (5,), f"block{i}.fc2": (4, 5)})
    state = {name: rng.normal(scale=0.5, size=shape) for name, shape in shapes.items()}
    return forward_backward, state, rng.normal(size=(6, 3)), rng.normal(size=6)
