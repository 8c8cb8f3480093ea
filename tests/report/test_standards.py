"""The parts that every report shares: action standards, the answer and the conclusion."""

import numpy as np
import pandas as pd
import pytest

import sensorykit as sk
from sensorykit import messages
from sensorykit.report import Answer, Settings, parts, standards

OUTCOMES = {"+": "met", "-": "missed", "?": "undecided", " ": "undecided"}


def evidence(**products):
    """A character for each standard: + met, - not met, ? not demonstrated, a space not compared."""
    rows = {
        (attribute, product): (OUTCOMES[mark], *[np.nan if mark == " " else 0.0] * 2)
        for product, marks in products.items()
        for attribute, mark in zip(["Odour: a", "Salt"], marks, strict=False)
    }
    index = pd.MultiIndex.from_tuples(rows, names=["attribute", "product"])
    return pd.DataFrame(rows.values(), index, ["outcome", "lower", "upper"])


@pytest.mark.parametrize(
    ("products", "headline", "leaders"),
    [
        ({"P": "+?", "Q": "++"}, "Only Q is shown to meet every action standard.", ["Q"]),
        ({"P": "+", "Q": "+"}, "P and Q are shown to meet the action standard.", ["P", "Q"]),
        ({"P": "+-", "Q": "-+"}, "No product meets every action standard.", []),
        ({"P": "+-", "Q": "?+"}, "No product is shown to meet every action standard.", ["Q"]),
        ({"P": "-", "Q": " "}, "No product is shown to meet the action standard.", []),
        ({"P": "?-"}, "P does not meet the action standard for Salt.", []),
        ({"P": "?+"}, "P is not shown to meet the action standard for Odour: a.", ["P"]),
        ({"P": "++"}, "P meets every action standard.", ["P"]),
    ],
)
def test_the_headline_claims_only_what_was_demonstrated(products, headline, leaders):
    assert standards.answer(evidence(**products)).headline == headline
    assert standards.leaders(evidence(**products)) == leaders


def test_a_comparison_that_was_not_made_is_not_left_to_a_larger_panel():
    skipped, still_open = standards.answer(evidence(P="+ ", Q="+?")).caveats
    assert "could not be judged for P," in skipped and still_open.startswith("Q is not ruled out")
    assert "could not be judged" in standards.answer(evidence(P=" ", Q=" ")).headline


def test_the_grid_reads_without_colour_and_puts_the_best_first(capsys):
    study = sk.simulate.profile(
        12, ["A", "B", "C", "Now"], attributes=["Salt"], effects=[-3, 0, 0, 0]
    )
    frame = study.to_frame().assign(Sour=lambda frame: frame["Salt"].mask(frame["product"] == "C"))
    frame["Sour"] = 10 - frame["Sour"]
    study = sk.read(frame, control="Now")
    settings = Settings(wishes={"Salt": "not less:1.5", "Sour": "similar:1.5"})
    standards.show_grid(study, sk.profile.wish_evidence(study, settings.wishes), settings)
    printed = capsys.readouterr().out
    assert "at most 1.5 lower" in printed and "within 1.5" in printed
    rows = {line.split()[0]: line.strip() for line in printed.splitlines()[-3:]}
    assert list(rows) == ["B", "C", "A"]
    assert rows["A"].count("✗ Not met") == 2 and rows["C"].endswith("– Not compared")


def test_conclusions_come_before_the_answer_and_a_client_sees_no_assessor(capsys):
    study, settings = sk.simulate.paired(6, 2, 3), Settings(conclusions="Launch P1.")
    answer = Answer("P1 differs.", ["It is sweeter."], ["Few came."], ["Assessor 3 slept."])
    for show in (parts.show_answer, parts.show_conclusion):
        show(study, answer, settings)
        printed = capsys.readouterr().out
        assert printed.index("Launch P1.") < printed.index("P1 differs.") and "slept" not in printed
        is_title_block = show is parts.show_answer
        assert ("2 products · 6 assessors · 3 replicates" in printed) == is_title_block


def test_the_line_under_the_title_counts_consumers_and_says_what_is_simulated():
    study = sk.simulate.consumer(30, 2, attributes=["Salt"])
    assert parts.one_line(study) == "2 products · 30 consumers · 2 attributes · simulated data"
    assert "simulated" not in parts.one_line(sk.discrimination.from_counts(5, 9, "tetrad"))


def test_the_grid_explains_a_limit_and_a_product_that_was_never_chosen(monkeypatch):
    grid = {}
    monkeypatch.setattr(sk.show, "table", lambda *_, **options: grid.update(options))
    study = sk.datasets.skin_cream().select(["Silky 0 min", "Absorption"])
    settings = Settings(wishes={"Silky 0 min": "more", "Absorption": "similar:0.5"})
    standards.show_grid(study, sk.paired.wish_evidence(study, settings.wishes), settings)
    assert grid["shown"].loc["H"].iloc[0].endswith("never chosen")
    assert "only if the whole confidence interval lies inside" in grid["note"]


def test_the_design_table_keeps_its_messages_for_translation():
    table = parts.design_table(sk.discrimination.from_counts(5, 9, "tetrad"))
    assert all(isinstance(text, messages.Text) for text in [*table.index, *table["Details"]])
    assert table["Number"].to_dict() == {"Assessors": 9, "Products": 1, "Servings": 9, "Answers": 9}


def test_a_long_grid_keeps_the_best_products_and_the_intervals_keep_all(capsys):
    study = sk.simulate.discrimination(60, 20, dprime=[*[4] * 19, 0])
    settings = Settings(wishes={"Difference": "similar:2"})
    evidence = sk.discrimination.wish_evidence(study, settings.wishes)
    standards.show_grid(study, evidence, settings)
    rows = capsys.readouterr().out.splitlines()[-10:]
    assert rows[0].split()[:3] == [study.products[-1], "✓", "Met"]
    standards.show_intervals(study, evidence, settings)
    assert capsys.readouterr().out.count(" to ") == 20
