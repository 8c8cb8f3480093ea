"""The sensorykit command. Each command imports what it needs, so that --help is instant."""

import gc
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated, Any

import typer

from . import __version__, languages, report as reports
from .description import Data, Report, options_of, updated
from .description.command_line import flag, given, with_flags
from .errors import DataError
from .messages import plural
from .plan.command import plan
from .report import key
from .report.writing import ON_A_SHEET, TITLE_BLOCK, sheet_options

LONGEST_PRINTED_KEY = 40
_OF_A_DIFFERENCE = (
    "output",
    "tables",
    "audience",
    "replace",
    "language",
    "conclusions",
    "paper",
    "alpha",
)

app = typer.Typer(
    help="Reports and a course for sensory panels.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

StudyFile = Annotated[Path, typer.Argument(help="A data file, or a study's description (.toml).")]
CourseFolder = Annotated[Path, typer.Argument(metavar="DIR", help="Where to put the lessons.")]
Replace = Annotated[bool, typer.Option("--replace", help=options_of(Report)["replace"].help)]


@contextmanager
def _plain_messages() -> Iterator[None]:
    """A user's mistake becomes one message and a non-zero exit, and a warning one line."""
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: typer.echo(f"Warning: {message}", err=True)
        try:
            yield
        except DataError as error:
            typer.echo(f"Error: {error}", err=True)
            raise typer.Exit(1) from None


def _version(asked: bool) -> None:
    if asked:
        typer.echo(f"sensorykit {__version__}")
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_version, is_eager=True)
    ] = False,
) -> None:
    # A Windows pipe may be unable to hold a label, and that must not stop the command.
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # With this installed, importing nbformat spends over a second on a grammar that it never uses.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # Imports make many objects that last, so collecting garbage less often is faster.
    gc.set_threshold(50_000)


@app.command()
@with_flags(Report, Data)
def report(
    source: Annotated[
        Path, typer.Argument(metavar="INPUT", help="A data file, a description or a notebook.")
    ],
    **flags: Any,
) -> None:
    """Make a panel report, or run a notebook and print it. A flag overrides the description."""
    with _plain_messages():
        _tell(reports.write(source, read_options=given(Data, flags), **given(Report, flags)))


@app.command()
@with_flags(Data)
def check(
    file: StudyFile,
    save: Annotated[Path | None, flag("Draft the study's description, a .toml file.")] = None,
    replace: Replace = False,
    **flags: Any,
) -> None:
    """Show how a study is understood: columns, design, missing values and notes."""
    with _plain_messages():
        from .reading import Reader
        from .report.describing import save_description

        reader = Reader.of(file, **given(Data, flags))
        if save:
            save_description(reader, save, overwrite=replace)
            typer.echo(f"Wrote {save}. Edit it, then run: sensorykit report {save}", err=True)
        typer.echo(reader.study())


@app.command()
@with_flags(Report, Data, only=[*ON_A_SHEET, *options_of(Data)])
def feedback(
    file: StudyFile,
    folder: Annotated[Path, flag("The folder for the sheets.", "--output", "-o")],
    template: Annotated[Path | None, flag("Your own copy of feedback.ipynb.")] = None,
    **flags: Any,
) -> None:
    """Write a private PDF for each assessor."""
    with _plain_messages():
        from .reading import Reader

        reader = Reader.of(file, **given(Data, flags))
        options = updated(reader.description.report, given(Report, flags))
        study = reader.study()
        typer.echo(study.headline)
        files = reports.write_feedback(study, folder, template=template, **sheet_options(options))
    typer.echo(f"Wrote {plural('{n} sheet', '{n} sheets', len(files))} into {folder}")


@app.command()
@with_flags(Report, only=[*TITLE_BLOCK, *_OF_A_DIFFERENCE])
def difference(
    right: Annotated[int, typer.Argument(help="How many assessors were right.")],
    trials: Annotated[int, typer.Argument(help="How many there were, with one trial each.")],
    kind: Annotated[str, flag("triangle, tetrad, duo-trio, 2-afc or 3-afc.")],
    wish: Annotated[str | None, flag("Such as similar:1 in d-prime, or similar:30%.")] = None,
    product: Annotated[str | None, flag("The name of the test product.")] = None,
    control: Annotated[str | None, flag("The name of the control.")] = None,
    **flags: Any,
) -> None:
    """Judge a discrimination test from two numbers, and with -o write its report."""
    with _plain_messages():
        from .discrimination import from_counts

        study = from_counts(right, trials, kind.lower(), product=product, control=control)
        options = given(Report, flags)
        options["wishes"] = {study.attributes[0]: wish} if wish else {}
        settings = reports.Settings.of(updated(Report(), options))
        writes_files = not {"output", "tables"}.isdisjoint(options)
        # The language is that of the result: the files, or else the answer that is printed.
        language = languages.checked(options.get("language", languages.ENGLISH))
        with languages.using(languages.ENGLISH if writes_files else language):
            typer.echo(reports.answer_of(study, settings))
        if writes_files:
            _tell(reports.write(study, name_assessors=True, **options))


app.command()(_plain_messages()(plan))


@app.command()
def upgrade(
    notebook: Annotated[Path, typer.Argument(help="A report notebook of an earlier release.")],
) -> None:
    """Bring a report notebook up to date. Your own cells are kept, and so is the original."""
    with _plain_messages():
        typer.echo(reports.upgrade(notebook))


@app.command()
def course(
    folder: CourseFolder = Path("course"),
    solutions: Annotated[bool, flag("Keep the worked solutions.", "--solutions")] = False,
    open_it: Annotated[bool, flag("Then open it in JupyterLab.", "--open")] = False,
    slides: Annotated[
        bool, flag("Also write a deck for each lesson, into DIR/slides.", "--slides")
    ] = False,
    replace: Annotated[bool, flag("Also replace a deck that was edited.", "--replace")] = False,
) -> None:
    """Write a learner's copy of the lessons. A lesson that was changed is kept."""
    with _plain_messages():
        from .course import launch, write

        typer.echo(write(folder, solutions=solutions))
        if slides:
            from .course import write_slides

            decks = write_slides(folder / "slides", replace=replace)
            typer.echo(
                f"Wrote {plural('{n} deck', '{n} decks', len(decks))} into {folder / 'slides'}"
            )
        if open_it:
            launch(folder)


def _tell(written: "reports.Written") -> None:
    for line in written.read:
        typer.echo(line)
    if len(written.key) > LONGEST_PRINTED_KEY:
        path = key.keep(written.key, written.files[0])
        typer.echo(f"Assessors appear under codes. The key is not in the report, but in {path}")
    elif written.key:
        typer.echo("Assessors appear under these codes. The key is not in the report:")
        typer.echo(key.as_text(written.key), nl=False)
    figures = [path for path in written.files if path.suffix in (".svg", ".png")]
    for path in written.files[: len(written.files) - len(figures)]:
        typer.echo(f"Replaced {path}" if path in written.replaced else f"Wrote {path}")
    if figures:
        typer.echo(
            f"Wrote {plural('{n} file', '{n} files', len(figures))} into {figures[0].parent}"
        )
