"""The kinds of exercise, and how each marks an answer. The exercises are in notebooks/answers."""

from .functions import Function, formula
from .marks import Exercise, Mark, Written, wrong
from .plots import Plot
from .values import Label, Labels, Number, choice

__all__ = [
    "Exercise",
    "Function",
    "Label",
    "Labels",
    "Mark",
    "Number",
    "Plot",
    "Written",
    "choice",
    "formula",
    "wrong",
]
