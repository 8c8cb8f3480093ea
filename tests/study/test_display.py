import pandas as pd
import pytest
from bs4 import BeautifulSoup

import sensorykit as sk


@pytest.fixture
def study():
    return sk.read(
        pd.DataFrame(
            {
                "Judge": ["Al", "Al", "Bo", "Bo"],
                "Sample": ["<b>A&B</b>", "$x$"] * 2,
                "Order": [1, 2, 2, 1],
                "Sweet": [2.5, 6, 3, 7],
                "Sour": [4, 2, None, 1],
            }
        )
    )


def test_text(study):
    assert str(study).splitlines()[:15] == [
        "Descriptive analysis: 2 assessors (Judge), 2 products (Sample), 1 replicate, "
        "2 attributes (Sweet, Sour)",
        "",
        "Columns",
        "  Assessor    Judge",
        "  Product     Sample",
        "  Order       Order",
        "  Attributes  Sweet, Sour",
        "",
        "Design",
        "  Assessors   Al and Bo",
        "  Products    $x$ and <b>A&B</b>",
        "  Replicates  1",
        "  Missing     1 missing answer",
        "",
        "Notes",
    ]
    assert all(note in " ".join(str(study).split()) for note in study.notes)


def test_html_keeps_labels_as_text(study):
    page = BeautifulSoup(study._repr_html_(), "html.parser")
    assert page.find("b") is None
    assert "$x$ and <b>A&B</b>" in page.get_text()
    assert "mathjax_ignore" in page.div["class"]
    assert tuple(item.get_text() for item in page.find_all("li")) == study.notes


def test_a_selection_shows_in_the_design(study):
    assert "Replicates  1\n  Attributes  Sweet\n" in str(study.select("Sweet"))


def test_a_study_with_no_source():
    text = str(sk.simulate.paired(5, 1, attributes=["Silky"]))
    assert text.startswith("Paired comparisons against a control: 5 assessors, 1 test product")
    assert "Columns" not in text
    assert "Attributes  Silky" in text
