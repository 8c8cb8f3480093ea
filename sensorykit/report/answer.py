"""What page one says, for every kind of study."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from ..messages import Text, worded
from ..words import listing

LONGEST_LIST = 48  # characters


@dataclass(frozen=True)
class Answer:
    """A study's one answer. Every part is a message, or a user's own text.

    Parameters
    ----------
    headline : str
        The answer, in one sentence.
    details : list of str
        One to three sentences that complete it.
    caveats : list of str
        Only what could change the decision. A client may read these.
    for_panel : list of str
        Caveats about assessors, which stay out of a client's copy.

    Examples
    --------
    >>> import sensorykit as sk
    >>> print(sk.report.Answer("B is sweeter than A.", caveats=["The panel was small."]))
    B is sweeter than A.
    The panel was small.
    """

    headline: str
    details: Sequence[str] = ()
    caveats: Sequence[str] = ()
    for_panel: Sequence[str] = ()

    def __str__(self) -> str:
        return "\n".join(map(worded, (self.headline, *self.details, *self.caveats)))


def short_list(labels: Iterable[str]) -> Text:
    """As many labels as a headline has room for, and the number of the others.

    >>> short_list("ABCDEFGH"), short_list(f"Reduced sugar recipe {k}" for k in range(1, 6))
    ('A, B, C, D, E, F, G and H', 'Reduced sugar recipe 1, Reduced sugar recipe 2 and 3 more')
    """
    labels = list(labels)
    lengths = accumulate(max(len(label), 4) + 2 for label in labels)
    return listing(labels, most=max(sum(length <= LONGEST_LIST for length in lengths), 1))
