"""A notebook as a file: opening it, finding its cells, and saving or printing it."""

import re
from collections.abc import Callable
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from .. import render
from ..errors import DataError
from ..render.document import tags
from ..render.parsing.cleaning import without_chatter


def load(path: Path) -> NotebookNode:
    """The notebook in a file. Its metadata always has a table of ours, if only an empty one."""
    try:
        notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except OSError as error:
        raise DataError(f"Cannot open {path}: {error.strerror}.") from None
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise DataError(f"{path.name} is not a Jupyter notebook. Save it again.") from None
    notebook.metadata.setdefault("sensorykit", {})
    return notebook


def tagged(notebook: NotebookNode, *wanted: str) -> list[NotebookNode]:
    """The cells that have any of these tags."""
    return [cell for cell in notebook.cells if tags(cell).intersection(wanted)]


def files_read(notebook: NotebookNode, folder: Path) -> list[Path]:
    """The files whose names the notebook's code gives to a function such as `sk.read`."""
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    return [folder / name for _, name in re.findall(r"""read\w*\(\s*r?(['"])(.{1,250}?)\1""", code)]


def converted(
    notebook: NotebookNode, ending: str, layout: "render.Layout", folder: Path, name: str
) -> bytes:
    """The content of a file with this ending, of a notebook that has been run."""
    content = converter(ending)(notebook, layout, folder=folder, name=name)
    return content.encode("utf-8") if isinstance(content, str) else bytes(content)


def converter(ending: str) -> Callable[..., str | bytes]:
    """The function that makes a file with this ending."""
    if ending == ".ipynb":
        return lambda notebook, *_, **__: as_file(notebook)
    return getattr(render, f"to_{ending[1:]}")


def as_file(notebook: NotebookNode) -> bytes:
    """The notebook's file, without progress bars or warnings."""
    for cell in notebook.cells:
        if cell.cell_type != "code":
            continue
        for output in cell.outputs:
            if output.get("name") == "stderr":
                output.text = without_chatter(output.text)
        cell.outputs = [out for out in cell.outputs if out.get("text", "-")[:1] not in ("", "\r")]
    # Without this, the record of our copy would vouch for the edited notebook that it came from.
    ours = notebook.metadata.setdefault("sensorykit", {})
    notebook.metadata.sensorykit["copy"] = ours.get("copy", 0) + 1
    return str(nbformat.writes(notebook)).encode("utf-8")
