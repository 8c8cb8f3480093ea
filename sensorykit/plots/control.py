"""The products of a profile against their control."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from .. import profile
from ..errors import DataError, require_choice
from ..study import Profile
from ..words import percent
from . import arrange
from .products import marked_map, wide
from .style import BLUE, GREY, RED, axes, styled
from .units import stretch

SIDES = {"higher": (RED, ">"), "lower": (BLUE, "<"), "": (GREY, "o")}


@styled
def control_map(
    study: Profile,
    *,
    alpha: float = 0.05,
    products: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Attributes × products: each difference from the control, marked ▲ or ▼ where it is clear."""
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
    """Differences from the control with Dunnett's intervals: of one `attribute`, or one `product`.

    A clear difference is a coloured arrowhead, and any other a grey dot.
    """
    if (attribute is None) == (product is None):
        raise DataError("Name one attribute, or else one product: product='B'.")
    table = profile.against_control(study, alpha=alpha)
    ends = table[["lower", "difference", "upper"]].mul(stretch(study), axis=0, level="attribute")
    level = "product" if attribute is None else "attribute"
    title = require_choice(product or attribute, list(table.index.unique(level)), level)
    directions, ends = (part.xs(title, level=level) for part in (table["direction"], ends))

    labels, rows = list(ends.index), np.arange(len(ends))
    ax = axes(ax, 4.5, 0.8 + arrange.row_height(labels) * len(labels))
    ax.axvline(0, color=GREY, lw=0.8, zorder=0)
    ax.hlines(rows, ends["lower"], ends["upper"], [SIDES[side][0] for side in directions], lw=1)
    for side, (colour, marker) in SIDES.items():
        own = (directions == side).to_numpy()
        ax.plot(ends["difference"][own], rows[own], marker, color=colour, ms=4 if side else 2.5)
    for _, first, _ in arrange.runs(labels, study.groups if attribute is None else {})[1:]:
        ax.axhline(first - 0.5, color=GREY, lw=0.4, ls=":")
    arrange.row_labels(ax, labels)
    titles = arrange.wrapped_apart(table.index.unique(level), int(11 * arrange.inches(ax)), lines=3)
    ax.set_title(titles[title], loc="center")
    ax.set_xlabel(f"Difference from the control, with its {percent(1 - alpha)} interval")
    return ax
