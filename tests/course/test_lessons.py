"""Every lesson runs, says what its results show, and leads on to the others."""

import ast
import re
import shutil
from html import unescape
from itertools import pairwise

import nbformat
import pytest
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell

import sensorykit as sk
from sensorykit import course
from sensorykit.common.folders import DATA
from sensorykit.course import checks, lessons, slides

pytestmark = pytest.mark.xdist_group("lessons")

LESSONS = [path.name for path in lessons.lessons()]
QUIZZES = [path.name for path in lessons.quizzes()]
PAPERS = "11_the_papers_reproduced.ipynb"


@pytest.fixture(scope="module")
def learners_copy(tmp_path_factory):
    return course.write(tmp_path_factory.mktemp("course")).folder


def read(name):
    text = (lessons.NOTEBOOKS / name).read_text(encoding="utf-8")
    return nbformat.v4.reads(text)  # which, unlike nbformat.read, leaves validating to one test


def tagged(notebook, tag):
    return [cell for cell in notebook.cells if tag in cell.metadata.get("tags", [])]


def code(cells):
    return [cell for cell in cells if cell.cell_type == "code"]


def prose(notebook):
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


def marks(notebook):
    last = [cell.outputs for cell in code(tagged(notebook, "solution"))]
    results = [o for outputs in last for o in outputs if o.output_type == "execute_result"]
    return {o.data["text/plain"].split(".")[0] for o in results} - {"Check this one yourself"}


@pytest.mark.parametrize("name", [name for name in LESSONS + QUIZZES if name != PAPERS])
def test_a_lesson_runs_and_its_checks_accept_its_solutions(run, name):
    notebook = read(name)
    run(notebook.cells, reports=name.startswith("09"))
    assert marks(notebook) == {"Correct"}


@pytest.mark.parametrize(
    ("file", "options", "finding"),
    [
        ("simulated_cheese.csv", {}, "&lt; 0.001"),
        ("skin_cream.toml", {}, "Silky"),
        ("hunter_triangle.toml", {}, "1.63"),  # Brockhoff (2003)
        ("lemonades.csv", {"jar": ["Sweet", "Sour", "Fizzy"]}, "Classic"),
        ("lemonade_ranks.csv", {"kind": "ranking", "rank_one": "most"}, "Light"),
        ("pairs.csv", {"kind": "pairs", "pair": ["Winner", "Loser"]}, "Rye"),
    ],
)
def test_my_study_gives_the_reports_answer_for_any_kind(run, tmp_path, file, options, finding):
    shutil.copytree(DATA, tmp_path, dirs_exist_ok=True)
    pairs = ["Rye,Oat", "Rye,Spelt", "Oat,Spelt", "Spelt,Oat"]
    rows = [f"{person},{pair}" for person in range(8) for pair in pairs[: 3 + person % 2]]
    (tmp_path / "pairs.csv").write_text("\n".join(["Assessor,Winner,Loser", *rows]), "utf-8")
    cells = my_study(file, options)
    asked = new_code_cell("print(sk.report.write.call_args.args[1], sk.report.write.call_args[1])")
    shown = unescape(run([*cells, asked]))
    stem = file.partition(".")[0]
    assert unescape(finding) in shown
    assert sk.report.answer_of(sk.read(tmp_path / file, **options)).headline in shown
    assert f"{stem}_report.pdf {{'title': '{stem}', 'conclusions': []," in shown


def my_study(file, options=None):
    reading = f"sk.read(file, **{options or {}})"
    return [
        new_code_cell(cell.source.replace("soups.csv", file).replace("sk.read(file)", reading))
        for cell in code(read(lessons.OWN_STUDY).cells)
    ]


@pytest.mark.parametrize("is_read_tried", [True, False])
def test_my_study_never_prints_an_earlier_study_under_a_new_name(run, tmp_path, is_read_tried):
    course.write(tmp_path)
    earlier = my_study("soups.csv")[:-1]
    name, _, reading, *_, results, _, printing = my_study("yoghurt.csv")  # which has a question
    for cell in (reading, results):
        cell.metadata["tags"] = ["raises-exception"]
    with pytest.raises(CellExecutionError, match="DataError"):
        run([*earlier, name, *[reading] * is_read_tried, results, printing], reports=True)
    assert "No study has been read" in results.outputs[0].evalue
    assert not list(tmp_path.glob("*.pdf"))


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


@pytest.mark.parametrize("name", LESSONS + QUIZZES)
def test_only_blanks_follow_a_learners_first_blank(name, learners_copy):
    """So their copy runs if the lesson does, since no cell can need a solution."""
    learners = nbformat.read(learners_copy / name, as_version=4)
    cells, blanks = code(learners.cells), tagged(learners, "exercise")
    assert cells[-len(blanks) :] == blanks
    for blank in blanks:
        starter, _, last = blank.source.rpartition("\n")
        names = {"check": course.check}
        exec(starter, names)
        assert eval(last, names).outcome == "blank"
    for claims in tagged(read(name), "claims"):  # these are left out, so they may set no name
        assert not re.search(r"^\w[\w, ]* = |:=", claims.source, re.M)


def test_every_link_leads_to_a_file_of_the_learners_and_every_notebook_has_one(learners_copy):
    notebooks = {
        path.relative_to(learners_copy).as_posix(): nbformat.read(path, 4)
        for path in learners_copy.rglob("*.ipynb")
    }
    links = {name: re.findall(r"\]\(([^)#]+)", prose(nb)) for name, nb in notebooks.items()}
    assert {target for targets in links.values() for target in targets} == set(notebooks)
    assert set(links[LESSONS[0]]) == set(notebooks) - {LESSONS[0]}
    assert all(LESSONS[0] in links[name] for name in LESSONS[1:] + QUIZZES)


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_is_valid_whole_and_stored_without_outputs(name):
    notebook = read(name)
    nbformat.validate(notebook)
    assert not any(cell.outputs for cell in code(notebook.cells))
    for part in ("?**", "**You will learn to**", "**Time:**", "## The common mistake", "## Recap"):
        assert part in prose(notebook)
    assert "terminal" not in prose(notebook).lower()
    solutions = code(tagged(notebook, "solution"))
    assert len(tagged(notebook, "solution")) == 2 * len(solutions) >= 6
    (references,) = [cell.source for cell in notebook.cells if "## Further reading" in cell.source]
    assert len(re.findall(r"^- .*\(\d{4}\)", references, re.M)) in (2, 3)
    deck = "\n".join(cell.source for cell in tagged(notebook, "slide"))
    assert deck.startswith("# ") and "## The common mistake" in deck and "## Recap" in deck


@pytest.mark.parametrize("name", LESSONS)
def test_a_deck_needs_no_name_from_a_cell_that_is_not_run_for_it(name):
    def names(cells, context):
        nodes = [node for cell in code(cells) for node in ast.walk(ast.parse(cell.source))]
        arguments = {n.arg for n in nodes if isinstance(n, ast.arg)}
        used = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, context)}
        return used - arguments

    notebook = read(name)
    needed = slides._needed_for_slides(notebook)["cells"]
    unset = names(needed, ast.Load) - names(needed, ast.Store)
    assert not unset & names(tagged(notebook, "no-slide"), ast.Store)


def test_every_exercise_is_asked_once():
    solutions = [
        cell for name in LESSONS + QUIZZES for cell in code(tagged(read(name), "solution"))
    ]
    asked = [re.search(r'\ncheck\("(.+)", \w+\)$', cell.source)[1] for cell in solutions]
    assert sorted(asked) == sorted(checks.names())


@pytest.mark.parametrize("number", ["02", "03", "04", "05", "05b", "06", "07", "08", "12"])
def test_the_learner_writes_a_function(number):
    (name,) = [name for name in LESSONS if name.startswith(f"{number}_")]
    assert any(cell.source.startswith("def ") for cell in tagged(read(name), "solution"))


def test_a_widgets_cell_runs_by_itself_in_a_reopened_lesson():
    cells = [cell for name in LESSONS for cell in code(read(name).cells)]
    widgets = [cell.source for cell in cells if "sk.widgets." in cell.source]
    assert len(widgets) == 9
    assert all(source.startswith("import sensorykit as sk") for source in widgets)


@pytest.mark.parametrize("name", LESSONS + QUIZZES)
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
