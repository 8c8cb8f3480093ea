"""The widgets, the explorer and the export menu in real JupyterLab.

Each test leaves a screenshot in its temporary folder.
"""

import io
import re

import docx
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect

import sensorykit as sk
from sensorykit.description import stored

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


def upload(page, name, content):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload a file").click()
    chooser.value.set_files({"name": name, "mimeType": "text/csv", "buffer": content})


def changes(picture, action):
    """Do `action`, and wait until the browser has drawn another picture."""
    before = picture.get_attribute("src")
    action()
    expect(picture).not_to_have_attribute("src", before)
    expect(picture).not_to_have_js_property("naturalWidth", 0)


def test_a_lesson_widget_follows_its_slider(page, notebook):
    demo = notebook.nth(0)
    expect(demo).to_contain_text("76.0% of the time")  # Φ(1 / √2)
    track = demo.locator(".noUi-base")
    box = track.bounding_box()
    three_quarters = {"x": 0.75 * box["width"], "y": box["height"] / 2}
    changes(demo.locator("img"), lambda: track.click(position=three_quarters))
    expect(demo).to_contain_text("At d′ = 2.0")
    expect(demo).to_contain_text("92.1% of the time")  # Φ(2 / √2)


def named(study):
    frame = study.to_frame().round(2)
    return frame.assign(assessor=[PEOPLE[int(number) - 1] for number in frame["assessor"]])


def test_the_explorer_from_upload_to_download(lab, page, notebook):
    app, effects = notebook.nth(1), {"Sweet": [0, 3, 6], MARKUP: [0, 0, 0]}
    frame = named(sk.simulate.profile(6, 3, attributes=list(effects), effects=effects, mean=9))
    frame.insert(2, "Sample", frame["product"] + "_" + frame["replicate"])
    upload(page, "morning panel.csv", frame.to_csv(index=False).encode())
    app.get_by_role("button", name="3 products × 2 replicates").click()
    expect(app).to_contain_text("The products differ in Sweet")

    picture, attribute = app.locator("img:visible"), app.get_by_label("Attribute", exact=True)
    changes(picture, lambda: attribute.select_option(index=1))
    expect(app.locator(".widget-tab table").first).to_contain_text(MARKUP)
    attribute.press("m")  # which JupyterLab would take as "make this cell Markdown"
    app.get_by_text("Control, exclusions and names").click()
    for _ in range(2):  # past Ulrike, to Vikram
        app.get_by_label("Leave out assessors").press("ArrowDown")
    app.locator(".sk-exclude-assessors").get_by_role("button", name="Add").click()
    expect(app).to_contain_text("5 assessors (assessor)")
    expect(app.get_by_label("Vikram", exact=True)).to_be_visible()
    app.get_by_label("P2", exact=True).fill("Ripe")
    changes(picture, lambda: app.get_by_label("P2", exact=True).press("Enter"))
    app.get_by_label("Control", exact=True).select_option(label="P1")
    expect(app).to_contain_text("differs from P1")

    upload(page, "large.csv", bytes(11_700_000))
    expect(app).to_contain_text("That is over 10 MB")
    expect(app.get_by_label("P2", exact=True)).to_have_value("Ripe")

    app.get_by_role("tab", name="Report").click()
    app.get_by_text("More options").last.click()
    app.get_by_label("Alpha").fill("one")
    app.get_by_label("Alpha").press("Enter")
    expect(app).to_contain_text("Alpha takes a number")
    expect(app.get_by_label("Alpha")).to_have_value("")
    app.get_by_label("Title", exact=True).fill("Spring")
    app.get_by_label("Format").select_option(label="Word")
    app.get_by_label("Audience").select_option(index=2)
    app.get_by_label("Conclusions").fill("Xanthe liked it.")
    app.get_by_role("button", name="Make the report").click()
    expect(app).to_contain_text("'Xanthe' in the conclusions")
    app.get_by_label("Conclusions").fill("We liked it.")
    app.get_by_role("button", name="Make the report").click()
    name, content = lab.download(app.get_by_role("link", name=re.compile("^Download")).click)
    words = " ".join(docx.Document(io.BytesIO(content)).element.itertext())
    assert name == "report.docx"
    assert all(text in words for text in ("Spring", "Ripe", MARKUP, "We liked it."))
    assert not any(private in words for private in (*PEOPLE, "morning"))

    app.get_by_role("button", name="Save the description").click()
    link = app.get_by_role("link", name=re.compile("toml$"))
    description = stored.parse(lab.download(link.click)[1], "study.toml")
    assert description.products["P2"] == "Ripe" and description.report.output.suffix == ".docx"
    expect(link).to_have_count(0)  # it holds the lab's code key
    expect(app.locator("[data-mime-type$=stderr]")).to_have_count(0)  # no spent progress bar
    assert {path.suffix for path in lab.notebooks.glob("[!.]*")} == {".ipynb"}
    assert list(lab.temporary.rglob("report*")) == []


def save(lab):
    with lab.page.expect_response(lambda r: r.request.method == "PUT" and "tasting.ipynb" in r.url):
        lab.menu("File", "Save Notebook")
    return (lab.notebooks / "tasting.ipynb").read_text("utf-8")


def test_after_a_reload_the_notebook_saves_what_is_on_show_and_names_nobody(
    lab, page, notebook, text_of
):
    app, frame = notebook.nth(1), named(sk.simulate.paired(6, 3, 4, sd_assessor=2))
    frame.loc[frame["assessor"] == "Xanthe", "Attribute 1"] = 1
    assert "x_1" in save(lab)
    page.reload()
    expect(app.get_by_text("Run this cell again")).to_be_visible()
    expect(app.get_by_role("button", name="Upload a file")).to_be_hidden()
    page.locator(".jp-CodeCell .jp-InputPrompt").nth(1).click()
    page.keyboard.press("Control+Enter")
    app.get_by_role("button", name="Carry on with morning panel.csv").click()
    expect(app).to_contain_text("5 assessors (assessor)")

    upload(page, "creams.csv", frame.to_csv(index=False).encode())
    app.get_by_role("button", name="comparisons with a control").click()
    expect(app).to_contain_text("Paired comparisons against a control: 6 assessors")
    app.get_by_label("Assessor", exact=True).select_option(label="Xanthe")
    expect(app.locator(".widget-tab table").first).to_contain_text("Xanthe")
    expect(app.locator("details")).to_contain_text(re.compile("[A-Z]-[A-Z]{3}"))
    saved = save(lab)
    assert "Attribute 1" in saved and not any(old in saved for old in (*PEOPLE, "x_1"))

    entries = "File", "Save and Export Notebook As", "Panel_pdf"
    words = text_of(lab.download(lambda: lab.menu(*entries))[1])
    assert "92.1% of the time" in words and "76.0%" not in words  # the slider, as it is now
    assert "Attribute 1" in words and not any(person in words for person in PEOPLE)
