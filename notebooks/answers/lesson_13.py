"""The answers and hints of lesson 13."""

import pandas as pd

import sensorykit as sk
from sensorykit.course.exercise import Exercise, Number, Plot, choice


def buttery() -> pd.DataFrame:
    """The mean of each recipe, with a row for each amount of sugar."""
    scores = pd.read_csv(sk.course.practice_file("biscuits.csv"))
    return scores.pivot_table("Buttery", index="Sugar", columns="Fat")


def exercise_1() -> Exercise:
    return choice(
        "b",
        a="Oil was less crisp on average. Was it less crisp with 30 g of sugar?",
        c="Both matter. It is just that how much one matters depends on the other.",
    )


def exercise_2() -> Exercise:
    differences = buttery()["Butter"] - buttery()["Oil"]
    return Number(
        differences.mean(),
        'Take Butter minus Oil, from sk.profile.factor_means(biscuits, "Fat").',
        [
            (value, f"That is with {sugar} of sugar. Average over all.")
            for sugar, value in differences.items()
        ],
        tolerance=0.011,  # the two means are shown with two decimals
    )


def exercise_3() -> Exercise:
    return Plot(buttery(), 'Copy the sns.pointplot of "Crisp", and change its y.')


def exercise_4() -> Exercise:
    return choice(
        "c",
        a="That is the soups' plan. What if everything tastes stronger on Monday?",
        b="Three Mondays are a little better than two. Are the sauces still confounded with days?",
    )
