"""Labels that may be two spellings of one, and products that have a number and a name."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from difflib import get_close_matches
from itertools import compress, islice

import numpy as np

from ...common.arrays import Mask, group_ids
from ...description import Choice, Question
from ...study.notes import Who
from ...words import listing
from ..column import NO_ANSWER, Column, as_number, is_number, quote
from ..grouping import depth, first_rows, follows
from ..table import DESIGN, RawTable


def name_products(table: RawTable) -> None:
    """Products that go by a number, because a name was served under two, get their names."""
    code = table.labels("product")
    found = [c for c in table.free("product", "sample") if not c.numeric and follows(c, code.codes)]
    if table.options.product or not code.numeric or not found or found[0].levels == 1:
        return
    name = found[0].codes[first_rows(code.codes)]
    texts, shared = found[0].texts[name], np.bincount(name)[name] > 1
    texts[shared] += " (" + code.texts[shared] + ")"
    table.put(code.with_texts(texts, code.codes))
    table.assign(found[0], "product names")
    # The names stay out of the note, since a description may hide them from a client.
    table.note(
        f"A product name was served under more than one {table.public(code)}. Those are "
        "separate products."
    )


def respell(table: RawTable) -> None:
    """Join labels that differ in case or spacing, and ask about those that differ a little more."""
    for role in ("assessor", "product", "replicate", "attribute names"):
        noun = role.removesuffix(" names")
        for name in table.names(role):
            _join(table, noun, table[name])
            _check_doubts(table, noun, table[name])
            like_gaps = [t for t in table[name].texts if t and t.casefold() in NO_ANSWER]
            for text in like_gaps[:3]:
                table.note(f"The {noun} ", _shown(noun, text), " was taken as a label, not a gap.")


def _shown(role: str, label: str) -> str | Who:
    return Who(label) if role == "assessor" else quote(label)


def _fit_together(table: RawTable, column: Column, families: Sequence[list[int]]) -> Mask:
    """For each family of labels, whether they could be one and yet repeat no serving."""
    family = np.zeros(column.levels, dtype=np.intp)
    for k, members in enumerate(families, start=1):
        family[members] = k
    rest = [other.codes for other in table.having(*DESIGN) if other is not column]
    cell = group_ids(family[column.codes], *rest)
    crowded = np.bincount(cell)[cell] > depth(column.codes, *rest)
    return np.asarray(np.bincount(family[column.codes], crowded, len(families) + 1)[1:] == 0)


def _join(table: RawTable, role: str, column: Column) -> None:
    families = _alike(column, lambda label: label.casefold().replace(" ", ""))
    if families:
        families = list(compress(families, _fit_together(table, column, families)))
    if not families:
        return
    texts, used = column.texts.copy(), np.bincount(column.codes)
    for members in families:
        stated = [k for k in members if column.texts[k] in table.gone[role]]
        texts[members] = texts[max(stated or members, key=used.__getitem__)]
    table.put(column.with_texts(texts, column.codes))
    which = f"{role.capitalize()}s that differ only in case or spacing"
    if role != "assessor":
        which += f", such as {listing(map(quote, column.texts[families[0][:2]]))},"
    table.note(f"{which} were read as one: {len(families):,} in all.")


def _check_doubts(table: RawTable, role: str, column: Column) -> None:
    """Ask about labels that are almost alike and fill each other's gaps; point out the others."""
    found = [*_alike(column, _gist), *_slips(column)]
    doubts = (own for own in found if table.gone[role].isdisjoint(column.texts[own]))
    ask = role in ("assessor", "product") and not getattr(table.options, role) and not table.spread
    for k, members in enumerate(islice(doubts, 20)):
        spellings = column.texts[members]
        unnumbered = not table.having("replicate", "session")
        could_be_one = unnumbered or bool(_fit_together(table, column, [members])[0])
        if could_be_one and ask:
            raise Question(
                f"The {role}s {listing(map(quote, spellings), most=3)} may be one, spelt in two "
                "ways. If so, spell them alike in the file.",
                Choice("they are different", {role: table.names(role)}),
            )
        if k < 3:
            first, second = (_shown(role, text) for text in spellings[:2])
            ending = " are spelt almost alike, and were kept apart."
            table.note(f"The {role}s ", first, " and ", second, ending, warning=could_be_one)


def _alike(column: Column, likeness: Callable[[str], object]) -> list[list[int]]:
    found: dict[object, list[int]] = {}
    for k, text in enumerate(column.texts):
        found.setdefault(likeness(text), []).append(k)
    return [members for members in found.values() if len(members) > 1]


def _gist(label: str) -> object:
    """A label without case, accents, spaces or a full stop. 007 is 7, and A+ is not A-."""
    if label[-1:].isdigit() and is_number(label):
        return as_number(label)
    return re.sub(r"[\u0300-\u036f _]|\.$", "", unicodedata.normalize("NFKD", label.casefold()))


def _slips(column: Column) -> Iterator[list[int]]:
    """A word with a row or two, beside a common one with nearly the same letters."""
    used = np.bincount(column.codes)
    rare = np.flatnonzero(used <= min(2, np.median(used) / 4))
    common = {text: k for k, text in enumerate(column.texts[:2000]) if used[k] > 2}
    for k in rare[:20].tolist():
        for near in get_close_matches(column.texts[k], common, n=1, cutoff=0.7):
            if re.sub(r"\d", "", near) != re.sub(r"\d", "", column.texts[k]):
                yield [common[near], k]
