"""The answers and hints of the quiz on discrimination tests."""

from scipy.stats import binomtest

import sensorykit as sk
from sensorykit.course.exercise import Exercise, Labels, Number, choice
from sensorykit.discrimination import assessors, from_counts, psychometric, verdicts, wish_evidence


def colas():
    return sk.read(sk.course.practice_file("colas.csv"), kind="triangle")


def counts() -> tuple[int, int]:
    answers = colas().to_frame()["Difference"]
    return int(answers.sum()), len(answers)


def exercise_1() -> Exercise:
    return Number(
        binomtest(*counts(), 1 / 3, alternative="greater").pvalue,
        "Lesson 12 tests the number of right answers against guessing.",
        [
            (binomtest(*counts(), 1 / 3).pvalue, "Only many right answers count: test one side."),
            (binomtest(*counts(), 0.5).pvalue, "In a triangle, one guess in three is right."),
        ],
    )


def exercise_2() -> Exercise:
    dprime = verdicts(colas())["dprime"].item()
    return Number(
        psychometric(dprime, "2-afc"),
        "Find the d-prime of the triangle test, and then use the 2-AFC's psychometric function.",
        [
            (dprime, "That is the d-prime. Now turn it into a proportion for the 2-AFC."),
            (psychometric(dprime, "triangle"), "That is the proportion correct in the triangles."),
        ],
        tolerance=0.002,  # the d-prime may have been rounded
    )


def exercise_3() -> Exercise:
    studies = colas(), from_counts(*counts(), "triangle")
    right, pooled = (wish_evidence(s, {"Difference": "similar:1"})["upper"].item() for s in studies)
    return Number(
        right,
        "See “Testing for similarity” in lesson 12.",
        [
            (pooled, "That counts the replicates as different people. Keep each assessor's count."),
            (verdicts(colas())["upper"].item(), "That is the 95% limit. The 90% limit decides."),
        ],
    )


def exercise_4() -> Exercise:
    table = assessors(colas()).droplevel("attribute")
    return Labels(
        set(table.index[table["standing"] == "can tell"]),
        "See exercise 3 of lesson 12. The tests must be adjusted for the number of assessors.",
    )


def exercise_5() -> Exercise:
    return choice(
        "c",
        a="“Not significant” is no evidence of similarity. Compare your limit with the margin.",
        b="That would need the whole interval to lie above the margin. Does it?",
    )
