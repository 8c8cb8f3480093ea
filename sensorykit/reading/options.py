"""What the user said about a file, and how a message tells them to say more."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ..errors import DataError, require_choice
from .cells import as_text


@dataclass(frozen=True)
class Options:
    """The keywords of `read`, all as text."""

    kind: str | None = None
    assessor: tuple[str, ...] = ()
    product: tuple[str, ...] = ()
    replicate: tuple[str, ...] = ()
    attributes: tuple[str, ...] = ()
    control: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    missing: tuple[str, ...] = ()
    decimal: str | None = None

    @classmethod
    def of(cls, **given: Any) -> "Options":
        """Check the keywords, taking one value wherever a list may stand."""
        lists = {"assessor", "product", "replicate", "attributes", "missing"}
        given = {name: value for name, value in given.items() if value is not None}
        tidy: dict[str, Any] = {
            name: _texts(value) if name in lists else as_text(value)
            for name, value in given.items()
        }
        options = cls(**tidy)
        if options.kind is not None:
            require_choice(options.kind, ("profile", "paired"), "kind of study")
        if options.decimal not in {None, ".", ","}:
            raise DataError(f"The decimal mark is '.' or ',', and got {options.decimal!r}.")
        if options.kind == "profile" and options.control:
            raise DataError("Only a paired study has a control. Leave out control or kind.")
        return options

    @property
    def paired(self) -> bool:
        """Whether the user said that these are paired comparisons."""
        return self.kind == "paired" or bool(self.control)


def _texts(value: object) -> tuple[str, ...]:
    values = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    return tuple(dict.fromkeys(map(as_text, values)))


def option(name: str, *values: str) -> str:
    """An option as it is written in Python and on the command line.

    >>> print(option("product", "Brand", "Fat level"))
    product=["Brand", "Fat level"] (--product Brand --product "Fat level")
    """
    quoted = [f'"{value}"' for value in values]
    python = quoted[0] if len(values) == 1 else f"[{', '.join(quoted)}]"
    shell = " ".join(f"--{name} " + (v if v.isalnum() else f'"{v}"') for v in values)
    return f"{name}={python} ({shell})"


def quote(text: str) -> str:
    """The user's text inside a message, cut short if it is long."""
    return f'"{text}"' if len(text) <= 60 else f'"{text[:57]}..."'
