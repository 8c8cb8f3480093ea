"""What a study must satisfy before any analysis can use it."""

import numpy as np

from ..common.arrays import Mask
from ..errors import DataError
from ..words import listing
from . import limits
from .answers import TIE, Answers


def validate(study: Answers) -> None:
    """Refuse a study that no analysis can use. One unusable attribute among others is kept."""
    _require_size(study)
    names = study.attributes
    if len({*names, "assessor", "product", "replicate"}) < len(names) + 3:
        raise DataError(
            "Each attribute needs its own name, other than assessor, product and replicate."
        )
    if (study.keys[1:] == study.keys[:-1]).all(axis=1).any():
        raise DataError("Two rows have the same assessor, product and replicate. Delete one.")
    given = ~np.isnan(study.values)
    if not given.any():
        raise DataError("There are no answers: every score is missing.")
    if study.kind in ("profile", "cata"):
        _refuse(study, np.isinf(study.values), "A score must be a finite number.")
        _require_comparable(study, np.asarray(given.any(axis=1)))
    elif study.kind == "paired":
        rule = "A paired answer is 1 if the test product was chosen, or else 0."
        _refuse(study, given & ~np.isin(study.values, (0, TIE, 1)), rule)
    else:
        rule = "In a difference test an answer is 1 if it is right, or else 0."
        _refuse(study, given & ~np.isin(study.values, (0, 1)), rule)


def _require_size(study: Answers) -> None:
    if not study.attributes or not len(study.keys):
        raise DataError("There are no answers: a study needs at least one row and one attribute.")
    limits.require_products(len(study.products))
    limits.require_attributes(len(study.attributes))
    limits.require_scores(study.values.size)
    cells = len(study.assessors) * len(study.products)
    limits.require_combinations(cells * (int(study.depth.max()) + 1))


def _refuse(study: Answers, wrong: Mask, rule: str) -> None:
    if wrong.any():
        row, column = np.argwhere(wrong)[0]
        assessor, product, _ = study.keys[row]
        raise DataError(
            f"Assessor {study.assessors[assessor]} has {study.values[row, column]:g} for product "
            f"{study.products[product]} on {study.attributes[column]}. {rule}"
        )


def _require_comparable(study: Answers, scored: Mask) -> None:
    tasted = study.tally(scored) > 0
    for role, n in [("assessor", tasted.any(axis=1).sum()), ("product", tasted.any(axis=0).sum())]:
        if n < 2:
            raise DataError(
                f"A profile needs scores from at least 2 assessors on at least 2 products, and "
                f"this one has 1 {role}. Check that the right column is read as the {role}."
            )
    linked = linked_products(tasted)
    if not linked.all():
        one, rest = (
            [p for p, k in zip(study.products, linked, strict=True) if k == side]
            for side in (True, False)
        )
        raise DataError(
            f"The products cannot be compared, because no assessor links them: nobody who scored "
            f"{listing(one, most=4)} also scored any of {listing(rest, most=4)}. A difference "
            "between these groups could be one between their assessors. Analyse each group on "
            "its own, or check the assessor and product columns."
        )


def linked_products(tasted: Mask) -> Mask:
    """Of assessors × products: those that a chain of assessors joins to the first one tasted."""
    if tasted.all(axis=1).any():
        return np.ones(tasted.shape[1], dtype=bool)
    from scipy.sparse.csgraph import connected_components  # slow to load, and seldom needed

    shared_assessors = tasted.T.astype(float) @ tasted
    _, group = connected_components(shared_assessors, directed=False)
    return np.asarray(group == group[tasted.any(axis=0).argmax()])
