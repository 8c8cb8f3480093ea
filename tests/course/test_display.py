import re

import numpy as np
import pandas as pd
import pytest
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_notebook

from sensorykit import DataError, render
from sensorykit.course.display import as_html, peek


def cells(table):
    return re.findall(r"<td>(.*?)</td>", as_html(table))


@pytest.mark.parametrize(
    ("name", "values", "printed"),
    [
        ("share", [2 / 3, 0.5], ["0.667", "0.500"]),
        ("dprime", [4 / 3, -np.inf, np.nan], ["1.33", "−∞", "NaN"]),
        ("df", [13.0, 143.0], ["13", "143"]),
        ("rounded", [-271.2188, 1.0], ["−271.2188", "1.0000"]),
        ("p_value", [1e-9, 0.0216], ["&lt; 0.001", "0.022"]),
        ("p_source", ["counted"], ["counted"]),
        ("label", ["<b>A</b>"], ["&lt;b&gt;A&lt;/b&gt;"]),
    ],
)
def test_a_column_is_printed_for_reading(name, values, printed):
    assert cells(pd.Series(values, name=name)) == printed


@pytest.mark.xdist_group("lessons")
def test_a_lesson_shows_few_digits_and_keeps_them_all(run):
    sources = ["import sensorykit as sk; sk.course.start()", "third = 1 / 3\nthird", "third * 3e6"]
    assert run(list(map(new_code_cell, sources))).split() == ["0.3333", "1000000"]


@pytest.mark.xdist_group("lessons")
def test_a_question_about_a_file_comes_without_the_code_that_asked_it(run):
    cell = new_code_cell("import sensorykit as sk; sk.course.start()")
    asks = new_code_cell("sk.read(sk.course.practice_file())")
    with pytest.raises(CellExecutionError, match="missing=99"):
        run([cell, asks])
    (error,) = asks.outputs
    assert ".py" not in "".join(error.traceback)


@pytest.mark.xdist_group("lessons")
def test_a_widget_is_printed_as_it_was_last_on_screen(run, tmp_path):
    cells = [
        new_code_cell("import sensorykit as sk\ndemo = sk.widgets.dprime()\ndemo"),
        new_code_cell("demo.controls['dprime'].value = 2"),
    ]
    run(cells)
    page = render.to_html(new_notebook(cells=cells), folder=tmp_path)
    assert "92.1% of the time" in page and "76.0%" not in page  # Φ(2 / √2), and Φ(1 / √2)
    assert page.count("data:image/png") == 1 and "controls" not in page


def test_a_peek_shows_the_top_of_a_text_file_or_a_workbook_as_it_is(tmp_path, capsys):
    rows = pd.DataFrame([["Käseprüfung im März", None], ["Prüfer", "Süß"], ["007", "4,5"], [8, 9]])
    rows.to_csv(tmp_path / "a.csv", sep=";", header=False, index=False, encoding="cp1252")
    rows.to_excel(tmp_path / "a.xlsx", header=False, index=False, sheet_name="Day")
    peek(tmp_path / "a.csv", 3)
    assert capsys.readouterr().out == "Käseprüfung im März;\nPrüfer;Süß\n007;4,5\n"
    peek(tmp_path / "a.xlsx", 3)
    words = " ".join(capsys.readouterr().out.split())
    assert words == "Sheet Day: Käseprüfung im März Prüfer Süß 007 4,5"
    with pytest.raises(DataError, match="There is no file"):
        peek(tmp_path / "b.csv")


def test_odd_tables_are_shown_too():
    assert cells(pd.DataFrame()) == []
    assert cells(pd.DataFrame([[1.5, 2]], columns=["x", "x"])) == ["1.5", "2"]
    assert cells(pd.Series([1, None], dtype="Int64")) == ["1", "NaN"]
