"""Profile likelihoods, which also give a limit and a test where an estimate is infinite."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.interpolate import CubicHermiteSpline, make_interp_spline
from scipy.linalg import null_space

from ..common.arrays import Array
from .models import MODELS, START_SD, Models
from .optimiser import ROUGH, Optimum, maximise
from .parameters import EFFECTS, SCALE, SDS, THRESHOLD, in_model, packed

FARTHEST = 30  # a limit beyond this probit is infinite
# A `SweepProfile` is fitted until the root of its deviance passes this, and then goes straight on.
FITTED_ROOT, FURTHER = 4.5, 3


class ProfileLikelihood:
    """The greatest log-likelihood as a function of one contrast, on the probit scale."""

    def __init__(
        self, models: Models, model: str, effects: Array, contrast: Array, error: float = np.nan
    ) -> None:
        self.best, self.error = models.optimum(model), error
        self.estimate = float(contrast[contrast != 0] @ effects[contrast != 0])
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
        optimum = maximise(self.objective, start, self.directions, tolerance)
        self.theta = optimum.theta
        return optimum

    def root(self, optimum: Optimum) -> tuple[float, float]:
        """The square root of the deviance at a point of the profile, and how steep it is."""
        root = np.sqrt(max(2 * (self.best.loglik - optimum.loglik), 1e-12))
        slope = abs(optimum.gradient @ self.contrast) / (self.contrast @ self.contrast) / root
        return root, max(slope, 1e-9)

    def deviance_at_zero(self) -> float:
        return 2 * (self.best.loglik - self.at(0).loglik)

    def limit(self, side: int, z: float) -> float:
        """The d-prime on this side where the root of the deviance reaches `z`."""
        if self.estimate == side * np.inf:
            return self.estimate
        # Distances run outwards, whichever the side.
        inside, outside = side * self.estimate, np.inf
        start = side * float(self.contrast @ self.theta)
        here = inside + z * self.error if np.isfinite(inside) else start
        for _ in range(60):
            optimum = self.at(side * here)
            root, slope = self.root(optimum)
            step = np.clip((z - root) / slope, -2, 2)
            inside, outside = (here, outside) if root < z else (inside, here)
            if abs(step) < 1e-4 or outside - inside < 1e-4 or abs(here) > FARTHEST:
                break
            here = here + step if inside < here + step < outside else (inside + outside) / 2
        if abs(step) < 1e-4 and optimum.status == "converged":
            return float(SCALE * side * (here + step))
        return side * np.inf  # the likelihood levels off first, as an SD grows without end


@dataclass(frozen=True)
class PairProfile:
    """An infinite product against a finite one, signed so that the estimate is +inf.

    At each point of the first's `SweepProfile`, the second's effect is taken as normal, as it is in
    any pair of finite products. `differences` and `errors` describe the difference there.
    """

    sign: float
    deviances: Array
    differences: Array
    errors: Array

    def deviance_at_zero(self) -> float:
        totals = self.deviances + (self.differences.clip(0) / self.errors) ** 2
        return float(min(totals.min(), self.deviances[-1]))  # the best may lie beyond the path

    def limit(self, side: int, z: float) -> float:
        within = self.deviances <= z**2
        if side == self.sign or within[-1] or not within.any():
            return side * np.inf
        reach = self.errors[within] * np.sqrt(z**2 - self.deviances[within])
        return float(self.sign * SCALE * (self.differences[within] - reach).min())


class _Point(NamedTuple):
    """A point of an infinite product's profile, with every product's effect and its error."""

    inwards: float
    root: float
    slope: float
    effects: Array
    errors: Array


class SweepProfile:
    """The profile of a product that was always or never chosen. All its pairs follow from it."""

    def __init__(self, models: Models, model: str, effects: Array, product: int) -> None:
        self.sign = float(np.sign(effects[product]))
        profile = ProfileLikelihood(
            models, model, effects, self.sign * np.eye(len(effects))[product]
        )
        self.column = np.cumsum(profile.kept) - 1
        # Start about where a single contrary answer would have put the effect.
        sds, trials = profile.theta[SDS], models.counts.trials[:, product].sum()
        value = profile.theta[THRESHOLD] + np.sqrt(2 * np.log(1 + trials) * (1 + sds @ sds))
        points: list[_Point] = []
        while abs(value) < FARTHEST and not (points and points[-1].root > FITTED_ROOT):
            if (optimum := profile.at(value, tolerance=1)).status != "converged":
                break
            axes = profile.directions
            variances = (axes @ np.linalg.inv(-axes.T @ optimum.hessian @ axes) * axes).sum(axis=1)
            points.append(_Point(-value, *profile.root(optimum), optimum.theta, np.sqrt(variances)))
            value -= min(2 / points[-1].slope, 1.5)
        self.usable = len(points) > 1
        if self.usable:
            if (last := points[-1]).root > FITTED_ROOT:
                onwards = last.inwards + FURTHER / last.slope
                points.append(last._replace(inwards=onwards, root=last.root + FURTHER))
            inwards, roots, slopes, others, errors = map(np.array, zip(*points, strict=True))
            fine = np.linspace(inwards[0], inwards[-1], 200)
            self.deviances = CubicHermiteSpline(inwards, roots, slopes)(fine) ** 2
            self.differences = -fine[:, None] - self.sign * make_interp_spline(
                inwards, others, k=1
            )(fine)
            self.errors = make_interp_spline(inwards, errors, k=1)(fine)

    def against(self, other: int, weight: float) -> PairProfile:
        """The pair in which the infinite product has this weight, 1 or −1."""
        differences, errors = (
            table[:, self.column[other]] for table in (self.differences, self.errors)
        )
        return PairProfile(self.sign * weight, self.deviances, differences, errors)
