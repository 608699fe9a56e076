"""A sheet of small pictures that a demo can redraw quickly."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..figures.hidden_layer import colour_limit
from ..plots import draw_tiles


class Tiles:
    """A sheet of `count` pictures, 20 x 20, whose contents can change without a new layout."""

    def __init__(self, ax: Axes, count: int, columns: int, **style: Any) -> None:
        self.image = draw_tiles(ax, np.arange(count * 400).reshape(count, 400), columns, **style)
        self._places = self.image.get_array().astype(float)  # masked in the gaps between tiles

    def show(self, rows: np.ndarray) -> None:
        pixels = rows.ravel()[self._places.filled(0).astype(int)]
        self.image.set_data(np.ma.array(pixels, mask=self._places.mask))

    def show_weights(self, weights: np.ndarray) -> str:
        """Show signed numbers, and return a caption that gives their scale."""
        limit = max(colour_limit(weights), 0.25)  # so that weights which have withered look faint
        self.show(weights)
        self.image.set_clim(-limit, limit)
        return f"blue −{limit:.3g}, red +{limit:.3g}"
