"""When each row was served: its replicate, its session and its place in the order."""

import re

import numpy as np
import pandas as pd

from ..description import Choice, Question
from ..words import listing, natural_order
from . import choices, names, rows
from .cells import Codes, Column, is_date, quote
from .grouping import (
    balanced,
    counts_through,
    depth,
    distinct,
    first_rows,
    follows,
    groups,
    occurrence,
    repeats,
)
from .labels import joined
from .sheets import SHEET
from .table import Table


def assign(table: Table) -> None:
    """Give the columns of replicates and of sessions their roles, by their headers."""
    cell = groups(*table.codes("assessor", "product", "attribute names"))
    found: dict[str, list[Column]] = {"replicate": [], "session": []}
    for column in table.free():
        meaning, hints = names.meaning(column.header), names.hints(column.header)
        if meaning == "replicate or row number" and column.levels < len(table) / 2:
            found["replicate"].append(column)
        elif meaning == "replicate" and not column.blank.all():
            found["replicate"].insert(0, column)
        elif meaning is None and hints & {"replicate", "session"} and _counts_rows(column, cell):
            found["replicate"].append(column)
        elif meaning in ("session", "day") and _holds_sessions(table, column, cell):
            found["session"].append(column)
    found["session"].sort(key=lambda c: (names.meaning(c.header) == "day", repeats(cell, c.codes)))
    for role, columns in found.items():
        if columns and not table.having(role) and not getattr(table.options, role):
            table.assign(columns[0], role)
        for column in table.having(role):
            rows.complete(table, column, role)


def _counts_rows(column: Column, cell: Codes) -> bool:
    return 1 < column.levels == depth(cell) and not repeats(cell, column.codes)


def _holds_sessions(table: Table, column: Column, cell: Codes) -> bool:
    """Round and Date are descriptors too, and a Day can be the age of a stored product."""
    if column.levels == 1 or column.blank.all():
        return False
    is_day = names.meaning(column.header) == "day"
    if not column.numeric:
        return not is_day or (not column.blank.any() and _shared_by_servings(table, column))
    if is_day and np.nanmin(column.distinct_numbers) < 1e4:
        counted = np.array_equal(np.sort(column.distinct_numbers), 1 + np.arange(column.levels))
        told_apart = repeats(cell) and not table.free("replicate") + table.having("replicate")
        if not counted or told_apart:
            return False
    if is_day or names.squash(column.header) in names.ALSO_DESCRIPTORS:
        who = groups(*table.codes("assessor"))
        planned = balanced(column, who) or follows(column, cell) or follows(column, who)
        planned = planned and (repeats(cell) > 0 or balanced(column, who) or follows(column, who))
        return column.whole and (planned or column.numbers[0] > 1e4)
    return True


def _shared_by_servings(table: Table, column: Column) -> bool:
    """Whether these are days, and not the times at which each row was saved."""
    return column.levels <= distinct(*table.codes("assessor", "product")) / 3


def sessions(table: Table) -> Column | None:
    columns = [table[name] for name in table.options.session] or table.having("session")
    return joined(columns) if columns else None


def replicates(table: Table, assessor: Column, product: Column, cell: Codes) -> Column:
    """What tells apart the rows of one `cell`: an assessor's, for one product and attribute."""
    stated = table.having("replicate")
    occasions = table.having("session") + [c for c in table.free(None) if c.name == SHEET]
    if stated:
        replicate = joined(stated)
        _require_returning(table, product, replicate)
        if repeats(cell, replicate.codes):
            replicate = _within_sessions(table, cell, replicate, occasions)
    elif not repeats(cell):
        replicate = _numbered(np.zeros(len(table), dtype=np.intp))
    else:
        replicate = _from_repeats(table, cell, occasions)
    if any(map(table.mentions_someone, replicate.texts[:1000])):
        table.note("The replicates' labels name assessors, so they were replaced by numbers.")
        serving = groups(assessor.codes, product.codes, replicate.codes)
        first = first_rows(serving)
        replicate = _numbered(occurrence(groups(assessor.codes, product.codes)[first])[serving])
    return replicate


def _require_returning(table: Table, product: Column, replicate: Column) -> None:
    """Labels that change with the replicate make one product look like several."""
    if replicate.levels > 1 and follows(replicate, product.codes) and not table.options.product:
        raise Question(
            f"No label in {quote(product.name)} comes again in another {quote(replicate.name)}. "
            "If these are blinding codes, or hold the replicate, add a column of the products.",
            Choice("each is a product", {"product": [c.name for c in table.having("product")]}),
        )


def _within_sessions(table: Table, cell: Codes, stated: Column, occasions: list[Column]) -> Column:
    for session in occasions:
        if not repeats(cell, stated.codes, session.codes):
            table.assign(session, "replicate")
            both = f"{table.public(session)} and {table.public(stated)}"
            table.note(f"Replicates are told apart by {both}.")
            return joined([session, stated])
    serving = groups(cell, stated.codes)
    _require_no_factor(table, serving)
    raise _repeated(table, serving)


def _from_repeats(table: Table, cell: Codes, occasions: list[Column]) -> Column:
    """Without a column of replicates: the sessions if they fit, or else the order of the rows."""
    order, how, serving = None, "from top to bottom", cell
    if occasions:
        session = occasions[0]
        if _counts_rows(session, cell):
            table.assign(session, "replicate")
            return session
        order = pd.Index(natural_order(session.texts)).get_indexer(session.texts)[session.codes]
        how, serving = f"in the order of {table.public(session)}", groups(cell, session.codes)
    if repeats(serving):
        _require_no_factor(table, serving)
        again = occurrence(serving) > 0
        # A plan repeats a product for most assessors, or most products for an assessor.
        keys = table.codes("assessor", "product")
        planned = any((np.bincount(key, again) >= np.bincount(key) / 4).any() for key in keys)
        if not planned and not choices.need_no_product(table):
            raise _repeated(table, serving)
    table.note(f"Rows that repeat an assessor and a product are replicates, numbered {how}.")
    return _numbered(occurrence(cell, order))


def _numbered(position: Codes) -> Column:
    return Column.of("replicate", map(str, range(1, int(position.max()) + 2)), position)


def _require_no_factor(table: Table, serving: Codes) -> None:
    """Rows that differ by design, in a column such as Temperature, are not replicates."""
    suspects = table.free(None, "time", "day", "site", "test details", "assessor details")
    suspects += table.free(*names.PRODUCT)
    factors, rest = [], serving
    for column in sorted(suspects, key=lambda column: (column.numeric, column.position)):
        if repeats(rest) and column.name != SHEET and _crosses(table, column, rest):
            factors.append(column.name)
            rest = groups(rest, column.codes)
    if not factors:
        return
    first = table[factors[0]]
    hints = {names.meaning(first.header), *names.hints(first.header)}
    product, assessor = ([c.name for c in table.having(role)] for role in ("product", "assessor"))
    answers = {
        "product": Choice("that is part of the product", {"product": [*product, *factors]}),
        "assessor": Choice("its assessors are other people", {"assessor": [first.name, *assessor]}),
    }
    if not table.having("replicate"):
        counted = {"session" if "day" in hints else "replicate": first.name}
        answers["replicate"] = Choice("it counts the replicates", counted)
    if not table.having("attribute names") and sum(c.numeric for c in table.free()) <= 2:
        answers["attribute"] = Choice("it names the attributes", {"attribute_column": first.name})
    likeliest = "product"
    if "site" in hints or {"panel", "group"} & set(names.words_in(first.header)):
        likeliest = "assessor"
    elif names.are_descriptors(first.texts) and "attribute" in answers:
        likeliest = "attribute"
    elif "day" in hints and "0" not in first.texts and "replicate" in answers:
        likeliest = "replicate"
    raise Question(
        f"An assessor has several rows for one product ({_first_repeat(table, serving)}), which "
        f"differ in {listing(map(quote, factors))}.",
        answers.pop(likeliest),
        *answers.values(),
    )


def _crosses(table: Table, column: Column, serving: Codes) -> bool:
    """Whether the column tells the rows of each serving apart, as a plan and not chance would."""
    extra, meaning = repeats(serving), names.meaning(column.header)
    if column.levels > len(serving) / 2 or column.blank.mean() > 0.1:
        return False
    if meaning in names.PRODUCT and (table.options.product or column.three_digits):
        return meaning == "maybe product" and balanced(column, serving)
    if not column.numeric and (
        column.where(is_date).any() or choices.is_chosen_name(table, column)
    ):
        return False
    headed = meaning is not None and names.squash(column.header) not in names.ALSO_DESCRIPTORS
    labels = headed or not (column.numeric or choices.holds_words(column))
    # Scores can separate a few rows by chance, so numbers must do it in many.
    if extra < (2 if labels else 12) or (not labels and column.levels > depth(serving)):
        return False
    return repeats(serving, column.codes) <= 0.05 * extra or balanced(column, serving)


def _first_repeat(table: Table, serving: Codes) -> str:
    row = int(occurrence(serving).astype(bool).argmax())
    return table.places(np.flatnonzero(serving == serving[row]), private=True)


def _repeated(table: Table, serving: Codes) -> Question:
    row = int(occurrence(serving).astype(bool).argmax())
    roles = ("assessor", "product", "replicate", "attribute names")
    shown = listing(f"{c.name} {quote(c[row])}" for c in table.having(*roles))
    more = f" {repeats(serving):,} rows repeat another in all." if repeats(serving) > 1 else ""
    return Question(
        f"The same serving is in {_first_repeat(table, serving)}: {shown}.{more} Delete a copy, "
        "correct a label, or give each serving its own number in a column headed Replicate."
    )


def positions(table: Table, sitting: Codes, session: Column | None) -> Codes | None:
    """Each row's place in its sitting, from 1, if a column of serving orders gives it."""
    for column in table.having("order") or table.free("serving order", "rank"):
        places = column.spelt(lambda text: "".join(re.findall(r"^\D*(\d+)\D*$", text)))
        usable = not places.blank.any() and repeats(sitting, places.codes) < repeats(sitting) / 2
        if table.options.order:
            table.refuse(column, places.blank, "is no place in the serving order, such as 1 or 2.")
        elif not usable or (names.meaning(column.header) == "rank" and _is_score(places, sitting)):
            continue
        table.assign(column, "order")
        if places.levels > depth(*table.codes("assessor")):
            return _ranked(places.numbers, sitting)
        start = pd.Series(places.numbers).groupby(session.codes if session else 0 * sitting)
        return np.asarray(places.numbers - start.transform("min") + 1, dtype=np.intp)
    return None


def _is_score(places: Column, sitting: Codes) -> bool:
    """Rank is a descriptor too, so it must count through the sittings to be their order."""
    return not counts_through(places, sitting) and repeats(sitting, places.codes) > 0


def _ranked(numbers: np.ndarray, sitting: Codes) -> Codes:
    return np.asarray(pd.Series(numbers).groupby(sitting).rank(method="dense"), dtype=np.intp)
