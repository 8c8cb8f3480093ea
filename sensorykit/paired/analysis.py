"""Which of an attribute's models speaks for it, and the figures that follow from that choice."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..common.arrays import Array
from ..errors import require_choice
from ..study import Paired, once
from . import laplace
from .counts import Counts, why_no_assessor_effect, why_no_interaction
from .inference import Inference
from .models import MODELS, Models, boundary_p_value, likelihood_ratio, models_of
from .parameters import SCALE, SD_ASSESSOR, SD_INTERACTION, THRESHOLD

KEEP_INTERACTION = 0.05  # the level of the test behind model="auto"
SD_OF = {"assessor": SD_ASSESSOR, "interaction": SD_INTERACTION}  # the SD that each model adds


@dataclass(frozen=True, eq=False)
class Analysis:
    """One attribute under a requested model. Results are on the d-prime scale.

    `chosen` gives the estimates. `fullest` gives the adjusted intervals and the p-values, and under
    "auto" keeps the interaction whether or not it is significant.
    """

    models: Models
    requested: str
    chosen: Inference
    fullest: Inference

    @classmethod
    def of(cls, models: Models, requested: str) -> "Analysis":
        counts = models.counts
        model = "interaction" if requested == "auto" else requested
        if model == "interaction" and why_no_interaction(counts):
            model = "assessor"
        endless = requested == "auto" and models.optimum(model).status == "unbounded"
        if model != "glm" and (endless or why_no_assessor_effect(counts)):
            # With no SD to go by, rely only on assessors being independent of one another.
            one_each = Models(counts.once_per_cell(), models.method) if counts.panel > 1 else models
            pooled = Inference(one_each, "glm")
            return cls(models, requested, pooled, pooled)
        chosen = fullest = Inference(models, model)
        if requested == "auto" and model == "interaction":
            statistic = likelihood_ratio(models.interaction, models.assessor)
            if boundary_p_value(statistic) >= KEEP_INTERACTION:
                chosen = Inference(models, "assessor")
        return cls(models, requested, chosen, fullest)

    @property
    def counts(self) -> Counts:
        return self.models.counts

    @cached_property
    def endless_sds(self) -> list[str]:
        """Which of "assessor" and "interaction" had an SD that ran off towards infinity."""
        optimum = self.models.optimum("interaction" if self.requested == "auto" else self.requested)
        if optimum.status != "unbounded":
            return []
        sds = {term: abs(optimum.theta[place]) for term, place in SD_OF.items()}
        return [term for term, sd in sds.items() if sd > max(sds.values()) / 2]

    @property
    def loglik(self) -> float:
        if not self.chosen.usable or not self.counts.trials.any() or self.endless_sds:
            return np.nan
        return self.models.optimum(self.chosen.model).loglik

    def sd(self, term: str) -> float:
        """0 if the term was not wanted, NaN if it cannot be estimated, inf if it has no end."""
        if term in self.endless_sds:
            return np.inf
        if MODELS.index(term) <= MODELS.index(self.chosen.model):
            return self._size(SD_OF[term])
        wanted = "assessor" if self.requested == "auto" else self.requested
        return np.nan if MODELS.index(term) <= MODELS.index(wanted) else 0.0

    @property
    def threshold(self) -> float:
        return self._size(THRESHOLD)

    @property
    def average(self) -> Array:
        """The contrast that averages the products with a finite d-prime."""
        return self.counts.finite / (float(self.counts.finite.sum()) or np.nan)

    @property
    def consensus(self) -> float:
        return float(self.chosen.estimates(self.average[None])[0])

    def assessors(self) -> Array:
        """Two rows: the consensus plus each assessor's conditional mode, and its standard error."""
        answered = self.counts.trials.sum(axis=1) > 0
        if not np.isfinite(self.consensus) or self.chosen.models is not self.models:
            return np.full((2, len(answered)), np.nan)
        theta = self.chosen.optimum.theta
        mode, variance, slopes = laplace.assessor_effects(self.counts.informative, theta)
        contrasts = np.tile(self.average, (len(answered), 1))
        contrasts[:, self.counts.finite] += slopes
        errors = np.sqrt(SCALE**2 * variance + self.chosen.errors(contrasts) ** 2)
        return np.where(answered, [self.consensus + SCALE * mode, errors], np.nan)

    def limits(self, contrasts: Array, level: float, kind: str) -> Array:
        """Two rows: each contrast's lower and upper limit."""
        source = self.chosen if kind in ("wald", "profile") else self.fullest
        lower, upper = source.limits(contrasts, level, kind).T
        # The two models differ a little, and a narrow interval must still contain the estimate.
        estimates = self.chosen.estimates(contrasts)
        return np.array([np.minimum(lower, estimates), np.maximum(upper, estimates)])

    def _size(self, place: int) -> float:
        return (
            float(SCALE * abs(self.chosen.optimum.theta[place])) if self.chosen.usable else np.nan
        )


@once
def analysis_of(study: Paired, attribute: str, model: str, method: str) -> Analysis:
    models = models_of(study, attribute, method)
    require_choice(model, ("auto", *MODELS), "model")
    return Analysis.of(models, model)
