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
from ..errors import DataError, require_choice
from ..study import Profile
from . import arrange
from .style import GREY, INK, MARKERS, PALE, SMALL_FONT, WIDTH, Look, colours, new_figure, styled
from .units import stretch

MOST_OVERLAID = 5
MOST_UPRIGHT = 16  # names; more are written along their spokes
LEAST_DIAMETER = 1.6  # inches across


@styled
def spider(
    study: Profile, products: str | Sequence[str] | None = None, *, ax: Axes | None = None
) -> Axes:
    """A few products' means on one spider plot, by default all. For more than five, use `spiders`.

    `ax` must be polar: ``plt.subplot(projection="polar")``.
    """
    table, chosen = _means(study), _chosen(study, products)
    if ax is None:
        return _figure(study, table, [chosen], columns=1).axes[0]
    if ax.name != "polar":
        raise DataError("A spider plot needs polar axes: plt.subplot(projection='polar').")
    _draw(cast(PolarAxes, ax), study, table, chosen, drop=_margin(table)[1] / arrange.inches(ax))
    return ax


@styled
def spiders(study: Profile, products: Sequence[str] | None = None) -> Figure:
    """Spider plots of up to five products each, on one scale. The control is on every one."""
    table = _means(study)
    overlaid = overlays(study, _chosen(study, products))
    return _figure(study, table, overlaid, columns=min(len(overlaid), spiders_across(study)))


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
        sets, room = [others], 4
    parts = [part for own in sets for part in np.array_split(own, max(ceil(len(own) / room), 1))]
    control = [study.control] if study.control else []
    return [control + part.tolist() for part in parts]


def spiders_across(study: Profile) -> int:
    """Two plots stand side by side if their names leave them room."""
    table = _means(study)
    fits = (
        WIDTH / 2 - 2 * _margin(table)[0] >= LEAST_DIAMETER and len(table.columns) <= MOST_UPRIGHT
    )
    return 2 if fits else 1


def _means(study: Profile) -> pd.DataFrame:
    table = (profile.mean_table(study) * stretch(study)).dropna(axis=1, how="all")
    if len(table.columns) < 3:
        raise DataError("A spider plot needs at least three attributes.")
    return table


def _chosen(study: Profile, products: str | Sequence[str] | None) -> list[str]:
    chosen = [products] if isinstance(products, str | int) else products or study.products
    return [require_choice(product, study.products, "product") for product in chosen]


def _names(table: pd.DataFrame) -> list[str]:
    many = len(table.columns) > MOST_UPRIGHT
    return list(arrange.wrapped_apart(table.columns, 18, lines=2 if many else 3).values())


def _margin(table: pd.DataFrame) -> tuple[float, float]:
    """Inches that the names take beside a plot, and above or below it."""
    widest = max(arrange.text_width(name, SMALL_FONT) for name in _names(table)) / 72 + 0.08
    return widest, widest if len(table.columns) > MOST_UPRIGHT else 0.3


def _figure(study: Profile, table: pd.DataFrame, overlaid: list[list[str]], columns: int) -> Figure:
    """Placed by measure: matplotlib's own layout is slow and unsure around polar axes."""
    beside, above = _margin(table)
    across = min(WIDTH / columns - 2 * beside, max(4.0 - 2 * above, 2.2), 2.8)
    row_height = across + 2 * above + 0.4
    rows = ceil(len(overlaid) / columns)
    figure = new_figure(layout="none")
    figure.set_size_inches(WIDTH, rows * row_height)
    for k, products in enumerate(overlaid):
        left = (k % columns + 0.5) * WIDTH / columns - across / 2
        bottom = (rows - k // columns) * row_height - above - across
        place = np.array([left, bottom, across, across]) / np.tile(figure.get_size_inches(), 2)
        ax = figure.add_axes(tuple(place), projection="polar")
        _draw(cast(PolarAxes, ax), study, table, products, drop=above / across)
    return figure


def _draw(
    ax: PolarAxes, study: Profile, table: pd.DataFrame, products: Sequence[str], drop: float
) -> None:
    """`drop` is how far below the plot its legend starts, as a share of its height."""
    low, high = table.min(axis=None), table.max(axis=None)
    bottom = max(low - (high - low) / 4, min(low, 0))
    steps = np.array(MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(bottom, high))
    centre = steps[0]
    rim = min(steps[-1], max(high + (high - steps[0]) / 8, steps[1]))
    rings = steps[steps <= rim]
    angles = np.linspace(0, 2 * np.pi, len(table.columns) + 1)
    ax.set(theta_zero_location="N", theta_direction=-1, ylim=(centre, rim))
    ax.set_axis_off()
    threads = [[(angle, ring) for angle in angles] for ring in rings[1:]]
    threads += [[(angle, centre), (angle, rim)] for angle in angles[:-1]]
    ax.add_collection(LineCollection(threads, color=PALE, lw=0.4, zorder=1), autolim=False)
    for ring in rings:
        ax.text(0, ring, f" {ring:g}", size=SMALL_FONT, color=GREY, va="top", zorder=1)
    _name_spokes(ax, angles[:-1], _names(table))
    _mark_groups(ax, angles[1], arrange.runs(list(table.columns), study.groups))

    colour, key = colours(study.products), dict[str, Artist]()
    labels = arrange.wrapped_apart(study.products, 18, lines=3)
    for k, name in enumerate(products):
        shape = np.append(table.loc[name], table.loc[name].iloc[0])
        look: Look = {
            "color": colour[name],
            "marker": MARKERS[k % len(MARKERS)],
            "ms": 2.2,
            "lw": 1,
        }
        if name == study.control:
            look |= {"color": INK, "ls": "--", "zorder": 3}
        key[labels[name]] = ax.plot(angles, shape, **look)[0]
    if not study.control and len(products) < len(study.products):
        average = np.append(table.mean(), table.mean().iloc[0])
        key["Average"] = ax.fill(angles, average, color=GREY, alpha=0.2, lw=0)[0]
    widest = max(arrange.text_width(name, SMALL_FONT) for name in key)
    room = 72 * WIDTH / max(round(WIDTH / (arrange.inches(ax) + 2 * _margin(table)[0]) - 0.45), 1)
    below: Look = {"loc": "upper center", "bbox_to_anchor": (0.5, -drop), "borderpad": 0}
    look = {"fontsize": SMALL_FONT, "columnspacing": 1, "ncols": max(int(room // (widest + 28)), 1)}
    ax.legend(key.values(), key, **below, **look)


def _name_spokes(ax: PolarAxes, angles: np.ndarray, names: Sequence[str]) -> None:
    along = len(names) > MOST_UPRIGHT
    for angle, name in zip(angles, names, strict=True):
        side, height = np.round([np.sin(angle), np.cos(angle)], 6)
        if along:
            turn = (90 if side >= 0 else 270) - np.degrees(angle)
            look: Look = {"ha": "left" if side >= 0 else "right", "va": "center", "rotation": turn}
        else:
            look = {"ha": "center", "va": "center"}
            if side:
                look["ha"] = "left" if side > 0 else "right"
            if abs(height) > 0.95:
                look["va"] = "bottom" if height > 0 else "top"
        edge = ax.get_xaxis_transform()
        ax.text(angle, 1.05, name, transform=edge, size=SMALL_FONT, rotation_mode="anchor", **look)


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
            ax.text(middle, 0.94, label, transform=edge, size=SMALL_FONT, color=GREY, **look)
