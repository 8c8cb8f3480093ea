"""Descriptive profiles, after Großmann et al. (2023), doi:10.1016/j.foodqual.2022.104792.

`cells` reduces an attribute's scores to what the tests need. `methods` is the paper, and `designs`
the mixed model for studies that it does not cover. `products` and `assessors` build on both.
"""

from .assessors.flags import FLAGS, feedback
from .assessors.performance import assessor_summary, performance
from .assessors.standing import standing
from .designs.models import Model, model
from .designs.replicates import product_by_replicate, replicate_effect
from .methods.anova_tables import anova, mam
from .methods.corrections import correct, factors
from .methods.f_statistics import CORRECTIONS, METHOD_NAMES, METHODS
from .methods.nulls import SCHEMES
from .methods.permutation import permutation_test
from .methods.permutation_results import PermutationTest, compare_methods
from .methods.tail import Tail, fit_tail
from .products.comparisons import mean_table, means, pairwise, standouts
from .products.contrasts import contrast
from .products.control import against_control, wish_evidence, wishes
from .products.effects import effects, order_effect
from .products.factor_means import factor_means
from .products.maps import ProductMap, pca, tucker1
from .products.verdicts import verdicts, with_test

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
    "contrast",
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
