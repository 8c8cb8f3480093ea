"""What a widget shows, from its running kernel or from the state saved in the notebook."""

import ast
import json
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from typing import Any

from jupyter_client.blocking import BlockingKernelClient
from nbformat import NotebookNode

from ...messages import joined, message, worded
from ...words import listing, series
from ..nodes import Element, Node, notice
from . import controls

VIEW = "application/vnd.jupyter.widget-view+json"
STATE = "application/vnd.jupyter.widget-state+json"
_QUESTION = (
    "__import__('json').dumps("
    "__import__('sys').modules['ipywidgets'].Widget.get_manager_state()['state'], default=str)"
)
_REMEDY = message(
    "Run its cell and export from JupyterLab once the kernel is idle, or print the notebook with "
    "sensorykit report."
)
_FIRST_DRAWN = message("This is the widget as first drawn, and it may have changed since.")
_LAST_SAVED = message("This is the widget as last saved, and it may have changed since.")
_NOT_SAVED = message("What this widget shows was not saved.")
_BY_BUTTON = message(
    "This widget runs when its button is pressed. Its settings are not printed, because they may "
    "have been changed since."
)
_INSIDE = message("To print the explorer, show it on its own, outside any other widget.")
# Its controls name assessors. On its own, it adds an output for print that has their codes.
_EXPLORER = "sk-explorer"
Model = Mapping[str, Any]


def mark_as_current(notebook: NotebookNode) -> None:
    """Vouch for the state of a notebook that was just run. JupyterLab's own saves drop the mark."""
    if STATE in notebook.metadata.get("widgets", {}):
        notebook.metadata.widgets[STATE]["as_of"] = "run"


def fetch_from_kernels(notebook: NotebookNode) -> None:
    """Inside a Jupyter server, put what the widgets show at this moment into the notebook.

    The file cannot tell: JupyterLab saves no state by default, and never when a slider moves.
    """
    server = sys.modules.get("jupyter_server.serverapp")
    bundles = [out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", [])]
    views = {bundle[VIEW].get("model_id") for bundle in bundles if VIEW in bundle}
    if not views or server is None or not server.ServerApp.initialized():
        return
    kernels = server.ServerApp.instance().kernel_manager
    for kernel in kernels.list_kernels():
        if kernel["execution_state"] == "busy":
            continue
        models = _ask(kernels.get_kernel(kernel["id"]).get_connection_info())
        if views & models.keys():
            notebook.metadata["widgets"] = {STATE: {"state": models, "as_of": "now"}}
            return


def _ask(connection: Any) -> dict[str, Model]:
    client = BlockingKernelClient()
    client.load_connection_info(connection)
    client.start_channels(iopub=False, stdin=False, hb=False, control=False)
    try:
        with suppress(TimeoutError, KeyError):  # it has become busy, or it has no widgets
            asked = {"state": _QUESTION}
            reply = client.execute("", silent=True, user_expressions=asked, reply=True, timeout=10)
            answer = reply["content"]["user_expressions"]["state"]["data"]["text/plain"]
            return json.loads(ast.literal_eval(answer))
        return {}
    finally:
        client.stop_channels()


@dataclass(frozen=True)
class WidgetState:
    """The widgets' models by id. They are `as_of` now, the notebook's run, or its last save."""

    models: Mapping[str, Model]
    as_of: str

    @classmethod
    def of(cls, notebook: NotebookNode) -> "WidgetState":
        saved = notebook.metadata.get("widgets", {}).get(STATE, {})
        return cls(saved.get("state", {}), saved.get("as_of", "save"))

    def nodes(
        self, model_id: str, first_drawn: list[Node], read: Callable[[list], list[Node]]
    ) -> list[Node]:
        """A widget in print: the picture in its output, or else what it holds and its settings."""
        models = list(self._within(self._model(model_id), closed_too=False))
        everything = list(self._within(self._model(model_id), closed_too=True))
        names = {model["model_name"] for model in models}
        if names - {"HBoxModel", "HTMLModel"} in ({"FloatProgressModel"}, {"IntProgressModel"}):
            return []  # a progress bar
        if any(_EXPLORER in model["state"].get("_dom_classes", []) for model in everything):
            return [notice(_INSIDE)]
        if first_drawn:
            is_fresh = self.as_of == "run" and bool(models)
            stale = joined([_FIRST_DRAWN, _REMEDY])
            return first_drawn if is_fresh else [*first_drawn, notice(stale)]
        if not models:
            return [notice(joined([_NOT_SAVED, _REMEDY]))]
        nodes = read([output for model in models for output in _outputs(model)])
        nodes += _settings(everything, has_result=bool(nodes)) + _left_out(models)
        return [*nodes, notice(joined([_LAST_SAVED, _REMEDY]))] if self.as_of == "save" else nodes

    def _within(self, model: Model, closed_too: bool) -> Iterator[Model]:
        """A widget and those that it holds. One in a closed tab still affects the result."""
        state = model.get("state", {})
        layout = self._model(state.get("layout")).get("state", {})
        if model and layout.get("display") != "none":
            yield model
            for index, child in enumerate(state.get("children", [])):
                if closed_too or state.get("selected_index", index) == index:
                    yield from self._within(self._model(child), closed_too)

    def _model(self, reference: object) -> Model:
        return self.models.get(str(reference).removeprefix("IPY_MODEL_"), {})


def _outputs(model: Model) -> list[Mapping[str, Any]]:
    """What a widget holds, in the form of a cell's outputs."""
    state = model["state"]
    match model["model_name"]:
        case "OutputModel":
            return state.get("outputs", [])
        case "ImageModel" if model.get("buffers") and state.get("format") != "url":
            data = {"image/png": model["buffers"][0]["data"]}
        case "HTMLModel" | "HTMLMathModel":
            data = {"text/html": state.get("value", "")}
        case "LabelModel":
            data = {"text/html": escape(state.get("value", ""))}
        case _:
            return []
    return [{"output_type": "display_data", "data": data, "metadata": state}]


def _settings(models: list[Model], has_result: bool) -> list[Node]:
    settings = [text for model in models if (text := controls.setting(model))]
    if not settings:
        return []
    if has_result and any(model["model_name"] == "ButtonModel" for model in models):
        return [notice(_BY_BUTTON)]
    line = message("Widget settings: {settings}", settings=series(settings))
    return [Element("p", [Element("notice", [worded(line)])])]


def _left_out(models: list[Model]) -> list[Node]:
    """A notice that names closed tabs and sections, and whatever has no printed form."""
    parts = []
    for model in models:
        state = model["state"]
        titles = dict(enumerate(state.get("titles") or []))
        parts += [
            titles.get(index) or message("section {number}", number=index + 1)
            for index in range(len(state.get("children", [])))
            if state.get("selected_index", index) != index
        ]
        is_known = "children" in state or model["model_name"] in ("ButtonModel", "OutputModel")
        if not (is_known or _outputs(model) or controls.setting(model)):
            parts.append(model["model_name"].removesuffix("Model"))
    text = message("These parts of the widget are not printed: {parts}.", parts=listing(parts))
    return [notice(text)] if parts else []
