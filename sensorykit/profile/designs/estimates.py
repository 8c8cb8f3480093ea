"""Estimated means with what is known of their error, from which every comparison is made."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.linalg import helmert, orth
from scipy.special import fdtrc

from ...common.arrays import Array, Codes, Mask


class FTest(NamedTuple):
    f: float
    df: float
    df_denominator: float
    p_value: float


NO_TEST = FTest(np.nan, np.nan, np.nan, np.nan)


class Differences(NamedTuple):
    """`se` and `df` are NaN where a difference is confounded with that between two sessions."""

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
        `uncertainty` between such groups: NaN where they are confounded with their sessions.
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

        def variance_of(matrix: Array) -> Array:
            both = matrix[..., first, first] + matrix[..., second, second]
            return both - 2 * matrix[..., first, second]

        between = variance_of(self.groups @ self.groups.T) > 1e-9
        return self._with_errors(self.means[first] - self.means[second], variance_of, between)

    def contrasts(self, weights: Array) -> Differences:
        """The weighted sum of the means for each row of `weights`, which adds up to 0."""

        def variance_of(matrix: Array) -> Array:
            return np.asarray((weights @ matrix * weights).sum(axis=-1))

        between = np.abs(weights @ self.groups).sum(axis=1) > 1e-8 * np.abs(weights).sum(axis=1)
        return self._with_errors(weights @ self.means, variance_of, between)

    def _with_errors(
        self, size: Array, variance_of: Callable[[Array], Array], between_groups: Mask
    ) -> Differences:
        variance, slopes = variance_of(self.covariance), variance_of(self.slopes)
        df = np.where(
            between_groups,
            _satterthwaite(variance, slopes, self.uncertainty_between),
            _satterthwaite(variance, slopes, self.uncertainty),
        )
        se = np.sqrt(np.maximum(variance, variance_of(self.least_covariance)))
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
        the sessions. So the two sets are tested separately, and divide the level by their number.
        The F returned is that of the set that decides.
        """
        directions, lengths, _ = np.linalg.svd(contrasts @ self.groups)
        n_between = np.count_nonzero(lengths > 1e-9)
        sets = [
            (directions[:, n_between:].T @ contrasts, self.uncertainty),
            (directions[:, :n_between].T @ contrasts, self.uncertainty_between),
        ]
        tests = [
            self.combined(part)._all_zero(uncertainty)
            for part, uncertainty in sets
            if len(part) and np.isfinite(uncertainty).all()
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
        # Where no error may be pooled, p allows for contrasts that vary more, and unequally.
        whitening = directions / np.sqrt(variances)
        unpooled = whitening.T @ self.least_covariance @ whitening
        excess, epsilon = max(np.mean(np.diag(unpooled)), 1), sphericity(unpooled)
        return FTest(f, len(each), df, fdtrc(epsilon * len(each), epsilon * df, f / excess))


def sphericity(covariance: Array) -> float:
    """Box's ε, by which Greenhouse and Geisser multiply both df of an F test.

    It is 1 where orthonormal contrasts with this covariance vary equally, and 1 / their number
    where only one of them varies.

    >>> sphericity(np.eye(4)), sphericity(np.diag([3.0, 0, 0, 0]))
    (1.0, 0.25)
    """
    squares = float((covariance**2).sum())
    return float(np.trace(covariance) ** 2 / (len(covariance) * squares)) if squares else 1.0


def _satterthwaite(variance: Array, slopes: Array, uncertainty: Array) -> Array:
    scatter = (uncertainty @ slopes * slopes).sum(axis=0)
    with np.errstate(divide="ignore"):
        return np.clip(2 * variance**2 / np.maximum(scatter, 0), 1, 1e9).round(8)
