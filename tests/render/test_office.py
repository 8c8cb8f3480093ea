"""Word files and decks, read back by their libraries."""

import io
import zipfile

import docx
import numpy as np
import pandas as pd
import pptx
import pytest
from docx.shared import Cm
from pptx.util import Pt

from sensorykit import DataError, render, show
from sensorykit.render.writers import storyboard
from sensorykit.render.writers.office import Paragraph, Run

MEANS = pd.DataFrame({"Salt": [5.214, -1.0]}, index=pd.Index(["Brie", "Feta"], name="Cheese"))


def figure(make, caption, **options):
    cell = make.output({"image/svg+xml": '<svg width="400pt" height="900pt"><circle r="9"/></svg>'})
    cell.outputs[0].metadata["sensorykit"] = {"caption": caption, **options}
    return cell


def grid(table):
    return [[cell.text for cell in row.cells] for row in table.rows]


def tables(deck):
    return [shape for slide in deck.slides for shape in slide.shapes if shape.has_table]


def texts(element):
    return "".join(node.text or "" for node in element.iter("{*}t"))


def test_word_has_real_headings_lists_captions_and_tables(make):
    file = make.word(
        "# Tasting\n## Found\nSo $x^2$ [here](https://example.org)\n\n3. third\n   - inner",
        make.shown(show.table, MEANS, "Means.", note="Small print"),
        "### Map",
        figure(make, "The map."),
        "## End",
        paper="letter",
    )
    styles = {texts(paragraph._p): paragraph.style.name for paragraph in file.paragraphs}
    assert [styles[text] for text in ("Tasting", "Found", "Map")] == [
        "Title",
        "Heading 1",
        "Heading 2",
    ]
    assert styles["Table 1. Means."] == styles["Figure 1. The map."] == "Caption"
    assert styles["Small print"] == "Note" and file.sections[0].page_width.inches == 8.5
    assert len(file.element.xpath("//w:fldSimple[starts-with(@w:instr, 'SEQ')]")) == 2
    assert len(file.element.xpath("//w:numPr")) == 2
    assert file.part.numbering_part.element.xpath("//w:start/@w:val") == ["3", "1"]
    links, places = map(file.element.xpath, ["//@w:anchor", "//w:bookmarkStart/@w:name"])
    assert links == places and len(links) == 3
    (table,) = file.tables
    assert grid(table) == [["Cheese", "Salt"], ["Brie", "5.21"], ["Feta", "−1.00"]]
    assert [bool(row._tr.xpath(".//w:tblHeader")) for row in table.rows] == [True, False, False]
    formula, drawing = file.inline_shapes
    assert formula._inline.docPr.id != drawing._inline.docPr.id
    assert formula._inline.docPr.get("descr") == "x^2" and drawing.height.inches < 10


def test_words_contents_are_links_in_a_field_that_asks_no_question(make):
    file = make.word("## One\n## Two\n## Three")
    entries = [line for line in file.paragraphs if line.style.name == "toc 1"]
    assert [texts(line._p) for line in entries] == ["One", "Two", "Three"]
    assert [line.paragraph_format.keep_with_next for line in entries] == [True, True, False]
    assert file.element.xpath("//@w:fldCharType") == ["begin", "separate", "end"]
    assert file.element.xpath("//w:instrText")[0].text.startswith("TOC")
    assert not file.element.xpath("//@w:dirty") and "updateFields" not in file.settings.element.xml


def test_a_control_character_in_a_label_does_not_cost_the_figure(make):
    svg = '<svg width="40pt" height="20pt"><text y="9">Sa\x0blt</text></svg>'
    assert len(make.word(make.output({"image/svg+xml": svg})).inline_shapes) == 1


def test_a_large_table_is_split_with_every_number_once_and_readable(make):
    values = 1000.25 + np.arange(22 * 14).reshape(22, 14)
    names = pd.MultiIndex.from_product([["Texture"], [f"Firmness{n}" for n in range(14)]])
    cell = make.shown(show.table, pd.DataFrame(values, [f"P{n}" for n in range(22)], names), "All")
    deck, file = make.deck(cell), make.word(cell)
    for parts in ([grid(shape.table) for shape in tables(deck)], [*map(grid, file.tables)]):
        assert len(parts) > 1 and all(part[0][1] == "Texture" for part in parts)
        assert all(row[0].startswith("P") for part in parts for row in part[2:])
        numbers = [float(text) for part in parts for row in part[2:] for text in row[1:]]
        assert sorted(numbers) == sorted(values.flat)
    for shape in tables(deck):
        assert shape.left + shape.width <= deck.slide_width
        assert shape.top + shape.height <= deck.slide_height
        assert min(map(int, shape.element.xpath(".//@sz"))) >= 1200


def test_labels_come_out_as_typed(make):
    line = " ".join(make.labels)
    frame = pd.DataFrame({"a": [line]})
    cells = [
        make.shown(show.bullets, [f"{line}\x07"]),
        make.shown(show.table, frame, line, note=line, finding="So"),
    ]
    assert texts(make.word(*cells, title=line).element).count(line) == 5
    slides = make.deck(*cells, title=line).slides
    assert "".join(texts(slide.element) for slide in slides).count(line) == 5


def saved_as_company(file, path):
    file.core_properties.author = file.core_properties.last_modified_by = "Secret Designer"
    file.save(path)
    return render.Layout(template=path, author="The lab")


def assert_hides_nothing(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        assert len(set(archive.namelist())) == len(archive.namelist())
        for name in archive.namelist():
            assert b"Secret" not in archive.read(name) and b"python-" not in archive.read(name)
        assert b">The lab<" in archive.read("docProps/core.xml")


def test_a_companys_word_file_gives_its_look_and_none_of_its_past(make):
    house = docx.Document()
    house.styles["Heading 1"].font.name = "House Sans"
    house.styles["Caption"].delete()
    house.styles["Normal"].style_id = "Standard"  # as a German Word saves it
    house.styles["Normal"].paragraph_format.first_line_indent = Cm(1)
    house.sections[0].left_margin = Cm(6)
    letterhead = house.sections[0].header.paragraphs[0].add_run("Dairy Ltd")
    letterhead.add_picture(io.BytesIO(make.image()))._inline.docPr.set("descr", r"C:\Secret\a.png")
    house.add_comment(house.add_paragraph("Secret draft").runs, "Secret", author="Secret")
    house.add_section()
    layout = saved_as_company(house, make.folder / "house.docx")
    wide = make.shown(show.table, pd.DataFrame({"a": ["word " * 50]}), "Wide")
    content = render.to_docx(make.notebook("## Found\n- one", wide), layout, folder=make.folder)
    assert_hides_nothing(content)
    file = docx.Document(io.BytesIO(content))
    (page,) = file.sections
    styles = {paragraph.style.name: paragraph.style for paragraph in file.paragraphs}
    assert styles["Heading 1"].font.name == "House Sans" and "Caption" in styles
    assert page.header.paragraphs[0].text == "Dairy Ltd"
    in_cells = file.tables[0].cell(1, 0).paragraphs[0].style
    assert in_cells.base_style.name == "Normal" and in_cells.paragraph_format.first_line_indent == 0
    room = page.page_width - page.left_margin - page.right_margin
    assert file.tables[0].columns[0].width == pytest.approx(room, abs=Pt(1))


def test_a_companys_deck_gives_its_look_and_none_of_its_past(make):
    house = pptx.Presentation()
    old = house.slides.add_slide(house.slide_layouts[0])
    old.shapes.title.text = old.notes_slide.notes_text_frame.text = "Secret plan"
    layout = saved_as_company(house, make.folder / "house.pptx")
    notebook = make.notebook("## Summary\nWon. Twice.\n## Map\nSpoken.", figure(make, "The map."))
    content = render.to_pptx(notebook, layout, folder=make.folder)
    assert_hides_nothing(content)
    deck = pptx.Presentation(io.BytesIO(content))
    names = [slide.slide_layout.name for slide in deck.slides]
    assert names == ["Title Slide", "Title and Content", "Title and Content"]
    box, picture = house.slide_layouts[1].placeholders[1], deck.slides[2].shapes[-1]
    assert picture.top == pytest.approx(box.top, abs=1)
    assert picture.height == pytest.approx(box.height, abs=2)


@pytest.mark.parametrize(
    ("name", "message"), [("house.docx", "cannot be read"), ("house.pptx", "not one for DOCX")]
)
def test_a_bad_template_gives_one_message(make, name, message):
    (make.folder / name).write_text("no Office file", encoding="utf-8")
    with pytest.raises(DataError, match=message):
        make.word(template=make.folder / name)


def test_a_bold_line_stays_on_the_slide_of_what_it_heads():
    plain, bold = Paragraph([Run("a")]), Paragraph([Run("b", frozenset({"strong"}))])
    assert storyboard.kept_together([plain, bold, plain, plain]) == [
        [plain],
        [bold, plain],
        [plain],
    ]
