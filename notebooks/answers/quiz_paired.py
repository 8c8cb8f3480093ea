"""The answers and hints of the quiz on paired comparisons."""

import sensorykit as sk
from sensorykit.course.exercise import Exercise, Labels, Number, choice


def shampoos():
    return sk.read(sk.course.practice_file("shampoos.csv"), kind="paired")


def exercise_1() -> Exercise:
    proportion = sk.paired.proportions(shampoos()).loc["Argan", "Shiny"]
    typical = sk.paired.fit(shampoos(), "Shiny").products.loc["Argan", "dprime"]
    return Number(
        sk.paired.inverse_psychometric(proportion),
        "Lesson 02 turns a proportion into a d-prime.",
        [
            (proportion, "That is the proportion. Now turn it into a d-prime."),
            (typical, "That is the typical assessor's d-prime. The question asks you to pool."),
        ],
    )


def exercise_2() -> Exercise:
    glm, mixed = (sk.paired.fit(shampoos(), "Shiny", model=m).loglik for m in ("glm", "assessor"))
    return Number(
        2 * (mixed - glm),
        "Lesson 05 compares the models with and without an assessor effect.",
        [(mixed - glm, "That is the gain in log-likelihood. The statistic is twice that.")],
        tolerance=0.2,  # log-likelihoods are shown with one decimal
    )


def exercise_3() -> Exercise:
    return choice(
        "b",
        a="Shrinkage applies to the assessors' estimates, and it moves them towards the consensus.",
        c="Would the two d-primes agree in a very large study? See exercise 3 of lesson 04.",
    )


def exercise_4() -> Exercise:
    return choice(
        "c",
        a="That is a claim of similarity. Look at how wide the interval is.",
        b="The estimate is positive, but does its interval exclude zero?",
    )


def exercise_5() -> Exercise:
    met = sk.paired.wishes(shampoos(), {"Shiny": "more", "Greasy": "not more:0.5"}) == "met"
    shiny, not_greasy = (set(met.index[met[standard]]) for standard in met)
    return Labels(
        shiny & not_greasy,
        "Lesson 05b shows how to state action standards.",
        [
            (shiny, "Those are shinier. Look at their greasiness too."),
            (not_greasy, "Those are no greasier. Are they all shown to be shinier?"),
        ],
    )
