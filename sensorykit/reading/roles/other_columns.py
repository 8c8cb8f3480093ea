"""Which of the other columns hold answers. A header can set one aside; a pattern only asks."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ...description.spelling import as_keywords
from ...errors import DataError
from ...study import PROTOCOLS
from ...words import listing
from .. import names
from ..answers import choices
from ..column import Column, is_date, quote
from ..grouping import follows
from ..table import SET_ASIDE, SHEET, RawTable
from . import patterns, spread

_SPOILT_SCORE = re.compile(r"#.*[!?]|[-<>~]? ?\d.{0,24}")  # "#REF!", "5 cm"
_BAND = re.compile(r"\d\d ?(\+|(-|–|to) ?\d\d)\D*")  # "26 - 35", "65+"
_BY_HEADER = {
    **dict.fromkeys(names.ASSESSOR, "another label for the assessor"),
    **dict.fromkeys(names.PRODUCT, "another label for the product"),
    **dict.fromkeys(("replicate", "session"), "another label for the replicate"),
    **dict.fromkeys(("replicate or row number", "row number"), "row number"),
    **dict.fromkeys(("day", "date or time", "time"), "date or time"),
    **dict.fromkeys(("serving order", "rank"), "serving order"),
    **dict.fromkeys(("test details", "site"), "test details"),
    **{same: same for same in ("comments", "previous product", "blinding code")},
    "summary": "summary of other columns",
    "assessor details": "describes the assessor",
}


def answers(table: RawTable, design: patterns.DesignKeys) -> list[Column]:
    """The columns to analyse. Every other one is set aside, with its reason."""
    long = bool(table.having("scores", "attribute names"))
    if not long:
        _assign_stated(table)
    closed = bool(table.having("scores") or (table.options.attributes and not long))
    found, texts = [], []
    for column in [c for c in table.columns if c.name not in table.roles]:
        reason = _by_header(table, column, design) or _by_content(table, column)
        if reason or closed:
            table.set_aside(column, reason or ("not the scores" if long else "not chosen"))
        else:
            found.append(column)
        if reason == "text":
            texts.append(column)
    found = _without_remarks(table, found)
    several = len(found) + len(table.having("attribute")) > 1
    ranked = found or table.having("scores", "attribute") or _lone_order(table, texts, design)
    if not patterns.are_rankings(table, ranked, design["sitting"]) and several:
        patterns.check_numbers(table, found, design)
    spread.require_no_replicates(table, found)
    for column in found:
        table.roles.setdefault(column.name, "attribute")
    found = table.having("attribute", "scores")
    _require_usable(table, found)
    if not table.having("product"):
        patterns.require_one_product(table)
    if table.options.attributes:
        return found
    if table.having("product") and table.options.kind not in PROTOCOLS:
        for column in texts:
            patterns.check_labels(table, column, design)
    return sorted(found, key=lambda column: column.position)


def _lone_order(table: RawTable, texts: list[Column], design: patterns.DesignKeys) -> list[Column]:
    """A column headed Order may hold the results, unless scores in words stand beside it."""
    describe = (follows(c, design["assessor"]) or follows(c, design["product"]) for c in texts)
    return table.having("order") if all(describe) else []


def _assign_stated(table: RawTable) -> None:
    excluded = [c.name for c in table.columns if c.name in table.gone["attribute"]]
    for name in (*table.options.attributes, *table.options.keep):
        role = table.roles.setdefault(table[name].name, "attribute")
        if role != "attribute":
            raise DataError(f"The column {quote(name)} is the {role}, and cannot be an attribute.")
    for name in excluded:
        table.roles.setdefault(name, "attribute")


def _by_header(table: RawTable, column: Column, design: patterns.DesignKeys) -> str | None:
    meaning = names.meaning(column.header)
    if not column.header:
        return "row number" if column.levels == len(table) else "no header"
    if column.name == SHEET and not column.numeric:
        return "sheet"
    if meaning == "control" and column.levels == 1:
        return "name of the control"
    if meaning not in _BY_HEADER:
        return None
    if meaning.startswith("maybe") and column.numeric and not column.whole:
        return None
    if meaning in names.PRODUCT and not follows(column, design["product"]):
        return "not chosen as the product"
    if names.is_also_descriptor(column.header) and _holds_scores(table, column, design):
        table.note(f"{quote(column.name)} was analysed as scores, whatever else it can mean.")
        return None
    return _BY_HEADER[meaning]


def _holds_scores(table: RawTable, column: Column, design: patterns.DesignKeys) -> bool:
    """Whether these are numbers on the scale of the others, which the design does not settle."""
    if not column.numeric or column.levels == 1:
        return False
    highest = max(10, 1.5 * patterns.usual_top(table.free(None)))
    settled = any(follows(column, design[key]) for key in design if key != "serving position")
    return not settled and bool(np.nanmedian(column.distinct_numbers) <= highest)


def _by_content(table: RawTable, column: Column) -> str | None:
    """Text is set aside, unless it may be scores with slips, which must be an error."""
    if not column.answered.any():
        return None if column[0] in table.options.answers.values() else "empty"
    if column.numeric or choices.holds_answers(table, column):
        return None
    numbers = len(column.distinct_values)
    if not numbers and column.share(column.where(is_date)) > 0.9:
        return "date or time"
    if column.levels == 1 or (not numbers and column.answered.mean() < 0.2):
        return "text"
    if numbers >= 2 and column.levels - numbers <= 3:
        return None
    spoilt = column.where(lambda text: _SPOILT_SCORE.fullmatch(text) and not _BAND.fullmatch(text))
    return None if column.share(spoilt) >= (0.2 if numbers else 0.8) else "text"


def _without_remarks(table: RawTable, found: Sequence[Column]) -> list[Column]:
    """Among scores, a column of yes and no is a remark such as Completed."""
    words = [c for c in found if not c.numeric and choices.holds_words(c)]
    if not words or table.options.kind not in (None, "profile"):
        return list(found)
    graded = sum(c.numeric and not choices.holds_few_values(c) for c in found)
    if graded > (0 if table.options.kind else len(words)):
        for column in words:
            if not choices.says_paired(column):
                table.set_aside(column, "yes or no, among scores")
    return [column for column in found if column.name not in table.roles]


def _require_usable(table: RawTable, found: Sequence[Column]) -> None:
    if not found:
        aside = [
            f"{quote(name)} ({role.removeprefix(SET_ASIDE)})"
            for name, role in table.roles.items()
            if role.startswith(SET_ASIDE)
        ]
        seen = f" Set aside: {listing(aside, most=6)}." if aside else ""
        example = as_keywords({"answers": {"test": "A", "control": "B"}})
        remedy = f"Write scores as numbers and choices as 1 and 0, or state codes as in {example}."
        raise DataError(f"No column holds scores or answers.{seen} {remedy}")
    for header, times in Counter(column.header for column in found).items():
        if header and times > 1:
            twins = listing((c.name for c in found if c.header == header), most=4)
            raise DataError(
                f"More than one column is headed {quote(header)}: {twins}. Give each attribute "
                "its own name, and each replicate its own row."
            )


def remark(table: RawTable) -> None:
    """Say what was set aside."""
    by_reason: dict[str, list[str]] = {}
    for column in table.columns:
        if (role := table.roles[column.name]).startswith(SET_ASIDE):
            by_reason.setdefault(role.removeprefix(SET_ASIDE), []).append(table.public(column))
    if shown := [f"{listing(own, most=5)} ({reason})" for reason, own in by_reason.items()]:
        table.note(f"Set aside, and not analysed: {'; '.join(shown)}.")


def roles_so_far(table: RawTable) -> dict[str, str]:
    """The role of every column of the source, with a guess for those that were not reached."""

    def guess(column: Column) -> str:
        meaning = str(names.meaning(column.header))
        if meaning in {"assessor", "product", "replicate"} and not table.having(meaning):
            return meaning
        if reason := _BY_HEADER.get(meaning):
            return SET_ASIDE + reason
        return "attribute" if choices.could_be_answers(column) else "unknown"

    own = [c for c in table.columns if c.name not in table.made]
    roles = {column.name: table.roles.get(column.name) or guess(column) for column in own}
    return roles | dict.fromkeys(table.spread, "scores")
