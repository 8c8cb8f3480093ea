"""The answers and hints of lesson 14."""

import sensorykit as sk
from sensorykit.course.exercise import (
    Exercise,
    Label,
    Labels,
    Mark,
    Number,
    Written,
    choice,
    wrong,
)


def coffees(**options):
    options = options or {"missing": -1}
    return sk.read(sk.course.practice_file("coffees.csv"), product="Pot", order="Sample", **options)


def difference_in_body(study) -> float:
    means = sk.profile.mean_table(study.select("Body"))["Body"]
    return means["Value"] - means["House"]


def exercise_1() -> Exercise:
    return choice(
        "c",
        a="How many of 30 attributes would have p below 0.05 if the products were identical?",
        b="A large adjusted p is a lack of evidence. Does it show that they are the same?",
    )


def exercise_2() -> Exercise:
    means = sk.profile.mean_table(sk.datasets.simulated_cheese())["Rancid odour"]
    return Label(
        means.idxmin(),
        "Find the arrow, and follow it backwards through the centre.",
        [(high, "That one is high. The arrow points to more.") for high in means.nlargest(3).index],
    )


class Reading:
    """The study as the learner read it. The products' names alone show only half of that."""

    def mark(self, given: object) -> Mark:
        products = Labels(
            coffees().products,
            "Start with sk.course.peek. Which column says what was in the cup?",
            [(set("12345"), "The counts fit, but is sample 1 the same coffee for everybody?")],
        )
        if not isinstance(given, sk.Profile):
            advice = "Those are the coffees. To have its scores checked too, give the study itself."
            return Mark("correct", advice) if products.mark(given) else products.mark(given)
        if not products.mark(given.products):
            return products.mark(given.products)
        if given.attributes != coffees().attributes:
            return wrong("The note says six attributes. Compare them with study.attributes.")
        if (given.scores("Body") < 0).any():
            return wrong("A −1 is still counted as a score. The note says what it stands for.")
        return Mark("correct")


def exercise_3() -> Exercise:
    return Reading()


def exercise_4() -> Exercise:
    return Label(
        sk.profile.assessor_summary(coffees())["agreement"].idxmin(),
        "Look at the standing in sk.profile.assessor_summary, and give their label in the file.",
    )


def exercise_5() -> Exercise:
    uncoded = coffees(scale=[-1, 10]).without(assessors=["T07"])
    return Number(
        difference_in_body(coffees().without(assessors=["T07"])),
        'Use study.without, then sk.profile.pairwise with products=["Value", "House"].',
        [
            (difference_in_body(coffees()), "That is with the whole panel. Analyse the new study."),
            (difference_in_body(uncoded), "A −1 is still counted as a score. Read it as missing."),
        ],
    )


def exercise_6() -> Exercise:
    return Written(
        f"Value has about {-exercise_5().right:.1f} points less body than House, on a scale of 0 "
        "to 10. Brazil was not shown to differ in any attribute, though a difference of a point "
        "is possible. We left out one assessor who reversed the scales; with that "
        "assessor included, Value's difference is not significant. Take Brazil forward, and run a "
        "tetrad test for similarity before you switch.",
        [
            "Does it give the attribute, the direction and the size of Value's difference?",
            "Does it say that Brazil was not shown to differ, without calling it the same?",
            "Does it say that an assessor was left out, why, and what that changed?",
            "Does it end with something that purchasing can do?",
        ],
    )
