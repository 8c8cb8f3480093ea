"""The studies of scores, of paired comparisons with a control, and of discrimination tests."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from ..common.arrays import Array
from ..kinds import CONSUMER_TEST
from ..messages import Text
from . import checks, remarks
from .answers import TIE
from .base import Study
from .notes import Note

# What a discrimination test calls its only product and attribute, if nothing else names them.
LONE_PRODUCT, LONE_ATTRIBUTE = "Test product", "Difference"


@dataclass(frozen=True, eq=False, repr=False)
class Profile(Study):
    """A descriptive analysis or a consumer test: assessors score products on attributes.

    With `kind` "cata", 1 means that a term was cited. `sk.profile` and `sk.consumer` analyse it.

    Attributes
    ----------
    liking : str or None
        The attribute that is the liking score.
    jar : dict
        Each just-about-right attribute, with the value that means "just right".
    ideal : Profile or None
        The answers for an imagined product, which is not in `products`.
    batches : bool
        Whether each replicate of a product was made anew.

    See Also
    --------
    Study : What every kind of study has and can do.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(3, ["A", "B", "C"], attributes=["Sweet", "Sour"])
    >>> study.scored
    ('Sweet', 'Sour')
    """

    kind: str = "profile"

    def _check_answers(self) -> None:
        checks.refuse(self, np.isinf(self.values), "A score must be a finite number.")
        checks.require_comparable(self, one_product=self.is_consumer_test)

    def _remarks(self) -> list[Note]:
        is_trained_panel = self.kind == "profile" and not self.is_consumer_test
        return [*remarks.unlinked(self), *(remarks.on_scores(self) if is_trained_panel else [])]

    @property
    def is_consumer_test(self) -> bool:
        """Whether the answers are consumers': CATA, just-about-right, or liking and little else."""
        if self.kind == "cata" or self.jar:
            return True
        return self.liking is not None and (len(self.attributes) == 1 or not self.depth.any())

    @property
    def title(self) -> Text:
        """What a report calls this kind of study, such as "Consumer test"."""
        return CONSUMER_TEST if self.kind == "profile" and self.is_consumer_test else super().title

    @cached_property
    def ticks(self) -> tuple[str, ...]:
        """The CATA (check-all-that-apply) terms: attributes that are cited or not."""
        others = {*self.scored, *self.jar}
        return tuple(name for name in self.attributes if name not in others)

    @cached_property
    def scored(self) -> tuple[str, ...]:
        """The intensities and any liking score: neither CATA terms nor just-about-right."""
        graded = (np.isfinite(self.values) & ~np.isin(self.values, (0, 1))).any(axis=0)
        on_a_scale = np.asarray(graded | (self.kind != "cata"))
        return tuple(name for name in compress(self.attributes, on_a_scale) if name not in self.jar)


@dataclass(frozen=True, eq=False, repr=False)
class Paired(Study):
    """Paired comparisons of each product with a control, which `sk.paired` analyses.

    An answer is 1 if the test product was chosen, 0 for the control, and 0.5 for "no difference".

    See Also
    --------
    Study : What every kind of study has and can do.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.paired(5, ["A", "B"], attributes=["Silky"])
    >>> study.kind
    'paired'
    """

    kind: str = "paired"

    def _check_answers(self) -> None:
        rule = "A paired answer is 1 if the test product was chosen, or else 0."
        checks.require_among(self, (0, TIE, 1), rule)

    def _remarks(self) -> list[Note]:
        return remarks.on_choices(self)

    def counts(self, attribute: str) -> tuple[Array, Array]:
        """Count how often each assessor chose each product.

        Parameters
        ----------
        attribute : str
            One of `attributes`.

        Returns
        -------
        tuple of numpy.ndarray
            Times chosen, and the number of trials with ties included, each assessors × products.

        Examples
        --------
        >>> import sensorykit as sk
        >>> study = sk.simulate.paired(5, ["A", "B"], attributes=["Silky"])
        >>> chosen, trials = study.counts("Silky")
        >>> int(trials.sum())
        20
        """
        return _counts(self.scores(attribute))

    def ties(self, attribute: str) -> Array:
        """Count the "no difference" answers.

        Parameters
        ----------
        attribute : str
            One of `attributes`.

        Returns
        -------
        numpy.ndarray
            Assessors × products.

        Examples
        --------
        >>> import sensorykit as sk
        >>> study = sk.simulate.paired(5, ["A", "B"], attributes=["Silky"])
        >>> int(study.ties("Silky").sum())
        0
        """
        return np.asarray((self.scores(attribute) == TIE).sum(axis=2), dtype=float)


@dataclass(frozen=True, eq=False, repr=False)
class Discrimination(Study):
    """A discrimination test, such as a triangle test, which `sk.discrimination` analyses.

    An answer is 1 if it is right and 0 if it is wrong. `kind` is the protocol.

    See Also
    --------
    Study : What every kind of study has and can do.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.discrimination(30, protocol="tetrad")
    >>> study.kind
    'tetrad'
    """

    kind: str = "triangle"

    def _check_answers(self) -> None:
        rule = "In a discrimination test an answer is 1 if it is right, or else 0."
        checks.require_among(self, (0, 1), rule)

    def counts(self, attribute: str) -> tuple[Array, Array]:
        """Count each assessor's right answers.

        Parameters
        ----------
        attribute : str
            One of `attributes`.

        Returns
        -------
        tuple of numpy.ndarray
            Right answers and the number of trials, each assessors × products.

        Examples
        --------
        >>> import sensorykit as sk
        >>> study = sk.simulate.discrimination(30, protocol="tetrad")
        >>> right, trials = study.counts("Difference")
        >>> int(trials.sum())
        30
        """
        return _counts(self.scores(attribute))


def _counts(answers: Array) -> tuple[Array, Array]:
    return (answers == 1).sum(axis=2, dtype=float), np.isfinite(answers).sum(axis=2, dtype=float)
