"""An exercise's right answer, its usual wrong ones, and the marking of a learner's."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from html import escape
from numbers import Real
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..words import NO_MATHS, count

Answer = float | str | frozenset[str]
_LEADS = {"correct": "Correct.", "wrong": "Not yet.", "blank": "Not answered yet."}
_COLOURS = {"correct": "#009e73", "wrong": "#d55e00", "blank": "#777777"}


@dataclass(frozen=True, repr=False)
class Mark:
    """What a check found. It is true if the answer was right."""

    outcome: Literal["correct", "wrong", "blank"]
    advice: str = ""

    def __bool__(self) -> bool:
        return self.outcome == "correct"

    def __repr__(self) -> str:
        return f"{_LEADS[self.outcome]} {self.advice}".strip()

    def _repr_html_(self) -> str:
        lead = f'<strong style="color: {_COLOURS[self.outcome]}">{_LEADS[self.outcome]}</strong>'
        return f"<p {NO_MATHS}>{lead} {escape(self.advice)}</p>"


@dataclass(frozen=True)
class Exercise:
    """A number, a label or a set of labels to find.

    Attributes
    ----------
    hint
        How to go about it, for an answer that is none of the `mistakes`.
    mistakes
        Wrong answers that a known slip gives, each with what to say about it.
    tolerance
        For a number. The default lets through one that was rounded to two decimals.
    """

    right: Answer
    hint: str
    mistakes: Sequence[tuple[Answer, str]] = ()
    tolerance: float = 0.006

    def mark(self, given: Any) -> Mark:
        if given is ... or given is None:
            return Mark("blank", "Replace the dots and run the cell again. A guess earns a hint.")
        answer = self._read(given)
        if answer is None:
            return Mark("wrong", self._on_form(given))
        if self._same(answer, self.right):
            return Mark("correct")
        for mistake, advice in self.mistakes:
            if self._same(answer, mistake):
                return Mark("wrong", advice)
        return Mark("wrong", f"{self._on_value(answer)} {self.hint}".strip())

    def _read(self, given: Any) -> Answer | None:
        """The answer in the form of the right one, or None if it has another form."""
        if isinstance(given, pd.DataFrame | dict) or callable(given):
            return None
        many = isinstance(given, Collection) and not isinstance(given, str)
        items = (
            list(np.ravel(given) if isinstance(given, np.ndarray) else given) if many else [given]
        )
        if any(isinstance(item, bool | np.bool_) for item in items):
            return None
        if isinstance(self.right, frozenset):
            if isinstance(given, str):
                items = list(given.split(","))
            numbers = isinstance(given, pd.Series) and pd.api.types.is_float_dtype(given)
            return None if numbers else frozenset(map(_label, items))
        if len(items) != 1:
            return None
        if isinstance(self.right, str):
            return _label(items[0])
        try:
            return float(items[0]) if isinstance(items[0], Real) else None
        except OverflowError:  # a slip of ** for * soon passes the largest float
            return np.inf

    def _same(self, answer: Answer, other: Answer) -> bool:
        if isinstance(other, frozenset):
            return answer == frozenset(map(_label, other))
        if isinstance(other, str):
            return answer == _label(other)
        return answer == other or (
            isinstance(answer, float) and abs(answer - other) <= self.tolerance
        )

    def _on_form(self, given: Any) -> str:
        if callable(given):
            return "That is a function. To run it, put round brackets after its name."
        if isinstance(self.right, frozenset):
            return f'Give just the names, as a list such as ["X", "Y"]. {self.hint}'
        if isinstance(self.right, str):
            return f"Give one name or letter, in quotes. {self.hint}"
        if isinstance(given, str):
            return "That is text. Give a number, with no quotes and no % sign."
        if isinstance(given, tuple) and [type(part) for part in given] == [int, int]:
            return "Python needs a decimal point, as in 0.5. It reads a comma as two numbers."
        return f"Give one number. From a table, pick it with .loc[row, column]. {self.hint}"

    def _on_value(self, answer: Answer) -> str:
        """Slips that any exercise can meet."""
        if isinstance(answer, frozenset) and isinstance(self.right, frozenset):
            right = frozenset(map(_label, self.right))
            lacking, extra = len(right - answer), len(answer - right)
            return f"Your list lacks {count(lacking, 'name')} and has {extra} that it should not."
        if isinstance(answer, float) and not isinstance(self.right, str | frozenset):
            if np.isnan(answer):
                return "NaN means that a step of the calculation had no result."
            if self._same(-answer, self.right):
                return "The size is right, but the sign is wrong."
            if 0 < self.right < 1 < answer and self._same(answer / 100, self.right):
                return "That looks like a percentage. Give it as a share, from 0 to 1."
            if abs(answer - self.right) < 4 * self.tolerance:
                return "Close. Did you round along the way?"
        return ""


def choice(right: str, **wrong: str) -> Exercise:
    """A multiple-choice question, with a reply to each wrong letter."""
    letters = ", ".join(f'"{letter}"' for letter in sorted([right, *wrong]))
    return Exercise(right, f"Answer with one of {letters}.", list(wrong.items()))


def _label(value: Any) -> str:
    return str(value).strip().strip("()").casefold()


# Answers are worked out from the data, and only when an exercise is checked.
EXERCISES: dict[str, Callable[[], Exercise]] = {}


def exercise(name: str) -> Callable[[Callable[[], Exercise]], Callable[[], Exercise]]:
    """Register the decorated function as exercise `name`, such as "02.1"."""
    return lambda make: EXERCISES.setdefault(name, make)
