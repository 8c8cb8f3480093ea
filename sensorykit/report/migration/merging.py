"""Today's template, with the analyst's own cells of an old notebook in their places."""

import ast
import copy
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from ...render.document import tags
from .. import composing, notebooks
from . import code, released
from .released import Released

_OPENING, _END = "the opening", "the end"  # places for a cell, besides the ids of today's cells
_SETTINGS = ("alpha", "seed", "permutations", "wishes")
_CODING = "named, study = study, study.anonymised()"
_CODING_TODAY = "assessor_key, study = report.under_codes(study)"
_CONCLUSIONS = re.compile(
    r"show.text\(\('Conclusions', ''\)\)\nshow.bullets\((.*)\)\nshow.text\(\('Results', ''\)\)"
)


@dataclass(frozen=True)
class Problem:
    """A cell of the analyst's that cannot run as it is. `number` is its place in the old file."""

    number: int
    cell: NotebookNode
    remedies: list[str]

    def __str__(self) -> str:
        start = self.cell.source.strip().partition("\n")[0][:50]
        return f"Cell {self.number} ({start}): {' '.join(self.remedies)}"


@dataclass(frozen=True)
class Migrated:
    """A notebook of today's release, the release that wrote it, and what is left to mend."""

    notebook: NotebookNode
    release: str
    problems: list[Problem]


def migrated(old: NotebookNode) -> Migrated | None:
    """The notebook as today's release would have it; or None, if it is not an old one of ours."""
    origin = _origin(old)
    return _Merger(old, origin).merged() if origin else None


def _origin(notebook: NotebookNode) -> Released | None:
    settings = notebooks.tagged(notebook, "settings")
    if "report" in notebook.metadata.sensorykit or any("Settings(" in c.source for c in settings):
        return None
    hashes = {released.fingerprint(cell.source) for cell in notebook.cells}

    def unchanged(template: Released) -> int:
        return sum(not hashes.isdisjoint(cell.hashes) for cell in template.cells)

    likeliest = max(released.templates(), key=unchanged)
    is_ours = notebooks.tagged(notebook, "data") and unchanged(likeliest) >= 3
    return likeliest if is_ours else None


class _Merger:
    def __init__(self, old: NotebookNode, origin: Released) -> None:
        self.old, self.origin = copy.deepcopy(old), origin
        self.is_report = origin.template != "feedback"
        self.new = composing.template(origin.template)
        self.today = {cell.id: cell for cell in self.new.cells}
        self.after: dict[str, list[NotebookNode]] = defaultdict(list)  # the analyst's, by place
        # Today's cells whose predecessor is still there. The slide of the question has none: it
        # only marks the place of the old heading "Summary".
        self.wanted = {f"{origin.template}-question"}
        self.defined: set[str] = set()  # variables of the analyst's cells so far
        self.conclusions: list[str] = []
        self.problems: list[Problem] = []

    def merged(self) -> Migrated:
        self._sort_cells()
        (data,) = notebooks.tagged(self.new, "data")
        left_out = self._replaced_or_deleted()
        cells = []
        for cell in self.new.cells:
            if cell is data and self.is_report:
                cells += self._opening()
            elif cell is data:
                cells += [cell, *self.after[_OPENING]]
            elif cell.id not in left_out and not (self.is_report and "settings" in tags(cell)):
                cells.append(cell)
            cells += self.after[cell.id]
        self.new.cells = [*cells, *self.after[_END]]
        self._keep_metadata()
        return Migrated(self.new, self.origin.release, self.problems)

    def _sort_cells(self) -> None:
        """Give each of the analyst's cells the place of the last released cell above it."""
        likes = [self.origin.cell_like(cell) for cell in self.old.cells]
        last = max(index for index, like in enumerate(likes) if like)
        place = _OPENING
        for index, (cell, like) in enumerate(zip(self.old.cells, likes, strict=True)):
            if like and like.now:
                place = like.now[-1]
            elif index > last and place != _OPENING:
                place = _END
            is_input = bool(tags(cell) & {"settings", "data"})
            if is_input and not self.is_report:
                continue  # on a private sheet, these only stand in for the real values
            if like and not is_input and released.fingerprint(cell.source) in like.hashes:
                self._give_way(cell, like)
            elif not self._is_conclusions(cell) and (cell.source.strip() or tags(cell)):
                self._keep(cell, index + 1, place, like)

    def _give_way(self, cell: NotebookNode, like: released.Cell) -> None:
        """Today's cells stand in for an unchanged one, and take any tag that it was given."""
        self.wanted.update(like.now)
        added = sorted(tags(cell) - set(like.tags))
        for successor in (self.today[id] for id in like.now):
            if added:
                successor.metadata["tags"] = sorted({*successor.metadata.get("tags", ()), *added})
            if "caption" in cell.metadata:
                successor.metadata["caption"] = cell.metadata.caption

    def _is_conclusions(self, cell: NotebookNode) -> bool:
        """The conclusions had a cell of their own, and are among the settings now."""
        if match := _CONCLUSIONS.fullmatch(cell.source):
            with suppress(ValueError, SyntaxError, TypeError):
                paragraphs = ast.literal_eval(match[1])
                self.conclusions += [paragraphs] if isinstance(paragraphs, str) else paragraphs
                return True
        return False

    def _keep(
        self, cell: NotebookNode, number: int, place: str, like: released.Cell | None
    ) -> None:
        cell["id"] = f"kept-{number}"
        kept = self.after[place]
        if cell.cell_type != "code":
            kept.append(cell)
            return
        if remedies := list(self._remedies(cell.source)):
            self.problems.append(Problem(number, cell, remedies))
            self.wanted.update(like.now if like else ())  # to show how it is done now
        if self.origin.release == "0.1.0" and place != _OPENING:
            # That release had no client's copy, so any of its cells may show an assessor.
            cell.metadata["tags"] = [*cell.metadata.get("tags", ()), "for-panel"]
        if lines := list(self._definitions(cell.source)):
            kept.append(_hidden("# The next cell uses these.", *lines))
        kept.append(cell)
        assigned = code.defined(cell.source)
        self.defined |= assigned
        if place == _OPENING or not self.is_report:
            return
        if changes := ", ".join(f"{name}={name}" for name in _SETTINGS if name in assigned):
            change = f"settings = dataclasses.replace(settings, {changes})"
            kept.append(_hidden("import dataclasses", "", change))
        if "study" in assigned and self._is_coded():
            kept.append(_hidden("study = study.anonymised()"))

    def _remedies(self, source: str) -> Iterator[str]:
        variables = sorted(code.needed(source) - self.defined)
        changed = [name for name in released.changed_helpers() if f"{name}(" in source]
        for name in dict.fromkeys([*code.broken_calls(source), *changed, *variables]):
            if instead := released.replacement(name):
                yield f"In place of `{name}`, use `{instead}`."
            elif "." in name:
                yield f"`{name}` is gone, or takes other arguments now."

    def _definitions(self, source: str) -> Iterator[str]:
        """Today's code for each variable of the old template that the source needs."""
        for name in sorted(code.needed(source) - self.defined):
            if name in self.origin.variables:
                yield from self._definitions(self.origin.variables[name])
                yield self.origin.variables[name]

    def _replaced_or_deleted(self) -> set[str]:
        """Today's cells for which the analyst has their own version, or wanted none."""
        successors = {id for cell in self.origin.cells for id in cell.now}
        left_out: set[str] = set()
        needed: set[str] = set()
        for cell in reversed(self.new.cells):
            source = cell.source if cell.cell_type == "code" else ""
            if cell.id in successors - self.wanted and not code.defined(source) & needed:
                left_out.add(cell.id)
            else:
                needed = (needed - code.defined(source)) | code.needed(source)
        return left_out

    def _is_coded(self) -> bool:
        return any("anonymised()" in cell.source for cell in notebooks.tagged(self.old, "data"))

    def _opening(self) -> list[NotebookNode]:
        """The old settings and data cells with whatever lay among them, and then today's."""
        cells = list(self.after[_OPENING])
        for cell in notebooks.tagged(self.old, "settings"):
            cell.metadata["tags"] = sorted(tags(cell) - {"settings"})
        data = notebooks.tagged(self.old, "data")[-1]
        if self.origin.release == "0.1.0":
            _as_in_second_release(data, self.origin.template)
        if self._is_coded():
            sources = "\n".join(cell.source for kept in self.after.values() for cell in kept)
            if len(re.findall(r"\bnamed\b", sources)) == 1 and data.source.endswith(_CODING):
                data.source = data.source.removesuffix(_CODING) + _CODING_TODAY
                data.metadata["tags"] = sorted({*tags(data), "codes"})
            else:
                cells.append(_coding_cell(has_names="named" in code.defined(data.source)))
            cells.append(composing.key_cell())
        assigned = {name for cell in cells for name in code.defined(cell.source)}
        expressions = {name: name for name in _SETTINGS if name in assigned}
        (settings,) = notebooks.tagged(self.new, "settings")
        expressions["conclusions"] = repr(self.conclusions)
        settings.source = composing.settings_source(expressions, "en")
        return [*cells, settings]

    def _keep_metadata(self) -> None:
        ours = {**self.old.metadata.sensorykit, **self.new.metadata.sensorykit}
        self.old.metadata.pop("written_as", None)
        self.old.metadata.pop("widgets", None)  # its saved state may hold the key to the codes
        self.new.metadata.update(self.old.metadata)
        self.new.metadata["sensorykit"] = ours


def _as_in_second_release(data: NotebookNode, template: str) -> None:
    """The first release wrote a data cell that stated no kind of study and kept no key."""
    if template == "paired" and not re.search(r"\b(kind|control)=", data.source):
        data.source = re.sub(r"(?m)^(study = sk\.read\(.*)\)$", r"\1, kind='paired')", data.source)
    data.source = re.sub(r"(?m)^study = study\.anonymised\(\)$", _CODING, data.source)


def _coding_cell(*, has_names: bool) -> NotebookNode:
    """For an analyst whose own lines may have given `study` its names again."""
    source = "assessor_key, study = named.key(), study.anonymised()" if has_names else _CODING_TODAY
    return new_code_cell(source, id="codes", metadata={"tags": ["codes", "remove-cell"]})


def _hidden(*lines: str) -> NotebookNode:
    return new_code_cell("\n".join(dict.fromkeys(lines)), metadata={"tags": ["remove-cell"]})
