"""The flags of `sensorykit plan`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..kinds import KINDS

Names = list[str] | None


def _option(text: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=text, show_default=False, **more)


def plan(
    folder: Annotated[Path, _option("The folder for the four files.", "--output", "-o")],
    products: Annotated[list[str], _option("A product's name. Repeatable.", "--product")],
    attributes: Annotated[Names, _option("What to ask about. Repeatable.", "--attribute")] = None,
    assessors: Annotated[
        int | None, _option("How many. A discrimination test can leave it to --power.")
    ] = None,
    kind: Annotated[str | None, _option("By default profile.", metavar="|".join(KINDS))] = None,
    control: Annotated[str | None, _option("The product to compare the others with.")] = None,
    replicates: Annotated[int | None, _option("How often each product is tasted: 1.")] = None,
    per_session: Annotated[int | None, _option("The most samples or trials in a session.")] = None,
    scale: Annotated[tuple[float, float] | None, _option("The ends of the scale: 0 10.")] = None,
    anchors: Annotated[tuple[str, str] | None, _option("The words at those ends.")] = None,
    liking: Annotated[str | None, _option("The name of a 9-point liking question.")] = None,
    jar: Annotated[Names, _option("A just-about-right question. Repeatable.")] = None,
    ties: Annotated[bool, _option('Allow "no difference" in a pair.', "--ties")] = False,
    power: Annotated[float | None, _option("The power that is wanted: 0.8.")] = None,
    dprime: Annotated[float | None, _option("The d-prime to size the panel for: 1.")] = None,
    margin: Annotated[str | None, _option("Test similarity, within such as 1 or 30%.")] = None,
    title: Annotated[str | None, _option("The report's title.")] = None,
    language: Annotated[str | None, _option("Of the ballots and report: en, fr, de or es.")] = None,
    paper: Annotated[str | None, _option("a4, letter or legal.")] = None,
    templates: Annotated[
        Path | None, _option("A folder with your own serving.ipynb or ballots.ipynb.")
    ] = None,
    replace: Annotated[bool, _option("Replace edited files, but no scores.", "--replace")] = False,
    rng: Annotated[int | None, _option("Starts the random orders and codes: 0.", "--seed")] = None,
) -> None:
    """Plan a tasting: a serving sheet, ballots, a workbook for the scores, and its description."""
    options = {name: value for name, value in locals().items() if value is not None}
    from .writing import write

    tasting = write(**options)
    typer.echo(tasting)
    typer.echo(f'Type in the scores. Then run: sensorykit report "{tasting.files[-1]}"')
