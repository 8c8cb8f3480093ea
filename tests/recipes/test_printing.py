import nbformat
import pytest
from pypdf import PdfReader

import sensorykit as sk
from sensorykit.course import lessons


@pytest.fixture(scope="module")
def recipes(tmp_path_factory):
    return sk.course.write(tmp_path_factory.mktemp("course")).folder / "recipes"


@pytest.mark.parametrize("name", [path.name for path in lessons.recipes()])
def test_a_learner_gets_each_recipe_beside_the_files_that_its_first_cell_names(recipes, name):
    notebook = nbformat.read(recipes / name, as_version=4)
    nbformat.validate(notebook)
    choices = {}
    exec(next(cell.source for cell in notebook.cells if cell.cell_type == "code"), choices)
    files = [value for key, value in choices.items() if key.endswith("file")]
    assert files and all((recipes / file).is_file() for file in files)


def test_a_recipe_prints_its_answer_first_and_no_instructions(recipes):
    sk.report.write(recipes / "shelf_life.ipynb", "report.pdf")
    pages = [page.extract_text() for page in PdfReader("report.pdf").pages]
    assert pages[0].index("The estimated shelf life") < pages[0].index("Table 1")
    assert "These data are simulated." in pages[0] and "Figure 1" in pages[0]
    assert not any("Run All Cells" in page or "import" in page for page in pages)
