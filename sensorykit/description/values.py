"""The types that an option can have. Each takes a value as a user gives it, or refuses it."""

import datetime
import math
import os
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Type:
    """`convert` raises TypeError for a wrong value. `typed` is the type on the command line."""

    expected: str
    convert: Callable[[Any], Any]
    typed: Any = str

    @property
    def in_python(self) -> str:
        """The type as a docstring gives it."""
        names = {LABELS: "str or list of str", PAIRS: "dict", RANGE: "(float, float)"}
        return names.get(self) or str(self.typed.__name__)


def _only(value: Any, *types: type) -> Any:
    if not isinstance(value, types) or (isinstance(value, bool) and bool not in types):
        raise TypeError
    return value


def label(value: Any) -> str:
    """A header, a label or a code, spelt as the reader spells cells. 7.0 is "7"."""
    if not isinstance(_only(value, str, Real), str):
        return str(value).removesuffix(".0")
    return " ".join(unicodedata.normalize("NFC", value).split())


def _several(value: Any) -> list[Any]:
    if isinstance(value, Mapping):
        raise TypeError
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _labels(value: Any) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(label, _several(value))))


def _range(value: Any) -> tuple[float, float]:
    ends = [float(_only(end, Real)) for end in _several(value)]
    if len(ends) != 2 or not -math.inf < ends[0] < ends[1] < math.inf:
        raise TypeError
    return ends[0], ends[1]


def _table(convert: Callable[[Any], Any]) -> Callable[[Any], dict[str, Any]]:
    return lambda table: {label(k): convert(v) for k, v in _only(table, Mapping).items()}


def _text(value: Any) -> str:
    return str(_only(value, str, datetime.date))


TEXT = Type("text in quotes", _text)
TEXTS = Type("text in quotes, or a list", lambda v: tuple(map(_text, _several(v))), list[str])
LABEL = Type("one name in quotes", label)
LABELS = Type('a name or a list of names, such as ["A", "B"]', _labels, list[str])
SWITCH = Type("true or false", lambda value: _only(value, bool), bool)
NUMBER = Type("a number", lambda value: float(_only(value, Real)), float)
WHOLE = Type("a whole number", lambda value: int(_only(value, Integral)), int)
RANGE = Type("the lowest and the highest score, such as [1, 9]", _range, tuple[float, float])
PATH = Type("a file's name in quotes", lambda value: Path(_only(value, str, os.PathLike)), Path)
PAIRS = Type('pairs of a name and its text, such as { A = "b" }', _table(label), list[str])
LISTS = Type('names with a list each, such as Odour = ["A", "B"]', _table(_labels), list[str])
