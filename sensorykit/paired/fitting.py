"""Fit a Thurstonian model to one attribute."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..errors import require_choice, require_probability
from ..study import Array, Paired
from . import design, display, laplace
from .inference import INTERVALS, Inference
from .models import MODELS, Models, boundary_p_value, likelihood_ratio
from .thurstone import SCALE

KEEP_INTERACTION = 0.05  # the level of the test behind model="auto"


def fit(study: Paired, attribute: str, *, model: str = "auto", method: str = "exact") -> "Fit":
    """Fit P(test product chosen) = Φ((product + assessor + interaction) / √2).

    Parameters
    ----------
    model
        "glm", "assessor" and "interaction" are models (3), (5) and (6) of Linander et al. (2019),
        with the paper's Wald intervals. "auto" is "assessor" unless the interaction test has
        p < 0.05, with the adjusted intervals of `Fit.intervals`. A term that the design cannot
        estimate is left out, and the notes say so.
    method
        "exact" integrates the likelihood numerically. "laplace" approximates it as lme4 does.

    Examples
    --------
    >>> from sensorykit.datasets import appendix_a
    >>> round(fit(appendix_a(), "response", model="assessor", method="laplace").consensus, 3)
    0.139
    """
    models = Models.of(study, attribute, method)
    require_choice(model, ("auto", *MODELS), "model")
    return Fit(study, attribute, method, model, models, *_choose(models, model))


def _choose(models: Models, requested: str) -> tuple[Inference, Inference]:
    """The model that gives the estimates, and the one that gives the adjusted intervals."""
    counts = models.counts
    fullest = "interaction" if requested == "auto" else requested
    if fullest == "interaction" and design.why_no_interaction(counts):
        fullest = "assessor"
    runaway = requested == "auto" and models.optimum(fullest).status == "unbounded"
    if fullest != "glm" and (runaway or design.why_no_assessor_effect(counts)):
        # With no SD to go by, rely only on assessors being independent of one another.
        cautious = Models(counts.once_per_cell(), models.method) if counts.panel > 1 else models
        return (Inference(cautious, "glm"),) * 2
    full = Inference(models, fullest)
    if requested == "auto" and fullest == "interaction":
        statistic = likelihood_ratio(models.interaction, models.assessor)
        if boundary_p_value(statistic) >= KEEP_INTERACTION:
            return Inference(models, "assessor"), full
    return full, full


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """A fitted model of one attribute, on the d-prime scale. Make one with `fit`.

    Its tables are `products`, `deviations` and `assessors`. Whatever could not be estimated is
    NaN, and `notes` says why.
    """

    study: Paired
    attribute: str
    method: str
    requested: str
    _models: Models
    _chosen: Inference
    _full: Inference

    @property
    def model(self) -> str:
        """The model that was fitted: "glm", "assessor" or "interaction"."""
        return self._chosen.model

    @property
    def converged(self) -> bool:
        """Whether a maximum was found. If not, every estimate is NaN."""
        return self._chosen.usable

    @property
    def loglik(self) -> float:
        """The log-likelihood of the 0/1 answers."""
        answered = self.converged and self.n_answers and not self._runaway.any()
        return self._models.optimum(self.model).loglik if answered else np.nan

    @property
    def n_answers(self) -> int:
        return int(self._models.counts.trials.sum())

    @property
    def n_parameters(self) -> int:
        return int(self._models.counts.assessed.sum()) + MODELS.index(self.model)

    @property
    def aic(self) -> float:
        return 2 * self.n_parameters - 2 * self.loglik

    @property
    def bic(self) -> float:
        return float(np.log(max(self.n_answers, 1))) * self.n_parameters - 2 * self.loglik

    @property
    def consensus(self) -> float:
        """The mean of the products' finite d-primes."""
        return float(self._chosen.estimates(self._average[None])[0])

    @property
    def sd_assessor(self) -> float:
        """0 if the model has no such term, NaN if it cannot be estimated, inf if it has no end."""
        return self._sd(0)

    @property
    def sd_interaction(self) -> float:
        """As `sd_assessor`, for the assessor-by-product interaction."""
        return self._sd(1)

    @property
    def interval(self) -> str:
        """The kind of interval in `products`."""
        return "adjusted" if self.requested == "auto" else "wald"

    @property
    def products(self) -> pd.DataFrame:
        """Each product against the control: dprime, se, and the 95% limits lower and upper."""
        return self._products.copy()

    def intervals(self, level: float = 0.95, *, kind: str | None = None) -> pd.DataFrame:
        """The `products` table at any level, with any kind of interval.

        Parameters
        ----------
        kind
            "wald" is the paper's d′ ± z × se, and "profile" inverts the likelihood ratio test.
            "adjusted" holds its level on small panels, by a t quantile and by allowing for doubt
            about the SDs; under model="auto" it allows for an interaction that the test missed.
            An infinite d-prime always has a profile interval.
        """
        return self._table(np.eye(len(self.study.products)), "dprime", level, kind)

    @property
    def deviations(self) -> pd.DataFrame:
        """Each product minus the consensus (the paper's α): deviation, se, lower and upper."""
        contrasts = np.eye(len(self.study.products)) - self._average
        return self._table(contrasts, "deviation", 0.95, None)

    @property
    def assessors(self) -> pd.DataFrame:
        """Each assessor's dprime (the consensus plus their conditional mode) and its se.

        The standard error includes the doubt about the products' effects, though not the SDs.
        """
        index = pd.Index(self.study.assessors, name="assessor")
        table = pd.DataFrame(np.nan, index=index, columns=["dprime", "se"])
        if np.isfinite(self.consensus) and self._chosen.models is self._models:
            counts, theta = self._models.counts, self._chosen.optimum.theta
            mode, variance, slopes = laplace.assessor_effects(self._models.informative, theta)
            contrasts = np.tile(self._average, (len(index), 1))
            contrasts[:, counts.finite] += slopes
            table["dprime"] = self.consensus + SCALE * mode
            table["se"] = np.sqrt(SCALE**2 * variance + self._chosen.errors(contrasts) ** 2)
            table.loc[~counts.trials.any(axis=1)] = np.nan
        return table

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """Sentences on what is unusual about this fit, and on what it could not estimate."""
        return tuple(display.notes(self))

    @cached_property
    def _products(self) -> pd.DataFrame:
        return self.intervals()

    @property
    def _average(self) -> Array:
        finite = self._models.counts.finite
        return finite / (float(finite.sum()) or np.nan)

    @property
    def _runaway(self) -> design.Mask:
        """Which of the two SDs ran off towards infinity."""
        optimum = self._models.optimum(self.requested.replace("auto", "interaction"))
        sds = np.abs(optimum.theta[-2:])
        return (sds > sds.max() / 2) & (optimum.status == "unbounded")

    def _sd(self, position: int) -> float:
        if self._runaway[position]:
            return np.inf
        if position < MODELS.index(self.model):
            sd = SCALE * abs(self._chosen.optimum.theta[position - 2])
            return float(sd) if self.converged else np.nan
        wanted = MODELS.index(self.requested.replace("auto", "assessor"))
        return np.nan if position < wanted else 0.0

    def _limits(self, contrasts: Array, level: float, kind: str) -> Array:
        source = self._chosen if kind in ("wald", "profile") else self._full
        limits = source.limits(contrasts, level, kind)
        # The two models differ a little, and a narrow interval must still hold the estimate.
        estimates = self._chosen.estimates(contrasts)
        lower, upper = np.minimum(limits[:, 0], estimates), np.maximum(limits[:, 1], estimates)
        return np.array([lower, upper])

    def _table(self, contrasts: Array, name: str, level: float, kind: str | None) -> pd.DataFrame:
        require_probability(level, "level")
        require_choice(kind := kind or self.interval, INTERVALS, "kind of interval")
        fixed = ~contrasts.any(axis=1)  # a lone product is the consensus
        limits = np.zeros((2, len(contrasts)))
        limits[:, ~fixed] = self._limits(contrasts[~fixed], level, kind)
        columns = {name: self._chosen.estimates(contrasts), "se": self._chosen.errors(contrasts)}
        index = pd.Index(self.study.products, name="product")
        return pd.DataFrame({**columns, "lower": limits[0], "upper": limits[1]}, index=index)

    def __repr__(self) -> str:
        return display.as_text(self)

    def _repr_html_(self) -> str:
        return display.as_html(self)
