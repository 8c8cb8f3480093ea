"""The options as flags of a command."""

from collections.abc import Callable, Collection, Mapping, Sequence
from inspect import Parameter, signature
from typing import Annotated, Any

import typer

from ..errors import DataError
from .options import Option, options_of
from .values import LABELS, PAIRS, SWITCH, TEXTS

Command = Callable[..., None]


def flag(text: str, *names: str, **more: Any) -> Any:
    """A command's flag. Its help `text` states any default, so typer does not."""
    return typer.Option(*names, help=text, show_default=False, **more)


def with_flags(*sections: type, only: Collection[str] = ()) -> Callable[[Command], Command]:
    """Give a command that takes ``**flags`` one flag for each option, or for `only` some."""

    def add(command: Command) -> Command:
        declared = [p for p in signature(command).parameters.values() if p.kind != p.VAR_KEYWORD]
        options = {name: o for section in sections for name, o in options_of(section).items()}
        flags = [_parameter(name, o) for name, o in options.items() if name in only or not only]
        command.__signature__ = signature(command).replace(parameters=declared + flags)  # type: ignore[attr-defined]
        command.__annotations__ = {p.name: p.annotation for p in declared + flags}
        return command

    return add


def _parameter(name: str, option: Option) -> Parameter:
    usual = f"--{name.replace('_', '-')}"
    text, metavar = option.help, None
    if option.type is PAIRS:
        text, metavar = f"{text} Repeatable.", "NAME=TEXT"
    elif option.type in (LABELS, TEXTS):
        text, metavar = f"{text} Repeatable.", "TEXT"
    elif option.choices:
        metavar = "|".join(option.choices)
    elif option.type is SWITCH:
        usual += f"/--no-{usual[2:]}"
    about = flag(text, *(option.flags or [usual]), metavar=metavar)
    typed: Any = option.type.typed | None
    return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[typed, about])


def given(section: type, flags: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the flags that belong to a section and were given, as keywords."""
    keywords = {}
    for name, option in options_of(section).items():
        if flags.get(name) not in (None, [], ()):
            keywords[name] = _pairs(name, flags[name]) if option.type is PAIRS else flags[name]
    return keywords


def _pairs(name: str, typed: Sequence[str]) -> dict[str, str]:
    pairs = {}
    for text in typed:
        # A margin may hold an equals sign, and so may a label.
        key, _, value = text.replace(":pd=", ":pd\0").rpartition("=")
        if not key.strip():
            form = "attribute=wish, such as Silky=more" if name == "wishes" else "test=1"
            raise DataError(f"Write {name} as {form}; got {text!r}.")
        if key.strip() in pairs:
            raise DataError(f"There are two {name} for {key.strip()!r}. Keep one.")
        pairs[key.strip()] = value.strip().replace("\0", "=")
    return pairs
