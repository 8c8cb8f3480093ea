"""From a file or a DataFrame to a study.

`files`, `sheets` and `header` find a table of text. `keys`, `rows`, `replicates` and `roles` give
each column its role, by its header (`names`) and by its structure (`patterns`). `scores` and
`choices` read the answers, and `assemble` runs these steps in order.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias

import pandas as pd

from ..errors import DataError
from ..study import Paired, Profile
from . import assemble, files, header, roles, sheets
from .files import Grid
from .options import Options, quote
from .table import Table, from_frame

__all__ = ["Preview", "preview", "read"]

Source: TypeAlias = str | os.PathLike[str] | BinaryIO | pd.DataFrame


def read(
    source: Source,
    *,
    kind: str | None = None,
    assessor: str | Sequence[str] | None = None,
    product: str | Sequence[str] | None = None,
    replicate: str | Sequence[str] | None = None,
    attributes: str | Sequence[str] | None = None,
    control: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    missing: str | float | Sequence[str | float] | None = None,
    decimal: str | None = None,
) -> Profile | Paired:
    """Read a panel's scores or paired answers. Most files need no option.

    Parameters
    ----------
    source
        A CSV, TSV, TXT, XLSX, XLS or ODS file, by its path or open; or a DataFrame.
    kind
        "profile" or "paired". By default a study is paired when every answer is 0 or 1.
    assessor, product, replicate
        The column that holds each, or several columns that make it up together.
    attributes
        The attributes to analyse. By default, every column of scores.
    control
        The control's name, in a paired study. Needed when answers name the chosen product.
    sheet
        A sheet's name or its number from 1; or "*" for all the sheets of scores as one table.
    encoding
        For a text file that is neither Unicode nor Windows-1252, such as "cp1250".
    missing
        Codes that mean no answer, such as 99, besides blanks, NA, n/a, "." and "-".
    decimal
        "." or ",", for a file in which 1,234 could mean either.

    Returns
    -------
    Profile or Paired
        Its `notes` say what was assumed or left out, and printing it shows each column's role.

    Raises
    ------
    DataError
        If the source is faulty or ambiguous. The message names the place and the remedy.

    Examples
    --------
    >>> scores = {"Judge": ["Al", "Al", "Bo", "Bo"], "Sample": ["007", "NA"] * 2}
    >>> read(pd.DataFrame({**scores, "Sweet": [2.5, 6, 3, 7]})).products
    ('007', 'NA')
    """
    options = Options.of(
        kind=kind,
        assessor=assessor,
        product=product,
        replicate=replicate,
        attributes=attributes,
        control=control,
        sheet=sheet,
        encoding=encoding,
        missing=missing,
        decimal=decimal,
    )
    return _Reading(source, options).study()


@dataclass(frozen=True)
class Preview:
    """How far reading got, for a user who is to correct it.

    Attributes
    ----------
    sheets, sheet
        A workbook's sheets, and the one that `roles` describes.
    roles
        Every column, in order, with its role: "assessor", "product", "replicate", "attribute",
        "attribute names" and "scores" (the long layout), "trials", or "set aside: " and a reason.
        Where reading stopped early, the rest are guesses: "attribute" or "unknown".
    study, problem
        The study; or else the message that `read` would raise.
    """

    sheets: tuple[str, ...]
    sheet: str | None
    roles: dict[str, str]
    study: Profile | Paired | None
    problem: str | None

    @property
    def columns(self) -> tuple[str, ...]:
        """The names that the options of `read` accept."""
        return tuple(self.roles)

    def having(self, role: str) -> list[str]:
        """The columns with this role."""
        return [column for column, given in self.roles.items() if given == role]


def preview(source: Source, **options: Any) -> Preview:
    """Read as `read` does, with its options, but report a faulty file instead of raising."""
    reading = _Reading(source, Options.of(**options))
    try:
        study, problem = reading.study(), None
    except DataError as error:
        study, problem = None, str(error)
    table = reading.likeliest_table() if reading.table is None else reading.table
    return Preview(
        tuple(grid.sheet for grid in reading.grids if grid.sheet is not None),
        None if table is None else table.sheet,
        {} if table is None else roles.so_far(table),
        study,
        problem,
    )


class _Reading:
    """One attempt to read a source, which keeps what it found if it fails."""

    def __init__(self, source: Source, options: Options) -> None:
        self.source = Path(source).expanduser() if isinstance(source, str | os.PathLike) else source
        self.options = options
        self.grids: list[Grid] = []
        self.table: Table | None = None

    def study(self) -> Profile | Paired:
        try:
            self.table, chosen = self._load()
            servings = assemble.interpret(self.table, self.options)
            sheets.remark(self.table, chosen, self.grids)
            return assemble.build(self.table, servings, self.options)
        except DataError as error:
            raise DataError(f"{self._place()}{error}") from None

    def likeliest_table(self) -> Table | None:
        """The first sheet that could hold the scores, when none was chosen."""
        try:
            found = sheets.likely(self.grids, self.options)
            return header.from_grid(found[0], self.options) if found else None
        except DataError:
            return None

    def _load(self) -> tuple[Table, list[Grid]]:
        if isinstance(self.source, pd.DataFrame):
            return from_frame(self.source), []
        if not isinstance(self.source, Path) and not hasattr(self.source, "read"):
            raise DataError(
                f"Expected a file's path or a DataFrame, not {type(self.source).__name__}."
            )
        self.grids = files.load(self.source, self.options.encoding)
        chosen = sheets.choose(self.grids, self.options)
        return sheets.stack(chosen, self.options), chosen

    def _place(self) -> str:
        name = None if isinstance(self.source, pd.DataFrame) else getattr(self.source, "name", None)
        parts = [Path(name).name] if isinstance(name, str) and name else []
        if self.table is not None and self.table.sheet and len(self.grids) > 1:
            parts.append(f"sheet {quote(self.table.sheet)}")
        return f"{', '.join(parts)}: " if parts else ""
