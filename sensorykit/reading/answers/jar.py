"""Just-about-right (JAR) answers: finding them, numbering their words, and their middle."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...common.arrays import Array, Mask
from ...description import Choice, Question
from ...description.spelling import as_keywords
from ...errors import DataError
from ...messages import message
from ...words import brief, listing, squash
from .. import jar_words, names
from ..column import NO_ANSWER, Column, as_number, as_text, is_number, quote
from ..table import RawTable
from .consumers import attribute_named

_POINTS = (3, 5, 7, 9)


def stated(table: RawTable, attributes: Sequence[str]) -> list[str]:
    """The attributes that the option `jar` names."""
    return [attribute_named(name, attributes) for name in table.options.jar]


def is_stated(table: RawTable, attribute: str) -> bool:
    return attribute.casefold() in {name.casefold() for name in table.options.jar}


def _codes(table: RawTable, answer: str) -> list[str]:
    """The codes that `answers` gives for too_little, just_right or too_much."""
    return [
        code.strip() for code in table.options.answers.get(answer, "").split(",") if code.strip()
    ]


def _is_middle(table: RawTable, text: str) -> bool:
    codes = [squash(code) for code in _codes(table, "just_right") if not is_number(code)]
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
        if table.having("attribute names") or table.options.attributes:
            raise Question(
                f"The answers for {shown} are just-about-right.", _as_jar(table, unstated)
            )
        raise Question(
            f"The answers in {shown} are worded as just-about-right.",
            _as_jar(table, unstated),
            table.adding("they are not needed", "ignore", *unstated),
        )


def _has_words(table: RawTable, column: Column) -> bool:
    if column.levels > 1000 and not table.having("attribute names"):
        return False
    words = [text for text in column.texts if not text[-1:].isdigit()]
    return any(_is_middle(table, text) or jar_words.side(text) for text in words) or (
        is_stated(table, column.header) and not column.numeric
    )


def _is_worded(table: RawTable, column: Column) -> bool:
    """Whether most answers are the words of a JAR scale, or numbers with such words."""
    middle = column.where(lambda text: _is_middle(table, text))
    worded = middle | column.where(jar_words.side)
    return column.share(worded) > 0.5 and bool(middle.any())


def _is_excused(table: RawTable, name: str) -> bool:
    options = table.options
    is_unchosen = bool(options.attributes) and name not in options.attributes
    return is_unchosen or name in table.gone["attribute"]


def _as_jar(table: RawTable, attributes: Sequence[str]) -> Choice:
    return table.adding("they are just-about-right (JAR) answers", "jar", *attributes)


def _number(table: RawTable, name: str, column: Column, rows: Mask) -> None:
    skipped = NO_ANSWER | {code.casefold() for code in table.options.missing}
    texts = [t for t in np.unique(column.at(np.flatnonzero(rows))) if t.casefold() not in skipped]
    texts = [text for text in texts if not names.says_no_answer(text)]
    if all(map(is_number, texts)):
        middles = [as_number(text) for text in texts if _is_middle(table, text)]
        if middles:
            table.middles[name] = middles[0]
        return
    sides = [text for text in texts if not _is_middle(table, text)]
    stated_sides = {-1: _codes(table, "too_little"), 1: _codes(table, "too_much")}
    steps = jar_words.steps(name, sides, stated_sides)
    steps |= {text: 0 for text in texts if text not in sides}
    if unknown := [text for text in texts if text not in steps]:
        _ask_side(table, column, rows, unknown)
    numbers = [as_text(steps.get(text, text)) for text in column.texts]
    codes = np.where(rows, column.codes + column.levels, column.codes)
    table.put(column.with_texts([*column.texts, *numbers], codes))
    table.middles[name] = 0
    if all(jar_words.side(text) == "too" for text in sides) and sides:
        high = max(sides, key=steps.__getitem__)
        if steps[high] > 0:
            text = message(
                "For {attribute}, an answer such as {answer} counts as too much.",
                attribute=name,
                answer=quote(high),
            )
            table.note(text)


def _ask_side(table: RawTable, column: Column, rows: Mask, unknown: Sequence[str]) -> None:
    def choice(meaning: str, answer: str) -> Choice:
        codes = ", ".join([*_codes(table, answer), unknown[0]])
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


def middles(
    table: RawTable, attributes: Sequence[str], values: Array, liking: str | None
) -> dict[str, float]:
    """Each JAR attribute with the value that means "just right". Ask about unstated ones."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    is_whole = ~(np.nan_to_num(values) % 1).any(axis=0)
    ranges = {name: (low[k], high[k]) for k, name in enumerate(attributes) if np.isfinite(low[k])}
    whole = {name for name, is_so in zip(attributes, is_whole, strict=True) if is_so}
    chosen = stated(table, attributes)
    if not chosen:
        if _codes(table, "just_right"):
            example = as_keywords({"jar": list(attributes[-2:])})
            raise DataError(f"Name the just-about-right columns too, as in {example}.")
        _require_none(table, ranges, whole, liking)
        return {}
    if liking in chosen:
        raise DataError(
            f"{quote(str(liking))} cannot be both the liking score and just-about-right."
        )
    for name in chosen:
        if name in ranges and (
            name not in whole or ranges[name][1] - ranges[name][0] >= _POINTS[-1]
        ):
            raise DataError(
                f"The answers for {quote(name)} run from {ranges[name][0]:g} to "
                f"{ranges[name][1]:g}. A just-about-right scale has 3 to 9 points, as whole "
                "numbers or words. Correct the answers, or take the column out of jar."
            )
    numbered = [name for name in chosen if name not in table.middles]
    middle = table.middles | _numbered_middles(table, numbered, ranges)
    for value in dict.fromkeys(middle[name] for name in numbered):
        text = message(
            "On the just-about-right scale of {attributes}, {value} means just right.",
            attributes=listing([name for name in numbered if middle[name] == value], most=6),
            value=brief(value),
        )
        table.note(text)
    return {name: float(middle[name]) for name in attributes if name in chosen}


Ranges = Mapping[str, tuple[float, float]]  # each attribute's lowest and highest answer


def _middle_of(low: float, high: float) -> float | None:
    """The middle of the scale whose two ends these are, if they are those of a usual scale."""
    if low < 0 <= high:
        return 0
    return (low + high) / 2 if low in (0, 1) and high - low + 1 in _POINTS else None


def _numbered_middles(table: RawTable, chosen: Sequence[str], ranges: Ranges) -> dict[str, float]:
    """As `answers` states them; or else the middle of the one scale that the answers span."""
    if not chosen:
        return {}
    if codes := [as_number(code) for code in _codes(table, "just_right") if is_number(code)]:
        if len(codes) not in (1, len(chosen)):
            raise DataError(f"Give just_right one number, or one for each of {listing(chosen)}.")
        given = dict(zip(chosen, codes * len(chosen), strict=False))
        for name, middle in given.items():
            if name in ranges and max(abs(end - middle) for end in ranges[name]) > _POINTS[-1] // 2:
                raise DataError(f"{middle:g} is not the middle of the answers for {quote(name)}.")
        return given
    spans = [ranges[name] for name in chosen if name in ranges] or [(-1, 1)]
    low, high = min(span[0] for span in spans), max(span[1] for span in spans)
    middle = _middle_of(low, high)
    apart = [_middle_of(*ranges.get(name, (low, high))) for name in chosen]
    if middle is not None and set(apart) <= {middle, None}:
        return dict.fromkeys(chosen, middle)
    possible = [middle] if middle is not None else range(int(low), int(high) + 1)
    settings = {f"{value:g} is just right": f"{value:g}" for value in possible}
    if middle is not None:
        each = ", ".join(f"{middle if value is None else value:g}" for value in apart)
        settings["the scales differ in length"] = each
    raise Question(
        f"The just-about-right answers run from {low:g} to {high:g}, and do not show which is the "
        f"middle of the scale for each of {listing(map(quote, chosen), most=8)}.",
        *(
            Choice(meaning, {"answers": {**table.options.answers, "just_right": code}})
            for meaning, code in settings.items()
        ),
    )


def _require_none(table: RawTable, ranges: Ranges, whole: set[str], liking: str | None) -> None:
    """Ask about numbers that may be JAR answers, whose mean says nothing."""
    if table.options.kind == "profile":
        return
    kept = {name.casefold() for name in table.options.keep}
    graded = {name: span for name, span in ranges.items() if not 0 <= span[0] <= span[1] <= 1}
    others = {n: s for n, s in graded.items() if not names.is_liking(n) and n != liking}
    others = {name: span for name, span in others.items() if name.casefold() not in kept}
    top = max((span[1] for name, span in graded.items() if name not in others), default=0)
    # Among longer scales a faint attribute may stop at 7, or at 4 of 0 to 10, by chance.
    scales = [(1, 5), (1, 3)]
    scales += [s for s in ((1, 7), (0, 4)) if all(_within(span, s) for span in others.values())]
    like_jar = [
        name
        for name, span in others.items()
        if name in whole
        if jar_words.is_header(name)
        or (span[0] < 0 and _within(span, (-2, 2)))
        or any(_within(span, scale) and scale[1] < top for scale in scales)
    ]
    if not like_jar:
        return
    intensities = Choice("they are intensities", {"kind": "profile"})
    if table.options.kind:
        intensities = table.adding("they are intensities", "keep", *like_jar)
    raise Question(
        f"The answers in {listing(map(quote, like_jar), most=8)} may be just-about-right (JAR), "
        "where the middle is best and a mean would hide too little and too much.",
        _as_jar(table, like_jar),
        intensities,
    )


def _within(span: tuple[float, float], scale: tuple[float, float]) -> bool:
    return scale[0] <= span[0] and span[1] <= scale[1]
