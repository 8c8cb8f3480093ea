"""Each protocol's psychometric function, from d-prime to the share of right answers and back.

Every sample gives a normal sensation with an SD of 1, and the two products' means are d′ apart.
"""

from typing import Any

import numpy as np
from scipy.special import ndtr, owens_t

from ..common.arrays import Array
from ..errors import DataError, require_choice

GUESSING = {"triangle": 1 / 3, "tetrad": 1 / 3, "duo-trio": 1 / 2, "2-afc": 1 / 2, "3-afc": 1 / 3}
SURE = 24.0  # a d-prime at which every protocol is always answered rightly, to within rounding


def _triangle(dprime: Array) -> Array:
    """The two alike samples are the closest pair."""
    return 1 - 4 * owens_t(dprime / np.sqrt(6), np.sqrt(3))


def _tetrad(dprime: Array) -> Array:
    """One product's two samples both lie below the other's, whichever product that is."""
    upper = np.linspace(-8, 8, 65)  # the stronger of one product's two samples
    density = ndtr(upper) * np.exp(-(upper**2) / 2)
    shift = dprime[..., None]
    return (ndtr(shift - upper) ** 2 + ndtr(-shift - upper) ** 2) @ density / density.sum()


def _duo_trio(dprime: Array) -> Array:
    """The sample that matches the reference is the closer to it."""
    one, other = ndtr(dprime / np.sqrt(2)), ndtr(dprime / np.sqrt(6))
    return one * other + (1 - one) * (1 - other)


def _two_afc(dprime: Array) -> Array:
    """The stronger product's sample is the stronger of two."""
    return ndtr(dprime / np.sqrt(2))


def _three_afc(dprime: Array) -> Array:
    """The stronger product's sample is the strongest of three."""
    return ndtr(dprime / np.sqrt(2)) - 2 * owens_t(dprime / np.sqrt(2), 1 / np.sqrt(3))


FUNCTIONS = dict(zip(GUESSING, (_triangle, _tetrad, _duo_trio, _two_afc, _three_afc), strict=True))


def known(protocol: str) -> str:
    """A protocol's name as the kit spells it."""
    return require_choice(str(protocol).lower(), GUESSING, "protocol")


def printed(protocol: str) -> str:
    """A protocol's name inside a sentence."""
    return protocol.replace("afc", "AFC")


def psychometric(dprime: Any, protocol: str) -> Any:
    """The chance of a right answer, for a number or an array of d-primes of 0 or more.

    >>> print(psychometric([0, 1], "triangle").round(3), psychometric(1, "3-afc").round(3))
    [0.333 0.418] 0.634
    """
    protocol, dprimes = known(protocol), np.asarray(dprime, dtype=float)
    if (dprimes < 0).any():
        raise DataError("In a difference test d-prime is a distance, and cannot be negative.")
    return np.clip(FUNCTIONS[protocol](dprimes), GUESSING[protocol], 1)


def inverse_psychometric(pc: Any, protocol: str) -> Any:
    """The d-prime at which this share of answers is right: 0 at or below chance, and inf at 1.

    >>> print(inverse_psychometric([0.2, 0.5, 1], "triangle").round(2))
    [0.   1.47  inf]
    """
    protocol, shares = known(protocol), np.asarray(pc, dtype=float)
    if ((shares < 0) | (shares > 1)).any():
        raise DataError("A proportion lies from 0 to 1. If these are percentages, divide by 100.")
    dprime = np.zeros_like(shares)
    for step in SURE / 2 ** np.arange(1, 48):  # bisection, of all the shares at once
        dprime += step * (FUNCTIONS[protocol](dprime + step) < shares)
    ends = [np.isnan(shares), shares <= GUESSING[protocol], shares == 1]
    return np.select(ends, [np.nan, 0, np.inf], dprime)[()]


def pd_from_pc(pc: Any, protocol: str) -> Any:
    """The share who can tell, if all the others guess."""
    return np.maximum(pc - GUESSING[protocol], 0) / (1 - GUESSING[protocol])


def pc_from_pd(share: Any, protocol: str) -> Any:
    return GUESSING[protocol] + share * (1 - GUESSING[protocol])
