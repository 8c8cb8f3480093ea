"""Each row's place in the serving order."""

import re

import numpy as np
import pandas as pd

from ...common.arrays import Codes, Mask
from .. import names
from ..column import Column
from ..grouping import (
    counts_through,
    depth,
    repeats,
)
from ..table import RawTable
from ..tolerance import most


def positions(table: RawTable, visit: Codes, session: Column | None) -> Codes | None:
    """Each row's place in its session, from 1, if a column of serving orders gives it."""
    for column in table.having("order") or table.free("serving order", "rank"):
        places = column.with_texts(map(_digits, column.texts), column.codes)
        if not table.options.order and not _is_order(places, visit):
            continue
        if places.blank.any():
            _require_places(table, column, places.blank)
        table.assign(column, "order")
        numbers = pd.Series(places.numbers).ffill().bfill()  # rows without answers may have none
        if table.is_study_frame:
            return numbers.to_numpy(np.intp)
        if places.levels > depth(table.group("assessor")):
            return np.asarray(numbers.groupby(visit).rank(method="dense"), dtype=np.intp)
        start = numbers.groupby(session.codes).transform("min") if session else numbers.min()
        return np.asarray(numbers - start + 1, dtype=np.intp)
    return None


def _require_places(table: RawTable, column: Column, blank: Mask) -> None:
    """An order that was dropped for one empty cell could pass for a product difference."""
    answers = [c for c in table.columns if table.roles.get(c.name) in (None, "scores", "attribute")]
    answers = [c for c in answers if names.meaning(c.header) in (None, "scores") and c.numeric]
    served = np.any([c.answered for c in answers], axis=0) if answers else blank
    remedies = [] if table.options.order else [table.adding("it is lost", "ignore", column.name)]
    problem = "is no place in the serving order, such as 1 or 2. Fill it in."
    table.refuse(column, blank & served, problem, *remedies)


def _digits(text: str) -> str:
    match = re.fullmatch(r"\D*(\d{1,15})(?:[.,]0+)?\D*", text)
    return match[1] if match else ""


def _is_order(places: Column, visit: Codes) -> bool:
    given = ~places.blank
    if most(places.blank):
        return False
    twice = repeats(visit[given], places.codes[given])
    # Rank is a descriptor too, so it must count through the sessions.
    if names.meaning(places.header) == "rank" and twice:
        return counts_through(places, visit)
    return twice < repeats(visit[given]) / 2
