"""Sentences about a study that know which of their words are assessors.

A report hides assessors behind codes. Searching the finished text for names would also hit a
product or a word of the same spelling, so a note keeps them apart from the start.
"""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace

from ..messages import Text, Who, joined, message, people, replaced
from ..words import listing, squash

_WORD = r"[^\W\d_]+"


class Mention(str):
    """A word in a user's own text that may be an assessor's name, as "May" or "Rose" may.

    It is hidden, and not coded: where it is no name, a code would tell whose code it is.
    """


@dataclass(frozen=True)
class Note:
    """A message about a study.

    A `warning` puts the results in doubt. `advice` names an option, so it is shown to the analyst
    and kept out of reports. Only a note that is marked `for_client` goes into a client's copy, and
    it may quote nothing from the file except the labels of products and attributes.

    >>> note = Note(message("Assessor {who} skipped Tea.", who=Who("Tea")))
    >>> str(note.renamed({"Tea": "A1"}))
    'Assessor A1 skipped Tea.'
    """

    text: str
    _: KW_ONLY
    warning: bool = False
    advice: str = ""
    for_client: bool = False

    def __str__(self) -> str:
        return str(self.text)

    @property
    def people(self) -> list[str]:
        return [str(who) for who in people(self.text)]

    def renamed(self, codes: Mapping[str, str]) -> "Note":
        """The note with its people under `codes`."""
        return replace(self, text=coded(self.text, codes))


SIMULATED = Note(message("These data are simulated."), warning=True, for_client=True)


def coded(text: str, codes: Mapping[str, str]) -> str:
    """A message with each `Who` under their code, and each `Mention` hidden."""

    def hidden(value: object) -> object:
        if isinstance(value, Who):
            return Who(codes[value])
        return message("[name]") if isinstance(value, Mention) else value

    return replaced(text, hidden)


def assessors_named(labels: Sequence[str], *, most: int = 8) -> Text:
    """Assessors as a list in a message, which a report can put under codes."""
    return listing(map(Who, labels), most=most)


def with_mentions(text: str, labels: Collection[str]) -> Text:
    """A user's text, with each label and each first name or surname as a `Mention`.

    >>> str(Note(with_mentions("Al told it to zoe", ["al.berg", "Zoë Li", "IT"])).renamed({}))
    '[name] told it to [name]'
    """
    used = Counter(squash(word) for label in labels for word in set(re.findall(_WORD, label)))
    # What most labels share, as Judge 1 and Judge 2 do, is nobody's name.
    names = {word for word, n in used.items() if len(word) > 1 and n <= max(2, len(labels) / 2)}
    whole = [label for label in labels if len(label) > 1 and not label.isdecimal()]
    whole = sorted(
        (label for label in whole if label.casefold() in text.casefold()), key=len, reverse=True
    )
    names.update(map(squash, whole))
    pattern = "|".join([*(rf"(?<!\w){re.escape(label)}(?!\w)" for label in whole), _WORD])
    pieces = re.split(f"({pattern})", text, flags=re.IGNORECASE)
    # Two letters in lower case are a word such as "it", and hardly initials.
    parts = [
        Mention(p) if squash(p) in names and (len(p) > 2 or not p.islower()) else p for p in pieces
    ]
    return joined(parts, "")
