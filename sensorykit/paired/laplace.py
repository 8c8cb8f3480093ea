"""The conditional modes of the random effects, and lme4's Laplace approximation around them.

An assessor's cells have the random effects Σa, where Σ = sd_assessor² 11ᵀ + sd_interaction² I.
At the mode a equals the cells' scores. Working with a keeps every formula valid at an SD of 0.
The modes allow for ties; the approximation, like lme4, does not.
"""

import numpy as np

from ..common.arrays import Array
from .counts import Counts
from .parameters import EFFECTS, SD_ASSESSOR, SD_INTERACTION, SDS, THRESHOLD, Evaluation, packed
from .probability import Terms, answer_terms

NUDGE = 1e-6


def evaluate(counts: Counts, theta: Array) -> Evaluation:
    """The approximate log-likelihood at `theta`; the Hessian differences the analytic gradient."""
    mode = _mode(counts, theta, np.zeros_like(counts.trials))
    loglik, gradient = _around(counts, theta, mode)
    hessian = np.zeros((len(theta), len(theta)))
    for row, near in enumerate(theta + NUDGE * np.eye(len(theta))[:THRESHOLD]):
        hessian[row] = (_around(counts, near, _mode(counts, near, mode))[1] - gradient) / NUDGE
    return Evaluation(loglik, gradient, (hessian + hessian.T) / 2)


def assessor_effects(counts: Counts, theta: Array) -> tuple[Array, Array, Array]:
    """Each assessor's conditional mode, its variance, and its slope in each product's effect."""
    mode = _mode(counts, theta, np.zeros_like(counts.trials))
    curvature = _terms(counts, theta, mode).curvature
    information = curvature / (1 + theta[SD_INTERACTION] ** 2 * curvature)
    variance = theta[SD_ASSESSOR] ** 2 / (1 + theta[SD_ASSESSOR] ** 2 * information.sum(axis=1))
    return theta[SD_ASSESSOR] ** 2 * mode.sum(axis=1), variance, -variance[:, None] * information


def _effects(theta: Array, a: Array) -> Array:
    return theta[SD_ASSESSOR] ** 2 * a.sum(axis=1, keepdims=True) + theta[SD_INTERACTION] ** 2 * a


def _terms(counts: Counts, theta: Array, a: Array) -> Terms:
    """Each cell's terms, summed over its answers."""
    terms = answer_terms(theta[EFFECTS] + _effects(theta, a), theta[THRESHOLD])
    return Terms(*(counts.answers * terms).sum(axis=1))


def _solve(theta: Array, curvature: Array, target: Array) -> Array:
    """Solve (I + diag(curvature) Σ) x = target for every assessor, by Sherman and Morrison."""
    diagonal = 1 + theta[SD_INTERACTION] ** 2 * curvature
    plain, shared = target / diagonal, theta[SD_ASSESSOR] ** 2 * curvature / diagonal
    return plain - shared * (plain.sum(axis=1) / (1 + shared.sum(axis=1)))[:, None]


def _penalised(theta: Array, a: Array, log_cell: Array) -> Array:
    return (log_cell - a * _effects(theta, a) / 2).sum(axis=1)


def _mode(counts: Counts, theta: Array, a: Array) -> Array:
    """Newton's method on a concave function, halving the step of an assessor who overshoots."""
    terms, length = _terms(counts, theta, a), np.ones((len(a), 1))
    for _ in range(200):
        step = _solve(theta, terms.curvature, terms.slope - a)
        if np.abs(step).max() < 1e-9:
            return a + step
        trial = a + length * step
        trial_terms = _terms(counts, theta, trial)
        gain = _penalised(theta, trial, trial_terms.log_p) - _penalised(theta, a, terms.log_p)
        kept = gain[:, None] > -1e-9
        a = np.where(kept, trial, a)
        terms = Terms(*np.where(kept, trial_terms, terms))
        length = np.where(kept, 1, length / 2)
    return np.full_like(a, np.nan)


def _around(counts: Counts, theta: Array, a: Array) -> tuple[float, Array]:
    """The log-likelihood and its gradient, given the mode."""
    sd_assessor, sd_interaction = theta[SDS]
    eta = theta[EFFECTS] + _effects(theta, a)
    terms = answer_terms(eta)
    log_cell, _, curvature = (counts.answers * terms).sum(axis=1)
    test_slope, control_slope = terms.slope

    # lme4 puts the expected information in the determinant, not the observed.
    expected = -counts.trials * test_slope * control_slope
    inner = 1 + sd_interaction**2 * expected
    damped = expected / inner
    outer = 1 + sd_assessor**2 * damped.sum(axis=1, keepdims=True)
    log_determinant = np.log(inner).sum() + np.log(outer).sum()
    loglik = _penalised(theta, a, log_cell).sum() - log_determinant / 2

    # The determinant also moves with the mode: `pull` carries that back to the parameters.
    leverage = damped * (sd_interaction**2 + sd_assessor**2 / (inner * outer))
    pull = _solve(theta, curvature, leverage * (2 * eta + test_slope + control_slope) / 2)
    by_assessor = a.sum(axis=1) @ (a + 2 * pull).sum(axis=1) - (damped / outer).sum()
    by_cell = (a * (a + 2 * pull) - damped + sd_assessor**2 * damped**2 / outer).sum()
    return float(loglik), packed((a + pull).sum(axis=0), theta[SDS] * [by_assessor, by_cell])
