"""The explorer: from a panel's file to its plots and its report, with no code."""

import os
from pathlib import Path, PureWindowsPath
from typing import Any, TypeAlias

import ipywidgets as ui
import pandas as pd
from matplotlib.figure import Figure

from ..errors import DataError
from ..study import Paired, Profile, display
from .base import PROBLEM, as_png, as_typed, blank_figure, labelled, logged, picture, printed
from .columns import ColumnForm, Source, Upload, in_form_terms
from .download import ReportForm
from .views import PairedViews, ProfileViews

Given: TypeAlias = Profile | Paired | str | os.PathLike[str] | pd.DataFrame | None

# Jupyter's server refuses a larger message, before the kernel hears of it.
INVITATION = 'A table or workbook of up to 10 MB. For a larger one, use sk.explore("scores.csv").'
ROOMY = "<style>.sk-about :is(th, td, li) { line-height: 1.45; padding: 3px 12px 3px 0 }</style>"


def explore(study: Given = None) -> "Explorer":
    """An app for looking through a study and downloading its report. End a cell with it.

    Parameters
    ----------
    study
        A study; or a file's path or a DataFrame, whose column roles can then be corrected in the
        app. With none, upload a file there. An upload is kept in memory only.
    """
    return Explorer(study)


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
        self.study: Profile | Paired | None = None
        self.problem, self.reading = "", ""
        self.figure: Figure | None = None
        self._source: Source | None = None
        self._views: ProfileViews | PairedViews | None = None
        self._name = ""

        self.upload = ui.FileUpload(description="Upload a file", button_style="primary")
        self.columns, self.report = ColumnForm(self._read), ReportForm()
        self.controls = {
            "attribute": ui.Dropdown(**labelled("Attribute")),
            "method": ui.Dropdown(**labelled("Method")),
            "assessor": ui.Dropdown(**labelled("Assessor")),
            "view": ui.ToggleButtons(style={"button_width": "125px"}),
        }
        self._status, self._log, self._about = ui.HTML(), ui.Output(), ui.HTML()
        self._about.add_class("sk-about")
        self._plot, self._overview = _Plot(), _Plot()
        self.confirm = ui.Button(description="These are right", button_style="primary")
        self._roles = ui.Accordion([ui.VBox([self.columns, self.confirm])], titles=["Columns"])
        pages = {
            "One attribute": ui.VBox([*self.controls.values(), self._plot]),
            "All attributes": self._overview,
            "Design and notes": self._about,
            "Report": self.report,
        }
        self._tabs = ui.Tab(list(pages.values()), titles=list(pages))
        top = ui.HBox(
            [self.upload, ui.HTML(as_typed(INVITATION))], layout={"align_items": "center"}
        )
        parts = [top, self._status, self._log, self._roles, self._tabs]
        super().__init__(parts, layout={"max_width": "820px"})

        self.upload.observe(self._uploaded, "value")
        self.confirm.on_click(lambda _: setattr(self._roles, "selected_index", None))
        for control in self.controls.values():
            control.observe(self._redraw, "value")
        _reveal(self._roles, False)
        if given is None or isinstance(given, Profile | Paired):
            self._show(given)
        elif isinstance(given, pd.DataFrame):
            self._open(given, "")
        elif isinstance(given, str | os.PathLike):
            self._open(Path(given), Path(given).stem)
        else:
            raise DataError(
                f"Pass a study, a file's path or a DataFrame, not {type(given).__name__}."
            )

    def _uploaded(self, change: Any) -> None:
        if not change.new:
            return
        file = change.new[0]
        # Emptying the button keeps the data out of a notebook that is saved with its widgets.
        self.upload.value = ()
        name = PureWindowsPath(file["name"])  # splits at both kinds of slash
        self._open(Upload(name.name, bytes(file["content"])), name.stem)

    def _open(self, source: Source, name: str) -> None:
        self._source, self._name = source, name
        self.columns.reset()
        self._read()
        self._roles.selected_index = 0
        _reveal(self._roles, True)

    def _read(self) -> None:
        if self._source is None:
            return
        self._show(None)
        self._status.value = as_typed("Reading and testing…")
        with logged(self._log):
            try:
                found = self.columns.read(self._source)
                self._show(found.study, found.problem or "")
            except DataError as error:
                self._show(None, str(error))

    def _show(self, study: Profile | Paired | None, problem: str = "") -> None:
        """Put a study on show. Nothing of the one before stays behind."""
        self.study, self.problem, self._views = study, problem, None
        self.figure, self.reading = None, ""
        self.report.offer(study, self._name)
        if study is None:
            self._status.value = as_typed(in_form_terms(problem), PROBLEM) if problem else ""
        else:
            views = ProfileViews(study) if isinstance(study, Profile) else PairedViews(study)
            self._offer(views)
            self._views = views
            self._redraw()
            try:
                self._overview.show("", views.overview())
            except DataError as error:
                self._overview.show(str(error), None)
            self._about.value = ROOMY + study._repr_html_()
            self._status.value = _heading(study, self._name)
        for part in (self.confirm, self._tabs):
            _reveal(part, study is not None)

    def _offer(self, views: ProfileViews | PairedViews) -> None:
        """Fill the controls, keeping each choice that the new study still has."""
        choices: dict[str, list[tuple[str, str | None]]] = {
            "attribute": [(name, name) for name in views.study.attributes],
            "method": list(views.methods.items()),
            "assessor": [("The whole panel", None), *((a, a) for a in views.study.assessors)],
            "view": [(name, name) for name in views.views],
        }
        for name, control in self.controls.items():
            before, values = control.value, [value for _, value in choices[name]]
            control.options = choices[name]
            control.index = values.index(before) if before in values else 0

    def _redraw(self, _: object = None) -> None:
        if self._views is None:
            return
        attribute, method, assessor, view = (control.value for control in self.controls.values())
        lines: list[str] = []
        self.figure = None
        with logged(self._log):
            try:
                lines += self._views.sentences(attribute, method, assessor)
                self.figure = self._views.figure(view, attribute, method, assessor)
            except DataError as error:
                lines.append(str(error))
        self.reading = "\n".join(lines)
        self._plot.show(self.reading, self.figure)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        # There is always a picture, or an exporter would print the controls and their names.
        figure, words = blank_figure(1), self.problem or "The explorer runs in a live notebook."
        if self._views is not None and self.figure is not None:
            attribute, method, assessor, view = (c.value for c in self.controls.values())
            figure, words = self._views.figure(view, attribute, method, assessor), self.reading
        return super()._repr_mimebundle_(**options) | printed(figure, *words.splitlines())


class _Plot(ui.VBox):
    """Words above a picture."""

    def __init__(self) -> None:
        self._words, self._picture = ui.HTML(), picture()
        super().__init__([self._words, self._picture])

    def show(self, words: str, figure: Figure | None) -> None:
        self._picture.value = b"" if figure is None else as_png(figure)
        self._words.value = as_typed(words, "margin: 6px 0")
        _reveal(self._picture, figure is not None)


def _heading(study: Profile | Paired, name: str) -> str:
    lines = [
        f"{name}. " * bool(name) + display.headline(study),
        *map(in_form_terms, study.warnings),
    ]
    return as_typed(lines[0], "font-weight: bold; margin: 6px 0") + "".join(
        map(as_typed, lines[1:])
    )


def _reveal(widget: ui.DOMWidget, shown: bool) -> None:
    widget.layout.display = None if shown else "none"
