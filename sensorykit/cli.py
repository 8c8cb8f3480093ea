"""The sensorykit command. Each command imports what it needs, so that --help is instant."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated, Any

import typer

from . import __version__
from .errors import DataError

app = typer.Typer(
    help="Reports and a course for sensory panels.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def _option(text: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, show_default=False)


def _column(role: str) -> Any:
    return _option(f"The {role} column. Repeat it if several make it up.", metavar="COLUMN")


Kind = Annotated[str | None, _option("profile or paired, if it is not recognised.")]
Assessor = Annotated[list[str] | None, _column("assessor")]
Product = Annotated[list[str] | None, _column("product")]
Replicate = Annotated[list[str] | None, _column("replicate")]
Attributes = Annotated[
    list[str] | None,
    _option("Analyse only this attribute. Repeat it for more.", "--attributes", "--attribute"),
]
Control = Annotated[str | None, _option("The control's name, in a paired study.")]
Sheet = Annotated[str | None, _option("A workbook's sheet, by name or number; * for all.")]
Encoding = Annotated[str | None, _option("A text file's encoding, such as cp1250.")]
Missing = Annotated[list[str] | None, _option("A code for no answer, such as 99. Repeatable.")]
Decimal = Annotated[str | None, _option("The decimal mark, where 1,234 could mean either.")]
READING = (
    *("kind", "assessor", "product", "replicate", "attributes"),
    *("control", "sheet", "encoding", "missing", "decimal"),
)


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


@app.command()
def report(
    context: typer.Context,
    source: Annotated[Path, typer.Argument(metavar="INPUT", help="A data file or a notebook.")],
    output: Annotated[
        Path | None,
        _option("A .pdf, .html or .ipynb file. By default INPUT's name.pdf.", "--output", "-o"),
    ] = None,
    tables: Annotated[Path | None, _option("Also write every table to this .xlsx file.")] = None,
    figures: Annotated[Path | None, _option("Also write every figure into this folder.")] = None,
    title: Annotated[str | None, _option("The report's title.")] = None,
    subtitle: Annotated[str | None, _option("By default the data file's name.")] = None,
    author: Annotated[str | None, _option("Who signs it.")] = None,
    logo: Annotated[Path | None, _option("An SVG, PNG or JPEG file.")] = None,
    paper: Annotated[str, _option("a4 (the default), letter or legal.")] = "a4",
    template: Annotated[Path | None, _option("Your own template, which extends ours.")] = None,
    show_code: Annotated[bool, _option("Print the code too.", "--show-code")] = False,
    name_assessors: Annotated[
        bool, _option("Show assessors' own labels, not codes.", "--name-assessors")
    ] = False,
    alpha: Annotated[float | None, _option("The significance level. By default 0.05.")] = None,
    seed: Annotated[int | None, _option("For the permutations. By default 0.")] = None,
    permutations: Annotated[
        int | None, _option("How many. By default 9999.", "--permutations", "--n-resamples")
    ] = None,
    wish: Annotated[
        list[str] | None,
        _option("For a paired study: Silky=more, Sticky=less or Thick=similar:0.5. Repeatable."),
    ] = None,
    kind: Kind = None,
    assessor: Assessor = None,
    product: Product = None,
    replicate: Replicate = None,
    attributes: Attributes = None,
    control: Control = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    missing: Missing = None,
    decimal: Decimal = None,
) -> None:
    """Make a panel report from a data file, or run a notebook and print it."""
    with _plain_messages():
        from .report import write
        from .words import count, natural_order

        output = output or Path(f"{source.stem}.pdf")
        verbs = {p: "Replaced" if p.exists() else "Wrote" for p in (output, tables) if p}
        written = write(
            source,
            output,
            read_options=_reading(context),
            alpha=alpha,
            seed=seed,
            permutations=permutations,
            wishes=_wishes(wish or []),
            name_assessors=name_assessors,
            tables=tables,
            figures=figures,
            title=title,
            subtitle=subtitle,
            author=author,
            logo=logo,
            paper=paper,
            show_code=show_code,
            template=template,
        )
    if written.key:
        typer.echo("Assessors appear under these codes. The key is not in the report:")
        for code in natural_order(written.key):
            typer.echo(f"  {code:<5} {written.key[code]}")
    for path, verb in verbs.items():
        typer.echo(f"{verb} {path}")
    if figures:
        typer.echo(f"Wrote {count(len(written.files) - len(verbs), 'file')} into {figures}")


@app.command()
def check(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A data file.")],
    kind: Kind = None,
    assessor: Assessor = None,
    product: Product = None,
    replicate: Replicate = None,
    attributes: Attributes = None,
    control: Control = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    missing: Missing = None,
    decimal: Decimal = None,
) -> None:
    """Show how a data file is understood: columns, design, gaps and notes."""
    with _plain_messages():
        from .reading import read

        typer.echo(read(file, **_reading(context)))


@app.command()
def course(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to put the lessons.")],
    solutions: Annotated[bool, _option("Keep the worked solutions.", "--solutions")] = False,
) -> None:
    """Write a learner's copy of the lessons. A lesson that was changed is kept."""
    with _plain_messages():
        from .course import write

        typer.echo(write(folder, solutions=solutions))


def _reading(context: typer.Context) -> dict[str, Any]:
    """The options that belong to `read`, as far as they were given."""
    given = {name: context.params[name] for name in READING}
    return {name: list(v) if isinstance(v, tuple) else v for name, v in given.items() if v}


def _wishes(typed: list[str]) -> dict[str, str]:
    wishes = {}
    for text in typed:
        attribute, _, wish = (part.strip() for part in text.rpartition("="))
        if not attribute:
            raise DataError(f"Write a wish as attribute=wish, such as Silky=more; got {text!r}.")
        if attribute in wishes:
            raise DataError(f"There are two wishes for {attribute!r}. Keep one.")
        wishes[attribute] = wish
    return wishes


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
