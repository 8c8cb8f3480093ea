"""From the text of a score to its number."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...common.arrays import Array, Mask
from ...description import Choice
from ...messages import message, plural
from ...words import listing
from .. import names
from ..column import Column, as_number, is_date, is_formula_error, is_number, quote
from ..table import RawTable

_THOUSANDS = {mark: re.compile(rf"[-+−]?[1-9]\d{{0,2}}[{mark}]\d{{3}}") for mark in ".,"}


def without_codes(table: RawTable, columns: Sequence[Column]) -> list[Column]:
    """The columns with NA for the user's codes of a missing score, and for "0 - N/A"."""
    texts = {code.casefold() for code in table.options.missing}
    numbers = [as_number(code) for code in table.options.missing]
    cleared, cells, codes = [], 0, set[str]()
    for column in columns:
        coded = np.isin(column.distinct_numbers, numbers) | _in_words(column)
        if texts:
            coded |= [text.casefold() in texts for text in column.texts]
        if coded.any():
            cells += int((coded[column.codes] & column.answered).sum())
            codes.update(column.texts[coded])
            column = column.with_texts(np.where(coded, "NA", column.texts), column.codes)
        cleared.append(column)
    if cells:
        text = plural(
            "{n} cell with the code {codes} was counted as missing.",
            "{n} cells with the code {codes} were counted as missing.",
            cells,
            codes=listing(map(quote, sorted(codes)), most=6),
        )
        table.note(text)
    return cleared


def _in_words(column: Column) -> Mask:
    """Which of the distinct texts are a number whose words say that there is no answer."""
    codes = {text for text in column.words if is_number(text) and names.says_no_answer(text)}
    return pd.Index(column.texts).isin(codes) if codes else np.zeros(column.levels, dtype=bool)


def numbers(table: RawTable, columns: Sequence[Column]) -> Array:
    """Rows × columns of numbers. Text that is neither a number nor missing is an error."""
    grouping = _grouping_mark(table, columns)
    values = np.empty((len(table), len(columns)))
    for k, column in enumerate(columns):
        values[:, k] = column.numbers
        if grouping:
            marked = column.where(lambda text: grouping in text) & ~np.isnan(values[:, k])
            thousands = column.where(_THOUSANDS[grouping].fullmatch)
            problem = f"does not have the decimal mark {table.options.decimal!r}. Correct the cell."
            table.refuse(column, marked & ~thousands, problem)
            values[thousands, k] = np.round(1000 * values[thousands, k])
        wrong = column.answered & ~(np.abs(values[:, k]) < 1e100)
        if wrong.any():
            text = column[wrong.argmax()]
            choices = [table.adding("it means no score", "missing", text)]
            if table.roles[column.name] == "attribute":
                choices.append(table.adding("the column is no attribute", "ignore", column.name))
            table.refuse(column, wrong, _why_not(text), *choices)
    return values


def _why_not(text: str) -> str:
    if is_formula_error(text):
        return "is a formula's error, and not a score. Repair the formula."
    if is_date(text):
        return (
            "is a date or a time, and not a score. A spreadsheet can turn a score such as 4.5 "
            "into a date: format the column as numbers and enter those scores again."
        )
    return "is not a score. Write a number and nothing else."


def _grouping_mark(table: RawTable, columns: Sequence[Column]) -> str | None:
    """The mark that groups thousands, which only the user can say. 1,234 alone is ambiguous."""
    if table.options.decimal == ".":
        return ","
    if table.options.decimal == ",":
        # A workbook's own numbers have a point, whatever the text beside them has.
        return "." if table.from_text else None
    marked = {",": _marked(columns, ",")}
    if not marked[","]:
        return None
    marked["."] = _marked(columns, ".")
    doubtful = ",." if table.from_text else ","
    for mark in doubtful:
        if marked[mark] and all(map(_THOUSANDS[mark].fullmatch, marked[mark])):
            text = marked[mark][0]
            column = next(column for column in columns if text in column.texts)
            table.refuse(
                column,
                (column.texts == text)[column.codes],
                f"could be {as_number(text):g} or {text.replace(mark, '')}.",
                Choice("the decimal mark is a comma", {"decimal": ","}),
                Choice("it is a point", {"decimal": "."}),
            )
    if marked["."] and table.from_text:
        text = message(
            "Some scores have a decimal comma and some a point. Both were read as decimals."
        )
        table.note(text)
    return None


def _marked(columns: Sequence[Column], mark: str) -> list[str]:
    return [
        text
        for column in columns
        if mark in "".join(column.texts)
        for text in column.texts[~np.isnan(column.distinct_numbers)]
        if mark in text and text[-1].isdigit()
    ]
