"""What every demo shares: controls above a picture that redraws when one of them moves."""

import io
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
import traitlets
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from PIL import Image

from ..plots import Picture

VIEW = "application/vnd.jupyter.widget-view+json"


def text_above(ax: Axes) -> Text:
    """Return a blank text above a panel. Unlike a title, it can be redrawn alone."""
    return ax.text(0.5, 1.04, "", ha="center", transform=ax.transAxes)


def text_panel(ax: Axes, **style: Any) -> Text:
    """Give a whole panel to a blank text, for a table."""
    ax.set_axis_off()
    return ax.text(0, 0.5, "", va="center", family="monospace", **style)


def step_button(name: str, slider: widgets.IntSlider, by: int, **layout: str) -> widgets.Button:
    """Return a button that moves a slider."""
    button = widgets.Button(description=name, layout=layout)
    button.on_click(lambda _: slider.set_trait("value", slider.value + by))
    return button


class Reading(anywidget.AnyWidget):
    """A demo's result as text, which a screen reader announces. It also names the controls."""

    _esm = Path(__file__).with_name("reading.js").read_text("utf-8")
    _css = Path(__file__).with_name("reading.css").read_text("utf-8")
    alt = traitlets.Unicode().tag(sync=True)
    text = traitlets.Unicode().tag(sync=True)


class Demo:
    """A subclass builds its figure once, then calls `__init__`, and implements `update`.

    Only the `moving` artists are drawn again, over a saved picture of the rest, which is what
    keeps a slider immediate. A whole Axes may move, at a price, if its ticks have to change.
    """

    def __init__(self, figure: Picture, moving: list[Artist], **controls: widgets.Widget) -> None:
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
        self.reading = Reading(alt=figure.get_label())
        self.widget = widgets.VBox([row, self.image, self.reading])
        row.add_class("nn-controls")
        self.widget.add_class("nn-demo")
        self.redraw()

    def update(self, *args: Any, **values: Any) -> str:
        """Set the moving artists from the controls' values, and return the result in words."""
        raise NotImplementedError

    def redraw(self, _: object = None) -> None:
        """Bring the picture up to date with the controls."""
        result = self.update(**{name: control.value for name, control in self._inputs.items()})
        self.reading.text = self.figure.details = result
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
        # Only anywidget offers a view in every version of ipywidgets, with what Colab needs.
        view: Any = self.reading._repr_mimebundle_()
        view[0][VIEW]["model_id"] = self.widget.model_id
        data, metadata = self.figure.output(bytes(self.image.value), demo=True)
        return view[0] | data, view[1] | metadata
