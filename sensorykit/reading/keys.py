"""Which columns say who assessed what."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from ..errors import DataError
from ..study.notes import Who
from ..words import listing
from . import choices, names
from .cells import NO_ANSWER, Column, as_number, is_date, is_number
from .options import Options, option, quote
from .patterns import balanced, first_rows, follows, groups, has_three_digits, repeats
from .sheets import SHEET
from .table import Table

_MEANINGS = {"assessor": names.ASSESSOR, "product": names.PRODUCT}


def find(table: Table, options: Options) -> None:
    """Give the roles that the user named, then find the assessor and the product."""
    for role in ("assessor", "product", "replicate"):
        for name in getattr(options, role):
            column = table[name]
            if column.name in table.roles:
                raise DataError(
                    f"The column {quote(column.name)} cannot be both the "
                    f"{table.roles[column.name]} and the {role}. Name a different column for each."
                )
            table.assign(column, role)
    for role in _MEANINGS:
        if not table.having(role) and (found := candidates(table, role, options)):
            table.assign(found[0], role)
    for guess in (_by_a_word, _by_structure):
        for role in _MEANINGS:
            if not table.having(role) and (guessed := guess(table, role, options)):
                table.assign(guessed, role)
                # Bare numbers under an unknown header could also be a serving order.
                unsure = (
                    role == "product" and guessed.numeric and names.hints(guessed.header) == {None}
                )
                table.note(
                    f"No column is headed {role.capitalize()}, so {table.public(guessed)} was "
                    f"taken as the {role}.",
                    f" If that is right, give {option(role, guessed.name)}." * unsure,
                    warning=unsure,
                )
    if not table.having("assessor"):
        raise _not_found(table, "assessor")
    if not table.having("product") and not _one_test_product(table, options):
        _require_one_column(table)
        raise _not_found(table, "product")


def candidates(table: Table, role: str, options: Options) -> list[Column]:
    """Columns headed as an assessor or a product, best first: full, named, then coarse."""
    meanings = _MEANINGS[role]

    def rank(column: Column) -> tuple[int, ...]:
        meaning = str(names.meaning(column.header))
        return (
            column.name in options.attributes,
            column.levels == 1,
            meaning.startswith("maybe"),
            "mail" in column.header.casefold(),
            bool(column.blank.mean() > 0.1),
            role == "product" and column.numeric,
            meanings.index(meaning),
            column.levels,
        )

    found = [column for column in table.free(*meanings) if not column.blank.all()]
    # A form may fill its column of e-mail addresses with "anonymous".
    found = [c for c in found if c.levels > 1 or names.meaning(c.header) != "maybe assessor"]
    return sorted(found, key=rank)


def _by_a_word(table: Table, role: str, options: Options) -> Column | None:
    """The column of labels whose header names the role among other words, such as "Your name"."""
    others = {m for other, known in _MEANINGS.items() if other != role for m in known}
    others -= {"maybe assessor", "maybe product"}
    labels = [c for c in table.free(None, "row number") if _holds_labels(c, options)]
    for meaning in _MEANINGS[role]:
        found = [
            column
            for column in labels
            if meaning in (hints := names.hints(column.header))
            and not hints & {*others, "attribute names"}
            # "Wine name" is no person, and "Judge group" only sorts the judges in another column.
            and (meaning != "maybe assessor" or names.YOUR & {*names.words_in(column.header)})
            and not any(c.levels > column.levels and follows(column, c.codes) for c in labels)
        ]
        if found:
            return _one_of(found)
    return None


def _by_structure(table: Table, role: str, options: Options) -> Column | None:
    """The only column of labels that crosses the other key."""
    other = table.having("product" if role == "assessor" else "assessor")
    if not other:
        return None
    unknown = table.free(None, "blinding code" if role == "product" else "row number")
    unknown += [c for c in table.free("test details") if names.squash(c.header) == "panel"]
    if options.sheet == "*" and any(column.name == SHEET for column in unknown):
        return table[SHEET]
    known = groups(*(column.codes for column in other + _occasions(table)))
    found = [column for column in unknown if _holds_labels(column, options)]
    apart = [c for c in found if repeats(known, c.codes) <= 0.05 * len(table)]
    if words := [column for column in apart if not column.numeric]:
        return _one_of(words)
    if apart:
        # Numbers further right may be ranks or a serving order.
        return _one_of(apart) if apart[0] in table.columns[:3] else None
    crossed = [column for column in found if balanced(column, known)]
    return crossed[0] if len(crossed) == 1 and not crossed[0].numeric else None


def _one_of(columns: list[Column]) -> Column | None:
    """The first, if the others only give it other labels."""
    first = columns[0]
    same = all(c.levels == first.levels and follows(c, first.codes) for c in columns)
    return first if same else None


def _holds_labels(column: Column, options: Options) -> bool:
    """Text that repeats; or whole numbers that come about equally often, as scores would not."""
    if not 1 < column.levels <= len(column.codes) / 2 or column.name in options.attributes:
        return False
    if column.blank.any() or choices.holds_two_answers(column) or options.control in column.texts:
        return False
    if not column.numeric:
        return not column.where(is_date).any()
    used = np.bincount(column.codes)
    return column.whole and len(column.codes) >= 12 and (used == np.median(used)).mean() >= 0.7


def _one_test_product(table: Table, options: Options) -> bool:
    """Paired answers need no product column, if nothing else could be one."""
    unknown = table.free(None, "scores")
    if options.kind == "profile" or not unknown:
        return False
    if not (all(map(choices.holds_two_answers, unknown)) or choices.trials_column(table, options)):
        return False
    if not all(column.numeric or choices.holds_words(column) for column in unknown):
        return False
    table.note('There is no product column, so all answers are for one product, called "Test".')
    return True


def _require_one_column(table: Table) -> None:
    """If a few columns of the design together tell the rows apart, suggest them as the product."""
    known = [column.codes for column in table.having("assessor") + _occasions(table)]
    sitting = groups(*known)
    planned = [c for c in table.free(None, "time")[:200] if balanced(c, sitting)][:6]
    for size in (1, 2, 3):
        for columns in combinations(planned, size):
            if not repeats(sitting, *(column.codes for column in columns)):
                found = [column.name for column in columns]
                raise DataError(
                    f"No column is headed Product, and the product seems to be "
                    f"{'made of the columns' if size > 1 else 'in the column'} "
                    f"{listing(map(quote, found))}. If so, give {option('product', *found)}."
                )


def _occasions(table: Table) -> list[Column]:
    """The columns that may tell apart an assessor's rows for one product."""
    meanings = ("replicate", "replicate or row number", "session", "attribute names")
    return [c for c in table.having("replicate") + table.free(*meanings) if c.levels < len(table)]


def _not_found(table: Table, role: str) -> DataError:
    if empty := [column for column in table.free(role) if column.blank.all()]:
        return DataError(f"The column {quote(empty[0].name)} is empty. Give each row its {role}.")
    columns = listing((quote(column.name) for column in table.columns), most=8)
    both = role == "assessor" and not table.having("product")
    also = f", and the product's with {option('product', 'NAME')}" if both else ""
    if role == "product":
        also = f", or several with {option('product', 'A', 'B')}"
    return DataError(
        f"No column is recognised as the {role}; the columns are {columns}. Name the {role}'s "
        f"column with {option(role, 'NAME')}{also}. If each {role} has columns of its own, put "
        f"them under one another instead, with a column headed {role.capitalize()}."
    )


def labels(table: Table, role: str) -> Column:
    """Each row's label, joined from several columns where need be."""
    columns = table.having(role)
    if not columns:
        return Column.of(role, ["Test"], np.zeros(len(table), dtype=np.intp))
    return joined(columns)


def joined(columns: Sequence[Column]) -> Column:
    if len(columns) == 1:
        return columns[0]
    group = groups(*(column.codes for column in columns))
    texts = [" / ".join(column[row] for column in columns) for row in first_rows(group)]
    return Column.of(" / ".join(column.name for column in columns), texts, group)


def point_out_lookalikes(table: Table, column: Column, role: str) -> None:
    """Labels such as Brie and brie, or 7 and 007, stay apart; they may be one slip of the pen."""
    alike: dict[object, list[str]] = defaultdict(list)
    for text in column.texts:
        alike[as_number(text) if is_number(text) else _gist(text)].append(text)
    sets = [texts for texts in alike.values() if len(texts) > 1]
    for texts in sets[:3]:
        first, second = (Who(text) if role == "assessor" else quote(text) for text in texts[:2])
        more = f" So do {len(sets) - 3:,} more pairs." if texts is sets[0] and len(sets) > 3 else ""
        table.note(
            f"The {role}s ", first, " and ", second,
            f" differ only in case or in small marks.{more} They were kept apart: if they are "
            "the same, spell them alike.",
            warning=role != "replicate",
        )  # fmt: skip
    for text in [text for text in column.texts if text.casefold() in NO_ANSWER][:3]:
        label = Who(text) if role == "assessor" else quote(text)
        table.note(f"The {role} ", label, " was taken as a label, not as a gap.")


def _gist(label: str) -> str:
    """A label without case, accents, spaces or a full stop. A+ and A- stay different."""
    return re.sub(r"[\u0300-\u036f _]|\.$", "", unicodedata.normalize("NFKD", label.casefold()))


def point_out_blinding_codes(table: Table, product: Column, replicate: Column) -> None:
    """Codes that change between replicates make one product look like several."""
    if replicate.levels > 1 and has_three_digits(product) and follows(replicate, product.codes):
        table.note(
            "The products have three-digit codes, and none returns in another replicate. If "
            "these are blinding codes, add a column with the products' names.",
            warning=True,
        )
