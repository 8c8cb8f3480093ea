import joblib
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import sensorykit as sk

N = 2000


def agrees(simulated, expected, n=N, slack=0.0):
    """Within three and a half Monte Carlo standard errors."""
    return abs(simulated - expected) <= 3.5 * np.sqrt(expected * (1 - expected) / n) + slack


def only(table):
    return table["power"].item()


def noncentral_f(assessors, replicates, means, disagreement, error, alpha=0.05):
    df = len(means) - 1, (len(means) - 1) * (assessors - 1)
    shift = assessors * len(means) * np.var(means) / (disagreement**2 + error**2 / replicates)
    return stats.ncf.sf(stats.f.isf(alpha, *df), *df, shift)


@pytest.mark.parametrize("simulate", [sk.power.profile, sk.power.paired])
def test_the_table(simulate):
    table = simulate([12, 6, 12], range(1, 3), n_studies=10)
    assert table.index.names == ["assessors", "replicates"]
    assert table.index.tolist() == [(6, 1), (6, 2), (12, 1), (12, 2)]
    assert table.columns.tolist() == ["power", "se"]
    assert np.allclose(table["se"] ** 2, table["power"] * (1 - table["power"]) / 10)


@pytest.mark.parametrize(
    ("assessors", "replicates", "settings", "means"),
    [
        (20, 1, {"products": 2, "difference": 0.7}, [0, 0.7]),
        (12, 2, {"products": 5, "difference": 1.2}, [0, 0.6, 0.6, 0.6, 1.2]),
        (10, 3, {"means": [5, 5, 5.5, 6], "alpha": 0.1}, [5, 5, 5.5, 6]),
    ],
)
def test_profile_power_is_that_of_the_noncentral_f(assessors, replicates, settings, means):
    # Without scaling, the permuted MAM gives up about a point to the exact F test.
    found = only(sk.power.profile(assessors, replicates, n_studies=N, **settings))
    expected = noncentral_f(assessors, replicates, means, 0.5, 1, settings.get("alpha", 0.05))
    assert agrees(found, expected, slack=0.01)


def test_with_no_difference_profile_power_is_alpha():
    assert agrees(only(sk.power.profile(8, 2, difference=0, n_studies=8000)), 0.05, 8000)


def test_a_panel_too_small_for_any_verdict_has_no_power():
    # Four assessors and two products allow no p-value below 1/8; the F table would say 100%.
    assert only(sk.power.profile(4, 3, products=2, difference=9)) < 0.005


def test_profile_power_is_the_share_of_significant_verdicts():
    settings = {"scaling": 0.8, "disagreement": 0.2, "error": 0.8}
    means = [-0.5, -0.2, 0.2, 0.5]
    study = sk.simulate.profile(6, 4, 2, attributes=200, effects=means, **settings)
    share = sk.profile.verdicts(study, n_resamples=399)["significant"].mean()
    assert agrees(share, only(sk.power.profile(6, 2, means=means, n_studies=N, **settings)), 180)


def test_the_unit_of_the_scale_does_not_matter():
    small = sk.power.profile(8, 2, difference=1e-6, disagreement=5e-7, error=1e-6, n_studies=100)
    assert small.equals(sk.power.profile(8, 2, n_studies=100))


@pytest.mark.parametrize(("dprime", "sd"), [(0.8, 0), (-0.8, 1), (0, 0.5)])
def test_paired_power_with_one_answer_each_is_binomial(dprime, sd):
    n, chance = 40, stats.norm.cdf(dprime / np.sqrt(2 + sd**2))
    shares = np.arange(1, n) / n
    probits = stats.norm.ppf(shares)
    z = probits * stats.norm.pdf(probits) / np.sqrt(shares * (1 - shares) / n)
    z = np.r_[-np.inf, z, np.inf]
    called = (np.abs(z) >= stats.norm.isf(0.025)) & (np.sign(z) * dprime >= 0)
    expected = stats.binom.pmf(np.arange(n + 1), n, chance)[called].sum()
    found = sk.power.paired(n, 1, dprime=dprime, sd_assessor=sd, n_studies=20_000)
    assert agrees(only(found), expected, 20_000)


@pytest.mark.parametrize("threshold", [0, 0.6])
def test_each_simulated_paired_study_gets_the_kits_own_verdict(threshold):
    settings = {
        "dprime": [0.9, 0, -1],
        "sd_assessor": 0.5,
        "sd_interaction": 0.7,
        "threshold": threshold,
    }
    study = sk.simulate.paired(14, 3, 3, attributes=16, **settings)
    verdicts = sk.paired.verdicts(study).xs("P1", level="product")["verdict"]
    counts = np.array([[study.counts(name)[0], study.ties(name)] for name in study.attributes])
    assert sk.power._called(counts, 3, 0.9, 0.05).tolist() == (verdicts == "stronger").tolist()
    assert verdicts.nunique() == 2


def test_planned_answers_have_the_shares_of_the_threshold_model():
    rng = np.random.default_rng(0)
    chosen, ties = sk.power._answers((50, 4), 200, np.array([0.5]), [1, 0], 0.8, rng).mean(
        (0, 2, 3)
    )
    edges = stats.norm.cdf([0.5 - 0.8, 0.5 + 0.8], scale=np.sqrt(3))
    assert (chosen / 4, (chosen + ties) / 4) == pytest.approx(edges, abs=0.01)


def test_other_test_products_cost_power():
    alone, among = (
        only(sk.power.paired(20, 1, dprime=dprime, sd_assessor=0, n_studies=150))
        for dprime in (1, [1, 0, 0, 0, 0])
    )
    assert among < alone - 0.1


def answers(n_jobs):
    study = sk.simulate.profile(6, 4, attributes=2, effects=0.4)
    test = sk.profile.permutation_test(study, methods="mam_ca", n_resamples=6000, n_jobs=n_jobs)
    return (
        sk.power.profile([6, 8], 2, n_studies=60, rng=3, n_jobs=n_jobs),
        sk.power.paired([10, 12], 2, n_studies=40, rng=3, n_jobs=n_jobs),
        test.table,
    )


def test_one_seed_gives_one_answer_on_any_backend(monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(sk.power, "FEW_FITS", 0)
    alone = answers(1)
    with joblib.parallel_config(backend="threading"):
        threaded = answers(2)
    where = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp://"}
    with (
        distributed.LocalCluster(n_workers=2, processes=False, **where) as cluster,
        distributed.Client(cluster),
        joblib.parallel_config(backend="dask"),
    ):
        clustered = answers(-1)
        assert sum(worker.state.executed_count for worker in cluster.workers.values()) >= 3
    for expected, *others in zip(alone, threaded, clustered, strict=True):
        for other in others:
            pd.testing.assert_frame_equal(other, expected, check_exact=True)


def test_a_design_keeps_its_answer_in_another_grid_and_not_under_another_seed():
    grid = sk.power.profile([8, 12], [1, 2], n_studies=200)
    assert only(sk.power.profile(12, 2, n_studies=200)) == grid.loc[(12, 2), "power"]
    assert not grid.equals(sk.power.profile([8, 12], [1, 2], n_studies=200, rng=1))


@pytest.mark.parametrize(
    ("kind", "settings", "message"),
    [
        ("profile", {"assessors": [1, 8]}, "assessors must be a whole number of at least 2"),
        ("profile", {"replicates": []}, "at least one number of replicates"),
        ("profile", {"replicates": 1.5}, "whole number"),
        ("profile", {"products": 1}, "products must be"),
        ("profile", {"products": 10**9}, "limit is 200"),
        ("profile", {"means": [5]}, "number of means"),
        ("profile", {"difference": [1, 2]}, "one finite number"),
        ("profile", {"error": -1}, "cannot be negative"),
        ("profile", {"error": 0, "disagreement": 0}, "above 0"),
        ("profile", {"alpha": 5}, "between 0 and 1"),
        ("profile", {"alpha": 1e-9}, "0.001 or more"),
        ("paired", {"dprime": np.inf}, "finite"),
        ("paired", {"dprime": "1"}, "finite"),
        ("paired", {"n_studies": 0}, "n_studies"),
        ("paired", {"n_studies": 10**9}, "fewer studies"),
    ],
)
def test_mistakes_are_named(kind, settings, message):
    with pytest.raises(sk.DataError, match=message):
        getattr(sk.power, kind)(**settings)
