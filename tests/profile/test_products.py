import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import sensorykit as sk
from sensorykit.profile.products.letters import letters


def quick(study):
    return sk.profile.permutation_test(study, methods="mam_ca", n_resamples=199, n_jobs=1)


def test_means_and_pairs_with_gaps_match_emmeans(gappy, expected):
    study = gappy.select("Salty")
    means = sk.profile.means(study)
    assert_allclose(means[["mean", "se"]], expected("gaps_means")[["emmean", "SE"]])
    assert_allclose(sk.profile.mean_table(study)["Salty"], means["mean"])
    pairs, wanted = sk.profile.pairwise(study, allow_for_scaling=False), expected("gaps_pairs")
    assert_allclose(pairs[["difference", "se", "df"]], wanted[["estimate", "SE", "df"]])
    assert_allclose(pairs[["lower", "upper"]], wanted[["lower.CL", "upper.CL"]], atol=1e-6)
    assert_allclose(pairs["p_value"], wanted["p.value"], atol=1e-6)


def test_pairs_match_emmeans_on_real_panels(real, reference):
    for (file, attribute), wanted in reference("profile_tukey").groupby(["file", "attribute"]):
        pairs = sk.profile.pairwise(real(file).select(attribute), allow_for_scaling=False)
        pairs = pairs.loc[attribute]
        for contrast, estimate, se, p in wanted[["contrast", "estimate", "SE", "p.value"]].values:
            pair = tuple(label.removeprefix("product") for label in contrast.split(" - "))
            sign, row = (1, pairs.loc[pair]) if pair in pairs.index else (-1, pairs.loc[pair[::-1]])
            found = sign * row["difference"], row["se"], row["p_value"]
            assert found == pytest.approx((estimate, se, p), abs=1e-4)


@given(st.integers(2, 25), st.floats(0, 1), st.integers(0, 10_000))
def test_letters_are_right_for_any_pattern_of_differences(n, density, seed):
    rng = np.random.default_rng(seed)
    differ = np.triu(rng.random((n, n)) < density, 1)
    means = rng.random(n)
    found = letters(means, differ | differ.T)
    assert all(found) and "a" in found[means.argmax()]
    for a, b in itertools.combinations(range(n), 2):
        assert set(found[a]).isdisjoint(found[b]) == differ[a, b]


@given(st.integers(0, 10_000), st.floats(0, 2), st.sampled_from([0, 0.2]))
def test_products_share_a_letter_exactly_when_they_do_not_differ(seed, effects, missing):
    study = sk.simulate.profile(7, 6, effects=effects, missing=missing, rng=seed)
    test = quick(study)
    found = sk.profile.means(study, test=test).loc["Attribute 1", "letters"]
    significant = sk.profile.verdicts(study, test=test)["significant"].iloc[0]
    for (_, a, b), row in sk.profile.pairwise(study, test=test).iterrows():
        assert row["differ"] == (significant and row["p_value"] < 0.05)
        assert row["differ"] == set(found[a]).isdisjoint(found[b])
        assert (row["p_value"] < 0.05) == (row["lower"] > 0 or row["upper"] < 0)


def test_the_shipped_study_shows_what_its_recipe_put_in(simulated):
    test = sk.profile.permutation_test(simulated, methods=["raw", "mam_ca"], n_resamples=1999)
    verdicts = sk.profile.verdicts(simulated, test=test)
    assert list(verdicts.index[~verdicts["significant"]]) == ["Metallic"]
    assert test.wide().loc["Fattiness", "raw"] > 0.05
    assert_allclose(verdicts["p_adjusted"], stats.false_discovery_control(verdicts["p_value"]))
    assert set(sk.profile.means(simulated, test=test).loc["Metallic", "letters"]) == {"a"}


def test_standouts_are_the_products_that_were_moved():
    study = sk.simulate.profile(12, 6, effects=[-2, 0, 0, 0, 0, 2])
    table = sk.profile.standouts(study)
    assert table["direction"].tolist() == ["low", "", "", "", "", "high"]
    ms = sk.profile.anova(study).loc[("Attribute 1", "interaction"), "ms"]
    assert_allclose(table["t"], table["deviation"] / np.sqrt(ms / 24 * 5 / 6))


def test_a_product_nobody_scored_has_no_mean_and_spoils_no_other():
    frame = sk.simulate.profile(6, 4, attributes=2, effects=2).to_frame()
    frame.loc[frame["product"] == "P2", "Attribute 1"] = np.nan
    whole, without = sk.read(frame), sk.read(frame[frame["product"] != "P2"])
    means = sk.profile.means(whole).loc["Attribute 1"]
    assert np.isnan(means.loc["P2", "mean"]) and means.loc["P2", "note"]
    assert means.drop("P2").equals(sk.profile.means(without).loc["Attribute 1"])
    p = sk.profile.pairwise(whole).loc["Attribute 1", "p_value"].dropna()
    assert_allclose(p, sk.profile.pairwise(without).loc["Attribute 1", "p_value"])


def test_intervals_allow_for_scaling_and_agree_with_the_test():
    effects = np.array([0, 0, 0, 0, 0, 5])
    study = sk.simulate.profile(10, 6, attributes=300, effects=effects, scaling=0.8, error=0.6)
    test = sk.profile.permutation_test(study, methods="mam_ca", n_resamples=1, n_jobs=1)
    first, second = np.triu_indices(6, 1)
    truth = np.tile(effects[first] - effects[second], 300)
    ours, plain = (sk.profile.pairwise(study, test=test, allow_for_scaling=a) for a in (1, 0))

    def coverage(pairs):
        return pairs["lower"].le(truth).mul(pairs["upper"].ge(truth)).groupby("attribute").all()

    assert coverage(plain).mean() < 0.92 < coverage(ours).mean()
    assert ((ours["lower"] > 0) | (ours["upper"] < 0)).equals(ours["p_value"] < 0.05)
    assert (ours["p_value"] >= plain["p_value"]).all()
    factor = stats.studentized_range.isf(0.05, 6, 45) / np.sqrt(2)
    assert_allclose(plain["upper"] - plain["difference"], factor * plain["se"], rtol=1e-6)


def test_a_pair_may_be_asked_for_in_either_order(simulated):
    study = simulated.select("Sweet")
    usual = sk.profile.pairwise(study).loc["Sweet", "A", "C"]
    turned = sk.profile.pairwise(study, products=("C", "A")).loc["Sweet", "C", "A"]
    assert (turned["upper"], turned["p_value"]) == pytest.approx(
        (-usual["lower"], usual["p_value"])
    )


def test_a_test_serves_its_own_study_and_no_other():
    real, noise = (sk.simulate.profile(attributes=2, effects=size) for size in (3, 0))
    test = quick(real)
    for study in (real.select("Attribute 2"), real.anonymised(), sk.read(real.to_frame())):
        assert set(sk.profile.verdicts(study, test=test)["p_value"]) == {1 / 200}
    assert (
        sk.profile.verdicts(sk.profile.with_test(real, test).select("Attribute 1"))[
            "p_value"
        ].item()
        == 1 / 200
    )
    assert sk.profile.verdicts(real)["p_value"].max() < 1 / 200
    for analyse in (sk.profile.verdicts, sk.profile.means, sk.profile.with_test):
        with pytest.raises(sk.DataError, match="not made from this study"):
            analyse(noise, test=test)


def test_a_study_and_its_selections_relabel_once(monkeypatch):
    study = sk.simulate.profile(6, 3, attributes=2)
    first = sk.profile.verdicts(study)
    first["p_value"] = 0
    monkeypatch.delattr(sk.profile.products.verdicts, "run_test")
    assert sk.profile.verdicts(study)["p_value"].min() > 0
    assert sk.profile.means(study.select("Attribute 2"))["mean"].count() == 3


def test_a_lone_score_is_no_evidence(from_cube):
    cube = np.zeros((6, 4, 2))
    cube[2, 1, 0] = 3
    study = from_cube(cube)
    assert_allclose(sk.profile.permutation_test(study, n_resamples=99).table[["F", "p_value"]], 1)
    assert sk.profile.mam(study)["p_value"].min() > 0.4


@pytest.mark.parametrize("missed", [{"P4": "3"}, {"P1": "1", "P2": "2", "P3": "3", "P4": "3"}])
def test_a_product_that_missed_a_high_replicate_is_not_marked_down(missed):
    frame = sk.simulate.profile(12, 4, 3, attributes=["Sweet"], error=0.2).to_frame()
    frame["Sweet"] += 3 * (frame["replicate"] == "3")  # a plain mean would be up to 1.5 lower
    study = sk.read(frame[frame["product"].map(missed) != frame["replicate"]])
    assert np.ptp(sk.profile.mean_table(study)["Sweet"]) < 0.2
    assert "assessor × replicate" in sk.profile.model(study).description


def test_a_mean_that_allows_for_gaps_stays_on_the_stated_scale(from_cube):
    cube = np.array([[0, 6.0], [0, 5], [np.nan, 1], [np.nan, 2]])[..., None]
    study = from_cube(cube)
    # The second product averages 3.5, and lies 5.5 above the first where both were scored.
    assert_allclose(sk.profile.mean_table(study).iloc[:, 0], [-2, 3.5])
    study = replace(study, scale=(0, 10))
    assert_allclose(sk.profile.mean_table(study).iloc[:, 0], [0, 3.5])
    assert sk.profile.mean_table(sk.profile.correct(study, "standardise")).min(axis=None) < 0


@pytest.mark.parametrize("end", ["floor", "line", "ceiling", "factors"])
def test_products_at_an_end_of_the_scale_do_not_shrink_the_others_error(end):
    frame = sk.simulate.profile(12, 8, attributes=["Smoky"], disagreement=1).to_frame()
    number = frame["product"].str[1].astype(int)
    marks = np.random.default_rng(0).uniform(0, 0.2, len(frame)) * (end == "line")
    frame["Smoky"] = frame["Smoky"].where(number <= 3, 15 if end == "ceiling" else marks)
    if end == "factors":
        frame["factor: A"], frame["factor: B"] = number % 2, (number - 1) // 2
    study = sk.read(frame, kind="profile", scale=(-5, 15))
    first, second = study.scores("Smoky").mean(axis=2).T[:2]
    for table in (sk.profile.pairwise, lambda s, **how: sk.profile.against_control(s, "P1", **how)):
        ours, textbook = table(study).iloc[0], table(study, allow_for_scaling=False).iloc[0]
        assert ours["se"] == pytest.approx(stats.sem(first - second))
        assert ours["se"] > textbook["se"] and ours["df"] == textbook["df"]


def test_the_error_stays_pooled_where_the_products_vary_alike():
    study = sk.simulate.profile(12, 8, disagreement=1)
    assert np.ptp(sk.profile.pairwise(study)["se"]) < 1e-12
