"""Which of the other columns hold answers. A header can set one aside; a pattern only asks."""

import re
from collections import Counter
from collections.abc import Sequence

from ...description import Layout
from ...description.spelling import as_keywords
from ...errors import DataError
from ...messages import joined, message
from ...study import PROTOCOLS
from ...study.roles import SetAside
from ...words import listing, series
from .. import aside, names
from ..answers import choices, ranks
from ..column import NO_ANSWER, Column, is_date, quote
from ..grouping import follows
from ..table import SHEET, RawTable
from ..tolerance import most
from . import patterns, spread

_SPOILT_SCORE = re.compile(r"#.*[!?]|[-<>~]? ?\d.{0,24}")  # "#REF!", "5 cm"
_BAND = re.compile(r"\d\d ?(\+|(-|–|to) ?\d\d)\D*")  # "26 - 35", "65+"
_DESIGN = ("replicate", "session", "serving order", "rank", "previous product", "first product")
_BY_HEADER = {
    **dict.fromkeys((*names.ASSESSOR, "assessor details"), aside.ASSESSOR),
    **dict.fromkeys((*names.PRODUCT, "blinding code"), aside.PRODUCT),
    **dict.fromkeys(_DESIGN, aside.DESIGN),
    **dict.fromkeys(("test details", "site"), aside.TEST_DETAILS),
    **dict.fromkeys(("replicate or row number", "row number"), aside.ROW_NUMBER),
    **dict.fromkeys(("day", "date or time", "time"), aside.DATE),
    "comments": aside.COMMENTS,
    "summary": aside.SUMMARY,
}


def reason_for(column: Column) -> SetAside | None:
    """Why a column's header, or the lack of one, sets it aside."""
    return _BY_HEADER.get(str(names.meaning(column.header))) if column.header else aside.NO_HEADER


def answers(table: RawTable, design: patterns.DesignKeys) -> list[Column]:
    """The columns to analyse. Every other one is set aside, with its reason."""
    long = bool(table.having("scores", "attribute names"))
    if not long:
        _assign_stated(table)
    closed = bool(table.having("scores") or (table.options.attributes and not long))
    columns, texts = [], []
    for column in [c for c in table.columns if c.name not in table.roles]:
        reason = _by_header(table, column, design) or _by_content(table, column)
        if reason or closed:
            table.assign(column, reason or aside.NOT_CHOSEN)
        else:
            columns.append(column)
        if reason == aside.TEXT:
            texts.append(column)
    columns = _without_remarks(table, columns)
    patterns.require_no_coordinates(table, columns)
    several = len(columns) + len(table.having("attribute")) > 1
    ranked = columns or table.having("scores", "attribute") or _lone_order(table, texts, design)
    if not ranks.require_kind(table, ranked, design["session"]) and several:
        patterns.check_numbers(table, columns, design)
    spread.require_no_replicates(table, columns)
    for column in columns:
        table.roles.setdefault(column.name, "attribute")
    columns = table.having("attribute", "scores")
    _require_usable(table, columns)
    if not table.having("product"):
        patterns.require_one_product(table)
    if table.options.attributes:
        return columns
    if table.having("product") and table.options.kind not in PROTOCOLS:
        for column in texts:
            patterns.check_labels(table, column, design)
    return sorted(columns, key=lambda column: column.position)


def _lone_order(table: RawTable, texts: list[Column], design: patterns.DesignKeys) -> list[Column]:
    """A column headed Order may hold the results, unless scores in words stand beside it."""
    describe = (follows(c, design["assessor"]) or follows(c, design["product"]) for c in texts)
    return table.having("order") if all(describe) else []


def _assign_stated(table: RawTable) -> None:
    excluded = [c.name for c in table.columns if c.name in table.gone["attribute"]]
    for name in (*table.options.attributes, *table.options.keep, *table.consumer_attributes()):
        role = table.roles.setdefault(table[name].name, "attribute")
        if isinstance(role, SetAside):
            raise DataError(f"The column {quote(name)} cannot be both ignored and an attribute.")
        if role not in ("attribute", "listed terms"):
            raise DataError(f"The column {quote(name)} is the {role}, and cannot be an attribute.")
    for name in excluded:
        table.roles.setdefault(name, "attribute")


def _by_header(table: RawTable, column: Column, design: patterns.DesignKeys) -> SetAside | None:
    meaning = names.meaning(column.header)
    if not column.header:
        return aside.ROW_NUMBER if column.levels == len(table) else aside.NO_HEADER
    if column.name == SHEET and not column.numeric:
        return aside.DESIGN
    if meaning == "control" and column.levels == 1:
        return aside.DESIGN
    if meaning not in _BY_HEADER:
        return None
    graded = column.numeric and not column.whole
    if meaning.startswith("maybe") and graded:
        return None
    if meaning in names.PRODUCT and not follows(column, design["product"]):
        return aside.NOT_CHOSEN
    may_be_scores = names.is_also_descriptor(column.header) or (graded and meaning == "session")
    if may_be_scores and _holds_scores(table, column, design):
        text = message(
            "{column} was analysed as scores, whatever else that header can mean.",
            column=table.cited(column),
        )
        if not table.having("scores"):  # beside the one column of scores, it is set aside
            table.note(text)
        return None
    if meaning in ("time", "day") and table.options.kind not in PROTOCOLS:
        patterns.require_no_age(table, column, design)
    return _BY_HEADER[meaning]


def _holds_scores(table: RawTable, column: Column, design: patterns.DesignKeys) -> bool:
    """Whether these are numbers on the scale of the others, which the design does not settle."""
    if not column.numeric or column.levels == 1:
        return False
    settled = any(follows(column, design[key]) for key in design if key != "serving position")
    return not settled and not patterns.lies_above(column, table.free(None), patterns.SHORT_SCALE)


def _by_content(table: RawTable, column: Column) -> SetAside | None:
    """Text is set aside, unless it may be scores with slips, which must be an error."""
    if not column.answered.any():
        return None if column[0] in table.options.codes.values() else aside.EMPTY
    if column.numeric or choices.holds_answers(table, column):
        return None
    numbers = len(column.distinct_values)
    if not numbers and column.mostly(column.where(is_date)):
        return aside.DATE
    if numbers > 1 and 2 * numbers >= len({*column.texts} - NO_ANSWER):
        return None
    spoilt = column.where(lambda text: _SPOILT_SCORE.fullmatch(text) and not _BAND.fullmatch(text))
    is_spoilt = column.mostly(spoilt) if numbers else most(spoilt)
    return None if is_spoilt and column.levels > 1 else aside.TEXT


def _without_remarks(table: RawTable, columns: Sequence[Column]) -> list[Column]:
    """Among scores, a column of yes and no is a remark such as Completed."""
    words = [c for c in columns if not c.numeric and choices.holds_words(c)]
    if not words or table.options.kind not in (None, "profile"):
        return list(columns)
    graded = sum(c.numeric and not choices.holds_few_values(c) for c in columns)
    if graded > (0 if table.options.kind else len(words)):
        for column in words:
            if not choices.says_paired(column):
                table.assign(column, aside.YES_OR_NO)
    return [column for column in columns if column.name not in table.roles]


def _require_usable(table: RawTable, columns: Sequence[Column]) -> None:
    if not columns:
        unused = [
            f"{quote(name)} ({role.reason})"
            for name, role in table.roles.items()
            if isinstance(role, SetAside)
        ]
        seen = f" Set aside: {listing(unused, most=6)}." if unused else ""
        example = as_keywords({"answers": {"test": "A", "control": "B"}})
        remedy = f"Write scores as numbers and choices as 1 and 0, or state codes as in {example}."
        raise Layout(f"No column holds scores or answers.{seen} {remedy}")
    for header, times in Counter(column.header for column in columns).items():
        if header and times > 1:
            twins = listing((c.name for c in columns if c.header == header), most=4)
            raise DataError(
                f"More than one column is headed {quote(header)}: {twins}. Give each attribute "
                "its own name, and each replicate its own row."
            )


def remark(table: RawTable) -> None:
    """Say what was set aside."""
    by_reason: dict[str, list[str]] = {}
    for column in table.columns:
        if isinstance(role := table.roles[column.name], SetAside):
            by_reason.setdefault(role.reason, []).append(table.cited(column))
    groups = [
        joined([listing(columns, most=5), " (", reason, ")"], "")
        for reason, columns in by_reason.items()
    ]
    if groups:
        table.note(message("Set aside, and not analysed: {columns}.", columns=series(groups)))


def names_of_people(table: RawTable) -> tuple[str, ...]:
    """The texts that may name an assessor and are not their label, such as a name beside an ID."""
    assessor, texts = table.labels("assessor"), []
    for column in table.columns:
        if not isinstance(table.roles[column.name], SetAside):
            continue
        is_unknown = column.header and names.meaning(column.header) is None
        if is_unknown and "assessor" in spread.parts(table.options):
            texts.append(column.header)  # somebody who was absent
        is_headed = bool(names.hints(column.header) & set(names.ASSESSOR))
        is_personal = is_headed or column.levels == assessor.levels > 2
        if is_personal and not column.numeric and follows(column, assessor.codes):
            texts += [text for text in column.texts if text.casefold() not in NO_ANSWER]
    return tuple(dict.fromkeys(texts))


def roles_so_far(table: RawTable) -> dict[str, str]:
    """The role of every column of the source, with a guess for those that were not reached."""

    def guess(column: Column) -> str:
        meaning = str(names.meaning(column.header))
        if meaning in {"assessor", "product", "replicate"} and not table.having(meaning):
            return meaning
        if reason := _BY_HEADER.get(meaning):
            return reason
        return "attribute" if choices.could_be_answers(column) else "unknown"

    in_source = [c for c in table.columns if c.name not in table.made]
    roles = {column.name: table.roles.get(column.name) or guess(column) for column in in_source}
    return roles | dict.fromkeys(table.spread, "scores")
