"""Every lesson runs, says what its results show, and leads on to the others."""

import re
import shutil
from itertools import pairwise

import nbformat
import pytest
from nbformat.v4 import new_code_cell

import sensorykit as sk
from sensorykit import course
from sensorykit.common.folders import DATA
from sensorykit.course import checks, copies

pytestmark = pytest.mark.xdist_group("lessons")

LESSONS = [path.name for path in copies.lessons()]
PAPERS = "11_the_papers_reproduced.ipynb"


@pytest.fixture(scope="module")
def learners_copy(tmp_path_factory):
    return course.write(tmp_path_factory.mktemp("course")).folder


def read(name):
    text = (copies.NOTEBOOKS / name).read_text(encoding="utf-8")
    return nbformat.v4.reads(text)  # which, unlike nbformat.read, leaves validating to one test


def tagged(notebook, tag):
    return [cell for cell in notebook.cells if tag in cell.metadata.get("tags", [])]


def code(cells):
    return [cell for cell in cells if cell.cell_type == "code"]


def prose(notebook):
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


def marks(notebook):
    last = [cell.outputs for cell in code(tagged(notebook, "solution"))]
    found = [o.data["text/plain"] for own in last for o in own if o.output_type == "execute_result"]
    return {mark.split(".")[0] for mark in found}


@pytest.mark.parametrize("name", [name for name in LESSONS if name != PAPERS])
def test_a_lesson_runs_and_its_checks_accept_its_solutions(run, name):
    notebook = read(name)
    run(notebook.cells, reports=name.startswith("09"))
    assert marks(notebook) == {"Correct"}


@pytest.mark.parametrize(
    ("file", "finding"),
    [
        ("simulated_cheese.csv", "&lt; 0.001"),
        ("skin_cream.toml", "no clear difference"),
        ("hunter_triangle.toml", "1.63"),  # Brockhoff (2003)
    ],
)
def test_my_study_takes_any_kind_of_study_by_its_name_alone(run, tmp_path, file, finding):
    shutil.copytree(DATA, tmp_path, dirs_exist_ok=True)
    cells = code(read(copies.OWN_STUDY).cells)
    cells[0].source = f"file = {file!r}"
    asked = new_code_cell("print(sk.report.write.call_args.args[1], sk.report.write.call_args[1])")
    shown = run([*cells, asked])
    stem = file.partition(".")[0]
    assert finding in shown
    assert f"{stem}_report.pdf {{'title': '{stem}', 'conclusions': []," in shown


def test_the_description_in_lesson_09_is_read_as_printed(tmp_path):
    course.write(tmp_path)
    (text,) = re.findall(r"```toml\n(.*?)```", prose(read("09_your_own_data.ipynb")), re.S)
    (tmp_path / "yoghurt.toml").write_text(text, encoding="utf-8")
    study = sk.read(tmp_path / "yoghurt.toml")
    assert (len(study.assessors), study.control) == (9, "Current")


def test_the_papers_are_reproduced_from_the_real_file(run, public):
    notebook = read(PAPERS)
    (settings,) = [cell for cell in notebook.cells if cell.source.startswith("cheese_file = None")]
    settings.source = settings.source.replace("None", repr(str(public / "cheese.csv")))
    shown = run(notebook.cells)
    assert marks(notebook) == {"Correct"}
    assert "Großmann, Table 1" in shown
    assert "not reproduced" not in shown


def test_without_the_real_file_that_lesson_says_how_to_get_it(run):
    cells = code(read(PAPERS).cells)
    shown = run([cells[0], *(cell for cell in cells if "cheese" in cell.source)])
    assert "not reproduced in this run" in shown
    assert "/cheese.csv on a computer that is online" in shown
    assert not re.search(r"Großmann, (Table|Figure)", shown)


@pytest.mark.parametrize("name", LESSONS)
def test_only_blanks_follow_a_learners_first_blank(name, learners_copy):
    """So their copy runs if the lesson does, since no cell can need a solution."""
    learners = nbformat.read(learners_copy / name, as_version=4)
    cells, blanks = code(learners.cells), tagged(learners, "exercise")
    assert cells[-len(blanks) :] == blanks
    for blank in blanks:
        *_, starter, last = blank.source.splitlines()
        assert starter == "answer = ..."
        assert eval(last, {"check": course.check, "answer": ...}).outcome == "blank"
    for claims in tagged(read(name), "claims"):  # these are left out, so they may set no name
        assert not re.search(r"^\w[\w, ]* = |:=", claims.source, re.M)


def test_every_link_leads_to_a_file_of_the_learners_and_every_notebook_has_one(learners_copy):
    notebooks = {path.name: nbformat.read(path, 4) for path in learners_copy.glob("*.ipynb")}
    links = {name: re.findall(r"\]\(([^)#]+)", prose(own)) for name, own in notebooks.items()}
    assert {target for own in links.values() for target in own} == set(notebooks)
    assert set(links[LESSONS[0]]) == set(notebooks) - {LESSONS[0]}
    assert all(LESSONS[0] in links[name] for name in LESSONS[1:])


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_is_valid_whole_and_stored_without_outputs(name):
    notebook = read(name)
    nbformat.validate(notebook)
    assert not any(cell.outputs for cell in code(notebook.cells))
    for part in ("?**", "**You will learn to**", "**Time:**", "## The common mistake", "## Recap"):
        assert part in prose(notebook)
    assert "terminal" not in prose(notebook).lower()
    solutions = code(tagged(notebook, "solution"))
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
