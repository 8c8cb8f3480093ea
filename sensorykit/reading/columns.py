"""Which of the other columns hold answers. A header can set one aside; a pattern only asks."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ..description import Choice, Question
from ..description.spelling import as_keywords
from ..errors import DataError, require_choice
from ..study import limits
from ..study.notes import Note
from ..words import listing
from . import choices, counts, names, rows, spread
from .cells import Codes, Column, Mask, is_date, quote
from .grouping import balanced, counts_through, depth, distinct, follows, groups, settled
from .sheets import SHEET
from .table import SET_ASIDE, Table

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


def attribute_names(table: Table) -> Column | None:
    """In the long layout, each row's attribute, once the rows to analyse are all that is left."""
    if not table.having("attribute names") and not _find_names(table):
        return None
    if not table.having("scores") and not counts.found(table):
        _find_scores(table)
    column = rows.complete(table, table.having("attribute names")[0], "attribute")
    if wanted := [name for name in table.options.attributes if name not in table.spread]:
        for name in wanted:
            require_choice(name, list(column.texts), "attribute")
        table.leave_out(column.where(lambda text: text not in wanted), "other attributes")
    else:
        others = column.where(names.is_bookkeeping) | _open_questions(table, column)
        found = column.texts[np.unique(column.codes[others])]
        shown = ("another" if table.mentions_someone(text) else quote(text) for text in found)
        table.leave_out(others, f"no scores, but answers to {listing(shown, most=5)}")
    column = table[column.name]
    limits.require_attributes(column.levels)
    limits.require_scores(distinct(*table.codes("assessor", "product")) * column.levels)
    return column


def _find_names(table: Table) -> bool:
    """A header such as Attribute or "Sensory attribute", or R's "name" beside "value"."""
    numbers = [c for c in table.free(None, "scores") if c.numeric or choices.holds_words(c)]
    numbers = [column for column in numbers if column.header]
    found = [c for c in table.free("attribute names") if not c.blank.all()]
    if not found and (len(numbers) == 1 or table.having("scores")):
        found = [
            column
            for column in table.free()
            if "attribute names" in names.hints(column.header) or column.header in {"name", "key"}
            if not column.numeric and balanced(column, groups(*table.codes("assessor", "product")))
        ]
    for column in sorted(found, key=lambda c: (c.levels == 1, c.numeric, c.header == "Question")):
        alone = len(numbers) + len(table.having("scores")) == 1
        if (column.levels == 1 or column.numeric) and not alone:
            break
        table.assign(column, "attribute names")
        return True
    return False


def _find_scores(table: Table) -> None:
    named = table.free("scores")
    unknown = [c for c in table.free(None) if c.header and (c.numeric or choices.holds_words(c))]
    found = [c for c in named if c.numeric] or named or unknown or table.free(None)
    if len(found) != 1:
        raise DataError(
            f"The column {quote(table.having('attribute names')[0].name)} names attributes, so "
            f"one column must hold the scores; found "
            f"{listing((quote(c.name) for c in found), most=5) or 'none'}. Head that one Score."
        )
    table.assign(found[0], "scores")


def _open_questions(table: Table, attribute: Column) -> Mask:
    """Among scores on a scale, the rows of questions that are only ever answered in words."""
    found = np.zeros(len(table), dtype=bool)
    for answers in table.having("scores"):
        if answers.numeric and np.isfinite(answers.distinct_numbers).sum() > 3:
            digits = answers.where(lambda text: any(map(str.isdigit, text)))
            scored = np.bincount(attribute.codes, digits)
            answered = np.bincount(attribute.codes, answers.answered)
            found |= (scored < 0.1 * answered)[attribute.codes]
    return found


def answers(table: Table, design: Mapping[str, Codes], product: Column) -> list[Column]:
    """The columns to analyse. Every other one is set aside, with its reason.

    `design` groups the rows by assessor, product, replicate, sitting and serving order.
    """
    long = bool(table.having("scores", "attribute names"))
    for name in () if long else table.options.attributes + table.options.keep:
        if table.roles.setdefault(table[name].name, "attribute") != "attribute":
            raise DataError(
                f"The column {quote(name)} is the {table.roles[table[name].name]}, and cannot be "
                "an attribute too."
            )
    closed = bool(table.having("scores") or (table.options.attributes and not long))
    found = []
    for column in [c for c in table.columns if c.name not in table.roles]:
        reason = _by_header(table, column, design) or _by_content(table, column, product)
        if reason or closed:
            table.set_aside(column, reason or ("not the scores" if long else "not chosen"))
        else:
            found.append(column)
    found = _without_remarks(table, found)
    if not _are_rankings(table, found, design["sitting"]):
        found = [c for c in found if not _is_design(table, c, found, design)]
    spread.require_no_replicates(table, found)
    for column in found:
        table.assign(column, "attribute")
    found = table.having("attribute", "scores")
    if not table.options.attributes:
        found.sort(key=lambda column: column.position)
    _require_usable(table, found)
    return found


def _by_header(table: Table, column: Column, design: Mapping[str, Codes]) -> str | None:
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
    if names.squash(column.header) in names.ALSO_DESCRIPTORS and column.levels > 1:
        planned = any(follows(column, design[key]) for key in design if key != "serving position")
        if column.numeric and not planned and not _is_above(column, table.free(None), 10):
            table.note(f"{quote(column.name)} was analysed as scores, whatever else it can mean.")
            return None
    if meaning in names.PRODUCT and column.numeric and not follows(column, design["product"]):
        if counts_through(column, design["sitting"]) and not table.having("order"):
            advice = f"If it is the serving order, give {as_keywords({'order': column.name})}."
            text = f"{table.public(column)} could be the serving order, which was not analysed."
            table.notes.append(Note(text, advice=advice))
        return "a number for the sample"
    return _BY_HEADER[meaning]


def _by_content(table: Table, column: Column, product: Column) -> str | None:
    """Text is set aside, unless it may be scores with slips, which must be an error."""
    if not column.answered.any():
        return None if "" in table.options.answers.values() else "empty"
    if column.numeric or choices.holds_answers(table, column, product):
        return None
    codes = {code.casefold() for code in table.options.missing}
    if column.share(column.where(lambda text: text.casefold() in codes)) > 0.5:
        return None
    numbers = column.share(~np.isnan(column.numbers))
    if not numbers and column.share(column.where(is_date)) > 0.9:
        return "date or time"
    if not numbers and column.answered.mean() < 0.2:
        return "text"
    words = np.isnan(column.distinct_numbers).sum()
    if words <= 3 and column.levels - words >= 2:
        return None
    # A band such as "26 - 35" is text, and "5 cm" is a score with a slip.
    near = column.where(lambda text: re.fullmatch(r"#.*[!?]|[-<>~]? ?\d.{0,24}", text))
    near &= ~column.where(lambda text: re.fullmatch(r"\d\d ?(\+|(-|–|to) ?\d\d)\D*", text))
    return None if column.levels > 1 and column.share(near) >= (0.2 if numbers else 0.8) else "text"


def _without_remarks(table: Table, found: Sequence[Column]) -> list[Column]:
    """Among scores, a column of yes and no is a remark such as Completed."""
    words = [c for c in found if not c.numeric and choices.holds_words(c)]
    graded = [c for c in found if c.numeric and not choices.holds_few_values(c)]
    outnumbered = len(graded) > len(words) or table.options.kind == "profile"
    if not graded or not outnumbered or table.options.kind not in (None, "profile"):
        return list(found)
    remarks = [column for column in words if not choices.says_paired(column)]
    for column in remarks:
        table.set_aside(column, "yes or no, among scores")
    return [column for column in found if column not in remarks]


def _are_rankings(table: Table, found: Sequence[Column], sitting: Codes) -> bool:
    """Whether each assessor put the products in order. That is refused unless `kind` is given."""
    found = found or table.having("scores", "attribute", "order")
    if table.having("attribute names"):
        sitting = groups(sitting, *table.codes("attribute names"))
    sizes = np.bincount(sitting)
    if not found or np.median(sizes) < 3 or len(sizes) * len(found) < 4:
        return False
    for column in found:
        # Ranks that are tied share their places, so the sum stays that of 1, 2, 3 ...
        full = np.bincount(sitting, column.numbers) == sizes * (sizes + 1) / 2
        within = (column.numbers >= 1) & (column.numbers <= sizes[sitting])
        if full.mean() < 0.8 or within.mean() < 0.9:
            return False
    if table.options.kind is None:
        stated = {"keep": found[0].name} if table.roles.get(found[0].name) == "order" else {}
        raise Question(
            f"Every assessor's values in {listing((quote(c.name) for c in found), most=3)} are a "
            "ranking of the products, and sensorykit does not analyse ranks. As scores, the "
            "product ranked first would come out lowest.",
            Choice("they are scores after all, high for strong", {"kind": "profile", **stated}),
        )
    return True


def _is_design(
    table: Table, column: Column, found: Sequence[Column], design: Mapping[str, Codes]
) -> bool:
    """Ask about numbers that the design accounts for, unless they stand among the labels."""
    if len(found) + len(table.having("attribute")) < 2 or not column.numeric or column.levels == 1:
        return False
    by = next((key for key, codes in design.items() if settled(column, codes)), None)
    is_order = counts_through(column, design["sitting"])
    numbered = column.whole and column.levels == len(table) >= 24
    far = _is_above(column, found, 100)
    if not (by or is_order or far or (numbered and np.ptp(column.numbers) < 1.5 * len(table))):
        return False
    last_key = max(key.position for key in table.having("assessor", "product"))
    leading = column.position < last_key < found[-1].position
    if leading and (numbered or (by and not is_order)):
        table.set_aside(column, f"describes the {by}" if by else "row number")
        return True
    answers = [
        table.adding("it is no attribute", "ignore", column.name),
        table.adding("it holds scores", "keep", column.name),
    ]
    commonest = pd.crosstab(design["product"], column.codes).max(axis=1).sum() / len(table)
    if commonest > 0.7 and column is not found[0] and all(other.whole for other in found):
        answers.reverse()  # a panel can agree closely on whole numbers
    elif is_order and column.levels <= depth(design["sitting"]) and not table.having("order"):
        answers.insert(0, Choice("it is the serving order", {"order": column.name}))
        answers.append(Choice("it is the product", {"product": column.name}))
    if by:
        sign = f"has one value for each {by}, as a part of the design would"
    elif is_order:
        sign = "never has a number twice in a sitting, like a serving order"
    else:
        sign = "lies far above the other scores" if far else "numbers the rows"
    raise Question(f"The column {quote(column.name)} {sign}.", *answers)


def _is_above(column: Column, others: Sequence[Column], least: float) -> bool:
    """Whether most of its different values are beyond `least`, and beyond the others' scale."""
    middle = np.nanmedian(column.distinct_numbers)
    if middle <= least:
        return False
    tops = [np.nanmax(c.distinct_numbers) for c in others if c.numeric and c is not column]
    return bool(tops and middle > 1.5 * np.median(tops))


def _require_usable(table: Table, found: Sequence[Column]) -> None:
    if not found:
        aside = [
            f"{quote(name)} ({role.removeprefix(SET_ASIDE)})"
            for name, role in table.roles.items()
            if role.startswith(SET_ASIDE)
        ]
        seen = f" Set aside: {listing(aside, most=6)}." if aside else ""
        raise DataError(f"No column holds scores or answers.{seen} Write scores as numbers.")
    headers = [column.header for column in found]
    for header in headers:
        if header and headers.count(header) > 1:
            twins = listing((c.name for c in found if c.header == header), most=4)
            raise DataError(
                f"More than one column is headed {quote(header)}: {twins}. Give each attribute "
                "its own name, and each replicate its own row."
            )


def remark(table: Table) -> None:
    """Say what was set aside."""
    by_reason: dict[str, list[str]] = {}
    for column in table.columns:
        if (role := table.roles[column.name]).startswith(SET_ASIDE):
            by_reason.setdefault(role.removeprefix(SET_ASIDE), []).append(table.public(column))
    if shown := [f"{listing(own, most=5)} ({reason})" for reason, own in by_reason.items()]:
        table.note(f"Set aside, and not analysed: {'; '.join(shown)}.")


def roles_so_far(table: Table) -> dict[str, str]:
    """The role of every column of the source, with a guess for those that were not reached."""

    def guess(column: Column) -> str:
        meaning = str(names.meaning(column.header))
        if meaning in {"assessor", "product", "replicate"} and not table.having(meaning):
            return meaning
        if reason := _BY_HEADER.get(meaning):
            return SET_ASIDE + reason
        return "attribute" if column.numeric or choices.holds_words(column) else "unknown"

    made = {c.name for c in table.columns if table.spread and c.name.endswith("in the headers")}
    made |= {"Score"} if table.spread else set()
    roles = {
        c.name: table.roles.get(c.name) or guess(c) for c in table.columns if c.name not in made
    }
    return roles | dict.fromkeys(table.spread, "scores")
