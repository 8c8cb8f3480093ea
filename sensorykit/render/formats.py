"""A notebook as a PDF, a web page, a Word file or a deck."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from . import exporters
from .layout import Layout


def to_pdf(
    notebook: NotebookNode, layout: Layout | None = None, *, folder: Path, name: str = "Notebook"
) -> bytes:
    """Typeset a notebook with the outputs that it holds.

    What cannot be printed, such as a character with no font, is reported by a warning.

    Parameters
    ----------
    notebook : NotebookNode
        A notebook with its outputs, as `execute` returns it.
    layout : Layout, optional
        The title block, audience, language and template.
    folder : Path
        Where the notebook's pictures are.
    name : str, default "Notebook"
        The title, if neither the layout nor the notebook gives one.

    Returns
    -------
    bytes
        The content of a ``.pdf`` file.

    See Also
    --------
    execute : Run the notebook first.

    Examples
    --------
    >>> import sensorykit as sk
    >>> from pathlib import Path
    >>> from nbformat.v4 import new_markdown_cell, new_notebook
    >>> notebook = new_notebook(cells=[new_markdown_cell("# Tasting")])
    >>> sk.render.to_pdf(notebook, folder=Path())[:4]
    b'%PDF'
    """
    return _export(exporters.PanelPDFExporter, notebook, layout, folder, name)


def to_html(
    notebook: NotebookNode, layout: Layout | None = None, *, folder: Path, name: str = "Notebook"
) -> str:
    """The same report as `to_pdf`, as one web page that loads nothing and runs no script.

    Parameters
    ----------
    notebook : NotebookNode
        A notebook with its outputs, as `execute` returns it.
    layout : Layout, optional
        The title block, audience, language and template.
    folder : Path
        Where the notebook's pictures are.
    name : str, default "Notebook"
        The title, if neither the layout nor the notebook gives one.

    Returns
    -------
    str
        The page, to be saved as UTF-8.

    See Also
    --------
    to_pdf : The same on paper.

    Examples
    --------
    >>> import sensorykit as sk
    >>> from pathlib import Path
    >>> from nbformat.v4 import new_markdown_cell, new_notebook
    >>> notebook = new_notebook(cells=[new_markdown_cell("# Tasting")])
    >>> sk.render.to_html(notebook, folder=Path())[:15]
    '<!doctype html>'
    """
    return _export(exporters.PanelHTMLExporter, notebook, layout, folder, name)


def to_docx(
    notebook: NotebookNode, layout: Layout | None = None, *, folder: Path, name: str = "Notebook"
) -> bytes:
    """The same report as `to_pdf`, as a Word file that can be edited.

    Parameters
    ----------
    notebook : NotebookNode
        A notebook with its outputs, as `execute` returns it.
    layout : Layout, optional
        The title block, audience, language and template.
    folder : Path
        Where the notebook's pictures are.
    name : str, default "Notebook"
        The title, if neither the layout nor the notebook gives one.

    Returns
    -------
    bytes
        The content of a ``.docx`` file.

    See Also
    --------
    to_pdf : The same, typeset.

    Examples
    --------
    >>> import sensorykit as sk
    >>> from pathlib import Path
    >>> from nbformat.v4 import new_markdown_cell, new_notebook
    >>> notebook = new_notebook(cells=[new_markdown_cell("# Tasting")])
    >>> sk.render.to_docx(notebook, folder=Path())[:2]
    b'PK'
    """
    return _export(exporters.PanelDocxExporter, notebook, layout, folder, name)


def to_pptx(
    notebook: NotebookNode, layout: Layout | None = None, *, folder: Path, name: str = "Notebook"
) -> bytes:
    """A notebook as a PowerPoint deck, with a slide for each finding.

    If any cell is tagged ``slide``, the deck holds only those cells, and each heading starts a
    slide.

    Parameters
    ----------
    notebook : NotebookNode
        A notebook with its outputs, as `execute` returns it.
    layout : Layout, optional
        The title block, audience, language and template.
    folder : Path
        Where the notebook's pictures are.
    name : str, default "Notebook"
        The title, if neither the layout nor the notebook gives one.

    Returns
    -------
    bytes
        The content of a ``.pptx`` file.

    See Also
    --------
    to_pdf : The whole report.

    Examples
    --------
    >>> import sensorykit as sk
    >>> from pathlib import Path
    >>> from nbformat.v4 import new_markdown_cell, new_notebook
    >>> notebook = new_notebook(cells=[new_markdown_cell("# Tasting")])
    >>> sk.render.to_pptx(notebook, folder=Path())[:2]
    b'PK'
    """
    return _export(exporters.PanelPptxExporter, notebook, layout, folder, name)


def _export(
    kind: type[exporters.PanelExporter],
    notebook: NotebookNode,
    layout: Layout | None,
    folder: Path,
    name: str,
) -> Any:
    given = {key: value for key, value in asdict(layout or Layout()).items() if value is not None}
    options = {key: value if key == "show_code" else str(value) for key, value in given.items()}
    exporter = kind(user_template=options.pop("template", None), **options)
    exporter.prints_warnings = False
    resources = {"metadata": {"name": name, "path": str(folder)}}
    return exporter.from_notebook_node(notebook, resources)[0]
