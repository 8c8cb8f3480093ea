"""Checking a learner's answer."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from ..errors import require_choice

if TYPE_CHECKING:
    from .exercise import Exercise, Mark


def check(name: str, answer: Any) -> "Mark":
    """Say whether `answer` solves the exercise, and give a hint if not. A wrong one never raises.

    >>> check("00.1", "b")
    Correct.
    """
    return find(str(name)).mark(answer)


def names() -> list[str]:
    """Every exercise of the course, in order."""
    from .exercise import EXERCISES

    for module in ("paired_answers", "profile_answers", "general_answers"):
        import_module(f".{module}", __package__)
    return sorted(EXERCISES)


@cache
def find(name: str) -> "Exercise":
    from .exercise import EXERCISES

    require_choice(name, names(), "exercise")
    return EXERCISES[name]()
