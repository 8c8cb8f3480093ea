"""Just-about-right (JAR) answers, penalties, lifts, and the ideal beside the products."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter

from .. import consumer
from ..consumer.advice import LEAST_PROPORTION
from ..consumer.averages import FEWEST
from ..errors import DataError, require_choice
from ..messages import message
from ..study import Profile
from ..words import number, percent, signed, whole_percent
from . import arrange
from .point_labels import label_points
from .style import (
    BLUE,
    GREY,
    INK,
    PALE,
    RED,
    Look,
    axes,
    colours,
    literal,
    new_figure,
    sizes,
    styled,
)

GROUPS = {
    "too_little": (message("Too little"), "#7fb6d9"),
    "just_right": (message("Just about right"), "#ececec"),
    "too_much": (message("Too much"), "#eba06a"),
}
SIDES = {"too little": (BLUE, "v"), "too much": (RED, "^")}
LEAST_LABELLED = 0.1  # of a bar's length


@styled
def jar(
    study: Profile,
    attribute: str | None = None,
    *,
    product: str | None = None,
    legend: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw stacked bars of "too little", "just about right" and "too much".

    Parameters
    ----------
    study : Profile
        A consumer test with just-about-right (JAR) attributes.
    attribute, product : str, optional
        Name one attribute, for a bar for each product; or one product, for a bar for each
        attribute.
    legend : bool, default True
        Whether to name the three colours.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure is made.

    Returns
    -------
    matplotlib.axes.Axes
        The bars, each labelled with its percentage of consumers where there is room.

    Examples
    --------
    >>> import sensorykit as sk
    >>> ax = sk.plots.jar(sk.simulate.consumer(attributes=["Sweet"]), "Sweet")
    """
    if (attribute is None) == (product is None):
        raise DataError("Name one attribute, or else one product: product='B'.")
    table = consumer.jar(study)
    level, name = ("product", product) if attribute is None else ("attribute", attribute)
    title = require_choice(name, list(table.index.unique(level)), level)
    table = table.xs(title, level=level)
    labels = list(table.index)
    ax = axes(ax, 4.5, 1 + arrange.row_height(labels) * len(labels))
    left = np.zeros(len(table))
    for group, (label, colour) in GROUPS.items():
        widths = table[group].fillna(0).to_numpy()
        bars = ax.barh(range(len(table)), widths, 0.8, left, color=colour, label=literal(label))
        texts = [number(100 * width, 0) if width >= LEAST_LABELLED else "" for width in widths]
        for text in ax.bar_label(bars, texts, label_type="center", size=sizes().small_font):
            text.set_in_layout(False)
        left += widths
    arrange.row_labels(ax, labels)
    ax.set(title=arrange.wrapped(title), xlim=(0, 1), xticks=[])
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    if legend:
        look: Look = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), **_legend_look(3)}
        ax.legend(title=literal(message("Consumers (%)")), **look)
    return ax


@styled
def penalties(study: Profile, product: str, *, alpha: float = 0.05, ax: Axes | None = None) -> Axes:
    """Draw one product's penalty plot: the mean drop in liking against the proportion who complain.

    Parameters
    ----------
    study : Profile
        A consumer test with liking and just-about-right (JAR) attributes.
    product : str
        The product.
    alpha : float, default 0.05
        A drop that is significant at this level, after adjustment, has a filled marker.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure is made.

    Returns
    -------
    matplotlib.axes.Axes
        ▼ is "too little" and ▲ is "too much". Groups of under five consumers are left out. The
        shaded corner holds the drops that at least 20% of the consumers are behind.

    Examples
    --------
    >>> import sensorykit as sk
    >>> ax = sk.plots.penalties(sk.simulate.consumer(), "P1")
    """
    table = consumer.penalties(study, alpha=alpha)
    if study.liking is None:
        raise DataError("A penalty plot needs a liking score. Use sk.plots.jar instead.")
    product = require_choice(product, study.products, "product")
    table = table.xs(product, level="product").dropna(subset="p_value").reset_index()
    ax = axes(ax, 4.5, 3.2)
    significant = table["p_adjusted"] <= alpha
    for side, (colour, marker) in SIDES.items():
        rows = table[table["side"] == side]
        faces = np.where(significant[rows.index], colour, "white")
        ax.scatter(rows["share"], rows["drop"], 30, faces, marker=marker, edgecolors=colour)
    # One set of limits for all products lets their plots be compared.
    tested = consumer.penalties(study, alpha=alpha).dropna(subset="p_value")
    drops, right = [0, 1, *tested["drop"]], max([0.4, *tested["share"]]) + 0.08
    bottom, top = min(drops) - 0.25, max(drops) + 0.35
    ax.fill_between([LEAST_PROPORTION, right], 0, top, color="#f6f1e7", lw=0, zorder=0)
    ax.axhline(0, color=GREY, lw=0.6, zorder=0)
    ax.set(xlim=(0, right), ylim=(bottom, top), title=arrange.wrapped(product))
    ax.set_xlabel(literal(message("Consumers who say too little (▼) or too much (▲)")))
    ax.set_ylabel(literal(message("Mean drop in liking")))
    _in_percent(ax)
    if table.empty:
        text = message("No group has {n} consumers", n=FEWEST)
        ax.text(0.5, 0.5, literal(text), ha="center", transform=ax.transAxes)
        return ax
    looks = [{"color": SIDES[side][0]} for side in table["side"]]
    label_points(ax, table[["share", "drop"]].to_numpy(), list(table["attribute"]), looks)
    return ax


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
    _in_percent(ax)
    ax.legend(key.values(), key, loc="upper left", bbox_to_anchor=(1, 1))
    return ax


@styled
def jar_panels(study: Profile, attributes: Sequence[str], columns: int = 3) -> Figure:
    """The stacked bars of several attributes, with one legend."""
    columns = min(columns, len(attributes))
    rows = -(-len(attributes) // columns)
    height = 0.35 + arrange.row_height(study.products, 0.17) * len(study.products)
    figure = new_figure(None, 0.35 + rows * height)
    for k, attribute in enumerate(attributes):
        ax = jar(study, attribute, legend=False, ax=figure.add_subplot(rows, columns, k + 1))
        ax.tick_params(labelleft=k % columns == 0)
    figure.legend(*ax.get_legend_handles_labels(), loc="outside lower center", **_legend_look(3))
    return figure


@styled
def jar_and_penalties(study: Profile, product: str, alpha: float = 0.05) -> Figure:
    """One product's stacked bars beside its penalty plot."""
    names = list(study.jar)
    least = sizes().max_height if sizes().medium == "slide" else 2.3
    figure = new_figure(None, max(least, 0.8 + arrange.row_height(names) * len(names)))
    left, right = figure.subplots(1, 2, width_ratios=[2, 3])
    jar(study, product=product, legend=False, ax=left)
    figure.legend(*left.get_legend_handles_labels(), loc="outside lower left", **_legend_look(3))
    penalties(study, product, alpha=alpha, ax=right).set_title("")
    return figure


def _terms(study: Profile, chosen: Sequence[str] | None) -> list[str]:
    return [require_choice(term, study.ticks, "CATA term") for term in chosen or study.ticks]


def _legend_look(columns: int) -> Look:
    return {"ncols": columns, "handlelength": 1, "columnspacing": 1.2, "handletextpad": 0.4}


def _in_percent(ax: Axes) -> None:
    ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: whole_percent(value)))
