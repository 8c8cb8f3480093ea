"""matplotlib's fonts, which text shares with figures: for Typst, browsers and measuring."""

import base64
import io
import re
import shutil
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

import matplotlib
from PIL import ImageFont

from ...common import typefaces

_FOLDER = Path(matplotlib.get_data_path(), "fonts", "ttf")
# Each face of matplotlib's usual font: the CSS that selects it, and a sign that it is used.
_FACES = {
    "DejaVuSans.ttf": ("", "DejaVu Sans"),
    "DejaVuSans-Bold.ttf": ("font-weight:bold;", r"font(-weight)?: (bold|[6-9]00) ?[; ]"),
    "DejaVuSans-Oblique.ttf": ("font-style:italic;", "italic|oblique"),
}


@lru_cache(maxsize=4096)
def width(text: str, bold: bool = False) -> float:
    """A line's width in ems. Few fonts are wider than DejaVu Sans, so it will do for others."""
    wide = sum(unicodedata.east_asian_width(sign) in "WF" for sign in text)
    return _face(bold).getlength(text) / 1000 + 0.4 * wide


@cache
def _face(bold: bool) -> ImageFont.FreeTypeFont:
    file = _FOLDER / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf")
    return ImageFont.truetype(file, 1000, layout_engine=ImageFont.Layout.BASIC)


def copy_to(folder: Path) -> None:
    """Copy the fonts, but for the one that draws every character as a box and so hides gaps."""
    folder.mkdir()
    for font in typefaces.FILES.values():
        shutil.copyfile(font, folder / font.name)
    for font in _FOLDER.glob("*.ttf"):
        if not font.name.startswith("LastResort"):
            shutil.copyfile(font, folder / font.name)


def embedded(text: str, before: str = "</svg>") -> str:
    """An SVG or a page that carries the letters it needs, for a reader with no DejaVu Sans."""
    if "DejaVu Sans" not in text or before not in text:
        return text
    # Sharing the usual characters lets most figures share one subset.
    letters = frozenset(text) | frozenset(map(chr, range(32, 127))) | frozenset("−–×′±·▲▼\n")
    rules = "".join(
        f"@font-face{{font-family:'DejaVu Sans';{css}src:url({_subset(name, letters)})}}"
        for name, (css, sign) in _FACES.items()
        if re.search(sign, text)
    )
    start, end, rest = text.rpartition(before)
    return f"{start}<style>{rules}</style>{end}{rest}"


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
