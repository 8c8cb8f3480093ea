"""The binomial likelihood of one cell, on the probit scale, which both methods build on.

Every likelihood in this package is a function of one vector: each product's effect, then the
assessor SD, then the interaction SD. It is even in both SDs, so they need no bounds.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import erfcx

from ..study import Array


class Evaluation(NamedTuple):
    """A log-likelihood with its first and second derivatives."""

    loglik: float
    gradient: Array
    hessian: Array


def answer_terms(eta: Array) -> Array:
    """An answer's log-probability, that log's slope, and minus its curvature.

    The result is 3 terms × the answers 1 and 0 × the shape of `eta`. A cell's own terms are the
    sums over its answers.
    """
    # One call of the scaled error function gives both tails, however far out.
    log_kernel = -0.5 * eta**2
    log_rare = log_kernel + np.log(erfcx(np.abs(eta) / np.sqrt(2)) / 2)
    log_common = np.log1p(-np.exp(log_rare))
    log_p, slope, bend = terms = np.empty((3, 2, *eta.shape))
    log_p[0] = np.where(eta < 0, log_rare, log_common)
    log_p[1] = np.where(eta < 0, log_common, log_rare)
    np.exp(log_kernel - np.log(2 * np.pi) / 2 - log_p, out=slope)
    slope[1] *= -1
    np.multiply(slope, eta + slope, out=bend)
    return terms
