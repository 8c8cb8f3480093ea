"""The explorer: from a panel's file to its description, its plots and its report, with no code."""

import io
import os
from dataclasses import replace
from html import escape
from pathlib import Path, PureWindowsPath
from typing import Any, TypeAlias

import ipywidgets as ui
import pandas as pd
from IPython.display import display

from ..description import Choice, Description, Report, stored, updated
from ..errors import DataError
from ..reading import Reader
from ..report.writing import significance_settings
from ..study import Study
from ..study.short_names import short_names
from .base import PROBLEM, as_typed, logged
from .download import ReportForm
from .fields import set_visible
from .forms import ColumnForm, StudyForm
from .results import Results
from .views import views_of

Given: TypeAlias = Study | str | os.PathLike[str] | pd.DataFrame | None

INVITATION = "A table or workbook of up to 10 MB, a study's description, or both."
TOO_LARGE = (
    "That is over 10 MB, which Jupyter does not let through. Put the file in this notebook's "
    'folder, and write its name in the cell, as in sk.explore("scores.csv").'
)
# The page runs no script element that a widget adds, but it does run this handler.
_ON_LOAD = escape(Path(__file__).with_name("guards.js").read_text(encoding="utf-8"))
_STYLE = f"""<style onload="{_ON_LOAD}">
.sk-explorer :is(th, td, li) {{ line-height: 1.45; padding: 3px 12px 3px 0; text-align: left }}
.sk-busy :is(img, table) {{ opacity: 0.25 }}
.sk-choice {{ width: auto; height: auto; white-space: normal; text-align: left }}
</style>"""


def explore(study: Given = None) -> "Explorer":
    """An app for describing a study, looking through it and making its report. End a cell with it.

    Parameters
    ----------
    study
        The path of a data file or of a description, a DataFrame or a study. With none, upload a
        file in the app. An upload is kept in memory only.
    """
    return Explorer(study)


class Upload(io.BytesIO):
    """A file that stays in memory. Its name is only ever shown."""

    def __init__(self, name: str, content: bytes) -> None:
        super().__init__(content)
        self.name = PureWindowsPath(name).name  # which splits at both kinds of slash


class Explorer(ui.VBox):
    """Make one with `explore`.

    Attributes
    ----------
    study, problem
        The study on show, for use in later cells; or else why the file cannot be read.
    controls
        The view, attribute, method and assessor, by name.
    figure, reading
        What is on show now.
    """

    def __init__(self, given: Given = None) -> None:
        self.study: Study | None = None
        self.problem, self._name = "", ""
        self._reader: Reader | None = None
        self._waiting: Description | None = None  # an uploaded description, until its data come

        self.upload = ui.FileUpload(
            description="Upload a file", button_style="primary", multiple=True
        )
        self.upload.observe(self._uploaded, "value")
        too_large = ui.Button(layout={"display": "none"}).add_class("sk-too-large")
        too_large.on_click(lambda _: self._open(None, problem=TOO_LARGE))
        self._status, self._log, self.choices = ui.HTML(), ui.Output(), ui.VBox()
        self.columns = ColumnForm(self._edit, self._say)
        self.details = StudyForm(self._edit, self._say)
        self.report = ReportForm(self._edit_report)
        self._results = Results(self.report, self._log)
        self.controls = self._results.controls
        self.confirm = ui.Button(description="These are right", button_style="primary")
        self._roles = ui.Accordion([ui.VBox([self.columns, self.confirm])], titles=["Columns"])
        self.confirm.on_click(lambda _: setattr(self._roles, "selected_index", None))
        self._details = ui.Accordion([self.details], titles=["Control, exclusions and names"])
        invitation = ui.HTML(_STYLE + as_typed(INVITATION))
        top = ui.HBox([self.upload, too_large, invitation], layout={"align_items": "center"})
        parts = [top, self._status, self.choices, self._log, self._roles, self._details]
        super().__init__([*parts, self._results], layout={"max_width": "840px"})
        self.add_class("sk-explorer")

        if not (given is None or isinstance(given, Study | pd.DataFrame | str | os.PathLike)):
            kind = type(given).__name__
            raise DataError(f"Pass a study, a file's path or a DataFrame, not {kind}.")
        try:
            self._open(None if given is None else Reader.of(given))
        except DataError as error:
            self._open(None, problem=str(error))

    @property
    def figure(self) -> Any:
        return self._results.figure

    @property
    def reading(self) -> str:
        return self._results.reading

    def _uploaded(self, change: Any) -> None:
        files = [Upload(file["name"], bytes(file["content"])) for file in change.new]
        if not files:
            return
        # Emptying the button keeps the data out of a notebook that is saved with its widgets.
        self.upload.value = ()
        try:
            self._open(self._reader_of(files))
        except DataError as error:
            self._open(None, problem=str(error))

    def _reader_of(self, files: list[Upload]) -> Reader:
        """Data with their description, which may come before, with or after them."""
        described = [file for file in files if file.name.lower().endswith(".toml")]
        tables = [file for file in files if file not in described]
        if len(tables) > 1 or len(described) > 1:
            raise DataError("Upload one data file at a time, with or without its description.")
        if described:
            self._waiting = stored.parse(described[0].getvalue(), described[0].name)
        data: Any = tables[0] if tables else getattr(self._reader, "source", None)
        name = getattr(data, "name", "")
        description = Description(file=Path(name))
        if self._waiting:
            wanted = PureWindowsPath(str(self._waiting.file)).name
            if name.casefold() == wanted.casefold():
                description = self._waiting
            elif described:
                raise DataError(f"Now upload {wanted}, which {described[0].name} describes.")
        self._waiting = None
        if isinstance(data, Path):  # it is read as an upload, since its description is one
            data = Upload(name, data.read_bytes())
        data.seek(0)
        return Reader(data, description)

    def _open(self, reader: Reader | None, *, problem: str = "") -> None:
        """Start afresh. Nothing of the file before stays behind."""
        self._reader, self.study, self.problem = reader, None, problem
        file = reader.description.file if reader else None
        self._name = file.stem if file else ""
        self._results.forget()
        self.report.start(reader, self._name)
        self._roles.selected_index = self._details.selected_index = None
        set_visible(self._roles, reader and not isinstance(reader.source, Study))
        set_visible(self._details, False)
        self.choices.children = []
        self._say(problem)
        if reader:
            self._edit(reader.description)
            self._roles.selected_index = None if self.choices.children else 0

    def _edit(self, description: Description) -> None:
        if self._reader is None:
            return
        self._reader.description = description
        self._status.value = as_typed("Reading and testing…", "margin: 6px 0")
        with logged(self._log), self._results.working():
            found = self._reader.preview()
            self.columns.show(description, found)
            self.details.show(description, found)
            question = found.questions[0] if found.questions else None
            choices = question.choices if question else ()
            self.choices.children = [self._button(choice) for choice in choices]
            self.study = found.study
            self.problem = question.place + question.text if question else found.problem or ""
            self.report.offer(found.study)
            try:
                self._show(self._reader)
            except DataError as error:
                self.problem = str(error)
            if self.problem:
                self._results.show(None)
                self._say(self.problem)
        set_visible(self.confirm, found.study)
        set_visible(self._details, found.labels and not question)

    def _show(self, reader: Reader) -> None:
        if (study := self.study) is None:
            return
        short = short_names(study.attributes)
        wanted = {short.get(name, name): wish for name, wish in reader.wishes.items()}
        alpha = significance_settings(reader.description.report)["alpha"]
        verdict = self._results.show(views_of(study.renamed(attributes=short), wanted, alpha))
        heading = f"{self._name}. {study.headline}" if self._name else study.headline
        lines = "".join(map(as_typed, (verdict, *study.warnings)))
        self._status.value = as_typed(heading, "font-weight: bold; margin: 6px 0") + lines

    def _edit_report(self, options: Report) -> None:
        if self._reader:
            before = self._reader.description
            self._reader.description = replace(before, report=options)
            if options.alpha != before.report.alpha:
                self._edit(self._reader.description)

    def _button(self, choice: Choice) -> ui.Button:
        def answer(_: object) -> None:
            if self._reader:
                now = self._reader.description
                self._edit(replace(now, data=updated(now.data, choice.settings)))

        button = ui.Button(description=choice.in_words).add_class("sk-choice")
        button.on_click(answer)
        return button

    def _say(self, problem: str) -> None:
        self._status.value = as_typed(problem, PROBLEM) if problem else ""

    def _ipython_display_(self) -> None:
        display(self._repr_mimebundle_(), raw=True, metadata={"sensorykit": {"screen_only": True}})
        self._results.display_saved_form()

    def __repr__(self) -> str:
        return "Run this cell to get the explorer."
