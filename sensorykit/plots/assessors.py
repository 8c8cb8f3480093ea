"""How the assessors of a profile study perform."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch

from .. import profile
from ..errors import DataError, require_choice
from ..profile import PermutationTest
from ..profile.products import VERDICT_METHOD
from ..study import Profile
from . import arrange
from .style import BLUE, GREY, INK, PALE, RED, SMALL_FONT, WIDTH, axes, styled

FLAG_LETTERS = {
    "reversed": "R",
    "disagrees": "D",
    "noisy": "N",
    "flat": "F",
    "narrow": "S",
    "wide": "L",
}
AGREEMENT = {"below 0.4, or not judged": "#ffffff", "0.4 to 0.7": "#d4e5f4", "above 0.7": "#8dbbdf"}


@styled
def performance(
    study: Profile,
    *,
    alpha: float = 0.05,
    test: PermutationTest | None = None,
    assessors: Sequence[str] | None = None,
    flags: pd.DataFrame | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Attributes × assessors: agreement as a shade, discrimination as a dot, flags as letters.

    Agreement is the correlation with the panel, on attributes that separate the products. The
    letters stand for the flags of `profile.feedback`. A page holds about 32 `assessors`. When
    plotting some of a study's attributes, pass the whole study's `flags`.
    """
    test = test or profile.permutation_test(study, methods=VERDICT_METHOD)
    shown, names = list(assessors or study.assessors), list(study.attributes)
    rows = pd.MultiIndex.from_product([names, shown])
    table = profile.performance(study).loc[rows]
    flags = (profile.feedback(study, alpha=alpha, test=test) if flags is None else flags).loc[rows]
    separates = profile.verdicts(study, alpha=alpha, test=test)["significant"].to_numpy()
    shape = len(names), len(shown)

    margin = arrange.row_width(names)
    ax = axes(ax, WIDTH, 1.2 + arrange.row_height(names, 0.18) * len(names))
    correlation = table["correlation"].fillna(0).to_numpy().reshape(shape) * separates[:, None]
    bands, tints = np.digitize(correlation, [0.4, 0.7]), ListedColormap(list(AGREEMENT.values()))
    arrange.shade_cells(ax, bands, cmap=tints, vmin=0, vmax=2, ec=PALE, lw=0.4)
    letters = np.array([FLAG_LETTERS[flag] for flag in flags.columns])
    marks = np.array(["".join(letters[row]) for row in flags.to_numpy()]).reshape(shape)
    for row, column in np.argwhere(marks != ""):
        mark = marks[row, column]
        ax.text(column, row, mark, ha="center", va="center", weight="bold", fontsize=SMALL_FONT)
    discriminates = (table["p_discrimination"] <= alpha).to_numpy().reshape(shape)
    y, x = np.nonzero(discriminates)
    ax.scatter(x + 0.33 * (marks[y, x] != ""), y, s=5, color=INK, lw=0)
    arrange.row_labels(ax, names)
    arrange.column_labels(ax, shown, WIDTH - margin - 0.2)
    arrange.as_grid(ax)

    key: dict[str, Patch | Line2D] = {
        f"Agreement {text}": Patch(fc=shade, ec=PALE) for text, shade in AGREEMENT.items()
    }
    if table["p_discrimination"].notna().any():
        key["Tells the products apart"] = Line2D([], [], ls="", marker="o", ms=2.5, color=INK)
    for flag in flags.columns[flags.any()]:
        key[f"{FLAG_LETTERS[flag]}: {profile.FLAGS[flag]}"] = Patch(visible=False)
    ax.legend(
        key.values(), key, loc="upper right", bbox_to_anchor=(1, 0), ncols=2, fontsize=SMALL_FONT
    )
    return ax


@styled
def interaction(
    study: Profile, attribute: str, assessor: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """Each assessor's product means as a line, with the products in the panel's order.

    Parallel lines differ only in level, steeper ones in scaling, and crossing ones disagree.
    """
    panel = profile.mean_table(study.select(attribute))[attribute]
    order = np.argsort(panel.to_numpy(), kind="stable")
    cells = np.ma.masked_invalid(study.scores(attribute)).mean(axis=2).filled(np.nan)[:, order]
    ax = axes(ax, 5, 3.2)
    ax.plot(cells.T, color=GREY, lw=0.6, alpha=0.45, marker=".", ms=1.5)
    key = {"Panel": ax.plot(panel.to_numpy()[order], color=INK, lw=1.8)[0]}
    if assessor is not None:
        require_choice(assessor, study.assessors, "assessor")
        own = cells[study.assessors.index(assessor)]
        key[arrange.wrapped(f"Assessor {assessor}")] = ax.plot(own, "o--", color=RED, ms=3)[0]
        ax.legend(key.values(), key, fontsize=SMALL_FONT)
    inches = arrange.inches(ax)
    arrange.column_labels(ax, [study.products[k] for k in order], inches)
    ax.set(title=arrange.wrapped(attribute, 26), ylabel="Mean score")
    return ax


@styled
def p_mse(
    study: Profile | pd.DataFrame,
    attribute: str | None = None,
    assessor: str | None = None,
    *,
    alpha: float = 0.05,
    ax: Axes | None = None,
) -> Axes:
    """Discrimination against repeatability. The best assessors lie at the bottom left.

    With an `attribute`, each point is an assessor. Without, each is an assessor on one attribute.
    In place of the study, its `profile.performance` table saves time over many plots.
    """
    table = study if isinstance(study, pd.DataFrame) else profile.performance(study)
    if table["repeatability"].isna().all():
        raise DataError("A p-MSE plot needs replicates, and this study has none.")
    assessors = list(table.index.unique("assessor"))
    if attribute is not None:
        require_choice(attribute, list(table.index.unique("attribute")), "attribute")
        table = table.loc[[attribute]]
    table = table.dropna(subset=["repeatability", "p_discrimination"])
    points = np.column_stack([table["repeatability"] ** 2, table["p_discrimination"]])
    who = table.index.get_level_values("assessor")
    ax = axes(ax, 4.2, 3.2)
    ax.plot(*points.T, "o", ms=3.3, mew=0, color=BLUE if assessor is None else PALE)
    title = attribute or "All attributes"
    if assessor is not None:
        require_choice(assessor, assessors, "assessor")
        ax.plot(*points[who == assessor].T, "D", ms=3.6, mew=0, color=RED)
        title = attribute or f"Assessor {assessor}"
    ax.axhline(alpha, color=GREY, ls="--", lw=0.8)
    ax.set(xlabel="MSE", ylabel="p-value", ylim=(-0.06, 1.04))
    ax.set_title(arrange.wrapped(title, 26))
    if attribute is not None and 0 < len(points) <= 40:
        arrange.label_points(ax, points, list(who))
    return ax


@styled
def tucker1(
    loadings: pd.DataFrame, attribute: str, assessor: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """One attribute's assessors, from `profile.tucker1`. A tight group near the rim agrees.

    The inner circle marks half of an assessor's variation explained, and the outer one all of it.
    """
    require_choice(attribute, list(loadings.index.unique("attribute")), "attribute")
    own = loadings.loc[attribute].dropna()
    ax = axes(ax, 3.2, 3.3)
    for radius, line in ((1, "-"), (np.sqrt(0.5), ":")):
        ax.add_patch(Circle((0, 0), radius, fill=False, ec=GREY, lw=0.6, ls=line))
    tints = [RED if label == assessor else BLUE for label in own.index]
    ax.scatter(own["PC1"], own["PC2"], s=11, c=tints, lw=0, zorder=3)
    ax.set(xlim=(-1.15, 1.15), ylim=(-1.15, 1.15), aspect="equal", xticks=[], yticks=[])
    ax.spines[:].set_visible(False)
    arrange.origin_lines(ax)
    ax.set_title(arrange.wrapped(attribute, 20), loc="center", fontsize=SMALL_FONT)
    # In a crowd, only those furthest from the others are named.
    distance = np.linalg.norm(own - own.median(), axis=1)
    roomy = arrange.inches(ax) > 2
    named = own.iloc[np.argsort(-distance)[: 16 if roomy else 4]]
    if assessor in own.index and assessor not in named.index:
        named = own.loc[[*named.index, assessor]]
    if len(named):
        arrange.label_points(ax, named.to_numpy(), list(named.index))
    return ax
