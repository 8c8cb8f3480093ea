"""The products' means and scores in a descriptive analysis or a liking test."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from .. import profile
from ..common.arrays import Array
from ..errors import require_choice
from ..messages import joined, message
from ..profile import PermutationTest
from ..study import Profile
from ..words import MISSING
from . import arrange
from .heat import heat_map
from .style import INK, PALE, axes, colours, literal, styled
from .units import intensities, printed, require_intensity, stretch, wide

MARKS = {"high": "▲", "low": "▼", "higher": "▲", "lower": "▼", "": ""}
DEEPEST = 7  # the t at which a cell's colour is full
MOST_BINS = 15


@styled
def means(
    study: Profile,
    attribute: str,
    *,
    alpha: float = 0.05,
    test: PermutationTest | None = None,
    products: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot one attribute's product means from high to low, with standard errors and letters.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test.
    attribute : str
        An intensity, a liking score or a CATA term.
    alpha : float, default 0.05
        The significance level of the letters.
    test : PermutationTest, optional
        Your own permutations, as for `sk.profile.verdicts`.
    products : list of str, optional
        Draw only these. The letters still come from all of the products.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The plot.

    See Also
    --------
    scores : The scores behind the means.

    Notes
    -----
    The standard errors leave out the differences between the assessors' levels. They serve for
    comparing products, and do not say how far a mean might move with another panel.

    Examples
    --------
    >>> import sensorykit as sk
    >>> ax = sk.plots.means(sk.simulate.profile(6, 3, attributes=["Sweet"]), "Sweet")
    """
    attribute = require_intensity(study, attribute)
    table = profile.means(study.select(attribute), alpha=alpha, test=test).loc[attribute]
    table = table.loc[_ranked(study, attribute, products)]
    mean, se = (table[column] * stretch(study)[attribute] for column in ("mean", "se"))
    ax = axes(ax, None, arrange.rows_figure_height(table.index, 0.24))
    rows, colour = np.arange(len(table)), colours(study.products)
    ax.hlines(rows, mean - se, mean + se, INK, lw=1)
    ax.scatter(mean, rows, s=48, c=[colour[product] for product in table.index], zorder=3)
    for row, (value, letters) in enumerate(zip(table["mean"], table["letters"], strict=True)):
        text = literal(joined([printed(study, attribute, value, more=1), letters], "  "))
        ax.text(1.02, row, text, va="center", transform=ax.get_yaxis_transform())
    arrange.row_labels(ax, list(table.index))
    ax.grid(axis="y", color=PALE, lw=0.4)
    ax.set_axisbelow(True)
    if attribute in study.ticks:
        measure = message("Citation frequency (%) ± standard error")
    else:
        measure = message("Mean score ± standard error")
    ax.set(title=arrange.wrapped(attribute, 60), xlabel=literal(measure))
    return ax


@styled
def scores(
    study: Profile,
    attribute: str,
    *,
    products: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot a histogram of each product's scores, which shows a split that a mean would hide.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test.
    attribute : str
        An intensity or a liking score.
    products : list of str, optional
        Draw only these.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        A row for each product, in the order of `means`, with a black line at its median.

    Examples
    --------
    >>> import sensorykit as sk
    >>> ax = sk.plots.scores(sk.simulate.profile(30, 3, attributes=["Liking"]), "Liking")
    """
    attribute = require_intensity(study, attribute)
    cube, order = study.scores(attribute), _ranked(study, attribute, products)
    given = [cube[:, study.products.index(product)].ravel() for product in order]
    given = [values[np.isfinite(values)] for values in given]
    edges = _bin_edges(np.concatenate(given))
    proportions = np.array([np.histogram(values, edges)[0] / len(values) for values in given])
    ax = axes(ax, None, arrange.rows_figure_height(order, 0.3))
    floors, colour = np.arange(len(order)) + 0.4, colours(study.products)
    for product, floor, heights in zip(order, floors, proportions / proportions.max(), strict=True):
        tops = floor - 0.85 * heights
        ax.stairs(tops, edges, baseline=floor, fill=True, color=colour[product], alpha=0.75, lw=0)
    ax.vlines([np.median(values) for values in given], floors - 0.85, floors, INK, lw=1.2)
    arrange.row_labels(ax, order)
    ax.set_title(arrange.wrapped(attribute, 60))
    ax.set_xlabel(literal(message("Score, with a line at the median")))
    return ax


@styled
def means_map(
    study: Profile,
    *,
    alpha: float = 0.05,
    test: PermutationTest | None = None,
    products: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a heat map of the means, marked where a product is above (▲) or below (▼) the average.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test. Just-about-right attributes are left out.
    alpha : float, default 0.05
        The significance level of the marks.
    test : PermutationTest, optional
        Your own permutations, as for `sk.profile.verdicts`.
    products : list of str, optional
        Draw only these columns.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        Attributes × products.

    Notes
    -----
    The colour deepens with the t of `sk.profile.standouts`. An attribute with no significant
    product effect stays white, and a mean that could not be compared is hatched.

    Examples
    --------
    >>> import sensorykit as sk
    >>> ax = sk.plots.means_map(sk.simulate.profile(6, 3, attributes=2, effects=2))
    """
    shown = [require_choice(p, study.products, "product") for p in products or study.products]
    standouts = profile.standouts(study, alpha=alpha, test=test)
    separates = profile.verdicts(study, alpha=alpha, test=test)["significant"]
    t = wide(standouts["t"])[shown].mul(separates, axis=0)
    table = profile.mean_table(study).T[shown]
    return marked_map(study, table, t, wide(standouts["direction"])[shown], ax=ax)


def marked_map(
    study: Profile,
    values: pd.DataFrame,
    t: pd.DataFrame,
    directions: pd.DataFrame,
    *,
    signed: bool = False,
    ax: Axes | None,
) -> Axes:
    """Attributes × products of `values`, shaded by `t`, with ▲ or ▼ where there is a direction."""
    values, t, directions = (table.loc[intensities(study)] for table in (values, t, directions))
    marks = directions.map(MARKS.get)
    figures = [
        [literal(printed(study, name, value, signed=signed)) for value in row]
        for name, row in values.iterrows()
    ]
    return heat_map(
        t.fillna(0),
        pd.DataFrame(figures, values.index, values.columns) + marks,
        short=marks.mask(values.isna(), MISSING),
        limits=(-DEEPEST, DEEPEST),
        groups=study.groups,
        not_compared=t.isna(),
        ax=ax,
    )


def _ranked(study: Profile, attribute: str, products: Sequence[str] | None) -> list[str]:
    """The products that have a mean, from the highest to the lowest."""
    shown = [require_choice(p, study.products, "product") for p in products or study.products]
    column = profile.mean_table(study).loc[shown, attribute].dropna()
    return list(column.sort_values(ascending=False, kind="stable").index)


def _bin_edges(values: Array) -> Array:
    """A bin for each point of a category scale, and equal bins for any other scale."""
    if (values % 1 == 0).all() and np.ptp(values) <= MOST_BINS:
        return np.arange(values.min() - 0.5, values.max() + 1)
    return np.histogram_bin_edges(values, MOST_BINS)
