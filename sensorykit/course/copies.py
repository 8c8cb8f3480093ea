"""The learner's copy of the course."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..common.folders import DATA, GLOSSARY, NOTEBOOKS
from ..errors import DataError, require_choice
from ..report.outputs import put
from ..words import count, listing

FIRST_LESSON = "00_start_here.ipynb"
OWN_STUDY = "my_study.ipynb"
PRACTICE_FILES = ("yoghurt.csv", "biscuits.csv", "soups.csv", "coffees.csv")
# The reader now asks about that file's 99s, and the lesson is about to show what they do.
LESSON_09_UPGRADE = (b"first_try = sk.read(path)", b"first_try = sk.read(path, scale=[0, 99])")
STARTER = ["# Work here, and put your answer in place of the dots.\n", "answer = ...\n"]


def practice_file(name: str = "yoghurt.csv") -> Path:
    """Where one of the lessons' simulated exports is. A learner's folder has a copy of each."""
    require_choice(name, PRACTICE_FILES, "practice file")
    return DATA / name


def lessons() -> list[Path]:
    return sorted(NOTEBOOKS.glob("[0-9][0-9]_*.ipynb"))


def without_claims(notebook: dict[str, Any]) -> dict[str, Any]:
    """The lesson without the cells that hold its prose to its results.

    They would stop a learner who tries other numbers, or who keeps a copy past an update.
    """
    return notebook | {"cells": [c for c in notebook["cells"] if "claims" not in _tags(c)]}


def without_solutions(notebook: dict[str, Any]) -> dict[str, Any]:
    """The lesson with a blank for each solution. The check, a solution's last line, stays."""
    cells = []
    for cell in notebook["cells"]:
        if "solution" not in _tags(cell):
            cells.append(cell)
        elif cell["cell_type"] == "code":
            source = [*STARTER, cell["source"][-1]]
            cells.append(cell | {"source": source, "metadata": {"tags": ["exercise"]}})
    return notebook | {"cells": cells}


def upgraded(saved: bytes) -> bytes | None:
    """A lesson that was saved from version 0.1.0, as it runs today. None if it needs no change."""
    try:
        before = json.loads(saved)
        after = without_claims(json.loads(saved.replace(*LESSON_09_UPGRADE)))
    except (ValueError, KeyError, TypeError):  # not a notebook
        return None
    return None if after == before else _as_file(after)


def glossary() -> dict[str, Any]:
    """The glossary as a notebook, which JupyterLab shows formatted, with links to the lessons."""
    text = GLOSSARY.read_text(encoding="utf-8")
    for lesson in lessons():
        number = lesson.name[:2]
        text = re.sub(rf"(?<=[( ]){number}(?=[,)])", f"[{number}]({lesson.name})", text)
    cell = {"cell_type": "markdown", "id": "terms", "metadata": {}, "source": text}
    return _load(NOTEBOOKS / FIRST_LESSON) | {"cells": [cell]}


@dataclass(frozen=True)
class Copy:
    """What `write` did, by file name. Printed, it tells the learner so.

    Attributes
    ----------
    written, current, kept, upgraded
        The files made now; those that were already as asked; those left as the learner has them;
        and those of the last that were saved from an older version, and made to run again.
    """

    folder: Path
    solutions: bool
    written: tuple[str, ...]
    current: tuple[str, ...]
    kept: tuple[str, ...]
    upgraded: tuple[str, ...]

    def __str__(self) -> str:
        form = "with" if self.solutions else "without"
        lines = [f"The course is in {self.folder}, {form} solutions."]
        if self.written:
            lines.append(f"Wrote {count(len(self.written), 'file')}.")
        if self.current:
            lines.append(f"Already up to date: {count(len(self.current), 'file')}.")
        if untouched := [name for name in self.kept if name not in self.upgraded]:
            lines.append(
                f"Kept as you left them: {listing(untouched)}. "
                "For a fresh copy of one, rename it and run this again."
            )
        if self.upgraded:
            lines.append(f"Upgraded to run today, with your work kept: {listing(self.upgraded)}.")
        if beside := [name for name in self.written + self.current if "_solutions." in name]:
            lines.append(f"Their solutions are in {listing(beside)}.")
        lines.append(f"To begin, open {FIRST_LESSON} in JupyterLab.")
        return "\n".join(lines)

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        printer.text(str(self))


def write(folder: str | Path, *, solutions: bool = False) -> Copy:
    """Write the lessons, the glossary and the practice files into `folder`.

    A file is replaced only if it is, byte for byte, one of the two forms of its lesson. So a lesson
    that was edited, or merely run and saved, is kept; its solutions then go in a file beside it.
    It is changed only as `upgraded` must.
    """
    folder = Path(folder)
    if folder.exists() and not folder.is_dir():
        raise DataError(f"{folder} is a file. Give a folder for the course.")
    if folder.resolve() == NOTEBOOKS.resolve():
        raise DataError(f"{folder} holds the originals of the lessons. Choose another folder.")
    files: dict[Path, bytes] = {}
    current: list[str] = []
    kept: list[str] = []

    def place(name: str, wanted: bytes, replaceable: bytes | None = None) -> bool:
        target = folder / name
        found = _contents(target)
        if found == wanted:
            current.append(name)
        elif found is None or found == replaceable:
            files[target] = wanted
        else:
            kept.append(name)
        return name not in kept

    for lesson in lessons():
        notebook = without_claims(_load(lesson))
        solved, blank = _as_file(notebook), _as_file(without_solutions(notebook))
        if not solutions:
            place(lesson.name, blank, solved)
        elif not place(lesson.name, solved, blank):
            place(f"{lesson.stem}_solutions.ipynb", solved)
    place("glossary.ipynb", _as_file(glossary()))
    for original in (NOTEBOOKS / OWN_STUDY, *map(practice_file, PRACTICE_FILES)):
        place(original.name, original.read_bytes())
    written = tuple(path.name for path in files)

    upgrades = []
    for name in kept:
        if name[:2].isdigit() and (new := upgraded(_contents(folder / name) or b"")):
            files[folder / name] = new
            upgrades.append(name)

    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DataError(f"Cannot make the folder {folder}: {error.strerror}.") from None
    put(files)
    return Copy(folder, solutions, written, tuple(current), tuple(kept), tuple(upgrades))


def launch(folder: str | Path) -> None:
    """Open the course in JupyterLab, for this computer alone, until Ctrl-C or File → Shut Down."""
    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(
        argv=[
            "--ip=127.0.0.1",
            f"--ServerApp.root_dir={Path(folder).resolve()}",
            f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
        ]
    )


def _tags(cell: dict[str, Any]) -> list[str]:
    return cell["metadata"].get("tags", [])


def _load(path: Path) -> dict[str, Any]:
    return json.loads(path.read_text(encoding="utf-8"))


def _contents(path: Path) -> bytes | None:
    """None if nothing is there. Whatever is there and cannot be read matches no lesson."""
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return b"" if path.is_symlink() else None
    except OSError:
        return b""


def _as_file(notebook: dict[str, Any]) -> bytes:
    """As Jupyter saves it."""
    return (json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n").encode()
