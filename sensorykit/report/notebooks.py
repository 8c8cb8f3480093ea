"""The report notebooks, with a study's settings written into them as data."""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path
from textwrap import indent
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from ..common.folders import TEMPLATES
from ..errors import DataError
from ..render.document import tags
from ..render.layout import AUDIENCES
from ..render.parsing.cleaning import without_chatter

TITLES = {
    "profile": "Sensory profile report",
    "paired": "Paired comparison report",
    "discrimination": "Difference test report",
}
_HOW_TO = (
    "This notebook is the report. Choose **Run › Run All Cells** to see its figures, and change "
    "any cell. To print it, choose **File › Save and Export Notebook As › Panel_pdf** (or "
    "Panel_docx, Panel_pptx, Panel_html), or run `sensorykit report THIS.ipynb`. Code is hidden "
    "in print, and so is a cell with the tag `remove-cell`, like this one."
)
_CODING = "named, study = study, study.anonymised()"
_OVERALL = 'sk.profile.assessor_summary(study, **rules).rename_axis("Assessor")'
_ONE_MODEL = 'show.text(\n    "Each attribute was analysed by least squares'
_EITHER_MODEL = """model = sk.profile.model(study)
if model.mixed:
    show.text(f"{model.reason} {model.description}", report.software())
else:
"""


def load(path: Path) -> NotebookNode:
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except OSError as error:
        raise DataError(f"Cannot open {path}: {error.strerror}.") from None
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise DataError(f"{path.name} is not a Jupyter notebook. Save it again.") from None


def migrated(notebook: NotebookNode) -> NotebookNode:
    """A report notebook of release 0.1.0, which stated no kind of study, brought up to date."""
    if "written_as" not in notebook.metadata or "sensorykit" in notebook.metadata:
        return notebook
    paired = any(cell.get("id", "").startswith("paired-") for cell in notebook.cells)
    for cell in _tagged(notebook, "data"):
        if paired and not re.search(r"\b(kind|control)=", cell.source):
            reading = r"^(study = sk\.read\(.*)\)$"
            cell.source = re.sub(reading, r"\1, kind='paired')", cell.source, flags=re.M)
        cell.source = cell.source.replace("study = study.anonymised()", _CODING)
    for cell in notebook.cells:
        # It names the columns by position, and there are more of them now.
        cell.source = cell.source.replace(f"{_OVERALL}\n", f"{_OVERALL}.iloc[:, :5]\n")
        if cell.source.startswith(_ONE_MODEL):
            cell.source = _EITHER_MODEL + indent(cell.source, "    ")
    return notebook


def is_for_everyone(notebook: NotebookNode) -> bool:
    """Whether this is a report of ours in which no cell is marked as the panel leader's."""
    return "written_as" in notebook.metadata and not _tagged(notebook, "for-panel")


def for_study(
    analysis: str, settings: Mapping[str, Any], conclusions: tuple[str, ...]
) -> NotebookNode:
    """Our report, for a kernel that has the study. `repr` keeps every value a literal."""
    notebook = load(TEMPLATES / f"{analysis}_report.ipynb")
    notebook.metadata["title"] = TITLES[analysis]
    notebook.cells[0].source = _HOW_TO
    _tagged(notebook, "settings")[0].source = "\n".join(f"{k} = {v!r}" for k, v in settings.items())
    _tagged(notebook, "data")[0].source = ""
    if conclusions:
        lines = [
            "show.text(('Conclusions', ''))",
            f"show.bullets({list(conclusions)!r})",
            "show.text(('Results', ''))",
        ]
        _insert_after(notebook, "summary", new_code_cell("\n".join(lines)))
    return notebook


def _tagged(notebook: NotebookNode, tag: str) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if tag in cell.metadata.get("tags", ())]


def _insert_after(notebook: NotebookNode, tag: str, cell: NotebookNode) -> None:
    notebook.cells.insert(notebook.cells.index(_tagged(notebook, tag)[0]) + 1, cell)


def read_again(
    notebook: NotebookNode,
    source: Path,
    options: Mapping[str, Any],
    names: Mapping[str, str],
    *,
    coded: bool,
) -> None:
    """Let the notebook read its own study from `source`, with the attributes' `names`."""
    arguments = [repr(source.as_posix()), *(f"{name}={value!r}" for name, value in options.items())]
    lines = [f"study = sk.read({', '.join(arguments)})"]
    if any(name != label for label, name in names.items()):
        lines.append(f"study = study.renamed(attributes={dict(names)!r})")
    if coded:
        lines.append(_CODING)
        hidden = {"tags": ["remove-cell", "skip-execution"]}
        _insert_after(notebook, "data", new_code_cell("report.show_key(named)", metadata=hidden))
    _tagged(notebook, "data")[0].source = "\n".join(lines)


def is_coded(notebook: NotebookNode) -> bool:
    """Whether running it leaves the study with its own labels in `named`."""
    return any(_CODING in cell.source for cell in _tagged(notebook, "data"))


def files_read(notebook: NotebookNode, folder: Path) -> list[Path]:
    """The files whose names the notebook's code gives to a function such as `sk.read`."""
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    return [folder / name for _, name in re.findall(r"""read\w*\(\s*r?(['"])(.{1,250}?)\1""", code)]


def as_file(notebook: NotebookNode) -> bytes:
    """The notebook's file, without progress bars, warnings, or results for another audience."""
    left_out = AUDIENCES[notebook.metadata.get("sensorykit", {}).get("audience", "all")]
    for cell in notebook.cells:
        if cell.cell_type != "code":
            continue
        outputs = [] if left_out in tags(cell) else cell.outputs
        for output in outputs:
            if output.get("name") == "stderr":
                output.text = without_chatter(output.text)
        cell.outputs = [out for out in outputs if out.get("text", "-")[:1] not in ("", "\r")]
    notebook.metadata["written_as"] = _fingerprint(notebook)
    return str(nbformat.writes(notebook)).encode("utf-8")


def is_unedited(path: Path) -> bool:
    """Whether the file is a notebook of ours that holds nobody's own writing."""
    try:
        notebook = load(path)
    except DataError:
        return False
    return bool(notebook.metadata.get("written_as") == _fingerprint(notebook))


def _fingerprint(notebook: NotebookNode) -> str:
    """What the cells say. Running a notebook changes outputs, and may add an empty cell."""
    sources = [cell.source for cell in notebook.cells if cell.source]
    return hashlib.sha256("\0".join(sources).encode("utf-8")).hexdigest()
