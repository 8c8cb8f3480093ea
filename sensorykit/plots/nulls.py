"""Null distributions and the comparison of methods: the figures of Großmann et al.

They are for the lessons, so their labels are in English.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator
from numpy.typing import ArrayLike
from scipy import stats

from ..errors import DataError, require_choice
from ..profile import METHOD_NAMES, METHODS, PermutationTest
from ..words import number
from . import arrange
from .style import GREY, INK, PALE, PALETTE, RED, axes, literal, sizes, styled

METHOD_COLOURS = dict(zip(METHODS, PALETTE, strict=False))
METHOD_MARKERS = dict(zip(METHODS, "os^vD*X<>", strict=True))
PAPER_METHODS = METHODS[:6]


@styled
def null_distribution(
    test: PermutationTest, method: str, attribute: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """Plot a method's null F-values over the F distribution in grey (the paper's Figure 1A).

    Parameters
    ----------
    test : PermutationTest
        The result of `sk.profile.permutation_test`.
    method : str
        One of the test's methods, such as "ten_berge".
    attribute : str, optional
        Its observed F is marked. By default the null draws of all attributes are pooled.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The plot.

    References
    ----------
    Großmann, Westerhuis, Næs and Smilde (2023), doi:10.1016/j.foodqual.2022.104792.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=["Sweet"])
    >>> test = sk.profile.permutation_test(study, methods="raw", n_resamples=99)
    >>> ax = sk.plots.null_distribution(test, "raw", "Sweet")
    """
    draws = test.null_distribution(attribute, method)
    expected = _expected(test, attribute)
    finite = draws[np.isfinite(draws)]
    right = max(np.quantile(finite, 0.998) if len(finite) else 0, expected.isf(0.005))
    ax = axes(ax, 4.2, 2.6)
    observed = np.nan if attribute is None else test.table.loc[(attribute, method), "F"]
    label = f"Observed F = {number(observed)}"
    if observed < 3 * right:
        right = max(right, 1.1 * observed)
        ax.axvline(observed, ymax=0.72, color=INK, label=label)
    elif observed > 0:
        ax.plot([], [], " ", label=f"{label} →")
    edges = np.linspace(0, right, 61)
    ax.stairs(np.diff(expected.cdf(edges)) / edges[1], edges, fill=True, color=PALE)
    density = np.histogram(draws, edges)[0] / len(draws) / edges[1]
    ax.stairs(density, edges, color=METHOD_COLOURS[method], lw=1.3)
    ax.set(title=literal(METHOD_NAMES[method]), xlim=(0, right))
    ax.set(xlabel="F", ylabel="Density")
    if not np.isnan(observed):
        ax.set_ylim(top=1.35 * ax.get_ylim()[1])
        ax.legend(loc="upper right", borderaxespad=0, handlelength=1)
    return ax


@styled
def null_p_values(
    test: PermutationTest, method: str, attribute: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """Plot the p-values that the F distribution would give the null draws (Figure 1B).

    The histogram is flat where the F distribution is valid for the method.

    Parameters
    ----------
    test : PermutationTest
        The result of `sk.profile.permutation_test`.
    method : str
        One of the test's methods, such as "ten_berge".
    attribute : str, optional
        By default the null draws of all attributes are pooled.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The plot.

    References
    ----------
    Großmann, Westerhuis, Næs and Smilde (2023), doi:10.1016/j.foodqual.2022.104792.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=["Sweet"])
    >>> test = sk.profile.permutation_test(study, methods="raw", n_resamples=99)
    >>> ax = sk.plots.null_p_values(test, "raw")
    """
    edges = np.linspace(0, 1, 21)
    draws = test.null_distribution(attribute, method)
    counts = np.histogram(draws, _expected(test, attribute).ppf(edges))[0][::-1]
    ax = axes(ax, 4.2, 2.6)
    ax.axhspan(0, 5, color=PALE, lw=0)
    ax.stairs(100 * counts / len(draws), edges, color=METHOD_COLOURS[method], lw=1.3)
    ax.set(title=literal(METHOD_NAMES[method]), ylabel="% of draws")
    ax.set_xlabel("p from the F distribution")
    ax.set(xlim=(-0.01, 1.01), ylim=(0, max(10, ax.get_ylim()[1])))
    return ax


@styled
def f_values(
    test: PermutationTest, *, methods: Sequence[str] | None = None, ax: Axes | None = None
) -> Axes:
    """Plot each attribute's observed F by each method (Figure 2A).

    Each method has its own null distribution, so a larger F need not be more significant.

    Parameters
    ----------
    test : PermutationTest
        The result of `sk.profile.permutation_test`.
    methods : list of str, optional
        By default the paper's six, as far as they were run.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The plot.

    References
    ----------
    Großmann, Westerhuis, Næs and Smilde (2023), doi:10.1016/j.foodqual.2022.104792.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=["Sweet"])
    >>> test = sk.profile.permutation_test(study, methods="raw", n_resamples=99)
    >>> ax = sk.plots.f_values(test)
    """
    ax = _dots(test.wide("F")[_chosen(test, methods)], ax)
    ax.set_xlabel("Product F")
    ax.set_xlim(left=0)
    return ax


@styled
def corrected_p_values(
    test: PermutationTest,
    *,
    methods: Sequence[str] | None = None,
    alpha: float = 0.01,
    smallest: float = 1e-16,
    ax: Axes | None = None,
) -> Axes:
    """Plot each attribute's p-value from each method's own null distribution (Figure 2B).

    Parameters
    ----------
    test : PermutationTest
        The result of `sk.profile.permutation_test`.
    methods : list of str, optional
        By default the paper's six, as far as they were run.
    alpha : float, default 0.01
        The place of the dashed line. Beyond the dotted line, p-values are extrapolated.
    smallest : float, default 1e-16
        Smaller p-values are drawn at this one.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The plot.

    References
    ----------
    Großmann, Westerhuis, Næs and Smilde (2023), doi:10.1016/j.foodqual.2022.104792.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=["Sweet"])
    >>> test = sk.profile.permutation_test(study, methods="raw", n_resamples=99)
    >>> ax = sk.plots.corrected_p_values(test)
    """
    ax = _dots(test.wide()[_chosen(test, methods)].clip(lower=smallest), ax)
    ax.axvline(alpha, color=INK, ls="--", lw=0.8)
    ax.axvline(min(10 / test.n_resamples, 1), color=GREY, ls=":", lw=0.8)
    ax.set(xscale="log", xlabel="p-value by permutation")
    ax.set_xlim(1.5, min(ax.get_xlim()[0], alpha / 3))
    _plain_powers(ax.xaxis)
    return ax


@styled
def scheme_comparison(
    first: PermutationTest,
    second: PermutationTest,
    *,
    methods: Sequence[str] | None = None,
    smallest: float = 1e-5,
    ax: Axes | None = None,
) -> Axes:
    """Plot the p-values of one permutation scheme against those of another (Figure 3).

    Parameters
    ----------
    first, second : PermutationTest
        Two tests of one study. A point above the diagonal is less significant in the second.
    methods : list of str, optional
        By default the paper's six, as far as they were run.
    smallest : float, default 1e-5
        A point is drawn only if both of its p-values are larger.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The plot.

    References
    ----------
    Großmann, Westerhuis, Næs and Smilde (2023), doi:10.1016/j.foodqual.2022.104792.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=["Sweet"])
    >>> test = sk.profile.permutation_test(study, methods="raw", n_resamples=99)
    >>> other = sk.profile.permutation_test(
    ...     study, methods="raw", scheme="restricted", n_resamples=99
    ... )
    >>> ax = sk.plots.scheme_comparison(test, other)
    """
    ax = axes(ax, 5, 3.7)
    x, y = first.wide().align(second.wide(), join="inner")
    for method in (m for m in _chosen(first, methods) if m in y):
        shown = (x[method] > smallest) & (y[method] > smallest)
        _scatter(ax, x.loc[shown, method], y.loc[shown, method], method)
    ax.plot([smallest, 1], [smallest, 1], color=GREY, lw=0.8, zorder=0)
    ax.set(xscale="log", yscale="log", aspect="equal")
    ax.set(xlabel=f"p-value, {first.scheme} scheme", ylabel=f"p-value, {second.scheme} scheme")
    _plain_powers(ax.xaxis)
    _plain_powers(ax.yaxis)
    ax.legend(loc="lower right")
    return ax


@styled
def pareto_tail(
    test: PermutationTest, attribute: str, method: str = "mam_ca", *, ax: Axes | None = None
) -> Axes:
    """Plot the proportion of null draws beyond each F, and any Pareto tail fitted to them.

    Parameters
    ----------
    test : PermutationTest
        The result of `sk.profile.permutation_test`.
    attribute : str
        The attribute whose null draws and observed F are shown.
    method : str, default "mam_ca"
        One of the test's methods.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The plot.

    References
    ----------
    Großmann, Westerhuis, Næs and Smilde (2023), doi:10.1016/j.foodqual.2022.104792.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=["Sweet"])
    >>> test = sk.profile.permutation_test(study, methods="raw", n_resamples=99)
    >>> ax = sk.plots.pareto_tail(test, "Sweet", "raw")
    """
    draws = np.sort(test.null_distribution(attribute, method))[::-1]
    observed, p = test.table.loc[(attribute, method), ["F", "p_value"]]
    ranks = np.unique(np.geomspace(1, len(draws), 300).astype(int))
    ax = axes(ax, 5, 3)
    ax.plot(draws[ranks - 1], ranks / len(draws), ".", color=METHOD_COLOURS[method], label="Draws")
    if tail := test.tail(attribute, method):
        f = np.linspace(tail.threshold, max(observed, tail.largest), 200)
        ax.plot(f, tail.p_value(f), color=RED, label="Pareto tail")
    ax.plot(observed, p, "*", color=INK, ms=9, label="Observed F")
    ax.set(yscale="log", xlabel="F", ylabel="Probability of a larger F")
    ax.set_title(arrange.wrapped(f"{attribute}, {METHOD_NAMES[method]}", 50))
    _plain_powers(ax.yaxis)
    ax.legend()
    return ax


def _expected(test: PermutationTest, attribute: str | None) -> Any:
    """The F distribution of the raw ANOVA."""
    table = test.table if attribute is None else test.table.loc[attribute]
    return stats.f(*table[["df", "df_denominator"]].max())


def _chosen(test: PermutationTest, methods: Sequence[str] | None) -> list[str]:
    """Those asked for; by default the paper's six, as far as they were run."""
    for method in methods or ():
        require_choice(method, test.methods, "method")
    run = list(test.wide().dropna(axis=1, how="all").columns)
    if not run:
        raise DataError("No attribute could be tested, so there is nothing to plot.")
    return list(methods or [method for method in run if method in PAPER_METHODS] or run)


def _scatter(ax: Axes, x: ArrayLike, y: ArrayLike, method: str) -> None:
    marker, colour = METHOD_MARKERS[method], METHOD_COLOURS[method]
    ax.plot(x, y, marker, color=colour, ms=4, mew=0.6, label=literal(METHOD_NAMES[method]))


def _dots(table: pd.DataFrame, ax: Axes | None) -> Axes:
    ax = axes(ax, None, 0.9 + arrange.row_height(table.index, 0.22) * len(table))
    rows = np.arange(len(table))
    for row in rows[::2]:
        ax.axhspan(row - 0.5, row + 0.5, color="#f3f3f3", lw=0, zorder=0)
    offsets = np.linspace(-0.4, 0.4, len(table.columns) + 2)[1:-1]
    for offset, method in zip(offsets, table.columns, strict=True):
        _scatter(ax, table[method], rows + offset, method)
    arrange.row_labels(ax, list(table.index))
    wide = arrange.inches(ax) > 4
    ax.legend(
        loc="lower right",
        bbox_to_anchor=(1, 1),
        ncols=6 if wide else 3,
        fontsize=sizes().small_font,
        handletextpad=0,
        columnspacing=0.6,
    )
    return ax


def _plain_powers(axis: Axis) -> None:
    """Log ticks as decimals, since a raised exponent would print too small."""
    axis.set_major_locator(LogLocator(numticks=8))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(lambda p, _: f"{p:g}".replace("e-0", "e-")))
