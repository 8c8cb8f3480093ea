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
def test_far_scores_are_asked_about(profile, save, same, refusal, answered, score, times):
    profile.loc[10 : 9 + times, "Sour"] = score
    for frame in (profile, profile.drop(columns=["Sweet", "Bitter"])):
        assert f'In row 12, {score} for "Sour" stands apart' in refusal(save(frame))
        same(answered(frame), frame.replace({score: np.nan}))
        same(sk.read(frame, scale=[-99, 999]), frame)


def test_a_stated_scale_is_kept_to(profile, same, refusal, answered):
    profile.loc[3, "Sour"] = 11
    same(sk.read(profile), profile)
    assert "off the scale of 0 to 10" in refusal(profile, scale=[0, 10])
    same(answered(profile, scale=[0, 10]), profile.replace({11: np.nan}))


def test_ordinary_scales_have_no_far_scores(profile, same):
    skewed = profile.assign(Sour=[9, *[0.5, 0, 0, 0.1] * 11, 0, 0, 0])
    mixed = profile.assign(Sour=10 * profile["Sour"])
    bipolar = profile.assign(Sour=(profile["Sour"] / 2 - 2).round())
    blank = profile.copy()
    blank.loc[blank["Product"] == "Brie", ["Sweet", "Sour", "Bitter"]] = 0
    for frame in (skewed, mixed, bipolar, blank):
        same(sk.read(frame), frame)


@pytest.mark.parametrize(("top", "decimals"), [(5, 0), (9, 0), (15, 1), (100, 0)])
@pytest.mark.parametrize("middle", [0.05, 0.5, 0.9])
def test_sound_panels_are_not_asked_about(top, decimals, middle):
    for seed in range(4):
        settings = {"mean": 5 * middle, "effects": 0.7, "level": 0.5, "error": 0.7, "rng": seed}
        frame = sk.simulate.profile(10, 5, attributes=2 + 3 * seed, **settings).to_frame()
        frame.iloc[:, 3:] = (frame.iloc[:, 3:] * top / 5).clip(0, top).round(decimals)
        study = sk.read(frame, kind="profile" if top == 5 else None)
        assert study.values.shape == (100, 2 + 3 * seed)


def test_a_binary_column_in_a_profile(profile, paired):
    assert sk.read(profile.assign(Mould=paired["Sticky"])).kind == "profile"


@pytest.mark.parametrize("words", ["{} - Like", "{}=fair", "{}. Fair", "Like a bit ({})"])
def test_a_number_with_its_words(profile, same, words):
    profile = profile.round()
    same(sk.read(profile.assign(Sour=profile["Sour"].astype(int).map(words.format))), profile)


@pytest.mark.parametrize("role", ["Assessor", "Product", "Replicate"])
@pytest.mark.parametrize("statistics", [["mean"], ["sum"], ["std"], ["mean", "std"]])
def test_summaries_are_left_out_whatever_their_label(profile, same, role, statistics):
    others = [key for key in profile.columns[:3] if key != role]
    grouped = profile.drop(columns=role).groupby(others, as_index=False)
    extra = [grouped.agg(s).round(2).assign(**{role: f"Zq{s}"}) for s in statistics]
    study = sk.read(pd.concat([profile, *extra], ignore_index=True))
    same(study, profile)
    assert "a summary" in study.notes[0]


@pytest.mark.parametrize(
    ("others", "steady"),
    [([1, 3], 2), ([1, 2], 3), ([1, 3, 4, 5, 6, 7], 2)],
    ids=["their mean", "their sum", "their SD"],
)
def test_a_product_that_always_gets_one_score_is_no_summary_of_the_others(others, steady):
    rows = [[*np.roll(others, k), steady] for k in range(80)]
    frame = pd.DataFrame(rows).add_prefix("P").rename_axis("Assessor").reset_index()
    study = sk.read(frame.melt("Assessor", None, "Product", "Sweet"), kind="profile")
    assert len(study.products) == len(others) + 1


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


def test_rows_of_zeros_that_fill_most_of_one_product(profile, same, answered):
    profile.iloc[:, 3:] = (1 + 0.8 * profile.iloc[:, 3:]).round()
    unserved = ((profile["Product"] == "Brie") & (profile.index > 8)) | (profile.index % 16 == 3)
    profile.loc[unserved, ["Sweet", "Sour", "Bitter"]] = np.nan
    same(answered(profile.fillna(0)), profile)
