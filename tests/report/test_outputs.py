import re
import zipfile
from pathlib import Path

import docx
import nbformat
import pandas as pd
import pptx
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import sensorykit as sk
from sensorykit import DataError, render
from sensorykit.report import notebooks, outputs


def test_one_file_that_cannot_be_written_leaves_the_others_as_they_were(tmp_path):
    report, blocked = tmp_path / "report.pdf", tmp_path / "file"
    report.write_bytes(b"old")
    blocked.touch()
    with pytest.raises(DataError, match="Cannot write"):
        outputs.put({report: b"new", blocked / "tables.xlsx": b"new"})
    assert report.read_bytes() == b"old"
    assert sorted(tmp_path.iterdir()) == [blocked, report]


def test_a_notebook_may_be_replaced_until_its_cells_are_edited(tmp_path):
    path = tmp_path / "report.ipynb"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1 + 1")])
    path.write_bytes(notebooks.as_file(notebook))
    notebook.cells[0].execution_count = 7
    notebook.cells.append(nbformat.v4.new_code_cell(""))
    nbformat.write(notebook, path)
    outputs.require_writable([path], [])
    notebook.cells[1].source = "# Our conclusions"
    nbformat.write(notebook, path)
    with pytest.raises(DataError, match="left as it is"):
        outputs.require_writable([path], [])


def test_a_file_that_is_locked_at_the_last_moment_undoes_the_others(tmp_path, monkeypatch):
    def replace(path, target):
        if "tables.xlsx" in (path.name, target.name):
            raise PermissionError(13, "It is in use")
        return move(path, target)

    old, new, locked = (tmp_path / name for name in ("old.pdf", "new.svg", "tables.xlsx"))
    old.write_bytes(b"old")
    locked.write_bytes(b"old")
    move = Path.replace
    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises(DataError, match="close it"):
        outputs.put(dict.fromkeys([old, new, locked], b"new"))
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == {old: b"old", locked: b"old"}


@pytest.mark.parametrize("writer", ["to_workbook", "to_docx", "to_pptx"])
def test_an_office_file_is_replaced_only_as_we_wrote_it(tmp_path, writer):
    path = tmp_path / f"out.{writer[3:].replace('workbook', 'xlsx')}"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell("|a|\n|-|\n|1|")])
    place = {"folder": tmp_path}
    path.write_bytes(getattr(render, writer)(notebook, **({} if "book" in writer else place)))
    outputs.require_writable([path], [])
    with zipfile.ZipFile(path) as archive:
        about = archive.read("docProps/core.xml")
    with zipfile.ZipFile(path, "w") as archive:  # as if saved again, a century later
        archive.writestr("docProps/core.xml", re.sub(rb"(:modified [^>]*>)20", rb"\g<1>21", about))
    with pytest.raises(DataError, match="left as it is"):
        outputs.require_writable([path], [])


def test_a_workbook_of_scores_is_never_replaced(tmp_path):
    pd.DataFrame({"Sweet": [1]}).to_excel(tmp_path / "scores.xlsx")
    with pytest.raises(DataError, match="left as it is"):
        outputs.require_writable([tmp_path / "scores.xlsx"], [])


@pytest.mark.parametrize(
    ("ending", "library"), [("docx", docx.Document), ("pptx", pptx.Presentation)]
)
def test_an_office_file_that_a_program_edited_is_not_replaced(ending, library, tmp_path):
    notebook, path = new_notebook(cells=[new_markdown_cell("# Trial")]), tmp_path / f"a.{ending}"
    path.write_bytes(getattr(render, f"to_{ending}")(notebook, folder=tmp_path))
    outputs.require_writable([path], [])
    file = library(path)
    file.element.set("edited", "yes")  # which leaves the dates as they are
    file.save(path)
    with pytest.raises(DataError, match="left as it is"):
        outputs.require_writable([path], [])


def test_a_clients_notebook_keeps_no_result_on_assessors_and_no_warning():
    warning = "/home/al/plots.py:3: UserWarning: Glyph missing\n  draw()\n"
    said = {"stdout": "for all", "stderr": warning}
    public = new_code_cell(outputs=[new_output("stream", name=n, text=t) for n, t in said.items()])
    private = new_code_cell(
        metadata={"tags": ["for-panel"]}, outputs=[new_output("stream", text="K-QTB differs")]
    )
    notebook = new_notebook(cells=[public, private])
    render.Layout(audience="client").save_in(notebook)
    saved = notebooks.as_file(notebook).decode()
    assert "for all" in saved and "K-QTB" not in saved and "/home" not in saved


def test_a_clients_figures_do_not_join_those_of_an_earlier_report(tmp_path):
    cell = new_markdown_cell("Nothing to draw.", metadata={"tags": ["for-panel"]})
    nbformat.write(new_notebook(cells=[cell]), tmp_path / "a.ipynb")
    (tmp_path / "figure-04-each-assessor.svg").touch()
    with pytest.raises(DataError, match="figure-04-each-assessor"):
        sk.report.write(
            tmp_path / "a.ipynb", tmp_path / "a.html", figures=tmp_path, audience="client"
        )
    assert not (tmp_path / "a.html").exists()
