"""The flags of `sensorykit plan`."""

from pathlib import Path
from typing import Annotated

import typer

from ..description.command_line import flag
from ..kinds import KINDS

Names = list[str] | None


def plan(
    folder: Annotated[Path, flag("The folder for the four files.", "--output", "-o")],
    products: Annotated[list[str], flag("A product's name. Repeatable.", "--product")],
    attributes: Annotated[Names, flag("What to ask about. Repeatable.", "--attribute")] = None,
    assessors: Annotated[
        int | None, flag("How many. A discrimination test can leave it to --power.")
    ] = None,
    kind: Annotated[str | None, flag("By default profile.", metavar="|".join(KINDS))] = None,
    control: Annotated[str | None, flag("The product to compare the others with.")] = None,
    replicates: Annotated[int | None, flag("How often each product is tasted: 1.")] = None,
    per_session: Annotated[int | None, flag("The most samples or trials in a session.")] = None,
    scale: Annotated[tuple[float, float] | None, flag("The ends of the scale: 0 10.")] = None,
    anchors: Annotated[tuple[str, str] | None, flag("The words at those ends.")] = None,
    liking: Annotated[str | None, flag("The name of a 9-point liking question.")] = None,
    jar: Annotated[Names, flag("A just-about-right question. Repeatable.")] = None,
    ties: Annotated[bool, flag('Allow "no difference" in a pair.', "--ties")] = False,
    power: Annotated[float | None, flag("The power that is wanted: 0.8.")] = None,
    dprime: Annotated[float | None, flag("The d-prime to size the panel for: 1.")] = None,
    margin: Annotated[str | None, flag("Test similarity, within such as 1 or 30%.")] = None,
    title: Annotated[str | None, flag("The report's title.")] = None,
    language: Annotated[str | None, flag("Of the ballots and report: en, fr, de or es.")] = None,
    paper: Annotated[str | None, flag("a4, letter or legal.")] = None,
    templates: Annotated[
        Path | None, flag("A folder with your own serving.ipynb or ballots.ipynb.")
    ] = None,
    replace: Annotated[bool, flag("Replace edited files, but no scores.", "--replace")] = False,
    rng: Annotated[int | None, flag("Starts the random orders and codes: 0.", "--seed")] = None,
) -> None:
    """Plan a tasting: a serving sheet, ballots, a workbook for the scores, and its description."""
    options = {name: value for name, value in locals().items() if value is not None}
    from .writing import write

    tasting = write(**options)
    typer.echo(tasting)
    typer.echo(f'Type in the scores. Then run: sensorykit report "{tasting.files[-1]}"')
