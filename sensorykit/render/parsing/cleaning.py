"""Printed text without what belongs to the computer that made it: progress bars and paths."""

import os
import re
import sys
import tempfile
from pathlib import Path

_PROGRESS = re.compile(r"^.*(\d+%\||\d(it/s|s/it)\b).*\n?", re.M)
_WARNING = re.compile(r"^\S.*:\d+: \w*(Warning|Error): .*(\n(?!\S.*:\d+: ).*)*?\n  \S.*\n?", re.M)
_BARE_WARNING = re.compile(r"^\S.*:\d+: \w*Warning: .*\n?", re.M)

_WORD = r"""[^\s\\/'"<>|:]+"""
# A notebook may have been run elsewhere, so these roots count as well as this computer's.
_ROOTS = [
    r"/(?:home|Users|Volumes|mnt|media|tmp|var/folders)(?=/)",
    r"[A-Za-z]:(?=[\\/]{1,2}\w)",
    r"(?:\\{2,4}|(?<![:/])//)\w[\w.$-]+(?=[\\/]{1,2}\w)",  # a network share
    r"(?<![:/<)\]])/\w+(?=/[\w /-]+\.[A-Za-z]\w{1,4}\b)",  # any folder, on the way to a file
]
# A name goes on past a space if it has no ending yet, and if more of the path clearly follows.
_MORE = r"""(?=\\|/[^\n'"<>|:]*?(?:/|['"]|\.[A-Za-z]\w{1,4}\b))"""
_NAME = rf"(?:(?:(?!{_WORD}\.\w{{2,5}}\W){_WORD} ){{1,8}}{_WORD}{_MORE}|{_WORD})"


def without_chatter(stderr: str) -> str:
    """A stream with no progress bars and none of Python's warnings, which name local files."""
    return _BARE_WARNING.sub("", _WARNING.sub("", _PROGRESS.sub("", stderr)))


def without_paths(text: str, folder: Path | None) -> str:
    """Text with each path on a computer or a network cut down to its last name."""
    homes = [os.path.expanduser("~"), tempfile.gettempdir()]  # noqa: PTH111 (it never raises)
    roots = [Path(root) for root in (folder or ".", *homes, sys.prefix, sys.base_prefix)]
    roots = [form for root in roots for form in (root.absolute(), root.resolve()) if form.name]
    spellings = {text for root in roots for text in (str(root), root.as_posix())}
    known = map(re.escape, sorted(spellings, key=len, reverse=True))
    path = rf"(?<![\w.])(?:{'|'.join([*known, *_ROOTS])})(?![\w-])(?:[\\/]+{_NAME})*"
    return re.sub(path, _last_name, text)


def _last_name(path: re.Match[str]) -> str:
    """Labels such as "A:/B" or "C:/D/E" look like paths, but name no folder worth hiding."""
    *folders, last = re.split(r"[\\/]+", path[0])
    return last if any(len(folder) > 2 for folder in folders) else path[0]
