"""The kind of study: as stated, or as the file's own words give it. Bare codes are asked about."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...description import Choice, Question
from ...errors import DataError
from ...kinds import KINDS
from ...study import PROTOCOLS
from ...words import listing
from .. import names
from ..column import Column, quote
from ..grouping import repeats
from ..table import RawTable
from . import choices, difference_tests


def kind_of(table: RawTable, columns: Sequence[Column]) -> str:
    options, counted = table.options, bool(table.having("trials"))
    split = _by_attribute(table, columns)
    few = choices.coded(split)
    paired = any(choices.says_paired(c) or choices.named_control(table, c) for c in columns)
    if not (counted or paired or options.answers or few):
        return options.kind or "profile"
    stated = (
        difference_tests.protocol(table, [c for c in columns if c in few] or columns)
        or options.kind
    )
    if stated and stated != "paired":
        return stated
    _require_one_control(table)
    scaled = not counted and _likelier_scores(few, split)
    if (choices.control(table) and not scaled) or {"test", "control", "tie"} & set(options.answers):
        paired = True
    if counted and any(names.has_word(c.header, names.TEST | {"chosen"}) for c in columns):
        paired = True
    if not (stated or paired):
        raise _which_kind(table, few or split, scaled)
    return "paired"


def _likelier_scores(few: Sequence[Column], columns: Sequence[Column]) -> bool:
    """Whether the codes look more like steps of a scale than like choices beside a sureness."""
    longer = [c for c in columns if c not in few and len(c.distinct_values) > 1]
    described = names.are_descriptors(column.header for column in longer)
    if not few or not all(column.numeric for column in few):
        return described and len(longer) >= len(few)
    if all(column.distinct_values.isdisjoint({-1, 2, 3}) for column in few):
        faint = any(column.share(column.numbers == 0) >= 0.5 for column in longer)
        return faint or sum(described or 0 in c.distinct_values for c in longer) >= len(few) / 2
    return described or len(longer) > 1 or choices.at_foot(few) >= (2 / 3 if longer else 0.8)


def _require_one_control(table: RawTable) -> None:
    for column in table.columns:
        varies = names.meaning(column.header) == "control" and column.levels > 1
        other_use = table.roles[column.name] in ("trials", "product", "set aside: as asked")
        if varies and not (other_use or choices.is_binary(column) or choices.holds_words(column)):
            raise DataError(
                f"The control in {quote(column.name)} changes from row to row. sensorykit "
                "compares every product with one control: keep the rows of one."
            )


def _which_kind(table: RawTable, columns: Sequence[Column], scaled: bool) -> Question:
    counted = table.having("trials")

    def choice(kind: str, meaning: str) -> Choice:
        coding = {} if counted else choices.likely_coding(table, columns, kind)
        return Choice(meaning, {"kind": kind, "answers": coding} if coding else {"kind": kind})

    paired = choice("paired", "these are comparisons with a control")
    ticks = choice("cata", "they are ticks, in check-all-that-apply")
    tests = [choice(test, f"they are right answers in a {test} test") for test in PROTOCOLS]
    marks = names.RIGHT | names.WRONG
    attributes = max(len(columns), table.labels("attribute names").levels)
    if any(names.has_word(c.header, marks) or choices.among(c, marks).any() for c in columns):
        answers = [*tests, paired, ticks]
    elif attributes >= 6 and not repeats(table.group("assessor", "product", "attribute names")):
        answers = [ticks, paired, *tests]
    else:
        answers = [paired, ticks, *tests]
    scores = Choice("they are scores on a scale", {"kind": "profile"})
    answers.insert(0 if scaled else len(answers), scores)
    shown = listing((quote(column.name) for column in columns), most=3)
    held = "counts" if counted else "only a few codes, such as 0 and 1"
    return Question(
        f"The answers in {shown} are {held}, and nothing says what they mean. State the kind of "
        f"study: {listing(KINDS).replace(' and ', ' or ')}.",
        *answers,
    )


def _by_attribute(table: RawTable, columns: Sequence[Column]) -> Sequence[Column]:
    """A column for each attribute, where zeros and ones share the column of scores with others."""
    attribute, scores = table.labels("attribute names"), columns[0]
    if attribute.levels == 1 or choices.holds_few_values(scores):
        return columns
    if scores.share(np.isin(scores.distinct_numbers, (0, 1))[scores.codes]) < 0.5:
        return columns
    return [
        replace(scores.with_codes(scores.codes[attribute.codes == k]), name=name, header=name)
        for k, name in enumerate(attribute.texts)
    ]
