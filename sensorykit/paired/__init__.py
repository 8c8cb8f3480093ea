"""Paired comparisons against a control: the Thurstonian mixed models of Linander et al. (2019).

`probability` is the chance of one answer, and `exact` and `laplace` integrate it into a likelihood.
`models` maximises that, `inference` turns a maximum into intervals, and `analysis` picks a model.
"""

from .comparisons import any_difference, pairwise, verdicts, wish_evidence, wishes
from .fitting import Fit, fit
from .models import MODELS
from .significance import tests
from .thurstone import dprime, inverse_psychometric, proportions, psychometric, ties

__all__ = [
    "MODELS",
    "Fit",
    "any_difference",
    "dprime",
    "fit",
    "inverse_psychometric",
    "pairwise",
    "proportions",
    "psychometric",
    "tests",
    "ties",
    "verdicts",
    "wish_evidence",
    "wishes",
]
