"""The explorer's form for making a report and downloading it."""

import re
from base64 import b64encode
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

import ipywidgets as ui

from .. import report
from ..errors import DataError
from ..study import Study
from ..words import natural_order
from .base import PROBLEM, as_typed, labelled, logged

FORMATS = {"PDF": ".pdf", "Web page": ".html"}
MIMETYPES = {
    ".pdf": "application/pdf",
    ".html": "text/html",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


class ReportForm(ui.VBox):
    """A few of the report's options, a button, and then links that hold the files themselves."""

    def __init__(self) -> None:
        self._study: Study | None = None
        self._name = ""
        self.controls = {
            "title": ui.Text(placeholder="optional", **labelled("Title")),
            "author": ui.Text(placeholder="optional", **labelled("Author")),
            "format": ui.Dropdown(options=FORMATS, **labelled("Format")),
            "tables": _tick("Also every table, as a workbook"),
            "name_assessors": _tick("Show the assessors' names, and not codes"),
        }
        self.button = ui.Button(description="Make the report", button_style="primary")
        self.result, self._log = ui.HTML(), ui.Output()
        for control in self.controls.values():
            control.observe(self._withdraw, "value")
        self.button.on_click(self._make)
        super().__init__([*self.controls.values(), self.button, self.result, self._log])

    def offer(self, study: Study | None, name: str = "") -> None:
        """Report on this study from now on. `name` is that of its file, less the ending."""
        self._study, self._name = study, name
        self._withdraw()

    def _withdraw(self, _: object = None) -> None:
        """A link never outlives the study and the options that it was made from."""
        self.result.value = ""

    def _make(self, _: object) -> None:
        if self._study is None:
            return
        self.button.disabled = True
        self.result.value = as_typed("Making the report. This takes about half a minute…")
        outcome = ""
        with logged(self._log):
            try:
                outcome = self._links(self._study)
            except DataError as error:
                outcome = as_typed(str(error), PROBLEM)
            finally:
                self.result.value, self.button.disabled = outcome, False

    def _links(self, study: Study) -> str:
        asked = {name: control.value for name, control in self.controls.items()}
        stem = re.sub(r"[^\w-]+", "-", f"{self._name[:80]} report").strip("-")
        with TemporaryDirectory() as folder:
            written = report.write(
                study,
                Path(folder, "report").with_suffix(asked["format"]),
                title=asked["title"].strip() or None,
                subtitle=self._name or None,
                author=asked["author"].strip() or None,
                name_assessors=asked["name_assessors"],
                tables=Path(folder, "tables.xlsx") if asked["tables"] else None,
            )
            links = "".join(_link(file, stem + file.suffix) for file in written.files)
        if not written.key:
            return links
        key = "; ".join(f"{code} = {written.key[code]}" for code in natural_order(written.key))
        return links + as_typed(
            f"The key to the assessors' codes, which is not in the report: {key}"
        )


def _link(file: Path, name: str) -> str:
    address = f"data:{MIMETYPES[file.suffix]};base64,{b64encode(file.read_bytes()).decode()}"
    style = "color: var(--jp-content-link-color, #0072b2); text-decoration: underline"
    return (
        f'<div><a download="{escape(name)}" href="{address}" style="{style}; font-weight: bold">'
        f"Download {escape(name)}</a></div>"
    )


def _tick(label: str) -> ui.Checkbox:
    return ui.Checkbox(**labelled(label))
