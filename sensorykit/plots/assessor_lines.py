"""Each assessor's product means, beside those of the panel."""

from collections.abc import Mapping, Sequence
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from .. import profile
from ..common.arrays import Array
from ..errors import require_choice
from ..messages import Who, message
from ..study import Profile
from ..words import brief
from . import arrange
from .style import BLUE, GREY, HIGHLIGHTS, INK, RED, Look, axes, literal, sizes, styled
from .units import intensities, require_intensity

MOST_LINES = 60  # assessors; a larger panel is drawn as the band between its quartiles


@styled
def interaction(
    study: Profile,
    attribute: str,
    assessor: str | None = None,
    *,
    flagged: Sequence[str] = (),
    ax: Axes | None = None,
) -> Axes:
    """Plot each assessor's product means as a line, with the products from low to high.

    Parameters
    ----------
    study : Profile
        A descriptive analysis.
    attribute : str
        The attribute to draw.
    assessor : str, optional
        Pick out this assessor.
    flagged : list of str, optional
        Up to five assessors to colour, each named beside their line.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The panel's means are in black. Over 60 assessors are drawn as their interquartile range.

    Notes
    -----
    Parallel lines differ only in level, steeper ones in scaling, and crossing ones disagree. The
    last two make up the assessor × product interaction.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=["Sweet", "Sour"], effects=2)
    >>> ax = sk.plots.interaction(study, "Sweet", assessor="2")
    """
    ax = axes(ax, 5, 3.2)
    products = _assessors_lines(ax, study, attribute, assessor, flagged)
    arrange.column_labels(ax, products, arrange.inches(ax))
    ax.set_ylabel(literal(message("Mean score")))
    return ax


@styled
def interactions(study: Profile, flagged: Mapping[str, Sequence[str]]) -> Figure:
    """Draw a small `interaction` plot for each of some attributes.

    Parameters
    ----------
    study : Profile
        A descriptive analysis.
    flagged : dict
        Each attribute to draw, with a list of the assessors to name on it.

    Returns
    -------
    matplotlib.figure.Figure
        The panels.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=["Sweet", "Sour"], effects=2)
    >>> figure = sk.plots.interactions(study, {"Sweet": ["2"], "Sour": []})
    """
    columns = 3 if len(study.products) <= 12 and len(flagged) not in (1, 2, 4) else 2
    left, right, top = 0.3, 0.42, arrange.title_height(flagged, 26)
    room = 72 * (sizes().width / columns - left - right) / len(study.products)
    bottom = 0.15 + arrange.column_height(study.products, room)
    height, margins = 0.95 + bottom + top, (left, right, bottom, top)
    figure, panels = arrange.panels(len(flagged), columns, height, margins=margins)
    for (attribute, named), ax in zip(flagged.items(), panels, strict=True):
        products = _assessors_lines(axes(ax), study, attribute, None, named)
        arrange.names_below(ax, products if room > sizes().small_font else [""] * len(products))
    return figure


def assessor_name(label: str) -> str:
    """A label that can stand alone, which a bare number cannot."""
    return message("Assessor {label}", label=Who(label)) if label.isdigit() else label


def _assessors_lines(
    ax: Axes, study: Profile, attribute: str, assessor: str | None, flagged: Sequence[str]
) -> list[str]:
    """Draw the lines, and return the products in the order in which they lie."""
    attribute = require_intensity(study, attribute)
    panel = profile.mean_table(study)[attribute].to_numpy()
    order = np.argsort(panel, kind="stable")
    cells = _cell_means(study, attribute)[:, order]
    if len(cells) > MOST_LINES:
        quartiles = pd.DataFrame(cells).quantile([0.25, 0.75]).to_numpy()
        ax.fill_between(range(len(order)), *quartiles, color=GREY, alpha=0.25, lw=0)
    else:
        dots = "." if np.isnan(cells).any() else ""  # a score between two missing ones has no line
        ax.plot(cells.T, color=GREY, lw=0.6, alpha=0.45, marker=dots, ms=2)
    key = {literal(message("Panel")): ax.plot(panel[order], color=INK, lw=1.8)[0]}
    if assessor is not None:
        assessor = require_choice(assessor, study.assessors, "assessor")
        line = ax.plot(cells[study.assessors.index(assessor)], "o--", color=RED, ms=3)[0]
        key[arrange.wrapped(assessor_name(assessor))] = line
        ax.legend(key.values(), key, fontsize=sizes().small_font)
    named = [require_choice(who, study.assessors, "assessor") for who in flagged]
    _pick_out(ax, {who: cells[study.assessors.index(who)] for who in named[: len(HIGHLIGHTS)]})
    ax.locator_params(axis="y", nbins=4)
    ax.set_title(arrange.wrapped(attribute, 26, lines=2))
    return [study.products[k] for k in order]


def _cell_means(study: Profile, attribute: str) -> Array:
    return np.asarray(np.ma.masked_invalid(study.scores(attribute)).mean(axis=2).filled(np.nan))


def _pick_out(ax: Axes, lines: Mapping[str, Array]) -> None:
    """Colour some lines, and name each at its right-hand end, clear of the other names."""
    ends = {who: row[np.isfinite(row)][-1] for who, row in lines.items() if np.isfinite(row).any()}
    height, step = -np.inf, 0.12 * np.ptp(ax.get_ylim())
    for who, colour in sorted(zip(ends, HIGHLIGHTS, strict=False), key=lambda pair: ends[pair[0]]):
        ax.plot(lines[who], color=colour, lw=1, marker=".", ms=3)
        height = max(ends[who], height + step)
        name, beside = arrange.wrapped(who, 10, lines=1), ax.get_yaxis_transform()
        look: Look = {"color": colour, "size": sizes().small_font, "va": "center"}
        ax.text(0.98, height, name, transform=beside, **look)


@styled
def own_scores(study: Profile, assessor: str, *, ax: Axes | None = None) -> Axes:
    """Plot one assessor's product means as dots, on a line through those of the other assessors.

    Parameters
    ----------
    study : Profile
        A descriptive analysis.
    assessor : str
        The assessor whose scores are drawn.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        A small chart for each attribute, with the products from low to high, all on one scale.

    Notes
    -----
    No product or other assessor is named, so the assessor may see it and still taste blind.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=["Sweet", "Sour"], effects=2)
    >>> ax = sk.plots.own_scores(study, "2")
    """
    attributes, font = intensities(study), sizes().small_font
    who = study.assessors.index(require_choice(assessor, study.assessors, "assessor"))
    columns = min(len(attributes), 5)
    rows = ceil(len(attributes) / columns)
    low, high = study.scale or (np.nanmin(study.values), np.nanmax(study.values))
    # The charts share one axes, which is many times quicker to draw than an axes for each.
    ax = axes(ax, 2.2 * columns, min(max(1.1 * rows, 1.8), 5.4))
    lines, dots = [], []
    for k, name in enumerate(attributes):
        left, bottom = k % columns, -(k // columns)
        cells = pd.DataFrame(0.66 * (_cell_means(study, name) - low) / (high - low or 1))
        panel = cells.drop(index=who).mean().sort_values()
        x = left + np.linspace(0.17, 0.9, len(panel))
        lines.append(np.column_stack([x, bottom + panel]))
        dots.append(np.column_stack([x, bottom + cells.loc[who, panel.index]]))
        ax.add_artist(Rectangle((left + 0.12, bottom - 0.03), 0.83, 0.72, fc="#f1f3f6", zorder=0))
        title = arrange.wrapped(name, 20 if columns == 5 else 24, lines=2 if rows < 5 else 1)
        ax.text(left + 0.12, bottom + 0.71, title, size=font, va="bottom", linespacing=1)
        if left == 0:
            look: Look = {"size": font, "color": GREY, "ha": "right", "va": "center"}
            ax.text(0.1, bottom + 0.02, literal(brief(round(low, 1))), **look)
            ax.text(0.1, bottom + 0.64, literal(brief(round(high, 1))), **look)
    ax.add_collection(LineCollection(lines, color=GREY, lw=1.2))
    ax.plot(*np.vstack(dots).T, "o", ms=2.8, mew=0, color=BLUE)
    ax.set(xlim=(0, columns), ylim=(0.95 - rows, 0.95))
    ax.set_axis_off()
    return ax
