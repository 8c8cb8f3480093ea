"""The course's own tools: the learner's copy, the checks of the exercises, and tidy output."""

from .checks import check, check_design, quoted
from .copies import launch, practice_file, write
from .display import peek, start

__all__ = ["check", "check_design", "launch", "peek", "practice_file", "quoted", "start", "write"]
