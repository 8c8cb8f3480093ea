"""What a ballot asks. It names no product, so the notebook of ballots cannot print one."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..description import Data, updated
from ..errors import DataError
from ..kinds import kind_named
from .servings import distinct_labels

INTENSITY_SCALE = (0.0, 10.0)
HEDONIC_SCALE = (1.0, 9.0)
JAR_SCALE = (1.0, 5.0)
_DIRECTIONAL = ("2-afc", "3-afc")


@dataclass(frozen=True)
class Questions:
    """The questions of a ballot.

    Attributes
    ----------
    kind
        The kind of study.
    attributes
        What is scored, cited, ranked or compared. A triangle, tetrad or duo-trio test has none.
    scale, anchors
        The ends of the intensity scale, and the words for them where they are not the usual ones.
    liking, jar
        The name of a 9-point liking question, and of each 5-point just-about-right question.
    ties
        Whether an assessor may answer "no difference" to a pair.
    """

    kind: str
    attributes: tuple[str, ...] = ()
    scale: tuple[float, float] = INTENSITY_SCALE
    anchors: tuple[str, ...] = ()
    liking: str | None = None
    jar: tuple[str, ...] = ()
    ties: bool = False

    @property
    def columns(self) -> tuple[str, ...]:
        """Every question's name, in the order of the ballot: liking first, as it is asked."""
        return (*filter(None, [self.liking]), *self.attributes, *self.jar)


def checked_questions(
    kind: str,
    attributes: Sequence[str],
    scale: Sequence[float] | None,
    anchors: Sequence[str],
    liking: str | None,
    jar: Sequence[str],
    ties: bool,
) -> Questions:
    """The questions, once each is known to suit the kind of study."""
    stated = updated(Data(), {"kind": kind, "scale": scale, "liking": liking, "jar": jar})
    kind = str(stated.kind)
    answers = kind_named(kind).answers
    suits = {
        "scale": (scale, answers == "scores"),
        "anchors": (anchors, answers == "scores"),
        "liking": (liking, answers in ("scores", "citations")),
        "jar": (jar, answers in ("scores", "citations")),
        "ties": (ties, answers in ("choices", "pairs")),
        "attributes": (attributes, answers != "right or wrong" or kind in _DIRECTIONAL),
    }
    for name, (given, applies) in suits.items():
        if given and not applies:
            raise DataError(f"A ballot of kind {kind!r} has no {name}. Leave that option out.")
    if anchors and (isinstance(anchors, str) or len(anchors) != 2):
        raise DataError('Give two anchors, for the ends of the scale, such as "none" and "strong".')
    questions = Questions(
        kind,
        tuple(distinct_labels(attributes, "attribute")),
        stated.scale or INTENSITY_SCALE,
        tuple(anchors),
        stated.liking,
        stated.jar,
        ties,
    )
    distinct_labels(questions.columns, "question")
    if kind in _DIRECTIONAL and len(questions.attributes) != 1:
        raise DataError(f"A {kind.upper()} test asks about one attribute. Name it, such as Sweet.")
    if answers != "right or wrong" and not questions.columns:
        raise DataError("Name at least one attribute for the ballot, such as Sweet.")
    if answers == "citations" and not questions.attributes:
        raise DataError("Give the terms of a CATA ballot as its attributes.")
    return questions
