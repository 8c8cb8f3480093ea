"""The results of a paired study, put into words."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from .. import paired, show
from ..common.multiplicity import over_attributes
from ..paired import Fit
from ..show import Paragraph
from ..study import TIE, Paired
from ..study.wishes import (
    NO_RESULT,
    STRONGER,
    UNCLEAR,
    WEAKER,
    Wishes,
    best_first,
    outcome_table,
    parsed,
)
from ..words import MISSING, count, listing, number, p_value, percent, share_of, verb
from . import parts
from .parts import Summary, lines, product_name
from .wishes import candidates, candidates_finding

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_FINDING_LINES = 12
PANEL_GAP = 0.1  # of the width, so that a row is not read across two panels
MARKS = {STRONGER: " ▲", WEAKER: " ▼"}
HOW_TO_READ = "On this scale 0 is a toss-up, and 1 means chosen three times in four."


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


def show_overview(study: Paired, summary: Summary, *, alpha: float = 0.05) -> None:
    """The figure of page one, with as many attributes as there is room for, the clearest first."""
    from .. import plots

    verdicts, room = paired.verdicts(study, alpha=alpha), summary.figure_rows
    clearest = paired.any_difference(verdicts)["p_value"].fillna(1).nsmallest(room)
    shown = [name for name in study.attributes if name in clearest]
    if _intervals_on_page_one(study):
        rows = min(1.8 * len(study.products), max(room, len(study.products)))
        figure, axes = plots.panels(len(shown), len(shown), 0.9 + 0.19 * rows)
        figure.set_layout_engine("constrained", wspace=PANEL_GAP)
        for name, ax in zip(shown, axes, strict=True):
            plots.dprime_intervals(study, name, alpha=alpha, ax=ax)
    else:
        ax = plots.dprime_map(study.select(shown), alpha=alpha)
    which = (
        f", on the {len(shown)} clearest attributes" if len(shown) < len(study.attributes) else ""
    )
    scale = "On this scale 0 is no difference." if has_ties(study) else HOW_TO_READ
    caption = f"How far each product is from the control (d′){which}. {scale}"
    show.figure(ax, caption, finding=overall(verdicts, alpha)[0].rstrip("."))


def interval_figures(study: Paired, *, alpha: float = 0.05) -> Iterator[tuple["Figure", list[str]]]:
    """`plots.dprime_intervals` for every attribute, half a page at a time, with their names."""
    from .. import plots

    if _intervals_on_page_one(study):
        return
    height = 0.75 + 0.16 * min(max(len(study.products), 3), plots.paired.MOST_LABELS)
    for figure, axes in parts.panel_pages(study.attributes, min(len(study.attributes), 2), height):
        figure.set_layout_engine("constrained", wspace=PANEL_GAP)
        for name, ax in axes.items():
            plots.dprime_intervals(study, name, alpha=alpha, ax=ax)
        yield figure, list(axes)


def assessor_figures(fits: Mapping[str, Fit]) -> Iterator["Figure"]:
    """`plots.assessor_dprimes` for each attribute on which assessors spread."""
    from .. import plots

    if not (spread := [name for name, fit in fits.items() if 0 < fit.sd_assessor < np.inf]):
        return
    study = fits[spread[0]].study
    named = len(study.assessors) <= plots.paired.MOST_LABELS
    height = 0.8 + 0.115 * max(len(study.assessors), 6) if named else 2.6
    columns = 4 if len(spread) in (4, 7, 8) else min(len(spread), 3)
    for figure, axes in parts.panel_pages(spread, columns, height):
        for name, ax in axes.items():
            plots.assessor_dprimes(study, name, ax=ax).set_xlabel("d′")
        yield figure


def show_wishes(study: Paired, wanted: Wishes, *, alpha: float = 0.05) -> None:
    """The wishes in words, and each product's outcomes with the intervals that decide them."""
    from ..plots.paired import OUTCOMES

    wishes = parsed(study, wanted, alpha)
    evidence = paired.wish_evidence(study, wanted, alpha=alpha)
    outcomes = best_first(outcome_table(evidence))
    show.bullets((f"{name}:", f"{wish.in_words('d′')}.") for name, wish in wishes.items())
    cells = evidence.apply(lambda row: f"{OUTCOMES[row['outcome']][0]} {_interval(row)}", axis=1)
    shown = outcome_table(evidence.assign(outcome=cells)).loc[outcomes.index]
    note = ["✓ met, ✗ missed, ? undecided. ▲ stronger and ▼ weaker than the control."]
    if not all(wish.has_margin for wish in wishes.values()):
        note.append(
            f"A wish with no margin follows the verdict, and shows the {percent(1 - alpha)} "
            "interval of d′. Verdicts allow for the number of products, so it can just miss 0."
        )
    if margins := [name for name, wish in wishes.items() if wish.has_margin]:
        level = listing(dict.fromkeys(evidence.loc[margins, "level"].round(4).map(percent)))
        note.append(
            f"A margin is met when the {level} interval lies within it; that level allows for the "
            "number of products. Margin and interval are in panel-wide d′, which follows from the "
            "share of all the assessors' choices: with no ties, 0.5 is 64% and 1 is 76%."
        )
    show.table(
        evidence,
        "The products against the wishes, best first, with the intervals behind each outcome.",
        shown=shown.rename_axis(index="Product", columns=None),
        shade=outcomes.map(lambda outcome: OUTCOMES[outcome][1]),
        sheet="Wishes",
        note=" ".join(note),
        finding=candidates_finding(outcomes),
    )


def chosen_table(study: Paired) -> pd.DataFrame:
    """Products × attributes, in percent: times chosen, and beside them any ties."""
    table = paired.proportions(study)
    if has_ties(study):
        ties = paired.ties(study)
        answers = {"Test": table, "Tie": ties, "Control": 1 - table - ties}
        table = pd.DataFrame({(a, k): own[a] for a in table for k, own in answers.items()})
    return (100 * table).rename_axis(index="Product", columns=[None] * table.columns.nlevels)


def dprime_table(verdicts: pd.DataFrame) -> pd.DataFrame:
    """Products × attributes of printed d-primes, with their intervals and verdicts."""

    def cell(row: pd.Series) -> str:
        if np.isnan(row["dprime"]):
            return MISSING
        return f"{number(row['dprime'])} {_interval(row)}"

    cells = verdicts.apply(cell, axis=1)
    columns = {attribute: cells.loc[attribute] for attribute in cells.index.unique("attribute")}
    return pd.DataFrame(columns).rename_axis("Product")


def model_table(fits: Mapping[str, Fit]) -> pd.DataFrame:
    """Each attribute's model, consensus and standard deviations."""
    names = {"glm": "Products only", "assessor": "Assessors", "interaction": "With interaction"}
    rows = {
        attribute: {
            "Model": names[fit.model],
            "Consensus d′": fit.consensus,
            "Assessor SD": fit.sd_assessor,
            "Interaction SD": fit.sd_interaction if fit.model == "interaction" else np.nan,
            "Threshold": fit.threshold or np.nan,
            "Log-likelihood": fit.loglik,
        }
        for attribute, fit in fits.items()
    }
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("Attribute")
    return table if table["Threshold"].notna().any() else table.drop(columns="Threshold")


def tests_table(tests: pd.DataFrame) -> pd.DataFrame:
    """Attributes × the three tests of `paired.tests`, as printed."""
    effects = {"interaction": "Interaction", "assessor": "Assessors", "product": "Products"}
    figures = {"LR": ("statistic", number), "p": ("p_value", p_value), "χ² p": ("p_chi2", p_value)}
    columns = {
        (title, name): tests[column].xs(effect, level="effect").map(printed)
        for effect, title in effects.items()
        for name, (column, printed) in figures.items()
    }
    return pd.DataFrame(columns).rename_axis("Attribute")


def tests_headline(tests: pd.DataFrame, alpha: float) -> str:
    p_values = tests["p_value"].xs("product", level="effect")
    if p_values.isna().all():
        return "The tests of the assessors"
    n, total = (p_values <= alpha).sum(), count(len(p_values), "attribute")
    return f"The test products differ from one another on {n} of {total}"


def pooled_and_mixed(fits: Mapping[str, Fit]) -> pd.DataFrame:
    """Each attribute's `Fit.products` under the GLM and under its own model, side by side."""
    pooled = {name: paired.fit(fit.study, name, model="glm") for name, fit in fits.items()}
    tables = {
        kind: pd.concat({name: fit.products for name, fit in own.items()}, names=["attribute"])
        for kind, own in (("pooled", pooled), ("mixed", fits))
    }
    return pd.concat(tables, axis=1)


def pooled_table(both: pd.DataFrame) -> pd.DataFrame:
    """Products × (attribute, pooled or mixed), from `pooled_and_mixed`."""
    columns = {
        (attribute, kind.capitalize()): both.loc[attribute, (kind, "dprime")]
        for attribute in both.index.unique("attribute")
        for kind in ("pooled", "mixed")
    }
    return pd.DataFrame(columns).rename_axis("Product")


def grouped(notes: Iterable[tuple[str, str]]) -> list[Paragraph]:
    """From (attribute, note) pairs: each note once, led by the attributes that it is about."""
    about: dict[str, dict[str, None]] = {}
    for attribute, note in notes:
        about.setdefault(note, {})[attribute] = None
    return [(f"{listing(names, most=6)}:", note) for note, names in about.items() if note]


def model_notes(fits: Mapping[str, Fit]) -> list[Paragraph]:
    """The fits' notes that name no assessor."""
    return grouped(
        (name, note)
        for name, fit in fits.items()
        for note in fit.notes
        if note not in fit.assessor_notes
    )


def assessor_notes(fits: Mapping[str, Fit]) -> list[Paragraph]:
    return grouped((name, note) for name, fit in fits.items() for note in fit.assessor_notes)


def methods(study: Paired, alpha: float, permutations: int, seed: int) -> list[Paragraph]:
    threshold = (
        "The threshold τ is the perceived difference below which the answer is “no difference”, "
        "and the control is chosen at the same distance on the other side."
        if has_ties(study)
        else "The threshold τ is 0, since there are no “no difference” answers."
    )
    return [
        f"The assessor effect b and the interaction d are normal. {threshold} The likelihood is "
        "integrated numerically, and the interaction stays in the estimates where its test has "
        "p < 0.05. Intervals allow for a small panel and for an interaction that the test missed. "
        f"Verdicts against the control are at {percent(alpha)}, with Holm's adjustment within an "
        "attribute. Where page one allows for the number of attributes, it applies Benjamini and "
        "Hochberg's rule to each one's smallest p-value. The two variance tests allow for 0 being "
        f"a boundary. The product test's p-value comes from {permutations:,} permutations (seed "
        f"{seed}) that relabel the products within each assessor.",
        "The model is that of Linander, Christensen, Cleaver and Brockhoff (2019), Food Quality "
        f"and Preference 75, 220–229, doi:10.1016/j.foodqual.2019.01.010. {parts.software()}",
    ]


def _intervals_on_page_one(study: Paired) -> bool:
    return len(study.attributes) <= 2 and len(study.products) < MOST_FINDING_LINES


def _interval(row: pd.Series) -> str:
    return f"({number(row['lower'])}, {number(row['upper'])}){MARKS.get(row['verdict'], '')}"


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
    shares, ties = paired.proportions(study)[attribute], paired.ties(study)[attribute]
    own = verdicts.loc[attribute].sort_values("dprime", ascending=False)["verdict"]
    outcomes = {
        STRONGER: f"is stronger on {attribute}",
        WEAKER: f"is weaker on {attribute}",
        UNCLEAR: "shows no clear difference",
        NO_RESULT: "has no result",
    }
    chosen = shares.dropna().map(" It was chosen in {:.0%} of its comparisons".format)
    if has_ties(study):
        chosen += (1 - shares - ties).dropna().map(", and the control in {:.0%}".format)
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
