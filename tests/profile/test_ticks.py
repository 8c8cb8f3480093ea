import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import sensorykit as sk


@pytest.fixture(scope="module")
def ticked(from_rows):
    """Ticks at these chances, by assessors who differ in how readily they tick."""

    def study(chances, assessors=40, attributes=1):
        effects = stats.norm.ppf(chances) * np.sqrt(2)
        scores = sk.simulate.profile(
            assessors, len(chances), 1, attributes=attributes, effects=effects, mean=0
        )
        rows = scores.to_frame()
        rows[list(scores.attributes)] = 1.0 * (scores.values > 0)
        return rows, from_rows(rows, kind="cata")

    return study


def test_the_verdict_is_cochrans_q(ticked):
    _, study = ticked([0.3, 0.3, 0.4, 0.45], assessors=100)
    ticks = study.scores("Attribute 1")[..., 0]
    given, total = ticks.sum(axis=1), ticks.sum(axis=0)
    q = 3 * 4 * ((total - total.mean()) ** 2).sum() / (given * (4 - given)).sum()
    f, p = sk.profile.verdicts(study)[["F", "p_value"]].iloc[0]
    assert f == pytest.approx(99 * q / (300 - q))
    assert p == pytest.approx(stats.chi2.sf(q, 3), abs=0.02)
    means = sk.profile.means(study)
    assert_allclose(means[["mean", "se"]], np.c_[ticks.mean(axis=0), stats.sem(ticks)])


def test_two_products_give_mcnemars_exact_test(ticked):
    _, study = ticked([0.3, 0.5])
    first, second = study.scores("Attribute 1")[..., 0].T
    exact = stats.binomtest(int((first > second).sum()), int((first != second).sum())).pvalue
    assert sk.profile.verdicts(study)["p_value"].item() == pytest.approx(exact, abs=0.015)


def test_products_that_nobody_ticks_do_not_make_the_others_differ(ticked):
    _, study = ticked([0.5, 0.5, 0.5, *[0.001] * 7], attributes=150)
    test = sk.profile.permutation_test(study, methods="raw", n_resamples=19, n_jobs=1)
    differ = sk.profile.pairwise(study, test=test)["differ"].unstack("attribute")
    assert differ.loc["P1", "P4"].mean() > 0.9
    assert differ.loc[[("P1", "P2"), ("P1", "P3"), ("P2", "P3")]].any().mean() <= 0.05


def test_a_score_among_ticks_is_analysed_as_a_score(ticked, from_rows):
    rows, _ = ticked([0.2, 0.5, 0.8])
    rows["Liking"] = sk.simulate.profile(40, 3, 1, effects=1, scaling=1).values[:, 0]
    study, alone = from_rows(rows, kind="cata"), from_rows(rows.drop(columns="Attribute 1"))
    assert sk.profile.pairwise(study).loc["Liking"].equals(sk.profile.pairwise(alone).loc["Liking"])
    p = sk.profile.permutation_test(study, n_resamples=19).wide()
    assert p.loc["Attribute 1"].dropna().index.tolist() == ["raw"]
    assert_allclose(sk.profile.correct(study, "standardise").values[:, 0], study.values[:, 0])


def test_no_interval_passes_what_two_shares_can_differ_by(ticked):
    _, study = ticked([0.5, 0.5, 0.5], attributes=5)
    pairs = sk.profile.pairwise(study.without(assessors=study.assessors[3:]))
    assert pairs[["lower", "upper"]].abs().max(axis=None) == 1


def test_a_day_that_moves_one_products_ticks_is_not_taken_for_certainty(from_rows):
    # All 30 tick A on its first day and nobody on its second, and B and D are never ticked.
    assessor, product, replicate = np.indices((30, 4, 2)).reshape(3, -1)
    rows = pd.DataFrame({"assessor": assessor, "product": product, "replicate": replicate})
    rows["session"] = 2 * replicate + product // 2
    rows["Soft"] = 1.0 * (((product == 0) & (replicate == 0)) | ((product == 2) & (assessor < 15)))
    pairs = sk.profile.pairwise(from_rows(rows, kind="cata"))
    assert pairs["difference"].iloc[0] == pytest.approx(0.5) and not pairs["differ"].iloc[0]
