"""The report of paired comparisons against a control: its answer, figures, tables and methods."""

from ..migration.released import explaining
from .figures import show_assessors, show_attributes, show_overview, show_product
from .page_one import answer, confirmed_products, sections
from .small_print import assessor_notes, methods, model_notes
from .tables import show_choices, show_dprimes, show_models, show_pooled, show_tests

__all__ = [
    "answer",
    "assessor_notes",
    "confirmed_products",
    "methods",
    "model_notes",
    "sections",
    "show_assessors",
    "show_attributes",
    "show_choices",
    "show_dprimes",
    "show_models",
    "show_overview",
    "show_pooled",
    "show_product",
    "show_tests",
]

__getattr__ = explaining(__name__)
