"""Running those cells of a report that its study, its audience and its format need."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..description import Report
from ..kinds import kind_named
from .settings import Settings

if TYPE_CHECKING:
    from nbformat import NotebookNode

    from ..render import Kernel
    from ..study import Study

NOT_FOR = {"all": set(), "client": {"for-panel", "for-statistician"}, "panel": {"for-client"}}
_HERE = f"__import__('importlib').import_module({__name__!r})"


def sections(study: "Study", settings: Settings) -> list[str]:
    """The names for which a cell tagged ``if-NAME`` belongs in this study's report."""
    module = import_module(f".{kind_named(study.kind).report}", __package__)
    return sorted(module.sections(study, settings))


def run(
    kernel: "Kernel",
    notebook: "NotebookNode",
    target: Path,
    report: Report,
    variables: Mapping[str, Any],
) -> "NotebookNode":
    """The notebook with its outputs, less the cells that nothing asked for needs."""
    from ..render.document import tags

    ending = target.suffix.lower()
    unneeded = set(NOT_FOR[report.audience or "all"])
    if ending == ".pptx":
        kernel.evaluate(f"{_HERE}.draw_for_slides()")
        if not report.tables and not report.figures:
            unneeded.add("no-slide")
    elif ending != ".ipynb":
        unneeded.add("slide-only")
    if not report.tables and ending != ".ipynb":
        unneeded.add("workbook-only")

    @cache
    def present() -> set[str]:
        return {f"if-{name}" for name in kernel.evaluate(f"{_HERE}.sections(study, settings)")}

    def is_wanted(cell: "NotebookNode") -> bool:
        conditions = {tag for tag in cell.metadata.get("tags", ()) if tag.startswith("if-")}
        return not tags(cell) & unneeded and (not conditions or conditions <= present())

    return kernel.execute(notebook, variables=variables, is_wanted=is_wanted)


def draw_for_slides() -> None:
    from ..plots import style

    getattr(style, "use_medium", str)("slide")
