"""Numbers, lists and dates as a journal prints them.

Each is a string in the current language. As a value of a message it follows that message's.
"""

import datetime
import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import Any

from babel.lists import format_list
from babel.numbers import get_decimal_symbol

from . import languages
from .languages import ENGLISH
from .messages import Compose, Text, in_language, message, plural

MISSING = "–"
# The HTML attribute that keeps a notebook from reading dollar signs in labels as mathematics.
NO_MATHS = 'class="tex2jax_ignore mathjax_ignore"'
AS_TYPED = f'{NO_MATHS} style="white-space: pre-wrap"'
_PLAIN = str.maketrans({"ø": "o", "æ": "ae", "ł": "l"})


def number(value: float, decimals: int = 2) -> Text:
    """Fixed decimals, a true minus sign, and no negative zero.

    >>> number(-1.234), number(-0.001), number(float("-inf"))
    ('−1.23', '0.00', '−∞')
    """
    return _text(_figure, value=float(value), style=f"z.{decimals}f")


def signed(value: float, decimals: int = 2) -> Text:
    """A difference, with its sign unless it rounds to zero.

    >>> signed(0.65), signed(-1.2, 1), signed(0.001)
    ('+0.65', '−1.2', '0.00')
    """
    sign = "+" if round(value, decimals) > 0 else ""
    return _text(_figure, value=float(value), style=f"{sign}z.{decimals}f")


def brief(value: float) -> Text:
    """A number that the user chose, such as a margin, with no needless decimals.

    >>> brief(1.5), brief(2.0)
    ('1.5', '2')
    """
    return _text(_figure, value=float(value), style="zg")


def decimals_for(means: Iterable[float]) -> int:
    """Decimals for a table of means: two on a scale up to 15, and one on a scale up to 100.

    >>> decimals_for([3.2, 8.9]), decimals_for([12, 64])
    (2, 1)
    """
    largest = max((abs(mean) for mean in means if math.isfinite(mean)), default=0) or 5
    return min(max(2 - math.floor(math.log10(largest / 2)), 1), 8)


def p_value(p: float) -> Text:
    """Three decimals up to 0.1, two above, and a bound below 0.001.

    >>> p_value(0.0004), p_value(0.0182), p_value(0.456)
    ('< 0.001', '0.018', '0.46')
    """
    if p < 0.001:
        return _text(_after, symbol="< ", figure=number(0.001, 3))
    return number(p, 3 if p < 0.0995 else 2)


def p_phrase(p: float) -> Text:
    """A p-value inside a sentence.

    >>> p_phrase(0.0004), p_phrase(0.03)
    ('p < 0.001', 'p = 0.030')
    """
    return _text(_after, symbol="p " if p < 0.001 else "p = ", figure=p_value(p))


def percent(proportion: float) -> Text:
    """A level such as alpha, with no needless decimals.

    >>> percent(0.05), percent(0.975)
    ('5%', '97.5%')
    """
    return _text(_percentage, value=100 * float(proportion), style=".4g")


def whole_percent(proportion: float) -> Text:
    """A result, rounded as `number` rounds it in a table."""
    return _text(_percentage, value=100 * float(proportion), style="z.0f")


def date(day: datetime.date) -> Text:
    """A date in full.

    >>> date(datetime.date(2024, 3, 9))
    '9 March 2024'
    """
    return _text(_date, day=day)


def listing(items: Iterable[str], *, most: int | None = None) -> Text:
    """Items joined as in a sentence, cut short after `most`.

    >>> listing("ABC"), listing("ABCDE", most=2)
    ('A, B and C', 'A, B and 3 more')
    """
    shown = list(items)
    if most is not None and len(shown) > most + 1:
        shown = [*shown[:most], plural("{n} more", "{n} more", len(shown) - most)]
    return _text(_list, items=tuple(shown), style="standard")


def either(items: Iterable[str | int]) -> Text:
    """Alternatives joined as in a sentence.

    >>> either("ABC")
    'A, B or C'
    """
    return _text(_list, items=tuple(items), style="or")


def series(parts: Iterable[str]) -> Text:
    """Parts between semicolons, spaced as the language sets them. Empty parts are left out.

    >>> series(["A and B", "", "C"])
    'A and B; C'
    """
    return _text(_series, parts=tuple(filter(None, parts)))


def _text(compose: Compose, **values: Any) -> Text:
    return Text(compose, values, languages.current())


def _figure(language: str | None, value: float, style: str) -> str:
    if math.isnan(value):
        return MISSING
    # Two ways to one mean differ in the last bit, which must not round a half both up and down.
    digits = format(float(f"{value:.13g}"), style)
    mark = get_decimal_symbol(languages.locale(language or ENGLISH))
    return digits.replace(".", mark).replace("inf", "∞").replace("-", "−")


def _percentage(language: str | None, value: float, style: str) -> str:
    if math.isnan(value):
        return MISSING
    pattern = languages.locale(language or ENGLISH).percent_formats[None]
    return f"{pattern.prefix[0]}{_figure(language, value, style)}{pattern.suffix[0]}"


def _after(language: str | None, symbol: str, figure: Text) -> str:
    return symbol + in_language(figure, language)


def _date(language: str | None, day: datetime.date) -> str:
    from babel.dates import format_date

    locale = languages.locale(language or ENGLISH)
    is_ordinal = locale.language == "fr" and day.day == 1  # Babel has no rule for "1er mars"
    return format_date(day, "d'er' MMMM y" if is_ordinal else "long", locale)


def _list(language: str | None, items: tuple[str, ...], style: Any) -> str:
    shown = [in_language(item, language) for item in items]
    return format_list(shown, style, languages.locale(language or ENGLISH))


def _series(language: str | None, parts: tuple[str, ...]) -> str:
    semicolon = in_language(message("{first}; {second}", first="", second=""), language)
    return semicolon.join(in_language(part, language) for part in parts)


def natural_order(labels: Iterable[str]) -> list[str]:
    """Labels sorted as people sort them.

    >>> natural_order(["P10", "p2", "P1"]), natural_order(["0.5", "0.25", "-1"])
    (['P1', 'p2', 'P10'], ['-1', '0.25', '0.5'])
    """
    labels = list(labels)
    if all(re.fullmatch(r"-?[0-9]+([.,][0-9]+)?", label) for label in labels):
        return sorted(labels, key=lambda label: (float(label.replace(",", ".")), label))

    def key(label: str) -> tuple[list[str | float], str]:
        parts = re.split(r"([0-9]+)", label.casefold())
        return [float(part) if k % 2 else part for k, part in enumerate(parts)], label

    return sorted(labels, key=key)


def squash(text: str) -> str:
    """Letters and digits only, in lower case and without accents.

    >>> squash("N° de Séance")
    'ndeseance'
    """
    if text.isascii() and text.isalnum():
        return text[:200].lower()
    plain = unicodedata.normalize("NFKD", text[:200].casefold()).translate(_PLAIN)
    return "".join(filter(str.isalnum, plain))


def shared_words(names: Iterable[Sequence[str]]) -> int:
    """How many words all of these begin with."""
    return len(list(takewhile(lambda words: len(set(words)) == 1, zip(*names, strict=False))))
