from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.stats import chi2, norm, t

import sensorykit as sk
from sensorykit.paired import exact, models, optimiser
from sensorykit.paired.counts import Counts
from sensorykit.paired.models import Models

ROOT_2 = np.sqrt(2)


def says(fit, words):
    return any(words in note for note in fit.notes)


@pytest.mark.parametrize("method", ["exact", "laplace"])
@pytest.mark.parametrize("attribute", ["Sticky 5 min", "Silky 0 min"])
def test_swapping_0_and_1_flips_every_sign(skin_cream, attribute, method):
    studies = skin_cream, replace(skin_cream, values=1 - skin_cream.values)
    one, other = (sk.paired.fit(study, attribute, method=method) for study in studies)
    flipped = other.products[["dprime", "se", "upper", "lower"]] * [-1, 1, -1, -1]
    assert_allclose(one.products, flipped, atol=1e-5)
    assert_allclose(one.assessors, other.assessors * [-1, 1], atol=1e-5)
    assert (one.loglik, one.consensus) == pytest.approx((other.loglik, -other.consensus))


def test_wald_intervals_at_any_level(skin_cream):
    table = sk.paired.fit(skin_cream, "Greasy 0 min", model="assessor").intervals(0.8)
    assert_allclose(table["upper"] - table["dprime"], norm.ppf(0.9) * table["se"])


def test_profile_limits_are_where_the_likelihood_ratio_reaches_chi_squared():
    study = sk.simulate.paired(12, 2, 3, dprime=[0, 1.5], sd_assessor=1, sd_interaction=1)
    fit = sk.paired.fit(study, "Attribute 1", model="interaction")
    counts = Counts.of(study, "Attribute 1")

    def loss(rest, held):
        here = exact.evaluate(counts, np.array([held, *rest, 0]))
        return -here.loglik, -here.gradient[1:-1]

    for limit in fit.intervals(0.9, kind="profile").loc["P1", ["lower", "upper"]]:
        least = minimize(loss, [1, 1, 1], args=(limit / ROOT_2,), jac=True).fun
        assert 2 * (fit.loglik + least) == pytest.approx(chi2.ppf(0.9, 1), abs=1e-3)


def test_with_no_spread_the_adjusted_interval_is_a_t_interval(from_counts):
    fit = sk.paired.fit(from_counts([[3, 1]] * 6, 4), "y")
    table = fit.products
    assert fit.sd_assessor == 0 and says(fit, "assessor SD is 0")
    assert_allclose(table["upper"] - table["dprime"], t.ppf(0.975, 5 / 0.75**2) * table["se"])


def test_where_each_assessor_judges_one_product_each_product_costs_a_degree_of_freedom(from_counts):
    trials = np.repeat(4 * np.eye(3, dtype=int), 4, axis=0)
    table = sk.paired.fit(from_counts(trials // 2, trials), "y").products
    assert_allclose(table["upper"], t.ppf(0.975, 9 / 0.75**2) * np.sqrt(11 / 9) * table["se"])


def test_the_default_interval_allows_for_an_interaction_that_the_test_missed(skin_cream):
    auto, full = (
        sk.paired.fit(skin_cream, "Sticky 5 min", model=m) for m in ("auto", "interaction")
    )
    assert auto.model == "assessor" and full.sd_interaction > 0.5
    limits = ["lower", "upper"]
    assert_allclose(auto.products[limits], full.intervals(kind="adjusted")[limits])


def test_default_intervals_cover_on_a_small_panel_where_the_papers_do_not():
    covered = {"adjusted": [], "wald": []}
    for seed in range(120):
        study = sk.simulate.paired(5, 3, 10, sd_assessor=1, sd_interaction=0.7, rng=seed)
        fit = sk.paired.fit(study, "Attribute 1")
        for kind, hits in covered.items():
            table = fit.intervals(kind=kind)
            hits += list(table["lower"] * table["upper"] < 0)
    assert np.mean(covered["wald"]) < 0.92 < np.mean(covered["adjusted"])


def test_deviations_and_assessors_when_everyone_is_alike(skin_cream):
    fit = sk.paired.fit(skin_cream, "Thickness", model="assessor")
    variance = fit.products["se"] ** 2  # independent, since the assessor SD is 0
    assert_allclose(fit.deviations["se"] ** 2, variance * (1 - 2 / 8) + variance.sum() / 64)
    assert_allclose(fit.assessors, [[fit.consensus, np.sqrt(variance.sum()) / 8]] * 25)


def test_assessors_standard_errors_describe_their_errors():
    generator = np.random.default_rng(0)
    truth = generator.normal(0.3, 1, 400)
    study = sk.simulate.paired(400, 4, 3)
    chosen = generator.random(len(study.keys)) < sk.paired.psychometric(truth)[study.keys[:, 0]]
    table = sk.paired.fit(replace(study, values=1.0 * chosen[:, None]), "Attribute 1").assessors
    assert np.std((table["dprime"] - truth) / table["se"]) == pytest.approx(1, abs=0.1)


def test_a_product_that_was_never_chosen(skin_cream):
    fit = sk.paired.fit(skin_cream, "Silky 0 min")
    kept = skin_cream.keys[:, 1] != skin_cream.products.index("H")
    without = replace(skin_cream, values=np.where(kept[:, None], skin_cream.values, np.nan))
    other = sk.paired.fit(without, "Silky 0 min")
    assert fit.products.loc["H", "dprime"] == -np.inf and says(fit, "H was never chosen")
    assert other.products.loc["H"].isna().all() and says(other, "no answers for H")
    assert_allclose(fit.products[["dprime", "se"]][:7], other.products[["dprime", "se"]][:7])
    assert fit.aic == pytest.approx(other.aic + 2)
    assert says(fit, "Assessors 9 and 23 chose the control every time")


def test_one_answer_throughout_gives_a_bound_from_the_number_of_assessors(from_counts):
    fit = sk.paired.fit(from_counts([[0, 0]] * 10, 3), "y")
    bound = ROOT_2 * norm.ppf(1 - 0.025 ** (1 / 10))  # Clopper and Pearson, for 0 of 10
    assert_allclose(fit.products["upper"], bound, atol=1e-3)
    assert np.isnan([fit.consensus, fit.sd_assessor]).all() and says(fit, "do not vary")


@pytest.mark.parametrize(
    ("chosen", "trials", "model", "words"),
    [
        ([[1, 0], [0, 1], [1, 1], [0, 0], [1, 1]], 1, "assessor", "each product only once"),
        ([[0], [1], [3], [4], [2]], 4, "assessor", "are one thing"),
        ([[0], [1], [1], [1], [0]], 1, "glm", "only one answer"),
        ([[2, 0], [0, 3]], [[4, 0], [0, 4]], "glm", "only one assessor"),
        ([[2, 5, 7]], 10, "glm", "that person alone"),
    ],
)
def test_a_term_that_cannot_be_estimated_is_left_out(from_counts, chosen, trials, model, words):
    for requested in ("auto", "interaction"):
        fit = sk.paired.fit(from_counts(chosen, trials), "y", model=requested)
        assert (fit.model, fit.converged) == (model, True) and says(fit, words)
        assert np.isfinite(fit.products).all(axis=None)
    assert np.isnan(fit.sd_interaction)


@pytest.mark.parametrize(
    ("chosen", "trials", "sd"),
    [
        ([[2, 2]] * 7 + [[0, 0]] * 3, 2, "sd_assessor"),
        ([[1, 1]] * 4 + [[1, 0]] * 3 + [[0, 0]] * 3, 1, "sd_assessor"),
        ([[3, 0]] * 5 + [[0, 3]] * 2 + [[3, 3]] * 2 + [[0, 0]], 3, "sd_interaction"),
    ],
)
def test_an_sd_with_no_end(from_counts, chosen, trials, sd):
    study = from_counts(chosen, trials)
    asked = sk.paired.fit(study, "y", model="interaction")
    assert not asked.converged and asked.products.isna().all(axis=None)
    assert np.isnan([asked.loglik, asked.consensus]).all() and "did not converge" in repr(asked)
    auto = sk.paired.fit(study, "y")
    assert getattr(auto, sd) == np.inf and says(auto, "counting each assessor once")
    # Seven of ten people chose A.
    expected = ROOT_2 * np.array([norm.ppf(0.7), np.sqrt(0.021) / norm.pdf(norm.ppf(0.7))])
    assert_allclose(auto.products.loc["A", ["dprime", "se"]], expected)


def test_a_search_that_stops_early_is_never_a_result(skin_cream, monkeypatch):
    monkeypatch.setattr(optimiser, "MAX_STEPS", 1)
    study = replace(skin_cream).select("Sticky 0 min")  # a copy, with no fits kept
    fit = sk.paired.fit(study, "Sticky 0 min")
    assert not fit.converged and says(fit, "did not converge")
    assert fit.products.isna().all(axis=None) and fit.assessors.isna().all(axis=None)
    assert set(sk.paired.verdicts(study)["verdict"]) == {"no result"}
    assert "did not converge" in sk.paired.tests(study, n_resamples=9)["note"].iloc[1]


@settings(max_examples=25)
@given(
    st.integers(1, 6), st.integers(1, 3), st.integers(1, 3), st.integers(0, 6), st.integers(0, 99)
)
def test_any_small_study_gives_results_or_reasons(assessors, products, replicates, spread, seed):
    effects = np.linspace(-1, 3, products)
    study = sk.simulate.paired(
        assessors, products, replicates, dprime=effects, sd_assessor=spread, rng=seed
    )
    fit = sk.paired.fit(study, "Attribute 1")
    table = fit.products
    assert fit.converged and table["dprime"].between(table["lower"], table["upper"]).all()
    assert fit.notes or np.isfinite([*table["se"], *fit.assessors["se"], fit.loglik]).all()
    tests, pairs = sk.paired.tests(study, n_resamples=19), sk.paired.pairwise(study)
    for results in (tests, pairs):
        assert (results["p_value"].between(0, 1) | (results["note"] != "")).all()
    assert ((pairs["p_value"] < 0.05) == ((pairs["lower"] > 0) | (pairs["upper"] < 0))).all()


def test_labels_stay_text_in_a_notebook():
    label = "<b>A&B</b>"
    study = sk.simulate.paired(8, [label, "C"], attributes=["<i>x"], dprime=[-20, 0])
    fit = sk.paired.fit(study, "<i>x")
    html = fit._repr_html_()
    assert "<b>" not in html and "<i>" not in html
    assert html.count("&lt;b&gt;A&amp;B&lt;/b&gt;") == repr(fit).count(label) == 2


def test_a_study_builds_each_attributes_models_once(monkeypatch):
    study, built = sk.simulate.paired(10, 3, attributes=2), []
    monkeypatch.setattr(models, "Models", lambda *given: built.append(1) or Models(*given))
    for _ in range(2):
        table = sk.paired.verdicts(study)
        assert table["dprime"].notna().all()
        table.loc[:, "dprime"] = np.nan
        sk.paired.pairwise(study), sk.paired.wishes(study, {"Attribute 1": "similar:1"})
        (
            sk.paired.fit(study, "Attribute 2", model="glm"),
            sk.paired.dprime(study.select("Attribute 1")),
        )
    assert len(built) == 2


def test_changing_a_table_leaves_the_fit_alone(skin_cream):
    fit = sk.paired.fit(skin_cream, "Thickness")
    table = fit.products
    table["dprime"] = 0
    assert fit.products.loc["A", "dprime"] == pytest.approx(2.86, abs=0.005)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda s: sk.paired.fit(s, "Thicknes"), "Did you mean 'Thickness'"),
        (lambda s: sk.paired.fit(s, "Thickness", model="full"), "no model"),
        (lambda s: sk.paired.fit(s, "Thickness", method="pql"), "no method"),
        (lambda s: sk.paired.fit(s, "Thickness").intervals(95), "between 0 and 1"),
        (lambda s: sk.paired.fit(s, "Thickness").intervals(kind="x"), "kind of interval"),
        (lambda s: sk.paired.fit(s.to_frame(), "Thickness"), "sk.read"),
        (lambda s: sk.paired.tests(s, n_resamples=-1), "whole number"),
        (lambda s: sk.paired.verdicts(s, alpha=5), "between 0 and 1"),
        (lambda s: sk.paired.pairwise(s, adjust="holm"), "no adjustment"),
    ],
)
def test_mistakes_name_the_remedy(skin_cream, call, message):
    with pytest.raises(sk.DataError, match=message):
        call(skin_cream)
