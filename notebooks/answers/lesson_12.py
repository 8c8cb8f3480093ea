"""The answers and hints of lesson 12."""

import sensorykit as sk
from sensorykit.course.exercise import Exercise, Labels, Number, Written, choice, formula
from sensorykit.discrimination import from_counts, psychometric, wish_evidence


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
            (psychometric(1.63, "triangle"), "That is for the triangle. Ask for the tetrad."),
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
                "Each is significant alone, but there are 23 tests. Read the column standing.",
            )
        ],
    )


def exercise_4() -> Exercise:
    upper = wish_evidence(from_counts(15, 40, "tetrad"), {"Difference": "similar:0.8"})["upper"]
    return Written(
        f"Similarity was not demonstrated: d-prime may be as large as {upper.item():.2f}, and the "
        "margin is 0.8.",
        [
            "Does it say that similarity was not demonstrated? “There is no difference, so we can "
            "switch” is this lesson's common mistake.",
            "Does it compare the margin with the 90% limit of wish_evidence? The 95% limit of "
            "verdicts is a little larger, and is not the one that decides.",
            "Does it avoid saying that the products differ? That was not shown either.",
        ],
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


def exercise_6() -> Exercise:
    return formula(
        lambda correct, trials, guessing: max(0, (correct / trials - guessing) / (1 - guessing)),
        [(20, 30, 1 / 3), (30, 40, 0.5), (24, 24, 0.5), (18, 40, 0.5)],
        "Subtract the guessing probability from pc, and divide by 1 minus that probability.",
        [
            (lambda x, n, guess: x / n, "That is pc. Now take the guesses out."),
            (lambda x, n, guess: x / n - guess, "Divide that by 1 minus the guessing probability."),
            (
                lambda x, n, guess: (x / n - guess) / (1 - guess),
                "Use max, so that pd is never below 0.",
            ),
            (lambda x, n, guess: (3 * x / n - 1) / 2, "Use the argument guessing, not always 1/3."),
        ],
    )
