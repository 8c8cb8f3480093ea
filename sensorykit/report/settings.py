"""The choices behind a report, which travel as one object."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Self

from ..description import Report, stated
from ..errors import DataError, require_count


@dataclass(frozen=True)
class Settings:
    """What the analyst chose for a report.

    Parameters
    ----------
    alpha : float, default 0.05
        The significance level.
    seed, permutations : int, default 0 and 9999
        The start and the number of the random permutations.
    wishes : mapping of str to str, optional
        The action standard for each attribute, such as ``{"Sweet": "similar:0.5"}``.
    conclusions : str or sequence of str, optional
        The analyst's own paragraphs, which open page one. One string is one paragraph.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.report.Settings(alpha=0.1, conclusions="Launch B.").conclusions
    ('Launch B.',)
    """

    alpha: float = 0.05
    seed: int = 0
    permutations: int = 9999
    wishes: Mapping[str, str] = field(default_factory=dict)
    conclusions: Sequence[str] = ()

    @classmethod
    def of(cls, options: Report) -> Self:
        """The settings among the options of a description's ``[report]``."""
        names = {setting.name for setting in fields(cls)}
        return cls(**{name: value for name, value in stated(options).items() if name in names})

    def __post_init__(self) -> None:
        if not 0 < self.alpha < 0.5:
            raise DataError(
                f"alpha must lie between 0 and 0.5, such as 0.05 for 5%; got {self.alpha}."
            )
        require_count(self.seed, "seed", 0)
        fewest = round(1 / self.alpha)
        require_count(self.permutations, f"At alpha {self.alpha:g}, permutations", fewest)
        paragraphs = [self.conclusions] if isinstance(self.conclusions, str) else self.conclusions
        object.__setattr__(self, "conclusions", tuple(filter(None, paragraphs)))
