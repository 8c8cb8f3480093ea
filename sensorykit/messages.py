"""Sentences that keep their values, so that they can be worded when they are shown.

A message is a whole sentence or label with named places. It is a `str` in English, which is what a
note or a table's ``note`` column gives to Python. `worded` gives it in the report's language.
An f-string or a `str` method returns plain English, so build one message from others instead.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from numbers import Integral
from typing import TYPE_CHECKING, Any

from babel.numbers import get_group_symbol

from . import languages
from .languages import ENGLISH

if TYPE_CHECKING:
    import pandas as pd

# Words its values in a language. None stands for the English of the source, with no catalogue.
Compose = Callable[..., str]


class Who(str):
    """An assessor's label as a value of a message, which a report replaces by its code."""


class Text(str):
    """A string that remembers how it was composed: a message, a number or a list."""

    compose: Compose
    values: Mapping[str, Any]

    def __new__(cls, compose: Compose, values: Mapping[str, Any], language: str | None) -> "Text":
        text = super().__new__(cls, compose(language, **values))
        text.compose, text.values = compose, values
        return text

    def __reduce__(self) -> tuple[Any, ...]:
        return Text, (self.compose, self.values, None)


def message(text: str, /, **values: Any) -> Text:
    """A sentence or label for the catalogue. `text` must be a literal, or it is not extracted.

    A value is a label, a whole number, another message, or a number or list from `words`.

    >>> message("{product} had {n} servings.", product="Oat", n=1200)
    'Oat had 1,200 servings.'
    """
    return Text(_sentence, {"text": text, "values": values}, None)


def plural(one: str, several: str, n: int, /, **values: Any) -> Text:
    """A message whose wording depends on a count, which is the value ``{n}``.

    >>> plural("{n} product differs.", "{n} products differ.", 2)
    '2 products differ.'
    """
    return Text(_counted, {"forms": (one, several), "values": {"n": int(n), **values}}, None)


def joined(parts: Iterable[Any], separator: str = " ") -> Text:
    """Whole sentences one after another, or the parts of a table's cell. Empty parts are left out.

    >>> joined([message("It is sweet."), "", message("It is sour.")])
    'It is sweet. It is sour.'
    """
    present = tuple(part for part in parts if part not in ("", None))
    return Text(_joined, {"parts": present, "separator": separator}, None)


def worded(value: Any) -> str:
    """A message in the current language, as a plain string. A user's label stays as it is."""
    return in_language(value, languages.current())


def in_language(value: Any, language: str | None) -> str:
    """A value of a message as text, in a language or in the English of the source."""
    if isinstance(value, Text):
        return value.compose(language, **value.values)
    if isinstance(value, Integral) and not isinstance(value, bool):
        separator = get_group_symbol(languages.locale(language or ENGLISH))
        return f"{int(value):,}".replace(",", separator).replace("-", "−")
    return str(value)


def column(texts: Iterable[str], index: Any = None) -> "pd.Series":
    """Messages as a column of a table. The string types of pandas would keep the English alone."""
    import pandas as pd

    return pd.Series(list(texts), index=index, dtype=object)


def people(value: Any) -> Iterator[Who]:
    """Every assessor among the values of a message."""
    if isinstance(value, Who):
        yield value
    elif isinstance(value, Text):
        yield from people(value.values)
    elif isinstance(value, Mapping | tuple):
        for part in value.values() if isinstance(value, Mapping) else value:
            yield from people(part)


def replaced(value: Any, change: Callable[[Any], Any]) -> Any:
    """The same message, with `change` applied to each of its plain values.

    >>> text = message("{who} skipped {product}.", who=Who("Tea"), product="Tea")
    >>> replaced(text, lambda value: "K-QTB" if isinstance(value, Who) else value)
    'K-QTB skipped Tea.'
    """
    if isinstance(value, Text):
        return Text(value.compose, replaced(value.values, change), None)
    if isinstance(value, Mapping):
        return {name: replaced(part, change) for name, part in value.items()}
    if isinstance(value, tuple):
        return tuple(replaced(part, change) for part in value)
    return change(value)


def _sentence(language: str | None, text: str, values: Mapping[str, Any]) -> str:
    if language and text:
        text = languages.catalogue(language).gettext(text)
    return _filled(text, values, language)


def _counted(language: str | None, forms: tuple[str, str], values: Mapping[str, Any]) -> str:
    one, several = forms
    if language:
        text = languages.catalogue(language).ngettext(one, several, values["n"])
    else:
        text = one if values["n"] == 1 else several
    return _filled(text, values, language)


def _filled(text: str, values: Mapping[str, Any], language: str | None) -> str:
    return text.format_map({name: in_language(value, language) for name, value in values.items()})


def _joined(language: str | None, parts: tuple[Any, ...], separator: str) -> str:
    return separator.join(in_language(part, language) for part in parts)
