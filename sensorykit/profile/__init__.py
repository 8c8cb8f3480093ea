"""Descriptive profiles, after Großmann et al. (2023), doi:10.1016/j.foodqual.2022.104792."""

from .anova_tables import anova, mam, replicate_effect
from .assessors import assessor_summary, performance
from .corrections import correct, factors
from .flags import FLAGS, feedback
from .maps import ProductMap, pca, tucker1
from .methods import CORRECTIONS, METHOD_NAMES, METHODS
from .nulls import SCHEMES
from .permutation import PermutationTest, compare_methods, permutation_test
from .products import mean_table, means, pairwise, standouts, verdicts
from .standing import standing
from .tail import Tail, fit_tail

__all__ = [
    "CORRECTIONS",
    "FLAGS",
    "METHODS",
    "METHOD_NAMES",
    "SCHEMES",
    "PermutationTest",
    "ProductMap",
    "Tail",
    "anova",
    "assessor_summary",
    "compare_methods",
    "correct",
    "factors",
    "feedback",
    "fit_tail",
    "mam",
    "mean_table",
    "means",
    "pairwise",
    "pca",
    "performance",
    "permutation_test",
    "replicate_effect",
    "standing",
    "standouts",
    "tucker1",
    "verdicts",
]
