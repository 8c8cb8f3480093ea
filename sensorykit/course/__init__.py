"""The course's own tools: the learner's copy, the checks of the exercises, and tidy output."""

from .checks import check
from .copies import practice_file, write
from .display import start
from .quotes import quoted

__all__ = ["check", "practice_file", "quoted", "start", "write"]
