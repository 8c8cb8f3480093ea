"""A private sheet for each assessor of a profile study."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..common.folders import TEMPLATES
from ..common.parallel import progress
from ..errors import DataError, require_probability
from ..study import Profile, Study
from . import outputs
from .profile.panel import with_permutations

if TYPE_CHECKING:
    from nbformat import NotebookNode

TITLE = "Your scores and the panel's"
SMALLEST_PANEL = 3  # with two, "the rest of the panel" would be one person's scores


def write_feedback(
    study: Study,
    folder: str | Path,
    *,
    template: str | Path | None = None,
    alpha: float = 0.05,
    seed: int = 0,
    permutations: int = 9999,
    **layout: Any,
) -> tuple[Path, ...]:
    """Write a PDF for each assessor into `folder`, and return the files.

    A sheet names its own assessor and nobody else: the notebook that makes it sees the others
    under their codes only.

    Parameters
    ----------
    template
        Your own copy of templates/feedback.ipynb; or a page template, as for `render.Layout`.
    alpha, seed, permutations
        Give those of the study's report, so that the sheets agree with it.
    **layout
        title, author, date, logo and paper: see `render.Layout`.
    """
    from .. import render
    from . import notebooks

    require_probability(alpha)
    coded = _profile(study).anonymised()
    own_notebook = template is not None and Path(template).suffix.lower() == ".ipynb"
    source = Path(template) if template and own_notebook else TEMPLATES / "feedback.ipynb"
    look = render.Layout(
        template=Path(template) if template and not own_notebook else None, **layout
    )
    notebook = notebooks.load(source)
    _clear_placeholders(notebook, source)
    notebook.metadata.setdefault("title", TITLE)

    folder, codes = Path(folder), study.assessor_codes()
    targets = {label: folder / name for label, name in file_names(study.assessors).items()}
    if folder.is_file():
        raise DataError(f"{folder} is a file. Give a folder for the sheets.")
    if folder.is_dir():
        outputs.require_writable(targets.values(), [source])

    files = {}
    with render.Kernel(source.parent if own_notebook else None) as kernel:
        # The kernel keeps the study, and the study its results, from one sheet to the next.
        shared: dict[str, Any] = {
            "study": with_permutations(coded, permutations, seed),
            "alpha": alpha,
        }
        for label in progress(study.assessors, "Writing the sheets"):
            variables = {**shared, "assessor": codes[label], "name": label}
            sheet, shared = kernel.execute(notebook, variables=variables), {}
            name = f"Assessor {label}" if label.isdigit() else label
            named = replace(look, subtitle=" · ".join(filter(None, [name, look.subtitle])))
            files[targets[label]] = render.to_pdf(sheet, named, folder=source.parent)
    outputs.put(files)
    return tuple(files)


def file_names(labels: tuple[str, ...]) -> dict[str, str]:
    """A name for each sheet that is safe on any system, and its own even where case is ignored.

    >>> list(file_names(("../Zoë B", "zoë b", "CON")).values())
    ['feedback-Zoë-B.pdf', 'feedback-zoë-b (2).pdf', 'feedback-CON.pdf']
    """
    names, seen = {}, Counter[str]()
    for label in labels:
        stem = "-".join(["feedback", *re.findall(r"\w+", label)])[:60]
        seen[stem.casefold()] += 1
        nth = seen[stem.casefold()]
        names[label] = f"{stem}.pdf" if nth == 1 else f"{stem} ({nth}).pdf"
    return names


def _profile(study: Study) -> Profile:
    if not isinstance(study, Profile) or study.kind != "profile":
        raise DataError(
            "Feedback sheets hold an assessor's scores against the panel's, so they are for "
            f"profile studies, and this one is {study.kind}. Use `sensorykit report` instead."
        )
    if len(study.assessors) < SMALLEST_PANEL:
        raise DataError(
            f"Feedback sheets need {SMALLEST_PANEL} assessors or more. With fewer, a sheet would "
            "give away another person's scores."
        )
    return study


def _clear_placeholders(notebook: "NotebookNode", source: Path) -> None:
    """Drop the cells that stand in for the settings, the study and the assessor."""
    tags = [set(cell.metadata.get("tags", ())) for cell in notebook.cells]
    if not any("data" in own for own in tags):
        raise DataError(
            f"{source.name} has no cell tagged data. Start from a copy of "
            f"{TEMPLATES / 'feedback.ipynb'}."
        )
    for cell, own in zip(notebook.cells, tags, strict=True):
        if own & {"settings", "data"}:
            cell.source = ""
