"""What the plots of paired comparisons share: a row for each label, along an axis of d-prime."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from numpy.typing import ArrayLike

from ..messages import joined, message
from ..study.wishes import NO_RESULT, PRINTED, STRONGER, WEAKER
from . import arrange
from .style import GREY, LOW_TO_HIGH, axes, literal, sizes

FRAME, LEAST_ROW = 0.85, 0.135  # inches: the title with the x axis, and a row that can be read
_LETTER, _LEAST_WIDTH = 0.06, 1.6  # inches: a letter, and a plot with its words
FARTHEST = 8  # an axis does not stretch for a limit beyond this d-prime
VERDICT_MARKS = {STRONGER: "▲", WEAKER: "▼"}
VERDICT_TINTS = {STRONGER: to_hex(LOW_TO_HIGH(0.58)), WEAKER: to_hex(LOW_TO_HIGH(0.42))}


def most_rows() -> int:
    """How many labelled rows fit on the page or the slide."""
    return int((sizes().max_height - FRAME) / LEAST_ROW)


def rows(ax: Axes | None, labels: list[str], title: str, least: float = 0.22) -> Axes:
    """Axes with a row for each label, and with no labels where there are too many to read."""
    room = sizes()
    height = FRAME + arrange.row_height(labels, least) * max(len(labels), 3)
    if room.medium == "slide":
        height *= 1.5
    ax = axes(ax, None, height if len(labels) <= most_rows() else 3)
    if len(labels) <= most_rows():
        arrange.row_labels(ax, labels)
    else:
        label = literal(message("All {n}, in order", n=len(labels)))
        ax.set(yticks=[], ylim=(len(labels) - 0.5, -0.5), ylabel=label)
    ax.set_title(arrange.wrapped(title, max(int(13 * arrange.inches(ax)), 16)))
    return ax


def dprime_axis(ax: Axes, values: ArrayLike, label: str) -> None:
    """Fix the x axis around 0 and the finite values, with room for arrows beyond them."""
    finite = np.array(values)[np.isfinite(values)]
    left, right = finite.min(initial=-0.5), finite.max(initial=0.5)
    ax.set_xlim(left - 0.15 * (right - left), right + 0.15 * (right - left))
    ax.set_xlabel(literal(label))
    ax.axvline(0, color=GREY, lw=0.8, zorder=0)


def points(
    ax: Axes,
    x: pd.Series,
    colour: str | Sequence[str],
    shift: float = 0,
    size: float = 22,
    **style: Any,
) -> None:
    """A point a row; an arrow to the edge if it is infinite, and words if it is missing."""
    places, tints = np.arange(len(x)) + shift, np.broadcast_to(colour, len(x))
    finite = np.isfinite(x.to_numpy())
    ax.scatter(x[finite], places[finite], size, tints[finite], zorder=3, **style)
    for row, value, tint in zip(places[~finite], x[~finite], tints[~finite], strict=True):
        if np.isinf(value):
            edge, across = float(value > 0), ax.get_yaxis_transform()
            arrow = {"arrowstyle": "-|>", "color": tint, "lw": 1.3, "shrinkA": 0, "shrinkB": 0}
            ax.annotate("", (edge, row), (abs(edge - 0.09), row), across, arrowprops=arrow)
        elif shift >= 0 and len(x) <= most_rows():
            not_compared(ax, round(row))


def intervals(ax: Axes, table: pd.DataFrame, colours: Sequence[str], label: str) -> None:
    """Each row's dprime, from lower to upper, in a band with its word if it has a verdict."""
    ends = table[["lower", "upper"]]
    visible = ends.clip(-FARTHEST, FARTHEST)[np.isfinite(ends)]
    dprime_axis(ax, [table["dprime"], *visible.T.to_numpy()], label)
    _tint_verdicts(ax, table["verdict"], list(table["word"]))
    left, right = ax.get_xlim()
    for row, (lower, upper) in enumerate(ends.to_numpy()):
        ax.hlines(row, max(lower, left), min(upper, right), colours[row], lw=1.3)
        for beyond, edge, arrow in ((lower < left, left, "<"), (upper > right, right, ">")):
            if beyond and np.isfinite(table["dprime"].iloc[row]):
                ax.plot(edge, row, arrow, color=colours[row], ms=3.5, clip_on=False)
    points(ax, table["dprime"], colours)


def not_compared(ax: Axes, row: int) -> None:
    """Say so in a row that has no result."""
    text, across = literal(PRINTED[NO_RESULT]), ax.get_yaxis_transform()
    ax.text(0.02, row, text, size=sizes().small_font, va="center", transform=across)


def legend(ax: Axes) -> None:
    """A legend on the right, if anything has a label."""
    if ax.get_legend_handles_labels()[0]:
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1), handletextpad=0.4, borderpad=0.2)


def _tint_verdicts(ax: Axes, verdicts: pd.Series, words: list[str]) -> None:
    """A band along each row with a verdict. The margin gets its mark, and its word if it fits."""
    longest = max((len(label.get_text()) for label in ax.get_yticklabels()), default=0)
    has_room = arrange.inches(ax) - _LETTER * longest > _LEAST_WIDTH
    for row, (verdict, word) in enumerate(zip(verdicts, words, strict=True)):
        if verdict in VERDICT_MARKS:
            ax.axhspan(row - 0.5, row + 0.5, color=VERDICT_TINTS[verdict], lw=0, zorder=-1)
            text = literal(joined([VERDICT_MARKS[verdict], word if has_room else ""]))
            across = ax.get_yaxis_transform()
            ax.text(1.02, row, text, size=sizes().small_font, va="center", transform=across)
