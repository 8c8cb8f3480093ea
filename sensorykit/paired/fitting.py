"""Fit a Thurstonian model to one attribute."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..common.arrays import Array
from ..errors import require_choice, require_probability
from ..study import Paired
from . import display, remarks
from .analysis import Analysis, analysis_of
from .inference import INTERVALS
from .models import MODELS


def fit(study: Paired, attribute: str, *, model: str = "auto", method: str = "exact") -> "Fit":
    """Fit a Thurstonian mixed model to one attribute.

    Parameters
    ----------
    study : Paired
        Paired comparisons against a control, from `sensorykit.read`.
    attribute : str
        The attribute to analyse.
    model : {"auto", "glm", "assessor", "interaction"}
        The last three are models (3), (5) and (6) of the paper, with its Wald intervals (9).
        "auto" is "assessor" unless the interaction test has p < 0.05, with adjusted intervals.
    method : {"exact", "laplace"}
        "exact" integrates the likelihood numerically. "laplace" approximates it as lme4 does.

    Returns
    -------
    Fit
        The d-primes of the products and the assessors, the consensus and the SDs.

    See Also
    --------
    verdicts : Which products differ from the control, on every attribute.

    Notes
    -----
    P(test product chosen) = Φ((δ + b + d − τ) / √2). δ is the product's d-prime for a typical
    assessor. The assessor effect b and the assessor × product interaction d are normal, and the
    threshold τ is 0 unless there are "no difference" answers. A term that the design cannot
    estimate is left out, and the notes say so.

    References
    ----------
    Linander, Christensen, Cleaver and Brockhoff (2019), Food Quality and Preference 75, 220-229.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.datasets.appendix_a()
    >>> round(sk.paired.fit(study, "response", model="assessor", method="laplace").consensus, 3)
    0.139
    """
    return Fit(study, attribute, method, model, analysis_of(study, attribute, model, method))


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """A fitted model of one attribute, on the d-prime scale. Make one with `fit`.

    Its tables are `products`, `deviations` and `assessors`. Whatever could not be estimated is
    NaN, and `notes` says why.

    Parameters
    ----------
    study : Paired
        The study that was given to `fit`.
    attribute, method : str
        As given to `fit`.
    requested : str
        The model that was asked for. `model` is the one that was fitted.
    _analysis : Analysis
        The fitted models, from which every result is read.

    Examples
    --------
    >>> import sensorykit as sk
    >>> fit = sk.paired.fit(sk.datasets.skin_cream(), "Silky 5 min")
    >>> fit.model, list(fit.products)
    ('assessor', ['dprime', 'se', 'lower', 'upper'])
    """

    study: Paired
    attribute: str
    method: str
    requested: str
    _analysis: Analysis

    @property
    def model(self) -> str:
        """The model that was fitted: "glm", "assessor" or "interaction"."""
        return self._analysis.chosen.model

    @property
    def converged(self) -> bool:
        """Whether a maximum was found. If not, every estimate is NaN."""
        return self._analysis.chosen.usable

    @property
    def loglik(self) -> float:
        """The log-likelihood of the answers, with no binomial coefficient."""
        return self._analysis.loglik

    @property
    def n_answers(self) -> int:
        """The number of answers for this attribute."""
        return int(self._analysis.counts.trials.sum())

    @property
    def n_parameters(self) -> int:
        """The number of products, SDs and thresholds that were estimated."""
        counts = self._analysis.counts
        return int(counts.assessed.sum()) + MODELS.index(self.model) + counts.has_ties

    @property
    def aic(self) -> float:
        """Akaike's information criterion."""
        return 2 * self.n_parameters - 2 * self.loglik

    @property
    def bic(self) -> float:
        """The Bayesian information criterion, which counts the answers."""
        return float(np.log(max(self.n_answers, 1))) * self.n_parameters - 2 * self.loglik

    @property
    def consensus(self) -> float:
        """The mean of the products' finite d-primes: μ in the paper."""
        return self._analysis.consensus

    @property
    def sd_assessor(self) -> float:
        """The SD between assessors: 0 with no such term, NaN if unknown, inf if it has no end."""
        return self._analysis.sd("assessor")

    @property
    def sd_interaction(self) -> float:
        """As `sd_assessor`, for the assessor × product interaction."""
        return self._analysis.sd("interaction")

    @property
    def threshold(self) -> float:
        """The perceived difference below which the answer is "no difference"; 0 with no ties."""
        return self._analysis.threshold

    @property
    def interval(self) -> str:
        """The kind of interval in `products`."""
        return "adjusted" if self.requested == "auto" else "wald"

    @property
    def products(self) -> pd.DataFrame:
        """Each product against the control: dprime, se, and the 95% limits lower and upper."""
        return self._products.copy()

    def intervals(self, level: float = 0.95, *, kind: str | None = None) -> pd.DataFrame:
        """Give the `products` table at any level, with any kind of confidence interval.

        Parameters
        ----------
        level : float
            The confidence level.
        kind : {"adjusted", "wald", "profile"}, optional
            "wald" is the paper's equation (9), and "profile" inverts the likelihood ratio test.
            "adjusted" keeps its level on small panels: it takes a t quantile, allows for the
            uncertainty of the SDs, and under model="auto" for an interaction that the test missed.
            By default it is the fit's own `interval`.

        Returns
        -------
        pandas.DataFrame
            Indexed by product: dprime, se, lower and upper. An infinite d-prime has one finite
            limit, where the profile likelihood falls to (1 − `level`) / 2 of its top.

        Examples
        --------
        >>> import sensorykit as sk
        >>> fit = sk.paired.fit(sk.datasets.skin_cream(), "Silky 0 min", model="glm")
        >>> round(float(fit.intervals().loc["H", "upper"]), 2)
        -1.98
        """
        return self._table(np.eye(len(self.study.products)), "dprime", level, kind)

    @property
    def deviations(self) -> pd.DataFrame:
        """Each product minus the consensus (the paper's α): deviation, se, lower and upper."""
        contrasts = np.eye(len(self.study.products)) - self._analysis.average
        return self._table(contrasts, "deviation", 0.95, None)

    @property
    def assessors(self) -> pd.DataFrame:
        """Each assessor's dprime, which is equation (10) of the paper, and its se.

        The standard error includes the uncertainty of the products' effects, though not the SDs.
        """
        dprimes, errors = self._analysis.assessors()
        index = pd.Index(self.study.assessors, name="assessor")
        return pd.DataFrame({"dprime": dprimes, "se": errors}, index)

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences on what is unusual about this fit, and on what it could not estimate."""
        return (*remarks.on_fit(self._analysis, self.study.products), *self.assessor_notes)

    @property
    def assessor_notes(self) -> tuple[str, ...]:
        """Those of the `notes` that name an assessor."""
        return tuple(remarks.on_assessors(self._analysis, self.study.assessors))

    @cached_property
    def _products(self) -> pd.DataFrame:
        return self.intervals()

    def _table(self, contrasts: Array, name: str, level: float, kind: str | None) -> pd.DataFrame:
        require_probability(level, "level")
        kind = require_choice(kind or self.interval, INTERVALS, "kind of interval")
        fixed = ~contrasts.any(axis=1)  # a lone product is the consensus
        limits = np.zeros((2, len(contrasts)))
        limits[:, ~fixed] = self._analysis.limits(contrasts[~fixed], level, kind)
        chosen = self._analysis.chosen
        columns = {name: chosen.estimates(contrasts), "se": chosen.errors(contrasts)}
        index = pd.Index(self.study.products, name="product")
        return pd.DataFrame({**columns, "lower": limits[0], "upper": limits[1]}, index=index)

    def _card(self) -> display.Card:
        title = display.title(self.attribute, self.model, self.method)
        if not self.converged:
            return display.Card(title, [], None, self.notes)
        sizes = {"Consensus": self.consensus}
        if self.sd_assessor != 0 or self.model != "glm":
            sizes["assessor SD"] = self.sd_assessor
        if self.sd_interaction != 0 or self.model == "interaction":
            sizes["interaction SD"] = self.sd_interaction
        if self.threshold:
            sizes["threshold"] = self.threshold
        quality = {"Log-likelihood": self.loglik, "AIC": self.aic, "BIC": self.bic}
        lines = display.figures(sizes, quality, self.n_answers, self.interval)
        return display.Card(title, lines, self.products, self.notes)

    def __repr__(self) -> str:
        return self._card().as_text()

    def _repr_html_(self) -> str:
        return self._card().as_html()
