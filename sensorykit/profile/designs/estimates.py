"""Estimated means with what is known of their error, from which every comparison is made."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.linalg import helmert, orth
from scipy.special import fdtrc

from ...common.arrays import Array, Codes
from ..cells import TINY, Attribute


class FTest(NamedTuple):
    f: float
    df: float
    df_denominator: float
    p_value: float


NO_TEST = FTest(np.nan, np.nan, np.nan, np.nan)


class Differences(NamedTuple):
    """`se` and `df` are NaN where a difference cannot be told from that between two days."""

    size: Array
    se: Array
    df: Array


@dataclass(frozen=True)
class Estimates:
    """Means, usually of the products that were scored.

    Attributes
    ----------
    covariance, least_covariance
        A difference takes the larger of the variances that these two give it.
    printed_covariance
        Its diagonal is the square of the standard error that stands beside each mean.
    slopes, uncertainty
        For Satterthwaite's df: how `covariance` depends on each estimated variance, and the
        covariance of those.
    groups, uncertainty_between
        Means × groups of products that always share a session, and what takes the place of
        `uncertainty` between such groups: NaN where they cannot be told from their days.
    """

    means: Array
    covariance: Array
    least_covariance: Array
    printed_covariance: Array
    slopes: Array
    uncertainty: Array
    groups: Array
    uncertainty_between: Array

    @classmethod
    def on_df(cls, means: Array, covariance: Array, printed: Array, df: float) -> "Estimates":
        """Where the covariance is a multiple of one mean square."""
        uncertainty = np.array([[2 / df]])
        return cls(
            means=means,
            covariance=covariance,
            least_covariance=np.zeros_like(covariance),
            printed_covariance=printed,
            slopes=covariance[None],
            uncertainty=uncertainty,
            groups=np.ones((len(means), 1)),
            uncertainty_between=uncertainty,
        )

    @property
    def se(self) -> Array:
        return np.sqrt(np.maximum(np.diag(self.printed_covariance), 0))

    def combined(self, weights: Array) -> "Estimates":
        """The estimates of `weights @ means`."""
        matrices = ("covariance", "least_covariance", "printed_covariance", "slopes")
        return replace(
            self,
            means=weights @ self.means,
            groups=weights @ self.groups,
            **{name: weights @ getattr(self, name) @ weights.T for name in matrices},
        )

    def differences(self, first: Codes, second: Codes) -> Differences:
        """Each of the `first` means minus its partner among the `second`."""

        def of_difference(matrix: Array) -> Array:
            own = matrix[..., first, first] + matrix[..., second, second]
            return own - 2 * matrix[..., first, second]

        variance, slopes = of_difference(self.covariance), of_difference(self.slopes)
        df = np.where(
            of_difference(self.groups @ self.groups.T) > 1e-9,
            _satterthwaite(variance, slopes, self.uncertainty_between),
            _satterthwaite(variance, slopes, self.uncertainty),
        )
        se = np.sqrt(np.maximum(variance, of_difference(self.least_covariance)))
        size = self.means[first] - self.means[second]
        return Differences(size, np.where(np.isnan(df), np.nan, se), df)

    def all_equal(self) -> FTest:
        """The F test that all the means are the same."""
        if len(self.means) < 2:
            return NO_TEST
        # A mean that was predicted from the others adds no contrast of its own.
        contrasts = helmert(len(self.means))
        return self.test(orth(contrasts @ self.covariance @ contrasts.T, 1e-10).T @ contrasts)

    def test(self, contrasts: Array) -> FTest:
        """The F test that these independent contrasts are all 0.

        One F over contrasts within and between groups of products would sink to the few df of
        the sessions. So the two sets are tested apart, and share the level by their number.
        The F returned is that of the set that decides.
        """
        directions, lengths, _ = np.linalg.svd(contrasts @ self.groups)
        n_between = np.count_nonzero(lengths > 1e-9)
        sets = [
            (directions[:, n_between:].T @ contrasts, self.uncertainty),
            (directions[:, :n_between].T @ contrasts, self.uncertainty_between),
        ]
        tests = [
            self.combined(own)._all_zero(uncertainty)
            for own, uncertainty in sets
            if len(own) and np.isfinite(uncertainty).all()
        ]
        total = sum(test.df for test in tests)
        shared = [test._replace(p_value=min(test.p_value * total / test.df, 1.0)) for test in tests]
        return min(shared, key=lambda test: test.p_value, default=NO_TEST)

    def _all_zero(self, uncertainty: Array) -> FTest:
        """F is the mean of independent t², and its df match their mean (Fai and Cornelius)."""
        variances, directions = np.linalg.eigh(self.covariance)
        f = np.mean((self.means @ directions) ** 2 / variances)
        slopes = (self.slopes @ directions * directions).sum(axis=1)
        each = _satterthwaite(variances, slopes, uncertainty)
        has_mean = each.min() > 2
        df = 2 + 1 / np.mean(1 / (each - 2)) if has_mean else min(each.mean(), 2)
        return FTest(f, len(each), df, fdtrc(len(each), df, f))


def _satterthwaite(variance: Array, slopes: Array, uncertainty: Array) -> Array:
    scatter = (uncertainty @ slopes * slopes).sum(axis=0)
    with np.errstate(divide="ignore"):
        return np.clip(2 * variance**2 / np.maximum(scatter, 0), 1, 1e9).round(8)


def least_squares(data: Attribute) -> Estimates:
    """From the cell means, with the interaction as their error."""
    design = data.design
    # A mean is the average of the assessors' averages, plus a contrast of product effects.
    contrasts = np.eye(design.n_products) - (design.tasted.T / design.n_cells).mean(axis=1)
    covariance = contrasts @ design.covariance @ contrasts.T
    covariance += (1 / design.n_cells).mean() / design.n_assessors
    # Kept above rounding, so that equal means never differ.
    covariance *= max(data.variance, TINY * data.unit**2)
    return Estimates.on_df(data.means, covariance, covariance, design.df_interaction)


def shares(data: Attribute) -> Estimates:
    """For ticks, which vary far more at a share of a half than near none or all.

    Each pair of products is judged by its own disagreements, as in McNemar's test. One imagined
    tick for each product keeps a handful of ticks, or a unanimous panel, from looking certain.
    """
    design, covariance = data.design, unpooled_covariance(data)
    imagined = np.diag(1 / design.counts.sum(axis=0) ** 2)
    df = max(1 / np.mean(1 / design.tasted.sum(axis=0)) - 1, 1)
    return Estimates.on_df(data.means, covariance + imagined, covariance, df)


def unpooled_covariance(data: Attribute) -> Array:
    """Of the least-squares means, from how assessors scatter on each product by itself."""
    design = data.design
    residuals = data.cells.centred[0] * data.unit - design.centre(design.tasted * data.effects)
    residuals *= np.sqrt((design.n_cells - 1).sum() / design.df_interaction)
    levels = (data.levels - data.levels.mean()) / np.sqrt(design.n_assessors - 1)
    influence = residuals @ design.covariance + levels[:, None] / np.sqrt(design.n_assessors)
    return np.asarray(influence.T @ influence)
