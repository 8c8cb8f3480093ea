"""A validated, frozen study of each kind."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, wraps
from itertools import compress
from typing import Any, ClassVar, Concatenate, ParamSpec, Self, TypeVar, cast

import numpy as np
import pandas as pd

from ..common.arrays import Array
from ..errors import DataError, require_choice
from ..words import natural_order
from . import checks, display, editing
from .answers import KEYS, TIE, Answers
from .codes import codes, lab_key
from .notes import Note
from .remarks import remarks

PROTOCOLS = ("triangle", "tetrad", "duo-trio", "2-afc", "3-afc")

# What a difference test calls its only product and attribute, if nothing else names them.
LONE_PRODUCT, LONE_ATTRIBUTE = "Test product", "Difference"
Labels = str | int | Iterable[str | int]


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
        return tuple(str(note) for note in self._notes if note.people)

    @property
    def advice(self) -> tuple[str, ...]:
        """Options that the analyst may want. They are for the screen, and never for a report."""
        return tuple(note.advice for note in self._notes if note.advice)

    @property
    def headline(self) -> str:
        """What was read, in one line, with the column behind each count."""
        return display.headline(self)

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

    def select(self, attributes: Labels) -> Self:
        """The same study with only these attributes."""
        chosen = [
            require_choice(name, self.attributes, "attribute") for name in _listed(attributes)
        ]
        if not chosen:
            raise DataError("Select at least one attribute.")
        part = editing.with_attributes(self, {name: name for name in chosen})
        vars(part)["whole"] = self.whole
        return part

    @cached_property
    def whole(self) -> Self:
        """The study that `select` cut this one from, whose results it can share; or itself."""
        return self

    def renamed(
        self,
        *,
        products: Mapping[Any, str] | None = None,
        attributes: Mapping[Any, str] | None = None,
    ) -> Self:
        """The same study under other names. The labels that are listed come first, in order."""
        study = editing.renamed(self, "product", products or {})
        return editing.renamed(study, "attribute", attributes or {})

    def without(
        self,
        *,
        assessors: Labels = (),
        products: Labels = (),
        attributes: Labels = (),
        reason: str = "",
    ) -> Self:
        """The same study less these. Its notes, and so its report, say what went and why."""
        study = self
        left_out = {"assessor": assessors, "product": products, "attribute": attributes}
        for role, labels in left_out.items():
            study = editing.without(study, role, dict.fromkeys(_listed(labels), reason))
        return study

    def assessor_codes(self) -> dict[str, str]:
        """The code of each assessor in a report. A person keeps theirs from study to study."""
        return {label: self._codes[label] for label in self.assessors}

    def key(self) -> dict[str, str]:
        """Each code's own label, also for those who were left out and stand only in a note."""
        pairs = ((code, label) for label, code in self._codes.items() if code != label)
        return dict(sorted(pairs))

    def anonymised(self) -> Self:
        """The same study with assessors under `assessor_codes`, in its notes too."""
        in_order = dict(sorted(self.assessor_codes().items(), key=lambda pair: pair[1]))
        return replace(
            editing.arranged(self, "assessor", in_order),
            reading_notes=tuple(note.renamed(self._codes) for note in self.reading_notes),
            code_key=None,
            coded=True,
        )

    @cached_property
    def _codes(self) -> dict[str, str]:
        labels = [*self.assessors, *(who for note in self.reading_notes for who in note.people)]
        if self.coded:
            return {label: label for label in labels}
        return codes(labels, self.code_key or lab_key(), {*labels, *self.products})

    def _key_frame(self) -> pd.DataFrame:
        labels = (self.assessors, self.products, self.replicates)
        return pd.DataFrame(
            {key: np.array(labels[k], dtype=object)[self.keys[:, k]] for k, key in enumerate(KEYS)}
        )

    def __repr__(self) -> str:
        return display.as_text(self, self.notes + self.advice)

    def _repr_html_(self) -> str:
        return display.as_html(self, self.notes + self.advice)


@dataclass(frozen=True, eq=False, repr=False)
class Profile(Study):
    """Each assessor scores each product on each attribute. With `kind` "cata", 1 is a tick."""

    analysis = "profile"
    kind: str = "profile"

    @cached_property
    def ticks(self) -> tuple[str, ...]:
        """In check-all-that-apply, the attributes that are ticked or not."""
        return tuple(name for name in self.attributes if name not in self.scored)

    @cached_property
    def scored(self) -> tuple[str, ...]:
        """The attributes on a scale: all of a profile's, or a liking score beside ticks."""
        graded = (np.isfinite(self.values) & ~np.isin(self.values, (0, 1))).any(axis=0)
        on_a_scale = np.asarray(graded | (self.kind != "cata"))
        return tuple(compress(self.attributes, on_a_scale))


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


def _listed(labels: Labels) -> list[str]:
    if isinstance(labels, Iterable) and not isinstance(labels, str):
        return [str(label) for label in labels]
    return [str(labels)]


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
