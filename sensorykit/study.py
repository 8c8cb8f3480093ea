"""A validated, frozen study: who assessed what, and the answers."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import describe, design
from .errors import DataError, require_choice
from .notes import Note
from .words import natural_order

Array = NDArray[np.float64]
KEYS = ("assessor", "product", "replicate")


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """What both kinds of study share. Make one with `sensorykit.read`.

    Attributes
    ----------
    assessors, products, replicates
        Labels as typed, in natural order.
    attributes
        Labels as typed, in the order of the ballot.
    keys
        One row per serving: the positions of its assessor, product and replicate.
    values
        One row per serving and one column per attribute; NaN where the answer is missing.
    columns
        Each column of the source with its role.
    """

    kind: ClassVar[str]

    assessors: tuple[str, ...]
    products: tuple[str, ...]
    replicates: tuple[str, ...]
    attributes: tuple[str, ...]
    keys: NDArray[np.intp]
    values: Array
    reading_notes: tuple[Note, ...] = ()
    columns: tuple[tuple[str, str], ...] = ()

    def __post_init__(self) -> None:
        self.keys.flags.writeable = False
        self.values.flags.writeable = False

    @classmethod
    def from_rows(
        cls,
        keys: pd.DataFrame,
        values: Array,
        attributes: Sequence[str],
        *,
        notes: Iterable[Note] = (),
        columns: Iterable[tuple[str, str]] = (),
        **fields: Any,
    ) -> Self:
        """Sort and validate servings: `keys` has text columns assessor, product and replicate."""
        labels = [tuple(natural_order(keys[key].unique())) for key in KEYS]
        codes = np.column_stack(
            [pd.Index(known).get_indexer(keys[k]) for k, known in zip(KEYS, labels, strict=True)]
        )
        order = np.lexsort(codes.T[::-1])
        assessors, products, replicates = labels
        study = cls(
            assessors,
            products,
            replicates,
            tuple(attributes),
            codes[order],
            np.asarray(values, dtype=float)[order],
            tuple(notes),
            tuple(columns),
            **fields,
        )
        design.validate(study)
        return study

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """Sentences on what was assumed, left out or repaired, and on what the design lacks."""
        return tuple(map(str, self._notes))

    @property
    def warnings(self) -> tuple[str, ...]:
        """Those of the `notes` that put the results in doubt, such as a score far off the scale."""
        return tuple(str(note) for note in self._notes if note.warning)

    @cached_property
    def _notes(self) -> tuple[Note, ...]:
        return (*self.reading_notes, *design.remarks(self))

    @cached_property
    def depth(self) -> NDArray[np.intp]:
        """Each serving's position, from 0, among those of its assessor and product."""
        cell = self.keys[:, 0] * len(self.products) + self.keys[:, 1]
        return np.arange(len(cell)) - np.searchsorted(cell, cell)

    def scores(self, attribute: str) -> Array:
        """One attribute as an assessors × products × replicates array, with NaN in the gaps."""
        require_choice(attribute, self.attributes, "attribute")
        cube = np.full((len(self.assessors), len(self.products), self.depth.max() + 1), np.nan)
        column = self.values[:, self.attributes.index(attribute)]
        cube[self.keys[:, 0], self.keys[:, 1], self.depth] = column
        return cube

    def to_frame(self) -> pd.DataFrame:
        """One row per serving: assessor, product, replicate, then the attributes."""
        answers = pd.DataFrame(self.values.copy(), columns=list(self.attributes))
        return pd.concat([self._key_frame(), answers], axis=1)

    def select(self, attributes: str | Iterable[str]) -> Self:
        """The same study with only these attributes."""
        chosen = (attributes,) if isinstance(attributes, str) else tuple(dict.fromkeys(attributes))
        if not chosen:
            raise DataError("Select at least one attribute.")
        for attribute in chosen:
            require_choice(attribute, self.attributes, "attribute")
        positions = [self.attributes.index(attribute) for attribute in chosen]
        return replace(self, attributes=chosen, values=self.values[:, positions])

    def assessor_codes(self) -> dict[str, str]:
        """The code of each assessor in a report. Labels that are plain numbers stay.

        The order comes from a hash of the answers, so one study always gets the same codes and
        a reader who knows the panel's names cannot line the codes up with the alphabet.
        """
        salt = hashlib.sha256(np.nan_to_num(self.values).tobytes()).digest()
        named = [label for label in self.assessors if not re.fullmatch(r"[0-9]+", label)]
        named.sort(key=lambda label: hashlib.sha256(salt + label.encode()).digest())
        # A code must not pass for a product, nor for another assessor's own label.
        prefix, taken = "A", {*self.assessors, *self.products}
        while any(f"{prefix}{n + 1}" in taken for n in range(len(named))):
            prefix = {"A": "R", "R": "Z"}.get(prefix, prefix + "Z")
        codes = {label: f"{prefix}{n + 1}" for n, label in enumerate(named)}
        return {label: codes.get(label, label) for label in self.assessors}

    def anonymised(self) -> Self:
        """The same study with assessors under `assessor_codes`, in its notes too."""
        return self._with_assessors(self.assessor_codes())

    def _with_assessors(self, codes: Mapping[str, str]) -> Self:
        assessors = tuple(natural_order(codes.values()))
        keys = self.keys.copy()
        keys[:, 0] = pd.Index(assessors).get_indexer([codes[a] for a in self.assessors])[keys[:, 0]]
        order = np.lexsort(keys.T[::-1])
        return replace(
            self,
            assessors=assessors,
            keys=keys[order],
            values=self.values[order],
            reading_notes=tuple(note.renamed(codes) for note in self.reading_notes),
        )

    def _key_frame(self) -> pd.DataFrame:
        labels = (self.assessors, self.products, self.replicates)
        return pd.DataFrame(
            {key: np.array(labels[k], dtype=object)[self.keys[:, k]] for k, key in enumerate(KEYS)}
        )

    def __repr__(self) -> str:
        return describe.as_text(self)

    def _repr_html_(self) -> str:
        return describe.as_html(self)


@dataclass(frozen=True, eq=False, repr=False)
class Profile(Study):
    """A descriptive profile: each assessor scores each product on each attribute."""

    kind = "profile"


@dataclass(frozen=True, eq=False, repr=False)
class Paired(Study):
    """Paired comparisons against a control: 1 where the test product was chosen, else 0."""

    kind = "paired"

    control: str | None = None

    def counts(self, attribute: str) -> tuple[Array, Array]:
        """Times chosen and number of trials, each as an assessors × products array."""
        answers = self.scores(attribute)
        return np.nansum(answers, axis=2), np.isfinite(answers).sum(axis=2).astype(float)


def require_kind(study: object, kind: type[Study]) -> None:
    """Raise unless `study` is the kind that an analysis is for."""
    if isinstance(study, kind):
        return
    if isinstance(study, Study):
        raise DataError(
            f"This analysis is for a {kind.kind} study, and this one is {study.kind}. "
            f"Use sk.{study.kind}, or read the data with kind={kind.kind!r}."
        )
    raise DataError(f"Expected a study, not {type(study).__name__}. Pass it through sk.read first.")
