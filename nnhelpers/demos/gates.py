"""Lesson 00: a hidden layer moves the examples to where one straight line can part them."""

import ipywidgets as widgets
import numpy as np

from ..figures.diagram import draw_points
from ..figures.neurons import CORNERS, boundary, draw_plane, over_plane
from ..network import forward
from ..plots import GREEN, RED, figure
from .base import Demo, text_panel

XNOR = np.array([1, 0, 0, 1])
START = {"a1": (-30, 20, 20), "a2": (10, -20, -20), "h": (-10, 20, 20)}
SOURCES = {"a1": ("bias", "x1", "x2"), "a2": ("bias", "x1", "x2"), "h": ("bias", "a1", "a2")}
SUBSCRIPTS = str.maketrans("12", "₁₂")


class Gates(Demo):
    """The nine numbers of a 2-2-1 network on sliders, starting from XNOR.

    It keeps `thetas`; `hidden`, shape (4, 2), and `outputs`, shape (4,), at the four corners;
    and `right`, the number of corners where the output is on XNOR's side of 0.5.
    """

    def __init__(self) -> None:
        alt = "The hidden layer moves the four corners to where one line can part them"
        fig, (inputs, hidden, table) = figure(alt, 1, 3, (7, 3), width_ratios=[1, 1, 0.62])
        blank = [np.zeros((1, 3))]
        self._shades = draw_plane(inputs, blank), draw_plane(hidden, blank, ("$a_1$", "$a_2$"))
        inputs.set_title("input space", size=11)
        hidden.set_title("hidden space", size=11)
        self._lines = [
            *inputs.plot([], [], "--", color=RED, linewidth=2, label="$a_1 = 0.5$"),
            *inputs.plot([], [], ":", color=GREEN, linewidth=2.5, label="$a_2 = 0.5$"),
            *hidden.plot([], [], color="black", linewidth=2, label="$h = 0.5$"),
        ]
        corners = draw_points(inputs, CORNERS, XNOR)
        self._moved = draw_points(hidden, CORNERS, XNOR)
        corners[0].set_label("should be 0")
        corners[1].set_label("should be 1")
        fig.legend(loc="outside lower center", ncols=5, frameon=False, columnspacing=1.2)

        # Each name keeps to its own side of its point, so that all four can share one spot.
        offsets = [(-12, -13), (-12, 12), (12, -13), (12, 12)]
        self._names, fixed = [], []
        for letter, corner, offset in zip("ABCD", CORNERS, offsets, strict=True):
            style = {"textcoords": "offset points", "ha": "center", "va": "center"}
            fixed.append(inputs.annotate(letter, corner, offset, **style))
            self._names.append(hidden.annotate(letter, corner, offset, **style))
        self._table = text_panel(table, linespacing=1.6)

        sliders = {}
        for unit, values in START.items():
            for source, value in zip(SOURCES[unit], values, strict=True):
                label = f"{unit} bias" if source == "bias" else f"{source} → {unit}"
                slider = widgets.IntSlider(value, -40, 40, description=label.translate(SUBSCRIPTS))
                slider.layout.width = "32%"  # three to a line: one line for each unit
                sliders[f"{unit}_{source}"] = slider
        moving = [*self._shades, *self._lines, *corners, *self._moved, *fixed, *self._names]
        frame = [ax.spines[side] for ax in (inputs, hidden) for side in ("left", "bottom")]
        super().__init__(fig, [*moving, *frame, self._table], **sliders)
        self.widget.layout.max_width = self.image.layout.width
        for slider in sliders.values():
            slider.style.description_width = "55px"

    def update(self, **weights: int) -> str:
        units = np.array([[weights[f"{u}_{s}"] for s in SOURCES[u]] for u in SOURCES], float)
        self.thetas = [units[:2], units[2:]]
        _, self.hidden, h = forward(self.thetas, CORNERS)
        self.outputs = h[:, 0]
        correct = np.where(XNOR, self.outputs > 0.5, self.outputs < 0.5)
        self.right = int(correct.sum())

        self._shades[0].set_data(over_plane(self.thetas))
        self._shades[1].set_data(over_plane(self.thetas[1:]))
        for line, unit in zip(self._lines, units, strict=True):
            line.set_data(boundary(unit))
        for answer, marks in enumerate(self._moved):
            marks.set_data(self.hidden[answer == XNOR].T)
        for name, place in zip(self._names, self.hidden, strict=True):
            name.xy = place
        rows = [
            f"{letter}  {output:.2f}  {'right' if good else 'WRONG'}"
            for letter, output, good in zip("ABCD", self.outputs, correct, strict=True)
        ]
        self._table.set_text("\n".join(["    h", *rows, f"{self.right} of 4 right"]))
        places = [
            f"{letter} moves to ({a1:.2f}, {a2:.2f}) and gives {output:.2f}"
            for letter, (a1, a2), output in zip("ABCD", self.hidden, self.outputs, strict=True)
        ]
        return f"{self.right} of 4 right. {'; '.join(places)}."
