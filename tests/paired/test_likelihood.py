"""The two likelihoods at fixed parameters, and the search over them."""

from dataclasses import astuple

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.special import log_ndtr, logsumexp

import sensorykit as sk
from sensorykit.paired import exact, laplace
from sensorykit.paired.counts import Counts
from sensorykit.paired.models import Models
from sensorykit.paired.moments import rough_sds
from sensorykit.paired.parameters import SCALE, packed
from sensorykit.paired.probability import answer_terms

METHODS = pytest.mark.parametrize("evaluate", [exact.evaluate, laplace.evaluate])


def counts_of(*shape, **settings):
    study = sk.simulate.paired(*shape, **settings)
    return Counts.of(study, study.attributes[0])


def brute_force(counts, theta, nodes=601, reach=9):
    """The defining integrals, cell by cell on a finer and wider grid."""
    x = np.linspace(-reach, reach, nodes)
    log_weights = -(x**2) / 2 - logsumexp(-(x**2) / 2)
    given_z = np.zeros((len(counts.trials), nodes))
    for product, effect in enumerate(theta[:-3]):
        eta = effect + theta[-3] * x[:, None] + theta[-2] * x
        one, zero = log_ndtr(eta - theta[-1]), log_ndtr(-eta - theta[-1])
        tie = np.log(np.maximum(1 - np.exp(one) - np.exp(zero), 1e-300))
        cells = zip(*(table.T[product] for table in astuple(counts)), strict=True)
        for row, (y, n, t) in zip(given_z, cells, strict=True):
            row += logsumexp(y * one + (n - y - t) * zero + t * tie + log_weights, axis=1)
    return logsumexp(given_z + log_weights, axis=1).sum()


def test_answer_terms_hold_far_into_both_tails():
    eta = np.array([-200, -40, -3, 0, 0.5, 8, 40, 200])
    log_p, slope, bend = answer_terms(eta)
    assert_allclose(log_p, [log_ndtr(eta), log_ndtr(-eta)], rtol=1e-12, atol=1e-300)
    assert_allclose([slope[0, 0], bend[0, 0], bend[0, 3]], [200.005, 1, 2 / np.pi], rtol=1e-4)


@pytest.mark.parametrize(
    ("evaluate", "threshold"), [(exact.evaluate, 0), (exact.evaluate, 0.6), (laplace.evaluate, 0)]
)
@pytest.mark.parametrize("sds", [(0.8, 0.6), (2.5, 0.1), (-0.3, 1.9)])
def test_derivatives_match_finite_differences(evaluate, threshold, sds):
    counts = counts_of(9, 3, 4, sd_assessor=1, sd_interaction=1, threshold=threshold, missing=0.15)
    theta, step = packed([-0.7, 0.2, 1.1], sds, threshold), 1e-4
    size = 6 if threshold else 5
    pairs = [
        (evaluate(counts, theta + d), evaluate(counts, theta - d)) for d in step * np.eye(size, 6)
    ]
    here = evaluate(counts, theta)
    assert_allclose(here.gradient[:size], [(a[0] - b[0]) / (2 * step) for a, b in pairs], atol=2e-5)
    assert_allclose(here.hessian[:size], [(a[1] - b[1]) / (2 * step) for a, b in pairs], atol=5e-4)


@METHODS
@pytest.mark.parametrize("sd", [0, 1e-7])
def test_at_an_sd_of_zero_the_likelihood_is_the_glms(evaluate, sd):
    counts, effects = counts_of(9, 3, 4, missing=0.1), np.array([-0.7, 0.2, 1.1])
    glm = counts.chosen * log_ndtr(effects) + (counts.trials - counts.chosen) * log_ndtr(-effects)
    assert evaluate(counts, packed(effects, [sd, sd])).loglik == pytest.approx(glm.sum(), 1e-10)


@pytest.mark.parametrize(
    ("trials", "sds", "tau"),
    [
        (1, (4, 0), 0),
        (2, (4, 4), 0),
        (100, (4, 4), 0),
        (100, (4, 0.2), 0),
        (100, (0.2, 4), 0),
        (2, (4, 4), 0.1),
        (100, (4, 4), 1),
        (100, (4, 0.2), 3),
    ],
)
def test_quadrature_is_accurate_at_large_sds_and_many_trials(trials, sds, tau):
    counts = counts_of(
        4, 2, trials, dprime=[-1, 2], sd_assessor=sds[0], sd_interaction=sds[1], threshold=tau
    )
    theta = packed([-1, 2], sds, tau * counts.has_ties) / np.sqrt(2)
    assert exact.evaluate(counts, theta).loglik == pytest.approx(
        brute_force(counts, theta), abs=1e-5
    )


@pytest.mark.parametrize("sds", [(0.1, 0.01), (0.01, 0.1)])
def test_the_grid_reaches_an_outlier(sds):
    none = np.zeros((1, 2))
    counts, theta = Counts(none, none + 100, none), packed([2, 2], sds)
    expected = brute_force(counts, theta, nodes=401, reach=30)
    assert exact.evaluate(counts, theta).loglik == pytest.approx(expected, abs=1e-5)


def test_working_in_blocks_changes_nothing(monkeypatch):
    counts, theta = counts_of(9, 3, 4, sd_assessor=1), packed([-0.7, 0.2, 1.1], [0.8, 0.5])
    whole = exact.evaluate(counts, theta)
    monkeypatch.setattr(exact, "BLOCK", 500)
    for part, expected in zip(exact.evaluate(counts, theta), whole, strict=True):
        assert_allclose(part, expected, atol=1e-10)


@pytest.mark.parametrize("seed", range(6))
def test_no_other_start_finds_a_higher_maximum(seed):
    counts = counts_of(8, 3, 3, sd_assessor=0.5, sd_interaction=0.5, rng=seed)
    found = Models(counts, "exact").interaction

    def loss(theta):
        here = exact.evaluate(counts, np.append(theta, 0))
        return -here.loglik, -here.gradient[:-1]

    for sds in ((2, 0.05), (0.05, 2)):
        assert -minimize(loss, [0, 0, 0, *sds], jac=True).fun < found.loglik + 1e-5


def test_of_two_maxima_the_higher_is_found():
    """In this simulated panel, either SD alone explains the answers nearly as well."""
    chosen = np.array([[8, 0], [0, 5], [7, 3], [8, 0], [0, 0]])
    trials = np.array([[8, 0], [0, 8], [8, 8], [8, 0], [0, 8]])
    counts = Counts(chosen, trials, 0 * trials)
    lower, higher = (
        -minimize(
            lambda x, on=on: -brute_force(counts, packed(x[:2], x[2] * on), 41), [1, 0, 1]
        ).fun
        for on in np.eye(2)
    )
    assert higher > lower + 0.05
    assert Models(counts, "exact").interaction.loglik == pytest.approx(higher, abs=1e-4)


def test_the_search_starts_near_the_true_sds():
    counts = counts_of(3000, 4, 3, dprime=[-0.5, 0, 0.3, 0.6], sd_assessor=0.8, sd_interaction=0.6)
    assert_allclose(SCALE * rough_sds(counts, with_interaction=True), [0.8, 0.6], atol=0.08)


def test_the_interaction_model_with_ties_is_the_top_of_a_separate_quadrature():
    counts = counts_of(12, 2, 5, dprime=[0, 1], sd_assessor=1, sd_interaction=1.5, threshold=0.7)
    found = Models(counts, "exact").interaction
    other = minimize(lambda theta: -brute_force(counts, theta, 41, 6), [0, 0, 1, 1, 0.5])
    assert found.loglik == pytest.approx(-other.fun, abs=1e-5)
    assert_allclose(abs(found.theta), abs(other.x), atol=1e-3)
    assert abs(found.theta[-3:]).min() > 0.2


def test_a_large_study_gives_back_its_truth():
    truth = np.linspace(-2, 2, 20)
    study = sk.simulate.paired(1000, 20, 2, dprime=truth, sd_assessor=1, sd_interaction=0.7)
    fit = sk.paired.fit(study, study.attributes[0])
    assert fit.model == "interaction"
    assert (abs(fit.products["dprime"] - truth) < 3.5 * fit.products["se"]).all()
    assert_allclose([fit.sd_assessor, fit.sd_interaction], [1, 0.7], atol=0.1)
