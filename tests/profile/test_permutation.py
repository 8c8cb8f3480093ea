import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from scipy import stats

import sensorykit as sk
from sensorykit.profile import permutation_test
from sensorykit.profile.cells import Attribute, Cells
from sensorykit.profile.methods import tail
from sensorykit.profile.methods.f_statistics import f_values
from sensorykit.profile.methods.nulls import PERMUTATIONS, Null


@pytest.mark.parametrize("scheme", PERMUTATIONS)
def test_null_distributions_match_an_independent_implementation(scheme, cheese, reference):
    wanted = reference("cheese_permutation").query("scheme == @scheme")
    study, n = cheese.select(["Intod", "Bitterfl", "Fattiness"]), 10_000
    test = permutation_test(study, scheme=scheme, n_resamples=n, n_jobs=1)
    for row in wanted[wanted["attribute"].isin(study.attributes)].itertuples():
        found = int(test.table.loc[(row.attribute, row.method), "exceedances"])
        counts = [[found, n - found], [row.exceedances, row.n_resamples - row.exceedances]]
        assert stats.fisher_exact(counts).pvalue > 1e-4, row
        beyond = (test.null_distribution(row.attribute, row.method) > row.critical_01).mean()
        assert beyond == pytest.approx(0.01, abs=4.2 * np.sqrt(0.01 / n)), row


def test_table_1(cheese):
    test = permutation_test(cheese, scheme="unrestricted", n_resamples=10_000, n_jobs=1)
    table = sk.profile.compare_methods(test)
    paper = list(sk.profile.METHODS[:6])
    # 1.5% is some four Monte Carlo standard errors of a pooled critical value.
    wanted = [2.26, 2.27, 5.07, 2.86, 2.50, 2.27, 2.26]
    assert_allclose(table.loc[[*paper, "F table"], "critical_F"], wanted, rtol=0.015)
    # An attribute whose p lies within Monte Carlo error of 0.01 may fall on either side.
    close = ((test.wide() - 0.01).abs() < 0.003).sum()[paper]
    assert (abs(table.loc[paper, "significant"] - [12, 12, 8, 13, 5, 13]) <= close).all()
    assert test.null_distribution(None, "ten_berge").mean() == pytest.approx(3.59, abs=0.01)


def test_sampled_p_values_match_a_complete_enumeration(from_cube):
    cube = np.random.default_rng(5).integers(0, 4, (4, 3, 2)) + np.arange(3.0)[:, None] // 2
    cube[0, 2] = np.nan
    data = Attribute(cube)
    orders = [[(0, 1, 2), (1, 0, 2)], *[list(itertools.permutations(range(3)))] * 3]
    scores = np.nan_to_num(data.standard)
    every = [scores[np.arange(4)[:, None], order] for order in itertools.product(*orders)]
    f = f_values(Cells.from_scores(data.design, np.array(every)), sk.profile.METHODS)[0]
    exact = (f >= f[:, :1] * (1 - 1e-9)).mean(axis=1)
    found = permutation_test(from_cube(cube), n_resamples=20_000, n_jobs=1).table["p_value"]
    assert_allclose(found, exact, atol=4 * np.sqrt(0.25 / 20_000))


def test_one_seed_gives_one_answer_whatever_the_cores_methods_or_attributes(simulated):
    study = simulated.select(["Metallic", "Fattiness"])
    one = permutation_test(study, n_resamples=7000, rng=4, n_jobs=1)
    assert_frame_equal(permutation_test(study, n_resamples=7000, rng=4, n_jobs=2).table, one.table)
    part = permutation_test(study.select("Fattiness"), methods="mam", n_resamples=7000, rng=4)
    assert_frame_equal(part.table, one.table.loc[part.table.index])
    other = permutation_test(study, methods="raw", n_resamples=7000, rng=5)
    assert (other.wide()["raw"] != one.wide()["raw"]).all()


@pytest.mark.parametrize("scheme", PERMUTATIONS)
def test_p_values_ignore_labels_origin_and_unit(scheme, simulated):
    study = simulated.select("Fattiness")
    frame = study.to_frame().iloc[::-1]
    frame["assessor"] = frame["assessor"].map(lambda label: f"J{int(label) * 5 % 12}")
    frame["product"] = frame["product"].map(lambda label: f"P{ord(label) * 3 % 14}")
    frame["Fattiness"] = 10 * frame["Fattiness"] + 7
    a, b = (permutation_test(s, scheme=scheme, n_resamples=499) for s in (study, sk.read(frame)))
    assert_allclose(a.table["p_value"], b.table["p_value"])


def test_simulated_nulls_behave_as_in_the_paper(simulated):
    study, options = simulated.select("Sweet"), {"n_resamples": 5000, "n_jobs": 1}
    equal = permutation_test(study, scheme="simulated_equal", **options)
    assert stats.kstest(equal.null_distribution("Sweet", "raw"), "f", (13, 143)).pvalue > 0.001
    assert equal.null_distribution("Sweet", "ten_berge").mean() == pytest.approx(3.59, abs=0.03)
    unequal = permutation_test(study, scheme="simulated_unequal", **options)
    assert (unequal.critical_values() > equal.critical_values())["additive"].all()


def test_every_method_holds_its_level_with_gaps_and_a_disagreeing_assessor():
    spread = [2, *[0.2] * 7]
    study = sk.simulate.profile(8, 6, attributes=400, disagreement=spread, error=0.5, missing=0.15)
    rejected = (permutation_test(study, n_resamples=39, n_jobs=1).wide() <= 0.05).sum()
    assert rejected.between(*stats.binom.interval(0.999, 400, 0.05)).all()


@pytest.mark.parametrize("scheme", PERMUTATIONS)
def test_the_smallest_p_is_the_chance_of_drawing_the_data_again(scheme):
    cube = np.array([[[1, 1], [2, 3]], [[1, 2], [3, 3.0]]])
    data = Attribute(cube)
    null = Null(data, scheme)
    drawn = null._permuted(null.randomise(200_000, np.random.default_rng(0)))
    drawn = drawn.reshape(200_000, 2, 2, -1)
    drawn, own = np.sort(drawn, axis=3), np.sort(null.observed.reshape(2, 2, -1), axis=2)
    same = sum(np.isclose(drawn, again).all(axis=(1, 2, 3)) for again in (own, own[:, ::-1]))
    assert null.smallest_p() == pytest.approx(same.mean(), rel=0.15)


@pytest.mark.parametrize("n_resamples", [19, 999, 9999])
def test_five_assessors_and_two_products_cannot_beat_one_in_sixteen(n_resamples):
    study = sk.simulate.profile(5, 2, attributes=3, effects=[0, 30])
    p = permutation_test(study, n_resamples=n_resamples, n_jobs=1).table["p_value"]
    assert p.min() >= 1 / 16 - 1e-12


def test_extrapolation_comes_near_the_f_table_where_that_is_true():
    study = sk.simulate.profile(12, 14, attributes=30, effects=0.35, rng=2)
    table = permutation_test(study, methods="raw", scheme="simulated_equal", n_jobs=1).table
    far = table[table["p_source"] == "extrapolated"]
    assert len(far) > 5 and (far["exceedances"] < 10).all() and (far["p_value"] > 0).all()
    assert np.median(np.log(far["p_value"]) / np.log(far["p_nominal"])) == pytest.approx(1, abs=0.2)


@pytest.mark.parametrize("shape", [-0.3, 0.01, 0.4])
def test_the_pareto_fit_and_its_statistic(shape):
    rng = np.random.default_rng(0)
    samples = np.sort(stats.genpareto.rvs(shape, scale=2, size=(600, 250), random_state=rng))
    wanted = stats.genpareto.fit(samples[0], floc=0)
    assert_allclose(tail.fit_pareto(samples[0]), wanted[::2], atol=1e-3)
    statistics = np.array([tail.anderson_darling(s, *tail.fit_pareto(s)) for s in samples])
    below = statistics < np.interp(shape, tail.SHAPES, tail.MEDIANS)
    assert below.mean() == pytest.approx(0.5, abs=0.07)


def test_a_bounded_tail_never_gives_zero_and_steps_fit_no_tail():
    fitted = sk.profile.fit_tail(np.random.default_rng(0).beta(2, 4, 20_000))
    p = fitted.p_value(np.linspace(fitted.threshold, 2, 50))
    assert fitted.shape < 0 and (p > 0).all() and (np.diff(p) < 0).all()
    assert sk.profile.fit_tail(np.random.default_rng(0).poisson(2, 20_000)) is None


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ({"methods": ["tenberge"]}, "Did you mean 'ten_berge'"),
        ({"scheme": "free"}, "Choose from: cells"),
        ({"n_resamples": 0}, "whole number"),
        ({"n_resamples": 10**9}, "limit"),
        ({"rng": -1}, "The seed"),
    ],
)
def test_bad_options_are_refused(simulated, option, message):
    with pytest.raises(sk.DataError, match=message):
        permutation_test(simulated, **option)


@pytest.mark.parametrize(("products", "missing"), [(3, 0), (3, 0.2), (9, 0.05)])
def test_a_large_panels_products_are_permuted_evenly_within_each_assessor(products, missing):
    data = Attribute(sk.simulate.profile(60, products, 1, missing=missing).scores("Attribute 1"))
    null = Null(data, "cells")
    assert bool(null.orders) == (products == 3)
    drawn = null.data_sets(null.randomise(3000, np.random.default_rng(0))).centred
    assert_allclose(np.sort(drawn), np.sort(np.nan_to_num(null.observed)) + 0 * drawn)
    assert not drawn[:, null.design.counts == 0].any()
    first, second = drawn[:, null.design.n_cells == products].argmax(axis=2).T[:2]
    together = np.bincount(first * products + second, minlength=products**2)
    assert stats.chisquare(together).pvalue > 0.001
