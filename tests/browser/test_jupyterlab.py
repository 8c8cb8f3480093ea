"""The widgets, the explorer and the export menu in real JupyterLab.

Each test leaves a screenshot in its temporary folder.
"""

import io
import re

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect
from pypdf import PdfReader

import sensorykit as sk

pytestmark = pytest.mark.xdist_group("browser")

PEOPLE = ["Xanthe", "Yusra", "Zoltan", "Wilhelmina", "Vikram", "Ulrike"]
MARKUP = "<b>A&B</b> $x_1^$"


@pytest.fixture(scope="module")
def notebook(lab):
    cells = [
        new_markdown_cell("# Tasting notes"),
        new_code_cell("import sensorykit as sk\nsk.widgets.dprime()"),
        new_code_cell("sk.explore()"),
    ]
    lab.run("tasting.ipynb", cells)
    return lab.page.locator(".jp-CodeCell .jp-OutputArea")


@pytest.fixture
def page(lab, notebook, tmp_path):
    yield lab.page
    lab.page.screenshot(path=tmp_path / "screen.png")
    local = (lab.address, f"blob:{lab.address}", "data:")
    assert [url for url in lab.requests if not url.startswith(local)] == []


def text_of(pdf):
    return " ".join(" ".join(p.extract_text() for p in PdfReader(io.BytesIO(pdf)).pages).split())


def upload(page, name, content):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload a file").click()
    chooser.value.set_files({"name": name, "mimeType": "text/csv", "buffer": content})


def changes(picture, action):
    """Do `action`, and wait until the browser has drawn another picture."""
    before = picture.get_attribute("src")
    action()
    expect(picture).not_to_have_attribute("src", before)
    expect(picture).to_have_js_property("naturalWidth", 975)


def test_a_lesson_widget_follows_its_slider(page, notebook):
    demo = notebook.nth(0)
    expect(demo).to_contain_text("76.0% of the time")  # Φ(1 / √2)
    track = demo.locator(".noUi-base")
    box = track.bounding_box()
    three_quarters = {"x": 0.75 * box["width"], "y": box["height"] / 2}
    changes(demo.locator("img"), lambda: track.click(position=three_quarters))
    expect(demo).to_contain_text("At d′ = 2.0")
    expect(demo).to_contain_text("92.1% of the time")  # Φ(2 / √2)


def test_the_explorer_shows_what_is_wrong_with_a_file(page, notebook):
    upload(page, "nothing.csv", b"Assessor,Product,Sweet\n")
    expect(notebook.nth(1)).to_contain_text("nothing.csv: There are column names, and no rows")
    expect(notebook.nth(1).get_by_label("Attribute", exact=True)).to_be_hidden()


def test_the_explorer_from_upload_to_download(lab, page, notebook):
    app, effects = notebook.nth(1), {"Sweet": [0, 3, 6], MARKUP: [0, 0, 0]}
    frame = sk.simulate.profile(6, 3, attributes=list(effects), effects=effects).to_frame()
    frame["assessor"] = [PEOPLE[int(number) - 1] for number in frame["assessor"]]
    frame.insert(2, "Batch", frame["product"].map({"P1": "Mild", "P2": "Ripe", "P3": "Aged"}))
    upload(page, "morning panel.csv", frame.to_csv(index=False).encode())
    expect(app).to_contain_text("6 assessors, 3 products, 2 replicates, 2 attributes")
    expect(app).to_contain_text("Sweet separates the products")

    picture = app.locator("img:visible")
    changes(picture, lambda: app.locator(".sk-product select").select_option(label="Batch"))
    app.get_by_role("button", name="These are right").click()
    expect(app.locator(".sk-product select")).to_be_hidden()
    changes(picture, lambda: app.get_by_label("Attribute", exact=True).select_option(index=1))
    expect(app).to_contain_text(f"{MARKUP} is not shown to separate the products")

    app.get_by_role("tab", name="Report").click()
    app.get_by_role("button", name="Make the report").click()
    name, pdf = lab.download(app.get_by_role("link", name=re.compile("^Download")).click)
    words = text_of(pdf)
    assert name == "morning-panel-report.pdf"
    assert "Ripe" in words and MARKUP in words
    assert not any(person in words for person in PEOPLE)
    expect(app).to_contain_text("= Xanthe")
    expect(app.locator("[data-mime-type$=stderr]")).to_have_count(0)  # no spent progress bar
    assert [path.name for path in lab.notebooks.glob("[!.]*")] == ["tasting.ipynb"]
    assert list(lab.temporary.rglob("report*")) + list(lab.temporary.rglob("study")) == []


@pytest.mark.parametrize("kind", ["PDF", "HTML"])
def test_the_export_menu(lab, page, kind):
    entries = "File", "Save and Export Notebook As", f"Panel_{kind.lower()}"
    name, content = lab.download(lambda: lab.menu(*entries))
    assert name == f"tasting.{kind.lower()}"
    if kind == "PDF":
        words = text_of(content)
        assert "76.0% of the time" in words  # the widget, as a picture
    else:
        words = content.decode()
        assert "<script" not in words and ("<svg" in words or "data:image/svg" in words)
    assert "Tasting notes" in words
    assert not any(person in words for person in PEOPLE)
