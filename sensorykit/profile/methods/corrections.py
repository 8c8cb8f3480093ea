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
    """Remove each assessor's use of the scale from the scores.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test, from `sk.read`.
    method : str
        "standardise", "ten_berge", "additive" or "multiplicative".

    Returns
    -------
    Profile
        The study with corrected scores. Additive scores keep the file's scale, and the others are
        centred on each assessor's mean. An attribute that cannot be corrected stays as it is, with
        a note.

    See Also
    --------
    factors : Each assessor's factor.
    permutation_test : The valid test of a method's F.

    Notes
    -----
    In Großmann et al., standardising is equation (7), and ten Berge's Procrustes scaling minimises
    (8). The multiplicative and additive corrections are (10) and (11), from the assessor model (9),
    which needs replicates.

    All but standardising use the differences between the products, so a test of the corrected
    scores would find false ones. They have means and an `anova` with the method's F, but no
    verdicts or letters. `permutation_test` of the original study is the valid test.

    References
    ----------
    Großmann, Westerhuis, Næs and Smilde (2023), doi:10.1016/j.foodqual.2022.104792.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(12, ["A", "B", "C"], attributes=["Sweet"], effects=[0, 0, 5])
    >>> corrected = sk.profile.correct(study, "standardise")
    >>> round(float(corrected.scores("Sweet")[0].std(ddof=1)), 6)
    1.0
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
    fitted = study.corrected or method != "standardise"  # an SD does not depend on the products
    return replace(study, values=values, scale=None, reading_notes=notes, corrected=fitted)


@analysis
def factors(study: Profile, method: str) -> pd.DataFrame:
    """Give each assessor's scaling factor under a correction.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test, from `sk.read`.
    method : str
        "standardise", "ten_berge", "additive" or "multiplicative".

    Returns
    -------
    pandas.DataFrame
        Assessors × attributes. For "standardise" and "ten_berge", the number that the centred
        scores are multiplied by. For "additive" and "multiplicative", the β of the assessor model,
        for a product profile of unit length. A constant assessor has 0, and an attribute that
        cannot be corrected has NaN.

    See Also
    --------
    correct : The corrected scores.

    Notes
    -----
    These are 1 / s in equation (7) of Großmann et al., f in (8), and β in (9).

    References
    ----------
    Großmann, Westerhuis, Næs and Smilde (2023), doi:10.1016/j.foodqual.2022.104792.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(12, ["A", "B", "C"], attributes=["Sweet"], effects=[0, 0, 5])
    >>> sk.profile.factors(study, "ten_berge").shape
    (12, 1)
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
