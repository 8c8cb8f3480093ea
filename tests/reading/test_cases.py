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
    ("name", "saying", "expected"),
    [
        ("sample_is_position", '"Wine"', ("profile", 10, 5, 2, FIVE)),
        ("codes_by_session", '"Cheese"', ("profile", 10, 5, 2, FIVE)),
        ("name_holds_replicate", '"Product"', ("profile", 8, 4, 2, TWO)),
        ("numbered_per_site", "other people", ("profile", 12, 4, 2, TWO)),
        ("who_and_name", 'product is "Name"', ("profile", 6, 5, 2, FIVE)),
        ("column_per_assessor", "each assessor", ("profile", 10, 5, 2, tuple(sorted(FIVE)))),
        ("close_agreement", "holds scores", ("profile", 12, 3, 1, (*TWO, "Smoky"))),
        ("recipe_column", "no attribute", ("profile", 8, 4, 2, TWO)),
        ("served_first_flag", "no attribute", ("profile", 8, 4, 2, TWO)),
        ("one_or_blank", "control", ("paired", 12, 4, 2, THREE)),
        ("one_two_three", "control", ("paired", 12, 4, 2, THREE)),
        ("choice_and_sureness", "no such answers", ("paired", 12, 4, 2, ("Sticky",))),
        ("consumers_in_columns_blank_corner", "each assessor", ("profile", 40, 4, 1, ("Score",))),
        ("control_beside_factorial", "part of the product", ("profile", 10, 7, 2, ("Sweet",))),
        ("alike_labels_under_codes", "different", ("profile", 10, 4, 1, TWO)),
    ],
)
def test_a_choice_gives_the_truth(answered, name, saying, expected):
    study = answered(CASES / f"{name}.csv", saying)
    assert truth(study) == expected
    assert np.isfinite(study.values).all()
    assert not any("Taster" in label for label in study.products + study.attributes)


def test_the_position_is_not_the_product(answered):
    assert answered(CASES / "sample_is_position.csv", "Wine").products[0] == "Brie"


@pytest.mark.parametrize(("name", "code"), [("not_served_99", 99), ("rows_of_zeros", 0)])
def test_codes_for_a_missing_serving(answered, name, code):
    scores = pd.read_csv(CASES / f"{name}.csv", na_values=[code])[list(FIVE)]
    assert np.nanmean(answered(CASES / f"{name}.csv").values, 0) == pytest.approx(scores.mean())


def test_one_two_three_keeps_its_direction(answered):
    study = answered(CASES / "one_two_three.csv", "control")
    frame = pd.read_csv(CASES / "one_two_three.csv")
    assert study.counts("Silky")[0].sum() == (frame["Silky"] == 1).sum()
    assert study.ties("Silky").sum() == (frame["Silky"] == 3).sum()


def test_ticks_are_not_comparisons(answered):
    assert answered(CASES / "cata.csv", "CATA").kind == "cata"


def test_codes_look_like_no_label():
    codes = sk.read(CASES / "labels_like_codes.csv").assessor_codes().values()
    assert not any(character.isdigit() for code in codes for character in code)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("ranks", 'kind="ranking", rank_one="most"'),
        ("long_ranks", 'kind="ranking", rank_one="least"'),
        ("changing_control", 'kind="pairs", pair=["Product", "Reference"]'),
        ("round_robin_counts", 'kind="pairs", pair=["first", "second"]'),
    ],
)
def test_ranks_and_pairs_are_offered(refusal, name, settings):
    assert settings in refusal(CASES / f"{name}.csv")


def test_ranks_in_the_long_layout(answered):
    study, frame = answered(CASES / "long_ranks.csv", "most"), pd.read_csv(CASES / "long_ranks.csv")
    means = frame.query("Attribute == 'Tart'").groupby("Product")["Rank"].mean()
    assert study.scores("Tart").mean(axis=(0, 2)) == pytest.approx(means.to_numpy())


def test_a_number_whose_words_say_no_answer_is_missing():
    path = CASES / "numbered_not_applicable.csv"
    study, texts = sk.read(path), pd.read_csv(path)["Liking"]
    assert np.isnan(study.values[:, 0]).tolist() == (texts == "0 - N/A").tolist()
    assert np.nanmin(study.values) >= 1 and '"0 - N/A"' in study.notes[0]


def test_keep_names_the_column_of_scores(answered):
    path = CASES / "keep_score_reads_other_column.csv"
    frame = pd.read_csv(path)
    assert sk.read(path, keep="Score").values.sum() == pytest.approx(frame["Score"].sum())
    assert answered(path, '"Sips"', keep="Sips").values.sum() == frame["Sips"].sum()


@pytest.mark.parametrize("header", ["Runde", "Sesión", "Run"])
def test_scores_under_a_header_for_sessions_are_kept(header):
    frame = pd.read_csv(CASES / "scores_headed_like_a_session.csv").rename(
        columns={"Runde": header}
    )
    for scores in [frame, frame.round()] if header != "Sesión" else [frame]:
        study = sk.read(scores)
        assert study.attributes == ("Fruchtig", header, "Bitter") and study.sessions is None
        assert header in study.notes[0]


@pytest.mark.parametrize("name", ["napping_with_ticks", "temporal_dominance"])
def test_what_is_not_analysed_is_named(refusal, name):
    message = refusal(CASES / f"{name}.csv")
    assert "sorting, napping or temporal data" in message.splitlines()[-1]
    assert "Delete" not in message


def test_a_storage_trial_states_what_it_assumes(answered):
    path, factors = CASES / "shelf_life_dated.csv", ["Product", "Week"]
    by_session = answered(path, "may differ", product=factors)
    assert len(by_session.session_labels) == 4 and not by_session.warnings
    steady = answered(path, "part of the product", "steady")
    assert steady.sessions is None and list(steady.factors) == factors
    assert ["steady level" in note for note in steady.warnings] == [True]
    assert steady.warnings[0] in steady.client_notes


@pytest.mark.parametrize("header", ["Week", "Day", "Storage"])
def test_dates_do_not_turn_a_storage_trial_into_replicates(answered, header):
    frame = pd.read_csv(CASES / "shelf_life_dated.csv").rename(columns={"Week": header})
    assert len(answered(frame, "part of the product", "steady").products) == 12


def test_an_absent_assessors_column_names_nobody(answered):
    study = answered(CASES / "absent_assessor_column.csv")
    assert len(study.assessors) == 5 and "Zqa000" in " ".join(study.notes)
    assert "Zqa" not in " ".join(study.client_notes) + str(study.anonymised())


def test_alike_labels_stay_true_under_codes(answered):
    study = answered(CASES / "alike_labels_under_codes.csv").anonymised()
    assert "their labels in the file are spelt almost alike" in study.warnings[0]


def test_a_table_with_no_named_roles_is_offered_both_ways_round(refusal):
    message = refusal(CASES / "consumers_in_columns_blank_corner.csv")
    assert "products: Jam A, Jam B" in message and "assessors: Jam A, Jam B" in message


def test_every_column_that_could_be_the_product_is_offered_in_the_files_order(refusal):
    message = refusal(CASES / "guess_offered_as_product.csv")
    assert 0 < message.index('product="Wine"') < message.index('product="Description"')


def test_a_form_shows_an_example_of_its_headers(refusal, answered):
    path = CASES / "form_product_dash_attribute.csv"
    assert 'such as "Tea A - Bitterness"' in refusal(path) and 'assessor="How' not in refusal(path)
    study = answered(path, "{product} - {attribute}")
    assert truth(study) == ("profile", 40, 3, 1, ("Bitterness", "Liking"))


def test_a_second_table_is_named(refusal):
    assert "A second table begins at row 15" in refusal(CASES / "two_tables_on_a_sheet.xlsx")
