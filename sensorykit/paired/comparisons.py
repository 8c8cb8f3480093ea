"""Each product against the control, and the products against one another."""

from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri
from scipy.stats import studentized_range

from ..errors import require_choice, require_probability
from ..multiplicity import holm
from ..parallel import progress
from ..study import Array, Paired, require_kind
from ..wishes import NO_RESULT, STRONGER, UNCLEAR, WEAKER
from .display import about_product, trouble
from .fitting import Fit, fit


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
    return _by_attribute(study, method, lambda one: against_control(one, alpha, adjust))


def pairwise(
    study: Paired, *, alpha: float = 0.05, adjust: str = "tukey", method: str = "exact"
) -> pd.DataFrame:
    """The difference in d-prime between each two test products, under model="auto".

    Parameters
    ----------
    adjust
        With "tukey", intervals and p-values hold for all of an attribute's pairs at once.
        "none" judges each pair as if it were the only one.

    Returns
    -------
    DataFrame
        Indexed by attribute, product and other: difference (product minus other), se, lower,
        upper, p_value, note.
    """
    require_probability(alpha)
    require_choice(adjust, ("tukey", "none"), "adjustment")
    return _by_attribute(study, method, lambda one: between_products(one, alpha, adjust))


def _by_attribute(study: Paired, method: str, table: Callable[[Fit], pd.DataFrame]) -> pd.DataFrame:
    require_kind(study, Paired)
    tables = {a: table(fit(study, a, method=method)) for a in progress(study.attributes, "Fits")}
    return pd.concat(tables, names=["attribute"])


def against_control(fitted: Fit, alpha: float, adjust: str = "holm") -> pd.DataFrame:
    """One attribute's part of `verdicts`."""
    contrasts = np.eye(len(fitted.study.products))
    dprimes = fitted._chosen.estimates(contrasts)
    lower, upper = fitted._limits(contrasts, 1 - alpha, "adjusted")
    unadjusted = fitted._full.p_values(contrasts)
    p_values = holm(unadjusted) if adjust == "holm" else unadjusted
    cases = [np.isnan(p_values), p_values > alpha, dprimes > 0]
    columns = {
        "dprime": dprimes,
        "lower": lower,
        "upper": upper,
        "p_unadjusted": unadjusted,
        "p_value": p_values,
        "verdict": np.select(cases, [NO_RESULT, UNCLEAR, STRONGER], WEAKER),
        "note": [about_product(p) or trouble(fitted) for p in fitted._models.counts.probits],
    }
    return pd.DataFrame(columns, index=pd.Index(fitted.study.products, name="product"))


def between_products(fitted: Fit, alpha: float, adjust: str = "tukey") -> pd.DataFrame:
    """One attribute's part of `pairwise`."""
    counts, labels = fitted._models.counts, np.array(fitted.study.products, dtype=object)
    first, second = np.triu_indices(len(labels), 1)
    contrasts = np.eye(len(labels))[first] - np.eye(len(labels))[second]
    compared = max(int(counts.assessed.sum()), 2) if adjust == "tukey" else 2
    lower, upper = fitted._limits(contrasts, _level_per_pair(alpha, compared), "strict")
    notes = zip(counts.probits[first], counts.probits[second], strict=True)
    columns = {
        "difference": fitted._chosen.estimates(contrasts),
        "se": fitted._chosen.errors(contrasts),
        "lower": lower,
        "upper": upper,
        "p_value": _tukey(fitted._full.p_values(contrasts), compared),
        "note": [_about_pair(*pair) or trouble(fitted) for pair in notes],
    }
    index = pd.MultiIndex.from_arrays([labels[first], labels[second]], names=["product", "other"])
    return pd.DataFrame(columns, index=index)


@cache
def _level_per_pair(alpha: float, products: int) -> float:
    return 2 * ndtr(studentized_range.isf(alpha, products, np.inf) / np.sqrt(2)) - 1


def _tukey(p_values: Array, products: int) -> Array:
    """Refer each pair's normal score to the range of this many normal variables."""
    ranges = -np.sqrt(2) * ndtri(p_values / 2)
    adjusted = studentized_range.sf(ranges, products, np.inf)
    # Far in the tail that integral is rounding error; these two bounds always hold.
    return np.clip(adjusted, p_values, p_values * products * (products - 1) / 2)


def _about_pair(first: float, second: float) -> str:
    if np.isnan(first) or np.isnan(second):
        return "One of the two has no answers for this attribute."
    if np.isinf(first) and first == second:
        return f"Both were {'always' if first > 0 else 'never'} chosen, so they cannot be ranked."
    if np.isinf(first) or np.isinf(second):
        return "A product was never or always chosen, so only one limit can be given."
    return ""
