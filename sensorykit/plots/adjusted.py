"""Differences between products, adjusted for the number of attributes as well.

Figures and sentences both read these tables, so that they agree on what is significant.
"""

import numpy as np
import pandas as pd

from .. import profile
from ..common.multiplicity import over_attributes
from ..study import Profile, once


@once
def from_control(study: Profile, alpha: float) -> pd.DataFrame:
    """`against_control`, and whether each difference is `significant` after the adjustment."""
    table = profile.against_control(study, alpha=alpha).drop(list(study.jar), level="attribute")
    holds = over_attributes(table["p_value"]) <= alpha
    return table.assign(significant=(table["direction"] != "") & holds)


@once
def pairs(study: Profile, alpha: float, products: tuple[str, str] | None = None) -> pd.DataFrame:
    """`pairwise`, with `direction` and `significant` as in `from_control`."""
    table = profile.pairwise(study, alpha=alpha, products=products)
    table = table.drop(list(study.jar), level="attribute")
    survives = profile.verdicts(study, alpha=alpha)["survives"]
    holds = table.index.isin(survives.index[survives], level="attribute")
    holds &= over_attributes(table["p_value"]) <= alpha
    sides = np.where(table["difference"] > 0, "higher", "lower")
    direction = np.where(table["differ"], sides, "")
    return table.assign(direction=direction, significant=table["differ"] & holds)
