"""Paired comparisons: the figures of Linander et al. (2019), and those of the report."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch
from matplotlib.transforms import offset_copy
from numpy.typing import ArrayLike
from scipy.stats import chi2, norm

from .. import paired
from ..errors import DataError, require_choice
from ..paired.comparisons import against_control
from ..study import Paired, require_kind
from ..study.wishes import MET, MISSED, NO_RESULT, STRONGER, UNDECIDED, WEAKER, Wishes, best_first
from ..words import number, percent
from . import arrange
from .heat import heat_map
from .style import (
    BLUE,
    GREY,
    INK,
    LOW_TO_HIGH,
    ORANGE,
    PALE,
    SMALL_FONT,
    WIDTH,
    axes,
    colours,
    styled,
)

MOST_LABELS = 60  # assessors; a page has no room to name more
TESTS = {
    "interaction": "Assessor-by-product interaction",
    "assessor": "Differences between assessors",
    "product": "Differences between products",
    "product_pooled": "Differences between products, pooled",
}
LEVELS = {0.05: "-", 0.01: "--", 0.001: ":"}
SYMBOLS = {"p ≥ 0.05": "o", "p < 0.05": "P", "p < 0.01": "^", "p < 0.001": "s"}
OUTCOMES = {MISSED: ("✗", "#f3c29c"), UNDECIDED: ("?", "#f2f2f2"), MET: ("✓", "#a1c9e1")}
MARKS = {STRONGER: "▲", WEAKER: "▼"}


@styled
def thurstone(dprime: float = 1.0, *, ax: Axes | None = None) -> Axes:
    """The sensations that the control and a test product give, `dprime` SDs apart."""
    if not np.isfinite(dprime):
        raise DataError(f"Two distributions can only be drawn at a finite d-prime; got {dprime}.")
    ax = axes(ax, 4.8, 2.6)
    x = np.linspace(min(dprime, 0) - 4, max(dprime, 0) + 4, 400)
    for mean, colour, line, name in (
        (0, GREY, "--", "Control"),
        (dprime, BLUE, "-", "Test product"),
    ):
        ax.plot(x, norm.pdf(x, mean), line, color=colour, label=name)
        ax.fill_between(x, norm.pdf(x, mean), color=colour, alpha=0.15, lw=0)
    ax.plot([0, dprime], [0.43, 0.43], "|-", color=INK, lw=0.8)
    ax.text(dprime / 2, 0.45, f"d′ = {number(dprime)}", ha="center")
    title = f"The test product is chosen {paired.psychometric(dprime):.0%} of the time"
    ax.set(title=title, xlabel="Strength of the sensation", yticks=[], ylim=(0, 0.5))
    ax.spines["left"].set_visible(False)
    _legend(ax)
    return ax


@styled
def psychometric_curve(dprime: ArrayLike = (), *, ax: Axes | None = None) -> Axes:
    """How often the test product is chosen at each d-prime, with any given ones marked."""
    ax = axes(ax, 4.5, 2.8)
    marked = np.ravel(dprime).astype(float)
    marked = marked[np.isfinite(marked)]
    x = np.linspace(-1, 1, 200) * max(4, 1.1 * np.abs(marked).max(initial=0))
    ax.plot(x, 100 * paired.psychometric(x), color=BLUE)
    for value, share in zip(marked, 100 * paired.psychometric(marked), strict=True):
        ax.plot([value, value, x[0]], [0, share, share], "o:", color=GREY, lw=0.8, markevery=[1])
    ax.set(xlabel="d′", ylabel="Test product chosen (%)", xlim=(x[0], x[-1]), ylim=(0, 101))
    return ax


@styled
def who_tasted_what(study: Paired, *, ax: Axes | None = None) -> Axes:
    """How many times each assessor compared each product with the control (Figure 1)."""
    require_kind(study, Paired)
    servings = study.servings.T
    table = pd.DataFrame(servings, list(study.products), list(study.assessors))
    texts = table.map(lambda n: f"{n:.0f}" if n else "")
    ax = heat_map(0.5 - 0.3 * np.sqrt(table / servings.max()), texts, cell_width=0.25, ax=ax)
    ax.set_xlabel("Comparisons by each assessor")
    return ax


@styled
def pooled_and_mixed(study: Paired, attribute: str, *, ax: Axes | None = None) -> Axes:
    """Each product's d-prime with the assessors pooled, and in the mixed model (Figure 2)."""
    mixed = paired.fit(study, attribute).products["dprime"].sort_values(ascending=False)
    pooled = paired.dprime(study)[attribute][mixed.index]
    ax = _rows(ax, list(mixed.index), attribute, extra=0.25)
    _dprime_axis(ax, [pooled, mixed], "d′ against the control")
    _points(ax, pooled, GREY, shift=-0.15, label="Pooled")
    _points(ax, mixed, BLUE, shift=0.15, label="Mixed model", marker="^")
    _legend(ax)
    return ax


@styled
def likelihood_ratios(study: Paired, effect: str = "product", *, ax: Axes | None = None) -> Axes:
    """One of the paper's χ² tests for every attribute, against its critical values (Figure 3).

    `effect` is "product", "assessor", "interaction" or "product_pooled".
    """
    require_choice(effect, TESTS, "effect")
    table = paired.tests(study, n_resamples=0).xs(effect, level="effect")
    ax = _test_axes(ax, table, TESTS[effect])
    stars = sum(table["p_chi2"] < level for level in LEVELS)
    for n, (label, marker) in enumerate(SYMBOLS.items()):
        if (shown := (stars == n) & table["statistic"].notna()).any():
            x, colour = table["statistic"][shown], BLUE if n else GREY
            ax.plot(x, np.flatnonzero(shown), marker, color=colour, label=label, clip_on=False)
    ax.set_xlim(left=0)
    _legend(ax)
    return ax


@styled
def pooled_and_mixed_tests(study: Paired, *, ax: Axes | None = None) -> Axes:
    """The product test's statistic with the assessors pooled, and in the mixed model (Figure 4)."""
    table = paired.tests(study, n_resamples=0)
    pooled, mixed = (table.xs(effect, level="effect") for effect in ("product_pooled", "product"))
    ax, rows = _test_axes(ax, mixed, TESTS["product"]), np.arange(len(mixed))
    ax.plot(pooled["statistic"], rows - 0.12, "o", color=GREY, label="Pooled")
    ax.plot(mixed["statistic"], rows + 0.12, "^", color=BLUE, label="Mixed model")
    ax.set_xlim(left=0)
    _legend(ax)
    return ax


@styled
def dprime_intervals(
    study: Paired,
    attribute: str,
    *,
    alpha: float = 0.05,
    model: str = "auto",
    ax: Axes | None = None,
) -> Axes:
    """The products' d-primes from high to low, with 1 − `alpha` intervals (Figure 5).

    An arrow runs off towards an infinite value. Under model="auto", the rows of the products that
    are stronger or weaker than the control are tinted, and say so.
    """
    fit = paired.fit(study, attribute, model=model)
    if model == "auto":
        table = against_control(fit, alpha)
    else:
        table = fit.intervals(1 - alpha).assign(verdict="")
    table = table.sort_values("dprime", ascending=False)
    ax = _rows(ax, list(table.index), attribute)
    ends = table[["lower", "upper"]]
    label = f"d′ against the control, {percent(1 - alpha)} interval"
    _dprime_axis(ax, [table["dprime"], *ends.clip(-8, 8)[np.isfinite(ends)].T.to_numpy()], label)
    _tint_verdicts(ax, table["verdict"])
    (left, right), colour = ax.get_xlim(), colours(study.products)
    for row, (product, (lower, upper)) in enumerate(ends.iterrows()):
        ax.hlines(row, max(lower, left), min(upper, right), colour[product], lw=1.3)
        for beyond, edge, arrow in ((lower < left, left, "<"), (upper > right, right, ">")):
            if beyond and np.isfinite(table["dprime"].iloc[row]):
                ax.plot(edge, row, arrow, color=colour[product], ms=3.5, clip_on=False)
    _points(ax, table["dprime"], [colour[product] for product in table.index])
    return ax


@styled
def assessor_dprimes(
    study: Paired, attribute: str, *, model: str = "auto", ax: Axes | None = None
) -> Axes:
    """The assessors' d-primes in order, around the consensus (Figures 6 and 7)."""
    fit = paired.fit(study, attribute, model=model)
    table = fit.assessors.sort_values("dprime", ascending=False, kind="stable")
    ax = _rows(ax, list(table.index), attribute, least=0.125)
    ax.tick_params(axis="y", labelsize=SMALL_FONT)
    ends = [table["dprime"] - table["se"], table["dprime"] + table["se"]]
    _dprime_axis(ax, ends, "Assessor's d′ ± standard error; dotted: consensus")
    ax.hlines(np.arange(len(table)), ends[0], ends[1], PALE, lw=1)
    ax.axvline(fit.consensus, color=ORANGE, ls=":")
    _points(ax, table["dprime"], BLUE, size=14 if len(table) <= MOST_LABELS else 3)
    return ax


@styled
def dprime_map(study: Paired, *, alpha: float = 0.05, ax: Axes | None = None) -> Axes:
    """Attributes × products: the d-primes, marked ▲ or ▼ where a product is stronger or weaker."""
    require_kind(study, Paired)
    tables = {a: against_control(paired.fit(study, a), alpha) for a in study.attributes}
    dprimes, verdicts = (
        pd.DataFrame({name: table[column] for name, table in tables.items()}).T
        for column in ("dprime", "verdict")
    )
    marks = verdicts.map(lambda verdict: MARKS.get(verdict, ""))
    texts = dprimes.map(number, decimals=1) + marks
    shades = (0.5 + dprimes / 6).clip(0, 1)
    ax = heat_map(shades, texts, short=marks, cell_width=0.6, groups=study.groups, ax=ax)
    ax.set_xlabel("d′ against the control:   ▲ stronger   ▼ weaker")
    return ax


@styled
def wish_table(
    study: Paired, wanted: Wishes, *, alpha: float = 0.05, ax: Axes | None = None
) -> Axes:
    """Wishes × products: met, missed or undecided. Products with the fewest misses come first."""
    codes = best_first(paired.wishes(study, wanted, alpha=alpha)).T.map(list(OUTCOMES).index)
    marks, tints = zip(*OUTCOMES.values(), strict=True)
    key = {f"{mark} {name}": Patch(color=tint) for name, (mark, tint) in reversed(OUTCOMES.items())}
    texts, shading = codes.map(marks.__getitem__), ListedColormap(tints)
    return heat_map(
        codes / 2, texts, colours=shading, cell_width=0.5, least_width=4, key=key, ax=ax
    )


def _legend(ax: Axes) -> None:
    if ax.get_legend_handles_labels()[0]:
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1), handletextpad=0.4, borderpad=0.2)


def _rows(
    ax: Axes | None, labels: list[str], title: str, least: float = 0.19, extra: float = 0.0
) -> Axes:
    """Axes with a row for each label."""
    height = 0.9 + arrange.row_height(labels, least) * min(max(len(labels), 3), MOST_LABELS)
    ax = axes(ax, min(4.0 + extra + arrange.row_width(labels), WIDTH), height)
    arrange.row_labels(ax, labels[:MOST_LABELS])
    if len(labels) > MOST_LABELS:
        ax.set(yticks=[], ylim=(len(labels) - 0.5, -0.5), ylabel=f"All {len(labels):,}, in order")
    ax.set_title(arrange.wrapped(title, 40))
    return ax


def _dprime_axis(ax: Axes, values: ArrayLike, label: str) -> None:
    """Fix the x axis around 0 and the finite values, with room for arrows beyond them."""
    finite = np.array(values)[np.isfinite(values)]
    left, right = finite.min(initial=-0.5), finite.max(initial=0.5)
    ax.set(xlim=(left - 0.15 * (right - left), right + 0.15 * (right - left)), xlabel=label)
    ax.axvline(0, color=GREY, lw=0.8, zorder=0)


def _points(
    ax: Axes,
    x: pd.Series,
    colour: str | list[str],
    shift: float = 0,
    size: float = 22,
    **style: Any,
) -> None:
    """A point a row; an arrow to the edge if it is infinite, and words if it is missing."""
    rows, tints = np.arange(len(x)) + shift, np.broadcast_to(colour, len(x))
    finite = np.isfinite(x.to_numpy())
    ax.scatter(x[finite], rows[finite], size, tints[finite], zorder=3, **style)
    for row, value, tint in zip(rows[~finite], x[~finite], tints[~finite], strict=True):
        if np.isinf(value):
            edge, across = float(value > 0), ax.get_yaxis_transform()
            arrow = {"arrowstyle": "-|>", "color": tint, "lw": 1.3, "shrinkA": 0, "shrinkB": 0}
            ax.annotate("", (edge, row), (abs(edge - 0.09), row), across, arrowprops=arrow)
        elif shift >= 0 and len(x) <= MOST_LABELS:
            _no_result(ax, round(row))


def _tint_verdicts(ax: Axes, verdicts: pd.Series) -> None:
    """A band along each row with a verdict, and the word on the side of 0 that the row leaves."""
    left, right = ax.get_xlim()
    if (verdicts == STRONGER).any():
        left = min(left, -0.4 * right)
    if (verdicts == WEAKER).any():
        right = max(right, -0.4 * left)
    ax.set_xlim(left, right)
    for verdict, shade, side, gap in ((STRONGER, 0.58, "right", -3), (WEAKER, 0.42, "left", 3)):
        for row in np.flatnonzero(verdicts == verdict).tolist():
            ax.axhspan(row - 0.5, row + 0.5, color=LOW_TO_HIGH(shade), lw=0, zorder=-1)
            if len(verdicts) <= MOST_LABELS:
                beside_zero = offset_copy(ax.transData, ax.figure.figure, gap, units="points")
                ax.text(
                    0, row, verdict, size=SMALL_FONT, ha=side, va="center", transform=beside_zero
                )


def _no_result(ax: Axes, row: int) -> None:
    ax.text(0.02, row, NO_RESULT, size=SMALL_FONT, va="center", transform=ax.get_yaxis_transform())


def _test_axes(ax: Axes | None, table: pd.DataFrame, title: str) -> Axes:
    """A row for each attribute, and the critical values for each row's own degrees of freedom."""
    ax = _rows(ax, list(table.index), title, extra=1.2)
    edges = np.repeat(np.arange(len(table) + 1) - 0.5, 2)[1:-1]
    if table["df"].notna().any():
        for level, line in LEVELS.items():
            critical = np.repeat(chi2.isf(level, table["df"]), 2)
            ax.plot(critical, edges, line, color=GREY, lw=0.8, label=f"χ² at {level}")
    for row in np.flatnonzero(table["statistic"].isna()):
        _no_result(ax, int(row))
    ax.set_xlabel("Likelihood ratio statistic")
    return ax
