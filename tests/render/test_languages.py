"""A report in another language, with a small catalogue of the lab's own."""

import io

import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from sensorykit import DataError, languages, render, show, words
from sensorykit.messages import column, message
from sensorykit.plots import style

ITALIAN = {
    "Contents": "Indice",
    "Table {number}": "Tabella {number}",
    "Page {page} of {pages}": "Pagina {page} di {pages}",
    "Appendix: {title}": "Appendice: {title}",
    "Product": "Prodotto",
    "Mean": "Media",
    "Note": "Nota",
    "Salt": "Sale",
    "By {amount}": "Di {amount}",
}


@pytest.fixture(autouse=True)
def catalogue(tmp_path, monkeypatch):
    entries = "".join(f'msgid "{key}"\nmsgstr "{text}"\n\n' for key, text in ITALIAN.items())
    (tmp_path / "it.po").write_text(entries, encoding="utf-8")
    monkeypatch.setattr(languages, "_folders", lambda: (tmp_path,))


@pytest.fixture
def cells(make):
    note = message("By {amount}", amount=words.number(0.5, 1))
    index = pd.Index(["Salt"], name="product")  # a user's label, which is spelt as a message is
    frame = pd.DataFrame({"mean": [1.256], "note": column([note], index)}, index)
    with languages.using("it"):
        table = make.shown(show.table, frame, message("Salt"), tags=["slide-appendix"])
    return ["## A\n## B\n## C", table]


def test_every_format_is_worded_in_the_notebooks_language(make, cells):
    notebook = make.notebook()
    render.Layout(language="IT").save_in(notebook)
    pdf, page = (how(*cells, metadata=notebook.metadata) for how in (make.pdf, make.html))
    for text in (pdf.text, " ".join(page.main.get_text(" ").split())):
        assert "Indice" in text and "Tabella 1. Sale Prodotto Media Nota Salt 1,26 Di 0,5" in text
    assert "Pagina 1 di 1" in pdf.text and pdf.reader.root_object["/Lang"] == page["lang"] == "it"
    word, deck = make.word(*cells, language="it"), make.deck(*cells, language="it")
    assert "Indice" in word.element.xml and "Tabella" in word.element.xml
    assert "Pagina" in word.sections[0].footer.paragraphs[0].text
    assert word.styles.element.xpath("//w:lang/@w:val") == ["it"]
    assert deck.slides[1].shapes.title.text == "Appendice: Sale"
    assert set(deck.slides[1].element.xpath("//a:r//@lang")) == {"it"}
    assert languages.current() == "en"


def test_the_workbook_has_translated_headings_and_unrounded_numbers(make, cells):
    file = render.to_workbook(make.notebook(*cells), render.Layout(language="it"))
    book = CalamineWorkbook.from_filelike(io.BytesIO(file))
    assert book.sheet_names == ["Indice", "Sale"]
    rows = book.get_sheet_by_name("Sale").to_python()
    assert rows == [["Prodotto", "Media", "Nota"], ["Salt", 1.256, "Di 0,5"]]


def test_a_figure_has_decimal_commas_and_its_labels_keep_their_stops():
    with languages.using("it"):
        ax = style.axes(None)
        ax.set(xticks=[0, 0.5], xlabel=style.literal(message("Salt")))
        ax.set_yticks([0], ["No. 1.5"])
        svg = show.as_svg(ax.figure)
    assert all(f">{text}<" in svg for text in ("0,5", "Sale", "No. 1.5"))


def test_an_unknown_language_is_refused_at_once():
    with pytest.raises(DataError, match="language"):
        render.Layout(language="xx")
