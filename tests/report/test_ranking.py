"""The template's cells run in this process, on every awkward kind of study."""

from dataclasses import replace

import nbformat
import pandas as pd
import pytest

import sensorykit as sk
from sensorykit.common.folders import TEMPLATES

SETTINGS = sk.report.Settings(permutations=199)


def answer(study):
    return sk.report.ranking.answer(study, SETTINGS)


def ranks(dprime, attributes="Sweet", assessors=20, **options):
    products = ["Oat", "Pea", "Rye"][: len(dprime)]
    return sk.simulate.ranking(assessors, products, attributes=attributes, dprime=dprime, **options)


def beaten(trials):
    frame = pd.DataFrame(map(list, trials.split()), columns=["Assessor", "Winner", "Loser"])
    return sk.read(frame, kind="pairs")


@pytest.mark.parametrize(
    ("study", "headline"),
    [
        (ranks([0, 9, 4]), "Pea is judged highest for Sweet."),
        (replace(ranks([0, 9, 4]), rank_one="least"), "Oat is judged highest for Sweet."),
        (ranks([0, 9, 4], "Preference"), "Pea is preferred to all the other products."),
        (ranks([0, 9], "Preference"), "Pea is preferred to Oat."),
        (ranks([0, 0], "Preference", threshold=9), "Every answer is a tie, so no test was made."),
        (ranks([9, 0, 4], "Rank"), "Oat is ranked above all the other products (rank 1 = most)."),
        (
            ranks([0, 9, 4], ["Sweet", "Sour"]),
            "The products differ on 2 of the 2 attributes tested.",
        ),
        (ranks([0, 9, 4], ["Sweet", "Liking"]), "Pea is preferred to all the other products."),
        (beaten("1AB 2BA 3AB"), "The products were not shown to differ."),
    ],
)
def test_the_headline_follows_the_question_and_the_direction(study, headline):
    assert answer(study).headline == headline


def test_a_lead_that_is_not_significant_is_not_called_a_win():
    trials = [f"{k}{pair}" for k in range(10) for pair in ("AC", "BC", "AB" if k < 6 else "BA")]
    assert answer(beaten(" ".join(trials))).headline == (
        "Product A is the leading choice, but is not significantly ahead of B."
    )


def test_what_was_not_tested_is_not_worded_as_no_difference():
    for study in (beaten("1AB 2BA 1CD 2CD"), beaten("1AB 1BC 1AC")):
        assert answer(study).headline in study.warnings
        assert "differ" not in str(answer(study))


@pytest.mark.parametrize("rank_one", ["most", "least"])
def test_the_axis_says_which_end_is_first_and_the_most_is_on_top(rank_one):
    ax = sk.plots.ranking_scale(replace(ranks([0, 9, 4]), rank_one=rank_one))
    assert f"rank 1 = {rank_one}" in ax.get_xlabel()
    assert ax.get_yticklabels()[0].get_text() == {"most": "Pea", "least": "Oat"}[rank_one]


def test_action_standards_are_refused():
    with pytest.raises(sk.DataError, match="no control"):
        sk.report.ranking.sections(ranks([0, 1]), sk.report.Settings(wishes={"Sweet": "more"}))


@pytest.mark.parametrize(
    "study",
    [
        ranks([0, 1, 2], ["Sweet", "Sour"], block=2),
        ranks([0, 1], "Preference", threshold=0.5),
        ranks([0, 1, 2], assessors=1),
        beaten("1AB 2BA 1CD 2CD"),
        sk.simulate.pairs(6, 15, missing=0.7).without(products="P3"),
    ],
)
def test_the_template_runs(study, capsys):
    sections = {f"if-{name}" for name in sk.report.ranking.sections(study, SETTINGS)}
    variables = {"study": study, "settings": SETTINGS}
    for cell in nbformat.read(TEMPLATES / "ranking_report.ipynb", 4).cells:
        tags = set(cell.metadata.get("tags", ()))
        applies = {tag for tag in tags if tag.startswith("if-")} <= sections
        if cell.cell_type == "code" and applies and not tags & {"settings", "data"}:
            exec(cell.source, variables)
    assert variables["answer"].headline in capsys.readouterr().out
