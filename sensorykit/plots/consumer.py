"""Just-about-right (JAR) answers and their penalties."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from .. import consumer
from ..consumer.advice import LEAST_PROPORTION
from ..consumer.averages import FEWEST
from ..errors import DataError, require_choice
from ..messages import message
from ..study import Profile
from ..words import number, whole_percent
from . import arrange
from .point_labels import label_points
from .style import (
    BLUE,
    GREY,
    RED,
    Look,
    axes,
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
    in_percent(ax)
    if table.empty:
        text = message("No group has {n} consumers", n=FEWEST)
        ax.text(0.5, 0.5, literal(text), ha="center", transform=ax.transAxes)
        return ax
    looks = [{"color": SIDES[side][0]} for side in table["side"]]
    label_points(ax, table[["share", "drop"]].to_numpy(), list(table["attribute"]), looks)
    return ax


@styled
def jar_panels(study: Profile, attributes: Sequence[str], columns: int = 3) -> Figure:
    """Draw the stacked bars of several just-about-right (JAR) attributes, with one legend.

    Parameters
    ----------
    study : Profile
        A consumer test with JAR attributes.
    attributes : list of str
        The attributes, each of which gets a panel.
    columns : int, default 3
        The number of panels in a row.

    Returns
    -------
    matplotlib.figure.Figure
        A new figure.

    Examples
    --------
    >>> import sensorykit as sk
    >>> figure = sk.plots.jar_panels(sk.simulate.consumer(attributes=["Salt"]), ["Salt"])
    """
    columns = min(columns, len(attributes))
    rows = -(-len(attributes) // columns)
    height = 0.35 + arrange.row_height(study.products, 0.17) * len(study.products)
    least = sizes().max_height if sizes().medium == "slide" else 0
    figure = new_figure(None, max(least, 0.35 + rows * height))
    for k, attribute in enumerate(attributes):
        ax = jar(study, attribute, legend=False, ax=figure.add_subplot(rows, columns, k + 1))
        ax.tick_params(labelleft=k % columns == 0)
    figure.legend(*ax.get_legend_handles_labels(), loc="outside lower center", **_legend_look(3))
    return figure


@styled
def jar_and_penalties(study: Profile, product: str, alpha: float = 0.05) -> Figure:
    """Draw one product's just-about-right (JAR) answers beside its penalty plot.

    Parameters
    ----------
    study : Profile
        A consumer test with liking and JAR attributes.
    product : str
        The product.
    alpha : float, default 0.05
        A drop that is significant at this level, after adjustment, has a filled marker.

    Returns
    -------
    matplotlib.figure.Figure
        A new figure.

    Examples
    --------
    >>> import sensorykit as sk
    >>> figure = sk.plots.jar_and_penalties(sk.simulate.consumer(), "P1")
    """
    names = list(consumer.jar(study).index.unique("attribute"))
    least = sizes().max_height if sizes().medium == "slide" else 2.3
    figure = new_figure(None, max(least, 0.8 + arrange.row_height(names) * len(names)))
    left, right = figure.subplots(1, 2, width_ratios=[2, 3])
    jar(study, product=product, legend=False, ax=left)
    figure.legend(*left.get_legend_handles_labels(), loc="outside lower left", **_legend_look(3))
    penalties(study, product, alpha=alpha, ax=right).set_title("")
    return figure


def _legend_look(columns: int) -> Look:
    return {"ncols": columns, "handlelength": 1, "columnspacing": 1.2, "handletextpad": 0.4}


def in_percent(ax: Axes) -> None:
    ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: whole_percent(value)))
