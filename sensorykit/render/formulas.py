"""LaTeX formulas drawn as vector outlines, the same in PDF and HTML."""

import re
import warnings
from dataclasses import dataclass
from functools import lru_cache
from xml.etree import ElementTree

from .nodes import Formula

_SIZE = 11

# What MathJax accepts and ziamath does not, rewritten to what both do.
_REWRITES = [
    (r"\\label\{[^{}]*\}|\\nonumber\b|\\notag\b", ""),
    (r"\\tag\*?\{([^{}]*)\}", r"\\qquad\\text{(\1)}"),
    (r"\\(begin|end)\{(?:align|eqnarray|flalign)\*?\}", r"\\\1{align*}"),
    (r"\\(begin|end)\{(?:equation|displaymath)\*?\}", ""),
    (r"\\\\\s*(?=\\end)", ""),
]
_IN_TEXT = {r"\&": "&#38;", "<": "&#60;", ">": "&#62;", r"\%": "%", r"\_": "_", r"\#": "#"}


@dataclass(frozen=True)
class Drawing:
    """An SVG and its size in ems. `depth` is how far it hangs below the baseline."""

    svg: bytes
    width: float
    height: float
    depth: float


def draw(formula: Formula) -> Drawing | None:
    """The formula's drawing, or ``None`` with a warning if it must be printed as typed."""
    try:
        return _draw(formula)
    except Exception:  # ziamath and its parser signal bad input with errors of any kind
        message = f"The formula {formula.tex.strip()} could not be drawn and is printed as typed."
        warnings.warn(message, stacklevel=2)
        return None


def _rewritten(tex: str) -> str:
    if "{eqnarray" in tex:
        tex = re.sub(r"&([^&]{1,12})&", r"&\1 ", tex)
    for pattern, replacement in _REWRITES:
        tex = re.sub(pattern, replacement, tex)

    def unescaped(text: re.Match[str]) -> str:
        return re.sub(r"\\[&%_#]|[<>]", lambda sign: _IN_TEXT[sign[0]], text[0])

    return re.sub(r"\\text(?:rm|bf|it)?\{[^{}]*\}", unescaped, tex).strip()


@lru_cache(maxsize=2048)
def _draw(formula: Formula) -> Drawing:
    import ziamath

    ziamath.config.svg2 = False  # with SVG 2 symbols, Typst clips the glyphs
    math = ziamath.Latex(
        _rewritten(formula.tex), size=_SIZE, inline=not formula.display, color="#222222", margin=0.4
    )
    signs = "".join(math.mathml.itertext())
    if re.search(r"\\[a-zA-Z]", signs):
        raise ValueError("unknown command")
    if any(sign.isalpha() and math.font.glyphindex(sign) == 0 for sign in signs):
        raise ValueError("letter missing from the font")
    svg = math.svgxml()
    _, top, width, height = (float(part) / _SIZE for part in svg.attrib["viewBox"].split())
    return Drawing(ElementTree.tostring(svg), width, height, depth=top + height)
