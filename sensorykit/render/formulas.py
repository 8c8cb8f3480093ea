"""LaTeX formulas drawn as vector outlines, the same in PDF and HTML."""

import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from xml.etree import ElementTree

from .nodes import Element, Formula, Picture

_SIZE = 11
_EMPTY = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"/>'
_DEFINITION = re.compile(
    r"\\(?:newcommand|DeclareMathOperator|def)\s*\{?(\\[a-zA-Z]+)\}?(?:\[\d\]|(?:#\d)*)\s*"
    r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
)

# What MathJax accepts and ziamath does not, rewritten to what both do.
_REWRITES = [
    (r"\\renewcommand", r"\\newcommand"),
    (r"\\label\{[^{}]*\}|\\nonumber\b|\\notag\b", ""),
    (r"\\tag\*?\{([^{}]*)\}", r"\\qquad\\text{(\1)}"),
    (r"\\(begin|end)\{(?:align|eqnarray|flalign)\*?\}", r"\\\1{align*}"),
    (r"\\(begin|end)\{(?:equation|displaymath)\*?\}", ""),
    (r"\\\\\s*(?=\\end)", ""),
]
_ROWS = {"math", "mrow", "mstyle", "mspace", "mi", "mn", "mo", "mtext"}
_SCRIPTS = {
    "msup": dict(zip("0123456789+−ni′″*∗", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱ′″**", strict=True)),
    "msub": dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉", strict=True)),
}
_RELATIONS = "=<>≤≥≠≈"
_IN_TEXT = {r"\&": "&#38;", "<": "&#60;", ">": "&#62;", r"\%": "%", r"\_": "_", r"\#": "#"}


@dataclass(frozen=True)
class Drawing:
    """An SVG and its size in ems. `depth` is how far it hangs below the baseline.

    `signs` is the same formula in a line of text, or ``None`` if text would change its meaning.
    """

    svg: bytes
    signs: str | None
    width: float
    height: float
    depth: float


def draw(formula: Formula) -> Drawing | None:
    """The formula's drawing, or ``None`` with a warning if it must be printed as typed."""
    try:
        return _draw(formula.tex, formula.display, formula.definitions)
    except Exception:  # ziamath and its parser signal bad input with errors of any kind
        warning = f"The formula {formula.tex.strip()} could not be drawn and is printed as typed."
        warnings.warn(warning, stacklevel=2)
        return None


def share_definitions(formulas: Iterable[Formula]) -> None:
    """Let a command that one formula defines hold in those after it, as it does in Jupyter."""
    defined: dict[str, str] = {}
    for formula in formulas:
        tex = formula.tex.replace(r"\renewcommand", r"\newcommand")
        formula.definitions = "".join(defined.values())
        defined |= {match[1]: match[0] for match in _DEFINITION.finditer(tex)}


def as_picture(formula: Formula, size: float) -> Picture | None:
    """The formula's drawing for type of this many points, described by its source."""
    drawing = draw(formula)
    if drawing is None:
        return None
    return Picture(drawing.svg, "svg", size * drawing.width, size * drawing.height, formula.tex)


def as_typed(formula: Formula) -> Element:
    """What is printed of a formula that cannot be drawn."""
    return Element("source" if formula.display else "code", [formula.tex.strip()])


def as_text(formula: Formula) -> str:
    r"""A formula for where no drawing can go: its signs if they can stand in a row, or its source.

    >>> as_text(Formula(r"\chi^2 = 3", False)), as_text(Formula(r"\binom{n}{k}", False))
    ('χ² = 3', '\\binom{n}{k}')
    """
    drawing = draw(formula)
    return formula.tex if drawing is None or drawing.signs is None else drawing.signs


def needs_drawing(formula: Formula) -> bool:
    """Whether a formula can be drawn, and is set apart or cannot stand in a line of text."""
    drawing = draw(formula)
    return drawing is not None and drawing.signs != "" and (formula.display or not drawing.signs)


def _rewritten(tex: str) -> str:
    if "{eqnarray" in tex:
        tex = re.sub(r"&([^&]{1,12})&", r"&\1 ", tex)
    for pattern, replacement in _REWRITES:
        tex = re.sub(pattern, replacement, tex)

    def unescaped(text: re.Match[str]) -> str:
        return re.sub(r"\\[&%_#]|[<>]", lambda sign: _IN_TEXT[sign[0]], text[0])

    return re.sub(r"\\text(?:rm|bf|it)?\{[^{}]*\}", unescaped, tex).strip()


@lru_cache(maxsize=2048)
def _draw(tex: str, display: bool, definitions: str) -> Drawing:
    import ziamath

    ziamath.config.svg2 = False  # with SVG 2 symbols, Typst clips the glyphs
    source = definitions + _rewritten(tex)
    math = ziamath.Latex(source, size=_SIZE, inline=not display, color="#222222", margin=0.4)
    signs = "".join(math.mathml.itertext())
    if re.search(r"\\[a-zA-Z]", signs):
        raise ValueError("unknown command")
    if any(sign.isalpha() and math.font.glyphindex(sign) == 0 for sign in signs):
        raise ValueError("letter missing from the font")
    svg = math.svgxml()
    _, top, width, height = (float(part) / _SIZE for part in svg.attrib["viewBox"].split())
    if min(width, height) <= 0:  # nothing but a definition or a space
        return Drawing(_EMPTY, "", 0.01, 0.01, 0)
    return Drawing(ElementTree.tostring(svg), _spelt(math.mathml), width, height, top + height)


def _spelt(element: ElementTree.Element) -> str | None:
    """Only signs in a row, and scripts that Unicode has. Any other layout carries meaning."""
    parts = [text for child in element if (text := _spelt(child)) is not None]
    if len(parts) < len(element) or element.get("mathvariant", "normal") != "normal":
        return None
    if element.tag in _SCRIPTS and set(parts[1]) <= _SCRIPTS[element.tag].keys():
        return parts[0] + "".join(_SCRIPTS[element.tag][sign] for sign in parts[1])
    if element.tag not in _ROWS:
        return None
    text = (element.text or "") + "".join(parts)
    if element.tag == "mspace":
        return " "
    return f" {text} " if element.tag == "mo" and text in set(_RELATIONS) else text
