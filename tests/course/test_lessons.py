"""Every lesson, in a fresh kernel, with its solutions and without."""

import re
from itertools import pairwise

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from sensorykit import course, render
from sensorykit.course import checks, copies

LESSONS = [path.name for path in copies.lessons()]
PAPERS = LESSONS[-1]
OFFLINE = """
import pooch
def refuse(*arguments, **options):
    raise OSError("offline")
pooch.HTTPDownloader.__call__ = refuse
"""


def read(name):
    return nbformat.read(copies.NOTEBOOKS / name, as_version=4)


def tagged(notebook, tag):
    return [cell for cell in notebook.cells if tag in cell.metadata.get("tags", [])]


def prose(notebook):
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def shown(notebook):
    """What a reader sees as text."""
    data = [output.get("data", {"text/plain": output.get("text")}) for output in outputs(notebook)]
    pictures = {"image/svg+xml", "image/png"}
    return "\n".join(
        bundle.get("text/html", bundle["text/plain"]) for bundle in data if not pictures & {*bundle}
    )


def marks(cells):
    return [cell.outputs[-1].data["text/plain"] for cell in cells if cell.cell_type == "code"]


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a lesson from a learner's folder, with no cheese file and no way to fetch one."""
    monkeypatch.setenv("SENSORYKIT_DATA", str(tmp_path / "cache"))
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")

    def run(name, *, solutions, cheese_file=None):
        course.write(tmp_path, solutions=solutions)
        notebook = nbformat.read(tmp_path / name, as_version=4)
        if name == PAPERS:
            notebook.cells.insert(0, new_code_cell(OFFLINE))
            (settings,) = [c for c in notebook.cells if c.source.startswith("cheese_file = None")]
            settings.source = settings.source.replace("None", repr(cheese_file))
        done = render.execute(notebook, folder=tmp_path)
        assert not re.search(r"np\.(float|int|True|False)|<Axes|&lt;Axes|Warning:", shown(done))
        assert not re.search(r"\d\.0*[1-9]\d{5}", shown(done))  # six digits or more
        return done

    return run


@pytest.mark.parametrize("name", LESSONS[:-1])
def test_a_lesson_runs_and_its_checks_accept_its_solutions(run, name):
    done = run(name, solutions=True)
    assert set(marks(tagged(done, "solution"))) == {"Correct."}
    widgets = [
        o.data
        for o in outputs(done)
        if "application/vnd.jupyter.widget-view+json" in o.get("data", {})
    ]
    assert len(widgets) == (name[:2] not in ("00", "09"))
    assert all("image/svg+xml" in widget for widget in widgets)


@pytest.mark.parametrize("name", LESSONS[:-1])
def test_a_learners_copy_runs_with_its_exercises_blank(run, name):
    found = marks(tagged(run(name, solutions=False), "exercise"))
    assert len(found) >= 3
    assert all(mark.startswith("Not answered yet.") for mark in found)


def test_the_papers_are_reproduced_from_the_real_file(run, public):
    done = run(PAPERS, solutions=True, cheese_file=str(public / "cheese.csv"))
    assert set(marks(tagged(done, "solution"))) == {"Correct."}
    assert "Großmann, Table 1" in shown(done)
    assert "not reproduced" not in shown(done)


def test_without_the_real_file_the_last_lesson_says_how_to_get_it(run):
    done = run(PAPERS, solutions=False)
    assert "not reproduced in this run" in shown(done)
    assert "/cheese.csv on a computer that is online" in shown(done)
    assert "Linander, Table 3" in shown(done)
    assert not re.search(r"Großmann, (Table|Figure \d)", shown(done))
    assert all(mark.startswith("Not answered yet.") for mark in marks(tagged(done, "exercise")))


def test_there_are_twelve_lessons():
    assert [name[:2] for name in LESSONS] == [f"{n:02d}" for n in range(12)]


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_is_valid_whole_and_stored_without_outputs(name):
    notebook = read(name)
    nbformat.validate(notebook)
    assert not outputs(notebook)
    for part in ("?**", "**You will learn to**", "**Time:**", "## The common mistake", "## Recap"):
        assert part in prose(notebook)
    solutions = [cell for cell in tagged(notebook, "solution") if cell.cell_type == "code"]
    expected = [f'check("{n}", answer)' for n in checks.names() if n.startswith(name[:2])]
    assert [cell.source.splitlines()[-1] for cell in solutions] == expected
    assert len(tagged(notebook, "solution")) == 2 * len(expected) >= 6


@pytest.mark.parametrize("name", LESSONS)
def test_a_quoted_number_is_in_the_text_above_it(name):
    cells = read(name).cells
    quotes = [
        (number, above.source)
        for above, cell in pairwise(cells)
        for number in re.findall(r'quoted\(\s*"([^"]+)"', cell.source)
    ]
    assert quotes
    for number, text in quotes:
        assert re.search(rf"(?<![\d.−]){re.escape(number)}(?!\.?\d)", text)
