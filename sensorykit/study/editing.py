"""The same answers with some left out, renamed, reordered or grouped."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from ..common.arrays import Codes, Mask
from ..errors import DataError, require_choice
from ..messages import message, plural
from .answers import KEYS, Answers, Exclusion
from .factors import crossed
from .notes import Note, coded, with_mentions

A = TypeVar("A", bound=Answers)


def with_rows(study: A, rows: Codes | Mask) -> A:
    """Only these servings, in this order. Every label stays."""
    return replace(
        study,
        keys=study.keys[rows],
        values=study.values[rows],
        sessions=None if study.sessions is None else study.sessions[rows],
        positions=None if study.positions is None else study.positions[rows],
    )


def arranged(study: A, role: str, names: Mapping[str, str]) -> A:
    """Only these assessors, products or replicates, in this order, under the names they map to."""
    labels = getattr(study, f"{role}s")
    column = KEYS.index(role)
    place = {label: k for k, label in enumerate(names)}
    keys = study.keys.copy()
    keys[:, column] = np.array([place.get(label, -1) for label in labels])[keys[:, column]]
    rows = np.lexsort(keys.T[::-1])
    changes: dict[str, Any] = {f"{role}s": tuple(names.values())}
    if role == "product":
        kept = [labels.index(label) for label in names]
        factors = {name: [levels[k] for k in kept] for name, levels in study.factors.items()}
        changes["factors"] = crossed(factors)
        if study.control in labels:
            changes["control"] = names.get(str(study.control))
    elif study.ideal is not None:
        theirs = getattr(study.ideal, f"{role}s")
        shared = {label: name for label, name in names.items() if label in theirs}
        changes["ideal"] = arranged(study.ideal, role, shared) if shared else None
    return with_rows(replace(study, keys=keys, **changes), rows[keys[rows, column] >= 0])


def with_attributes(study: A, names: Mapping[str, str]) -> A:
    """Only these attributes, in this order, each under the name that it maps to."""
    groups = {
        group: tuple(name for label, name in names.items() if label in members)
        for group, members in study.groups.items()
    }
    return replace(
        study,
        attributes=tuple(names.values()),
        values=study.values[:, [study.attributes.index(label) for label in names]],
        groups={group: members for group, members in groups.items() if members},
        liking=study.liking and names.get(study.liking),
        jar={name: study.jar[label] for label, name in names.items() if label in study.jar},
        ideal=study.ideal and with_attributes(study.ideal, names),
    )


def selected(study: A, role: str, chosen: Sequence[str]) -> A:
    """Only the servings of these assessors, products, replicates or sessions, with a note."""
    if role == "session" and study.sessions is None:
        role = "replicate"  # where no session is recorded, each replicate is one
    if role == "session":
        labels, codes = study.session_labels, study.sessions
    else:
        labels, codes = getattr(study, f"{role}s"), study.keys[:, KEYS.index(role)]
    kept = {require_choice(label, labels, role) for label in chosen}
    if not kept:
        raise DataError(f"Select at least one {role}.")
    if len(kept) == len(labels):
        return study
    rows = np.array([label in kept for label in labels])[codes]
    note = Note(_SELECTIONS[role](len(kept), len(labels)), for_client=True)
    part = _without_unserved(with_rows(study, rows))
    return _noted(part, note, *_losses(study, part, role))


_SELECTIONS = {
    "assessor": lambda n, total: message(
        "The analysis is limited to {n} of the {total} assessors.", n=n, total=total
    ),
    "product": lambda n, total: message(
        "The analysis is limited to {n} of the {total} products.", n=n, total=total
    ),
    "replicate": lambda n, total: message(
        "The analysis is limited to {n} of the {total} replicates.", n=n, total=total
    ),
    "session": lambda n, total: message(
        "The analysis is limited to {n} of the {total} sessions.", n=n, total=total
    ),
}


def without(study: A, role: str, reasons: Mapping[str, str]) -> A:
    """The study less some assessors, products or attributes. It keeps the reason for each."""
    labels = getattr(study, f"{role}s")
    reasons = {require_choice(label, labels, role): why for label, why in reasons.items()}
    if not reasons:
        return study
    if role == "product" and study.control in reasons:
        raise DataError(f"{study.control} is the control. Choose another control, or keep it.")
    kept = {label: label for label in labels if label not in reasons}
    if not kept:
        raise DataError(f"That would leave out every {role}. Keep at least one.")
    if role == "attribute":
        rest = with_attributes(study, kept)
    else:
        rest = _without_unserved(arranged(study, role, kept))
    everybody = {*study.assessors, *study.other_names, *people_in_notes(study)}
    exclusions = [
        Exclusion(role, label, with_mentions(reason.rstrip("."), everybody))
        for label, reason in reasons.items()
    ]
    rest = replace(rest, exclusions=(*study.exclusions, *exclusions))
    return _noted(rest, *_losses(study, rest, role))


def people_in_notes(study: Answers) -> list[str]:
    """The assessors whom the notes name, or who were excluded. Some are no longer in the study."""
    excluded = [label for role, label, _ in study.exclusions if role == "assessor"]
    return [*excluded, *(who for note in study.reading_notes for who in note.people)]


def under_codes(study: A, codes: Mapping[str, str]) -> A:
    """The study with every assessor under their code, in its notes and exclusions too."""
    in_order = {label: codes[label] for label in sorted(study.assessors, key=codes.__getitem__)}
    exclusions = [
        Exclusion(role, codes[label] if role == "assessor" else label, coded(reason, codes))
        for role, label, reason in study.exclusions
    ]
    return replace(
        arranged(study, "assessor", in_order),
        reading_notes=tuple(note.renamed(codes) for note in study.reading_notes),
        exclusions=tuple(exclusions),
        columns=(),  # a header may be somebody's name
        other_names=(),
        code_key=None,
        coded=True,
    )


def _without_unserved(study: A) -> A:
    """Without the labels that have no serving left."""
    for column, role in enumerate(KEYS):
        labels = getattr(study, f"{role}s")
        present = np.unique(study.keys[:, column])
        if 0 < len(present) < len(labels):
            study = arranged(study, role, {labels[k]: labels[k] for k in present})
    return study


def _losses(before: Answers, after: Answers, role: str) -> Iterator[Note]:
    """What went with the labels of `role`, which the analyst may not have foreseen."""
    if role != "assessor" and (n := len(before.assessors) - len(after.assessors)):
        text = plural(
            "That leaves {n} assessor with no answers.",
            "That leaves {n} assessors with no answers.",
            n,
        )
        yield Note(text, for_client=True)
    if role != "product" and (n := len(before.products) - len(after.products)):
        text = plural(
            "That leaves {n} product with no answers.",
            "That leaves {n} products with no answers.",
            n,
        )
        yield Note(text, for_client=True)
    if before.factors and not after.factors:
        text = message("The products that remain are compared one by one, not as factors.")
        yield Note(text, for_client=True)
    if before.control and not after.control:
        text = message("The control, {control}, is not among them.", control=before.control)
        yield Note(text, for_client=True)


def _noted(study: A, *notes: Note) -> A:
    return replace(study, reading_notes=(*study.reading_notes, *notes))


def renamed(study: A, role: str, names: Mapping[str, str]) -> A:
    """Products or attributes under new names. Those that are listed come first, in that order."""
    labels = getattr(study, f"{role}s")
    shown = {
        require_choice(label, labels, role): str(label if name in ("", None) else name)
        for label, name in names.items()
    }
    shown |= {label: label for label in labels if label not in shown}
    given = list(shown.values())
    if role == "product" and study.ideal is not None:
        given += study.ideal.products
    for name in given:
        if given.count(name) > 1:
            raise DataError(f"Two {role}s would be called {name!r}. Give each its own name.")
    return arranged(study, role, shown) if role == "product" else with_attributes(study, shown)


def grouped(study: A, groups: Mapping[str, Sequence[str]]) -> A:
    """The attributes group by group, and then those that are in none."""
    members = [require_choice(a, study.attributes, "attribute") for g in groups.values() for a in g]
    for attribute in members:
        if members.count(attribute) > 1:
            raise DataError(f"{attribute!r} is in more than one group. Keep it in one.")
    study = replace(study, groups={group: tuple(names) for group, names in groups.items()})
    return with_attributes(study, {name: name for name in (*members, *study.attributes)})
