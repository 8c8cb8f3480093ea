"""The exercises of lessons 01 to 05."""

import numpy as np
from scipy.stats import binom, norm

from .. import datasets, paired
from ..paired import inverse_psychometric, psychometric
from .exercise import Exercise, choice, exercise


@exercise("01.1")
def _low_share() -> Exercise:
    return choice(
        "c",
        a="No difference would give about 50%. How far from 50% is this?",
        b="The share counts how often the cream was picked, not how much of the attribute it has.",
    )


@exercise("01.2")
def _one_share() -> Exercise:
    shares = paired.proportions(datasets.skin_cream())
    share = shares.loc["B", "Absorption"]
    return Exercise(
        share,
        "In the table of shares, the cream is the row and the attribute is the column.",
        [
            (1 - share, "That is how often the control was chosen. A 1 stands for the cream."),
            (share * 40, "That is the count. Divide it by the number of comparisons."),
            (share * 40 / 50, "Not everybody was there: B has fewer than 50 comparisons."),
        ],
    )


@exercise("01.3")
def _less_sticky() -> Exercise:
    shares = paired.proportions(datasets.skin_cream())
    first, later = shares["Sticky 0 min"] < 0.25, shares["Sticky 5 min"] < 0.25
    return Exercise(
        frozenset(shares.index[first & later]),
        "Look down both Sticky columns of the table of shares.",
        [
            (frozenset(shares.index[first]), "That holds at 0 minutes. Look at 5 minutes too."),
            (frozenset(shares.index[later]), "That holds at 5 minutes. Look at 0 minutes too."),
            (frozenset(shares.index[first | later]), "A cream must pass at both times: use &."),
        ],
    )


@exercise("01.4")
def _crisps() -> Exercise:
    one_side = binom.sf(13, 20, 0.5)
    return Exercise(
        2 * one_side,
        "Simulate 10,000 studies of 20 tosses, and count those 4 or more away from 10.",
        [
            (one_side, "That counts only 14 or more. Luck can as well give 6 or fewer."),
            (0.7, "That is the share who chose it. How often would luck stray that far?"),
        ],
        tolerance=0.012,
    )


@exercise("02.1")
def _forwards() -> Exercise:
    return Exercise(
        psychometric(1.5),
        "Use the psychometric function, which goes from a d-prime to a share.",
        [
            (norm.cdf(1.5), "Both sensations vary, so divide the d-prime by √2 before taking Φ."),
            (norm.cdf(1.5 * np.sqrt(2)), "On the way to a share, divide by √2."),
        ],
    )


@exercise("02.2")
def _backwards() -> Exercise:
    return Exercise(
        inverse_psychometric(12 / 60),
        "First find the share of choices for the new recipe, then go back along the curve.",
        [
            (norm.ppf(12 / 60), "One step is missing: multiply by √2."),
            (norm.ppf(12 / 60) / np.sqrt(2), "On the way to a d-prime, multiply by √2."),
            (12 / 60, "That is the share. Now turn it into a d-prime."),
        ],
    )


@exercise("02.3")
def _infinity() -> Exercise:
    return choice(
        "b",
        a="A d-prime of 4 would also give 10 out of 10 nearly every time. Could you tell?",
        c="Ten out of ten is strong evidence about the direction. What does it leave open?",
    )


@exercise("02.4")
def _bound() -> Exercise:
    chance = 0.025 ** (1 / 10)
    return Exercise(
        inverse_psychometric(chance),
        "Ten choices out of ten have the chance p ** 10. Set that to 0.025 and find p.",
        [
            (chance, "That is the smallest plausible chance. Now turn it into a d-prime."),
            (inverse_psychometric(1 - chance), "This product was always chosen, not never."),
            (np.inf, "That is the estimate. The question asks for the finite limit."),
        ],
    )


@exercise("03.1")
def _four_times() -> Exercise:
    return choice(
        "b",
        a="Try 50 and then 200 trials in the widget, and read the standard error.",
        c="The number of trials is under a square root in the formula.",
    )


@exercise("03.2")
def _lower_limit() -> Exercise:
    row = paired.fit(datasets.skin_cream(), "Thickness", model="glm").products.loc["G"]
    return Exercise(
        row["lower"],
        'Fit with model="glm", and look in the table of products.',
        [
            (row["dprime"], "That is the estimate. The limit lies 1.96 standard errors below."),
            (row["upper"], "That is the upper limit."),
            (row["dprime"] - row["se"], "A 95% interval reaches 1.96 standard errors, not one."),
        ],
    )


@exercise("03.3")
def _clear_of_zero() -> Exercise:
    table = paired.fit(datasets.skin_cream(), "Absorption", model="glm").products
    return Exercise(
        frozenset(table.index[table["lower"] > 0]),
        "A cream is clearly above the control if its lower limit is above 0.",
        [
            (
                frozenset(table.index[table["dprime"] > 0]),
                "Those have a positive estimate, but one of their intervals includes 0.",
            ),
            (
                frozenset(table.index[table["lower"] * table["upper"] > 0]),
                "Those all differ from the control, but some of them lie below it.",
            ),
        ],
    )


@exercise("03.4")
def _own_error() -> Exercise:
    spread = np.sqrt(0.75 * 0.25 / 80)
    slope = norm.pdf(norm.ppf(0.75))
    return Exercise(
        np.sqrt(2) * spread / slope,
        "Use the formula for the standard error, with a share of 60 / 80 and 80 trials.",
        [
            (spread, "That is the standard error of the share. Divide it by the curve's slope."),
            (spread / slope, "The slope of the psychometric curve has a √2 in it."),
            (inverse_psychometric(0.75), "That is the d-prime. Now find its standard error."),
        ],
    )


@exercise("04.1")
def _who_shrinks() -> Exercise:
    return choice(
        "a",
        b="More answers are more evidence. Raise the trials in the widget and watch the lines.",
        c="The pull depends on how much evidence there is. Move the trials in the widget.",
    )


@exercise("04.2")
def _assessor_sd() -> Exercise:
    fit = paired.fit(datasets.skin_cream(), "Sticky 0 min", model="assessor")
    return Exercise(
        fit.sd_assessor,
        'Fit with model="assessor", and ask the fit for sd_assessor.',
        [
            (0.0, 'The GLM has no assessor effect. Fit with model="assessor".'),
            (
                fit.assessors["dprime"].std(),
                "The assessors' estimates are shrunk, so their SD is too small. Use sd_assessor.",
            ),
        ],
    )


@exercise("04.3")
def _pooled_value() -> Exercise:
    stretch = np.sqrt(1 + 1.5**2 / 2)
    return Exercise(
        2 / stretch,
        "Divide the d-prime by the square root of 1 + SD² / 2, or simulate many assessors.",
        [
            (2 * stretch, "Pooling moves a d-prime towards 0, so divide."),
            (2.0, "That is the typical assessor's. Pooling does not leave it unchanged."),
            (psychometric(2 / stretch), "That is the pooled share. Turn it into a d-prime."),
        ],
        tolerance=0.02,
    )


@exercise("04.4")
def _always_the_cream() -> Exercise:
    effect = np.linspace(-6, 6, 1201)
    chance = psychometric(effect)
    return Exercise(
        effect[np.argmax(chance**6 * norm.pdf(effect))],
        "Multiply the chance of six choices by the bell curve, and find where that peaks.",
        [
            (np.inf, "That is what their own answers say. The bell curve pulls it in."),
            (6.0, "That is the edge of the grid. Multiply by the bell curve first."),
            (effect[np.argmax(chance * norm.pdf(effect))], "That is for one answer, not six."),
        ],
        tolerance=0.02,
    )


@exercise("05.1")
def _what_it_tests() -> Exercise:
    return choice(
        "c",
        a="The simpler model gives all creams one d-prime, but that need not be 0.",
        b="The test says that some differ. It does not say that every pair does.",
    )


@exercise("05.2")
def _assessor_statistic() -> Exercise:
    glm, mixed = (
        paired.fit(datasets.skin_cream(), "Greasy 5 min", model=model).loglik
        for model in ("glm", "assessor")
    )
    return Exercise(
        2 * (mixed - glm),
        'Compare the log-likelihoods of the models "assessor" and "glm".',
        [
            (mixed - glm, "That is the gain in log-likelihood. The statistic is twice that."),
            (0.0, 'That is the interaction test. Compare "assessor" with "glm".'),
        ],
        tolerance=0.05,
    )


@exercise("05.3")
def _extreme_assessor() -> Exercise:
    table = paired.fit(datasets.skin_cream(), "Sticky 0 min", model="assessor").assessors
    return Exercise(
        str(table["dprime"].idxmax()),
        "Find the highest d-prime in the fit's table of assessors.",
        [(str(table["dprime"].idxmin()), "That assessor leans most towards the control.")],
    )


@exercise("05.4")
def _new_brief() -> Exercise:
    wanted = {"Thickness": "more", "Absorption": "more"}
    met = paired.wishes(datasets.skin_cream(), wanted) == "met"
    thick, absorbed = (met.index[met[wish]] for wish in met)
    return Exercise(
        str(met.all(axis=1).idxmax()),
        'Give sk.paired.wishes two wishes of "more", and find the row that meets both.',
        [(cream, "It is thicker. Look at its absorption.") for cream in thick.difference(absorbed)]
        + [
            (cream, "It is absorbed more, but is not clearly thicker.")
            for cream in absorbed.difference(thick)
        ],
    )
