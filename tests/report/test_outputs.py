import re
import zipfile
from pathlib import Path

import nbformat
import pandas as pd
import pytest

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
