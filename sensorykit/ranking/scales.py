"""The analysis of one attribute: which method applies, or why none does."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from ..common.arrays import Array, Codes, Mask
from ..common.multiplicity import tukey
from ..common.parallel import one_blas_thread
from ..messages import message
from ..study import TIE, once
from . import permutation, remarks
from .estimates import Estimates, at_least_one_dissent, dprimes, mean_ranks
from .studies import Comparative, Ranking

MEAN_RANK, DPRIME = "mean rank", "d-prime"


@dataclass(frozen=True)
class Scale:
    """One attribute's estimates.

    `sign` is −1 where a lower value is more of the attribute. `has_lower_limit` says for which
    differences, row minus column, the data give one.
    """

    measure: str
    sign: int
    products: Codes
    panel: int
    estimates: Estimates
    note: str
    has_lower_limit: Mask

    @property
    def df(self) -> float:
        return np.nan if self.note else self.panel - 1

    @property
    def continuity(self) -> float:
        """The continuity correction: half of what one swap of neighbours does to a difference."""
        return 1 / self.panel if self.measure == MEAN_RANK else 0

    def limits(self, alpha: float) -> dict[str, Array]:
        values, se, bounds = self.estimates.values, self.estimates.se, (-np.inf, np.inf)
        if self.measure == MEAN_RANK:
            se, bounds = at_least_one_dissent(se, self.panel), (1, len(values))
        half_width = -stdtrit(self.df, alpha / 2) * se
        # A value is a difference from the average, which has a limit if all the differences do.
        below = half_width + np.where(self.has_lower_limit.all(axis=1), 0, np.inf)
        above = half_width + np.where(self.has_lower_limit.all(axis=0), 0, np.inf)
        lower, upper = np.clip([values - below, values + above], *bounds)
        return {"lower": lower, "upper": upper}

    def compared(self, overall: float, alpha: float) -> dict[str, np.ndarray]:
        """Tables of products × products, given the p-value of the overall test."""
        values, n = self.estimates.values, len(self.products)
        difference = values[:, None] - values
        half_width = p_value = np.full((n, n), np.nan)
        if not self.note:
            # A pair must pass with both errors. The pooled one is too small for the products on
            # which the panel disagrees, and among many pairs some own errors are small by chance.
            own, pooled = self.estimates.se_of_difference, self.estimates.pooled_se
            pooled_df, family = self.df * (n - 1), tukey(n)
            half_width = np.maximum(
                family.critical(alpha, self.df) * own + self.continuity,
                family.critical(alpha, pooled_df) * pooled,
            )
            corrected = np.maximum(np.abs(difference) - self.continuity, 0)
            p_value = np.maximum(
                family.p_value(corrected / np.maximum(own, 1e-9), self.df),
                family.p_value(difference / np.maximum(pooled, 1e-9), pooled_df),
            )
            if n == 2:
                p_value = np.where(np.eye(2), 1, overall)
        below = half_width + np.where(self.has_lower_limit, 0, np.inf)
        return {
            "difference": difference,
            "lower": difference - below,
            "upper": difference + below.T,
            "p_value": p_value,
            "differ": (p_value <= alpha) & (overall <= alpha),
        }


@once
@one_blas_thread()
def scale_of(study: Comparative, attribute: str) -> Scale:
    if isinstance(study, Ranking) and (ranks := study.complete_ranks(attribute)) is not None:
        products = np.flatnonzero(np.isfinite(ranks[0]))
        column = study.attributes.index(attribute)
        note = _why_untested(len(ranks), all_tied=np.nanstd(study.ranks[:, column]) == 0)
        sign = -1 if study.rank_one == "most" else 1
        estimates, every = mean_ranks(ranks[:, products]), np.full((len(products),) * 2, True)
        return Scale(MEAN_RANK, sign, products, len(ranks), estimates, note, every)
    compared = study.comparisons(attribute)
    n = len(compared.products)
    estimates = Estimates(*np.full((2, n), np.nan), *np.full((2, n, n), np.nan))
    if not n:
        note = message("No two products were compared.")
    elif len(compared.groups) > 1:
        note = remarks.unlinked(study, compared)
    else:
        estimates = dprimes(compared)
        note = _why_untested(compared.panel, all_tied=(compared.outcome == TIE).all())
    return Scale(DPRIME, 1, compared.products, compared.panel, estimates, note, compared.chains)


def _why_untested(panel: int, all_tied: bool) -> str:
    if panel == 1:
        return remarks.ONE_ASSESSOR
    return message("Every answer is a tie, so no test was made.") if all_tied else ""


@once
@one_blas_thread()
def overall_test(
    study: Comparative, attribute: str, n_resamples: int, seed: int
) -> tuple[float, float]:
    fitted = scale_of(study, attribute)
    if fitted.note:
        return np.nan, np.nan
    if (ranks := study.complete_ranks(attribute)) is not None:
        return permutation.friedman(ranks[:, fitted.products], n_resamples, seed)
    return permutation.score_test(study.comparisons(attribute), n_resamples, seed)
