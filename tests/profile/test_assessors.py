from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import sensorykit as sk


def test_performance_matches_sensmixed(cheese, reference):
    wanted = reference("cheese_performance").set_index(["attribute", "assessor"])
    table = sk.profile.performance(cheese).loc[wanted.index]
    figures = {
        "discrimination_sqrt_F": np.sqrt(table["discrimination"]),
        "scaling": table["scaling"],
        "disagreement_rms": np.sqrt(table["disagreement"]),
        "repeatability_sd": table["repeatability"],
        "level": table["level"],
        "correlation": table["correlation"],
    }
    for column, found in figures.items():
        assert_allclose(found, wanted[column], atol=5.1e-4, err_msg=column)
    for measure in ("discrimination", "scaling", "disagreement", "repeatability"):
        limits, stars = [-1, 0.001, 0.01, 0.05, 0.1, 1], ["***", "**", "*", ".", ""]
        found = pd.cut(table[f"p_{measure}"], limits, labels=stars)
        assert found.tolist() == wanted[f"{measure}_stars"].fillna("").tolist(), measure


def test_one_assessors_figures_follow_from_their_own_scores(simulated):
    scores = simulated.scores("Acidic")
    row = sk.profile.performance(simulated).loc[("Acidic", "7")]
    line = stats.linregress(scores.mean(axis=(0, 2)), scores[6].mean(axis=1))
    assert (row["scaling"], row["correlation"]) == pytest.approx((line.slope, line.rvalue))
    assert row["p_scaling"] == pytest.approx(2 * stats.t.sf(abs(line.slope - 1) / line.stderr, 12))
    assert row["p_discrimination"] == pytest.approx(stats.f_oneway(*scores[6]).pvalue)
    assert row["repeatability"] == pytest.approx(np.sqrt(scores[6].var(axis=1, ddof=1).mean()))
    assert row["level"] == pytest.approx(scores[6].mean() - scores.mean())


def test_feedback_finds_each_planted_fault_and_no_other(from_cube):
    ones = np.ones(6)
    cube = sk.simulate.profile(
        12,
        14,
        3,
        effects=np.linspace(-2, 2, 14),
        scaling=[-1, 1, 1, 0, 0.1, 3.5, *ones],
        disagreement=[0.2, 0.2, 0.2, 0, 0.2, 0.2, *0.2 * ones],
        error=[0.4, 0.4, 1.5, 0, 0.4, 0.4, *0.4 * ones],
    ).scores("Attribute 1")
    cube[1] += 3 * np.cos(np.linspace(-5, 5, 14))[:, None]  # unrelated to the panel's profile
    flags = sk.profile.feedback(from_cube(cube)).loc["y"]
    assert_allclose(flags, np.eye(12, 6))


def test_a_sound_panel_is_seldom_flagged():
    flagged = 0
    for seed in range(60):
        study = sk.simulate.profile(10, 8, attributes=5, effects=1, disagreement=0.5, rng=seed)
        test = sk.profile.permutation_test(study, methods="mam_ca", n_resamples=39, n_jobs=1)
        flagged += sk.profile.feedback(study, test=test).any(axis=None)
    assert flagged <= stats.binom.isf(0.01, 60, 0.05)


def test_without_replicates_agreement_is_still_judged():
    study = sk.simulate.profile(8, 10, 1, effects=3, scaling=[-1, *[1] * 7], error=0.5)
    table = sk.profile.performance(study)
    assert table["repeatability"].isna().all() and table["correlation"].notna().all()
    assert sk.profile.feedback(study)["reversed"].tolist() == [True, *[False] * 7]
    summary = sk.profile.assessor_summary(study)
    assert summary["discriminates"].isna().all()
    assert_allclose(summary["scaling"], table["scaling"])


def varied(scaling, products=8, **settings):
    """Ten attributes on which the assessors have these slopes."""
    return sk.simulate.profile(
        len(scaling), products, attributes=10, effects=1, scaling=scaling, **settings
    )


def test_agreement_is_one_correlation_with_the_others_over_all_scaled_attributes():
    study = varied([1] * 6, products=4)
    cells = np.stack([study.scores(name).mean(axis=2) for name in study.attributes], axis=-1)
    cells -= cells.mean(axis=1, keepdims=True)
    cells /= cells.std(axis=(0, 1))
    own, others = cells[0], cells[1:].mean(axis=0)
    exact = stats.permutation_test(
        [np.arange(4)],
        lambda order: np.corrcoef(own[order].ravel(), others.ravel())[0, 1],
        permutation_type="pairings",
        alternative="greater",
    )
    table = sk.profile.standing(study)
    assert_allclose(table.iloc[0, :2].tolist(), [exact.statistic, exact.pvalue])
    z = np.arctanh(table["agreement"].sort_values())
    p = stats.ttest_ind(z[:1], z[1:], alternative="less").pvalue
    assert table["p_differs"].min() == pytest.approx(min(6 * p, 1))


@pytest.mark.parametrize("reversed_", [1, 2])
def test_reversed_assessors_differ_and_do_not_hide_each_other(reversed_):
    standing = sk.profile.assessor_summary(varied([-1] * reversed_ + [1] * 8))["standing"]
    assert standing.tolist() == ["differs"] * reversed_ + ["follows"] * 8


def test_nobody_is_shown_to_follow_on_three_products():
    assert set(sk.profile.standing(varied([1] * 8, products=3))["standing"]) == {"not shown"}


def test_a_reversed_assessor_is_found_on_a_real_panel_without_replicates(real):
    study = real("compote.txt")
    for who in (0, 10, 20):
        values = np.where(study.keys[:, :1] == who, 10 - study.values, study.values)
        standing = sk.profile.standing(replace(study, values=values))["standing"]
        assert standing.iloc[who] == "differs"


def test_starting_lower_on_a_scale_with_many_zeros_is_no_fault():
    def flags(seed, **faults):
        study = varied(**{"scaling": [1] * 12, "error": 0.6, **faults}, mean=0, level=0.7, rng=seed)
        study = replace(study, values=study.values.round().clip(0))
        test = sk.profile.permutation_test(study, methods="mam_ca", n_resamples=39, n_jobs=1)
        return sk.profile.feedback(study, test=test).groupby(level="assessor", sort=False).any()

    assert sum(flags(seed).any(axis=None) for seed in range(20)) <= stats.binom.isf(0.01, 20, 0.05)
    assert flags(0, error=[3, *[0.6] * 11])["noisy"].tolist() == [True, *[False] * 11]


@pytest.mark.parametrize("sittings", [1, 2])
def test_someone_who_came_on_other_dates_is_blamed_for_their_faults_and_not_for_their_days(
    sittings,
):
    def judged(slope, dates):
        study = varied([slope] + [1] * 9, error=0.5)
        assessor, product, replicate = study.keys.T
        sessions = replicate * sittings + product % sittings + 10 * (assessor == 0)
        days = np.random.default_rng(1).normal(0, 2, (20, 10)) * (np.arange(20) >= 10)[:, None]
        study = replace(study, values=study.values + days[sessions])
        study = replace(study, sessions=sessions if dates else None)
        test = sk.profile.permutation_test(study, methods="mam_ca", n_resamples=39, n_jobs=1)
        flagged = sk.profile.feedback(study, test=test).xs("1", level="assessor").any(axis=None)
        return flagged or sk.profile.standing(study)["standing"]["1"] == "differs"

    assert judged(1, dates=False) == (sittings > 1)
    assert not judged(1, dates=True)
    assert judged(-1, dates=True)


def test_a_level_that_drifts_between_replicates_is_not_noise():
    study = varied([1] * 10, error=[0.5, 2.5, *[0.5] * 8])
    assessor, _, replicate = study.keys.T
    study = replace(study, values=study.values + 4 * ((assessor == 0) * replicate)[:, None])
    test = sk.profile.permutation_test(study, methods="mam_ca", n_resamples=39, n_jobs=1)
    noisy = sk.profile.feedback(study, test=test)["noisy"].groupby("assessor").any()
    assert noisy.index[noisy].tolist() == ["2"]
