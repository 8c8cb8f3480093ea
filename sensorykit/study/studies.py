"""A validated, frozen study of each kind."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, wraps
from itertools import compress
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..common.arrays import Array, Codes
from ..errors import DataError, require_choice
from ..kinds import kind_named
from ..words import natural_order
from . import checks, display, editing, remarks
from .answers import FACTOR, KEYS, TIE, Answers
from .codes import codes, lab_key
from .notes import Note

# What a difference test calls its only product and attribute, if nothing else names them.
LONE_PRODUCT, LONE_ATTRIBUTE = "Test product", "Difference"
Labels = str | int | Iterable[str | int]


@dataclass(frozen=True, eq=False, repr=False)
class Study(Answers):
    """What every kind of study can do. Make one with `sensorykit.read`."""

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
            fields["session_labels"] = _labels(keys["session"])
            sessions = pd.Index(fields["session_labels"]).get_indexer(keys["session"])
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
        return study.validated()

    def validated(self) -> Self:
        """The study itself, if an analysis can use it. Otherwise raise `DataError`."""
        checks.require_usable(self)
        self._check_answers()
        return self

    def _check_answers(self) -> None:
        """Refuse answers that this kind of study cannot have."""

    def _remarks(self) -> list[Note]:
        """What a reader should know about the answers to this kind of study."""
        return []

    @property
    def analysis(self) -> str:
        """The part of the package that analyses this study, such as "profile"."""
        return kind_named(self.kind).statistics

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences on what was assumed, left out or repaired, and on what the design lacks."""
        return tuple(note.text for note in self._notes)

    @property
    def warnings(self) -> tuple[str, ...]:
        """Those of the `notes` that put the results in doubt, such as copied replicates."""
        return tuple(note.text for note in self._notes if note.warning)

    @property
    def client_notes(self) -> tuple[str, ...]:
        """Those of the `notes` that a client's copy holds. They quote no header, name or reason."""
        return tuple(note.text for note in self._notes if note.for_client)

    @property
    def assessor_notes(self) -> tuple[str, ...]:
        """The other `notes`, which are for the panel leader."""
        return tuple(note.text for note in self._notes if not note.for_client)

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
        return (*self.reading_notes, *remarks.on_any_study(self), *self._remarks())

    @cached_property
    def _results(self) -> dict[Any, Any]:
        return {}

    def to_frame(self) -> pd.DataFrame:
        """The study as a table with a row for each serving, which `sk.read` takes back.

        What a description states, such as `kind` or `control`, must be stated again.

        Returns
        -------
        pandas.DataFrame
            The columns assessor, product and replicate; then session, order and a column such as
            ``factor: Fat`` for each factor, where the study has them; then the attributes.

        Examples
        --------
        >>> import sensorykit as sk
        >>> list(sk.simulate.profile(attributes=["Sweet"]).to_frame())
        ['assessor', 'product', 'replicate', 'Sweet']
        """
        labels = (self.assessors, self.products, self.replicates)
        design: dict[str, Any] = {
            key: _taken(labels[k], self.keys[:, k]) for k, key in enumerate(KEYS)
        }
        if self.sessions is not None:
            design["session"] = _taken(self.session_labels, self.sessions)
        if self.positions is not None:
            design["order"] = self.positions.copy()
        for name, levels in self.factors.items():
            design[FACTOR + name] = _taken(levels, self.keys[:, 1])
        answers = pd.DataFrame(self.values.copy(), columns=list(self.attributes))
        frame = pd.concat([pd.DataFrame(design), answers], axis=1)
        if self.ideal is None:
            return frame
        return pd.concat([frame, self.ideal.to_frame()], ignore_index=True)

    def select(
        self,
        attributes: Labels | None = None,
        *,
        products: Labels | None = None,
        assessors: Labels | None = None,
        replicates: Labels | None = None,
        sessions: Labels | None = None,
    ) -> Self:
        """A part of the study. Its notes say which part, and all of its design is kept.

        Parameters
        ----------
        attributes
            The attributes to keep, in the order wanted.
        products, assessors, replicates, sessions
            One label or several to keep; 1 finds "1". Where no session is recorded, each
            replicate counts as one.

        Returns
        -------
        Study
            A study of the same kind.

        See Also
        --------
        without : Exclude something, with a reason for the report.

        Examples
        --------
        >>> import sensorykit as sk
        >>> study = sk.simulate.profile(6, ["A", "B", "C"], attributes=["Sweet", "Sour"])
        >>> study.select("Sweet", products=["A", "C"], replicates=1).scores("Sweet").shape
        (6, 2, 1)
        """
        study = self
        kept = {
            "session": sessions,
            "replicate": replicates,
            "assessor": assessors,
            "product": products,
        }
        for role, labels in kept.items():
            if labels is not None:
                study = editing.selected(study, role, _listed(labels))
        if study is not self:
            study.validated()
        if attributes is None:
            return study
        chosen = [
            require_choice(name, study.attributes, "attribute") for name in _listed(attributes)
        ]
        if not chosen:
            raise DataError("Select at least one attribute.")
        part = editing.with_attributes(study, {name: name for name in chosen})
        vars(part)["whole"] = study.whole
        return part

    @cached_property
    def whole(self) -> Self:
        """The study that `select` took these attributes from, or else itself.

        It serves only to keep what depends on one attribute alone, so that it is computed once.
        """
        return self

    def renamed(
        self,
        *,
        products: Mapping[Any, str] | None = None,
        attributes: Mapping[Any, str] | None = None,
    ) -> Self:
        """The same study under other names. The labels that are listed come first, in order."""
        study = editing.renamed(self, "product", products or {})
        return editing.renamed(study, "attribute", attributes or {}).validated()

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
        return study.validated()

    def assessor_codes(self) -> dict[str, str]:
        """The code of each assessor in a report. A person keeps theirs from study to study."""
        return {label: self._codes[label] for label in self.assessors}

    def key(self) -> dict[str, str]:
        """Each code's own label, also for those who were left out and stand only in a note."""
        pairs = ((code, label) for label, code in self._codes.items() if code != label)
        return dict(sorted(pairs))

    def anonymised(self) -> Self:
        """The same study with assessors under `assessor_codes`, in its notes too."""
        return editing.under_codes(self, self._codes)

    @cached_property
    def _codes(self) -> dict[str, str]:
        labels = [*self.assessors, *editing.people_in_notes(self)]
        if self.coded:
            return {label: label for label in labels}
        return codes(labels, self.code_key or lab_key(), {*labels, *self.products})

    def __repr__(self) -> str:
        return display.as_text(self, self.notes + self.advice)

    def _repr_html_(self) -> str:
        return display.as_html(self, self.notes + self.advice)


@dataclass(frozen=True, eq=False, repr=False)
class Profile(Study):
    """Each assessor scores each product on each attribute. With `kind` "cata", 1 is a tick."""

    kind: str = "profile"

    def _check_answers(self) -> None:
        checks.refuse(self, np.isinf(self.values), "A score must be a finite number.")
        checks.require_comparable(self)

    def _remarks(self) -> list[Note]:
        is_trained_panel = self.kind == "profile" and not self.is_consumer_test
        return [*remarks.unlinked(self), *(remarks.on_scores(self) if is_trained_panel else [])]

    @property
    def is_consumer_test(self) -> bool:
        """Whether the answers are consumers': CATA, just-about-right, or liking and little else."""
        if self.kind == "cata" or self.jar:
            return True
        return self.liking is not None and (len(self.attributes) == 1 or not self.depth.any())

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
    """Paired comparisons: 1 if the test product was chosen, 0 the control, and `TIE` neither."""

    kind: str = "paired"

    def _check_answers(self) -> None:
        rule = "A paired answer is 1 if the test product was chosen, or else 0."
        checks.require_among(self, (0, TIE, 1), rule)

    def _remarks(self) -> list[Note]:
        return remarks.on_choices(self)

    def counts(self, attribute: str) -> tuple[Array, Array]:
        """Times chosen and number of trials, ties included, each as assessors × products."""
        return _counts(self.scores(attribute))

    def ties(self, attribute: str) -> Array:
        """The number of "no difference" answers, as assessors × products."""
        return np.asarray((self.scores(attribute) == TIE).sum(axis=2), dtype=float)


@dataclass(frozen=True, eq=False, repr=False)
class Discrimination(Study):
    """A difference test: 1 for a right answer and 0 for a wrong one. `kind` is its protocol."""

    kind: str = "triangle"

    def _check_answers(self) -> None:
        rule = "In a difference test an answer is 1 if it is right, or else 0."
        checks.require_among(self, (0, 1), rule)

    def counts(self, attribute: str) -> tuple[Array, Array]:
        """Right answers and number of trials, each as assessors × products."""
        return _counts(self.scores(attribute))


def _listed(labels: Labels) -> list[str]:
    if isinstance(labels, Iterable) and not isinstance(labels, str):
        return [str(label) for label in labels]
    return [str(labels)]


def _taken(labels: Sequence[str], positions: Codes) -> NDArray[np.object_]:
    return np.array(labels, dtype=object)[positions]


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
        wanted = kind_named(kind.kind).statistics
        raise DataError(
            f"This analysis is for a {wanted} study, and this one is {study.kind}. "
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
