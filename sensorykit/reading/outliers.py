"""Pointing out scores that lie far from the rest. No score is changed."""

from collections.abc import Callable, Sequence

import numpy as np

from ..study import Array
from ..study.notes import Note
from ..words import count, listing
from .cells import Mask
from .options import option, quote

_MINORITY = 0.3


def far_out(values: Array) -> Mask:
    """Scores beyond a wide gap, and a lone negative code on a scale that starts at 0.

    A skewed attribute has gaps of its own, so a score must also be beyond the range that the
    other attributes use.
    """
    used = [k for k in range(values.shape[1]) if not np.isnan(values[:, k]).all()]
    far = np.zeros(values.shape, dtype=bool)
    if not used:
        return far
    for sign in (1, -1):
        signed = sign * values[:, used]
        ends = np.array([_ends(column[~np.isnan(column)]) for column in signed.T])
        low, high = np.median(ends[:, 0]), np.quantile(ends[:, 1], 0.75, method="lower")
        beyond = high + 0.5 * (high - low)
        far[:, used] |= (signed > ends[:, 1]) & (signed > beyond) & (high > low)
    negative = values < 0
    codes = np.unique(values[negative & ~far])
    if len(codes) == 1 and codes[0] % 1 == 0 and np.nanmax(values) > 2:
        far |= negative & (negative.sum() < _MINORITY * np.isfinite(values).sum())
    return far


def _ends(scores: Array) -> tuple[float, float]:
    """The low end of the scores, and the last before a gap nearly as wide as all below it."""
    levels, counts = np.unique(scores, return_counts=True)
    below = np.cumsum(counts) / len(scores)
    low = levels[np.searchsorted(below, 0.02)]
    steps = np.diff(levels)
    # On a short scale of whole numbers, a step or two is no gap.
    gap = (steps >= 0.9 * (levels[:-1] - low)) & (steps >= 4 * steps.min(initial=1))
    gap &= below[:-1] >= 1 - _MINORITY
    return low, levels[gap.argmax()] if gap.any() else levels[-1]


def remarks(
    values: Array, attributes: Sequence[str], place: Callable[[int, int], str]
) -> list[Note]:
    """Notes on far scores and on attributes with a scale of their own; `place` finds a score."""
    notes = []
    rows, columns = np.nonzero(far_out(values))
    if len(rows):
        first = np.unique(values[rows, columns], return_index=True)[1][:5]
        shown = [
            f"{values[r, c]:g} for {quote(attributes[c])} in {place(r, c)}"
            for r, c in zip(rows[first], columns[first], strict=True)
        ]
        commonest = max(values[rows[first], columns[first]], key=lambda v: (values == v).sum())
        text = (
            f"Far outside the rest, and analysed as written: {count(len(rows), 'score')}"
            f"{', such as' if len(rows) > len(shown) else ', namely'} {listing(shown)}. Correct "
            f"any slip; for a code that means no score, give {option('missing', f'{commonest:g}')}."
        )
        notes.append(Note(text, warning=True))

    def named(which: Mask) -> str:
        return listing((quote(attributes[k]) for k in np.flatnonzero(which).tolist()), most=6)

    if (beyond := _off_the_scale(values)).any():
        text = (
            f"Most scores for {named(beyond)} are far above those of the other attributes. Check "
            "for a code that means no score, and leave out any column that is not an attribute."
        )
        notes.append(Note(text, warning=True))
    zero, one = values == 0, values == 1
    binary = (zero | one | np.isnan(values)).all(axis=0) & zero.any(axis=0) & one.any(axis=0)
    if binary.any() and not binary.all():
        notes.append(Note(f"Only 0 and 1 occur for {named(binary)}. They were analysed as scores."))
    return notes


def _off_the_scale(values: Array) -> Mask:
    """Attributes that are mostly above twice the top of the scale that the others use."""
    tops = np.nan_to_num(np.fmax.reduce(values))
    top = max(np.quantile(tops, 0.75, method="lower"), 5)
    return np.asarray((values > 2 * top).sum(axis=0) > _MINORITY * np.isfinite(values).sum(axis=0))
