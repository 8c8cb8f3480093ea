"""One rule for every format: we replace only what we wrote and nobody changed."""

import errno
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import sensorykit as sk
from sensorykit import DataError
from sensorykit.common.folders import settings_folder
from sensorykit.report import notebooks, outputs


@pytest.mark.parametrize("ending", ["pdf", "html", "docx", "pptx", "xlsx", "svg", "toml", "ipynb"])
def test_a_file_is_replaced_only_as_we_wrote_it_or_on_request(tmp_path, ending):
    path = tmp_path / f"ties.{ending}"
    outputs.put({path: b"ours"})
    outputs.require_writable([path], [])
    path.write_bytes(b"ours, and a remark")
    with pytest.raises(DataError, match=r"left as it is.*--replace"):
        outputs.require_writable([path], [])
    outputs.require_writable([path], [], replace=True)
    with pytest.raises(DataError, match="is an input"):
        outputs.require_writable([path], [path], replace=True)


def test_the_record_follows_a_moved_file_and_neither_litters_nor_leaks(tmp_path):
    outputs.put({tmp_path / "Xanthe.pdf": b"about Xanthe"})
    moved = (tmp_path / "Xanthe.pdf").rename(tmp_path / "moved.pdf")
    outputs.require_writable([moved], [])
    assert list(tmp_path.iterdir()) == [moved]
    assert set((settings_folder() / "written.txt").read_text("ascii")) <= set("0123456789abcdef\n")


def test_without_a_record_a_file_is_written_and_then_kept(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("SENSORYKIT_SETTINGS", str(tmp_path / "file" / "settings"))
    outputs.put({tmp_path / "a.pdf": b"ours"})
    with pytest.raises(DataError, match="no record"):
        outputs.require_writable([tmp_path / "a.pdf"], [])


EDITS = {
    "text": lambda notebook: notebook.cells[0].update(source="2 + 2"),
    "tag": lambda notebook: notebook.cells[0].metadata.update(tags=["for-panel"]),
    "caption": lambda notebook: notebook.cells[0].metadata.update(caption="Sums"),
    "title": lambda notebook: notebook.metadata.update(title="Mine"),
    "deletion": lambda notebook: notebook.cells.pop(0),
}


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_a_notebook_that_was_only_run_and_saved_is_unedited(tmp_path, edit):
    path = tmp_path / "report.ipynb"
    notebook = new_notebook(cells=[new_code_cell("1 + 1")], metadata={"title": "Ours"})
    outputs.put({path: notebooks.as_file(notebook)})
    notebook.cells[0].update(execution_count=7, outputs=[new_output("stream", text="2")])
    notebook.cells[0].metadata.update(editable=True, slideshow={"slide_type": ""}, tags=[])
    notebook.cells.append(new_code_cell(""))
    notebook.metadata.update(language_info={"name": "python", "version": "3.13"}, widgets={"a": 1})
    nbformat.write(notebook, path)
    outputs.require_writable([path], [])
    edit(notebook)
    nbformat.write(notebook, path)
    with pytest.raises(DataError, match="left as it is"):
        outputs.require_writable([path], [])


def test_our_copy_of_a_notebook_does_not_vouch_for_the_users_own(tmp_path):
    mine = tmp_path / "mine.ipynb"
    nbformat.write(new_notebook(cells=[new_markdown_cell("A week's work")]), mine)
    outputs.put({tmp_path / "copy.ipynb": notebooks.as_file(notebooks.load(mine))})
    with pytest.raises(DataError, match="left as it is"):
        outputs.require_writable([mine], [])


def test_one_file_that_cannot_be_written_leaves_the_others_as_they_were(tmp_path):
    report, blocked = tmp_path / "report.pdf", tmp_path / "file"
    report.write_bytes(b"old")
    blocked.touch()
    with pytest.raises(DataError, match="Cannot write"):
        outputs.put({report: b"new", blocked / "tables.xlsx": b"new"})
    assert report.read_bytes() == b"old"
    assert sorted(tmp_path.iterdir()) == [blocked, report]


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


def test_a_full_disk_is_told_to_free_space(tmp_path, monkeypatch):
    def write_half(path, content):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(DataError, match="Free some space") as refusal:
        outputs.put({tmp_path / "a.pdf": b"new"})
    assert "close" not in str(refusal.value) and not list(tmp_path.iterdir())


def test_figures_spare_an_edited_one_and_a_clients_join_no_others(tmp_path):
    drawing = "import matplotlib.pyplot as plt; from sensorykit import show\n"
    cells = [
        new_code_cell(drawing + "show.figure(plt.subplots()[1], 'Axes')"),
        new_markdown_cell("For the leader.", metadata={"tags": ["for-panel"]}),
    ]
    nbformat.write(new_notebook(cells=cells), tmp_path / "a.ipynb")
    edited, earlier = tmp_path / "figure-01-axes.svg", tmp_path / "figure-04-each-assessor.svg"
    edited.write_bytes(b"retouched")
    earlier.touch()
    arguments = (tmp_path / "a.ipynb", tmp_path / "a.html")
    with pytest.raises(DataError, match="figure-04-each-assessor"):
        sk.report.write(*arguments, figures=tmp_path, audience="client")
    earlier.unlink()
    with pytest.raises(DataError, match=r"figure-01-axes\.svg was edited"):
        sk.report.write(*arguments, figures=tmp_path)
    assert edited.read_bytes() == b"retouched" and not (tmp_path / "a.html").exists()
