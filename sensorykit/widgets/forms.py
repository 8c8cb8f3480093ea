"""The explorer's forms for a study's description: how the file is read, and what is made of it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import ipywidgets as ui

from ..description import Data, Description, Exclude, options_of, stated, updated
from ..reading import Preview
from .base import as_typed
from .fields import ColumnList, Form, OneOf, Pairs, field_for, listed, set_visible

Edit = Callable[[Description], None]

# The options that name columns, each with the role that the reader reports for it.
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
}
_IN_SIGHT = ("assessor", "product", "replicate", "attributes", "session", "order", "ignore")
_HINT = (
    "Check the highlighted columns, and click to correct them. Hold Ctrl (⌘ on a Mac) to choose "
    "several. Columns that are highlighted nowhere are not analysed."
)
_MOST_ROWS = 30


class ColumnForm(ui.VBox):
    """A control for each option of reading. Only those that the user moves are stated."""

    def __init__(self, edit: Edit, refused: Callable[[str], None]) -> None:
        self._edit, self._description = edit, Description()
        self._found: dict[str, Any] = {}
        self._attributes: tuple[str, ...] = ()
        options = {name: o for name, o in options_of(Data).items() if name != "control"}
        fields = {
            name: ColumnList(o) if name in _ROLES else field_for(o) for name, o in options.items()
        }
        fields["sheet"] = OneOf(options["sheet"], "Automatic")
        self._form = Form(fields, self._moved, refused)
        self.controls = self._form.controls
        lists = {n: ui.VBox([ui.Label(options[n].title), self.controls[n]]) for n in _ROLES}
        usual = [self.controls[name] for name in ("sheet", "kind", "missing", "scale")]
        rest = [c for name, c in self.controls.items() if name not in _ROLES and c not in usual]
        rare = _row([box for name, box in lists.items() if name not in _IN_SIGHT])
        more = ui.Accordion([ui.VBox([rare, *rest])], titles=["More options"])
        super().__init__(
            [ui.HTML(as_typed(_HINT)), _row([lists[n] for n in _IN_SIGHT]), *usual, more]
        )

    def show(self, description: Description, found: Preview) -> None:
        """The options as stated, and the other roles as the reader found them."""
        self._description = description
        self._found = {name: found.having(role) for name, role in _ROLES.items()}
        offers = dict.fromkeys(_ROLES, found.columns) | {"sheet": (*found.sheets, "*")}
        if found.having("scores"):
            # The attributes are then a column's values, and not columns.
            if not description.data.attributes:
                self._attributes = found.labels.get("attributes", ())
            offers["attributes"] = self._found["attributes"] = self._attributes
        self._form.fill(self._found | stated(description.data), offers)
        set_visible(self.controls["sheet"], len(found.sheets) > 1)

    def _moved(self, name: str, value: Any) -> None:
        given = stated(self._description.data)
        if name in ("sheet", "encoding"):  # which has other columns
            given = {option: own for option, own in given.items() if option not in _ROLES}
        if name in _ROLES:
            given = {option: _less(option, own, listed(value)) for option, own in given.items()}
        if name in ("replicate", "session", "order") and value is None:
            given["ignore"] = [*given.get("ignore", ()), *self._found[name]]
        self._edit(replace(self._description, data=updated(Data(), given | {name: value})))


def _less(option: str, value: Any, taken: list[str]) -> Any:
    """A column has one role, so it leaves the others."""
    if option not in _ROLES:
        return value
    rest = [column for column in listed(value) if column not in taken]
    if isinstance(value, str):
        return value if rest else None
    return rest


def _row(boxes: list[ui.VBox]) -> ui.HBox:
    return ui.HBox(boxes, layout={"flex_flow": "row wrap"})


class StudyForm(ui.VBox):
    """The control, the wishes, exclusions, names and groups."""

    def __init__(self, edit: Edit, refused: Callable[[str], None]) -> None:
        self._edit, self._description = edit, Description()
        self._labels: dict[str, tuple[str, ...]] = {}
        own, control = options_of(Description), options_of(Data)["control"]
        wishes = options_of(self._description.report)["wishes"]
        fields = {
            f"exclude-{noun}": Pairs(option, f"Leave out {noun}", "the reason, for the report")
            for noun, option in options_of(Exclude).items()
        }
        self._control = OneOf(control, "None")
        self._form = Form(
            {
                "control": self._control,
                "control-name": field_for(replace(control, title="Name of the control")),
                "wishes": Pairs(wishes, "Wish for an attribute", "more, less or similar:0.5"),
                **fields,
                "products": Pairs(own["products"], "Name and order products", "its name"),
                "attributes": Pairs(own["attributes"], "Rename attributes", "its name"),
                "groups": Pairs(own["groups"], "Group attributes", "its group, such as Odour"),
            },
            self._moved,
            refused,
        )
        self.controls = self._form.controls
        super().__init__(list(self.controls.values()))

    def show(self, description: Description, found: Preview) -> None:
        self._description, self._labels = description, found.labels
        products, attributes = (found.labels.get(noun, ()) for noun in ("products", "attributes"))
        every_product = dict.fromkeys(products if len(products) <= _MOST_ROWS else (), "")
        values = {
            **dict.fromkeys(("control", "control-name"), description.data.control),
            **{f"exclude-{noun}": own for noun, own in stated(description.exclude).items()},
            "wishes": description.report.wishes,
            "products": description.products or every_product,
            "attributes": {k: name for k, name in description.attributes.items() if k != name},
            "groups": {a: group for group, own in description.groups.items() for a in own},
        }
        offers = {f"exclude-{noun}": own for noun, own in found.labels.items()}
        offers |= dict.fromkeys(("control", "products"), products)
        self._control.names = {k: name for k, name in description.products.items() if name}
        self._form.fill(
            values, offers | dict.fromkeys(("wishes", "attributes", "groups"), attributes)
        )
        analysis = found.study.analysis if found.study else "profile"
        set_visible(self.controls["control"], analysis == "profile")
        set_visible(self.controls["control-name"], analysis == "paired")
        set_visible(self.controls["wishes"], analysis != "profile" or description.data.control)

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
