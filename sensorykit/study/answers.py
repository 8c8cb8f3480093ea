"""Who assessed what, and the answers, as read-only arrays."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ..common.arrays import Array, Codes, Mask
from ..errors import require_choice
from ..kinds import KINDS
from ..messages import Text
from .notes import Note

KEYS = ("assessor", "product", "replicate")
TIE = 0.5  # a "no difference" answer, between the control's 0 and the test product's 1

FACTOR = "factor: "  # opens the header of a factor's column in `to_frame`


class Exclusion(NamedTuple):
    """An assessor, a product or an attribute that the analyst left out, and why."""

    role: str
    label: str
    reason: str


class Permutations(NamedTuple):
    """The settings of the permutation test that gives a study's verdicts."""

    scheme: str
    n_resamples: int
    seed: int


@dataclass(frozen=True, eq=False, repr=False)
class Answers:
    """The data of a study.

    Attributes
    ----------
    assessors, products, replicates
        Labels as text, in natural order unless another was stated.
    attributes
        Labels in the order of the ballot, unless another was stated.
    keys
        One row per serving: the positions of its assessor, product and replicate.
    values
        One row per serving and one column per attribute; NaN where the answer is missing.
    columns
        Each column of the source with its role.
    control
        The product that the others are compared with. In a paired study it is not in `products`.
    factors
        Where the products cross two or more columns: each factor's level for each product.
    sessions, positions
        Where they were recorded, for each serving: its session, numbered from 0 with one number
        for all who attended it; and its place in the serving order, from 1.
    session_labels
        The label of each of those session numbers.
    exclusions
        What the analyst left out.
    batches
        Whether each replicate of a product was made anew.
    groups
        Attributes that belong together, by the name of their group.
    liking
        The attribute that is the liking score of a consumer test.
    jar
        Each just-about-right attribute, with the value that means "just right".
    ideal
        The answers for an imagined product, as a study of their own. It is not in `products`.
    code_key, coded
        The key to the assessors' codes, if not the lab's; and whether they are under codes now.
    other_names
        Names of people in the file that are not labels of `assessors`, which no report may print.
    permutations
        What `sk.profile.with_test` chose, in place of the default permutations.
    corrected
        Whether `sk.profile.correct` has fitted the scores to the differences between the products.
    """

    assessors: tuple[str, ...]
    products: tuple[str, ...]
    replicates: tuple[str, ...]
    attributes: tuple[str, ...]
    keys: Codes
    values: Array
    reading_notes: tuple[Note, ...] = ()
    columns: tuple[tuple[str, str], ...] = ()
    kind: str = ""
    control: str | None = None
    factors: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    sessions: Codes | None = None
    positions: Codes | None = None
    session_labels: tuple[str, ...] = ()
    exclusions: tuple[Exclusion, ...] = ()
    batches: bool = False
    scale: tuple[float, float] | None = None
    groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    liking: str | None = None
    jar: Mapping[str, float] = field(default_factory=dict)
    ideal: Self | None = None
    code_key: str | None = None
    coded: bool = False
    other_names: tuple[str, ...] = ()
    permutations: Permutations | None = None
    corrected: bool = False

    def __post_init__(self) -> None:
        for array in (self.keys, self.values, self.sessions, self.positions):
            if array is not None:
                array.flags.writeable = False

    @property
    def title(self) -> Text:
        """What a report calls this kind of study, such as "Triangle test"."""
        return KINDS[self.kind].title

    @cached_property
    def depth(self) -> Codes:
        """Each serving's position, from 0, among those of its assessor and product."""
        cell = self.keys[:, 0] * len(self.products) + self.keys[:, 1]
        return np.arange(len(cell)) - np.searchsorted(cell, cell)

    @property
    def servings(self) -> Codes:
        """Assessors × products: how many servings have at least one answer."""
        return self.tally(~np.asarray(np.isnan(self.values).all(axis=1)))

    def tally(self, rows: Mask) -> Codes:
        """Assessors × products: how many of the servings marked in `rows` are in each cell."""
        shape = len(self.assessors), len(self.products)
        cell = self.keys[rows, 0] * shape[1] + self.keys[rows, 1]
        return np.bincount(cell, minlength=shape[0] * shape[1]).reshape(shape)

    def scores(self, attribute: str) -> Array:
        """Give one attribute's answers as an array.

        Parameters
        ----------
        attribute : str
            One of `attributes`.

        Returns
        -------
        numpy.ndarray
            Assessors × products × replicates, with NaN where an answer is missing.

        Examples
        --------
        >>> import sensorykit as sk
        >>> study = sk.simulate.profile(3, ["A", "B", "C"], attributes=["Sweet", "Sour"])
        >>> study.scores("Sweet").shape
        (3, 3, 2)
        """
        attribute = require_choice(attribute, self.attributes, "attribute")
        cube = np.full((len(self.assessors), len(self.products), self.depth.max() + 1), np.nan)
        column = self.values[:, self.attributes.index(attribute)]
        cube[self.keys[:, 0], self.keys[:, 1], self.depth] = column
        return cube
