"""The teacher's decks, made from the cells of each lesson that are tagged ``slide``."""

from collections.abc import Collection
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import require_choice
from . import lessons as originals
from .copies import make_folder


def write_slides(
    folder: str | Path, *, lessons: Collection[str] = (), replace: bool = False
) -> tuple[Path, ...]:
    """Write a short PowerPoint deck for each lesson, for the teacher to present.

    Parameters
    ----------
    folder : str or Path
        Where the decks go. It is made if need be.
    lessons : list of str, optional
        The numbers of the lessons, such as ``["02", "05b"]``. By default, all of them.
    replace : bool
        Replace a deck even if it has been edited since it was written.

    Returns
    -------
    tuple of Path
        The decks, each named after its lesson.

    See Also
    --------
    write : Write the learner's copy of the course.

    Notes
    -----
    Each lesson is run as far as its last slide, which takes some seconds.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.course.write_slides("slides", lessons=["02"])  # doctest: +SKIP
    """
    from tqdm.auto import tqdm

    from .. import report

    by_number = {originals.number_of(lesson): lesson for lesson in originals.lessons()}
    numbers = [lessons] if isinstance(lessons, str) else lessons or by_number
    chosen = [by_number[require_choice(number, by_number, "lesson")] for number in numbers]
    folder = make_folder(folder)
    decks: list[Path] = []
    with TemporaryDirectory() as scratch:
        for lesson in tqdm(chosen, "Decks", leave=False, disable=None):
            source = Path(scratch, lesson.name)
            source.write_bytes(originals.as_file(_needed_for_slides(originals.load(lesson))))
            decks += report.write(source, folder / f"{lesson.stem}.pptx", replace=replace).files
    return tuple(decks)


def _needed_for_slides(lesson: originals.Notebook) -> originals.Notebook:
    left_out = {"claims", "no-slide"}
    cells = [cell for cell in lesson["cells"] if left_out.isdisjoint(originals.tags(cell))]
    last = max(place for place, cell in enumerate(cells) if "slide" in originals.tags(cell))
    return lesson | {"cells": cells[: last + 1]}
