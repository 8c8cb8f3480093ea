"""The two kinds of study in which products are compared with each other, and not scored."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Literal, Self

import numpy as np
import pandas as pd

from ..common.arrays import Array, Codes, group_ids, occurrence
from ..errors import DataError, require_choice
from ..messages import Text, message
from ..reading.names import is_liking
from ..study import TIE, Study, checks, once
from ..study.editing import with_rows
from ..study.notes import Note
from ..words import natural_order
from . import remarks
from .comparisons import Comparisons

SAME = "same"  # a tie, in `Pairs.to_frame`
# What the only attribute is called, where the data do not name it.
RANK, CHOICE = "Rank", "Choice"
_RANK_ONE = {
    ("most", False): message("rank 1 = most"),
    ("least", False): message("rank 1 = least"),
    ("most", True): message("rank 1 = most preferred"),
    ("least", True): message("rank 1 = least preferred"),
}


@dataclass(frozen=True, eq=False, repr=False)
class Comparative(Study):
    """Products are served in blocks, and an answer has a meaning only within its block."""

    in_blocks: ClassVar[bool] = True

    @property
    def blocks(self) -> Codes:
        """The number of each serving's block: its ranking, or its pair."""
        raise NotImplementedError

    def _strength(self, attribute: str) -> Array:
        """Each serving's answer, so that a higher value is more of the attribute."""
        return self.values[:, self.attributes.index(attribute)]

    def is_preference(self, attribute: str) -> bool:
        """Whether an attribute asks which product is preferred, by `liking` or by its name."""
        return attribute == self.liking or is_liking(attribute)

    def direction(self, attribute: str) -> Text:
        """Which end of an attribute's scale is first, for an axis or a sentence."""
        if self.is_preference(attribute):
            return message("higher = more preferred")
        return message("higher = chosen more") if attribute == CHOICE else message("higher = more")

    @once
    def comparisons(self, attribute: str) -> Comparisons:
        """Every two servings of a block, and which of them had more of an attribute."""
        strength = self._strength(require_choice(attribute, self.attributes, "attribute"))
        return Comparisons.within(self.blocks, self.keys[:, 0], self.keys[:, 1], strength)

    def complete_ranks(self, attribute: str) -> Array | None:
        """Assessors × products: mean ranks, unless some rankings leave out products."""
        return None

    def _check_answers(self) -> None:
        if np.bincount(self.blocks).max() < 2:
            raise DataError(
                "No two products were compared with each other. Check that the right columns are "
                "read as the assessor and the products."
            )

    def _remarks(self) -> list[Note]:
        incomplete = {
            name: self.comparisons(name)
            for name in self.attributes
            if self.complete_ranks(name) is None
        }
        return [*remarks.one_assessor(self), *remarks.on_comparisons(self, incomplete)]


@dataclass(frozen=True, eq=False, repr=False)
class Ranking(Comparative):
    """A ranking test: each assessor puts all the products, or some of them, in order.

    Make one with ``sk.read(file, kind="ranking", rank_one="most")``, and analyse it with
    `sk.ranking`. Each replicate of an assessor, or each session of it, is one ranking.

    Attributes
    ----------
    rank_one : {"most", "least"}
        Whether rank 1 is the product with the most of the attribute, or with the least.

    See Also
    --------
    Pairs : Choices between two products at a time.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.simulate.ranking(12, 4).rank_one
    'most'
    """

    kind: str = "ranking"
    rank_one: Literal["most", "least"] = "most"

    @cached_property
    def blocks(self) -> Codes:
        """The number of each serving's ranking."""
        sessions = [] if self.sessions is None else [self.sessions]
        return group_ids(self.keys[:, 0], self.keys[:, 2], *sessions)

    @cached_property
    def ranks(self) -> Array:
        """The `values` counted from 1 within each ranking, with ties at their mean rank."""
        return pd.DataFrame(self.values).groupby(self.blocks).rank().to_numpy()

    @once
    def complete_ranks(self, attribute: str) -> Array | None:
        """Assessors × products: mean ranks, unless some rankings leave out products."""
        ranks = self.ranks[:, self.attributes.index(attribute)]
        given = np.isfinite(ranks)
        assessor, product = self.keys[given, 0], self.keys[given, 1]
        sizes = np.bincount(self.blocks[given])
        n_ranked = len(np.unique(product))
        if n_ranked < 2 or (sizes[sizes > 0] < n_ranked).any():
            return None
        means = pd.Series(ranks[given]).groupby([assessor, product]).mean().unstack()
        return means.reindex(columns=range(len(self.products))).to_numpy()

    def direction(self, attribute: str) -> Text:
        """Which end of an attribute's scale is first, for an axis or a sentence."""
        if self.complete_ranks(attribute) is None:
            return super().direction(attribute)
        return _RANK_ONE[self.rank_one, self.is_preference(attribute)]

    def to_frame(self) -> pd.DataFrame:
        """The study as a table with a row for each serving, which `sk.read` takes back.

        Returns
        -------
        pandas.DataFrame
            The design, and then each attribute's ranks among the products that are in the study.
            To read it, state `kind` and `rank_one` again.
        """
        return Study.to_frame(replace(self, values=self.ranks))

    def _strength(self, attribute: str) -> Array:
        ranks = super()._strength(attribute)
        return -ranks if self.rank_one == "most" else ranks

    def _check_answers(self) -> None:
        require_choice(self.rank_one, ("most", "least"), "rank_one")
        checks.refuse(self, np.isinf(self.values), "A rank must be a finite number.")
        super()._check_answers()

    def _remarks(self) -> list[Note]:
        incomplete = [
            name
            for name in self.attributes
            if self.complete_ranks(name) is None and self.comparisons(name).panel
        ]
        return [*remarks.incomplete_rankings(self, incomplete), *super()._remarks()]


@dataclass(frozen=True, eq=False, repr=False)
class Pairs(Comparative):
    """Paired comparisons among all the products, with no common control.

    Make one with ``sk.read(file, kind="pairs")``, and analyse it with `sk.ranking`.

    See Also
    --------
    Ranking : Several products put in order at a time.

    Notes
    -----
    A trial is kept as two servings: the chosen product has the value 1 and the other 0, or both
    have 0.5. A fourth column of `keys` is twice the trial's number, plus 1 for its second product.

    Examples
    --------
    >>> import sensorykit as sk
    >>> list(sk.simulate.pairs(12, 4, attributes=["Sweet"]).to_frame())
    ['assessor', 'replicate', 'first', 'second', 'Sweet']
    """

    kind: str = "pairs"

    @classmethod
    def from_trials(
        cls,
        trials: pd.DataFrame,
        outcomes: Array,
        attributes: Sequence[str],
        *,
        notes: Iterable[Note] = (),
        **fields: Any,
    ) -> Self:
        """Make a study from a row for each trial.

        Parameters
        ----------
        trials : pandas.DataFrame
            The labels assessor, first and second, and perhaps replicate and session. Without a
            replicate, an assessor's repeats of a pair are numbered from 1.
        outcomes : numpy.ndarray
            Trials × attributes: 1 if the first product was chosen, 0 the second, 0.5 neither.
        attributes : list of str
            The names of the columns of `outcomes`.
        notes : list of Note
            What was assumed in reading.
        **fields
            Other fields of the study.

        Returns
        -------
        Pairs
            The validated study.
        """
        if "replicate" not in trials:
            pair = np.sort(trials[["first", "second"]].to_numpy(dtype=str), axis=1)
            repeats = occurrence(group_ids(trials["assessor"].to_numpy(), *pair.T))
            trials = trials.assign(replicate=(repeats + 1).astype(str))
        assessors, assessor = _numbered(trials["assessor"].to_numpy().repeat(2))
        products, product = _numbered(trials[["first", "second"]].to_numpy().ravel())
        replicates, replicate = _numbered(trials["replicate"].to_numpy().repeat(2))
        keys = np.column_stack([assessor, product, replicate, np.arange(len(product))])
        values = np.stack([outcomes, 1 - outcomes], axis=1).reshape(len(keys), len(attributes))
        if "session" in trials:
            sessions = _numbered(trials["session"].to_numpy().repeat(2))
            fields["session_labels"], fields["sessions"] = sessions
        labels = assessors, products, replicates, tuple(attributes)
        study = cls(*labels, keys, values, tuple(notes), **fields)
        return with_rows(study, np.lexsort(keys.T[::-1])).validated()

    @property
    def blocks(self) -> Codes:
        """The number of each serving's trial."""
        return self.keys[:, 3] // 2

    @property
    def servings(self) -> Codes:
        """Assessors × products: in how many replicates the assessor compared the product."""
        answered = np.flatnonzero(np.isfinite(self.values).any(axis=1))
        cells = group_ids(*self.keys[answered, :3].T)
        return self.tally(np.isin(np.arange(len(self.keys)), answered[occurrence(cells) == 0]))

    def to_frame(self) -> pd.DataFrame:
        """The study as a table with a row for each trial, which `sk.read` takes back.

        Returns
        -------
        pandas.DataFrame
            The columns assessor, replicate, any session, first and second. Then each attribute
            has the name of the chosen product, or "same". To read it, state `kind` again.
        """
        rows = np.argsort(self.keys[:, 3])
        rows = rows[np.bincount(self.blocks)[self.blocks[rows]] == 2]
        servings = super().to_frame()
        first, second = (servings.iloc[rows[k::2]].reset_index(drop=True) for k in (0, 1))
        trials = first.filter(["assessor", "replicate", "session"])
        trials = trials.assign(first=first["product"], second=second["product"])
        for name in self.attributes:
            chosen = trials["first"].where(first[name] == 1, trials["second"])
            trials[name] = chosen.mask(first[name] == TIE, SAME).where(first[name].notna())
        return trials

    def _check_answers(self) -> None:
        if {"first", "second"} & {*self.attributes}:
            raise DataError('An attribute needs another name than "first" or "second".')
        super()._check_answers()


def _numbered(texts: np.ndarray) -> tuple[tuple[str, ...], Codes]:
    """The distinct labels in natural order, and each text's position among them."""
    labels = natural_order(pd.unique(texts))
    return tuple(labels), pd.Index(labels).get_indexer(texts)
