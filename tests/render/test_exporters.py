import base64
import re
import warnings

import matplotlib.pyplot as plt
import nbformat
import pandas as pd
import pytest
from nbconvert.exporters import get_exporter
from nbconvert.nbconvertapp import NbConvertApp
from nbformat.v4 import new_code_cell

from sensorykit import DataError, show
from sensorykit.plots import style
from sensorykit.render import Layout, kernel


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
    cells = [*["Words"] * 12, "## Map", figure(make, 8.2, "A long caption. " * 18)]
    pdf = make.pdf(*cells, paper=paper)
    assert round(pdf.reader.pages[0].mediabox.width) == width
    assert pdf.page_of("Map") == pdf.page_of("Saltiness") == pdf.page_of("Figure 1.") == 2
    size = next(run["size"] for run in pdf.runs if run["text"].startswith("S"))
    assert size == pytest.approx(7, abs=0.01)
    assert not pdf.reader.pages[1].images


def test_a_heading_and_its_one_paragraph_stay_with_their_figure(make):
    pdf = make.pdf(*["Words"] * 20, "## Map", "How to read it.", figure(make, 6))
    assert pdf.page_of("Map") == pdf.page_of("How to read") == pdf.page_of("Saltiness") == 2


def test_figures_shrink_a_little_rather_than_leave_half_a_page_empty(make):
    pdf = make.pdf(figure(make, 5), figure(make, 5), figure(make, 5))
    assert [pdf.page_of(f"Figure {n}.") for n in (1, 2, 3)] == [1, 1, 2]
    sizes = [run["size"] for run in pdf.runs if run["text"].startswith("S")]
    assert 0.8 * 7 < sizes[0] == sizes[1] < sizes[2] == pytest.approx(7, abs=0.01)


def test_text_moves_up_past_a_figure_that_cannot_fit_but_only_in_its_section(make):
    pdf = make.pdf(figure(make, 5), figure(make, 8), "Moved", "## Next", "Stays")
    assert [pdf.page_of(words) for words in ("Moved", "Figure 2.", "Next")] == [1, 2, 2]


def test_a_table_of_several_pages_keeps_its_rows_and_its_place_among_figures(make):
    table = make.shown(show.table, pd.DataFrame({"a": [f"R{n}x" for n in range(120)]}), "Long")
    pdf = make.pdf(figure(make, 2), table, figure(make, 2), "End")
    assert re.findall(r"R(\d+)x", pdf.text) == [str(n) for n in range(120)]
    places = [pdf.text.index(words) for words in ("Figure 1.", "R0x", "R119x", "Figure 2.", "End")]
    assert places == sorted(places)


def test_a_figure_larger_than_the_page_is_scaled_to_fit(make):
    with pytest.warns(UserWarning, match="Figure 1 is larger than the page"):
        pdf = make.pdf(figure(make, 20))
    assert pdf.page_of("Saltiness") == pdf.page_of("Figure 1.") == len(pdf.pages)


def test_a_page_and_its_figures_carry_the_one_font(make):
    page = make.html(figure(make, 2))
    svg = base64.b64decode(page.figure.img["src"].partition(",")[2])
    assert "font-family:'Source Sans Pro';src:url(data:font/woff;base64,d09G" in str(page.head)
    assert b">Saltiness<" in svg and b"@font-face{font-family:'DejaVu Sans'" in svg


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


def test_the_pdf_has_one_typeface_and_a_missing_house_font_is_reported(make):
    house = make.folder / "house.typ.j2"
    settings = '{% block settings %}#let body-font = "Nonesuch Sans"{% endblock %}'
    house.write_text('{% extends "panel_pdf/index.typ.j2" %}' + settings, encoding="utf-8")
    with pytest.warns(UserWarning, match="Nonesuch Sans is not installed"):
        ours = make.shown(show.figure, style.styled(style.axes)(None))
        pdf = make.pdf("## Map", "Words", ours, template=house)
    used = pdf.reader.pages[0]["/Resources"]["/Font"].values()
    assert {font["/BaseFont"].split("+")[1].split("-")[0] for font in used} == {"SourceSansPro"}


def test_a_notebook_keeps_its_logo_and_paper_but_no_path(make):
    (make.folder / "logo.png").write_bytes(make.image())
    notebook = make.notebook("Body")
    Layout(title="Kept", logo=make.folder / "logo.png", paper="letter").save_in(notebook)
    (make.folder / "logo.png").unlink()
    assert "logo.png" not in nbformat.writes(notebook)
    pdf = make.pdf(metadata=notebook.metadata)
    (page,) = pdf.reader.pages
    assert page.mediabox.width == 612 and len(page.images) == 1 and "Kept" in pdf.text
    assert "595.28pt" in str(make.html(metadata=notebook.metadata, paper="a4"))


def test_a_logo_is_printed(make):
    (make.folder / "logo.png").write_bytes(make.image())
    assert len(make.pdf(logo=make.folder / "logo.png").reader.pages[0].images) == 1
    assert make.html(logo=make.folder / "logo.png").header.img["src"].startswith("data:")


def test_bad_options_are_refused_at_once(tmp_path):
    (tmp_path / "notes.png").write_text("no picture", encoding="utf-8")
    for options, message in [
        ({"paper": "a44"}, "Did you mean 'a4'"),
        ({"audience": "clients"}, "Did you mean 'client'"),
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


@pytest.mark.parametrize("kind", ["pdf", "html", "docx", "pptx"])
def test_jupyterlab_is_offered_one_file(make, kind):
    exporter = get_exporter(f"panel_{kind}")()
    _, resources = exporter.from_notebook_node(make.notebook("Body"))
    assert exporter.export_from_notebook and resources["output_extension"] == f".{kind}"
    assert not resources["outputs"]  # or the download would be a zip


def test_a_warning_from_the_export_menu_is_printed_once_on_the_page(make):
    notebook = make.notebook(r"$\nonsense$ ![](absent.png)")
    with pytest.warns(UserWarning) as caught:
        page, _ = get_exporter("panel_html")().from_notebook_node(notebook)
    assert page.count("could not be drawn") == page.count("was not found") == 1
    assert sum(issubclass(warning.category, UserWarning) for warning in caught) == 2


def test_nbconvert_takes_the_options_and_runs_widgets(make, monkeypatch):
    monkeypatch.chdir(make.folder)
    cell = new_code_cell("import ipywidgets; ipywidgets.interact(lambda n: 2 * n, n=(0, 8));")
    nbformat.write(make.notebook(cell), "Tasting.ipynb")
    sent, send = [], kernel._Shell.send
    monkeypatch.setattr(kernel._Shell, "send", lambda *args: sent.append(args) or send(*args))
    app = NbConvertApp()
    app.initialize(["--execute", "--to=panel_html", "--PanelExporter.author=Lab", "Tasting.ipynb"])
    app.start()
    page = (make.folder / "Tasting.html").read_text(encoding="utf-8")
    assert "<h1>Tasting</h1>" in page and '"byline">Lab' in page
    assert "n = 4" in page and "<pre>8</pre>" in page and "last saved" not in page
    assert "comm_msg" in [message["msg_type"] for _, message in sent]  # by the mended channel
