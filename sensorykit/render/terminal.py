"""Monospaced text: highlighted code, and what a terminal would show of a stream or an error."""

import os
import re
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from pygments.lexers import TextLexer, get_lexer_by_name
from pygments.token import Token
from pygments.util import ClassNotFound

from .nodes import Element, Node, Style

_SYNTAX = {
    Token.Comment: Style("#66707a", italic=True),
    Token.Keyword: Style("#1f4e79", bold=True),
    Token.Operator.Word: Style("#1f4e79", bold=True),
    Token.Name.Builtin: Style("#00639b"),
    Token.Name.Function: Style("#00639b"),
    Token.String: Style("#00704f"),
    Token.Number: Style("#a84700"),
}
# The eight ANSI colours, dark enough to read on white.
_ANSI = ("#222222", "#b3261e", "#00704f", "#8a6500", "#00639b", "#8e3b8a", "#00747a", "#66707a")
_ESCAPE = re.compile(r"(\x1b\[[0-9;?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\))")
_PROGRESS = re.compile(r"\r(?!\n)|\d+%\||\d(it/s|s/it)\b")
_WARNING = re.compile(r"^\S.*:\d+: \w*(Warning|Error): .*(\n(?!\S.*:\d+: ).*)*?\n  \S.*\n?", re.M)
_BARE_WARNING = re.compile(r"^\S.*:\d+: \w*Warning: .*\n?", re.M)


def highlighted(code: str, language: str) -> Element:
    try:
        lexer = get_lexer_by_name(language, ensurenl=False)
    except ClassNotFound:
        lexer = TextLexer(ensurenl=False)
    spans: list[Node] = []
    for token, text in lexer.get_tokens(code.rstrip().expandtabs(4)):
        style = next((style for kind, style in _SYNTAX.items() if token in kind), None)
        spans.append(Element("span", [text], style) if style else text)
    return Element("source", spans)


def without_chatter(stderr: str) -> str:
    """A stream with no progress bars and none of Python's warnings, which name local files."""
    lines = [line for line in stderr.split("\n") if not _PROGRESS.search(line + "\n")]
    return _BARE_WARNING.sub("", _WARNING.sub("", "\n".join(lines)))


def without_paths(text: str, folder: Path | None) -> str:
    """Text with each path on this computer cut down to its last name."""
    homes = [os.path.expanduser("~"), tempfile.gettempdir()]  # noqa: PTH111 (it never raises)
    roots = [Path(root) for root in (folder or ".", *homes, sys.prefix, sys.base_prefix)]
    roots = [form for root in roots for form in (root.absolute(), root.resolve())]
    spellings = {
        spelling
        for root in roots
        if root.name
        for spelling in (str(root), root.as_posix(), str(root).replace("\\", "\\\\"))
    }
    known = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    # A notebook may have been run elsewhere, so the usual homes and drives count too.
    usual = r"/(?:home|Users|Volumes|mnt|media|tmp|var/folders)(?=/)|[A-Za-z]:(?=[\\/]{1,2}\w)"
    name = r"[^\s\\/'\"<>|]+"
    path = rf"(?<![\w.])(?:{known}|{usual})(?![\w-])(?:[\\/]+{name}(?: [\w.-]+(?=\\))*)*"
    return re.sub(path, lambda found: re.split(r"[\\/]", found[0])[-1], text)


def screen(text: str) -> list[Node]:
    """The block that a terminal would be left showing, in its colours; none if that is empty."""
    text = "\n".join(map(_overwritten, text.split("\n"))).strip("\n").rstrip()
    spans: list[Node] = []
    style = Style()
    for index, part in enumerate(_ESCAPE.split(text)):
        if index % 2:
            style = _restyled(style, part[2:-1]) if part.endswith("m") else style
        elif part:
            spans.append(part if style == Style() else Element("span", [part], style))
    return [Element("pre", spans)] if _ESCAPE.sub("", text).strip() else []


def _overwritten(line: str) -> str:
    """A line after its carriage returns and backspaces."""
    shown = ""
    for part in line.split("\r"):
        erases = "\x1b" in shown or "\x1b" in part
        shown = part if part and erases else part + shown[len(part) :]
    kept: list[str] = []
    for sign in shown:
        if sign != "\b":
            kept.append(sign)
        elif kept:
            kept.pop()
    return "".join(kept).expandtabs()


def _restyled(style: Style, codes: str) -> Style:
    # Colours beyond the basic eight are printed in black.
    for code in re.sub(r"\b[34]8;(5;\d+|2(;\d+){3})", "39", codes).split(";"):
        number = int(code) if code.isdecimal() else 0
        if number == 0:
            style = Style()
        elif number in (1, 22):
            style = replace(style, bold=number == 1)
        elif number // 10 in (3, 9):
            style = replace(style, colour=_ANSI[number % 10] if number % 10 < 8 else "")
    return style
