"""Difference tests: the protocols, each product's difference, and the assessors' counts."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from scipy.stats import binom

from .. import discrimination
from ..discrimination.products import margin_pc
from ..discrimination.protocols import GUESSING, printed
from ..errors import require_choice
from ..study import Discrimination, require_kind
from ..study.wishes import DIFFERENT, NO_RESULT, Wishes, parsed
from ..words import percent
from . import arrange
from .style import BLUE, GREEN, GREY, INK, MARKERS, ORANGE, PALETTE, WIDTH, Look, axes, styled

LARGEST_SHOWN = 6.0  # a d-prime at which all but everyone is right


def protocol_style(protocol: str) -> Look:
    """A protocol's line, the same in every plot."""
    place, name = list(GUESSING).index(protocol), printed(protocol)
    return {"color": PALETTE[place], "marker": MARKERS[place], "label": name[0].upper() + name[1:]}


@styled
def protocols(dprime: float | None = None, *, ax: Axes | None = None) -> Axes:
    """The share of right answers that each protocol gives at each d-prime, with one marked."""
    ax = axes(ax, 5, 3)
    x = np.linspace(0, 5, 101)
    for protocol in GUESSING:
        y = 100 * discrimination.psychometric(x, protocol)
        ax.plot(x, y, markevery=20, clip_on=False, **protocol_style(protocol))
    if dprime is not None:
        ax.axvline(dprime, color=GREY, ls=":", lw=0.8)
    ax.set(xlabel="d′", ylabel="Right answers (%)", xlim=(0, 5), ylim=(30, 100))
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
    """Each product's d-prime with its interval, on the first attribute unless another is named.

    A filled point is a difference that was shown. Where `wanted` gives the attribute a margin, that
    range is shaded, and a thick bar is the interval that decides the wish.
    """
    attribute = _attribute(study, attribute)
    table = discrimination.verdicts(study.select(attribute), alpha=alpha).loc[attribute]
    rows, labels = np.arange(len(table)), list(study.products)
    ax = axes(ax, WIDTH, 1.1 + arrange.row_height(labels, 0.24) * len(labels))
    arrange.row_labels(ax, labels)
    thin: Look = {"color": BLUE, "lw": 1.2, "label": f"{percent(1 - alpha)} interval"}
    bars = [(table, thin)]
    margin = 0.0
    wish = parsed(study, wanted, alpha).get(attribute) if wanted else None
    if wanted and wish and wish.has_margin:
        evidence = discrimination.wish_evidence(study, wanted, alpha=alpha).loc[attribute]
        margin = discrimination.inverse_psychometric(margin_pc(wish, study.kind), study.kind)
        ax.axvspan(0, margin, color=GREEN, alpha=0.15, lw=0, label="Similar enough")
        label = f"{percent(round(evidence['level'].iloc[0], 3))} interval, for the wish"
        bars.append((evidence, {"color": BLUE, "alpha": 0.35, "lw": 6, "label": label}))

    ends = np.concatenate([own[["lower", "upper"]].to_numpy().ravel() for own, _ in bars])
    right = min(1.15 * max(ends[np.isfinite(ends)].max(initial=2), margin), LARGEST_SHOWN)
    for own, style in bars:
        ax.hlines(rows, own["lower"].clip(upper=right), own["upper"].clip(upper=right), **style)
    beyond = rows[table["upper"] > right]
    ax.plot([right] * len(beyond), beyond, ">", color=BLUE, clip_on=False)
    different = table["verdict"] == DIFFERENT
    for which, fill, label in (
        (different, BLUE, "Different"),
        (~different, "white", "Not shown to differ"),
    ):
        if (shown := which & (table["dprime"] <= right)).any():
            look: Look = {"color": BLUE, "mfc": fill, "ms": 6, "clip_on": False, "zorder": 4}
            ax.plot(table["dprime"][shown], rows[shown], "o", label=label, **look)
    for row in rows[table["verdict"] == NO_RESULT]:
        ax.text(0.02 * right, row, NO_RESULT, va="center", color=GREY)
    ax.set(xlim=(0, right), xlabel="Difference from the control (d′)")
    if len(study.attributes) > 1:
        ax.set_title(arrange.wrapped(attribute, 60))
    ax.legend(loc="upper left", bbox_to_anchor=(1.02, 1), borderaxespad=0)
    return ax


@styled
def right_answers(
    study: Discrimination, attribute: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """How many assessors gave each number of right answers, over all the products.

    The lines are what to expect if all of them guessed, and if all were equally good.
    """
    attribute = _attribute(study, attribute)
    correct, trials = study.counts(attribute)
    own_trials = trials.sum(axis=1).astype(int)
    x = np.arange(own_trials.max() + 1)
    ax = axes(ax, WIDTH, 2.1)
    seen = np.bincount(correct.sum(axis=1)[own_trials > 0].astype(int), minlength=len(x))
    ax.bar(x, seen, color=BLUE, alpha=0.55, label="This panel")
    sizes, people = np.unique(own_trials[own_trials > 0], return_counts=True)
    share = correct.sum() / max(trials.sum(), 1)
    for chance, colour, line, label in (
        (GUESSING[study.kind], INK, "--", "If all guessed"),
        (share, ORANGE, "-", "If all were alike"),
    ):
        ax.plot(x, binom.pmf(x[:, None], sizes, chance) @ people, line, color=colour, label=label)
    out_of = f" out of {sizes[0]}" if len(sizes) == 1 else ""
    ax.set(xlabel=f"Right answers{out_of}", ylabel="Assessors")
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
