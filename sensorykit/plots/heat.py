"""The heat map: a table of shaded cells with words in them."""

from collections.abc import Mapping, Sequence
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.colors import Colormap
from matplotlib.patches import Patch, Rectangle

from ..messages import message
from . import arrange
from .style import GREY, INK, LOW_TO_HIGH, Look, axes, literal, sizes, styled

ROW = 0.17  # inches
HATCHED: Look = {"facecolor": "#f4f4f4", "edgecolor": "#cccccc", "hatch": "////", "linewidth": 0}


@styled
def heat_map(
    shades: pd.DataFrame,
    texts: pd.DataFrame,
    *,
    short: pd.DataFrame | None = None,
    limits: tuple[float, float] = (0, 1),
    colours: Colormap = LOW_TO_HIGH,
    cell_width: float = 0.85,
    least_width: float = 3.6,
    groups: Mapping[str, Sequence[str]] | None = None,
    key: Mapping[str, Artist] | None = None,
    not_compared: pd.DataFrame | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a table of shaded cells with text in them.

    Parameters
    ----------
    shades : pandas.DataFrame
        The numbers that colour the cells. Its labels name the rows and columns.
    texts : pandas.DataFrame
        What each cell says.
    short : pandas.DataFrame, optional
        What the cells say where `texts` do not fit; by default nothing.
    limits : tuple of two floats, default (0, 1)
        The shades at the two ends of `colours`.
    colours : matplotlib.colors.Colormap, optional
        By default from blue through white to orange.
    cell_width, least_width : float, optional
        In inches: the widest cell, and the narrowest figure.
    groups : dict, optional
        Rows that belong together. Each run of them is ruled off, and named on the right.
    key : dict, optional
        The legend under the table: a patch or a line for each label.
    not_compared : pandas.DataFrame, optional
        True for a cell whose comparison could not be made. It is hatched.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        A cell is centred on its column and row number.

    Examples
    --------
    >>> import sensorykit as sk
    >>> import pandas as pd
    >>> shades = pd.DataFrame({"A": [0.2, 0.9], "B": [0.5, 0.1]}, ["Sweet", "Sour"])
    >>> ax = sk.plots.heat_map(shades, shades.map(sk.words.whole_percent))
    """
    font = sizes().small_font
    hatched = np.argwhere([[]] if not_compared is None else not_compared)
    if len(hatched):
        key = {**(key or {}), message("Not compared"): Patch(**HATCHED)}
    rows, columns = list(shades.index), list(shades.columns)
    runs = arrange.runs(rows, groups or {})
    margin = arrange.row_width(rows) + 0.2
    if runs:
        margin += max(arrange.text_width(arrange.wrapped(name, 14)) for name, _, _ in runs) / 72
    width = float(np.clip(margin + cell_width * len(columns), least_width, sizes().width))
    room = 72 * (width - margin) / len(columns)
    named = columns if room > font else []

    height = arrange.row_height(rows, ROW) * len(rows) + arrange.column_height(named, room)
    key_columns = _key_columns(list(key or ()), width)
    height += 0.15 * ceil(len(key or ()) / key_columns) + 0.2
    ax = axes(ax, width, height)
    y, x = (np.arange(size + 1) - 0.5 for size in shades.shape)
    low, high = limits
    ax.pcolormesh(x, y, shades, cmap=colours, vmin=low, vmax=high, ec="white", lw=0.6 * (room > 4))

    if len(hatched):
        cells = [Rectangle((column - 0.48, row - 0.46), 0.96, 0.92) for row, column in hatched]
        ax.add_collection(PatchCollection(cells, **HATCHED), autolim=False)

    texts = texts.map(literal)
    if max(arrange.text_width(text, font) for text in set(texts.to_numpy().flat)) >= room - 0.5:
        texts = pd.DataFrame() if short is None else short.map(literal)
    for (row, column), text in np.ndenumerate(texts):
        if text:
            cell = ax.text(column, row, text, ha="center", va="center", size=font, color=INK)
            cell.set_in_layout(False)
    for name, first, last in runs:
        if first:
            ax.axhline(first - 0.5, color=INK, lw=0.9)
        beside, label = ax.get_yaxis_transform(), arrange.wrapped(name, 14)
        ax.text(1.01, (first + last) / 2, label, transform=beside, va="center", color=GREY)

    ax.xaxis.tick_top()
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    arrange.row_labels(ax, rows)
    arrange.column_labels(ax, named, width - margin)
    if key:
        below: Look = {"loc": "upper right", "bbox_to_anchor": (1, 0), "ncols": key_columns}
        ax.legend(key.values(), map(literal, key), fontsize=font, columnspacing=1.2, **below)
    return ax


def _key_columns(labels: Sequence[str], width: float) -> int:
    font = sizes().small_font
    widest = max((arrange.text_width(literal(label), font) for label in labels), default=0)
    return max(int(72 * width // (widest + 30)), 1)
