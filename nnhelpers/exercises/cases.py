"""The inputs on which exercises are tried. They are the same every time.

A case maps names to values: the exercise's arguments, whatever else steps.py needs, and for an
unusual case "about", which says what is unusual.
"""

from typing import Any, NamedTuple

import numpy as np

from .. import network

Case = dict[str, Any]


class Size(NamedTuple):
    """Sizes all differ, even with a bias unit added, so no wrong product fits by luck."""

    inputs: int = 6
    hidden: int = 3
    classes: int = 5
    m: int = 13


def draw(*shape: int, seed: int = 0) -> np.ndarray:
    return np.random.default_rng([seed, *shape]).normal(size=shape)


def one_network(sizes: tuple[int, ...], m: int, lam: float, seed: int = 0) -> Case:
    """Return thetas, X, y and lam. Every class occurs in y, if m allows."""
    shapes = zip(sizes[1:], sizes[:-1], strict=True)
    thetas = [draw(out, 1 + into, seed=seed) * 2 / np.sqrt(1 + into) for out, into in shapes]
    y = np.random.default_rng(m).permutation(m) % sizes[-1]
    return {"thetas": thetas, "X": draw(m, sizes[0], seed=1), "y": y, "m": m, "lam": lam}


def networks(size: Size) -> list[Case]:
    """Return networks with one hidden layer. The first two differ only in thetas and lam."""
    cases = [one_network(size[:3], size.m, lam, seed) for seed, lam in enumerate((2.7, 0.6))]
    if size == Size():  # any other size is a retry's, which asks what happens at that size alone
        cases.append(one_network((2, 7, 4), 11, 7))
    return cases


def batches(size: Size) -> list[Case]:
    """Return those networks, and a batch that lacks the last class, as a small batch may."""
    cases = networks(size)
    short = cases[-1] | {"y": cases[-1]["y"] % 3, "about": "labels that miss out a class"}
    return cases + [short] * (size == Size())


def deep_networks(size: Size) -> list[Case]:
    about = {"about": "a network with more than one hidden layer"}
    depths = [(size.inputs, 8, 2, size.classes), (size.inputs, 2, 8, 3, size.classes)]
    deep = [one_network(sizes, size.m, 1.9) | about for sizes in depths if size == Size()]
    return batches(size) + deep


def crowds(size: Size) -> list[Case]:
    """Return networks with enough examples, and enough variety, for a ranking to show a slip."""
    cases: list[Case] = []
    for i, sizes in enumerate([size[:3], (2, 7, 4), (5, 8, 2)] if size == Size() else [size[:3]]):
        case = one_network(sizes, max(size.m, 150), lam=0, seed=1)
        first, last = case["thetas"]
        last[:, 1:] *= 3
        last[:, 0] -= network.weighted_input(last, network.layer(first, case["X"])).mean(axis=0)
        cases.append(case | {"unit": (1 + i) % 3, "count": 12 - i})
    alone = cases[0] | {"X": cases[0]["X"][:1], "count": 1, "about": "a batch of one example"}
    return cases + [alone] * (size == Size())


def layers(size: Size) -> list[Case]:
    return [
        {"theta": c["thetas"][0], "a": c["X"], "thetas": c["thetas"][:1], "X": c["X"]}
        for c in networks(size)
    ]


def outputs(size: Size) -> list[Case]:
    """Return the last layer of each network, with its targets and an error to pass back."""
    cases = []
    for case in networks(size):
        (first, theta), X = case["thetas"], case["X"]
        z = network.weighted_input(first, X)
        h = network.layer(theta, a := network.sigmoid(z))
        Y = network.one_hot(case["y"], len(theta))
        values = {"z": z, "a": a, "theta": theta, "h": h, "Y": Y, "next_error": h - Y}
        cases.append(values | {"m": len(X)})
    return cases


def labels(size: Size) -> list[Case]:
    cases = [c | {"classes": len(c["thetas"][-1])} for c in batches(size)]
    return cases + [{"y": np.array([1, 0, 1]), "classes": 2}] * (size == Size())


def numbers(size: Size) -> list[Case]:
    return [
        {"z": 2 * draw(3, 4)},
        {"z": np.array([-6.0, 0.0, 0.3, 5.0]), "about": "a vector"},
        {"z": 0.7, "about": "a single number"},
    ]


def vectors(size: Size) -> list[Case]:
    shallow = one_network((4, 2), 1, 0) | {"about": "a network with no hidden layer"}
    return [
        c | {"vector": network.unroll(c["thetas"]), "sizes": network.layer_sizes(c["thetas"])}
        for c in [*deep_networks(size), shallow]
    ]


def curves(size: Size) -> list[Case]:
    """Return a function whose inputs interact. A large eps shows which difference was taken."""

    def f(x: np.ndarray) -> float:
        return float(np.sin(np.arange(1, np.size(x) + 1) @ np.ravel(x)) + np.sum(np.power(x, 3)))

    return [{"f": f, "x": draw(n), "eps": eps} for n, eps in ((4, 0.1), (6, 0.03), (3, 1e-4))]


def pairs(size: Size) -> list[Case]:
    zeros: Case = {"a": np.zeros(3), "b": np.zeros(3), "about": "two vectors of zeros, which agree"}
    gaps = (5, 2), (8, 1e-3)
    return [*({"a": draw(n), "b": draw(n) + gap * draw(n, seed=1)} for n, gap in gaps), zeros]


def descents(size: Size) -> list[Case]:
    def descent(case: Case, step_size: float, steps: int) -> Case:
        def f(thetas: list[np.ndarray]) -> tuple[float, list[np.ndarray]]:
            thetas = [np.asarray(theta) for theta in thetas]
            return network.cost_and_gradient(thetas, case["X"], case["y"], case["lam"])

        return {"f": f, "thetas": case["thetas"], "step_size": step_size, "steps": steps}

    return list(map(descent, networks(size), (0.3, 0.8, 0.1), (4, 3, 1)))


def pictures(size: Size) -> list[Case]:
    return [{"theta": draw(units, 401), "unit": unit} for units, unit in ((25, 3), (7, 0))]


def predictions(size: Size) -> list[Case]:
    cases = []
    for classes, m in (size.classes, 60), (size.classes, 3), (10, 200):
        y, predicted = np.random.default_rng(m).integers(classes - (m == 3), size=(2, m))
        cases.append({"y": y, "predicted": predicted, "classes": classes})
    cases[1]["about"] = "labels that miss out a class"
    return cases


def confusions(size: Size) -> list[Case]:
    counts = np.random.default_rng(0).integers(1, 30, (size.classes, size.classes))
    about = "a class that is never predicted, and one that never occurs: those scores should be 0"
    return [
        {"confusion": counts},
        {"confusion": np.array([[1, 0, 0], [0, 4, 3], [0, 2, 9]])},
        {"confusion": np.array([[5, 0, 1], [2, 0, 3], [0, 0, 0]]), "about": about},
    ]


def half_done(size: Size) -> list[Case]:
    """Return networks with the forward pass and the output error already done."""
    cases = []
    for case in networks(size):
        X, a, h = activations = network.forward(case["thetas"], case["X"])
        zs = list(map(network.weighted_input, case["thetas"], (X, a)))
        error = h - network.one_hot(case["y"], h.shape[1])
        done = {"zs": zs, "activations": activations, "output_error": error}
        cases.append(case | done | {"a": a, "next_error": error})
    return cases


def labelled_outputs(size: Size) -> list[Case]:
    return [c | {"h": network.forward(c["thetas"], c["X"])[-1]} for c in batches(size)]


def scores(size: Size) -> list[Case]:
    """Return rows of z. The last case has rows too large, and too small, for a plain e^z."""
    far = draw(3, 4) + np.array([[1000], [0], [-1000]])
    far[1] *= 900
    about = "rows of z near 1000 and -1000, where e^z overflows or vanishes"
    return [{"z": 2 * draw(size.m, size.classes)}, {"z": draw(2, 7)}, {"z": far, "about": about}]


def errors(size: Size) -> list[Case]:
    return [{"error": draw(*shape), "z": draw(*shape, seed=1)} for shape in ((7, 4), (3, 9))]


def adam_states(size: Size) -> list[Case]:
    """Return a later step, a first step, and a step so small that the 1e-8 matters."""
    cases = []
    for t, scale, step_size in (4, 1, 0.3), (1, 1, 0.05), (9, 1e-8, 0.2):
        theta, gradient, mean, root = draw(4, 3, 5, seed=t)
        past = scale * (t > 1)
        state = {"gradient": scale * gradient, "mean": past * mean, "square": (past * root) ** 2}
        cases.append(state | {"theta": theta, "t": t, "step_size": step_size})
    cases[-1]["about"] = "gradients so small that the 1e-8, added after the root, matters"
    return cases
