import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm

import sensorykit as sk


def test_without_noise_a_profile_is_its_formula():
    study = sk.simulate.profile(
        2, 3, 1, effects=[-1, 0, 2], level=[0, 1], scaling=[1, 3], error=0, mean=4
    )
    assert_allclose(study.scores("Attribute 1")[..., 0], [[3, 4, 6], [2, 5, 11]])


def test_each_spread_has_the_size_asked_for():
    study = sk.simulate.profile(2, 200, 50, disagreement=[0.5, 2], error=[1, 0.2])
    scores = study.scores("Attribute 1")
    assert_allclose(np.sqrt(scores.var(axis=2, ddof=1).mean(axis=1)), [1, 0.2], rtol=0.03)
    assert_allclose(scores.mean(axis=2).std(axis=1), [np.hypot(0.5, 50**-0.5), 2], rtol=0.15)


def test_choices_follow_the_marginal_psychometric_function():
    study = sk.simulate.paired(8000, 2, dprime=[-1, 2], sd_assessor=1, sd_interaction=1)
    assert_allclose(study.scores("Attribute 1").mean(axis=(0, 2)), norm.cdf([-0.5, 1]), atol=0.015)


def test_missing_empties_whole_cells():
    gaps = np.isnan(sk.simulate.profile(10, 10, missing=0.15).scores("Attribute 1"))
    assert gaps.all(axis=2).sum() == gaps.any(axis=2).sum() == 15


def test_a_setting_of_the_wrong_length_is_refused():
    with pytest.raises(sk.DataError, match="effects takes one number or 8"):
        sk.simulate.profile(effects=[1, 2])
