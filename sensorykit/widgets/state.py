"""What the explorer has on show: one description, and all that follows from it.

A state never changes. An edit gives another, so the last good one is always there to go back to.
"""

import copy
import io
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath
from typing import Self

from .. import languages
from ..description import Description, Exclude, Layout, stated
from ..description.questions import NOT_ANALYSED
from ..errors import DataError
from ..reading import Preview, Reader
from ..reading.loading.files import content
from ..report.clients import allowed_study
from ..report.from_study import settings_for, takes_wishes
from ..study import Study
from ..study.short_names import short_names
from .views import views_of
from .views.base import Views


class Upload(io.BytesIO):
    """A file that stays in memory. Its name is only ever shown."""

    def __init__(self, name: str, data: bytes) -> None:
        super().__init__(data)
        self.name = PureWindowsPath(name).name  # which splits at both kinds of slash


@dataclass(frozen=True, eq=False)
class State:
    """A source as its description has it read: the views of the study, or else the `problem`.

    `coded` has the assessors under their codes, and `named` as the file has them. `files` holds an
    uploaded logo or template, and `removed` lists what the last edit took out of the description.
    """

    reader: Reader
    preview: Preview
    problem: str = ""
    coded: Views | None = None
    named: Views | None = None
    files: Mapping[str, bytes] = field(default_factory=dict)
    removed: tuple[str, ...] = ()

    @classmethod
    def of(cls, reader: Reader) -> Self:
        """The state of a description that is taken as it stands."""
        return cls(reader, reader.preview())._analysed()

    @classmethod
    def uploaded(cls, data: Path | Upload, description: Description | None) -> Self:
        """Data under an uploaded description count as an upload, whose paths are never opened."""
        upload = Upload(data.name, content(data) if isinstance(data, Path) else data.getvalue())
        return cls.of(Reader(upload, replace(description or Description(), file=Path(upload.name))))

    def has_source_of(self, other: "State | None") -> bool:
        return other is not None and other.reader.source is self.reader.source

    @property
    def description(self) -> Description:
        return self.reader.description

    @property
    def name(self) -> str:
        """The data file's name, if there is a file."""
        return self.description.file.name if self.description.file else ""

    @property
    def filled_in(self) -> Reader:
        """The reader of the description, less any action standard whose box is still empty."""
        wishes = {label: wish for label, wish in self.description.report.wishes.items() if wish}
        return self._reading(_with_wishes(self.description, wishes)).reader

    def edited(self, description: Description) -> Self:
        """The state after an edit. Whatever refers to something that the edit took away goes."""
        state = self._reading(description)._with_known_labels()._with_possible_control()
        if study := state.preview.study:
            state = state._reading(_with_possible_wishes(state.description, study))
        kept = set(_entries(state.description))
        removed = tuple(entry for entry in _entries(description) if entry not in kept)
        return replace(state, removed=removed)._analysed()

    def _reading(self, description: Description) -> Self:
        reader = copy.copy(self.reader)  # which shares the file, as it was loaded
        reader.description = description
        before = vars(self.description)
        if all(part is before[key] for key, part in vars(description).items() if key != "report"):
            return replace(self, reader=reader)
        return replace(self, reader=reader, preview=reader.preview(), coded=None, named=None)

    def _with_known_labels(self) -> Self:
        if self.preview.study or self.preview.questions or not self.preview.labels:
            return self
        now, known = self.description, self._known_labels()
        groups = {
            group: kept
            for group, members in now.groups.items()
            if (kept := tuple(label for label in members if label in known["attributes"]))
        }
        excluded = {noun: _only(given, known[noun]) for noun, given in stated(now.exclude).items()}
        now = replace(now, exclude=Exclude(**excluded), groups=groups)
        products = _only(now.products, self.preview.labels["products"])
        attributes = _only(now.attributes, self.preview.labels["attributes"])
        return self._reading(replace(now, products=products, attributes=attributes))

    def _with_possible_control(self) -> Self:
        """A control that is no product goes, if it alone stops the reading."""
        now, products = self.description, self._known_labels().get("products", ())
        if self.preview.study or now.data.control in (None, *products):
            return self
        without = self._reading(replace(now, data=replace(now.data, control=None)))
        has_other_kind = without.preview.questions and not self.preview.questions
        return without if without.preview.study or has_other_kind else self

    def _known_labels(self) -> dict[str, set[str]]:
        """A description may give a label as the file has it, or as it is shown."""
        known = {}
        for noun, labels in self.preview.labels.items():
            names = getattr(self.description, noun, {})
            known[noun] = {*labels, *_only(names, labels).values()}
        return known

    def _analysed(self) -> Self:
        try:
            coded, named = self._views()
            coded.answer  # noqa: B018  (a study that has no answer is refused now)
        except DataError as error:
            return replace(self, problem=str(error), coded=None, named=None)
        return replace(self, problem="", coded=coded, named=named)

    def _views(self) -> tuple[Views, Views]:
        """A study keeps its results, so views are made anew only where they would differ."""
        if self.preview.questions:
            question = self.preview.questions[0]
            limits = f"\n{NOT_ANALYSED}" if isinstance(question, Layout) else ""
            raise DataError(question.place + question.text + limits)
        if (study := self.preview.study) is None:
            raise DataError(self.preview.problem)
        options = self.filled_in.description.report
        languages.checked(options.language or languages.ENGLISH)
        settings = settings_for(study, self.description.attributes, options)
        settings = replace(settings, conclusions=())
        if self.coded and self.named and self.coded.settings == settings:
            return self.coded, self.named
        study = study.renamed(attributes=short_names(study.attributes))
        return views_of(allowed_study(study), settings), views_of(study, settings)


def _with_possible_wishes(description: Description, study: Study) -> Description:
    names = {*study.attributes, *short_names(study.attributes).values()}
    labels = {label for label, name in description.attributes.items() if name in names}
    possible = names | labels if takes_wishes(study) else set()
    return _with_wishes(description, _only(description.report.wishes, possible))


def _with_wishes(description: Description, wishes: Mapping[str, str]) -> Description:
    return replace(description, report=replace(description.report, wishes=wishes))


def _only(entries: Mapping[str, str], labels: Collection[str]) -> dict[str, str]:
    return {label: text for label, text in entries.items() if label in labels}


def _entries(description: Description) -> Iterator[str]:
    """Each statement that refers to a label, in words."""
    for label, name in (*description.products.items(), *description.attributes.items()):
        if name not in ("", label):
            yield f"the name {name} for {label}"
    for group, members in description.groups.items():
        yield from (f"{label} in the group {group}" for label in members if group)
    for labels in stated(description.exclude).values():
        yield from (f"the exclusion of {label}" for label in labels)
    if description.data.control:
        yield f"the control {description.data.control}"
    for label, wish in description.report.wishes.items():
        if wish:
            yield f"the action standard for {label}"
