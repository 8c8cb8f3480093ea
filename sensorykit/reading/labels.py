"""Each row's label for a role, and labels that may be two spellings of one."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from difflib import get_close_matches

import numpy as np

from ..description import Choice, Question
from ..study.notes import Who
from ..words import listing, natural_order
from . import names
from .cells import NO_ANSWER, Codes, Column, as_number, is_number, quote
from .grouping import depth, first_rows, follows, groups
from .table import Table


def joined(columns: Sequence[Column]) -> Column:
    """One label from several columns."""
    if len(columns) == 1:
        return columns[0]
    group = groups(*(column.codes for column in columns))
    texts = [" / ".join(column[row] for column in columns) for row in first_rows(group)]
    return Column.of(" / ".join(column.name for column in columns), texts, group)


def named_products(table: Table, code: Column) -> Column:
    """Products that go by a number, because a name was served under two, under their names."""
    found = [c for c in table.free(*names.PRODUCT[:2]) if not c.numeric and follows(c, code.codes)]
    if table.options.product or not code.numeric or not found or found[0].levels == 1:
        return code
    name = found[0].codes[first_rows(code.codes)]
    texts, shared = found[0].texts[name], np.bincount(name)[name] > 1
    texts[shared] += " (" + code.texts[shared] + ")"
    table.note(
        f"One product name was served under more than one {table.public(code)}, and these are "
        f"separate products: {listing(natural_order(texts[shared]), most=6)}."
    )
    table.assign(found[0], "product")
    return Column.of(code.name, texts, code.codes)


def respell(table: Table, role: str, column: Column, others: Codes, *, ask: bool) -> None:
    """Join labels that differ in case or spacing, where that repeats no serving.

    `others` tells apart the rows of one label. Labels that are further apart, and yet fill each
    other's gaps, are asked about; with `ask` false they are pointed out.
    """
    most = depth(others, column.codes)

    def fit_together(members: Sequence[int]) -> bool:
        rows = np.isin(column.codes, members)
        return bool(np.unique(others[rows], return_counts=True)[1].max() <= most)

    texts, used = column.texts.copy(), np.bincount(column.codes)
    merged, doubts = [], []
    for members in _alike(column, _folded):
        if fit_together(members):
            merged.append(list(column.texts[members]))
            texts[members] = texts[max(members, key=used.__getitem__)]
    for members in [*_alike(column, _gist), *_slips(column, used)]:
        if len(spellings := list(dict.fromkeys(texts[members]))) > 1:
            alone = not table.having("replicate", "session") and not table.free("replicate")
            doubts.append((spellings, fit_together(members) or alone))

    def shown(spellings: Sequence[str]) -> list[str | Who]:
        first, second = (Who(t) if role == "assessor" else quote(t) for t in spellings[:2])
        return [first, " and ", second]

    if merged:
        table.put(column.with_texts(texts, column.codes))
        such_as = [] if role == "assessor" else [", such as ", *shown(merged[0]), ","]
        opening = f"{role.capitalize()}s that differ only in case or spacing"
        table.note(opening, *such_as, f" were read as one: {len(merged):,} in all.")
    for spellings, could_be_one in doubts[:50]:
        if could_be_one and ask:
            raise Question(
                f"The {role}s {listing(map(quote, spellings), most=3)} may be one, spelt in two "
                "ways. If so, spell them alike in the file.",
                Choice("they are different", {role: [c.name for c in table.having(role)]}),
            )
    for spellings, could_be_one in doubts[:3]:
        ending = " are spelt almost alike, and were kept apart."
        table.note(f"The {role}s ", *shown(spellings), ending, warning=could_be_one)
    for text in [text for text in column.texts if text.casefold() in NO_ANSWER][:3]:
        label = Who(text) if role == "assessor" else quote(text)
        table.note(f"The {role} ", label, " was taken as a label, not as a gap.")


def _alike(column: Column, likeness: Callable[[str], object]) -> list[list[int]]:
    found: dict[object, list[int]] = {}
    for k, text in enumerate(column.texts):
        found.setdefault(likeness(text), []).append(k)
    return [members for members in found.values() if len(members) > 1]


def _folded(label: str) -> str:
    return label.casefold().replace(" ", "")


def _gist(label: str) -> object:
    """A label without case, accents, spaces or a full stop. 007 is 7, and A+ is not A-."""
    if label[-1:].isdigit() and is_number(label):
        return as_number(label)
    return re.sub(r"[\u0300-\u036f _]|\.$", "", unicodedata.normalize("NFKD", label.casefold()))


def _slips(column: Column, used: Codes) -> Iterator[list[int]]:
    """A word with a row or two, beside a common one with nearly the same letters."""
    rare = np.flatnonzero(used <= min(2, np.median(used) / 4))
    common = {text: k for k, text in enumerate(column.texts[:2000]) if used[k] > 2}
    for k in rare[:20].tolist():
        for near in get_close_matches(column.texts[k], common, n=1, cutoff=0.7):
            if re.sub(r"\d", "", near) != re.sub(r"\d", "", column.texts[k]):
                yield [common[near], k]
