"""The answers and hints of lesson 15."""

import pandas as pd

import sensorykit as sk
from sensorykit.course.exercise import Exercise, Number, choice


def exercise_1() -> Exercise:
    return choice(
        "b",
        a="The penalty is large, but what proportion of the consumers does it apply to?",
        c="The drop applies to only 8 consumers, and it is an association, not a cause.",
    )


def exercise_2() -> Exercise:
    cloudy = pd.read_csv(sk.course.practice_file("lemonades.csv")).query("Product == 'Cloudy'")
    liking, fizzy = cloudy["Liking"], cloudy["Fizzy"]
    too_little = liking[fizzy < 3].mean()
    return Number(
        liking[fizzy == 3].mean() - too_little,
        "Take the mean liking of those who answered 3, minus that of those who answered less.",
        [
            (liking.mean() - too_little, "Compare with the just-right group, and not everybody."),
            ((fizzy < 3).mean(), "That is the proportion. Now compare the groups' liking."),
            (too_little, "That is their mean liking. Subtract it from the just-right group's."),
        ],
    )


def exercise_3() -> Exercise:
    return choice(
        "c",
        a="Somebody who dislikes all three soups must still put one of them first.",
        b="Ranks 1 and 2 are one step apart, whether the soups are very close or very different.",
    )
