"""The binomial likelihood of one cell, on the probit scale, which both methods build on.

Every likelihood in this package is a function of one vector: each product's effect, then the
assessor SD, then the interaction SD. It is even in both SDs, so they need no bounds.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import log_ndtr

from ..study import Array


class Evaluation(NamedTuple):
    """A log-likelihood with its first and second derivatives."""

    loglik: float
    gradient: Array
    hessian: Array


def answer_terms(eta: Array) -> tuple[Array, Array]:
    """For an answer of 1 and of 0: its log-probability, that log's slope, and minus its curvature.

    A cell's own three terms are ``chosen * one + (trials - chosen) * zero``.
    """
    log_density = -0.5 * (eta**2 + np.log(2 * np.pi))
    log_one, log_zero = log_ndtr(eta), log_ndtr(-eta)
    up, down = np.exp(log_density - log_one), -np.exp(log_density - log_zero)
    return np.array([log_one, up, up * (eta + up)]), np.array([log_zero, down, down * (eta + down)])
