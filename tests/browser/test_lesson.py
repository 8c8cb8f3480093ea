"""A lesson that is saved, and opened again the next day."""

import pytest
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from sensorykit.course import lessons

pytestmark = pytest.mark.xdist_group("browser")

# What is seen of the place where the controls were: its own text's size, and any text after it.
SEEN = "e => [getComputedStyle(e).fontSize, getComputedStyle(e, '::after').content]"


def test_a_reopened_widget_says_how_to_get_its_controls_back(lab):
    cells = lessons.load(lessons.NOTEBOOKS / "02_dprime.ipynb")["cells"]
    (source,) = [text for cell in cells if "sk.widgets" in (text := "".join(cell["source"]))]
    lab.run("reopened.ipynb", [new_code_cell(source)])
    page, slider = lab.page, lab.page.locator(".noUi-base")
    expect(slider).to_be_visible()
    with page.expect_response(
        lambda response: response.request.method == "PUT" and "contents" in response.url
    ):
        lab.menu("File", "Save Notebook")
    with page.expect_response(lambda response: response.request.method == "DELETE"):
        lab.menu("Kernel", "Shut Down Kernel")
    page.reload()

    place = page.locator(".jp-OutputArea-output", has_text="model not found")
    expect(place).to_be_attached()
    size, advice = place.evaluate(SEEN)
    assert size == "0px" and "Run All Cells" in advice
    expect(page.locator(".jp-OutputArea img")).to_be_visible()

    page.locator(".jp-CodeCell .cm-content").first.click()
    page.keyboard.press("Shift+Enter")
    expect(slider).to_be_visible()
    expect(place).not_to_be_attached()
