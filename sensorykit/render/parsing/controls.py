"""The setting of a slider, a list or another control, as words."""

from collections.abc import Mapping
from typing import Any

from ...messages import joined, message
from ...words import MISSING

_NO_CONTROLS = {"HTML", "HTMLMath", "Label", "Image", "Audio", "Video"}
# What was typed or uploaded may be a password, a name or a path.
_PRIVATE = {"Text", "Textarea", "Password", "Combobox", "TagsInput", "FileUpload"}


def setting(model: Mapping[str, Any]) -> str:
    """A control's name and value, or nothing if the widget is no control.

    >>> setting({"model_name": "IntRangeSliderModel", "state": {"value": [2, 5]}})
    'IntRangeSlider = 2 to 5'
    """
    kind, state = model["model_name"].removesuffix("Model"), model["state"]
    is_standard = model.get("model_module", "@jupyter-widgets/controls").endswith("/controls")
    if not is_standard or kind in _NO_CONTROLS or state.keys().isdisjoint({"value", "index"}):
        return ""
    name = state.get("description", "").rstrip(": ") or kind
    return joined([name, _value(kind, state)], " = ")


def _value(kind: str, state: Mapping[str, Any]) -> str:
    options = state.get("_options_labels")
    value = state.get("value" if options is None else "index")
    if value is None or value in ("", []):
        return MISSING
    if kind in _PRIVATE and not _is_offered(value, state):
        return message("(not printed)")
    values = value if isinstance(value, list | tuple) else [value]
    texts = [options[index] for index in values] if options else [*map(_text, values)]
    if "Range" in kind:
        return message("{low} to {high}", low=texts[0], high=texts[1])
    return ", ".join(texts)


def _is_offered(value: Any, state: Mapping[str, Any]) -> bool:
    """Whether text was picked from the widget's own suggestions."""
    offered = state.get("options") or state.get("allowed_tags") or []
    return all(text in offered for text in (value if isinstance(value, list) else [value]))


def _text(value: Any) -> str:
    if not isinstance(value, Mapping):
        return f"{value:g}" if isinstance(value, float) else str(value)
    # A date or a time, whose months JavaScript counts from 0.
    day = f"{value['year']}-{value['month'] + 1:02}-{value['date']:02}" if "year" in value else ""
    time = f"{value['hours']:02}:{value['minutes']:02}" if "hours" in value else ""
    return f"{day} {time}".strip()
