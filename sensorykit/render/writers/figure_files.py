"""A notebook's figures as files."""

import re
import unicodedata
from pathlib import Path

from nbformat import NotebookNode

from .. import captions, document
from ..layout import Layout
from ..nodes import Figure, walk
from . import compiler, fonts


def figures(
    notebook: NotebookNode, layout: Layout | None = None, *, folder: Path | None = None
) -> dict[str, bytes]:
    """Each printed figure by file name. A vector figure comes as SVG and as a 200 dpi PNG.

    Parameters
    ----------
    notebook : NotebookNode
        A notebook with its outputs, as `execute` returns it.
    layout : Layout, optional
        Its audience decides which figures are included.
    folder : Path, optional
        Where the pictures of Markdown cells are. Without it, they are left out.

    Returns
    -------
    dict of str to bytes
        Names such as ``figure-03-product-map.svg`` carry the number that the report prints.

    See Also
    --------
    to_pdf : The report itself.

    Examples
    --------
    >>> import sensorykit as sk
    >>> from nbformat.v4 import new_notebook
    >>> sk.render.figures(new_notebook())
    {}
    """
    blocks = document.build(notebook, layout, folder).blocks
    printed = [node for node in walk(blocks) if isinstance(node, Figure)]
    pixels = compiler.as_pixels([figure.picture for figure in printed])
    files, unnumbered = {}, 0
    for figure in printed:
        unnumbered += figure.number is None
        stem = _stem(figure) if figure.number else f"picture-{unnumbered:02}"
        picture = figure.picture
        if picture.suffix == "svg":
            files[f"{stem}.svg"] = fonts.embedded(picture.data.decode()).encode()
        files[f"{stem}.{picture.suffix.replace('svg', 'png')}"] = pixels[picture]
    return files


def _stem(figure: Figure) -> str:
    sentence = unicodedata.normalize("NFC", captions.first_sentence(figure.caption))
    words = re.findall(r"[^\W_]+", sentence.lower())[:7]
    return "-".join([f"figure-{figure.number:02}", *words])[:60].rstrip("-")
