"""The paired report says what the data show, and keeps assessors out of a client's part."""

from dataclasses import replace

import numpy as np
import pandas as pd

import sensorykit as sk
from sensorykit import report


def page(study, wishes=None):
    fits = {name: sk.paired.fit(study, name) for name in study.attributes}
    outcomes = wishes and sk.paired.wishes(study, wishes)
    return str(report.paired.summary(study, sk.paired.verdicts(study), fits, wishes=outcomes))


def test_the_page_gives_each_direction_and_the_best_candidate():
    study = sk.simulate.paired(40, list("ABC"), 4, attributes=["Silky"], dprime=[1.5, 0, -1.5])
    said = page(study, {"Silky": "more"})
    assert "2 of the 3 products differ from the control." in said and "A meets the wish." in said
    share = np.mean(study.scores("Silky")[:, 0])
    assert f"Product A is stronger on Silky. It was chosen in {share:.0%}" in said
    assert "Product B shows no clear difference." in said and "Product C is weaker" in said


def test_the_skin_creams_page_has_sizes_open_wishes_and_the_clean_sweep():
    wishes = {"Sticky 0 min": "less", "Silky 0 min": "more", "Absorption": "similar:0.5"}
    said = page(sk.datasets.skin_cream(), wishes)
    assert "D is the best candidate, meeting 2 of the 3 wishes. Still open: Absorption" in said
    assert "D is stronger on Absorption" in said
    assert "Thickness: A and G are stronger (chosen 95 to 98%)" in said  # the paper's Table 2
    assert "Every answer went one way for H on Silky 0 min" in said


def test_a_chance_finding_among_many_attributes_is_not_confirmed():
    assert "they hold on 0." in page(sk.simulate.paired(60, 1, 1, attributes=60))


def test_a_product_with_one_weak_finding_in_eight_attributes_is_not_confirmed():
    study = sk.datasets.skin_cream()
    verdicts = sk.paired.verdicts(study)
    own = (slice(None), "F")
    verdicts.loc[own, "verdict"] = ["weaker", *["no clear difference"] * 7]
    for p, doubtful in ((0.007, True), (0.006, False)):  # 0.05 / 8 lies between
        verdicts.loc[own, "p_value"] = [p, *[0.5] * 7]
        said = str(report.paired.summary(study, verdicts, {}))
        assert ("no difference is confirmed for F." in said) == doubtful


def test_no_candidate_is_named_where_each_misses_a_wish():
    wishes = pd.DataFrame({"a": ["met", "missed"], "b": ["missed", "met"]}, index=["P", "Q"])
    assert report.paired.candidates(wishes)[0] == "No product meets the wishes."


def test_the_share_of_ties_is_given():
    study = sk.simulate.paired(10, 1, 2, attributes=["y"])
    study = replace(study, values=np.tile([1, 1, 0.5, 0, 1], 4)[:, None])
    assert "“no difference” in 20% of the answers" in page(study)
    assert report.paired.chosen_table(study).loc["P1", "y"].round().tolist() == [60, 20, 20]


def test_notes_on_assessors_are_kept_apart():
    fits = {"Silky 0 min": sk.paired.fit(sk.datasets.skin_cream(), "Silky 0 min")}
    assert "9 and 23" in str(report.paired.assessor_notes(fits))
    assert "23" not in str(notes := report.paired.model_notes(fits)) and "H was never" in str(notes)
