"""Intervals and p-values for contrasts of the products, on the d-prime scale."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.special import ndtri, stdtr, stdtrit

from ..common.arrays import Array, Mask
from ..common.parallel import progress
from .models import Models
from .optimiser import Optimum
from .parameters import EFFECTS, SCALE, SDS, in_model, packed
from .profile_likelihood import PairProfile, ProfileLikelihood, SweepProfile

INTERVALS = ("adjusted", "wald", "profile")
FEW_PAIRS = 12  # with more pairs than this, an infinite product's pairs share one profile


@dataclass(frozen=True, eq=False)
class Inference:
    """What one fitted model says about contrasts: matrices with a column for each product."""

    models: Models
    model: str
    _sweeps: dict[int, SweepProfile] = field(default_factory=dict, init=False)

    @property
    def optimum(self) -> Optimum:
        return self.models.optimum(self.model)

    @cached_property
    def usable(self) -> bool:
        return self.optimum.status == "converged"

    @cached_property
    def effects(self) -> Array:
        """Every product's effect as a probit, infinite ones included."""
        effects = self.models.counts.probits.copy()
        effects[self.models.counts.finite] = self.optimum.theta[EFFECTS]
        return effects if self.usable else effects * np.nan

    @cached_property
    def covariance(self) -> Array:
        """The inverse of the full observed information; 0 for what is fixed or infinite."""
        covariance = np.diag(packed(np.zeros_like(self.effects)))
        if self.usable and self.models.counts.finite.any():
            fitted = in_model(self.optimum.theta)
            free = np.append(self.models.counts.finite, fitted[EFFECTS.stop :])
            information = -self.optimum.hessian[np.ix_(fitted, fitted)]
            covariance[np.ix_(free, free)] = np.linalg.inv(information)
        return covariance

    @cached_property
    def df(self) -> float:
        """Satterthwaite's degrees of freedom for a product, where they are fewest.

        With k answers a cell, at most 1 − 1/k of a product's variance is more than binomial.
        That part is estimated from the assessors; the rest is known.
        """
        counts = self.models.counts
        if self.model == "glm" or counts.trials.max() < 2:
            return np.inf
        estimated = 1 - counts.trials.sum() / (counts.trials**2).sum()
        return max(counts.panel - counts.subpanels, 1) / estimated**2

    @cached_property
    def inflation(self) -> float:
        """The factor on a standard error where different assessors judge different products.

        Each subpanel's mean is then fitted away, and maximum likelihood understates the SDs.
        """
        counts = self.models.counts
        if self.model == "glm":
            return 1.0
        return float(np.sqrt((counts.panel - 1) / max(counts.panel - counts.subpanels, 1)))

    def estimates(self, contrasts: Array) -> Array:
        with np.errstate(invalid="ignore"):
            return SCALE * np.where(contrasts != 0, contrasts * self.effects, 0).sum(axis=1)

    def errors(self, contrasts: Array) -> Array:
        variance = (contrasts @ self.covariance[EFFECTS, EFFECTS] * contrasts).sum(axis=1)
        return np.where(np.isfinite(self.estimates(contrasts)), SCALE * np.sqrt(variance), np.nan)

    def limits(self, contrasts: Array, level: float, kind: str) -> Array:
        """Lower and upper limits, a row for each contrast.

        An infinite estimate has one finite limit, where the profile likelihood falls to
        (1 − level) / 2 of its top. That inverts `p_values`, and in the GLM it is Clopper and
        Pearson's limit.
        """
        estimates, z = self.estimates(contrasts), ndtri((1 + level) / 2)
        if kind == "adjusted":
            reach = self._fieller(contrasts, self._quantile(level))
        else:
            reach = z * self.errors(contrasts)[:, None] * [-1, 1]
        limits = estimates[:, None] + reach
        roots = np.where(np.isinf(estimates), np.sqrt(2 * np.log(2 / (1 - level))), z)
        profiled = ~np.isnan(estimates) if kind == "profile" else np.isinf(estimates)
        for row, profile in self._profiles(contrasts, profiled):
            limits[row] = [profile.limit(side, roots[row]) for side in (-1, 1)]
        return limits

    def p_values(self, contrasts: Array) -> Array:
        """Two-sided p-values for a contrast of 0: the counterpart of the adjusted interval."""
        estimates = self.estimates(contrasts)
        with np.errstate(invalid="ignore"):
            score = np.abs(estimates) / self._unstretched_errors(contrasts) / self.inflation
        p_values = 2 * stdtr(self.df, -score)
        for row, profile in self._profiles(contrasts, np.isinf(estimates)):
            # No outcome is more extreme than a clean sweep, so its tail area is its own
            # probability, which is the likelihood ratio. The χ² law is anti-conservative here.
            p_values[row] = min(2 * np.exp(-profile.deviance_at_zero() / 2), 1)
        return p_values

    def panel_wide(self, level: float) -> Array:
        """Each product's d-prime over S, which is that of the whole panel's proportions.

        The rows are the estimates and their two limits. Those are half an answer wider than the
        t interval, since counts move in whole steps.
        """
        contrasts, sds = np.eye(len(self.effects)), self.optimum.theta[SDS]
        stretch = np.sqrt(1 + sds @ sds)
        dprimes = self.estimates(contrasts) / stretch
        with np.errstate(invalid="ignore", divide="ignore"):
            density = np.exp(-((dprimes / SCALE) ** 2) / 2) / np.sqrt(2 * np.pi) / SCALE
            reach = self._quantile(level) * self._unstretched_errors(contrasts) / stretch
            reach += 0.5 / self.models.counts.trials.sum(axis=0) / density
            limits = dprimes[:, None] + reach[:, None] * [-1, 1]
        infinite = np.isinf(dprimes)
        limits[infinite] = self.limits(contrasts[infinite], level, "adjusted") / stretch
        return np.vstack([dprimes, limits.T])

    def _quantile(self, level: float) -> float:
        return float(self.inflation * stdtrit(self.df, (1 + level) / 2))

    def _profiles(
        self, contrasts: Array, wanted: Mask
    ) -> Iterator[tuple[int, ProfileLikelihood | PairProfile]]:
        finite = self.models.counts.finite
        for row in progress(np.flatnonzero(wanted).tolist(), "Profile intervals"):
            contrast = contrasts[row]
            infinite, others = (np.flatnonzero(contrast * kind) for kind in (~finite, finite))
            one_of_many = len(infinite) == len(others) == 1 and finite.sum() > FEW_PAIRS
            if one_of_many and self._sweep(infinite[0]).usable:
                yield row, self._sweep(infinite[0]).against(others[0], contrast[infinite[0]])
            else:
                error = self.errors(contrast[None])[0] / SCALE
                yield row, ProfileLikelihood(self.models, self.model, self.effects, contrast, error)

    def _sweep(self, product: int) -> SweepProfile:
        if product not in self._sweeps:
            self._sweeps[product] = SweepProfile(self.models, self.model, self.effects, product)
        return self._sweeps[product]

    def _unstretched_errors(self, contrasts: Array) -> Array:
        """S times the standard error of each contrast over S."""
        estimates = self.estimates(contrasts)
        variance, together, spread = self._moments(contrasts)
        with np.errstate(invalid="ignore"):
            return np.sqrt(variance - 2 * estimates * together + estimates**2 * spread)

    def _moments(self, contrasts: Array) -> tuple[Array, Array, Array]:
        """The variance of each contrast, its covariance with log S, and the variance of log S.

        S = √(1 + the random effects' variances) stretches every probit.
        """
        sds = self.optimum.theta[SDS]
        slope = sds / (1 + sds @ sds)
        together = SCALE * contrasts @ self.covariance[EFFECTS, SDS] @ slope
        return self.errors(contrasts) ** 2, together, slope @ self.covariance[SDS, SDS] @ slope

    def _fieller(self, contrasts: Array, quantile: float) -> Array:
        """How far from its estimate a value v passes the Wald test of (contrast − v) / S = 0.

        Uncertainty about S makes it unclear how large an effect is, but not which sign it has.
        """
        variance, together, spread = (quantile**2 * m for m in self._moments(contrasts))
        with np.errstate(invalid="ignore", divide="ignore"):
            root = np.sqrt(together**2 + (1 - spread) * variance)
            sides = np.column_stack([root + together, root - together])
            return variance[:, None] / np.where(sides > 0, sides, 0) * [-1, 1]
