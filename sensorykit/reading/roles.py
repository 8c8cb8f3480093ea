"""Which of the other columns are attributes, and why the rest are not."""

import re
from collections.abc import Sequence

from ..errors import DataError
from ..words import listing
from . import choices, names
from .cells import Column
from .judge import BY_HEADER, Judge
from .options import Options, option, quote
from .patterns import balanced, groups
from .replicates import Keys
from .table import SET_ASIDE, Table


def find_long(table: Table, options: Options) -> Column | None:
    """In the long layout, give the column of attribute names and that of scores their roles."""
    labels = [c for c in table.free("attribute names") if not c.blank.all()]
    labels = labels or [c for c in table.free() if _names_attributes(table, c)]
    if not labels:
        return None
    label = min(
        labels, key=lambda c: (c.levels == 1, c.numeric, names.squash(c.header) == "question")
    )
    named = table.free("scores")
    unknown = [c for c in table.free(None) if c.header and (c.numeric or choices.holds_words(c))]
    if (label.levels == 1 or label.numeric) and len(named + unknown) > 1:
        return None
    if label.numeric and not named:
        return None
    if not choices.trials_column(table, options):
        scores = [c for c in named if c.numeric] or named or unknown or table.free(None)
        if len(scores) != 1:
            raise DataError(
                f"The column {quote(label.name)} names attributes, so one column must hold the "
                f"scores; found {listing((quote(c.name) for c in scores), most=5) or 'none'}. Give "
                "each score a row of its own, in one column headed Score."
            )
        table.assign(scores[0], "scores")
    table.assign(label, "attribute names")
    return label


def _names_attributes(table: Table, column: Column) -> bool:
    """A header such as "Sensory attribute", or R's "name" beside "value"."""
    hinted = "attribute names" in names.hints(column.header)
    if not (hinted or (column.header in {"name", "key"} and table.free("scores"))):
        return False
    cell = groups(*table.codes("assessor", "product"))
    numbers = [c for c in table.free(None, "scores") if c.numeric]
    return not column.numeric and len(numbers) == 1 and balanced(column, cell)


def find_answers(table: Table, options: Options, keys: Keys) -> list[Column]:
    """The columns to analyse. Every other column is set aside with its reason."""
    if options.attributes and not keys.attribute:
        for name in options.attributes:
            if table.roles.setdefault(table[name].name, "attribute") != "attribute":
                raise DataError(
                    f"The column {quote(name)} is the {table.roles[table[name].name]}, and cannot "
                    "be an attribute too. Leave it out of the attributes."
                )
    settled = bool(table.having("attribute", "scores"))
    judge = Judge(table, options, keys)
    reasons = {column: judge.by_header(column) for column in table.free()}
    unknown = [column for column, reason in reasons.items() if not reason]
    by_pattern = {column: judge.by_pattern(column) for column in unknown}
    # Several columns of ranks are a ranking test, and a study needs something to analyse.
    ranks = [column for column in unknown if by_pattern[column] == "serving order"]
    if not settled and (len(ranks) > 2 or len(ranks) == len(unknown)):
        by_pattern.update(dict.fromkeys(ranks))
    if not settled and all(by_pattern.values()):
        by_pattern = {c: None if c.numeric and not c.whole else r for c, r in by_pattern.items()}
    for column in reasons:
        reason = reasons[column] or by_pattern[column] or judge.by_content(column)
        if reason or settled:
            table.set_aside(
                column, reason or ("not the scores" if keys.attribute else "not chosen")
            )
        else:
            table.assign(column, "attribute")
    _set_aside_lone_words(table, options)
    answers = table.having("attribute", "scores")
    _require_usable(table, answers)
    return answers


def _set_aside_lone_words(table: Table, options: Options) -> None:
    """In a profile, a column of yes and no is a remark such as Completed, and not a score."""
    found = table.having("attribute")
    if options.attributes or options.paired:
        return
    graded = [c for c in found if c.numeric and not choices.holds_two_answers(c)]
    words = [c for c in found if not c.numeric and choices.holds_words(c)]
    if len(graded) >= len(words) and not any(choices.nearly_binary(c.numbers) for c in graded):
        for column in words:
            table.set_aside(column, "yes or no, among scores")


def _require_usable(table: Table, answers: Sequence[Column]) -> None:
    if not answers:
        aside = [
            f"{quote(name)} ({role.removeprefix(SET_ASIDE)})"
            for name, role in table.roles.items()
            if role.startswith(SET_ASIDE)
        ]
        seen = f" Set aside: {listing(aside, most=6)}." if aside else ""
        raise DataError(
            f"No column holds scores or paired answers.{seen} Write scores as numbers, or name "
            f"their columns with {option('attributes', 'NAME')}."
        )
    for column in answers:
        twins = [c.name for c in answers if column.header and c.header == column.header]
        if len(twins) > 1:
            raise DataError(
                f"More than one column is headed {quote(column.header)}: {listing(twins, most=4)}. "
                "Give each attribute its own name, and each replicate its own row."
            )


def remark(table: Table) -> None:
    """Say what was set aside, and point out attributes that may not be what they seem."""
    by_reason: dict[str, list[Column]] = {}
    for column in table.columns:
        if table.roles[column.name].startswith(SET_ASIDE):
            by_reason.setdefault(table.roles[column.name].removeprefix(SET_ASIDE), []).append(
                column
            )
    shown = [
        listing(map(table.public, columns), most=5)
        + f" ({reason})" * ([c.name.casefold() for c in columns] != [reason])
        for reason, columns in by_reason.items()
    ]
    if shown:
        several = any(len(columns) > 1 for columns in by_reason.values())
        table.note(
            f"Set aside, and not analysed: {'; '.join(shown) if several else listing(shown)}."
        )
    kept = [c for c in table.having("attribute") if names.meaning(c.header) in BY_HEADER]
    if kept:
        shown = [quote(column.name) for column in kept]
        table.note(f"Analysed as scores, though the header could mean otherwise: {listing(shown)}.")
    numbered = r"(?<![a-z])(rep|replicate|session)[ _.]?\d"
    found = [c.name for c in table.having("attribute") if re.search(numbered, c.name, re.I)]
    if len(found) > 1:
        table.note(
            f"Columns such as {quote(found[0])} were read as separate attributes. To analyse "
            "them as replicates, give each replicate its own row.",
            warning=True,
        )


def so_far(table: Table) -> dict[str, str]:
    """Every column's role, with a guess for those that reading did not reach."""

    def guess(column: Column) -> str:
        meaning = str(names.meaning(column.header))
        if meaning in {"assessor", "product", "replicate"} and not table.having(meaning):
            return meaning
        if reason := BY_HEADER.get(meaning):
            return SET_ASIDE + reason
        return "attribute" if column.numeric or choices.holds_words(column) else "unknown"

    return {column.name: table.roles.get(column.name) or guess(column) for column in table.columns}
