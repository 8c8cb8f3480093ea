import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from sensorykit.common.multiplicity import dunnett, false_discovery, holm, tukey


@pytest.mark.parametrize(
    ("groups", "df"), [(2, 1), (3, 4), (9, 1.5), (14, 143), (60, 7), (200, 8), (6, np.inf)]
)
def test_tukey_matches_scipy(groups, df):
    t, family = np.array([0, 0.4, 1.8, 3.2, 5]), tukey(groups)
    reference = stats.studentized_range(groups, df)
    assert_allclose(family.p_value(t, df), reference.sf(t * np.sqrt(2)), atol=1e-6)
    assert reference.sf(family.critical(0.05, df) * np.sqrt(2)) == pytest.approx(0.05, abs=1e-6)


def test_each_comparison_may_have_its_own_df():
    df = np.array([3, np.nan, 40.5, 3])
    critical = tukey(5).critical(0.01, df)
    assert_allclose(tukey(5).p_value(critical, df), [0.01, np.nan, 0.01, 0.01], rtol=1e-6)


@pytest.mark.parametrize("sizes", [(5, 5), (12, 4, 4, 4), (3, 9, 5, 20)])
def test_dunnett_matches_scipy_with_unequal_groups(sizes):
    rng = np.random.default_rng(1)
    control, *others = (rng.normal(k / 2, size=n) for k, n in enumerate(sizes))
    wanted = stats.dunnett(*others, control=control, rng=0)
    family = dunnett(np.diag(1 / np.array(sizes[1:])) + 1 / sizes[0])
    found = family.p_value(wanted.statistic, sum(sizes) - len(sizes))
    assert_allclose(found, wanted.pvalue, atol=5e-4)


def test_missing_p_values_are_not_counted():
    assert_allclose(holm([0.01, np.nan, 0.04]), [0.02, np.nan, 0.04])
    assert_allclose(false_discovery([0.01, np.nan, 0.04]), [0.02, np.nan, 0.04])
    assert np.isnan(false_discovery([np.nan])).all()


@pytest.mark.parametrize("least", [1, 8])
def test_critical_values_for_many_df_are_those_for_each_alone(least):
    df = np.r_[np.geomspace(least, 500, 60), np.nan]
    alone = [tukey(20).critical(0.05, one) for one in df]
    assert_allclose(tukey(20).critical(0.05, df), alone, rtol=1e-6)
