"""Discrimination tests: the protocols, each product's difference, and the assessors' counts."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from .. import discrimination
from ..discrimination import binomial
from ..discrimination.counts import printed_label
from ..discrimination.products import margin_pc
from ..discrimination.protocols import GUESSING, printed
from ..errors import require_choice
from ..messages import message
from ..study import Discrimination, require_kind
from ..study.wishes import DIFFERENT, NO_RESULT, PRINTED, UNCLEAR, Wishes, parsed
from ..words import percent
from . import arrange, dprime_axes
from .style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    MARKERS,
    ORANGE,
    PALETTE,
    Look,
    axes,
    colours,
    literal,
    sizes,
    styled,
)

LARGEST_SHOWN = 6.0  # a d-prime at which all but everyone is correct


def protocol_style(protocol: str) -> Look:
    """A protocol's line, the same in every plot."""
    place = list(GUESSING).index(protocol)
    return {"color": PALETTE[place], "marker": MARKERS[place], "label": printed(protocol)}


@styled
def protocols(dprime: float | None = None, *, ax: Axes | None = None) -> Axes:
    """Draw the psychometric function of each protocol: its proportion correct at each d-prime.

    Parameters
    ----------
    dprime : float, optional
        A d-prime to mark with a vertical line.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is made.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with the plot.

    See Also
    --------
    sensorykit.discrimination.psychometric : The same as numbers.

    Examples
    --------
    >>> import sensorykit as sk
    >>> ax = sk.plots.protocols(1)
    """
    ax = axes(ax, 5, 3)
    x = np.linspace(0, 5, 101)
    for protocol in GUESSING:
        y = 100 * discrimination.psychometric(x, protocol)
        ax.plot(x, y, markevery=20, clip_on=False, **protocol_style(protocol))
    if dprime is not None:
        ax.axvline(dprime, color=GREY, ls=":", lw=0.8)
    ax.set(xlabel="d′", ylabel="Correct answers (%)", xlim=(0, 5), ylim=(30, 100))
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return ax


@styled
def difference_intervals(
    study: Discrimination,
    attribute: str | None = None,
    *,
    wanted: Wishes | None = None,
    alpha: float = 0.05,
    ax: Axes | None = None,
) -> Axes:
    """Draw each product's d-prime in a discrimination test, with its confidence interval.

    Parameters
    ----------
    study : Discrimination
        A discrimination test.
    attribute : str, optional
        The attribute to draw. By default it is the first.
    wanted : dict, optional
        The action standards. If this attribute has a similarity margin, that range is shaded, and
        the interval is the one that decides the standard.
    alpha : float
        The significance level.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is made.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with the plot.

    See Also
    --------
    sensorykit.discrimination.verdicts : The same as a table.

    Notes
    -----
    A filled point is a significant difference. An arrow is an interval that runs off the axis.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.discrimination.from_counts(26, 66, "tetrad")
    >>> ax = sk.plots.difference_intervals(study, wanted={"Difference": "similar:1"})
    """
    attribute = _attribute(study, attribute)
    table = discrimination.verdicts(study.select(attribute), alpha=alpha).loc[attribute]
    standard = parsed(study, wanted, alpha).get(attribute) if wanted else None
    limits, level, margin = table, 1 - alpha, 0.0
    if wanted and standard and standard.has_margin:
        limits = discrimination.wish_evidence(study, wanted, alpha=alpha).loc[attribute]
        level = round(limits["level"].iloc[0], 4)
        margin = discrimination.inverse_psychometric(margin_pc(standard, study.kind), study.kind)

    labels = [printed_label(product) for product in study.products]
    height = 1.15 + arrange.row_height(labels, 0.24) * len(labels)
    ax = axes(ax, None, max(height, 2.2) if sizes().medium == "slide" else height)
    arrange.row_labels(ax, labels)
    ends = limits[["lower", "upper"]].to_numpy()
    right = max(min(1.15 * ends[np.isfinite(ends)].max(initial=1.5), LARGEST_SHOWN), 1.15 * margin)
    if margin:
        label = literal(message("Within the similarity limit"))
        ax.axvspan(0, margin, color=GREEN, alpha=0.15, lw=0, label=label)
        ax.axvline(margin, color=GREEN, lw=0.8)
    _estimates(ax, table.assign(lower=ends[:, 0], upper=ends[:, 1]), right)
    measure = message("d′ against the control")
    label = message("{measure}, with {level} interval", measure=measure, level=percent(level))
    ax.set(xlim=(0, right), xlabel=literal(label))
    if len(study.attributes) > 1:
        ax.set_title(arrange.wrapped(attribute, 60))
    if ax.get_legend_handles_labels()[0]:
        ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=3, borderaxespad=0.2)
    return ax


def _estimates(ax: Axes, table: pd.DataFrame, right: float) -> None:
    """Each product's interval and point, as far as `right`. A significant point is filled."""
    tints = list(colours(list(table.index)).values())
    visible = table[["lower", "upper"]].clip(upper=right)
    ax.hlines(range(len(table)), visible["lower"], visible["upper"], tints, lw=2.2)
    for row, (dprime, upper, verdict) in enumerate(table[["dprime", "upper", "verdict"]].values):
        look: Look = {"color": tints[row], "clip_on": False, "zorder": 4}
        if verdict == NO_RESULT:
            dprime_axes.not_compared(ax, row)
        if upper > right:
            ax.plot(right, row, ">", **look)
        if dprime <= right:
            ax.plot(dprime, row, "o", ms=7, mfc=None if verdict == DIFFERENT else "white", **look)
    for verdict, fill in ((DIFFERENT, INK), (UNCLEAR, "white")):
        if (table["verdict"] == verdict).any():
            ax.plot([], [], "o", color=INK, mfc=fill, ms=6, label=literal(PRINTED[verdict]))


@styled
def right_answers(
    study: Discrimination, attribute: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """Draw how many assessors gave each number of correct answers, over all the products.

    Parameters
    ----------
    study : Discrimination
        A discrimination test.
    attribute : str, optional
        The attribute to draw. By default it is the first.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is made.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with the plot.

    See Also
    --------
    sensorykit.discrimination.heterogeneity : Test whether the assessors differ.

    Notes
    -----
    The lines are the binomial distributions to expect if everybody guessed, and if all were
    equally good. Bars that spread wider than the second line show overdispersion.

    Examples
    --------
    >>> import sensorykit as sk
    >>> ax = sk.plots.right_answers(sk.datasets.hunter_triangle())
    """
    attribute = _attribute(study, attribute)
    correct, trials = study.counts(attribute)
    per_assessor = trials.sum(axis=1).astype(int)
    x = np.arange(per_assessor.max() + 1)
    ax = axes(ax, None, 3 if sizes().medium == "slide" else 2.1)
    seen = np.bincount(correct.sum(axis=1)[per_assessor > 0].astype(int), minlength=len(x))
    ax.bar(x, seen, color=BLUE, alpha=0.55, label=literal(message("This panel")))
    totals, people = np.unique(per_assessor[per_assessor > 0], return_counts=True)
    pooled = correct.sum() / max(trials.sum(), 1)
    for chance, colour, line, label in (
        (GUESSING[study.kind], INK, "--", message("If all guessed")),
        (pooled, ORANGE, "-", message("If all were alike")),
    ):
        at_least = np.where(x[:, None] <= totals, binomial.at_least(x[:, None], totals, chance), 0)
        expected = -np.diff(at_least @ people, append=0)
        ax.plot(x, expected, line, color=colour, label=literal(label))
    ax.set(xlabel=literal(message("Correct answers")), ylabel=literal(message("Assessors")))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True))
    if len(study.attributes) > 1:
        ax.set_title(arrange.wrapped(attribute, 60))
    ax.legend(loc="upper left", bbox_to_anchor=(1.02, 1), borderaxespad=0)
    return ax


def _attribute(study: Discrimination, attribute: str | None) -> str:
    require_kind(study, Discrimination)
    if attribute is None:
        return study.attributes[0]
    return require_choice(attribute, study.attributes, "attribute")
