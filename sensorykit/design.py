"""What a study's design must satisfy, and what a reader should be told about it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import limits
from .errors import DataError
from .notes import Note, Who, people
from .words import count, listing

if TYPE_CHECKING:
    from .study import Study

_MOST_NAMED = 6


def validate(study: "Study") -> None:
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
    if study.kind == "paired":
        wrong = given & (study.values != 0) & (study.values != 1)
        _refuse(study, wrong, "A paired answer is 1 if the test product was chosen, or else 0.")
    else:
        _refuse(study, np.isinf(study.values), "A score must be a finite number.")
        _require_comparable(study, np.asarray(given.any(axis=1)))


def _require_size(study: "Study") -> None:
    if not study.attributes or not len(study.keys):
        raise DataError("There are no answers: a study needs at least one row and one attribute.")
    limits.require_products(len(study.products))
    limits.require_attributes(len(study.attributes))
    limits.require_scores(study.values.size)
    cells = len(study.assessors) * len(study.products)
    limits.require_combinations(cells * (int(study.depth.max()) + 1))


def _refuse(study: "Study", wrong: NDArray[np.bool_], rule: str) -> None:
    if wrong.any():
        row, column = np.argwhere(wrong)[0]
        assessor, product, _ = study.keys[row]
        raise DataError(
            f"Assessor {study.assessors[assessor]} has {study.values[row, column]:g} for product "
            f"{study.products[product]} on {study.attributes[column]}. {rule}"
        )


def _require_comparable(study: "Study", scored: NDArray[np.bool_]) -> None:
    tasted = _tasted(study, scored)
    for role, n in [("assessor", tasted.any(axis=1).sum()), ("product", tasted.any(axis=0).sum())]:
        if n < 2:
            raise DataError(
                f"A profile needs scores from at least 2 assessors on at least 2 products, and "
                f"this one has 1 {role}. Check that the right column is read as the {role}."
            )
    linked = _linked(tasted)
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


def _tasted(study: "Study", rows: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Assessors × products: whether any of `rows` is in the cell."""
    tasted = np.zeros((len(study.assessors), len(study.products)), dtype=bool)
    tasted[study.keys[rows, 0], study.keys[rows, 1]] = True
    return tasted


def _linked(tasted: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The products that a chain of assessors joins to the first that was tasted."""
    reached = new = tasted[tasted.any(axis=1).argmax()]
    while new.any() and not reached.all():
        new = tasted[tasted[:, new].any(axis=1)].any(axis=0) & ~reached
        reached = reached | new
    return reached


def servings(study: "Study") -> NDArray[np.intp]:
    """Assessors × products: how many servings have at least one answer."""
    shape = len(study.assessors), len(study.products)
    assessor, product, _ = study.keys[~np.isnan(study.values).all(axis=1)].T
    return np.bincount(assessor * shape[1] + product, minlength=shape[0] * shape[1]).reshape(shape)


def _blanks(study: "Study") -> NDArray[np.intp]:
    """For each attribute, how many answers are missing from servings that have others."""
    missing = np.isnan(study.values)
    return np.asarray(missing[~missing.all(axis=1)].sum(axis=0))


def remarks(study: "Study") -> list[Note]:
    """Gaps, missing replicates, constant assessors and constant attributes."""
    notes = [*_rare_labels(study), *_gaps(study), *_replication(study), *_flat_attributes(study)]
    if study.kind == "profile":
        notes += [*_unlinked(study), *_constant_assessors(study), *_identical_replicates(study)]
    else:
        notes += _one_answer(study)
    return notes


def _rare_labels(study: "Study") -> list[Note]:
    """A mistyped label makes an assessor or a product of its own, with a row or two."""
    notes = []
    for k, (role, labels) in enumerate(
        [("assessor", study.assessors), ("product", study.products)]
    ):
        rows = np.bincount(study.keys[:, k], minlength=len(labels))
        usual = int(np.median(rows))
        if rare := [labels[i] for i in np.flatnonzero(rows <= min(2, usual / 5))]:
            shown = people(rare) if role == "assessor" else [listing(rare, most=8)]
            opening = f"Most {role}s have {usual:,} servings or more, yet there are at most 2 for "
            notes.append(Note(opening, *shown, ". Check for a mistyped label.", warning=True))
    return notes


def _gaps(study: "Study") -> list[Note]:
    notes, served, missing = [], servings(study), _blanks(study)
    if absent := int((served == 0).sum()):
        opening = f"Of {served.size:,} combinations of assessor and product, {absent:,} "
        opening += f"{'has' if absent == 1 else 'have'} no answers ("
        notes.append(Note(opening, *_assessors(study.assessors, (served == 0).any(axis=1)), ")."))
    if total := int(np.isnan(study.values).sum()):
        empty_rows = len(study.keys) - int(served.sum())
        places = [f"{count(empty_rows, 'serving')} left empty"] * (empty_rows > 0)
        places += [f"gaps in {_attributes(study, missing > 0)}"] * bool(missing.any())
        noun = "scores" if study.kind == "profile" else "answers"
        notes.append(
            Note(
                f"Of {study.values.size:,} {noun}, {total:,} {'is' if total == 1 else 'are'} "
                f"missing: {', and '.join(places)}."
            )
        )
    return notes


def _assessors(labels: Sequence[str], which: ArrayLike) -> list[str | Who]:
    who = [labels[i] for i in np.flatnonzero(which).tolist()]
    return ["assessor " if len(who) == 1 else "assessors ", *people(who)]


def _replication(study: "Study") -> list[Note]:
    served = servings(study)
    least, most = served[served > 0].min(), served.max()
    if least < most:
        return [Note(f"Replicates are unequal: an assessor had a product {least} to {most} times.")]
    if most > 1:
        return []
    lost = (
        "repeatability cannot be judged"
        if study.kind == "profile"
        else "an assessor's own view of a product cannot be told from chance"
    )
    return [Note(f"Each assessor had each product once, so {lost}.")]


def _ranges(study: "Study", starts: NDArray[np.intp]) -> tuple[NDArray[np.float64], ...]:
    """The lowest and highest answer and their number, for each run of rows and each attribute."""
    return (
        np.fmin.reduceat(study.values, starts),
        np.fmax.reduceat(study.values, starts),
        np.add.reduceat(~np.isnan(study.values), starts, dtype=np.int32),
    )


def _varies(study: "Study") -> NDArray[np.bool_]:
    return np.asarray(np.fmin.reduce(study.values) < np.fmax.reduce(study.values))


def _by_assessor(study: "Study") -> tuple[list[str], NDArray[np.intp]]:
    present, starts = np.unique(study.keys[:, 0], return_index=True)
    return [study.assessors[i] for i in present], starts


def _flat_attributes(study: "Study") -> list[Note]:
    empty = np.asarray(np.isnan(study.values).all(axis=0))
    cases = [(empty, "No answers at all"), (~empty & ~_varies(study), "The same answer throughout")]
    return [
        Note(f"{what}, so nothing to compare: {_attributes(study, which)}.")
        for which, what in cases
        if which.any()
    ]


def _attributes(study: "Study", which: NDArray[np.bool_]) -> str:
    return listing((study.attributes[k] for k in np.flatnonzero(which)), most=5)


def _unlinked(study: "Study") -> list[Note]:
    given = ~np.isnan(study.values)
    broken = np.zeros(len(study.attributes), dtype=bool)
    for k in np.flatnonzero(given.any(axis=0) & ~given.all(axis=0)):
        broken[k] = not _linked(_tasted(study, given[:, k])).all()
    if not broken.any():
        return []
    text = f"Gaps keep some products from being compared on {_attributes(study, broken)}."
    return [Note(text, warning=True)]


def _constant_assessors(study: "Study") -> list[Note]:
    labels, starts = _by_assessor(study)
    low, high, n = _ranges(study, starts)
    constant = (low == high) & (n > 1) & _varies(study)
    found = np.flatnonzero(constant.any(axis=1))
    if not len(found):
        return []
    found = found[np.argsort(-constant[found].sum(axis=1), kind="stable")]
    parts: list[str | Who] = ["One score for every product came from "]
    for i in found[:_MOST_NAMED]:
        parts += ["assessor ", Who(labels[i]), f" on {_attributes(study, constant[i])}", "; "]
    if len(found) > _MOST_NAMED:
        rest = np.isin(np.arange(len(labels)), found[_MOST_NAMED:])
        parts += ["and ", *_assessors(labels, rest), " on one or more attributes", "; "]
    return [Note(*parts[:-1], ".")]


def _identical_replicates(study: "Study") -> list[Note]:
    """Assessors whose scores vary, yet never between replicates: often a copied block of rows."""
    labels, starts = _by_assessor(study)
    cells = np.flatnonzero(study.depth == 0)
    low, high, n = _ranges(study, cells)
    own = np.searchsorted(cells, starts)
    repeated, differs = (np.logical_or.reduceat(cell, own) for cell in (n > 1, low < high))
    varies = np.fmin.reduceat(low, own) < np.fmax.reduceat(high, own)
    same = repeated & varies & ~differs
    # A few scores can be repeated exactly by chance.
    enough = np.add.reduceat((n > 1).sum(axis=1), own) >= 6
    copied = same.any(axis=1) & ~differs.any(axis=1) & enough
    notes = []
    if copied.any():
        opening, ending = (
            "Replicates are identical throughout for ",
            ". Check that rows were not copied.",
        )
        notes.append(Note(opening, *_assessors(labels, copied), ending, warning=True))
    same[copied] = False
    if same.any():
        which, who = np.asarray(same.any(axis=0)), _assessors(labels, same.any(axis=1))
        ending = f" on {'one or more of ' if which.sum() > 1 else ''}{_attributes(study, which)}."
        notes.append(Note("Replicates are identical for ", *who, ending))
    return notes


def _one_answer(study: "Study") -> list[Note]:
    """One answer on one attribute is ordinary in a paired study; on all of them it is not."""
    labels, starts = _by_assessor(study)
    low, high, n = _ranges(study, starts)
    same = (np.fmin.reduce(low, axis=1) == np.fmax.reduce(high, axis=1)) & (n.sum(axis=1) >= 8)
    if not same.any() or not _varies(study).any():
        return []
    opening = "The same answer to every question came from "
    return [Note(opening, *_assessors(labels, same), ".", warning=True)]
