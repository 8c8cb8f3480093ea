"""Which of a trial's two products was chosen, however a column writes that."""

from dataclasses import dataclass

import numpy as np

from ...common.arrays import Array, Mask
from ...messages import message
from ...reading import names
from ...reading.answers.choices import among
from ...reading.column import Column, as_number
from ...reading.table import RawTable
from ...study import TIE

_FIRST = frozenset("a").union(names.SIDES[2][0], names.SIDES[3][0])
_SECOND = names.SIDE_WORDS - _FIRST


@dataclass(frozen=True)
class Coding:
    """The rows that mean the first product, the second and a tie; and the code of the first."""

    first: Mask
    second: Mask
    tie: Mask
    code: str = ""

    @property
    def known(self) -> Mask:
        return self.first | self.second | self.tie


def coding_of(table: RawTable, column: Column) -> Coding:
    """The stated coding, or else the usual one that accounts for most of the answers."""
    first, second = table.having("pair")
    tie, number = among(column, names.NO_DIFFERENCE), column.numbers
    if codes := table.options.codes:
        keys = [("first", "test", "yes", "right"), ("second", "control", "no", "wrong"), ("tie",)]
        stated = [_holding(column, [codes[key] for key in side if key in codes]) for side in keys]
        if stated[0].any() or stated[1].any():
            return Coding(stated[0], stated[1], stated[2] | tie)
        tie = tie | stated[2]
    yes, no = (number == 1) | among(column, names.YES), (number == 0) | among(column, names.NO)
    # A header such as B_chosen says yes or no about the second product.
    sides = {"b", "second", "right"} & {*names.words_in(column.header)}
    is_about_second = bool(sides) and not names.has_word(column.header, _FIRST)
    if is_about_second:
        yes, no = no, yes
    codings = [
        Coding(column.equals(first), column.equals(second), tie),
        Coding(among(column, _FIRST), among(column, _SECOND), tie),
        Coding(yes, no, tie | (number == TIE), "0" if is_about_second else "1"),
        Coding(number == 1, number == 2, tie, "1"),
        Coding(number == 1, number == -1, tie | (number == 0), "1"),
    ]
    best = max(codings, key=lambda coding: coding.known.sum())
    if any(c.known.sum() == best.known.sum() and (c.first != best.first).any() for c in codings):
        text = message(
            "The answers in {column} were read as the names of products, but they could be their "
            "places in the pair.",
            column=table.cited(column),
        )
        advice = 'If they are places, give their codes, as in answers={"first": 1, "second": 2}.'
        table.note(text, warning=True, advice=advice)
    return best


def outcomes(table: RawTable, column: Column, coding: Coding) -> Array:
    """1, 0 or a tie for each row, and NaN where there is no answer."""
    problem = (
        "is neither of the row's products, nor a tie. Correct it, or give the codes, as in "
        'answers={"first": 1, "second": 2, "tie": 0}.'
    )
    table.refuse(column, column.answered & ~coding.known, problem)
    return np.select([coding.first, coding.second, coding.tie], [1, 0, TIE], np.nan)


def _holding(column: Column, codes: list[str]) -> Mask:
    rows = np.isin(column.numbers, [as_number(code) for code in codes])
    return np.logical_or.reduce([rows, *map(column.holding, codes)])
