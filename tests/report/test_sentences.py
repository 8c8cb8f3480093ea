"""Page one says what the data show, and no more."""

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

import sensorykit as sk
from sensorykit import report, show


def profile_page(study):
    test = sk.profile.permutation_test(study, methods="mam_ca", n_resamples=999, n_jobs=1)
    return str(report.profile.summary(study, test))


def paired_page(study, wishes=None):
    fits = {name: sk.paired.fit(study, name) for name in study.attributes}
    outcomes = wishes and sk.paired.wishes(study, wishes)
    return str(report.paired.summary(study, sk.paired.verdicts(study), fits, wishes=outcomes))


def test_a_profiles_page_names_the_planted_differences():
    effects = {"Sweet": [3, 0, 0, -3], "Sour": [0, 0, 0, 0]}
    page = profile_page(
        sk.simulate.profile(10, list("WXYZ"), attributes=list(effects), effects=effects, rng=1)
    )
    assert "10 assessors scored 4 products on 2 attributes, each product twice." in page
    assert "The products differ on 1 of the 2 attributes: Sweet." in page
    assert "No difference was shown on Sour, though one may exist." in page
    assert "Product W is high on Sweet." in page and "Product Z is low on Sweet." in page
    assert "Nothing clearly marks out X and Y." in page
    assert "These data are simulated." in page


def test_chance_findings_among_many_attributes_are_called_unconfirmed():
    page = profile_page(sk.simulate.profile(8, 4, attributes=80))
    assert "Allowing for that, 0 of the" in page and "as unconfirmed" in page


def test_a_panel_too_small_for_any_verdict_is_told_so():
    page = profile_page(sk.simulate.profile(5, 2, effects=[0, 9]))
    assert "No attribute was shown to separate the products." in page
    assert "Too few assessors" in page


def test_a_reversed_assessor_gets_advice():
    study = sk.simulate.profile(10, 8, effects=3, scaling=[-1, *[1] * 9], error=0.4)
    (advice,) = map(show.plain, report.profile.training(sk.profile.feedback(study)))
    assert advice.startswith("Assessor 1 ranks the products the other way round on Attribute 1.")


def test_a_paired_page_gives_each_direction_and_the_best_candidate():
    study = sk.simulate.paired(40, list("ABC"), 4, attributes=["Silky"], dprime=[1.5, 0, -1.5])
    page = paired_page(study, {"Silky": "more"})
    assert "2 of the 3 products differ from the control." in page
    assert "A meets the wish." in page
    share = np.mean(study.scores("Silky")[:, 0])
    assert f"Product A is stronger on Silky. It was chosen in {share:.0%}" in page
    assert "Product B shows no clear difference." in page and "Product C is weaker" in page
    assert "triangle" in page


def test_a_never_chosen_product_is_explained():
    assert "Every answer went one way for H on Silky 0 min" in paired_page(sk.datasets.skin_cream())


def test_no_candidate_is_named_where_each_misses_a_wish():
    wishes = pd.DataFrame({"a": ["met", "missed"], "b": ["missed", "met"]}, index=["P", "Q"])
    assert report.paired.candidates(wishes)[0] == "No product meets the wishes."


@given(st.integers(0, 80), st.integers(1, 5), st.integers(1, 4))
def test_pages_hold_every_item_in_whole_rows(n, rows, row):
    pages = report.pages(range(n), rows * row, row=row)
    assert [item for page in pages for item in page] == list(range(n))
    assert len(pages) == -(-n // (rows * row)) and all(len(page) <= rows * row for page in pages)
    assert all(len(page) % row == 0 for page in pages[:-1])


def test_the_page_does_not_say_that_everybody_had_every_product_when_they_did_not():
    frame = sk.simulate.profile(6, 4, effects=2).to_frame()
    skipped = (frame["assessor"] == "1") & (frame["product"] == "P1")
    assert "some or all of the products twice" in profile_page(sk.read(frame[~skipped]))
