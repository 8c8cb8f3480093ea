"""Which columns say who assessed what: by statement, by header, or because only one can."""

from collections.abc import Sequence

import numpy as np

from ...common.arrays import Codes, group_ids
from ...description import Choice, Question
from ...errors import DataError
from ...words import listing
from .. import names
from ..answers import choices, counts
from ..column import Column, is_date, quote
from ..grouping import balanced, counts_through, depth, distinct, follows, repeats
from ..table import SHEET, RawTable
from . import spread

_SURE = {"assessor": ("assessor",), "product": ("product", "sample")}
_OTHER = {"assessor": "product", "product": "assessor"}
_NAME = ("name", "nom", "nombre", "nome", "naam", "navn")
_OCCASIONS = ("replicate", "replicate or row number", "session")


def assign_stated(table: RawTable) -> None:
    """Give the roles that the user named. One column may be both replicate and session."""
    options = table.options
    stated = {
        "set aside: as asked": options.ignore,
        "assessor": options.assessor,
        "product": options.product,
        "replicate": options.replicate,
        "session": [name for name in options.session if name not in options.replicate],
        "order": [options.order],
        "attribute names": [options.attribute_column],
        "odd": [options.odd],
    }
    for role, given in stated.items():
        for column in map(table.__getitem__, filter(None, given)):
            if column.name in table.roles:
                both = " and ".join(r.partition(":")[0] for r in (table.roles[column.name], role))
                raise DataError(f"The column {quote(column.name)} cannot be both {both}.")
            table.assign(column, role)


def find(table: RawTable) -> None:
    """Find the assessor and the product, unless the headers of the scores hold them."""
    wanted = [r for r in _SURE if not table.having(r) and r not in spread.parts(table.options)]
    headed = {role: _headed(table, role) for role in wanted}
    if wanted == list(_SURE) and not headed["product"]:
        _require_a_person(table, headed["assessor"])
    for role in wanted:
        if headed[role]:
            other = table.having(_OTHER[role]) or headed.get(_OTHER[role], [])[:1]
            _choose(table, role, headed[role], other)
    for role in wanted:
        if not table.having(role):
            _by_elimination(table, role)


def _headed(table: RawTable, role: str) -> list[Column]:
    """The columns whose header names the role: plainly, or else loosely, or else in one word."""
    plain, loose = (table.free(*meanings) for meanings in (_SURE[role], [f"maybe {role}"]))
    for found in (plain, loose):
        # A form may fill its column of e-mail addresses with "anonymous".
        if varied := [c for c in found if c.levels > 1 and c.blank.mean() < 0.995]:
            return varied
    if single := [column for column in plain if not column.blank.all()]:
        return single
    return [c for c in table.free(None) if _hints_at(c.header, role) and _holds_labels(table, c)]


def _hints_at(header: str, role: str) -> bool:
    """As in "Which sample is this?" and "Your name". A "Wine name" is no person's."""
    hints, words = names.hints(header), set(names.words_in(header))
    if hints & {*_SURE[_OTHER[role]], "attribute names", "previous product", "serving order"}:
        return False
    if role == "product":
        return bool(hints & set(names.PRODUCT))
    return "assessor" in hints or ("maybe assessor" in hints and bool(words & names.YOUR))


def _require_a_person(table: RawTable, found: Sequence[Column]) -> None:
    """A column headed Name could hold the products, if no other is known to."""
    named = [column for column in found if names.squash(column.header) in _NAME]
    others = [c for c in table.free(None) if _holds_labels(table, c) and not c.numeric]
    others = [c for c in others if not names.GOODS & set(names.words_in(c.header))]
    others = [c for c in found if c not in named] or others
    if named and any(not follows(c, named[0].codes) for c in others):
        raise _which_is_which(table, others + named)


def _choose(table: RawTable, role: str, found: list[Column], other: list[Column]) -> None:
    """Take the one reading that fits the table, or ask."""
    occasions = table.having("replicate") or table.free(*_OCCASIONS[:2])
    occasions = occasions or table.having("session") or table.free("session")
    occasions = [column for column in occasions if column.levels < len(table)]
    known = [*other, *occasions, *table.having("attribute names"), *table.free("attribute names")]
    sitting = group_ids(table.group(), *(column.codes for column in known))
    found = _distinct(sorted(found, key=lambda c: (c.blank.mean() > 0.1, _is_code(c, role))))
    if role == "product" and not found[0].numeric:
        # Several three-digit codes for every named product are its blinding codes.
        found = [c for c in found if not (c.three_digits and c.levels >= 2 * found[0].levels)]
    if role == "product" and other:
        found += _rivals(table, found[0], other[0], sitting)
    fitting = [c for c in found if len(found) > 1 and occasions and _apart(c, sitting)]
    if len(found) == 1 or len(fitting) == 1:
        table.assign((fitting or found)[0], role)
        return
    found.sort(key=lambda c: (c not in fitting, c.levels if role == "product" else 0, c.numeric))
    answers = [_as(role, column, found, sitting) for column in found[:4]]
    if not any(follows(a, b.codes) for a in found for b in found if a is not b):
        together = Choice(f"together they are the {role}", {role: [c.name for c in found]})
        if not any(_apart(column, sitting) for column in found):
            answers.insert(0, together)
    shown = listing((quote(column.name) for column in found), most=4)
    raise Question(f"The columns {shown} could each be the {role}, and do not agree.", *answers)


def _is_code(column: Column, role: str) -> bool:
    return column.numeric if role == "product" else "mail" in column.header.casefold()


def _as(role: str, column: Column, found: Sequence[Column], sitting: Codes) -> Choice:
    """The choice of one candidate. Another that numbers each sitting is then the serving order."""
    settings = {role: column.name}
    if role == "product" and not column.numeric:
        orders = [c for c in found if counts_through(c, sitting) and not follows(c, column.codes)]
        settings |= {"order": orders[0].name} if orders else {}
    return Choice(f"the {role} is {quote(column.name)}", settings)


def _rivals(table: RawTable, product: Column, assessor: Column, sitting: Codes) -> list[Column]:
    """Columns of names that could tell an assessor's samples apart as well as `product` does."""
    found = []
    for column in table.free(None, "maybe product"):
        if column.numeric or column.name == SHEET or not _holds_labels(table, column):
            continue
        if follows(column, assessor.codes) or {*column.texts} & {*product.texts}:
            continue
        coded = (
            product.three_digits and follows(column, product.codes) and not table.free(*_OCCASIONS)
        )
        if coded or depth(sitting, column.codes) <= depth(sitting, product.codes):
            found.append(column)
    return _distinct([product, *found])[1:]


def _apart(column: Column, sitting: Codes) -> bool:
    """Whether the column tells the rows of each sitting apart, but for a slip."""
    return repeats(sitting, column.codes) <= 0.02 * len(sitting)


def _distinct(found: Sequence[Column]) -> list[Column]:
    """Without those that only give an earlier column other labels, on the rows that have both."""
    kept: list[Column] = []
    for column in found:
        if not any(_same_labels(column, earlier) for earlier in kept):
            kept.append(column)
    return kept


def _same_labels(one: Column, other: Column) -> bool:
    both = ~one.blank & ~other.blank
    first, second = one.codes[both], other.codes[both]
    return distinct(first) == distinct(second) == distinct(first, second)


def _holds_labels(table: RawTable, column: Column) -> bool:
    """Text that repeats; or whole numbers that come about equally often, as scores would not."""
    if not 1 < column.levels <= len(table) / 2 or column.blank.mean() > 0.1:
        return False
    if choices.holds_words(column) or choices.is_binary(column):
        return False
    if not column.numeric:
        return not column.where(is_date).any() and not choices.is_chosen_name(table, column)
    return column.whole and len(table) >= 12 and _is_even(column)


def _is_even(column: Column) -> bool:
    used = np.bincount(column.codes)
    return bool((used == np.median(used)).mean() >= 0.7)


def _by_elimination(table: RawTable, role: str) -> None:
    """With no header to go by: the one column of labels that crosses the other key."""
    sheets = [c for c in table.free() if c.name == SHEET and not names.are_descriptors(c.texts)]
    if table.options.sheet == "*" and sheets:
        return table.assign(sheets[0], role)
    other, parts = table.group(_OTHER[role]), spread.parts(table.options)
    numbers = table.free("row number", "blinding code")
    labels = [c for c in table.free(None, "site") + numbers if _holds_labels(table, c)]
    one_key = not table.having(_OTHER[role])
    if one_key and not parts and not choices.need_no_product(table) and not counts.found(table):
        raise _which_is_which(table, [c for c in labels if not c.numeric] + numbers)
    labels = [c for c in labels if not follows(c, other) and c not in choices.odd_samples(table)]
    labels = [c for c in labels if not c.numeric or c in numbers or balanced(c, other)]
    labels = _distinct(sorted(labels, key=lambda c: (c not in numbers, c.numeric, c.position)))
    sure = [column for column in labels if not column.numeric or column in numbers]
    row_holds_all = one_key and (not parts or "product" in parts)
    if role == "assessor" and row_holds_all and _by_row(table, sure):
        return
    if len(sure) == 1 and not _could_name_attributes(table, sure[0], role):
        table.assign(sure[0], role)
        table.note(f"The {role} was taken from {table.public(sure[0])}, the only column that fits.")
    elif (
        labels
        or role == "assessor"
        or (not choices.need_no_product(table) and not counts.found(table))
    ):
        raise _not_found(table, role, labels)


def _by_row(table: RawTable, labels: Sequence[Column]) -> bool:
    """Where a row can hold all of a person's answers, and no labels repeat, each is an assessor."""
    if len(labels) == 1 and labels[0].levels > 2 and _is_even(labels[0]):
        return False
    if labels:
        raise Question(
            f"No header names the assessor. {_headers(table)}",
            table.adding("each row is another assessor", "ignore", *(c.name for c in labels)),
            *(Choice(f"the assessor is {quote(c.name)}", {"assessor": c.name}) for c in labels[:3]),
        )
    texts = [c for c in table.free(None) if not c.numeric and not is_date(c[0])]
    found = [c for c in texts + table.free("row number") if c.levels == len(table)]
    if found:
        table.assign(found[0], "assessor")
    elif counts.found(table) or table.free("replicate", "session", "attribute names"):
        return False
    else:
        rows = Column.of("rows", map(str, table.rows), np.arange(len(table)))
        table.add(rows, "assessor")
    table.note("No assessor's label comes twice, so each row was taken as another person's.")
    return True


def _could_name_attributes(table: RawTable, column: Column, role: str) -> bool:
    """Whether the headers might be the assessors or products, and these labels the attributes."""
    if table.options.columns_are or table.free("attribute names", "scores"):
        return False
    if column.numeric or choices.need_no_product(table):
        return False
    headers = [c.header for c in table.free(None) if c.numeric] + [*table.options.attributes]
    if names.are_descriptors(headers):
        return False
    hinted = sum(_hints_at(header, role) for header in headers) > len(headers) / 2
    # People who were taken for attributes would be named on page one.
    return role == "assessor" or hinted or names.are_descriptors(column.texts)


def _which_is_which(table: RawTable, labels: Sequence[Column]) -> DataError:
    found = _distinct(labels)[:3]
    people = [c for c in table.free("maybe assessor") if names.squash(c.header) not in _NAME]
    found.sort(key=lambda column: (column not in people, -column.levels))
    return Question(
        f"No header says which column is the assessor and which the product. {_headers(table)}",
        *(
            Choice(
                f"the assessor is {quote(who.name)} and the product {quote(what.name)}",
                {"assessor": who.name, "product": what.name},
            )
            for who in found
            for what in found
            if who is not what
        ),
        *spread.suggestions(table, "product"),
    )


def _not_found(table: RawTable, role: str, labels: Sequence[Column]) -> DataError:
    if empty := [column for column in table.free(role) if column.blank.all()]:
        return DataError(f"The column {quote(empty[0].name)} is empty. Give each row its {role}.")
    if role == "assessor" and counts.found(table) and not labels:
        return DataError(
            "These are counts, and no column names the assessor. Give each assessor a row. For a "
            "whole panel's totals in a difference test, use the command sensorykit difference."
        )
    answers = [Choice(f"the {role} is {quote(c.name)}", {role: c.name}) for c in labels[:3]]
    factors = role == "product" and 1 < len(labels) <= 3
    if factors and balanced(labels[1], group_ids(table.group("assessor"), labels[0].codes)):
        answers.insert(0, Choice("together they are the product", {role: [c.name for c in labels]}))
    in_headers = spread.suggestions(table, role)
    descriptors = any(names.are_descriptors(column.texts) for column in labels)
    return Question(
        f"No header names the {role}. {_headers(table)}",
        *(in_headers + answers if descriptors else answers + in_headers),
    )


def _headers(table: RawTable) -> str:
    shown = listing((quote(column.name) for column in table.columns), most=8)
    return f"The columns are {shown}. Head one Assessor and one Product, or state them."
