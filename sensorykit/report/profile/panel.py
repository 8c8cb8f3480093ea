"""Sentences and tables on a profile's assessors. None of them is for a client."""

import pandas as pd

from ... import profile
from ...errors import DataError
from ...plots.products import wide
from ...profile.assessors.standing import DIFFERS, FOLLOWS, NOT_SHOWN
from ...show import Paragraph
from ...study import Profile
from ...words import count, listing, number, verb
from .products import confirmed

LARGEST_PANEL = 50  # more assessors than this, with no replicates, are taken to be consumers
TRAINING = {
    "reversed": "Check which end of the scale means what",
    "disagrees": "Go over the definition with reference samples",
    "noisy": "Practise on blind repeats",
    "flat": "Check that they can perceive it",
    "narrow": "Practise with references from both ends of the scale",
    "wide": "Agree on anchors for the scale",
}


def is_trained_panel(study: Profile) -> bool:
    """Whether the assessors are meant to agree. Consumers, and those who tick, are not."""
    consumers = len(study.assessors) > LARGEST_PANEL and not study.depth.any()
    return study.kind == "profile" and not consumers


def why_no_standing(study: Profile, alpha: float) -> str:
    """Why nobody could be shown to follow the panel; empty if they could."""
    if study.servings.astype(bool).sum(axis=1).max() <= 3:
        return "three products or fewer are too few to show who follows the panel"
    follows = profile.standing(study, alpha=alpha)["standing"] == FOLLOWS
    if not confirmed(study, alpha) and follows.mean() < 0.5:
        return "the panel did not clearly separate the products, so there is nothing to follow"
    return ""


def standing_finding(study: Profile, *, alpha: float = 0.05) -> str:
    standing = profile.standing(study, alpha=alpha)["standing"]
    follow, differ = (int((standing == word).sum()) for word in (FOLLOWS, DIFFERS))
    if differ:
        who = f"{differ} of the {len(standing)} assessors"
        return f"{who} {verb('differ', differ)} from the rest of the panel"
    if why_no_standing(study, alpha):
        return "Nobody was shown to differ from the panel"
    share = "All" if follow == len(standing) else f"{follow} of the"
    return f"{share} {len(standing)} assessors are shown to follow the panel"


def standings(study: Profile, *, alpha: float = 0.05) -> list[Paragraph]:
    """Who follows the panel, and on how many attributes each tells the products apart."""
    table = profile.assessor_summary(study, alpha=alpha)
    text = []
    if len(differ := table[table["standing"] == DIFFERS]):
        sizes = [f"{who} ({number(r)})" for who, r in differ["agreement"].items()]
        text.append(
            f"Over all attributes, agreement with the others is low for {listing(sizes, most=8)}; "
            f"the panel's median is {number(table['agreement'].median())}."
        )
    if reason := why_no_standing(study, alpha):
        text.append(f"{reason.capitalize()}.")
    elif len(unclear := table.index[table["standing"] == NOT_SHOWN]):
        text.append(
            f"For {_assessors(unclear)} there is too little evidence that they follow the panel, "
            "which does not show that they differ."
        )
    said: list[Paragraph] = [(f"{standing_finding(study, alpha=alpha)}.", " ".join(text))]

    counts = table["discriminates"].dropna().astype(int)
    if not study.depth.any():
        said.append(
            "Without repeat servings, nobody's discrimination or consistency can be tested."
        )
    elif len(counts) and confirmed(study, alpha):
        total = int(profile.verdicts(study, alpha=alpha)["significant"].sum())
        fewest = lagging(counts)
        lines = [f"{_assessors(own.index)} on {n or 'none'}" for n, own in fewest.groupby(fewest)]
        text = [
            f"Of the {count(total, 'attribute')} on which the panel separates the products, a "
            f"typical assessor does so alone on {counts.median():g}, and the best on "
            f"{counts.max()}."
        ]
        if lines:
            text.append(f"The fewest: {'; '.join(lines)}.")
        said.append(("Telling the products apart.", " ".join(text)))
    return said


def lagging(counts: pd.Series) -> pd.Series:
    """The counts of discrimination far below the typical one, unless that is itself low."""
    counts = counts.dropna().astype(int)
    return counts[(counts <= counts.median() / 3) & (counts.median() >= 3)]


def with_permutations(study: Profile, n_resamples: int, rng: int) -> Profile:
    """The study with its verdicts from these permutations, if its model takes any."""
    if profile.model(study).mixed:
        return study
    methods = ("raw", "mam_ca") if study.ticks else "mam_ca"
    test = profile.permutation_test(study, methods=methods, n_resamples=n_resamples, rng=rng)
    return profile.with_test(study, test)


def without_outliers(
    study: Profile, *, alpha: float = 0.05, n_resamples: int = 9999, rng: int = 0
) -> list[Paragraph]:
    """Whether the conclusions hold without those who differ, or who turned a scale round."""
    differs = profile.standing(study, alpha=alpha)["standing"] == DIFFERS
    turned = profile.feedback(study, alpha=alpha)["reversed"].groupby(level="assessor").any()
    if not (who := [a for a in study.assessors if differs[a] or turned[a]]):
        return []
    lead_in = f"Without {_assessors(who)},"
    try:
        rest = study.without(assessors=who)
    except DataError:
        return [(lead_in, "too few scores are left to compare the products.")]
    if rest.products != study.products:
        return [(lead_in, "not every product was scored.")]
    rest = with_permutations(rest, n_resamples, rng)
    before, after = (profile.verdicts(s, alpha=alpha)["significant"] for s in (study, rest))
    changes = [
        f"the products {change} on {listing(before.index[changed], most=5)}"
        for change, changed in (
            ("also differ", after & ~before),
            ("are no longer shown to differ", before & ~after),
        )
        if changed.any()
    ]
    text = f"{', and '.join(changes) or 'every verdict on an attribute stays as it is'}."
    old, new = (profile.pairwise(s, alpha=alpha)["differ"] for s in (study, rest))
    if old.any() or new.any():
        text += (
            f" Of {count(int(old.sum()), 'clear difference')} between two products, "
            f"{(old & new).sum():,} remain, and {(new & ~old).sum():,} more appear."
        )
    moved = (profile.mean_table(rest) - profile.mean_table(study)).abs().max()
    text += f" A mean moves by {moved.max():.2g} at most, on {moved.idxmax()}."
    return [(lead_in, f"{text} The rest of this report includes their scores.")]


def training(feedback: pd.DataFrame, *, most: int = 15) -> list[Paragraph]:
    """A sentence or two for each assessor whom `profile.feedback` flags, the most flagged first."""
    flags = feedback.sum(axis=1).groupby(level="assessor", sort=False).sum()
    flags = flags[flags > 0].sort_values(ascending=False, kind="stable")
    advice: list[Paragraph] = []
    for assessor in flags.index[:most]:
        own = feedback.xs(assessor, level="assessor")
        faults = [
            f"{profile.FLAGS[flag]} on {listing(own.index[own[flag]], most=5)}. {TRAINING[flag]}."
            for flag in own.columns[own.any()]
        ]
        advice.append((f"Assessor {assessor}", " This assessor also ".join(faults)))
    if len(flags) > most:
        advice.append(f"The workbook lists {count(len(flags) - most, 'more assessor')}.")
    return advice or ["No assessor has a weakness on one attribute that stands out beyond chance."]


def _to_train(feedback: pd.DataFrame) -> int:
    return int(feedback.any(axis=1).groupby(level="assessor").any().sum())


def training_finding(feedback: pd.DataFrame) -> str:
    if not (n := _to_train(feedback)):
        return "No weakness on these attributes stands out beyond chance"
    return f"{count(n, 'assessor')} would gain from training on these attributes"


def flagged(study: Profile, *, alpha: float = 0.05) -> dict[str, list[str]]:
    """By attribute: those who are flagged on it, then those who differ from the panel overall."""
    flags = wide(profile.feedback(study, alpha=alpha).any(axis=1))
    differs = profile.standing(study, alpha=alpha)["standing"] == DIFFERS
    return {name: [*own.index[own], *own.index[differs & ~own]] for name, own in flags.iterrows()}


def most_flagged(study: Profile, most: int, *, alpha: float = 0.05) -> list[str]:
    """Up to `most` assessors in the study's order, choosing those who need most attention."""
    flags = profile.feedback(study, alpha=alpha).sum(axis=1).groupby(level="assessor").sum()
    table = profile.standing(study, alpha=alpha)
    table = table.assign(differs=table["standing"] == DIFFERS, flags=flags)
    chosen = table.sort_values(["differs", "flags", "agreement"], ascending=[False, False, True])
    return [assessor for assessor in study.assessors if assessor in chosen.index[:most]]


def assessor_table(study: Profile, *, alpha: float = 0.05) -> pd.DataFrame:
    """`profile.assessor_summary` under its printed names, less the columns that are empty."""
    names = {
        "standing": "Standing",
        "agreement": "Agreement",
        "discriminates": "Tells apart on",
        "scaling": "Use of scale",
        "repeatability": "Repeat SD",
        "level": "Level",
    }
    table = profile.assessor_summary(study, alpha=alpha)[list(names)].rename(columns=names)
    return table.rename_axis("Assessor").dropna(axis=1, how="all")


def panel_cautions(study: Profile, alpha: float) -> list[str]:
    """What page one tells the panel leader."""
    if not is_trained_panel(study):
        return []
    table = profile.assessor_summary(study, alpha=alpha)
    differs = table["standing"] == DIFFERS
    said = []
    if differs.any():
        said.append(f"{standing_finding(study, alpha=alpha)}.")
    if silent := int((lagging(table["discriminates"]) == 0).sum()):
        said.append(f"{count(silent, 'assessor')} told the products apart on no attribute.")
    if n := _to_train(profile.feedback(study, alpha=alpha)):
        said.append(f"{count(n, 'assessor')} would gain from training on some attribute.")
    return [*said, "Their scores are included; see the appendix."] if said else []


def _assessors(labels: pd.Index | list[str]) -> str:
    noun = "assessor" if len(labels) == 1 else "assessors"
    return f"{noun} {listing(labels, most=8)}"
