"""A report's notebook: its template, with the settings and the way to the study written in.

Every value goes through `repr`, so a user's text is always a literal and never code.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from ..common.folders import TEMPLATES
from ..kinds import kind_named
from ..languages import ENGLISH
from ..messages import in_language
from ..study import Study
from . import notebooks, prose
from .running import conditions
from .settings import Settings

_PLACE_FOR_EXCLUSIONS = (
    "# To leave somebody out, remove the # from the next line, edit it, and run all cells again.",
    '# .without(assessors="their label in the file", reason="Had a cold")',
)


def template(report: str) -> NotebookNode:
    """The shipped notebook of a report, such as "profile", marked as ours; or of "feedback"."""
    if report == "feedback":
        return notebooks.load(TEMPLATES / "feedback.ipynb")
    notebook = notebooks.load(TEMPLATES / f"{report}_report.ipynb")
    notebook.metadata.sensorykit["report"] = report
    return notebook


def for_study(study: Study, settings: Settings, language: str) -> NotebookNode:
    """The report of a study, for a kernel that has been given the study."""
    notebook = template(kind_named(study.kind).report)
    notebook.metadata["title"] = in_language(study.title, language)
    notebook.metadata.sensorykit["language"] = language
    notebooks.tagged(notebook, "data")[0].source = ""
    cell = notebooks.tagged(notebook, "settings")[0]
    values = {"wishes": dict(settings.wishes), "conclusions": list(settings.conclusions)}
    literals = {name: repr(value) for name, value in (vars(settings) | values).items()}
    cell.source = settings_source(literals, language)
    prose.translate(notebook, language)
    return notebook


def settings_source(expressions: Mapping[str, str], language: str) -> str:
    """The code of the cell tagged ``settings``."""
    lines = "".join(f"    {name}={expression},\n" for name, expression in expressions.items())
    return f"settings = report.Settings(\n{lines})\nsk.use_language({language!r})"


def read_again(
    notebook: NotebookNode,
    source: Path,
    options: Mapping[str, Any],
    names: Mapping[str, str],
    *,
    coded: bool,
) -> None:
    """Let the notebook read its own study from `source`, with the attributes' `names`.

    One statement reads, excludes and codes. So no variable ever holds the study with its names,
    whichever cells are run, and even if that statement fails.
    """
    arguments = [repr(source.as_posix()), *(f"{name}={value!r}" for name, value in options.items())]
    steps = [f"sk.read({', '.join(arguments)})"]
    if any(name != label for label, name in names.items()):
        steps.append(f".renamed(attributes={dict(names)!r})")
    data = notebooks.tagged(notebook, "data")[0]
    opening = "assessor_key, study = report.under_codes(" if coded else "study = ("
    data.source = "\n    ".join([opening, *steps, *_PLACE_FOR_EXCLUSIONS]) + "\n)"
    if coded:
        data.metadata["tags"] = [*data.metadata.tags, "codes"]
        notebook.cells.insert(notebook.cells.index(data) + 1, key_cell())


def key_cell() -> NotebookNode:
    """The cell with the button that saves the key to the codes. It is only for the screen."""
    on_screen = {"tags": ["remove-cell", "skip-execution"]}
    return new_code_cell("report.show_key(assessor_key)", id="key", metadata=on_screen)


def restore_conditional_cells(notebook: NotebookNode) -> None:
    """Put back the template's cells that did not apply when the notebook was written.

    The analyst may have changed the study or the settings since, so that they apply now.
    """
    ours = notebook.metadata.sensorykit
    shipped = template(ours.report)
    prose.translate(shipped, ours.get("language", ENGLISH))
    ids = [cell.get("id") for cell in notebook.cells]
    place = len(ids)
    for cell in reversed(shipped.cells):
        if cell.id in ids:
            place = ids.index(cell.id)
        elif not conditions(cell) <= set(ours.sections):
            ids.insert(place, cell.id)
            notebook.cells.insert(place, cell)
