"""Lesson 01: a digit is a pattern across the whole hidden layer."""

import ipywidgets as widgets
import numpy as np

from ..network import forward, layer_sizes, predict
from ..plots import BLUE, INK, ORANGE, SKY, figure
from ..readers.digits import load_digits, load_pretrained
from ..validation import as_thetas
from .base import Demo


class Activations(Demo):
    """Every activation of a digit network with one hidden layer, the pretrained one by default.

    It keeps the chosen `row` of X, its `hidden` and `outputs` activations, the `answer`, and
    `typical`: the hidden activations averaged over all examples of the chosen digit.
    """

    def __init__(self, thetas: list[np.ndarray] | None = None) -> None:
        thetas = load_pretrained() if thetas is None else as_thetas(thetas)
        sizes = layer_sizes(thetas)
        if len(sizes) != 3 or (sizes[0], sizes[-1]) != (400, 10):
            raise ValueError(
                f"This demo draws 400 inputs, one hidden layer and 10 outputs, not {sizes}."
            )
        X, self._y = load_digits()
        self._layers, self._answers = forward(thetas, X), predict(thetas, X)

        alt = "A digit turns on about half of the hidden units, and they turn on one output"
        fig, (pixels, hidden, outputs) = figure(alt, 1, 3, (7, 2.7), width_ratios=[1, 2, 1.25])
        self._picture = pixels.imshow(np.zeros((20, 20)), INK, vmin=0, vmax=1)
        pixels.set_axis_off()
        pixels.set_anchor("N")
        pixels.set_title("input $a^{(1)}$", size=11)
        self._caption = pixels.text(9.5, 21, "", ha="center", va="top", linespacing=1.4)
        units = range(sizes[1])
        self._hidden_bars = hidden.bar(units, 0, color=SKY, label="this example")
        (self._typical,) = hidden.plot([], [], "k_", markersize=6, mew=2, label="digit's average")
        hidden.set(xlabel="hidden unit", ylabel="activation", ylim=(0, 1.03), yticks=[0, 0.5, 1])
        hidden.set_title("hidden $a^{(2)}$", size=11)
        self._output_bars = outputs.bar(range(10), 0)
        outputs.set(xlabel="digit", xticks=range(10), ylim=(0, 1.03), yticks=[0, 0.5, 1])
        outputs.set_title("output $a^{(3)} = h$", size=11)
        fig.legend(loc="outside lower center", ncols=2, frameon=False)

        bars = [*self._hidden_bars, *self._output_bars]
        super().__init__(
            fig,
            [self._picture, self._caption, *bars, self._typical],
            digit=widgets.IntSlider(3, 0, 9, description="digit"),
            example=widgets.IntSlider(0, 0, 499, description="example"),
        )

    def update(self, digit: int, example: int) -> str:
        rows = np.flatnonzero(self._y == digit)
        self.row = int(rows[example])
        pixels, self.hidden, self.outputs = (a[self.row] for a in self._layers)
        self.typical = self._layers[1][rows].mean(axis=0)
        self.answer = int(self._answers[self.row])

        self._picture.set_data(pixels.reshape(20, 20))
        verdict = "right" if self.answer == digit else "WRONG"
        self._caption.set_text(f"X[{self.row}]\nread as {self.answer}: {verdict}")
        self._typical.set_data(range(len(self.typical)), self.typical)
        for bar, height in zip(self._hidden_bars, self.hidden, strict=True):
            bar.set_height(height)
        for k, bar in enumerate(self._output_bars):
            bar.set(height=self.outputs[k], color=ORANGE if k == self.answer else BLUE)
        return (
            f"Example {example} of the digit {digit} is read as {self.answer}, with an output of "
            f"{self.outputs[self.answer]:.2f}. The hidden units above 0.5 are "
            f"{np.flatnonzero(self.hidden > 0.5).tolist()}."
        )
