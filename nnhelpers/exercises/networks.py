"""What exercises on networks share: small networks to try, and parts shaped like thetas."""

from typing import Any, NamedTuple

import numpy as np

from .. import network
from ..checker.exercise import Part
from ..checker.steps import Case
from ..checker.values import Arrays, close, shapes
from ..checker.verdict import Finding


class Size(NamedTuple):
    """Sizes all differ, even with a bias unit added, so no wrong product fits by luck."""

    inputs: int = 6
    hidden: int = 3
    classes: int = 5
    m: int = 13


SMALL = Size()  # any other size is a retry's, which asks what happens at that size alone


def draw(*shape: int, seed: int = 0) -> np.ndarray:
    """Return random numbers, the same every time."""
    return np.random.default_rng([seed, *shape]).normal(size=shape)


def one_network(sizes: tuple[int, ...], m: int, lam: float, seed: int = 0) -> Case:
    """Return thetas, X, y and lam. Every class occurs in y, if m allows."""
    pairs = zip(sizes[1:], sizes[:-1], strict=True)
    thetas = [draw(out, 1 + into, seed=seed) * 2 / np.sqrt(1 + into) for out, into in pairs]
    y = np.random.default_rng(m).permutation(m) % sizes[-1]
    return {"thetas": thetas, "X": draw(m, sizes[0], seed=1), "y": y, "m": m, "lam": lam}


def networks(size: Size = SMALL) -> list[Case]:
    """Return networks with one hidden layer. The first two differ only in thetas and lam."""
    cases = [one_network(size[:3], size.m, lam, seed) for seed, lam in enumerate((2.7, 0.6))]
    return [*cases, one_network((2, 7, 4), 11, 7)] if size == SMALL else cases


def batches(size: Size = SMALL) -> list[Case]:
    """Return those networks, and the unusual batches that training or a lesson may bring."""
    cases = networks(size)
    last, (first, second) = cases[-1], cases[-1]["thetas"]
    z = network.weighted_input(second, network.layer(first, last["X"]))
    unusual: dict[str, Case] = {
        "labels that miss out a class": {"y": last["y"] % 3},
        "outputs very near 0 and 1": {"thetas": [first, second * 7 / np.abs(z).max()]},
    }
    if size == SMALL:
        unusual["a batch of one example"] = {"X": last["X"][:1], "y": last["y"][:1], "m": 1}
        unusual["two classes"] = one_network((3, 4, 2), 9, 1.5)
    return cases + [last | changes | {"about": about} for about, changes in unusual.items()]


def deep_networks(size: Size = SMALL) -> list[Case]:
    about = {"about": "a network with more than one hidden layer"}
    depths = [(size.inputs, 8, 2, size.classes), (size.inputs, 2, 8, 3, size.classes)]
    return batches(size) + [one_network(sizes, size.m, 1.9) | about for sizes in depths]


def rankings(size: Size = SMALL) -> list[Case]:
    """Return networks with enough examples, and enough variety, for a ranking to show a slip."""
    cases: list[Case] = []
    for i, sizes in enumerate([size[:3], (2, 7, 4), (5, 8, 2)] if size == SMALL else [size[:3]]):
        case = one_network(sizes, max(size.m, 150), lam=0, seed=1)
        first, last = case["thetas"]
        last[:, 1:] *= 3
        last[:, 0] -= network.weighted_input(last, network.layer(first, case["X"])).mean(axis=0)
        cases.append(case | {"unit": (1 + i) % 3, "count": 12 - i})
    return [*cases, cases[0] | {"X": cases[0]["X"][:1], "count": 1, "about": "a batch of one"}]


def last_layers(size: Size = SMALL) -> list[Case]:
    """Return the last layer of each network, with its targets and an error to pass back."""
    single = one_network((2, 3, 1), 4, 0) | {"y": np.array([1, 0, 0, 1]), "about": "one output"}
    cases = []
    for case in [*batches(size), single]:
        (first, theta), X = case["thetas"], case["X"]
        z = network.weighted_input(first, X)
        h = network.layer(theta, a := network.sigmoid(z))
        Y = network.one_hot(case["y"], len(theta))
        values = {"z": z, "a": a, "theta": theta, "h": h, "Y": Y, "next_error": h - Y}
        cases.append(values | {key: case[key] for key in ("m", "about") if key in case})
    return cases


def with_column(thetas: Arrays, value: float, column: int = 0) -> Arrays:
    """Return copies of the thetas, with one column of each set to a value."""
    return [np.where(np.arange(t.shape[1]) == column % t.shape[1], value, t) for t in thetas]


class Thetas(Part):
    """A part that is shaped like thetas, with the biases in column 0."""

    def blocks(self, arrays: Arrays) -> dict[str, np.ndarray]:
        pieces = {}
        for layer, array in enumerate(arrays, start=1):
            pieces[f"theta{layer}'s bias column"] = array[:, 0]
            pieces[f"theta{layer}'s weights"] = array[:, 1:]
        return pieces

    def remark(self, case: Case, got: Arrays, want: Arrays) -> Finding | None:
        if shapes(got) == shapes([array[:, 1:] for array in want]):
            return Finding("The biases' column, column 0, is left out.", "bias-missing")
        if self.step == "gradient" and got and close(got, want[1:]):
            return Finding("Only theta1's is missing. Does a loop stop before it reaches index 0?")
        if close(got, case.get("thetas", [])):
            return Finding("What you return is the thetas that you were given, as they came.")
        if self.step == "gradient" and shapes(got) == shapes(want) and close(got[-1:], want[-1:]):
            blocks = self.blocks(got[-2:-1]).values(), self.blocks(want[-2:-1]).values()
            if not any(close([a], [b]) for a, b in zip(*blocks, strict=True)):
                return Finding("So the output error is right: look at the way back from it.")
        return None


def thetas_part(name: str, **fields: Any) -> Part:
    """Return a part that is a list shaped like thetas, so that a fault is located by block."""
    return Thetas(name, several=True, **fields)
