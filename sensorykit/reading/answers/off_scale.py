"""Values that pass for scores, but lie off the scale or apart from all the rest."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from ...common.arrays import Array, Codes, Mask
from ...description import Choice, Question
from ..column import as_text, quote
from ..table import RawTable
from ..tolerance import ENOUGH_CASES, EVIDENCE, NEARLY_ALL

# What "apart from all the rest" means. Codes such as 99 meet these, and skewed scores must not.
_MOST_CODES = 3  # different values, unless they are a small part of those in use
_SMALL_PART = 1 / 4
_SHORTEST_SCALE = 3  # points; fewer values say nothing about the length of the scale
_LONGER = 3  # times the usual attribute's scale, as 0 to 100 is beside 0 to 10
_BLANK_SAMPLE = 0.7  # of a product's rows; with so many at one end, it may truly lie there
_FAR = 5  # times the length of the scale


def require_on_scale(
    table: RawTable,
    values: Array,
    attributes: Sequence[str],
    product: Codes | None,
    place: Callable[..., str],
) -> None:
    """Ask about scores off the stated scale or, with none stated, apart from all the others.

    With each row's `product`, whole rows of the lowest or the highest score are asked about too.
    """
    if scale := table.options.scale:
        off = (values < scale[0]) | (values > scale[1])
        problem = f"is off the scale of {scale[0]:g} to {scale[1]:g}"
    elif (off := _beyond_a_gap(values)).any():
        problem = "stands apart from all the other scores"
    elif product is None:
        return
    else:
        off = _uniform_rows(values, product)
        problem = "fills the whole row, as a mark for a missing serving would"
    if off.any():
        true_scores = Choice("these are true scores", {"scale": _usual_scale(values)})
        raise _question(table, values, off, attributes, place, problem, true_scores)


def require_no_codes(
    table: RawTable, values: Array, attributes: Sequence[str], place: Callable[..., str]
) -> None:
    """Ask about just-about-right answers that stand apart from all the others."""
    if (off := _beyond_a_gap(values)).any():
        raise _question(
            table, values, off, attributes, place, "stands apart from the other answers"
        )


def _question(
    table: RawTable,
    values: Array,
    off: Mask,
    attributes: Sequence[str],
    place: Callable[..., str],
    problem: str,
    *choices: Choice,
) -> Question:
    row, k = np.argwhere(off)[0]
    codes = np.unique(values[off])
    answers = list(choices)
    # A code that is also a score elsewhere cannot be told from it.
    if len(codes) <= 2 * _MOST_CODES and not np.isin(values[~off], codes).any():
        answers.insert(0, table.adding("that means no score", "missing", *map(as_text, codes)))
    more = f" There are {off.sum():,} such values." if off.sum() > 1 else ""
    return Question(
        f"In {place(row, attributes[k])}, {values[row, k]:g} for {quote(attributes[k])} {problem}."
        f"{more} Correct or empty any cell that is wrong.",
        *answers,
    )


def _usual_scale(values: Array) -> list[float]:
    """The shortest of the usual scales that holds these values."""
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    top = next((top for top in (5, 7, 9, 10, 15, 100) if top >= high), math.ceil(high))
    return [1 if low == 1 and top < 10 else min(math.floor(low), 0), top]


def _beyond_a_gap(values: Array) -> Mask:
    """A few values beyond a gap about as wide as the scale, or a lone negative code.

    A skewed attribute has gaps of its own, so attributes are pooled, except that those with a
    much longer scale than most are pooled apart.
    """
    levels = [np.unique(column[~np.isnan(column)]) for column in values.T]
    middles = np.array([np.median(used) if len(used) else 0 for used in levels])
    longer = middles > _LONGER * max(float(np.median(middles)), _SHORTEST_SCALE)
    far = np.zeros(values.shape, dtype=bool)
    for pooled in (longer, ~longer):
        if not pooled.any() or np.isfinite(values[:, pooled]).sum() < ENOUGH_CASES:
            continue
        used = np.unique(np.concatenate([levels[k] for k in np.flatnonzero(pooled)]))
        high = _last_before_gap(used)
        low = -_last_before_gap(-used[used <= high][::-1])
        high = min(high, _last_before_gap(used[used >= low]))
        negative = used[(used < 0) & (used >= low)]
        if len(negative) == 1 and negative[0] % 1 == 0 and high > _SHORTEST_SCALE:
            low = 0
        far |= pooled & ((values < low) | (values > high))
    return far


def _last_before_gap(levels: Array) -> float:
    below = np.arange(1, len(levels))
    above = len(levels) - below
    span = levels[:-1] - levels[0]
    steps = np.diff(levels)
    few = (above <= _SMALL_PART * below) | ((above <= _MOST_CODES) & (steps >= _FAR * span))
    # On a short scale of whole numbers, a step or two is no gap.
    gap = (
        few & (below >= _SHORTEST_SCALE) & (steps >= NEARLY_ALL * span) & (steps > _SHORTEST_SCALE)
    )
    return float(levels[gap.argmax()] if gap.any() else levels[-1])


def _uniform_rows(values: Array, product: Codes) -> Mask:
    """Rows that hold the lowest or highest value throughout, more often than by chance."""
    given = np.isfinite(values)
    for end in (np.nanmin(values), np.nanmax(values)):
        at_end = values == end
        rows = (at_end == given).all(axis=1) & (given.sum(axis=1) > 1)
        odd = rows & (np.bincount(product, rows) < _BLANK_SAMPLE * np.bincount(product))[product]
        if not odd.any():
            continue
        elsewhere = (at_end[~rows].sum() + 1) / (given[~rows].sum() + 1)
        log_chance = (np.log(len(values)) + values.shape[1] * np.log(elsewhere)) * odd.sum()
        is_graded = len(np.unique(values[~rows][:99])) > _SHORTEST_SCALE
        if is_graded and elsewhere < 1 - NEARLY_ALL and -log_chance >= EVIDENCE:
            return rows[:, None] & given
    return np.zeros(values.shape, dtype=bool)
