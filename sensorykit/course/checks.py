"""Checking a learner's answer, and the numbers in a lesson's prose."""

import re
from functools import cache
from runpy import run_path
from typing import TYPE_CHECKING, Any

from ..common.folders import NOTEBOOKS
from ..errors import require_choice
from ..words import count, listing
from .exercise import Exercise, Mark, wrong

if TYPE_CHECKING:
    from ..study import Study

# Exercise 02.1 is the function exercise_1 in lesson_02.py.
ANSWERS = NOTEBOOKS / "answers"


def check(name: str, answer: Any) -> Mark:
    """Say whether `answer` solves the exercise, and give a hint if not. A wrong one never raises.

    >>> check("00.1", "b")
    Correct.
    """
    require_choice(str(name), names(), "exercise")
    if answer is ... or answer is None:
        return Mark("blank", "Replace the dots and run the cell again. A guess earns a hint.")
    if callable(answer):
        return wrong("That is a function. To run it, put round brackets after its name.")
    return find(str(name)).mark(answer)


def check_design(
    study: "Study", *, assessors: Any, products: Any, replicates: Any, attributes: Any
) -> Mark:
    """Compare the study as it was read with the numbers that the learner knows were run.

    >>> from sensorykit import simulate
    >>> check_design(simulate.profile(8, 5, 2), assessors=8, products=5, replicates=2, attributes=3)
    Not yet. You ran 3 attributes, but the file was read as 1: Attribute 1.
    """
    ran = {"assessor": assessors, "product": products, "replicate": replicates}
    ran["attribute"] = attributes
    if not all(isinstance(number, int) for number in ran.values()):
        return Mark("blank", "Put a whole number in place of each set of dots.")
    differences = []
    for noun, number in ran.items():
        labels = getattr(study, f"{noun}s")
        found = int(study.servings.max()) if noun == "replicate" else len(labels)
        if found != number:
            differences.append(
                f"You ran {count(number, noun)}, but the file was read as {found}: "
                f"{listing(labels, most=6)}."
            )
    if differences:
        return wrong(*differences)
    products = listing(study.products, most=12)
    return Mark("correct", f"The counts agree. Are these your products? {products}.")


@cache
def names() -> tuple[str, ...]:
    """Every exercise of the course, in order."""
    return tuple(
        f"{path.stem.removeprefix('lesson_')}.{number}"
        for path in sorted(ANSWERS.glob("lesson_*.py"))
        for number in re.findall(r"^def exercise_(\d+)", path.read_text("utf-8"), re.M)
    )


@cache
def find(name: str) -> Exercise:
    """The exercise, with its answer worked out from the data."""
    lesson, number = name.split(".")
    return run_path(str(ANSWERS / f"lesson_{lesson}.py"))[f"exercise_{number}"]()


def quoted(text: str, value: float) -> None:
    """Raise unless `value` rounds to `text`, a number as the prose prints it.

    >>> quoted("65.2%", 30 / 46)
    >>> quoted("−1.10", -1.2)
    Traceback (most recent call last):
    AssertionError: The text says −1.10, but the result is -1.2.
    """
    digits = text.replace("−", "-").replace(",", "").removesuffix("%")
    scaled = 100 * value if text.endswith("%") else value
    half_a_step = 0.5 * 10.0 ** -len(digits.partition(".")[2])
    if not abs(scaled - float(digits)) <= half_a_step * (1 + 1e-9):
        raise AssertionError(f"The text says {text}, but the result is {value:g}.")
