"""Panel performance over all attributes: discrimination, agreement and repeatability."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch

from .. import profile
from ..errors import DataError, require_choice
from ..messages import joined, message
from ..profile import PermutationTest
from ..study import Profile
from ..words import brief
from . import arrange
from .assessor_lines import assessor_name
from .heat import heat_map
from .point_labels import label_points
from .style import BLUE, GREY, INK, PALE, RED, axes, literal, sizes, styled
from .units import intensities, wide

FLAG_LETTERS = {
    "reversed": "R",
    "disagrees": "D",
    "noisy": "N",
    "flat": "F",
    "narrow": "S",
    "wide": "L",
}
LIMITS = (0, 0.4, 0.7)  # of the bands of agreement
SHADES = ("#f3b88a", "#eaf1f8", "#c3dbef", "#85b5dc", "#ffffff")  # the last is "not judged"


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
    """Draw each assessor's agreement as a shade, discrimination as a dot, and flags as letters.

    Parameters
    ----------
    study : Profile
        A descriptive analysis.
    alpha : float, default 0.05
        The significance level.
    test : PermutationTest, optional
        Your own permutations, as for `sk.profile.verdicts`.
    assessors : list of str, optional
        Draw only these columns. A page holds about 32.
    flags : pandas.DataFrame, optional
        The result of `sk.profile.feedback`. When you draw some of a study's attributes, pass the
        whole study's, since the flags are adjusted for the number of tests.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        Attributes × assessors.

    Notes
    -----
    Agreement is the correlation of an assessor's product means with the panel's. It is judged
    only for attributes with a significant product effect.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=["Sweet", "Sour"], effects=2)
    >>> ax = sk.plots.performance(study)
    """
    shown = [require_choice(a, study.assessors, "assessor") for a in assessors or study.assessors]
    rows = pd.MultiIndex.from_product([intensities(study), shown])
    table = profile.performance(study).loc[rows]
    flags = (profile.feedback(study, alpha=alpha, test=test) if flags is None else flags).loc[rows]
    separates = profile.verdicts(study, alpha=alpha, test=test)["significant"]

    correlation = wide(table["correlation"])
    correlation.loc[~separates[correlation.index]] = np.nan
    bands = correlation.apply(np.digitize, bins=LIMITS).where(correlation.notna(), 4)
    letters = np.array([FLAG_LETTERS[flag] for flag in flags.columns])
    marks = wide(pd.Series(["".join(letters[row]) for row in flags.to_numpy()], rows))

    ends = [brief(limit) for limit in (-1, *LIMITS, 1)]
    names = [
        message("Agreement {low} to {high}", low=low, high=high) for low, high in pairwise(ends)
    ]
    names.append(message("Agreement not judged"))
    key: dict[str, Artist] = {
        name: Patch(fc=shade, ec=PALE) for name, shade in zip(names, SHADES, strict=True)
    }
    if table["p_discrimination"].notna().any():
        dot = Line2D([], [], ls="", marker="o", ms=2.5, color=INK)
        key[message("Significant discrimination")] = dot
    for flag in flags.columns[flags.any()]:
        key[joined([FLAG_LETTERS[flag], profile.FLAGS[flag]], " = ")] = Patch(visible=False)
    ax = heat_map(
        bands,
        marks,
        short=marks.map(lambda mark: mark[:1]),
        limits=(0, len(SHADES) - 1),
        colours=ListedColormap(SHADES),
        least_width=sizes().width,
        groups=study.groups,
        key=key,
        ax=ax,
    )
    y, x = np.nonzero(wide(table["p_discrimination"] <= alpha).to_numpy())
    ax.scatter(x + 0.33 * (marks.to_numpy()[y, x] != ""), y, s=5, color=INK, lw=0)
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
    """Plot discrimination (p) against repeatability (MSE). The bottom left is best.

    Parameters
    ----------
    study : Profile or pandas.DataFrame
        A study with replicates, or its table from `sk.profile.performance`.
    attribute : str, optional
        Draw a point for each assessor on this attribute. By default every attribute is drawn.
    assessor : str, optional
        Pick out this assessor's points.
    alpha : float, default 0.05
        The place of the dashed line.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The p-value and the error mean square of each assessor's own one-way ANOVA.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=["Sweet", "Sour"], effects=2)
    >>> ax = sk.plots.p_mse(study, "Sweet")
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
    title = attribute or message("All attributes")
    if assessor is not None:
        assessor = require_choice(assessor, assessors, "assessor")
        ax.plot(*points[who == assessor].T, "D", ms=3.6, mew=0, color=RED)
        title = attribute or assessor_name(assessor)
    ax.axhline(alpha, color=GREY, ls="--", lw=0.8)
    ax.set(xlabel=literal(message("MSE")), ylabel="p", ylim=(-0.06, 1.04), yticks=[0, 0.5, 1])
    ax.locator_params(axis="x", nbins=3)
    ax.set_title(arrange.wrapped(title, 26))
    if attribute is not None and 0 < len(points) <= 40:
        label_points(ax, points, list(who))
    return ax


@styled
def p_mse_panels(study: Profile, assessors: Sequence[str], *, alpha: float = 0.05) -> Figure:
    """Draw a `p_mse` plot for each of some assessors, with the rest of the panel in grey.

    Parameters
    ----------
    study : Profile
        A descriptive analysis with replicates.
    assessors : list of str
        Up to about 16.
    alpha : float, default 0.05
        The place of the dashed line.

    Returns
    -------
    matplotlib.figure.Figure
        The panels, all on one scale. Each point is an attribute.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=["Sweet", "Sour"], effects=2)
    >>> figure = sk.plots.p_mse_panels(study, ["1", "2"])
    """
    table, columns = profile.performance(study), 4
    figure, panels = arrange.panels(len(assessors), columns, 1.15, margins=(0.3, 0, 0.1, 0.26))
    for k, (assessor, ax) in enumerate(zip(assessors, panels, strict=True)):
        p_mse(table, assessor=assessor, alpha=alpha, ax=ax)
        # Ticks take most of the time, so only the outer panels have them.
        ax.yaxis.set_visible(k % columns == 0)
        ax.xaxis.set_visible(k >= len(panels) - columns)
    return figure


@styled
def tucker1(
    loadings: pd.DataFrame, attribute: str, assessor: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """Draw one attribute's Tucker-1 plot. Assessors who agree lie together near the rim.

    Parameters
    ----------
    loadings : pandas.DataFrame
        The result of `sk.profile.tucker1`.
    attribute : str
        The attribute to draw.
    assessor : str, optional
        Pick out this assessor.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The inner circle marks half of an assessor's variation explained, and the outer one all.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=["Sweet", "Sour"], effects=2)
    >>> ax = sk.plots.tucker1(sk.profile.tucker1(study), "Sweet")
    """
    attribute = require_choice(attribute, list(loadings.index.unique("attribute")), "attribute")
    assessor = None if assessor is None else str(assessor)
    points = loadings.loc[attribute].dropna()
    ax = axes(ax, 3.2, 3.3)
    for radius, line in ((1, "-"), (np.sqrt(0.5), ":")):
        ax.add_patch(Circle((0, 0), radius, fill=False, ec=GREY, lw=0.6, ls=line))
    tints = [RED if label == assessor else BLUE for label in points.index]
    ax.scatter(points["PC1"], points["PC2"], s=11, c=tints, lw=0, zorder=3)
    ax.set(xlim=(-1.15, 1.15), ylim=(-1.15, 1.15), aspect="equal")
    ax.set_axis_off()
    arrange.origin_lines(ax)
    ax.set_title(arrange.wrapped(attribute, 20, lines=2), loc="center", fontsize=sizes().font)
    # In a crowd, only those furthest from the others are named.
    distance = np.linalg.norm(points - points.median(), axis=1)
    roomy = arrange.inches(ax) > 2
    named = {*points.index[np.argsort(-distance)[: 16 if roomy else 2]], assessor}
    if len(points):
        label_points(ax, points.to_numpy(), [who if who in named else "" for who in points.index])
    return ax


@styled
def tucker1_panels(study: Profile, attributes: Sequence[str]) -> Figure:
    """Draw a `tucker1` plot for each of some attributes.

    Parameters
    ----------
    study : Profile
        A descriptive analysis.
    attributes : list of str
        Up to about twelve.

    Returns
    -------
    matplotlib.figure.Figure
        The panels. Each names the two assessors who lie furthest from the others.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=["Sweet", "Sour"], effects=2)
    >>> figure = sk.plots.tucker1_panels(study, ["Sweet", "Sour"])
    """
    loadings, top = profile.tucker1(study), arrange.title_height(attributes, 20)
    columns = 3 if len(attributes) in (5, 6, 9) else 4
    figure, panels = arrange.panels(len(attributes), columns, 1.4 + top, margins=(0, 0, 0, top))
    for name, ax in zip(attributes, panels, strict=True):
        tucker1(loadings, name, ax=ax)
    return figure
