"""The kind of study: as stated, or as the file's own words give it. Bare codes are asked about."""

from collections.abc import Sequence

from ..description import KINDS, Choice, Question
from ..errors import DataError
from ..study import PROTOCOLS
from ..words import listing
from . import choices, differences, names
from .cells import Column, quote
from .table import Table


def kind_of(table: Table, columns: Sequence[Column]) -> str:
    options, counted = table.options, bool(table.having("trials"))
    # A column of zeros fits any kind, and one of ones may be ticks.
    telling = [c for c in columns if c.answered.any() and c.distinct_values != {0}]
    telling = [c for c in telling if c.levels > 1 or c.distinct_values <= {1}]
    few = [column for column in telling if choices.holds_few_values(column)]
    paired = any(choices.says_paired(c) or choices.named_control(table, c) for c in columns)
    if not (counted or paired or options.answers or len(few) >= len(telling) / 2):
        return options.kind or "profile"
    stated = differences.protocol(table, few or columns) or options.kind
    if stated and stated != "paired":
        return stated
    _require_one_control(table)
    if choices.control(table) or {"test", "control", "tie"} & set(options.answers):
        paired = True
    if counted and any(names.has_word(c.header, names.TEST | {"chosen"}) for c in columns):
        paired = True
    if not (stated or paired):
        raise _which_kind(table, few or columns)
    return "paired"


def _require_one_control(table: Table) -> None:
    for column in table.columns:
        varies = names.meaning(column.header) == "control" and column.levels > 1
        other_use = table.roles[column.name] in ("trials", "product", "set aside: as asked")
        if varies and not (other_use or choices.is_binary(column) or choices.holds_words(column)):
            raise DataError(
                f"The control in {quote(column.name)} changes from row to row. sensorykit "
                "compares every product with one control: keep the rows of one."
            )


def _which_kind(table: Table, columns: Sequence[Column]) -> Question:
    counted = table.having("trials")

    def choice(kind: str, meaning: str) -> Choice:
        coding = {} if counted else choices.likely_coding(table, columns, kind)
        return Choice(meaning, {"kind": kind, "answers": coding} if coding else {"kind": kind})

    paired = choice("paired", "these are comparisons with a control")
    ticks = choice("cata", "they are ticks, in check-all-that-apply")
    tests = [choice(test, f"they are right answers in a {test} test") for test in PROTOCOLS]
    marks = names.RIGHT | names.WRONG
    if any(names.has_word(c.header, marks) or choices.among(c, marks).any() for c in columns):
        answers = [*tests, paired, ticks]
    elif len(columns) >= 6 and not table.having("replicate", "session"):
        answers = [ticks, paired, *tests]
    else:
        answers = [paired, ticks, *tests]
    shown = listing((quote(column.name) for column in columns), most=3)
    held = "counts" if counted else "only a few codes, such as 0 and 1"
    return Question(
        f"The answers in {shown} are {held}, and nothing says what they mean. State the kind of "
        f"study: {listing(KINDS).replace(' and ', ' or ')}.",
        *answers,
        Choice("they are scores on a scale", {"kind": "profile"}),
    )
