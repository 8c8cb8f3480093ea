"""CATA terms that are listed in one cell, as web forms export them."""

from collections import Counter
from itertools import chain
from unicodedata import normalize

import numpy as np

from ...common.arrays import Codes, Mask, occurrence
from ...description import Choice, Question
from ...messages import message
from ...study import limits
from ...words import natural_order
from .. import names
from ..column import NO_ANSWER, Column, as_typed, is_number, quote
from ..grouping import follows, repeats
from ..table import RawTable
from ..tolerance import ENOUGH_CASES, most, nearly_all

_SEPARATORS = (";", "|", ",", " / ", "\n")


def listed_in(column: Column) -> list[list[str]]:
    """The terms in each of the column's distinct texts. The right separator gives the fewest."""
    everything = "".join(map(as_typed, column.texts))
    marks = [mark for mark in _SEPARATORS if mark in everything] or [","]
    tried = [[_terms(text, mark) for text in column.texts] for mark in marks]
    return min(tried, key=lambda lists: len(set(chain(*lists))))


def _terms(text: str, separator: str) -> list[str]:
    typed = as_typed(text).split(separator)
    parts = (" ".join(normalize("NFKC", part).split()).rstrip(".") for part in typed)
    return [term for term in parts if term.casefold() not in NO_ANSWER]


def are_listed(column: Column, *, expected: bool = False) -> bool:
    """Whether the cells combine a few terms in many ways, as comments and decimals do not.

    Where lists are `expected`, any words with separators are.
    """
    if not _may_list(column):
        return False
    lists = listed_in(column)
    several = [terms for terms in lists if len(terms) > 1]
    if not several:
        return False
    if column.numeric or all(is_number(terms[0]) for terms in several):
        # Halves always have a 5 after the comma, and other decimals come in any order.
        return (
            len(several) >= ENOUGH_CASES and _ascend(several) and len({t[-1] for t in several}) > 1
        )
    uses = Counter(term.casefold() for terms in lists for term in set(terms))
    recurring = np.array([uses[term] > 1 for term in uses.elements()])
    return most(recurring) if expected else nearly_all(recurring) and len(several) > 2


def _ascend(lists: list[list[str]]) -> bool:
    if not all(term.isdecimal() and term[0] != "0" for terms in lists for term in terms):
        return False
    numbers = [[int(term) for term in terms] for terms in lists]
    # Decimals of a faint attribute ascend too, but end in digits that begin no cell.
    last, first = max(map(max, numbers)), max(terms[-2] for terms in numbers)
    return last <= first + 2 and all(terms == sorted(set(terms)) for terms in numbers)


def split(table: RawTable) -> None:
    """Give each listed term a column, or a row in the long layout. With no kind stated, ask."""
    options = table.options
    lists = {}
    for name, column, rows in table.attributes(_may_list):
        cells = column.with_codes(column.codes[rows])
        if name in table.gone["attribute"] or not are_listed(
            cells, expected=options.kind == "cata"
        ):
            continue
        if cells.numeric and (options.decimal or names.is_liking(name) or name in options.keep):
            continue
        keys = [table.group(role)[rows] for role in ("assessor", "product")]
        if any(repeats(key) and follows(cells, key) for key in keys):
            continue
        if options.kind == "cata":
            lists[name] = {term.casefold() for terms in listed_in(cells) for term in terms}
        elif not options.attributes and (not options.kind or cells.numeric):
            raise _question(table, name, cells)
    if not lists:
        return
    others = {*(c.name for c in table.columns), *table.labels("attribute names").texts}
    uses = Counter(chain(map(str.casefold, others), *lists.values()))
    for name, column, rows in table.attributes(_may_list):
        if name in lists:
            # Odour and Taste may both have the term Sweet.
            is_unclear = any(uses[term] > 1 or is_number(term) for term in lists[name])
            _split(table, column, rows, f"{name}: " if is_unclear else "")
    table.note(message("Terms that were listed in one cell were read as separate attributes."))


def repeats_header(header: str, column: Column) -> bool:
    """Whether a column is empty but for a word of its header, which a form writes for a tick."""
    if column.levels != 2 or column.numeric or not column.blank.any():
        return False
    return max(column.texts).casefold() in header.casefold() and len(max(column.texts)) > 1


def mark_repeated_headers(table: RawTable) -> None:
    """Write 1 where a cell repeats the name of its term, and 0 where it is empty."""
    for name, column, rows in table.attributes(lambda c: bool(c.words and c.blank.any())):
        if repeats_header(name, cells := column.with_codes(column.codes[rows])):
            table.reword(column, rows, {max(cells.texts): "1", "": "0"})


def _may_list(column: Column) -> bool:
    """Whether any cell has a separator, other than in what can only be a decimal comma."""
    texts = [*map(as_typed, column.texts)]
    if not any(mark in "".join(texts) for mark in _SEPARATORS):
        return False
    parted = [text for text in texts if any(mark in text for mark in _SEPARATORS)]
    return not all(map(is_number, parted)) or _ascend([text.split(",") for text in parted])


def _question(table: RawTable, name: str, cells: Column) -> Question:
    example = max(cells.texts, key=len)
    choices = [Choice("they are check-all-that-apply (CATA) terms", {"kind": "cata"})]
    if cells.numeric:
        choices.append(Choice("they are scores with a decimal comma", {"decimal": ","}))
    if not table.having("scores"):
        choices.append(table.adding("they are not needed", "ignore", name))
    return Question(
        f"The cells of {quote(name)}, such as {quote(example)}, seem to list terms.", *choices
    )


def _split(table: RawTable, column: Column, rows: Mask, prefix: str) -> None:
    cells = column.with_codes(column.codes[rows])
    lists = listed_in(cells)
    spellings = {term.casefold(): term for terms in reversed(lists) for term in terms}
    terms = natural_order(spellings.values())
    limits.require_attributes(len(terms))
    limits.require_scores(len(terms) * int(rows.sum()))
    cited = np.array([[t.casefold() in map(str.casefold, cell) for t in terms] for cell in lists])
    marks = np.where(_took_place(table, column)[rows, None], cited[cells.codes], 2)
    terms = [prefix + term for term in terms]
    if table.having("attribute names"):
        _as_rows(table, column, rows, terms, marks)
    else:
        table.assign(column, "listed terms")
        for term, codes in zip(terms, marks.T, strict=True):
            table.add(Column.of(term, ["0", "1", "NA"], codes, column.position), "attribute")


def _took_place(table: RawTable, column: Column) -> Mask:
    """An empty list cites no term, unless the assessor gave no answer at all."""
    others = [c for c in table.free(None, "scores") if c.numeric and c is not column]
    answered = np.any([column.answered, *(c.answered for c in others)], axis=0)
    has_scores = others or table.having("attribute names")
    group = table.group("assessor", "product") if has_scores else table.group("assessor")
    return np.asarray((np.bincount(group, answered) > 0)[group] & (column.answered | column.blank))


def _as_rows(table: RawTable, column: Column, rows: Mask, terms: list[str], marks: Codes) -> None:
    """Put a row for each term at the end of the table, in place of each list."""
    attribute, n = table.labels("attribute names"), len(table)
    source = np.repeat(np.flatnonzero(rows), len(terms))
    table.keep(np.concatenate([np.arange(n), source]))
    for old, texts, codes in (
        (attribute, terms, occurrence(source)),
        (column, ["0", "1", "NA"], marks.ravel()),
    ):
        table.put(old.with_texts([*old.texts, *texts], np.append(old.codes, codes + old.levels)))
    table.keep(np.append(~rows, np.ones(len(source), dtype=bool)))
