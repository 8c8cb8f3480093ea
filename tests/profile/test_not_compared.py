"""A comparison that was not made is NaN with a reason, and never looks like no difference."""

import inspect

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from threadpoolctl import threadpool_info, threadpool_limits

import sensorykit as sk
from sensorykit.messages import Text

ARGUMENTS = {
    "against_control": ["P1"],
    "contrast": [{"P1": 1, "P4": -1}],
    "correct": ["standardise"],
    "factor_means": ["Fat"],
    "factors": ["standardise"],
    "wish_evidence": [{"Sweet": "similar:1"}, "P1"],
    "wishes": [{"Sweet": "similar:1"}, "P1"],
    "with_test": [None],
}
FUNCTIONS = [
    name
    for name in sk.profile.__all__
    if inspect.isfunction(function := getattr(sk.profile, name))
    and "study" in inspect.signature(function).parameters
]
TABLES = sorted({*FUNCTIONS} - {"correct", "model", "pca", "permutation_test", "with_test"})


def call(name, study):
    return getattr(sk.profile, name)(study, *ARGUMENTS.get(name, []))


def consumer_test(sweet):
    frame = sk.simulate.profile(8, 4, attributes=["Liking", "Firm", "Flat"], effects=2).to_frame()
    values = np.column_stack([frame[["Liking", "Firm"]], np.ones(len(frame)), sweet])
    return sk.Profile.from_rows(
        frame.iloc[:, :3],
        values,
        ["Liking", "Firm", "Flat", "Sweet"],
        jar={"Sweet": 3},
        factors={"Fat": tuple("aabb"), "Salt": tuple("xyxy")},
    )


@pytest.fixture(scope="module")
def with_jar():
    """Two studies that differ only in their just-about-right answers."""
    return [consumer_test(np.random.default_rng(seed).integers(1, 6, 64)) for seed in (0, 1)]


@pytest.fixture(scope="module")
def storage_trial():
    """Three recipes at three ages, each age on its own day. New is rancid at the last."""
    frame = sk.simulate.profile(10, 9, 1, attributes=["Rancid"], effects=[0] * 8 + [4]).to_frame()
    number = frame.pop("product").str[1].astype(int) - 1
    frame["Recipe"] = np.array(["Current", "Light", "New"])[number % 3]
    frame["Week"] = 6 * (number // 3)
    frame["Date"] = "Day " + frame["Week"].astype(str)
    return sk.read(frame, product=["Recipe", "Week"], session="Date")


@pytest.mark.parametrize("name", FUNCTIONS)
def test_another_kind_of_study_is_refused(name):
    with pytest.raises(sk.DataError, match=r"Use sk\.paired"):
        call(name, sk.simulate.paired(4, 2))
    with pytest.raises(sk.DataError, match=r"sk\.read"):
        call(name, pd.DataFrame())


@pytest.mark.parametrize("name", TABLES)
def test_just_about_right_answers_reach_no_result_and_notes_stay_messages(name, with_jar):
    table, other = (call(name, study) for study in with_jar)
    pd.testing.assert_frame_equal(table, other)
    if "note" in table:
        assert all(isinstance(note, Text) for note in table["note"] if note)
        assert table.loc[["Sweet"], "note"].str.startswith("Just-about-right").all()


def test_products_of_different_days_share_no_letter(storage_trial):
    means = sk.profile.means(storage_trial).loc["Rancid"]
    by_week = means["letters"].groupby(list(storage_trial.factors["Week"])).agg(list)
    assert by_week.to_dict() == {"0": ["a1"] * 3, "6": ["a2"] * 3, "12": ["b3", "b3", "a3"]}
    assert all(isinstance(note, Text) for note in means["note"])
    weeks = sk.profile.factor_means(storage_trial, "Week")
    assert set(weeks["letters"]) == {""} and weeks["note"].str.startswith("Not compared").all()


def test_every_comparison_across_days_is_missing_with_its_reason(storage_trial):
    assert sk.profile.model(storage_trial).confounded
    assert "same session" in sk.profile.verdicts(storage_trial)["note"].item()
    ageing = {"New / 12": 1, "New / 0": -1}
    made = {
        2: sk.profile.against_control(storage_trial, "Current / 0"),
        9: sk.profile.pairwise(storage_trial),
        0: pd.concat(
            [sk.profile.standouts(storage_trial), sk.profile.contrast(storage_trial, ageing)]
        ),
    }
    for count, table in made.items():
        assert table["p_value"].count() == count
        assert table["p_value"].isna().equals(table["note"].str.startswith("Not compared"))
    # Faster ageing than the control's is a difference of differences within days.
    faster = sk.profile.contrast(storage_trial, ageing | {"Current / 12": -1, "Current / 0": 1})
    assert faster["lower"].item() > 0


@pytest.mark.parametrize("fibres", [["oat", "pea", "rye"], ["oat", "pea"]])
def test_a_control_beside_a_factorial_stands_apart(fibres):
    recipes = [("none", 0), *((fibre, dose) for fibre in fibres for dose in (5, 10))]
    effects = [-4, *(2 * (dose == 10) for _, dose in recipes[1:])]
    frame = sk.simulate.profile(10, len(recipes), attributes=["y"], effects=effects).to_frame()
    frame[["Fibre", "Dose"]] = [recipes[int(label[1]) - 1] for label in frame.pop("product")]
    study = sk.read(frame, product=["Fibre", "Dose"])
    assert sk.profile.model(study).apart == ("none / 0",)
    table = sk.profile.effects(study).loc["y"]
    levels = len(fibres) - 1
    assert table["df"].to_dict() == {"Fibre": levels, "Dose": 1, "Fibre:Dose": levels, "control": 1}
    assert table.index[table["p_value"] < 0.01].tolist() == ["Dose", "control"]
    for factor in ("Fibre", "Dose"):
        plain = frame[frame["Fibre"] != "none"].groupby(factor)["y"].mean().rename(str)
        means = sk.profile.factor_means(study, factor).loc["y"]
        assert sorted(means.index) == sorted(plain.index)
        assert_allclose(means["mean"], plain[means.index])
    assert means["direction"].to_dict() == {"5": "low", "10": "high"}
    assert study.without(products="none / 0").factors


def test_an_analysis_keeps_blas_on_one_thread(monkeypatch):
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    seen, inverse = set(), np.linalg.inv
    monkeypatch.setattr(np.linalg, "inv", lambda a: seen.update(threads()) or inverse(a))
    with threadpool_limits(2, "blas"):
        before = threads()
        sk.profile.effects(sk.simulate.profile(4, 3))
        assert seen == {1} and threads() == before


@pytest.mark.parametrize("method", ["ten_berge", "additive", "multiplicative"])
def test_scores_that_a_correction_fitted_to_the_products_are_not_tested(method):
    corrected = sk.profile.correct(sk.simulate.profile(12, 8, attributes=["Sweet"]), method)
    study = corrected.without(assessors=1)
    for name in ("verdicts", "pairwise", "against_control", "contrast", "effects"):
        table = call(name, study)
        assert table["p_value"].isna().all() and table["note"].str.contains("corrected").all()
    means = sk.profile.means(study)
    assert means["mean"].notna().all() and set(means["letters"]) == {""}
    assert sk.profile.anova(study)["F"].count() == 3
