import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output, new_raw_cell

from sensorykit import DataError, render, show


def tagged(source, *tags):
    return new_markdown_cell(source, metadata={"tags": list(tags)})


def test_the_title_comes_from_option_then_metadata_then_heading_then_name(make):
    metadata = {"title": "Meta", "authors": [{"name": "Lab A"}, {"name": "Lab B"}]}
    assert make.html("# Heading", metadata=metadata, title="Option").h1.text == "Option"
    assert make.html("# Heading", metadata=metadata).h1.text == "Meta"
    assert "Lab A and Lab B" in make.text(metadata=metadata)
    assert make.text("# Heading", "Body", date="") == "Heading Body"
    assert make.html("Body").h1.text == "Notebook"


@pytest.mark.parametrize("joint", "-_")
@pytest.mark.parametrize(
    ("part", "left"), [("cell", []), ("input", ["result"]), ("output", ["compute"])]
)
def test_tags_remove_what_they_name(make, joint, part, left):
    cell = make.output({"text/plain": "result"}, "compute", tags=[f"remove{joint}{part}"])
    assert make.text(cell, show_code=True, date="").split()[1:] == left


def test_code_is_hidden_unless_asked_for_and_then_highlighted(make):
    cell = make.output({"text/plain": "result"}, "import pandas")
    assert "pandas" not in make.pdf(cell).text
    assert "import pandas" in make.pdf(cell, show_code=True).text
    assert make.html(cell, show_code=True).select_one("pre.source span").text == "import"


def test_contents_give_true_pages_and_stand_where_they_are_tagged(make):
    cells = ["## Summary\nVerdict", tagged("", "contents"), tagged("## Findings", "page-break")]
    pdf = make.pdf(*cells, make.shown(show.heading, "Appendix", tags=["page_break"]))
    first = pdf.pages[0].replace(".", "").replace(" ", "")
    assert "VerdictContentsSummary1Findings2Appendix3" in first
    assert "Findings" in pdf.pages[1] and "Page 3 of 3" in pdf.pages[2]


def test_contents_follow_the_title_and_links_reach_headings(make):
    page = make.html("[go](#Second-part)", "## First", "## Second part", "### Third")
    assert page.header.find_next_sibling(True).name == "nav"
    assert page.select_one(page.find("a", string="go")["href"]).text == "Second part"
    assert [link.text for link in page.nav("a")] == ["First", "Second part", "Third"]
    assert make.html("## A", "## B", "## C", metadata={"contents": False}).nav is None


@pytest.mark.parametrize("place", [1, 2, 4])
def test_a_later_top_heading_is_one_more_section(make, place):
    cells = ["## Method", "Ten judges.", "## Scores", "### Brie"]
    cells.insert(place, "# Conclusion")
    page = make.html(*cells)
    assert page.h1.text == "Notebook" and page.find("h2", string="Conclusion")
    assert [link.text for link in page.nav("a")] == [c.strip("# ") for c in cells if "#" in c]


def test_links_reach_anchors(make):
    cells = ["[a](#res) [b](#how) [c](other.ipynb)", '<a id="res"></a>\n## Found']
    cells += ['## Done <a name="how"></a>', "## More"]
    page = make.html(*cells)
    first, second = (page.select_one(page.find("a", string=name)["href"]) for name in "ab")
    assert first.find_next("h2").text == "Found" and second.text.strip() == "Done"
    assert page.find("a", string="c") is None
    assert len(make.pdf(*cells).reader.pages[0]["/Annots"]) >= 2 + 3  # with the contents


@pytest.mark.parametrize(
    ("audience", "kept"), [(None, "PCB"), ("all", "PCB"), ("client", "CB"), ("panel", "PB")]
)
def test_each_audience_gets_its_own_cells_numbers_and_contents(make, audience, kept):
    cells = []
    for name, tags in {"P": ["For panel"], "C": ["for_client"], "B": []}.items():
        table = make.shown(show.table, pd.DataFrame({"a": [1]}), name, tags=tags)
        picture = make.output({"image/png": make.encoded()}, caption=name, tags=tags)
        cells += [tagged(f"## {name}", *tags), table, picture]
    page = make.html(tagged("", "contents"), *cells, audience=audience)
    assert "".join(link.text for link in page.nav("a")) == kept
    numbered = list(enumerate(kept, start=1))
    assert [c.text for c in page.select(".table figcaption")] == [
        f"Table {n}. {name}" for n, name in numbered
    ]
    files = render.figures(make.notebook(*cells), render.Layout(audience=audience))
    assert list(files) == [f"figure-0{n}-{name.lower()}.png" for n, name in numbered]


def test_a_clients_copy_of_an_untagged_notebook_is_reported(make):
    with pytest.warns(UserWarning, match="No cell is tagged for-panel"):
        make.html("Everything", audience="client")


def test_a_failed_cell_stops_the_export_even_if_it_is_hidden(make):
    error = new_output("error", ename="DataError", evalue="There is no scores.csv.", traceback=[])
    cell = new_code_cell("read()", outputs=[error], metadata={"tags": ["remove-cell", "for-panel"]})
    with pytest.raises(DataError, match=r"no scores.csv.\nNothing was exported. Mend cell 2"):
        make.html("Conclusion", cell, audience="client")


def test_cells_that_were_never_run_are_owned_up_to(make):
    cells = [new_code_cell("a = 1", execution_count=1), new_code_cell("a"), new_code_cell("")]
    with pytest.warns(UserWarning, match="1 cell not run"):
        assert make.text("# Title", *cells, date="").startswith("Title Results may be missing")


def test_only_printed_captions_are_numbered_and_each_kind_apart(make):
    frame = pd.DataFrame({"a": [1]})
    page = make.html(
        make.shown(show.table, frame, "Hidden", tags=["remove-output"]),
        make.output({"text/html": frame.to_html()}),
        make.output({"text/html": frame.to_html()}, caption="Plain"),
        make.output({"image/png": make.encoded()}, caption=["Drawn"]),
        make.shown(show.table, frame, "Shown"),
    )
    captions = [caption.text for caption in page("figcaption")]
    assert captions == ["Table 1. Plain", "Figure 1. Drawn", "Table 2. Shown"]


def test_raw_cells_are_text_or_left_to_their_own_format(make):
    latex = new_raw_cell(r"\newpage", metadata={"raw_mimetype": "text/latex"})
    text = make.pdf(new_raw_cell("#lorem(9)"), latex).text
    assert "#lorem(9)" in text and "newpage" not in text
