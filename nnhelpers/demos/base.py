"""What every demo shares: controls above a picture that redraws when one of them moves."""

import io
from typing import Any

import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image


class Demo:
    """A subclass builds its figure once, then calls `__init__`, and implements `update`.

    Only the `moving` artists are drawn again, over a saved picture of the rest, which is what
    keeps a slider immediate. A whole Axes may move, at a price, if its ticks have to change.
    """

    def __init__(self, figure: Figure, moving: list[Artist], **controls: widgets.Widget) -> None:
        plt.close(figure)
        self.figure, self.moving, self.controls = figure, moving, controls
        self._inputs = {name: c for name, c in controls.items() if c.has_trait("value")}
        self._canvas = FigureCanvasAgg(figure)
        self._background: Any = None
        self.image = widgets.Image(format="png", layout={"max_width": "100%"})
        self.image.layout.width = f"{figure.bbox.width:.0f}px"
        for control in self._inputs.values():
            if hasattr(control.style, "description_width"):
                control.style.description_width = "initial"
            control.observe(self.redraw, "value")
        row = widgets.HBox(list(controls.values()), layout={"flex_flow": "row wrap"})
        self.widget = widgets.VBox([row, self.image])
        self.redraw()

    def update(self, *args: Any, **values: Any) -> None:
        """Compute from the controls' values, given by name, and set the moving artists."""
        raise NotImplementedError

    def redraw(self, _: object = None) -> None:
        """Bring the picture up to date with the controls."""
        self.update(**{name: control.value for name, control in self._inputs.items()})
        if self._background is None:
            self._save_background()
        self._canvas.restore_region(self._background)
        for artist in self.moving:
            self.figure.draw_artist(artist)
        png = io.BytesIO()
        pixels = Image.fromarray(np.asarray(self._canvas.buffer_rgba())).convert("RGB")
        pixels.save(png, "png", compress_level=1)
        self.image.value = png.getvalue()

    def _save_background(self) -> None:
        self.figure.draw_without_rendering()  # lay it out with everything in place, once
        self.figure.set_layout_engine("none")
        shown = [artist for artist in self.moving if artist.get_visible()]
        for artist in shown:
            artist.set_visible(False)
        self._canvas.draw()
        self._background = self._canvas.copy_from_bbox(self.figure.bbox)
        for artist in shown:
            artist.set_visible(True)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict, dict]:
        """Offer the live widget, and a still picture for readers who have no kernel."""
        alt = self.figure.get_label()
        still = {"image/png": bytes(self.image.value), "text/plain": alt}
        return self.widget._repr_mimebundle_() | still, {"image/png": {"alt": alt}}
