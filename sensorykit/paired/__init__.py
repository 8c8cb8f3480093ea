"""Paired comparisons against a control: the Thurstonian mixed models of Linander et al. (2019)."""

from .candidates import wish_evidence, wishes
from .comparisons import pairwise, verdicts
from .fitting import Fit, fit
from .models import MODELS
from .significance import tests
from .thurstone import dprime, inverse_psychometric, proportions, psychometric

__all__ = [
    "MODELS",
    "Fit",
    "dprime",
    "fit",
    "inverse_psychometric",
    "pairwise",
    "proportions",
    "psychometric",
    "tests",
    "verdicts",
    "wish_evidence",
    "wishes",
]
