"""Planning a study."""

from itertools import cycle

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ..errors import DataError, require_probability
from ..words import count, percent
from .style import GREY, MARKERS, PALETTE, axes, styled


@styled
def power(table: pd.DataFrame, *, target: float = 0.8, ax: Axes | None = None) -> Axes:
    """Power against the number of assessors, with a line for each number of replicates.

    `table` comes from `power.profile` or `power.paired`. Bars span one Monte Carlo standard error
    either way, and the dashed line is `target`.
    """
    require_probability(target, "target")
    columns = getattr(table, "columns", ())
    if not {"power", "se"} <= set(columns) or table.index.names != ["assessors", "replicates"]:
        raise DataError("Pass the whole table from sk.power.profile or sk.power.paired.")
    ax = axes(ax, 5, 3)
    groups = (100 * table.sort_index()).groupby(level="replicates")
    lines = []
    for (replicates, rows), colour, marker in zip(groups, cycle(PALETTE), cycle(MARKERS)):
        x, y = rows.index.get_level_values("assessors"), rows["power"]
        ax.vlines(x, y - rows["se"], y + rows["se"], colour, lw=0.8)
        label = count(replicates, "replicate")
        lines += ax.plot(x, y, color=colour, marker=marker, label=label, clip_on=False)
    goal = ax.axhline(100 * target, color=GREY, ls="--", lw=0.8, label=f"Target {percent(target)}")
    ax.set(xlabel="Assessors", ylabel="Power (%)", ylim=(0, 100))
    panels = table.index.unique("assessors")
    if len(panels) <= 10:
        ax.set_xticks(panels)
    else:
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.legend(handles=[*lines[::-1], goal], loc="upper left", bbox_to_anchor=(1, 1))
    return ax
