"""The kinds of exercise, and how each marks an answer. The exercises are in notebooks/answers."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from math import isclose
from numbers import Real
from typing import Any, Literal, Protocol

import numpy as np
import pandas as pd

from ..words import NO_MATHS, count

LEADS = {"correct": "Correct.", "wrong": "Not yet.", "blank": "Not answered yet."}
COLOURS = {"correct": "#009e73", "wrong": "#d55e00", "blank": "#777777"}
# What people put before a label, as in "Assessor 7".
NOUNS = r"(assessor|panell?ist|judge|product|sample|cream|cheese|attribute|option|answer)s?"
# Two things that a conclusion may say of a difference: "not shown", and wrongly, "none".
NOT_SHOWN = r"\b(no|not|cannot|never|unclear|uncertain|undecided|may|might|could)\b|n't"
SAME = (
    r"(^|[.;] )((?!not\b|n't|no evidence|whether|[.;] ).)*"  # a sentence, with no doubt so far
    r"\b(is|are|was|were|tastes?|feels?) (the same|identical|equal|just as)"
)


@dataclass(frozen=True, repr=False)
class Mark:
    """What a check found. It is true if the answer was right."""

    outcome: Literal["correct", "wrong", "blank"]
    advice: str = ""

    def __bool__(self) -> bool:
        return self.outcome == "correct"

    def __repr__(self) -> str:
        return f"{LEADS[self.outcome]} {self.advice}".strip()

    def _repr_html_(self) -> str:
        lead = f'<strong style="color: {COLOURS[self.outcome]}">{LEADS[self.outcome]}</strong>'
        return f"<p {NO_MATHS}>{lead} {escape(self.advice)}</p>"


def wrong(*advice: str) -> Mark:
    return Mark("wrong", " ".join(filter(None, advice)))


class Exercise(Protocol):
    def mark(self, given: Any) -> Mark: ...


@dataclass(frozen=True)
class Number:
    """A number, which may be rounded to two digits or more.

    `mistakes` are the values that known slips give, each with its advice, and `hint` is for any
    other. Give a `tolerance` only where right answers vary, as they do in a simulation.
    """

    right: float
    hint: str
    mistakes: Sequence[tuple[float, str]] = ()
    tolerance: float = 0

    def mark(self, given: Any) -> Mark:
        if isinstance(given, tuple) and [type(part) for part in given] == [int, int]:
            return wrong(
                "Python needs a decimal point, as in 0.5. It reads a comma as two numbers."
            )
        answer = _number(given)
        if answer is None:
            return wrong(
                "Give one number. From a table, pick it with .loc[row, column].", self.hint
            )
        for mistake, advice in self.mistakes:
            if answer == mistake:  # a slip, however near the right answer it lands
                return wrong(advice)
        if self._near(answer, self.right):
            return Mark("correct")
        for mistake, advice in self.mistakes:
            if self._near(answer, mistake):
                return wrong(advice)
        return wrong(self._general_slip(answer), self.hint)

    def _near(self, answer: float, target: float) -> bool:
        if isclose(answer, target, rel_tol=2e-4, abs_tol=self.tolerance):
            return True
        either_way = (target * (1 - 1e-9), target * (1 + 1e-9))  # 0.125 is 0.12 or 0.13
        return any(answer == float(f"{x:.{digits}g}") for x in either_way for digits in (2, 3, 4))

    def _general_slip(self, answer: float) -> str:
        if np.isnan(answer):
            return "NaN means that a step of the calculation had no result."
        if self._near(-answer, self.right):
            return "The size is right, but the sign is wrong."
        if 0 < self.right < 1 < answer and self._near(round(answer / 100, 9), self.right):
            return "That looks like a percentage. Give it as a share, from 0 to 1."
        if isclose(answer, self.right, rel_tol=0.03):
            return "Close. Check each number that went in, and do not round along the way."
        return ""


@dataclass(frozen=True)
class Label:
    """One name or letter."""

    right: str
    hint: str
    mistakes: Sequence[tuple[str, str]] = ()

    def mark(self, given: Any) -> Mark:
        items = _items(given)
        if len(items) != 1:
            return wrong("Give one name or letter, in quotes.", self.hint)
        if _plain(items[0]) == _plain(self.right):
            return Mark("correct")
        advice = {_plain(mistake): advice for mistake, advice in self.mistakes}
        return wrong(advice.get(_plain(items[0]), self.hint))


@dataclass(frozen=True)
class Labels:
    """Some names, in any order: as a list, or written out as in "C, D and E"."""

    right: Collection[str]
    hint: str
    mistakes: Sequence[tuple[Collection[str], str]] = ()

    def mark(self, given: Any) -> Mark:
        items = _items(given)
        if not items or any(isinstance(item, float) for item in items):
            return wrong('Give just the names, as a list such as ["X", "Y"].', self.hint)
        between = r"[,;&]|\band\b" if any(" " in r for r in self.right) else r"[,;&\s]|\band\b"
        parts = re.split(between, ",".join(map(str, items)).lower())
        answer = set(map(_plain, parts)) - {""}
        right = set(map(_plain, self.right))
        if answer == right:
            return Mark("correct")
        for mistake, advice in self.mistakes:
            if answer == set(map(_plain, mistake)):
                return wrong(advice)
        lacking, extra = count(len(right - answer), "name"), len(answer - right)
        return wrong(f"Your list lacks {lacking} and has {extra} that it should not.", self.hint)


@dataclass(frozen=True)
class Plot:
    """A plot that shows these values, as bars, dots or lines, and says what they are."""

    values: Collection[float]
    hint: str

    def mark(self, given: Any) -> Mark:
        if not hasattr(given, "get_ylabel"):
            return wrong("Put the call that draws the plot after answer =.", self.hint)
        drawn = [bars.datavalues for bars in given.containers if hasattr(bars, "datavalues")]
        drawn += [line.get_xydata() for line in given.lines]
        drawn += [dots.get_offsets() for dots in given.collections]
        numbers = [number for part in drawn for number in np.ravel(part)]
        if not all(np.isclose(numbers, value, atol=0.005).any() for value in self.values):
            return wrong("The plot does not show all the values asked for.", self.hint)
        if not (given.get_xlabel() and given.get_ylabel()):
            return wrong("The values are right. Now say what each axis shows.", self.hint)
        return Mark("correct")


@dataclass(frozen=True)
class Sentence:
    """A conclusion in the learner's words, of which a check can only see the ingredients.

    It must quote the `numbers`, whatever their sign, and match each pattern in `needs` and none in
    `avoids`. Each comes with the advice for an answer that fails it.
    """

    numbers: Sequence[tuple[float, str]]
    needs: Mapping[str, str]
    avoids: Mapping[str, str]

    def mark(self, given: Any) -> Mark:
        if not isinstance(given, str) or len(given.split()) < 5:
            return wrong("Write a whole sentence, between quotes.")
        quoted = [float(n.replace(",", ".")) for n in re.findall(r"\d+(?:[.,]\d+)?", given)]
        advice = [say for words, say in self.avoids.items() if re.search(words, given, re.I)]
        advice += [say for words, say in self.needs.items() if not re.search(words, given, re.I)]
        for value, say in self.numbers:
            if not any(abs(number - abs(value)) <= 0.055 for number in quoted):
                advice.append(say)
        if advice:
            return wrong(*dict.fromkeys(advice))
        return Mark("correct", "The ingredients are there. Ask a neighbour whether it reads well.")


def choice(right: str, **replies: str) -> Label:
    """A multiple-choice question, with a reply to each wrong letter."""
    letters = ", ".join(f'"{letter}"' for letter in sorted([right, *replies]))
    return Label(right, f"Answer with one of {letters}.", list(replies.items()))


def _items(given: Any) -> list[Any]:
    """The values in an answer. A whole table, or True and False, hold none."""
    if isinstance(given, pd.DataFrame | dict):
        return []
    if isinstance(given, np.ndarray):
        given = given.ravel()
    items = list(given) if isinstance(given, Collection) and not isinstance(given, str) else [given]
    return [] if any(isinstance(item, bool | np.bool_) for item in items) else items


def _number(given: Any) -> float | None:
    items = _items(given)
    if len(items) != 1 or not isinstance(items[0], Real | str):
        return None
    text = str(items[0]).strip().replace("−", "-").replace(",", ".")
    try:
        return round(float(text[:-1]) / 100, 9) if text.endswith("%") else float(text)
    except ValueError:
        return None


def _plain(label: Any) -> str:
    """A label without its noun, case or punctuation.

    >>> _plain("Assessor 7"), _plain(7.0), _plain(" (B). ")
    ('7', '7', 'b')
    """
    text = re.sub(rf"^{NOUNS}\b|\.0$", "", str(label).strip().casefold())
    return text.strip(" .:()[]'\"`*#")
