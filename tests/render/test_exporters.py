import base64
import subprocess
import sys
import warnings

import matplotlib.pyplot as plt
import nbformat
import pandas as pd
import pytest
from nbconvert.exporters import get_exporter

from sensorykit import DataError, show
from sensorykit.render import Layout


def figure(make, height, caption="Drawn"):
    ax = plt.figure(figsize=(6.5, height), layout="constrained").add_subplot()
    ax.set_xlabel("Saltiness", fontsize=7)
    return make.shown(show.figure, ax, caption)


def test_labels_come_out_as_typed_everywhere(make):
    line = " ".join(make.labels)
    frame = pd.DataFrame({line: [line]}, index=[line])
    cells = [
        make.shown(show.heading, line),
        make.shown(show.text, (line, line)),
        make.shown(show.bullets, [line]),
        make.shown(show.table, frame, line, note=line),
    ]
    layout = {"title": line, "subtitle": line, "date": line}
    assert make.pdf(*cells, **layout).text.replace(" ", "").count(line.replace(" ", "")) == 12
    assert make.text(*cells, **layout).count(line) == 12


def test_unrounded_values_stay_out_of_the_pages(make):
    cell = make.shown(show.table, pd.DataFrame({"a": [1.23456]}), "Means")
    for text in (make.pdf(cell).text, str(make.html(cell))):
        assert "1.23" in text and "1.234" not in text


@pytest.mark.parametrize(("paper", "width"), [("a4", 595), ("Letter", 612)])
def test_the_largest_figure_keeps_its_size_its_text_its_heading_and_caption(make, paper, width):
    pdf = make.pdf("Words", "## Map", figure(make, 8.2, "A long caption. " * 18), paper=paper)
    assert round(pdf.reader.pages[0].mediabox.width) == width
    assert pdf.page_of("Map") == pdf.page_of("Saltiness") == pdf.page_of("Figure 1.") == 2
    size = next(run["size"] for run in pdf.runs if run["text"].startswith("S"))
    assert size == pytest.approx(7, abs=0.01)
    assert not pdf.reader.pages[1].images


def test_a_heading_and_its_one_paragraph_stay_with_their_figure(make):
    pdf = make.pdf(*["Words"] * 20, "## Map", "How to read it.", figure(make, 6))
    assert pdf.page_of("Map") == pdf.page_of("How to read") == pdf.page_of("Saltiness") == 2


def test_a_figure_larger_than_the_page_is_scaled_to_fit(make):
    with pytest.warns(UserWarning, match="Figure 1 is larger than the page"):
        pdf = make.pdf(figure(make, 20))
    assert pdf.page_of("Saltiness") == pdf.page_of("Figure 1.") == len(pdf.pages)


def test_a_figure_in_html_carries_its_font(make):
    svg = base64.b64decode(make.html(figure(make, 2)).figure.img["src"].partition(",")[2])
    assert b">Saltiness<" in svg and b"@font-face" in svg


def test_long_words_and_lines_of_code_stay_on_the_page(make):
    code = make.output({"text/plain": "1-" * 200}, "x=" + "+".join(["f(1)"] * 80))
    pdf = make.pdf("w" * 300, code, show_code=True)
    assert pdf.text.count("w") == 300 and pdf.text.count("f") >= 80
    assert max(run["x"] for run in pdf.runs) < 595 - 56


def test_a_character_with_no_font_is_reported(make):
    with pytest.warns(UserWarning, match=r"U\+1E900|U\+16FE4|U\+18B00"):
        make.pdf("δ \U0001e900 \U00016fe4 \U00018b00")
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        make.pdf("δ æ ▲ ≥ − ′ Ж")


def test_a_logo_is_printed(make):
    (make.folder / "logo.png").write_bytes(make.image())
    assert len(make.pdf(logo=make.folder / "logo.png").reader.pages[0].images) == 1
    assert make.html(logo=make.folder / "logo.png").header.img["src"].startswith("data:")


def test_bad_options_are_refused_at_once(tmp_path):
    (tmp_path / "notes.png").write_text("no picture", encoding="utf-8")
    for options, message in [
        ({"paper": "a44"}, "Did you mean 'a4'"),
        ({"logo": tmp_path / "absent.png"}, "Cannot open the logo"),
        ({"logo": tmp_path / "notes.png"}, "is no picture"),
        ({"template": tmp_path / "absent"}, "no template"),
    ]:
        with pytest.raises(DataError, match=message):
            Layout(**options)


def test_a_template_extends_ours_from_a_folder_or_a_file(make):
    (make.folder / "stamp.png").write_bytes(make.image())
    closing = '{% block closing %}Signed {{ "stamp.png" | picture }}{% endblock %}'
    for ours in ("panel_pdf/index.typ.j2", "panel_html/index.html.j2"):
        template = f'{{% extends "{ours}" %}}{closing}'
        (make.folder / ours.split("/")[1]).write_text(template, encoding="utf-8")
    pdf = make.pdf("Body", template=make.folder)
    assert "Body Signed" in pdf.text and len(pdf.reader.pages[0].images) == 1
    assert "Body Signed" in make.text("Body", template=make.folder / "index.html.j2")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("mine.html.j2", "", "not one for PDF"),
        ("mine.typ.j2", "\n{% block %}", "line 2"),
        ("mine.typ.j2", '{% extends "absent.j2" %}', "absent.j2"),
        ("mine.typ.j2", "#nonsense()", "nonsense"),
        ("mine.typ.j2", '{{ "absent.png" | picture }}', "absent.png"),
    ],
)
def test_a_bad_template_gives_one_message(make, name, content, message):
    (make.folder / name).write_text(content, encoding="utf-8")
    with pytest.raises(DataError, match=message):
        make.pdf(template=make.folder / name)


@pytest.mark.parametrize(("name", "extension"), [("panel_pdf", ".pdf"), ("panel_html", ".html")])
def test_jupyterlab_is_offered_one_file(make, name, extension):
    exporter = get_exporter(name)()
    _, resources = exporter.from_notebook_node(make.notebook("Body"))
    assert exporter.export_from_notebook and resources["output_extension"] == extension
    assert not resources["outputs"]  # or the download would be a zip


def test_nbconvert_takes_the_options_and_the_name_of_the_file(make):
    nbformat.write(make.notebook("Body"), make.folder / "Tasting.ipynb")
    command = ["nbconvert", "--to", "panel_html", "--PanelExporter.author=Lab", "Tasting.ipynb"]
    subprocess.run([sys.executable, "-m", *command], cwd=make.folder, check=True)
    page = (make.folder / "Tasting.html").read_text(encoding="utf-8")
    assert "<h1>Tasting</h1>" in page and '"byline">Lab' in page
