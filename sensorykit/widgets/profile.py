"""Widgets for the lessons on descriptive analysis, and on planning a study."""

from collections.abc import Sequence
from functools import lru_cache

import ipywidgets as ui
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scipy import stats

from .. import plots, profile, simulate
from ..common.arrays import Array
from ..plots.style import BLUE, GREY, INK, PALE, PALETTE, RED
from ..profile import CORRECTIONS, METHOD_NAMES
from ..study import Profile
from ..words import listing, number, p_phrase
from .base import Demo, labelled, side_by_side, slider

SCORE = "Score"
PRODUCTS = "ABCDEF"
# Eight assessors' effects from −1 to 1, in two orders that have nothing to do with each other.
SLOPES = np.linspace(-1, 1, 8)
LEVELS = SLOPES[[3, 6, 0, 5, 2, 7, 1, 4]]
TYPICAL_SEED = 21  # a seed under which identical products give an F near 1
MOST_ASSESSORS = 500
PERMUTATIONS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)


def assessor_effects() -> Demo:
    """Show what level, scaling, disagreement and noise each do to the scores and to F.

    Returns
    -------
    Demo
        Its controls are `difference`, `level`, `scaling`, `disagreement` and `noise`.
        Lesson 06 uses it.

    See Also
    --------
    sensorykit.profile.anova : The mixed ANOVA of a study.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.widgets.assessor_effects()  # doctest: +SKIP
    """
    return Demo(
        _assessor_effects,
        difference=_difference(2.0),
        level=slider("Level", 1.0, 0, 3, 0.1),
        scaling=slider("Scaling", 0.0, 0, 1, 0.1),
        disagreement=slider("Disagreement", 0.0, 0, 2, 0.1),
        noise=slider("Noise", 0.5, 0.1, 2, 0.1),
    )


def _assessor_effects(figure: Figure, **settings: float) -> str:
    lines, bars = side_by_side(figure, 3, 2)
    figure.subplots_adjust(wspace=0.35)
    study = _panel(TYPICAL_SEED, **settings)
    _lines(lines, study, "Eight simulated assessors")
    low, high = lines.get_ylim()
    lines.set_ylim(min(low, 2), max(high, 13))
    table = profile.anova(study).loc[SCORE]
    drawn = bars.barh(table.index.str.capitalize(), table["ms"], color=[PALE, BLUE, RED, PALE])
    bars.bar_label(drawn, [number(ms) for ms in table["ms"]], padding=2)
    bars.set(title="Mean squares", xlim=(0, max(40, 1.3 * table["ms"].max())), ylim=(3.6, -0.6))
    product, interaction = table.loc["product"], table.loc["interaction"]
    return (
        f"F = product over interaction = {product['ms']:.3g} / {interaction['ms']:.3g} "
        f"≈ {number(product['F'], 1)}, and {p_phrase(product['p_value'])}."
    )


def corrections() -> Demo:
    """Show what each scaling correction does to the assessors' scores, and to pure noise.

    Returns
    -------
    Demo
        Its controls are `method`, `difference`, `scaling` and `number_of_study`.
        Lesson 07 uses it.

    See Also
    --------
    sensorykit.profile.correct : The corrected scores of a study.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.widgets.corrections()  # doctest: +SKIP
    """
    return Demo(
        _corrections,
        method=_methods("Correction", CORRECTIONS),
        difference=_difference(3.0),
        scaling=slider("Scaling", 0.7, 0, 1, 0.1),
        number_of_study=slider("Simulated study", 1, 1, 20, 1),
    )


def _corrections(
    figure: Figure, method: str, difference: float, scaling: float, number_of_study: int
) -> str:
    raw = _panel(number_of_study, difference, level=1.5, scaling=scaling, noise=0.5)
    studies = {"As scored": raw, METHOD_NAMES[method]: profile.correct(raw, method)}
    for ax, (title, study) in zip(side_by_side(figure, 1, 1), studies.items(), strict=True):
        _lines(ax, study, title)
    before, after = (profile.anova(study).loc[(SCORE, "product")] for study in studies.values())
    change = f"F goes from {number(before['F'], 1)} to {number(after['F'], 1)}"
    if difference:
        return f"The products really differ. With the correction, {change}."
    return (
        f"This is pure noise. {change}, for which the F distribution gives "
        f"{p_phrase(after['p_value'])}."
    )


def null_distribution() -> Demo:
    """Show a null distribution being built, one permutation of the products at a time.

    Returns
    -------
    Demo
        Its controls are `shuffles`, the number of permutations, `method` and `difference`.
        Lesson 08 uses it.

    See Also
    --------
    sensorykit.profile.permutation_test : The permutation test of a study.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.widgets.null_distribution()  # doctest: +SKIP
    """
    return Demo(
        _null_distribution,
        shuffles=ui.SelectionSlider(options=PERMUTATIONS, value=100, **labelled("Permutations")),
        method=_methods("Method", ("raw", *CORRECTIONS, "mam_ca")),
        difference=_difference(0.6, most=2),
    )


def _null_distribution(figure: Figure, shuffles: int, method: str, difference: float) -> str:
    (ax,) = side_by_side(figure, 1)
    figure.subplots_adjust(right=0.75)
    observed, every, df = _null(method, difference)
    draws = every[:shuffles]
    beyond = draws >= observed
    # The observed F falls on an edge, so that no bar is partly beyond it.
    right = max(6, np.quantile(every, 0.999), 1.1 * observed)
    width = observed / np.ceil(50 * observed / right)
    edges = width * np.arange(np.ceil(right / width) + 1)
    for part, colour, label in ((~beyond, BLUE, "Smaller"), (beyond, RED, "At least as large")):
        heights = np.histogram(np.minimum(draws[part], edges[-1]), edges)[0]
        ax.stairs(heights, edges, fill=True, color=colour, label=label)
    x = np.linspace(0, right, 300)
    ax.plot(x, shuffles * width * stats.f.pdf(x, *df), ":", color=GREY, label="F distribution")
    ax.axvline(observed, color=INK, label=f"Observed F = {number(observed)}")
    ax.set(xlabel="F of a permuted, simulated study", ylabel="Permutations", xlim=(0, edges[-1]))
    ax.set_ylim(0, max(5, ax.get_ylim()[1]))
    ax.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    reached = int(beyond.sum())
    return (
        f"Permutations that reached the observed F: {reached:,} of {shuffles:,}. So "
        f"p = ({reached:,} + 1) / ({shuffles:,} + 1) = {(reached + 1) / (shuffles + 1):.2g}."
    )


@lru_cache(maxsize=32)
def _null(method: str, difference: float) -> tuple[float, Array, tuple[float, float]]:
    study = _panel(1, difference, level=1, disagreement=0.3, noise=0.7)
    test = profile.permutation_test(study, methods=method, n_resamples=PERMUTATIONS[-1], n_jobs=1)
    row = test.table.iloc[0]
    return row["F"], test.null_distribution(SCORE, method), (row["df"], row["df_denominator"])


def power() -> Demo:
    """Show whether more assessors or more replicates give more power, by the noncentral F.

    Returns
    -------
    Demo
        Its controls are `difference`, `disagreement`, `error` and `products`.
        Lesson 10 uses it.

    See Also
    --------
    sensorykit.power.profile : The simulated power of the report's own test.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.widgets.power()  # doctest: +SKIP
    """
    return Demo(
        _power,
        difference=slider("Highest minus lowest product", 1.0, 0.2, 3, 0.1),
        disagreement=slider("Disagreement SD", 0.5, 0, 2, 0.1),
        error=slider("Error SD", 1.0, 0.1, 2, 0.1),
        products=slider("Products", 4, 2, 12, 1),
    )


def _power(
    figure: Figure, difference: float, disagreement: float, error: float, products: int
) -> str:
    names = ["assessors", "replicates"]
    plans = pd.MultiIndex.from_product([range(4, MOST_ASSESSORS + 1), (1, 2, 3)], names=names)
    assessors, replicates = (plans.get_level_values(name).to_numpy() for name in names)
    df = products - 1, (products - 1) * (assessors - 1)
    shift = assessors * difference**2 / 2 / (disagreement**2 + error**2 / replicates)
    chances = stats.ncf.sf(stats.f.isf(0.05, *df), *df, np.minimum(shift, 1000))
    table = pd.DataFrame({"power": chances, "se": 0.0}, index=plans)
    needed = 4 + (table["power"].unstack() < 0.8).sum()
    step = 2 * int(np.ceil(needed.max() / 36))  # twenty dots reach past the largest panel needed
    figure.subplots_adjust(right=0.8)
    plots.power(table[(assessors % step == 0) & (assessors <= 20 * step)], ax=figure.add_subplot())
    ends = {4: "4 or fewer", MOST_ASSESSORS + 1: f"over {MOST_ASSESSORS}"}
    panels = listing(ends.get(panel, str(panel)) for panel in needed)
    return f"Assessors needed for 80% power with one, two and three replicates: {panels}."


def _difference(value: float, most: float = 5) -> ui.ValueWidget:
    return slider("True product difference", value, 0, most, 0.1)


def _methods(label: str, methods: Sequence[str]) -> ui.Dropdown:
    return ui.Dropdown(options=[(METHOD_NAMES[m], m) for m in methods], **labelled(label))


def _panel(
    seed: int,
    difference: float,
    level: float,
    noise: float,
    scaling: float = 0,
    disagreement: float = 0,
) -> Profile:
    """One seed gives the same random draws at every setting, so only what was moved changes."""
    return simulate.profile(
        len(SLOPES),
        list(PRODUCTS),
        attributes=[SCORE],
        effects=difference * np.linspace(-0.5, 0.5, len(PRODUCTS)),
        level=level * LEVELS,
        scaling=1 + scaling * SLOPES,
        disagreement=disagreement,
        error=noise,
        mean=7.5,
        rng=seed,
    )


def _lines(ax: Axes, study: Profile, title: str) -> None:
    """A line through each assessor's means, a dot for each score, and the panel in black."""
    scores = study.scores(SCORE)
    for assessor, colour in zip(scores, PALETTE, strict=False):
        ax.plot(assessor.mean(axis=1), color=colour, lw=0.9)
        ax.plot(assessor, ".", color=colour, ms=2.5, mew=0)
    ax.plot(scores.mean(axis=(0, 2)), color=INK, lw=2.2)
    ax.set_xticks(range(len(study.products)), study.products)
    ax.set(title=title, xlabel="Product; black: the panel's mean", ylabel=SCORE)
