"""Lesson 03: lambda shrinks the weights, and small weights make a smooth boundary."""

from functools import cache

import ipywidgets as widgets
import numpy as np
from matplotlib.ticker import NullLocator, PercentFormatter

from ..figures.diagram import draw_points
from ..figures.regularization import draw_boundary, draw_fit, noisy_disc, output_map
from ..network import predict, unroll
from ..plots import BLUE, GREY, ORANGE, figure
from ..training import train
from .base import Demo, text_above

LAMBDAS = (0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3)
SMALLEST, LARGEST = 0.01, 1000  # a weight outside these sizes is drawn at the edge


@cache
def fit(lam: float) -> list[np.ndarray]:
    return train(*noisy_disc(), 16, lam, max_iter=400, progress=False).thetas


def weight_sizes(thetas: list[np.ndarray]) -> np.ndarray:
    return np.sort(np.abs(unroll([theta[:, 1:] for theta in thetas])))[::-1]


class Boundary(Demo):
    """A 2-16-1 network fitted to the noisy disc. A lambda's accuracy appears once it is tried.

    For the chosen lambda it keeps the `thetas`, the `sizes` of their weights, largest first,
    and the `training_accuracy` and `new_accuracy`.
    """

    def __init__(self) -> None:
        self._sets = noisy_disc(), noisy_disc(2000, seed=0)
        self._scores = np.full((len(LAMBDAS), 2), np.nan)

        alt = "The boundary and the weights for one lambda, and the accuracy of each one tried"
        fig, (plane, sizes, scores) = figure(alt, 1, 3, (7, 3), width_ratios=[1.7, 1, 1.15])
        self._shading, self._boundary = draw_fit(plane, fit(0))
        points = draw_points(plane, *self._sets[0], 4, ORANGE)
        free = weight_sizes(fit(0)).clip(SMALLEST, LARGEST)
        ranks = np.arange(1, len(free) + 1)
        sizes.semilogy(ranks, free, ":", c=GREY, label="λ = 0")
        (self._weights,) = sizes.plot(ranks, free, ".", color=BLUE, label="chosen λ")
        sizes.set(xlabel="weights, largest first", ylabel="size", ylim=(SMALLEST / 1.5, LARGEST))
        sizes.yaxis.set(major_formatter="{x:g}", minor_locator=NullLocator())
        sizes.legend(frameon=False, fontsize=9, loc="lower center", bbox_to_anchor=(0.5, 0.97))
        self._curves = [
            *scores.plot([], [], "o-", markersize=4, label="training points"),
            *scores.plot([], [], "s--", markersize=4, label="new points"),
        ]
        scores.set(xlabel="λ", ylabel="accuracy", xlim=(-0.4, len(LAMBDAS) - 0.6), ylim=(0.4, 1.02))
        scores.set_xticks([0, 3, 5, 7], [f"{LAMBDAS[i]:g}" for i in (0, 3, 5, 7)], size=9)
        scores.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        scores.legend(frameon=False, fontsize=9, loc="lower center", bbox_to_anchor=(0.5, 0.97))
        self._cursor = scores.axvline(0, color="black", linewidth=1)
        self._reading = text_above(plane)

        marks = [self._weights, self._cursor, *self._curves, self._reading]
        super().__init__(
            fig,
            [self._shading, self._boundary, *points, *marks],
            lam=widgets.SelectionSlider(options=LAMBDAS, description="λ"),
        )

    def update(self, lam: float) -> str:
        chosen = LAMBDAS.index(lam)
        self.thetas = fit(lam)
        self.sizes, h = weight_sizes(self.thetas), output_map(self.thetas)
        self._scores[chosen] = [np.mean(predict(self.thetas, X) == y) for X, y in self._sets]
        self.training_accuracy, self.new_accuracy = self._scores[chosen]

        self._shading.set_data(h)
        contours = draw_boundary(self._shading.axes, h)
        self._boundary.set_paths(contours.get_paths())
        contours.remove()
        self._weights.set_ydata(self.sizes.clip(SMALLEST, LARGEST))
        (tried,) = np.nonzero(np.isfinite(self._scores[:, 0]))
        for curve, scores in zip(self._curves, self._scores[tried].T, strict=True):
            curve.set_data(tried, scores)
        self._cursor.set_xdata([chosen, chosen])
        right = f"training {self.training_accuracy:.0%}, new {self.new_accuracy:.0%}"
        self._reading.set_text(f"λ = {lam:g}\n{right}")
        return f"Accuracy with λ = {lam:g}: {right}. The largest weight is {self.sizes[0]:.2f}."
