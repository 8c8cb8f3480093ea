"""Paired comparisons: the Thurstonian model, and the figures of Linander et al. (2019)."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.special import chdtri

from .. import paired
from ..errors import DataError, require_choice
from ..messages import message
from ..study import Paired, require_kind
from ..words import brief, number
from . import dprime_axes
from .heat import heat_map
from .style import BLUE, GREY, INK, ORANGE, PALE, axes, literal, sizes, styled

TESTS = {
    "interaction": "Assessor × product interaction",
    "assessor": "Differences between assessors",
    "product": message("Differences between products"),
    "product_pooled": "Differences between products, pooled",
}
LEVELS = {0.05: "-", 0.01: "--", 0.001: ":"}
SYMBOLS = {"p ≥ 0.05": "o", "p < 0.05": "P", "p < 0.01": "^", "p < 0.001": "s"}
POOLED, MIXED = message("Pooled"), message("Mixed model")


@styled
def thurstone(dprime: float = 1.0, *, ax: Axes | None = None) -> Axes:
    """Draw the Thurstonian model: the sensations that the control and a test product give.

    Parameters
    ----------
    dprime : float
        The distance between the two means, in SDs of one sensation.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is made.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with the plot.

    See Also
    --------
    psychometric_curve : The proportion of choices at every d-prime.

    Notes
    -----
    The title gives the probability of equation (1) of the paper.

    References
    ----------
    Linander, Christensen, Cleaver and Brockhoff (2019), Food Quality and Preference 75, 220-229.

    Examples
    --------
    >>> import sensorykit as sk
    >>> ax = sk.plots.thurstone(1.5)
    """
    if not np.isfinite(dprime):
        raise DataError(f"Two distributions can only be drawn at a finite d-prime; got {dprime}.")
    ax = axes(ax, 4.8, 2.6)
    x = np.linspace(min(dprime, 0) - 4, max(dprime, 0) + 4, 400)
    for mean, colour, line, name in (
        (0, GREY, "--", "Control"),
        (dprime, BLUE, "-", "Test product"),
    ):
        density = np.exp(-((x - mean) ** 2) / 2) / np.sqrt(2 * np.pi)
        ax.plot(x, density, line, color=colour, label=name)
        ax.fill_between(x, density, color=colour, alpha=0.15, lw=0)
    ax.plot([0, dprime], [0.43, 0.43], "|-", color=INK, lw=0.8)
    ax.text(dprime / 2, 0.45, f"d′ = {number(dprime)}", ha="center")
    title = f"The test product is chosen {paired.psychometric(dprime):.0%} of the time"
    ax.set(title=title, xlabel="Strength of the sensation", yticks=[], ylim=(0, 0.5))
    ax.spines["left"].set_visible(False)
    dprime_axes.legend(ax)
    return ax


@styled
def psychometric_curve(dprime: float | Sequence[float] = (), *, ax: Axes | None = None) -> Axes:
    """Draw the psychometric function: how often the test product is chosen at each d-prime.

    Parameters
    ----------
    dprime : float or list of float
        Values to mark on the curve. Infinite ones are left out.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is made.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with the plot.

    See Also
    --------
    sensorykit.paired.psychometric : The same as numbers.

    Notes
    -----
    The curve is equation (1) of the paper.

    References
    ----------
    Linander, Christensen, Cleaver and Brockhoff (2019), Food Quality and Preference 75, 220-229.

    Examples
    --------
    >>> import sensorykit as sk
    >>> ax = sk.plots.psychometric_curve([0.5, 1])
    """
    ax = axes(ax, 4.5, 2.8)
    marked = np.ravel(dprime).astype(float)
    marked = marked[np.isfinite(marked)]
    x = np.linspace(-1, 1, 200) * max(4, 1.1 * np.abs(marked).max(initial=0))
    ax.plot(x, 100 * paired.psychometric(x), color=BLUE)
    for value, chosen in zip(marked, 100 * paired.psychometric(marked), strict=True):
        ax.plot([value, value, x[0]], [0, chosen, chosen], "o:", color=GREY, lw=0.8, markevery=[1])
    ax.set(xlabel="d′", ylabel="Test product chosen (%)", xlim=(x[0], x[-1]), ylim=(0, 101))
    return ax


@styled
def who_tasted_what(study: Paired, *, ax: Axes | None = None) -> Axes:
    """Show how many times each assessor compared each product with the control.

    Parameters
    ----------
    study : Paired
        Paired comparisons against a control.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is made.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with the plot.

    Notes
    -----
    An empty cell is an absence. Figure 1 of the paper shows the same for its study.

    References
    ----------
    Linander, Christensen, Cleaver and Brockhoff (2019), Food Quality and Preference 75, 220-229.

    Examples
    --------
    >>> import sensorykit as sk
    >>> ax = sk.plots.who_tasted_what(sk.simulate.paired(6, 3, missing=0.2))
    """
    require_kind(study, Paired)
    servings = study.servings.T
    table = pd.DataFrame(servings, list(study.products), list(study.assessors))
    texts = table.map(lambda n: f"{n:.0f}" if n else "")
    ax = heat_map(0.5 - 0.3 * np.sqrt(table / servings.max()), texts, cell_width=0.25, ax=ax)
    ax.set_xlabel(literal(message("Comparisons by each assessor")))
    return ax


@styled
def pooled_and_mixed(study: Paired, attribute: str, *, ax: Axes | None = None) -> Axes:
    """Compare each product's panel-wide d-prime with that of a typical assessor.

    Parameters
    ----------
    study : Paired
        Paired comparisons against a control.
    attribute : str
        The attribute to draw.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is made.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with the plot.

    Notes
    -----
    This is Figure 2 of the paper. The pooled estimates are those of model (3), and lie nearer to 0
    than those of the mixed model wherever assessors differ.

    References
    ----------
    Linander, Christensen, Cleaver and Brockhoff (2019), Food Quality and Preference 75, 220-229.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.datasets.skin_cream().select("Silky 5 min")
    >>> ax = sk.plots.pooled_and_mixed(study, "Silky 5 min")
    """
    mixed = paired.fit(study, attribute).products["dprime"].sort_values(ascending=False)
    pooled = paired.dprime(study)[attribute][mixed.index]
    ax = dprime_axes.rows(ax, list(mixed.index), attribute)
    dprime_axes.dprime_axis(ax, [pooled, mixed], message("d′ against the control"))
    dprime_axes.points(ax, pooled, GREY, shift=-0.15, label=literal(POOLED))
    dprime_axes.points(ax, mixed, BLUE, shift=0.15, label=literal(MIXED), marker="^")
    dprime_axes.legend(ax)
    return ax


@styled
def likelihood_ratios(study: Paired, effect: str = "product", *, ax: Axes | None = None) -> Axes:
    """Draw one of the paper's likelihood ratio tests for every attribute, with its critical values.

    Parameters
    ----------
    study : Paired
        Paired comparisons against a control.
    effect : {"product", "assessor", "interaction", "product_pooled"}
        The test to draw.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is made.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with the plot.

    See Also
    --------
    sensorykit.paired.tests : The same tests, with the p-values to use.

    Notes
    -----
    This is Figure 3 of the paper, so the symbols follow its χ² p-values.

    References
    ----------
    Linander, Christensen, Cleaver and Brockhoff (2019), Food Quality and Preference 75, 220-229.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.datasets.skin_cream().select("Silky 5 min")
    >>> ax = sk.plots.likelihood_ratios(study, "assessor")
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
    dprime_axes.legend(ax)
    return ax


@styled
def pooled_and_mixed_tests(study: Paired, *, ax: Axes | None = None) -> Axes:
    """Compare the product test's statistic with the assessors pooled, and in the mixed model.

    Parameters
    ----------
    study : Paired
        Paired comparisons against a control.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is made.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with the plot.

    Notes
    -----
    This is Figure 4 of the paper: the test under model (8) beside that under model (5).

    References
    ----------
    Linander, Christensen, Cleaver and Brockhoff (2019), Food Quality and Preference 75, 220-229.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.datasets.skin_cream().select("Silky 5 min")
    >>> ax = sk.plots.pooled_and_mixed_tests(study)
    """
    table = paired.tests(study, n_resamples=0)
    pooled, mixed = (table.xs(effect, level="effect") for effect in ("product_pooled", "product"))
    ax, rows = _test_axes(ax, mixed, TESTS["product"]), np.arange(len(mixed))
    ax.plot(pooled["statistic"], rows - 0.12, "o", color=GREY, label=literal(POOLED))
    ax.plot(mixed["statistic"], rows + 0.12, "^", color=BLUE, label=literal(MIXED))
    ax.set_xlim(left=0)
    dprime_axes.legend(ax)
    return ax


@styled
def assessor_dprimes(
    study: Paired, attribute: str, *, model: str = "auto", ax: Axes | None = None
) -> Axes:
    """Draw the assessors' d-primes in order, around the consensus, which is the dotted line.

    Parameters
    ----------
    study : Paired
        Paired comparisons against a control.
    attribute : str
        The attribute to draw.
    model : {"auto", "assessor", "interaction"}
        The model, as in `sensorykit.paired.fit`.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is made.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with the plot.

    Notes
    -----
    These are Figures 6 and 7 of the paper, from its equation (10). An assessor's d-prime shows how
    readily they choose the test products, and is no measure of skill.

    References
    ----------
    Linander, Christensen, Cleaver and Brockhoff (2019), Food Quality and Preference 75, 220-229.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.datasets.skin_cream().select("Silky 5 min")
    >>> ax = sk.plots.assessor_dprimes(study, "Silky 5 min")
    """
    fit = paired.fit(study, attribute, model=model)
    table = fit.assessors.sort_values("dprime", ascending=False, kind="stable")
    ax = dprime_axes.rows(ax, list(table.index), attribute, least=dprime_axes.LEAST_ROW)
    ax.tick_params(axis="y", labelsize=sizes().small_font)
    ends = [table["dprime"] - table["se"], table["dprime"] + table["se"]]
    dprime_axes.dprime_axis(ax, ends, message("Assessor's d′ ± standard error"))
    ax.hlines(np.arange(len(table)), ends[0], ends[1], PALE, lw=1)
    ax.axvline(fit.consensus, color=ORANGE, ls=":")
    dprime_axes.points(
        ax, table["dprime"], BLUE, size=14 if len(table) <= dprime_axes.most_rows() else 3
    )
    return ax


def _test_axes(ax: Axes | None, table: pd.DataFrame, title: str) -> Axes:
    """A row for each attribute, and the critical values for each row's own degrees of freedom."""
    ax = dprime_axes.rows(ax, list(table.index), title)
    edges = np.repeat(np.arange(len(table) + 1) - 0.5, 2)[1:-1]
    if table["df"].notna().any():
        for level, line in LEVELS.items():
            critical = np.repeat(chdtri(table["df"].to_numpy(), level), 2)
            ax.plot(
                critical,
                edges,
                line,
                color=GREY,
                lw=0.8,
                label=literal(message("χ² at {level}", level=brief(level))),
            )
    for row in np.flatnonzero(table["statistic"].isna()):
        dprime_axes.not_compared(ax, int(row))
    ax.set_xlabel(literal(message("Likelihood ratio statistic")))
    return ax
