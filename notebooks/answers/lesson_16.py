"""The answers and hints of lesson 16."""

from sensorykit.course.exercise import Exercise, Number, choice


def exercise_1() -> Exercise:
    return choice(
        "b",
        a="A was also the first sample, for everybody. Could that explain its score?",
        c="Sixty people would all have A first too. Would that separate A from its position?",
    )


def exercise_2() -> Exercise:
    orders = 2 * 5  # a Williams square of five products, and its mirror image
    return Number(
        2 * orders,
        "Read the last sentence of sk.plan.balance(sk.plan.serving(5, assessors=18)).",
        [(orders, "That panel is balanced, but it is smaller than 18.")],
    )


def exercise_3() -> Exercise:
    cups = 12 * 3
    return Number(
        cups / 2,
        'Count the rows in which the column "product" is "Watered".',
        [
            (cups, "That is all of the cups. How many contain the watered juice?"),
            (cups / 3, "The watered juice is not always the odd sample."),
        ],
    )
