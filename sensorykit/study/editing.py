"""The same answers with some left out, renamed, reordered or grouped."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import prod
from typing import TypeVar

import numpy as np

from ..errors import DataError, require_choice
from ..words import count, shared_words
from . import checks
from .answers import Answers
from .notes import Note, Who, with_mentions

A = TypeVar("A", bound=Answers)
MOST_FACTORS = 3


def crossed(factors: Mapping[str, Sequence[str]]) -> dict[str, tuple[str, ...]]:
    """The factors that vary, if there are two or three and most combinations are products."""
    varied = {name: tuple(levels) for name, levels in factors.items() if len(set(levels)) > 1}
    combinations = prod(len(set(levels)) for levels in varied.values())
    cross = all(len(levels) > combinations / 2 for levels in varied.values())
    return varied if cross and 2 <= len(varied) <= MOST_FACTORS else {}


def arranged(study: A, role: str, names: Mapping[str, str]) -> A:
    """Only these assessors or products, in this order, each under the name that it maps to."""
    labels = getattr(study, f"{role}s")
    column = ("assessor", "product").index(role)
    place = {label: k for k, label in enumerate(names)}
    keys = study.keys.copy()
    keys[:, column] = np.array([place.get(label, -1) for label in labels])[keys[:, column]]
    rows = np.lexsort(keys.T[::-1])
    rows = rows[keys[rows, column] >= 0]
    study = replace(
        study,
        keys=keys[rows],
        values=study.values[rows],
        sessions=None if study.sessions is None else study.sessions[rows],
        positions=None if study.positions is None else study.positions[rows],
    )
    if role == "assessor":
        return replace(study, assessors=tuple(names.values()))
    kept = [labels.index(label) for label in names]
    return replace(
        study,
        products=tuple(names.values()),
        factors=crossed({name: [own[k] for k in kept] for name, own in study.factors.items()}),
        control=study.control and names.get(study.control, study.control),
    )


def with_attributes(study: A, names: Mapping[str, str]) -> A:
    """Only these attributes, in this order, each under the name that it maps to."""
    groups = {g: tuple(names[a] for a in names if a in own) for g, own in study.groups.items()}
    return replace(
        study,
        attributes=tuple(names.values()),
        values=study.values[:, [study.attributes.index(label) for label in names]],
        groups={group: own for group, own in groups.items() if own},
    )


def without(study: A, role: str, reasons: Mapping[str, str]) -> A:
    """The study less some assessors, products or attributes, with a note of each reason."""
    labels = getattr(study, f"{role}s")
    reasons = {require_choice(label, labels, role): why for label, why in reasons.items()}
    if not reasons:
        return study
    if role == "product" and study.control in reasons and study.kind != "paired":
        raise DataError(f"{study.control} is the control. Choose another control, or keep it.")
    kept = {label: label for label in labels if label not in reasons}
    if not kept:
        raise DataError(f"That would leave out every {role}. Keep at least one.")
    notes = [_exclusion(study, role, label, why) for label, why in reasons.items()]
    if role == "assessor":
        notes.insert(0, Note(f"The analysis leaves out {count(len(reasons), role)}.", warning=True))
    rest = with_attributes(study, kept) if role == "attribute" else arranged(study, role, kept)
    if study.factors and not rest.factors:
        notes.append(Note("The products that remain are compared one by one, not as factors."))
    rest = _served(replace(rest, reading_notes=(*study.reading_notes, *notes)))
    checks.validate(rest)
    return rest


def _exclusion(study: Answers, role: str, label: str, reason: str) -> Note:
    """A reason may name people too, among them those who have already been left out."""
    everybody = {*study.assessors, *(who for note in study.reading_notes for who in note.people)}
    ending = with_mentions(f": {reason.rstrip('.')}." if reason else ".", everybody)
    if role == "assessor":
        return Note("Assessor ", Who(label), " was excluded", *ending)
    return Note(f"The {role} {label} was excluded", *ending)


def _served(study: A) -> A:
    """Without assessors and products whose every row went with an exclusion."""
    for column, role in enumerate(("assessor", "product")):
        labels = getattr(study, f"{role}s")
        present = np.unique(study.keys[:, column])
        if 0 < len(present) < len(labels):
            note = Note(f"That leaves {count(len(labels) - len(present), role)} with no answers.")
            study = arranged(study, role, {labels[k]: labels[k] for k in present})
            study = replace(study, reading_notes=(*study.reading_notes, note))
    return study


def renamed(study: A, role: str, names: Mapping[str, str]) -> A:
    """Products or attributes under new names. Those that are listed come first, in that order."""
    labels = getattr(study, f"{role}s")
    shown = {require_choice(label, labels, role): name or label for label, name in names.items()}
    shown |= {label: label for label in labels if label not in shown}
    given = list(shown.values())
    for name in given:
        if given.count(name) > 1:
            raise DataError(f"Two {role}s would be called {name!r}. Give each its own name.")
    study = arranged(study, role, shown) if role == "product" else with_attributes(study, shown)
    checks.validate(study)
    return study


def grouped(study: A, groups: Mapping[str, Sequence[str]]) -> A:
    """The attributes group by group, and then those that are in none."""
    members = [require_choice(a, study.attributes, "attribute") for g in groups.values() for a in g]
    for attribute in members:
        if members.count(attribute) > 1:
            raise DataError(f"{attribute!r} is in more than one group. Keep it in one.")
    study = replace(study, groups={group: tuple(own) for group, own in groups.items()})
    return with_attributes(study, {name: name for name in (*members, *study.attributes)})


def short_names(attributes: Sequence[str]) -> dict[str, str]:
    """Each attribute without the long wording that survey questions share.

    >>> list(short_names([f"How strong is the {a} of this one?" for a in ("salt", "sap")]).values())
    ['salt', 'sap']
    """
    short = {name: name for name in attributes}
    families: dict[tuple[str, ...], list[str]] = {}
    for name in attributes:
        if found := re.fullmatch(r".{20,}\[(.+)\]", name):
            short[name] = found[1]
        elif len(name) > 24:
            families.setdefault(tuple(name.split()[:2]), []).append(name)
    for family in families.values():
        words = [name.rstrip("?.:").split() for name in family]
        start = shared_words(words)
        end = shared_words([own[start:][::-1] for own in words])
        cores = [" ".join(own[start : len(own) - end]).lstrip("-–: ") for own in words]
        if start + end >= 4 and all(cores):
            short |= dict(zip(family, cores, strict=True))
    names = list(short.values())
    return {name: own if names.count(own) == 1 else name for name, own in short.items()}
