"""A profile's results as a reader sees them: scores in points of the scale, ticks in percent."""

import numpy as np
import pandas as pd

from ..study import Profile, once
from ..words import decimals_for, number


def stretch(study: Profile) -> pd.Series:
    """What each attribute's results are multiplied by to be shown: 100 for ticks, otherwise 1."""
    ticks = set(study.ticks)
    return pd.Series({name: 100 if name in ticks else 1 for name in study.attributes})


def printed(
    study: Profile, attribute: str, value: float, *, signed: bool = False, more: int = 0
) -> str:
    """A mean or a difference, as roughly as suits a sentence, or with `more` decimals."""
    if attribute in study.scored:
        text = number(value, decimals(study) + more)
    else:
        text = number(100 * value, 0)
    return f"+{text}" if signed and value > 0 and text.strip("0.") else text


@once
def decimals(study: Profile) -> int:
    """Those of a score in a sentence: 1 on a scale up to 15, and more on a much shorter one."""
    scored = np.isin(study.attributes, study.scored)
    return decimals_for(pd.DataFrame(study.values[:, scored]).mean()) - 1
