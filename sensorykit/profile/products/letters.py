"""Compact letters: two products share one exactly when they do not differ."""

from itertools import chain
from string import ascii_letters

import numpy as np

from ...common.arrays import Array, Mask
from ...common.multiplicity import tukey
from ..designs.estimates import Estimates


def lettered(found: Estimates, alpha: float) -> list[str]:
    """Each mean's letters by Tukey's test."""
    n = len(found.means)
    first, second = np.triu_indices(n, 1)
    size, se, df = found.differences(first, second)
    differ = np.zeros((n, n), dtype=bool)
    differ[first, second] = np.abs(size) > tukey(n).critical(alpha, df) * se
    return letters(found.means.round(12), differ | differ.T)


def letters(means: Array, differ: Mask) -> list[str]:
    """Each product's letters, from a J × J table of who differs. The highest mean gets "a"."""
    order = np.argsort(-means, kind="stable")
    groups = _cover(~differ[np.ix_(order, order)])
    symbols = chain(ascii_letters, filter(str.isalpha, map(chr, range(0xC0, 0xD000))))
    found = [""] * len(means)
    for group, symbol in zip(groups, symbols, strict=False):
        for member in order[group]:
            found[member] += symbol
    return found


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
