"""From a data file, a study or a notebook to a finished report."""

import pickle
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from ..errors import DataError, require_choice, require_count
from ..wishes import Wish, Wishes
from ..reading import read
from ..study import Study
from . import outputs

# A report's own kernel imports this package for its sentences, and should not wait for nbconvert.
if TYPE_CHECKING:
    from nbformat import NotebookNode

    from ..render import Layout

FORMATS = (".pdf", ".html", ".ipynb")
DEFAULTS = {"alpha": 0.05, "seed": 0, "permutations": 9999}
MOST_RESULTS = 10_000  # products × attributes, which already make some hundreds of pages

Place = str | Path


@dataclass(frozen=True)
class Written:
    """The files that were written, and `key`: each coded assessor's real label, by their code."""

    files: tuple[Path, ...]
    key: Mapping[str, str]


def write(
    source: Place | Study,
    output: Place,
    *,
    read_options: Mapping[str, Any] | None = None,
    alpha: float | None = None,
    seed: int | None = None,
    permutations: int | None = None,
    wishes: Wishes | None = None,
    name_assessors: bool = False,
    tables: Place | None = None,
    figures: Place | None = None,
    **layout: Any,
) -> Written:
    """Write the report of a data file or a study; or run a notebook and print it.

    Parameters
    ----------
    output
        A .pdf or .html file; or .ipynb, to edit and render again. An existing file is replaced
        only by a complete new one, and an edited notebook never.
    read_options
        Keywords of `sensorykit.read`.
    alpha, seed, permutations
        By default 0.05, 0 and 9,999.
    wishes
        For a paired study, as in `paired.wishes`.
    name_assessors
        Show the assessors' own labels, and not codes.
    tables, figures
        An .xlsx file for every table, unrounded; and a folder for every figure.
    **layout
        title, subtitle, author, date, logo, paper, show_code and template: see `render.Layout`.
    """
    from .. import render
    from . import notebooks

    output = Path(output)
    look = render.Layout(**layout)
    inputs = [Path(p) for p in (source, look.logo, look.template) if isinstance(p, str | Path)]
    _require_targets(output, tables, figures, inputs)
    if output.suffix.lower() == ".ipynb":
        notebooks.require_unedited(output)
    reading = {name: value for name, value in (read_options or {}).items() if value is not None}
    asked = {"alpha": alpha, "seed": seed, "permutations": permutations, "wishes": wishes or None}
    asked = {name: value for name, value in asked.items() if value is not None}

    key: dict[str, str] = {}
    if not isinstance(source, Study) and Path(source).suffix.lower() == ".ipynb":
        if unused := [*reading, *asked, *["name_assessors"] * name_assessors]:
            raise DataError(
                f"{unused[0]} is for a data file. In a notebook, edit the cell instead."
            )
        folder = Path(source).resolve().parent
        notebook = render.execute(notebooks.load(Path(source)), folder=folder)
        name = Path(source).stem
    else:
        folder, name = Path.cwd(), output.stem
        notebook, key = _report(source, output, reading, asked, name_assessors)
    _remember(notebook, look)

    files = {}
    if output.suffix.lower() == ".pdf":
        files[output] = render.to_pdf(notebook, look, folder=folder, name=name)
    elif output.suffix.lower() == ".html":
        files[output] = render.to_html(notebook, look, folder=folder, name=name).encode("utf-8")
    else:
        files[output] = notebooks.as_file(notebook)
    if tables is not None:
        files[Path(tables)] = render.to_workbook(notebook)
    if figures is not None:
        files |= {Path(figures) / file: image for file, image in render.figures(notebook).items()}
    outputs.put(files)
    return Written(tuple(files), key)


def _require_targets(
    output: Path, tables: Place | None, figures: Place | None, inputs: list[Path]
) -> None:
    if output.suffix.lower() not in FORMATS:
        raise DataError(f"The report's name must end in .pdf, .html or .ipynb; got {output.name}.")
    if tables is not None and Path(tables).suffix.lower() != ".xlsx":
        raise DataError(f"The workbook's name must end in .xlsx; got {Path(tables).name}.")
    if figures is not None and Path(figures).is_file():
        raise DataError(f"{figures} is a file. Give a folder for the figures.")
    outputs.require_writable([Path(p) for p in (output, tables) if p is not None], inputs)


def _report(
    source: Place | Study,
    output: Path,
    reading: Mapping[str, Any],
    asked: Mapping[str, Any],
    name_assessors: bool,
) -> tuple["NotebookNode", dict[str, str]]:
    """Our own notebook, run on the study; and the key to its assessors."""
    from .. import render
    from . import notebooks

    editable = output.suffix.lower() == ".ipynb"
    if isinstance(source, Study) and (editable or reading):
        raise DataError(
            "A notebook report and read_options both need the data's file, not a study. "
            "Pass the file, or make one with study.to_frame().to_csv('scores.csv', index=False)."
        )
    study = source if isinstance(source, Study) else read(source, **reading)
    notebook = notebooks.for_study(study, _settings(study, asked))
    codes = {} if name_assessors else study.assessor_codes()
    # The kernel is handed the coded study alone, so no name or path can reach the pages.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        Path(folder, "study").write_bytes(pickle.dumps(study.anonymised() if codes else study))
        notebooks.set_cell(notebook, "data", "import pandas; study = pandas.read_pickle('study')")
        notebook = render.execute(notebook, folder=Path(folder))
    if not isinstance(source, Study):
        notebook.metadata["subtitle"] = Path(source).stem
        again = notebooks.reading_source(
            Path(source), output, reading, name_assessors=name_assessors
        )
        notebooks.set_cell(notebook, "data", again)
    return notebook, {code: label for label, code in codes.items() if code != label}


def _settings(study: Study, asked: Mapping[str, Any]) -> dict[str, Any]:
    """The report's settings as plain values, checked before a kernel is started for them."""
    if (results := len(study.products) * len(study.attributes)) > MOST_RESULTS:
        raise DataError(
            f"A report holds up to {MOST_RESULTS:,} products × attributes, and this study has "
            f"{results:,}. Choose some attributes at a time."
        )
    given: dict[str, Any] = {**DEFAULTS, **asked}
    alpha, seed, permutations = (given[name] for name in DEFAULTS)
    if not 0 < alpha < 0.5:
        raise DataError(f"alpha must lie between 0 and 0.5, such as 0.05 for 5%; got {alpha}.")
    require_count(seed, "seed", 0)
    require_count(permutations, f"At alpha {alpha:g}, permutations", round(1 / alpha))
    settings = {"alpha": float(alpha), "seed": int(seed), "permutations": int(permutations)}
    if study.kind == "profile":
        if "wishes" in given:
            raise DataError("Wishes are for paired comparisons, and this study is a profile.")
        return settings
    wanted = {}
    for attribute, text in given.get("wishes", {}).items():
        require_choice(attribute, study.attributes, "attribute")
        wish = Wish.parse(text, attribute)
        wanted[str(attribute)] = f"{wish.kind}:{wish.margin}".removesuffix(":nan")
    return {**settings, "wishes": wanted}


def _remember(notebook: "NotebookNode", look: "Layout") -> None:
    """Keep the title block in the notebook, for when it is rendered again."""
    if look.title is not None:
        notebook.metadata["title"] = look.title
    if look.subtitle is not None:
        notebook.metadata["subtitle"] = look.subtitle
    if look.author is not None:
        notebook.metadata["authors"] = [{"name": look.author}]
