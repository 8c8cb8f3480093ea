"""Scores spread over a column for each product, assessor or replicate."""

import numpy as np
import pytest

import sensorykit as sk

KEYS = ["Assessor", "Product", "Replicate"]


def spread(profile, pattern):
    long = profile.melt(KEYS, var_name="Attribute")
    held = [name for name in [*KEYS, "Attribute"] if f"{{{name.lower()}}}" in pattern]
    long["header"] = [pattern.format_map(row) for row in long.rename(columns=str.lower).iloc]
    rows = [name for name in [*KEYS, "Attribute"] if name not in held]
    return long.pivot_table("value", rows, "header", sort=False).reset_index()


@pytest.mark.parametrize(
    "pattern",
    [
        *("{product}", "{assessor}", "{attribute}.{assessor}", "{product} [{attribute}]"),
        *("{attribute}_{product}", "{attribute} rep{replicate}", "Rep{replicate}"),
    ],
)
def test_stated_or_asked_about(profile, save, same, answered, pattern):
    path = save(spread(profile, pattern))
    same(sk.read(path, columns_are=pattern), profile)
    study = answered(path, pattern if pattern.count("{") == 2 and "rep" not in pattern else "")
    same(study, profile)
    assert "Anna" not in str(study.anonymised())


def test_three_parts_and_one_row_for_each_assessor(profile, same):
    pattern = "Sample {product}, round {replicate}: {attribute}"
    same(
        sk.read(spread(profile, pattern).assign(Age=30, Frequency=3), columns_are=pattern), profile
    )


def test_a_fault_is_placed_under_its_own_header(profile, save, refusal):
    frame = spread(profile, "{product} [{attribute}]").astype(object)
    frame.loc[2, "Edam [Sour]"] = "4.5.1"
    message = refusal(save(frame), columns_are="{product} [{attribute}]")
    assert 'row 4 under "Edam [Sour]"' in message


def test_columns_about_the_assessor_are_no_products(profile, answered):
    frame = spread(profile[profile["Replicate"] == "1"].iloc[:, :4], "{product}")
    frame = frame.drop(columns=["Replicate", "Attribute"])
    frame.insert(1, "Gender", [1, 2] * 3)
    frame.insert(1, "Frequency", [3, 1, 2, 2, 1, 3])
    assert answered(frame, columns_are="{product}").products == ("Brie", "Comté", "Edam", "Feta")


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("product", "each at most once"),
        ("{prodcut}", "'product'?"),
        ("{product}|{attribute}", "form"),
    ],
)
def test_a_faulty_pattern(profile, refusal, pattern, cause):
    assert cause in refusal(spread(profile, "{product}"), columns_are=pattern)


def test_a_product_with_few_scores_is_not_set_aside(profile, answered):
    frame = spread(profile, "{product}").astype(object)
    frame.loc[5:, "Edam"] = "not served"
    assert "Edam" in answered(frame, columns_are="{product}").products


def test_a_surveys_rows_of_questions_are_left_out(save):
    scores = np.random.default_rng(0).integers(1, 10, (15, 4))
    headers = ["ResponseId", "Brie_Sweet", "Edam_Sweet", "Brie_Sour", "Edam_Sour"]
    questions = ["Response ID", *(f"How strong? - {header}" for header in headers[1:])]
    codes = [f'{{"ImportId":"QID{k}"}}' for k in range(5)]
    rows = [[f"R_{k}", *own] for k, own in enumerate(scores, start=1)]
    study = sk.read(save([headers, questions, codes, *rows]), columns_are="{product}_{attribute}")
    np.testing.assert_array_equal(study.scores("Sour")[..., 0], scores[:, 2:])
