import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from sensorykit import DataError, render, show
from sensorykit.render.writers import workbook

ONE = pd.DataFrame({"a": [1]})


def sheets(make, *cells):
    file = io.BytesIO(render.to_workbook(make.notebook(*cells)))
    book = CalamineWorkbook.from_filelike(file)
    return {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    }


def test_values_are_unrounded_whatever_is_shown(make):
    frame = pd.DataFrame(
        {"x": [1 / 3, np.inf, -np.inf, np.nan], "ok": True},
        index=pd.Index(list("abcd"), name="Row"),
    )
    book = sheets(make, make.shown(show.table, frame, "Means", shown=ONE, note="Small print"))
    assert book["Means"] == [
        ["Row", "x", "ok"],
        ["a", pytest.approx(1 / 3, rel=1e-15), True],
        ["b", "∞", True],
        ["c", "−∞", True],
        ["d", "", True],
    ]
    assert book["Contents"][1] == ["Means", "Table 1", "Means", "Small print"]


def test_tables_with_one_caption_keep_their_own_values_and_numbers(make):
    cell = make.shown(show.table, ONE / 3, "Same")
    cell.outputs[:0] = make.output({"text/html": ONE.style.set_caption("Same").to_html()}).outputs
    book = sheets(make, cell)
    assert book["Same"][1] == ["0", 1] and book["Same (2)"][1] == [pytest.approx(1 / 3, rel=1e-15)]
    assert [row[1] for row in book["Contents"][1:]] == ["Table 1", "Table 2"]


def test_a_table_also_goes_in_as_printed_if_asked(make):
    lettered = pd.DataFrame({"Salt": ["5.20 ab", "0.10"]}, index=["Brie", "SE"])
    book = sheets(make, make.shown(show.table, ONE, "Means", shown=lettered, printed_sheet="Paste"))
    assert book["Means"] == [["a"], [1]]
    assert book["Paste"] == [["", "Salt"], ["Brie", "5.20 ab"], ["SE", "0.10"]]


def test_the_clients_workbook_is_marked_as_ours_and_has_no_hidden_table_of_the_panels(make):
    hidden = make.shown(show.table, ONE, "Assessors", tags=["for-panel", "remove-output"])
    notebook = make.notebook(hidden, make.shown(show.table, ONE, "Means"))
    file = io.BytesIO(render.to_workbook(notebook, render.Layout(audience="client")))
    assert b">Written by sensorykit" in zipfile.ZipFile(file).read("docProps/core.xml")
    file.seek(0)
    assert CalamineWorkbook.from_filelike(file).sheet_names == ["Contents", "Means"]


def test_strings_stay_strings(make):
    labels = [*make.labels, "007", "1.5", "{=A1}", "https://example.org", "<r>x</r>"]
    cell = make.shown(show.table, pd.DataFrame({"=A1": labels}), "=SUM(1+1)", sheet="Labels")
    assert sheets(make, cell)["Labels"] == [["=A1"], *([label] for label in labels)]
    with zipfile.ZipFile(io.BytesIO(render.to_workbook(make.notebook(cell)))) as file:
        assert not any(b"<f>" in file.read(name) for name in file.namelist())


def test_hidden_tables_are_included_only_if_show_made_them(make):
    plain = {"text/html": pd.DataFrame({"n": [2.5], "code": ["007"]}, index=["12"]).to_html()}
    book = sheets(
        make,
        make.shown(show.table, ONE, "Extra", tags=["remove-cell"]),
        make.output(plain, tags=["remove-output"]),
        make.output(plain, caption="Plain"),
    )
    assert [row[:2] for row in book["Contents"][1:]] == [["Extra", ""], ["Plain", "Table 1"]]
    assert book["Plain"] == [["", "n", "code"], ["12", 2.5, "007"]]


def test_any_caption_gives_a_sheet_of_its_own(make):
    captions = [
        "x" * 40,
        "X" * 41,
        "a/b [c]: d?",
        "'it's'",
        "contents",
        "History",
        "???",
        "🧀" * 20,
    ]
    book = sheets(make, *(make.shown(show.table, ONE, caption) for caption in captions))
    assert [row[2] for row in book["Contents"][1:]] == captions
    assert [row[0] for row in book["Contents"][1:]] == list(book)[1:]


def test_a_cell_too_long_for_excel_is_refused(make):
    with pytest.raises(DataError, match="does not fit"):
        sheets(make, make.shown(show.table, pd.DataFrame({"a": ["x" * 40_000]}), "Essay"))


def test_a_long_name_of_a_sheet_ends_with_a_whole_word():
    titles = ["The largest significant differences", "x" * 40]
    assert list(workbook._names(titles)) == ["The largest significant", "x" * 31]
