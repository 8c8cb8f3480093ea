"""The explorer's form for making a report, the assessors' sheets or the description."""

import mimetypes
import re
import shutil
from base64 import b64encode
from collections.abc import Callable
from dataclasses import replace
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import ipywidgets as ui

from .. import languages, report
from ..description import Report, options_of, stated, updated, values
from ..errors import DataError
from ..report.describing import drafted
from ..report.writing import sheet_options
from ..study import Profile
from .base import PROBLEM, as_typed, logged
from .fields import Field, Form, OneOf, field_for, put, set_visible, signal
from .state import State, Upload

FORMATS = {".docx": "Word", ".pptx": "PowerPoint", ".html": "Web page"}  # besides PDF
_EXTRAS = {"tables": "Also every table, as a workbook", "figures": "Also every figure"}
_ENDINGS = {"tables": "-tables.xlsx", "figures": "-figures"}
_IN_SIGHT = ("output", "audience", "language", "title", "author", "conclusions", "name_assessors")
_UPLOADS = {"logo": ".svg,.png,.jpg,.jpeg", "template": ".docx,.pptx"}


class ReportForm(ui.VBox):
    """The description's [report], three buttons, and then links that hold the files themselves.

    `edit` is given each change to try, and `starting` hears of each press of a button.
    """

    def __init__(
        self,
        edit: Callable[[Callable[[], State]], None],
        refused: Callable[[str], None],
        starting: Callable[[], None],
    ) -> None:
        self._edit, self._starting = edit, starting
        self._state: State  # the form is hidden until it has one
        self._has_links = False
        self._form = Form(_fields(), self._moved, refused)
        self.controls = self._form.controls
        self.uploads, self._removers = {}, {}
        for name in _UPLOADS:
            self.uploads[name], self._removers[name] = self._upload(name)
        self.button = self._button("Make the report", self._report)
        self.sheets = self._button("Make each assessor's sheet", self._sheets)
        self.save = self._button("Save the description", self._description)
        self.button.button_style = "primary"
        self.problem, self.result, self.key, self._log = ui.HTML(), ui.HTML(), ui.Box(), ui.Output()
        # A description holds the lab's code key, which must not stay in a widget to be saved.
        self.taken = signal("sk-taken", lambda: self._offer(as_typed("It was downloaded.")))

        usual = (*_IN_SIGHT, *_EXTRAS)
        rest = [control for name, control in self.controls.items() if name not in usual]
        rest += [ui.HBox([self.uploads[name], self._removers[name]]) for name in _UPLOADS]
        more = ui.Accordion([ui.VBox(rest)], titles=["More options"])
        buttons = ui.HBox([self.button, self.sheets, self.save, self.taken])
        outcome = [self.problem, buttons, self.result, self.key, self._log]
        super().__init__([*(self.controls[name] for name in usual), more, *outcome])

    def show(self, state: State, problem: str) -> None:
        """Report on this state from now on. A link never outlives the state that it was made of."""
        if state is not getattr(self, "_state", None):
            again = "Something has changed, so make the file again."
            self._offer(as_typed(again) if self._has_links else "")
        self._state, options = state, state.description.report
        ending = options.output.suffix.lower().replace(".pdf", "") if options.output else ""
        self._form.fill(stated(options) | {"output": ending}, {})
        for name, remover in self._removers.items():
            path = getattr(options, name)
            remover.description = f"Remove {path.name}" if path else ""
            set_visible(remover, path)
        study = state.preview.study
        set_visible(self.sheets, isinstance(study, Profile) and not study.is_consumer_test)
        set_visible(self.save, state.name)
        self.problem.value = as_typed(problem, PROBLEM) if problem else ""

    def _upload(self, name: str) -> tuple[ui.FileUpload, ui.Button]:
        def keep(change: Any) -> None:
            for file in change.new:
                button.value, upload = (), Upload(file["name"], bytes(file["content"]))
                files = {**self._state.files, name: upload.getvalue()}
                self._set(replace(self._state, files=files), name, self._beside_data(upload.name))

        button = ui.FileUpload(description=options_of(Report)[name].title, accept=_UPLOADS[name])
        button.observe(keep, "value")
        remover = ui.Button(icon="times", layout={"width": "auto"})
        remover.on_click(lambda _: self._set(self._state, name, None))
        return button, remover

    def _moved(self, name: str, value: Any) -> None:
        """The format and the extras are files in a description, which the command would write."""
        stem = Path(self._state.name or "study").stem
        if name == "output":
            path = self._state.description.report.output or self._beside_data(f"{stem}-report.pdf")
            value = path.with_suffix(value or ".pdf")
        elif name in _EXTRAS and value:
            value = self._beside_data(stem + _ENDINGS[name])
        self._set(self._state, name, value)

    def _beside_data(self, name: str) -> Path:
        return (self._state.description.file or Path("study")).parent / name

    def _set(self, state: State, name: str, value: Any) -> None:
        options = updated(Report(), stated(state.description.report) | {name: value})
        self._edit(lambda: state.edited(replace(state.description, report=options)))

    def _button(self, title: str, make: Callable[[Path], str]) -> ui.Button:
        def pressed(_: object) -> None:
            self._starting()
            button.disabled, outcome = True, ""
            self._offer(as_typed("Working. A report takes about ten seconds…"))
            with logged(self._log), TemporaryDirectory() as folder:
                try:
                    outcome = make(Path(folder))
                    self._has_links = True
                except DataError as error:
                    outcome = as_typed(str(error), PROBLEM)
                finally:
                    self.result.value, button.disabled = outcome, False

        button = ui.Button(description=title, layout={"width": "auto"})
        button.on_click(pressed)
        return button

    def _offer(self, html: str) -> None:
        self.result.value, self._has_links = html, False
        put(self.key, [])

    def _report(self, folder: Path) -> str:
        options, study = self._options(folder), self._state.preview.study
        assert study
        written = report.write(study, **stated(options))
        files = [file for file in written.files if file.parent == folder]
        files += [_zipped(options.figures)] if options.figures else []
        put(self.key, [report.show_key(written.key)] if written.key else [])
        # A client is not told the data file's name, not even by the name of their copy.
        prefix = "" if options.audience == "client" else self._stem
        return "".join(_link(f"{prefix} {f.stem}", f.suffix, f.read_bytes()) for f in files)

    def _sheets(self, folder: Path) -> str:
        study, options = self._state.preview.study, sheet_options(self._options(folder))
        assert study
        report.write_feedback(study, folder / "sheets", **options)
        return _link(f"{self._stem} sheets", ".zip", _zipped(folder / "sheets").read_bytes())

    def _description(self, _: Path) -> str:
        content = drafted(self._state.filled_in, beside_data=True)
        hint = (
            "Keep it beside the data file and any logo. It names assessors, so it stays in the lab."
        )
        return (
            f'<div class="sk-private">{_link(self._stem, ".toml", content)}</div>{as_typed(hint)}'
        )

    @property
    def _stem(self) -> str:
        return Path(self._state.name).stem

    def _options(self, folder: Path) -> Report:
        """The description's options, with every file in `folder`."""
        state, options = self._state, self._state.description.report
        paths = {"output": folder / f"report{options.output.suffix if options.output else '.pdf'}"}
        for name, ending in _ENDINGS.items():
            if getattr(options, name):
                paths[name] = folder / ending.lstrip("-")
        for name in filter(stated(options).get, _UPLOADS):
            path = getattr(options, name)
            if name in state.files:
                paths[name] = folder / (name + re.sub(r"[^\w.]", "", path.suffix))
                paths[name].write_bytes(state.files[name])
            elif not isinstance(state.reader.source, Path):
                # An uploaded description must not make the server open a file of its choosing.
                raise DataError(
                    f"The {name} is {path.name}. Upload or remove it under More options."
                )
        if not options.subtitle and options.audience != "client":
            options = replace(options, subtitle=self._stem or None)
        return updated(replace(options, wishes=state.reader.wishes), paths)


def _fields() -> dict[str, Field]:
    """A field for each option. Files are uploaded, and a download replaces nothing."""
    options = options_of(Report)
    fields = {
        name: field_for(option, "As usual")
        for name, option in options.items()
        if option.type not in (values.PATH, values.PAIRS) and name != "replace"
    }
    formats = replace(options["output"], title="Format", choices=tuple(FORMATS))
    fields["output"] = OneOf(formats, "PDF", FORMATS)
    names = {code: languages.locale(code).language_name or code for code in languages.available()}
    fields["language"] = OneOf(
        replace(options["language"], choices=tuple(names)), "As usual", names
    )
    for name, title in _EXTRAS.items():
        fields[name] = Field(replace(options[name], type=values.SWITCH, title=title, help=title))
    return fields


def _link(title: str, ending: str, content: bytes) -> str:
    name = re.sub(r"[^\w-]+", "-", title[-100:]).strip("-") + ending
    kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
    return (
        f'<div><a download="{escape(name)}" href="data:{kind};base64,'
        f'{b64encode(content).decode()}">Download {escape(name)}</a></div>'
    )


def _zipped(folder: Path) -> Path:
    return Path(shutil.make_archive(str(folder), "zip", folder))
