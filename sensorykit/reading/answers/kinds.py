"""The kind of study: as stated, or as the file's own words give it. Bare codes are asked about."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...description import Choice, Layout, applicable
from ...kinds import KINDS, Kind, kind_named
from ...words import either, listing
from .. import aside, names
from ..column import Column, quote
from ..table import RawTable
from . import choices, consumers, difference_tests

_MEANINGS = {
    "scores": "they are scores on a scale",
    "citations": "they are check-all-that-apply (CATA) terms",
    "choices": "these are comparisons with a control",
    "right or wrong": "they are right answers in a {kind} test",
}


def kind_of(table: RawTable, columns: Sequence[Column]) -> Kind:
    options, counted = table.options, bool(table.having("trials"))
    if options.kind and kind_named(options.kind).reader:
        return kind_named(options.kind)
    stated_scores = {name.casefold() for name in table.consumer_attributes()}
    split = [c for c in _by_attribute(table, columns) if c.header.casefold() not in stated_scores]
    few = choices.coded(split)
    if options.blank is not None and any(max(c.distinct_values, default=0) > 1 for c in few):
        few = []  # intensities, of which the lowest was left empty
    paired = any(choices.says_paired(c) or choices.named_control(table, c) for c in columns)
    if not (counted or paired or options.codes or few):
        return kind_named(options.kind or "profile")
    stated = difference_tests.protocol(table, [c for c in columns if c in few] or columns)
    stated = stated or options.kind
    if stated and stated != "paired":
        return kind_named(stated)
    if choices.may_be_choices(table):
        _require_one_control(table)
    varied = [column for column in split if len(column.distinct_values) > 1]
    only_choices = counted or all(c.distinct_values <= {-1, 0, 0.5, 1} for c in varied)
    if choices.control(table) and only_choices and choices.may_be_choices(table):
        paired = True
    if {"test", "control", "tie"} & set(options.codes):
        paired = True
    if counted and any(names.has_word(c.header, names.TEST | {"chosen"}) for c in columns):
        paired = True
    if not (stated or paired):
        raise _which_kind(table, few or split)
    return kind_named("paired")


def _require_one_control(table: RawTable) -> None:
    for column in table.columns:
        varies = names.meaning(column.header) == "control" and column.levels > 1
        other_use = table.roles[column.name] in ("trials", "product", "pair", aside.AS_ASKED)
        if varies and not (other_use or choices.is_binary(column) or choices.holds_words(column)):
            pair = [*table.names("product"), column.name]
            as_pairs = Choice("each row compares two products", {"kind": "pairs", "pair": pair})
            raise Layout(
                f"The control in {quote(column.name)} changes from row to row. For comparisons "
                "with one control, keep its rows alone.",
                *([as_pairs] if len(pair) == 2 else []),
            )


def _which_kind(table: RawTable, columns: Sequence[Column]) -> Layout:
    """Every kind that the options allow, each with the usual meaning of the codes."""
    counted = bool(table.having("trials"))
    kinds = [KINDS[name] for name in applicable.possible_kinds(table.options)]
    if not table.having("product"):
        kinds = [kind for kind in kinds if kind.answers not in ("scores", "citations")] or kinds
    graded = any(column.distinct_values & {-1, 2, 3} for column in columns)
    answers = []
    for kind in (kind for kind in kinds if kind.answers in _MEANINGS):
        settings: dict[str, object] = {"kind": kind.name}
        if not counted and kind.answers != "scores":
            if coding := choices.likely_coding(table, columns, kind):
                settings["answers"] = {**table.options.answers, **coding}
            elif graded and kind.answers != "choices" and not table.options.codes:
                continue
        answers.append(Choice(_MEANINGS[kind.answers].format(kind=kind.name), settings))
    if graded and not counted and KINDS["profile"] in kinds:
        attributes = [column.header for column in columns]
        if table.having("attribute names") and columns[0].name in table.names("scores"):
            attributes = list(table.labels("attribute names").texts)
        jar = [*table.options.jar, *attributes]
        answers.append(Choice("they are just-about-right", {"kind": "profile", "jar": jar}))
        if any(column.blank.any() for column in columns) and table.options.blank is None:
            answers.append(Choice(consumers.ABSENT, {"kind": "profile", "blank": 0}))
    shown = listing((quote(column.name) for column in columns), most=3)
    held = "counts" if counted else "only a few codes, such as 0 and 1"
    return Layout(
        f"The answers in {shown} are {held}, and nothing says what they mean. State the kind of "
        f"study: {either(kind.name for kind in kinds)}.",
        *answers,
    )


def _by_attribute(table: RawTable, columns: Sequence[Column]) -> Sequence[Column]:
    """A column for each attribute, where zeros and ones share the column of scores with others."""
    attribute, scores = table.labels("attribute names"), columns[0]
    binary = np.isin(scores.distinct_numbers, (0, 1))[scores.codes]
    is_mixed = not choices.holds_few_values(scores) and not scores.mostly(~binary)
    if not table.having("attribute names") or not (is_mixed or table.consumer_attributes()):
        return columns
    return [
        replace(scores.with_codes(scores.codes[attribute.codes == k]), name=name, header=name)
        for k, name in enumerate(attribute.texts)
    ]
