"""Each product against the control, against the others, and against its action standards."""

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
    """Test whether each product is stronger or weaker than the control.

    Parameters
    ----------
    study : Paired
        Paired comparisons against a control, from `sensorykit.read`.
    alpha : float
        The significance level.
    adjust : {"holm", "none"}
        With "holm", the chance of any false positive on an attribute is at most `alpha`, however
        many products there are. "none" judges each product as if it were the only one.
    method : {"exact", "laplace"}
        The likelihood, as in `fit`.

    Returns
    -------
    pandas.DataFrame
        Indexed by attribute and product: dprime, that of a typical assessor; lower and upper, its
        own 1 − `alpha` interval; p_unadjusted; p_value; verdict, which is "stronger", "weaker",
        "no clear difference" (not significant) or "no result" (not compared); and note.

    See Also
    --------
    wishes : Demonstrate similarity, which "no clear difference" does not.

    Notes
    -----
    The estimates are δ of equation (4) under `fit` with model="auto", and the test is the
    counterpart of its adjusted interval.

    References
    ----------
    Linander, Christensen, Cleaver and Brockhoff (2019), Food Quality and Preference 75, 220-229.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.datasets.skin_cream().select("Silky 5 min")
    >>> sk.paired.verdicts(study).loc[("Silky 5 min", "H"), "verdict"]
    'weaker'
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
    index = pd.Index(study.products, name="product")
    columns = {
        "dprime": dprimes,
        "lower": lower,
        "upper": upper,
        "p_unadjusted": unadjusted,
        "p_value": p_values,
        "verdict": np.select(cases, [NO_RESULT, UNCLEAR, STRONGER], WEAKER),
        "note": remarks.on_each_product(analysis, index),
    }
    return pd.DataFrame(columns, index)


def any_difference(verdicts: pd.DataFrame) -> pd.DataFrame:
    """Test for each attribute whether any product differs from the control.

    Parameters
    ----------
    verdicts : pandas.DataFrame
        The table of `verdicts`.

    Returns
    -------
    pandas.DataFrame
        Indexed by attribute. p_value is the smallest of its products', which Holm's adjustment
        makes a test of them all. p_false_discovery is also adjusted for the number of attributes,
        by Benjamini and Hochberg's rule. Both are NaN where no product could be compared.

    See Also
    --------
    tests : Whether the test products differ from one another.

    Examples
    --------
    >>> import sensorykit as sk
    >>> verdicts = sk.paired.verdicts(sk.datasets.skin_cream().select("Silky 5 min"))
    >>> sk.paired.any_difference(verdicts)["p_value"].lt(0.05).tolist()
    [True]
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
    """Compare every two test products, post hoc, by the difference between their d-primes.

    Parameters
    ----------
    study : Paired
        Paired comparisons against a control, from `sensorykit.read`.
    alpha : float
        The significance level.
    adjust : {"tukey", "none"}
        With "tukey", intervals and p-values are valid for all of an attribute's pairs at once.
        "none" judges each pair as if it were the only one.
    method : {"exact", "laplace"}
        The likelihood, as in `fit`.
    products : tuple of str, optional
        One pair, in the order wanted. It is still adjusted for all the pairs.

    Returns
    -------
    pandas.DataFrame
        Indexed by attribute, product and other: difference (product minus other), se, lower,
        upper, p_value and note.

    See Also
    --------
    verdicts : Each product against the control.

    Notes
    -----
    The products were never served together. They are compared through the control, by `fit` with
    model="auto", on the scale of a typical assessor's d-prime.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.datasets.skin_cream().select("Silky 5 min")
    >>> sk.paired.pairwise(study, products=("D", "H"))["p_value"].lt(0.05).tolist()
    [True]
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
    lower, upper = analysis.limits(contrasts, 2 * ndtr(family.critical(alpha)) - 1, "adjusted")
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
    """Judge each product against the action standards.

    Parameters
    ----------
    study : Paired
        Paired comparisons against a control, from `sensorykit.read`.
    wanted : dict
        An action standard for each attribute that matters. "more", "less" and "different" follow
        `verdicts`. "similar" (equivalence), "not more" and "not less" (non-inferiority) take a
        margin, as in "similar:0.5" or ("similar", 0.5).
    alpha : float
        The greatest chance that any product wrongly meets a standard.
    method : {"exact", "laplace"}
        The likelihood, as in `fit`.

    Returns
    -------
    pandas.DataFrame
        Products × standards, with columns such as "Sticky: less". A cell is "met", "missed" (not
        met) or "undecided" (not demonstrated).

    See Also
    --------
    wish_evidence : The intervals behind each outcome.

    Notes
    -----
    A margin is a panel-wide d-prime, that of the proportion of all assessors' choices: 0.5 is 64%.
    It is met when the interval at 1 − 2 `alpha` / products lies within it, and not met when the
    interval lies wholly beyond it and the product differs significantly from the control.

    Examples
    --------
    >>> import sensorykit as sk
    >>> wanted = {"Sticky 0 min": "less", "Silky 0 min": "more"}
    >>> sk.paired.wishes(sk.datasets.skin_cream(), wanted).loc["D"].tolist()
    ['met', 'met']
    """
    return outcome_table(wish_evidence(study, wanted, alpha=alpha, method=method))


def wish_evidence(
    study: Paired, wanted: Wishes, *, alpha: float = 0.05, method: str = "exact"
) -> pd.DataFrame:
    """Give the estimates and intervals that decide the action standards.

    Parameters
    ----------
    study : Paired
        Paired comparisons against a control, from `sensorykit.read`.
    wanted : dict
        The action standards, as for `wishes`.
    alpha : float
        The greatest chance that any product wrongly meets a standard.
    method : {"exact", "laplace"}
        The likelihood, as in `fit`.

    Returns
    -------
    pandas.DataFrame
        Indexed by attribute and product: wish, the standard; dprime, lower and upper; level, that
        of the interval; verdict, as in `verdicts`; outcome, as in `wishes`; and note. Under a
        margin the d-primes are panel-wide, and otherwise they are those of a typical assessor.

    See Also
    --------
    wishes : The outcomes alone, and the rules.

    Examples
    --------
    >>> import sensorykit as sk
    >>> evidence = sk.paired.wish_evidence(sk.datasets.skin_cream(), {"Thickness": "similar:1"})
    >>> float(evidence["level"].iloc[0])
    0.9875
    """
    require_kind(study, Paired)
    standards = progress(parsed(study, wanted, alpha).items(), "Action standards")
    tables = {name: _evidence(study, name, wish, alpha, method) for name, wish in standards}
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
