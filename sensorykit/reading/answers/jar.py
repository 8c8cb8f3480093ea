"""Just-about-right (JAR) answers in numbers: finding them, and their middle."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from ...common.arrays import Array, Mask
from ...description import Choice, Question
from ...description.spelling import as_keywords
from ...errors import DataError
from ...messages import message
from ...words import brief, listing
from .. import jar_words, names
from ..column import as_number, is_number, quote
from ..table import RawTable
from ..tolerance import ENOUGH_CASES, most
from .consumers import attribute_named
from .jar_in_words import as_jar, codes_for

_POINTS = (3, 5, 7, 9)
_LENGTH = re.compile(r"(?<!\d)(?:1 ?(?:[-–]|to) ?|(?=\d[- ]?p))(\d)(?!\d)")  # "1-7", "7-point"
_CLEARLY = 3  # standard errors
Span = tuple[float, float]  # the lowest and the highest answer
Ranges = Mapping[str, Span]  # by attribute


def stated(table: RawTable, attributes: Sequence[str]) -> list[str]:
    """The attributes that the option `jar` names."""
    return [attribute_named(name, attributes) for name in table.options.jar]


def middles(
    table: RawTable, attributes: Sequence[str], values: Array, liking: str | None
) -> dict[str, float]:
    """Each JAR attribute with the value that means "just right". Ask about unstated ones."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    is_whole = np.asarray(~(np.nan_to_num(values) % 1).any(axis=0))
    ranges = {name: (low[k], high[k]) for k, name in enumerate(attributes) if np.isfinite(low[k])}
    whole = {name for name, is_so in zip(attributes, is_whole, strict=True) if is_so}
    chosen = stated(table, attributes)
    if not chosen:
        if codes_for(table, "just_right"):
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
    # A scale that is stated for no other attribute is that of these.
    scale = table.options.scale if len(chosen) == len(attributes) else None
    if scale:
        ranges = dict.fromkeys(chosen, scale)
    numbered = [name for name in chosen if name not in table.middles]
    middle = table.middles | _numbered_middles(table, numbered, ranges)
    is_assumed = not (scale or codes_for(table, "just_right"))
    if numbered and is_assumed:
        liked = None if liking is None else values[:, attributes.index(liking)]
        answers = values[:, np.isin(attributes, numbered)]
        _require_whole_scale(table, numbered, answers, liked, middle[numbered[0]])
    for value in dict.fromkeys(middle[name] for name in numbered):
        text = message(
            "On the just-about-right scale of {attributes}, {value} means just right.",
            attributes=listing([name for name in numbered if middle[name] == value], most=6),
            value=brief(value),
        )
        table.note(text, advice=_if_longer(value) if is_assumed and value else "")
    return {name: float(middle[name]) for name in attributes if name in chosen}


def _if_longer(middle: float) -> str:
    example = as_keywords({"answers": {"just_right": f"{middle + 1:g}"}})
    return f"If just right is not {middle:g} on your scale, state it, as in {example}."


def _middle_of(low: float, high: float) -> float | None:
    """The middle of the scale whose two ends these are, if they are those of a usual scale."""
    if low < 0 <= high:
        return 0
    return (low + high) / 2 if low in (0, 1) and high - low + 1 in _POINTS else None


def _numbered_middles(table: RawTable, chosen: Sequence[str], ranges: Ranges) -> dict[str, float]:
    """As `answers` states them; or else the middle of the one scale that the answers span."""
    if not chosen:
        return {}
    if codes := [as_number(code) for code in codes_for(table, "just_right") if is_number(code)]:
        if len(codes) not in (1, len(chosen)):
            raise DataError(f"Give just_right one number, or one for each of {listing(chosen)}.")
        given = dict(zip(chosen, codes * len(chosen), strict=False))
        for name, value in given.items():
            if name in ranges and max(abs(end - value) for end in ranges[name]) > _POINTS[-1] // 2:
                raise DataError(f"{value:g} is not the middle of the answers for {quote(name)}.")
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
        *(_as_middle(table, meaning, code) for meaning, code in settings.items()),
    )


def _require_whole_scale(
    table: RawTable, attributes: Sequence[str], values: Array, liked: Array | None, middle: float
) -> None:
    """Answers from 1 to 5 can be those of a scale to 7. Ask where anything points to that."""
    if not middle:
        return
    above, end = middle + 1, np.nanmax(values)
    is_peak = (values == above).sum() > 2 * (values == middle).sum()
    stated_ends = [float(n) for name in attributes for n in _LENGTH.findall(name)]
    stated_ends += (table.options.scale or ())[1:]
    if is_peak and most(values[np.isfinite(values)] >= above):
        sign = f"gather at {above:g}"
    elif liked is not None and _is_liked_more(values == above, values == middle, liked):
        sign = f"go with more liking at {above:g} than at {middle:g}"
    elif end + 2 in stated_ends:
        sign = f"may have a scale to {end + 2:g}"
    else:
        return
    raise Question(
        f"The just-about-right answers {sign}, and end at {end:g}. "
        "The scale may be longer than the part that was used.",
        *(_as_middle(table, f"{value:g} is just right", f"{value:g}") for value in (middle, above)),
    )


def _is_liked_more(some: Mask, others: Mask, liked: Array) -> bool:
    """Whether servings with some answers are liked more than those with others, beyond chance."""
    first, second = (liked[np.nonzero(cells)[0]] for cells in (some, others))
    first, second = first[np.isfinite(first)], second[np.isfinite(second)]
    if min(len(first), len(second)) < ENOUGH_CASES:
        return False
    se = np.sqrt(first.var(ddof=1) / len(first) + second.var(ddof=1) / len(second))
    return bool(first.mean() - second.mean() > _CLEARLY * se)


def _as_middle(table: RawTable, meaning: str, code: str) -> Choice:
    return Choice(meaning, {"answers": {**table.options.answers, "just_right": code}})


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
    scales: list[Span] = [(1, 5), (1, 3)]
    scales += [s for s in ((1, 7), (0, 4)) if all(_within(span, s) for span in others.values())]
    like_jar = [
        name
        for name, span in others.items()
        if jar_words.is_header(name) or (name in whole and _is_short(span, scales, top))
    ]
    if not like_jar:
        return
    intensities = Choice("they are intensities", {"kind": "profile"})
    if table.options.kind:
        intensities = table.adding("they are intensities", "keep", *like_jar)
    raise Question(
        f"The answers in {listing(map(quote, like_jar), most=8)} may be just-about-right (JAR), "
        "where the middle is best and a mean would hide too little and too much.",
        *_on_each_scale(table, like_jar, ranges),
        intensities,
    )


def _on_each_scale(table: RawTable, attributes: Sequence[str], ranges: Ranges) -> list[Choice]:
    """The choices of JAR answers: on the scale that they span, or on the next longer one."""
    low, high = min(ranges[n][0] for n in attributes), max(ranges[n][1] for n in attributes)
    spanned = as_jar(table, attributes)
    if not (middle := _middle_of(low, high)) or high - low + 1 == _POINTS[-1]:
        return [spanned]
    longer = _as_middle(table, "", f"{middle + 1:g}").settings
    return [
        Choice(f"{spanned.meaning} from {low:g} to {high:g}", spanned.settings),
        Choice(f"their scale goes on to {high + 2:g}", {**spanned.settings, **longer}),
    ]


def _is_short(span: Span, scales: Sequence[Span], top: float) -> bool:
    """Whether answers run from −2 to 2, or on one of the `scales` below the `top` of liking."""
    if span[0] == span[1]:
        return False
    if span[0] < 0:
        return _within(span, (-2, 2))
    return any(_within(span, scale) and scale[1] < top for scale in scales)


def _within(span: Span, scale: Span) -> bool:
    return scale[0] <= span[0] and span[1] <= scale[1]
