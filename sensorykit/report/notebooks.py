"""The report notebooks, with a study's settings written into them as data."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from ..errors import DataError
from ..shipped import TEMPLATES
from ..study import Study

TITLES = {"profile": "Sensory profile report", "paired": "Paired comparison report"}


def load(path: Path) -> NotebookNode:
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except OSError as error:
        raise DataError(f"Cannot open {path}: {error.strerror}.") from None
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise DataError(f"{path.name} is not a Jupyter notebook. Save it again.") from None


def for_study(study: Study, settings: Mapping[str, Any]) -> NotebookNode:
    """Our report for this kind of study. `repr` keeps every value a literal, never code."""
    notebook = load(TEMPLATES / f"{study.kind}_report.ipynb")
    notebook.metadata["title"] = TITLES[study.kind]
    set_cell(notebook, "settings", "\n".join(f"{k} = {v!r}" for k, v in settings.items()))
    return notebook


def set_cell(notebook: NotebookNode, tag: str, source: str) -> None:
    (cell,) = (cell for cell in notebook.cells if tag in cell.metadata.get("tags", ()))
    cell.source = source


def reading_source(
    data: Path, beside: Path, options: Mapping[str, Any], *, name_assessors: bool
) -> str:
    """The cell that reads the data again. Data near the notebook can be moved along with it."""
    data, folder = data.resolve(), beside.resolve().parent
    place = data.relative_to(folder) if data.is_relative_to(folder) else data
    arguments = [
        repr(place.as_posix()),
        *(f"{k}={v!r}" for k, v in options.items() if v is not None),
    ]
    source = f"study = sk.read({', '.join(arguments)})"
    return source if name_assessors else f"{source}\nstudy = study.anonymised()"


def as_file(notebook: NotebookNode) -> bytes:
    """The notebook's file, without what is left of its progress bars."""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [out for out in cell.outputs if "\r" not in out.get("text", "")[:1]]
    notebook.metadata["written_as"] = _fingerprint(notebook)
    return str(nbformat.writes(notebook)).encode("utf-8")


def require_unedited(path: Path) -> None:
    """Refuse to replace a notebook that holds somebody's own writing."""
    try:
        notebook = load(path)
    except DataError:
        return
    if notebook.metadata.get("written_as") != _fingerprint(notebook):
        raise DataError(
            f"{path.name} has cells that you wrote or changed, and was left as it is. "
            "Choose another name, or delete it first."
        )


def _fingerprint(notebook: NotebookNode) -> str:
    """What the cells say. Running a notebook changes outputs, and may add an empty cell."""
    sources = [cell.source for cell in notebook.cells if cell.source]
    return hashlib.sha256("\0".join(sources).encode("utf-8")).hexdigest()
