"""Intervals and p-values for contrasts of the products, on the d-prime scale."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import null_space
from scipy.special import ndtri, stdtr, stdtrit

from ..parallel import progress
from ..study import Array
from .models import MODELS, START_SD, Models
from .optimiser import ROUGH, Optimum, maximise
from .thurstone import SCALE

INTERVALS = ("adjusted", "wald", "profile")
FARTHEST = 30  # a profile limit beyond this probit is infinite


@dataclass(frozen=True, eq=False)
class Inference:
    """What one fitted model says about contrasts: matrices with a column for each product."""

    models: Models
    model: str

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
        effects[self.models.counts.finite] = self.optimum.theta[:-2]
        return effects if self.usable else effects * np.nan

    @cached_property
    def covariance(self) -> Array:
        """The inverse of the full observed information; 0 for what is fixed or infinite."""
        covariance = np.zeros((len(self.effects) + 2,) * 2)
        if self.usable:
            sds = self.optimum.theta[-2:] != 0
            free = np.append(self.models.counts.finite, sds)
            fitted = np.append(np.ones(len(self.optimum.theta) - 2, dtype=bool), sds)
            information = -self.optimum.hessian[np.ix_(fitted, fitted)]
            covariance[np.ix_(free, free)] = np.linalg.inv(information)
        return covariance

    @cached_property
    def df(self) -> float:
        """Satterthwaite's degrees of freedom for a product, where they are fewest.

        With k answers a cell, at most 1 − 1/k of a product's variance is more than binomial.
        That share is estimated from the assessors; the rest is known.
        """
        counts = self.models.counts
        if self.model == "glm" or counts.trials.max() < 2:
            return np.inf
        return (counts.panel - 1) / (1 - counts.trials.sum() / (counts.trials**2).sum()) ** 2

    def estimates(self, contrasts: Array) -> Array:
        with np.errstate(invalid="ignore"):
            return SCALE * np.where(contrasts != 0, contrasts * self.effects, 0).sum(axis=1)

    def errors(self, contrasts: Array) -> Array:
        variance = (contrasts @ self.covariance[:-2, :-2] * contrasts).sum(axis=1)
        return np.where(np.isfinite(self.estimates(contrasts)), SCALE * np.sqrt(variance), np.nan)

    def limits(self, contrasts: Array, level: float, kind: str) -> Array:
        """Lower and upper limits, a row for each contrast. Infinite estimates are profiled.

        The kind "strict" is "adjusted", with those profiles cut where `p_values` would cut them.
        """
        estimates, z = self.estimates(contrasts), ndtri((1 + level) / 2)
        if kind == "strict":
            z = np.sqrt(2 * np.log(2 / (1 - level)))
        if kind in ("adjusted", "strict"):
            reach = self._fieller(contrasts, stdtrit(self.df, (1 + level) / 2))
        else:
            reach = z * self.errors(contrasts)[:, None] * [-1, 1]
        limits = estimates[:, None] + reach
        profiled = ~np.isnan(estimates) if kind == "profile" else np.isinf(estimates)
        for row in progress(np.flatnonzero(profiled), "Profile intervals"):
            limits[row] = [_Profile(self, contrasts[row]).limit(side, z) for side in (-1, 1)]
        return limits

    def p_values(self, contrasts: Array) -> Array:
        """Two-sided p-values for a contrast of 0: the counterpart of the adjusted interval."""
        estimates = self.estimates(contrasts)
        variance, together, spread = self._moments(contrasts)
        with np.errstate(invalid="ignore"):
            error = np.sqrt(variance - 2 * estimates * together + estimates**2 * spread)
            p_values = 2 * stdtr(self.df, -np.abs(estimates) / error)
        for row in np.flatnonzero(np.isinf(estimates)):
            # No outcome is more extreme than a clean sweep, so its tail area is its own
            # probability, which is the likelihood ratio. The χ² law is far too bold here.
            at_zero = _Profile(self, contrasts[row]).at(0)
            p_values[row] = min(2 * np.exp(at_zero.loglik - self.optimum.loglik), 1)
        return p_values

    def _moments(self, contrasts: Array) -> tuple[Array, Array, Array]:
        """The variance of each contrast, its covariance with log S, and the variance of log S.

        S = √(1 + the random effects' variances) stretches every probit.
        """
        sds = self.optimum.theta[-2:]
        slope = sds / (1 + sds @ sds)
        together = SCALE * contrasts @ self.covariance[:-2, -2:] @ slope
        return self.errors(contrasts) ** 2, together, slope @ self.covariance[-2:, -2:] @ slope

    def _fieller(self, contrasts: Array, quantile: float) -> Array:
        """How far from its estimate a value v passes the Wald test of (contrast − v) / S = 0.

        Doubt about S makes it unclear how large an effect is, but not which sign it has.
        """
        variance, together, spread = (quantile**2 * m for m in self._moments(contrasts))
        with np.errstate(invalid="ignore", divide="ignore"):
            root = np.sqrt(together**2 + (1 - spread) * variance)
            sides = np.column_stack([root + together, root - together])
            return variance[:, None] / np.where(sides > 0, sides, 0) * [-1, 1]


class _Profile:
    """The greatest log-likelihood as a function of one contrast, on the probit scale."""

    def __init__(self, inference: Inference, contrast: Array) -> None:
        models, self.best = inference.models, inference.optimum
        self.estimate = inference.estimates(contrast[None])[0] / SCALE
        self.error = inference.errors(contrast[None])[0] / SCALE
        kept = models.counts.finite | (contrast != 0)
        self.objective = models.objective(models.counts.only(kept))
        self.contrast = np.append(contrast[kept], [0, 0])
        self.free_sds = np.arange(2) < MODELS.index(inference.model)
        fixed = np.eye(len(self.contrast))[-2:][~self.free_sds]
        self.directions = null_space(np.vstack([self.contrast, fixed]))
        self.directions[-2:][~self.free_sds] = 0
        effects = np.nan_to_num(inference.effects[kept], posinf=2, neginf=-2)
        self.theta = np.append(effects, self.best.theta[-2:])

    def at(self, value: float) -> Optimum:
        start = self.theta + self.contrast * (
            (value - self.contrast @ self.theta) / (self.contrast @ self.contrast)
        )
        start[-2:] = np.clip(np.abs(start[-2:]), START_SD / 5, 4) * self.free_sds
        found = maximise(self.objective, start, self.directions, ROUGH)
        self.theta = found.theta
        return found

    def limit(self, side: int, z: float) -> float:
        """The d-prime on this side where the root of the likelihood ratio reaches `z`."""
        if self.estimate == side * np.inf:
            return self.estimate
        # Distances run outwards, whichever the side.
        inside, outside = side * self.estimate, np.inf
        here = inside + z * self.error if np.isfinite(inside) else side * self.contrast @ self.theta
        for _ in range(60):
            found = self.at(side * here)
            root = np.sqrt(max(2 * (self.best.loglik - found.loglik), 1e-12))
            slope = abs(found.gradient @ self.contrast) / (self.contrast @ self.contrast) / root
            step = np.clip((z - root) / max(slope, 1e-9), -2, 2)
            inside, outside = (here, outside) if root < z else (inside, here)
            if abs(step) < 1e-4 or outside - inside < 1e-4 or abs(here) > FARTHEST:
                break
            here = here + step if inside < here + step < outside else (inside + outside) / 2
        if abs(step) < 1e-4 and found.status == "converged":
            return float(SCALE * side * (here + step))
        return side * np.inf  # the likelihood levels off first, as an SD grows without end
