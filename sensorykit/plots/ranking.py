"""The order of the products, from rankings or pairs."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from .. import ranking
from ..errors import DataError, require_choice
from ..messages import message
from ..ranking.results import most_first
from ..ranking.scales import MEAN_RANK
from ..ranking.studies import Comparative
from ..words import percent, whole_percent
from . import arrange
from .style import GREY, PALE, axes, colours, literal, sizes, styled

ROW = 0.3  # inches


@styled
def ranking_scale(
    study: Comparative,
    attribute: str | None = None,
    *,
    alpha: float = 0.05,
    scale: pd.DataFrame | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the products' mean ranks or d′ values, with intervals and letters.

    Parameters
    ----------
    study : Ranking or Pairs
        A ranking test, or paired comparisons among all the products.
    attribute : str, optional
        By default, the first.
    alpha : float, default 0.05
        The significance level of the letters. The intervals have a confidence of 1 − `alpha`.
    scale : pandas.DataFrame, optional
        The result of `sk.ranking.scale` at this `alpha`, if you made it with your own seed, or want
        only some of its rows.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure is made.

    Returns
    -------
    matplotlib.axes.Axes
        A row for each product. The top row has the most of the attribute, and an arrowhead marks
        an interval with no limit.

    Examples
    --------
    >>> import sensorykit as sk
    >>> ax = sk.plots.ranking_scale(sk.simulate.pairs(dprime=[0, 0, 1, 2]))
    """
    attribute = require_choice(attribute or study.attributes[0], study.attributes, "attribute")
    if scale is None:
        scale = ranking.scale(study.select(attribute), alpha=alpha)
    table = most_first(study, scale, attribute)
    if table.empty:
        raise DataError(ranking.verdicts(study.select(attribute))["note"].item())
    labels, rows = list(table.index), np.arange(len(table))
    row = arrange.row_height(labels, ROW if len(labels) <= 10 else 0.18)
    least = 2.8 if sizes().medium == "slide" else 0
    ax = axes(ax, None, max(0.8 + row * len(labels), least))
    shades = [colours(study.products)[label] for label in labels]
    _intervals(ax, table, shades)
    ax.scatter(table["value"], rows, 36, shades, zorder=3, clip_on=False)
    for place, letters in enumerate(table["letters"]):
        ax.text(1.02, place, letters, va="center", transform=ax.get_yaxis_transform())
    arrange.row_labels(ax, labels)
    measure: str
    if table["measure"].iloc[0] == MEAN_RANK:
        ranked = len(study.comparisons(attribute).products)
        ax.set_xlim(0.9, ranked + 0.1)
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
        average, measure = (ranked + 1) / 2, message("Mean rank")
    else:
        average, measure = 0, "d′"
    ax.axvline(average, color=PALE, lw=0.8, zorder=0)
    label = message(
        "{measure} ({direction})", measure=measure, direction=study.direction(attribute)
    )
    if table["lower"].notna().any():
        label = message("{measure}, with {level} interval", measure=label, level=percent(1 - alpha))
    ax.set_xlabel(literal(label))
    if len(study.attributes) > 1:
        ax.set_title(arrange.wrapped(attribute, 60))
    return ax


def _intervals(ax: Axes, table: pd.DataFrame, shades: list[str]) -> None:
    """A line for each row, which ends in an arrowhead where it has no limit."""
    ends = table[["lower", "value", "upper"]].to_numpy()
    finite, rows = ends[np.isfinite(ends)], np.arange(len(table))
    margin = 0.15 * np.ptp(finite)
    left, right = finite.min() - margin, finite.max() + margin
    ax.hlines(rows, table["lower"].clip(left), table["upper"].clip(None, right), shades, lw=1.6)
    for limit, edge, marker in (("lower", left, "<"), ("upper", right, ">")):
        for row in np.flatnonzero(np.isinf(table[limit])):
            ax.plot(edge, row, marker, color=shades[row], ms=5)


@styled
def head_to_head(
    study: Comparative, attribute: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """Draw how often each of two products was chosen, as in a paired preference test.

    Parameters
    ----------
    study : Ranking or Pairs
        A study of two products. Take them from a larger one with ``study.select(products=...)``.
    attribute : str, optional
        By default, the first.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure is made.

    Returns
    -------
    matplotlib.axes.Axes
        A bar for each product, and one for the ties if there are any.

    Examples
    --------
    >>> import sensorykit as sk
    >>> ax = sk.plots.head_to_head(sk.simulate.pairs(80, 2, attributes=["Preference"]))
    """
    attribute = require_choice(attribute or study.attributes[0], study.attributes, "attribute")
    if len(study.products) != 2:
        raise DataError("This plot is for two products. Use study.select(products=[...]) first.")
    wins, ties, losses = ranking.wins(study).loc[attribute].iloc[0][["wins", "ties", "losses"]]
    bars = sorted(
        zip([wins, losses], study.products, colours(study.products).values(), strict=True),
        reverse=True,
    )
    is_preference = study.is_preference(attribute)
    if ties:
        bars.append((ties, message("No preference") if is_preference else message("Tie"), GREY))
    counts, labels, shades = zip(*bars, strict=True)
    ax = axes(ax, None, 0.8 + (0.7 if sizes().medium == "slide" else 0.4) * len(bars))
    drawn = ax.barh(range(len(bars)), counts, 0.65, color=shades)
    ax.bar_label(drawn, [whole_percent(n / max(sum(counts), 1)) for n in counts], padding=4)
    arrange.row_labels(ax, labels)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.margins(x=0.1)
    label = message("Times preferred") if is_preference else message("Times judged higher")
    ax.set_xlabel(literal(label))
    if len(study.attributes) > 1:
        ax.set_title(arrange.wrapped(attribute, 60))
    return ax
