"""The columns of our result tables: the heading of each, and how its values are printed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from .. import words
from ..kinds import KINDS
from ..messages import Text, message
from ..profile.methods.f_statistics import METHOD_NAMES
from ..study.wishes import PRINTED


@dataclass(frozen=True)
class Column:
    """With no `printed`, numbers get the table's decimals. `terms` word a column's fixed values."""

    heading: str
    printed: Callable[[Any], str] | None = None
    terms: Mapping[str, str] | None = None


def _degrees(df: float) -> str:
    """Satterthwaite's degrees of freedom need not be whole."""
    return words.number(df, 0 if round(df, 1) % 1 == 0 else 1)


def _p(heading: str) -> Column:
    return Column(heading, words.p_value)


def _proportion(heading: str) -> Column:
    return Column(heading, words.whole_percent)


_DIRECTIONS: dict[str, str] = {
    "higher": message("Higher"),
    "high": message("Higher"),
    "lower": message("Lower"),
    "low": message("Lower"),
}
_PERFORMANCE: dict[str, str] = {
    "follows": message("Agrees with the panel"),
    "differs": message("Disagrees with the panel"),
    "can tell": message("Discriminates"),
    "not shown": message("Not demonstrated"),
}
_EFFECTS: dict[str, str] = {
    "assessor": message("Assessor"),
    "product": message("Product"),
    "product_pooled": message("Product, pooled"),
    "interaction": message("Assessor × product"),
    "scaling": message("Scaling"),
    "disagreement": message("Disagreement"),
    "error": message("Residual"),
}
_TERMS: dict[str, str] = {
    "product": message("Product"),
    "control": message("Control"),
    "order": message("Serving order"),
}
_PROTOCOLS: dict[str, str] = {name: kind.title for name, kind in KINDS.items()}
_SOURCES: dict[str, str] = {
    "counted": message("Permutations"),
    "extrapolated": message("Extrapolation"),
    "design limit": message("Limit of the design"),
    "not tested": message("Not tested"),
}
_MEASURES: dict[str, str] = {"mean rank": message("Mean rank"), "d-prime": "d′"}
_CHANGES: dict[str, str] = {"more": message("Increase"), "less": message("Reduce")}
_SIDES: dict[str, str] = {"too little": message("Too little"), "too much": message("Too much")}

# What a row is about. These names are ours in any table.
KEYS = {
    "assessor": Column(message("Assessor")),
    "attribute": Column(message("Attribute")),
    "product": Column(message("Product")),
    "replicate": Column(message("Replicate")),
    "session": Column(message("Session")),
}
RESULTS = {
    "other": Column(message("Compared with")),
    "effect": Column(message("Effect"), terms=_EFFECTS),
    "term": Column(message("Effect"), terms=_TERMS),
    "method": Column(message("Method"), terms=METHOD_NAMES),
    "side": Column(message("Direction"), terms=_SIDES),
    "note": Column(message("Note")),
    # Estimates
    "mean": Column(message("Mean")),
    "estimate": Column(message("Estimate")),
    "value": Column(message("Estimate")),
    "difference": Column(message("Difference")),
    "deviation": Column(message("Deviation")),
    "shift": Column(message("Shift")),
    "first": Column(message("Served first")),
    "product_range": Column(message("Range of the products")),
    "dprime": Column("d′"),
    "dprime_difference": Column(message("Difference in d′")),
    "se": Column(message("Standard error")),
    "lower": Column(message("Lower limit")),
    "upper": Column(message("Upper limit")),
    "letters": Column(message("Letters")),
    # Tests
    "ss": Column(message("Sum of squares")),
    "ms": Column(message("Mean square")),
    "F": Column("F"),
    "t": Column("t"),
    "statistic": Column(message("Test statistic")),
    "df": Column(message("df"), _degrees),
    "df_denominator": Column(message("Denominator df"), _degrees),
    "p": _p("p"),
    "p_value": _p("p"),
    "p_adjusted": _p(message("Adjusted p")),
    "p_unadjusted": _p(message("Unadjusted p")),
    "p_false_discovery": _p(message("Adjusted p")),
    "p_cautious": _p(message("Conservative p")),
    "p_nominal": _p(message("Nominal p")),
    "p_smallest": _p(message("Smallest possible p")),
    "p_chi2": _p("p (χ²)"),
    "p_source": Column(message("Source of p"), terms=_SOURCES),
    "exceedances": Column(message("Exceedances")),
    "significant": Column(message("Significant")),
    "differ": Column(message("Significant")),
    "survives": Column(message("Significant after adjustment")),
    "direction": Column(message("Direction"), terms=_DIRECTIONS),
    "verdict": Column(message("Result"), terms=PRINTED),
    "wish": Column(message("Action standard")),
    "outcome": Column(message("Outcome"), terms=PRINTED),
    # Panel performance
    "standing": Column(message("Performance"), terms=_PERFORMANCE),
    "discrimination": Column(message("Discrimination")),
    "discriminates": Column(message("Attributes discriminated")),
    "agreement": Column(message("Agreement")),
    "disagreement": Column(message("Disagreement")),
    "repeatability": Column(message("Repeatability")),
    "scaling": Column(message("Scaling")),
    "correlation": Column(message("Correlation")),
    "level": Column(message("Level")),
    "reversed": Column(message("Reversed scale")),
    "disagrees": Column(message("Disagrees with the panel")),
    "noisy": Column(message("Poor repeatability")),
    "flat": Column(message("Identical scores")),
    "narrow": Column(message("Smaller differences")),
    "wide": Column(message("Larger differences")),
    "p_discrimination": _p(message("p, discrimination")),
    "p_follows": _p(message("p, agreement")),
    "p_differs": _p(message("p, disagreement")),
    "p_disagreement": _p(message("p, disagreement")),
    "p_repeatability": _p(message("p, repeatability")),
    "p_scaling": _p(message("p, scaling")),
    # Discrimination tests and planning
    "correct": Column(message("Correct answers")),
    "trials": Column(message("Trials")),
    "effective_trials": Column(message("Effective trials"), _degrees),
    "dispersion": Column(message("Overdispersion")),
    "pc": _proportion(message("Proportion correct")),
    "pd": _proportion(message("Proportion of discriminators")),
    "pd_lower": _proportion(message("Discriminators, lower limit")),
    "pd_upper": _proportion(message("Discriminators, upper limit")),
    "assessors": Column(message("Assessors")),
    "replicates": Column(message("Replicates")),
    "protocol": Column(message("Protocol"), terms=_PROTOCOLS),
    "critical": Column(message("Correct answers needed")),
    "stable": Column(message("Assessors for stable power")),
    "power": _proportion(message("Power")),
    # Rankings and consumer tests
    "measure": Column(message("Measure"), terms=_MEASURES),
    "wins": Column(message("Wins")),
    "ties": Column(message("Ties")),
    "losses": Column(message("Losses")),
    "too_little": _proportion(message("Too little")),
    "just_right": _proportion(message("Just about right")),
    "too_much": _proportion(message("Too much")),
    "share": _proportion(message("Proportion")),
    "drop": Column(message("Mean drop")),
    "reference": _proportion(message("Reference")),
    "change": Column(message("Change"), terms=_CHANGES),
    "gain": Column(message("Difference in liking")),
    "lift": Column(message("Lift in liking")),
}


def described(frame: pd.DataFrame) -> tuple[list[Column], list[Column]]:
    """A `Column` for each level of a table's index, and one for each of its columns.

    A user's attribute may be called "lift" or "drop". So the names in `RESULTS` count only where
    they make up most of the columns, and never on an axis that is named, as one of attributes is.
    """
    names = list(frame.columns)
    values = [name for name in names if name not in KEYS and not isinstance(name, Text)]
    is_result = 2 * sum(name in RESULTS for name in values) > len(values) or not values
    known = KEYS | RESULTS if is_result else KEYS
    if is_result and "outcome" in names:  # elsewhere it is the level of an assessor's scores
        known |= {"level": Column(message("Confidence level"), words.percent)}
    levels = _looked_up(frame.index.names, known)
    if frame.columns.name == "wish":
        return levels, [Column(name, terms=PRINTED) for name in names]
    return levels, _looked_up(names, known if frame.columns.names == [None] else {})


def _looked_up(names: Sequence[Any], known: dict[str, Column]) -> list[Column]:
    return [
        known[name] if name in known and not isinstance(name, Text) else _unknown(name)
        for name in names
    ]


def _unknown(name: Any) -> Column:
    """It keeps its name. A p-value is never rounded to 0.00, whatever table it has been put in."""
    last = name[-1] if isinstance(name, tuple) else name
    is_p_value = str(last).startswith("p_") and last in RESULTS
    return Column(name, RESULTS[last].printed if is_p_value else None)
