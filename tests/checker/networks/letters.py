"""A recurrent network that predicts the next letter, unrolled through time."""

import numpy as np


def unroll(m, text):
    state = {-1: np.zeros(len(m["rec"]))}
    guess = {}
    nll = 0
    for t in range(len(text) - 1):
        state[t] = np.tanh(m["emb"][text[t]] + m["rec"] @ state[t - 1] + m["bias"])
        odds = np.exp(m["read"] @ state[t])
        guess[t] = odds / odds.sum()
        nll -= np.log(guess[t][text[t + 1]])

    d = {k: np.zeros_like(v) for k, v in m.items()}
    # backward
    from_future = np.zeros_like(state[0])
    for t in reversed(range(len(text) - 1)):
        miss = guess[t].copy()
        miss[text[t + 1]] -= 1
        d["read"] += np.outer(miss, state[t])
        into_state = m["read"].T @ miss + from_future
        raw = (1 - state[t] ** 2) * into_state
        d["bias"] += raw
        d["emb"][text[t]] += raw
        d["rec"] += np.outer(raw, state[t - 1])
        from_future = m["rec"].T @ raw
    # end
    return nll, d


def case():
    rng = np.random.default_rng(8)
    shapes = {"emb": (4, 5), "rec": (5, 5), "bias": 5, "read": (4, 5)}
    return unroll, {k: 0.5 * rng.normal(size=s) for k, s in shapes.items()}, [0, 2, 1, 2, 3, 0, 1]
