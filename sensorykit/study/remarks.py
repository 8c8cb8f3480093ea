"""What a reader should be told about a study's gaps and oddities."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..common.arrays import Array, Codes, Mask
from ..words import count, listing, verb
from .answers import Answers
from .checks import linked_products
from .notes import Note, Who, people

_MOST_NAMED = 6


def _blanks(study: Answers) -> Codes:
    """For each attribute, how many answers are missing from servings that have others."""
    missing = np.isnan(study.values)
    return np.asarray(missing[~missing.all(axis=1)].sum(axis=0))


def remarks(study: Answers) -> list[Note]:
    """Gaps, missing replicates, constant assessors and constant attributes."""
    notes = [*_rare_labels(study), *_gaps(study), *_replication(study), *_flat_attributes(study)]
    if study.kind == "profile":
        notes += [*_unlinked(study), *_constant_assessors(study), *_identical_replicates(study)]
    elif study.kind == "cata":
        notes += _unlinked(study)
    elif study.kind == "paired":
        notes += _one_answer(study)
    return notes


def _rare_labels(study: Answers) -> list[Note]:
    """A mistyped label makes an assessor or a product of its own, with a row or two."""
    notes = []
    for k, role in enumerate(("assessor", "product")):
        labels = getattr(study, f"{role}s")
        rows = np.bincount(study.keys[:, k], minlength=len(labels))
        usual = int(np.median(rows))
        if rare := [labels[i] for i in np.flatnonzero(rows <= min(2, usual / 5))]:
            shown = people(rare) if role == "assessor" else [listing(rare, most=8)]
            opening = f"Most {role}s have {usual:,} servings or more, yet there are at most 2 for "
            notes.append(Note(opening, *shown, ". Check for a mistyped label.", warning=True))
    return notes


def _gaps(study: Answers) -> list[Note]:
    notes, served, missing = [], study.servings, _blanks(study)
    if absent := int((served == 0).sum()):
        opening = f"Of {served.size:,} combinations of assessor and product, {absent:,} "
        opening += f"{verb('have', absent)} no answers ("
        notes.append(Note(opening, *_assessors(study.assessors, (served == 0).any(axis=1)), ")."))
    if total := int(np.isnan(study.values).sum()):
        places = []
        if empty_rows := len(study.keys) - int(served.sum()):
            places.append(f"{count(empty_rows, 'serving')} left empty")
        if missing.any():
            places.append(f"gaps in {_attributes(study, missing > 0)}")
        noun = "scores" if study.kind == "profile" else "answers"
        opening = f"Of {study.values.size:,} {noun}, {total:,} {verb('are', total)} missing"
        notes.append(Note(f"{opening}: {', and '.join(places)}."))
    return notes


def _assessors(labels: Sequence[str], which: ArrayLike) -> list[str | Who]:
    who = [labels[i] for i in np.flatnonzero(which).tolist()]
    return ["assessor " if len(who) == 1 else "assessors ", *people(who)]


def _replication(study: Answers) -> list[Note]:
    served = study.servings
    least, most = served[served > 0].min(), served.max()
    if least < most:
        return [Note(f"Replicates are unequal: an assessor had a product {least} to {most} times.")]
    if most > 1 or study.kind not in ("profile", "paired"):
        return []
    lost = (
        "repeatability cannot be judged"
        if study.kind == "profile"
        else "an assessor's own view of a product cannot be told from chance"
    )
    return [Note(f"Each assessor had each product once, so {lost}.")]


def _ranges(study: Answers, starts: Codes) -> tuple[Array, ...]:
    """The lowest and highest answer and their number, for each run of rows and each attribute."""
    return (
        np.fmin.reduceat(study.values, starts),
        np.fmax.reduceat(study.values, starts),
        np.add.reduceat(~np.isnan(study.values), starts, dtype=np.int32),
    )


def _varies(study: Answers) -> Mask:
    return np.asarray(np.fmin.reduce(study.values) < np.fmax.reduce(study.values))


def _by_assessor(study: Answers) -> tuple[list[str], Codes]:
    present, starts = np.unique(study.keys[:, 0], return_index=True)
    return [study.assessors[i] for i in present], starts


def _flat_attributes(study: Answers) -> list[Note]:
    empty = np.asarray(np.isnan(study.values).all(axis=0))
    cases = [(empty, "No answers at all"), (~empty & ~_varies(study), "The same answer throughout")]
    return [
        Note(f"{what}, so nothing to compare: {_attributes(study, which)}.")
        for which, what in cases
        if which.any()
    ]


def _attributes(study: Answers, which: Mask) -> str:
    return listing((study.attributes[k] for k in np.flatnonzero(which)), most=5)


def _unlinked(study: Answers) -> list[Note]:
    given = ~np.isnan(study.values)
    broken = np.zeros(len(study.attributes), dtype=bool)
    for k in np.flatnonzero(given.any(axis=0) & ~given.all(axis=0)):
        broken[k] = not linked_products(study.tally(given[:, k]) > 0).all()
    if not broken.any():
        return []
    text = f"Gaps keep some products from being compared on {_attributes(study, broken)}."
    return [Note(text, warning=True)]


def _constant_assessors(study: Answers) -> list[Note]:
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


def _identical_replicates(study: Answers) -> list[Note]:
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
        opening = "Replicates are identical throughout for "
        ending = ". Check that rows were not copied."
        notes.append(Note(opening, *_assessors(labels, copied), ending, warning=True))
    same[copied] = False
    if same.any():
        which = np.asarray(same.any(axis=0))
        who = _assessors(labels, same.any(axis=1))
        on = " on one or more of " if which.sum() > 1 else " on "
        notes.append(
            Note("Replicates are identical for ", *who, on, _attributes(study, which), ".")
        )
    return notes


def _one_answer(study: Answers) -> list[Note]:
    """One answer on one attribute is ordinary in a paired study; on all of them it is not."""
    labels, starts = _by_assessor(study)
    low, high, n = _ranges(study, starts)
    same = (np.fmin.reduce(low, axis=1) == np.fmax.reduce(high, axis=1)) & (n.sum(axis=1) >= 8)
    if not same.any() or not _varies(study).any():
        return []
    opening = "The same answer to every question came from "
    return [Note(opening, *_assessors(labels, same), ".", warning=True)]
