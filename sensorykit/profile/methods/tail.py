"""A generalised Pareto tail, for p-values beyond the reach of the draws."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar

from ...common.arrays import Array

FEWEST_EXCEEDANCES = 10
# The median of the Anderson-Darling statistic for a true Pareto tail with both parameters
# estimated, by shape (Choulakian and Stephens 2001). A fit below it has p > 0.5.
SHAPES = (-0.5, -0.4, -0.3, -0.2, -0.1, 0.0, 0.1, 0.2, 0.5, 0.9)
MEDIANS = (0.496, 0.468, 0.445, 0.426, 0.410, 0.397, 0.386, 0.376, 0.356, 0.339)


@dataclass(frozen=True)
class Tail:
    """A generalised Pareto distribution for the largest null draws. `fit_tail` returns one.

    Attributes
    ----------
    threshold, share : float
        Where the tail starts, and the proportion of the draws above that.
    shape, scale : float
        The parameters of the distribution.
    largest : float
        The largest draw.

    Examples
    --------
    >>> import sensorykit as sk
    >>> import numpy as np
    >>> tail = sk.profile.fit_tail(np.random.default_rng(0).exponential(size=2000))
    >>> bool(tail.threshold < tail.largest)
    True
    """

    threshold: float
    share: float
    shape: float
    scale: float
    largest: float

    def p_value(self, f: float | Sequence[float] | Array) -> Array:
        """Give the chance of a draw of at least `f`.

        Parameters
        ----------
        f : float or array
            Values above the threshold.

        Returns
        -------
        numpy.ndarray
            The p-value of each.

        Notes
        -----
        A negative shape gives the tail an end point, and a little chance in the fit would then make
        an observed F impossible. Past the largest draw such a tail goes on exponentially.

        Examples
        --------
        >>> import sensorykit as sk
        >>> import numpy as np
        >>> tail = sk.profile.fit_tail(np.random.default_rng(0).exponential(size=2000))
        >>> bool(0 < tail.p_value(15) < 0.001)
        True
        """
        excess = np.asarray(f, dtype=float) - self.threshold
        trusted = excess if self.shape >= 0 else np.minimum(excess, self.largest - self.threshold)
        beyond = (excess - trusted) * (1 - self.shape) / self.scale
        return self.share * np.exp(_log_survival(trusted, self.shape, self.scale) - beyond)


def fit_tail(null: Sequence[float] | Array) -> Tail | None:
    """Fit a generalised Pareto distribution to the upper tail of null draws.

    Parameters
    ----------
    null : array
        The draws of a statistic under the null hypothesis.

    Returns
    -------
    Tail or None
        The widest tail that fits well, or None if none does.

    See Also
    --------
    permutation_test : Uses it for p-values beyond the reach of the draws.

    Notes
    -----
    As in section 3 of Großmann et al., the search starts at the 0.997 quantile, gives up 4% of that
    window a step, and stops at an Anderson-Darling p above 0.5. With fewer than 83,000 draws it
    starts at the largest 250.

    References
    ----------
    Großmann, Westerhuis, Næs and Smilde (2023), doi:10.1016/j.foodqual.2022.104792.

    Examples
    --------
    >>> import sensorykit as sk
    >>> import numpy as np
    >>> tail = sk.profile.fit_tail(np.random.default_rng(0).exponential(size=2000))
    >>> bool(tail.share <= 250 / 2000)
    True
    """
    draws = np.asarray(null)
    widest = max(250, round(0.003 * len(draws)))
    if len(draws) < 3 * widest or not np.isfinite(draws).all():
        return None
    top = np.sort(np.partition(draws, -widest - 1)[-widest - 1 :]).astype(float)
    for size in range(widest, widest // 5 - 1, -(widest // 25)):
        threshold = (top[-size - 1] + top[-size]) / 2
        excess = top[-size:] - threshold
        if excess[0] <= 0:
            continue
        shape, scale = fit_pareto(excess)
        if anderson_darling(excess, shape, scale) < np.interp(shape, SHAPES, MEDIANS):
            return Tail(threshold, size / len(draws), shape, scale, top[-1])
    return None


def fit_pareto(excess: Array) -> tuple[float, float]:
    """Maximum-likelihood shape and scale. Given their ratio, the shape has a closed form.

    SciPy's `genpareto.fit` agrees, but searches for both, and the nine methods would take four
    times as long.
    """

    def estimates(position: float) -> tuple[float, float]:
        ratio = (np.expm1(position) or 1e-12) / excess[-1]
        shape = float(np.log1p(ratio * excess).mean())
        return shape, shape / ratio

    def cost(position: float) -> float:
        shape, scale = estimates(position)
        return float(np.log(scale) + shape)

    return estimates(minimize_scalar(cost, bounds=(-6, 10), method="bounded").x)


def anderson_darling(excess: Array, shape: float, scale: float) -> float:
    """How far sorted excesses lie from a Pareto distribution."""
    above = _log_survival(excess, shape, scale)
    below = np.log(-np.expm1(above))
    return float(-len(excess) - np.mean(np.arange(1, 2 * len(excess), 2) * (below + above[::-1])))


def _log_survival(excess: Array, shape: float, scale: float) -> Array:
    return -np.log1p(shape * excess / scale) / shape
