"""A notebook's figures as files."""

import re
import unicodedata
from pathlib import Path

from nbformat import NotebookNode

from .. import document
from ..layout import Layout
from ..nodes import Figure, walk
from . import compiler, fonts


def figures(
    notebook: NotebookNode, layout: Layout | None = None, *, folder: Path | None = None
) -> dict[str, bytes]:
    """Each printed figure by file name. A vector figure comes as SVG and as a 200 dpi PNG.

    Names such as ``figure-03-product-map.svg`` carry the number that the report prints. Pictures
    that Markdown cells take from files are included if `folder` says where they are.
    """
    blocks = document.build(notebook, layout, folder).blocks
    found = [node for node in walk(blocks) if isinstance(node, Figure)]
    pixels = compiler.as_pixels([figure.picture for figure in found])
    files, unnumbered = {}, 0
    for figure in found:
        unnumbered += figure.number is None
        stem = _stem(figure) if figure.number else f"picture-{unnumbered:02}"
        picture = figure.picture
        if picture.suffix == "svg":
            files[f"{stem}.svg"] = fonts.embedded(picture.data.decode()).encode()
        files[f"{stem}.{picture.suffix.replace('svg', 'png')}"] = pixels[picture]
    return files


def _stem(figure: Figure) -> str:
    sentence = unicodedata.normalize("NFC", figure.caption).split(". ")[0]
    words = re.findall(r"[^\W_]+", sentence.lower())[:7]
    return "-".join([f"figure-{figure.number:02}", *words])[:60].rstrip("-")
