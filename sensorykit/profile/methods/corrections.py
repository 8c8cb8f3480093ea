"""The four scaling corrections, as corrected scores and as assessor factors."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...common.arrays import Array
from ...errors import DataError, require_choice
from ...messages import joined, message
from ...study import Profile
from ...study.notes import Note
from ...words import listing
from ..cells import Attribute, attributes
from ..results import analysis
from . import assessor_model, f_statistics
from .f_statistics import CORRECTIONS, METHOD_NAMES


class _Correction(NamedTuple):
    factors: Array  # one for each assessor
    scores: Array  # I × J × K


@analysis
def correct(study: Profile, method: str) -> Profile:
    """The study with each assessor's use of the scale taken out.

    `method` is "standardise", "ten_berge", "additive" or "multiplicative". Additive scores keep
    the file's scale; the others are centred on each assessor's mean. Gaps stay gaps. An attribute
    that cannot be corrected is left as it is, with a note.

    An ANOVA of corrected scores gives the method's F, but its p-value from the F table is too
    small: the correction has already looked at the products. Use `permutation_test`.
    """
    values, skipped = study.values.copy(), []
    for position, (name, data, result) in enumerate(_corrections(study, method)):
        if result is None:
            skipped.append(name)
            continue
        cube = np.full((len(study.assessors), len(study.products), data.scores.shape[2]), np.nan)
        cube[np.ix_(data.assessors, data.products)] = result.scores
        values[:, position] = cube[study.keys[:, 0], study.keys[:, 1], study.depth]
    sentences = [
        message(
            "The scores are corrected for use of the scale. Method: {method}.",
            method=METHOD_NAMES[method],
        )
    ]
    if skipped:
        names = listing(skipped, most=8)
        sentences.append(message("The scores for {names} could not be corrected.", names=names))
    notes = (*study.reading_notes, Note(joined(sentences), for_client=True))
    return replace(study, values=values, scale=None, reading_notes=notes)


@analysis
def factors(study: Profile, method: str) -> pd.DataFrame:
    """Assessors × attributes: what a correction found about each assessor's use of the scale.

    For "standardise" and "ten_berge" this is the number that their centred scores are multiplied
    by. For "additive" and "multiplicative" it is the assessor model's β, for a product profile of
    unit length. A constant assessor has 0, and an attribute that cannot be corrected NaN.
    """
    columns = {
        name: np.nan if result is None else data.per_assessor(result.factors)
        for name, data, result in _corrections(study, method)
    }
    table = pd.DataFrame(columns, index=pd.Index(study.assessors, name="assessor"))
    return table.rename_axis(columns="attribute")


def _corrections(
    study: Profile, method: str
) -> Iterator[tuple[str, Attribute, _Correction | None]]:
    require_choice(method, CORRECTIONS, "correction")
    if method in ("additive", "multiplicative") and not study.depth.any():
        raise DataError(
            f"The {method} correction needs replicates, and this study has none. "
            "Use 'standardise' or 'ten_berge'."
        )
    for name, data in attributes(study):
        blocked = data.obstacle or f_statistics.unavailable(data, method)
        yield name, data, None if blocked else _corrected(data, method)


def _corrected(data: Attribute, method: str) -> _Correction:
    cells = data.cells
    centred = data.scores - np.nanmean(data.scores, axis=(1, 2), keepdims=True)
    if method == "standardise":
        values = multipliers = f_statistics.standardising_factors(cells)[0] / data.unit
    elif method == "ten_berge":
        values = multipliers = f_statistics.ten_berge_factors(cells)[0] / data.unit
    else:
        model = assessor_model.fit(cells)
        values = model.slopes[0] * data.unit
        if method == "additive":
            excess = f_statistics.additive_excess(cells, model)[0] * data.unit
            return _Correction(values, data.scores - np.outer(excess, model.profile[0])[..., None])
        multipliers = f_statistics.multiplicative_factors(cells, model)[0] / data.unit
    return _Correction(values, centred * multipliers[:, None, None])
