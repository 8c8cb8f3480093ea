"""The answers and hints of lesson 03."""

import numpy as np
from scipy.stats import norm

import sensorykit as sk
from sensorykit.course.exercise import Exercise, Labels, Number, Written, choice, formula
from sensorykit.paired import inverse_psychometric


def exercise_1() -> Exercise:
    return choice(
        "b",
        a="Try 50 and then 200 trials in the widget, and read the standard error.",
        c="The number of trials is under a square root in the formula.",
    )


def exercise_2() -> Exercise:
    creams = sk.datasets.skin_cream()
    row = sk.paired.fit(creams, "Thickness", model="glm").products.loc["G"]
    default = sk.paired.fit(creams, "Thickness").products.loc["G"]
    return Number(
        row["lower"],
        'Fit with model="glm", and look in the table of products.',
        [
            (row["dprime"], "That is the estimate. The limit lies 1.96 standard errors below."),
            (default["lower"], 'That is from the default model. Ask for model="glm".'),
            (row["upper"], "That is the upper limit."),
            (row["dprime"] - row["se"], "A 95% interval reaches 1.96 standard errors, not one."),
        ],
    )


def exercise_3() -> Exercise:
    table = sk.paired.fit(sk.datasets.skin_cream(), "Absorption", model="glm").products
    return Labels(
        set(table.index[table["lower"] > 0]),
        "A cream is significantly above the control if its lower limit is above 0.",
        [
            (
                set(table.index[table["dprime"] > 0]),
                "Those have a positive estimate, but one of their intervals includes 0.",
            ),
            (
                set(table.index[table["lower"] * table["upper"] > 0]),
                "Those all differ from the control, but some of them lie below it.",
            ),
        ],
    )


def exercise_4() -> Exercise:
    spread = np.sqrt(0.75 * 0.25 / 80)
    slope = norm.pdf(norm.ppf(0.75))
    return Number(
        np.sqrt(2) * spread / slope,
        "Use the formula for the standard error, with a proportion of 60 / 80 and 80 trials.",
        [
            (spread, "That is the standard error of the proportion. Divide it by the slope."),
            (spread / slope, "The slope of the psychometric curve has a √2 in it."),
            (np.sqrt(2 * 80 / 60) * spread / slope, "There were 80 trials, not 60."),
            (inverse_psychometric(0.75), "That is the d-prime. Now find its standard error."),
        ],
    )


def exercise_5() -> Exercise:
    row = sk.paired.fit(sk.datasets.skin_cream(), "Absorption", model="glm").products.loc["C"]
    return Written(
        f"C was not shown to differ from the control in absorption: d-prime {row['dprime']:.2f}, "
        f"95% interval {row['lower']:.2f} to {row['upper']:.2f}.",
        [
            "Does it give the d-prime and both limits of the interval?",
            "Does it say that a difference was not shown?",
            "Does it avoid saying that C is the same as the control? The interval allows a "
            "difference as large as 1.",
        ],
    )


def exercise_6() -> Exercise:
    def of_proportion(chosen: int, trials: int) -> float:
        return np.sqrt(chosen * (trials - chosen) / trials**3)

    def of_dprime(chosen: int, trials: int) -> float:
        return np.sqrt(2) * of_proportion(chosen, trials) / norm.pdf(norm.ppf(chosen / trials))

    return formula(
        of_dprime,
        [(60, 80), (20, 40), (38, 40), (7, 46)],
        "Copy the lesson's cell with the formula, and work the d-prime out inside the function.",
        [
            (of_proportion, "That is the standard error of the proportion. Divide by the slope."),
            (lambda x, n: of_dprime(x, n) / np.sqrt(2), "The slope is divided by √2."),
            (lambda x, n: inverse_psychometric(x / n), "That is the d-prime itself."),
        ],
    )
