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

from .. import render
from ..common.folders import TEMPLATES
from ..errors import DataError
from ..kinds import Kind
from ..messages import in_language
from ..render.document import tags
from ..render.parsing.cleaning import without_chatter
from . import prose
from .settings import Settings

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
    for cell in tagged(notebook, "data"):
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
    return "written_as" in notebook.metadata and not tagged(notebook, "for-panel")


def for_study(kind: Kind, settings: Settings, language: str) -> NotebookNode:
    """Our report, for a kernel that has the study. `repr` keeps every value a literal."""
    name = kind.report if (TEMPLATES / f"{kind.report}_report.ipynb").exists() else "profile"
    notebook = load(TEMPLATES / f"{name}_report.ipynb")
    notebook.metadata["title"] = in_language(kind.title, language)
    notebook.metadata["sensorykit"] = {"report": name, "language": language}
    tagged(notebook, "data")[0].source = ""
    cell = tagged(notebook, "settings")[0]
    values = {"wishes": dict(settings.wishes), "conclusions": list(settings.conclusions)}
    values = vars(settings) | values
    if "Settings(" in cell.source:
        lines = "".join(f"    {name}={value!r},\n" for name, value in values.items())
        cell.source = f"settings = report.Settings(\n{lines})\nsk.use_language({language!r})"
    else:
        cell.source = "\n".join(f"{k} = {v!r}" for k, v in values.items())
        cell.source += f"\nsk.use_language({language!r})"
        _insert_after(notebook, "summary", new_code_cell("show.bullets(conclusions)"))
    prose.translate(notebook, language)
    return notebook


def converted(
    notebook: NotebookNode, ending: str, layout: "render.Layout", folder: Path, name: str
) -> bytes:
    """The content of a file with this ending, of a notebook that has been run."""
    if ending == ".ipynb":
        return as_file(notebook)
    content = getattr(render, f"to_{ending[1:]}")(notebook, layout, folder=folder, name=name)
    return content.encode("utf-8") if isinstance(content, str) else bytes(content)


def tagged(notebook: NotebookNode, *wanted: str) -> list[NotebookNode]:
    """The cells that have any of these tags."""
    return [cell for cell in notebook.cells if tags(cell).intersection(wanted)]


def _insert_after(notebook: NotebookNode, tag: str, cell: NotebookNode) -> None:
    notebook.cells.insert(notebook.cells.index(tagged(notebook, tag)[0]) + 1, cell)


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
    tagged(notebook, "data")[0].source = "\n".join(lines)


def is_coded(notebook: NotebookNode) -> bool:
    """Whether running it leaves the study with its own labels in `named`."""
    return any(_CODING in cell.source for cell in tagged(notebook, "data"))


def files_read(notebook: NotebookNode, folder: Path) -> list[Path]:
    """The files whose names the notebook's code gives to a function such as `sk.read`."""
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    return [folder / name for _, name in re.findall(r"""read\w*\(\s*r?(['"])(.{1,250}?)\1""", code)]


def as_file(notebook: NotebookNode) -> bytes:
    """The notebook's file, without progress bars, warnings, or results for another audience."""
    for cell in notebook.cells:
        if cell.cell_type != "code":
            continue
        outputs = cell.outputs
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
