"""A client's copy, which is built from what is allowed.

Of the user's text it holds the labels of products and attributes, the title block and the
conclusions. It holds no reason, set-aside header, reading option, file name or panel leader's cell.
"""

import copy
import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from ..render.document import tags
from ..render.layout import AUDIENCES
from ..render.parsing.cleaning import without_paths
from ..render.parsing.widgets import VIEW

if TYPE_CHECKING:
    from ..study import Study

_RESULTS_ONLY = (
    "This copy of the report holds its results, and not the data. Read it as it is, because "
    "running it would clear the results."
)
_METADATA = ("title", "subtitle", "authors", "author", "date", "contents")
_OUR_METADATA = ("report", "language", "logo", "paper", "show_code", "audience")
_CELL_METADATA = ("caption", "raw_mimetype", "format")
_TAGS = {"page-break", "contents", "summary", "raises-exception", "remove-input"}
_SLIDE_TAGS = {"no-slide", "slide", "slide-only", "slide-appendix"}


def allowed_study(study: "Study") -> "Study":
    """The study under codes, with no reason for an exclusion and no note for the panel leader."""
    coded = study.anonymised()
    return replace(
        coded,
        reading_notes=tuple(note for note in coded.reading_notes if note.for_client),
        exclusions=tuple(exclusion._replace(reason="") for exclusion in coded.exclusions),
    )


def allowed_notebook(notebook: NotebookNode, folder: Path) -> NotebookNode:
    """A notebook of what the client's pages print. It has no way to the data, so it cannot run."""
    ours = _only(notebook.metadata.sensorykit, _OUR_METADATA) | {"results_only": True}
    cells = [new_markdown_cell(_RESULTS_ONLY, metadata={"tags": ["remove-cell"]})]
    for cell in notebook.cells:
        if not tags(cell) & {"remove-cell", *AUDIENCES["client"]}:
            cells.append(_as_printed(cell, folder, show_code=bool(ours.get("show_code"))))
    cells = [cell for cell in cells if cell.source or cell.get("outputs") or tags(cell)]
    for number, cell in enumerate(cells):
        cell["id"] = f"cell-{number}"
    metadata = _only(notebook.metadata, _METADATA) | {"sensorykit": ours}
    return new_notebook(cells=cells, metadata=metadata | {"language_info": {"name": "python"}})


def _as_printed(original: NotebookNode, folder: Path, *, show_code: bool) -> NotebookNode:
    cell, tagged = copy.deepcopy(original), tags(original)
    cell["metadata"] = _only(cell.metadata, _CELL_METADATA)
    cell.metadata["tags"] = sorted(tagged & (_TAGS | _SLIDE_TAGS))
    if "remove-input" in tagged or (cell.cell_type == "code" and not show_code):
        cell.source = ""
        cell.pop("attachments", None)
    if cell.cell_type != "code":
        cell.source = re.sub(r"(?s)<!--.*?-->", "", cell.source)
        return cell
    if "remove-output" in tagged:
        cell.outputs = []
    for output in cell.outputs:
        data = output.get("data", {})
        data.pop(VIEW, None)  # the state of every widget, the panel leader's too, stays behind
        for place, name in ((output, "text"), (output, "evalue"), (data, "text/plain")):
            if name in place:
                place[name] = without_paths(place[name], folder)
        if "traceback" in output:
            output.traceback = [f"{output.ename}: {output.evalue}"]
    return cell


def _only(metadata: dict[str, Any], allowed: tuple[str, ...]) -> dict[str, Any]:
    return {name: metadata[name] for name in allowed if name in metadata}
