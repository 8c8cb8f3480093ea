"""A description as a TOML file."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeGuard

import tomlkit
from tomlkit.exceptions import TOMLKitError

from ..errors import DataError, require_choice
from . import values
from .options import Description, Option, options_of, stated, updated

FORMAT = 1
MOST_BYTES = 2**20
_SECTIONS = ("data", "exclude", "products", "attributes", "groups", "report")


def is_description(source: object) -> TypeGuard[Path]:
    return isinstance(source, Path) and source.suffix.lower() == ".toml"


def load(path: Path) -> Description:
    """The description in a file, with its paths taken from that file's folder."""
    try:
        with path.open("rb") as file:
            description = parse(file.read(MOST_BYTES + 1), path.name)
    except OSError as error:
        raise DataError(f"Cannot open {path}: {error.strerror}.") from None
    paths = {
        k: path.parent / v for k, v in stated(description.report).items() if isinstance(v, Path)
    }
    file_path = path.parent / Path(str(description.file)).expanduser()
    return replace(description, file=file_path, report=updated(description.report, paths))


def parse(content: bytes, name: str) -> Description:
    """Check every key and value. A message begins with `name` and the line."""
    if len(content) > MOST_BYTES:
        raise DataError(f"{name} is over 1 MB, and so is no description. Is it the data file?")
    try:
        text = content.decode("utf-8-sig")
        document = tomlkit.parse(text).unwrap()
    except UnicodeDecodeError:
        raise DataError(f"{name} is not in UTF-8. Save it again with that encoding.") from None
    except TOMLKitError as error:
        raise DataError(
            f"{name} cannot be read: {str(error).rstrip('.')}. Put text in straight quotes, and "
            "also a label with a space or a mark in it. Write each key once, and / in a path."
        ) from None

    @contextmanager
    def at(*keys: str) -> Iterator[None]:
        try:
            yield
        except DataError as error:
            raise DataError(f"{name}{_place(text, keys)}: {error}") from None

    with at("format"):
        _require_format(document.pop("format", None))
    description = Description()
    for section, table in document.items():
        with at(section):
            require_choice(section, (*_SECTIONS, "code_key", "format"), "key or table")
            if section == "code_key":
                key = Option(values.LABEL, "", "").checked(section, table)
                description = replace(description, code_key=key)
                continue
            if not isinstance(table, dict):
                raise DataError(f"{section} is a table. Write [{section}] on a line of its own.")
        for key, value in table.items():
            with at(section, key):
                description = _with(description, section, key, value)
    if description.file is None:
        raise DataError(f'{name} names no data file. Under [data], add file = "scores.xlsx".')
    return description


def _require_format(number: object) -> None:
    if type(number) is int and number > FORMAT:
        raise DataError(
            f"This description has format {number}, and this sensorykit reads format {FORMAT}. "
            "Install a newer sensorykit."
        )
    if type(number) is not int or number != FORMAT:
        raise DataError(f"A description begins with the line format = {FORMAT}.")


def _with(description: Description, section: str, key: str, value: Any) -> Description:
    part = getattr(description, section)
    if isinstance(part, Mapping):
        entry = options_of(description)[section].checked(f"[{section}]", {key: value})
        changed: dict[str, Any] = {section: {**part, **entry}}
        return replace(description, **changed)
    if section == "data" and require_choice(key, ["file", *options_of(part)], "option") == "file":
        return replace(description, file=Option(values.PATH, "", "").checked(key, value))
    if section == "report" and key == "for":
        key = "audience"
    return replace(description, **{section: updated(part, {key: value})})


def _place(text: str, keys: tuple[str, ...]) -> str:
    """The line on which the last key stands, below those before it, and its table."""
    start = 0
    for key in keys:
        match = re.compile(rf"""^[ \t\["']*{re.escape(key)}["'\s]*[].=]""", re.M).search(
            text, start
        )
        if not match:
            return f", in [{keys[0]}]" if keys[1:] else ""
        start = match.start()
    line = text.count("\n", 0, start) + 1
    return f", line {line}" + (f", in [{keys[0]}]" if keys[1:] else "")
