"""The course's own tools: the learner's copy, the checks of the exercises, and tidy output."""

from .checks import check, quoted
from .copies import launch, practice_file, write
from .display import peek, start
from .own_study import check_design, results
from .slides import write_slides

__all__ = [
    "check",
    "check_design",
    "launch",
    "peek",
    "practice_file",
    "quoted",
    "results",
    "start",
    "write",
    "write_slides",
]
