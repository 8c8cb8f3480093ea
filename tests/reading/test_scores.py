import datetime

import numpy as np
import pandas as pd
import pytest

import sensorykit as sk


@pytest.fixture
def cells(profile):
    return profile.astype(object)


def test_gaps(profile, cells, save, same):
    cells.loc[:6, "Sour"] = ["", "NA", "n/a", ".", "-", "NaN", " N/A "]
    profile.loc[:6, "Sour"] = np.nan
    same(sk.read(save(cells)), profile)


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("4.5.1", '"4.5.1" is not a score'),
        ("1_0", '"1_0" is not a score'),
        ("inf", '"inf" is not a score'),
        ("1e999", '"1e999" is not a score'),
        ("#DIV/0!", '"#DIV/0!" is a formula\'s error'),
        ("04.Mai", '"04.Mai" is a date'),
        (datetime.date(2024, 5, 4), '"2024-05-04" is a date'),
    ],
)
def test_other_text_is_an_error(cells, save, refusal, name, cell, cause):
    cells.loc[10, "Sour"] = cell
    assert f'{name}: In row 12, column "Sour", {cause}' in refusal(save(cells, name))


@pytest.mark.parametrize(
    "spoil",
    [
        lambda score: f"{score} cm",
        lambda score: f"{score:.0f} - medium",
        lambda score: score if score > 9 else "not perceived",
        lambda score: score if score > 9 else f"{int(score) + 1}-May",
    ],
)
def test_a_column_of_spoilt_scores_is_not_set_aside(profile, refusal, spoil):
    assert 'column "Sour"' in refusal(profile.assign(Sour=profile["Sour"].map(spoil)))


def test_missing_codes(profile, cells, same):
    cells.loc[:3, "Sour"] = [99, "99,0", -1, "n.d."]
    profile.loc[:3, "Sour"] = np.nan
    study = sk.read(cells, missing=["99", -1, "N.D."])
    same(study, profile)
    assert "4 cells" in study.notes[0]


@pytest.mark.parametrize("score", [-1, -99, 75, 99, 999])
@pytest.mark.parametrize("times", [1, 8])
def test_far_scores_are_pointed_out_and_kept(profile, save, same, score, times):
    profile.loc[10 : 9 + times, "Sour"] = score
    for frame in (profile, profile.drop(columns=["Sweet", "Bitter"])):
        study = sk.read(save(frame))
        same(study, frame)
        assert f'{score} for "Sour" in row 12' in study.notes[0]


def test_ordinary_scales_have_no_far_scores(profile):
    skewed = profile.assign(Sour=[9, *[0.5, 0, 0, 0.1] * 11, 0, 0, 0])
    mixed = profile.assign(Sour=10 * profile["Sour"])
    bipolar = profile.assign(Sour=(profile["Sour"] / 2 - 2).round())
    for frame in (skewed, mixed, bipolar):
        assert not any("Far outside" in note for note in sk.read(frame).notes)


@pytest.mark.parametrize("seed", range(10))
def test_a_short_scale_has_no_far_scores(seed):
    frame = sk.simulate.profile(6, 4, attributes=3, level=0.2, error=0.5, rng=seed).to_frame()
    assert not any("Far outside" in note for note in sk.read(frame.round()).notes)


def test_a_binary_column_in_a_profile(profile, paired):
    study = sk.read(profile.assign(Mould=paired["Sticky"]))
    assert study.kind == "profile"
    assert 'Only 0 and 1 occur for "Mould"' in study.notes[0]


def test_a_comma_before_three_digits_needs_the_decimal_mark(keys, refusal):
    frame = keys.assign(Sweet=["1,234", "2,500", "7"] * 16)
    assert '"1,234" could be 1.234 or 1234' in refusal(frame)
    assert sk.read(frame, decimal=",").values[:3, 0].tolist() == [1.234, 2.5, 7]
    assert sk.read(frame, decimal=".").values[:3, 0].tolist() == [1234, 2500, 7]
    frame.loc[2, "Sweet"] = "0,125"
    assert sk.read(frame).values[:3, 0].tolist() == [1.234, 2.5, 0.125]
    assert "does not have the decimal mark" in refusal(frame, decimal=".")


def test_both_decimal_marks(profile, cells, save, same):
    cells.loc[0, "Sweet"] = str(cells.loc[0, "Sweet"]).replace(".", ",")
    study = sk.read(save(cells))
    same(study, profile)
    assert "Both were read as decimals" in study.notes[0]


def test_a_frame_is_left_alone_and_may_have_any_dtypes(profile, same):
    frame = profile.astype({"Assessor": "category", "Replicate": float, "Sour": "Float64"})
    frame["Assessor"] = frame["Assessor"].cat.add_categories("Unused")
    frame.loc[0, "Sour"], profile.loc[0, "Sour"] = pd.NA, np.nan
    before = frame.copy()
    same(sk.read(frame), profile)
    pd.testing.assert_frame_equal(frame, before)
