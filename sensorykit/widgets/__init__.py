"""The lessons' widgets. Each teaches one thing by moving it, on simulated data."""

from .base import Demo
from .paired import dprime, likelihood, likelihood_ratio, proportion, shrinkage
from .profile import assessor_effects, corrections, null_distribution, power

__all__ = [
    "Demo",
    "assessor_effects",
    "corrections",
    "dprime",
    "likelihood",
    "likelihood_ratio",
    "null_distribution",
    "power",
    "proportion",
    "shrinkage",
]
