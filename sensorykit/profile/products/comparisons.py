"""The product means, and which products differ from which."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...common.multiplicity import tukey
from ...common.pairs import chosen_pairs
from ...study import Profile
from ..cells import Attribute, attributes
from ..designs.mixed import verdict_fits
from ..designs.product_means import estimates
from ..methods.permutation_results import PermutationTest
from ..results import (
    NOT_ALL_SCORED,
    NOT_SCORED,
    OTHER_DAYS,
    analysis,
    block_per_attribute,
    notes_where,
    spread_out,
)
from .intervals import compared, from_average
from .letters import lettered
from .verdicts import verdicts

VERDICT_METHOD = "mam_ca"


@analysis
def means(
    study: Profile, *, alpha: float = 0.05, test: PermutationTest | None = None
) -> pd.DataFrame:
    """Give the least-squares mean of each product, with post hoc letters.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test, from `sk.read`.
    alpha : float
        The significance level.
    test : PermutationTest, optional
        A `permutation_test` of this study to take the verdicts from.

    Returns
    -------
    pandas.DataFrame
        Index (attribute, product). `mean`, which for a CATA term is a citation frequency; its `se`;
        `letters`, with "a" for the highest mean; `note`, what was not compared.

    See Also
    --------
    pairwise : The differences behind the letters.
    mean_table : The means alone, as products × attributes.

    Notes
    -----
    The means come from the model of `verdicts`, so they are adjusted for missing values, and for
    sessions or the serving order where that model has them.

    For scores, `se` leaves out the differences between the assessors' levels, which move all
    products alike. It serves to compare products. It does not say how far a mean would move with
    other assessors, which is often twice as far.

    Two products that were compared share a letter exactly when `pairwise` finds no significant
    difference. Where products are confounded with sessions, each session is lettered by itself, as
    in "a1", "b1" and "a2", and only letters with the same number can be compared. A product that
    was compared with no other has no letter.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(12, ["A", "B", "C"], attributes=["Sweet"], effects=[0, 0, 5])
    >>> sk.profile.means(study).loc["Sweet", "letters"].to_dict()
    {'A': 'b', 'B': 'b', 'C': 'a'}
    """
    separates = verdicts(study, alpha=alpha, test=test)["significant"]
    estimated, table = estimates(study), mean_table(study)

    def block(name: str, data: Attribute) -> dict[str, Any]:
        if data.untested:
            return {"mean": table[name], "letters": ""}
        letters, notes = lettered(estimated[name], alpha, significant=separates[name])
        columns = {"se": estimated[name].se, "letters": letters, "note": notes}
        return {"mean": table[name], **spread_out(data.products, columns, NOT_SCORED)}

    rows = pd.Index(study.products, name="product")
    return block_per_attribute(study, rows, ["mean", "se", "letters"], block)


@analysis
def mean_table(study: Profile) -> pd.DataFrame:
    """Give the least-squares means alone, as a table of products × attributes.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test, from `sk.read`.

    Returns
    -------
    pandas.DataFrame
        A row for each product and a column for each attribute. It has NaN where a product was not
        scored, and for a just-about-right attribute, which is never averaged.

    See Also
    --------
    means : The same means with standard errors and letters.

    Notes
    -----
    A mean that the adjustment for missing values takes past the end of a stated scale is given as
    that end.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(12, ["A", "B", "C"], attributes=["Sweet"], effects=[0, 0, 5])
    >>> sk.profile.mean_table(study)["Sweet"].idxmax()
    'C'
    """
    fits = verdict_fits(study)
    table = np.full((len(study.products), len(study.attributes)), np.nan)
    for column, (name, data) in zip(table.T, attributes(study), strict=True):
        if data.has_means:
            values = fits[name].products.means if name in fits else data.means
            # Allowing for missing values can take a mean a little past the end of its scale.
            scale = (0, 1) if data.ticks else study.scale
            column[data.products] = values.clip(*scale) if scale else values
    products = pd.Index(study.products, name="product")
    return pd.DataFrame(table, products, pd.Index(study.attributes, name="attribute"))


@analysis
def pairwise(
    study: Profile,
    *,
    alpha: float = 0.05,
    test: PermutationTest | None = None,
    allow_for_scaling: bool = True,
    products: Sequence[str] | None = None,
) -> pd.DataFrame:
    """Compare every pair of products by Tukey's post hoc test.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test, from `sk.read`.
    alpha : float
        The significance level.
    test : PermutationTest, optional
        A `permutation_test` of this study to take the verdicts from.
    allow_for_scaling : bool
        Allow for how assessors use the scale. False gives the textbook test, as emmeans prints it.
    products : pair of str, optional
        Only this pair, in this order. It is still adjusted for all pairs.

    Returns
    -------
    pandas.DataFrame
        Index (attribute, product, other), with each pair once. `difference`, product minus other,
        with its `se` and `df`; the simultaneous confidence limits `lower` and `upper`; Tukey's
        `p_value`, which is NaN where the pair was not compared; `differ`, where that and the
        attribute's verdict are both significant; `note`, the reason for a missing result.

    See Also
    --------
    against_control, contrast : Fewer comparisons, with more power.

    Notes
    -----
    The error is that of the model of `verdicts`. Two things allow for the use of the scale. Where
    one product's variance between assessors is under 1/25 of another's, as when everybody scores it
    0, a pair's standard error is at least that of the assessors' own differences. And where
    assessors use different ranges, the interval of a large difference is widened, which changes no
    test.

    References
    ----------
    Brockhoff, Schlich and Skovgaard (2015), Food Quality and Preference 39, 156-166.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(12, ["A", "B", "C"], attributes=["Sweet"], effects=[0, 0, 5])
    >>> sk.profile.pairwise(study)["differ"].tolist()
    [False, True, True]
    """
    separates = verdicts(study, alpha=alpha, test=test)["significant"]
    estimated = estimates(study, "where uneven" if allow_for_scaling else "never")
    first, second, _ = chosen_pairs(study.products, products)

    def block(name: str, data: Attribute) -> dict[str, Any]:
        if data.untested:
            return {"differ": False}
        scored = data.products[first] & data.products[second]
        place = np.cumsum(data.products) - 1
        differences = estimated[name].differences(place[first[scored]], place[second[scored]])
        family = tukey(data.design.n_products)
        columns = compared(data, differences, family, alpha, widen=allow_for_scaling)
        columns["differ"] = separates[name] & ((columns["lower"] > 0) | (columns["upper"] < 0))
        return spread_out(scored, columns, NOT_ALL_SCORED)

    rows = pd.MultiIndex([study.products] * 2, [first, second], names=["product", "other"])
    columns = ["difference", "se", "df", "lower", "upper", "p_value", "differ"]
    return block_per_attribute(study, rows, columns, block)


@analysis
def standouts(
    study: Profile, *, alpha: float = 0.05, test: PermutationTest | None = None
) -> pd.DataFrame:
    """Find where each product lies significantly above or below the average product.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test, from `sk.read`.
    alpha : float
        The significance level.
    test : PermutationTest, optional
        A `permutation_test` of this study to take the verdicts from.

    Returns
    -------
    pandas.DataFrame
        Index (attribute, product). `deviation` from the average of the products; `t`, that over its
        standard error; `p_value`, which is NaN where no test was made; `direction`, "high" or "low"
        where that and the attribute's verdict are both significant, else empty; `note`, the reason
        for a missing result.

    See Also
    --------
    pairwise : Each product against each other.

    Notes
    -----
    The p-values have Holm's adjustment over the products of an attribute.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(12, ["A", "B", "C"], attributes=["Sweet"], effects=[0, 0, 5])
    >>> sk.profile.standouts(study)["direction"].tolist()
    ['low', 'low', 'high']
    """
    separates = verdicts(study, alpha=alpha, test=test)["significant"]
    estimated = estimates(study)

    def block(name: str, data: Attribute) -> dict[str, Any]:
        if data.untested:
            return {"direction": ""}
        columns = from_average(estimated[name], alpha, significant=separates[name])
        columns["note"] = notes_where(data.design.n_products, (np.isnan(columns["t"]), OTHER_DAYS))
        return spread_out(data.products, columns, NOT_SCORED)

    rows = pd.Index(study.products, name="product")
    return block_per_attribute(study, rows, ["deviation", "t", "p_value", "direction"], block)
