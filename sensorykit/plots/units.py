"""Results as a reader sees them: scores in points of the scale, and CATA terms in percent."""

import numpy as np
import pandas as pd

from .. import words
from ..errors import DataError, require_choice
from ..messages import Text
from ..study import Profile, once


def stretch(study: Profile) -> pd.Series:
    """What each attribute's results are multiplied by to be shown: 100 for a CATA term, else 1."""
    terms = set(study.ticks)
    return pd.Series({name: 100 if name in terms else 1 for name in study.attributes})


def printed(
    study: Profile, attribute: str, value: float, *, signed: bool = False, more: int = 0
) -> Text:
    """A mean or a difference, as roughly as suits a sentence, or with `more` decimals."""
    figure = words.signed if signed else words.number
    if attribute in study.ticks:
        return figure(100 * value, 0)
    return figure(value, decimals(study) + more)


@once
def decimals(study: Profile) -> int:
    """Those of a score in a sentence: 1 on a scale up to 15, and more on a much shorter one."""
    scored = np.isin(study.attributes, study.scored)
    return words.decimals_for(pd.DataFrame(study.values[:, scored]).mean()) - 1


def intensities(study: Profile) -> list[str]:
    """The attributes that have a mean: all but the just-about-right ones."""
    return [name for name in study.attributes if name not in study.jar]


def require_intensity(study: Profile, attribute: str) -> str:
    """The attribute's label. A just-about-right attribute has no mean to draw, and is refused."""
    attribute = require_choice(attribute, study.attributes, "attribute")
    if attribute in study.jar:
        raise DataError(
            f"{attribute!r} is a just-about-right attribute, so its answers are not intensities. "
            "Use sk.consumer.jar and sk.plots.jar."
        )
    return attribute


def wide(column: pd.Series) -> pd.DataFrame:
    """A column indexed by attribute and one more label, as a table in the same order."""
    rows, columns = (list(column.index.unique(level)) for level in range(2))
    return pd.DataFrame(column.to_numpy().reshape(len(rows), -1), rows, columns)
