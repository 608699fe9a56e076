"""Lesson 04: forward and then backward through a 2-2-1 network, one calculation at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from ..figures import diagram as draw
from ..figures.diagram import BOXES, CENTRED, EXAMPLE, NAMES, SMALL, WEIGHTS, number, short
from ..network import cost_and_gradient, hidden_error, output_error
from ..plots import BLUE, GREY, RED
from .base import Demo, step_button

SYMBOL = {name: symbol.strip("$+") for name, (symbol, _) in BOXES.items()}
ERROR = {"z1": r"\delta^{(2)}_1", "z2": r"\delta^{(2)}_2", "z3": r"\delta^{(3)}"}


@dataclass(frozen=True)
class Step:
    """One calculation. It finds a box's value, or the loss's slope in a box or in a weight."""

    backward: bool
    target: str | tuple[str, str]  # a box, or the edge that carries a weight
    result: float
    edges: list[tuple[str, str]]
    words: str
    formula: str
    working: str  # the formula's right-hand side, with the numbers in it


def _theta(edge: tuple[str, str]) -> str:
    return r"\Theta^{{({})}}_{{{}{}}}".format(*WEIGHTS[edge])


def _name(target: str | tuple[str, str]) -> str:
    """Return what to call a box, or the weight on an edge, aloud."""
    if isinstance(target, tuple):
        return f"the weight from {NAMES[target[0]]} to {NAMES[target[1]]}"
    return f"{target[0]} of {NAMES[target]}" if target[0] in "za" else target


def _factor(value: float) -> str:
    return f"({short(value)})" if value < 0 else short(value)


def _forward_steps(thetas: list[np.ndarray], value: dict[str, float], y: int) -> Iterator[Step]:
    weight = draw.by_edge(thetas)
    for z, a in ("z1", "a1"), ("z2", "a2"), ("z3", "h"):
        bias, *edges = (edge for edge in WEIGHTS if edge[1] == z)
        terms = [_theta(bias), *(_theta(edge) + SYMBOL[edge[0]] for edge in edges)]
        products = [f"{_factor(weight[edge])} × {_factor(value[edge[0]])}" for edge in edges]
        formula = f"{SYMBOL[z]} = {' + '.join(terms)}"
        working = " + ".join([number(weight[bias], ".3g"), *products])
        words = "add up the weighted inputs"
        yield Step(False, z, value[z], [bias, *edges], words, formula, working)
        formula, working = f"{SYMBOL[a]} = g({SYMBOL[z]})", f"g({number(value[z])})"
        yield Step(False, a, value[a], [(z, a)], "apply the sigmoid", formula, working)
    formula = r"\ell = -\log h" if y else r"\ell = -\log(1 - h)"
    working = f"−log({'' if y else '1 − '}{value['h']:.3f})"
    words = f"score the output against y = {y}"
    yield Step(False, "loss", value["loss"], [("h", "loss")], words, formula, working)


def _backward_steps(thetas: list[np.ndarray], value: dict[str, float], y: int) -> Iterator[Step]:
    x, a = np.array([[value["x1"], value["x2"]]]), np.array([[value["a1"], value["a2"]]])
    last = output_error(np.array([[value["h"]]]), np.array([[y]]))
    error = dict(zip(ERROR, [*hidden_error(last, thetas[1], a)[0], last.item()], strict=True))
    weight, slopes = map(draw.by_edge, (thetas, cost_and_gradient(thetas, x, np.array([y]))[1]))

    def weights_into(z: str) -> Iterator[Step]:
        for edge in (edge for edge in WEIGHTS if edge[1] == z):
            source, bias = edge[0], edge[0].startswith("bias")
            words = "a bias's input is 1" if bias else "error × the weight's input"
            formula = rf"\partial\ell/\partial{_theta(edge)} = {ERROR[z]} \times {SYMBOL[source]}"
            working = f"{number(error[z])} × {_factor(value[source])}"
            yield Step(True, edge, slopes[edge], [edge], words, formula, working)

    formula, working = f"{ERROR['z3']} = h - y", f"{value['h']:.3f} − {y}"
    edges = [("z3", "h"), ("h", "loss")]
    yield Step(True, "z3", error["z3"], edges, "the output's error", formula, working)
    yield from weights_into("z3")
    for z, unit in ("z1", "a1"), ("z2", "a2"):
        edge, partial = (unit, "z3"), rf"\partial\ell/\partial {SYMBOL[unit]}"
        slope, shown = error["z3"] * weight[edge], f"{value[unit]:.3f}"
        formula = rf"{partial} = {ERROR['z3']} \times {_theta(edge)}"
        working = f"{number(error['z3'])} × {_factor(weight[edge])}"
        yield Step(True, unit, slope, [edge], "carry the error through a weight", formula, working)
        formula = rf"{ERROR[z]} = {partial} \times {SYMBOL[unit]}(1 - {SYMBOL[unit]})"
        working = f"{number(slope)} × {shown} × (1 − {shown})"
        yield Step(True, z, error[z], [(z, unit)], "carry it through the sigmoid", formula, working)
        yield from weights_into(z)


def _outlines(step: Step) -> list[TextPath]:
    """Return a step's words, formula and working as outlines, placed in points."""
    direction = "Backward" if step.backward else "Forward"
    return [
        TextPath((6, -19), f"{direction}: {step.words}", size=11),
        TextPath((6, -56), f"${step.formula}$", size=14),
        TextPath((6, -88), f"= {step.working} = {number(step.result)}", size=12),
    ]


class Stepper(Demo):
    """Step through a 2-2-1 network, for one example x of shape (2,) whose target y is 0 or 1.

    It keeps all the `steps`, and what is known so far: `values` by box, and `slopes` by box or
    edge. It starts where the lesson's working by hand stops, before the second hidden unit.
    """

    def __init__(
        self, thetas: list[np.ndarray] = SMALL, x: np.ndarray = EXAMPLE, y: int = 1
    ) -> None:
        value = draw.small_values(thetas, x, y)
        self._given = {name: value[name] for name in ("x1", "x2")}
        self.steps = [*_forward_steps(thetas, value, y), *_backward_steps(thetas, value, y)]

        alt = "A 2-2-1 network, with one step's edges marked and the slopes so far written in red"
        fig, ax = draw.board(alt, 2.6, below=1.45)
        self._values, self._weights = draw.draw_small(ax, thetas, tip="-")
        ax.text(6.92, 2.4, "in each box: its value", color=BLUE, ha="right")
        ax.text(6.92, 2.18, r"under it: the slope of $\ell$", color=RED, ha="right")
        ax.axhline(0, color=draw.PALE, linewidth=1)
        self._slopes = {}
        for name in "z1", "z2", "a1", "a2", "z3":
            across, up = BOXES[name][1]
            self._slopes[name] = ax.text(across, up - 0.4, "", color=RED, **CENTRED)
        self._slopes |= self._draw_gradient(ax)
        self._arrows = [
            draw.arrow(ax, (0, 0), (1, 1), linewidth=3, mutation_scale=14) for _ in range(3)
        ]
        self._labels = [ax.text(0, 0, "", bbox=draw.ON_WHITE, **CENTRED) for _ in self._arrows]
        self._frames = {name: draw.box(ax, BOXES[name][1], linewidth=2.5) for name in self._values}

        # Laying out text is slow, so each step's three lines become outlines once, in advance.
        self._outlines = [_outlines(step) for step in self.steps]
        to_place = Affine2D().scale(1 / 72) + ax.transData  # from points to inches
        self._lines = [
            PathPatch(outline, color="black", linewidth=0, transform=to_place)
            for outline in self._outlines[0]
        ]
        for line in self._lines:
            ax.add_artist(line)

        slider = widgets.IntSlider(len(self.steps) - 5, 1, len(self.steps), description="step")
        slider.layout.width = "420px"
        back, onward = step_button("Back", slider, -1), step_button("Next", slider, 1)
        marks = [*self._arrows, *self._frames.values(), *self._lines]
        texts = [*self._labels, *self._values.values(), *self._slopes.values()]
        super().__init__(fig, [*marks, *texts], back=back, next=onward, step=slider)

    @staticmethod
    def _draw_gradient(ax: Axes) -> dict:
        """Draw the gradient's two matrices, and return a blank text for each weight's slope."""
        tops = {1: -0.27, 2: -1.0}
        for layer, rows in (1, 2), (2, 1):
            top, bottom = tops[layer] + 0.15, tops[layer] + 0.13 - 0.28 * rows
            name = rf"$\dfrac{{\partial\ell}}{{\partial\Theta^{{({layer})}}}}$"
            ax.text(4.65, (top + bottom) / 2, name, **CENTRED)
            for side, tip in (4.98, 5.04), (6.94, 6.88):
                ax.plot([tip, side, side, tip], [top, top, bottom, bottom], color=GREY, linewidth=1)
        style: dict = {"color": RED, "ha": "right", "va": "center"}
        return {
            edge: ax.text(5.56 + 0.63 * k, tops[layer] - 0.28 * (j - 1), "", **style)
            for edge, (layer, j, k) in WEIGHTS.items()
        }

    def update(self, step: int) -> str:
        *_, now = done = self.steps[:step]
        self.values = self._given | {s.target: s.result for s in done if not s.backward}
        self.slopes = {s.target: s.result for s in done if s.backward}
        colour = RED if now.backward else BLUE
        # A weight's slope comes from the boxes at both ends of its edge, and travels no further.
        framed, tip = (now.edges[0], "-") if now.target in WEIGHTS else ((now.target,), "-|>")

        for name, text in self._values.items():
            text.set_text(number(self.values[name]) if name in self.values else "")
            self._frames[name].set(visible=name in framed, color=colour)
        for target, text in self._slopes.items():
            unknown = "?" if target in WEIGHTS else ""
            shown = number(self.slopes[target]) if target in self.slopes else unknown
            shown = f"δ = {shown}" if shown and target in ERROR else shown
            text.set(text=shown, weight="bold" if target == now.target else "normal")
        for pointer, label, edge in zip_longest(self._arrows, self._labels, now.edges):
            pointer.set(visible=edge is not None, color=colour, arrowstyle=tip)
            label.set_visible(edge in WEIGHTS)
            if edge in WEIGHTS:  # the arrow covers this weight, so write it again on top
                under = self._weights[edge]
                label.set(text=under.get_text(), position=under.get_position())
            if edge:
                ends = draw.ends_of(edge)
                pointer.set_positions(*(ends[::-1] if now.backward else ends))
        for line, outline in zip(self._lines, self._outlines[step - 1], strict=True):
            line.set_path(outline)
        self._lines[0].set_color(colour)
        found = f"{'the slope in' if now.backward else 'the value of'} {_name(now.target)}"
        return f"Step {step}, {now.words}: {found} is {now.working} = {number(now.result)}."
