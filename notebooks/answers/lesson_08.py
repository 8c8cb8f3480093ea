"""The answers and hints of lesson 08."""

import sensorykit as sk
from sensorykit.course.exercise import Exercise, Number, choice


def exercise_1() -> Exercise:
    return Number(
        (3 + 1) / (199 + 1),
        "Count the observed study as one more shuffle, above and below the line.",
        [
            (3 / 199, "The observed study counts too: add 1 to both numbers."),
            (4 / 199, "The observed study is one more arrangement: add 1 below the line too."),
            (3 / 200, "The observed study reaches its own F: add 1 above the line too."),
            (197 / 200, "Count the shuffles that reach the observed F, not those below it."),
        ],
    )


def exercise_2() -> Exercise:
    return choice(
        "c",
        a="That mixes everybody's scores, so nothing of an assessor survives.",
        b="That parts the replicates, so a consistent personal view turns into noise.",
    )


def exercise_3() -> Exercise:
    study = sk.datasets.simulated_cheese().select("Salty")

    def row(scheme: str, shuffles: int):
        options = {"methods": "ten_berge", "scheme": scheme, "n_resamples": shuffles, "n_jobs": 1}
        return sk.profile.permutation_test(study, **options).table.iloc[0]

    # All three schemes give about 0.5 here, so only their exact values tell them apart.
    sizes = (1999, 4999, 9999)
    right = [row("cells", shuffles) for shuffles in sizes]
    other = {row(s, n)["p_value"] for s in ("restricted", "unrestricted") for n in sizes}
    other -= {0.49, 0.5, 0.51, *(own["p_value"] for own in right)}
    return Number(
        right[-1]["p_value"],
        'Test cheese.select("Salty") with methods=["ten_berge"], and read p_value.',
        [
            (
                right[0]["p_nominal"],
                "So small a p comes from the F table or another method. Read ten_berge's p_value.",
            ),
            (right[0]["F"], "That is F. Read the column p_value."),
            *((p, "That is from another scheme. Leave scheme= out, for cells.") for p in other),
        ],
        tolerance=0.04,
    )


def exercise_4() -> Exercise:
    return Number(
        2 / 2**4,
        "Each assessor's two labels can stay or swap. Count the ways, and those that tie.",
        [
            (1 / 2**4, "Swapping everybody's labels gives the same F, so two of the ways tie."),
            (1 / 10_000, "More shuffles only repeat the same few arrangements."),
        ],
    )
