"""What a study must satisfy before any analysis can use it."""

from collections.abc import Sequence

import numpy as np

from ..common.arrays import Mask
from ..errors import DataError
from ..words import listing
from . import limits
from .answers import FACTOR, KEYS, Answers


def require_usable(study: Answers) -> None:
    """Refuse a study that no analysis can use. One unusable attribute among others is kept."""
    _require_size(study)
    design = [*KEYS, *(FACTOR + name for name in study.factors)]
    if study.sessions is not None:
        design.append("session")
    if study.positions is not None:
        design.append("order")
    if len({*study.attributes, *design}) < len(study.attributes) + len(design):
        raise DataError(f"Each attribute needs its own name, other than {listing(design)}.")
    if (study.keys[1:] == study.keys[:-1]).all(axis=1).any():
        raise DataError("Two rows have the same assessor, product and replicate. Delete one.")
    if np.isnan(study.values).all():
        raise DataError("There are no answers: every score is missing.")


def require_among(study: Answers, allowed: Sequence[float], rule: str) -> None:
    """Refuse the first answer that is not `allowed`, with the `rule` that it breaks."""
    refuse(study, ~np.isnan(study.values) & ~np.isin(study.values, allowed), rule)


def _require_size(study: Answers) -> None:
    if not study.attributes or not len(study.keys):
        raise DataError("There are no answers: a study needs at least one row and one attribute.")
    limits.require_products(len(study.products))
    limits.require_attributes(len(study.attributes))
    limits.require_scores(study.values.size)
    cells = len(study.assessors) * len(study.products)
    limits.require_combinations(cells * (int(study.depth.max()) + 1))


def refuse(study: Answers, wrong: Mask, rule: str) -> None:
    """Raise for the first answer that is marked as `wrong`."""
    if wrong.any():
        row, column = np.argwhere(wrong)[0]
        assessor, product = study.keys[row, :2]
        raise DataError(
            f"Assessor {study.assessors[assessor]} has {study.values[row, column]:g} for product "
            f"{study.products[product]} on {study.attributes[column]}. {rule}"
        )


def require_comparable(study: Answers, *, one_product: bool) -> None:
    """Refuse scores whose products cannot all be compared. Some studies may have `one_product`."""
    tasted = study.servings > 0
    if tasted.any(axis=1).sum() < 2:
        raise DataError(
            "A profile needs scores from at least 2 assessors, and this one has 1 assessor. Check "
            "that the right column is read as the assessor."
        )
    if tasted.any(axis=0).sum() < 2 and not (one_product and len(study.products) == 1):
        raise DataError(
            "A profile needs scores on at least 2 products, and this one has 1 product. Check that "
            "the right column is read as the product. A consumer test may have one product: name "
            "its liking score with the option liking, or its just-about-right columns with jar."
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
