"""Sentences about a study that know which of their words are assessors.

A report hides assessors behind codes. Searching the finished text for names would also hit a
product or a word of the same spelling, so a note keeps them apart from the start.
"""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from ..words import squash

_WORD = r"[^\W\d_]+"


@dataclass(frozen=True)
class Who:
    """An assessor's label inside a note."""

    label: str


class Mention(str):
    """A word in a user's own text that may be an assessor's name, as "May" or "Rose" may.

    It is hidden, and not coded: where it is no name, a code would tell whose code it is.
    """


class Note:
    """One or more sentences, made of text, `Who` and `Mention`. A `warning` puts results in doubt.

    `advice` names an option, so it is shown to the analyst and kept out of reports.

    >>> note = Note("Assessor ", Who("Tea"), " skipped Tea.")
    >>> str(note.renamed({"Tea": "A1"}))
    'Assessor A1 skipped Tea.'
    """

    def __init__(self, *parts: str | Who, warning: bool = False, advice: str = "") -> None:
        self.parts, self.warning, self.advice = parts, warning, advice

    def __str__(self) -> str:
        return "".join(part.label if isinstance(part, Who) else part for part in self.parts)

    @property
    def people(self) -> list[str]:
        return [part.label for part in self.parts if isinstance(part, Who)]

    def renamed(self, codes: Mapping[str, str]) -> "Note":
        """The note with its people under `codes`."""
        parts = [Who(codes[p.label]) if isinstance(p, Who) else p for p in self.parts]
        parts = ["[name]" if isinstance(part, Mention) else part for part in parts]
        return Note(*parts, warning=self.warning, advice=self.advice)


SIMULATED = Note("These data are simulated.", warning=True)


def people(labels: Sequence[str], *, most: int = 8) -> list[str | Who]:
    """Parts that list assessors as in a sentence: ``Note("Absent: ", *people(labels), ".")``."""
    shown: list[str | Who] = [Who(label) for label in labels]
    if len(shown) > most + 1:
        shown = [*shown[:most], f"{len(shown) - most:,} more"]
    parts = shown[:1]
    for position, part in enumerate(shown[1:], start=2):
        parts += [" and " if position == len(shown) else ", ", part]
    return parts


def with_mentions(text: str, labels: Collection[str]) -> list[str]:
    """The parts of a user's text, with each label and each first name or surname a `Mention`.

    >>> str(Note(*with_mentions("Al told it to zoe", ["al.berg", "Zoë Li", "IT"])).renamed({}))
    '[name] told it to [name]'
    """
    used = Counter(squash(word) for label in labels for word in set(re.findall(_WORD, label)))
    # What most labels share, as Judge 1 and Judge 2 do, is nobody's name.
    names = {word for word, n in used.items() if len(word) > 1 and n <= max(2, len(labels) / 2)}
    whole = [label for label in labels if len(label) > 1 and not label.isdecimal()]
    whole = sorted(
        (own for own in whole if own.casefold() in text.casefold()), key=len, reverse=True
    )
    names.update(map(squash, whole))
    pattern = "|".join([*(rf"(?<!\w){re.escape(label)}(?!\w)" for label in whole), _WORD])
    pieces = re.split(f"({pattern})", text, flags=re.IGNORECASE)
    # Two letters in lower case are a word such as "it", and hardly initials.
    return [
        Mention(p) if squash(p) in names and (len(p) > 2 or not p.islower()) else p for p in pieces
    ]
