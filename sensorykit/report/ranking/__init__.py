"""The report of a ranking test, or of paired comparisons among all the products."""

from .sentences import answer, finding, methods, question, sections
from .showing import show_orders, show_overview, show_study, show_tables, show_wins

__all__ = [
    "answer",
    "finding",
    "methods",
    "question",
    "sections",
    "show_orders",
    "show_overview",
    "show_study",
    "show_tables",
    "show_wins",
]
