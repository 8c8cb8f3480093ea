"""The results of a profile study, put into words."""

from collections.abc import Iterator

import pandas as pd

from .. import profile
from ..multiplicity import holm
from ..profile import PermutationTest
from ..show import Paragraph
from ..study import Profile
from ..words import MISSING, count, decimals_for, listing, number, p_value, percent
from .parts import Summary, lines, product_name, servings

MOST_PRODUCT_LINES = 13
TRAINING = {
    "reversed": "Check which end of the scale means what",
    "disagrees": "Go over the definition with reference samples",
    "noisy": "Practise on blind repeats",
    "flat": "Check that they can perceive it",
    "narrow": "Practise with references from both ends of the scale",
    "wide": "Agree on anchors for the scale",
}


def summary(study: Profile, test: PermutationTest, *, alpha: float = 0.05) -> Summary:
    """Page one: the study, the verdicts, what marks out each product, and what to be wary of."""
    verdicts = profile.verdicts(study, alpha=alpha, test=test)
    design = (
        f"{count(len(study.assessors), 'assessor')} scored {count(len(study.products), 'product')} "
        f"on {count(len(study.attributes), 'attribute')}, {servings(study)}."
    )
    standouts = profile.standouts(study, alpha=alpha, test=test)
    two = len(study.products) == 2
    return Summary(
        [design, _separation(verdicts)],
        "How the two compare" if two else "What marks out each product, against the average one",
        _products(study, standouts),
        [*study.warnings, *_cautions(study, test, verdicts, alpha)],
    )


def clearest(verdicts: pd.DataFrame, most: int) -> list[str]:
    """The `most` attributes with the strongest evidence of differences, in the study's order."""
    best = verdicts.sort_values(["significant", "F"], ascending=False).index[:most]
    return [name for name in verdicts.index if name in best]


def verdict_table(study: Profile, verdicts: pd.DataFrame) -> pd.DataFrame:
    """Each attribute's verdict in words, with its lowest and highest product and the evidence."""
    means = profile.mean_table(study)
    decimals = decimals_for(means.to_numpy().flat) - 1

    def end(name: str, highest: bool) -> str:
        if not verdicts.loc[name, "significant"]:
            return MISSING
        column = means[name].round(9)
        value = column.max() if highest else column.min()
        return f"{listing(column.index[column == value], most=1)} ({number(value, decimals)})"

    words = {
        name: row.note
        or ("Yes" if row.survives else "Probably" if row.significant else "Not shown")
        for name, row in verdicts.iterrows()
    }
    columns = {
        "Products differ?": words,
        "Lowest (mean)": {name: end(name, False) for name in words},
        "Highest (mean)": {name: end(name, True) for name in words},
        "F": verdicts["F"],
        "p": verdicts["p_value"],
        "Adjusted p": verdicts["p_adjusted"],
    }
    return pd.DataFrame(columns).loc[verdicts.index].rename_axis("Attribute")


def lettered_means(means: pd.DataFrame) -> pd.DataFrame:
    """Products × attributes of printed means with their letters, from `profile.means`."""
    decimals = decimals_for(means["mean"])
    columns = {}
    for name, own in means.groupby(level="attribute", sort=False):
        telling = own["letters"].nunique() > 1
        cells = own["mean"].map(lambda mean: number(mean, decimals))
        cells += (" " + own["letters"]).str.rstrip() if telling else ""
        columns[name] = [*cells, number(own["se"].max(), decimals)]
    return pd.DataFrame(columns, pd.Index([*means.index.unique("product"), "SE"], name="Product"))


def f_table(table: pd.DataFrame) -> pd.DataFrame:
    """Attributes × effects of printed F and p, from `profile.anova` or `profile.mam`."""
    columns = {
        (effect.capitalize(), name): own[column].droplevel("effect").map(printed)
        for effect, own in table.groupby(level="effect", sort=False)
        if own["F"].notna().any() or effect == "product"
        for name, column, printed in (("F", "F", number), ("p", "p_value", p_value))
    }
    return pd.DataFrame(columns).rename_axis("Attribute")


def training(feedback: pd.DataFrame, *, most: int = 15) -> list[Paragraph]:
    """A sentence or two for each assessor whom `profile.feedback` flags, the most flagged first."""
    flagged = feedback.sum(axis=1).groupby(level="assessor", sort=False).sum()
    flagged = flagged[flagged > 0].sort_values(ascending=False, kind="stable")
    advice: list[Paragraph] = []
    for assessor in flagged.index[:most]:
        own = feedback.xs(assessor, level="assessor")
        faults = [
            f"{profile.FLAGS[flag]} on {listing(own.index[own[flag]], most=5)}. {TRAINING[flag]}."
            for flag in own.columns[own.any()]
        ]
        advice.append((f"Assessor {assessor}", " This assessor also ".join(faults)))
    if len(flagged) > most:
        advice.append(f"The workbook lists {count(len(flagged) - most, 'more assessor')}.")
    return advice or ["No assessor has a weakness that stands out beyond chance."]


def replicates(effect: pd.DataFrame, *, alpha: float = 0.05) -> str:
    """Whether the panel drifted between replicates, from `profile.replicate_effect`."""
    if effect["p_value"].isna().all():
        return "There are no replicates to compare."
    shifted = _shifted(effect, alpha)
    if shifted.empty:
        return "No attribute was scored clearly higher in one replicate than in another."
    sizes = [f"{name} (by {number(shift, 1)})" for name, shift in shifted.items()]
    return (
        f"The panel's scores moved between replicates on {listing(sizes, most=4)}. "
        "Check whether the samples or the conditions changed."
    )


def _shifted(effect: pd.DataFrame, alpha: float) -> pd.Series:
    return effect.loc[holm(effect["p_value"]) <= alpha, "shift"]


def _separation(verdicts: pd.DataFrame) -> Paragraph:
    found = verdicts[verdicts["significant"]].sort_values("F", ascending=False)
    others = verdicts.index[~verdicts["significant"] & verdicts["p_value"].notna()]
    n, total = len(found), len(verdicts)
    if verdicts["p_value"].isna().all():
        return "The products could not be compared.", ""
    if not n:
        return "No attribute was shown to separate the products.", "They may still differ."
    if total == 1:
        return f"The products differ on {found.index[0]}.", ""
    share = f"all {total}" if n == total else f"{n} of the {total}"
    rest = f"{listing(found.index)}." if n <= 4 else f"{listing(found.index[:4])} are the clearest."
    if len(others):
        rest += f" No difference was shown on {listing(others, most=4)}, though one may exist."
    if n > 1 and found["survives"].all():
        rest += f" All {n} findings hold after allowing for the number of attributes tested."
    return f"The products differ on {share} attributes{':' if n <= 4 else '.'}", rest


def _products(study: Profile, standouts: pd.DataFrame) -> list[Paragraph]:
    clear = standouts[standouts["direction"] != ""].sort_values("t", key=abs, ascending=False)
    clear = clear.reset_index()
    if clear.empty:
        return []
    if len(study.products) == 2:
        higher = clear[clear["direction"] == "high"].groupby("product")["attribute"]
        return [
            (product_name(p), f"is higher on {listing(names, most=12)}.") for p, names in higher
        ]

    def marks(product: str, most: int) -> Paragraph:
        own = clear[clear["product"] == product].groupby("direction")["attribute"]
        sides = [f"{side} on {listing(names, most=most)}" for side, names in own]
        return product_name(product), f"is {'; '.join(sides)}."

    # As much detail as the page holds: first fewer attributes, and then fewer products.
    ranked = list(clear["product"].unique())
    attempts = [(len(ranked), most) for most in (5, 4, 3, 2, 1)]
    for n, most in attempts + [(n, 1) for n in range(min(len(ranked), MOST_PRODUCT_LINES), 0, -1)]:
        said = [marks(product, most) for product in study.products if product in ranked[:n]]
        if cut := [product for product in study.products if product in ranked[n:]]:
            said.append(f"The figures show what marks out {listing(cut, most=4)}.")
        if plain := [product for product in study.products if product not in ranked]:
            said.append(f"Nothing clearly marks out {listing(plain, most=6)}.")
        if lines(said) <= MOST_PRODUCT_LINES:
            break
    return said


def _cautions(
    study: Profile, test: PermutationTest, verdicts: pd.DataFrame, alpha: float
) -> Iterator[str]:
    significant = verdicts["significant"]
    if len(doubtful := verdicts.index[significant & ~verdicts["survives"]]):
        yield (
            f"Among so many attributes a few differ by chance. Allowing for that, "
            f"{verdicts['survives'].sum()} of the {significant.sum()} findings hold; treat "
            f"{listing(doubtful, most=3)} as unconfirmed."
        )
    letters = profile.means(study, alpha=alpha, test=test)["letters"]
    alike = letters[letters != ""].groupby(level="attribute").nunique() == 1
    if vague := [name for name in verdicts.index[significant] if alike[name]]:
        yield f"On {listing(vague, most=3)} the products differ, but no two can be singled out."
    if (verdicts["p_smallest"] > alpha).any():
        small = verdicts.index[verdicts["p_smallest"] > alpha]
        where = "" if len(small) == len(verdicts) else f" on {listing(small, most=3)}"
        yield (
            f"Too few assessors told the products apart{where} for any result to pass the "
            f"{percent(alpha)} test."
        )
    if len(untested := verdicts.index[verdicts["p_value"].isna()]):
        yield f"The products could not be compared on {listing(untested, most=3)}."
    flags = profile.feedback(study, alpha=alpha, test=test)
    if n := int(flags.any(axis=1).groupby(level="assessor").any().sum()):
        yield (
            f"{n} of the {len(study.assessors)} assessors would gain from training (Appendix A). "
            "Their scores are included."
        )
    if len(shifted := _shifted(profile.replicate_effect(study), alpha)):
        yield f"Scores moved between the replicates on {listing(shifted.index, most=3)}."
    if not study.depth.any():
        yield "Without repeat servings, nobody's consistency could be checked."
    if (missing := pd.isna(study.values).mean()) >= 0.01:
        yield f"{missing:.0%} of the scores are missing. The means allow for that."
