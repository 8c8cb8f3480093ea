"""A validated, frozen study of each kind."""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, wraps
from typing import Any, ClassVar, Concatenate, ParamSpec, Self, TypeVar, cast

import numpy as np
import pandas as pd

from ..errors import DataError, require_choice
from ..words import natural_order
from . import checks, display
from .answers import KEYS, TIE, Answers, Array
from .notes import Note
from .remarks import remarks

PROTOCOLS = ("triangle", "tetrad", "duo-trio", "2-afc", "3-afc")


@dataclass(frozen=True, eq=False, repr=False)
class Study(Answers):
    """What every kind of study can do. Make one with `sensorykit.read`."""

    analysis: ClassVar[str]  # the part of the package that analyses it

    @classmethod
    def from_rows(
        cls,
        keys: pd.DataFrame,
        values: Array,
        attributes: Sequence[str],
        *,
        notes: Iterable[Note] = (),
        **fields: Any,
    ) -> Self:
        """Sort and validate servings.

        `keys` has the text columns assessor, product and replicate, and may have session (labels)
        and order (whole numbers). An ordered Categorical keeps its order.
        """
        labels = [_labels(keys[key]) for key in KEYS]
        codes = np.column_stack(
            [pd.Index(known).get_indexer(keys[k]) for k, known in zip(KEYS, labels, strict=True)]
        )
        rows = np.lexsort(codes.T[::-1])
        if "session" in keys:
            sessions = pd.Index(_labels(keys["session"])).get_indexer(keys["session"])
            fields["sessions"] = sessions[rows]
        if "order" in keys:
            fields["positions"] = keys["order"].to_numpy(dtype=np.intp)[rows]
        assessors, products, replicates = labels
        study = cls(
            assessors,
            products,
            replicates,
            tuple(attributes),
            codes[rows],
            np.asarray(values, dtype=float)[rows],
            tuple(notes),
            **fields,
        )
        checks.validate(study)
        return study

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences on what was assumed, left out or repaired, and on what the design lacks."""
        return tuple(map(str, self._notes))

    @property
    def warnings(self) -> tuple[str, ...]:
        """Those of the `notes` that put the results in doubt, such as copied replicates."""
        return tuple(str(note) for note in self._notes if note.warning)

    @property
    def assessor_notes(self) -> tuple[str, ...]:
        """Those of the `notes` that name an assessor, and so stay out of a client's copy."""
        return tuple(str(note) for note in self._notes if note.names_assessors)

    @cached_property
    def _notes(self) -> tuple[Note, ...]:
        return (*self.reading_notes, *remarks(self))

    @cached_property
    def _results(self) -> dict[Any, Any]:
        return {}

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
        groups = {g: tuple(a for a in chosen if a in own) for g, own in self.groups.items()}
        return replace(
            self,
            attributes=chosen,
            values=self.values[:, positions],
            groups={group: own for group, own in groups.items() if own},
        )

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
            sessions=None if self.sessions is None else self.sessions[order],
            positions=None if self.positions is None else self.positions[order],
            reading_notes=tuple(note.renamed(codes) for note in self.reading_notes),
        )

    def _key_frame(self) -> pd.DataFrame:
        labels = (self.assessors, self.products, self.replicates)
        return pd.DataFrame(
            {key: np.array(labels[k], dtype=object)[self.keys[:, k]] for k, key in enumerate(KEYS)}
        )

    def __repr__(self) -> str:
        return display.as_text(self, self.notes)

    def _repr_html_(self) -> str:
        return display.as_html(self, self.notes)


@dataclass(frozen=True, eq=False, repr=False)
class Profile(Study):
    """Each assessor scores each product on each attribute. With `kind` "cata", 1 is a tick."""

    analysis = "profile"
    kind: str = "profile"


@dataclass(frozen=True, eq=False, repr=False)
class Paired(Study):
    """Paired comparisons: 1 if the test product was chosen, 0 the control, and `TIE` neither."""

    analysis = "paired"
    kind: str = "paired"

    def counts(self, attribute: str) -> tuple[Array, Array]:
        """Times chosen and number of trials, ties included, each as assessors × products."""
        return _counts(self.scores(attribute))

    def ties(self, attribute: str) -> Array:
        """The number of "no difference" answers, as assessors × products."""
        return np.asarray((self.scores(attribute) == TIE).sum(axis=2), dtype=float)


@dataclass(frozen=True, eq=False, repr=False)
class Discrimination(Study):
    """A difference test: 1 for a right answer and 0 for a wrong one. `kind` is its protocol."""

    analysis = "discrimination"
    kind: str = "triangle"

    def counts(self, attribute: str) -> tuple[Array, Array]:
        """Right answers and number of trials, each as assessors × products."""
        return _counts(self.scores(attribute))


def _counts(answers: Array) -> tuple[Array, Array]:
    return (answers == 1).sum(axis=2, dtype=float), np.isfinite(answers).sum(axis=2, dtype=float)


def _labels(column: pd.Series) -> tuple[str, ...]:
    if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.ordered:
        return tuple(column.cat.remove_unused_categories().cat.categories)
    return tuple(natural_order(column.unique()))


def require_kind(study: object, kind: type[Study]) -> None:
    """Raise unless `study` is the kind that an analysis is for."""
    if isinstance(study, kind):
        return
    if isinstance(study, Study):
        raise DataError(
            f"This analysis is for a {kind.analysis} study, and this one is {study.kind}. "
            f"Use sk.{study.analysis}, or read the data with kind={kind.kind!r}."
        )
    raise DataError(f"Expected a study, not {type(study).__name__}. Pass it through sk.read first.")


S = TypeVar("S", bound=Study)
P = ParamSpec("P")
R = TypeVar("R")


def once(compute: Callable[Concatenate[S, P], R]) -> Callable[Concatenate[S, P], R]:
    """Let a study keep what `compute(study, ...)` gave for these arguments.

    The arguments must be hashable and settle the result, which a random generator does not.
    Callers share the result, so hand users a copy of anything that they could change.
    """

    @wraps(compute)
    def kept(study: S, /, *args: P.args, **kwargs: P.kwargs) -> R:
        require_kind(study, Study)
        key = (compute.__module__, compute.__qualname__, args, tuple(sorted(kwargs.items())))
        if key not in study._results:
            study._results[key] = compute(study, *args, **kwargs)
        return cast(R, study._results[key])

    return kept
