"""An empty Word file with the look of a template, ours or a company's."""

import copy
import re
from pathlib import Path
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Pt

from ...common.folders import TEMPLATES
from ..document import Document
from . import office

_OURS = TEMPLATES / "panel_docx" / "index.docx"
_KEPT = {"styles", "numbering", "theme", "fontTable", "header", "footer"}
_ACCENT = "17466E"
_PAGE_FIELDS = {"{page}": "PAGE", "{pages}": "NUMPAGES"}


def prepared(document: Document, template: Path | None) -> tuple[Any, dict[str, str]]:
    """The file, and the id of each style that the report uses, by its name."""
    file, ours = (office.opened(docx.Document, path) for path in (template or _OURS, _OURS))
    _empty(file, ours)
    if template is None:
        page = file.sections[0]
        page.page_width, page.page_height = map(Pt, document.page_size)
        _number_pages(page.footer.paragraphs[0], document.words["page"])
    for language in file.styles.element.xpath(".//w:lang"):  # for spelling and hyphenation
        if not language.get(qn("w:val"), "").startswith(document.locale.language):
            language.set(qn("w:val"), document.language_tag)
    return file, _lend_styles(ours, file)


def _number_pages(footer: Any, wording: str) -> None:
    footer.clear()
    for text in re.split(r"(\{pages?\})", wording):
        if text in _PAGE_FIELDS:
            add(footer._p, "fldSimple", instr=_PAGE_FIELDS[text]).append(footer.add_run("1")._r)
        else:
            footer.add_run(text)


def _empty(file: Any, ours: Any) -> None:
    """Take away a template's text and its past, and keep its page, headers and footers."""
    last = file.element.body.get_or_add_sectPr()
    for reference in reversed(file.element.xpath("//w:headerReference | //w:footerReference")):
        kinds = [other.get(qn("w:type")) for other in last.findall(reference.tag)]
        if reference.get(qn("w:type")) not in kinds:  # it takes this from an earlier section
            last.insert(0, copy.deepcopy(reference))
    file.element.body.clear_content()
    alternates = file.settings.odd_and_even_pages_header_footer
    office.keep_only(file.part.rels, _KEPT)
    present = [relation.reltype for relation in file.part.rels.values()]
    for kind in {RELATIONSHIP_TYPE.SETTINGS, RELATIONSHIP_TYPE.NUMBERING}.difference(present):
        file.part.relate_to(ours.part.part_related_by(kind), kind)
    file.settings.odd_and_even_pages_header_footer = alternates


def _lend_styles(ours: Any, file: Any) -> dict[str, str]:
    """Add the styles that a template lacks, without our colour, and return each name's id."""
    # Word's names for styles are the same in every language, and their ids are not.
    theirs = {style.name: style.style_id for style in file.styles}
    ids = {style.style_id: theirs.get(style.name, style.style_id) for style in ours.styles}
    for style in (s.element for s in ours.styles if ids[s.style_id] not in theirs.values()):
        for link in style.xpath("w:basedOn | w:next"):
            link.set(qn("w:val"), ids[link.get(qn("w:val"))])
        for colour in style.xpath(f".//@*[. = '{_ACCENT}']"):
            colour.getparent().set(colour.attrname, "auto")
        file.styles.element.append(copy.deepcopy(style))
    return {style.name: ids[style.style_id] for style in ours.styles}


def add(parent: Any, tag: str, **attributes: object) -> Any:
    """Append an element for which python-docx has no call."""
    child = OxmlElement(f"w:{tag}", {qn(f"w:{k}"): str(v) for k, v in attributes.items()})
    parent.append(child)
    return child
