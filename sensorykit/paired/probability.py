"""The probability of one answer, on the probit scale, with its derivatives.

At the location η, an assessor chooses the test product with probability Φ(η − τ) and the control
with Φ(−η − τ), and otherwise finds no difference. Without ties the threshold τ is 0. The first axis
of every result is the answer, in that order. A cell's terms are the sums over its answers.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import erfcx, log_ndtr

from ..common.arrays import Array

LOG_ROOT_2PI = np.log(2 * np.pi) / 2


class Terms(NamedTuple):
    """An answer's log-probability, that log's slope in η, and minus its curvature in η."""

    log_p: Array
    slope: Array
    curvature: Array


class ThresholdTerms(NamedTuple):
    """The slope of an answer's log-probability in τ, and minus its curvatures: τ with η, and τ."""

    slope: Array
    cross_curvature: Array
    curvature: Array


def answer_terms(eta: Array, threshold: float = 0) -> Terms:
    if not threshold:
        return _choices(eta)
    test = [term[0] for term in _choices(eta - threshold)]
    control = [term[1] for term in _choices(eta + threshold)]
    return Terms(*map(np.array, zip(test, control, _tie(eta, threshold), strict=True)))


def threshold_terms(eta: Array, threshold: float, terms: Terms) -> ThresholdTerms:
    """For a choice, τ acts as η does, up to a sign. For a tie it moves both edges outwards."""
    (test_slope, control_slope, tie_slope) = terms.slope
    (test_curvature, control_curvature, _) = terms.curvature
    upper, lower = _edges(eta, threshold, terms.log_p[2])
    slope = upper + lower
    upper_curvature = (eta + threshold) * upper
    lower_curvature = (eta - threshold) * lower
    return ThresholdTerms(
        np.array([-test_slope, control_slope, slope]),
        np.array(
            [
                -test_curvature,
                control_curvature,
                upper_curvature + lower_curvature + slope * tie_slope,
            ]
        ),
        np.array([test_curvature, control_curvature, upper_curvature - lower_curvature + slope**2]),
    )


def _choices(eta: Array) -> Terms:
    # One call of the scaled error function gives both tails, however far out.
    log_kernel = -0.5 * eta**2
    log_rare = log_kernel + np.log(erfcx(np.abs(eta) / np.sqrt(2)) / 2)
    log_common = np.log1p(-np.exp(log_rare))
    log_p = np.empty((2, *eta.shape))
    log_p[0] = np.where(eta < 0, log_rare, log_common)
    log_p[1] = np.where(eta < 0, log_common, log_rare)
    slope = np.exp(log_kernel - LOG_ROOT_2PI - log_p)
    slope[1] *= -1
    return Terms(log_p, slope, slope * (eta + slope))


def _tie(eta: Array, threshold: float) -> Terms:
    # A tie is as likely at −η as at η, and lower tails can be subtracted without loss.
    near, far = log_ndtr(threshold - np.abs(eta)), log_ndtr(-threshold - np.abs(eta))
    log_p = near + np.log(-np.expm1(far - near))
    upper, lower = _edges(eta, threshold, log_p)
    slope = upper - lower
    return Terms(log_p, slope, (eta + threshold) * upper - (eta - threshold) * lower + slope**2)


def _edges(eta: Array, threshold: float, log_tie: Array) -> tuple[Array, Array]:
    """The normal density at η + τ and at η − τ, each over the probability of a tie."""
    log_scale = LOG_ROOT_2PI + log_tie
    upper, lower = eta + threshold, eta - threshold
    return np.exp(-0.5 * upper**2 - log_scale), np.exp(-0.5 * lower**2 - log_scale)
