"""Someone who came on other dates than the panel also met other samples, and another room."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ...study import Profile, once
from ..cells import attributes


@once
def without_other_days(study: Profile) -> Profile | None:
    """The study with each thinly attended session moved to the level that the panel predicts.

    That excuses whatever a day could explain, so a fault must show both with and without it.
    None where no session had under half of the usual attendance.
    """
    if study.sessions is None:
        return None
    assessor, product, _ = study.keys.T
    attendance = pd.Series(assessor).groupby(study.sessions).transform("nunique")
    apart = np.asarray(attendance < attendance.median() / 2)
    if not apart.any():
        return None

    residuals = np.zeros_like(study.values)
    for k, (_, data) in enumerate(attributes(study)):
        if not data.obstacle:
            levels, effects = data.per_assessor(data.levels), data.per_product(data.effects)
            residuals[:, k] = study.values[:, k] - levels[assessor] - effects[product]
    days = pd.DataFrame(residuals).groupby(study.sessions).transform("mean").to_numpy()
    return replace(study, values=np.where(apart[:, None], study.values - days, study.values))
