"""Answers that are choices and not scores: what kind of study they make, and how they are coded."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ..description import KINDS, Choice, Question
from ..description.options import ANSWERS
from ..errors import DataError
from ..study import PROTOCOLS, TIE, Array
from ..words import listing
from . import names, scores
from .cells import Column, Mask, as_number, quote
from .table import Table

_WORDS = names.YES | names.NO | names.NO_DIFFERENCE
_TICKS = "✓✔☑"
_CODES = ({0, 1}, {0, 0.5, 1}, {1, 2, 3}, {-1, 0, 1})


def _among(column: Column, words: frozenset[str]) -> Mask:
    spelt = column.where(lambda text: ("x" if text in _TICKS else names.squash(text)) in words)
    return spelt & column.answered


def holds_words(column: Column) -> bool:
    """Whether most answers are words such as yes, no, test, control, right and wrong."""
    if column.levels > 30 or column.share(_among(column, _WORDS)) <= 0.5:
        return False
    # Alone, a T, an F or a C is more likely a label, such as a sex.
    sure = (names.YES | names.NO | {"nodifference", "nopreference"}) - {"t", "f", "c"}
    both = _among(column, names.YES).any() and _among(column, names.NO).any()
    return bool(both or _among(column, sure).any())


def says_paired(column: Column) -> bool:
    return holds_words(column) and bool(_among(column, names.TEST | names.CONTROL).any())


def _values(column: Column) -> set[float]:
    return set(column.distinct_numbers[~np.isnan(column.distinct_numbers)].tolist())


def is_binary(column: Column) -> bool:
    return column.levels <= 30 and column.numeric and _values(column) <= {0, 1}


def holds_few_values(column: Column) -> bool:
    """Whether the answers could code a choice: words, 0/1 or 1/2/3; or 0/1 and a slip."""
    if column.levels > 30 or not column.numeric:
        return holds_words(column)
    values = _values(column)
    odd = column.share(~np.isin(column.numbers, (0, 1)))
    slips = {0, 1} <= values and (odd <= 0.02 or (len(values) == 3 and odd <= 1 / 3))
    return slips or any(values <= codes for codes in _CODES)


def _is(column: Column, label: str) -> Mask:
    return column.where(lambda text: text.casefold() == label.casefold())


def _same(column: Column, other: Column) -> Mask:
    folded = pd.factorize(np.array([t.casefold() for t in (*column.texts, *other.texts)]))[0]
    return np.asarray(folded[column.codes] == folded[column.levels + other.codes])


def _control(table: Table) -> str | None:
    """The control's name: as stated, or the one name in a column headed Control."""
    headed = [c for c in table.columns if names.meaning(c.header) == "control" and c.levels == 1]
    return table.options.control or next((column[0] for column in headed if column[0]), None)


def is_chosen_name(table: Table, column: Column) -> bool:
    """Whether a column of labels holds the control or the odd sample, as answers would."""
    odd = table.having("odd") + table.free("odd")
    return bool(odd) or (_control(table) or "\0") in column.texts


def _named_control(table: Table, column: Column, product: Column) -> str | None:
    """Where each answer is the row's own product or else one other name, that name."""
    if column.levels > product.levels + 10 or (column.numeric and not column.whole):
        return None
    own, control = _same(column, product), _control(table)
    if control and (_is(column, control).any() or column.share(own) == 1):
        share = column.share(own | _is(column, control))
        return (
            control
            if share == 1 or (share > 0.5 and (len(control) > 2 or not column.numeric))
            else None
        )
    others = column.codes[~own & column.answered]
    other = str(column.texts[np.bincount(others).argmax()]) if len(others) else None
    if other is None or other in product.texts or not own.any():
        return None
    share = column.share(own | _is(column, other))
    # Scores may well equal a product's number, so numbers must fit in full and be long.
    return other if (share == 1 and len(other) > 2 if column.numeric else share > 0.8) else None


def holds_answers(table: Table, column: Column, product: Column) -> bool:
    """Whether a column of text holds choices."""
    codes = {code.casefold() for code in table.options.answers.values()}
    if codes and column.share(column.where(lambda text: text.casefold() in codes)) > 0.5:
        return True
    return holds_words(column) or bool(_named_control(table, column, product))


def need_no_product(table: Table) -> bool:
    """Choices can all be about one product, where scores cannot."""
    if table.options.kind or table.options.answers or table.options.odd or table.free("odd"):
        return table.options.kind not in ("profile", "cata")
    found = [c for c in table.free(None, "scores") if c.numeric or holds_words(c)]
    return bool(found) and sum(map(holds_few_values, found)) >= len(found) / 2


def mark_against_odd(table: Table) -> None:
    """Where the odd sample's code stands beside the code chosen, make the answers 1 and 0."""
    headed = [c for c in table.free("odd") if c.three_digits or not c.numeric or c.levels <= 4]
    for odd in table.having("odd") or headed:
        found = [table[name] for name in table.options.attributes + table.options.keep]
        found = found or [c for c in table.free() if names.PICKED & set(names.words_in(c.header))]
        found = [column for column in found if column is not odd]
        if table.options.odd and not found:
            raise DataError("Head the column of the codes that were chosen Chosen.")
        if not table.options.odd and not any(_same(column, odd).any() for column in found):
            continue
        table.assign(odd, "odd")
        for column in found:
            table.refuse(odd, column.answered & ~odd.answered, "should be the odd sample's code.")
            column = scores.without_codes(table, [column])[0]
            marks = np.where(column.answered, _same(column, odd), 2)
            table.put(column.with_texts(["wrong", "right", ""], marks))
            table.assign(column, "scores" if len(found) == 1 else "attribute")
        table.note(f"An answer is right where it equals {table.public(odd)}.")
        return


def kind_of(table: Table, columns: Sequence[Column], product: Column, *, counted: bool) -> str:
    """The kind of study, as stated or as the file's own words give it."""
    options = table.options
    named = any(_named_control(table, column, product) for column in columns)
    varied = [c for c in columns if _values(c) != {0} and (c.levels > 1 or _values(c) <= {1})]
    few = [column for column in varied if holds_few_values(column)]
    worded = named or any(map(says_paired, columns))
    if not (counted or worded or options.answers or len(few) >= len(varied) / 2):
        return options.kind or "profile"
    stated = _protocol(table, columns) or options.kind
    if stated not in (None, "paired"):
        return str(stated)
    _require_one_control(table)
    worded |= bool(_control(table) or {"test", "control", "tie"} & set(options.answers))
    worded |= counted and any(_is_headed(column, names.TEST | {"chosen"}) for column in columns)
    if not (stated or worded):
        raise _which_kind(table, few or columns, counted)
    return "paired"


def _is_headed(column: Column, words: frozenset[str]) -> bool:
    return bool(words & {*names.words_in(column.header), names.squash(column.header)})


def _protocol(table: Table, columns: Sequence[Column]) -> str | None:
    """The difference test that a header names, or every cell of a column."""
    options = table.options
    found: dict[str, Column] = {}
    for column in table.columns:
        if column.name in options.keep or table.roles[column.name].endswith("as asked"):
            continue
        cells = {names.protocol(text) for text in column.texts[:10] if text}
        own = {names.protocol(column.header)} if None in cells or not cells else cells
        found |= {protocol: column for protocol in own if protocol}
    if len(found) > 1:
        raise DataError(f"The file holds {listing(sorted(found))} tests. Give each its own file.")
    for protocol, column in found.items():
        if options.kind not in (None, protocol):
            option = "keep" if column in columns else "ignore"
            raise Question(
                f"The kind is given as {options.kind}, yet {quote(column.name)} says {protocol}.",
                Choice("the file is right", {"kind": protocol}),
                table.adding(f"it is {options.kind} all the same", option, column.name),
            )
        return protocol
    return None


def _require_one_control(table: Table) -> None:
    for column in table.columns:
        varies = names.meaning(column.header) == "control" and column.levels > 1
        other_use = table.roles[column.name] in ("trials", "product", "set aside: as asked")
        if varies and not (other_use or is_binary(column) or holds_words(column)):
            raise DataError(
                f"The control in {quote(column.name)} changes from row to row. sensorykit "
                "compares every product with one control: keep the rows of one."
            )


def _which_kind(table: Table, columns: Sequence[Column], counted: bool) -> Question:
    def choice(kind: str, meaning: str, *answers: str) -> Choice:
        coding = {} if counted else _likely_coding(table, columns, answers)
        return Choice(meaning, {"kind": kind, **({"answers": coding} if coding else {})})

    paired = [choice("paired", "these are comparisons with a control", "test", "control", "tie")]
    ticks = [choice("cata", "they are ticks, in check-all-that-apply", "yes", "no")]
    tests = [
        choice(p, f"they are right answers in a {p} test", "right", "wrong") for p in PROTOCOLS
    ]
    scored = [Choice("they are scores on a scale", {"kind": "profile"})]
    right = names.RIGHT | names.WRONG
    if any(_is_headed(c, right) or _among(c, right).any() for c in columns):
        answers = tests + paired + ticks
    elif len(columns) >= 6 and not table.having("replicate", "session"):
        answers = ticks + paired + tests
    else:
        answers = paired + ticks + tests
    shown = listing((quote(column.name) for column in columns), most=3)
    held = "counts" if counted else "only a few codes, such as 0 and 1"
    return Question(
        f"The answers in {shown} are {held}, and nothing says what they mean. State the kind of "
        f"study: {listing(KINDS).replace(' and ', ' or ')}.",
        *answers,
        *scored,
    )


def _likely_coding(
    table: Table, columns: Sequence[Column], answers: Sequence[str]
) -> dict[str, str]:
    """The usual meaning of these codes, where they are not plainly 1 and 0. Only for asking."""
    values = set().union(*map(_values, columns))
    if table.options.answers:
        return {}
    if {1, 2} <= values <= {1, 2, 3} or (-1 in values and values <= {-1, 0, 1}):
        codes = [code for code in ((1, -1, 0) if -1 in values else (1, 2, 3)) if code in values]
        return dict(zip(answers, map(str, codes), strict=False))
    texts = {text for column in columns for text in column.texts}
    if "" in texts and len(marks := texts - {"", "NA"}) == 1:
        return {answers[0]: marks.pop(), answers[1]: ""}
    return {}


def read(table: Table, columns: Sequence[Column], product: Column, kind: str) -> Array:
    """Rows × columns of answers: scores, or 1, 0 and `TIE`. Beside ticks, a score stays a score."""
    if kind == "profile":
        chosen = [column for column in columns if not column.numeric and holds_words(column)]
    elif kind == "cata":
        chosen = [c for c in columns if not c.numeric or holds_few_values(c)]
    else:
        chosen = list(columns)
    answers = {"paired": ("test", "control", "tie"), "cata": ("yes", "no")}.get(kind)
    answers = answers or ("right", "wrong")
    if chosen and (coding := _likely_coding(table, chosen, answers)):
        plain = dict(zip(answers, ("1", "0"), strict=False))
        codes = listing(code or "blank" for code in coding.values())
        raise Question(
            f"The answers are coded {codes}. State which is which.",
            Choice(f"they mean {listing(coding)}", {"answers": coding}),
            *[Choice("a blank is a gap", {"answers": plain})] * ("" in coding.values()),
        )
    scored = [column for column in columns if column not in chosen]
    values = dict(zip(scored, scores.numbers(table, scored).T, strict=True))
    values |= {column: _decoded(table, column, product, kind, answers) for column in chosen}
    return np.column_stack([values[column] for column in columns])


def control(table: Table, columns: Sequence[Column], product: Column) -> str | None:
    """A paired study's control. One that only the answers name must be confirmed."""
    for column in columns:
        name = _named_control(table, column, product)
        if name and not _control(table) and names.squash(name) not in names.NO:
            raise Question(
                f"The column {quote(column.name)} seems to name the product that was chosen.",
                Choice(f"the control is {quote(name)}", {"control": name}),
            )
    return _control(table)


def _decoded(
    table: Table, column: Column, product: Column, kind: str, answers: Sequence[str]
) -> Array:
    values = np.full(len(table), np.nan)
    named = kind == "paired" and _named_control(table, column, product)
    if stated := table.options.answers:
        expected = listing(quote(code) for code in stated.values()).replace(" and ", " or ")
        meanings = _stated_meanings(column, stated)
    elif named:
        own, name = _same(column, product), _control(table) or named
        problem = "is both the product and the control. Give the two samples different names."
        table.refuse(column, own & _is(column, name), problem)
        expected = f"this row's product or the control, {quote(name)}"
        meanings = {1: own, 0: _is(column, name), TIE: _among(column, names.NO_DIFFERENCE)}
    else:
        expected = f"1 for {answers[0]} or 0 for {answers[1]}"
        words = {1: names.YES, 0: names.NO, TIE: names.NO_DIFFERENCE}
        meanings = {v: _among(column, own) | (column.numbers == v) for v, own in words.items()}
    for value, rows in meanings.items():
        if value != TIE or kind == "paired":
            values[rows] = value
    wrong = column.answered & np.isnan(values)
    remedies = [table.adding("it means no answer", "missing", column[wrong.argmax()])]
    if column.share(wrong) > 0.3 and table.roles[column.name] == "attribute":
        remedies.insert(0, table.adding("the column holds no such answers", "ignore", column.name))
    elif kind == "paired" and not stated and not named and column.numeric:
        coding = {"test": "1", "control": "0", "tie": column[wrong.argmax()]}
        remedies.append(Choice('it means "no difference"', {"answers": coding}))
    table.refuse(column, wrong, f"is not {expected}.", *remedies)
    return values


def _stated_meanings(column: Column, stated: Mapping[str, str]) -> dict[float, Mask]:
    meanings: dict[float, Mask] = {}
    if len({code.casefold() for code in stated.values()}) < len(stated):
        raise DataError("Two of the answers have the same code. Give each its own.")
    for answer, code in stated.items():
        rows = _is(column, code) | (column.numbers == as_number(code))
        meanings[ANSWERS[answer]] = rows | meanings.get(ANSWERS[answer], False)
    return meanings
