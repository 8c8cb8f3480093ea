"""The scores without their session effects. A fault must show both with them and without."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ...common.arrays import Mask
from ...study import Profile, once
from ..cells import attributes
from ..designs.design import StudyDesign, design_of

FEWEST_SERVINGS = 3  # in an assessor's session, for its level to be separated from the error


@once
def without_other_days(study: Profile) -> Profile | None:
    """Someone who came when few others did also met other samples. None if nobody did."""
    design = design_of(study)
    if not design.has_sessions:
        return None
    attendance = pd.Series(design.assessor).groupby(design.session).transform("nunique")
    return _levelled(study, design, np.asarray(attendance < attendance.median() / 2))


@once
def without_drift(study: Profile) -> Profile | None:
    """Everybody scores a little higher on some days, and that is one error and not many."""
    design = design_of(study)
    session = design.assessor_session
    return _levelled(study, design, np.bincount(session)[session] >= FEWEST_SERVINGS)


def _levelled(study: Profile, design: StudyDesign, moved: Mask) -> Profile | None:
    """With the assessors' sessions that are `moved` at the level that the panel predicts."""
    session = design.assessor_session
    if not moved.any() or session.max() == design.assessor.max():
        return None
    assessor, product, _ = study.keys[design.rows].T
    scores = study.values[design.rows]
    residuals = np.zeros_like(scores)
    for k, (_, data) in enumerate(attributes(study)):
        if not data.obstacle:
            levels, effects = data.per_assessor(data.levels), data.per_product(data.effects)
            residuals[:, k] = scores[:, k] - levels[assessor] - effects[product]
    shifts = pd.DataFrame(residuals).groupby(session).transform("mean").to_numpy()
    values = study.values.copy()
    values[design.rows] = np.where(moved[:, None], scores - shifts, scores)
    return replace(study, values=values)
