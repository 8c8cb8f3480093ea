"""The answers and hints of lesson 14."""

import sensorykit as sk
from sensorykit.course.exercise import (
    NOT_SHOWN,
    SAME,
    Exercise,
    Label,
    Labels,
    Number,
    Sentence,
    choice,
)


def coffees(**options):
    options = options or {"missing": -1}
    return sk.read(sk.course.practice_file("coffees.csv"), product="Pot", order="Sample", **options)


def gap_in_body(study) -> float:
    means = sk.profile.mean_table(study.select("Body"))["Body"]
    return means["Value"] - means["House"]


def exercise_1() -> Exercise:
    return choice(
        "c",
        a="How many of 30 attributes would pass 0.05 if the products were identical?",
        b="A large adjusted p is a lack of evidence. Does it show that they are the same?",
    )


def exercise_2() -> Exercise:
    means = sk.profile.mean_table(sk.datasets.simulated_cheese())["Rancid odour"]
    return Label(
        means.idxmin(),
        "Find the arrow, and follow it backwards through the centre.",
        [(high, "That one is high. The arrow points to more.") for high in means.nlargest(3).index],
    )


def exercise_3() -> Exercise:
    return Labels(
        coffees().products,
        "Start with sk.course.peek. Which column says what was in the cup?",
        [(set("12345"), "The counts fit, but is sample 1 the same coffee for everybody?")],
    )


def exercise_4() -> Exercise:
    return Label(
        sk.profile.assessor_summary(coffees())["agreement"].idxmin(),
        "Look at the standing in sk.profile.assessor_summary, and give their label in the file.",
    )


def exercise_5() -> Exercise:
    uncoded = coffees(scale=[-1, 10]).without(assessors=["T07"])
    return Number(
        gap_in_body(coffees().without(assessors=["T07"])),
        'Use study.without, then sk.profile.pairwise with products=["Value", "House"].',
        [
            (gap_in_body(coffees()), "That is with the whole panel. Analyse the new study."),
            (gap_in_body(uncoded), "A −1 is still counted as a score. Read it as missing."),
        ],
    )


def exercise_6() -> Exercise:
    return Sentence(
        numbers=[(exercise_5().right, "Say by how many points Value differs.")],
        needs={
            "value": "Say what you found about Value.",
            "body": "Name the attribute on which Value differs.",
            "less|lower|thinner|lighter|weaker": "Say in words which way Value differs.",
            "brazil": "Purchasing asked about Brazil too.",
            NOT_SHOWN: "Say what was not shown.",
            "assessor|panell?ist|taster|judge|person|T07": "Say that you left somebody out.",
        },
        avoids={SAME: "No difference was shown for Brazil. That does not make it the same."},
    )
