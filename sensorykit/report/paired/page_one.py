"""Page one of a paired report: what was found, and what to be wary of."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np
import pandas as pd

from ... import paired
from ...common.multiplicity import over_attributes
from ...paired import Fit
from ...show import Paragraph
from ...study import TIE, Paired
from ...study.wishes import (
    NO_RESULT,
    STRONGER,
    UNCLEAR,
    WEAKER,
)
from ...words import count, listing, number, percent, share_of, verb, whole_percent
from .. import parts
from ..parts import Summary, lines, product_name
from ..wishes import candidates

MOST_FINDING_LINES = 12
MARKS = {STRONGER: " ▲", WEAKER: " ▼"}


def summary(
    study: Paired,
    verdicts: pd.DataFrame,
    fits: Mapping[str, Fit],
    *,
    wishes: pd.DataFrame | None = None,
    alpha: float = 0.05,
) -> Summary:
    """Page one, from `paired.verdicts`, each attribute's `paired.fit`, and any `paired.wishes`."""
    opening: list[Paragraph] = [_design(study)]
    if wishes is not None:
        wished = (" ".join(column.rsplit(": ", 1)) for column in wishes)
        opening.append(f"Wished for: {'; '.join(wished)}.")
        opening.append(candidates(wishes, verdicts["verdict"]))
    opening.append(overall(verdicts, alpha))
    if len(study.attributes) > 1 and len(study.products) > 1:
        opening += _nearest_and_furthest(verdicts)
    if len(study.attributes) == 1 and len(study.products) < MOST_FINDING_LINES:
        said = _by_product(study, verdicts)
    else:
        said = findings(verdicts, most=8, study=study)
    if lines(said) > MOST_FINDING_LINES:
        said = findings(verdicts, most=3, study=study)
    while lines(said) > MOST_FINDING_LINES:
        said = [*said[:-2], "The other attributes are in the tables under Findings."]
    cautions = [*parts.public_warnings(study), *_cautions(verdicts, fits, alpha)]
    return Summary(opening, "Against the control", said, cautions, parts.assessor_warnings(study))


def overall(verdicts: pd.DataFrame, alpha: float) -> tuple[str, str]:
    """On how many attributes, or for how many products, a difference was shown."""
    found = paired.any_difference(verdicts) <= alpha
    (n, survive), total = found.sum(), len(found)
    if not n:
        return "No product was shown to differ from the control.", ""
    if total == 1:
        differing = verdicts["verdict"].isin(MARKS).sum()
        share = (
            f"{differing} of the {len(verdicts)} products" if len(verdicts) > 1 else "The product"
        )
        return f"{share} {verb('differ', differing)} from the control.", ""
    chance = f"After allowing for the number of attributes tested, they hold on {survive}."
    return (
        f"Differences from the control were found on {share_of(n, total)} attributes.",
        chance if survive < n else "",
    )


def findings(
    verdicts: pd.DataFrame, *, most: int | None = None, study: Paired | None = None
) -> list[Paragraph]:
    """Each attribute's stronger and weaker products; with `study`, by how much."""
    said: list[Paragraph] = []
    shares = None if study is None or has_ties(study) else paired.proportions(study)
    for attribute in verdicts.index.unique("attribute"):
        own, sides = verdicts.loc[attribute], []
        for side in MARKS:
            if not len(named := own.index[own["verdict"] == side]):
                continue
            size = ""
            if shares is not None:
                size = f" (chosen {_span(100 * shares.loc[named, attribute], 0)}%)"
            elif study is not None:
                size = f" (d′ {_span(own.loc[named, 'dprime'], 1)})"
            sides.append(f"{listing(named, most=most)} {verb('are', len(named))} {side}{size}")
        nothing = NO_RESULT if (own["verdict"] == NO_RESULT).all() else "no product clearly differs"
        said.append((f"{attribute}:", f"{'; '.join(sides) or nothing}."))
    return said


def headline(verdicts: pd.DataFrame, attributes: Iterable[str] | None = None) -> str:
    """The clearest difference from the control, on these attributes or on all."""
    own = verdicts if attributes is None else verdicts.loc[list(attributes)]
    if not len(shown := own[own["verdict"].isin(MARKS)]):
        return "No product clearly differs from the control"
    attribute, product = clearest = shown[["lower", "upper"]].abs().min(axis=1).idxmax()
    side = shown.loc[clearest, "verdict"]
    return f"The clearest difference: {product} is {side} on {attribute}"


def confirmed_products(verdicts: pd.DataFrame, alpha: float) -> list[str]:
    """Those that differ from the control somewhere, allowing for the number of attributes."""
    return list(verdicts.index[over_attributes(verdicts["p_value"]) <= alpha].unique("product"))


def has_ties(study: Paired) -> bool:
    return bool((study.values == TIE).any())


def _span(values: pd.Series, decimals: int) -> str:
    ends = (number(end, decimals) for end in (values.min(), values.max()))
    return " to ".join(dict.fromkeys(ends))


def _rounded(share: float) -> str:
    """Two significant digits, so that a rare answer is not 0%."""
    return percent(float(f"{share:.2g}"))


def _design(study: Paired) -> str:
    control = f"the control, {study.control}," if study.control else "a control"
    task = "Each time they chose the stronger of the two"
    if has_ties(study):
        share = (study.values == TIE).sum() / np.isfinite(study.values).sum()
        task += f" if they could. They said “no difference” in {_rounded(share)} of the answers"
    return (
        f"{count(len(study.assessors), 'assessor')} compared "
        f"{count(len(study.products), 'test product')} with {control} on "
        f"{count(len(study.attributes), 'attribute')}, {parts.servings(study)}. {task}."
    )


def _nearest_and_furthest(verdicts: pd.DataFrame) -> list[Paragraph]:
    tested = verdicts["verdict"][verdicts["verdict"] != NO_RESULT]
    differs = tested.isin(MARKS).groupby(level="product", sort=False).sum()
    if differs.nunique() < 2:
        return []
    most, fewest = differs.max(), differs.min()
    furthest = listing(differs.index[differs == most], most=4)
    nearest = listing(differs.index[differs == fewest], most=4)
    opening = f"The most differences were shown for {furthest} ({count(most, 'attribute')}), and"
    if not fewest:
        return [f"{opening} none for {nearest}."]
    return [f"{opening} the fewest for {nearest} ({fewest})."]


def _by_product(study: Paired, verdicts: pd.DataFrame) -> list[Paragraph]:
    """With one attribute there is room for a line on each product, the strongest first."""
    (attribute,) = study.attributes
    shares = paired.proportions(study)[attribute]
    ties = paired.ties(study)[attribute]
    own = verdicts.loc[attribute].sort_values("dprime", ascending=False)["verdict"]
    outcomes = {
        STRONGER: f"is stronger on {attribute}",
        WEAKER: f"is weaker on {attribute}",
        UNCLEAR: "shows no clear difference",
        NO_RESULT: "has no result",
    }
    chosen = " It was chosen in " + shares.dropna().map(whole_percent) + " of its comparisons"
    if has_ties(study):
        chosen += ", and the control in " + (1 - shares - ties).dropna().map(whole_percent)
    chosen += "."
    return [
        (product_name(product), f"{outcomes[verdict]}.{chosen.get(product, '')}")
        for product, verdict in own.items()
    ]


def _cases(index: pd.MultiIndex) -> str:
    return listing([f"{product} on {attribute}" for attribute, product in index], most=2)


def _cautions(verdicts: pd.DataFrame, fits: Mapping[str, Fit], alpha: float) -> Iterator[str]:
    if not verdicts["verdict"].isin(MARKS).all():
        yield "Where no difference was shown, one may still exist. “Not shown” is not “the same”."
    differing = verdicts.index[verdicts["verdict"].isin(MARKS)].unique("product")
    if len(doubtful := differing.difference(confirmed_products(verdicts, alpha), sort=False)):
        yield (
            "Among so many attributes a few differ by chance. Allowing for that, no difference is "
            f"confirmed for {listing(doubtful, most=6)}."
        )
    near = (verdicts["verdict"] == UNCLEAR) & (verdicts["p_unadjusted"] <= alpha)
    if near.any():
        yield (
            f"There is a hint of a difference for {_cases(verdicts.index[near])}, but among this "
            "many products it could be chance."
        )
    if len(extreme := verdicts.index[np.isinf(verdicts["dprime"])]):
        every = "choice" if any(fit.threshold for fit in fits.values()) else "answer"
        yield f"Every {every} went one way for {_cases(extreme)}, so its size cannot be measured."
    if divided := [name for name, fit in fits.items() if fit.model == "interaction"]:
        yield (
            f"On {listing(divided, most=3)} the assessors rank the products differently. "
            "The results describe a typical assessor, and some will perceive otherwise."
        )
    for note, failed in verdicts[verdicts["verdict"] == NO_RESULT].groupby("note"):
        yield f"There is no result for {_cases(failed.index)}. {note}"
