"""Reading a source as its description says, and trying out the answers to a question."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO, Self, TypeAlias

import pandas as pd

from ..description import Choice, Data, Description, Question, stored, updated
from ..errors import DataError
from ..study import Study, display
from ..study.described import described
from ..words import natural_order
from . import assemble
from .column import first_of, quote
from .loading import files, header, sheets
from .loading.files import Grid
from .loading.frames import from_frame
from .roles import excluded, other_columns
from .table import RawTable

Source: TypeAlias = str | os.PathLike[str] | BinaryIO | pd.DataFrame | Study

_MOST_TRIED = 200_000  # cells; a larger file is not read again for every choice
_MOST_QUESTIONS = 4
# The labels that a choice shows, each with the role of its column.
_SHOWN = {"assessor": "assessor", "product": "product", "attribute": "attribute names"}


@dataclass(frozen=True)
class Preview:
    """How far reading got, for a user who is to correct it.

    Attributes
    ----------
    sheets, sheet
        A workbook's sheets, and the one that `roles` describes.
    roles
        Every column, in order, with its role: "assessor", "product", "replicate", "session",
        "order", "attribute", "attribute names" and "scores" (the long layout), "trials", "odd",
        "pair", "factor", "listed terms", or a `SetAside` with its reason.
        Where reading stopped early, the rest are guesses:
        "attribute" or "unknown".
    study, problem
        The study; or else the message that `read` would raise.
    questions
        What is asked now, and then what would be asked after the first choice of each.
    labels
        The assessors, products and attributes as the file has them, after those first choices.
    """

    sheets: tuple[str, ...]
    sheet: str | None
    roles: dict[str, str]
    study: Study | None
    problem: str | None
    questions: tuple[Question, ...]
    labels: dict[str, tuple[str, ...]]

    @property
    def columns(self) -> tuple[str, ...]:
        """The names that the options of `read` accept."""
        return tuple(self.roles)

    def having(self, role: str) -> list[str]:
        """The columns with this role."""
        return [column for column, given in self.roles.items() if given == role]


class Reader:
    """One source, loaded once, and its `description`. `name` is that description's file."""

    def __init__(
        self,
        source: Path | BinaryIO | pd.DataFrame | Study,
        description: Description,
        name: str = "",
    ) -> None:
        self.source, self.description, self.name = source, description, name
        self._content = b""
        self._grids: dict[str | None, list[Grid]] = {}
        self._table: RawTable | None = None

    @classmethod
    def of(cls, source: Source, /, **options: Any) -> Self:
        """The reader of a data file or of a description's file. Options override the latter."""
        given = Path(source).expanduser() if isinstance(source, str | os.PathLike) else source
        if not isinstance(given, Path | pd.DataFrame | Study) and not hasattr(given, "read"):
            raise DataError(f"Expected a file's path or a DataFrame, not {type(given).__name__}.")
        description = Description(file=given if isinstance(given, Path) else None)
        name = ""
        if isinstance(given, Path) and stored.is_description(given):
            description, name = stored.load(given), given.name
        description = replace(description, data=updated(description.data, options))
        return cls(description.file or given, description, name)

    def study(self) -> Study:
        """The study as described."""
        return described(self._as_in_file(), self.description, self.name)

    @property
    def wishes(self) -> dict[str, str]:
        """The description's wishes, by the names that the study's attributes have."""
        names, wanted = self.description.attributes, self.description.report.wishes
        return {names.get(label) or label: wish for label, wish in wanted.items() if wish}

    def preview(self) -> Preview:
        """The study or the problem, with all that was learnt on the way."""
        in_file, study, problem, questions = None, None, None, []
        try:
            in_file = self._as_in_file()
            study = described(in_file, self.description, self.name)
        except DataError as error:
            problem = str(error)
            questions = [error] if isinstance(error, Question) and error.choices else []
        table = self._first_table() if self._table is None else self._table
        if questions and self._is_small():
            with suppress(DataError):
                in_file = self._following(self.description.data, questions)
        nouns = ("assessors", "products", "attributes") if in_file else ()
        grids = self._grids.get(self.description.data.encoding, [])
        return Preview(
            tuple(grid.sheet for grid in grids if grid.sheet is not None),
            None if table is None else table.sheet,
            {} if table is None else other_columns.roles_so_far(table),
            study,
            problem,
            tuple(questions),
            {noun: getattr(in_file, noun) for noun in nouns},
        )

    def _as_in_file(self) -> Study:
        if isinstance(self.source, Study):
            return self.source
        options, self._table = self.description.data, None
        try:
            self._table = self._load(options)
            return assemble.study(self._table)
        except Question as question:
            self._try_out(question, options)
            question.place, question.description = self._place(), self.name
            raise question.with_traceback(None) from None
        except DataError as error:
            raise DataError(f"{self._place()}{error}") from None

    def _load(self, options: Data) -> RawTable:
        assert not isinstance(self.source, Study)
        if isinstance(self.source, pd.DataFrame):
            table = from_frame(self.source, options)
        else:
            if options.encoding not in self._grids:
                self._content = self._content or files.content(self.source)
                self._grids[options.encoding] = files.load(self._content, options.encoding)
            table = sheets.read(self._grids[options.encoding], options)
        table.gone |= excluded.labels(self.description)
        return table

    def _is_small(self) -> bool:
        if isinstance(self.source, pd.DataFrame):
            return bool(self.source.size <= _MOST_TRIED)
        cells = sum(grid.codes.size for grids in self._grids.values() for grid in grids[:50])
        return (cells or len(self._content) / 4) <= _MOST_TRIED

    def _try_out(self, question: Question, options: Data) -> None:
        """Give each choice the design and the labels that it leads to."""
        if not self._is_small():
            return
        tried = [self._outcome(updated(options, choice.settings)) for choice in question.choices]
        for choice, (summary, labels) in zip(question.choices, tried, strict=True):
            shown = [
                f"{role}s: {first_of(labels[role])}"
                for role in labels
                if _turns_on(choice, role)
                or any(other.get(role, labels[role]) != labels[role] for _, other in tried)
            ]
            choice.outcome = "; ".join(filter(None, [summary, *shown])) or choice.outcome

    def _outcome(self, options: Data) -> tuple[str, dict[str, Sequence[str]]]:
        """The design in counts, or what stops the reading; and the labels of each role so far."""
        table, stop = None, ""
        try:
            study = assemble.study(table := self._load(options))
        except DataError as error:
            if not isinstance(error, Question) or not error.choices:
                stop = "the file would need correcting"
        else:
            sizes = "{assessor}, {product} × {replicate}, {attribute}".format_map(
                display.sizes(study)
            )
            return sizes, {role: getattr(study, f"{role}s") for role in _SHOWN}
        if table is None:
            return stop, {}
        labelled = {
            role: table.labels(given) for role, given in _SHOWN.items() if table.having(given)
        }
        sizes = ", ".join(display.counted(column.levels, role) for role, column in labelled.items())
        labels = {role: tuple(natural_order(column.texts)) for role, column in labelled.items()}
        return ", and ".join(filter(None, [sizes, stop])), dict(labels)

    def _following(self, options: Data, asked: list[Question]) -> Study:
        """The study after the first choice of the last question. Further ones join `asked`."""
        options = updated(options, asked[-1].choices[0].settings)
        try:
            return assemble.study(self._load(options))
        except Question as question:
            if not question.choices or len(asked) >= _MOST_QUESTIONS:
                raise
            self._try_out(question, options)
            asked.append(question)
            return self._following(options, asked)

    def _first_table(self) -> RawTable | None:
        """The first sheet that could hold the scores, when none was chosen."""
        options = self.description.data
        with suppress(DataError):
            for grid in sheets.likely(self._grids.get(options.encoding, []), options):
                return header.from_grid(grid, options)
        return None

    def _place(self) -> str:
        name = None if isinstance(self.source, pd.DataFrame) else getattr(self.source, "name", None)
        parts = [Path(name).name] if isinstance(name, str) and name else []
        if self._table is not None and self._table.sheet and len(self._table.sheets[0]) > 1:
            parts.append(f"sheet {quote(self._table.sheet)}")
        return f"{', '.join(parts)}: " if parts else ""


def _turns_on(choice: Choice, role: str) -> bool:
    """Whether a choice says where the labels of this role are."""
    return role in choice.settings or f"{{{role}}}" in choice.settings.get("columns_are", "")
