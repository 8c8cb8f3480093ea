"""The fonts that text shares with figures: for Typst, for browsers and for measuring."""

import base64
import io
import re
import shutil
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

import matplotlib
from PIL import ImageFont

from ...common.typefaces import FALLBACK, FILES, TEXT

_MATPLOTLIB = Path(matplotlib.get_data_path(), "fonts", "ttf")
# The CSS that selects each face, and a sign that the face is used.
_FACES = [
    ("", ""),
    ("font-weight:bold;", r"font(-weight)?: (bold|[6-9]00) ?[; ]"),
    ("font-style:italic;", "italic|oblique"),
]
_FILES = {
    TEXT: [FILES[face] for face in ("Regular", "Bold", "It")],
    FALLBACK: [_MATPLOTLIB / f"DejaVuSans{face}.ttf" for face in ("", "-Bold", "-Oblique")],
}
# Sharing the usual characters lets most figures share one subset.
_USUAL = frozenset(map(chr, range(32, 127))) | frozenset("−–×′±·▲▼…\n")
# Office replaces a font that the reader lacks, and a company's template brings its own. The widest
# of the usual ones, such as Verdana, are this much wider than ours.
WIDEST = 1.27


@lru_cache(maxsize=4096)
def width(text: str, bold: bool = False) -> float:
    """A line's width in ems."""
    wide = sum(unicodedata.east_asian_width(sign) in "WF" for sign in text)
    return _face(bold).getlength(text) / 1000 + 0.4 * wide


@cache
def _face(bold: bool) -> ImageFont.FreeTypeFont:
    file = FILES["Bold" if bold else "Regular"]
    return ImageFont.truetype(file, 1000, layout_engine=ImageFont.Layout.BASIC)


def copy_to(folder: Path) -> None:
    """Copy the fonts, but for the one that draws every character as a box and so hides gaps."""
    for font in (*FILES.values(), *_MATPLOTLIB.glob("*.ttf")):
        if not font.name.startswith("LastResort"):
            shutil.copyfile(font, folder / font.name)


def embedded(text: str, before: str = "</svg>") -> str:
    """An SVG or a page that carries the letters it needs, for a reader who lacks our fonts."""
    letters = frozenset(text) | _USUAL
    needed = {TEXT: letters} if TEXT in text else {}
    if FALLBACK in text:
        leads = re.search(rf"""font[\w-]*[:=][^;,{{}}]*{FALLBACK}['";,]""", text)
        needed[FALLBACK] = letters if leads else frozenset(text) - _covered()
    rules = "".join(
        f"@font-face{{font-family:'{family}';{css}src:url({_subset(file, wanted)})}}"
        for family, wanted in needed.items()
        for file, (css, sign) in zip(_FILES[family], _FACES, strict=True)
        if wanted and re.search(sign, text)
    )
    start, end, rest = text.rpartition(before)
    return f"{start}<style>{rules}</style>{end}{rest}" if rules and end else text


@cache
def _covered() -> frozenset[str]:
    """The characters that need no fallback."""
    from fontTools.ttLib import TTFont

    with TTFont(FILES["Regular"]) as font:
        return frozenset(map(chr, font.getBestCmap())) | frozenset("\t\r\n")


@lru_cache(maxsize=32)
def _subset(path: Path, letters: frozenset[str]) -> str:
    from fontTools import subset

    options = subset.Options(flavor="woff", hinting=False, layout_features=[])
    options.drop_tables += ["FFTM", "MATH", "GPOS", "GSUB", "GDEF", "BASE", "DSIG"]
    cutter = subset.Subsetter(options)
    cutter.populate(text="".join(letters))
    file = io.BytesIO()
    with subset.load_font(path, options) as font:
        cutter.subset(font)
        subset.save_font(font, file, options)
    return f"data:font/woff;base64,{base64.b64encode(file.getvalue()).decode()}"
