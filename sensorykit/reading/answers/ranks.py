"""Ranks: how they are known, and what must be stated before they are read."""

from collections.abc import Sequence

import numpy as np

from ...common.arrays import Codes, group_ids
from ...description import Choice, Question
from ...description.options import BLANK_IS_MISSING
from ...kinds import Kind
from ...words import listing
from ..column import Column, quote
from ..grouping import follows
from ..table import RawTable
from ..tolerance import ENOUGH_CASES, nearly_all

_SOUND_RANKINGS = 0.8  # of the ballots; people skip or repeat a rank more often than a score
_ENDS = {
    "most": "rank 1 is the most: the strongest, or the best liked",
    "least": "rank 1 is the least: the weakest, or the least liked",
}


def are_stated(table: RawTable) -> bool:
    return table.options.kind == "ranking"


def as_choices() -> list[Choice]:
    return [Choice(text, {"kind": "ranking", "rank_one": end}) for end, text in _ENDS.items()]


def require_direction(table: RawTable, kind: Kind) -> None:
    """No file shows which end of a ranking comes first."""
    if kind.answers == "ranks" and not table.options.rank_one:
        raise Question(
            "State which end of the ranking is first.",
            *(Choice(meaning, {"rank_one": end}) for end, meaning in _ENDS.items()),
        )


def require_meaning_of_unranked(table: RawTable, n_ranked: int, n_products: int) -> None:
    """Three ranks among five products can be the top three, or a block of three."""
    if table.options.blank is None and BLANK_IS_MISSING not in table.options.missing:
        raise Question(
            f"The rankings give a rank to {n_ranked} of the {n_products} products.",
            Choice("the others came last", {"blank": (n_ranked + 1 + n_products) / 2}),
            table.adding("the others were not served", "missing", BLANK_IS_MISSING),
        )


def assign(table: RawTable) -> None:
    """In a ranking test, a column headed Rank holds the answers, unless others could."""
    if not are_stated(table) or table.options.attributes or table.having("scores"):
        return
    assessor = table.group("assessor")
    headed = table.free("rank") or table.free("serving order")
    others = [c for c in table.free(None, "scores") if c.numeric and not follows(c, assessor)]
    visit = group_ids(assessor, *(c.codes for c in table.free("replicate", "attribute names")))
    is_outdone = bool(others) if not table.free("rank") else any(hold([c], visit) for c in others)
    if len(headed) == 1 and not is_outdone and not table.options.keep:
        table.assign(headed[0], "scores")


def hold(columns: Sequence[Column], visit: Codes) -> bool:
    """Whether the values of nearly every visit put its products in order, in all the columns."""
    sizes = np.bincount(visit)
    if not columns or np.median(sizes) < 2:
        return False
    checked = 0
    for column in columns:
        # Ranks that are tied share their places, so the sum stays that of 1, 2, 3 ...
        given = np.bincount(visit, np.isfinite(column.numbers))
        sums = np.bincount(visit, np.nan_to_num(column.numbers))
        full = (given > 1) & (given == sizes) & (sizes >= np.median(sizes))
        fitting = (sums == given * (given + 1) / 2)[full]
        within = (column.numbers >= 1) & (column.numbers <= sizes.max())
        if fitting.sum() < _SOUND_RANKINGS * len(fitting) or not nearly_all(
            within[column.answered]
        ):
            return False
        checked += int((given[full] - 1).sum())
    return checked >= ENOUGH_CASES


def require_kind(table: RawTable, columns: Sequence[Column], visit: Codes) -> bool:
    """Whether the answers are ranks. If so, and no kind is stated, ask."""
    if are_stated(table):
        return True
    if not hold(columns, group_ids(visit, table.group("attribute names"))):
        return False
    if table.options.kind is None and not table.options.answers:
        is_order = table.roles.get(columns[0].name) == "order"
        kept = {"keep": columns[0].name} if is_order else {}
        raise Question(
            f"Every assessor's values in {listing((quote(c.name) for c in columns), most=3)} are a "
            "ranking of the products.",
            *as_choices(),
            Choice("they are scores after all, high for strong", {"kind": "profile", **kept}),
        )
    return True
