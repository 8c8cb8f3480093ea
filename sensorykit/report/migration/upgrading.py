"""Opening an old report notebook to print it, and upgrading its file."""

import os
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from ... import render
from ...errors import DataError
from ...render.kernel import PLACE_IN_FILE
from .. import notebooks, outputs, running
from .merging import Migrated, migrated


@dataclass(frozen=True)
class Upgraded:
    """What `upgrade` did.

    Parameters
    ----------
    original : pathlib.Path or None
        Where the notebook is kept as it was; or None, if it needed no upgrade.
    to_mend : tuple of str
        A sentence for each of your cells that uses something which is gone.

    Examples
    --------
    >>> import sensorykit as sk
    >>> print(sk.report.Upgraded(None, ()))
    This notebook needs no upgrade.
    """

    original: Path | None
    to_mend: tuple[str, ...]

    def __str__(self) -> str:
        if self.original is None:
            return "This notebook needs no upgrade."
        lines = [f"The notebook is up to date, and the original is kept as {self.original}."]
        if self.to_mend:
            lines.append("Mend or delete these cells of yours. Each has a note above it.")
        return "\n  ".join([*lines, *self.to_mend])


def upgrade(notebook: str | os.PathLike[str]) -> Upgraded:
    """Bring a report notebook of an earlier release up to date, so that it runs in Jupyter.

    Parameters
    ----------
    notebook : str or pathlib.Path
        The .ipynb file. Close it in Jupyter first. Its data must be where it reads them.

    Returns
    -------
    Upgraded
        Where the original is kept, and which of your cells are left to mend.

    See Also
    --------
    write : Prints an old notebook without changing its file.

    Notes
    -----
    A cell that you did not change gives way to today's. Whatever you added or edited stays in
    its place, and your settings, exclusions and conclusions are carried over.

    Examples
    --------
    >>> import sensorykit as sk
    >>> print(sk.report.upgrade("report.ipynb"))  # doctest: +SKIP
    """
    path = Path(notebook).expanduser()
    result = _migrated(notebooks.load(path), path.parent)
    if result is None:
        return Upgraded(None, ())
    outputs.require_writable([path], [], replace=True)
    cells = result.notebook.cells
    for problem in result.problems:
        note = "**Mend or delete the next cell.** " + " ".join(problem.remedies)
        hidden = {"tags": ["remove-cell"]}
        cells.insert(cells.index(problem.cell), new_markdown_cell(note, metadata=hidden))
    if "report" in result.notebook.metadata.sensorykit:
        _drop_other_sections(result, path.resolve().parent)
    marks = (f"{result.release}{f', {n}' if n > 1 else ''}" for n in count(1))
    names = (path.with_stem(f"{path.stem} ({mark})") for mark in marks)
    original = next(name for name in names if not name.exists())
    outputs.put(
        {original: path.read_bytes(), path: notebooks.as_file(result.notebook)}, record=False
    )
    return Upgraded(original, tuple(map(str, result.problems)))


def opened(path: Path) -> NotebookNode:
    """The notebook in a file, as today's release can run it. The file is left as it is."""
    notebook = notebooks.load(path)
    for index, cell in enumerate(notebook.cells):
        cell.metadata[PLACE_IN_FILE] = index
    result = _migrated(notebook, path.parent)
    if result is None:
        return notebook
    if result.problems:
        problems = "".join(f"\n  {problem}" for problem in result.problems)
        raise DataError(
            f"{path.name} is from sensorykit {result.release}, and cells that you wrote or edited "
            f'need mending:{problems}\nRun sensorykit upgrade "{path}", which puts today\'s cell '
            "beside each of yours and keeps the original. Then mend or delete yours."
        )
    return result.notebook


def _migrated(old: NotebookNode, folder: Path) -> Migrated | None:
    """With a subtitle that is only the data file's name marked as that, for a client's sake."""
    if result := migrated(old):
        metadata = result.notebook.metadata
        names = {path.stem for path in outputs.inputs_of(notebooks.files_read(old, folder))}
        if metadata.get("subtitle") in names:
            metadata.sensorykit["data_name"] = metadata.pop("subtitle")
    return result


def _drop_other_sections(result: Migrated, folder: Path) -> None:
    """Run the opening cells, to learn which of the template's cells apply to the study."""
    notebook = result.notebook
    (settings,) = notebooks.tagged(notebook, "settings")
    broken = [problem.cell for problem in result.problems]
    opening = notebook.cells[: notebook.cells.index(settings) + 1]
    with render.Kernel(folder) as kernel:
        kernel.execute(notebook, is_wanted=lambda cell: cell in opening and cell not in broken)
        sections = running.call(kernel, running.sections, "study, settings")
    notebook.metadata.sensorykit["sections"] = sections
    notebook.cells = [cell for cell in notebook.cells if running.conditions(cell) <= set(sections)]
