"""The results of a paired study, put into words, tables and pages."""

# ruff: noqa: F401  (these are the names that a report notebook calls)

from ..wishes import candidates
from .figures import assessor_figures, interval_figures, show_overview
from .page_one import confirmed_products, findings, has_ties, headline, overall, summary
from .small_print import assessor_notes, grouped, methods, model_notes
from .tables import (
    chosen_table,
    dprime_table,
    model_table,
    pooled_and_mixed,
    pooled_table,
    show_wishes,
    tests_headline,
    tests_table,
)
