"""The answers and hints of lesson 01."""

from scipy.stats import binom

import sensorykit as sk
from sensorykit.course.exercise import Exercise, Labels, Number, Plot, choice


def exercise_1() -> Exercise:
    return choice(
        "c",
        a="No difference would give about 50%. How far from 50% is this?",
        b="The proportion says how often the cream was picked, and not how greasy it is.",
    )


def exercise_2() -> Exercise:
    proportions = sk.paired.proportions(sk.datasets.skin_cream())
    proportion = proportions.loc["B", "Absorption"]
    return Number(
        proportion,
        "In the table of proportions, the cream is the row and the attribute is the column.",
        [
            (1 - proportion, "That is how often the control was chosen. A 1 stands for the cream."),
            (proportion * 40, "That is the count. Divide it by the number of comparisons."),
            (proportion * 40 / 50, "Not everybody was there: B has fewer than 50 comparisons."),
        ],
    )


def exercise_3() -> Exercise:
    proportions = sk.paired.proportions(sk.datasets.skin_cream())
    first, later = proportions["Sticky 0 min"] < 0.25, proportions["Sticky 5 min"] < 0.25
    return Labels(
        set(proportions.index[first & later]),
        "Look down both Sticky columns of the table of proportions.",
        [
            (set(proportions.index[first]), "That is true at 0 minutes. Look at 5 minutes too."),
            (set(proportions.index[later]), "That is true at 5 minutes. Look at 0 minutes too."),
            (set(proportions.index[first | later]), "A cream must pass at both times: use &."),
        ],
    )


def exercise_4() -> Exercise:
    one_side = binom.sf(13, 20, 0.5)
    return Number(
        2 * one_side,
        "Simulate 10,000 studies of 20 tosses, and count those 4 or more away from 10.",
        [
            (one_side, "That counts only 14 or more. Chance can as well give 6 or fewer."),
            (2 * binom.sf(14, 20, 0.5), "A result just as far out counts too: use >=, not >."),
            (0.7, "That is the proportion who chose it. How often would chance go that far?"),
        ],
        tolerance=0.012,
    )


def exercise_5() -> Exercise:
    return Plot(
        sk.paired.proportions(sk.datasets.skin_cream())["Absorption"],
        'Pick the column of proportions, then use .plot.bar(xlabel="...", ylabel="...").',
    )
