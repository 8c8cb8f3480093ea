"""Choices that come as counts out of so many trials."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...common.arrays import Array
from ...description import Choice
from ...errors import DataError
from ...kinds import Kind
from ...messages import message
from ...words import listing
from .. import names
from ..column import Column, as_text, quote
from ..table import RawTable
from . import choices, scores

_FIRST = names.YES | names.CHOSEN


def are_given(table: RawTable) -> bool:
    """Whether the answers are counts."""
    return bool(table.having("trials") or _trials(table) or _tallies(table))


def _headed(table: RawTable, words: frozenset[str]) -> list[Column]:
    return [c for c in table.free() if names.squash(c.header) in words and c.whole]


def _trials(table: RawTable) -> list[Column]:
    """One column of trials for all attributes, or columns such as "Sweet trials"."""
    if not choices.may_be_choices(table):
        return []
    plain = [c for c in table.free() if names.squash(c.header) in names.TRIALS]
    loose = [c for c in _headed(table, names.MAYBE_TRIALS) if _caps(table, c)]
    each = [c for c in table.free() if _stem(c.header, names.TRIALS) and c.whole]
    return plain[:1] or loose[:1] or each


def _caps(table: RawTable, total: Column) -> bool:
    """Whether N or Total is what the others are out of, and not a row number or their sum."""
    others = [c for c in table.free(None) if c.numeric and c is not total]
    within = all(c.whole and not (c.numbers > total.numbers).any() for c in others)
    if _headed(table, _FIRST) and total.levels < len(table):
        return True
    may_vary = total.recurs and names.squash(total.header) != "total"
    return bool(others) and within and (total.levels == 1 or may_vary)


def _tallies(table: RawTable) -> list[Column]:
    """Counts headed Test and Control, Yes and No, or Right and Wrong, with nothing else."""
    sides = [_headed(table, words) for words in (_FIRST, names.NO | {"notchosen"})]
    pair = [side[0] for side in sides if len(side) == 1]
    # "No" also heads the numbers of the rows.
    numbered = [c for c in pair if len(table) > 2 and (np.diff(c.numbers) == 1).all()]
    pair = [column for column in pair if len(column.header) > 1 and column not in numbered]
    tallies = pair + _headed(table, names.NO_DIFFERENCE)
    others = [c for c in table.free(None) if c.numeric and c not in tallies]
    return tallies if len(pair) == 2 and not others and choices.may_be_choices(table) else []


def assign(table: RawTable) -> None:
    """Give the columns of trials and of ties their roles."""
    trials, tallies = _trials(table), _tallies(table)
    if tallies and not trials:
        codes, sums = pd.factorize(sum(column.numbers for column in tallies))
        table.put(tallies[1].with_texts([*map(as_text, sums), ""], codes))
        columns = listing(map(table.cited, tallies))
        table.note(message("The trials are the sum of {columns}.", columns=columns))
        trials = [tallies[1]]
    for column in trials:
        table.assign(column, "trials")
    if trials and (ties := _headed(table, names.NO_DIFFERENCE)):
        table.assign(ties[0], "ties")
    chosen = _headed(table, _FIRST) if len(trials) == 1 else []
    if len(chosen) == 1 and not (table.options.attributes and not table.having("attribute names")):
        table.assign(chosen[0], "scores")


def _stem(header: str, words: frozenset[str]) -> str | None:
    """The attribute in a header such as "Sweet trials" or "chosen_Sweet"."""
    parts = header.replace("_", " ").split()
    kept = [part for part in parts if names.squash(part) not in words]
    return " ".join(kept) if 0 < len(kept) < len(parts) else None


def read(table: RawTable, columns: Sequence[Column], kind: Kind) -> tuple[list[str], list[Array]]:
    """The attributes' names; and rows × attributes of the times chosen, the ties and the trials."""
    by_stem = {_stem(column.header, names.TRIALS): column for column in table.having("trials")}
    shared = by_stem.get(None)
    attributes = [c.name if shared else _stem(c.header, names.CHOSEN) or c.name for c in columns]
    if not shared and (lacking := [name for name in attributes if name not in by_stem]):
        raise DataError(
            f"There is no column of trials for {listing(map(quote, lacking), most=4)}. Add one, "
            f"such as {quote(lacking[0] + ' trials')}."
        )
    totals = [shared or by_stem[name] for name in attributes]
    tied = table.having("ties")
    if tied and (len(columns) > 1 or kind.answers != "choices"):
        raise DataError(f"{quote(tied[0].name)} fits only one attribute of paired comparisons.")
    chosen, trials = scores.numbers(table, columns), scores.numbers(table, totals)
    ties = np.nan_to_num(scores.numbers(table, tied)) if tied else np.zeros_like(chosen)
    scored = Choice("these are scores on a scale", {"kind": "profile"})
    for k, (column, total) in enumerate(zip(columns, totals, strict=True)):
        given = ~np.isnan(chosen[:, k])
        for source, counts in ((column, chosen), (total, trials), *((c, ties) for c in tied)):
            wrong = given & ((counts[:, k] < 0) | (counts[:, k] % 1 != 0))
            table.refuse(source, wrong, "is not a count. Write a whole number from 0 up.", scored)
        beyond = chosen[:, k] + ties[:, k] > trials[:, k]
        table.refuse(column, beyond, f"is more than {quote(total.name)} allows. Correct it.")
    text = message("The answers are counts, so the order of each assessor's trials is not known.")
    table.note(text, for_client=True)
    return attributes, [chosen, ties, np.where(np.isnan(chosen), np.nan, trials)]
