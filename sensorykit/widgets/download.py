"""The explorer's form for making a report, the assessors' sheets or the description."""

import mimetypes
import re
import shutil
from base64 import b64encode
from collections.abc import Callable
from dataclasses import replace
from html import escape
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Any

import ipywidgets as ui

from .. import report
from ..description import Report, options_of, stated, updated, values
from ..errors import DataError
from ..reading import Reader
from ..report.describing import drafted
from ..report.writing import sheet_options, significance_settings
from ..study import Study
from .base import PROBLEM, as_typed, labelled, logged
from .fields import Form, field_for, set_visible

FORMATS = {
    "PDF": ".pdf",
    "Word": ".docx",
    "PowerPoint": ".pptx",
    "Web page": ".html",
    "A private sheet for each assessor": ".zip",
}
_IN_SIGHT = ("audience", "title", "author", "conclusions", "name_assessors")
_UPLOADS = {"logo": ".svg,.png,.jpg,.jpeg", "template": ".docx,.pptx"}


class ReportForm(ui.VBox):
    """The report's options, a button, and then links that hold the files themselves.

    `edit` hears of each change to the options.
    """

    def __init__(self, edit: Callable[[Report], None]) -> None:
        self._edit, self._name, self._links = edit, "", ""
        self._reader: Reader | None = None
        self._study: Study | None = None
        self._files: dict[str, tuple[str, bytes]] = {}
        options = options_of(Report)
        typed = {n: o for n, o in options.items() if o.type not in (values.PATH, values.PAIRS)}
        fields = {name: field_for(option, "As usual") for name, option in typed.items()}
        self._form = Form(fields, self._moved, self._refuse)
        own = {
            "format": ui.Dropdown(options=FORMATS, **labelled("Format")),
            "tables": ui.Checkbox(**labelled("Also every table, as a workbook")),
            "figures": ui.Checkbox(**labelled("Also every figure")),
        }
        for control in own.values():
            control.observe(lambda _: self._outdate("an option"), "value")
        self.controls = self._form.controls | own
        self.uploads = {name: self._upload(name, options[name].title) for name in _UPLOADS}
        self.button = ui.Button(description="Make the report", button_style="primary")
        self.save = ui.Button(description="Save the description", layout={"width": "180px"})
        self.button.on_click(lambda _: self._make())
        self.save.on_click(lambda _: self._describe())
        self.result, self.described, self._log = ui.HTML(), ui.HTML(), ui.Output()
        rest = [control for name, control in self._form.controls.items() if name not in _IN_SIGHT]
        more = ui.VBox([*rest, ui.HBox(list(self.uploads.values()))])
        parts = [own["format"], *(self.controls[n] for n in (*_IN_SIGHT, "tables", "figures"))]
        parts += [ui.Accordion([more], titles=["More options"]), ui.HBox([self.button, self.save])]
        super().__init__([*parts, self.result, self.described, self._log])

    def start(self, reader: Reader | None, name: str) -> None:
        """Forget the last file. `name` is this one's, less the ending."""
        self._reader, self._name, self._links, self._files = reader, name, "", {}
        self._form.fill(stated(reader.description.report) if reader else {}, {})
        self.controls["format"].index = 0
        self.controls["tables"].value = self.controls["figures"].value = False
        for option, button in self.uploads.items():
            button.description = options_of(Report)[option].title
        self.result.value = self.described.value = ""
        set_visible(self.save, reader and reader.description.file)

    def offer(self, study: Study | None) -> None:
        """Report on this study from now on. A link never outlives its study."""
        self._study, self.described.value = study, ""
        if self._links:
            self._links = ""
            self.result.value = as_typed("The study has changed, so make the file again.")

    def _upload(self, name: str, title: str) -> ui.FileUpload:
        def keep(change: Any) -> None:
            for file in change.new:
                self._files[name] = PureWindowsPath(file["name"]).suffix, bytes(file["content"])
                button.value, button.description = (), f"{title} ✓"
                self._outdate(f"the {name}")

        button = ui.FileUpload(description=title, accept=_UPLOADS[name])
        button.observe(keep, "value")
        return button

    def _moved(self, name: str, value: Any) -> None:
        if self._reader:
            now = stated(self._reader.description.report) | {name: value}
            options = updated(Report(), now)
            significance_settings(options)
            self._edit(options)
        self._outdate(options_of(Report)[name].title)

    def _outdate(self, what: str) -> None:
        said = f"This was made before you changed {what}. Make it again to include that."
        self.result.value = self._links + as_typed(said, PROBLEM) if self._links else ""
        self.described.value = ""

    def _refuse(self, problem: str) -> None:
        self.result.value = as_typed(problem, PROBLEM)

    def _make(self) -> None:
        if self._reader is None:
            return
        self.button.disabled, self._links = True, ""
        self.result.value = as_typed("Working. A report takes about ten seconds…")
        outcome = ""
        with logged(self._log), TemporaryDirectory() as folder:
            try:
                outcome = self._links = self._report(self._reader, Path(folder))
            except DataError as error:
                outcome = as_typed(str(error), PROBLEM)
            finally:
                self.result.value, self.button.disabled = outcome, False

    def _describe(self) -> None:
        if self._reader is None:
            return
        hint = as_typed("Keep it beside the data file. It names assessors, so it stays in the lab.")
        try:
            content = drafted(self._reader, beside_data=True)
            self.described.value = self._link(content, "", ".toml") + hint
        except DataError as error:
            self.described.value = as_typed(str(error), PROBLEM)

    def _report(self, reader: Reader, folder: Path) -> str:
        if self._study is None:
            raise DataError("There is no study to report on yet.")
        options = self._options(reader, folder)
        ending = self.controls["format"].value
        if ending == ".zip":
            report.write_feedback(self._study, folder / "sheets", **sheet_options(options))
            return self._link(_zipped(folder / "sheets"), "sheets", ending)
        written = report.write(self._study, folder / f"report{ending}", **stated(options))
        links = [
            self._link(f.read_bytes(), f.stem, f.suffix)
            for f in written.files
            if f.parent == folder
        ]
        if options.figures:
            links.append(self._link(_zipped(options.figures), "figures", ".zip"))
        key = "; ".join(f"{code} = {label}" for code, label in written.key.items())
        said = f"The key to the assessors' codes, which is not in the report: {key}"
        return "".join(links) + (as_typed(said) if key else "")

    def _options(self, reader: Reader, folder: Path) -> Report:
        """The description's options, with every file in `folder`."""
        options = reader.description.report
        paths: dict[str, Any] = {"output": None}
        for name, file in (("tables", "tables.xlsx"), ("figures", "figures")):
            paths[name] = folder / file if self.controls[name].value else None
        for name in _UPLOADS:
            if name in self._files:
                paths[name] = folder / (name + re.sub(r"[^\w.]", "", self._files[name][0]))
                paths[name].write_bytes(self._files[name][1])
            elif getattr(options, name) and not isinstance(reader.source, Path):
                # An uploaded description must not make the server open a file of its choosing.
                raise DataError(f"The description has a {name}. Upload it under More options.")
        subtitle = options.subtitle or self._name or None
        return replace(options, subtitle=subtitle, wishes=reader.wishes, **paths)

    def _link(self, content: bytes, what: str, ending: str) -> str:
        name = re.sub(r"[^\w-]+", "-", f"{self._name[:80]} {what}").strip("-") + ending
        kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
        style = "color: var(--jp-content-link-color, #0072b2); text-decoration: underline"
        return (
            f'<div><a download="{escape(name)}" href="data:{kind};base64,'
            f'{b64encode(content).decode()}" style="{style}; font-weight: bold">'
            f"Download {escape(name)}</a></div>"
        )


def _zipped(folder: Path) -> bytes:
    return Path(shutil.make_archive(str(folder), "zip", folder)).read_bytes()
