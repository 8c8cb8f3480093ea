"""Ties: agreement with R's ordinal, derivations, and the odd cases."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from numpy.testing import assert_allclose
from scipy.stats import binomtest, norm

import sensorykit as sk


@pytest.fixture(scope="module")
def no_difference(shared):
    rows = pd.read_csv(shared / "data" / "made" / "no_difference.csv", dtype=str)
    values = rows[["Creamy", "Sweet"]].map({"test": 1, "no difference": 0.5, "control": 0}.get)
    return sk.Paired.from_rows(rows, values.to_numpy(float), list(values))


def test_fits_are_those_of_clm_and_clmm(no_difference, reference):
    for (attribute, model), rows in (
        reference("ties_fits").fillna(0).groupby(["attribute", "model"])
    ):
        fit = sk.paired.fit(no_difference, attribute, model=model)
        assert_allclose(fit.products["dprime"], rows["dprime"], atol=1e-3)
        names = ["threshold", "sd_assessor", "loglik"]
        assert_allclose([getattr(fit, name) for name in names], rows[names].iloc[0], atol=1e-3)
        assert fit.n_parameters == 5 + (model == "assessor")
        if model == "glm":
            assert_allclose(sk.paired.dprime(no_difference)[attribute], rows["dprime"], atol=1e-3)


def test_one_products_pooled_fit_has_a_closed_form(from_counts):
    study = from_counts([[50]], 100, ties=30)
    shares = np.array([0.5, 0.2])
    test, control = probits = norm.ppf(shares)
    slopes = np.array([1, -1]) / norm.pdf(probits) / np.sqrt(2)
    se = np.sqrt(slopes @ (np.diag(shares) - np.outer(shares, shares)) @ slopes / 100)
    fit = sk.paired.fit(study, "y", model="glm")
    assert_allclose(fit.products.iloc[0, :2], [(test - control) / np.sqrt(2), se], atol=1e-5)
    assert fit.threshold == pytest.approx(-(test + control) / np.sqrt(2), abs=1e-5)
    assert (sk.paired.proportions(study).iat[0, 0], sk.paired.ties(study).iat[0, 0]) == (0.5, 0.3)
    assert "threshold 0.60" in repr(fit)


def test_swapping_the_products_flips_signs_and_leaves_the_tests(no_difference):
    studies = no_difference, replace(no_difference, values=1 - no_difference.values)
    one, other = (sk.paired.fit(study, "Creamy") for study in studies)
    assert_allclose(one.assessors, other.assessors * [-1, 1], atol=1e-5)
    one, other = (sk.paired.tests(study, n_resamples=99)["p_value"] for study in studies)
    assert_allclose(one, other, atol=1e-6)
    assert one["Creamy", "product"] == 0.01


def test_with_choices_all_one_way_the_verdict_is_the_sign_test(from_counts):
    study = from_counts([[1]] * 8 + [[0]] * 12, 1, ties=[[0]] * 8 + [[1]] * 12)
    row = sk.paired.verdicts(study).iloc[0]
    assert row["p_value"] == pytest.approx(binomtest(8, 8).pvalue, rel=1e-4)
    assert row["dprime"] == sk.paired.fit(study, "y").threshold == np.inf
    # The ties pull the bound below that of eight answers out of eight.
    assert 0 < row["lower"] < sk.paired.verdicts(from_counts([[1]] * 8, 1))["lower"].iloc[0]


def test_nothing_but_ties_gives_a_reason_and_no_claim(from_counts):
    study = from_counts([[0, 0]] * 6, 2, ties=2)
    table = sk.paired.wish_evidence(study, {"y": "similar:1"})
    assert set(table["outcome"]) == {"undecided"} and "no difference" in table["note"].iloc[0]
    assert "do not vary" in sk.paired.tests(study)["note"].iloc[0]


def test_lme4s_approximation_is_refused(from_counts):
    with pytest.raises(sk.DataError, match="exact"):
        sk.paired.fit(from_counts([[2]], 5, ties=1), "y", method="laplace")


@given(
    st.integers(1, 6), st.integers(1, 3), st.integers(1, 3), st.integers(0, 4), st.integers(0, 99)
)
def test_any_small_study_gives_results_or_reasons(assessors, products, replicates, size, seed):
    settings = {"dprime": np.linspace(-1, 3, products), "sd_assessor": seed % 4, "threshold": size}
    study = sk.simulate.paired(assessors, products, replicates, rng=seed, **settings)
    assert sk.paired.fit(study, "Attribute 1").converged
    table = sk.paired.verdicts(study)
    assert (table["dprime"].between(table["lower"], table["upper"]) | table["dprime"].isna()).all()
    for results in (table, sk.paired.tests(study, n_resamples=19), sk.paired.pairwise(study)):
        assert (results["p_value"].between(0, 1) | (results["note"] != "")).all()
