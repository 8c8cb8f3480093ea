"""The parts of a consumer test's report that say what to change in each product."""

from .sentences import advice, answer, methods, sections
from .showing import show_changes, show_ideal, show_jar, show_lifts, show_penalties, show_tables

__all__ = [
    "advice",
    "answer",
    "methods",
    "sections",
    "show_changes",
    "show_ideal",
    "show_jar",
    "show_lifts",
    "show_penalties",
    "show_tables",
]
