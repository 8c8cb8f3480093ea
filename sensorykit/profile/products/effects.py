"""What each part of the design does: the products' factors, and the serving order."""

from dataclasses import replace
from functools import cache
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.linalg import orth

from ...common.arrays import Array, Mask, group_ids, indicators
from ...common.multiplicity import over_attributes
from ...errors import DataError
from ...messages import message
from ...study import Profile, once
from ...study.factors import Factors, factor_sets
from ..cells import Attribute
from ..designs.design import design_of
from ..designs.estimates import NO_TEST, FTest
from ..designs.mixed import Fitted, full_fits
from ..designs.models import model
from ..designs.product_means import least_covariance
from ..results import (
    OTHER_DAYS,
    TEST,
    TOO_LARGE,
    WITHIN_SESSIONS,
    analysis,
    block_per_attribute,
    row_per_attribute,
)

NOT_CROSSED = message("The products that were scored do not separate this term from the others.")
SAME_ORDER = message("The serving order is confounded with the products.")


class Row(NamedTuple):
    """One term's test."""

    F: float
    df: float
    df_denominator: float
    p_value: float
    p_cautious: float
    note: str


@analysis
def effects(study: Profile) -> pd.DataFrame:
    """Test the products, or each factor and interaction, and the order in a mixed model.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test, from `sk.read`.

    Returns
    -------
    pandas.DataFrame
        Index (attribute, term). The terms are "product", or factors such as "Fat", "Salt" and
        "Fat:Salt"; "control", where products stand beside the factorial; and "order". `F` on `df`
        and `df_denominator`; `p_value`, as in lmerTest, or NaN where no test was made;
        `p_cautious`, a conservative p-value; `p_adjusted`, that one adjusted for the false
        discovery rate over the attributes; `note`, what was not compared.

    See Also
    --------
    factor_means : What each level of a factor does.

    Notes
    -----
    The model is fitted by REML, with Satterthwaite's df, and includes the serving position where
    that was recorded. Each factor is tested on means that weigh the other factors' levels equally
    (type III). A control beside the factorial is left out of those tests, and is tested against the
    factorial's average.

    With few assessors, `p_value` is too small where a variance is estimated at 0. The df of
    `p_cautious` count every variance as estimated. For the factors of CATA terms, and where some
    products lie at an end of the scale, it also has the Greenhouse–Geisser correction. A report's
    claims rest on `p_adjusted`.

    References
    ----------
    Kuznetsova, Brockhoff and Christensen (2017), doi:10.18637/jss.v082.i13.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(12, 8, disagreement=1)
    >>> sk.profile.effects(study)["df_denominator"].round(3).tolist()
    [77.0]
    """
    return _effects(study).copy()


@once
def _effects(study: Profile) -> pd.DataFrame:
    chosen, fits = model(study), full_fits(study)
    apart = np.isin(study.products, chosen.apart)

    @cache
    def contrasts(scored: tuple[bool, ...]) -> list[Array]:
        levels = {name: list(compress(labels, scored)) for name, labels in chosen.factors.items()}
        outside = np.compress(scored, apart)
        control = [_control_contrasts(outside)] if chosen.apart else []
        return [*_term_contrasts(levels, ~outside), *control]

    def block(name: str, data: Attribute) -> dict[str, Any]:
        if data.untested:
            return {}
        fitted, confounded = fits[name], design_of(study, name).confounded
        sets = contrasts(tuple(data.products)) or [fitted.product_contrasts]
        least = least_covariance(study, name, data)
        rows = [_term_test(fitted, least, weights, confounded) for weights in sets]
        if study.positions is not None:
            test, note = _order_test(fitted)
            rows.append(Row(*test, test.p_value, note))
        return dict(zip(Row._fields, zip(*rows, strict=True), strict=True))

    terms = list(chosen.terms)
    if chosen.apart:
        terms.append("control")
    if study.positions is not None:
        terms.append("order")
    table = block_per_attribute(study, pd.Index(terms, name="term"), Row._fields[:-1], block)
    table.insert(len(TEST) + 1, "p_adjusted", over_attributes(table["p_cautious"]))
    return table


def _term_test(fitted: Fitted, least: Array, contrasts: Array, confounded: bool) -> Row:
    if not len(contrasts):
        return Row(*NO_TEST, np.nan, NOT_CROSSED)
    test = fitted.plain_products.test(contrasts)
    if np.isnan(test.p_value):
        return Row(*NO_TEST, np.nan, OTHER_DAYS)
    products = replace(fitted.conservative_products, least_covariance=least)
    conservative = np.fmax(test.p_value, products.test(contrasts).p_value)
    partial = confounded and test.df < len(contrasts)
    return Row(*test, conservative, WITHIN_SESSIONS if partial else "")


def _term_contrasts(factors: Factors, inside: Mask) -> list[Array]:
    """What each term adds to every term that does not contain it, among the products `inside`."""
    levels = {name: np.array(labels) for name, labels in factors.items()}
    columns = {
        frozenset(term): indicators(group_ids(*(levels[name] for name in term))) * inside[:, None]
        for term in factor_sets(factors)
    }
    contrasts = []
    for term, column in columns.items():
        others = [columns[other] for other in columns if not term <= other]
        explained = orth(np.hstack([inside[:, None].astype(float), *others]))
        added = column - explained @ explained.T @ column
        directions, lengths, _ = np.linalg.svd(added, full_matrices=False)
        contrasts.append(directions[:, lengths > 1e-9].T)
    return contrasts


def _control_contrasts(apart: Mask) -> Array:
    """Each product that stands `apart`, minus the average of the others."""
    if apart.all() or not apart.any():
        return np.empty((0, len(apart)))
    return np.asarray(orth((np.eye(len(apart))[apart] - ~apart / np.sum(~apart)).T).T)


@analysis
def order_effect(study: Profile) -> pd.DataFrame:
    """Test whether a product's place in the serving order changed its score.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test, from `sk.read`.

    Returns
    -------
    pandas.DataFrame
        Index attribute. In units of the scale: `first`, the first position minus the average of the
        later ones; `shift`, the highest position minus the lowest; and, to compare that with,
        `product_range`, the highest product minus the lowest. Then `F` on `df` and
        `df_denominator`; `p_value`; `note`, the reason for a missing result.

    See Also
    --------
    effects : The same test, beside those of the products.

    Notes
    -----
    The position is a fixed factor in the mixed model. One order for everybody is confounded with
    the products, and is not tested.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.profile.order_effect(sk.simulate.profile())["note"].tolist()
    ['The serving order was not recorded.']
    """
    fits, reason = {}, message("The serving order was not recorded.")
    if study.positions is not None:
        try:
            fits = full_fits(study)
        except DataError:
            reason = TOO_LARGE

    def row(name: str, data: Attribute) -> tuple[float | str, ...]:
        if name not in fits:
            return *[np.nan] * 3, *NO_TEST, data.untested or reason
        fitted = fits[name]
        positions, contrasts = fitted.positions.means, fitted.order_contrasts
        from_first = contrasts[contrasts[:, 0] != 0] @ positions
        first = -from_first.mean() if len(from_first) else np.nan
        shift = np.ptp(positions) if len(contrasts) else np.nan
        test, note = _order_test(fitted)
        return first, shift, np.ptp(fitted.products.means), *test, note

    return row_per_attribute(study, ["first", "shift", "product_range", *TEST], row)


def _order_test(fitted: Fitted) -> tuple[FTest, str]:
    test = fitted.positions.test(fitted.order_contrasts)
    return test, SAME_ORDER if np.isnan(test.p_value) else ""
