"""How the products of a profile study compare."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Ellipse

from .. import profile
from ..errors import require_choice
from ..profile import PermutationTest, ProductMap
from ..study import Profile
from ..words import MISSING
from . import arrange
from .heat import heat_map
from .style import BLUE, GREY, MAX_HEIGHT, WIDTH, Look, axes, colours, styled
from .units import printed, stretch

MARKS = {"high": "▲", "low": "▼", "higher": "▲", "lower": "▼", "": ""}
DEEPEST = 7  # the t at which a cell's colour is full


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
    attribute = require_choice(attribute, study.attributes, "attribute")
    table = profile.means(study.select(attribute), alpha=alpha, test=test).loc[attribute]
    table = table.dropna(subset="mean").sort_values("mean", ascending=False)
    mean, se = (table[column] * stretch(study)[attribute] for column in ("mean", "se"))
    ax = axes(ax, 4.5, 0.8 + arrange.row_height(study.products) * len(table))
    rows, colour = np.arange(len(table)), colours(study.products)
    ax.hlines(rows, mean - se, mean + se, GREY, lw=1)
    ax.scatter(mean, rows, c=[colour[product] for product in table.index], zorder=3)
    for row, letters in enumerate(table["letters"]):
        ax.text(1.02, row, letters, va="center", transform=ax.get_yaxis_transform())
    arrange.row_labels(ax, list(table.index))
    measure = "Ticked (%)" if attribute in study.ticks else "Mean score"
    ax.set(title=arrange.wrapped(attribute), xlabel=f"{measure} ± standard error")
    return ax


@styled
def scores(study: Profile, attribute: str, *, ax: Axes | None = None) -> Axes:
    """How one attribute's scores are spread, which a mean can hide. Rows are as in `means`."""
    import seaborn as sns

    attribute = require_choice(attribute, study.attributes, "attribute")
    cube = study.scores(attribute)
    order = profile.mean_table(study)[attribute].dropna().sort_values(ascending=False).index
    own = (cube[:, study.products.index(product)] for product in order)
    given = [values[np.isfinite(values)] for values in own]
    ax = axes(ax, 4.5, 0.8 + arrange.row_height(study.products, 0.3) * len(given))
    palette = [colours(study.products)[product] for product in order]
    look: Look = {"cut": 0, "inner": "quart", "linewidth": 0.6, "alpha": 0.5}
    sns.violinplot(given, orient="h", palette=palette, ax=ax, **look)
    arrange.row_labels(ax, list(order))
    ax.set(title=arrange.wrapped(attribute), xlabel="Score, with its median and quartiles")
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
    shown = [require_choice(p, study.products, "product") for p in products or study.products]
    found = profile.standouts(study, alpha=alpha, test=test)
    separates = profile.verdicts(study, alpha=alpha, test=test)["significant"]
    t = wide(found["t"])[shown].mul(separates, axis=0)
    table = profile.mean_table(study).T[shown]
    return marked_map(study, table, t, wide(found["direction"])[shown], ax=ax)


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
    marks = directions.map(MARKS.get)
    texts = values.astype(object)
    for name, own in values.iterrows():
        texts.loc[name] = [printed(study, name, value, signed=signed) for value in own]
    short = marks.mask(values.isna(), MISSING)
    limits = (-DEEPEST, DEEPEST)
    return heat_map(
        t.fillna(0), texts + marks, short=short, limits=limits, groups=study.groups, ax=ax
    )


@styled
def product_map(
    found: ProductMap, *, ellipses: bool = True, attributes: int = 14, ax: Axes | None = None
) -> Axes:
    """The products on the first two principal components. Near ones were scored alike.

    Arrows show where each attribute rises, for the `attributes` that vary most across the map.
    """
    places, colour = found.scores.to_numpy(), colours(list(found.scores.index))
    strength = np.linalg.norm(found.loadings * found.scores.std(), axis=1)
    drawn = found.loadings.iloc[np.sort(np.argsort(-strength)[:attributes])]
    longest = np.linalg.norm(drawn, axis=1).max(initial=1e-9)
    tips = drawn.to_numpy() * 0.85 * np.linalg.norm(places, axis=1).max() / longest

    spans = np.ptp([*places, *tips], axis=0) + found.ellipses["height"].fillna(0).max() / 2
    ax = axes(ax, WIDTH, float(np.clip(0.8 + 6 * spans[1] / max(spans[0], 1e-9), 3.0, 3.9)))
    ax.scatter(places[:, 0], places[:, 1], c=list(colour.values()), zorder=3)
    if ellipses:
        for product, (width, height, angle) in found.ellipses.dropna().iterrows():
            centre, tint = tuple(found.scores.loc[product]), colour[product]
            look: Look = {"fc": (tint, 0.04), "ec": (tint, 0.6), "lw": 0.6}
            ax.add_patch(Ellipse(centre, width, height, angle=angle, **look))
    if len(tips):
        look = {"color": GREY, "alpha": 0.6, "width": 0.0012, "headwidth": 9, "headlength": 10}
        ax.quiver(*(0 * tips.T), *tips.T, angles="xy", scale_units="xy", scale=1, **look)
        ax.update_datalim(tips)
    _components(ax, found)
    looks = [{"weight": "bold"}] * len(places) + [{"style": "italic", "color": "#555"}] * len(tips)
    arrange.label_points(ax, np.vstack([places, tips]), [*colour, *drawn.index], looks)
    return ax


@styled
def loadings(found: ProductMap, *, ax: Axes | None = None) -> Axes:
    """The direction in which each attribute rises on the product map."""
    ax = axes(ax, WIDTH, min(3.0 + 0.03 * len(found.loadings), MAX_HEIGHT))
    for x, y in found.loadings.to_numpy():
        ax.plot([0, x], [0, y], color=BLUE, lw=0.7, alpha=0.4)
    ax.scatter(found.loadings["PC1"], found.loadings["PC2"], s=12, color=BLUE, zorder=3)
    _components(ax, found)
    arrange.label_points(ax, found.loadings.to_numpy(), list(found.loadings.index))
    return ax


def wide(column: pd.Series) -> pd.DataFrame:
    """A column indexed by attribute and one more label, as a table in the same order."""
    rows, columns = (list(column.index.unique(level)) for level in range(2))
    return pd.DataFrame(column.to_numpy().reshape(len(rows), -1), rows, columns)


def _components(ax: Axes, found: ProductMap) -> None:
    for k, (axis, name) in enumerate([(ax.xaxis, "First"), (ax.yaxis, "Second")]):
        doubt = ", may be noise" if found.real is not None and found.real <= k else ""
        axis.set_label_text(f"{name} direction ({found.explained.iloc[k]:.0%}{doubt})")
    ax.margins(0.08)
    ax.set_aspect("equal", adjustable="datalim")
    arrange.origin_lines(ax)
