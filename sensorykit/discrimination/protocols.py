"""Each protocol's psychometric function, from d-prime to the proportion correct and back.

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
    """A protocol's name, as a legend prints it."""
    return protocol.capitalize().replace("afc", "AFC")


def psychometric(dprime: Any, protocol: str) -> Any:
    """Turn a d-prime into the probability of a correct answer.

    Parameters
    ----------
    dprime : float or array
        The Thurstonian distance between the products, 0 or more.
    protocol : {"triangle", "tetrad", "duo-trio", "2-afc", "3-afc"}
        The kind of test.

    Returns
    -------
    float or numpy.ndarray
        The proportion correct (pc), from the guessing probability up to 1.

    See Also
    --------
    inverse_psychometric : The way back.

    Notes
    -----
    Every sample gives a normal sensation with an SD of 1, and the two products' means are d′ apart.
    Each protocol has its own decision rule, so one d′ gives each a different proportion correct.

    Examples
    --------
    >>> import sensorykit as sk
    >>> print(sk.discrimination.psychometric([0, 1], "triangle").round(3))
    [0.333 0.418]
    """
    protocol, dprimes = known(protocol), np.asarray(dprime, dtype=float)
    if (dprimes < 0).any():
        raise DataError("In a discrimination test d-prime is a distance, and cannot be negative.")
    return np.clip(FUNCTIONS[protocol](dprimes), GUESSING[protocol], 1)


def inverse_psychometric(pc: Any, protocol: str) -> Any:
    """Turn a proportion of correct answers into a d-prime.

    Parameters
    ----------
    pc : float or array
        The proportion correct, from 0 to 1.
    protocol : {"triangle", "tetrad", "duo-trio", "2-afc", "3-afc"}
        The kind of test.

    Returns
    -------
    float or numpy.ndarray
        The d-prime: 0 at or below the guessing probability, and infinite at 1.

    See Also
    --------
    verdicts : The d-prime of a study, with its confidence interval.

    Examples
    --------
    >>> import sensorykit as sk
    >>> print(sk.discrimination.inverse_psychometric([0.2, 0.5, 1], "triangle").round(2))
    [0.   1.47  inf]
    """
    protocol, proportions = known(protocol), np.asarray(pc, dtype=float)
    if ((proportions < 0) | (proportions > 1)).any():
        raise DataError("A proportion lies from 0 to 1. If these are percentages, divide by 100.")
    dprime = np.zeros_like(proportions)
    for step in SURE / 2 ** np.arange(1, 48):  # bisection, of all the proportions at once
        dprime += step * (FUNCTIONS[protocol](dprime + step) < proportions)
    ends = [np.isnan(proportions), proportions <= GUESSING[protocol], proportions == 1]
    return np.select(ends, [np.nan, 0, np.inf], dprime)[()]


def pd_from_pc(pc: Any, protocol: str) -> Any:
    """The proportion of discriminators, if all the others guess."""
    return np.maximum(pc - GUESSING[protocol], 0) / (1 - GUESSING[protocol])


def pc_from_pd(discriminators: Any, protocol: str) -> Any:
    return GUESSING[protocol] + discriminators * (1 - GUESSING[protocol])
