"""The results of a difference test, put into words."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from .. import discrimination, show
from ..discrimination.counts import TOTALS_ONLY
from ..discrimination.panel import CAN_TELL
from ..discrimination.planning import detectable, panel_size
from ..discrimination.products import far_below_chance
from ..discrimination.protocols import GUESSING, printed
from ..show import Paragraph
from ..study import Discrimination
from ..study.wishes import DIFFERENT, MET, MISSED, NO_RESULT, UNCLEAR, Wishes, outcome_table, parsed
from ..words import MISSING, count, listing, number, p_phrase, p_value, percent, verb, whole_percent
from . import parts
from .parts import Summary, product_name
from .wishes import candidates, candidates_finding

MOST_FINDINGS = 5  # results that page one has room to spell out
TASKS = {
    "triangle": "picked the odd one of three samples, two of which were the same",
    "tetrad": "sorted four samples into two matching pairs",
    "duo-trio": "picked the one of two samples that matched a reference",
    "2-afc": "picked the stronger of two samples",
    "3-afc": "picked the strongest of three samples, two of which were the same",
}


def summary(study: Discrimination, wanted: Wishes | None = None, *, alpha: float = 0.05) -> Summary:
    """Page one: the conclusion, each product's result, and the cautions."""
    verdicts = discrimination.verdicts(study, alpha=alpha)
    opening: list[Paragraph] = [_design(study), (f"{headline(study, verdicts)}.", "")]
    if wanted:
        opening += _wishes(study, wanted, alpha)
        # Where there is a margin, one limit both decides the wish and says what is still possible.
        evidence = discrimination.wish_evidence(study, wanted, alpha=alpha)
        unclear = verdicts["verdict"].reindex(evidence.index) == UNCLEAR
        verdicts.update(evidence.loc[unclear, ["upper", "pd_upper"]])
    if len(verdicts) <= MOST_FINDINGS:
        said = [_result(study, key, row, alpha) for key, row in verdicts.iterrows()]
    else:
        said = [_attribute(name, verdicts.loc[name]) for name in study.attributes[:MOST_FINDINGS]]
        if len(study.attributes) > MOST_FINDINGS:
            said.append("The other attributes are in the table of results.")
    cautions = [*parts.public_warnings(study), *_cautions(study, verdicts, bool(wanted), alpha)]
    heading = "The result" if len(verdicts) == 1 else "The results"
    return Summary(opening, heading, said, cautions, parts.assessor_warnings(study))


def headline(study: Discrimination, verdicts: pd.DataFrame) -> str:
    shown = verdicts.index[verdicts["verdict"] == DIFFERENT].unique("product")
    if len(shown):
        if len(study.products) == 1:
            return "The product differs from the control"
        return f"{listing(shown, most=6)} {verb('differ', len(shown))} from the control"
    if _in_doubt(study, verdicts).all():
        return "No conclusion yet: far fewer answers were right than guessing gives"
    return "No difference from the control was shown"


def results_table(study: Discrimination, verdicts: pd.DataFrame) -> pd.DataFrame:
    """`discrimination.verdicts` as printed."""
    rows = {
        key: {
            "Right": f"{row['correct']} of {row['trials']}",
            "d′": _with_limits(row[["dprime", "lower", "upper"]], 2),
            "pd (%)": _with_limits(100 * row[["pd", "pd_lower", "pd_upper"]], 0),
            "p": p_value(row["p_value"]),
            "Verdict": row["verdict"],
        }
        for key, row in verdicts.iterrows()
    }
    return _labelled(study, pd.DataFrame(rows.values(), verdicts.index))


def show_wishes(study: Discrimination, wanted: Wishes, *, alpha: float = 0.05) -> None:
    """Each product's outcome, with the interval that decides it."""
    wishes = parsed(study, wanted, alpha)
    evidence = discrimination.wish_evidence(study, wanted, alpha=alpha)
    rows = [
        {
            "Wish": row["wish"],
            "Interval": _limits(row, wishes[attribute].in_pd),
            "Level": percent(round(row["level"], 4)),
            "p": p_value(row["p_value"]),
            "Outcome": row["outcome"],
        }
        for (attribute, _), row in evidence.iterrows()
    ]
    show.table(
        evidence,
        "The products against the wishes.",
        shown=_labelled(study, pd.DataFrame(rows, evidence.index)),
        sheet="Wishes",
        note="Similarity is met when the whole interval lies within the margin, and missed when it "
        "lies wholly beyond. The level and p allow for the number of products.",
        finding=candidates_finding(outcome_table(evidence)),
    )


def show_pairs(study: Discrimination, *, alpha: float = 0.05) -> None:
    """The products that are easier to tell from the control than others. The workbook has all."""
    pairs = discrimination.pairwise(study, alpha=alpha)
    easier: dict[tuple[str, str], list[str]] = {}
    for (attribute, *pair), row in pairs[pairs["p_value"] <= alpha].iterrows():
        first, second = pair if row["difference"] > 0 else pair[::-1]
        easier.setdefault((attribute, first), []).append(second)
    show.bullets(
        f"{_name(study, key)} is easier to tell from the control than {listing(others, most=8)}."
        for key, others in easier.items()
    )
    none = "No other product" if easier else "No product"
    show.text(
        f"{none} was shown to be easier to tell than another. Two products that are equally far "
        "from the control can still differ from each other."
    )


def sensitivity(study: Discrimination, verdicts: pd.DataFrame, alpha: float) -> str:
    """How large a difference a test of this size finds."""
    trials = int(verdicts["trials"][verdicts["trials"] > 0].min())
    dprime = detectable(trials, study.kind, alpha=alpha / len(study.products))
    size = f"With {count(trials, 'trial')} of a product, this test"
    if np.isinf(dprime):
        return f"{size} could not have shown a difference, even with every answer right."
    alike = ", if the assessors are alike" if has_replicates(study) else ""
    return f"{size} finds a difference of d′ = {number(dprime, 1)} four times in five{alike}."


def next_test(study: Discrimination, alpha: float, dprime: float = 1.0) -> pd.DataFrame:
    """Each protocol's panel size for finding this d-prime, and for ruling it out."""
    size = partial(panel_size, alpha=alpha, products=len(study.products))
    columns = {
        f"To find d′ = {dprime:g}": size(dprime=dprime)["stable"],
        f"To show d′ < {dprime:g}, if it is 0": size(margin=dprime)["stable"],
    }
    return pd.DataFrame(columns).rename(printed).rename_axis("Protocol")


def has_replicates(study: Discrimination) -> bool:
    """Whether the study can say anything about individual assessors."""
    return len(study.assessors) > 1 and bool(study.servings.max() > 1)


def spread(study: Discrimination, heterogeneity: pd.DataFrame, alpha: float) -> list[Paragraph]:
    """Whether the assessors differ, from `discrimination.heterogeneity`."""
    tested = heterogeneity["p_value"].dropna()
    if tested.empty:
        return []
    differ = [_name(study, key) for key in tested.index[tested <= alpha]]
    if len(heterogeneity) == 1:
        detail = f" ({p_phrase(tested.iloc[0])})"
    else:
        detail = f", for {listing(differ, most=6)}" if differ else ""
    lead = "The assessors differ" if differ else "The assessors were not shown to differ"
    return [
        (lead, f"in how often they are right{detail}. The intervals allow for any differences.")
    ]


def who_can_tell(study: Discrimination, assessors: pd.DataFrame) -> list[Paragraph]:
    """From `discrimination.assessors`."""
    said: list[Paragraph] = []
    for attribute in study.attributes:
        own = assessors.loc[attribute]
        able = own[own["standing"] == CAN_TELL].sort_values("p_value")
        names = [
            f"assessor {name} ({row['correct']} of {row['trials']})"
            for name, row in able.iterrows()
        ]
        on = f" on {attribute}" if len(study.attributes) > 1 else ""
        said.append(
            (f"Shown to tell the samples apart{on}:", f"{listing(names, most=20) or 'nobody'}.")
        )
    said.append(
        "Anyone else may be able to. It takes many trials to show this for one person, so "
        "these counts are no ground for dropping anybody."
    )
    return said


def methods(study: Discrimination, alpha: float) -> list[Paragraph]:
    said = [
        f"The verdict is the exact one-sided binomial test against guessing, at {percent(alpha)}. "
        "The intervals are two-sided, by Clopper and Pearson's method, so one can just reach 0 "
        "beside a difference that was shown. d′ inverts the protocol's Thurstonian psychometric "
        "function."
    ]
    if has_replicates(study):
        said.append(
            "With no difference every trial is a guess, so the verdict counts all replicates. The "
            "intervals count Korn and Graubard's effective number of trials, which is smaller the "
            "more the assessors differ. Whether they do is tested by dealing the right answers "
            "out at random."
        )
    if len(study.products) > 1:
        said.append(
            "Verdicts have Holm's adjustment for the products of an attribute. Margins and "
            "comparisons between products have Bonferroni's."
        )
    return [" ".join([*said, parts.software()])]


def _design(study: Discrimination) -> str:
    control = f"the control, {study.control}," if study.control else "a control"
    products = count(len(study.products), "product")
    on = f" on {count(len(study.attributes), 'attribute')}" if len(study.attributes) > 1 else ""
    trials = count(int(study.servings.sum()), "trial")
    guess = "one time in three" if GUESSING[study.kind] < 0.5 else "half of the time"
    return (
        f"{count(len(study.assessors), 'assessor')} compared {products} with {control}{on} in "
        f"{trials} of the {printed(study.kind)} test. In each they {TASKS[study.kind]}. A guess is "
        f"right {guess}."
    )


def _name(study: Discrimination, key: tuple[str, str]) -> str:
    attribute, product = key
    return product_name(product) + (f" on {attribute}" if len(study.attributes) > 1 else "")


def _result(study: Discrimination, key: tuple[str, str], row: pd.Series, alpha: float) -> Paragraph:
    lead = f"{_name(study, key)}:"
    if row["verdict"] == NO_RESULT:
        return lead, "no answers."
    share = whole_percent(row["correct"] / row["trials"])
    counts = f"{row['correct']:,} of {row['trials']:,} right ({share}), {p_phrase(row['p_value'])}."
    if row["verdict"] == DIFFERENT:
        as_if = ""
        if len(study.assessors) > 1:
            able = whole_percent(row["pd"])
            as_if = f", as if {able} of the assessors could tell and the rest guessed"
        return lead, (
            f"different, with {counts} The size is d′ = {number(row['dprime'])} "
            f"({percent(1 - alpha)} interval {number(row['lower'])} to {number(row['upper'])})"
            f"{as_if}."
        )
    return lead, f"no difference shown, with {counts} {_still_possible(row)}"


def _still_possible(row: pd.Series) -> str:
    if row["upper"] == 0:
        return "Taken at face value, so low a count leaves no room for one."
    if np.isinf(row["upper"]):
        return "The trials are too few to rule out a difference of any size."
    return (
        f"It could still be as large as d′ = {number(row['upper'])}, with the samples told "
        f"apart {whole_percent(row['pd_upper'])} of the time."
    )


def _attribute(name: str, own: pd.DataFrame) -> Paragraph:
    said = []
    if len(shown := own[own["verdict"] == DIFFERENT]):
        sizes = [
            f"{product} (d′ {number(dprime, 1)})" for product, dprime in shown["dprime"].items()
        ]
        said.append(f"a difference was shown for {listing(sizes, most=8)}.")
    if len(rest := own[own["verdict"] == UNCLEAR]):
        opening = "None was" if said else "no difference was"
        widest = rest.loc[rest["upper"].idxmax()]
        said.append(f"{opening} shown for {listing(rest.index, most=8)}. {_still_possible(widest)}")
    return f"{name}:", " ".join(said) or "no answers."


def _wishes(study: Discrimination, wanted: Wishes, alpha: float) -> list[Paragraph]:
    wishes = parsed(study, wanted, alpha)
    evidence = discrimination.wish_evidence(study, wanted, alpha=alpha)
    said = []
    for attribute, wish in wishes.items():
        on = f"on {attribute} " if len(study.attributes) > 1 else ""
        said.append(f"{on}{wish.in_words('d′')}")
    wished = f"The wish was for a product that is {listing(said, most=4)}."
    if len(evidence) > 1:
        verdicts = discrimination.verdicts(study, alpha=alpha)["verdict"]
        return [wished, candidates(outcome_table(evidence), verdicts)]
    row, (wish,) = evidence.iloc[0], wishes.values()
    lead = f"The wish is {row['outcome']}."
    if not wish.has_margin:
        return [(lead, wished)]
    where = {MET: "lies within", MISSED: "lies beyond"}.get(row["outcome"], "does not settle")
    interval = (
        f"The {percent(row['level'])} interval, {_limits(row, wish.in_pd)}, {where} that margin."
    )
    if _in_doubt(study, discrimination.verdicts(study, alpha=alpha)).all():
        lead = f"At face value the wish is {row['outcome']}."
    return [(lead, f"{wished} {interval}")]


def _cautions(
    study: Discrimination, verdicts: pd.DataFrame, wished: bool, alpha: float
) -> Iterator[str]:
    if str(TOTALS_ONLY) in study.notes:
        yield str(TOTALS_ONLY)
    answered = verdicts[(verdicts["note"] != "") & (verdicts["trials"] > 0)]
    for note, own in answered.groupby("note", sort=False):
        names = listing([_name(study, key) for key in own.index], most=4)
        yield str(note) if len(own) == len(verdicts) else f"{names}: {note}"
    if (verdicts["verdict"] == UNCLEAR).any() and not wished:
        yield "“Not shown” is not “the same”. A claim of similarity needs a margin, set beforehand."
    if len(study.attributes) > 1:
        yield f"Each attribute has its own {percent(alpha)} risk of a false finding."


def _in_doubt(study: Discrimination, verdicts: pd.DataFrame) -> pd.Series:
    return verdicts.apply(
        lambda row: far_below_chance(row["correct"], row["trials"], study.kind), axis=1
    )


def _with_limits(figures: pd.Series, decimals: int) -> str:
    value, lower, upper = (number(figure, decimals) for figure in figures)
    return value if value == MISSING else f"{value} ({lower}, {upper})"


def _limits(row: pd.Series, in_pd: bool) -> str:
    if in_pd:
        return f"pd {number(100 * row['pd_lower'], 1)} to {number(100 * row['pd_upper'], 1)}%"
    return f"d′ {number(row['lower'])} to {number(row['upper'])}"


def _labelled(study: Discrimination, table: pd.DataFrame) -> pd.DataFrame:
    table = table.rename_axis(["Attribute", "Product"])
    return table if len(study.attributes) > 1 else table.droplevel("Attribute")
