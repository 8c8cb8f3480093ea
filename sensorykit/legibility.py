"""Keeping the text of a large figure readable once the figure is scaled to the page.

A notebook's kernel calls this. It is outside `render`, which is slow to import.
"""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median_low
from typing import TYPE_CHECKING

from .show import as_svg

if TYPE_CHECKING:
    import matplotlib.figure

    from .render.nodes import Figure

SMALLEST = 7  # points
ROOM = (6.6, 8.2)  # the inches that a figure has on any paper


def as_legible_svg(figure: "matplotlib.figure.Figure") -> str | None:
    """A figure as SVG, laid out again on a smaller canvas if scaling would make its text tiny.

    It stays as it is if more of its labels would then run into each other.
    """
    if not figure.axes:
        return None
    svg, scale = as_svg(figure), _scale(*figure.get_size_inches())
    share = max(scale, scale * _text_size(svg) / SMALLEST)
    if share >= 1:
        return svg
    before = _collisions(figure)
    with _smaller(figure, share):
        return as_svg(figure) if _collisions(figure) <= before else svg


def warn_if_small(figure: "Figure") -> None:
    """Say so if scaling a drawing to the page takes its text well below `SMALLEST`."""
    picture = figure.picture
    scale = _scale(picture.width / 72, picture.height / 72)
    if picture.suffix != "svg" or scale > 0.9:
        return
    if (size := scale * _text_size(picture.data.decode())) < SMALLEST - 0.5:
        name = f"Figure {figure.number}" if figure.number else "A figure"
        warnings.warn(
            f"{name} is larger than the page, so its text is printed at {size:.0f} pt. "
            f"Keep it within {ROOM[0]} by {ROOM[1]} inches.",
            stacklevel=2,
        )


def _scale(width: float, height: float) -> float:
    return min(1, ROOM[0] / width, ROOM[1] / height)


def _text_size(svg: str) -> float:
    """The usual size of a drawing's text, which leaves out exponents and titles."""
    sizes = re.findall(r"<text [^>]*font(?:-size)?: (?:\w+ )*?([\d.]+)px", svg)
    return median_low(map(float, sizes)) if sizes else float("inf")


def _collisions(figure: "matplotlib.figure.Figure") -> int:
    """How many pairs of labels overlap, among titles, ticks, annotations and legends."""
    figure.draw_without_rendering()
    labels: list = [*figure.texts, *figure.legends]
    for ax in figure.axes:
        labels += [ax.title, *ax.texts, ax.get_legend()]
        for axis in (ax.xaxis, ax.yaxis) if ax.axison else ():
            low, high = sorted(axis.get_view_interval())
            ticks = [tick for tick in axis.get_major_ticks() if low <= tick.get_loc() <= high]
            labels += [axis.label, *(tick.label1 for tick in ticks)]
    boxes = [label.get_window_extent() for label in labels if label and label.get_visible()]
    boxes = [box for box in boxes if box.width and box.height]
    return sum(box.count_overlaps(boxes[:n]) for n, box in enumerate(boxes))


@contextmanager
def _smaller(figure: "matplotlib.figure.Figure", share: float) -> Iterator[None]:
    """The figure at a share of its size. Later cells, which may save it, find it as it was."""
    size, margins = figure.get_size_inches(), vars(figure.subplotpars).copy()
    engine = figure.get_layout_engine()
    by_hand = engine is None or engine.adjust_compatible
    figure.set_size_inches(tuple(share * size), forward=False)
    try:
        if by_hand and not figure.legends:  # a tight layout leaves no room for these
            with warnings.catch_warnings(action="ignore"):
                figure.tight_layout()
        yield
    finally:
        figure.set_size_inches(tuple(size), forward=False)
        if by_hand:
            figure.subplots_adjust(**margins)
            figure.set_layout_engine(engine)
