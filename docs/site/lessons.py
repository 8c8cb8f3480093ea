"""The lessons, quizzes and recipes with their outputs."""

import re
from concurrent.futures import Executor
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from sensorykit import course, render, show


def write(folder: Path, workers: Executor) -> None:
    """Run the teacher's copy of the course, and keep each notebook for the site."""
    with TemporaryDirectory() as scratch:
        course.write(scratch, solutions=True)
        files = [file for file in Path(scratch).rglob("*.ipynb") if file.stem != "glossary"]
        for file, notebook in zip(files, workers.map(_run, files), strict=True):
            target = folder / file.relative_to(scratch)
            target.parent.mkdir(parents=True, exist_ok=True)
            to_docs = "../" * len(target.relative_to(folder).parts) + "docs"
            for cell in notebook.cells:
                _prepare(cell, to_docs)
            notebook.metadata.pop("widgets", None)
            nbformat.write(notebook, target)


def _run(file: Path) -> nbformat.NotebookNode:
    return render.execute(nbformat.read(file, as_version=4), folder=file.parent)


def _prepare(cell: nbformat.NotebookNode, to_docs: str) -> None:
    """Fold a solution away, and leave of a widget only its picture."""
    is_solution = "solution" in cell.metadata.get("tags", ())
    # What a printed report hides, a reader of the notebook needs to see.
    cell.metadata["tags"] = ["hide-cell"] if is_solution and cell.cell_type == "code" else []
    if cell.cell_type == "code":
        cell.outputs = [output for output in cell.outputs if not _needs_a_kernel(output)]
        for output in cell.outputs:
            output.get("data", {}).pop(show.TABLE_DATA, None)  # only the workbook reads it
        return
    cell.source = re.sub(r"\((\.\./)?glossary\.ipynb", f"({to_docs}/glossary.md", cell.source)
    # Jupyter keeps the capitals of a heading in its anchor, and MyST does not.
    cell.source = re.sub(r"(?<=\]\()[^)\s]*#[^)\s]+", lambda link: link[0].lower(), cell.source)
    if is_solution:
        opening = '<details class="solution"><summary>Show the explanation</summary>'
        cell.source = f"{opening}\n\n{cell.source}\n\n</details>"


def _needs_a_kernel(output: nbformat.NotebookNode) -> bool:
    """Whether it is a widget's controls, advice on them, or a progress bar."""
    about, data = output.get("metadata", {}).get("sensorykit", {}), output.get("data", {})
    is_caption = "<em>" in data.get("text/html", "")
    has_no_picture = "application/vnd.jupyter.widget-view+json" in data and "image/png" not in data
    is_progress = output.get("name") == "stderr"
    return bool(about.get("screen_only") and not is_caption) or has_no_picture or is_progress
