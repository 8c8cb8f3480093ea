"""Files that were once misread, each against its truth. All are simulated."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import sensorykit as sk

CASES = Path(__file__).with_name("cases")
FIVE = ("Sweet", "Sour", "Bitter", "Salty", "Creamy")
TWO, THREE = ("Sweet", "Sour"), ("Sticky", "Greasy", "Silky")


def truth(study):
    return (study.kind, *study.scores(study.attributes[0]).shape, study.attributes)


@pytest.mark.parametrize(
    ("name", "expected"),
    {
        "empty_column": ("profile", 8, 4, 2, TWO),
        "age_bands": ("profile", 12, 4, 1, TWO),
        "numbered_words": ("profile", 40, 5, 1, FIVE),
        "mean_rows": ("profile", 10, 5, 1, FIVE),
        "mean_as_replicate": ("profile", 10, 5, 2, FIVE),
        "two_spellings": ("profile", 10, 5, 2, FIVE),
        "triangle_at_chance": ("triangle", 60, 1, 1, ("Difference",)),
    }.items(),
)
def test_read_unasked(name, expected):
    assert truth(sk.read(CASES / f"{name}.csv")) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    {
        "sample_is_position": ("profile", 10, 5, 2, FIVE),
        "codes_by_session": ("profile", 10, 5, 2, FIVE),
        "name_holds_replicate": ("profile", 8, 4, 2, TWO),
        "numbered_per_site": ("profile", 12, 4, 2, TWO),
        "who_and_name": ("profile", 6, 5, 2, FIVE),
        "column_per_assessor": ("profile", 10, 5, 2, tuple(sorted(FIVE))),
        "close_agreement": ("profile", 12, 3, 1, (*TWO, "Smoky")),
        "recipe_column": ("profile", 8, 4, 2, TWO),
        "served_first_flag": ("profile", 8, 4, 2, TWO),
        "one_or_blank": ("paired", 12, 4, 2, THREE),
        "one_two_three": ("paired", 12, 4, 2, THREE),
        "choice_and_sureness": ("paired", 12, 4, 2, ("Sticky",)),
    }.items(),
)
def test_the_first_remedy_gives_the_truth(answered, name, expected):
    study = answered(CASES / f"{name}.csv")
    assert truth(study) == expected
    assert np.isfinite(study.values).all()
    assert not any("Taster" in label for label in study.products + study.attributes)


def test_the_position_is_not_the_product(answered):
    assert answered(CASES / "sample_is_position.csv").products[0] == "Brie"


@pytest.mark.parametrize(("name", "code"), [("not_served_99", 99), ("rows_of_zeros", 0)])
def test_codes_for_a_missing_serving(answered, name, code):
    scores = pd.read_csv(CASES / f"{name}.csv", na_values=[code])[list(FIVE)]
    assert np.nanmean(answered(CASES / f"{name}.csv").values, 0) == pytest.approx(scores.mean())


def test_one_two_three_keeps_its_direction(answered):
    study, frame = answered(CASES / "one_two_three.csv"), pd.read_csv(CASES / "one_two_three.csv")
    assert study.counts("Silky")[0].sum() == (frame["Silky"] == 1).sum()
    assert study.ties("Silky").sum() == (frame["Silky"] == 3).sum()


def test_ticks_are_not_comparisons(answered):
    assert answered(CASES / "cata.csv").kind == "cata"


def test_codes_look_like_no_label():
    codes = sk.read(CASES / "labels_like_codes.csv").assessor_codes().values()
    assert not any(character.isdigit() for code in codes for character in code)


@pytest.mark.parametrize(("name", "cause"), [("ranks", "ranking"), ("changing_control", "changes")])
def test_refused_by_name(refusal, name, cause):
    assert cause in refusal(CASES / f"{name}.csv")
