"""The exercises of lessons 06 to 08."""

from scipy.stats import f

from .. import datasets, profile
from .exercise import Exercise, choice, exercise


@exercise("06.1")
def _which_effect() -> Exercise:
    return choice(
        "b",
        a="Their mean is 5, like the panel's. Look at how far apart their scores are.",
        c="They put the products in the panel's order, with evenly spaced scores.",
        d="Noise shows between replicates, and we were given only one score for each product.",
    )


@exercise("06.2")
def _right_denominator() -> Exercise:
    ms = profile.anova(datasets.simulated_cheese().select("Acidic")).loc["Acidic", "ms"]
    return Exercise(
        ms["product"] / ms["interaction"],
        "Divide the product mean square by the interaction mean square.",
        [
            (ms["product"] / ms["error"], "That is over the error. Divide by the interaction."),
            (ms["product"], "That is the mean square. Now divide it by the interaction's."),
            (ms["assessor"] / ms["interaction"], "That F tests the assessors, not the products."),
        ],
        tolerance=0.03,
    )


@exercise("06.3")
def _backwards() -> Exercise:
    table = profile.performance(datasets.simulated_cheese().select("Acidic")).loc["Acidic"]
    return Exercise(
        str(table["scaling"].idxmin()),
        "Look for a negative slope in the scaling column of sk.profile.performance.",
        [(str(table["scaling"].idxmax()), "That assessor has the steepest slope, the right way.")],
    )


@exercise("06.4")
def _from_a_printout() -> Exercise:
    return Exercise(
        f.sf(6 / 3, 4, 36),
        "F is product over interaction, on 5 - 1 and (10 - 1) * (5 - 1) degrees of freedom.",
        [
            (f.sf(6 / 0.5, 4, 50), "That tests against the error, as the software did."),
            (6 / 3, "That is F. Turn it into a p-value with stats.f.sf."),
            (f.cdf(6 / 3, 4, 36), "That is the chance of a smaller F. Use stats.f.sf."),
            (f.sf(6 / 3, 5, 50), "Degrees of freedom are one less than the counts: 4, and 9 * 4."),
        ],
    )


@exercise("07.1")
def _negative_slope() -> Exercise:
    return choice(
        "c",
        a="Standardising divides by an SD, and an SD is never negative.",
        b="The adjusted MAM counts a negative slope as disagreement, and changes no score.",
    )


@exercise("07.2")
def _standardised_f() -> Exercise:
    study = datasets.simulated_cheese().select("Bitter")
    raw, right = (
        profile.anova(scores).loc[("Bitter", "product"), "F"]
        for scores in (study, profile.correct(study, "standardise"))
    )
    return Exercise(
        right,
        'Pass the result of sk.profile.correct(cheese, "standardise") to sk.profile.anova.',
        [(raw, "That is the raw F. Correcting gives a new study: analyse that one.")],
    )


@exercise("07.3")
def _no_scaling() -> Exercise:
    scaling = profile.mam(datasets.simulated_cheese()).xs("scaling", level="effect")["p_value"]
    return Exercise(
        frozenset(scaling.index[scaling > 0.2]),
        "In sk.profile.mam, look at the p-value of the scaling row of each attribute.",
        [
            (frozenset(scaling.index[scaling > 0.05]), "The threshold here is 0.2, not 0.05."),
            (frozenset(scaling.index[scaling <= 0.2]), "Those are where scaling is taken out."),
        ],
    )


@exercise("07.4")
def _salesman() -> Exercise:
    return choice(
        "b",
        a="Ten Berge does that too, even on Metallic, where the cheeses do not differ.",
        c="More significant attributes are good news only if noise does not get them as well.",
    )


@exercise("08.1")
def _counting() -> Exercise:
    return Exercise(
        (3 + 1) / (199 + 1),
        "Count the observed study as one more shuffle, above and below the line.",
        [
            (3 / 199, "The observed study counts too: add 1 to both numbers."),
            (197 / 200, "Count the shuffles that reach the observed F, not those below it."),
        ],
        tolerance=0.0005,
    )


@exercise("08.2")
def _which_scheme() -> Exercise:
    return choice(
        "c",
        a="That mixes everybody's scores, so nothing of an assessor survives.",
        b="That parts the replicates, so a consistent personal view turns into noise.",
    )


@exercise("08.3")
def _salty_ten_berge() -> Exercise:
    study = datasets.simulated_cheese().select("Salty")
    table = profile.permutation_test(study, methods="ten_berge", n_resamples=1999, n_jobs=1).table
    return Exercise(
        table["p_value"].iloc[0],
        'Test cheese.select("Salty") with methods=["ten_berge"], and read p_value.',
        [
            (
                table["p_nominal"].iloc[0],
                "So small a p comes from the F table or another method. Read ten_berge's p_value.",
            ),
            (table["F"].iloc[0], "That is F. Read the column p_value."),
        ],
        tolerance=0.06,
    )


@exercise("08.4")
def _tiny_panel() -> Exercise:
    return Exercise(
        2 / 2**4,
        "Each assessor's two labels can stay or swap. Count the ways, and those that tie.",
        [
            (1 / 2**4, "Swapping everybody's labels gives the same F, so two of the ways tie."),
            (1 / 10_000, "More shuffles only repeat the same few arrangements."),
        ],
        tolerance=0.006,
    )
