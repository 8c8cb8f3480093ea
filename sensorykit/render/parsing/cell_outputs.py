"""A code cell's outputs read into nodes."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from nbconvert.preprocessors import CoalesceStreamsPreprocessor
from nbformat import from_dict

from ...messages import message
from ...show import TABLE_DATA
from .. import pictures
from ..nodes import Figure, Node, Table, is_blank, notice, plain
from . import cleaning, widgets
from .markup import MarkupReader

# What Python prints of a plotting call's result, such as the axes or the ticks.
_PLOT_OBJECTS = re.compile(
    r"<(\w*Axes\w*[:>]|Figure size|matplotlib\.|seaborn\.|IPython\.|\w+Container object|a list of)"
    r"|\bText\([-\d.e]+, [-\d.e]+, ['\"]"
)
_CUT_TEXT = re.compile(r"^\[\d+ rows x \d+ columns\]$|\bLength: \d+, dtype", re.M)
_CUT = message(
    "pandas left out part of this table, where it shows dots. To print all of it, use "
    "sk.show.table(table, caption), or print the notebook with sensorykit report."
)
_SCRIPTED = message(
    "An interactive chart cannot be printed. Show it as a picture: in Plotly with "
    'figure.show("png"), and in Altair after alt.renderers.enable("png").'
)
_STREAMS = CoalesceStreamsPreprocessor()
Output = Mapping[str, Any]


@dataclass(frozen=True)
class OutputReader:
    """Reads outputs, given the state of the notebook's widgets."""

    reader: MarkupReader
    state: widgets.WidgetState

    def read(self, outputs: Iterable[Output]) -> list[Node]:
        cell, _ = _STREAMS.preprocess_cell(from_dict({"outputs": list(outputs)}), {}, 0)
        return [node for output in cell.outputs for node in self._output(output)]

    def _output(self, output: Output) -> list[Node]:
        if output["output_type"] == "stream":
            text = "".join(output["text"])
            return self._text(
                cleaning.without_chatter(text) if output["name"] == "stderr" else text
            )
        if output["output_type"] == "error":
            # The traceback is a list of local files, so only its last line is printed, and
            # of a path that it quotes, only the name.
            cause = re.sub(r"(?<=['\"])/(?:[^/'\"]+/)+", "", output["evalue"])
            return self._text(f"\x1b[31m{output['ename']}: {cause}")
        data, metadata = output["data"], output.get("metadata", {})
        ours = metadata.get("sensorykit", {})
        nodes = [] if ours.get("screen_only") else self._richest(data, metadata)
        first = nodes[0] if nodes else None
        if isinstance(first, Table | Figure):
            first.caption = ours.get("caption", first.caption)
            first.finding = ours.get("finding", "")
        if isinstance(first, Table) and TABLE_DATA in data:
            first.unrounded = data[TABLE_DATA]
            first.printed_sheet = ours.get("printed_sheet", "")
        return nodes

    def _text(self, text: str) -> list[Node]:
        text = cleaning.without_paths(text.replace("\r", ""), self.reader.folder)
        return self.reader.printout(text) + ([notice(_CUT)] if _CUT_TEXT.search(text) else [])

    def _richest(self, data: Mapping[str, Any], metadata: Mapping[str, Any]) -> list[Node]:
        """The richest form of an output that can be printed."""
        html = "".join(data.get("text/html", ""))
        has_image = any(kind in data for kind in pictures.OUTPUT_TYPES)
        if widgets.VIEW in data and not html:
            first_drawn = _figure(data, metadata) if has_image else []
            return self.state.nodes(data[widgets.VIEW].get("model_id"), first_drawn, self.read)
        if "<script" in html and "<table" not in html and has_image:
            return _figure(data, metadata)
        if html and not is_blank(nodes := self.reader.html(html)):
            is_cut = TABLE_DATA not in data and any(map(_is_cut, nodes))
            return [*nodes, notice(_CUT)] if is_cut else nodes
        if "text/markdown" in data:
            return self.reader.markdown("".join(data["text/markdown"]))
        if "text/latex" in data:
            return self.reader.latex("".join(data["text/latex"]))
        if has_image:
            return _figure(data, metadata)
        if "application/json" in data:
            return self._text(json.dumps(data["application/json"], indent=2, ensure_ascii=False))
        is_drawn_by_script = "<script" in html and "<div" in html
        if is_drawn_by_script or (not html and any("application/vnd." in kind for kind in data)):
            return [notice(_SCRIPTED)]
        text = "".join(data.get("text/plain", ""))
        return [] if html or _PLOT_OBJECTS.search(text) else self._text(text)


def _is_cut(node: Node) -> bool:
    """Whether pandas put dots for some of a table's rows or columns, or for the end of a text."""
    rows = node.head + node.body if isinstance(node, Table) else []
    texts = (plain(cell.children) for row in rows for cell in row)
    return any(text == "..." or (len(text) in (49, 50) and text.endswith("...")) for text in texts)


def _figure(data: Mapping[str, Any], metadata: Mapping[str, Any]) -> list[Node]:
    try:
        picture = pictures.from_bundle(data)
    except pictures.NotAPicture:
        return [notice(message("A figure is damaged and cannot be printed. Run its cell again."))]
    size = metadata.get(pictures.MIMETYPES[picture.suffix], metadata)
    return [Figure(pictures.resized(picture, size.get("width"), size.get("height")))]
