"""The heat map: a table of shaded cells with words in them."""

from collections.abc import Mapping, Sequence
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import Colormap

from . import arrange
from .style import GREY, INK, LOW_TO_HIGH, SMALL_FONT, WIDTH, Look, axes, styled

ROW = 0.19  # inches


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
    ax: Axes | None = None,
) -> Axes:
    """Draw `texts` on cells that `shades` colour. A cell is centred on its column and row number.

    Parameters
    ----------
    short
        What the cells show where `texts` do not fit; by default nothing.
    limits
        The shades at the two ends of `colours`.
    cell_width, least_width
        In inches: the widest cell, and the narrowest figure.
    groups
        Rows that belong together. Each run of them is ruled off, and named on the right.
    key
        The legend under the table: a patch or a line for each label.
    """
    rows, columns = list(shades.index), list(shades.columns)
    runs = arrange.runs(rows, groups or {})
    margin = arrange.row_width(rows) + 0.2
    if runs:
        margin += max(arrange.text_width(arrange.wrapped(name, 14)) for name, _, _ in runs) / 72
    width = float(np.clip(margin + cell_width * len(columns), least_width, WIDTH))
    room = 72 * (width - margin) / len(columns)
    named = columns if room > SMALL_FONT else []

    height = arrange.row_height(rows, ROW) * len(rows) + arrange.column_height(named, room)
    key_columns = _key_columns(list(key or ()), width)
    height += 0.15 * ceil(len(key or ()) / key_columns) + 0.2
    ax = axes(ax, width, height)
    y, x = (np.arange(size + 1) - 0.5 for size in shades.shape)
    low, high = limits
    ax.pcolormesh(x, y, shades, cmap=colours, vmin=low, vmax=high, ec="white", lw=0.6 * (room > 4))

    widest = max(arrange.text_width(text, SMALL_FONT) for text in set(texts.to_numpy().flat))
    if widest >= room - 0.5:
        texts = pd.DataFrame() if short is None else short
    for (row, column), text in np.ndenumerate(texts):
        if text:
            cell = ax.text(column, row, text, ha="center", va="center", size=SMALL_FONT, color=INK)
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
        ax.legend(key.values(), key, fontsize=SMALL_FONT, columnspacing=1.2, **below)
    return ax


def _key_columns(labels: Sequence[str], width: float) -> int:
    widest = max((arrange.text_width(label, SMALL_FONT) for label in labels), default=0)
    return max(int(72 * width // (widest + 30)), 1)
