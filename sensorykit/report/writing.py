"""From a description, a data file, a study or a notebook to a finished report.

The kernel takes seconds to start, so it is started before pandas and the reader are imported.
"""

import json
import os
import warnings
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import languages, render
from ..description import Data, Report, stated, stored, updated
from ..description.spelling import plain
from ..errors import DataError
from ..kinds import kind_named
from . import outputs
from .settings import Settings

if TYPE_CHECKING:
    from nbformat import NotebookNode

    from ..study import Study

FORMATS = (".pdf", ".html", ".docx", ".pptx", ".ipynb")
DEFAULTS = {"alpha": 0.05, "seed": 0, "permutations": 9999}
MOST_RESULTS = 10_000  # products × attributes, which already make some hundreds of pages
ON_A_SHEET = ("title", "subtitle", "author", "date", "logo", "paper")
_FOR_A_STUDY = (*DEFAULTS, "wishes", "conclusions", "name_assessors")


@dataclass(frozen=True)
class Written:
    """The files that were written, and `key`: each coded assessor's real label, by their code.

    `read` says what was read, with any advice; `replaced` holds the files that existed before.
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
    """Write the report of a description, a data file or a study; or run a notebook and print it.

    Parameters
    ----------
    output
        A .pdf, .html, .docx or .pptx file; or .ipynb, to edit and print again. An existing file
        is replaced only by a complete new one, and never if it is data or has been edited.
    read_options
        Keywords of `sensorykit.read`.
    **options
        The keys of a description's [report], which they override: `title`, `audience`, `wishes`,
        `tables` and the others that ``sensorykit report --help`` explains.
    """
    given = Path(source).expanduser() if isinstance(source, str | os.PathLike) else source
    name = given.stem if isinstance(given, Path) else "report"
    report = stored.load(given).report if stored.is_description(given) else Report()
    report = updated(report, {**options, "output": output})
    target = report.output or Path(f"{name}.pdf")
    layout = layout_of(report)
    reading = stated(updated(Data(), read_options or {}))
    inputs = inputs_of([given, report.logo, report.template])
    _require_targets(target, report, inputs)

    if isinstance(given, Path) and given.suffix.lower() == ".ipynb":
        folder = given.resolve().parent
        notebook, written = _run_notebook(given, report, reading, target, inputs)
    else:
        folder, name = Path.cwd(), target.stem
        notebook, written = _run_template(given, report, reading, target)
    layout.save_in(notebook)
    audience = notebook.metadata.sensorykit.get("audience")
    if audience == "client":  # whose copy shows no assessor
        written = replace(written, key={})

    from . import notebooks

    with languages.using(notebook.metadata.sensorykit.get("language") or languages.current()):
        files = {target: notebooks.converted(notebook, target.suffix.lower(), layout, folder, name)}
        if report.tables:
            files[report.tables] = render.to_workbook(notebook, layout)
        if report.figures:
            figures = render.figures(notebook, layout, folder=folder)
            files |= {report.figures / file: image for file, image in figures.items()}
            _check_leftovers(report.figures, figures, audience)
    replaced = tuple(path for path in files if path.exists())
    outputs.require_writable(replaced, inputs)
    outputs.put(files)
    return replace(written, files=tuple(files), replaced=replaced)


def layout_of(report: Report) -> "render.Layout":
    return render.Layout(**{f.name: getattr(report, f.name) for f in fields(render.Layout)})


def inputs_of(sources: list[Any]) -> list[Path]:
    """The files among these, and the data file of each description."""
    paths = [source for source in sources if isinstance(source, Path)]
    for path in filter(stored.is_description, tuple(paths)):
        with suppress(DataError):
            paths.append(Path(str(stored.load(path).file)))
    return paths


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
    outputs.require_writable(filter(None, (target, report.tables)), inputs)


def _check_leftovers(folder: Path, new: Collection[str], audience: str | None) -> None:
    """Figures of an earlier report would pass for this one's, and may show assessors."""
    old = sorted(file.name for file in folder.glob("figure-[0-9][0-9]*") if file.name not in new)
    if not old:
        return
    found = f"{folder} holds figures of an earlier report, such as {old[-1]}."
    if audience == "client":
        raise DataError(f"{found} Delete them, or give the client's copy a folder of its own.")
    warnings.warn(f"{found} They were left there.", stacklevel=3)


def _run_notebook(
    path: Path, report: Report, reading: Mapping[str, Any], target: Path, inputs: list[Path]
) -> tuple["NotebookNode", Written]:
    """A user's notebook, run; and the key, if it is a report's. What it reads joins `inputs`."""
    from nbformat.v4 import new_code_cell, new_notebook

    from . import notebooks

    asked = [name for name, value in stated(report).items() if value is not False]
    if unused := [*reading, *(name for name in asked if name in _FOR_A_STUDY)]:
        raise DataError(f"{unused[0]} is for a data file. In a notebook, edit the cell instead.")
    folder, key = path.resolve().parent, {}
    notebook = notebooks.migrated(notebooks.load(path))
    if report.audience == "client" and notebooks.is_for_everyone(notebook):
        raise DataError(
            f"{path.name} does not mark its results on assessors, so it cannot give a client's "
            "copy. Tag those cells for-panel, or make the report again from its data."
        )
    inputs += inputs_of(notebooks.files_read(notebook, folder))
    _require_targets(target, report, inputs)
    with render.Kernel(folder) as kernel:
        notebook = kernel.execute(notebook)
        if notebooks.is_coded(notebook):
            ask = new_code_cell("import json; print(json.dumps(named.key()))")
            key = json.loads(kernel.execute(new_notebook(cells=[ask])).cells[0].outputs[0].text)
    return notebook, Written((), key)


def _run_template(
    source: "Path | Study", report: Report, reading: Mapping[str, Any], target: Path
) -> tuple["NotebookNode", Written]:
    """Our own notebook, run on the study."""
    editable = target.suffix.lower() == ".ipynb"
    if not isinstance(source, Path) and (editable or reading):
        raise DataError(
            "A notebook report and read_options both need the data's file, not a study. "
            "Pass the file, or make one with study.to_frame().to_csv('scores.csv', index=False)."
        )
    language = languages.checked(report.language or languages.current())
    with render.Kernel(preload=["sensorykit.plots"]) as kernel:
        from ..reading import Reader
        from ..study import Study, require_kind
        from ..study.short_names import short_names
        from . import notebooks, running

        if isinstance(source, Path):
            reader = Reader.of(source, **reading)
            study, labels = reader.study(), reader.description.attributes
        else:
            require_kind(source, Study)
            study, labels = source, {}
        read = (study.headline, *study.advice)
        names = short_names(study.attributes)
        shown = names | {label: names.get(name or label, name) for label, name in labels.items()}
        study = study.renamed(attributes=names)
        wanted = {shown.get(attribute, attribute): w for attribute, w in report.wishes.items()}
        settings = _settings(study, replace(report, wishes=wanted))
        notebook = notebooks.for_study(kind_named(study.kind), settings, language)
        coded = not report.name_assessors
        # The kernel is handed the coded study alone, so no name, key or path can reach the pages.
        handed = study.anonymised() if coded else replace(study, code_key=None)
        notebook = running.run(kernel, notebook, target, report, {"study": handed})
    if isinstance(source, Path):
        notebook.metadata["subtitle"] = Path(str(reader.description.file)).stem
    if isinstance(source, Path) and editable:
        options = {name: plain(value, name) for name, value in reading.items()}
        notebooks.read_again(
            notebook, outputs.seen_from(target, source), options, names, coded=coded
        )
    return notebook, Written((), study.key() if coded else {}, read)


def sheet_options(report: Report) -> dict[str, Any]:
    """Those of the options that `write_feedback` takes."""
    layout = {name: value for name, value in stated(report).items() if name in ON_A_SHEET}
    return significance_settings(report) | layout


def _settings(study: "Study", report: Report) -> Settings:
    """The report's settings, checked against the study before anything is computed."""
    from ..study.wishes import parsed

    if (results := len(study.products) * len(study.attributes)) > MOST_RESULTS:
        raise DataError(
            f"A report holds up to {MOST_RESULTS:,} products × attributes, and this study has "
            f"{results:,}. Choose some attributes at a time."
        )
    settings = Settings.of(report)
    if report.wishes and study.analysis == "profile" and not study.control:
        raise DataError("Action standards compare each product with a control. Name one.")
    wishes = parsed(study, report.wishes, settings.alpha) if report.wishes else {}
    return replace(settings, wishes={name: wish.setting for name, wish in wishes.items()})


def significance_settings(report: Report) -> dict[str, Any]:
    """Alpha, the seed and the number of permutations, checked."""
    settings = Settings.of(report)
    return {name: getattr(settings, name) for name in DEFAULTS}
