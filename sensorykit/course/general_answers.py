"""The exercises of lessons 00 and 09 to 11."""

from typing import cast

from scipy.stats import chi2, f

from .. import datasets, paired, power, profile, simulate
from ..reading import read
from ..study import Profile
from .copies import practice_file
from .exercise import Exercise, choice, exercise


@exercise("00.1")
def _a_row() -> Exercise:
    return choice(
        "b",
        a="Cheese A is in both of the first two rows. What differs between them?",
        c="Assessor 1 is in all of the first five rows. What differs between them?",
    )


@exercise("00.2")
def _one_mean() -> Exercise:
    scores = datasets.simulated_cheese().to_frame()
    cheese_c = scores[scores["product"] == "C"]
    return Exercise(
        cheese_c["Bitter"].mean(),
        'Copy the cell that found the saltiness of "A", and change the cheese and the column.',
        [
            (scores["Bitter"].mean(), "That is the mean of all cheeses. Pick the rows of C first."),
            (cheese_c["Salty"].mean(), 'That is its saltiness. Change the column to "Bitter".'),
        ],
    )


@exercise("00.3")
def _high_scorer() -> Exercise:
    scores = datasets.simulated_cheese().to_frame()
    levels, cheeses = (scores.groupby(key)["Sweet"].mean() for key in ("assessor", "product"))
    return Exercise(
        str(levels.idxmax()),
        'Group by "assessor", take the mean of "Sweet", and ask for the label with .idxmax().',
        [
            (str(cheeses.idxmax()), 'That is the sweetest cheese. Group by "assessor" instead.'),
            (str(levels.max()), "That is their mean. Use .idxmax() to get their label."),
            (str(levels.idxmin()), "That assessor has the lowest mean."),
        ],
    )


def _yoghurt(missing: int | None = 99) -> Profile:
    return cast(Profile, read(practice_file(), missing=missing))


@exercise("09.1")
def _letters() -> Exercise:
    return choice(
        "b",
        a="Sharing a letter means that no difference was shown. Is that proof of none?",
        c="Products differ clearly only when they have no letter in common.",
    )


@exercise("09.2")
def _difference() -> Exercise:
    right, spoilt = (profile.mean_table(_yoghurt(missing))["Sweet"] for missing in (99, None))
    return Exercise(
        right["Current"] - right["Oat"],
        "Take Current minus Oat, from sk.profile.pairwise or sk.profile.mean_table.",
        [
            (
                spoilt["Current"] - spoilt["Oat"],
                "A 99 is still counted as a score. Use the study read with missing=99.",
            )
        ],
    )


@exercise("09.3")
def _without_one() -> Exercise:
    study = _yoghurt()
    scores = study.to_frame()
    rest = cast(Profile, read(scores[scores["assessor"] != "T04"]))
    return Exercise(
        profile.mean_table(rest).loc["Oat", "Sour"],
        'Keep the rows where the assessor != "T04", pass them to sk.read, and use mean_table.',
        [
            (
                profile.mean_table(study).loc["Oat", "Sour"],
                "That still includes T04. Analyse the new study, not the old one.",
            )
        ],
        tolerance=0.02,
    )


@exercise("09.4")
def _conclusion() -> Exercise:
    return choice(
        "c",
        a="The panel was not asked what it liked, and a p-value does not give a size.",
        b="No difference was shown in thickness, which is not the same as none being there.",
    )


@exercise("10.1")
def _meaning_of_power() -> Exercise:
    return choice(
        "a",
        b="Power is worked out by assuming that the difference is there.",
        c="False alarms are held at 5% by the test, whatever the power.",
    )


@exercise("10.2")
def _half_the_difference() -> Exercise:
    def chance(difference: float) -> float:
        table = power.profile([12], [2], difference=difference, n_studies=400, n_jobs=1)
        return float(table["power"].iloc[0])

    return Exercise(
        chance(0.5),
        "Call sk.power.profile([12], [2], ...) with the new difference, and read its power.",
        [(chance(1.0), "That is the power for a difference of 1. Set difference=0.5.")],
        tolerance=0.07,
    )


@exercise("10.3")
def _spending_servings() -> Exercise:
    return choice(
        "c",
        a="Replicates average out noise, but a person's own view stays however often they taste.",
        b="That is better than 6 assessors. Simulate all three plans: one is better still.",
    )


@exercise("10.4")
def _consumers() -> Exercise:
    sizes = [15, 25, 50, 80]
    table = power.paired(sizes, [1], dprime=0.9, sd_assessor=0.5, n_studies=200, n_jobs=1)
    enough = next(n for n, chance in zip(sizes, table["power"], strict=True) if chance >= 0.8)
    return Exercise(
        enough,
        "Call sk.power.paired([15, 25, 50, 80], [1], ...) and look for a power of 0.8.",
        [
            (n, "That is too few for 80%." if n < enough else "That works, but so would fewer.")
            for n in sizes
            if n != enough
        ],
    )


@exercise("11.1")
def _stand_in() -> Exercise:
    return choice(
        "b",
        a="Table 3 needs only how often each cream was chosen, and those counts are the paper's.",
        c="The appendix's data were simulated in the paper too, and we have the very same ones.",
    )


@exercise("11.2")
def _exact_appendix() -> Exercise:
    def statistic(method: str) -> float:
        full, simple = (
            paired.fit(datasets.appendix_a(), "response", model=model, method=method).loglik
            for model in ("interaction", "assessor")
        )
        return 2 * (full - simple)

    return Exercise(
        chi2.sf(statistic("exact"), 1),
        'Run sk.paired.tests on the appendix with method="exact", and read p_chi2.',
        [
            (chi2.sf(statistic("laplace"), 1), 'That is the paper\'s. Use method="exact".'),
            (chi2.sf(statistic("exact"), 1) / 2, "That is p_value, which is halved. Read p_chi2."),
            (statistic("exact"), "That is the statistic. Read p_chi2."),
        ],
    )


@exercise("11.3")
def _own_critical_value() -> Exercise:
    test = profile.permutation_test(
        simulate.profile(8, 5, 2), methods="ten_berge", scheme="simulated_equal", n_jobs=1
    )
    critical = test.critical_values(0.01).iloc[0, 0]
    return Exercise(
        critical,
        "Simulate a study of that size, test it, and ask the test for critical_values(0.01).",
        [
            (f.isf(0.01, 4, 28), "That is the F table's value, which does not hold for ten Berge."),
            (test.critical_values(0.05).iloc[0, 0], "That is for 5%. Ask for 0.01."),
        ],
        tolerance=0.15 * critical,
    )
