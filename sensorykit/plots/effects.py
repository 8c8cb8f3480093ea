"""What the factors and the serving order do to the scores."""

from collections.abc import Sequence
from itertools import cycle

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import profile
from ..errors import DataError
from ..messages import message
from ..study import Profile
from . import arrange
from .style import BLUE, GREY, INK, MARKERS, PALETTE, Look, axes, literal, sizes, styled
from .units import require_intensity, stretch


@styled
def factor_interaction(
    study: Profile, attribute: str, *, legend: bool = True, ax: Axes | None = None
) -> Axes:
    """Plot means ± SE along the factor with most levels, with a line for each level of the others.

    Parameters
    ----------
    study : Profile
        A study whose products combine two or more factors.
    attribute : str
        The attribute to draw.
    legend : bool, default True
        Whether to name the lines, above the figure.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The plot. A product outside the factorial design, such as a control, is a dashed line.

    Notes
    -----
    Parallel lines mean that the effects of the factors add up. Lines that converge or cross are
    an interaction, which `sk.profile.effects` tests.

    Examples
    --------
    >>> import sensorykit as sk
    >>> scores = sk.simulate.profile(6, ["a1", "a2", "b1", "b2"], attributes=["Sweet"]).to_frame()
    >>> scores[["Fat", "Salt"]] = [list(name) for name in scores.pop("product")]
    >>> ax = sk.plots.factor_interaction(sk.read(scores, product=["Fat", "Salt"]), "Sweet")
    """
    attribute = require_intensity(study, attribute)
    if not study.factors:
        raise DataError("This plot needs products that cross factors: product=['Fat', 'Salt'].")
    apart = list(profile.model(study).apart)
    design = pd.DataFrame(dict(study.factors), study.products).drop(apart)
    along = design.nunique().idxmax()
    levels = list(design[along].unique())
    means = profile.means(study).loc[attribute, ["mean", "se"]] * stretch(study)[attribute]
    table = means.drop(apart).assign(x=design[along].map(levels.index))
    lines = design.drop(columns=along).agg(", ".join, axis=1)

    ax, key = axes(ax, 4.2, 2.8), {}
    labels = arrange.wrapped_apart([*lines, *apart], 20, lines=2)
    looks = zip(cycle(PALETTE), cycle(MARKERS))
    for (name, line), look in zip(table.groupby(lines, sort=False), looks, strict=False):
        x, mean, se = line.sort_values("x")[["x", "mean", "se"]].to_numpy().T
        ax.fill_between(x, mean - se, mean + se, color=look[0], alpha=0.15, lw=0)
        key[labels[name]] = ax.plot(x, mean, color=look[0], marker=look[1], ms=3.5)[0]
    for product in apart:
        key[labels[product]] = ax.axhline(means.loc[product, "mean"], color=INK, ls="--", lw=1)
    arrange.column_labels(ax, levels, arrange.inches(ax))
    ax.locator_params(axis="y", nbins=5)
    ax.set(title=arrange.wrapped(attribute, 28, lines=2), xlabel=literal(along))
    if legend:
        title = literal(", ".join(design.columns.drop(along)))
        above: Look = {"loc": "outside upper center", "ncols": min(len(key), 6)}
        ax.figure.legend(key.values(), key, title=title, **above)
    return ax


@styled
def factor_panels(study: Profile, attributes: Sequence[str]) -> Figure:
    """Draw a `factor_interaction` plot for each of a few attributes.

    Parameters
    ----------
    study : Profile
        A study whose products combine two or more factors.
    attributes : list of str
        Up to six on a page, or three on a slide.

    Returns
    -------
    matplotlib.figure.Figure
        The panels, under one legend.

    Examples
    --------
    >>> import sensorykit as sk
    >>> scores = sk.simulate.profile(6, ["a1", "a2", "b1", "b2"], attributes=["Sweet"]).to_frame()
    >>> scores[["Fat", "Salt"]] = [list(name) for name in scores.pop("product")]
    >>> figure = sk.plots.factor_panels(sk.read(scores, product=["Fat", "Salt"]), ["Sweet"])
    """
    figure, panels = _few_panels(len(attributes))
    for name, ax in zip(attributes, panels, strict=True):
        factor_interaction(study, name, legend=ax is panels[0], ax=ax)
    return figure


@styled
def serving_order(study: Profile, attribute: str, *, ax: Axes | None = None) -> Axes:
    """Plot what each serving position adds to a score, once assessors and products are removed.

    Parameters
    ----------
    study : Profile
        A study whose serving order was recorded.
    attribute : str
        The attribute to draw.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The mean residual at each position, ± its standard error.

    Examples
    --------
    >>> import sensorykit as sk
    >>> scores = sk.simulate.profile(6, 3, 1, attributes=["Sweet"]).to_frame()
    >>> scores["order"] = [1, 2, 3, 2, 3, 1, 3, 1, 2] * 2
    >>> ax = sk.plots.serving_order(sk.read(scores, order="order"), "Sweet")
    """
    attribute = require_intensity(study, attribute)
    if study.positions is None:
        raise DataError("This study has no serving order. Name its column: order='Position'.")
    expected = profile.mean_table(study)[attribute].to_numpy()[study.keys[:, 1]]
    residuals = pd.Series(study.values[:, study.attributes.index(attribute)] - expected)
    residuals -= residuals.groupby(study.keys[:, 0]).transform("mean")
    by_position = (residuals * stretch(study)[attribute]).groupby(study.positions)
    mean, se = by_position.mean(), by_position.sem()
    ax = axes(ax, 4.2, 2.6)
    ax.axhline(0, color=GREY, lw=0.8, zorder=0)
    ax.fill_between(mean.index, mean - se, mean + se, color=BLUE, alpha=0.15, lw=0)
    ax.plot(mean.index, mean, "o-", color=BLUE)
    ax.locator_params(axis="x", integer=True, nbins=6)
    ax.locator_params(axis="y", nbins=4)
    ax.set_title(arrange.wrapped(attribute, 28, lines=2))
    ax.set_xlabel(literal(message("Serving position")))
    return ax


@styled
def order_panels(study: Profile, attributes: Sequence[str]) -> Figure:
    """Draw a `serving_order` plot for each of a few attributes.

    Parameters
    ----------
    study : Profile
        A study whose serving order was recorded.
    attributes : list of str
        Up to six on a page, or three on a slide.

    Returns
    -------
    matplotlib.figure.Figure
        The panels.

    Examples
    --------
    >>> import sensorykit as sk
    >>> scores = sk.simulate.profile(6, 3, 1, attributes=["Sweet"]).to_frame()
    >>> scores["order"] = [1, 2, 3, 2, 3, 1, 3, 1, 2] * 2
    >>> figure = sk.plots.order_panels(sk.read(scores, order="order"), ["Sweet"])
    """
    figure, panels = _few_panels(len(attributes))
    for name, ax in zip(attributes, panels, strict=True):
        serving_order(study, name, ax=ax)
    return figure


def _few_panels(n: int) -> tuple[Figure, list[Axes]]:
    """Rows of up to three panels. A single row is taller, and fills a slide."""
    single_row = sizes().max_height if sizes().medium == "slide" else 2.4
    return arrange.panels(n, 2 if n == 4 else min(n, 3), single_row if n <= 3 else 1.9)
