"""The results of a paired study as they are printed."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ... import paired, show
from ...paired import Fit
from ...plots.paired import OUTCOMES
from ...study import Paired
from ...study.wishes import (
    Wishes,
    best_first,
    outcome_table,
    parsed,
)
from ...words import MISSING, count, listing, number, p_value, percent
from ..wishes import candidates_finding
from .page_one import MARKS, has_ties


def show_wishes(study: Paired, wanted: Wishes, *, alpha: float = 0.05) -> None:
    """The wishes in words, and each product's outcomes with the intervals that decide them."""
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


def _interval(row: pd.Series) -> str:
    return f"({number(row['lower'])}, {number(row['upper'])}){MARKS.get(row['verdict'], '')}"
