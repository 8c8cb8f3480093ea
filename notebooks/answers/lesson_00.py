"""The answers and hints of lesson 00."""

import sensorykit as sk
from sensorykit.course.exercise import Exercise, Label, Number, choice


def exercise_1() -> Exercise:
    return choice(
        "b",
        a="Cheese A is in both of the first two rows. What differs between them?",
        c="Assessor 1 is in all of the first five rows. What differs between them?",
    )


def exercise_2() -> Exercise:
    scores = sk.datasets.simulated_cheese().to_frame()
    cheese_c = scores[scores["product"] == "C"]
    return Number(
        cheese_c["Bitter"].mean(),
        'Copy the cell that found the saltiness of "A", and change the cheese and the column.',
        [
            (scores["Bitter"].mean(), "That is the mean of all cheeses. Pick the rows of C first."),
            (cheese_c["Salty"].mean(), 'That is its saltiness. Change the column to "Bitter".'),
        ],
    )


def exercise_3() -> Exercise:
    scores = sk.datasets.simulated_cheese().to_frame()
    levels, cheeses = (scores.groupby(key)["Sweet"].mean() for key in ("assessor", "product"))
    return Label(
        str(levels.idxmax()),
        'Group by "assessor", take the mean of "Sweet", and ask for the label with .idxmax().',
        [
            (str(cheeses.idxmax()), 'That is the sweetest cheese. Group by "assessor" instead.'),
            (str(levels.max()), "That is their mean. Use .idxmax() to get their label."),
            (str(levels.idxmin()), "That assessor has the lowest mean."),
        ],
    )
