import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import binomtest, norm, studentized_range

import sensorykit as sk

WANTED = {"Sticky 0 min": "less", "Silky 0 min": "more", "Thickness": ("similar", 0.5)}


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


def test_wishes_find_the_papers_best_candidate(skin_cream):
    table = sk.paired.wishes(skin_cream, WANTED)
    assert list(table) == ["Sticky 0 min: less", "Silky 0 min: more", "Thickness: similar (±0.5)"]
    assert list(table.index[(table == "met").all(axis=1)]) == ["D"]
    assert set(table.loc["H"]) == {"missed"}
    assert table.equals(sk.paired.wishes(skin_cream, WANTED | {"Thickness": "Similar: 0,5"}))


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


def test_similarity_needs_the_90_percent_interval_inside_the_margin(skin_cream):
    edge = sk.paired.fit(skin_cream, "Thickness").intervals(0.9).loc["D", "upper"]
    for margin, outcome in ((edge + 0.001, "met"), (edge - 0.001, "undecided")):
        row = sk.paired.wish_evidence(skin_cream, {"Thickness": ("similar", margin)}).iloc[3]
        assert (row["outcome"], row["level"], row["upper"]) == (outcome, 0.9, edge)


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        ({}, "at least one wish"),
        ({"Thick": "more"}, "no attribute"),
        ({"Thickness": "mor"}, "Did you mean 'more'"),
        ({"Thickness": None}, "no wish"),
        ({"Thickness": "more:1"}, "takes no margin"),
        ({"Thickness": "similar"}, "needs a margin"),
        ({"Thickness": ("similar", -1)}, "needs a margin"),
        ({"Thickness": "not more:lots"}, "needs a margin"),
    ],
)
def test_a_bad_wish_says_how_to_write_it(skin_cream, wanted, message):
    with pytest.raises(sk.DataError, match=message):
        sk.paired.wishes(skin_cream, wanted)
