"""The table that a study gives of itself is read back with all of its design."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st

import sensorykit as sk


def through_csv(frame, **options):
    return io.BytesIO(frame.to_csv(**options).encode())


def assert_same_study(again, study):
    pd.testing.assert_frame_equal(again.to_frame(), study.to_frame())
    assert again.factors == study.factors and again.products == study.products


def test_days_do_not_become_differences():
    study = sk.read(Path(__file__).with_name("cases") / "day_effect.csv")
    verdicts = sk.profile.verdicts(study)
    assert (verdicts["p_value"] > 0.05).all()
    for source in (study.to_frame(), through_csv(study.to_frame(), index=False)):
        pd.testing.assert_frame_equal(sk.profile.verdicts(sk.read(source)), verdicts)


SESSIONS = {
    "none": None,
    "the replicates": lambda frame: "Day " + frame["Replicate"].astype(str),
    "a level of a factor": lambda frame: frame["Week"],
    "numbered anew": lambda frame: (
        (frame["Week"] + frame["Replicate"] * (frame["Fat"] == "low")) % 2
    ),
    "half of a replicate": lambda frame: 2 * frame["Replicate"] + (frame["Fat"] == "low"),
    "a single one": lambda frame: "2026-01-05",
}


@settings(max_examples=40)
@given(st.data())
def test_any_design(data):
    def pick(*values):
        return data.draw(st.sampled_from(values))

    rng = np.random.default_rng(pick(*range(20)))
    levels = [["007", "7", "Al", "Bo", "Cy"], ["full", "low"], [0, 3, 12], range(1, pick(2, 3, 4))]
    frame = pd.MultiIndex.from_product(levels, names=["Judge", "Fat", "Week", "Replicate"])
    frame = frame.to_frame(index=False)
    frame[["Sweet", "Sour"]] = rng.uniform(0, 10, (len(frame), 2)).round(1)
    options = {"assessor": "Judge", "product": ["Fat", "Week"]}
    if session := SESSIONS[pick(*SESSIONS)]:
        frame["Visit"], options["session"] = session(frame), "Visit"
    if pick(False, True):
        shuffled = frame.sample(frac=1, random_state=rng)
        frame["Order"] = shuffled.groupby(["Judge", "Replicate"]).cumcount() + 1
    if pick(False, True):
        frame = frame.drop(index=rng.choice(len(frame), 3))
        frame.loc[frame.index[::7], pick(["Sour"], ["Sweet", "Sour"])] = np.nan
    restated = {"ideal": "Ideal"} if pick(False, True) else {}
    if restated:
        frame = pd.concat(
            [frame, pd.DataFrame({"Judge": ["Al", "Bo"], "Fat": "Ideal", "Sweet": 5})]
        )
    study = sk.read(frame, **options, **restated)
    if pick(False, True):
        study = study.select(products=study.products[1:])
    table = study.to_frame()
    source = pick(table, through_csv(table), through_csv(table, index=False, sep=";", decimal=","))
    assert_same_study(sk.read(source, **restated), study)


@pytest.mark.parametrize("by", ["Sweet", "session", "order"])
def test_a_frame_that_was_sorted_and_saved_by_a_spreadsheet(profile, save, by):
    profile["Session"] = 2 * profile["Replicate"].astype(int) + (profile["Product"] > "E")
    profile["Order"] = 1 + (profile.index // 2 + profile.index // 8) % 2
    study = sk.read(profile)
    assert_same_study(sk.read(save(study.to_frame().sort_values(by), "sorted.xlsx")), study)


def test_a_factor_has_one_level_for_each_product(profile, refusal):
    profile["factor: Milk"] = profile["Product"].isin(["Brie", "Edam"]).astype(int)
    profile["factor: Rind"] = profile["Product"].isin(["Brie", "Feta"]).astype(int)
    assert list(sk.read(profile[::-1]).factors) == ["Milk", "Rind"]
    profile.loc[9, "factor: Milk"] = 0
    with pytest.raises(sk.DataError, match='row 9, column "factor: Milk"'):
        sk.read(profile)
