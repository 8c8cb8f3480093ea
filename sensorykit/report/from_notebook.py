"""A report from a notebook: one of ours that the analyst has edited, or any other."""

import re
from collections.abc import Iterator, Mapping

from nbformat import NotebookNode

from .. import languages, render
from ..description import Report
from ..errors import DataError
from ..kinds import TITLES
from ..render.document import tags
from ..render.layout import AUDIENCES
from . import composing, notebooks, prose, running
from .names import Names

_TEXT_TYPES = ("text/plain", "text/markdown", "text/html")


def run(
    kernel: "render.Kernel", notebook: NotebookNode, options: Report, ending: str
) -> tuple[NotebookNode, Mapping[str, str]]:
    """The notebook with fresh outputs, and the key to its codes if it is a report of ours."""
    ours = notebook.metadata.sensorykit
    if ours.get("results_only"):
        return notebook, {}
    language = languages.checked(options.language or ours.get("language") or languages.current())
    unneeded = running.unneeded_tags(ending, workbook=bool(options.tables))
    notebooks.converter(ending)  # imports its libraries, while the kernel starts
    running.call(kernel, languages.use_language, repr(language))
    if ending == ".pptx":
        running.call(kernel, running.draw_for_slides)
    if _is_report(notebook):
        notebook, key = _run_report(kernel, notebook, options, unneeded)
    else:
        notebook = kernel.execute(notebook, is_wanted=lambda cell: not tags(cell) & unneeded)
        key = {}
    language = running.call(kernel, languages.current)  # a cell may have chosen another
    if "report" in ours:
        _retranslate(notebook, language)
    notebook.metadata.sensorykit["language"] = language
    return notebook, key


def _is_report(notebook: NotebookNode) -> bool:
    """Whether we wrote it, or it is a copy of one of our templates."""
    has_settings = any(
        "Settings(" in cell.source for cell in notebooks.tagged(notebook, "settings")
    )
    return "report" in notebook.metadata.sensorykit or has_settings


def _run_report(
    kernel: "render.Kernel", notebook: NotebookNode, options: Report, unneeded: set[str]
) -> tuple[NotebookNode, Mapping[str, str]]:
    ours = notebook.metadata.sensorykit
    is_clients = (options.audience or ours.get("audience")) == "client"
    is_coded = bool(notebooks.tagged(notebook, "codes"))
    if "sections" in ours:
        composing.restore_conditional_cells(notebook)
    if options.language:
        call = f"use_language({languages.checked(options.language)!r})"
        for cell in notebooks.tagged(notebook, "settings"):
            cell.source = re.sub(r"use_language\(.*?\)", call, cell.source)
    done = kernel.execute(notebook, is_wanted=running.chooser(kernel, unneeded))
    if is_coded and not kernel.evaluate("study.coded"):
        raise DataError(
            "A cell below the one that codes the assessors gives `study` their names again, so "
            "nothing was written. Make that change in the cell that reads the study, or "
            "end yours with study = study.anonymised()."
        )
    if is_clients:
        names = Names(*running.call(kernel, running.names_among, "globals()"))
        conclusions = kernel.evaluate("list(map(str, settings.conclusions))")
        names.refuse_in(conclusions, "the conclusions")
        names.refuse_in(_analysts_text(done), "a cell that is not tagged for-panel")
    if "sections" in ours:
        sections = running.call(kernel, running.sections, "study, settings")
        done.metadata.sensorykit["sections"] = sections
    return done, kernel.evaluate("dict(assessor_key)") if is_coded else {}


def _analysts_text(notebook: NotebookNode) -> Iterator[str]:
    """What a client would read in the cells that the analyst wrote or changed."""
    ours = notebook.metadata.sensorykit
    shipped = composing.template(ours.report).cells if "report" in ours else []
    sources = {cell.source for cell in shipped}
    wording = {
        text
        for cell in shipped
        for english in prose.paragraphs_in(cell.source)
        for text in (english, prose.translated(english, ours.get("language", languages.ENGLISH)))
    }
    for cell in notebook.cells:
        if cell.source in sources or tags(cell) & {"remove-cell", *AUDIENCES["client"]}:
            continue
        if cell.cell_type != "code":
            yield from (text for text in prose.paragraphs_in(cell.source) if text not in wording)
        elif "remove-output" not in tags(cell):
            for output in cell.outputs:
                data, about = output.get("data", {}), output.get("metadata", {})
                drawn = re.findall(r">([^<]+)</text>", data.get("image/svg+xml", ""))
                marked = (re.sub("<[^>]*>", " ", data.get(kind, "")) for kind in _TEXT_TYPES)
                captions = map(str, about.get("sensorykit", {}).values())
                yield "\n".join([output.get("text", ""), *drawn, *marked, *captions])


def _retranslate(notebook: NotebookNode, language: str) -> None:
    """Put our own paragraphs and title into the language. The analyst's stay as they are."""
    ours = notebook.metadata.sensorykit
    before = ours.get("language", languages.ENGLISH)
    if before == language:
        return
    shipped = composing.template(ours.report)
    english = [text for cell in shipped.cells for text in prose.paragraphs_in(cell.source)]
    english += map(str, TITLES)
    wording = {prose.translated(text, before): prose.translated(text, language) for text in english}
    prose.reword(notebook, lambda text: wording.get(text, text))
    if title := wording.get(notebook.metadata.get("title")):
        notebook.metadata["title"] = title
