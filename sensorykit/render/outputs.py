"""A code cell's outputs, widgets among them, read into nodes."""

import json
import re
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from ..show import TABLE_DATA
from . import pictures, terminal
from .markup import Reader
from .nodes import Element, Figure, Node, Style, notice, plain

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
WIDGET_STATE = "application/vnd.jupyter.widget-state+json"
# What Python prints of an object that has nothing to show, such as the axes that a plot returns.
_BARE_OBJECT = re.compile(
    r"(array\(|[\[(\s])*(<(Axes|\w+Axes|Figure size|matplotlib\.|seaborn\.|IPython\.)|Text\(.*'\))"
    r"|(?s:\(array\(.*<(BarContainer|a list of|matplotlib\.)[^<]*>\)$)"
)
Output = Mapping[str, Any]


@dataclass(frozen=True)
class Outputs:
    """Reads outputs, given the widget models that were saved with the notebook."""

    reader: Reader
    widgets: Mapping[str, Any]

    def read(self, outputs: Iterable[Output]) -> list[Node]:
        return [node for output in _joined(outputs) for node in self.one(output)]

    def one(self, output: Output) -> list[Node]:
        if output["output_type"] == "stream":
            text = "".join(output["text"])
            return self._text(
                terminal.without_chatter(text) if output["name"] == "stderr" else text
            )
        if output["output_type"] == "error":
            # The traceback is a list of local files, so only its last line is printed, and
            # of a path that it quotes, only the name.
            message = re.sub(r"(?<=['\"])/(?:[^/'\"]+/)+", "", output["evalue"])
            lines = plain(self._text(f"{output['ename']}: {message}"))
            return [Element("pre", [Element("span", [lines], Style("#b3261e"))])]
        metadata = output.get("metadata", {})
        if metadata.get("sensorykit", {}).get("screen_only"):
            return []
        return self._bundle(output["data"], metadata)

    def _text(self, text: str) -> list[Node]:
        return terminal.screen(terminal.without_paths(text, self.reader.folder))

    def _bundle(self, data: Mapping[str, Any], metadata: Mapping[str, Any]) -> list[Node]:
        """The richest form of an output that can be printed."""
        html = "".join(data.get("text/html", ""))
        has_image = any(kind in data for kind in pictures.OUTPUT_TYPES)
        scripted = "<script" in html and "<table" not in html
        if has_image and (WIDGET_VIEW in data or scripted):
            return _figure(data, metadata)
        if WIDGET_VIEW in data:
            return self._widget(data[WIDGET_VIEW].get("model_id"))
        if html and (nodes := self.reader.html(html)):
            return nodes
        if "text/markdown" in data:
            return self.reader.markdown("".join(data["text/markdown"]))
        if "text/latex" in data:
            return self.reader.latex("".join(data["text/latex"]))
        if has_image:
            return _figure(data, metadata)
        if "application/json" in data:
            return self._text(json.dumps(data["application/json"], indent=2, ensure_ascii=False))
        text = "".join(data.get("text/plain", ""))
        if scripted or not (text or html or "text/plain" in data or not data):
            return [Element("p", [notice("Interactive output is not printed; see the notebook.")])]
        return [] if _BARE_OBJECT.match(text) or TABLE_DATA in data else self._text(text)

    def _widget(self, model_id: str) -> list[Node]:
        models = list(self._family(model_id, set()))
        if any("Progress" in model["model_name"] for model in models):
            others = {
                model["model_name"] for model in models if "Progress" not in model["model_name"]
            }
            if others <= {"HBoxModel", "HTMLModel"}:  # a tqdm bar
                return []
        settings = "; ".join(filter(None, (_setting(model["state"]) for model in models)))
        nodes = [node for model in models for node in self._shown_by(model)]
        if not nodes and not settings:
            return [Element("p", [notice("Interactive widget; open the notebook to use it.")])]
        return (
            [Element("p", [notice(f"Widget settings: {settings}")]), *nodes] if settings else nodes
        )

    def _family(self, model_id: str, seen: set[str]) -> Iterable[Mapping[str, Any]]:
        if model_id in self.widgets and model_id not in seen:
            seen.add(model_id)
            yield self.widgets[model_id]
            for child in self.widgets[model_id]["state"].get("children", []):
                yield from self._family(child.removeprefix("IPY_MODEL_"), seen)

    def _shown_by(self, model: Mapping[str, Any]) -> list[Node]:
        state = model["state"]
        match model["model_name"]:
            case "OutputModel":
                return self.read(state.get("outputs", []))
            case "ImageModel" if model.get("buffers") and state.get("format") != "url":
                return _figure({"image/png": model["buffers"][0]["data"]}, {"image/png": state})
            case "HTMLModel" | "HTMLMathModel":
                return self.reader.html(state.get("value", ""))
            case "LabelModel" if state.get("value"):
                return [Element("p", [state["value"]])]
        return []


def _setting(state: Mapping[str, Any]) -> str:
    """A control's name and value. Typed text is left out: it may be a password or a path."""
    options, value = state.get("_options_labels"), state.get("value")
    if options and isinstance(state.get("index"), int):
        value = options[state["index"]]
    elif isinstance(value, int | float):
        value = value if isinstance(value, int) else f"{value:g}"
    else:
        return ""
    return f"{state['description'].rstrip(': ')} = {value}" if state.get("description") else ""


def _figure(data: Mapping[str, Any], metadata: Mapping[str, Any]) -> list[Node]:
    try:
        picture = pictures.from_bundle(data)
    except pictures.NotAPicture:
        warnings.warn("A figure is damaged and is not printed. Run its cell again.", stacklevel=2)
        return [Element("p", [notice("This figure is damaged and cannot be printed.")])]
    size = metadata.get(pictures.MIMETYPES[picture.suffix], metadata)
    picture = pictures.resized(picture, size.get("width"), size.get("height"))
    return [Figure(picture, metadata.get("sensorykit", {}).get("caption", ""))]


def _joined(outputs: Iterable[Output]) -> Iterable[Output]:
    """Outputs with the pieces of a stream put together, as a carriage return may span two."""
    for name, run in groupby(outputs, key=lambda output: output.get("name")):
        if name is None:
            yield from run
        else:
            text = "".join("".join(output["text"]) for output in run)
            yield {"output_type": "stream", "name": name, "text": text}
