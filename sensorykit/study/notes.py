"""Sentences about a study that know which of their words are assessors.

A report hides assessors behind codes. Searching the finished text for names would also hit a
product or a word of the same spelling, so a note keeps them apart from the start.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Who:
    """An assessor's label inside a note."""

    label: str


class Note:
    """One or more sentences, made of text and `Who` parts. A `warning` puts results in doubt.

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
        parts = (Who(codes[p.label]) if isinstance(p, Who) else p for p in self.parts)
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
