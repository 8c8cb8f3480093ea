"""CATA terms' lifts in liking, and the ideal product beside the real ones."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from .. import consumer
from ..errors import DataError, require_choice
from ..messages import message
from ..study import Profile
from ..words import percent, signed
from . import arrange
from .consumer import GROUPS, in_percent
from .style import (
    INK,
    PALE,
    Look,
    axes,
    colours,
    literal,
    sizes,
    styled,
)


@styled
def lifts(
    study: Profile,
    *,
    attributes: Sequence[str] | None = None,
    alpha: float = 0.05,
    ax: Axes | None = None,
) -> Axes:
    """Draw each CATA term's lift in liking, with its interval, from the highest to the lowest.

    Parameters
    ----------
    study : Profile
        A CATA (check-all-that-apply) study with a liking score.
    attributes : list of str, optional
        The terms to draw. By default, all that have a lift.
    alpha : float, default 0.05
        A lift that is not significant at this level, after adjustment, is grey.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure is made.

    Returns
    -------
    matplotlib.axes.Axes
        A bar for each term.

    Examples
    --------
    >>> import sensorykit as sk
    >>> ax = sk.plots.lifts(sk.simulate.cata(lift=0.5))
    """
    table = consumer.lifts(study, alpha=alpha).loc[_terms(study, attributes)]
    table = table.dropna(subset="lift").sort_values("lift", ascending=False)
    if table.empty:
        raise DataError("No consumer cited a term for some products and not for others.")
    labels, rows = list(table.index), np.arange(len(table))
    ax = axes(ax, None, 0.7 + arrange.row_height(labels) * len(labels))
    shades = np.where(table["lift"] > 0, GROUPS["too_much"][1], GROUPS["too_little"][1])
    ax.barh(rows, table["lift"], 0.7, color=np.where(table["p_adjusted"] <= alpha, shades, PALE))
    ax.hlines(rows, table["lower"], table["upper"], INK, lw=0.8)
    ax.axvline(0, color=INK, lw=0.8)
    for row, lift in enumerate(table["lift"]):
        look: Look = {"va": "center", "size": sizes().small_font}
        ax.text(1.01, row, signed(lift, 1), transform=ax.get_yaxis_transform(), **look)
    arrange.row_labels(ax, labels)
    label = message(
        "Change in liking when the term is cited, with {level} interval", level=percent(1 - alpha)
    )
    ax.set_xlabel(literal(label))
    return ax


@styled
def ideal(
    study: Profile,
    *,
    products: Sequence[str] | None = None,
    attributes: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw how often each CATA term is cited for the ideal product, and for the real ones.

    Parameters
    ----------
    study : Profile
        A CATA (check-all-that-apply) study that was read with ``ideal=``.
    products, attributes : list of str, optional
        The products and the terms to draw. By default, all.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure is made.

    Returns
    -------
    matplotlib.axes.Axes
        A bar for the ideal and a marker for each product, with the most wanted term on top.

    Examples
    --------
    >>> import sensorykit as sk
    >>> ax = sk.plots.ideal(sk.simulate.cata(ideal=0.6))
    """
    table = consumer.against_ideal(study).loc[_terms(study, attributes)]
    shown = [require_choice(p, study.products, "product") for p in products or study.products]
    wanted = table["reference"].groupby(level="attribute").mean().sort_values(ascending=False)
    cited: pd.DataFrame = table["share"].unstack().loc[wanted.index]
    labels, rows = list(wanted.index), np.arange(len(wanted))
    ax = axes(ax, None, 0.7 + max(arrange.row_height(labels) * len(labels), 0.2 * len(shown)))
    ax.barh(rows, wanted, 0.8, color=PALE)
    key: dict[str, Patch | Line2D] = {literal(message("Ideal product")): Patch(color=PALE)}
    for product, shift in zip(shown, np.linspace(-0.3, 0.3, len(shown) + 2)[1:], strict=False):
        colour, marker = colours(study.products)[product], "os^Dv"[len(key) % 5 - 1]
        [line] = ax.plot(cited[product], rows + shift, marker, color=colour, ms=4, clip_on=False)
        key[arrange.wrapped(product, 24)] = line
    arrange.row_labels(ax, labels)
    ax.set(xlim=(0, 1), xlabel=literal(message("Consumers who cite the term")))
    in_percent(ax)
    ax.legend(key.values(), key, loc="upper left", bbox_to_anchor=(1, 1))
    return ax


def _terms(study: Profile, chosen: Sequence[str] | None) -> list[str]:
    return [require_choice(term, study.ticks, "CATA term") for term in chosen or study.ticks]
