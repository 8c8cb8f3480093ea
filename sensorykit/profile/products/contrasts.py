"""A planned comparison: any weighted sum of the product means whose weights add up to 0."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from ...common.arrays import Array
from ...errors import DataError, require_choice, require_probability
from ...study import Profile
from ..cells import Attribute
from ..designs.product_means import estimates
from ..results import NOT_ALL_SCORED, OTHER_DAYS, analysis, row_per_attribute

COLUMNS = ("estimate", "se", "df", "lower", "upper", "p_value")


@analysis
def contrast(study: Profile, weights: Mapping[Any, float], *, alpha: float = 0.05) -> pd.DataFrame:
    """Test a planned contrast of the products, such as a trend or one product against two others.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test, from `sk.read`.
    weights : dict
        Each product's weight. They must add up to 0, and a product that is not listed has none.
    alpha : float
        One minus the level of the confidence interval.

    Returns
    -------
    pandas.DataFrame
        Index attribute. `estimate`, the weighted sum of the product means; its `se` and `df`; the
        confidence limits `lower` and `upper`; the two-sided `p_value`, which is NaN where no test
        was made; `note`, the reason for that.

    See Also
    --------
    pairwise, against_control : Families of differences, adjusted for multiple comparisons.

    Notes
    -----
    The estimate comes from the model of `verdicts`, as in emmeans. Its standard error is the
    model's, or that of the assessors' own contrasts if that is larger, as it is where they use
    different ranges of the scale. The df are then at most one less than the number of assessors.
    The test does not wait for a significant verdict, and is not adjusted for multiple comparisons,
    so choose the contrast before you look at the means.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(12, ["A", "B", "C"], attributes=["Sweet"], effects=[2, 0, 0])
    >>> table = sk.profile.contrast(study, {"A": 1, "B": -0.5, "C": -0.5})
    >>> bool(table.loc["Sweet", "lower"] > 0)
    True
    """
    require_probability(alpha)
    vector = _checked(weights, study)
    estimated = estimates(study, unpooled="always")

    def row(name: str, data: Attribute) -> tuple[float | str, ...]:
        if data.untested or vector[~data.products].any():
            return *[np.nan] * len(COLUMNS), data.untested or NOT_ALL_SCORED
        used = vector[data.products]
        size, se, df = (column[0] for column in estimated[name].contrasts(used[None]))
        if (
            used @ estimated[name].least_covariance @ used
            > used @ estimated[name].covariance @ used
        ):
            assessors = int((data.design.tasted[:, used != 0].sum(axis=1) > 1).sum())
            df = np.minimum(df, max(assessors - 1, 1))
        margin = stdtrit(df, 1 - alpha / 2) * se
        p = 2 * stdtr(df, -abs(size / se))
        return size, se, df, size - margin, size + margin, p, OTHER_DAYS if np.isnan(p) else ""

    return row_per_attribute(study, COLUMNS, row)


def _checked(weights: Mapping[Any, float], study: Profile) -> Array:
    """A weight for each of the study's products."""
    example = dict(zip(study.products, (1, -1), strict=False))
    if not isinstance(weights, Mapping | pd.Series):
        raise DataError(f"Give each product of the contrast a weight, as in {example}.")
    vector = np.zeros(len(study.products))
    for label, weight in weights.items():
        if not isinstance(weight, Real) or not np.isfinite(float(weight)):
            raise DataError(f"The weight of product {label} must be a number; got {weight!r}.")
        vector[study.products.index(require_choice(label, study.products, "product"))] += weight
    if not vector.any():
        raise DataError(f"Give at least two products a weight other than 0, as in {example}.")
    if abs(vector.sum()) > 1e-9 * np.abs(vector).sum():
        raise DataError(
            f"The weights of a contrast must add up to 0, and these add up to {vector.sum():g}. "
            "Write a third as 1 / 3, and for a trend subtract the mean of the weights from each."
        )
    return vector
