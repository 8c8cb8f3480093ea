"""The report of a discrimination test: its answer, figures, tables and methods."""

from ..migration.released import explaining
from .page_one import answer, sections
from .results import (
    methods,
    show_assessors,
    show_overview,
    show_pairs,
    show_panel_sizes,
    show_results,
)

__all__ = [
    "answer",
    "methods",
    "sections",
    "show_assessors",
    "show_overview",
    "show_pairs",
    "show_panel_sizes",
    "show_results",
]

__getattr__ = explaining(__name__)
