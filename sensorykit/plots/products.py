"""How the products of a profile study compare."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Ellipse

from .. import profile
from ..profile import PermutationTest, ProductMap
from ..profile.products import VERDICT_METHOD
from ..study import Profile
from ..words import MISSING, decimals_for, number
from . import arrange
from .style import (
    BLUE,
    GREY,
    INK,
    LOW_TO_HIGH,
    MAX_HEIGHT,
    SMALL_FONT,
    WIDTH,
    axes,
    colours,
    styled,
)

MARKS = {"high": "▲", "low": "▼", "": ""}


@styled
def means(
    study: Profile,
    attribute: str,
    *,
    alpha: float = 0.05,
    test: PermutationTest | None = None,
    ax: Axes | None = None,
) -> Axes:
    """One attribute's product means from high to low, with standard errors and letters."""
    table = profile.means(study.select(attribute), alpha=alpha, test=test).loc[attribute]
    table = table.dropna(subset="mean").sort_values("mean", ascending=False)
    ax = axes(ax, 4.5, 0.8 + arrange.row_height(study.products) * len(table))
    rows, colour = np.arange(len(table)), colours(study.products)
    ax.hlines(rows, table["mean"] - table["se"], table["mean"] + table["se"], GREY, lw=1)
    ax.scatter(table["mean"], rows, c=[colour[product] for product in table.index], zorder=3)
    for row, letters in enumerate(table["letters"]):
        ax.text(1.02, row, letters, va="center", transform=ax.get_yaxis_transform())
    arrange.row_labels(ax, list(table.index))
    ax.set(title=arrange.wrapped(attribute), xlabel="Mean score ± standard error")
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
    """Attributes × products: the means, and where a product is high (▲) or low (▼).

    The colour deepens with the evidence that a product is above or below the average one. An
    attribute that does not separate the products stays white. `products` limits the columns.
    """
    test = test or profile.permutation_test(study, methods=VERDICT_METHOD)
    shown = list(products or study.products)
    found = profile.standouts(study, alpha=alpha, test=test)
    separates = profile.verdicts(study, alpha=alpha, test=test)["significant"]
    t, direction = (_wide(found[column], study)[shown] for column in ("t", "direction"))
    table = profile.mean_table(study).T[shown]

    margin = arrange.row_width(study.attributes)
    width = min(WIDTH, margin + 0.3 + 0.85 * len(shown))
    header = 0.25 + min(max(arrange.text_width(name, SMALL_FONT) for name in shown) / 72, 1.2) / 2
    ax = axes(ax, width, header + arrange.row_height(study.attributes) * len(table))
    strength = t.mul(separates, axis=0).fillna(0)
    arrange.shade_cells(ax, strength, cmap=LOW_TO_HIGH, vmin=-6, vmax=6, ec="white", lw=0.6)
    decimals = decimals_for(table.to_numpy().flat) - 1
    longest = max((number(value, decimals) for value in table.to_numpy().flat), key=len) + "▲"
    room = 72 * (width - margin - 0.2) / len(shown)
    numbered = arrange.text_width(longest, SMALL_FONT) < room - 0.5
    for (row, column), value in np.ndenumerate(table.to_numpy()):
        text = number(value, decimals) if numbered else MISSING * int(np.isnan(value))
        ink = INK if separates.iloc[row] else GREY
        text += MARKS[direction.iloc[row, column]]
        ax.text(column, row, text, ha="center", va="center", fontsize=SMALL_FONT, color=ink)
    arrange.row_labels(ax, study.attributes)
    arrange.column_labels(ax, shown, width - margin - 0.2)
    arrange.as_grid(ax)
    return ax


@styled
def product_map(found: ProductMap, *, ellipses: bool = True, ax: Axes | None = None) -> Axes:
    """The products on the first two principal components. Near ones were scored alike."""
    spans = np.ptp(found.scores.to_numpy(), axis=0) + found.ellipses["height"].fillna(0).max()
    ax = axes(ax, WIDTH, float(np.clip(0.8 + 5.5 * spans[1] / max(spans[0], 1e-9), 2.8, 4.2)))
    colour = colours(list(found.scores.index))
    ax.scatter(found.scores["PC1"], found.scores["PC2"], c=list(colour.values()), zorder=3)
    for product, (width, height, angle) in found.ellipses.dropna().iterrows() if ellipses else ():
        centre, tint = tuple(found.scores.loc[product]), colour[product]
        ax.add_patch(Ellipse(centre, width, height, angle=angle, fc=(tint, 0.05), ec=tint, lw=0.7))
    return _components(ax, found, found.scores, size=8)


@styled
def loadings(found: ProductMap, *, ax: Axes | None = None) -> Axes:
    """The direction in which each attribute rises on the product map."""
    ax = axes(ax, WIDTH, min(3.0 + 0.03 * len(found.loadings), MAX_HEIGHT))
    for x, y in found.loadings.to_numpy():
        ax.plot([0, x], [0, y], color=BLUE, lw=0.7, alpha=0.4)
    ax.scatter(found.loadings["PC1"], found.loadings["PC2"], s=12, color=BLUE, zorder=3)
    return _components(ax, found, found.loadings, size=SMALL_FONT)


def _wide(column: pd.Series, study: Profile) -> pd.DataFrame:
    values = column.to_numpy().reshape(len(study.attributes), -1)
    return pd.DataFrame(values, list(study.attributes), list(study.products))


def _components(ax: Axes, found: ProductMap, points: pd.DataFrame, size: float) -> Axes:
    first, second = (f"{share:.0%}" for share in found.explained)
    ax.set(xlabel=f"First direction ({first})", ylabel=f"Second direction ({second})")
    ax.margins(0.1)
    ax.set_aspect("equal", adjustable="datalim")
    arrange.origin_lines(ax)
    arrange.label_points(ax, points.to_numpy(), list(points.index), size)
    return ax
