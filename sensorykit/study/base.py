"""What a study of any kind can do, and how it keeps its results."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any, ClassVar, Concatenate, ParamSpec, Self, TypeVar, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..common.arrays import Array, Codes
from ..errors import DataError, require_choice
from ..kinds import kind_named
from ..words import natural_order
from . import checks, display, editing, remarks
from .answers import FACTOR, KEYS, Answers
from .codes import codes, lab_key
from .notes import Note

Labels = str | int | Iterable[str | int]


@dataclass(frozen=True, eq=False, repr=False)
class Study(Answers):
    """The answers and the design of a sensory study. `sk.read` makes one, and it never changes.

    Attributes
    ----------
    assessors, products, replicates, attributes : tuple of str
        The labels, as text.
    kind : str
        Such as "profile", "cata", "paired" or "triangle".
    control : str or None
        The product that the others are compared with.
    factors : dict
        In a factorial, each factor's level for each product.
    groups : dict
        Attributes that belong together, by the name of their group.
    scale : tuple or None
        The ends of the scale, if they were stated.

    See Also
    --------
    Profile, Paired, Discrimination : What each kind of study adds.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(3, ["A", "B", "C"], attributes=["Sweet", "Sour"])
    >>> study.products
    ('A', 'B', 'C')
    """

    # Whether each assessor is meant to have only some products, so that this needs no note.
    in_blocks: ClassVar[bool] = False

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
        """Build a study from servings whose roles are known. A file goes through `sk.read`.

        Parameters
        ----------
        keys : pandas.DataFrame
            A row for each serving, with the text columns assessor, product and replicate. It may
            have session (labels) and order (whole numbers). An ordered Categorical keeps its order.
        values : numpy.ndarray
            Servings × attributes, with NaN where an answer is missing.
        attributes : list of str
            The name of each column of `values`.
        notes : list of Note
            What a reader should know about how the data were read.
        **fields : dict
            Other fields of the study, such as `kind` or `control`.

        Returns
        -------
        Study
            The study, sorted and validated.

        Examples
        --------
        >>> import sensorykit as sk
        >>> rows = sk.simulate.profile(3, 2).to_frame()
        >>> sk.Profile.from_rows(rows.iloc[:, :3], rows.iloc[:, 3:].to_numpy(), ["y"]).attributes
        ('y',)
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
        """Raise `DataError` unless an analysis can use the study.

        Returns
        -------
        Study
            The study itself.

        Examples
        --------
        >>> import sensorykit as sk
        >>> study = sk.simulate.profile(3, ["A", "B", "C"], attributes=["Sweet", "Sour"])
        >>> study.validated() is study
        True
        """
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
        """The `notes` that put the results in doubt, such as copied replicates."""
        return tuple(note.text for note in self._notes if note.warning)

    @property
    def client_notes(self) -> tuple[str, ...]:
        """The `notes` for a client's copy, which quote no header, name or reason."""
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
        return (
            *self.reading_notes,
            *remarks.on_any_study(self, in_blocks=self.in_blocks),
            *self._remarks(),
        )

    @cached_property
    def _results(self) -> dict[Any, Any]:
        return {}

    def to_frame(self) -> pd.DataFrame:
        """Give the study as a table with a row for each serving, which `sk.read` takes back.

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
        """Keep a part of the study, with all of its design. The notes say which servings.

        Parameters
        ----------
        attributes : str or list of str, optional
            The attributes to keep, in the order wanted.
        products, assessors, replicates, sessions : str or list of str, optional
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
        """Give products or attributes other names, or another order.

        Parameters
        ----------
        products, attributes : dict, optional
            The new name of each label. Those that are listed come first, in that order.

        Returns
        -------
        Study
            A study of the same kind.

        Examples
        --------
        >>> import sensorykit as sk
        >>> study = sk.simulate.profile(3, ["A", "B", "C"], attributes=["Sweet", "Sour"])
        >>> study.renamed(products={"C": "Oat"}).products
        ('Oat', 'A', 'B')
        """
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
        """Exclude assessors, products or attributes. The notes and the report say what went.

        Parameters
        ----------
        assessors, products, attributes : str or list of str
            One label or several; 1 finds "1".
        reason : str
            Why. It is printed for the panel leader, and not in a client's copy.

        Returns
        -------
        Study
            A study of the same kind.

        See Also
        --------
        select : Keep a part of the study.

        Examples
        --------
        >>> import sensorykit as sk
        >>> study = sk.simulate.profile(3, ["A", "B", "C"], attributes=["Sweet", "Sour"])
        >>> study.without(assessors=2, reason="had a cold").assessors
        ('1', '3')
        """
        study = self
        left_out = {"assessor": assessors, "product": products, "attribute": attributes}
        for role, labels in left_out.items():
            study = editing.without(study, role, dict.fromkeys(_listed(labels), reason or ""))
        return study.validated()

    def assessor_codes(self) -> dict[str, str]:
        """Give each assessor's code in a report. A person keeps theirs from study to study.

        Returns
        -------
        dict
            The code of each label.

        See Also
        --------
        key : The other way round.

        Examples
        --------
        >>> import sensorykit as sk
        >>> study = sk.simulate.profile(3, ["A", "B", "C"], attributes=["Sweet", "Sour"])
        >>> list(study.assessor_codes())
        ['1', '2', '3']
        """
        return {label: self._codes[label] for label in self.assessors}

    def key(self) -> dict[str, str]:
        """Give the assessor behind each code, including those who were excluded.

        Returns
        -------
        dict
            The label of each code. It is empty for a study that is under codes already.

        Examples
        --------
        >>> import sensorykit as sk
        >>> study = sk.simulate.profile(3, ["A", "B", "C"], attributes=["Sweet", "Sour"])
        >>> sorted(study.without(assessors=2).key().values())
        ['1', '2', '3']
        """
        pairs = ((code, label) for label, code in self._codes.items() if code != label)
        return dict(sorted(pairs))

    def anonymised(self) -> Self:
        """Put the assessors under their codes, in the notes too.

        Returns
        -------
        Study
            A study of the same kind.

        See Also
        --------
        assessor_codes : The codes.

        Examples
        --------
        >>> import sensorykit as sk
        >>> study = sk.simulate.profile(3, ["A", "B", "C"], attributes=["Sweet", "Sour"])
        >>> set(study.anonymised().assessors) == set(study.assessor_codes().values())
        True
        """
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


def _listed(labels: Labels) -> list[str]:
    if isinstance(labels, Iterable) and not isinstance(labels, str):
        return [str(label) for label in labels]
    return [str(labels)]


def _taken(labels: Sequence[str], positions: Codes) -> NDArray[np.object_]:
    return np.array(labels, dtype=object)[positions]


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
