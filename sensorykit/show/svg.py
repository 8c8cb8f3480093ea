"""A figure as a vector drawing."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ..common import typefaces

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from matplotlib.transforms import Bbox

_FAMILIES = f"font-family: '{typefaces.TEXT}', '{typefaces.FALLBACK}'"
# A notebook's browser lacks our typeface. It scales another to the same width, or labels are cut.
_SUBSTITUTES = ", Calibri, sans-serif; font-size-adjust: ch-width 0.497"


def as_svg(figure: "Figure") -> str:
    """A figure as SVG. Its text stays text, unless it is in fonts that a reader may not have."""
    import matplotlib

    from ..plots.style import localise_ticks

    def saved(text_as: str) -> str:
        file = io.StringIO()
        with matplotlib.rc_context({"svg.fonttype": text_as, "svg.hashsalt": "sensorykit"}):
            figure.savefig(file, format="svg", dpi=200, bbox_inches=inked)
        return file.getvalue()

    localise_ticks(figure)
    with _laid_out(figure):
        inked = figure.get_tightbbox().padded(0.03)
        svg = saved("none")
        fonts = set(re.findall(r"font-family: '?([^',;\"]+)", svg))
        svg = svg if fonts <= {typefaces.TEXT, typefaces.FALLBACK} else saved("path")
        svg = svg.replace(_FAMILIES, _FAMILIES + _SUBSTITUTES)
        # A narrow web page keeps this part in view.
        return svg.replace("<svg ", f'<svg data-row-labels="{_row_labels(figure, inked):.3f}" ', 1)


def _row_labels(figure: "Figure", inked: "Bbox") -> float:
    """The part of a figure's width that lies left of its axes, if named rows are listed there."""
    from matplotlib.ticker import FixedLocator

    shown = [ax for ax in figure.axes if ax.axison and ax.name == "rectilinear"]
    first = min(shown, key=lambda ax: ax.bbox.x0, default=None)
    if first is None or not isinstance(first.yaxis.get_major_locator(), FixedLocator):
        return 0
    is_named = len(first.get_yticks()) > 0
    return (first.bbox.x0 / figure.dpi - inked.x0) / inked.width if is_named else 0


@contextmanager
def _laid_out(figure: "Figure") -> Iterator[None]:
    """A figure with its layout settled, which spares `savefig` from drawing it twice."""
    from matplotlib.backends.backend_svg import FigureCanvasSVG

    canvas, dpi, engine = figure.canvas, figure.dpi, figure.get_layout_engine()
    try:
        FigureCanvasSVG(figure)  # text is measured as it will be drawn
        figure.set_dpi(72)
        if engine is not None:
            engine.execute(figure)
            figure.set_layout_engine(None)
        yield
    finally:
        figure.set_dpi(dpi)
        figure.set_canvas(canvas)
        if engine is not None:
            figure.set_layout_engine(engine)
