"""Exercises whose answer is a number, a name or a list of names."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from math import isclose
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from .marks import Mark, wrong

# What people put before a label, as in "Assessor 7".
NOUNS = r"(assessor|panell?ist|judge|product|sample|cream|cheese|attribute|option|answer)s?"


@dataclass(frozen=True)
class Number:
    """A number, whose decimals may be rounded as long as two significant digits remain.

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
        precisions = [digits for digits in (2, 3, 4) if abs(target) < 10**digits]  # 139 is not 140
        return any(answer == float(f"{x:.{digits}g}") for x in either_way for digits in precisions)

    def _general_slip(self, answer: float) -> str:
        if np.isnan(answer):
            return "NaN means that a step of the calculation had no result."
        if self._near(-answer, self.right):
            return "The size is right, but the sign is wrong."
        if 0 < self.right < 1 < answer and self._near(round(answer / 100, 9), self.right):
            return "That looks like a percentage. Give it as a proportion, from 0 to 1."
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
        items = _names(given, [self.right])
        if len(items) != 1:
            return wrong("Give one name or letter, in quotes.", self.hint)
        if _plain(items[0]) == _plain(self.right):
            return Mark("correct")
        advice = {_plain(mistake): advice for mistake, advice in self.mistakes}
        return wrong(advice.get(_plain(items[0]), self.hint))


@dataclass(frozen=True)
class Labels:
    """Some names, in any order: as a list, as rows of a table, or as in "C, D and E"."""

    right: Collection[str]
    hint: str
    mistakes: Sequence[tuple[Collection[str], str]] = ()

    def mark(self, given: Any) -> Mark:
        items = _names(given, self.right)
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
        lacking, extra = len(right - answer), len(answer - right)
        return wrong(f"Names missing: {lacking}. Names that do not belong: {extra}.", self.hint)


def choice(right: str, **replies: str) -> Label:
    """A multiple-choice question, with a reply to each wrong letter."""
    letters = ", ".join(f'"{letter}"' for letter in sorted([right, *replies]))
    return Label(right, f"Answer with one of {letters}.", list(replies.items()))


def _names(given: Any, right: Collection[str]) -> list[Any]:
    """The names in an answer. Rows of a table are named by the labels that fit the question."""
    if not isinstance(given, pd.DataFrame | pd.Series | pd.MultiIndex):
        return _items(given)
    wanted = set(map(_plain, right))
    return max(_row_labels(given), key=lambda labels: len(wanted & set(map(_plain, labels))))


def _row_labels(rows: pd.DataFrame | pd.Series | pd.MultiIndex) -> Iterator[list[Any]]:
    """Each column of text, and each level of the index. True and False pick rows."""
    if isinstance(rows, pd.Series) and rows.dtype == bool:
        rows = rows[rows]
    if isinstance(rows, pd.MultiIndex):
        rows = rows.to_frame()
    for _, column in pd.DataFrame(rows).select_dtypes(exclude=["number", "bool"]).items():
        yield list(column)
    for level in reversed(range(rows.index.nlevels)):
        yield list(rows.index.get_level_values(level))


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
