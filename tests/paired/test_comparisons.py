import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import binomtest, false_discovery_control, norm, studentized_range

import sensorykit as sk
from sensorykit.paired import exact, inference, models

WANTED = {"Sticky 0 min": "less", "Silky 0 min": "more", "Thickness": ("similar", 0.8)}


def test_verdicts_follow_the_signs_of_the_papers_table_3(skin_cream):
    verdict = sk.paired.verdicts(skin_cream.select("Silky 0 min")).loc["Silky 0 min", "verdict"]
    assert verdict[["C", "D", "G", "H"]].tolist() == [
        "no clear difference",
        "stronger",
        "weaker",
        "weaker",
    ]


def test_an_unadjusted_verdict_is_its_interval_and_holm_only_takes_away(skin_cream):
    plain, holm = (sk.paired.verdicts(skin_cream, alpha=0.1, adjust=a) for a in ("none", "holm"))
    assert ((plain["verdict"] == "stronger") == (plain["lower"] > 0)).all()
    assert ((plain["verdict"] == "weaker") == (plain["upper"] < 0)).all()
    assert (holm["p_value"] >= plain["p_value"]).all()
    smallest = [table["p_value"].groupby("attribute").min() for table in (holm, plain)]
    assert_allclose(smallest[0], 8 * smallest[1])


@pytest.mark.parametrize("assessors", [4, 7])
def test_a_clean_sweep_of_single_answers_is_the_sign_test(from_counts, assessors):
    p_value = sk.paired.verdicts(from_counts([[1]] * assessors, 1))["p_value"].iloc[0]
    assert p_value == pytest.approx(binomtest(assessors, assessors).pvalue)


def test_pairwise_is_tukey_kramer_for_independent_products(from_counts):
    shares = np.array([5, 10, 17]) / 20
    table = sk.paired.pairwise(from_counts([[5, 10, 17]], 20)).loc["y"]
    dprime = np.sqrt(2) * norm.ppf(shares)
    variance = 2 * shares * (1 - shares) / 20 / norm.pdf(norm.ppf(shares)) ** 2
    first, second = [0, 0, 1], [1, 2, 2]
    difference, se = dprime[first] - dprime[second], np.sqrt(variance[first] + variance[second])
    assert list(table.index) == [("A", "B"), ("A", "C"), ("B", "C")]
    assert_allclose(table[["difference", "se"]].T, [difference, se])
    assert_allclose(table["upper"], difference + 3.314 / np.sqrt(2) * se, atol=1e-3)  # tabled q
    assert_allclose(table["p_value"], studentized_range.sf(-difference / se * 2**0.5, 3, np.inf))


def test_pairs_with_an_infinite_product(from_counts):
    chosen = [[0, 0, 1, 2], [0, 0, 2, 2], [0, 0, 0, 2], [0, 0, 1, 2]] * 3
    table = sk.paired.pairwise(from_counts(chosen, 2)).loc["y"]
    assert np.isnan(table.loc[("A", "B"), "difference"]) and "Both" in table.loc[("A", "B"), "note"]
    rest = table.iloc[1:]
    assert (rest["difference"] == -np.inf).all() and rest["upper"].between(-9, 0).all()


def test_one_pair_comes_in_the_order_asked_and_is_still_adjusted(skin_cream):
    study = skin_cream.select("Silky 0 min")
    one = sk.paired.pairwise(study, products=("H", "A")).loc["Silky 0 min", "H", "A"]
    other = sk.paired.pairwise(study).loc["Silky 0 min", "A", "H"]
    assert (one["upper"], one["p_value"]) == pytest.approx((-other["lower"], other["p_value"]))


@pytest.mark.parametrize(("sweep", "threshold"), [(30, 0), (-30, 0.5)])
def test_a_clean_sweep_among_many_products_is_profiled_once(monkeypatch, sweep, threshold):
    dprimes = [sweep, *np.linspace(-1, 1, 13)]
    study = sk.simulate.paired(12, 14, 2, dprime=dprimes, sd_assessor=1, threshold=threshold)
    calls = []
    monkeypatch.setitem(models.METHODS, "exact", lambda *at: calls.append(1) or exact.evaluate(*at))
    sk.paired.fit(study, "Attribute 1")
    for_the_fit = len(calls)
    shared = sk.paired.pairwise(study).iloc[[0, 3, 12]]
    assert len(calls) < 3 * for_the_fit
    monkeypatch.setattr(inference, "FEW_PAIRS", 100)
    each = pd.concat(sk.paired.pairwise(study, products=key[1:]) for key in shared.index)
    assert_allclose(shared[["lower", "upper"]], each[["lower", "upper"]], atol=0.1)
    # Far out a Wald test is more cautious than a likelihood ratio, but no verdict is at stake.
    assert_allclose(*(np.log10(t["p_value"].clip(0.001)) for t in (shared, each)), atol=0.15)


def test_any_difference_allows_for_the_number_of_attributes(skin_cream):
    verdicts = sk.paired.verdicts(skin_cream)
    table = sk.paired.any_difference(verdicts)
    assert tuple(table.index) == skin_cream.attributes
    assert_allclose(table["p_value"], 8 * verdicts["p_unadjusted"].to_numpy().reshape(8, 8).min(1))
    assert_allclose(table["p_false_discovery"], false_discovery_control(table["p_value"]))


def test_wishes_find_the_papers_best_candidate(skin_cream):
    table = sk.paired.wishes(skin_cream, WANTED)
    assert list(table) == ["Sticky 0 min: less", "Silky 0 min: more", "Thickness: similar (±0.8)"]
    assert list(table.index[(table == "met").all(axis=1)]) == ["D"]
    assert table.loc["H"].tolist() == [
        "missed",
        "missed",
        "undecided",
    ]  # Table 3: −1.06 on Thickness
    assert table.equals(sk.paired.wishes(skin_cream, WANTED | {"Thickness": "Similar: 0,8"}))


@pytest.mark.parametrize(
    ("wish", "outcomes"),
    [
        ("more", ["missed", "undecided", "met"]),
        ("less", ["met", "undecided", "missed"]),
        ("similar:0.5", ["missed", "met", "missed"]),
        ("similar:0.1", ["missed", "undecided", "missed"]),
        ("not more:0.5", ["met", "met", "missed"]),
        ("not-less:0.5", ["missed", "met", "met"]),
    ],
)
def test_each_kind_of_wish(from_counts, wish, outcomes):
    study = from_counts([[1, 5, 9]] * 12, 10)
    assert sk.paired.wishes(study, {"y": wish}).iloc[:, 0].tolist() == outcomes


def test_the_products_share_alpha_in_the_interval_that_decides_a_margin(from_counts):
    study = from_counts([[20, 5]], 40)
    # At a share of a half, a d-prime's standard error is √(π / n), and half an answer is √π / n.
    edge = norm.isf(0.05 / 2) * np.sqrt(np.pi / 40) + np.sqrt(np.pi) / 40
    for margin, outcome in ((edge + 0.001, "met"), (edge - 0.001, "undecided")):
        row = sk.paired.wish_evidence(study, {"y": ("similar", margin)}).iloc[0]
        assert (row["outcome"], row["level"], row["upper"]) == (outcome, 0.95, pytest.approx(edge))


@pytest.mark.parametrize("replicates", [1, 4])
def test_a_margin_is_on_one_scale_whether_or_not_the_interaction_can_be_estimated(replicates):
    settings = {"dprime": [1.5, -1.5], "sd_assessor": 1, "sd_interaction": 2}
    study = sk.simulate.paired(2000, 2, replicates, attributes=["y"], **settings)
    table = sk.paired.wish_evidence(study, {"y": "similar:1"})
    assert_allclose(table["dprime"], np.array([1.5, -1.5]) / np.sqrt(1 + 5 / 2), atol=0.1)
    assert set(table["outcome"]) == {"met"}


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        ({}, "at least one action standard"),
        ({"Thick": "more"}, "no attribute"),
        ({"Thickness": "mor"}, "Did you mean 'more'"),
        ({"Thickness": None}, "no action standard"),
        ({"Thickness": "more:1"}, "takes no margin"),
        ({"Thickness": "similar"}, "needs a margin"),
        ({"Thickness": ("similar", -1)}, "needs a margin"),
        ({"Thickness": "not more:lots"}, "needs a margin"),
    ],
)
def test_a_bad_wish_says_how_to_write_it(skin_cream, wanted, message):
    with pytest.raises(sk.DataError, match=message):
        sk.paired.wishes(skin_cream, wanted)
