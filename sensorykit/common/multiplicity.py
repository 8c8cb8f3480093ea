"""Adjusting p-values for the number of tests. Missing ones stay missing and are not counted."""

from functools import lru_cache

import numpy as np
import pandas as pd
from numpy.polynomial import Chebyshev
from numpy.typing import ArrayLike
from scipy.interpolate import CubicSpline
from scipy.special import chdtri, log_ndtr, ndtr, stdtr, stdtrit

from .arrays import Array

# Normal statistics at which a family is tabulated, and the values of what they have in common.
_STATISTICS = np.linspace(0, 10, 201)
_COMMON = np.linspace(-9, 14, 185)
_AS_GOOD_AS_NORMAL = 1e9  # degrees of freedom
_NODES = 24  # at which critical values are solved for, where there are many different df


def holm(p_values: ArrayLike) -> Array:
    """Holm's adjustment, which bounds the chance of even one false finding.

    >>> holm([0.01, 0.04, 0.03]).tolist()
    [0.03, 0.06, 0.06]
    """
    adjusted = np.array(p_values, dtype=float)
    order = np.argsort(adjusted, axis=None)[: np.isfinite(adjusted).sum()]
    scaled = adjusted.flat[order] * np.arange(len(order), 0, -1)
    adjusted.flat[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return adjusted


def false_discovery(p_values: ArrayLike) -> Array:
    """Benjamini and Hochberg's adjustment, which bounds the proportion of findings that are false.

    >>> false_discovery([0.01, 0.04, 0.03]).tolist()
    [0.03, 0.04, 0.04]
    """
    from scipy.stats import false_discovery_control  # slow to load

    adjusted = np.array(p_values, dtype=float)
    tested = np.isfinite(adjusted)
    adjusted[tested] = false_discovery_control(adjusted[tested])
    return adjusted


def over_attributes(p_values: pd.Series) -> pd.Series:
    """For each product, pair or term in the index, `false_discovery` over its attributes.

    A product that equals the control has a chance to look different on every attribute. This
    bounds the chance that it is said to differ anywhere.
    """
    others = [level for level in p_values.index.names if level != "attribute"]
    return p_values.groupby(level=others, sort=False).transform(false_discovery)


class Family:
    """The largest of several t statistics, for thousands of comparisons at once.

    SciPy integrates afresh for every value, at some ten milliseconds each. Here the chance that
    the largest normal statistic passes a value is tabulated once, and then averaged over the
    estimated SD. The table holds that chance as a multiple of one test's, which changes gently.
    """

    def __init__(self, statistics: Array, tail: Array) -> None:
        self._multiple = CubicSpline(statistics, tail / (2 * ndtr(-statistics)))

    def p_value(self, t: ArrayLike, df: ArrayLike = np.inf) -> Array:
        """The chance that the largest |t| of the family is at least this one."""
        t, df = np.abs(t), np.minimum(df, _AS_GOOD_AS_NORMAL)
        return np.minimum(2 * stdtr(df, -t) * self._tests_worth(t, df), 1)

    def critical(self, alpha: float, df: ArrayLike = np.inf) -> Array:
        """The |t| whose p-value is `alpha`."""
        distinct, places = np.unique(np.minimum(df, _AS_GOOD_AS_NORMAL), return_inverse=True)
        known = distinct[np.isfinite(distinct)]
        if len(known) <= 2 * _NODES:
            return np.asarray(self._solved(alpha, distinct)[places])
        # In a mixed model each pair has df of its own. The log of t is nearly straight in 1 / df.
        curve = Chebyshev.interpolate(
            lambda inverse: np.log(self._solved(alpha, 1 / inverse)), _NODES, 1 / known[[-1, 0]]
        )
        return np.asarray(np.exp(curve(1 / distinct))[places])

    def _solved(self, alpha: float, df: Array) -> Array:
        t = -stdtrit(df, alpha / 2)
        for _ in range(200):
            before = t
            t = -stdtrit(df, alpha / 2 / self._tests_worth(t, df))
            if not (np.abs(t - before) > 1e-8 * t).any():
                break
        return np.asarray(t)

    def _tests_worth(self, t: Array, df: Array) -> Array:
        """How many times likelier the family is to pass t than a single test."""
        t, df = np.minimum(t, 1e100)[..., None], np.asarray(df)[..., None]
        # Where the estimated SD lies, given that a test has passed t.
        variance = np.log(chdtri(df + 1, [1 - 1e-10, 1e-10]) / (df + t**2))
        steps = np.linspace(0, 1, 200 if (df < 8).any() else 50)
        log_sd = (variance[..., :1] + steps * np.diff(variance)) / 2
        normal = t * np.exp(log_sd)
        log_weights = df * (log_sd - np.expm1(2 * log_sd) / 2) + log_ndtr(-normal)
        weights = np.exp(log_weights - log_weights.max(axis=-1, keepdims=True))
        multiples = self._multiple(np.minimum(normal, _STATISTICS[-1]))
        return np.asarray((weights * multiples).sum(axis=-1) / weights.sum(axis=-1))


@lru_cache(maxsize=16)
def tukey(groups: int) -> Family:
    """Every pair of `groups` means.

    >>> tukey(2).critical(0.05).round(2).item(), tukey(4).critical(0.05, df=12).round(2).item()
    (1.96, 2.97)
    """
    # The largest mean is at z, and not all the others lie within the range of it.
    z, ranges = _COMMON, np.sqrt(2) * _STATISTICS[:, None]
    one_outside = np.exp(log_ndtr(z - ranges) - log_ndtr(z))
    with np.errstate(divide="ignore"):
        any_outside = -np.expm1((groups - 1) * np.log1p(-one_outside))
    largest = np.exp((groups - 1) * log_ndtr(z) - z**2 / 2)
    return Family(_STATISTICS, any_outside @ largest / largest.sum())


def dunnett(covariance: Array) -> Family:
    """Differences from one control, given their covariance.

    Each is taken as a multiple of one common part plus an independent part (Hsu 1992). That is
    exact where the means are independent or equally correlated, and close otherwise.
    """
    sd = np.sqrt(np.diag(covariance))
    correlation = covariance / np.outer(sd, sd)
    np.fill_diagonal(correlation, 0)
    loadings = np.full(len(sd), np.sqrt(0.5))
    for _ in range(30):
        others = np.maximum(loadings @ loadings - loadings**2, 1e-12)
        before = loadings
        loadings = (loadings + correlation @ loadings / others) / 2
        loadings = loadings.clip(0, 0.99)
        if (np.abs(loadings - before) < 1e-4).all():
            break
    return _dunnett(tuple(np.sort(loadings**2).round(3)))


@lru_cache(maxsize=16)
def _dunnett(common: tuple[float, ...]) -> Family:
    z, limits = _COMMON[_COMMON >= 0], _STATISTICS[::4, None]
    log_inside = np.zeros((len(limits), len(z)))
    for part, count in zip(*np.unique(common, return_counts=True), strict=True):
        loading, rest = np.sqrt([part, 1 - part])
        outside = ndtr((loading * z - limits) / rest) + ndtr((-loading * z - limits) / rest)
        with np.errstate(divide="ignore"):
            log_inside += count * np.log1p(-np.minimum(outside, 1))
    density = np.exp(-(z**2) / 2) * np.where(z > 0, 2, 1)
    return Family(limits[:, 0], -np.expm1(log_inside) @ density / density.sum())
