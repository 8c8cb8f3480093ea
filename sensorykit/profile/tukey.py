"""The studentised range, for thousands of product pairs at once.

`scipy.stats.studentized_range` integrates afresh for every value, at some ten milliseconds each.
Here the range of standard normals is tabulated once, and then averaged over the estimated SD.
"""

from functools import lru_cache

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.optimize import brentq
from scipy.special import chdtri, log_ndtr

from ..study import Array

_WIDEST = 40.0


def p_value(q: Array, groups: int, df: float) -> Array:
    """The chance that the studentised range of `groups` means on `df` is at least q."""
    least, most = np.log(chdtri(df, [1 - 1e-15, 1e-15]) / df) / 2
    log_sd = np.linspace(least, most, 300)
    weights = np.exp(df * (log_sd - np.expm1(2 * log_sd) / 2))
    ranges = np.minimum(np.multiply.outer(q, np.exp(log_sd)), _WIDEST)
    return np.minimum(np.exp(_log_range_tail(groups)(ranges)) @ weights / weights.sum(), 1)


@lru_cache(maxsize=256)
def critical(alpha: float, groups: int, df: float) -> float:
    return float(brentq(lambda q: p_value(q, groups, df) - alpha, 0, 1e12, maxiter=200))


@lru_cache(maxsize=16)
def _log_range_tail(groups: int) -> CubicSpline:
    """log P(range ≥ w): the largest value is z, and not all the others lie within w of it."""
    width, z = np.linspace(0, _WIDEST, 801), np.linspace(-9, 30, 391)
    one_outside = np.exp(log_ndtr(z - width[:, None]) - log_ndtr(z))
    with np.errstate(divide="ignore"):
        any_outside = -np.expm1((groups - 1) * np.log1p(-one_outside))
    largest = np.exp((groups - 1) * log_ndtr(z) - z**2 / 2)
    return CubicSpline(width, np.log(any_outside @ largest / largest.sum()))
