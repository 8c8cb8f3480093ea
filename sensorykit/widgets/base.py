"""What every widget shares: controls, a picture on a bare figure, and a form that prints."""

import base64
import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from typing import Any

import ipywidgets as ui
from IPython import get_ipython
from IPython.display import DisplayHandle, display
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from ..plots.style import GREY, RED, WIDTH, axes, styled
from ..words import NO_MATHS

DPI = 150
SCREEN_DPI = 115  # a little larger than on paper
PROBLEM = f"border-left: 4px solid {RED}; padding: 6px 10px; margin: 6px 0"
# Controls need a running kernel. In a reopened notebook, JupyterLab puts "Error displaying widget:
# model not found" in their place, as the only text of an element. This rule puts advice there.
_NO_CONTROLS = ".jp-OutputArea:has(.sensorykit-demo) .jp-OutputArea-output.jupyter-widgets"
WHEN_REOPENED = f"""<style class="sensorykit-demo">
{_NO_CONTROLS}:not(:has(*)) {{ font-size: 0 }}
{_NO_CONTROLS}:not(:has(*))::after {{
  content: "To get the controls back, choose Run All Cells from the Run menu.";
  font-size: var(--jp-content-font-size1); font-style: italic;
}}
</style>"""


def blank_figure(height: float) -> Figure:
    """A figure that pyplot does not know about, so that no notebook shows it a second time.

    Fixed margins keep the axes still under a moving slider, and halve the time to draw.
    """
    figure = Figure(figsize=(WIDTH, height), dpi=DPI)
    figure.set_layout_engine("none")
    figure.subplots_adjust(0.085, 0.44 / height, 0.98, 1 - 0.25 / height, wspace=0.25)
    return figure


def side_by_side(figure: Figure, *widths: float, **options: Any) -> list[Axes]:
    """A row of axes in the kit's style."""
    row = figure.subplots(1, len(widths), width_ratios=widths, squeeze=False, **options)[0]
    return [axes(ax) for ax in row]


def picture() -> ui.Image:
    layout = {"width": f"{WIDTH * SCREEN_DPI:.0f}px", "max_width": "100%"}
    return ui.Image(format="png", layout=layout)


@styled
def as_png(figure: Figure) -> bytes:
    file = io.BytesIO()
    # Unlike savefig, this draws only once.
    FigureCanvasAgg(figure).print_png(file, pil_kwargs={"compress_level": 1})
    return file.getvalue()


def as_typed(text: str, style: str = "") -> str:
    """HTML in which nothing is read as markup or mathematics."""
    return (
        f"<div {NO_MATHS} "
        f'style="white-space: pre-wrap; line-height: 1.45; {style}">{escape(text)}</div>'
    )


@contextmanager
def logged(log: ui.Output) -> Iterator[None]:
    """Show progress bars in `log` while they run. Only warnings, or a failure, stay behind."""
    if get_ipython() is None:  # in a script they belong in the terminal
        yield
        return
    log.clear_output()
    with log, warnings.catch_warnings(record=True) as raised:
        yield
        log.clear_output()
        for message in dict.fromkeys(str(w.message) for w in raised if w.category is UserWarning):
            print(message)


def labelled(label: str) -> dict[str, Any]:
    """The keywords that line a control up with the others."""
    layout = {"width": "520px", "max_width": "98%"}
    return {"description": label, "style": {"description_width": "210px"}, "layout": layout}


def slider(label: str, value: float, low: float, high: float, step: float) -> ui.ValueWidget:
    """A slider over whole numbers if `step` is one, and otherwise over tenths."""
    settings = {"value": value, "min": low, "max": high, "step": step, **labelled(label)}
    if isinstance(step, int):
        return ui.IntSlider(**settings)
    return ui.FloatSlider(readout_format=".1f", **settings)


class Demo(ui.VBox):
    """Controls above a one-line reading and a picture, which follow every move.

    Parameters
    ----------
    draw : callable
        ``draw(figure, **values)`` fills a blank figure from the controls' values, and returns the
        reading.
    **controls : ipywidgets.ValueWidget
        The controls, each under the name of an argument of `draw`.

    Attributes
    ----------
    controls
        By name. ``demo.controls["trials"].value = 200`` moves one from code.
    figure, reading
        What is on show now.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.widgets.dprime().controls["dprime"].value
    1.0
    """

    def __init__(self, draw: Callable[..., str], **controls: ui.ValueWidget) -> None:
        super().__init__(list(controls.values()))
        self.controls, self._draw = controls, styled(draw)
        # The picture is an ordinary output, updated in place, and no part of the widget. So a
        # saved or printed notebook has it as it was last seen.
        self._output = DisplayHandle()
        self._shown = False
        for control in controls.values():
            control.observe(self._redraw, "value")
        self._redraw()

    def _redraw(self, _: object = None) -> None:
        self.figure = blank_figure(2.6)
        values = {name: control.value for name, control in self.controls.items()}
        self.reading = self._draw(self.figure, **values)
        settings = "Settings: " + "; ".join(map(_setting, self.controls.values()))
        png = base64.b64encode(as_png(self.figure)).decode()
        width, height = (self.figure.get_size_inches() * SCREEN_DPI).round()
        html = (
            as_typed(self.reading, "font-weight: bold")
            + f'<img src="data:image/png;base64,{png}" width="{width:.0f}" height="{height:.0f}" '
            f'alt="{escape(self.reading)}">' + as_typed(settings, f"color: {GREY}")
        )
        self._view = {"text/html": html, "text/plain": f"{self.reading}\n{settings}"}
        if self._shown:
            self._output.update(self._view, raw=True)

    def _ipython_display_(self) -> None:
        screen_only = {"sensorykit": {"screen_only": True}}
        display(self._repr_mimebundle_(), raw=True, metadata=screen_only)
        display({"text/html": WHEN_REOPENED, "text/plain": ""}, raw=True, metadata=screen_only)
        self._output.display(self._view, raw=True)
        self._shown = True

    def __repr__(self) -> str:
        return "Run this cell to get its controls."


def _setting(control: ui.ValueWidget) -> str:
    value = getattr(control, "label", None) or format(control.value, "g")
    return f"{control.description} = {value}"
