"""Lesson 11: choose a formula, and step back through its graph one link at a time."""

import ipywidgets as widgets

from ..figures.diagram import CENTRED, board, short
from ..figures.graphs import FORMULAS, Graph
from .base import Demo, step_button


class WayBack(Demo):
    """The slopes in a formula's graph after some steps back. It keeps the `graph` and `slopes`."""

    def __init__(self) -> None:
        alt = (
            "Three steps back through the graph of xw(xw + x). The link from v back to u is "
            "marked, and its share of 6 has raised the slope under u from 9 to 15"
        )
        fig, self._ax = board(alt, 2.4, below=0.45)
        formula = widgets.Dropdown(options=list(FORMULAS), description="formula")
        self._step = step = widgets.IntSlider(3, 0, len(Graph().edges), description="step")
        formula.observe(self._start_again, "value")
        back = step_button("Back", step, -1, width="70px")  # so that both fit on the first line
        onward = step_button("Next", step, 1, width="70px")
        super().__init__(fig, [self._ax], formula=formula, step=step, back=back, next=onward)

    def _start_again(self, change: dict) -> None:
        self._step.value, self._step.max = 0, len(Graph(change["new"]).edges)

    def update(self, formula: str, step: int) -> str:
        self.graph = Graph(formula)
        self.slopes = dict.fromkeys(self.graph.nodes, 0.0) | {"f": 1.0}
        words, marked = "Every slope starts at 0, except the slope of f in itself, which is 1.", []
        for edge, after in list(self.graph.walk())[:step]:
            old, new = short(self.slopes[edge.source]), short(after[edge.source])
            share = f"{short(after[edge.target])} × {short(edge.local_slope)}"
            words = f"{edge.target} sends {share} to {edge.source}, "
            words += f"whose slope goes from {old} to {new}."
            self.slopes, marked = after, [edge]
        if step == len(self.graph.edges):
            words += " Done."
        for artist in [*self._ax.texts, *self._ax.patches]:
            artist.remove()
        self.graph.draw(self._ax, self.slopes, marked=marked)
        self._ax.text(3.5, -0.22, words, size=11, **CENTRED)
        return words
