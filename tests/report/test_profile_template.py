"""The profile's template serves every design, with the cells that its tags select."""

import re

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest

import sensorykit as sk
from sensorykit import report, show
from sensorykit.common.folders import TEMPLATES

CELLS = nbformat.read(TEMPLATES / "profile_report.ipynb", 4).cells
EFFECTS = {"Sweet": [0, 0, 3, 3], "Sour": [2, -2, -2, 2], "Firm": [0, 2, 0, 2]}


def scores(attributes=3, products=4, effects=True):
    planted = {name: EFFECTS[name][:products] for name in list(EFFECTS)[:attributes]}
    frame = sk.simulate.profile(
        8, products, attributes=list(planted), effects=planted if effects else 0
    ).to_frame()
    return frame.assign(assessor="Person " + frame["assessor"])


def everything():
    frame = scores()
    product = frame.pop("product").str[1].astype(int) - 1
    frame["Fat"], frame["Salt"] = np.where(product < 2, "lo", "hi"), product % 2 + 1
    frame["order"] = (frame["assessor"].str[-1].astype(int) + product) % 4 + 1
    return sk.read(frame, product=["Fat", "Salt"], order="order", control="lo / 1")


def every_question():
    """Liking, a just-about-right attribute and CATA terms, with a control."""
    cited = sk.simulate.cata(60, 5, attributes=3, citation=[0.1, 0.3, 0.5, 0.7, 0.9]).to_frame()
    frame = sk.simulate.consumer(60, 5, attributes=["Sugar"], offset=1).to_frame().merge(cited)
    return sk.read(frame, kind="cata", liking="Liking", jar=["Sugar"], control="P1")


STUDIES = {
    "every question": every_question,
    "standards": everything,
    "control": lambda: sk.read(scores(), control="P1"),
    "no difference": lambda: sk.read(scores(effects=False).assign(Firm=4.0), keep=["Firm"]),
    "two products": lambda: sk.read(scores(products=2)),
    "one attribute": lambda: sk.read(scores(attributes=1)),
    "jar": lambda: sk.simulate.consumer(60, 2, liking=[5, 7], attributes=["Sugar"], offset=1),
    "jar alone": lambda: sk.simulate.consumer(60, 2, liking=None, attributes=["Sugar"], offset=1),
    "cata": lambda: sk.simulate.cata(40, 3, attributes=3, ideal=0.8, lift=1),
}


@pytest.fixture
def run(monkeypatch):
    """Run a study's cells for all formats at once. Returns each cell's tags and outputs."""
    shown = []

    def keep_words(figure, caption="", finding=None):
        plt.close(figure.figure)
        shown.append({"text": caption, "exhibit": True, "headline": finding or caption})

    def keep(output):
        about, text = output.metadata["sensorykit"], output.bundle["text/plain"]
        headline = about.get("finding") or text.partition("\n")[0]
        shown.append({"text": text, "exhibit": "finding" in about, "headline": headline})

    monkeypatch.setattr("IPython.display.display", keep)
    monkeypatch.setattr(show, "figure", keep_words)

    def run_cells(study, **settings):
        variables = {"study": study, "settings": report.Settings(permutations=99, **settings)}
        present = {f"if-{name}" for name in report.profile.sections(*variables.values())}
        cells = []
        for cell in CELLS:
            tags = set(cell.metadata.get("tags", ()))
            applies = {tag for tag in tags if tag.startswith("if-")} <= present
            if cell.cell_type == "code" and applies and not tags & {"settings", "data"}:
                exec(cell.source, variables)
                cells.append((tags, shown.copy()))
                shown.clear()
        return cells

    return run_cells


def outputs(cells, *left_out):
    return [output for tags, shown in cells if tags.isdisjoint(left_out) for output in shown]


@pytest.mark.parametrize("name", STUDIES)
def test_a_clients_copy_names_nobody_and_its_deck_can_be_presented(name, run):
    study = STUDIES[name]()
    cells = run(study, wishes={"Sweet": "more"} if name == "standards" else {})
    private = ("for-panel", "for-statistician", "workbook-only")
    assert not any("Person" in output["text"] for output in outputs(cells, *private))
    whole = " ".join(output["text"] for output in outputs(cells))
    assert ("Person" in whole) != study.is_consumer_test
    assert not re.search(r"\b(nan|wish|nearest)\b", whole, re.IGNORECASE)
    assert ("Each assessor" in whole) != study.is_consumer_test

    deck = outputs(cells, *private, "no-slide", "slide-appendix")
    headlines = [output["headline"] for output in deck if output["exhibit"]]
    assert len(headlines) + len(["title", "conclusion"]) <= 12
    assert len(set(headlines)) == len(headlines)
    assert deck[-2]["text"] == "Conclusion"


def test_a_just_about_right_attribute_has_no_mean_in_any_table(run):
    texts = [output["text"] for output in outputs(run(STUDIES["jar"]()), "workbook-only")]
    (means,) = (text for text in texts if text.startswith("Product means"))
    assert "Liking" in means and "Sugar" not in means


def test_every_condition_of_the_template_is_one_that_a_study_can_meet():
    tags = {tag for cell in CELLS for tag in cell.metadata.get("tags", ())}
    frame = everything().to_frame().rename(columns={"Sweet": "Liking"})
    studies = [make() for make in STUDIES.values()]
    studies += [sk.read(frame, liking="Liking"), sk.read(frame.drop(columns="Liking"))]
    studies.append(sk.simulate.consumer(30, 1, attributes=["Sugar"]))
    met = report.profile.sections(studies[0], report.Settings(wishes={"Sweet": "more"}))
    met = met.union(*(report.profile.sections(study, report.Settings()) for study in studies))
    assert {tag.removeprefix("if-") for tag in tags if tag.startswith("if-")} <= met


def slide_headlines(cells):
    deck = outputs(cells, "for-panel", "workbook-only", "no-slide", "slide-appendix")
    return [output["headline"] for output in deck if output["exhibit"]]


def test_the_spider_plots_slide_says_where_the_profiles_differ(run):
    frame = scores(effects=False)
    frame["Firm"] += 5 * (frame["product"] == "P2")
    for control in (None, "P1"):
        headlines = slide_headlines(run(sk.read(frame, control=control)))
        assert "These sensory profiles differ most in Firm." in headlines


def test_a_candidates_slide_denies_a_difference_only_if_all_was_compared(run):
    frame = scores(effects=False)
    frame.loc[frame["product"] == "P3", "Firm"] = np.nan
    cells = run(sk.read(frame, control="P1"))
    assert "No significant difference was found between P2 and P1." in slide_headlines(cells)
    (slide,) = (output for output in outputs(cells) if output["headline"].startswith("Where P3"))
    assert "could not be compared for Firm" in slide["text"]


def test_the_histograms_slide_gives_the_spread_of_the_best_liked(run):
    frame = sk.simulate.profile(8, ["Oat", "Soy"], 1, attributes=["Liking"]).to_frame()
    frame["Liking"] = [1, 4, 2, 6, 3, 7, 2, 7, 1, 7, 4, 8, 3, 9, 2, 8]
    headlines = slide_headlines(run(sk.read(frame, liking="Liking")))
    assert "The scores of Soy range from 4.0 to 9.0, with a median of 7.0." in headlines


def test_products_that_share_the_lowest_mean_are_both_named(capsys):
    frame = scores(attributes=1)
    frame.loc[frame["product"] == "P2", "Sweet"] = frame.query("product == 'P1'")["Sweet"].array
    report.profile.show_verdicts(sk.read(frame), report.Settings(permutations=99))
    assert "(P1 and P2)" in capsys.readouterr().out


def test_the_caption_of_the_means_gives_the_scale_where_it_is_known():
    frame = scores(attributes=1)
    for scale, start in ((None, "Means that share"), ((-5, 15), "The scale runs from −5 to 15.")):
        study = sk.read(frame, scale=scale)
        assert report.profile.means_caption(study, study.products).startswith(start)
