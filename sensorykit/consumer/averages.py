"""Means over consumers, each of whom counts once however often they were served."""

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from ..common.arrays import Array, Mask
from ..common.multiplicity import holm

FEWEST = 5  # consumers in a group that is tested


def mean_where(values: Array | Mask, counted: Mask, axis: int = -1) -> Array:
    """The mean of the `counted` values along an axis, or NaN where there are none."""
    with np.errstate(invalid="ignore"):
        return np.where(counted, values, 0).sum(axis=axis) / counted.sum(axis=axis)


def per_consumer(scores: Array) -> Array:
    """Consumers × products, from consumers × products × replicates."""
    return mean_where(scores, np.isfinite(scores))


def mean_and_variance(values: Array) -> tuple[Array, Array, Array]:
    """For each column of consumers' values: their mean, its variance, and their number."""
    given = np.isfinite(values)
    mean, n = mean_where(values, given, axis=0), given.sum(axis=0, dtype=float)
    spread = mean_where((values - mean) ** 2, given, axis=0)
    return mean, spread / np.where(n > 1, n - 1, np.nan), n


def t_test(estimate: Array, se: Array, df: Array, alpha: float) -> dict[str, Array]:
    """The limits and the two-sided p-value of each estimate."""
    half_width = -stdtrit(df, alpha / 2) * se
    with np.errstate(divide="ignore", invalid="ignore"):
        p_value = 2 * stdtr(df, -np.abs(estimate / se))
    return {"lower": estimate - half_width, "upper": estimate + half_width, "p_value": p_value}


def paired_test(differences: Array, alpha: float) -> dict[str, Array]:
    """A paired t test of each column of consumers' differences."""
    mean, variance, n = mean_and_variance(differences)
    test = t_test(mean, np.sqrt(variance), np.where(n >= FEWEST, n - 1, np.nan), alpha)
    # A few consumers who all answer alike have no variance, and yet may do so by chance.
    all_alike = 0.5 ** (np.count_nonzero(np.nan_to_num(differences), axis=0) - 1.0)
    return {
        "difference": mean,
        **test,
        "p_value": np.maximum(test["p_value"], all_alike).clip(0, 1),
    }


def adjusted_within_products(table: pd.DataFrame) -> pd.DataFrame:
    """The table with Holm's adjustment over each product's p-values."""
    by_product = table["p_value"].groupby(level="product", sort=False)
    return table.assign(p_adjusted=by_product.transform(holm))
