"""Descriptive profiles, after Großmann et al. (2023), doi:10.1016/j.foodqual.2022.104792."""

from .anova_tables import anova, mam
from .assessors import assessor_summary, performance
from .control import against_control, wish_evidence, wishes
from .corrections import correct, factors
from .design_effects import effects, factor_means, order_effect
from .flags import FLAGS, feedback
from .maps import ProductMap, pca, tucker1
from .methods import CORRECTIONS, METHOD_NAMES, METHODS
from .models import Model, model
from .nulls import SCHEMES
from .permutation import PermutationTest, compare_methods, permutation_test
from .products import mean_table, means, pairwise, standouts, verdicts
from .relabelling import with_test
from .replicates import product_by_replicate, replicate_effect
from .standing import standing
from .tail import Tail, fit_tail

__all__ = [
    "CORRECTIONS",
    "FLAGS",
    "METHODS",
    "METHOD_NAMES",
    "SCHEMES",
    "Model",
    "PermutationTest",
    "ProductMap",
    "Tail",
    "against_control",
    "anova",
    "assessor_summary",
    "compare_methods",
    "correct",
    "effects",
    "factor_means",
    "factors",
    "feedback",
    "fit_tail",
    "mam",
    "mean_table",
    "means",
    "model",
    "order_effect",
    "pairwise",
    "pca",
    "performance",
    "permutation_test",
    "product_by_replicate",
    "replicate_effect",
    "standing",
    "standouts",
    "tucker1",
    "verdicts",
    "wish_evidence",
    "wishes",
    "with_test",
]
