from dataclasses import replace
from itertools import permutations, product

import numpy as np
import pytest
from scipy.stats import fisher_exact

import sensorykit as sk
from sensorykit.paired import permutation
from sensorykit.paired.counts import Counts


def product_p(study, **options):
    return sk.paired.tests(study, **options).xs("product", level="effect")["p_value"].iloc[-1]


def centred_chi_squared(chosen, trials):
    residuals = chosen - trials * (chosen.sum(axis=1) / trials.sum(axis=1))[:, None]
    return (residuals.sum(axis=0) ** 2 / trials.sum(axis=0)).sum()


def test_permutation_matches_full_enumeration_with_absences_and_unequal_cells(from_counts):
    chosen = np.array([[3, 1, 0], [2, 0, 1], [0, 2, 0], [1, 0, 1]])
    trials = np.array([[3, 2, 2], [2, 3, 4], [0, 3, 2], [1, 0, 3]])
    orders = [
        [o for o in permutations(range(3)) if ((n[list(o)] > 0) == (n > 0)).all()] for n in trials
    ]
    null = [
        centred_chi_squared(*(np.take_along_axis(a, np.array(order), 1) for a in (chosen, trials)))
        for order in product(*orders)
    ]
    exact = np.mean(np.array(null) > centred_chi_squared(chosen, trials) - 1e-9)
    assert product_p(from_counts(chosen, trials), n_resamples=40_000) == pytest.approx(
        exact, abs=0.008
    )


def test_when_each_assessor_judged_one_product_it_is_fishers_test(from_counts):
    chosen = [[1, 0]] * 7 + [[0, 0]] * 3 + [[0, 1]] * 3 + [[0, 0]] * 7
    study = from_counts(chosen, np.repeat([[1, 0], [0, 1]], 10, axis=0))
    assert product_p(study) == pytest.approx(fisher_exact([[7, 3], [3, 7]]).pvalue, abs=0.015)


def test_absences_do_not_let_the_assessors_levels_into_the_product_test(skin_cream):
    # Pooled totals give 0.028 here, and the paper's likelihood ratio test 0.001.
    assert product_p(skin_cream.select("Greasy 0 min")) == pytest.approx(0.002, abs=0.0015)


def test_one_assessor_with_two_products_does_not_undo_a_design_between_assessors(from_counts):
    chosen = [[1, 0]] * 10 + [[0, 0]] * 10 + [[1, 1]]
    trials = [[1, 0]] * 10 + [[0, 1]] * 10 + [[1, 1]]
    assert product_p(from_counts(chosen, trials), n_resamples=999) == 0.001


def test_a_seed_gives_one_p_value_however_the_study_is_written(monkeypatch):
    monkeypatch.setattr(permutation, "CHUNK", 5000)
    study = sk.simulate.paired(12, 4, 3, attributes=2, sd_interaction=1, missing=0.2)
    frame = study.to_frame().sample(frac=1, random_state=0)
    frame["assessor"] = frame["assessor"].map(lambda label: f"N{int(label) * 5 % 13}")
    names = list(study.attributes)
    variants = [
        sk.Paired.from_rows(frame, frame[names].to_numpy(), names),
        replace(study, values=1 - study.values),
        study.select(names[-1]),
    ]
    expected = product_p(study, n_resamples=999, n_jobs=1)
    assert [product_p(variant, n_resamples=999, n_jobs=2) for variant in variants] == [expected] * 3
    assert product_p(study, n_resamples=999, rng=1) != expected


def test_permutation_holds_its_level_under_an_interaction():
    study = sk.simulate.paired(10, 4, 6, attributes=400, sd_assessor=1, sd_interaction=1.5)
    counts = [Counts.of(study, attribute) for attribute in study.attributes]
    p_values = [
        permutation.p_value(one, n_resamples=99, seed=seed, n_jobs=1, label="")
        for seed, one in enumerate(counts)
    ]
    assert np.mean(np.array(p_values) <= 0.05) == pytest.approx(0.05, abs=0.03)  # 2.75 SEs


def test_the_table_and_its_smallest_p_value(skin_cream):
    table = sk.paired.tests(skin_cream.select("Silky 0 min"), n_resamples=99).loc["Silky 0 min"]
    assert list(table.index) == ["interaction", "assessor", "product", "product_pooled"]
    assert list(table.columns) == ["statistic", "df", "p_chi2", "p_value", "note"]
    assert table["p_value"][2:].tolist() == [0.01, 0.01]
    assert table.loc["interaction", ["statistic", "p_value"]].tolist() == [0, 1]


@pytest.mark.parametrize("filler", [0, 1, np.nan])
def test_an_attribute_without_variation_stops_no_other(filler):
    study = sk.simulate.paired(8, 3, attributes=["flat", "fine"])
    study = replace(study, values=np.where([True, False], filler, study.values))
    table = sk.paired.tests(study, n_resamples=19)
    assert table.loc["flat", "p_value"].isna().all() and table.loc["flat", "note"].all()
    assert table.loc["fine", "p_value"].notna().all()
    assert sk.paired.verdicts(study).loc["flat", "note"].all()
    assert sk.paired.pairwise(study).loc["flat", "difference"].isna().all()
    assert sk.paired.fit(study, "flat").notes[0] == table.loc["flat", "note"].iloc[0]


def test_one_product_has_only_an_assessor_test(from_counts):
    table = sk.paired.tests(from_counts([[0], [1], [3], [4], [4]], 4)).loc["y"]
    assert table["p_value"].notna().tolist() == [False, True, False, False]
    assert "one thing" in table.loc["interaction", "note"]
    assert "only one test product" in table.loc["product", "note"]


def test_assessors_who_each_give_one_answer_differ(from_counts):
    row = sk.paired.tests(from_counts([[2, 2]] * 5 + [[0, 0]] * 5, 2)).loc["y", "assessor"]
    # As the SD grows, ten people are ten coins instead of forty.
    assert 30 < row["statistic"] < 2 * 30 * np.log(2) and "approximate" in row["note"]
