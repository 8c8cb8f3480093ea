from runpy import run_path

import nbformat
import pytest
from pptx import Presentation
from typer.testing import CliRunner

import sensorykit as sk
from sensorykit.cli import app
from sensorykit.common.folders import DATA
from sensorykit.course import copies, lessons, write, write_slides

LESSON = "02_dprime.ipynb"
LESSONS = len(lessons.lessons()) + len(lessons.quizzes())


def text(path):
    return path.read_text(encoding="utf-8")


def test_a_learner_gets_every_lesson_and_the_practice_file_but_no_solution(tmp_path):
    folder = tmp_path / "Käse kurs" / "day 1"
    result = CliRunner().invoke(app, ["course", str(folder)])
    assert result.exit_code == 0
    assert "without solutions" in result.output
    assert "[02](02_dprime.ipynb)" in text(folder / "glossary.ipynb")
    assert len(sk.read(folder / "yoghurt.csv", missing=99).products) == 5
    for path in (folder / lesson.name for lesson in lessons.lessons() + lessons.quizzes()):
        notebook = nbformat.read(path, as_version=4)
        nbformat.validate(notebook)
        assert "**Solution" not in text(path)
        assert "quoted(" not in text(path)
        lines = [line for cell in notebook.cells for line in cell.source.splitlines()]
        assert {line for line in lines if line.startswith("answer =")} == {"answer = ..."}


def test_solutions_are_kept_on_request(tmp_path):
    assert CliRunner().invoke(app, ["course", str(tmp_path), "--solutions"]).exit_code == 0
    for lesson in lessons.lessons():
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


@pytest.mark.parametrize("recipes", ["make_practice_files.py", "make_quiz_files.py"])
def test_the_practice_files_are_what_their_recipes_make(recipes):
    for name, made in run_path(str(DATA / recipes))["make"]().items():
        assert text(sk.course.practice_file(name)) == made


def test_the_recipes_are_copied_into_a_folder_of_their_own(tmp_path, monkeypatch):
    recipe = tmp_path / "shelf_life.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1")]), recipe)
    monkeypatch.setattr(lessons, "recipes", lambda: [recipe])
    assert "recipes/shelf_life.ipynb" in write(tmp_path / "course").written
    assert nbformat.read(tmp_path / "course/recipes/shelf_life.ipynb", 4).cells[0].source == "1"


def test_a_deck_has_the_tagged_cells_of_its_lesson_and_no_exercise(tmp_path):
    (deck,) = write_slides(tmp_path / "slides", lessons=["02"])
    assert [path.name for path in deck.parent.iterdir()] == ["02_dprime.pptx"]
    titles = [slide.shapes.title.text for slide in Presentation(deck).slides]
    assert "d-prime" in titles[0] and titles[-1] == "Recap" and len(titles) <= 10
    assert "The Thurstonian model" in titles and "Writing a function" not in titles
    with pytest.raises(sk.DataError, match="no lesson '2b'"):
        write_slides(tmp_path, lessons=["2b"])
