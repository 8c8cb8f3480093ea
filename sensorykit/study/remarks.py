"""What a reader should be told about a study's missing values and oddities."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..common.arrays import Array, Codes, Mask
from ..messages import Text, Who, message, plural
from ..words import listing
from .answers import Answers
from .checks import linked_products
from .notes import Note, assessors_named

_MOST_NAMED = 6


def on_any_study(study: Answers, *, in_blocks: bool) -> list[Note]:
    """Exclusions, missing values, unequal replicates and constant attributes."""
    return [
        *exclusions(study),
        *_rare_labels(study),
        *([] if in_blocks else _absences(study)),
        *_missing_values(study),
        *([] if in_blocks else _unequal_replicates(study)),
        *_constant_attributes(study),
    ]


def on_scores(study: Answers) -> list[Note]:
    """What matters in a trained panel: no replicates, constant assessors, copied replicates."""
    notes = [*_constant_assessors(study), *_identical_replicates(study)]
    if study.servings.max() > 1:
        return notes
    text = message("Each assessor had each product once, so repeatability cannot be judged.")
    return [Note(text, for_client=True), *notes]


def on_choices(study: Answers) -> list[Note]:
    """What matters in paired comparisons: no replicates, or one answer to every question."""
    if study.servings.max() > 1:
        return _one_answer(study)
    text = message(
        "Each assessor had each product once, so the assessor × product interaction cannot be "
        "estimated."
    )
    return [Note(text, for_client=True), *_one_answer(study)]


def exclusions(study: Answers) -> Iterator[Note]:
    """A client reads what was left out. Who it was, and why, is for the panel leader."""
    excluded: dict[str, list[str]] = {"assessor": [], "product": [], "attribute": []}
    for role, label, _ in study.exclusions:
        excluded[role].append(label)
    if labels := excluded["assessor"]:
        text = plural(
            "The analysis leaves out {n} assessor.",
            "The analysis leaves out {n} assessors.",
            len(labels),
        )
        yield Note(text, warning=True, for_client=True)
    if labels := excluded["product"]:
        text = plural(
            "The product {labels} was excluded.",
            "The products {labels} were excluded.",
            len(labels),
            labels=listing(labels),
        )
        yield Note(text, for_client=True)
    if labels := excluded["attribute"]:
        text = plural(
            "The attribute {labels} was excluded.",
            "The attributes {labels} were excluded.",
            len(labels),
            labels=listing(labels),
        )
        yield Note(text, for_client=True)
    for role, label, reason in study.exclusions:
        if role == "assessor" and reason:
            yield Note(
                message("Assessor {who} was excluded: {reason}.", who=Who(label), reason=reason)
            )
        elif role == "assessor":
            yield Note(message("Assessor {who} was excluded.", who=Who(label)))
        elif reason:
            yield Note(message("Why {label} was excluded: {reason}.", label=label, reason=reason))


def _rare_labels(study: Answers) -> Iterator[Note]:
    """A mistyped label makes an assessor or a product of its own, with a row or two."""
    usual, rare = _seldom_served(study.assessors, study.keys[:, 0])
    if rare:
        text = message(
            "Most assessors have {usual} servings or more, yet there are at most 2 for {rare}. "
            "Check for a mistyped label.",
            usual=usual,
            rare=assessors_named(rare),
        )
        yield Note(text, warning=True)
    usual, rare = _seldom_served(study.products, study.keys[:, 1])
    if rare:
        text = message(
            "Most products have {usual} servings or more, yet there are at most 2 for {rare}. "
            "Check for a mistyped label.",
            usual=usual,
            rare=listing(rare, most=8),
        )
        yield Note(text, warning=True, for_client=True)


def _seldom_served(labels: Sequence[str], codes: Codes) -> tuple[int, list[str]]:
    """The median number of servings of a label, and the labels that have far fewer."""
    rows = np.bincount(codes, minlength=len(labels))
    usual = int(np.median(rows))
    return usual, _labels(labels, rows <= min(2, usual / 5))


def _absences(study: Answers) -> Iterator[Note]:
    served = study.servings
    if absent := int((served == 0).sum()):
        text = plural(
            "Of {total} combinations of assessor and product, {n} has no answers.",
            "Of {total} combinations of assessor and product, {n} have no answers.",
            absent,
            total=served.size,
        )
        yield Note(text, for_client=True)
        who = _labels(study.assessors, (served == 0).any(axis=1))
        yield Note(
            plural(
                "Assessor {who} did not assess every product.",
                "Assessors {who} did not assess every product.",
                len(who),
                who=assessors_named(who),
            )
        )


def _missing_values(study: Answers) -> Iterator[Note]:
    missing = np.isnan(study.values)
    if not missing.any():
        return
    # A serving with no answer at all says nothing about any one attribute.
    affected = np.asarray(missing[~missing.all(axis=1)].any(axis=0))
    if affected.any():
        text = plural(
            "Of {total} answers, {n} is missing. Servings with other answers lack {attributes}.",
            "Of {total} answers, {n} are missing. Servings with other answers lack {attributes}.",
            missing.sum(),
            total=missing.size,
            attributes=_attributes(study, affected),
        )
    else:
        text = plural(
            "Of {total} servings, {n} has no answers.",
            "Of {total} servings, {n} have no answers.",
            missing.all(axis=1).sum(),
            total=len(missing),
        )
    yield Note(text, for_client=True)


def _labels(labels: Sequence[str], which: ArrayLike) -> list[str]:
    return [labels[i] for i in np.flatnonzero(which).tolist()]


def _unequal_replicates(study: Answers) -> Iterator[Note]:
    served = study.servings
    least, most = served[served > 0].min(), served.max()
    if least < most:
        text = message(
            "Replicates are unequal: an assessor had a product {least} to {most} times.",
            least=least,
            most=most,
        )
        yield Note(text, for_client=True)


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


def _constant_attributes(study: Answers) -> Iterator[Note]:
    empty = np.asarray(np.isnan(study.values).all(axis=0))
    constant = ~empty & ~_varies(study)
    if empty.any():
        text = message(
            "There are no answers for {attributes}, so the products were not compared there.",
            attributes=_attributes(study, empty),
        )
        yield Note(text, for_client=True)
    if constant.any():
        text = message(
            "Every answer is the same for {attributes}, so no test was made there.",
            attributes=_attributes(study, constant),
        )
        yield Note(text, for_client=True)


def _attributes(study: Answers, which: Mask) -> Text:
    return listing(_labels(study.attributes, which), most=5)


def unlinked(study: Answers) -> list[Note]:
    """The attributes on which no chain of assessors joins all the products."""
    given = ~np.isnan(study.values)
    broken = np.zeros(len(study.attributes), dtype=bool)
    for k in np.flatnonzero(given.any(axis=0) & ~given.all(axis=0)):
        broken[k] = not linked_products(study.tally(given[:, k]) > 0).all()
    if not broken.any():
        return []
    text = message(
        "Missing values keep some products from being compared on {attributes}.",
        attributes=_attributes(study, broken),
    )
    return [Note(text, warning=True, for_client=True)]


def _constant_assessors(study: Answers) -> Iterator[Note]:
    labels, starts = _by_assessor(study)
    low, high, n = _ranges(study, starts)
    constant = (low == high) & (n > 1) & _varies(study)
    assessors = np.flatnonzero(constant.any(axis=1))
    if len(assessors) > _MOST_NAMED:
        yield Note(
            message(
                "Assessors {who} gave every product the same score on one or more attributes.",
                who=assessors_named([labels[i] for i in assessors]),
            )
        )
        return
    for i in assessors:
        yield Note(
            message(
                "Assessor {who} gave every product the same score for {attributes}.",
                who=Who(labels[i]),
                attributes=_attributes(study, constant[i]),
            )
        )


def _identical_replicates(study: Answers) -> Iterator[Note]:
    """Assessors whose scores vary, yet never between replicates: often a copied block of rows."""
    labels, starts = _by_assessor(study)
    cells = np.flatnonzero(study.depth == 0)
    low, high, n = _ranges(study, cells)
    first_cells = np.searchsorted(cells, starts)
    repeated, differs = (np.logical_or.reduceat(cell, first_cells) for cell in (n > 1, low < high))
    varies = np.fmin.reduceat(low, first_cells) < np.fmax.reduceat(high, first_cells)
    same = repeated & varies & ~differs
    # A few scores can be repeated exactly by chance.
    enough = np.add.reduceat((n > 1).sum(axis=1), first_cells) >= 6
    copied = same.any(axis=1) & ~differs.any(axis=1) & enough
    if who := _labels(labels, copied):
        text = plural(
            "Replicates are identical throughout for assessor {who}. Check that rows were not "
            "copied.",
            "Replicates are identical throughout for assessors {who}. Check that rows were not "
            "copied.",
            len(who),
            who=assessors_named(who),
        )
        yield Note(text, warning=True)
    same[copied] = False
    if who := _labels(labels, same.any(axis=1)):
        text = plural(
            "Replicates are identical for assessor {who} on {attributes}.",
            "Replicates are identical for assessors {who}, each on one or more of {attributes}.",
            len(who),
            who=assessors_named(who),
            attributes=_attributes(study, np.asarray(same.any(axis=0))),
        )
        yield Note(text)


def _one_answer(study: Answers) -> list[Note]:
    """One answer on one attribute is ordinary in a paired study; on all of them it is not."""
    labels, starts = _by_assessor(study)
    low, high, n = _ranges(study, starts)
    same = (np.fmin.reduce(low, axis=1) == np.fmax.reduce(high, axis=1)) & (n.sum(axis=1) >= 8)
    if not same.any() or not _varies(study).any():
        return []
    text = plural(
        "Assessor {who} gave the same answer to every question.",
        "Assessors {who} gave the same answer to every question.",
        same.sum(),
        who=assessors_named(_labels(labels, same)),
    )
    return [Note(text, warning=True)]
