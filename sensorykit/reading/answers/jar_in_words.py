"""Just-about-right (JAR) answers in words, as numbers around 0."""

import re
from collections.abc import Sequence

import numpy as np

from ...common.arrays import Mask
from ...description import Choice, Question
from ...messages import message
from ...words import listing, squash
from .. import jar_words, names
from ..column import NO_ANSWER, Column, as_number, is_number, quote
from ..table import RawTable

_WORDS_AFTER = re.compile(r"^([-+−]?\d+) \D+$")


def is_stated(table: RawTable, attribute: str) -> bool:
    return attribute.casefold() in {name.casefold() for name in table.options.jar}


def codes_for(table: RawTable, answer: str) -> list[str]:
    """The codes that `answers` gives for too_little, just_right or too_much."""
    return [
        code.strip() for code in table.options.answers.get(answer, "").split(",") if code.strip()
    ]


def _is_middle(table: RawTable, text: str) -> bool:
    codes = [squash(code) for code in codes_for(table, "just_right") if not is_number(code)]
    return squash(text) in codes or jar_words.is_middle(text)


def number_words(table: RawTable) -> None:
    """Turn the words of the stated columns into numbers around 0. Ask about other such columns."""
    unstated = []
    for name, column, rows in table.attributes(lambda c: _has_words(table, c)):
        answers = column.with_codes(column.codes[rows])
        if is_stated(table, name):
            _number(table, name, column, rows)
        elif _is_worded(table, answers) and not _is_excused(table, name):
            unstated.append(name)
    if unstated:
        shown = listing(map(quote, unstated), most=8)
        if table.having("scores") or table.options.attributes:
            raise Question(
                f"The answers for {shown} are just-about-right.", as_jar(table, unstated)
            )
        raise Question(
            f"The answers in {shown} are worded as just-about-right.",
            as_jar(table, unstated),
            table.adding("they are not needed", "ignore", *unstated),
        )


def _has_words(table: RawTable, column: Column) -> bool:
    if is_stated(table, column.header) and not column.numeric:
        return True
    return any(_is_middle(table, text) or jar_words.side(text) for text in column.words)


def _is_worded(table: RawTable, column: Column) -> bool:
    """Whether most answers are the words of a JAR scale, or numbers with such words."""
    middle = column.where(lambda text: _is_middle(table, text))
    worded = middle | column.where(jar_words.side) | ~np.isnan(column.numbers)
    return column.mostly(worded) and bool(middle.any())


def _is_excused(table: RawTable, name: str) -> bool:
    options = table.options
    is_unchosen = bool(options.attributes) and name not in options.attributes
    return is_unchosen or name in table.gone["attribute"]


def as_jar(table: RawTable, attributes: Sequence[str]) -> Choice:
    return table.adding("they are just-about-right (JAR) answers", "jar", *attributes)


def _number(table: RawTable, name: str, column: Column, rows: Mask) -> None:
    skipped = NO_ANSWER | {code.casefold() for code in table.options.missing}
    texts = [t for t in np.unique(column.at(np.flatnonzero(rows))) if t.casefold() not in skipped]
    texts = [text for text in texts if not names.says_no_answer(text)]
    # Among these answers a number may have any words after it, as in "5 trop".
    bare = {text: _WORDS_AFTER.sub(r"\1", text) for text in texts}
    if all(map(is_number, bare.values())):
        table.reword(column, rows, bare)
        if middles := [text for text in texts if _is_middle(table, text)]:
            table.middles[name] = as_number(bare[middles[0]])
        return
    sides = [text for text in texts if not _is_middle(table, text)]
    stated_sides = {-1: codes_for(table, "too_little"), 1: codes_for(table, "too_much")}
    steps = jar_words.steps(name, sides, stated_sides)
    steps |= {text: 0 for text in texts if text not in sides}
    if unknown := [text for text in texts if text not in steps]:
        _ask_side(table, column, rows, unknown)
    table.reword(column, rows, {text: str(step) for text, step in steps.items()})
    table.middles[name] = 0
    if all(jar_words.side(text) == "too" for text in sides) and sides:
        high = max(sides, key=steps.__getitem__)
        if steps[high] > 0 and not high.casefold().endswith("much"):
            text = message(
                "For {attribute}, an answer such as {answer} counts as too much.",
                attribute=name,
                answer=quote(high),
            )
            table.note(text)


def _ask_side(table: RawTable, column: Column, rows: Mask, unknown: Sequence[str]) -> None:
    def choice(meaning: str, answer: str) -> Choice:
        codes = ", ".join([*codes_for(table, answer), unknown[0]])
        return Choice(meaning, {"answers": {**table.options.answers, answer: codes}})

    table.refuse(
        column,
        rows & column.where(unknown[0].__eq__),
        "has no known place on the just-about-right scale.",
        choice("it means too little", "too_little"),
        choice("it means just right", "just_right"),
        choice("it means too much", "too_much"),
        table.adding("it means no answer", "missing", unknown[0]),
    )
