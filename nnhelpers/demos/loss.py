"""Lesson 02: squared error goes flat where an output is most wrong; cross-entropy does not."""

import ipywidgets as widgets
import numpy as np

from ..figures.cost import STYLES
from ..network import cross_entropy_from_z, output_error, sigmoid, sigmoid_gradient
from ..plots import BLUE, GREY, SKY, figure
from .base import Demo, text_above

REACH = 8  # z runs from -8 to 8


def losses_and_slopes(z: float, y: int) -> dict[str, tuple[float, float]]:
    """Return each loss of one output, and its slope in z, by name."""
    Z, Y = np.array([z]), np.array([y])
    miss = output_error(sigmoid(Z), Y).item()
    return {
        "squared error": (miss**2 / 2, miss * sigmoid_gradient(Z).item()),
        "cross-entropy": (cross_entropy_from_z(Z, Y), miss),
    }


class Loss(Demo):
    """One output under both losses. It keeps `h`, and the `losses` and `slopes` by name.

    The curves reach only as far as z has been, so that there is something left to predict.
    """

    def __init__(self) -> None:
        self._z = np.linspace(-REACH, REACH, 8 * REACH + 1)  # the slider's positions
        self._lowest = self._highest = 0.0
        self._tables = {y: [losses_and_slopes(z, y) for z in self._z] for y in (0, 1)}

        alt = "Each loss and its slope at one z. Cross-entropy's slope equals the bar for h - y"
        fig, (loss, slope, bars) = figure(alt, 1, 3, (7, 3.3), width_ratios=[3, 3, 2])
        loss.set(ylim=(-0.3, REACH + 0.4), ylabel=r"loss $\ell$")
        slope.set(ylim=(-1.1, 1.1), ylabel=r"slope $d\ell / dz$", yticks=[-1, 0, 1])
        self._curves, self._dots, self._readings = {}, {}, []
        for panel, ax in enumerate((loss, slope)):
            ax.set(xlabel="$z$", xlim=(-REACH - 0.5, REACH + 0.5), xticks=[-REACH, 0, REACH])
            ax.set_title(("the loss", "its slope")[panel], size=10, weight="bold", pad=32)
            self._readings.append(text_above(ax))
            for (name, style), marker in zip(STYLES.items(), "so", strict=True):
                (self._curves[name, panel],) = ax.plot([], [], label=name, **style)
                (self._dots[name, panel],) = ax.plot([], [], marker, c=style["color"], mec="black")
        self._bars = bars.bar(["$h$", "$y$", "$h - y$"], 0, color=[SKY, GREY, BLUE])
        self._heights = [bars.text(i, 1.16, "", ha="center", size=9) for i in range(3)]
        bars.set(ylim=(-1.1, 1.1), yticks=[-1, 0, 1])
        for ax in slope, bars:
            ax.axhline(0, color=GREY, linewidth=0.6)
        key, _ = loss.get_legend_handles_labels()
        fig.legend(handles=key, loc="outside lower center", ncols=2, frameon=False)

        lines = [*self._curves.values(), *self._dots.values()]
        super().__init__(
            fig,
            [*lines, *self._readings, *self._bars, *self._heights],
            z=widgets.FloatSlider(0, min=-REACH, max=REACH, step=0.25, description="z"),
            y=widgets.ToggleButtons(
                options=[0, 1], value=1, description="target y", style={"button_width": "3em"}
            ),
        )

    def update(self, z: float, y: int) -> str:
        here = losses_and_slopes(z, y)
        self.h = sigmoid(np.array(z)).item()
        self.losses = {name: loss for name, (loss, _) in here.items()}
        self.slopes = {name: slope for name, (_, slope) in here.items()}

        self._lowest, self._highest = min(z, self._lowest), max(z, self._highest)
        (seen,) = np.nonzero((self._lowest <= self._z) & (self._z <= self._highest))
        for (name, panel), curve in self._curves.items():
            curve.set_data(self._z[seen], [self._tables[y][i][name][panel] for i in seen])
            self._dots[name, panel].set_data([z], [here[name][panel]])
        for reading, values in zip(self._readings, (self.losses, self.slopes), strict=True):
            reading.set_text("\n".join(f"{name} {value:z.3f}" for name, value in values.items()))
        heights = self.h, y, self.h - y
        for bar, label, height in zip(self._bars, self._heights, heights, strict=True):
            bar.set_height(height)
            label.set_text(f"{height:z.2f}")
        both = [f"{name} is {J:.3f}, with slope {slope:z.3f}" for name, (J, slope) in here.items()]
        return f"At h = {self.h:.3f} and y = {y}, {'; '.join(both)}."
