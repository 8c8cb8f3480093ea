"""Differences from a control, or between two products, with their confidence intervals."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import profile
from ..errors import DataError, require_choice
from ..messages import Text, message
from ..study import Profile
from ..words import percent
from . import adjusted, arrange
from .products import marked_map
from .style import GREY, INK, Look, axes, literal, sizes, styled
from .units import intensities, printed, require_intensity, stretch, wide

# By a difference's direction, and whether that holds after adjustment over the attributes.
COLOURS = {
    ("higher", True): "#e6853a",
    ("higher", False): "#f8d9bf",
    ("lower", True): "#4393c3",
    ("lower", False): "#c6deee",
    ("", True): "#cfcfcf",
}


@styled
def control_map(
    study: Profile,
    *,
    alpha: float = 0.05,
    products: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a heat map of the differences from the control, marked ▲ or ▼ where significant.

    Parameters
    ----------
    study : Profile
        A study with a control.
    alpha : float, default 0.05
        The significance level of Dunnett's test.
    products : list of str, optional
        Draw only these columns.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        Attributes × products. A comparison that could not be made is hatched.

    Examples
    --------
    >>> import sensorykit as sk
    >>> scores = sk.simulate.profile(6, 3, attributes=2, effects=2).to_frame()
    >>> ax = sk.plots.control_map(sk.read(scores, control="P1"))
    """
    table = profile.against_control(study, alpha=alpha)
    parts = (table["difference"], table["difference"] / table["se"], table["direction"])
    shown = [p for p in products or study.products if p != study.control]
    return marked_map(study, *(wide(part)[shown] for part in parts), signed=True, ax=ax)


@styled
def against_control(
    study: Profile,
    attribute: str | None = None,
    *,
    product: str | None = None,
    alpha: float = 0.05,
    ax: Axes | None = None,
) -> Axes:
    """Plot differences from the control with Dunnett's intervals, for one attribute or product.

    Parameters
    ----------
    study : Profile
        A study with a control.
    attribute : str, optional
        Draw every product on this attribute.
    product : str, optional
        Or else draw this product on every attribute.
    alpha : float, default 0.05
        The significance level. A bar is grey if its difference is not significant, and pale if it
        is significant only before adjustment for the number of attributes.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The plot. A comparison that could not be made has no bar, and says so.

    See Also
    --------
    differences : One product's largest differences, in order.

    Examples
    --------
    >>> import sensorykit as sk
    >>> scores = sk.simulate.profile(6, 3, attributes=["Sweet"], effects=2).to_frame()
    >>> ax = sk.plots.against_control(sk.read(scores, control="P1"), "Sweet")
    """
    if (attribute is None) == (product is None):
        raise DataError("Name one attribute, or else one product: product='B'.")
    table = adjusted.from_control(study, alpha)
    if attribute is None:
        title = require_choice(product, list(table.index.unique("product")), "product")
        rows = table.xs(title, level="product")
        names = list(rows.index)
    else:
        title = require_intensity(study, attribute)
        rows = table.loc[title].assign(significant=True)  # one attribute needs no adjustment
        names = [title] * len(rows)
    ax = axes(ax, None, 0.2 + arrange.rows_figure_height(rows.index))
    _bars(ax, study, rows, names)
    _figures_beside(ax, study, rows, names)
    arrange.row_labels(ax, list(rows.index))
    ax.set(title=arrange.wrapped(title, 60), xlabel=literal(_measure(study.control, alpha)))
    return ax


@styled
def control_panels(study: Profile, products: Sequence[str], *, alpha: float = 0.05) -> Figure:
    """Plot a few products side by side, each against the control on every attribute.

    Parameters
    ----------
    study : Profile
        A study with a control.
    products : list of str
        Up to about four products.
    alpha : float, default 0.05
        The significance level. A bar is grey if its difference is not significant, and pale if it
        is significant only before adjustment for the number of attributes.

    Returns
    -------
    matplotlib.figure.Figure
        A panel for each product, all on one scale.

    Examples
    --------
    >>> import sensorykit as sk
    >>> scores = sk.simulate.profile(6, 3, attributes=2, effects=2).to_frame()
    >>> figure = sk.plots.control_panels(sk.read(scores, control="P1"), ["P2", "P3"])
    """
    names = intensities(study)
    table = adjusted.from_control(study, alpha)
    products = [require_choice(p, list(table.index.unique(1)), "product") for p in products]
    left = arrange.row_width(names) + 0.1
    letters = int(13 * (sizes().width - left) / len(products))
    top = arrange.title_height(products, letters)
    height = 0.5 + top + arrange.row_height(names, 0.155) * len(names)
    figure, panels = arrange.panels(len(products), len(products), height, margins=(0, 0, 0.5, top))
    figure.subplots_adjust(left=left / sizes().width, wspace=0.1)
    titles = arrange.wrapped_apart(products, letters, lines=2)
    for product, ax in zip(products, panels, strict=True):
        ax.sharex(panels[0])
        _bars(axes(ax), study, table.xs(product, level="product"), names)
        for _, first, _ in arrange.runs(names, study.groups)[1:]:
            ax.axhline(first - 0.5, color=GREY, lw=0.4, ls=":")
        ax.set_title(titles[product], loc="center")
        ax.set_ylim(len(names) - 0.5, -0.5)
        ax.yaxis.set_visible(ax is panels[0])
        ax.locator_params(axis="x", nbins=4)
    arrange.row_labels(panels[0], names)
    middle = (1 + left / sizes().width) / 2
    figure.supxlabel(literal(_measure(study.control, alpha)), x=middle, size=sizes().font)
    return figure


@styled
def differences(
    study: Profile,
    product: str,
    other: str | None = None,
    *,
    attributes: Sequence[str] | None = None,
    alpha: float = 0.05,
    ax: Axes | None = None,
) -> Axes:
    """Plot how one product differs from the control or from another, from higher to lower.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a CATA test.
    product : str
        The product to describe.
    other : str, optional
        The product to compare it with, by Tukey's test. By default the control, by Dunnett's.
    attributes : list of str, optional
        Draw only these.
    alpha : float, default 0.05
        The significance level. A bar is grey if its difference is not significant, and pale if it
        is significant only before adjustment for the number of attributes.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        A bar for each attribute, with its confidence interval and its value.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, ["A", "B"], attributes=3, effects=2)
    >>> ax = sk.plots.differences(study, "B", "A")
    """
    if other is None:
        table = adjusted.from_control(study, alpha)
        product = require_choice(product, list(table.index.unique("product")), "product")
        rows = table.xs(product, level="product")
    else:
        rows = adjusted.pairs(study, alpha, (product, other)).droplevel([1, 2])
    names = [require_intensity(study, name) for name in attributes or intensities(study)]
    shown = (rows["difference"] * stretch(study))[names].sort_values(ascending=False)
    names = list(shown.index)
    ax = axes(ax, None, arrange.rows_figure_height(names))
    _bars(ax, study, rows.loc[names], names)
    _figures_beside(ax, study, rows.loc[names], names)
    arrange.row_labels(ax, names)
    ax.set_xlabel(literal(_measure(study.control if other is None else other, alpha)))
    return ax


def _bars(ax: Axes, study: Profile, rows: pd.DataFrame, attributes: Sequence[str]) -> None:
    """A bar and an interval for each row that was compared. `attributes` give their units."""
    ends = rows[["lower", "difference", "upper"]].mul(stretch(study)[attributes].to_numpy(), axis=0)
    places, is_compared = np.arange(len(rows)), rows["p_value"].notna().to_numpy()
    ax.hlines(places, ends["lower"], ends["upper"], INK, lw=0.7, zorder=3)
    for (side, holds), colour in COLOURS.items():
        is_full = rows["significant"] | (rows["direction"] == "")
        chosen = is_compared & ((rows["direction"] == side) & (is_full == holds)).to_numpy()
        # One outline for all the bars of a colour draws far quicker than a patch for each.
        edges = np.add.outer(places, [-0.33, 0.33]).ravel()
        lengths = np.column_stack([np.where(chosen, ends["difference"], 0), 0 * places]).ravel()
        ax.stairs(lengths[:-1], edges, orientation="horizontal", fill=True, color=colour, lw=0)
    ax.axvline(0, color=INK, lw=0.8)
    ax.use_sticky_edges = False
    look: Look = {"ha": "center", "va": "center", "style": "italic", "color": GREY}
    look |= {"size": sizes().small_font, "bbox": {"fc": "white", "ec": "none", "pad": 0.5}}
    for place in places[~is_compared]:
        label = literal(message("Not compared"))
        ax.text(0.5, place, label, transform=ax.get_yaxis_transform(), **look)
    ax.spines["left"].set_visible(False)
    ax.tick_params(axis="y", length=0)


def _figures_beside(
    ax: Axes, study: Profile, rows: pd.DataFrame, attributes: Sequence[str]
) -> None:
    for place, (name, size) in enumerate(zip(attributes, rows["difference"], strict=True)):
        text = literal(printed(study, name, size, signed=True))
        ax.text(1.06, place, text, ha="right", va="center", transform=ax.get_yaxis_transform())


def _measure(reference: object, alpha: float) -> Text:
    if str(reference).isdigit():
        reference = message("Product {label}", label=str(reference))
    return message(
        "Difference from {product}, with its {level} confidence interval",
        product=reference,
        level=percent(1 - alpha),
    )
