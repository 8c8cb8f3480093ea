from runpy import run_path

import nbformat
import pytest
from typer.testing import CliRunner

import sensorykit as sk
from sensorykit.cli import app
from sensorykit.common.folders import DATA
from sensorykit.course import copies, write

LESSON = "02_dprime.ipynb"
LESSONS = len(copies.lessons())


def text(path):
    return path.read_text(encoding="utf-8")


def test_a_learner_gets_every_lesson_and_the_practice_file_but_no_solution(tmp_path):
    folder = tmp_path / "Käse kurs" / "day 1"
    result = CliRunner().invoke(app, ["course", str(folder)])
    assert result.exit_code == 0
    assert "without solutions" in result.output
    assert "[02](02_dprime.ipynb)" in text(folder / "glossary.ipynb")
    assert len(sk.read(folder / "yoghurt.csv", missing=99).products) == 5
    for path in (folder / lesson.name for lesson in copies.lessons()):
        notebook = nbformat.read(path, as_version=4)
        nbformat.validate(notebook)
        assert "**Solution" not in text(path)
        assert "quoted(" not in text(path)
        lines = [line for cell in notebook.cells for line in cell.source.splitlines()]
        assert {line for line in lines if line.startswith("answer =")} == {"answer = ..."}


def test_solutions_are_kept_on_request(tmp_path):
    assert CliRunner().invoke(app, ["course", str(tmp_path), "--solutions"]).exit_code == 0
    for lesson in copies.lessons():
        cells = nbformat.read(lesson, 4).cells
        wanted = [cell for cell in cells if "claims" not in cell.metadata.get("tags", [])]
        assert nbformat.read(tmp_path / lesson.name, 4).cells == wanted


def test_a_second_run_only_restores_what_is_missing(tmp_path):
    first = write(tmp_path)
    (tmp_path / LESSON).unlink()
    again = write(tmp_path)
    assert (again.written, again.kept) == ((LESSON,), ())
    assert {LESSON, *again.current} == set(first.written)


def test_untouched_lessons_change_form_both_ways(tmp_path):
    write(tmp_path)
    assert len(write(tmp_path, solutions=True).written) == LESSONS
    assert "**Solution" in text(tmp_path / LESSON)
    assert len(write(tmp_path).written) == LESSONS
    assert "**Solution" not in text(tmp_path / LESSON)


@pytest.mark.parametrize("solutions", [False, True])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("answer = ...", "answer = 0.86"),
        ('"execution_count": null', '"execution_count": 1'),
        ("{", "no longer a notebook"),
    ],
    ids=["answered", "run and saved", "broken"],
)
def test_a_changed_lesson_is_never_overwritten(tmp_path, solutions, old, new):
    write(tmp_path)
    theirs = text(tmp_path / LESSON).replace(old, new, 1).encode()
    (tmp_path / LESSON).write_bytes(theirs)
    done = write(tmp_path, solutions=solutions)
    assert (tmp_path / LESSON).read_bytes() == theirs
    assert f"Kept as you left them: {LESSON}." in str(done)
    assert (tmp_path / "02_dprime_solutions.ipynb").exists() == solutions
    assert ("Their solutions are in 02_dprime_solutions.ipynb" in str(done)) == solutions


def test_whatever_else_is_in_the_way_is_kept(tmp_path):
    (tmp_path / LESSON).mkdir()
    for name in ("yoghurt.csv", "02_dprime_solutions.ipynb"):
        (tmp_path / name).write_bytes(b"mine")
    assert len(write(tmp_path, solutions=True).kept) == 3
    assert text(tmp_path / "yoghurt.csv") == text(tmp_path / "02_dprime_solutions.ipynb") == "mine"


def test_a_file_is_refused_as_the_folder(tmp_path):
    (tmp_path / "notes").touch()
    with pytest.raises(sk.DataError, match="is a file"):
        write(tmp_path / "notes")
    with pytest.raises(sk.DataError, match="Cannot make the folder"):
        write(tmp_path / "notes" / "course")


def test_the_originals_are_never_stripped(tmp_path, monkeypatch):
    write(tmp_path, solutions=True)
    monkeypatch.setattr(copies, "NOTEBOOKS", tmp_path)
    with pytest.raises(sk.DataError, match="originals"):
        write(tmp_path)
    assert "**Solution" in text(tmp_path / LESSON)


def test_the_practice_files_are_what_their_recipes_make():
    for name, made in run_path(str(DATA / "make_practice_files.py"))["make"]().items():
        assert text(sk.course.practice_file(name)) == made
