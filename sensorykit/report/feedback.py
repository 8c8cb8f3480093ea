"""A private sheet for each assessor of a profile study."""

import re
import warnings
from collections import Counter
from collections.abc import Collection
from dataclasses import replace as with_fields
from pathlib import Path
from typing import Any

from .. import languages, render
from ..common.parallel import progress
from ..errors import DataError
from ..messages import in_language, message
from ..study import Profile, Study
from . import outputs
from .profile import prepared
from .settings import Settings
from .template import Template

TITLE = message("Your scores and the panel’s")
SMALLEST_PANEL = 3  # with two, "the rest of the panel" would be one person's scores


def write_feedback(
    study: Study,
    folder: str | Path,
    *,
    template: str | Path | None = None,
    alpha: float = 0.05,
    seed: int = 0,
    permutations: int = 9999,
    language: str | None = None,
    replace: bool = False,
    **layout: Any,
) -> tuple[Path, ...]:
    """Write a private PDF for each assessor, on how their scores compare with the panel's.

    Parameters
    ----------
    study : Profile
        A descriptive analysis with three or more assessors.
    folder : str or pathlib.Path
        Where the sheets go. It is made if it does not exist.
    template : str or pathlib.Path, optional
        Your own copy of templates/feedback.ipynb; or a page template, as for `render.Layout`.
    alpha : float, default 0.05
        The significance level. Give that of the study's report, so that the sheets agree with it.
    seed, permutations : int, optional
        The start and the number of the random permutations, likewise.
    language : str, optional
        "en", "fr", "de" or "es". By default the language in use.
    replace : bool, default False
        Whether to replace a sheet that was edited, or that sensorykit did not write.
    **layout
        `title`, `subtitle`, `author`, `date`, `logo` and `paper`, as for `render.Layout`.

    Returns
    -------
    tuple of pathlib.Path
        The files that were written.

    Warns
    -----
    UserWarning
        If the folder holds an earlier sheet of somebody who is not in the study now.

    See Also
    --------
    write : The report on the whole study.

    Notes
    -----
    A sheet names its own assessor and nobody else: the notebook that makes it sees the others
    under their codes only. It names no product, so the panel can go on tasting blind.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.datasets.simulated_cheese()
    >>> files = sk.report.write_feedback(study, "sheets")  # doctest: +SKIP
    """
    settings = Settings(alpha=alpha, seed=seed, permutations=permutations)
    language = languages.checked(language or languages.current())
    coded, codes = prepared(_profile(study).anonymised(), settings), study.assessor_codes()
    given = Path(template) if template else None
    copy = given if given and given.suffix.lower() == ".ipynb" else None
    look = render.Layout(template=None if copy else given, language=language, **layout)

    folder = Path(folder)
    targets = {label: folder / name for label, name in file_names(study.assessors).items()}
    if folder.is_file():
        raise DataError(f"{folder} is a file. Give a folder for the sheets.")
    if folder.is_dir():
        outputs.require_writable(targets.values(), [given] if given else [], replace=replace)

    files = {}
    with Template("feedback.ipynb", copy, language=language) as sheet:
        sheet.notebook.metadata.setdefault("title", in_language(TITLE, language))
        # The kernel keeps the study, and the study its results, from one sheet to the next.
        shared: dict[str, Any] = {"study": coded, "settings": settings}
        for label in progress(study.assessors, "Writing the sheets"):
            name = message("Assessor {label}", label=label) if label.isdigit() else label
            subtitle = " · ".join(filter(None, [in_language(name, language), look.subtitle]))
            variables, shared = {**shared, "assessor": codes[label], "name": label}, {}
            files[targets[label]] = sheet.printed(variables, with_fields(look, subtitle=subtitle))
    outputs.put(files)
    _warn_of_old_sheets(folder, files)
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
    if not isinstance(study, Profile) or study.is_consumer_test:
        raise DataError(
            "Feedback sheets hold an assessor's scores against the panel's, so they are for "
            "descriptive analysis by a trained panel. Use `sensorykit report` instead."
        )
    if len(study.assessors) < SMALLEST_PANEL:
        raise DataError(
            f"Feedback sheets need {SMALLEST_PANEL} assessors or more. With fewer, a sheet would "
            "give away another person's scores."
        )
    return study


def _warn_of_old_sheets(folder: Path, written: Collection[Path]) -> None:
    """An excluded assessor's sheet from an earlier run could be handed out with the new ones."""
    new = {file.name.casefold() for file in written}
    old = sorted(f.name for f in folder.glob("feedback*.pdf") if f.name.casefold() not in new)
    if old:
        warnings.warn(
            f"{folder} still holds earlier sheets for assessors who are not in this study: "
            f"{', '.join(old)}. They were left there, and are out of date.",
            stacklevel=3,
        )
