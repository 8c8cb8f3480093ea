import nbformat
import pytest

from sensorykit import DataError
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
    notebooks.require_unedited(path)
    notebook.cells[1].source = "# Our conclusions"
    nbformat.write(notebook, path)
    with pytest.raises(DataError, match="left as it is"):
        notebooks.require_unedited(path)
