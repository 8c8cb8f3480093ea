"""Short names for attributes that a survey heads with a whole question."""

import re
from collections.abc import Sequence

from ..words import shared_words


def short_names(attributes: Sequence[str]) -> dict[str, str]:
    """Each attribute without the long wording that survey questions share.

    >>> list(short_names([f"How strong is the {a} of this one?" for a in ("salt", "sap")]).values())
    ['salt', 'sap']
    """
    short = {name: name for name in attributes}
    families: dict[tuple[str, ...], list[str]] = {}
    for name in attributes:
        if bracketed := re.fullmatch(r".{20,}\[(.+)\]", name):
            short[name] = bracketed[1]
        elif len(name) > 24:
            families.setdefault(tuple(name.split()[:2]), []).append(name)
    for family in families.values():
        questions = [name.rstrip("?.:").split() for name in family]
        start = shared_words(questions)
        end = shared_words([question[start:][::-1] for question in questions])
        cores = [" ".join(words[start : len(words) - end]).lstrip("-–: ") for words in questions]
        if start + end >= 4 and all(cores):
            short |= dict(zip(family, cores, strict=True))
    names = list(short.values())
    return {name: core if names.count(core) == 1 else name for name, core in short.items()}
