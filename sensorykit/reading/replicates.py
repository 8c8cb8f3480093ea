"""Why an assessor has several rows for a product: replicates, or something else."""

from dataclasses import dataclass

import numpy as np

from ..errors import DataError
from ..words import listing, natural_order
from . import choices, keys, names, rows
from .cells import Codes, Column, is_date
from .options import Options, option, quote
from .patterns import (
    balanced,
    distinct,
    first_rows,
    follows,
    groups,
    has_three_digits,
    occurrence,
    repeats,
)
from .sheets import SHEET
from .table import Table


@dataclass(frozen=True)
class Keys:
    """The labels of each row. Only the long layout has `attribute`."""

    assessor: Column
    product: Column
    replicate: Column
    attribute: Column | None


def resolve(table: Table, options: Options, attribute: Column | None) -> Keys:
    """Labels under which no two rows are the same."""
    stated = _stated(table, options)
    assessor, product = keys.labels(table, "assessor"), keys.labels(table, "product")
    by_attribute = [attribute.codes] if attribute else []
    sessions = _sessions(table, options, [assessor.codes, product.codes, *by_attribute])
    within = by_attribute + ([stated.codes] if stated else [])
    assessor = _told_apart(table, options, "assessor", assessor, [product.codes, *within])
    product = _told_apart(table, options, "product", product, [assessor.codes, *within])
    cell = groups(assessor.codes, product.codes, *by_attribute)
    if stated:
        replicate = _from_replicates(table, options, cell, stated, sessions)
    elif repeats(cell):
        replicate = _from_repeats(table, options, cell, sessions)
    else:
        replicate = _numbered(np.zeros(len(table), dtype=np.intp))
    if any(map(table.mentions_someone, replicate.texts[:1000])):
        table.note("The replicates' labels name assessors, so they were replaced by numbers.")
        serving = groups(assessor.codes, product.codes, replicate.codes)
        first = first_rows(serving)
        replicate = _numbered(occurrence(groups(assessor.codes, product.codes)[first])[serving])
    return Keys(assessor, product, replicate, attribute)


def _sessions(table: Table, options: Options, cell: list[Codes]) -> list[Column]:
    """Columns of sessions, or of sheets. Round is also a descriptor, unless it counts the rows."""

    def is_session(column: Column) -> bool:
        if column.levels == 1 or column.name in options.attributes:
            return False
        if column.numeric and names.squash(column.header) in names.ALSO_DESCRIPTORS:
            return _tells_apart(column, cell)
        return True

    found = table.free("session") + [c for c in table.free(None) if c.name == SHEET]
    return list(filter(is_session, found))


def _stated(table: Table, options: Options) -> Column | None:
    if not table.having("replicate"):
        found = table.free("replicate") + [
            column
            for column in table.free("replicate or row number")
            if column.levels < len(table) / 2
        ]
        found += [c for c in table.free(None) if _counts_replicates(table, c)]
        found = [c for c in found if not c.blank.all() and c.name not in options.attributes]
        if not found:
            return None
        table.assign(found[0], "replicate")
    return keys.joined([rows.complete(table, c, "replicate") for c in table.having("replicate")])


def _counts_replicates(table: Table, column: Column) -> bool:
    """A header such as "Replicate (1-3)", above values that each assessor and product has once."""
    if not names.hints(column.header) & {"replicate", "session"}:
        return False
    return _tells_apart(column, table.codes("assessor", "product", "attribute names"))


def _tells_apart(column: Column, cell: list[Codes]) -> bool:
    return 1 < column.levels == _depth(*cell) and not repeats(*cell, column.codes)


def _told_apart(
    table: Table, options: Options, role: str, label: Column, others: list[Codes]
) -> Column:
    """Split a name that stands for two codes, if that is why it has more rows than the rest."""
    if getattr(options, role) or not table.having(role):
        return label
    unknown = [c for c in table.free(None) if c.name not in options.attributes]
    for code in keys.candidates(table, role, options) + unknown:
        few_split = 0 < code.levels - label.levels <= label.levels / 2
        if not few_split or code.blank.any() or not follows(label, code.codes):
            continue
        if code in unknown and (label.levels < 4 or not code.whole):
            continue
        if _depth(code.codes, *others) == _depth(label.codes, *others):
            continue
        if role == "assessor":
            del table.roles[label.name]
            table.assign(code, role)
            table.note(f"Assessors go by {table.public(code)}, as some share another label.")
            return code
        table.assign(code, role)
        return _named_by_code(table, label, code)
    return label


def _depth(*key: Codes) -> int:
    """The most rows that share one combination of keys."""
    return int(np.bincount(groups(*key)).max())


def _named_by_code(table: Table, label: Column, code: Column) -> Column:
    """Products under their names, with the code added where a name is shared."""
    name = label.codes[first_rows(code.codes)]
    texts = label.texts[name]
    shared = np.bincount(name)[name] > 1
    texts[shared] += " (" + code.texts[shared] + ")"
    table.note(
        f"One product name was served under more than one {table.public(code)}. These were kept "
        f"as separate products: {listing(natural_order(texts[shared]), most=6)}. To go by codes "
        f"alone, give {option('product', code.name)}."
    )
    return Column.of(label.name, texts, code.codes)


def _from_replicates(
    table: Table, options: Options, cell: Codes, stated: Column, sessions: list[Column]
) -> Column:
    if not repeats(cell, stated.codes):
        return stated
    for session in sessions:
        if not session.blank.any() and not repeats(cell, stated.codes, session.codes):
            if options.replicate and session.name != SHEET:
                break
            table.assign(session, "replicate")
            table.note(
                f"Replicates are told apart by {table.public(session)} and {table.public(stated)}."
            )
            return keys.joined([session, stated])
    serving = groups(cell, stated.codes)
    _require_no_factor(table, options, serving, could_be_replicate=False)
    raise _repeated(table, serving, "replicate")


def _from_repeats(table: Table, options: Options, cell: Codes, sessions: list[Column]) -> Column:
    """Without a replicate column: sessions if they fit, or else the order of the rows."""
    order, doubtful = None, False
    if sessions:
        session = min(sessions, key=lambda column: repeats(cell, column.codes))
        session = rows.complete(table, session, "session")
        serving = groups(cell, session.codes)
        if not repeats(serving) and session.levels == np.bincount(cell).max():
            table.assign(session, "replicate")
            return session
        if repeats(serving):
            _require_no_factor(table, options, serving, could_be_replicate=True)
            if repeats(serving) < len(table) / 4:
                raise _repeated(table, serving, "session")
        rank = {text: k for k, text in enumerate(natural_order(session.texts))}
        order = np.array([rank[text] for text in session.texts])[session.codes]
        how = f"in the order of {table.public(session)}"
    else:
        _require_no_factor(table, options, cell, could_be_replicate=True)
        how = "from top to bottom"
        for day in [c for c in table.free("date or time") if c.whole and balanced(c, cell)][:1]:
            product = option("product", *(c.name for c in table.having("product")), day.name)
            how += f". If {table.public(day)} is part of the product, as in storage, give {product}"
            doubtful = True
    position = occurrence(cell, order)
    again = np.flatnonzero(position)
    few = len(again) < len(table) / 4
    which = f" ({table.places(again)})" if few else ""
    table.note(
        f"There is no replicate column. Rows that repeat an assessor and a product{which} were "
        f"taken as replicates, numbered {how}.",
        warning=doubtful or few,
    )
    return _numbered(position)


def _numbered(position: Codes) -> Column:
    return Column.of("replicate", map(str, range(1, int(position.max()) + 2)), position)


def _require_no_factor(
    table: Table, options: Options, group: Codes, *, could_be_replicate: bool
) -> None:
    """Rows that differ by design, in a column such as Temperature, are not replicates."""
    suspects = table.free(None, "time", "test details", *names.PRODUCT)
    suspects = [c for c in suspects if c.name not in options.attributes and c.name != SHEET]
    factors = [c for c in suspects if _is_factor(c, group, c is suspects[0], options)]
    if not factors:
        return
    factor = factors[0]
    product = [column.name for column in table.having("product")]
    message = (
        f"An assessor has several rows for one product ({_first_repeat(table, group)}), which "
        f"differ in the column {quote(factor.name)}. If that column is part of the product, give "
        f"{option('product', *product, factor.name)}."
    )
    if could_be_replicate:
        message += f" If it counts replicates, give {option('replicate', factor.name)}."
    if not factor.numeric and sum(c.numeric for c in table.free(None, "scores")) == 1:
        message += " If it names the attributes, head it Attribute and the scores Score."
    raise DataError(message)


def _is_factor(column: Column, group: Codes, leading: bool, options: Options) -> bool:
    extra, meaning = repeats(group), names.meaning(column.header)
    if column.levels > len(group) / 2 or column.blank.mean() > 0.1:
        return False
    if column.where(is_date).any() or options.control in column.texts:
        return False
    if meaning in names.PRODUCT and has_three_digits(column):
        return False
    separates = distinct(group, column.codes) >= len(group) - 0.05 * extra
    if meaning in names.PRODUCT or not (column.numeric or choices.holds_words(column)):
        return extra > 1 and (separates or balanced(column, group))
    # Scores can separate a few rows by chance, so numbers must do it in many.
    counted = leading and column.whole and not choices.holds_two_answers(column)
    if extra < (4 if counted or meaning else 20) or column.levels > np.bincount(group).max():
        return False
    return separates or balanced(column, group)


def _first_repeat(table: Table, group: Codes) -> str:
    row = int(occurrence(group).astype(bool).argmax())
    return table.places(np.flatnonzero(group == group[row]), private=True)


def _repeated(table: Table, group: Codes, within: str) -> DataError:
    row = int(occurrence(group).astype(bool).argmax())
    roles = ("assessor", "product", "replicate", "attribute names")
    shown = [f"{c.name} {quote(c[row])}" for c in table.having(*roles)]
    more = f" {repeats(group):,} rows repeat another in all." if repeats(group) > 1 else ""
    return DataError(
        f"The same serving is in {_first_repeat(table, group)}: {listing(shown)}.{more} Delete "
        f"a copy, correct a label, or give each serving its own {within}. If the product is "
        f"made of several columns, name them all, as in {option('product', 'A', 'B')}."
    )
