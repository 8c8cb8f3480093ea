"""What the factors and the serving order do to a profile's scores."""

from itertools import cycle

import pandas as pd
from matplotlib.axes import Axes

from .. import profile
from ..errors import DataError, require_choice
from ..study import Profile
from . import arrange
from .style import BLUE, GREY, MARKERS, PALETTE, SMALL_FONT, Look, axes, literal, styled
from .units import stretch


@styled
def factor_interaction(
    study: Profile, attribute: str, *, legend: bool = True, ax: Axes | None = None
) -> Axes:
    """Means ± SE along the factor with most levels, with a line for each level of the others.

    Parallel lines mean that the factors add up. Lines that converge or cross are an interaction.
    """
    attribute = require_choice(attribute, study.attributes, "attribute")
    if not study.factors:
        raise DataError("This plot needs products that cross factors: product=['Fat', 'Salt'].")
    along = max(study.factors, key=lambda name: len(set(study.factors[name])))
    others = [name for name in study.factors if name != along]
    levels = list(dict.fromkeys(study.factors[along]))
    table = profile.means(study).loc[attribute, ["mean", "se"]] * stretch(study)[attribute]
    table["x"] = [levels.index(level) for level in study.factors[along]]
    lines = [", ".join(own) for own in zip(*(study.factors[name] for name in others), strict=True)]

    ax, key = axes(ax, 4.2, 2.8), {}
    labels = arrange.wrapped_apart(lines, 20, lines=4)
    looks = zip(cycle(PALETTE), cycle(MARKERS))
    for (name, own), (colour, marker) in zip(table.groupby(lines, sort=False), looks, strict=False):
        x, mean, se = own.sort_values("x")[["x", "mean", "se"]].to_numpy().T
        ax.fill_between(x, mean - se, mean + se, color=colour, alpha=0.15, lw=0)
        key[labels[name]] = ax.plot(x, mean, marker=marker, color=colour, ms=3)[0]
    arrange.column_labels(ax, levels, arrange.inches(ax))
    ax.set(title=arrange.wrapped(attribute, 26), xlabel=literal(along))
    if legend:
        above: Look = {
            "loc": "outside upper center",
            "ncols": min(len(key), 6),
            "fontsize": SMALL_FONT,
        }
        title = literal(", ".join(others))
        ax.figure.legend(key.values(), key, title=title, **above)
    return ax


@styled
def serving_order(study: Profile, attribute: str, *, ax: Axes | None = None) -> Axes:
    """What each place in the serving order adds to a score, once assessor and product are out."""
    import seaborn as sns

    attribute = require_choice(attribute, study.attributes, "attribute")
    if study.positions is None:
        raise DataError("This study has no serving order. Name its column: order='Position'.")
    expected = profile.mean_table(study)[attribute].to_numpy()[study.keys[:, 1]]
    left = pd.Series(study.values[:, study.attributes.index(attribute)] - expected)
    left -= left.groupby(study.keys[:, 0]).transform("mean")
    ax = axes(ax, 4.2, 2.6)
    ax.axhline(0, color=GREY, lw=0.8, zorder=0)
    look: Look = {"color": BLUE, "marker": "o", "err_kws": {"lw": 0}}
    sns.lineplot(
        x=study.positions, y=left * stretch(study)[attribute], errorbar="se", ax=ax, **look
    )
    ax.locator_params(axis="x", integer=True)
    ax.set(title=arrange.wrapped(attribute, 26), xlabel="Place in the order", ylabel="Added ± SE")
    return ax
