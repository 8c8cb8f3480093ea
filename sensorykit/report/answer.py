"""What page one says, for every kind of study."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..messages import worded


@dataclass(frozen=True)
class Answer:
    """A study's one answer. Every part is a message, or a user's own text.

    Attributes
    ----------
    headline
        The answer, in one sentence.
    details
        One to three sentences that complete it.
    caveats
        Only what could change the decision. A client may read these.
    for_panel
        Caveats about assessors, which stay out of a client's copy.
    """

    headline: str
    details: Sequence[str] = ()
    caveats: Sequence[str] = ()
    for_panel: Sequence[str] = ()

    def __str__(self) -> str:
        return "\n".join(map(worded, (self.headline, *self.details, *self.caveats)))
