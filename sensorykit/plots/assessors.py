"""How the assessors of a profile study perform."""

from collections.abc import Mapping, Sequence
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch, Rectangle

from .. import profile
from ..common.arrays import Array
from ..errors import DataError, require_choice
from ..profile import PermutationTest
from ..study import Profile
from . import arrange
from .heat import heat_map
from .products import wide
from .style import BLUE, GREY, HIGHLIGHTS, INK, PALE, RED, SMALL_FONT, WIDTH, Look, axes, styled

FLAG_LETTERS = {
    "reversed": "R",
    "disagrees": "D",
    "noisy": "N",
    "flat": "F",
    "narrow": "S",
    "wide": "L",
}
AGREEMENT = {
    "Negative agreement": "#f3b88a",
    "Agreement 0 to 0.4": "#eaf1f8",
    "Agreement 0.4 to 0.7": "#c3dbef",
    "Agreement above 0.7": "#85b5dc",
    "Agreement not judged": "#ffffff",
}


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
    shown = [require_choice(a, study.assessors, "assessor") for a in assessors or study.assessors]
    rows = pd.MultiIndex.from_product([study.attributes, shown])
    table = profile.performance(study).loc[rows]
    flags = (profile.feedback(study, alpha=alpha, test=test) if flags is None else flags).loc[rows]
    separates = profile.verdicts(study, alpha=alpha, test=test)["significant"]

    correlation = wide(table["correlation"]).mul(separates.map({True: 1, False: np.nan}), axis=0)
    bands = correlation.apply(np.digitize, bins=[0, 0.4, 0.7]).where(correlation.notna(), 4)
    letters = np.array([FLAG_LETTERS[flag] for flag in flags.columns])
    marks = wide(pd.Series(["".join(letters[row]) for row in flags.to_numpy()], rows))

    key: dict[str, Artist] = {text: Patch(fc=shade, ec=PALE) for text, shade in AGREEMENT.items()}
    if table["p_discrimination"].notna().any():
        key["Tells the products apart"] = Line2D([], [], ls="", marker="o", ms=2.5, color=INK)
    for flag in flags.columns[flags.any()]:
        key[f"{FLAG_LETTERS[flag]}: {profile.FLAGS[flag]}"] = Patch(visible=False)
    ax = heat_map(
        bands,
        marks,
        short=marks.map(lambda mark: mark[:1]),
        limits=(0, len(AGREEMENT) - 1),
        colours=ListedColormap(list(AGREEMENT.values())),
        least_width=WIDTH,
        groups=study.groups,
        key=key,
        ax=ax,
    )
    y, x = np.nonzero(wide(table["p_discrimination"] <= alpha).to_numpy())
    ax.scatter(x + 0.33 * (marks.to_numpy()[y, x] != ""), y, s=5, color=INK, lw=0)
    return ax


@styled
def interaction(
    study: Profile,
    attribute: str,
    assessor: str | None = None,
    *,
    flagged: Sequence[str] = (),
    ax: Axes | None = None,
) -> Axes:
    """Each assessor's product means as a line, with the products in the panel's order.

    Parallel lines differ only in level, steeper ones in scaling, and crossing ones disagree.
    `assessor` is picked out; so are the first five of `flagged`, each named beside their line.
    """
    ax = axes(ax, 5, 3.2)
    products = _assessors_lines(ax, study, attribute, assessor, flagged)
    arrange.column_labels(ax, products, arrange.inches(ax))
    ax.set_ylabel("Mean score")
    return ax


@styled
def interactions(study: Profile, flagged: Mapping[str, Sequence[str]]) -> Figure:
    """A small `interaction` plot for each attribute in `flagged`, naming those listed for it."""
    columns, height, margins = interaction_grid(study)
    figure, panels = arrange.panels(len(flagged), columns, height, margins=margins)
    for (attribute, named), ax in zip(flagged.items(), panels, strict=True):
        products = _assessors_lines(axes(ax), study, attribute, None, named)
        arrange.names_below(ax, products)
    return figure


def interaction_grid(study: Profile) -> tuple[int, float, arrange.Margins]:
    """The columns, row height and margins of `interactions`."""
    columns = 3 if len(study.products) <= 14 and len(study.attributes) > 2 else 2
    left, right, top = 0.3, 0.42, arrange.title_height(study.attributes, 26)
    room = 72 * (WIDTH / columns - left - right) / len(study.products)
    bottom = 0.15 + arrange.column_height(study.products, room)
    return columns, 0.9 + bottom + top, (left, right, bottom, top)


def _assessors_lines(
    ax: Axes, study: Profile, attribute: str, assessor: str | None, flagged: Sequence[str]
) -> list[str]:
    """Draw the lines, and return the products in the order in which they lie."""
    attribute = require_choice(attribute, study.attributes, "attribute")
    panel = profile.mean_table(study.select(attribute))[attribute].to_numpy()
    order = np.argsort(panel, kind="stable")
    cells = _cell_means(study, attribute)[:, order]
    dots = "." if np.isnan(cells).any() else ""  # a score between two gaps has no line
    ax.plot(cells.T, color=GREY, lw=0.6, alpha=0.45, marker=dots, ms=2)
    key = {"Panel": ax.plot(panel[order], color=INK, lw=1.8)[0]}
    if assessor is not None:
        assessor = require_choice(assessor, study.assessors, "assessor")
        own = cells[study.assessors.index(assessor)]
        key[arrange.wrapped(f"Assessor {assessor}")] = ax.plot(own, "o--", color=RED, ms=3)[0]
        ax.legend(key.values(), key, fontsize=SMALL_FONT)
    named = [require_choice(who, study.assessors, "assessor") for who in flagged]
    _pick_out(ax, {who: cells[study.assessors.index(who)] for who in named[: len(HIGHLIGHTS)]})
    ax.locator_params(axis="y", nbins=4)
    ax.set_title(arrange.wrapped(attribute, 26, lines=2))
    return [study.products[k] for k in order]


def _cell_means(study: Profile, attribute: str) -> Array:
    return np.asarray(np.ma.masked_invalid(study.scores(attribute)).mean(axis=2).filled(np.nan))


def _pick_out(ax: Axes, lines: Mapping[str, Array]) -> None:
    """Colour some lines, and name each at its right-hand end, clear of the other names."""
    ends = {who: own[np.isfinite(own)][-1] for who, own in lines.items() if np.isfinite(own).any()}
    height, gap = -np.inf, 0.11 * np.ptp(ax.get_ylim())
    for who, colour in sorted(zip(ends, HIGHLIGHTS, strict=False), key=lambda pair: ends[pair[0]]):
        ax.plot(lines[who], color=colour, lw=1, marker=".", ms=3)
        height = max(ends[who], height + gap)
        name, beside = arrange.wrapped(who, 10, lines=1), ax.get_yaxis_transform()
        ax.text(0.98, height, name, transform=beside, color=colour, size=SMALL_FONT, va="center")


@styled
def own_scores(study: Profile, assessor: str, *, ax: Axes | None = None) -> Axes:
    """One assessor's product means as dots, on a line through those of the rest of the panel.

    Each attribute has a small chart, with the products from low to high, all on one scale. No
    product or other assessor is named, so the assessor may see it and still taste blind.
    """
    who = study.assessors.index(require_choice(assessor, study.assessors, "assessor"))
    columns = min(len(study.attributes), 5)
    rows = ceil(len(study.attributes) / columns)
    low, high = study.scale or (np.nanmin(study.values), np.nanmax(study.values))
    # The charts share one axes, which is many times quicker to draw than an axes for each.
    ax = axes(ax, min(2.2 * columns, WIDTH), min(max(1.1 * rows, 1.8), 5.4))
    lines, dots = [], []
    for k, name in enumerate(study.attributes):
        left, bottom = k % columns, -(k // columns)
        cells = pd.DataFrame(0.66 * (_cell_means(study, name) - low) / (high - low or 1))
        panel = cells.drop(index=who).mean().sort_values()
        x = left + np.linspace(0.17, 0.9, len(panel))
        lines.append(np.column_stack([x, bottom + panel]))
        dots.append(np.column_stack([x, bottom + cells.loc[who, panel.index]]))
        ax.add_artist(Rectangle((left + 0.12, bottom - 0.03), 0.83, 0.72, fc="#f1f3f6", zorder=0))
        title = arrange.wrapped(name, 20 if columns == 5 else 24, lines=2 if rows < 5 else 1)
        ax.text(left + 0.12, bottom + 0.71, title, size=SMALL_FONT, va="bottom", linespacing=1)
        if left == 0:
            look: Look = {"size": SMALL_FONT, "color": GREY, "ha": "right", "va": "center"}
            ax.text(0.1, bottom + 0.02, f"{low:.3g}", **look)
            ax.text(0.1, bottom + 0.64, f"{high:.3g}", **look)
    ax.add_collection(LineCollection(lines, color=GREY, lw=1.2))
    ax.plot(*np.vstack(dots).T, "o", ms=2.8, mew=0, color=BLUE)
    ax.set(xlim=(0, columns), ylim=(0.95 - rows, 0.95))
    ax.set_axis_off()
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
        attribute = require_choice(attribute, list(table.index.unique("attribute")), "attribute")
        table = table.loc[[attribute]]
    table = table.dropna(subset=["repeatability", "p_discrimination"])
    points = np.column_stack([table["repeatability"] ** 2, table["p_discrimination"]])
    who = table.index.get_level_values("assessor")
    ax = axes(ax, 4.2, 3.2)
    ax.plot(*points.T, "o", ms=3.3, mew=0, color=BLUE if assessor is None else PALE)
    title = attribute or "All attributes"
    if assessor is not None:
        assessor = require_choice(assessor, assessors, "assessor")
        ax.plot(*points[who == assessor].T, "D", ms=3.6, mew=0, color=RED)
        title = attribute or (f"Assessor {assessor}" if assessor.isdigit() else assessor)
    ax.axhline(alpha, color=GREY, ls="--", lw=0.8)
    ax.set(xlabel="MSE", ylabel="p-value", ylim=(-0.06, 1.04), yticks=[0, 0.5, 1])
    ax.locator_params(axis="x", nbins=3)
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
    attribute = require_choice(attribute, list(loadings.index.unique("attribute")), "attribute")
    assessor = None if assessor is None else str(assessor)
    own = loadings.loc[attribute].dropna()
    ax = axes(ax, 3.2, 3.3)
    for radius, line in ((1, "-"), (np.sqrt(0.5), ":")):
        ax.add_patch(Circle((0, 0), radius, fill=False, ec=GREY, lw=0.6, ls=line))
    tints = [RED if label == assessor else BLUE for label in own.index]
    ax.scatter(own["PC1"], own["PC2"], s=11, c=tints, lw=0, zorder=3)
    ax.set(xlim=(-1.15, 1.15), ylim=(-1.15, 1.15), aspect="equal")
    ax.set_axis_off()
    arrange.origin_lines(ax)
    ax.set_title(arrange.wrapped(attribute, 20, lines=2), loc="center", fontsize=SMALL_FONT)
    # In a crowd, only those furthest from the others are named.
    distance = np.linalg.norm(own - own.median(), axis=1)
    roomy = arrange.inches(ax) > 2
    named = own.iloc[np.argsort(-distance)[: 16 if roomy else 3]]
    if assessor in own.index and assessor not in named.index:
        named = own.loc[[*named.index, assessor]]
    if len(named):
        arrange.label_points(ax, named.to_numpy(), list(named.index))
    return ax
