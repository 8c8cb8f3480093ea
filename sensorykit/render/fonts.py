"""The fonts of matplotlib, which figures are drawn in, for Typst and for browsers."""

import base64
import io
import re
import shutil
from functools import lru_cache
from pathlib import Path

import matplotlib

_FOLDER = Path(matplotlib.get_data_path(), "fonts", "ttf")
# Each face of matplotlib's usual font: the CSS that selects it, and a sign that a figure uses it.
_FACES = {
    "DejaVuSans.ttf": ("", "<text"),
    "DejaVuSans-Bold.ttf": ("font-weight:bold;", r"font(-weight)?: (bold|[6-9]00) ?[; ]"),
    "DejaVuSans-Oblique.ttf": ("font-style:italic;", "italic|oblique"),
}


def copy_to(folder: Path) -> None:
    """Copy the fonts, but for the one that draws every character as a box and so hides gaps."""
    folder.mkdir()
    for font in _FOLDER.glob("*.ttf"):
        if not font.name.startswith("LastResort"):
            shutil.copyfile(font, folder / font.name)


def embedded(svg: bytes) -> bytes:
    """An SVG that carries the letters it needs, for a reader who has no DejaVu Sans."""
    text = svg.decode()
    if "DejaVu Sans" not in text:
        return svg
    # Sharing the usual characters lets most figures share one subset.
    letters = frozenset(text) | frozenset(map(chr, range(32, 127))) | frozenset("−–×′±\n")
    rules = "".join(
        f"@font-face{{font-family:'DejaVu Sans';{css}src:url({_subset(name, letters)})}}"
        for name, (css, sign) in _FACES.items()
        if re.search(sign, text)
    )
    start, end, rest = text.rpartition("</svg>")
    return f"{start}<style>{rules}</style>{end}{rest}".encode()


@lru_cache(maxsize=32)
def _subset(name: str, letters: frozenset[str]) -> str:
    from fontTools import subset

    options = subset.Options(flavor="woff", hinting=False, layout_features=[])
    options.drop_tables += ["FFTM", "MATH", "GPOS", "GSUB", "GDEF"]
    cutter = subset.Subsetter(options)
    cutter.populate(text="".join(letters))
    file = io.BytesIO()
    with subset.load_font(_FOLDER / name, options) as font:
        cutter.subset(font)
        subset.save_font(font, file, options)
    return f"data:font/woff;base64,{base64.b64encode(file.getvalue()).decode()}"
