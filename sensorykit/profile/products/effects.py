"""What each part of the design does: the products' factors, and the serving order."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.linalg import orth

from ...common.arrays import Array, Codes, group_ids
from ...common.multiplicity import over_attributes
from ...errors import DataError, require_choice, require_probability
from ...study import Profile, once
from ...study.limits import require_within
from ..cells import Attribute, spread_over
from ..designs.estimates import NO_TEST, Estimates, FTest
from ..designs.mixed import Fitted, estimates, fits
from ..designs.models import factor_sets, model
from ..results import OTHER_DAYS, TEST, block_per_attribute, product_index, row_per_attribute
from .letters import lettered

MOST_COMBINATIONS = 3_000
NOT_CROSSED = "The products that were scored do not tell this term from the others."
SAME_ORDER = "The order cannot be told from the products."

Noted = tuple[float, float, float, float, str]


def effects(study: Profile) -> pd.DataFrame:
    """The mixed model's F test of the products, or of each factor and interaction, and the order.

    The model is fitted by REML, with Satterthwaite's df, and takes in the serving position where
    that was recorded. Each factor is tested on means that weigh the other factors' levels equally
    (type III).

    Returns
    -------
    Index (attribute, term), with terms such as "product", or "Fat", "Salt" and "Fat:Salt", and
    "order". `F` on `df` and `df_denominator`; `p_value`, `p_cautious`, `p_adjusted`; `note`.

    `p_value` is lmerTest's. With few assessors it is too small where a variance is estimated at 0.
    `p_cautious` takes df that count every variance as estimated. `p_adjusted` is that after
    allowing for false discoveries over the attributes, and is what a report's claims rest on.

    Examples
    --------
    >>> import sensorykit as sk
    >>> effects(sk.simulate.profile(12, 8, disagreement=1))["df_denominator"].round(3).tolist()
    [77.0]
    """
    return _effects(study).copy()


@once
def _effects(study: Profile) -> pd.DataFrame:
    chosen = model(study)
    found = fits(study, with_order=study.positions is not None)

    @cache
    def contrasts(scored: tuple[bool, ...]) -> list[Array]:
        levels = {name: np.compress(scored, own) for name, own in chosen.factors.items()}
        return _term_contrasts(levels)

    def block(name: str, data: Attribute) -> dict[str, Any]:
        if data.obstacle:
            return {}
        fitted = found[name]
        sets = contrasts(tuple(data.products)) or [fitted.product_contrasts]
        rows = [
            _noted(fitted.plain_products.test(own), OTHER_DAYS if len(own) else NOT_CROSSED)
            for own in sets
        ]
        cautious = [fitted.cautious_products.test(own).p_value for own in sets]
        if study.positions is not None:
            rows.append(_order_test(fitted))
            cautious.append(np.nan)
        columns = dict(zip([*TEST, "note"], zip(*rows, strict=True), strict=True))
        return {**columns, "p_cautious": np.fmax(columns["p_value"], cautious)}

    terms = chosen.terms if study.positions is None else (*chosen.terms, "order")
    table = block_per_attribute(study, pd.Index(terms, name="term"), [*TEST, "p_cautious"], block)
    table.insert(len(TEST) + 1, "p_adjusted", over_attributes(table["p_cautious"]))
    return table


def factor_means(
    study: Profile, factors: str | Sequence[str], *, alpha: float = 0.05
) -> pd.DataFrame:
    """The means of one factor's levels, or of several factors' combinations.

    They weigh the other factors' levels equally. A combination that nobody scored is predicted
    from the main effects.

    Returns
    -------
    Index attribute and each factor. `mean`; `se`, which serves for comparing these means;
    `letters` from Tukey's test, where the F test finds that they differ; `note`.
    """
    require_probability(alpha)
    crossed = model(study).factors
    names = list(dict.fromkeys([factors] if isinstance(factors, str) else factors))
    if not crossed or not names:
        raise DataError(
            "Name a factor of a study whose product is two or more columns, "
            "as when it is read with product=['Fat', 'Salt']."
        )
    for name in names:
        require_choice(name, crossed, "factor")
    levels = {name: list(dict.fromkeys(own)) for name, own in crossed.items()}
    shape = [len(own) for own in levels.values()]
    require_within(
        math.prod(shape), MOST_COMBINATIONS, "combinations of the factors", "Use fewer factors."
    )
    grid = dict(zip(levels, np.indices(shape).reshape(len(shape), -1), strict=True))
    rows = product_index({name: levels[name] for name in names})
    row = np.ravel_multi_index([grid[name] for name in names], rows.levshape)
    averaging = _indicators(row).T * len(rows) / len(row)
    main_effects = np.hstack([_indicators(own) for own in grid.values()])
    place = np.ravel_multi_index([group_ids(np.array(own)) for own in crossed.values()], shape)
    found = estimates(study)

    def block(name: str, data: Attribute) -> dict[str, Any]:
        if data.obstacle:
            return {"letters": ""}
        scored = place[data.products]
        filling = main_effects @ np.linalg.pinv(main_effects[scored])
        unknown = ~np.isclose(filling @ main_effects[scored], main_effects).all(axis=1)
        filling[scored] = np.eye(len(scored))
        known = averaging @ unknown == 0
        own = found[name].combined((averaging @ filling)[known])
        letters = np.full(len(rows), "", dtype=object)
        letters[known] = lettered(own, alpha) if own.all_equal().p_value <= alpha else "a"
        return {
            "mean": spread_over(known, own.means),
            "se": spread_over(known, _comparing_se(own)),
            "letters": letters,
            "note": np.where(known, "", "The products that were scored do not settle this mean."),
        }

    return block_per_attribute(study, rows, ["mean", "se", "letters"], block)


def _comparing_se(found: Estimates) -> Array:
    """What each mean adds, on average, to the standard error of a difference from it."""
    n = len(found.means)
    first, second = np.indices((n, n)).reshape(2, -1)
    se = found.differences(first[first != second], second[first != second]).se
    return np.sqrt(np.bincount(first[first != second], se**2, n) / (2 * (n - 1) or np.nan))


def order_effect(study: Profile) -> pd.DataFrame:
    """Did a product's place in the serving order change its score?

    Returns
    -------
    Index attribute. In scale units: `first`, the first position minus the average of the later
    ones; `shift` between the highest and the lowest position; and to compare it with,
    `product_range` between the highest and the lowest product. Then the order's row of `effects`.
    """
    found, reason = {}, "The serving order was not recorded."
    if study.positions is not None:
        try:
            found = fits(study, with_order=True)
        except DataError as too_large:
            reason = str(too_large)

    def row(name: str, data: Attribute) -> tuple[float | str, ...]:
        if name not in found:
            return *[np.nan] * 3, *NO_TEST, data.obstacle or reason
        fitted = found[name]
        positions, contrasts = fitted.positions.means, fitted.order_contrasts
        from_first = contrasts[contrasts[:, 0] != 0] @ positions
        first = -from_first.mean() if len(from_first) else np.nan
        shift = np.ptp(positions) if len(contrasts) else np.nan
        return first, shift, np.ptp(fitted.products.means), *_order_test(fitted)

    return row_per_attribute(study, ["first", "shift", "product_range", *TEST], row)


def _order_test(fitted: Fitted) -> Noted:
    return _noted(fitted.positions.test(fitted.order_contrasts), SAME_ORDER)


def _term_contrasts(levels: Mapping[str, NDArray[np.str_]]) -> list[Array]:
    """What each term adds, among the product means, to every term that does not contain it."""
    columns = {
        frozenset(term): _indicators(group_ids(*(levels[name] for name in term)))
        for term in factor_sets(levels)
    }
    contrasts = []
    for term, own in columns.items():
        others = [columns[other] for other in columns if not term <= other]
        explained = orth(np.hstack([np.ones((len(own), 1)), *others]))
        directions, lengths, _ = np.linalg.svd(own - explained @ explained.T @ own, False)
        contrasts.append(directions[:, lengths > 1e-9].T)
    return contrasts


def _noted(test: FTest, reason: str) -> Noted:
    return *test, reason if np.isnan(test.p_value) else ""


def _indicators(levels: Codes) -> Array:
    return (levels[:, None] == np.arange(levels.max() + 1)).astype(float)
