import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import sensorykit as sk


def test_dunnett_matches_mvtnorm_on_the_cheese(cheese, reference):
    wanted = reference("control_dunnett").set_index(["attribute", "product"])
    found = sk.profile.against_control(cheese, 1, allow_for_scaling=False).loc[wanted.index]
    assert_allclose(found[["difference", "se"]], wanted[["difference", "se"]], rtol=1e-5)
    assert_allclose(found["p_value"], wanted["p_value"], atol=1e-3)
    assert ((found["direction"] != "") == (found["p_value"] < 0.05)).all()


def test_one_product_against_the_control_is_a_paired_t_test():
    study = sk.simulate.profile(9, 2, effects=[0, 1])
    control, product = study.scores("Attribute 1").mean(axis=2).T
    wanted = stats.ttest_rel(product, control)
    row = sk.profile.against_control(study, "P1").iloc[0]
    found = row["lower"], row["upper"], row["p_value"]
    assert found == pytest.approx((*wanted.confidence_interval(), wanted.pvalue), rel=1e-6)
    row = sk.profile.wish_evidence(study, {"Attribute 1": "similar:1"}, "P1").iloc[0]
    assert (row["lower"], row["upper"]) == pytest.approx(wanted.confidence_interval(0.9))


@pytest.mark.parametrize(
    ("wish", "outcomes"),
    [
        ("more", ["missed", "undecided", "met", "met"]),
        ("similar:1", ["missed", "met", "undecided", "missed"]),
        (("not more", 1), ["met", "met", "undecided", "missed"]),
    ],
)
def test_wishes_follow_the_true_differences(wish, outcomes):
    study = sk.simulate.profile(12, 5, effects=[0, -2, 0, 1, 2], error=0.5)
    assert sk.profile.wishes(study, {"Attribute 1": wish}, "P1").iloc[:, 0].tolist() == outcomes


def test_products_just_outside_a_margin_seldom_yield_one_that_meets_it():
    study = sk.simulate.profile(12, 7, 1, attributes=200, effects=[0, *[2.001, -2.001] * 3])
    met = sk.profile.wishes(study, dict.fromkeys(study.attributes, "similar:2"), "P1") == "met"
    assert 0 < met.any().sum() <= stats.binom.ppf(0.999, 200, 0.05)


def test_products_that_everybody_scores_0_do_not_narrow_a_wishs_interval(from_cube):
    cube = sk.simulate.profile(10, 6, level=0, mean=1).scores("Attribute 1")
    cube[:, 2:] = 0
    control, product = cube.mean(axis=2).T[:2]
    row = sk.profile.wish_evidence(from_cube(cube), {"y": "similar:1"}, 1).iloc[0]
    margin = stats.t.isf(0.05 / 5, 45) * stats.sem(product - control)
    assert row["upper"] - row["difference"] >= margin * (1 - 1e-9)


def test_the_control_must_be_named_and_scored():
    frame = sk.simulate.profile(6, 3, attributes=2).to_frame()
    frame.loc[frame["product"] == "P2", "Attribute 1"] = np.nan
    study = sk.read(frame)
    with pytest.raises(sk.DataError, match="which product is the control"):
        sk.profile.against_control(study)
    evidence = sk.profile.wish_evidence(study, {"Attribute 1": "similar:99"}, "P2")
    assert set(evidence["outcome"]) == {"undecided"} and "control" in evidence["note"].iloc[0]
