"""Finding an assessor's name in the analyst's own text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..errors import DataError
from ..words import squash

if TYPE_CHECKING:
    from ..study import Study

# Thai, Japanese, Chinese and Korean, in which no space sets a name apart from the next word.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"
_LETTERS = rf"[^\W\d_{_UNSPACED}]+"
_LETTERS_OR_DIGITS = rf"[^\W_{_UNSPACED}]+"
# In lower case these are ordinary words, even where the panel has a Will or a van der Berg.
_ORDINARY = {"will", "may", "can", "the", "and", "per", "van", "von", "der", "den", "del", "des"}


@dataclass(frozen=True)
class Names:
    """The `people` of a study, and the `labels` that its report prints anyway."""

    people: Collection[str]
    labels: Collection[str]

    @classmethod
    def of(cls, study: "Study") -> "Names":
        """With those who were excluded, and the names in a column beside the assessors' own."""
        people = [] if study.coded else [*study.key().values(), *study.other_names]
        levels = [level for levels in study.factors.values() for level in levels]
        return cls(people, [*study.products, *study.attributes, *levels, study.control or ""])

    def first_in(self, text: str) -> str | None:
        """The first word of the text that is somebody's name, or a part of it.

        >>> names = Names(["Zoë Berg", "王小明", "7", "B"], ["Berg cheese"])
        >>> [names.first_in(text) for text in ("zoe's scores", "小明缺席", "7 of B", "Berg cheese")]
        ['zoe', '小明', None, None]
        """
        text = unicodedata.normalize("NFC", text)
        for label in sorted(filter(None, self.labels), key=len, reverse=True):
            alone = rf"(?<![^\W{_UNSPACED}]){re.escape(label)}(?![^\W{_UNSPACED}])"
            text = re.sub(alone, " ", text, flags=re.IGNORECASE)
        for name in _unspaced_names(self.people):
            if name in text:
                return name
        names = _spaced_names(self.people)
        words = re.findall(_LETTERS_OR_DIGITS, text)
        for length in (1, 2):  # two words may be a label such as Judge 7
            for start in range(len(words)):
                word = " ".join(words[start : start + length])
                if word.islower() and (len(word) <= 2 or word in _ORDINARY):
                    continue
                plain = squash(word)
                is_possessive = word.istitle() and len(plain) > 3 and plain.endswith("s")
                if plain in names or (is_possessive and plain[:-1] in names):
                    return word
        return None

    def refuse_in(self, texts: Iterable[str], what: str) -> None:
        """Raise `DataError` if one of the texts names an assessor."""
        for text in texts:
            if name := self.first_in(text):
                raise DataError(
                    f"A client's copy names no assessor, and {name!r} in {what} is an assessor's "
                    "name. Put that in other words."
                )


def _spaced_names(people: Collection[str]) -> set[str]:
    """Each whole label, first name and surname. A number or one letter is no name."""
    labels = [re.sub(r"@.*|(?<=[a-z])(?=[A-Z])", " ", label) for label in people]
    whole = {squash(label) for label in labels if any(map(str.isalpha, label))}
    # The letters of Judge 1, Judge 2 and Judge 3 are nobody's name, nor is what most labels share.
    stems = Counter(re.sub(r"\d+", "0", label) for label in labels)
    personal = [label for label in labels if stems[re.sub(r"\d+", "0", label)] < 3]
    uses = Counter(squash(word) for label in personal for word in set(re.findall(_LETTERS, label)))
    parts = {word for word, n in uses.items() if n <= max(2, len(labels) / 2)}
    return {name for name in whole | parts if len(name) > 1}


def _unspaced_names(people: Collection[str]) -> Iterator[str]:
    """Each whole name, and a given name of two characters that follows a surname of one or two."""
    uses = Counter(run for label in people for run in re.findall(f"[{_UNSPACED}]{{2,}}", label))
    for name, n in uses.items():
        if n <= 2:
            yield name
            if len(name) in (3, 4):
                yield name[-2:]
            if len(name) == 4:
                yield name[:2]
