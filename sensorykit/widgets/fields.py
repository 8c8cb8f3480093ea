"""A control for each type of option, and a form of them."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets as ui

from ..description import values
from ..description.options import Option
from ..description.spelling import plain
from ..errors import DataError
from ..kinds import KINDS
from ..study.short_names import short_names
from .base import labelled

NONE = "(none)"
_CHOICE_NAMES: dict[str, str] = {name: kind.title for name, kind in KINDS.items()} | {
    ".": "Point: 1.5",
    ",": "Comma: 1,5",
    "all": "Everyone",
    "client": "The client: nothing about assessors",
    "panel": "The panel leader",
    "most": "The most, or the best liked",
    "least": "The least",
}


class Field:
    """A `widget` for one option. `get` gives None while it states nothing."""

    widget: ui.ValueWidget

    def __init__(self, option: Option) -> None:
        self.option = option
        looks = labelled(option.title) | {"tooltip": option.help}
        if option.type is values.SWITCH:
            self.widget = ui.Checkbox(**looks)
        else:
            box = ui.Textarea if option.type is values.TEXTS else ui.Text
            self.widget = box(placeholder=option.help, continuous_update=False, **looks)

    def set(self, value: Any) -> None:
        if self.option.type is values.SWITCH:
            self.widget.value = bool(value)
            return
        between = {values.TEXTS: "\n", values.RANGE: " to "}.get(self.option.type, "; ")
        self.widget.value = between.join(str(plain(item)) for item in listed(value))

    def get(self) -> Any:
        if self.option.type is values.SWITCH:
            return True if self.widget.value else None
        if not (text := self.widget.value.strip()):
            return None
        if self.option.type in (values.TEXTS, values.LABELS):
            # A comma with a digit right after it is a decimal comma.
            between = r"\n" if self.option.type is values.TEXTS else r";|,(?!\d)"
            return [item.strip() for item in re.split(between, text) if item.strip()]
        try:
            if self.option.type is values.RANGE:
                ends = re.findall(r"(?<!\d)-?\d+(?:[.,]\d+)?", text.replace("−", "-"))
                return values.RANGE.convert([float(end.replace(",", ".")) for end in ends])
            if self.option.type is values.NUMBER:
                number = float(text.replace(",", ".").removesuffix("%"))
                return number / 100 if text.endswith("%") else number
            return int(text) if self.option.type is values.WHOLE else text
        except (TypeError, ValueError):
            expected = self.option.type.expected.replace("[1, 9]", "1 to 9")
            raise DataError(f"{self.option.title} takes {expected}, and got {text!r}.") from None


class OneOf(Field):
    """A list to pick one from. Its first line, `unset`, states nothing."""

    def __init__(self, option: Option, unset: str, names: Mapping[str, str] | None = None) -> None:
        self.option, self._unset, self.names = option, unset, names or {}
        self.widget = ui.Dropdown(tooltip=option.help, **labelled(option.title))
        self.offer(option.choices)

    def offer(self, choices: Sequence[str]) -> None:
        names = short_names(choices) | dict(self.names)
        lines = ((self._unset, ""), *((names[choice], choice) for choice in choices))
        if self.widget.options != lines:
            self.widget.options = lines

    def set(self, value: Any) -> None:
        if value and value not in dict(self.widget.options).values():
            self.widget.options = (*self.widget.options, (value, value))
        self.widget.value = value or ""

    def get(self) -> Any:
        return self.widget.value or None


class ColumnList(Field):
    """A list of columns with some highlighted. Those come first, so that they are in sight."""

    def __init__(self, option: Option) -> None:
        self.option = option
        self.widget = ui.SelectMultiple(rows=6, tooltip=option.help, layout={"width": "185px"})
        self._columns: Sequence[str] = ()

    def offer(self, columns: Sequence[str]) -> None:
        self._columns = columns

    def set(self, value: Any) -> None:
        chosen = listed(value)
        names = short_names(list(dict.fromkeys([*chosen, NONE, *self._columns])))
        lines = [(name, column) for column, name in names.items()]
        if (set(self.widget.value), set(self.widget.options)) != (
            set(chosen or [NONE]),
            set(lines),
        ):
            self.widget.options = lines
            self.widget.value = chosen or [NONE]

    def get(self) -> Any:
        chosen = [column for column in self.widget.value if column != NONE]
        if not chosen:
            return None
        return chosen if self.option.type is values.LABELS else chosen[-1]


class Pairs(Field):
    """Rows of a label and a text. A row can be removed, and with `ordered` also moved.

    A label is picked from a list and then added by a button, because the arrow keys pick every
    label that they pass.
    """

    def __init__(self, option: Option, title: str, hint: str, *, ordered: bool = False) -> None:
        self.option, self._hint, self._ordered = option, hint, ordered
        self.widget = _PairsBox(title)
        self.widget.add.on_click(self._add)
        self.offer(option.choices)

    def offer(self, labels: Sequence[str]) -> None:
        lines = [("Choose…", ""), *((name, label) for label, name in short_names(labels).items())]
        if list(self.widget.labels.options) != lines:
            self.widget.labels.options = lines
            self.widget.labels.value = ""

    def set(self, value: Any) -> None:
        pairs, rows = dict(value or {}), self.widget.rows
        if [row.children[0].description for row in rows.children] != list(pairs):
            put(rows, [self._row(*pair) for pair in pairs.items()])
        self.widget.value = list(pairs.items())
        for row, text in zip(rows.children, pairs.values(), strict=True):
            row.children[0].value = text

    def get(self) -> Any:
        return dict(self.widget.value) or None

    def _add(self, _: object) -> None:
        if label := self.widget.labels.value:
            self.widget.labels.value = ""
            self._enter(label, dict(self.widget.value).get(label, ""))

    def _enter(self, label: str, text: str) -> None:
        self.widget.value = list((dict(self.widget.value) | {label: text}).items())

    def _row(self, label: str, text: str) -> ui.HBox:
        box = ui.Text(text, placeholder=self._hint, continuous_update=False, **labelled(label))
        box.observe(lambda change: self._enter(label, change.new), "value")
        up, remove = (
            ui.Button(icon=icon, tooltip=f"{verb} {label}", layout={"width": "36px"})
            for icon, verb in (("arrow-up", "Move up"), ("times", "Remove"))
        )
        up.on_click(lambda _: self._move(label, -1))
        remove.on_click(lambda _: self._move(label, None))
        set_visible(up, self._ordered)
        return ui.HBox([box, up, remove])

    def _move(self, label: str, step: int | None) -> None:
        pairs = list(self.widget.value)
        place = list(dict(pairs)).index(label)
        pair = pairs.pop(place)
        if step is not None:
            pairs.insert(max(place + step, 0), pair)
        self.widget.value = pairs


class _PairsBox(ui.VBox, ui.ValueWidget):
    def __init__(self, title: str) -> None:
        self.labels, self.rows = ui.Dropdown(**labelled(title)), ui.VBox()
        self.add = ui.Button(description="Add", layout={"width": "76px"})
        super().__init__([ui.HBox([self.labels, self.add]), self.rows], value=[])


class Form:
    """Fields by name. `changed(name, value)` hears of the user's moves, and not of `fill`.

    Whether a move is taken or `refused`, the form is then filled again, so it never shows a value
    that is not in the description.
    """

    def __init__(
        self,
        fields: Mapping[str, Field],
        changed: Callable[[str, Any], None],
        refused: Callable[[str], None],
    ) -> None:
        self.fields, self._changed, self._refused = fields, changed, refused
        self.controls = {name: field.widget for name, field in fields.items()}
        self._filling = False
        for name, control in self.controls.items():
            control.add_class(f"sk-{name}")
            control.observe(lambda _, name=name: self._moved(name), "value")

    def fill(self, stated: Mapping[str, Any], offers: Mapping[str, Sequence[str]]) -> None:
        """Show these values, and in each list these choices."""
        self._filling = True
        try:
            for name, field in self.fields.items():
                if name in offers and isinstance(field, OneOf | ColumnList | Pairs):
                    field.offer(offers[name])
                field.set(stated.get(name))
        finally:
            self._filling = False

    def _moved(self, name: str) -> None:
        if self._filling:
            return
        try:
            self._changed(name, self.fields[name].get())
        except DataError as error:
            self._refused(str(error))


def field_for(option: Option, unset: str = "Automatic") -> Field:
    """The control that an option's type and choices call for."""
    if option.type is values.PAIRS:
        return Pairs(option, option.title, "its code; nothing for a blank")
    return OneOf(option, unset, _CHOICE_NAMES) if option.choices else Field(option)


def listed(value: Any) -> list[Any]:
    """An option's values, of which it may have none, one or several."""
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple) else [value]


def set_visible(widget: ui.DOMWidget, visible: object) -> None:
    widget.layout.display = None if visible else "none"


def put(box: ui.Box, children: Sequence[ui.Widget]) -> None:
    """Replace what a box holds. The old widgets are closed, or Jupyter could still save them."""
    old, box.children = box.children, children
    for widget in old:
        if isinstance(widget, ui.Box):
            put(widget, [])
        widget.close()


def signal(name: str, heard: Callable[[], None]) -> ui.Button:
    """A hidden button with the class `name`, by which guards.js tells Python what the page saw."""
    button = ui.Button(layout={"display": "none"}).add_class(name)
    button.on_click(lambda _: heard())
    return button
