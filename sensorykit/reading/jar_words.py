"""The words of just-about-right scales, in the main European languages."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from ..words import squash
from .names import word_set, words_in

_MIDDLE = re.compile(
    r"jar|(just|about|justabout)right.*|juste(bien|commeilfaut|assez|cequilfaut).*|commeilfaut|"
    r"(genau|gerade)richtig.*|(justo.*|adecuad[oa]|ensupunto|ideal[e]?)|giust[oa]|preciesgoed|"
    r"namedida(certa)?|lagom|(lige)?tilpas|passe"
)
_HEADER = re.compile(r"\bjar\b|just (about )?right|\bjust[eo] (bien|comme)|genau richtig")
_NOT_ENOUGH = re.compile(
    r"\bnot\b.*\benough\b|\bn e\b|\bpas\b.*\bassez\b|\bnicht\b.*\bgenug\b|\bniet\b.*\bgenoeg\b|"
    r"\binsuff?i|\bno\b.*\b(suficiente|bastante)|\bnon\b.*\babbastanza\b|"
    r"\b(trop peu|zu wenig|te weinig|troppo poco|demasiado poco|muy poco)\b|^(poco|pouco) |"
    r"\bmenos\b.*\bde lo que\b"
)
_TOO = re.compile(
    r"\b(too|t|trop|zu|te|demasiad[oa]|troppo|demais|muy|for|mas(?=.* de lo que))\b ?"
)
_LOW = word_set(
    "little few weak low light pale thin soft small short bland mild fine fluid runny liquid "
    "smooth faible clair claire fade mou molle fluide liquide petit petite schwach gering hell "
    "dunn weich klein flussig debil bajo claro blando suave liquido debole chiaro zwak licht dun "
    "fraco"
)
_HIGH = word_set(
    "much many strong high dark thick hard firm big large long intense fort forte fonce foncee "
    "epais epaisse dur dure viel stark dunkel dick hart fest fuerte alto oscuro espeso duro scuro "
    "denso veel sterk donker dik"
)
_FAR = word_set("much far way very really r extremely beaucoup vraiment viel mucho molto veel")
_NEAR = re.compile(
    r"\b(slightly|somewhat|a (little|bit)|quite|un peu|legerement|etwas|un poco|iets)\b"
)


def _plain(text: str) -> str:
    return " ".join(words_in(text))


@lru_cache(maxsize=4096)
def is_middle(text: str) -> bool:
    """Whether an answer says "just about right", with or without a number.

    >>> is_middle("3 - Just about right"), is_middle("JAR"), is_middle("Too sweet")
    (True, True, False)
    """
    return bool(_MIDDLE.fullmatch("".join(words_in(text))))


def is_header(header: str) -> bool:
    """Whether a header says that its answers are just-about-right, as "Sweet_JAR" does."""
    return bool(_HEADER.search(_plain(re.sub("JAR", " jar ", header))))


@lru_cache(maxsize=4096)
def side(text: str) -> str | None:
    """Whether an answer says "not enough" of something, "too" something, or neither."""
    if _NOT_ENOUGH.search(_plain(text)):
        return "not enough"
    return "too" if _TOO.search(_plain(text)) else None


def steps(
    attribute: str, texts: Sequence[str], stated: Mapping[int, Sequence[str]]
) -> dict[str, int]:
    """Each answer's steps from the middle. One whose side is not known is left out.

    `stated` gives answers, or their last words, for the sides -1 and 1.

    >>> steps("Colour", ["much too light", "too light", "too dark"], {})
    {'much too light': -2, 'too light': -1, 'too dark': 1}
    """
    signs = {text: -1 for text in texts if side(text) == "not enough"}
    poles = {text: _pole(text) for text in texts if side(text) == "too"}
    for sign, codes in stated.items():
        spelt = {squash(code) for code in codes}
        signs |= {text: sign for text in texts if squash(text) in spelt or poles.get(text) in spelt}
    known = {poles[text]: sign for text, sign in signs.items() if text in poles}
    if any(side(text) == "not enough" for text in texts):
        # Beside "not soft enough", "too soft" is too much.
        several = len(set(poles.values())) > 1
        known = {pole: -1 if several and pole in _LOW else 1 for pole in poles.values()} | known
    known = _signs_of_poles(attribute, set(poles.values()), known)
    signs = {text: known[pole] for text, pole in poles.items() if pole in known} | signs
    degrees = {sign: sorted({_degree(t) for t in signs if signs[t] == sign}) for sign in (-1, 1)}
    return {t: signs[t] * (1 + degrees[signs[t]].index(_degree(t))) for t in texts if t in signs}


def _pole(text: str) -> str:
    """What there is too much of: "dark" in "much too dark"."""
    plain = _plain(text)
    match = _TOO.search(plain)
    return plain[match.end() :].partition(" ")[0] if match else ""


def _signs_of_poles(attribute: str, poles: set[str], known: dict[str, int]) -> dict[str, int]:
    """The side of each pole: as stated, as the attribute's name has it, or by its usual sense."""
    named = [
        pole for word in words_in(attribute) for pole in poles if pole and word.startswith(pole[:5])
    ]
    if not known and len(poles) == 2 and len(set(named)) == 1:
        known = {named[0]: 1}  # "too light" is too much of Lightness
    if not known:
        known = dict.fromkeys(poles & _LOW, -1) | dict.fromkeys(poles & _HIGH, 1)
        if len(poles) == 2 and len(known) == 2 and len(set(known.values())) == 1:
            known = {}
    if not known and named:
        known = {named[-1]: 1}
    if len(poles) == 1 and not known:
        return dict.fromkeys(poles, 1)
    if len(poles) == 2 and len(known) == 1:
        return dict.fromkeys(poles, -next(iter(known.values()))) | known
    return known


def _degree(text: str) -> int:
    plain = _plain(text)
    if plain.partition(" ")[0] in _FAR or re.search("nearly|at all|du tout", plain):
        return 2
    return 0 if _NEAR.search(plain) else 1
