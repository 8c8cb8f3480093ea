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

from ..nodes import Element, Node, notice

VIEW = "application/vnd.jupyter.widget-view+json"
STATE = "application/vnd.jupyter.widget-state+json"
_QUESTION = (
    "__import__('json').dumps("
    "__import__('sys').modules['ipywidgets'].Widget.get_manager_state()['state'], default=str)"
)
_REMEDY = (
    "Run its cell and export from JupyterLab once the kernel is idle, or print the notebook with "
    "sensorykit report."
)
_STALE = "This is the widget as {}, which may not be what was last on screen. " + _REMEDY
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
        models = list(self._visible(self._model(model_id)))
        names = {model["model_name"] for model in models}
        if names - {"HBoxModel", "HTMLModel"} in ({"FloatProgressModel"}, {"IntProgressModel"}):
            return []  # a progress bar
        if any(_EXPLORER in model["state"].get("_dom_classes", []) for model in models):
            return [notice("To print the explorer, show it on its own, outside any other widget.")]
        if first_drawn:
            is_fresh = self.as_of == "run" and bool(models)
            return first_drawn if is_fresh else [*first_drawn, notice(_STALE.format("first drawn"))]
        if not models:
            return [notice(f"What this widget shows was not saved. {_REMEDY}")]
        nodes = read([output for model in models for output in _outputs(model)])
        if settings := "; ".join(filter(None, (_setting(model["state"]) for model in models))):
            nodes.append(Element("p", [Element("notice", [f"Widget settings: {settings}"])]))
        return [*nodes, notice(_STALE.format("last saved"))] if self.as_of == "save" else nodes

    def _visible(self, model: Model) -> Iterator[Model]:
        state = model.get("state", {})
        layout = self._model(state.get("layout")).get("state", {})
        if model and layout.get("display") != "none":
            yield model
            for index, child in enumerate(state.get("children", [])):
                if state.get("selected_index", index) == index:  # of tabs, only the open one
                    yield from self._visible(self._model(child))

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


def _setting(state: Mapping[str, Any]) -> str:
    """A control's name and value. Typed text is left out: it may be a password or a path."""
    options, index, value = (state.get(key) for key in ("_options_labels", "index", "value"))
    if options and index is not None:
        chosen = [index] if isinstance(index, int) else index
        value = ", ".join(options[n] for n in chosen)
    elif isinstance(value, float):
        value = f"{value:g}"
    elif not isinstance(value, int):
        return ""
    return f"{state['description'].rstrip(': ')} = {value}" if state.get("description") else ""
