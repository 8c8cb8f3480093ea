import io
import json
import re
import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from sensorykit import DataError, show, words


@pytest.fixture
def shown(monkeypatch):
    bundles = []
    monkeypatch.setattr("IPython.display.display", lambda output: bundles.append(output.bundle))
    return bundles


def html(bundle):
    return BeautifulSoup(bundle["text/html"], "html.parser")


def cells(bundle):
    return [[cell.text for cell in row(["th", "td"])] for row in html(bundle)("tr")]


def test_text_is_escaped_and_kept_from_mathjax(shown):
    label = "<b>A&B</b> $x_1^$ *a*"
    show.text(label)
    show.bullets([label])
    show.heading(label)
    show.table(pd.DataFrame({"a": [label]}), "Caption")
    show.figure(plt.figure(), label)
    for bundle in (bundle for bundle in shown if "text/html" in bundle):
        assert html(bundle).find(string=label).find_parent(class_="mathjax_ignore")


def test_a_lead_in_is_bold_and_spaced_as_a_sentence(shown):
    show.bullets([("Brie", "is soft."), ("Feta", ": salty."), ("Edam", ".5 more")])
    assert [item.text for item in html(shown[0])("li")] == [
        "Brie is soft.",
        "Feta: salty.",
        "Edam .5 more",
    ]
    assert html(shown[0]).strong.text == "Brie"


def test_nothing_is_shown_of_nothing(shown):
    show.text()
    show.bullets([])
    assert shown == []


def test_each_column_is_printed_by_its_kind(shown):
    frame = pd.DataFrame(
        {"F": [-1.234, np.inf], "df": [13, 2], "p": [1e-5, np.nan], "word": ["yes", None]}
    )
    show.table(frame, "Tests", decimals=1, formats={"p": words.p_value})
    assert cells(shown[0])[1:] == [["−1.2", "13", "< 0.001", "yes"], ["∞", "2", "–", "–"]]
    aligns = [cell["style"] for cell in html(shown[0]).tbody.tr("td")]
    assert aligns == ["text-align: right"] * 3 + ["text-align: left"]
    data = json.loads(json.dumps(shown[0][show.TABLE_DATA], allow_nan=False))
    assert data["body"] == [[-1.234, 13, 1e-5, "yes"], ["∞", 2, None, None]]


def test_a_result_is_printed_well_with_no_options(shown):
    index = pd.MultiIndex.from_tuples([("lift", "mean")], names=["attribute", "product"])
    values = {"df": 13.0, "df_denominator": 7.26, "p_value": 2e-5, "pc": 0.415, "trials": 66}
    result = pd.DataFrame(values | {"differ": True, "outcome": "undecided", "note": ""}, index)
    show.table(result)
    assert dict(zip(*cells(shown[0]), strict=True)) == {
        **{"Attribute": "lift", "Product": "mean", "df": "13", "Denominator df": "7.3"},
        **{"p": "< 0.001", "Proportion correct": "42%", "Trials": "66", "Significant": "yes"},
        "Outcome": "Not demonstrated",
    }
    assert not html(shown[0]).caption and shown[0][show.TABLE_DATA]["head"][0][4] == "p_value"


def test_a_users_labels_are_not_taken_for_our_columns(shown):
    scores = pd.DataFrame({"lift": [0.5], "power": [0.25], "p_value": [0.0001]})
    show.table(scores.assign(Shine=1, Slip=2, Tack=3))
    show.table(scores[["lift", "power"]].rename_axis(columns="attribute"))
    for bundle in shown:
        assert [row[:2] for row in cells(bundle)] == [["lift", "power"], ["0.50", "0.25"]]
    assert cells(shown[0])[1][2] == "< 0.001"


def test_one_string_is_one_bullet(shown):
    show.bullets("Launch B.")
    assert [item.text for item in html(shown[0])("li")] == ["Launch B."]


def test_an_index_is_left_out_only_if_it_counts_the_rows(shown):
    show.table(pd.DataFrame({"a": [5, 6]}, index=[1, 0]), "Sorted")
    show.table(pd.Series([5, 6], index=[417, 902], name="a"), "Blinding codes")
    assert cells(shown[0])[1] == ["5"] and cells(shown[1])[1] == ["417", "5"]


def test_shades_follow_their_labels_and_dark_ones_get_white_text(shown):
    frame = pd.DataFrame({"a": [1, 2]}, index=["x", "y"])
    show.table(frame, "Map", shade=pd.DataFrame({"a": ["navy", None]}, index=["y", "x"]))
    light, dark = (cell["style"] for cell in html(shown[0])("td"))
    assert "background" not in light and "#000080; color: #ffffff" in dark


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"formats": {"saltt": str}}, "Did you mean 'salt'"),
        ({"shade": pd.DataFrame([["red", "red"]])}, "shape"),
        ({"shade": pd.DataFrame([["reddish"]])}, "no colour"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(DataError, match=message):
        show.table(pd.DataFrame({"salt": [1]}), "Caption", **options)


def test_a_figure_is_vector_and_closed(shown):
    axes = plt.subplots(2)[1]
    axes[0].set_title("Salt")
    show.figure(axes, "Two plots")
    assert "Salt</text>" in shown[0]["image/svg+xml"] and not plt.get_fignums()


@pytest.mark.parametrize("layout", [None, "constrained", "tight"])
def test_a_figure_is_cropped_as_matplotlib_would_and_left_as_it_was(layout):
    def drawn():
        figure, ax = plt.subplots(layout=layout)
        figure.colorbar(ax.imshow([[1, 2]]), label="Salt")
        ax.annotate("Beyond the edge", (0, 1.5), xycoords="axes fraction")
        return figure

    figure, file = drawn(), io.StringIO()
    before = figure.canvas, figure.dpi, figure.get_layout_engine()
    drawn().savefig(file, format="svg", bbox_inches="tight", pad_inches=0.03)
    ours, theirs = (
        re.search(r'viewBox="(.*?)"', s)[1] for s in (show.as_svg(figure), file.getvalue())
    )
    assert np.allclose(np.array(ours.split(), float), np.array(theirs.split(), float), atol=0.01)
    assert (figure.canvas, figure.dpi, figure.get_layout_engine()) == before


def test_text_in_a_mathematics_font_is_drawn_as_outlines():
    figure = plt.figure()
    figure.text(0, 0, "$d'$")  # without its font, the prime would read as a zero
    assert "<text" not in show.as_svg(figure)


def test_show_loads_no_renderer():
    check = "import sys, sensorykit.show; sys.exit(bool({'typst', 'nbconvert'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
