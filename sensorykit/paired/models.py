"""The three nested models of one attribute, each fitted at most once."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from scipy.special import chdtrc

from ..errors import require_choice
from ..study import Array, Paired, require_kind
from . import design, exact, laplace
from .design import Counts
from .optimiser import FINE, LARGEST_SD, NOISE, ROUGH, Objective, Optimum, maximise
from .probit import answer_terms
from .thurstone import SCALE

MODELS = ("glm", "assessor", "interaction")  # a model's position is its number of SDs
METHODS = {"exact": exact.evaluate, "laplace": laplace.evaluate}
# An SD of 0 is always a stationary point, so every search starts well inside.
START_SD = 0.5


@dataclass(frozen=True, eq=False)
class Models:
    """Maximum-likelihood fits on the probit scale.

    A product that was never or always chosen is predicted perfectly at an infinite effect, where
    it adds nothing to the log-likelihood. So each optimum covers only the finite products.
    """

    counts: Counts
    method: str

    @classmethod
    def of(cls, study: Paired, attribute: str, method: str) -> "Models":
        require_kind(study, Paired)
        require_choice(method, METHODS, "method")
        return cls(Counts(*study.counts(attribute)), method)

    def objective(self, counts: Counts) -> Objective:
        return partial(METHODS[self.method], counts)

    def optimum(self, model: str) -> Optimum:
        return getattr(self, model)

    @cached_property
    def informative(self) -> Counts:
        return self.counts.only(self.counts.finite)

    @cached_property
    def glm(self) -> Optimum:
        theta = np.append(self.informative.probits, [0, 0])
        chosen, trials = self.informative.chosen.sum(axis=0), self.informative.trials.sum(axis=0)
        one, zero = answer_terms(theta[:-2])[2]
        hessian = -np.diag([*(chosen * one + (trials - chosen) * zero), 0, 0])
        loglik = float(design.binomial_loglik(chosen, trials))
        return Optimum(theta, loglik, np.zeros_like(theta), hessian, "converged")

    @cached_property
    def assessor(self) -> Optimum:
        if design.why_no_assessor_effect(self.counts):
            return self.glm
        return self._extend(self.informative, self.glm, 1)

    @cached_property
    def interaction(self) -> Optimum:
        if design.why_no_interaction(self.counts):
            return self.assessor
        return self._extend(self.informative, self.assessor, 2)

    @cached_property
    def equal_products(self) -> "Models":
        """The GLM and assessor model with one effect for all products, finite or not."""
        pooled = Counts(
            self.counts.chosen.sum(axis=1, keepdims=True),
            self.counts.trials.sum(axis=1, keepdims=True),
        )
        return Models(pooled, self.method)

    def _extend(self, counts: Counts, smaller: Optimum, n_sds: int) -> Optimum:
        """Fit the model with one SD more than `smaller`, which is the answer if that SD is 0."""
        objective = self.objective(counts)
        sds = np.clip(np.abs(smaller.theta[-2:]), START_SD, 2) * (np.arange(2) < n_sds)
        # Random effects pull pooled proportions towards a half, by this factor.
        start = np.append(counts.probits * np.sqrt(1 + sds @ sds), sds)
        found = _search(objective, start, ROUGH)
        if found.status == "converged" and not _no_better(found, smaller):
            found = _search(objective, found.theta, FINE)
        if _no_better(found, smaller):
            return smaller
        if n_sds == 2 and abs(found.theta[-2]) < 0.01:
            without = _search(objective, np.append(found.theta[:-2], [0, found.theta[-1]]), FINE)
            found = without if _no_better(found, without) else found
        if counts.unanimous_cells and _no_worse_far_out(objective, found):
            return replace(found, status="unbounded")
        return found


def _search(objective: Objective, start: Array, tolerance: float) -> Optimum:
    """Maximise over the products and the SDs that do not start at 0."""
    free = np.append(np.ones(len(start) - 2, dtype=bool), start[-2:] != 0)
    return maximise(objective, start, np.eye(len(start))[:, free], tolerance)


def _no_better(found: Optimum, simpler: Optimum) -> bool:
    """A search that failed on its way up tells nothing, unless it had all but arrived."""
    gain = found.loglik - simpler.loglik
    return abs(gain) < NOISE or (gain < 0 and found.status != "failed")


def _no_worse_far_out(objective: Objective, found: Optimum) -> bool:
    """Whether the search stopped on a plateau that runs on to infinite SDs."""
    stretch = max(LARGEST_SD / (SCALE * np.abs(found.theta[-2:]).max()), 1)
    return objective(stretch * found.theta).loglik > found.loglik - NOISE


def likelihood_ratio(larger: Optimum, smaller: Optimum) -> float:
    """Twice the gain in log-likelihood: never negative, and NaN if either fit failed."""
    if "failed" in (larger.status, smaller.status):
        return np.nan
    return max(2 * (larger.loglik - smaller.loglik), 0.0)


def boundary_p_value(statistic: float) -> float:
    """The p-value for an SD of 0, where the statistic is 0 half the time and otherwise χ²(1)."""
    return 1.0 if statistic == 0 else float(chdtrc(1, statistic)) / 2
