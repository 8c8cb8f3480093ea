"""Every figure of the lessons and reports. Each plot takes `ax=` and returns its axes."""

from .arrange import panels
from .assessors import interaction, interactions, own_scores, p_mse, performance, tucker1
from .control import against_control, control_map
from .discrimination import difference_intervals, protocols, right_answers
from .effects import factor_interaction, serving_order
from .heat import heat_map
from .nulls import (
    corrected_p_values,
    f_values,
    null_distribution,
    null_p_values,
    pareto_tail,
    scheme_comparison,
)
from .paired import (
    assessor_dprimes,
    dprime_intervals,
    dprime_map,
    likelihood_ratios,
    pooled_and_mixed,
    pooled_and_mixed_tests,
    psychometric_curve,
    thurstone,
    who_tasted_what,
    wish_table,
)
from .planning import power
from .products import loadings, means, means_map, product_map, scores
from .radar import spider, spiders

__all__ = [
    "against_control",
    "assessor_dprimes",
    "control_map",
    "corrected_p_values",
    "difference_intervals",
    "dprime_intervals",
    "dprime_map",
    "f_values",
    "factor_interaction",
    "heat_map",
    "interaction",
    "interactions",
    "likelihood_ratios",
    "loadings",
    "means",
    "means_map",
    "null_distribution",
    "null_p_values",
    "own_scores",
    "p_mse",
    "panels",
    "pareto_tail",
    "performance",
    "pooled_and_mixed",
    "pooled_and_mixed_tests",
    "power",
    "product_map",
    "protocols",
    "psychometric_curve",
    "right_answers",
    "scheme_comparison",
    "scores",
    "serving_order",
    "spider",
    "spiders",
    "thurstone",
    "tucker1",
    "who_tasted_what",
    "wish_table",
]
