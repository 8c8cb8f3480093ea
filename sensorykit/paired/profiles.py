"""Profile likelihoods, which also give a limit and a test where an estimate is infinite."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import null_space

from ..study import Array
from .models import MODELS, START_SD, Models
from .optimiser import ROUGH, Optimum, maximise
from .parameters import EFFECTS, SCALE, SDS, THRESHOLD, in_model, packed

FARTHEST = 30  # a limit beyond this probit is infinite
ROOTS = (0.3, 1.5, 3, 4.5, 6.5)  # of the deviance: where a `Path` aims its points


class Profile:
    """The greatest log-likelihood as a function of one contrast, on the probit scale."""

    def __init__(
        self, models: Models, model: str, effects: Array, contrast: Array, error: float = np.nan
    ) -> None:
        self.best, self.error = models.optimum(model), error
        self.estimate = contrast[contrast != 0] @ effects[contrast != 0]
        # A product with an infinite effect is fitted perfectly, unless it has ties to explain.
        self.kept = models.counts.finite | models.counts.ties.any(axis=0) | (contrast != 0)
        self.objective = models.objective(models.counts.only(self.kept))
        self.contrast = packed(contrast[self.kept])
        self.free_sds = np.arange(2) < MODELS.index(model)
        threshold = self.best.theta[THRESHOLD]
        self.theta = packed(
            np.nan_to_num(effects[self.kept], posinf=2, neginf=-2),
            self.best.theta[SDS],
            threshold if np.isfinite(threshold) else 1,
        )
        free = in_model(packed(self.theta[EFFECTS], self.free_sds, threshold))
        self.directions = np.eye(len(free))[:, free] @ null_space(self.contrast[None, free])

    def at(self, value: float, tolerance: float = ROUGH) -> Optimum:
        start = self.theta + self.contrast * (
            (value - self.contrast @ self.theta) / (self.contrast @ self.contrast)
        )
        start[SDS] = np.clip(np.abs(start[SDS]), START_SD / 5, 4) * self.free_sds
        found = maximise(self.objective, start, self.directions, tolerance)
        self.theta = found.theta
        return found

    def root(self, found: Optimum) -> tuple[float, float]:
        """The square root of the deviance at a point of the profile, and how steep it is."""
        root = np.sqrt(max(2 * (self.best.loglik - found.loglik), 1e-12))
        slope = abs(found.gradient @ self.contrast) / (self.contrast @ self.contrast) / root
        return root, max(slope, 1e-9)

    def deviance_at_zero(self) -> float:
        return 2 * (self.best.loglik - self.at(0).loglik)

    def limit(self, side: int, z: float) -> float:
        """The d-prime on this side where the root of the deviance reaches `z`."""
        if self.estimate == side * np.inf:
            return float(self.estimate)
        # Distances run outwards, whichever the side.
        inside, outside = side * self.estimate, np.inf
        here = inside + z * self.error if np.isfinite(inside) else side * self.contrast @ self.theta
        for _ in range(60):
            found = self.at(side * here)
            root, slope = self.root(found)
            step = np.clip((z - root) / slope, -2, 2)
            inside, outside = (here, outside) if root < z else (inside, here)
            if abs(step) < 1e-4 or outside - inside < 1e-4 or abs(here) > FARTHEST:
                break
            here = here + step if inside < here + step < outside else (inside + outside) / 2
        if abs(step) < 1e-4 and found.status == "converged":
            return float(SCALE * side * (here + step))
        return side * np.inf  # the likelihood levels off first, as an SD grows without end


@dataclass(frozen=True)
class PairProfile:
    """An infinite product against a finite one, signed so that the estimate is +inf.

    At each point of the first's `Path`, the second's effect is taken as normal, as it is in any
    pair of finite products. `gaps` and `errors` describe the difference there.
    """

    sign: float
    deviances: Array
    gaps: Array
    errors: Array

    def deviance_at_zero(self) -> float:
        beyond_the_path = self.deviances[-1]
        return float((self.deviances + (self.gaps.clip(0) / self.errors) ** 2).min(initial=beyond_the_path))

    def limit(self, side: int, z: float) -> float:
        within = self.deviances <= z**2
        if side == self.sign or within[-1] or not within.any():
            return side * np.inf
        reach = self.errors[within] * np.sqrt(z**2 - self.deviances[within])
        return float(self.sign * SCALE * (self.gaps[within] - reach).min())


@dataclass(frozen=True)
class Path:
    """One infinite product's own profile, from which all its pairs follow at no further cost.

    `gaps` and `errors` have a row for each point and a column for each other product.
    """

    sign: float
    deviances: Array
    gaps: Array
    errors: Array

    @classmethod
    def of(cls, models: Models, model: str, effects: Array, product: int) -> "Path":
        sign = np.sign(effects[product])
        profile = Profile(models, model, effects, sign * np.eye(len(effects))[product])
        sds = profile.theta[SDS]
        # Start where a single contrary answer would have put the effect.
        trials = models.counts.trials[:, product].sum()
        value = profile.theta[THRESHOLD] + np.sqrt(2 * np.log(1 + trials) * (1 + sds @ sds))
        values, roots, slopes, gaps, errors = [], [], [], [], []
        for _ in range(20):
            found = profile.at(value, tolerance=0.05)
            if found.status != "converged":
                break
            root, slope = profile.root(found)
            axes = profile.directions
            variance = (axes @ np.linalg.inv(-axes.T @ found.hessian @ axes) * axes).sum(axis=1)
            gap, error = np.full((2, len(effects)), np.nan)
            gap[profile.kept] = value - sign * found.theta[EFFECTS]
            error[profile.kept] = np.sqrt(variance[EFFECTS])
            values.append(-value), roots.append(root), slopes.append(slope), gaps.append(gap), errors.append(error)
            if root > 7:
                break
            value -= min(2 / slope, 1.5)
        from scipy.interpolate import CubicHermiteSpline, make_interp_spline

        fine = np.linspace(values[0], values[-1], 200)
        deviances = CubicHermiteSpline(values, roots, slopes)(fine) ** 2
        return cls(sign, deviances, *(make_interp_spline(values, np.nan_to_num(own), k=1)(fine) for own in (gaps, errors)))

    def against(self, other: int, weight: float) -> PairProfile:
        """The pair in which the infinite product has this weight, 1 or −1."""
        return PairProfile(self.sign * weight, self.deviances, self.gaps[:, other], self.errors[:, other])
