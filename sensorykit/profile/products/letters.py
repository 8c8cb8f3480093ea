"""Compact letters: two products share one exactly when they do not differ."""

from itertools import chain
from string import ascii_letters
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...common.arrays import Array, Mask, group_ids
from ...common.multiplicity import tukey
from ...messages import message
from ..designs.estimates import Estimates
from ..results import OTHER_DAYS, notes_where

NUMBERED = message(
    "Letters compare only those with the same number. The others were in different sessions, and "
    "were not compared."
)


class Lettering(NamedTuple):
    letters: NDArray[np.object_]
    notes: NDArray[np.object_]


def lettered(estimates: Estimates, alpha: float, *, significant: bool) -> Lettering:
    """Each mean's letters by Tukey's test, if the overall test is `significant`.

    Means that were not compared must look neither alike nor different. So where there are any,
    each set that was compared is lettered by itself and numbered, and a lone mean has no letter.
    """
    n = len(estimates.means)
    first, second = np.triu_indices(n, 1)
    size, se, df = estimates.differences(first, second)
    differ, compared = np.zeros((n, n), dtype=bool), np.eye(n, dtype=bool)
    compared[second, first] = np.isfinite(se)
    if significant:
        differ[first, second] = np.abs(size) > tukey(n).critical(alpha, df) * se
    group = group_ids(compared.argmax(axis=1))
    alone = np.bincount(group)[group] == 1
    marks = np.full(n, "", dtype=object)
    for number, k in enumerate(np.unique(group[~alone]), start=1):
        members = np.flatnonzero(group == k)
        within = (differ | differ.T)[np.ix_(members, members)]
        marks[members] = letters(estimates.means[members].round(12), within)
        if group.any():
            marks[members] += str(number)
    return Lettering(marks, notes_where(n, (alone & (n > 1), OTHER_DAYS), (group.any(), NUMBERED)))


def letters(means: Array, differ: Mask) -> list[str]:
    """Each product's letters, from a J × J table of who differs. The highest mean gets "a"."""
    order = np.argsort(-means, kind="stable")
    groups = _cover(~differ[np.ix_(order, order)])
    symbols = chain(ascii_letters, filter(str.isalpha, map(chr, range(0xC0, 0xD000))))
    marks = [""] * len(means)
    for group, symbol in zip(groups, symbols, strict=False):
        for member in order[group]:
            marks[member] += symbol
    return marks


def _cover(alike: Mask) -> list[Mask]:
    """Groups of mutually alike products, such that every alike pair lies in one."""
    groups, open_pairs = [], alike.copy()
    while open_pairs.any():
        first, second = np.unravel_index(open_pairs.argmax(), alike.shape)
        group = alike[first] & alike[second]
        # Lower means come first, so that a letter runs down the ranking as far as it can.
        for member in np.roll(np.arange(len(group)), -first):
            if group[member]:
                group &= alike[member]
        groups.append(group)
        open_pairs[np.ix_(group, group)] = False
    return groups
