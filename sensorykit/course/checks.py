"""Checking a learner's answer, and the numbers in a lesson's prose."""

import re
from functools import cache
from pathlib import Path
from runpy import run_path
from typing import Any

from ..common.folders import NOTEBOOKS
from ..errors import require_choice
from .exercise import Exercise, Function, Mark, wrong

# Exercise 02.1 is the function exercise_1 in lesson_02.py, and paired.1 is that in quiz_paired.py.
ANSWERS = NOTEBOOKS / "answers"


def check(name: str, answer: Any) -> Mark:
    """Say whether an answer solves an exercise, and give a hint if it does not.

    Parameters
    ----------
    name : str
        The exercise, such as "02.1", or a question of a quiz, such as "paired.1".
    answer : object
        What the exercise asks for: a number, a name, a list, a plot, a function or a sentence.

    Returns
    -------
    Mark
        Prints as the reply to the learner, and is true if the answer is right. Its `outcome` is
        "correct", "wrong", "blank" or "unmarked". A wrong answer never raises an error.

    See Also
    --------
    check_design : Check that a file was read as the study that was run.

    Notes
    -----
    A function is called on several inputs, and the first on which it fails is shown. A sentence is
    not marked: the reply gives a model answer and a checklist.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.course.check("00.1", "b")
    Correct.
    """
    exercise_name = require_choice(name, names(), "exercise")
    if answer is ... or answer is None:
        return Mark("blank", "Replace the dots and run the cell again. A guess earns a hint.")
    exercise = find(exercise_name)
    if callable(answer) and not isinstance(exercise, Function):
        return wrong("That is a function. To run it, put round brackets after its name.")
    return exercise.mark(answer)


@cache
def names() -> tuple[str, ...]:
    """Every exercise of the course, in order."""
    return tuple(
        f"{notebook}.{number}"
        for notebook, path in _answer_files().items()
        for number in re.findall(r"^def exercise_(\d+)", path.read_text("utf-8"), re.M)
    )


@cache
def find(name: str) -> Exercise:
    """The exercise, with its answer worked out from the data."""
    notebook, number = name.split(".")
    return run_path(str(_answer_files()[notebook]))[f"exercise_{number}"]()


def _answer_files() -> dict[str, Path]:
    return {path.stem.partition("_")[2]: path for path in sorted(ANSWERS.glob("*_*.py"))}


def quoted(text: str, value: float) -> None:
    """Check a number that a lesson's prose quotes against the result that it comes from.

    Parameters
    ----------
    text : str
        The number as the prose prints it, such as "−1.10" or "65.2%".
    value : float
        The result. A percentage is compared with 100 times this.

    Raises
    ------
    AssertionError
        Unless `value` rounds to `text`.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.course.quoted("65.2%", 30 / 46)
    >>> sk.course.quoted("−1.10", -1.2)
    Traceback (most recent call last):
    AssertionError: The text says −1.10, but the result is -1.2.
    """
    digits = text.replace("−", "-").replace(",", "").removesuffix("%")
    scaled = 100 * value if text.endswith("%") else value
    half_a_step = 0.5 * 10.0 ** -len(digits.partition(".")[2])
    if not abs(scaled - float(digits)) <= half_a_step * (1 + 1e-9):
        raise AssertionError(f"The text says {text}, but the result is {value:g}.")
