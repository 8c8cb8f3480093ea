"""The record of what we wrote, by which a file is known to hold nobody's own work.

It lists fingerprints of contents, one on a line, in the user's settings folder. So it adds nothing
to a folder of reports, holds no name or path, and knows a file that was moved.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..common.folders import settings_folder

# What Jupyter adds to the metadata of a notebook that is only opened, run and saved.
_JUPYTERS = {"kernelspec", "language_info", "widgets", "vscode", "execution", "ExecuteTime"}
_JUPYTERS |= {"trusted", "editable", "collapsed", "scrolled", "jupyter"}


def add(files: Mapping[Path, bytes]) -> None:
    """Record these files. If that fails, they only count as somebody else's the next time."""
    lines = "".join(f"{_fingerprint(path, content)}\n" for path, content in files.items())
    with suppress(OSError):
        _file().parent.mkdir(parents=True, exist_ok=True)
        with _file().open("ab") as record:
            record.write(lines.encode())


def unknown(paths: Iterable[Path]) -> list[Path]:
    """Those of the files that we did not write as they are now. An empty file holds no work."""
    known = set()
    with suppress(OSError):
        known = set(_file().read_text(encoding="ascii", errors="replace").split())
    contents = ((path, path.read_bytes()) for path in paths)
    return [path for path, data in contents if data and _fingerprint(path, data) not in known]


def _file() -> Path:
    return settings_folder() / "written.txt"


def _fingerprint(path: Path, content: bytes) -> str:
    if path.suffix.lower() == ".ipynb":
        with suppress(ValueError, LookupError, TypeError, AttributeError):  # it is no notebook
            content = json.dumps(_authored(json.loads(content)), sort_keys=True).encode()
    return hashlib.sha256(content).hexdigest()[:32]


def _authored(notebook: Mapping[str, Any]) -> list[Any]:
    """All that a person can write in a notebook: everything but the outputs and empty cells."""
    cells = [
        [cell["cell_type"], "".join(cell["source"]), _stated(cell["metadata"])]
        for cell in notebook["cells"]
    ]
    return [_stated(notebook["metadata"]), *(cell for cell in cells if cell[1] or cell[2])]


def _stated(metadata: Mapping[str, Any]) -> dict[str, Any]:
    """JupyterLab's property inspector gives a cell empty tags and an empty slide type."""
    empty: tuple[Any, ...] = ([], {}, "", {"slide_type": ""})
    return {k: value for k, value in metadata.items() if k not in _JUPYTERS and value not in empty}
