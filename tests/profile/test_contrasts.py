import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import sensorykit as sk

WEIGHTS = {"trend": {"A": -3, "B": -1, "C": 1, "D": 3}, "one": {"E": 1, "F": -0.5, "G": -0.5}}


@pytest.fixture(scope="module")
def studies(simulated, gappy):
    """The two studies of expected/contrasts.R."""
    frame = simulated.to_frame()
    number, replicate = frame["product"].map(ord) - 65, frame["replicate"].astype(int)
    frame["session"] = 2 * replicate + number // replicate % 2
    frame["Salty"] += np.sin(frame["session"] ** 2)
    return {"missing": gappy.select("Salty"), "sessions": sk.read(frame).select("Salty")}


def test_contrasts_match_emmeans_unless_the_assessors_differ_more(studies, expected):
    wanted = expected("contrasts").set_index(["study", "contrast"])
    larger = []
    for (study, name), row in wanted.iterrows():
        ours = sk.profile.contrast(studies[study], WEIGHTS[name]).iloc[0]
        assert ours["estimate"] == pytest.approx(row["estimate"], abs=1e-5)
        larger.append(ours["se"] > row["SE"] * (1 + 1e-4))
        if not larger[-1]:
            assert_allclose(ours.iloc[:6].astype(float), row, rtol=1e-3)
    assert 0 < sum(larger) < len(larger)


def test_under_strong_scaling_a_contrast_is_the_t_test_of_the_assessors_own():
    trend = np.linspace(-1, 1, 5)
    study = sk.simulate.profile(9, 5, effects=3 * trend, scaling=0.7)
    wanted = stats.ttest_1samp(study.scores("Attribute 1").mean(axis=2) @ trend, 0)
    row = sk.profile.contrast(study, pd.Series(trend, study.products), alpha=0.1).iloc[0]
    assert_allclose(
        row[["df", "lower", "upper", "p_value"]].astype(float),
        [8, *wanted.confidence_interval(0.9), wanted.pvalue],
    )


@pytest.mark.parametrize(
    ("weights", "problem"),
    [
        ({"P1": 1, "P2": -0.33}, "add up to 0.67"),
        ({"P1": 1, "p2": -1}, "Did you mean 'P2'"),
        ({"P1": 0}, "other than 0"),
        ({"P1": 1, "P2": np.nan}, "must be a number"),
        ([1, -1, 0], "a weight, as in"),
    ],
)
def test_weights_that_make_no_contrast_are_refused(weights, problem):
    with pytest.raises(sk.DataError, match=problem):
        sk.profile.contrast(sk.simulate.profile(4, 3), weights)
