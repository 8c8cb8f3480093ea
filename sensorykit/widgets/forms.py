"""The explorer's forms for a study's description: how the file is read, and what is made of it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import ipywidgets as ui

from ..description import Data, Description, Exclude, Report, options_of, stated, updated
from ..description.applicable import APPLIES_TO
from ..description.options import NONE
from ..kinds import kind_named
from ..report.from_study import takes_wishes
from ..study import Profile, Study
from .base import as_typed
from .fields import ColumnList, Form, OneOf, Pairs, field_for, listed, set_visible
from .state import State

Edit = Callable[[Description], None]

# The options that give columns a role, each with the role that the reader reports for it.
_ROLES = {
    "assessor": "assessor",
    "product": "product",
    "replicate": "replicate",
    "attributes": "attribute",
    "session": "session",
    "order": "order",
    "ignore": "set aside: as asked",
    "keep": "",
    "attribute_column": "attribute names",
    "odd": "odd",
    "pair": "pair",
}
_OF_ATTRIBUTES = ("jar", "liking")  # which say more of a column that is an attribute
_LISTS = ("assessor", "product", "replicate", "attributes", "session", "order", "ignore", "jar")
_IN_SIGHT = (*_LISTS, "sheet", "kind", "liking", "missing", "scale")
_HINT = (
    "Check the highlighted columns, and click to correct them. Hold Ctrl (⌘ on a Mac) to choose "
    "several. Columns that are highlighted nowhere are not analysed."
)
_MOST_ROWS = 30


class ColumnForm(ui.VBox):
    """A control for each option of reading. Only those that the user moves are stated."""

    def __init__(self, edit: Edit, refused: Callable[[str], None]) -> None:
        self._edit, self._description = edit, Description()
        self._detected: dict[str, list[str]] = {}
        self._attributes: tuple[str, ...] = ()
        options = {name: o for name, o in options_of(Data).items() if name != "control"}
        fields = {name: field_for(option) for name, option in options.items()}
        fields |= {name: ColumnList(options[name]) for name in (*_ROLES, "jar")}
        names = {"*": "All sheets of scores together", NONE: "None"}
        fields |= {n: OneOf(options[n], "Automatic", names) for n in ("sheet", "liking", "ideal")}
        self._form = Form(fields, self._moved, refused)
        self.controls = self._form.controls

        def arranged(names: list[str]) -> list[ui.Widget]:
            lists = [name for name in names if isinstance(fields[name], ColumnList)]
            boxes = [ui.VBox([ui.Label(options[n].title), self.controls[n]]) for n in lists]
            row = ui.HBox(boxes, layout={"flex_flow": "row wrap"})
            return [row, *(self.controls[name] for name in names if name not in lists)]

        rare = ui.VBox(arranged([name for name in options if name not in _IN_SIGHT]))
        more = ui.Accordion([rare], titles=["More options"])
        super().__init__([ui.HTML(as_typed(_HINT)), *arranged(list(_IN_SIGHT)), more])

    def show(self, state: State) -> None:
        """The options as stated, and the other roles as the reader found them."""
        preview, options = state.preview, state.description.data
        self._description = state.description
        self._detected = {name: preview.having(role) for name, role in _ROLES.items()}
        attributes = preview.labels.get("attributes", preview.columns)
        offers = dict.fromkeys(_ROLES, preview.columns) | {
            "sheet": (*preview.sheets, "*"),
            "jar": attributes,
            "liking": (*attributes, NONE),
            "ideal": (*preview.labels.get("products", ()), NONE),
        }
        if preview.having("scores"):
            # The attributes are then a column's values, and not columns.
            if not options.attributes:
                self._attributes = preview.labels.get("attributes", ())
            offers["attributes"] = self._attributes
            self._detected["attributes"] = list(self._attributes)
        self._form.fill(self._detected | stated(options), offers)
        set_visible(self.controls["sheet"], len(preview.sheets) > 1)

    def _moved(self, name: str, value: Any) -> None:
        given, chosen = stated(self._description.data), listed(value)
        of_columns = [option for option in (*_ROLES, *_OF_ATTRIBUTES) if option in given]
        if name in ("sheet", "encoding"):  # which has other columns
            given |= dict.fromkeys([*of_columns, "ideal"])
        elif name == "attributes" and chosen:
            given |= {option: _less(given[option], chosen) for option in _ROLES if option in given}
            for option in set(of_columns).intersection(_OF_ATTRIBUTES):
                gone = [label for label in listed(given[option]) if label not in (*chosen, NONE)]
                given[option] = _less(given[option], gone)
        elif name in _ROLES:  # a column has one role, so it leaves the others
            given |= {option: _less(given[option], chosen) for option in of_columns}
        if name in ("replicate", "session", "order") and value is None:
            given["ignore"] = [*given.get("ignore", ()), *self._detected[name]]
        self._edit(replace(self._description, data=updated(Data(), given | {name: value})))


def _less(value: Any, columns: list[str]) -> Any:
    """An option's column or columns, less these."""
    if isinstance(value, str):
        return None if value in columns else value
    return [column for column in value if column not in columns]


class StudyForm(ui.VBox):
    """The control, the action standards, exclusions, names and groups."""

    def __init__(self, edit: Edit, refused: Callable[[str], None]) -> None:
        self._edit, self._description = edit, Description()
        self._labels: dict[str, tuple[str, ...]] = {}
        options, control = options_of(Description), options_of(Data)["control"]
        wishes = options_of(Report)["wishes"]
        exclusions = {
            f"exclude-{noun}": Pairs(option, f"Leave out {noun}", "the reason, for the report")
            for noun, option in options_of(Exclude).items()
        }
        self._control = OneOf(control, "None")
        fields = {
            "control": self._control,
            "control-name": field_for(replace(control, title="Name of the control")),
            "wishes": Pairs(wishes, "Action standard for", "more, less or similar:0.5"),
            **exclusions,
            "products": Pairs(
                options["products"], "Name and order products", "its name", ordered=True
            ),
            "attributes": Pairs(options["attributes"], "Rename attributes", "its name"),
            "groups": Pairs(
                options["groups"], "Group attributes", "its group, such as Odour", ordered=True
            ),
        }
        self._form = Form(fields, self._moved, refused)
        self.controls = self._form.controls
        super().__init__(list(self.controls.values()))

    def show(self, state: State) -> None:
        now, study = state.description, state.preview.study
        self._description, self._labels = now, state.preview.labels
        products, attributes = (self._labels.get(noun, ()) for noun in ("products", "attributes"))
        every_product = dict.fromkeys(products if len(products) <= _MOST_ROWS else (), "")
        source = state.reader.source
        control = now.data.control or (source.control if isinstance(source, Study) else None)
        values = {
            **dict.fromkeys(("control", "control-name"), control),
            **{f"exclude-{noun}": reasons for noun, reasons in stated(now.exclude).items()},
            "wishes": now.report.wishes,
            "products": now.products or every_product,
            "attributes": {label: name for label, name in now.attributes.items() if label != name},
            "groups": {label: group for group, labels in now.groups.items() for label in labels},
        }
        offers = {f"exclude-{noun}": labels for noun, labels in self._labels.items()}
        offers |= dict.fromkeys(("control", "products"), products)
        offers |= dict.fromkeys(("attributes", "groups"), attributes)
        offers["wishes"] = tuple(
            label for label in attributes if label not in now.exclude.attributes
        )
        self._control.names = {label: name for label, name in now.products.items() if name}
        self._form.fill(values, offers)
        # The control is one of the products where those are scored, and elsewhere only a name.
        is_product = study is None or isinstance(study, Profile)
        has_control = study and kind_named(study.kind).answers in APPLIES_TO["control"]
        set_visible(self.controls["control"], is_product)
        set_visible(self.controls["control-name"], has_control and not is_product)
        set_visible(self.controls["wishes"], now.report.wishes or (study and takes_wishes(study)))

    def _moved(self, name: str, value: Any) -> None:
        now, pairs = self._description, value or {}
        if name.startswith("control"):
            now = replace(now, data=replace(now.data, control=value))
        elif name == "wishes":
            now = replace(now, report=replace(now.report, wishes=pairs))
        elif name.startswith("exclude-"):
            now = replace(now, exclude=updated(now.exclude, {name.partition("-")[2]: pairs}))
        elif name == "groups":
            groups = {g: [a for a in pairs if pairs[a] == g] for g in pairs.values()}
            now = updated(now, {name: groups})
        elif name == "attributes":  # a new name must not move an attribute to the front
            order = [*now.attributes, *self._labels.get(name, ())]
            now = updated(now, {name: {label: pairs.get(label, label) for label in order}})
        else:
            now = updated(now, {name: pairs})
        self._edit(now)
