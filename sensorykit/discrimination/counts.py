"""A difference test from its counts alone."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..errors import DataError, require_count
from ..study import LONE_ATTRIBUTE, LONE_PRODUCT, Discrimination, limits
from ..study.notes import Note
from .protocols import known

TOTALS_ONLY = Note(
    "Only the totals were given, so each trial is taken to come from a different assessor. If "
    "people repeated the test, the verdict holds, but the intervals and any claim of similarity "
    "need each assessor's counts."
)


def from_counts(
    correct: int | Sequence[int], trials: int | Sequence[int], protocol: str
) -> Discrimination:
    """A study of one product from two totals, or from each assessor's right answers and trials.

    >>> len(from_counts(14, 49, "triangle").assessors)
    49
    >>> from_counts([2, 5, 6], 6, "tetrad").assessors
    ('1', '2', '3')
    """
    totals_only = np.ndim(correct) == 0
    right, tried = np.ravel(correct), np.ravel(trials)
    if len(tried) not in (1, len(right)) or not len(right):
        raise DataError("Give the trials as one number, or as one for each number right.")
    tried = np.broadcast_to(tried, right.shape)
    for n_right, n_tried in zip(right.tolist(), tried.tolist(), strict=True):
        require_count(n_right, "The number of right answers", 0)
        require_count(n_tried, "The number of trials")
        if n_right > n_tried:
            raise DataError(
                f"There cannot be {n_right} right answers in {n_tried} trials. Give the number "
                "right first."
            )
    limits.require_scores(sum(tried.tolist()))
    if totals_only:
        right, tried = np.arange(tried[0]) < right[0], np.ones(tried[0], dtype=int)
    assessor = np.repeat(np.arange(len(tried)), tried)
    replicate = np.arange(len(assessor)) - np.searchsorted(assessor, assessor)
    keys = pd.DataFrame(
        {"assessor": assessor + 1, "product": LONE_PRODUCT, "replicate": replicate + 1}
    )
    return Discrimination.from_rows(
        keys.astype(str),
        (replicate < right[assessor]).astype(float)[:, None],
        [LONE_ATTRIBUTE],
        notes=[TOTALS_ONLY] if totals_only else [],
        kind=known(protocol),
    )
