"""The answers and hints of lesson 06."""

import numpy as np
from scipy.stats import f, f_oneway

import sensorykit as sk
from sensorykit.course.exercise import Exercise, Label, Number, Plot, choice, formula


def exercise_1() -> Exercise:
    return choice(
        "b",
        a="Their mean is 5, like the panel's. Look at how far apart their scores are.",
        c="They put the products in the panel's order, with evenly spaced scores.",
        d="Noise shows between replicates, and we were given only one score for each product.",
    )


def exercise_2() -> Exercise:
    ms = sk.profile.anova(sk.datasets.simulated_cheese().select("Acidic")).loc["Acidic", "ms"]
    return Number(
        ms["product"] / ms["interaction"],
        "Divide the product mean square by the interaction mean square.",
        [
            (ms["product"] / ms["error"], "That is over the error. Divide by the interaction."),
            (ms["product"], "That is the mean square. Now divide it by the interaction's."),
            (ms["assessor"] / ms["interaction"], "That F tests the assessors, not the products."),
        ],
        tolerance=0.03,
    )


def exercise_3() -> Exercise:
    table = sk.profile.performance(sk.datasets.simulated_cheese().select("Acidic")).loc["Acidic"]
    return Label(
        str(table["scaling"].idxmin()),
        "Look for a negative slope in the scaling column of sk.profile.performance.",
        [(str(table["scaling"].idxmax()), "That assessor has the steepest slope, the right way.")],
    )


def exercise_4() -> Exercise:
    return Number(
        f.sf(6 / 3, 4, 36),
        "F is product over interaction, on 5 - 1 and (10 - 1) * (5 - 1) degrees of freedom.",
        [
            (f.sf(6 / 0.5, 4, 50), "That tests against the error, as the software did."),
            (6 / 3, "That is F. Turn it into a p-value with stats.f.sf."),
            (f.cdf(6 / 3, 4, 36), "That is the chance of a smaller F. Use stats.f.sf."),
            (f.sf(6 / 3, 4, 50), "F is right, but 50 is the error's df. Take the interaction's."),
            *(
                (f.sf(6 / 3, *df), "The df are one less than the counts: 4, and 9 * 4.")
                for df in [(5, 50), (5, 36), (5, 45), (4, 40), (4, 45), (4, 49), (4, 9)]
            ),
        ],
    )


def exercise_5() -> Exercise:
    table = sk.profile.performance(sk.datasets.simulated_cheese().select("Bitter")).loc["Bitter"]
    return Plot(
        table["repeatability"],
        'Take the "repeatability" column for "Bitter", then .plot.bar(xlabel=..., ylabel=...).',
    )


def exercise_6() -> Exercise:
    def sums_of_squares(table: np.ndarray) -> tuple[float, float]:
        product = table.size * table.mean(axis=0).var()
        assessor = table.size * table.mean(axis=1).var()
        return product, table.size * table.var() - product - assessor

    def ratio(table: np.ndarray) -> float:
        return np.divide(*sums_of_squares(table))

    tables = [
        [[2.0, 4.0, 6.0], [3.0, 6.0, 6.0]],
        [[1.0, 3.0], [4.0, 7.0], [6.0, 6.5], [2.0, 5.0]],
        [[5.0, 2.0, 7.0, 4.0], [6.0, 4.0, 5.0, 3.0], [8.0, 3.0, 9.0, 8.5]],
    ]
    return formula(
        lambda table: (len(table) - 1) * ratio(table),
        [(np.array(table),) for table in tables],
        "Divide the product mean square by the interaction's. Take their df from table.shape.",
        [
            (ratio, "Those are sums of squares. Divide each by its degrees of freedom."),
            (
                lambda table: f_oneway(*table.T).statistic,
                "The assessors' levels are still in the denominator. Centre each row first.",
            ),
            (
                lambda table: (len(table.T) - 1) * ratio(table.T),
                "That F tests the assessors. The products are the columns.",
            ),
            (
                lambda table: 2 * (len(table) - 1) * ratio(table),
                "Leave the factor 2 for the replicates out of both mean squares.",
            ),
        ],
    )
