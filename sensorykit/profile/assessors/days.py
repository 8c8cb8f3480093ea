"""The scores without what a day could explain. A fault must show both with it and without."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ...common.arrays import Codes, Mask, group_ids
from ...study import Profile, once
from ..cells import attributes

FEWEST_SERVINGS = 3  # in a sitting, for its level to be told from the error


@once
def without_other_days(study: Profile) -> Profile | None:
    """Someone who came when few others did also met other samples. None if nobody did."""
    if study.sessions is None:
        return None
    attendance = pd.Series(study.keys[:, 0]).groupby(study.sessions).transform("nunique")
    return _levelled(study, np.asarray(attendance < attendance.median() / 2))


@once
def without_drift(study: Profile) -> Profile | None:
    """Everybody scores a little higher on some days, and that is one error and not many."""
    sitting = _sittings(study)
    return _levelled(study, np.bincount(sitting)[sitting] >= FEWEST_SERVINGS)


def _sittings(study: Profile) -> Codes:
    day = study.keys[:, 2] if study.sessions is None else study.sessions
    return group_ids(study.keys[:, 0], day)


def _levelled(study: Profile, rows: Mask) -> Profile | None:
    """With the sittings of these rows moved to the level that the panel predicts for them."""
    sitting = _sittings(study)
    if not rows.any() or sitting.max() < len(study.assessors):
        return None
    assessor, product, _ = study.keys.T
    residuals = np.zeros_like(study.values)
    for k, (_, data) in enumerate(attributes(study)):
        if not data.obstacle:
            levels, effects = data.per_assessor(data.levels), data.per_product(data.effects)
            residuals[:, k] = study.values[:, k] - levels[assessor] - effects[product]
    days = pd.DataFrame(residuals).groupby(sitting).transform("mean").to_numpy()
    return replace(study, values=np.where(rows[:, None], study.values - days, study.values))
