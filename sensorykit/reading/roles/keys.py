"""Which columns say who assessed what: by statement, by header, or because only one can."""

from collections.abc import Sequence

import numpy as np

from ...common.arrays import Codes, group_ids
from ...description import Choice, Layout
from ...description.options import NONE
from ...errors import DataError
from ...messages import message
from ...study import LONE_PRODUCT
from ...words import listing
from .. import aside, names
from ..answers import choices, counts
from ..column import Column, quote
from ..grouping import balanced, depth, distinct, follows, repeats
from ..table import SHEET, RawTable
from ..tolerance import are_slips, most, nearly_all
from . import spread
from .candidates import (
    OTHER,
    as_role,
    headers_hint,
    holds_labels,
    is_even,
    lacking,
    row_labels,
    which_column,
)

_SURE = {"assessor": ("assessor",), "product": ("product", "sample")}
_NAME = ("name", "nom", "nombre", "nome", "naam", "navn")
_OCCASIONS = ("replicate", "replicate or row number", "session")


def assign_stated(table: RawTable) -> None:
    """Give the roles that the user named. One column may be both replicate and session."""
    options = table.options
    if options.product == (NONE,) and all(c.name.casefold() != NONE for c in table.columns):
        table.add(Column.of(NONE, [LONE_PRODUCT], np.zeros(len(table), np.intp)), "product")
    stated = {
        aside.AS_ASKED: options.ignore,
        "assessor": options.assessor,
        "product": [name for name in options.product if name not in table.made],
        "replicate": options.replicate,
        "session": [name for name in options.session if name not in options.replicate],
        "order": [options.order],
        "attribute names": [options.attribute_column],
        "odd": [options.odd],
    }
    for role, given in stated.items():
        for column in map(table.__getitem__, filter(None, given)):
            if column.name in table.roles:
                earlier = table.roles[column.name]
                both = f"{'ignored' if earlier == aside.AS_ASKED else earlier} and {role}"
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
            other = table.having(OTHER[role]) or headed.get(OTHER[role], [])[:1]
            _choose(table, role, headed[role], other)
    for role in wanted:
        if not table.having(role):
            _by_elimination(table, role)


def find_assessor(table: RawTable) -> None:
    """Find the assessor of pairs, which need none."""
    if not table.having("assessor") and (headed := _headed(table, "assessor")):
        _choose(table, "assessor", headed, [])


def _headed(table: RawTable, role: str) -> list[Column]:
    """The columns whose header names the role: plainly, or else loosely, or else in one word."""
    plain, loose = (table.free(*meanings) for meanings in (_SURE[role], [f"maybe {role}"]))
    for columns in (plain, loose):
        # A form may fill its column of e-mail addresses with "anonymous".
        if varied := [c for c in columns if len({*c.texts} - {""}) > 1]:
            return varied
    if single := [column for column in plain if not column.blank.all()]:
        return single
    return [c for c in table.free(None) if _hints_at(c.header, role) and holds_labels(table, c)]


def _hints_at(header: str, role: str) -> bool:
    """As in "Which sample is this?" and "Your name". A "Wine name" is no person's."""
    hints, words = names.hints(header), set(names.words_in(header))
    if hints & {*_SURE[OTHER[role]], "attribute names", "previous product", "serving order"}:
        return False
    if role == "product":
        return bool(hints & set(names.PRODUCT))
    return "assessor" in hints or ("maybe assessor" in hints and bool(words & names.YOUR))


def _require_a_person(table: RawTable, columns: Sequence[Column]) -> None:
    """A column headed Name could hold the products, if no other is known to."""
    named = [column for column in columns if names.squash(column.header) in _NAME]
    others = [c for c in table.free(None) if holds_labels(table, c) and not c.numeric]
    others = [c for c in others if not names.GOODS & set(names.words_in(c.header))]
    others = [c for c in columns if c not in named] or others
    if named and any(not follows(c, named[0].codes) for c in others):
        raise which_column(table, "product")


def _choose(table: RawTable, role: str, columns: list[Column], other: list[Column]) -> None:
    """Take the one reading that fits the table, or ask."""
    occasions = table.having("replicate") or table.free(*_OCCASIONS[:2])
    occasions = occasions or table.having("session") or table.free("session")
    occasions = [column for column in occasions if column.levels < len(table)]
    known = [*other, *occasions, *table.having("attribute names"), *table.free("attribute names")]
    visit = group_ids(table.group(), *(column.codes for column in known))
    columns = _distinct(
        sorted(columns, key=lambda c: (not nearly_all(~c.blank), _is_code(c, role)))
    )
    if role == "product" and not columns[0].numeric:
        # Several three-digit codes for every named product are its blinding codes.
        columns = [c for c in columns if not (c.three_digits and c.levels >= 2 * columns[0].levels)]
    if role == "product" and other:
        columns += _rivals(table, columns[0], other[0], visit)
    fitting = [c for c in columns if len(columns) > 1 and occasions and _apart(c, visit)]
    if len(columns) == 1 or len(fitting) == 1:
        table.assign((fitting or columns)[0], role)
        return
    columns.sort(key=lambda column: column.position)
    answers = [as_role(role, column, columns, visit) for column in columns]
    if not any(follows(a, b.codes) for a in columns for b in columns if a is not b):
        answers.append(Choice(f"together they are the {role}", {role: [c.name for c in columns]}))
    shown = listing((quote(column.name) for column in columns), most=4)
    raise Layout(f"The columns {shown} could each be the {role}, and do not agree.", *answers)


def _is_code(column: Column, role: str) -> bool:
    return column.numeric if role == "product" else "mail" in column.header.casefold()


def _rivals(table: RawTable, product: Column, assessor: Column, visit: Codes) -> list[Column]:
    """Columns of names that could tell an assessor's samples apart as well as `product` does."""
    columns = []
    for column in table.free(None, "maybe product"):
        if column.numeric or column.name == SHEET or not holds_labels(table, column):
            continue
        if follows(column, assessor.codes) or {*column.texts} & {*product.texts}:
            continue
        coded = (
            product.three_digits and follows(column, product.codes) and not table.free(*_OCCASIONS)
        )
        if coded or depth(visit, column.codes) <= depth(visit, product.codes):
            columns.append(column)
    return _distinct([product, *columns])[1:]


def _apart(column: Column, visit: Codes) -> bool:
    """Whether the column tells the rows of each session apart, but for a slip."""
    return are_slips(repeats(visit, column.codes), len(visit))


def _distinct(columns: Sequence[Column]) -> list[Column]:
    """Without those that only give an earlier column other labels, on the rows that have both."""
    kept: list[Column] = []
    for column in columns:
        if not any(_same_labels(column, earlier) for earlier in kept):
            kept.append(column)
    return kept


def _same_labels(one: Column, other: Column) -> bool:
    both = ~one.blank & ~other.blank
    first, second = one.codes[both], other.codes[both]
    return distinct(first) == distinct(second) == distinct(first, second)


def _by_elimination(table: RawTable, role: str) -> None:
    """With no header to go by: the one column of labels that crosses the other key."""
    sheets = [c for c in table.free() if c.name == SHEET and not names.are_descriptors(c.texts)]
    if table.options.sheet == "*" and sheets:
        return table.assign(sheets[0], role)
    other, parts = table.group(OTHER[role]), spread.parts(table.options)
    numbers = table.free("row number", "blinding code")
    labels = [c for c in table.free(None, "site") + numbers if holds_labels(table, c)]
    one_key = not table.having(OTHER[role])
    if one_key and not parts and not choices.need_no_product(table) and not counts.are_given(table):
        raise which_column(table, "product")
    labels = [c for c in labels if not follows(c, other) and c not in choices.odd_samples(table)]
    labels = [c for c in labels if not c.numeric or c in numbers or balanced(c, other)]
    labels = _distinct(sorted(labels, key=lambda c: (c not in numbers, c.numeric, c.position)))
    sure = [column for column in labels if not column.numeric or column in numbers]
    row_holds_all = not other.any() and (not parts or "product" in parts)
    if role == "assessor" and row_holds_all and _by_row(table, sure):
        return
    if len(sure) == 1 and not _could_name_attributes(table, sure[0], role):
        table.assign(sure[0], role)
        table.note(_only_fit(role, table.cited(sure[0])))
    elif (
        labels
        or role == "assessor"
        or (not choices.need_no_product(table) and not counts.are_given(table))
    ):
        raise lacking(table, role, labels)


def _only_fit(role: str, column: str) -> str:
    if role == "assessor":
        return message(
            "The assessor was taken from {column}, the only one that fits.", column=column
        )
    return message("The product was taken from {column}, the only one that fits.", column=column)


def _by_row(table: RawTable, labels: Sequence[Column]) -> bool:
    """Where a row can hold all of a person's answers, and no labels repeat, each is an assessor."""
    is_panel = len(labels) == 1 and labels[0].levels > 2 and is_even(labels[0])
    if is_panel and NONE not in table.made:
        return False
    if labels:
        raise Layout(
            f"No assessor column was found. {headers_hint(table, 'assessor')}",
            table.adding("each row is another assessor", "ignore", *(c.name for c in labels)),
            *(Choice(f"the assessor is {quote(c.name)}", {"assessor": c.name}) for c in labels),
        )
    if columns := row_labels(table):
        table.assign(columns[0], "assessor")
    elif counts.are_given(table) or table.free("replicate", "session", "attribute names"):
        return False
    else:
        rows = Column.of("rows", map(str, table.rows), np.arange(len(table)))
        table.add(rows, "assessor")
    table.note(message("No assessor's label comes twice, so each row is another person's."))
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
    hinted = most(np.array([_hints_at(header, role) for header in headers]))
    # People who were taken for attributes would be named on page one.
    return role == "assessor" or hinted or names.are_descriptors(column.texts)
