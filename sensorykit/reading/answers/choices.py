"""Answers that are choices and not scores: how to know them, and how they are coded."""

from collections.abc import Sequence

import numpy as np

from ...common.arrays import Array, Mask
from ...description import Choice, Question, applicable
from ...description.options import ANSWERS
from ...errors import DataError
from ...kinds import KINDS, Kind
from ...study import TIE
from ...words import listing
from .. import names
from ..column import Column, as_number, is_number, quote
from ..table import RawTable
from ..tolerance import are_slips, nearly_all
from . import scores

_SIGNS = {"✓": "x", "✔": "x", "☑": "x", "=": "same"}
_CODES = ({0, 0.5, 1}, {1, 2, 3}, {-1, 0, 1})
_NOTHING = {"", ".", "-", "–", "—"}  # beside one other answer, these may be a "no" and not missing
_WORDS = names.YES | names.NO | names.NO_DIFFERENCE
# Alone, a T, an F or a C is more likely a label, such as a sex.
_SURE_WORDS = (names.YES | names.NO | {"nodifference", "nopreference"}) - {"t", "f", "c"}


def among(column: Column, words: frozenset[str]) -> Mask:
    spelt = column.where(lambda text: (_SIGNS.get(text) or names.squash(text)) in words)
    return spelt & column.answered


def holds_words(column: Column) -> bool:
    """Whether most answers are words such as yes, no, test, control, right and wrong."""
    if not column.is_closed or not (words := among(column, _WORDS)).any():
        return False
    if among(column, names.YES).any() and among(column, names.NO).any():
        has_one_other = len(np.unique(column.codes[column.answered & ~words])) == 1
        return column.mostly(words) or has_one_other
    return column.mostly(words) and bool(among(column, _SURE_WORDS).any())


def could_be_answers(column: Column) -> bool:
    return column.numeric or holds_words(column)


def says_paired(column: Column) -> bool:
    return holds_words(column) and bool(among(column, names.TEST | names.CONTROL).any())


def is_binary(column: Column) -> bool:
    return column.is_closed and column.numeric and column.distinct_values <= {0, 1}


def holds_few_values(column: Column) -> bool:
    """Whether the answers could code a choice: words, 1/2/3, or 0/1 with a third code or slips."""
    if not column.is_closed or not column.numeric:
        return holds_words(column)
    values = column.distinct_values
    if {0, 1} <= values:
        others = int((column.answered & ~np.isin(column.numbers, (0, 1))).sum())
        return len(values - {0, 1}) <= 1 or are_slips(others, int(column.answered.sum()))
    return any(values <= codes for codes in _CODES)


def coded(columns: Sequence[Column]) -> list[Column]:
    """The columns that could code a choice, if they are half or more."""
    # A column of one number fits any kind, though one of ones may be CATA.
    telling = [
        c for c in columns if not c.is_closed or (c.answered.any() and c.distinct_values != {0})
    ]
    telling = [c for c in telling if c.levels > 1 or c.distinct_values <= {1}]
    few = [column for column in telling if holds_few_values(column)]
    if len(few) < len(telling) and all(column.numeric for column in few):
        # Beside a longer scale, 0, 1 and 2 are its first steps, and 2 and 3 its middle.
        few = [c for c in few if not {0, 2} <= c.distinct_values and min(c.distinct_values) < 2]
    return few if 2 * len(few) >= len(telling) else []


def holds_answers(table: RawTable, column: Column) -> bool:
    """Whether a column of text holds choices, or mostly the user's codes."""
    codes = {c.casefold() for c in (*table.options.codes.values(), *table.options.missing)}
    if codes and column.mostly(column.where(lambda text: text.casefold() in codes)):
        return True
    return holds_words(column) or bool(named_control(table, column))


def odd_samples(table: RawTable) -> list[Column]:
    """The columns that could name the odd sample. Under Correct, they hold codes and no marks."""
    marked = [c for c in table.free(None) if names.squash(c.header) in names.RIGHT]
    marked = [c for c in marked if c.three_digits or not could_be_answers(c)]
    return table.having("odd") or table.free("odd") or marked


def may_be_choices(table: RawTable) -> bool:
    """Whether the options allow comparisons with a control, or a discrimination test."""
    kinds = applicable.possible_kinds(table.options)
    return any(KINDS[kind].answers in ("choices", "right or wrong") for kind in kinds)


def need_no_product(table: RawTable) -> bool:
    """Choices can all be about one product, where scores cannot."""
    if not may_be_choices(table):
        return False
    if table.options.kind or table.options.codes or odd_samples(table):
        return True
    return bool(coded(list(filter(could_be_answers, table.free(None, "scores")))))


def control(table: RawTable) -> str | None:
    """The control's name: as stated, or the one name in a column headed Control."""
    headed = [c for c in table.columns if c.levels == 1 and names.meaning(c.header) == "control"]
    if table.having("trials"):  # then it may count the times that the control was chosen
        headed = [c for c in headed if c.three_digits or not c.numeric]
    return table.options.control or next((c[0] for c in headed if c[0]), None)


def name_lone_product(table: RawTable) -> None:
    """With no column of products, the one name that stands among the control's is the product."""
    name = control(table)
    if table.having("product") or table.options.codes or not name:
        return
    others: set[str] = set()
    for column in table.free(None, "scores"):
        if column.holding(name).any() and not could_be_answers(column):
            rest = column.answered & ~column.holding(name) & ~among(column, names.NO_DIFFERENCE)
            others.update(column.at(np.flatnonzero(rest)))
    if len({other.casefold() for other in others}) > 1:
        raise DataError(
            f"Beside the control, the answers name {listing(map(quote, sorted(others)), most=4)}. "
            "Correct any slip, or add a column headed Product that says which one each row tests."
        )
    if others:
        only = Column.of("the answers", [min(others)], np.zeros(len(table), dtype=np.intp))
        table.add(only, "product")


def is_chosen_name(table: RawTable, column: Column) -> bool:
    """Whether a column of labels holds the control or the odd sample, as answers would."""
    return bool(odd_samples(table) or control(table) in set(column.texts))


def named_control(table: RawTable, column: Column) -> str | None:
    """Where the answers are the row's own product or else one other name, that name."""
    product = table.labels("product")
    if not column.is_closed and column.levels > 2 * product.levels:
        return None
    is_product, name = column.equals(product), control(table)
    if not (is_product.any() or name):
        return None
    rest = column.answered & ~is_product & ~among(column, names.NO_DIFFERENCE)
    if not rest.any():
        return name if is_product.any() else None
    is_stated = bool(name and column.holding(name).any())
    if not name or not is_stated:
        name = str(column.texts[np.bincount(column.codes[rest]).argmax()])
        if not is_product.any() or name in product.texts:
            return None
    fitting = ~rest | column.holding(name)
    # Scores may well equal a product's number, unless it is as long as a blinding code.
    if is_number(name) and len(name) <= 2:
        return name if is_stated and column.always(fitting) else None
    fits = column.mostly(fitting) if is_stated else nearly_all(fitting[column.answered])
    return name if fits else None


def _answers(kind: Kind) -> tuple[str, ...]:
    known = {"choices": ("test", "control", "tie"), "citations": ("yes", "no")}
    return known.get(kind.answers, ("right", "wrong"))


def likely_coding(table: RawTable, columns: Sequence[Column], kind: Kind) -> dict[str, str]:
    """The usual meaning of these codes, where they are not plainly 1 and 0. Only for asking."""
    if table.options.codes:
        return {}
    numeric = all(column.numeric for column in columns if column.answered.any())
    values = {value for column in columns if numeric for value in column.distinct_values}
    texts = {text for column in columns for text in column.texts} - {"NA"}
    codes: list[str] = []
    if {1, 2} <= values <= {1, 2, 3}:
        codes = [str(code) for code in (1, 2, 3) if code in values]
    elif {-1} <= values <= {-1, 0, 1}:
        codes = ["1", "-1", "0"] if 0 in values else ["1", "-1"]
    elif len(texts) == 2 and len(texts & _NOTHING) == 1:
        codes = [*(texts - _NOTHING), *(texts & _NOTHING)]
    answers = _answers(kind)
    return dict(zip(answers, codes, strict=False)) if len(codes) <= len(answers) else {}


def is_scored(table: RawTable, column: Column) -> bool:
    """Whether a column is stated to hold liking or just-about-right answers, in any of its rows."""
    stated = {name.casefold() for name in table.consumer_attributes()}
    return column.header.casefold() in stated or bool(stated and table.having("attribute names"))


def read(table: RawTable, columns: Sequence[Column], kind: Kind) -> Array:
    """Rows × columns of answers: scores, or 1, 0 and `TIE`. Beside CATA, a score stays a score."""
    chosen = list(columns)
    if kind.answers in ("scores", "ranks"):
        chosen = [column for column in columns if not column.numeric and holds_words(column)]
    elif kind.answers == "citations":
        chosen = [c for c in columns if not c.numeric or holds_few_values(c)]
        chosen = [column for column in chosen if not is_scored(table, column)]
    named = kind.answers == "choices" and any(named_control(table, column) for column in chosen)
    if not named and (coding := likely_coding(table, chosen, kind)):
        stated = table.options.answers
        answers = [Choice(f"they mean {listing(coding)}", {"answers": {**stated, **coding}})]
        for nothing in _NOTHING.intersection(coding.values()):
            plain = dict(zip(coding, ("1", "0"), strict=True))
            answers.append(
                Choice(f"{nothing or 'a blank'} is missing", {"answers": {**stated, **plain}})
            )
        codes = listing(code or "blank" for code in coding.values())
        raise Question(f"The answers are coded {codes}. State which is which.", *answers)
    scored = [column for column in columns if column not in chosen]
    values = dict(zip(scored, scores.numbers(table, scored).T, strict=True))
    values |= {column: _decoded(table, column, kind) for column in chosen}
    return np.column_stack([values[column] for column in columns])


def _decoded(table: RawTable, column: Column, kind: Kind) -> Array:
    expected, meanings = _meanings(table, column, kind)
    values = np.full(len(table), np.nan)
    for value, rows in meanings:
        if value != TIE or kind.answers == "choices":
            values[rows] = value
    wrong = column.answered & np.isnan(values)
    if wrong.any():
        problem = f"is not {expected}."
        if kind.answers == "right or wrong":
            problem += " If it is the sample that was chosen, add a column headed Odd sample."
        table.refuse(column, wrong, problem, *_remedies(table, column, values, kind))
    return values


def _remedies(table: RawTable, column: Column, values: Array, kind: Kind) -> list[Choice]:
    """What the cells that gave none of the `values` could be."""
    wrong = column.answered & np.isnan(values)
    text = column[wrong.argmax()]
    remedies = [table.adding("it means no answer", "missing", text)]
    known = {"test": values == 1, "control": values == 0}
    if kind.answers == "choices" and not table.options.codes and all(map(np.any, known.values())):
        coding = {answer: column[rows.argmax()] for answer, rows in known.items()} | {"tie": text}
        remedies.append(Choice('it means "no difference"', {"answers": coding}))
    attribute = table.labels("attribute names")
    if (sound := np.bincount(attribute.codes, wrong) == 0).any():
        only = {"attributes": list(attribute.texts[sound])}
        remedies.append(Choice("only some attributes hold such answers", only))
    if table.roles[column.name] != "attribute":
        return remedies
    remedies.append(table.adding("the column holds no such answers", "ignore", column.name))
    if kind.answers == "citations" and len(steps := column.distinct_values) == 3:
        alike = [c.name for c in table.having("attribute") if c.distinct_values == steps]
        remedies.append(table.adding("the answers are just-about-right (JAR)", "jar", *alike))
    return remedies


def _meanings(table: RawTable, column: Column, kind: Kind) -> tuple[str, list[tuple[float, Mask]]]:
    """What the column should hold, in words; and each answer's value with its rows."""
    if stated := table.options.codes:
        if len({code.casefold() for code in stated.values()}) < len(stated):
            raise DataError("Two of the answers have the same code. Give each its own.")
        return " or ".join(map(quote, stated.values())), [
            (ANSWERS[answer], column.holding(code) | (column.numbers == as_number(code)))
            for answer, code in stated.items()
        ]
    ties = among(column, names.NO_DIFFERENCE)
    if kind.answers == "choices" and (name := named_control(table, column)):
        if not control(table) and names.squash(name) not in names.NO:
            raise Question(
                f"The column {quote(column.name)} seems to name the product that was chosen.",
                Choice(f"the control is {quote(name)}", {"control": name}),
            )
        name = control(table) or name
        is_product, other = column.equals(table.labels("product")), column.holding(name)
        problem = "is both the product and the control. Give the two samples different names."
        table.refuse(column, is_product & other, problem)
        expected = f"this row's product or the control, {quote(name)}"
        return expected, [(TIE, ties), (1, is_product), (0, other)]
    words = [(1, among(column, names.YES)), (0, among(column, names.NO)), (TIE, ties)]
    expected = "1 for {} or 0 for {}".format(*_answers(kind))
    return expected, [(value, rows | (column.numbers == value)) for value, rows in words]
