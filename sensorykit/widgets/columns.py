"""The explorer's form for confirming or correcting how a file is read."""

import io
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import ipywidgets as ui
import pandas as pd

from ..reading import Preview, preview
from .base import as_typed, labelled

ROLES = {
    "assessor": "Assessor",
    "product": "Product",
    "replicate": "Replicate",
    "attributes": "Attributes",
}
FIELDS = {
    "sheet": "Sheet",
    "kind": "Kind of study",
    "control": "Name of the control",
    "missing": "Codes for no answer",
    "decimal": "Decimal mark",
    "encoding": "Text encoding",
}
KINDS = {"Automatic": None, "Profile": "profile", "Paired comparisons": "paired"}
DECIMALS = {"Automatic": None, "Point: 1.5": ".", "Comma: 1,5": ","}
ALL_SHEETS = "All sheets of scores together"
HINT = (
    "Check the highlighted columns, and click to correct them. Hold Ctrl (⌘ on a Mac) to choose "
    "several. Columns that are highlighted nowhere are not analysed."
)


class Upload(io.BytesIO):
    """A file that stays in memory. Its name is only ever shown."""

    def __init__(self, name: str, content: bytes) -> None:
        super().__init__(content)
        self.name = name


Source: TypeAlias = Upload | Path | pd.DataFrame


class ColumnForm(ui.VBox):
    """The options of `sensorykit.read` as controls. Only those that the user moves are passed on.

    `changed` is called after each move.
    """

    def __init__(self, changed: Callable[[], None]) -> None:
        self._changed, self._filling = changed, False
        self.options: dict[str, Any] = {}
        self._long_attributes: tuple[str, ...] = ()
        lists = {role: ui.SelectMultiple(rows=7, layout={"width": "175px"}) for role in ROLES}
        others = {
            "sheet": ui.Dropdown(**labelled(FIELDS["sheet"])),
            "kind": ui.Dropdown(options=KINDS, **labelled(FIELDS["kind"])),
            "control": _text(FIELDS["control"], "for paired comparisons"),
            "missing": _text(FIELDS["missing"], "such as 99; -1"),
            "decimal": ui.Dropdown(options=DECIMALS, **labelled(FIELDS["decimal"])),
            "encoding": _text(FIELDS["encoding"], "such as cp1250, if letters look wrong"),
        }
        self.controls = lists | others
        for name, control in self.controls.items():
            control.add_class(f"sk-{name}")
            control.observe(lambda change, name=name: self._moved(name, change.new), "value")
        titled = [ui.VBox([ui.Label(ROLES[role]), box]) for role, box in lists.items()]
        row = ui.HBox(titled, layout={"flex_flow": "row wrap"})
        super().__init__([ui.HTML(as_typed(HINT)), row, *others.values()])

    def reset(self) -> None:
        """Forget what was said about the last file."""
        self.options, self._long_attributes = {}, ()

    def read(self, source: Source) -> Preview:
        """Read `source` as the form stands, and show the roles that came of it."""
        if isinstance(source, Upload):
            source.seek(0)
        found = preview(source, **self.options)
        self._filling = True
        try:
            self._fill(found)
        finally:
            self._filling = False
        return found

    def _fill(self, found: Preview) -> None:
        for role in ("assessor", "product", "replicate"):
            self._offer(role, found.columns, found.having(role))
        if found.having("attribute names"):
            # In the long layout the attributes are a column's values, and not columns.
            if found.study is not None and "attributes" not in self.options:
                self._long_attributes = found.study.attributes
            self._offer("attributes", self._long_attributes, list(self._long_attributes))
        else:
            self._offer("attributes", found.columns, found.having("attribute"))

        sheet = self.controls["sheet"]
        automatic = "sheet" not in self.options and found.sheet
        sheet.options = [
            (f"Automatic: {found.sheet}" if automatic else "Automatic", None),
            *((name, name) for name in found.sheets),
            (ALL_SHEETS, "*"),
        ]
        sheet.layout.display = None if len(found.sheets) > 1 else "none"
        for name in ("sheet", "kind", "decimal"):
            self.controls[name].index = 0
            if name in self.options:
                self.controls[name].value = self.options[name]
        for name in ("control", "missing", "encoding"):
            if name not in self.options:
                self.controls[name].value = ""

    def _offer(self, role: str, choices: tuple[str, ...], found: list[str]) -> None:
        box = self.controls[role]
        if box.options != choices:
            box.options = choices
        box.value = [name for name in self.options.get(role, found) if name in choices]

    def _moved(self, name: str, value: Any) -> None:
        if self._filling:
            return
        if name == "missing":
            value = [code.strip() for code in value.split(";") if code.strip()]
        # Another sheet has other columns, and a column has one role.
        for role in ROLES if name in (*ROLES, "sheet", "encoding") else ():
            self.options[role] = [
                column
                for column in self.options.get(role, ())
                if name in ROLES and column not in value
            ]
        self.options = {k: v for k, v in (self.options | {name: value}).items() if v}
        self._changed()


def in_form_terms(message: str) -> str:
    """A message of the reader's, with each option named as the form has it.

    >>> in_form_terms('If so, give product=["A", "B"] (--product A --product B).')
    'If so, give "A", "B" under Product.'
    """
    labels = ROLES | FIELDS

    def reworded(found: re.Match[str]) -> str:
        name, values = found[1], found[2].replace('"NAME"', "a click")
        if name == "sheet":
            values = values.replace("*", ALL_SHEETS)
        return f"{values} under {labels[name]}"

    option = rf"""\b({"|".join(labels)})=\[?(".*?")\]? \((?: ?--\1 (?:\w+|".*?"))+\)"""
    return re.sub(option, reworded, message)


def _text(label: str, example: str) -> ui.Text:
    return ui.Text(placeholder=example, continuous_update=False, **labelled(label))
