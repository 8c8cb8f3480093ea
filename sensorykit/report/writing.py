"""From a description, a data file, a study or a notebook to finished files."""

import os
import warnings
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import languages, render
from ..description import Data, Report, stated, stored, updated
from ..errors import DataError
from . import from_study, outputs
from .settings import Settings

if TYPE_CHECKING:
    from nbformat import NotebookNode

    from ..study import Study

FORMATS = (".pdf", ".html", ".docx", ".pptx", ".ipynb")
TESTING = ("alpha", "seed", "permutations")
TITLE_BLOCK = ("title", "subtitle", "author", "date", "logo")
ON_A_SHEET = (*TITLE_BLOCK, "paper", "language", "replace", *TESTING)
_FOR_A_STUDY = (*TESTING, "wishes", "conclusions", "name_assessors")


@dataclass(frozen=True)
class Written:
    """What `write` did.

    Parameters
    ----------
    files : tuple of pathlib.Path
        The files that were written: the report, then any workbook, then any figures.
    key : mapping of str to str
        Each assessor's own label, by their code. It is in none of the files, and it is empty for a
        client's copy, which shows no assessor.
    read : tuple of str
        One line on the study that was read, and then any advice on it.
    replaced : tuple of pathlib.Path
        Those of the files that existed before.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.report.Written(files=(), key={"K-QTB": "Anna"}).key["K-QTB"]
    'Anna'
    """

    files: tuple[Path, ...]
    key: Mapping[str, str]
    read: tuple[str, ...] = ()
    replaced: tuple[Path, ...] = ()


def write(
    source: "str | os.PathLike[str] | Study",
    output: str | os.PathLike[str] | None = None,
    *,
    read_options: Mapping[str, Any] | None = None,
    **options: Any,
) -> Written:
    """Write the report of a study, or run a notebook and print it.

    Parameters
    ----------
    source : Study, str or pathlib.Path
        A study, a data file, a description (.toml) or a notebook (.ipynb).
    output : str or pathlib.Path, optional
        A .pdf, .html, .docx or .pptx file; or .ipynb, to edit and print again. By default, a PDF
        in the current folder that is named after the source.
    read_options : mapping, optional
        Keywords of `sk.read`, for a data file or a description.
    **options
        The keys of a description's ``[report]``, which they override. The usual ones are
        ``audience="client"``, ``language="fr"``, `title`, `author`, `conclusions`, `wishes` (the
        action standards), `tables` (a workbook), `figures` (a folder) and ``replace=True``.
        ``sensorykit report --help`` lists them all.

    Returns
    -------
    Written
        The files, and the key to the assessors' codes.

    See Also
    --------
    answer_of : Only the words of page one.
    write_feedback : A private sheet for each assessor.

    Notes
    -----
    The files are written all together or not at all. An existing file is replaced only if
    sensorykit wrote it and nobody has changed it, unless you pass ``replace=True``. The data, a
    logo and a template are never replaced.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.datasets.skin_cream()
    >>> written = sk.report.write(study, "creams.pdf", audience="client")  # doctest: +SKIP
    """
    given = Path(source).expanduser() if isinstance(source, str | os.PathLike) else source
    report = stored.load(given).report if stored.is_description(given) else Report()
    report = updated(report, {**options, "output": output})
    target = report.output or Path(f"{given.stem if isinstance(given, Path) else 'report'}.pdf")
    layout = layout_of(report)
    reading = stated(updated(Data(), read_options or {}))
    inputs = outputs.inputs_of([given, report.logo, report.template])
    Settings.of(report)  # refuses a bad setting before anything is started

    is_notebook = isinstance(given, Path) and given.suffix.lower() == ".ipynb"
    read: tuple[str, ...] = ()
    if isinstance(given, Path) and is_notebook:
        from . import notebooks
        from .migration import upgrading

        _refuse_study_options(report, reading)
        folder, name = given.resolve().parent, given.stem
        notebook = upgrading.opened(given)
        inputs += outputs.inputs_of(notebooks.files_read(notebook, folder))
    else:
        folder, name = Path.cwd(), target.stem
    _require_targets(target, report, inputs)

    with render.Kernel(folder if is_notebook else None) as kernel:
        if is_notebook:
            from . import from_notebook

            notebook, key = from_notebook.run(kernel, notebook, report, target.suffix.lower())
        else:
            notebook, key, read = from_study.run(kernel, given, report, reading, target)
        kernel.dismiss()
        layout.save_in(notebook)
        language = notebook.metadata.sensorykit.get("language", languages.ENGLISH)
        with languages.using(language):
            files = _contents(notebook, target, report, folder, name)
    replaced = tuple(path for path in files if path.exists())
    outputs.require_writable(replaced, inputs, replace=bool(report.replace))
    outputs.put(files)
    return Written(tuple(files), {} if _is_clients(notebook) else key, read, replaced)


def layout_of(report: Report) -> "render.Layout":
    """Those of the options that say how a notebook is printed."""
    return render.Layout(**{f.name: getattr(report, f.name) for f in fields(render.Layout)})


def sheet_options(report: Report) -> dict[str, Any]:
    """Those of the options that `write_feedback` takes."""
    return {name: value for name, value in stated(report).items() if name in ON_A_SHEET}


def _refuse_study_options(report: Report, reading: Mapping[str, Any]) -> None:
    asked = [name for name, value in stated(report).items() if value is not False]
    if unused := [*reading, *(name for name in asked if name in _FOR_A_STUDY)]:
        raise DataError(f"{unused[0]} is for a data file. In a notebook, edit the cell instead.")


def _require_targets(target: Path, report: Report, inputs: list[Path]) -> None:
    if target.suffix.lower() not in FORMATS:
        endings = f"{', '.join(FORMATS[:-1])} or {FORMATS[-1]}"
        raise DataError(f"The report's name must end in {endings}; got {target.name}.")
    if report.template and target.suffix.lower() == ".ipynb":
        warnings.warn("A notebook keeps no template. Give it again when you print.", stacklevel=3)
    if report.tables and report.tables.suffix.lower() != ".xlsx":
        raise DataError(f"The workbook's name must end in .xlsx; got {report.tables.name}.")
    if report.figures and report.figures.is_file():
        raise DataError(f"{report.figures} is a file. Give a folder for the figures.")
    targets = filter(None, (target, report.tables))
    outputs.require_writable(targets, inputs, replace=bool(report.replace))


def _is_clients(notebook: "NotebookNode") -> bool:
    return bool(notebook.metadata.sensorykit.get("audience") == "client")


def _contents(
    notebook: "NotebookNode", target: Path, report: Report, folder: Path, name: str
) -> dict[Path, bytes]:
    """Every file that was asked for, from a notebook that has been run."""
    from . import clients, notebooks

    layout, ending, printed = layout_of(report), target.suffix.lower(), notebook
    if ending == ".ipynb" and _is_clients(notebook):
        printed = clients.allowed_notebook(notebook, folder)
    files = {target: notebooks.converted(printed, ending, layout, folder, name)}
    if report.tables:
        files[report.tables] = render.to_workbook(notebook, layout)
    if report.figures:
        figures = render.figures(notebook, layout, folder=folder)
        files |= {report.figures / file: image for file, image in figures.items()}
        _check_leftovers(report.figures, figures, for_client=_is_clients(notebook))
    return files


def _check_leftovers(folder: Path, new: Collection[str], *, for_client: bool) -> None:
    """Figures of an earlier report would pass for this one's, and may show assessors."""
    old = sorted(file.name for file in folder.glob("figure-[0-9][0-9]*") if file.name not in new)
    if not old:
        return
    problem = f"{folder} holds figures of an earlier report, such as {old[-1]}."
    if for_client:
        raise DataError(f"{problem} Delete them, or give the client's copy a folder of its own.")
    warnings.warn(f"{problem} They were left there.", stacklevel=4)
