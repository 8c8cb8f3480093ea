"""Widgets for the lessons on paired comparisons."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import xlogy
from scipy.stats import binom, chi2, norm

from ..common.arrays import Array
from ..paired import inverse_psychometric, psychometric
from ..paired.thurstone import SCALE
from ..plots.paired import psychometric_curve, thurstone
from ..plots.style import BLUE, GREY, INK, ORANGE, PALE, RED
from ..words import number, p_phrase
from .base import Demo, side_by_side, slider

DPRIMES = np.linspace(-5, 5, 2001)
MOST_TRIALS = 400
# Fifteen assessors' errors as quantiles: evenly spread, and unrelated to their true d-primes.
QUANTILES = (np.array([8, 3, 12, 5, 14, 1, 10, 7, 4, 13, 0, 9, 2, 11, 6]) + 0.5) / 15


def proportion() -> Demo:
    """Show how far an observed proportion varies round the true probability, as trials are added.

    Returns
    -------
    Demo
        Its controls are `chance`, in percent, and `trials`. Lesson 01 uses it.

    See Also
    --------
    sensorykit.paired.proportions : The proportions of a study.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.widgets.proportion()  # doctest: +SKIP
    """
    return Demo(
        _proportion,
        chance=slider("True probability (%)", 70, 5, 95, 5),
        trials=slider("Trials", 50, 10, MOST_TRIALS, 10),
    )


def _proportion(figure: Figure, chance: int, trials: int) -> str:
    paths, ends = side_by_side(figure, 3, 1.2, sharey=True)
    figure.subplots_adjust(wspace=0.08)
    so_far, p = np.arange(1, trials + 1), chance / 100
    chosen = np.random.default_rng(1).random((20, MOST_TRIALS))[:, :trials] < p
    paths.plot(so_far, 100 * (chosen.cumsum(axis=1) / so_far).T, color=BLUE, lw=0.6, alpha=0.5)
    paths.axhline(chance, color=INK, ls="--", lw=1)
    paths.set(title="Twenty simulated studies", xlabel="Trials so far", xlim=(1, trials))
    paths.set(ylabel="Test product chosen (%)", ylim=(-2, 102))

    counts, (low, high) = np.arange(trials + 1), binom.interval(0.95, trials, p)
    edges = 100 * (np.arange(trials + 2) - 0.5) / trials
    chances = binom.pmf(counts, trials, p)
    usual = (low <= counts) & (counts <= high)
    for heights, colour in ((chances, PALE), (chances * usual, BLUE)):
        ends.stairs(heights, edges, orientation="horizontal", fill=True, color=colour)
    ends.set(title="Where studies end", xlabel="How often", xticks=[])
    return (
        f"After {trials} trials, at least 95 studies in 100 end between {low / trials:.0%} and "
        f"{high / trials:.0%}. The truth is {chance}%."
    )


def dprime() -> Demo:
    """Show the Thurstonian model: two overlapping sensations, and the choices that they give.

    Returns
    -------
    Demo
        Its control is `dprime`. Lesson 02 uses it.

    See Also
    --------
    sensorykit.paired.psychometric : The probability of a choice at a given d′.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.widgets.dprime()  # doctest: +SKIP
    """
    return Demo(_dprime, dprime=slider("d′", 1.0, -4, 4, 0.1))


def _dprime(figure: Figure, dprime: float) -> str:
    sensations, curve = side_by_side(figure, 3, 2)
    figure.subplots_adjust(left=0.02)
    thurstone(dprime, ax=sensations).set(title="What is felt", xlim=(-7.5, 7.5), ylim=(0, 0.6))
    sensations.legend(loc="upper center", ncols=2, borderaxespad=0)
    psychometric_curve(dprime, ax=curve).set(title="What is chosen", xlim=(-4.2, 4.2))
    curve.plot(dprime, 100 * psychometric(dprime), "o", color=BLUE, ms=6, clip_on=False)
    return (
        f"At d′ = {number(dprime, 1)} the test product feels stronger than the control, and is "
        f"chosen, {psychometric(dprime):.1%} of the time."
    )


def likelihood() -> Demo:
    """Show the log-likelihood of d′: its peak is the estimate, and its width the standard error.

    Returns
    -------
    Demo
        Its controls are `share`, the percentage of choices, and `trials`. Lesson 03 uses it.

    See Also
    --------
    sensorykit.paired.fit : Maximum likelihood estimates for a study.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.widgets.likelihood()  # doctest: +SKIP
    """
    return Demo(
        _likelihood,
        share=slider("Test product chosen (%)", 70, 0, 100, 10),
        trials=slider("Trials", 50, 10, MOST_TRIALS, 10),
    )


def _likelihood(figure: Figure, share: int, trials: int) -> str:
    (ax,) = side_by_side(figure, 1)
    chosen = round(share * trials / 100)
    ax.plot(DPRIMES, _drop(DPRIMES, chosen, trials), color=BLUE, label="Log-likelihood")
    _likelihood_axes(ax, 4, 6)
    counted = f"Chosen {chosen} times in {trials}"
    if chosen in (0, trials):
        return f"{counted}: the curve has no peak, so d′ is infinite and has no standard error."
    p = chosen / trials
    estimate = inverse_psychometric(p)
    se = SCALE * np.sqrt(p * (1 - p) / trials) / norm.pdf(estimate / SCALE)
    parabola = -(((DPRIMES - estimate) / se) ** 2) / 2
    ax.plot(DPRIMES, parabola, ":", color=GREY, label="Parabola with the same peak")
    ax.plot([estimate - se, estimate + se], [-0.5, -0.5], "|-", color=RED, label="± standard error")
    ax.plot(estimate, 0, "o", color=INK, label="Estimate")
    ax.legend(loc="lower left" if estimate >= 0 else "lower right")
    return f"{counted}: d′ = {number(estimate)}, with a standard error of {number(se)}."


def shrinkage() -> Demo:
    """Show how far a mixed model shrinks each assessor's d′ towards the consensus.

    Returns
    -------
    Demo
        Its controls are `sd`, the assessor SD, and `trials`. Lesson 04 uses it.

    See Also
    --------
    sensorykit.paired.fit : The mixed model of a study.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.widgets.shrinkage()  # doctest: +SKIP
    """
    return Demo(
        _shrinkage,
        sd=slider("Assessor SD", 0.7, 0, 2, 0.1),
        trials=slider("Trials per assessor", 16, 4, 100, 4),
    )


def _shrinkage(figure: Figure, sd: float, trials: int) -> str:
    (ax,) = side_by_side(figure, 1)
    truth = sd * norm.ppf(np.sort(QUANTILES))
    chosen = np.sort(binom.ppf(QUANTILES, trials, psychometric(truth)))
    unpooled = inverse_psychometric(chosen / trials)
    # The conditional mode, with the consensus and the SD taken as known.
    belief = _drop(DPRIMES, chosen[:, None], trials) - (DPRIMES / max(sd, 1e-6)) ** 2 / 2
    modes = DPRIMES[belief.argmax(axis=1)]

    finite = np.isfinite(unpooled)
    shown = unpooled.clip(-4.5, 4.5)
    places = np.arange(1, len(unpooled) + 1)
    ax.vlines(places, shown, modes, GREY, lw=0.8)
    ax.plot(places[finite], unpooled[finite], "o", color=ORANGE, label="Own answers alone")
    ax.plot(places, modes, "s", color=BLUE, label="Mixed model")
    for place, end in zip(places[~finite], unpooled[~finite], strict=True):
        ax.text(place, 4.9 * np.sign(end), number(end), ha="center", va="center")
    ax.axhline(0, color=INK, ls="--", lw=0.8, label="Consensus")
    reach = 2.5 if np.abs(unpooled).max() < 2.4 else 5.3
    ax.set(title="Fifteen simulated assessors", xlabel="Assessor, in order", xticks=places)
    ax.set(ylabel="d′", ylim=(-reach, reach))
    ax.legend(loc="upper left")
    if not sd:
        return "With an SD of 0 the assessors differ only by chance, and all get the consensus."
    kept = np.abs(modes[finite]).sum() / np.abs(unpooled[finite]).sum()
    return f"On average, the model shrinks an assessor {1 - kept:.0%} of the way to the consensus."


def likelihood_ratio() -> Demo:
    """Show the likelihood ratio test of whether two products have the same d′.

    Returns
    -------
    Demo
        Its controls are `first` and `second`, in percent, and `trials`. Lesson 05 uses it.

    See Also
    --------
    sensorykit.paired.tests : The likelihood ratio tests of a study.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.widgets.likelihood_ratio()  # doctest: +SKIP
    """
    return Demo(
        _likelihood_ratio,
        first=slider("Product A chosen (%)", 50, 10, 90, 5),
        second=slider("Product B chosen (%)", 70, 10, 90, 5),
        trials=slider("Trials per product", 40, 20, 200, 20),
    )


def _likelihood_ratio(figure: Figure, first: int, second: int, trials: int) -> str:
    curves, null = side_by_side(figure, 3, 2)
    chosen = np.round(np.array([first, second]) * trials / 100)
    shared = inverse_psychometric(chosen.mean() / trials)
    drops = _drop(shared, chosen, trials)
    for times, drop, name, colour, line in zip(
        chosen, drops, "AB", (BLUE, ORANGE), ("-", "--"), strict=True
    ):
        curves.plot(DPRIMES, _drop(DPRIMES, times, trials), line, color=colour, label=name)
        curves.plot(shared, drop, "o", color=colour, zorder=3)
    curves.vlines(shared, drops.min(), 0, RED, label="Drop")
    _likelihood_axes(curves, 3, max(4, -1.3 * drops.min()))
    curves.set_title("One d′ for both products")
    curves.legend(loc="upper left" if shared >= 0 else "upper right", handlelength=1.5)

    statistic = max(-2 * drops.sum(), 0)
    x = np.geomspace(0.05, max(10, 1.15 * statistic), 400)
    null.plot(x, chi2.pdf(x, 1), color=GREY)
    null.fill_between(x, chi2.pdf(x, 1), where=x >= statistic, color=RED, alpha=0.4, lw=0)
    null.axvline(statistic, color=RED, clip_on=False)
    null.set(title="Null distribution: χ²(1)", xlabel="Twice the total drop", yticks=[])
    null.set(xlim=(0, x[-1]), ylim=(0, 0.4))
    return (
        f"One d′ for both lowers the log-likelihood by {number(statistic / 2)}. "
        f"Twice that is {number(statistic)}, so {p_phrase(chi2.sf(statistic, 1))}."
    )


def _drop(dprimes: Array, chosen: Array | int, trials: int) -> Array:
    """The binomial log-likelihood at these d-primes, minus its greatest value."""
    rest, p = trials - chosen, psychometric(dprimes)
    best = xlogy(chosen, chosen / trials) + xlogy(rest, rest / trials)
    return xlogy(chosen, p) + xlogy(rest, 1 - p) - best


def _likelihood_axes(ax: Axes, reach: float, depth: float) -> None:
    ax.set(xlabel="d′", xlim=(-reach, reach))
    ax.set(ylabel="Log-likelihood, from its peak", ylim=(-depth, depth / 15))
