"""Every figure of the lessons and reports. Each plot takes `ax=` and returns its axes."""

from .assessors import interaction, p_mse, performance, tucker1
from .nulls import (
    corrected_p_values,
    f_values,
    null_distribution,
    null_p_values,
    pareto_tail,
    scheme_comparison,
)
from .placing import panels
from .products import loadings, means, means_map, product_map
from .webs import spider, spiders

__all__ = [
    "corrected_p_values",
    "f_values",
    "interaction",
    "loadings",
    "means",
    "means_map",
    "null_distribution",
    "null_p_values",
    "p_mse",
    "panels",
    "pareto_tail",
    "performance",
    "product_map",
    "scheme_comparison",
    "spider",
    "spiders",
    "tucker1",
]
