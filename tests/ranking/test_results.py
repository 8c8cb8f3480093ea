"""Expected values are from R, from SciPy, or from counting every permutation."""

from itertools import combinations, permutations, product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import sensorykit as sk

ONE = "Attribute 1"


def ranked(rows, rank_one="most"):
    """A row of ranks for each assessor."""
    wide = pd.DataFrame(rows, columns=list("ABCDEFGH")[: len(rows[0])])
    frame = wide.rename_axis("Assessor").reset_index().melt("Assessor", None, "Product", "Sweet")
    return sk.read(frame, kind="ranking", rank_one=rank_one)


def beaten(*trials):
    """Each trial is an assessor, a winner and a loser, as in "1AB"."""
    frame = pd.DataFrame(map(list, trials), columns=["Assessor", "Winner", "Loser"])
    return sk.read(frame, kind="pairs")


def test_the_statistic_is_friedmans_with_ties():
    study = sk.simulate.ranking(15, 5, dprime=[0, 0, 0.5, 1, 1], threshold=0.3)
    ranks = study.scores(ONE)[..., 0]
    assert (ranks % 1 > 0).any()
    statistic = sk.ranking.verdicts(study, n_resamples=99)["statistic"].item()
    assert statistic == pytest.approx(stats.friedmanchisquare(*ranks.T).statistic)


def test_the_p_value_is_that_of_all_permutations():
    rows = [(1, 2, 3), (1, 3, 2), (1.5, 1.5, 3), (2, 1, 3)]
    every = np.array(list(product(*map(permutations, rows))))
    exact = ((every.sum(axis=1) ** 2).sum(axis=1) >= (np.sum(rows, axis=0) ** 2).sum()).mean()
    assert sk.ranking.verdicts(ranked(rows))["p_value"].item() == pytest.approx(exact, abs=0.012)


def test_a_pair_of_ranks_must_pass_by_its_own_differences_and_by_tukeys_test():
    study = sk.simulate.ranking(14, 4, dprime=[0, 0.2, 1, 3])
    ranks = study.scores(ONE)[..., 0]
    each_pair = np.array([first - second for first, second in combinations(ranks.T, 2)])
    variances = each_pair.var(axis=1, ddof=1)
    deciding = set()
    for differences, row in zip(each_pair, sk.ranking.pairwise(study).itertuples(), strict=True):
        pooled = min(np.average(variances, weights=variances), np.mean(differences**2))
        se = np.array([max(stats.sem(differences), 2 / 14), np.sqrt(pooled / 14)]) / 2**0.5
        continuity = np.array([1 / 14, 0])
        ranges = (abs(differences.mean()) - continuity).clip(0) / se
        p_values = stats.studentized_range.sf(ranges, 4, [13, 39])
        half_widths = se * [4.151, 3.795] + continuity  # R: qtukey(0.95, 4, c(13, 39))
        assert row.p_value == pytest.approx(p_values.max(), rel=1e-3, abs=1e-9)
        assert row.upper == pytest.approx(differences.mean() + half_widths.max(), abs=1e-3)
        deciding.add(half_widths.argmax())
    assert deciding == {0, 1}


@pytest.mark.parametrize(("panel", "twins"), [(8, 1), (9, 2), (10, 3), (11, 4)])
def test_twins_beside_other_products_are_separated_in_at_most_5_percent(panel, twins):
    """Each assessor orders two equal products by the toss of a coin, so the chance is exact."""
    others = tuple(range(3, max(2 * twins, 3) + 1))
    chance = 0
    for k in range(panel + 1):
        study = ranked([(1, 2, *others)] * k + [(2, 1, *others)] * (panel - k))
        differ = sk.ranking.pairwise(study, n_resamples=99).loc[("Sweet", "A", "B"), "differ"]
        chance += differ * stats.binom.pmf(k, panel, 0.5)
    assert 0 < 1 - (1 - chance) ** twins <= 0.05


def test_products_that_six_assessors_place_alike_make_no_false_pairs_among_the_rest():
    study = sk.simulate.ranking(6, 6, attributes=300, dprime=[0, 0, 0, 0, 8, 16])
    differ = sk.ranking.pairwise(study, n_resamples=39)["differ"]
    among_equals = differ[differ.index.isin(["P2", "P3", "P4"], level="other")]
    assert among_equals.groupby("attribute").any().mean() <= 0.05


def test_a_unanimous_order_of_two_products_does_not_wait_for_agreement_on_the_others():
    study = ranked([(1, 2, *np.roll([3, 4, 5, 6, 7], k)) for k in range(15)])
    assert sk.ranking.pairwise(study).loc[("Sweet", "A", "B"), "differ"]


def test_three_assessors_who_agree_do_not_separate_neighbours():
    """Two equal products are put in one order by all three in a quarter of the studies."""
    study = ranked([(1, 2, 3, 4)] * 3)
    assert sk.ranking.verdicts(study)["significant"].item()
    assert not sk.ranking.pairwise(study).loc[("Sweet", "A", "B"), "differ"]


@pytest.mark.parametrize(("rank_one", "letters"), [("most", "abc"), ("least", "cba")])
def test_the_first_letter_and_the_wins_go_to_the_most(rank_one, letters):
    study = ranked([(1, 2, 3)] * 12, rank_one)
    table = sk.ranking.scale(study)
    assert table["value"].tolist() == [1, 2, 3]
    assert "".join(table["letters"]) == letters
    assert set(sk.ranking.wins(study)["share"]) == {1 if rank_one == "most" else 0}


def test_dprimes_agree_with_bradleyterry2():
    """Rscript benchmarks/bradleyterry.R, on this study's frame, with BradleyTerry2 1.1.2."""
    study = sk.simulate.pairs(10, 4, 2, dprime=[0, 0.4, 0.8, 1.2], sd_interaction=0.7, missing=0.2)
    table = sk.ranking.scale(study)
    assert_allclose(table["value"], [-0.7249977, 0.01561706, 0.06916456, 0.640216], atol=1e-5)
    assert_allclose(table["se"], [0.3360257, 0.2571313, 0.2335122, 0.2973902], atol=1e-5)


def test_the_overall_test_of_pairs_reverses_whole_assessors():
    study = sk.simulate.pairs(8, 3, 2, dprime=[0, 0.3, 0.9], sd_interaction=0.5)
    won = study.scores(ONE).sum(axis=2) - 2  # of four trials each
    signs = np.array(list(product((-1, 1), repeat=8)))
    exact = (((signs @ won) ** 2).sum(axis=1) >= (won.sum(axis=0) ** 2).sum()).mean()
    assert sk.ranking.verdicts(study)["p_value"].item() == pytest.approx(exact, abs=0.015)


def test_a_preference_test_is_the_exact_binomial_test_and_a_tie_counts_half():
    answers = ["Old"] * 19 + ["New"] * 35 + ["No preference"] * 6
    study = sk.read(pd.DataFrame({"Consumer": range(60), "Preferred": answers}), kind="pairs")
    row = sk.ranking.pairwise(study).loc[("Preference", "New", "Old")]
    assert row["p_value"] == pytest.approx(stats.binomtest(35, 54).pvalue)
    assert row["difference"] == pytest.approx(2**0.5 * stats.norm.ppf(38 / 60))


def test_incomplete_rankings_are_analysed_as_their_pairs():
    gap = np.nan
    study = ranked([(1, 2, 3, gap), (gap, 2, 1, 3), (2, gap, 3, 1), (3, 1, gap, 2)], "least")
    pairs = beaten(
        *["0BA", "0CA", "0CB", "1BC", "1DB", "1DC", "2CA", "2AD", "2CD", "3AB", "3AD", "3DB"]
    )
    ours, theirs = (sk.ranking.scale(s).reset_index(drop=True) for s in (study, pairs))
    pd.testing.assert_frame_equal(ours, theirs)
    assert "not as ranked last" in study.warnings[0]


def test_a_product_that_always_wins_has_a_finite_estimate_and_a_sentence():
    study = beaten(*(f"{k}AB" for k in range(10)))
    table = sk.ranking.scale(study)
    assert np.ptp(table["value"]) == pytest.approx(2**0.5 * stats.norm.ppf(10.5 / 11))
    assert (table["se"] > 0.2).all()
    assert "far higher" in study.warnings[0]


def test_a_difference_that_no_loss_limits_has_one_limit_and_a_sentence():
    study = sk.simulate.pairs(9, ["A", "B", "C", "D"], dprime=[20, 20, 0, 0])
    table = sk.ranking.pairwise(study).loc[ONE]
    assert np.isposinf(table["upper"]).tolist() == [False, True, True, True, True, False]
    assert np.isfinite(table["lower"]).all()
    assert table["differ"].equals(table["lower"].gt(0).rename("differ"))
    assert "never lost" in study.warnings[-1]
    scale = sk.ranking.scale(study)
    assert (scale["lower"] <= [10, 10, -10, -10]).all() and (
        scale["upper"] >= [10, 10, -10, -10]
    ).all()
    assert np.isfinite(scale["lower"]).tolist() == [True, True, False, False]
    assert [line.get_marker() for line in sk.plots.ranking_scale(study).lines[:4]] == list("<<>>")
    other_way = sk.ranking.pairwise(sk.simulate.pairs(9, 2, dprime=[0, 20]))
    assert np.isneginf(other_way["lower"].item()) and other_way["upper"].item() < 0


@pytest.mark.parametrize(
    "trials",
    [
        "1AB 2BA 1CD 2DC 1AC 2BD 3AB 4BA 3CD 4DC 3AC 4BD",  # A and B never lose to C and D
        "1AB 2BA 3AB 4BA 1CD 2DC 3CD 4DC 5BC 5CB",  # one assessor links the two groups
    ],
)
def test_a_fit_with_no_maximum_is_kept_finite(trials):
    table = sk.ranking.scale(beaten(*trials.split()))
    assert table["value"].abs().max() < 2
    assert table["se"].between(0.2, 2).all()


@pytest.mark.parametrize(
    ("trials", "reason"),
    [
        ("1AB 2BA 1CD 2CD", "No comparison links A and B with C and D"),
        ("1AB 1BC 1CA", "one assessor"),
    ],
)
def test_what_cannot_be_tested_has_a_reason_and_no_letters(trials, reason):
    study = beaten(*trials.split())
    assert reason in sk.ranking.verdicts(study)["note"].item()
    assert reason in study.warnings[0]
    assert set(sk.ranking.scale(study)["letters"]) == {""}
    assert sk.ranking.pairwise(study)["p_value"].isna().all()


@pytest.mark.parametrize("simulate", [sk.simulate.ranking, sk.simulate.pairs])
def test_names_and_codes_change_no_result(simulate):
    study = simulate(9, 4, 2, dprime=[0, 0.2, 0.4, 0.9], sd_interaction=0.5)
    other = study.renamed(products={"P3": "Z", "P1": "Y"}).anonymised()
    pd.testing.assert_frame_equal(sk.ranking.verdicts(study), sk.ranking.verdicts(other))
    values = sk.ranking.scale(other).loc[ONE].loc[["Y", "P2", "Z", "P4"], ["value", "se"]]
    assert_allclose(values, sk.ranking.scale(study)[["value", "se"]])


@pytest.mark.parametrize(
    ("simulate", "options"), [(sk.simulate.ranking, {"rank_one": "most"}), (sk.simulate.pairs, {})]
)
def test_a_part_of_a_study_reads_back_from_its_file(simulate, options, tmp_path):
    whole = simulate(8, ["0", "1", "2", "3"], 3, attributes=["Sweet", "Sour"], threshold=0.3)
    part = whole.without(products="2", assessors=3).select(replicates=[1, 3])
    part.to_frame().to_csv(tmp_path / "part.csv", index=False)
    again = sk.read(tmp_path / "part.csv", kind=whole.kind, **options)
    pd.testing.assert_frame_equal(sk.ranking.scale(part), sk.ranking.scale(again))
    assert set(sk.ranking.wins(again)[["wins", "ties", "losses"]].sum(axis=1)) == {14}


def test_an_attribute_with_no_answers_stops_no_other():
    frame = sk.simulate.ranking(6, 3, attributes=["Sweet", "Sour"]).to_frame().assign(Sour=np.nan)
    study = sk.Ranking.from_rows(frame.iloc[:, :3], frame.iloc[:, 3:], ["Sweet", "Sour"])
    assert sk.ranking.verdicts(study)["p_value"].isna().tolist() == [False, True]
    for table in (sk.ranking.scale(study), sk.ranking.pairwise(study)):
        assert table.loc["Sour", "lower"].isna().all()


def test_another_kind_of_study_is_sent_to_its_own_analysis():
    with pytest.raises(sk.DataError, match=r"sk\.profile"):
        sk.ranking.scale(sk.simulate.profile())


def test_the_salad_dressings_agree_with_r(public, reference):
    study = sk.read(public / "salad_ranks.csv", rank_one="most", columns_are="{product}")
    expected = reference("ranking_salad")
    assert_allclose(sk.ranking.scale(study)["value"], expected["mean_rank"], rtol=1e-6)
    assert_allclose(sk.ranking.verdicts(study)["statistic"], expected["friedman"][0], rtol=1e-6)


def test_the_tone_mappings_agree_with_r(public, reference):
    table = sk.ranking.scale(sk.read(public / "tone_mapping_pairs.csv", kind="pairs"))
    expected = reference("pairs_tone_mapping")[["dprime", "se"]]
    assert_allclose(table[["value", "se"]], expected, atol=1e-5)
