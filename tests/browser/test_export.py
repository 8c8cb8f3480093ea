"""JupyterLab's export menu with its default settings, and the web page on a phone and on paper."""

import io

import docx
import numpy as np
import pandas as pd
import pptx
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect

from sensorykit import plots, render, show

pytestmark = pytest.mark.xdist_group("browser")

CHART = """import ipywidgets, pandas
@ipywidgets.interact(cheese=["Brie", "Feta"])
def chart(cheese):
    svg = f'<svg xmlns="http://www.w3.org/2000/svg"><text y="20">Chart of {cheese}</text></svg>'
    display({"image/svg+xml": svg}, raw=True)
    print("Drawn for", cheese)"""


def test_the_menu_exports_what_is_on_screen_and_stops_at_a_failed_cell(lab, text_of):
    def export(kind):
        return lambda: lab.menu("File", "Save and Export Notebook As", f"Panel_{kind}")

    cells = [CHART, "pandas.DataFrame([range(23)])"]
    lab.run("export.ipynb", [new_markdown_cell("# Cheeses"), *map(new_code_cell, cells)])
    expect(lab.page.get_by_text("Drawn for Brie")).to_be_visible()
    name, pdf = lab.download(export("pdf"))
    assert name == "export.pdf" and "Chart of Brie" in text_of(pdf)
    assert "pandas left out part of this table" in text_of(pdf)

    # The notebook is now saved, and this choice does not make JupyterLab save it again.
    lab.page.get_by_label("cheese", exact=True).select_option("Feta")
    expect(lab.page.get_by_text("Drawn for Feta")).to_be_visible()
    page = lab.download(export("html"))[1].decode()
    assert "cheese = Feta" in page and "Drawn for Feta" in page and "Brie" not in page
    word = docx.Document(io.BytesIO(lab.download(export("docx"))[1]))
    assert "Drawn for Feta" in word.element.xml and len(word.inline_shapes) == 1
    deck = pptx.Presentation(io.BytesIO(lab.download(export("pptx"))[1]))
    assert deck.slides[0].shapes.title.text == "Cheeses"

    lab.page.locator(".jp-CodeCell .cm-content").last.fill("open('absent.csv')")
    lab.page.keyboard.press("Control+Enter")
    expect(lab.page.get_by_text("Traceback")).to_be_visible()
    with lab.page.context.expect_page() as opened:
        export("pdf")()
    expect(opened.value.locator("body")).to_contain_text("Nothing was exported. Mend cell 3")
    opened.value.close()


def test_the_menu_prints_a_filter_and_says_what_it_leaves_out(lab):
    code = """from ipywidgets import HTML, IntRangeSlider, Tab, interact, interact_manual
interact(lambda age: print("Mean for", age), age=IntRangeSlider(value=(20, 40)))
interact_manual(lambda n: print("Counted", n), n=(0, 8))
display(Tab([HTML("First"), HTML("Second")], titles=["Shown", "Closed"]))"""
    lab.run("filters.ipynb", [new_markdown_cell(r"$\nonsense$"), new_code_cell(code)])
    lab.page.get_by_role("button", name="Run Interact").click()
    expect(lab.page.get_by_text("Counted 4")).to_be_visible()
    page = lab.download(lambda: lab.menu("File", "Save and Export Notebook As", "Panel_html"))
    text = page[1].decode()
    assert "age = 20 to 40" in text and "not printed: Closed" in text
    assert "Counted 4" in text and "n = 4" not in text and "could not be drawn" in text


def test_row_labels_of_20_letters_stay_in_view_on_a_phone(lab, tmp_path, monkeypatch):
    names = pd.Index([letter * 20 for letter in "Wmi"], name="product")
    frame = pd.DataFrame(1000.25 + np.arange(24).reshape(3, 8), names)
    outputs = []
    monkeypatch.setattr(show, "_display", lambda data, **_: outputs.append(data))
    show.table(frame)
    show.figure(plots.heat_map(frame, frame.astype(str)))
    cell = new_code_cell(outputs=[new_output("display_data", data) for data in outputs])
    page = lab.page.context.new_page()
    page.set_viewport_size({"width": 390, "height": 800})
    page.set_content(render.to_html(new_notebook(cells=[cell]), folder=tmp_path))

    for box in page.locator(".scroll").all():
        assert box.evaluate("box => box.scrollLeft") == 0
        whole = box.bounding_box()
        labels, rest = whole | {"width": 110}, whole | {"x": 250, "width": 100}
        before = [page.screenshot(clip=part) for part in (labels, rest)]
        box.evaluate("box => box.scrollTo(5000, 0)")
        assert page.screenshot(clip=labels) == before[0] and page.screenshot(clip=rest) != before[1]
    page.close()


def test_a_browser_without_our_typeface_cuts_no_label_of_a_figure(lab):
    ax = plots.style.styled(plots.style.axes)(None)
    ax.set_yticks([0], ["A test product with a long name"])
    page = lab.page.context.new_page()
    page.set_content(show.as_svg(ax.figure))
    assert page.get_by_text("A test product").bounding_box()["x"] >= 7  # the page's margin is 8
    page.close()


def test_the_page_on_a_phone_and_on_paper(lab, tmp_path, text_of):
    values = -1000.25 - np.arange(24).reshape(2, 12)
    svg = '<svg width="468pt" height="50pt"><text y="20" font-size="8">Salt</text></svg>'
    forms = {"text/html": pd.DataFrame(values, ["Brie", "Feta"]).to_html()}, {"image/svg+xml": svg}
    cell = new_code_cell(outputs=[new_output("display_data", form) for form in forms])
    notebook = new_notebook(cells=[new_markdown_cell("## A\n## B\n## C"), cell])
    page = lab.page.context.new_page()
    page.set_viewport_size({"width": 360, "height": 640})
    page.set_content(render.to_html(notebook, folder=tmp_path))
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("figure img").bounding_box()["width"] / 468 * 8 >= 9  # pixels of text
    expect(page.locator(".to-contents")).to_be_in_viewport()

    table = page.locator(".wide").first
    cue = "wide => parseFloat(getComputedStyle(wide, '::before').height)"
    assert table.evaluate(cue) > 10
    for distance in (37, 120, 5000):  # wherever it is let go, no number lies half under the labels
        table.locator(".scroll").evaluate("(box, x) => box.scrollTo(x, 0)", distance)
        label, *numbers = (
            cell.bounding_box() for cell in table.locator("tbody tr:first-child > *").all()
        )
        assert min(abs(box["x"] - label["x"] - label["width"]) for box in numbers) < 1.5

    page.emulate_media(media="print")  # a scrolled table must not keep its labels over the numbers
    expect(table.locator("tbody th").first).to_have_css("position", "static")
    printed = text_of(page.pdf(prefer_css_page_size=True))
    assert all(f"{value:.2f}" in printed for value in values.flat) and "Scroll" not in printed
    page.emulate_media(media="screen")
    page.set_viewport_size({"width": 1200, "height": 640})
    assert table.evaluate(cue) == 0
    page.close()
