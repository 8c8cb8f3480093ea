"""The answers and hints of lesson 12."""

import sensorykit as sk
from sensorykit.course.exercise import NOT_SHOWN, SAME, Exercise, Labels, Number, Sentence, choice
from sensorykit.discrimination import from_counts, psychometric, verdicts


def exercise_1() -> Exercise:
    return choice(
        "a",
        b="Which question is easier, at the same d-prime? Then which needs more to reach 60%?",
        c="They start from the same rate, but look at how their curves rise.",
    )


def exercise_2() -> Exercise:
    return Number(
        psychometric(1.63, "tetrad"),
        'Give sk.discrimination.psychometric the d-prime and "tetrad".',
        [
            (psychometric(1.63, "triangle"), "That is the triangle's share. Ask for the tetrad's."),
            (psychometric(1.63, "2-afc"), "That is a paired comparison's curve, from lesson 02."),
        ],
        tolerance=0.002,  # the d-prime may have all its digits
    )


def exercise_3() -> Exercise:
    table = sk.discrimination.assessors(sk.datasets.hunter_triangle()).droplevel("attribute")
    return Labels(
        set(table.index[table["standing"] == "can tell"]),
        'Keep the rows whose standing is "can tell".',
        [
            (
                set(table.index[table["correct"] >= 8]),
                "Each would pass alone, but luck has 23 chances. Read the column standing.",
            )
        ],
    )


def exercise_4() -> Exercise:
    upper = verdicts(from_counts(15, 40, "tetrad"))["upper"].item()
    return Sentence(
        numbers=[(upper, "Give the largest d-prime that is still possible, for a tetrad.")],
        needs={NOT_SHOWN: "Say that a difference was not shown."},
        avoids={SAME: "Finding no difference does not show that the products are the same."},
    )


def exercise_5() -> Exercise:
    table = sk.power.panel_size(["tetrad", "triangle"], margin=0.8)
    return Number(
        table.loc["tetrad", "stable"],
        'Call sk.power.panel_size("tetrad", margin=0.8).',
        [
            (table.loc["tetrad", "assessors"], "A few more than that fall short. Read stable."),
            (table.loc["triangle", "stable"], "That is for triangles."),
        ],
    )
