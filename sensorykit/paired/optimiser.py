"""Newton's method for a log-likelihood, along chosen directions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..common.arrays import Array
from ..common.parallel import one_blas_thread
from .parameters import SCALE, SDS, THRESHOLD, Evaluation

# On the d-prime scale. Beyond it answers are all but fixed, and the likelihood all but flat.
LARGEST_SD = 12
MAX_STEPS = 100
NOISE = 1e-6  # log-likelihoods closer than this are equal
# The last step is extrapolated, so a rough search has an accurate height but not a final Hessian.
ROUGH, FINE = 1e-5, 1e-8

Objective = Callable[[Array], Evaluation]
Status = Literal["converged", "unbounded", "failed"]


@dataclass(frozen=True, eq=False)
class Optimum:
    """Where a search ended, and why. "unbounded" means that an SD ran off towards infinity."""

    theta: Array
    loglik: float
    gradient: Array
    hessian: Array
    status: Status


@one_blas_thread()
def maximise(
    objective: Objective,
    theta: Array,
    directions: Array,
    tolerance: float,
    known: Optimum | None = None,
) -> Optimum:
    """Climb from `theta` along the columns of `directions`, until less than `tolerance` is left.

    A search that is closing in on a `known` stationary point from below ends there.
    """
    here = objective(theta)
    for _ in range(MAX_STEPS):
        if not np.isfinite(here.hessian).all():
            break
        if SCALE * np.abs(theta[SDS]).max() > LARGEST_SD:
            return Optimum(theta, *here, "unbounded")
        curvatures, axes = np.linalg.eigh(-directions.T @ here.hessian @ directions)
        # Taking each curvature's size turns the step uphill where the surface is not concave.
        axes = directions @ axes
        step = axes @ (here.gradient @ axes / np.maximum(np.abs(curvatures), 1e-10))
        gain = float(here.gradient @ step) / 2
        is_concave = (curvatures > 0).all()
        if gain < tolerance and is_concave:
            # This close to the top the surface is a parabola, so the last step needs no check.
            gradient = here.gradient + here.hessian @ step
            return Optimum(theta + step, here.loglik + gain, gradient, here.hessian, "converged")
        if known and here.loglik < known.loglik and is_concave and _closing_in(theta, step, known):
            return known
        if (better := _uphill(objective, theta, _restrained(theta, step), here.loglik)) is None:
            break
        theta, here = better
    return Optimum(theta, *here, "failed")


def _closing_in(theta: Array, step: Array, known: Optimum) -> bool:
    """Whether the search is near, and its step covers most of the way that is left."""
    before, after = (np.abs(point - known.theta).max() for point in (theta, theta + step))
    return bool(before < 0.05 and after < before / 4)


def _restrained(theta: Array, step: Array) -> Array:
    """Shorten a step that goes very far, or throws an SD or the threshold through 0."""
    excess = np.abs(step).max() / (0.5 + np.abs(theta).max() / 2)
    for sd, change in zip(theta[SDS], step[SDS], strict=True):
        if abs(sd) > 0.1 and change / sd < -1.2:
            excess = max(excess, change / sd / -0.7)
    if theta[THRESHOLD]:
        excess = max(excess, step[THRESHOLD] / theta[THRESHOLD] / -0.7)
    return step / max(excess, 1)


def _uphill(
    objective: Objective, theta: Array, step: Array, loglik: float
) -> tuple[Array, Evaluation] | None:
    for halvings in range(20):
        trial = theta + step / 2**halvings
        if (there := objective(trial)).loglik > loglik - NOISE:
            return trial, there
    return None
