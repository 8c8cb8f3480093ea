"""Discrimination (difference) tests: triangle, tetrad, duo-trio, 2-AFC and 3-AFC."""

from .counts import from_counts
from .panel import assessors, heterogeneity
from .products import pairwise, verdicts, wish_evidence, wishes
from .protocols import GUESSING, inverse_psychometric, psychometric

__all__ = [
    "GUESSING",
    "assessors",
    "from_counts",
    "heterogeneity",
    "inverse_psychometric",
    "pairwise",
    "psychometric",
    "verdicts",
    "wish_evidence",
    "wishes",
]
