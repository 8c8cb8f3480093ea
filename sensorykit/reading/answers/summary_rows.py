"""Rows that pass for servings, but are the mean, sum or SD of the others."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...common.arrays import Array, Codes, Mask, group_ids
from ...messages import message
from ..tolerance import EVIDENCE

REASON = message("a summary, such as a mean or a total")
_MOST_LABELS = 2000  # beyond which nobody adds a row of means by hand
_SAMPLE = 20_000  # scores, which settle whether rows are a summary


def summaries(values: Array, label: Codes, others: Sequence[Codes]) -> Mask:
    """For each label, whether its rows are the mean, sum or SD of the other labels' rows.

    `others` holds the remaining keys. A summary may run over the second of them too.
    """
    n = int(label.max()) + 1
    is_summary = np.zeros(n, dtype=bool)
    if not 2 < n <= _MOST_LABELS:
        return is_summary
    for group in (group_ids(*others), others[0]):
        rows = np.flatnonzero(group < max(6, (int(group.max()) + 1) * _SAMPLE // (2 * len(group))))
        sample = values[rows, : max(2, _SAMPLE // len(rows))]
        own_sd = pd.DataFrame(sample).groupby(label[rows]).std().reindex(label[rows]).to_numpy()
        # Several summaries stand last, and none of them is part of another.
        for last in {n, max(n - 2, 2), max(n - 3, 2)}:
            is_summary |= _summarise(sample, own_sd, label[rows], group[rows], n, last)
    # Of three, each is settled by the other two, and the summary is the last.
    return is_summary & (np.arange(n) == n - 1) if is_summary.sum() > n - 2 else is_summary


def _summarise(
    values: Array, own_sd: Array, label: Codes, group: Codes, labels: int, last: int
) -> Mask:
    given = np.isfinite(values)
    scores = np.where(given & (label < last)[:, None], values, 0)
    parts = np.stack([given & (label < last)[:, None], scores, scores**2], axis=-1)

    def totals(key: Codes) -> Array:
        sums = [np.bincount(key, part) for part in parts.reshape(len(key), -1).T]
        return np.stack(sums, axis=-1, dtype=float)[key].reshape(parts.shape)

    def per_label(cells: Array | Mask) -> Array:
        return np.asarray(np.bincount(label, np.where(given, cells, 0).sum(axis=1), labels), float)

    n, total, squares = np.moveaxis(totals(group) - totals(group_ids(group, label)), -1, 0)
    mean = total / np.maximum(n, 1)
    sd = np.sqrt(np.maximum(squares - total * mean, 0) / np.maximum(n - 1, 1))
    rounded = [per_label(~np.isclose(values, values.round(d), rtol=0)) == 0 for d in (0, 1)]
    tolerance = np.select(rounded, [0.501, 0.0501], 0.00501)[label, None]
    # A summary moves with what it sums up. A reference that always scores 2 may match by chance.
    evidence = per_label(np.log(np.maximum(np.fmin(sd, own_sd) / tolerance, 1)))
    misses = [per_label(np.abs(values - summary) > tolerance) for summary in (mean, total, sd)]
    return np.asarray((np.min(misses, axis=0) == 0) & (evidence >= 2 * EVIDENCE))
