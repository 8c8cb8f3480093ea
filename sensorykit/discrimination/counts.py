"""A discrimination test from its counts alone."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..errors import DataError, require_count
from ..messages import message
from ..study import LONE_ATTRIBUTE, LONE_PRODUCT, Discrimination, limits
from ..study.notes import Note
from .protocols import known

TOTALS_ONLY = Note(
    message(
        "Only the totals were given, so each trial is taken to come from a different assessor. If "
        "people repeated the test, the p-value is still valid, but the intervals and any claim of "
        "similarity need each assessor's counts."
    ),
    for_client=True,
)


def printed_label(label: str) -> str:
    """A label as a report prints it: ours for an unnamed product is a message."""
    return message("Test product") if label == LONE_PRODUCT else label


def from_counts(
    correct: int | Sequence[int],
    trials: int | Sequence[int],
    protocol: str,
    *,
    product: str | None = None,
    control: str | None = None,
) -> Discrimination:
    """Make a discrimination test of one product from its counts alone.

    Parameters
    ----------
    correct : int or list of int
        The number of correct answers in all, or that of each assessor.
    trials : int or list of int
        The number of trials in all; or with a list in `correct`, that of each assessor.
    protocol : {"triangle", "tetrad", "duo-trio", "2-afc", "3-afc"}
        The kind of test.
    product, control : str, optional
        What a report calls the test product and the control.

    Returns
    -------
    Discrimination
        A study with one attribute, "Difference".

    See Also
    --------
    verdicts : Whether the product differs from the control.

    Notes
    -----
    With two totals, each trial is taken to come from a different assessor. Where people repeated
    the test, give each person's count, or the intervals will be too narrow.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.discrimination.from_counts(14, 49, "triangle", product="Less salt").products
    ('Less salt',)
    >>> sk.discrimination.from_counts([2, 5, 6], 6, "tetrad").assessors
    ('1', '2', '3')
    """
    product, control = str(product or "").strip() or LONE_PRODUCT, str(control or "").strip()
    if product == control:
        raise DataError(f"The product and the control are both called {product!r}. Rename one.")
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
    keys = pd.DataFrame({"assessor": assessor + 1, "product": product, "replicate": replicate + 1})
    return Discrimination.from_rows(
        keys.astype(str),
        (replicate < right[assessor]).astype(float)[:, None],
        [LONE_ATTRIBUTE],
        notes=[TOTALS_ONLY] if totals_only else [],
        kind=known(protocol),
        control=control or None,
    )
