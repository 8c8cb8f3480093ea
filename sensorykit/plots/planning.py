"""Planning a study."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ..errors import DataError, require_probability
from ..messages import plural
from ..words import percent
from .discrimination import protocol_style
from .style import GREY, MARKERS, PALETTE, axes, styled


@styled
def power(table: pd.DataFrame, *, target: float = 0.8, ax: Axes | None = None) -> Axes:
    """Draw power against sample size, with a line for each protocol or number of replicates.

    Parameters
    ----------
    table : pandas.DataFrame
        The result of `sensorykit.power.profile`, `paired` or `discrimination`.
    target : float
        The power that is wanted, drawn as a dashed line.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is made.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with the plot.

    See Also
    --------
    sensorykit.power.panel_size : The smallest panel for a discrimination test.

    Notes
    -----
    For simulated power, the bars span one Monte Carlo standard error either way.

    Examples
    --------
    >>> import sensorykit as sk
    >>> ax = sk.plots.power(sk.power.discrimination(range(10, 101), "tetrad", dprime=1))
    """
    require_probability(target, "target")
    columns = set(getattr(table, "columns", ()))
    levels = getattr(table, "index", pd.Index([])).names
    simulated = {"power", "se"} <= columns and levels == ["assessors", "replicates"]
    if not simulated and not ("power" in columns and levels == ["protocol", "assessors"]):
        raise DataError("Pass the whole table from sk.power.profile, paired or discrimination.")
    ax, panels, lines = axes(ax, 5, 3), table.index.unique("assessors"), []
    if simulated:
        for (replicates, rows), colour, marker in zip(
            (100 * table.sort_index()).groupby(level="replicates"), cycle(PALETTE), cycle(MARKERS)
        ):
            x, y = rows.index.get_level_values("assessors"), rows["power"]
            ax.vlines(x, y - rows["se"], y + rows["se"], colour, lw=0.8)
            label = plural("{n} replicate", "{n} replicates", replicates)
            lines += ax.plot(x, y, color=colour, marker=marker, label=label, clip_on=False)
    else:
        for protocol in table.index.unique("protocol"):
            y, every = 100 * table.loc[protocol, "power"], max(len(panels) // 8, 1)
            lines += ax.plot(y.index, y, markevery=every, clip_on=False, **protocol_style(protocol))
    lines.sort(key=lambda line: np.asarray(line.get_ydata()).mean(), reverse=True)
    goal = ax.axhline(100 * target, color=GREY, ls="--", lw=0.8, label=f"Target {percent(target)}")
    ax.set(xlabel="Assessors", ylabel="Power (%)", ylim=(0, 100))
    if len(panels) <= 10:
        ax.set_xticks(panels)
    else:
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.legend(handles=[*lines, goal], loc="upper left", bbox_to_anchor=(1, 1))
    return ax
