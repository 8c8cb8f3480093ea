"""Columns with no role that follow a plan, as scores would not. A pattern alone only asks."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from ...common.arrays import Codes, group_ids
from ...description import Choice, Layout
from ...words import listing
from .. import aside, names
from ..column import Column, first_of, quote
from ..grouping import (
    balanced,
    counts_through,
    depth,
    distinct,
    follows,
    never_twice,
    same_in_each,
    settled,
)
from ..table import RawTable
from ..tolerance import nearly_all

# The rows' assessor, product, replicate and serving position; and each assessor's own sessions.
DesignKeys = Mapping[str, Codes]
SHORT_SCALE, LONG_SCALE = 10, 150  # the tops of the usual scale, and of a line in millimetres
_HEADROOM = 1.5  # faint attributes may leave the top third of their scale unused
_BATCH = "product in each replicate"
_DESCRIBES = {"assessor": aside.ASSESSOR, "product": aside.PRODUCT, None: aside.ROW_NUMBER}
_AXIS = re.compile(r"(?<![A-Za-z])[xX](?![A-Za-z])")


def require_no_coordinates(table: RawTable, columns: Sequence[Column]) -> None:
    """Ask about columns such as X1 and Y1, which place the products on a sheet."""
    by_header = {column.header.casefold(): column for column in columns if column.numeric}
    partners = {header: _AXIS.sub("y", header) for header in by_header if _AXIS.search(header)}
    axes = [by_header[h].name for pair in partners.items() if pair[1] in by_header for h in pair]
    if axes:
        raise Layout(
            f"The columns {listing(map(quote, axes), most=4)} seem to be coordinates.",
            table.adding("only the other columns are to be analysed", "ignore", *axes),
            table.adding("they hold scores", "keep", *axes),
        )


def lies_above(column: Column, others: Sequence[Column], top: float) -> bool:
    """Whether most of a column's values exceed both `top` and the scale of most of the others."""
    tops = [np.nanmax(other.distinct_numbers) for other in others if other.numeric]
    usual = np.quantile(tops, 0.5, method="lower") if tops else np.inf
    return bool(np.nanmedian(column.distinct_numbers) > max(top, _HEADROOM * usual))


def check_numbers(table: RawTable, columns: Sequence[Column], design: DesignKeys) -> None:
    """Ask about numbers that the design accounts for, unless they stand among the labels."""
    last_key = max(key.position for key in table.having("assessor", "product"))
    plans = {**design, _BATCH: group_ids(design["product"], design["replicate"])}
    for column in columns:
        if not column.numeric or column.levels == 1:
            continue
        by = next((key for key, codes in plans.items() if settled(column, codes)), None)
        is_order = counts_through(column, design["session"])
        far = np.nanmax(column.distinct_numbers) > LONG_SCALE and lies_above(
            column, columns, LONG_SCALE
        )
        numbered = column.levels == len(table) and column.whole
        numbered = numbered and (far or never_twice(column, table.group()))
        among_labels = column.position < last_key < columns[-1].position
        if among_labels and (numbered or (by and not is_order)):
            table.assign(column, _DESCRIBES.get(by, aside.DESIGN))
            continue
        if by:
            sign = f"has one value for each {by}, as a part of the design would"
        elif is_order:
            sign = "never has a number twice in a session, like a serving order"
        elif same_in_each(column, design["session"]):
            sign = "has the same values in every session, as a part of the design would"
        elif numbered or far:
            sign = "numbers the rows" if numbered else "lies far above the other scores"
        else:
            continue
        answers = _what_else(table, column, design, by)
        raise Layout(f"The column {quote(column.name)} {sign}.", *answers)


def _what_else(table: RawTable, column: Column, design: DesignKeys, by: str | None) -> list[Choice]:
    answers = [
        table.adding("it is no attribute", "ignore", column.name),
        table.adding("it holds scores", "keep", column.name),
    ]
    visit = design["session"]
    is_order = counts_through(column, visit) and column.levels <= depth(visit)
    if is_order and not table.having("order") and not follows(column, design["product"]):
        answers.append(Choice("it is the serving order", {"order": column.name}))
        answers.append(Choice("it is the product", {"product": column.name}))
    if balanced(column, group_ids(design["assessor"], design["product"])):
        answers.append(_as_factor(table, column))
    if by in ("product", _BATCH) and column.whole and not table.having("session"):
        answers.append(Choice("it is the session", {"session": column.name}))
    return answers


def _as_factor(table: RawTable, column: Column) -> Choice:
    return Choice("it is part of the product", {"product": [*table.names("product"), column.name]})


def require_no_age(table: RawTable, column: Column, design: DesignKeys) -> None:
    """Ask about a time such as Week at which every product comes again: it may be their age."""
    cell = group_ids(design["assessor"], design["product"])
    if column.holds_dates or not table.having("product") or not balanced(column, cell):
        return
    counts = not column.numeric or column.distinct_values == set(range(1, column.levels + 1))
    if not (counts and column.levels == distinct(design["replicate"])):
        raise Layout(
            f"Every product was assessed at each {quote(column.name)}: {first_of(column.texts)}. "
            "In a storage trial, these are different products, and no replicates.",
            _as_factor(table, column),
            table.adding("it only says when the replicates were served", "ignore", column.name),
        )


def check_labels(table: RawTable, column: Column, design: DesignKeys) -> None:
    """Ask about labels that cross the design: a second factor, or scores written in words."""
    if not (column.recurs and column.is_closed and nearly_all(column.answered)):
        return
    described = [design[key] for key in design if key not in ("replicate", "session")]
    described += [c.codes for c in table.having("attribute names")]
    for replicate in table.having("replicate"):
        if names.meaning(replicate.header) == "replicate" and replicate.levels == column.levels:
            described.append(replicate.codes)
    if any(follows(column, key) for key in described):
        return
    answers = [table.adding("it is not needed", "ignore", column.name)]
    if balanced(column, group_ids(design["assessor"], design["product"])):
        answers.append(_as_factor(table, column))
    elif follows(column, design["session"]):
        return
    product = table.labels("product")
    shares_labels = bool({*column.texts} & {*product.texts})
    if len(table.names("product")) == 1 and shares_labels and not column.equals(product).any():
        pair = {"kind": "pairs", "pair": [*table.names("product"), column.name]}
        answers.append(Choice("each row compares two products", pair))
    elif (
        not shares_labels
        and not names.is_liking(column.header)
        and table.options.kind in (None, "profile", "cata")
    ):
        answers.append(table.adding("they are just-about-right answers", "jar", column.name))
    raise Layout(
        f"The labels in {quote(column.name)}, such as {quote(column[column.answered.argmax()])}, "
        "describe neither the assessor nor the product. If they are scores, write them as numbers.",
        *answers,
    )


def require_one_product(table: RawTable) -> None:
    """With no column of products, ask about labels that may part the rows into several tests."""
    one_protocol = [
        c for c in table.having("protocol") if len({*map(names.protocol, c.texts)}) == 1
    ]
    for column in table.having(aside.TEXT, aside.TEST_DETAILS) + one_protocol:
        if column.numeric or not column.recurs or column.blank.any():
            continue
        in_blocks = np.count_nonzero(np.diff(column.codes)) < column.levels
        named = names.squash(column.header) in names.COMPARISON
        planned = in_blocks and names.meaning(column.header) is None
        if (named or planned) and not all(map(names.is_arrangement, column.texts)):
            raise Layout(
                f"The labels in {quote(column.name)}, such as {quote(column[0])}, part the rows, "
                "and no column names the product.",
                Choice("each is a test of its own", {"product": column.name}),
                table.adding("all the rows are one test", "ignore", column.name),
            )
