"""The three nested models of one attribute, each fitted at most once."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from scipy.special import chdtrc, ndtri

from ..common.arrays import Array
from ..errors import DataError, require_choice
from ..study import Paired, once, require_kind
from . import exact, laplace
from .counts import Counts, binomial_loglik, why_no_assessor_effect, why_no_interaction
from .moments import rough_sds
from .optimiser import FINE, LARGEST_SD, NOISE, Objective, Optimum, maximise
from .parameters import SCALE, SD_ASSESSOR, SDS, in_model, packed
from .probability import answer_terms

MODELS = ("glm", "assessor", "interaction")  # a model's position is its number of SDs
METHODS = {"exact": exact.evaluate, "laplace": laplace.evaluate}
# An SD of 0 is always a stationary point, so every search starts well inside.
START_SD, LEAST_START_SD = 0.5, 0.2


@dataclass(frozen=True, eq=False)
class Models:
    """Maximum-likelihood fits on the probit scale.

    A product that was never or always chosen is predicted perfectly at an infinite effect, where
    it adds nothing to the log-likelihood. So each optimum covers only the finite products.
    """

    counts: Counts
    method: str

    def objective(self, counts: Counts) -> Objective:
        return partial(METHODS[self.method], counts)

    def optimum(self, model: str) -> Optimum:
        return getattr(self, model)

    @cached_property
    def glm(self) -> Optimum:
        counts = self.counts.informative
        totals = self.counts.answers.sum(axis=1)
        if self.counts.endless_threshold:  # in that limit, every proportion is fitted exactly
            loglik = float(binomial_loglik(totals[2], totals.sum(axis=0)))
            theta = packed([], threshold=np.inf)
            return Optimum(theta, loglik, packed([]), np.diag(packed([])), "converged")
        if counts.has_ties:
            threshold = ndtri(0.5 + totals[2].sum() / counts.trials.sum() / 2)
            start = packed(counts.probits * np.hypot(1, threshold), threshold=threshold)
            return _search(self.objective(counts), start)
        totals, theta = counts.answers.sum(axis=1), packed(counts.probits)
        hessian = -np.diag(packed((totals * answer_terms(counts.probits).curvature).sum(axis=0)))
        loglik = float(binomial_loglik(totals[0], totals.sum(axis=0)))
        return Optimum(theta, loglik, np.zeros_like(theta), hessian, "converged")

    @cached_property
    def assessor(self) -> Optimum:
        if why_no_assessor_effect(self.counts):
            return self.glm
        return self._extend(self.counts.informative, self.glm, 1)

    @cached_property
    def interaction(self) -> Optimum:
        if why_no_interaction(self.counts):
            return self.assessor
        return self._extend(self.counts.informative, self.assessor, 2)

    @cached_property
    def equal_products(self) -> "Models":
        """The GLM and assessor model with one effect for all products, finite or not."""
        return Models(self.counts.as_one_product(), self.method)

    def _extend(self, counts: Counts, smaller: Optimum, n_sds: int) -> Optimum:
        """Fit the model with one SD more than `smaller`, which is the answer if that SD is 0."""
        objective = self.objective(counts)
        if counts.has_ties:
            sds = np.abs(smaller.theta[SDS]).clip(START_SD, 2)
        else:
            sds = rough_sds(counts, with_interaction=n_sds == 2).clip(LEAST_START_SD, 2)
        sds[n_sds:] = 0
        # Random effects pull pooled proportions towards a half, by this factor.
        start = self.glm.theta * np.sqrt(1 + sds @ sds)
        start[SDS] = sds
        optimum = _search(objective, start, smaller)
        if _no_better(optimum, smaller):
            return smaller
        if n_sds == 2 and abs(optimum.theta[SD_ASSESSOR]) < 0.01:
            start = optimum.theta.copy()
            start[SD_ASSESSOR] = 0
            without = _search(objective, start)
            optimum = without if _no_better(optimum, without) else optimum
        if counts.unanimous_cells and _no_worse_far_out(objective, optimum):
            return replace(optimum, status="unbounded")
        return optimum


@once
def models_of(study: Paired, attribute: str, method: str) -> Models:
    require_kind(study, Paired)
    require_choice(method, METHODS, "method")
    require_choice(attribute, study.attributes, "attribute")
    if study.whole is not study:
        return models_of(study.whole, attribute, method)
    counts = Counts.of(study, attribute)
    if counts.has_ties and method == "laplace":
        raise DataError(
            f"{attribute} has “no difference” answers, which lme4's approximation does not cover. "
            'Use method="exact".'
        )
    return Models(counts, method)


def _search(objective: Objective, start: Array, known: Optimum | None = None) -> Optimum:
    return maximise(objective, start, np.eye(len(start))[:, in_model(start)], FINE, known)


def _no_better(optimum: Optimum, simpler: Optimum) -> bool:
    """A search that failed on its way up tells nothing, unless it had all but arrived."""
    gain = optimum.loglik - simpler.loglik
    return abs(gain) < NOISE or (gain < 0 and optimum.status != "failed")


def _no_worse_far_out(objective: Objective, optimum: Optimum) -> bool:
    """Whether the search stopped on a plateau that runs on to infinite SDs."""
    stretch = max(LARGEST_SD / (SCALE * np.abs(optimum.theta[SDS]).max()), 1)
    return objective(stretch * optimum.theta).loglik > optimum.loglik - NOISE


def likelihood_ratio(larger: Optimum, smaller: Optimum) -> float:
    """Twice the gain in log-likelihood: never negative, and NaN if either fit failed."""
    if "failed" in (larger.status, smaller.status):
        return np.nan
    return max(2 * (larger.loglik - smaller.loglik), 0.0)


def boundary_p_value(statistic: float) -> float:
    """The p-value for an SD of 0, where the statistic is 0 half the time and otherwise χ²(1)."""
    return 1.0 if statistic == 0 else float(chdtrc(1, statistic)) / 2
