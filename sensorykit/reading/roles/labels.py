"""Labels that may be two spellings of one, and products that have a number and a name."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from difflib import get_close_matches
from itertools import compress, islice

import numpy as np

from ...common.arrays import Mask, group_ids
from ...description import Choice, Question
from ...messages import Who, message
from ...words import listing
from ..column import NO_ANSWER, Column, as_number, is_number, quote
from ..grouping import depth, first_rows, follows
from ..table import DESIGN, RawTable

_ALIKE = 0.7  # difflib's ratio for one wrong letter in four is 0.75
_MOST_DOUBTS, _MOST_NOTED, _MOST_COMPARED = 20, 3, 2000


def name_products(table: RawTable) -> None:
    """Products that go by a number, because a name was served under two, get their names."""
    code = table.labels("product")
    named = [c for c in table.free("product", "sample") if not c.numeric and follows(c, code.codes)]
    if table.options.product or not code.numeric or not named or named[0].levels == 1:
        return
    name = named[0].codes[first_rows(code.codes)]
    texts, shared = named[0].texts[name], np.bincount(name)[name] > 1
    texts[shared] += " (" + code.texts[shared] + ")"
    table.put(code.with_texts(texts, code.codes))
    table.assign(named[0], "product names")
    text = message(
        "A product name was served under more than one number. Those are separate products."
    )
    table.note(text, for_client=True)


def respell(table: RawTable) -> None:
    """Join labels that differ in case or spacing, and ask about those that differ a little more."""
    for role in ("assessor", "product", "replicate", "attribute names"):
        noun = role.removesuffix(" names")
        for name in table.names(role):
            families = same_but_for_case(table[name])
            if families := list(compress(families, _fit_together(table, table[name], families))):
                table.put(joined_spellings(table, noun, table[name], families))
            _check_doubts(table, noun, table[name])
            like_missing = [t for t in table[name].texts if t and t.casefold() in NO_ANSWER]
            for text in like_missing[:_MOST_NOTED]:
                label = _shown(noun, text)
                table.note(message("{label} was read as a label, not as missing.", label=label))


def _shown(role: str, label: str) -> str | Who:
    return Who(label) if role == "assessor" else quote(label)


def _fit_together(table: RawTable, column: Column, families: Sequence[list[int]]) -> Mask:
    """For each family of labels, whether they could be one and yet repeat no serving."""
    if not families:
        return np.zeros(0, dtype=bool)
    family = np.zeros(column.levels, dtype=np.intp)
    for k, members in enumerate(families, start=1):
        family[members] = k
    rest = [other.codes for other in table.having(*DESIGN) if other is not column]
    cell = group_ids(family[column.codes], *rest)
    crowded = np.bincount(cell)[cell] > depth(column.codes, *rest)
    return np.asarray(np.bincount(family[column.codes], crowded, len(families) + 1)[1:] == 0)


def same_but_for_case(column: Column) -> list[list[int]]:
    """The families of labels that differ only in case or spacing."""
    return _alike(column, lambda label: label.casefold().replace(" ", ""))


def joined_spellings(
    table: RawTable, role: str, column: Column, families: Sequence[list[int]]
) -> Column:
    """The column with each family under its commonest spelling, and a note."""
    if not families:
        return column
    texts, used = column.texts.copy(), np.bincount(column.codes)
    for members in families:
        stated = [k for k in members if column.texts[k] in table.gone[role]]
        texts[members] = texts[max(stated or members, key=used.__getitem__)]
    text = message(
        "In {column}, labels that differ only in case or spacing were read as one: {n} in all.",
        column=table.cited(column),
        n=len(families),
    )
    table.note(text)
    return column.with_texts(texts, column.codes)


def _check_doubts(table: RawTable, role: str, column: Column) -> None:
    """Ask about labels that are almost alike and could be one. Point out the others."""
    families = [*_alike(column, _gist), *_slips(column)]
    doubts = (family for family in families if table.gone[role].isdisjoint(column.texts[family]))
    ask = role in ("assessor", "product") and not getattr(table.options, role) and not table.spread
    for k, members in enumerate(islice(doubts, _MOST_DOUBTS)):
        spellings = column.texts[members]
        unnumbered = not table.having("replicate", "session")
        could_be_one = unnumbered or bool(_fit_together(table, column, [members])[0])
        if could_be_one and ask:
            raise Question(
                f"The {role}s {listing(map(quote, spellings), most=3)} may be one, spelt in two "
                "ways. If so, spell them alike in the file.",
                Choice("they are different", {role: table.names(role)}),
            )
        if k < _MOST_NOTED:
            first, second = (_shown(role, text) for text in spellings[:2])
            text = message(
                "{first} and {second} were kept apart, though their labels in the file are spelt "
                "almost alike.",
                first=first,
                second=second,
            )
            table.note(text, warning=could_be_one)


def _alike(column: Column, likeness: Callable[[str], object]) -> list[list[int]]:
    by_likeness: dict[object, list[int]] = {}
    for k, text in enumerate(column.texts):
        by_likeness.setdefault(likeness(text), []).append(k)
    return [members for members in by_likeness.values() if len(members) > 1]


def _gist(label: str) -> object:
    """A label without case, accents, spaces or a full stop. 007 is 7, and A+ is not A-."""
    if label[-1:].isdigit() and is_number(label):
        return as_number(label)
    return re.sub(r"[\u0300-\u036f _]|\.$", "", unicodedata.normalize("NFKD", label.casefold()))


def _slips(column: Column) -> Iterator[list[int]]:
    """A word with a row or two, beside a common one with nearly the same letters."""
    used = np.bincount(column.codes)
    rare = np.flatnonzero((used <= 2) & (used < np.median(used) / 2))
    common = {text: k for k, text in enumerate(column.texts[:_MOST_COMPARED]) if used[k] > 2}
    for k in rare[:_MOST_DOUBTS].tolist():
        for near in get_close_matches(column.texts[k], common, n=1, cutoff=_ALIKE):
            if re.sub(r"\d", "", near) != re.sub(r"\d", "", column.texts[k]):
                yield [common[near], k]
