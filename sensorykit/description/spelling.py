"""Options as they are written: in Python, on the command line and in a description."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit


def plain(value: Any, name: str = "") -> Any:
    """An option's value in the types of TOML. A list of one is that one, and codes are numbers."""
    if name in ("missing", "answers") and re.fullmatch(r"0|-?[1-9][0-9]{0,8}", str(value)):
        return int(value)
    if isinstance(value, Mapping):
        return {key: plain(item, name) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return plain(value[0], name) if len(value) == 1 else [plain(item, name) for item in value]
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value.as_posix() if isinstance(value, Path) else value


def as_toml(key: str, value: Any) -> str:
    """One line of a description.

    >>> as_toml("answers", {"test": "1", "control": ""})
    'answers = {test = 1, control = ""}'
    """
    value = plain(value, key)
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update(value)
        value = table
    return f"{tomlkit.key(key).as_string()} = {tomlkit.item(value).as_string()}"


def as_keywords(settings: Mapping[str, Any]) -> str:
    """Options for Python, and then for the command line.

    >>> print(as_keywords({"product": ["Brand", "Fat level"]}))
    product=["Brand", "Fat level"] (--product Brand --product "Fat level")
    """
    keywords, flags = [], []
    for name, given in settings.items():
        value, flag = plain(given, name), f"--{name.replace('_', '-')}"
        keywords.append(f"{name}={_in_python(value)}")
        if name == "scale":
            flags.append(f"{flag} {value[0]} {value[1]}")
        elif isinstance(value, dict):
            flags += [f"{flag} " + _in_shell(f"{key}={code}") for key, code in value.items()]
        elif isinstance(value, list):
            flags += [f"{flag} {_in_shell(item)}" for item in value]
        else:
            flags.append(f"{flag} {_in_shell(value)}")
    return f"{', '.join(keywords)} ({' '.join(flags)})"


def _in_python(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f'"{k}": {_in_python(v)}' for k, v in value.items()) + "}"
    return str(tomlkit.item(value).as_string())


def _in_shell(text: object) -> str:
    return str(text) if re.fullmatch(r"[\w=-]+", str(text)) else f'"{text}"'
