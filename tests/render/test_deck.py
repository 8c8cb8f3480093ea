"""What goes on which slide."""

import io

import pandas as pd
import pptx
import pytest
from nbformat import from_dict
from nbformat.v4 import new_markdown_cell

from sensorykit import render, show
from sensorykit.plots import style
from sensorykit.render import captions, formulas
from sensorykit.render.nodes import Formula
from sensorykit.render.writers import fonts, slide_text

MEANS = pd.DataFrame({"Salt": [5.214, -1.0]}, index=pd.Index(["Brie", "Feta"], name="Cheese"))


def tagged(text, *tags):
    return new_markdown_cell(text, metadata={"tags": list(tags)})


def headlines(deck):
    return [slide.shapes.title.text for slide in deck.slides]


def words(slide):
    return " ".join(node.text or "" for node in slide.element.iter("{*}t"))


def pictures(slide):
    return slide.element.xpath("//p:pic//@descr")


def test_a_deck_has_the_answer_then_one_finding_to_a_slide_then_the_appendix(make):
    deck = make.deck(
        "# Tasting",
        make.shown(show.subtitle, "2 cheeses"),
        make.shown(show.answer, "Brie wins.", "It is saltier."),
        "## Standards",
        make.shown(show.table, MEANS, "Means.", finding="Not used", note="Small print"),
        "## Before you decide\n- Only one caveat.\n## Findings\nHow to read it.",
        make.shown(show.table, MEANS, "All means. In points.", tags=["slide-appendix"]),
        make.shown(show.table, MEANS, "Salt by cheese.", finding="Feta is bland"),
        make.shown(show.table, MEANS, "Salt again.", finding="Feta is bland"),
        tagged("## Methods\nLong. Very long.", "no-slide"),
        tagged("## Conclusion\n- Launch Brie.\n- Drop Feta.", "slide-only"),
    )
    assert headlines(deck) == [
        *["Tasting", "Brie wins", "Feta is bland", "Salt again"],
        *["Conclusion", "Appendix: All means"],
    ]
    title, answer, finding, *_ = deck.slides
    assert "2 cheeses" in words(title)
    for text in ("It is saltier.", "5.21", "Means. Small print", "Only one caveat."):
        assert text in words(answer)
    assert finding.notes_slide.notes_text_frame.text == "How to read it."
    for shape in (shape for slide in deck.slides for shape in slide.shapes):
        assert shape.top + shape.height <= deck.slide_height
    (master,) = deck.element.xpath("p:sldMasterIdLst/following-sibling::*[1]/p:notesMasterId/@r:id")
    assert deck.part.related_part(master) is deck.notes_master.part


def test_pages_leave_out_what_is_for_the_deck_or_the_statistician(make):
    cells = [tagged(tag, tag) for tag in ("slide-only", "workbook-only", "for-statistician")]
    assert make.text(*cells, title="T", date="") == "T for-statistician"
    assert make.text(*cells, title="T", date="", audience="client") == "T"


def test_lone_sentences_share_a_slide_and_a_long_list_counts_on(make):
    steps = "".join(f"{n}. Taste again\n" for n in range(1, 21))
    deck = make.deck(f"# Tasting\n## Summary\nWon.\n## Aim\nSalt.\n## Next\n{steps}")
    assert headlines(deck) == ["Tasting", "Summary", "Next", "Next (part 2)"]
    assert deck.slides[1].placeholders[1].text == "Won.\nAim\nSalt."
    assert set(deck.slides[3].element.xpath("//@startAt")) == {"11"}


def test_a_notice_stays_under_its_table(make):
    cut = make.output({"text/html": pd.DataFrame([range(23)]).to_html(max_cols=8)})
    with pytest.warns(UserWarning, match="pandas left out"):
        _, slide = make.deck("## Found", cut).slides
    assert "pandas left out" in words(slide)


def test_a_table_that_continues_says_with_which_rows(make):
    long = pd.DataFrame({"Salt": range(30)}, [f"P{n}" for n in range(30)])
    deck = make.deck(make.shown(show.table, long, "Means. In points.", finding="P29 is saltiest"))
    assert headlines(deck)[1:] == ["P29 is saltiest", "Means (P15 to P29)"]


def test_cells_tagged_slide_make_the_whole_deck_and_all_their_text_is_shown(make):
    deck = make.deck(
        "# Lesson 1\n## Skipped\nProse. More prose.",
        tagged("## The data\nTwo cheeses.", "slide"),
        make.shown(show.table, MEANS, "Means.", tags=["slide"]),
        tagged("### Recap\n- Salt\n- Fat", "slide"),
    )
    assert headlines(deck) == ["Lesson 1", "The data", "Recap"]
    assert "Two cheeses." in words(deck.slides[1]) and "5.21" in words(deck.slides[1])


@pytest.mark.parametrize("sentences", [5, 15])
def test_a_figure_drawn_for_a_slide_has_type_of_12_points(make, monkeypatch, sentences):
    monkeypatch.setattr(style, "_medium", "slide")
    ax = style.axes(None, height=99)
    assert tuple(ax.figure.get_size_inches()) == (8, 3.4)
    cell = make.shown(show.figure, ax, "A long caption. " * 15)
    answer = make.shown(
        show.answer, "Brie wins.", "It scores higher for salt than Feta. " * sentences
    )
    natural = float(cell.outputs[0].data["image/svg+xml"].split(' height="')[1].split("pt")[0])
    _, *slides = make.deck(answer, cell, from_dict(cell | {"id": "again"})).slides
    for slide in slides:
        assert style.sizes().small_font * slide.shapes[-1].height.pt / natural >= 12
    details = slides[0] if sentences == 5 else slides[0].notes_slide
    assert words(details).count("higher for salt") == sentences


@pytest.mark.parametrize(
    "tex",
    [r"\binom{n}{k}", r"\sqrt[3]{x}", r"\bar{x}", r"\sum_{i=1}^n x", r"\frac{a}{b}c", "e^{2x}"],
)
def test_a_formula_that_text_would_change_is_drawn(make, tex):
    _, slide = make.deck(f"## Counting\nThere are ${tex}$ ways, if $\\alpha = x^2$.").slides
    assert pictures(slide) == [tex] and "α = x²" in words(slide) and "\\" not in words(slide)
    assert formulas.as_text(Formula(tex, display=False)) == tex


@pytest.mark.parametrize(
    ("caption", "headline"),
    [
        ("Means vs. the panel. Darker is higher.", "Means vs. the panel"),
        ("Brie vs. Feta, e.g. Salt.", "Brie vs. Feta, e.g. Salt"),
        ("Approx. 3 g of St. Agur. In points.", "Approx. 3 g of St. Agur"),
        ("Scores on day 3. Darker is higher.", "Scores on day 3"),
    ],
)
def test_an_abbreviation_does_not_end_a_headline(caption, headline):
    assert captions.first_sentence(caption) == headline


@pytest.mark.parametrize(("n_findings", "moved"), [(2, []), (9, ["Long"]), (10, ["Long", "No. 9"])])
def test_a_clients_deck_moves_what_exceeds_twelve_slides_to_its_appendix(make, n_findings, moved):
    long = pd.DataFrame({"Salt": range(30)}, index=[f"Cheese {k}" for k in range(30)])
    notebook = make.notebook(
        make.shown(show.answer, "Brie wins."),
        make.shown(show.table, MEANS, "Means."),
        make.shown(show.table, long, "Long."),
        *(make.shown(show.table, MEANS, finding=f"No. {k}") for k in range(n_findings)),
        "## Conclusion\n- Launch Brie.\n- Drop Feta.",
        sensorykit={"report": "profile"},
    )
    deck = render.to_pptx(notebook, render.Layout(audience="client"), folder=None)
    titles = headlines(pptx.Presentation(io.BytesIO(deck)))
    end = titles.index("Conclusion") + 1
    assert end <= 12 and titles[1] == "Brie wins"
    assert [title for title in titles[end:] if "(" not in title] == [
        f"Appendix: {x}" for x in moved
    ]


def test_text_wraps_at_spaces_so_that_a_narrow_cell_gets_all_the_lines_it_needs():
    room = 1.6 * 12 * fonts.WIDEST * fonts.width("Sweetness")  # for one word, but not for two
    assert slide_text.height(" ".join(["Sweetness"] * 5), 12, room) == 5 * 12 * slide_text.LINE
