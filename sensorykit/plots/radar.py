"""Spider plots: a product's whole profile as one shape."""

from collections.abc import Sequence
from math import ceil
from typing import cast

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.projections.polar import PolarAxes
from matplotlib.ticker import MaxNLocator

from .. import profile
from ..common.arrays import Array
from ..errors import DataError, require_choice
from ..messages import message
from ..study import Profile
from ..words import brief
from . import arrange
from .style import GREY, MARKERS, PALE, Look, colours, literal, new_figure, sizes, styled
from .units import intensities, stretch

MOST_OVERLAID = 5
MOST_WRAPPED = 20  # spokes; with more, each name keeps to one line
DIAMETER, LEAST_DIAMETER = 3.2, 1.9  # inches
ABOVE, LEGEND = 0.3, 0.35  # inches for the names above or below a plot, and for its legend


@styled
def spider(
    study: Profile, products: str | Sequence[str] | None = None, *, ax: Axes | None = None
) -> Axes:
    """Draw a few products' means on one spider (radar) plot.

    Parameters
    ----------
    study : Profile
        A study with at least three attributes, not counting just-about-right ones.
    products : str or list of str, optional
        By default all. More than five are hard to read: use `spiders`.
    ax : matplotlib.axes.Axes, optional
        Polar axes, such as ``plt.subplot(projection="polar")``; by default a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The plot. The control is dashed and shaded. In a study with no control, the average of all
        products is shaded if only some are drawn.

    Notes
    -----
    The centre need not be zero: the scale is that of the study's means, and the rings say so.

    Examples
    --------
    >>> import sensorykit as sk
    >>> ax = sk.plots.spider(sk.simulate.profile(6, 3, attributes=5, effects=2))
    """
    table, chosen = _means(study), _chosen(study, products)
    if ax is None:
        return _figure(study, table, [chosen], columns=1).axes[0]
    if ax.name != "polar":
        raise DataError("A spider plot needs polar axes: plt.subplot(projection='polar').")
    _draw(cast(PolarAxes, ax), study, table, chosen, room=ax.figure.figure.get_figwidth())
    return ax


@styled
def spiders(study: Profile, products: Sequence[str] | None = None) -> Figure:
    """Draw spider plots of up to five products each, all on one scale.

    Parameters
    ----------
    study : Profile
        A study with at least three attributes, not counting just-about-right ones.
    products : list of str, optional
        By default all. The control is on every plot.

    Returns
    -------
    matplotlib.figure.Figure
        The plots, two in a row where the attributes' names leave room.

    Examples
    --------
    >>> import sensorykit as sk
    >>> figure = sk.plots.spiders(sk.simulate.profile(6, 3, attributes=5, effects=2))
    """
    table = _means(study)
    overlaid = overlays(study, _chosen(study, products))
    two_fit = sizes().width / 2 - 2 * _beside(table) >= LEAST_DIAMETER
    return _figure(study, table, overlaid, columns=2 if two_fit and len(overlaid) > 1 else 1)


def overlays(study: Profile, products: Sequence[str]) -> list[list[str]]:
    """The products of each plot: those that differ in one factor alone, or else neighbours."""
    others = [product for product in products if product != study.control]
    room = MOST_OVERLAID - bool(study.control)
    if len(others) <= room:
        sets = [others]
    elif study.factors:
        first = dict(zip(study.products, next(iter(study.factors.values())), strict=True))
        levels = dict.fromkeys(first[product] for product in others)
        sets = [[product for product in others if first[product] == level] for level in levels]
    else:
        sets = [others]
    parts = [p for group in sets for p in np.array_split(group, max(ceil(len(group) / room), 1))]
    control = [study.control] if study.control else []
    return [control + part.tolist() for part in parts]


def _means(study: Profile) -> pd.DataFrame:
    table = (profile.mean_table(study) * stretch(study))[intensities(study)]
    table = table.dropna(axis=1, how="all")
    if len(table.columns) < 3:
        raise DataError("A spider plot needs at least three attributes.")
    return table


def _chosen(study: Profile, products: str | Sequence[str] | None) -> list[str]:
    chosen = [products] if isinstance(products, str | int) else products or study.products
    return [require_choice(product, study.products, "product") for product in chosen]


def _names(table: pd.DataFrame) -> list[str]:
    letters, lines = (26, 1) if len(table.columns) > MOST_WRAPPED else (18, 2)
    return list(arrange.wrapped_apart(table.columns, letters, lines).values())


def _beside(table: pd.DataFrame) -> float:
    """Inches that the names take on each side of a plot."""
    return max(arrange.text_width(name, sizes().small_font) for name in _names(table)) / 72 + 0.08


def _figure(study: Profile, table: pd.DataFrame, overlaid: list[list[str]], columns: int) -> Figure:
    """Placed by measure: matplotlib's own layout is slow and unsure around polar axes."""
    room, rows = sizes().width / columns, ceil(len(overlaid) / columns)
    around = 2 * ABOVE + (0 if _has_legend_beside(room) else LEGEND)
    across = min(room - 2 * _beside(table), sizes().max_height - around, DIAMETER)
    figure = new_figure(layout="none")
    figure.set_size_inches(sizes().width, rows * (across + around))
    for k, products in enumerate(overlaid):
        left = (k % columns + 0.5) * room - across / 2
        bottom = (rows - k // columns) * (across + around) - ABOVE - across
        place = np.array([left, bottom, across, across]) / np.tile(figure.get_size_inches(), 2)
        ax = figure.add_axes(tuple(place), projection="polar")
        _draw(cast(PolarAxes, ax), study, table, products, room)
    return figure


def _has_legend_beside(room: float) -> bool:
    return sizes().medium == "slide" and room == sizes().width


def _draw(
    ax: PolarAxes, study: Profile, table: pd.DataFrame, products: Sequence[str], room: float
) -> None:
    """`room` is the width in inches that the plot, its names and its legend may take."""
    angles = np.linspace(0, 2 * np.pi, len(table.columns) + 1)
    _draw_web(ax, angles, table.min(axis=None), table.max(axis=None))
    _name_spokes(ax, angles[:-1], _names(table))
    _mark_groups(ax, angles[1], arrange.runs(list(table.columns), study.groups))

    colour, key = colours(study.products), dict[str, Artist]()
    labels = arrange.wrapped_apart(study.products, 22, lines=2)
    for k, name in enumerate(products):
        shape = np.append(table.loc[name], table.loc[name].iloc[0])
        look: Look = {"color": colour[name], "marker": MARKERS[k % len(MARKERS)], "ms": 3}
        if name == study.control:
            look |= {"ls": "--", "lw": 1.8, "zorder": 3}
            ax.fill(angles, shape, color=colour[name], alpha=0.1, lw=0)
        key[labels[name]] = ax.plot(angles, shape, **look)[0]
    if not study.control and len(products) < len(study.products):
        average = np.append(table.mean(), table.mean().iloc[0])
        shaded = ax.fill(angles, average, color=GREY, alpha=0.2, lw=0)[0]
        key[literal(message("Average"))] = shaded

    across = arrange.inches(ax)
    if _has_legend_beside(room):
        look = {"loc": "center left", "bbox_to_anchor": (1 + (_beside(table) + 0.1) / across, 0.5)}
    else:
        widest = max(arrange.text_width(name) for name in key)
        look = {"loc": "upper center", "bbox_to_anchor": (0.5, -ABOVE / across), "borderpad": 0}
        look["ncols"] = max(int(72 * room // (widest + 36)), 1)
    ax.legend(key.values(), key, columnspacing=1, **look)


def _draw_web(ax: PolarAxes, angles: Array, low: float, high: float) -> None:
    """Rings and spokes, from a little below the lowest mean to just above the highest."""
    bottom = max(low - (high - low) / 4, min(low, 0))
    steps = np.array(MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(bottom, high))
    centre, rim = steps[0], max(high + (high - steps[0]) / 25, steps[1])
    rings = steps[steps <= rim]
    ax.set(theta_zero_location="N", theta_direction=-1, ylim=(centre, rim))
    ax.set_axis_off()
    threads = [[(angle, ring) for angle in angles] for ring in rings[1:]]
    threads += [[(angle, centre), (angle, rim)] for angle in angles[:-1]]
    ax.add_collection(LineCollection(threads, color=PALE, lw=0.5, zorder=1), autolim=False)
    for ring in rings:
        label = f" {literal(brief(ring))}"
        ax.text(0, ring, label, size=sizes().small_font, color=GREY, va="top", zorder=1)


def _name_spokes(ax: PolarAxes, angles: Array, names: Sequence[str]) -> None:
    """Level names at the ends of the spokes. Near the top and bottom they move apart to fit."""
    font, across = sizes().small_font, 72 * arrange.inches(ax)
    x, y = (0.5 + 5 / across) * np.round([np.sin(angles), np.cos(angles)], 6)
    half = np.array([0.58 * font * (name.count("\n") + 1) for name in names]) / across
    for k in np.argsort(np.abs(y), kind="stable"):
        # A name on the vertical axis is centred, so it has neighbours on both sides.
        inner = (x * x[k] >= 0) & (y * y[k] >= 0) & (np.cos(angles) ** 2 < np.cos(angles[k]) ** 2)
        if inner.any():
            y[k] = np.sign(y[k]) * max(abs(y[k]), (np.abs(y) + half)[inner].max() + half[k])
        elif not x[k]:
            y[k] += np.sign(y[k]) * half[k]
    for name, side, height in zip(names, x, y, strict=True):
        align = ("right", "center", "left")[int(np.sign(side)) + 1]
        look: Look = {"ha": align, "va": "center", "size": font, "linespacing": 1}
        ax.text(0.5 + side, 0.5 + height, name, transform=ax.transAxes, **look)


def _mark_groups(ax: PolarAxes, step: float, runs: Sequence[tuple[str, int, int]]) -> None:
    """A tinted sector behind each group of attributes, with its name inside the rim."""
    edge = ax.get_xaxis_transform()
    for name, first, last in runs:
        if name:
            arc = step * np.linspace(first - 0.4, last + 0.4, 30)
            ax.fill_between(arc, 0, 1, transform=edge, color="#f1f3f6", lw=0, zorder=0)
            middle = arc.mean()
            turn = (90 - np.degrees(middle)) % 180 - 90
            look: Look = {"ha": "center", "va": "center", "style": "italic", "rotation": turn}
            label = arrange.wrapped(name, 14, lines=2)
            look |= {"size": sizes().small_font, "color": GREY}
            ax.text(middle, 0.93, label, transform=edge, **look)
