"""Figures for lesson 11: a calculation as a graph, with slopes travelling through it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..autodiff import Node, add, log, multiply, sigmoid
from ..plots import BLUE, GREEN, GREY, RED
from .diagram import CENTRED, HALF, ON_WHITE, Point, arrow, between, board, box, short

OPERATIONS: dict[str, Any] = {"{} + {}": add, "{} × {}": multiply, "log {}": log, "g({})": sigmoid}
TOP, BOTTOM = 1.85, 0.6
FORMULAS: dict[str, dict[str, tuple]] = {  # name: place, then a value or an operation and inputs
    "xw(xw + x)": {
        "x": ((0.7, TOP), 3),
        "w": ((0.7, BOTTOM), 2),
        "u": ((2.55, BOTTOM), "{} × {}", "x", "w"),
        "v": ((4.4, TOP), "{} + {}", "u", "x"),
        "f": ((6.25, BOTTOM), "{} × {}", "u", "v"),
    },
    "x⁴, by squaring twice": {
        "x": ((1.2, 1.2), 2),
        "u": ((3.5, 1.2), "{} × {}", "x", "x"),
        "f": ((5.8, 1.2), "{} × {}", "u", "u"),
    },
    "x log x": {
        "x": ((1.2, BOTTOM), 2),
        "u": ((3.5, TOP), "log {}", "x"),
        "f": ((5.8, BOTTOM), "{} × {}", "x", "u"),
    },
    "one unit: log g(wx + b)": {
        "x": ((0.5, TOP), 2),
        "w": ((0.5, BOTTOM), -0.3),
        "b": ((2, TOP), 0.2),
        "u": ((2, BOTTOM), "{} × {}", "w", "x"),
        "z": ((3.5, BOTTOM), "{} + {}", "u", "b"),
        "h": ((5, BOTTOM), "g({})", "z"),
        "f": ((6.5, BOTTOM), "log {}", "h"),
    },
}
FIRST = next(iter(FORMULAS))


@dataclass(frozen=True, eq=False)
class Edge:
    """A link between two named nodes. `lift` keeps apart two links between the same pair."""

    source: str
    target: str
    local_slope: float
    lift: float


class Graph:
    """One of FORMULAS, worked out by the engine: its `nodes`, `labels` and `places` by name."""

    def __init__(self, formula: str = FIRST) -> None:
        self.nodes: dict[str, Node] = {}
        self.labels: dict[str, str] = {}
        self.places: dict[str, Point] = {}
        self.edges: list[Edge] = []
        for name, (place, made, *inputs) in FORMULAS[formula].items():
            node = OPERATIONS[made](*map(self.nodes.get, inputs)) if inputs else Node(made)
            self.nodes[name], self.places[name] = node, place
            self.labels[name] = made.format(*inputs) if inputs else "input"
            lifts = (0.14, -0.14) if len(set(inputs)) < len(inputs) else (0, 0)
            for source, (_, rule), lift in zip(inputs, node.links, lifts, strict=False):
                self.edges.append(Edge(source, name, float(rule(1.0)), lift))

    def walk(self, order: Sequence[str] = ()) -> Iterator[tuple[Edge, dict[str, float]]]:
        """Visit the nodes, newest first by default. Yields each link, and the slopes after it."""
        slopes = dict.fromkeys(self.nodes, 0.0) | {"f": 1.0}
        for name in order or list(self.nodes)[::-1]:
            for edge in (edge for edge in self.edges if edge.target == name):
                slopes[edge.source] += slopes[name] * edge.local_slope
                yield edge, dict(slopes)

    def draw(
        self, ax: Axes, under: dict[str, float], colour: str = RED, marked: Sequence[Edge] = ()
    ) -> None:
        """Draw the graph, with a number under some boxes, and some links marked backwards."""
        for name, (x, y) in self.places.items():
            box(ax, (x, y), color=GREY)
            ax.text(x, y + 0.12, name, style="italic", size=12, **CENTRED)
            ax.text(x, y - 0.14, short(self.nodes[name].value), color=BLUE, **CENTRED)
            ax.text(x, y + HALF + 0.1, self.labels[name], color=GREY, size=9, **CENTRED)
            if name in under:
                ax.text(x, y - 0.42, short(under[name]), color=colour, weight="bold", **CENTRED)
        for edge in self.edges:
            ends = between(self.places[edge.source], self.places[edge.target])
            start, end = ((x, y + edge.lift) for x, y in ends)
            if edge in marked:
                arrow(ax, end, start, RED, linewidth=2.5, mutation_scale=14)
            else:
                arrow(ax, start, end)
            x, y = np.add(start, end) / 2
            ax.text(x, y, f"× {short(edge.local_slope)}", size=9.5, bbox=ON_WHITE, **CENTRED)


def graph() -> Figure:
    """Draw the lesson's example, with its values and local slopes."""
    fig, ax = board(
        "The graph of f = xw(xw + x). The inputs x = 3 and w = 2 feed u = 6; u and x feed v = 9; "
        "u and v feed f = 54. Each of the six arrows carries its local slope",
        2.4,
    )
    Graph().draw(ax, {})
    return fig


def visited(order: str) -> Figure:
    """Draw the slopes that result from visiting the example's nodes in this order."""
    example = Graph()
    *_, (_, slopes) = example.walk(order)
    found = ", ".join(f"{short(slope)} under {name}" for name, slope in slopes.items())
    fig, ax = board(f"The same graph after visiting {', then '.join(order)}: {found}", 2.4)
    example.draw(ax, slopes)
    ax.text(6.9, 2.2, f"visiting {', '.join(order)}", color=RED, ha="right")
    return fig


def rates(**under: float) -> Figure:
    """Draw the example with the slope of each node in x under it."""
    found = ", ".join(f"{short(rate)} for {name}" for name, rate in under.items())
    fig, ax = board(f"The same graph with each node's slope in x, from left to right: {found}", 2.4)
    Graph().draw(ax, under, GREEN)
    ax.text(6.9, 2.2, "each node's slope in x", color=GREEN, ha="right")
    return fig


def copies(row: np.ndarray, slope: np.ndarray) -> Figure:
    """Draw a row being copied into a matrix, and the matrix's slopes added on the way back."""
    fig, ax = board(
        f"Forward, one row of biases is copied into {len(slope)} rows. Backward, the slopes in "
        f"those rows are added down each column, giving {', '.join(map(short, slope.sum(axis=0)))}",
        2.1,
    )

    def table(left: float, top: float, values: np.ndarray, colour: str) -> None:
        for (i, j), value in np.ndenumerate(values):
            cell = {"boxstyle": "square,pad=0.35", "facecolor": "white", "edgecolor": GREY}
            x, y, text = left + 0.45 * j, top - 0.4 * i, f"{short(value):>2}"
            ax.text(x, y, text, color=colour, family="monospace", bbox=cell, **CENTRED)

    middle = 1.3 - 0.2 * (len(slope) - 1)
    halves = (0, BLUE, "forward: copy", row), (3.65, RED, "backward: add", slope.sum(axis=0))
    for left, colour, title, single in halves:
        table(left + 0.35, middle, single[None], colour)
        table(left + 2.4, 1.3, slope if left else np.broadcast_to(row, slope.shape), colour)
        ax.text(left + 1.6, 1.85, title, color=colour, size=11, **CENTRED)
        ax.text(left + 0.57, 0.12, "slope in b" if left else "b", **CENTRED)
        ax.text(left + 2.62, 0.12, "their slopes" if left else "the copies", **CENTRED)
        for i in range(len(slope)):
            ends = (left + 1.08, middle), (left + 2.12, 1.3 - 0.4 * i)
            arrow(ax, *ends, colour, arrowstyle="<|-" if left else "-|>")
    return fig


def one_layer() -> Figure:
    """Draw the graph of one layer of the digit network, with each node's shape."""
    fig, ax = board(
        "One layer as a graph of arrays. X and W feed matmul, b feeds broadcast, both results "
        "feed add, and add feeds sigmoid. Every node but the three inputs has shape (m, 25)",
        2.2,
    )
    nodes = {
        "X": ((0.6, 1.9), "(m, 400)"),
        "W": ((0.6, 1.15), "(400, 25)"),
        "b": ((0.6, 0.4), "(25,)"),
        "matmul": ((2.5, 1.55), "(m, 25)"),
        "broadcast": ((2.5, 0.4), "(m, 25)"),
        "add": ((4.4, 1), "(m, 25)"),
        "sigmoid": ((6.2, 1), "(m, 25)"),
    }
    for name, ((x, y), shape) in nodes.items():
        frame = {"boxstyle": "round,pad=0.35", "facecolor": "white", "edgecolor": GREY}
        ax.text(x, y, f"{name:^9}\n{shape}", family="monospace", bbox=frame, **CENTRED)
    feeds = "matmul", "matmul", "broadcast", "add", "add", "sigmoid"
    for source, target in zip(nodes, feeds, strict=False):
        (x, y), (to_x, to_y) = nodes[source][0], nodes[target][0]
        arrow(ax, (x + 0.44, y), (to_x - 0.44, to_y), linestyle=":" if source == "X" else "-")
    return fig
