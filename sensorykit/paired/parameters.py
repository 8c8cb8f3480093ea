"""The one vector of parameters that every likelihood takes, on the probit scale.

It holds each product's effect, the assessor SD, the interaction SD and the threshold. Each of the
last three is exactly 0 in a model that lacks it. The likelihood is even in both SDs, so they need
no bounds.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..common.arrays import Array, Mask

# The difference of two unit-variance sensations has this SD: d-prime = probit × SCALE.
SCALE = np.sqrt(2)

SD_ASSESSOR, SD_INTERACTION, THRESHOLD = -3, -2, -1
EFFECTS, SDS = slice(None, SD_ASSESSOR), slice(SD_ASSESSOR, THRESHOLD)


class Evaluation(NamedTuple):
    """A log-likelihood with its first and second derivatives."""

    loglik: float
    gradient: Array
    hessian: Array


def packed(effects: ArrayLike, sds: ArrayLike = (0, 0), threshold: float = 0) -> Array:
    return np.concatenate([effects, sds, [threshold]], dtype=float)


def in_model(theta: Array) -> Mask:
    """The products' effects, and whichever other parameters are not 0."""
    free = theta != 0
    free[EFFECTS] = True
    return free
