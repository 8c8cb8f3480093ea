"""The explorer: from a panel's file to its description, its plots and its report, with no code."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from html import escape
from pathlib import Path, PureWindowsPath
from typing import Any, TypeAlias

import ipywidgets as ui
import pandas as pd
from IPython import get_ipython
from IPython.display import display
from matplotlib.figure import Figure

from ..description import Choice, Description, stored, updated
from ..errors import DataError
from ..reading import Reader
from ..show import plain
from ..study import Study
from ..words import listing
from .base import PROBLEM, as_typed
from .download import ReportForm
from .fields import put, set_visible, signal
from .forms import ColumnForm, StudyForm
from .results import Results
from .state import State, Upload

Given: TypeAlias = Study | str | os.PathLike[str] | pd.DataFrame | None
Offers: TypeAlias = dict[str, Callable[[], None]]  # buttons, by what they say

INVITATION = "A table or workbook of up to 10 MB, a study's description, or both."
TOO_LARGE = (
    "That is over 10 MB, which Jupyter does not let through. Put a data file in this notebook's "
    'folder and write its name in the cell, as in sk.explore("scores.csv"). A logo or template '
    "must be smaller, or be named in a description that you open in that way."
)
REOPENED = (
    "This notebook was opened anew, so it would not save what you do here. Run this cell again, "
    "and you can carry on with your file and your choices."
)
# The page runs no script element that a widget adds, but it does run this handler.
_JS, _CSS = (Path(__file__).with_name(n).read_text("utf-8") for n in ("guards.js", "explorer.css"))
_STYLE = f'<style onload="{escape(_JS)}">{_CSS}</style>'
_IN_CELL: dict[str, "Explorer"] = {}  # the explorer that each cell showed last


def explore(study: Given = None) -> "Explorer":
    """Open an app that takes a study from its file to its report, with no code.

    End a notebook's cell with this call. The app's forms edit the study's description, and its
    tabs show the report's own findings, tables and plots.

    Parameters
    ----------
    study : str, pathlib.Path, pandas.DataFrame or Study, optional
        The path of a data file or of a description (.toml), a table, or a study of any kind. By
        default you upload a file in the app, and it is kept in memory only.

    Returns
    -------
    Explorer
        The widget. Its attribute `study` is the study on show, for use in later cells.

    Raises
    ------
    DataError
        If `study` is of another type. A fault in a file is shown in the app.

    See Also
    --------
    sensorykit.read : Reads a study in code.
    sensorykit.report.write : Writes the same report from code.

    Notes
    -----
    A change or an upload that cannot be used leaves the last good study on show. The app shows
    the assessors' own labels, and a saved or exported notebook has their codes in that place.

    Examples
    --------
    >>> import sensorykit as sk
    >>> app = sk.explore()
    >>> app.study is None  # until a file is uploaded
    True
    """
    return Explorer(study)


class Explorer(ui.VBox):
    """The app that `explore` opens.

    Parameters
    ----------
    given : str, pathlib.Path, pandas.DataFrame or Study, optional
        What `explore` takes.

    Attributes
    ----------
    problem : str
        Why the last change or upload could not be used, or what the reader asks about it.
    controls : dict
        The lists that pick the attribute, method, assessor and view.

    Examples
    --------
    >>> import sensorykit as sk
    >>> list(sk.explore().controls)
    ['attribute', 'method', 'assessor', 'view']
    """

    def __init__(self, given: Given = None) -> None:
        if not (given is None or isinstance(given, Study | pd.DataFrame | str | os.PathLike)):
            kind = type(given).__name__
            raise DataError(f"Pass a study, a file's path or a DataFrame, not {kind}.")
        self.problem, self._is_edited = "", False
        self._good: State | None = None  # the last state that gave a study
        self._open: State | None = None  # a later one, which the reader still asks about or refuses
        self._waiting: Description | None = None  # an uploaded description, until its data come

        self.upload = ui.FileUpload(
            description="Upload a file", button_style="primary", multiple=True
        )
        self.upload.observe(self._uploaded, "value")
        self._notice, self.choices, log = ui.HTML(), ui.VBox(), ui.Output()
        self._answer = ui.HTML().add_class("sk-finding")
        self.columns = ColumnForm(self._edit_columns, self._refuse)
        self.details = StudyForm(self._edit_details, self._refuse)
        self.report = ReportForm(self._try, self._refuse, self._close_question)
        self._results = Results(self.report, log)
        self.controls = self._results.controls
        self.confirm = ui.Button(description="These are right", button_style="primary")
        self._roles = ui.Accordion([ui.VBox([self.columns, self.confirm])], titles=["Columns"])
        self.confirm.on_click(lambda _: setattr(self._roles, "selected_index", None))
        self._details = ui.Accordion([self.details], titles=["Control, exclusions and names"])
        self.too_large = signal("sk-too-large", partial(self._refuse, TOO_LARGE))
        signals = [self.too_large, signal("sk-shown", self._results.stamp), self._results.lock]
        self._activity = ui.HTML(as_typed(INVITATION))
        top = ui.HBox([self.upload, *signals, ui.HTML(_STYLE), self._activity])
        top.layout.align_items = "center"
        reopened = ui.HTML(as_typed(REOPENED, PROBLEM), layout={"display": "none"})
        parts = [top, reopened.add_class("sk-reopened"), self._notice, self.choices, log]
        parts += [self._answer, self._roles, self._details, self._results]
        super().__init__(parts, layout={"max_width": "840px"})
        self.add_class("sk-explorer")

        self._show()
        if given is not None:
            self._try(lambda: State.of(Reader.of(given)))
        self._is_edited = False

    @property
    def study(self) -> Study | None:
        """The study on show, with the assessors' own labels."""
        return self._good.preview.study if self._good else None

    @property
    def figure(self) -> Figure | None:
        """The plot on show."""
        return self._results.page.figure

    @property
    def reading(self) -> str:
        """The sentences and tables that go with the plot."""
        return "\n".join(self._results.page.lines)

    def _try(self, change: Callable[[], State], *, may_ask: bool = False) -> None:
        """Take the state that a change gives, or else say why the last good one stays.

        With `may_ask`, a state with a problem stays open, for the user to mend under Columns.
        """
        self._activity.value, problem = as_typed("Reading and testing…"), "That could not be done."
        try:
            with self._results.working():
                try:
                    state = change()
                    if state.problem and self._good and not (may_ask or state.preview.questions):
                        raise DataError(state.problem)
                    self._take(state)
                    problem = ""
                except DataError as error:
                    problem = str(error)
        finally:
            self._activity.value = as_typed(INVITATION)
            if problem:
                self._refuse(problem)

    def _take(self, state: State) -> None:
        before, self._is_edited, self._waiting = self._good, True, None
        if not state.has_source_of(self._open or before):
            self._roles.selected_index = None if state.preview.questions else 0
            self._details.selected_index = None
        self._good, self._open = (before, state) if state.problem else (state, None)
        if state.removed and before and not state.problem:
            undo = partial(self._try, lambda: replace(before, removed=()))
            self._show(f"That also removed {listing(state.removed, most=12)}.", {"Undo": undo})
        else:
            self._show()
        self._results.show(state, afresh=not state.has_source_of(before))

    def _refuse(self, problem: str) -> None:
        self._show(problem)
        self.problem = problem

    def _close_question(self) -> None:
        """Go back to the last good state, so that the forms show what a report is made of."""
        if self._open and self._good:
            self._open = None
            self._show()

    def _edit_columns(self, description: Description) -> None:
        if state := self._open or self._good:
            self._try(partial(state.edited, description), may_ask=True)

    def _edit_details(self, description: Description) -> None:
        if state := self._good or self._open:
            self._try(partial(state.edited, description))

    def _choose(self, state: State, choice: Choice) -> None:
        now = state.description
        self._edit_columns(replace(now, data=updated(now.data, choice.settings)))

    def _show(self, notice: str = "", offers: Offers | None = None) -> None:
        """Fill every form from its state, so that a refused value does not stay in its box."""
        good, opened, offers = self._good, self._open, dict(offers or {})
        self.problem = opened.problem if opened else ""
        if opened and opened.preview.questions:
            choices = opened.preview.questions[0].choices
            offers |= {choice.in_words: partial(self._choose, opened, choice) for choice in choices}
        if opened and good:
            offers[f"Go back to {good.name or 'the study'}, as shown below"] = self._close_question
        notices = filter(None, [notice, self.problem])
        self._notice.value = "".join(as_typed(text, PROBLEM) for text in notices)
        self._offer(offers)
        if columns := opened or good:
            self.columns.show(columns)
        if details := good or opened:
            self.details.show(details)
        if good:
            self.report.show(good, notice)
            self._answer.value = _answer(good)
        set_visible(self._roles, columns and not isinstance(columns.reader.source, Study))
        set_visible(self.confirm, not opened)
        has_labels = details and details.preview.labels and not details.preview.questions
        set_visible(self._details, has_labels)

    def _offer(self, offers: Offers) -> None:
        put(self.choices, [ui.Button(description=words).add_class("sk-choice") for words in offers])
        for button, action in zip(self.choices.children, offers.values(), strict=True):
            button.on_click(lambda _, action=action: action())

    def _uploaded(self, change: Any) -> None:
        """Data, a description or both. A description may come before its data, or after."""
        files = [Upload(file["name"], bytes(file["content"])) for file in change.new]
        if not files:
            return
        # Emptying the button keeps the data out of a notebook that is saved with its widgets.
        self.upload.value = ()
        described = [file for file in files if file.name.lower().endswith(".toml")]
        tables = [file for file in files if file not in described]
        try:
            if len(tables) > 1 or len(described) > 1:
                raise DataError("Upload one data file at a time, with or without its description.")
            description = self._waiting
            if described:
                description = stored.parse(described[0].getvalue(), described[0].name)
        except DataError as error:
            self._refuse(str(error))
            return
        if tables:
            self._read(tables[0], description)
        elif description:
            self._describe(description)

    def _describe(self, description: Description) -> None:
        """Use a description for the data on show if it names them, and otherwise ask."""
        wanted, state = _data_name(description), self._open or self._good
        offers: Offers = {}
        if state and state.name:
            use = partial(self._read, state.reader.source, description)
            if _original(state.name) == _original(wanted):
                use()
                return
            offers[f"Use it for {state.name} instead"] = use
        self._show(f"Now upload {wanted}, which that description is for.", offers)
        self._waiting = description

    def _read(self, data: Any, description: Description | None) -> None:
        self._waiting = None
        self._try(partial(State.uploaded, data, description), may_ask=description is None)
        if description and not self.problem and (wanted := _data_name(description)) != data.name:
            self._show(f"The description was written for {wanted}, and is used for {data.name}.")

    def _offer_to_carry_on(self, earlier: State) -> None:
        """Running the cell again need not lose an upload or the choices. A file is read again."""
        state, source = self._good or self._open, earlier.reader.source
        if isinstance(source, Upload):
            carry_on = partial(self._try, lambda: replace(earlier, removed=()))
        elif state and state.description.file == earlier.description.file:
            latest = replace(state, files=earlier.files)
            carry_on = partial(self._try, partial(latest.edited, earlier.description))
        else:
            return
        self._show(offers={f"Carry on with {earlier.name or 'the study'} as you left it": carry_on})

    def _ipython_display_(self) -> None:
        parent = getattr(get_ipython(), "parent_header", {})
        if cell := parent.get("metadata", {}).get("cellId"):
            earlier = _IN_CELL.get(cell)
            if earlier and earlier is not self and earlier._is_edited and earlier._good:
                self._offer_to_carry_on(earlier._good)
            _IN_CELL[cell] = self
        display(self._repr_mimebundle_(), raw=True, metadata={"sensorykit": {"screen_only": True}})
        self._results.display_saved_form()

    def __repr__(self) -> str:
        return "Run this cell to get the explorer."


def _answer(state: State) -> str:
    """What was read, the report's answer, and any warning about the data."""
    assert state.coded and state.preview.study
    study, answer = state.preview.study, state.coded.answer
    return (
        as_typed(". ".join(filter(None, [state.name, study.headline])), "margin: 6px 0")
        + as_typed(plain(answer.headline), "font-weight: bold; font-size: 1.2em")
        + as_typed(" ".join(map(plain, answer.details)), "margin-bottom: 6px")
        + "".join(as_typed(plain(warning), PROBLEM) for warning in study.warnings)
    )


def _data_name(description: Description) -> str:
    return PureWindowsPath(str(description.file)).name


def _original(name: str) -> str:
    """A file's name, less the number that a browser gives a second download of it.

    >>> _original("Scores (1).csv")
    'scores.csv'
    """
    return re.sub(r" ?\(\d+\)(?=\.\w+$)", "", name).casefold()
