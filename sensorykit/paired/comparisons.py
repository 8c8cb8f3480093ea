"""Each product against the control, against the others, and against the wishes for it."""

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from ..common.arrays import Codes
from ..common.multiplicity import false_discovery, holm, tukey
from ..common.pairs import chosen_pairs
from ..common.parallel import progress
from ..errors import require_choice, require_probability
from ..study import Paired, once, require_kind
from ..study.wishes import NO_RESULT, STRONGER, UNCLEAR, WEAKER, Wish, Wishes, outcome_table, parsed
from . import remarks
from .analysis import Analysis, analysis_of
from .fitting import Fit


def verdicts(
    study: Paired, *, alpha: float = 0.05, adjust: str = "holm", method: str = "exact"
) -> pd.DataFrame:
    """Whether each product is stronger or weaker than the control, under model="auto".

    Parameters
    ----------
    adjust
        With "holm", the chance of any false verdict on an attribute is at most `alpha`, however
        many products there are. "none" judges each product as if it were the only one.

    Returns
    -------
    DataFrame
        Indexed by attribute and product: dprime; lower and upper, its own 1 − `alpha` interval;
        p_unadjusted; p_value; verdict ("stronger", "weaker", "no clear difference" or
        "no result"); note. "No clear difference" does not mean "the same": see `wishes`.
    """
    require_probability(alpha)
    require_choice(adjust, ("holm", "none"), "adjustment")
    require_kind(study, Paired)
    attributes = progress(study.attributes, "Fits")
    tables = {name: _verdicts(study, name, alpha, adjust, method) for name in attributes}
    return pd.concat(tables, names=["attribute"])


def against_control(fitted: Fit, alpha: float) -> pd.DataFrame:
    """The part of `verdicts` for this fit's attribute."""
    require_probability(alpha)
    return _verdicts(fitted.study, fitted.attribute, alpha, "holm", fitted.method).copy()


@once
def _verdicts(
    study: Paired, attribute: str, alpha: float, adjust: str, method: str
) -> pd.DataFrame:
    analysis = analysis_of(study, attribute, "auto", method)
    contrasts = np.eye(len(study.products))
    dprimes = analysis.chosen.estimates(contrasts)
    lower, upper = analysis.limits(contrasts, 1 - alpha, "adjusted")
    unadjusted = analysis.fullest.p_values(contrasts)
    p_values = holm(unadjusted) if adjust == "holm" else unadjusted
    cases = [np.isnan(p_values), p_values > alpha, dprimes > 0]
    columns = {
        "dprime": dprimes,
        "lower": lower,
        "upper": upper,
        "p_unadjusted": unadjusted,
        "p_value": p_values,
        "verdict": np.select(cases, [NO_RESULT, UNCLEAR, STRONGER], WEAKER),
        "note": remarks.on_each_product(analysis),
    }
    return pd.DataFrame(columns, index=pd.Index(study.products, name="product"))


def any_difference(verdicts: pd.DataFrame) -> pd.DataFrame:
    """Whether any product differs from the control, from the table of `verdicts`.

    Returns
    -------
    DataFrame
        Indexed by attribute. p_value is the smallest of its products', which Holm's adjustment
        makes a test of them all. p_false_discovery also allows for the number of attributes, by
        Benjamini and Hochberg's rule.
    """
    smallest = verdicts["p_value"].groupby(level="attribute", sort=False).min()
    return pd.DataFrame({"p_value": smallest, "p_false_discovery": false_discovery(smallest)})


def pairwise(
    study: Paired,
    *,
    alpha: float = 0.05,
    adjust: str = "tukey",
    method: str = "exact",
    products: tuple[str, str] | None = None,
) -> pd.DataFrame:
    """The difference in d-prime between each two test products, under model="auto".

    Parameters
    ----------
    adjust
        With "tukey", intervals and p-values hold for all of an attribute's pairs at once.
        "none" judges each pair as if it were the only one.
    products
        One pair, in the order wanted. It is still adjusted for all the pairs.

    Returns
    -------
    DataFrame
        Indexed by attribute, product and other: difference (product minus other), se, lower,
        upper, p_value, note.
    """
    require_probability(alpha)
    require_choice(adjust, ("tukey", "none"), "adjustment")
    require_kind(study, Paired)
    first, second, index = chosen_pairs(study.products, products)
    tables = {}
    for attribute in progress(study.attributes, "Fits"):
        analysis = analysis_of(study, attribute, "auto", method)
        tables[attribute] = _pairs(analysis, first, second, alpha, adjust).set_axis(index)
    return pd.concat(tables, names=["attribute"])


def _pairs(
    analysis: Analysis, first: Codes, second: Codes, alpha: float, adjust: str
) -> pd.DataFrame:
    each = np.eye(len(analysis.counts.probits))
    contrasts = each[first] - each[second]
    compared = max(int(analysis.counts.assessed.sum()), 2) if adjust == "tukey" else 2
    # Each pair's own test gives a normal score, which is referred to the range of the products'.
    family = tukey(compared)
    lower, upper = analysis.limits(contrasts, 2 * ndtr(family.critical(alpha)) - 1, "strict")
    columns = {
        "difference": analysis.chosen.estimates(contrasts),
        "se": analysis.chosen.errors(contrasts),
        "lower": lower,
        "upper": upper,
        "p_value": family.p_value(-ndtri(analysis.fullest.p_values(contrasts) / 2)),
        "note": remarks.on_each_pair(analysis, first, second),
    }
    return pd.DataFrame(columns)


def wishes(
    study: Paired, wanted: Wishes, *, alpha: float = 0.05, method: str = "exact"
) -> pd.DataFrame:
    """Whether each product has "met" or "missed" each wish, or it is "undecided".

    The chance that any product wrongly meets a wish is at most `alpha`.

    Parameters
    ----------
    wanted
        A wish for each attribute that matters. "more", "less" and "different" follow `verdicts`.
        "similar", "not more" and "not less" take a margin, as ("similar", 0.5) or "similar:0.5".
        It is a panel-wide d-prime, that of the share of all assessors' choices: 0.5 is 64%. They
        are met when the interval at 1 − 2 `alpha` / products is within the margin, and missed when
        it is wholly beyond and the product differs from the control.

    Returns
    -------
    DataFrame
        Products × wishes, with columns such as "Sticky: less". `wish_evidence` has the figures.

    Examples
    --------
    >>> from sensorykit.datasets import skin_cream
    >>> wishes(skin_cream(), {"Sticky 0 min": "less", "Silky 0 min": "more"}).loc["D"].tolist()
    ['met', 'met']
    """
    return outcome_table(wish_evidence(study, wanted, alpha=alpha, method=method))


def wish_evidence(
    study: Paired, wanted: Wishes, *, alpha: float = 0.05, method: str = "exact"
) -> pd.DataFrame:
    """The figures behind `wishes`.

    Indexed by attribute and product: wish, dprime, lower, upper, level (of that interval),
    verdict, outcome, note. For a wish with a margin, the d-primes are panel-wide.
    """
    require_kind(study, Paired)
    wishes = progress(parsed(study, wanted, alpha).items(), "Wishes")
    tables = {name: _evidence(study, name, wish, alpha, method) for name, wish in wishes}
    return pd.concat(tables, names=["attribute"])


@once
def _evidence(study: Paired, attribute: str, wish: Wish, alpha: float, method: str) -> pd.DataFrame:
    analysis = analysis_of(study, attribute, "auto", method)
    table = _verdicts(study, attribute, alpha, "holm", method).copy()
    level = wish.level(alpha, int(analysis.counts.assessed.sum()))
    if wish.has_margin:
        table[["dprime", "lower", "upper"]] = analysis.fullest.panel_wide(level).T
    outcome = wish.outcomes(table["verdict"], table["lower"], table["upper"])
    table = table.assign(wish=str(wish), level=level, outcome=outcome)
    return table[["wish", "dprime", "lower", "upper", "level", "verdict", "outcome", "note"]]
