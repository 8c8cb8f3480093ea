"""Spider plots: a product's whole profile as one shape."""

import textwrap
from collections.abc import Sequence
from typing import cast

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.projections.polar import PolarAxes
from matplotlib.ticker import MaxNLocator

from .. import profile
from ..errors import DataError, require_choice
from ..study import Profile
from .arrange import wrapped
from .style import GREY, MARKERS, PALE, SMALL_FONT, WIDTH, colours, literal, new_figure, styled


@styled
def spider(
    study: Profile, products: str | Sequence[str] | None = None, *, ax: Axes | None = None
) -> Axes:
    """A few products' means on one web, by default all. For more than five, use `spiders`.

    `ax` must be polar: ``plt.subplot(projection="polar")``.
    """
    table, chosen = _means(study, products)
    ax = ax or new_figure(WIDTH, 4.6).add_subplot(projection="polar")
    web = _web(ax, table)
    colour = colours(study.products)
    lines = [
        web.plot(*_ring(table.loc[name]), color=colour[name], marker=MARKERS[k % 5], ms=3)[0]
        for k, name in enumerate(chosen)
    ]
    _spoke_names(web, list(table.columns))
    names = [wrapped(name) for name in chosen]
    drop = 0.12 if len(table.columns) <= 16 else 0.45
    web.legend(lines, names, loc="upper center", bbox_to_anchor=(0.5, -drop), ncols=4)
    return web


@styled
def spiders(study: Profile, products: Sequence[str] | None = None) -> Figure:
    """A small web for each product against the average one, with numbered spokes and their key.

    A page holds 16 products, or 9 with more than 20 attributes: pass `products` a page at a time.
    """
    table, chosen = _means(study, products)
    columns = min(4 if len(table.columns) <= 20 else 3, max(len(chosen), 3))
    if len(chosen) in (5, 6):
        columns = 3
    rows = -(-len(chosen) // columns)
    entries = [f"{k}\xa0" + name.replace(" ", "\xa0") for k, name in enumerate(table.columns, 1)]
    key = textwrap.fill(",  ".join(entries), 112, break_on_hyphens=False)
    figure = new_figure(WIDTH, rows * (WIDTH / columns + 0.1) + 0.13 * (key.count("\n") + 2))
    colour = colours(study.products)
    for k, name in enumerate(chosen, 1):
        web = _web(figure.add_subplot(rows, columns, k, projection="polar"), table)
        web.fill(*_ring(table.mean()), color=PALE, alpha=0.8, lw=0)
        web.plot(*_ring(table.loc[name]), color=colour[name], lw=1.4)
        web.set_xticklabels([str(n + 1) for n in range(len(table.columns))])
        web.tick_params(axis="x", pad=-5, labelsize=SMALL_FONT, labelcolor=GREY)
        web.set_yticklabels([])
        title = f"Product {name}" if name.isdigit() else name
        web.set_title(wrapped(title, 20), loc="center", fontsize=8, pad=5)
    low, high = web.get_ylim()
    scale = f"Scale: {low:g} at the centre, {high:g} at the rim. Grey: the average product."
    figure.supxlabel(f"{scale}\n{literal(key)}", fontsize=SMALL_FONT, x=0.01, ha="left")
    return figure


def _means(
    study: Profile, products: str | Sequence[str] | None
) -> tuple[pd.DataFrame, Sequence[str]]:
    chosen = [products] if isinstance(products, str) else products or study.products
    for product in chosen:
        require_choice(product, study.products, "product")
    table = profile.mean_table(study).dropna(axis=1, how="all")
    if len(table.columns) < 3:
        raise DataError("A spider plot needs at least three attributes.")
    return table, chosen


def _ring(values: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    return np.linspace(0, 2 * np.pi, len(values) + 1), np.append(values, values.iloc[0])


def _web(ax: Axes, table: pd.DataFrame) -> PolarAxes:
    if ax.name != "polar":
        raise DataError("A spider plot needs polar axes: plt.subplot(projection='polar').")
    web = cast(PolarAxes, ax)
    low, high = table.min(axis=None), table.max(axis=None)
    rings = MaxNLocator(6).tick_values(max(low - (high - low) / 4, min(low, 0)), high)
    web.set(theta_zero_location="N", theta_direction=-1, ylim=(rings[0], rings[-1]))
    web.set(xticks=_ring(table.iloc[0])[0][:-1], yticks=rings[1:], axisbelow=True)
    web.set_rlabel_position(180 / len(table.columns))
    web.tick_params(axis="y", labelsize=SMALL_FONT, labelcolor=GREY)
    web.grid(color="#e8e8e8", lw=0.5)
    web.spines["polar"].set_color(PALE)
    return web


def _spoke_names(web: PolarAxes, names: Sequence[str]) -> None:
    """Upright names around a few spokes; along the spokes where there are many."""
    web.set_xticklabels([])
    for angle, name in zip(web.get_xticks(), names, strict=True):
        side = np.sign(np.round(np.sin(angle), 6))
        along = len(names) > 16
        turn = (90 if side >= 0 else 270) - np.degrees(angle)
        web.text(
            angle,
            1.06,
            wrapped(name, 20),
            transform=web.get_xaxis_transform(),
            fontsize=SMALL_FONT,
            ha="right" if side < 0 else "left" if side or along else "center",
            va="center",
            rotation=turn if along else 0,
            rotation_mode="anchor",
        )
