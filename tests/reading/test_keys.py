"""Assessors, products and replicates."""

import numpy as np
import pandas as pd
import pytest

import sensorykit as sk


@pytest.mark.parametrize(
    "headers",
    [
        ("JUGE", "produit", "Séance"),
        ("Prüfer-Nr.", "Probe", "Wiederholung"),
        ("Panelista", "Muestra", "Repetición"),
        ("Unique_Panelist_ID", "Sample_Name", "Rep_Number"),
        ("Dommer", "Prøve", "Gentagelse"),
        ("NJ", "ProductName", "NR"),
        (" Name ", "Treatment", "Round"),
        ("Judge", "Cheese", "Rep"),
        ("Who", "Code produit", "Replicates"),
        ("Κριτής", "Δείγμα", "Επανάληψη"),
        ("What is your name?", "Which sample is this?", "Replicate (1 or 2)"),
        ("Email address", "Cheese sample", "Rep.1"),
    ],
)
def test_headers(profile, same, headers):
    same(sk.read(profile.set_axis([*headers, *profile.columns[3:]], axis=1)), profile)


def test_unknown_headers_need_the_options(profile, same, refusal):
    odd = profile.set_axis(["Nose", "What", "When", *profile.columns[3:]], axis=1)
    assert all(f'product="{name}"' in refusal(odd) for name in ("Nose", "What", "When"))
    assert 'replicate="When"' in refusal(odd, assessor="Nose", product="What")
    same(sk.read(odd, assessor="nose", product="What", replicate="When"), profile)
    assert "Did you mean 'Nose'?" in refusal(odd, assessor="Nosee")
    assert "cannot be both" in refusal(odd, assessor="Nose", product="Nose")


def test_labels_stay_as_typed(profile, save, same):
    profile["Product"] = profile["Product"].replace({"Brie": "007", "Comté": "7", "Edam": "NA"})
    profile["Assessor"] = profile["Assessor"].replace({"Dev": "anna"})
    study = sk.read(save(profile))
    same(study, profile)
    assert "Anna and anna were kept apart" in study.notes[0]
    assert '"007" and "7" were kept apart' in study.notes[1]
    assert "nna" not in " ".join(study.anonymised().notes)


def test_stray_spaces_and_split_accents_do_not_make_new_labels(profile, same):
    messy = profile.copy()
    messy.loc[2, "Product"] = "\xa0Comte\u0301 "
    same(sk.read(messy), profile)


@pytest.mark.parametrize("with_replicates", [True, False])
@pytest.mark.parametrize("levels", [[1, 2], ["warm", "cold"]])
@pytest.mark.parametrize("name", ["Treatment", "Time", "Temperature"])
def test_a_product_of_two_columns(profile, refusal, with_replicates, levels, name):
    frame = pd.concat([profile.assign(**{name: level}) for level in levels])
    frame = frame if with_replicates else frame.drop(columns="Replicate")
    assert f'product=["Product", "{name}"] (--product Product --product {name})' in refusal(frame)
    study = sk.read(frame, product=["Product", name])
    assert f"Brie / {levels[0]}" in study.products
    assert study.scores("Sweet").shape == (6, 8, 2)


def test_two_unknown_columns_are_suggested_as_the_product(profile, refusal):
    product = profile.pop("Product")
    profile["Milk"] = product.isin(["Brie", "Edam"]).map({True: "cow", False: "ewe"})
    profile["Age"] = product.isin(["Brie", "Feta"]) + 1
    assert 'product=["Milk", "Age"]' in refusal(profile)


@pytest.mark.parametrize("replicate", ["Replicate", "Session"])
def test_a_name_served_under_two_numbers(profile, replicate):
    profile = profile.rename(columns={"Replicate": replicate})
    profile["Product number"] = pd.factorize(profile["Product"])[0] + 1
    profile["Product"] = profile["Product"].replace({"Feta": "Edam"})
    study = sk.read(profile)
    assert study.products == ("Brie", "Comté", "Edam (3)", "Edam (4)")
    assert "separate products" in study.notes[0] and "Edam" not in study.notes[0]


def test_two_people_with_one_name(profile):
    profile["Assessor ID"] = pd.factorize(profile["Assessor"])[0] + 1
    profile["Assessor"] = profile["Assessor"].replace({"Dev": "Anna"})
    study = sk.read(profile)
    assert study.assessors == tuple("123456")
    assert "Anna" not in str(study)


def test_a_blinding_code_for_each_replicate(profile, same, refusal):
    codes = 101 + 97 * pd.factorize(profile["Product"] + profile["Replicate"])[0]
    same(sk.read(profile.drop(columns="Replicate").assign(**{"Sample code": codes})), profile)
    assert "blinding codes" in refusal(profile.assign(Product=codes))


def test_repeated_rows_are_replicates_with_a_note(profile, same):
    study = sk.read(profile.drop(columns="Replicate"))
    same(study, profile)
    assert "are replicates" in study.notes[0]


def test_days_that_count_from_one_are_sessions_and_others_may_be_ages(profile, refusal, answered):
    frame = profile.rename(columns={"Replicate": "Day"})
    assert sk.read(frame).scores("Sweet").shape == (6, 4, 2)
    stored = frame.replace({"Day": {"1": 0, "2": 14}})
    assert '["Product", "Day"]' in refusal(stored)
    assert answered(stored).scores("Sweet").shape == (6, 8, 1)


def test_one_repeated_row_is_named(profile, save, refusal):
    doubled = pd.concat([profile, profile[4:5]])
    assert 'rows 6 and 50: Assessor "Anna", Product "Edam"' in refusal(save(doubled))
    assert "rows 6 and 50" in refusal(save(doubled.rename(columns={"Replicate": "Session"})))
    single = doubled[doubled["Replicate"] == "1"].drop(columns="Replicate")
    assert "rows 4 and 26" in refusal(save(single))


def test_sessions_that_are_not_replicates(profile, same):
    session = 2 * profile["Replicate"].astype(int) + profile["Product"].isin(["Brie", "Edam"]) + 6
    frame = profile.drop(columns="Replicate").assign(Session=session)[::-1]
    same(sk.read(frame), profile)
    same(sk.read(frame[frame["Session"] < 10]), profile[::2])


def test_replicates_within_sessions(profile):
    study = sk.read(pd.concat([profile.assign(Session=1), profile.assign(Session=2)]))
    assert study.replicates == ("1 / 1", "1 / 2", "2 / 1", "2 / 2")


@pytest.mark.parametrize("headers", [("ID", "Product"), ("Judge", "Code"), ("Nose", "Product")])
def test_the_only_column_that_can_hold_a_key(profile, same, headers):
    if headers[0] == "ID":
        profile["Assessor"] = (profile.index // 8).astype(str)
    profile["Product"] = (101 + profile.index // 2 % 4).astype(str)
    same(sk.read(profile.set_axis([*headers, *profile.columns[2:]], axis=1)), profile)


def test_numbers_under_an_unknown_header_could_be_an_order(profile, same, answered):
    profile["Product"] = (1 + profile.index // 2 % 4).astype(str)
    same(answered(profile.rename(columns={"Product": "Zq"})), profile)


def test_a_word_in_a_header_does_not_make_a_key(profile, same, answered):
    frame = profile.rename(columns={"Assessor": "ID"})
    same(sk.read(frame.assign(**{"Judge group": ["x"] * 24 + ["y"] * 24})), profile)
    same(answered(frame.rename(columns={"Product": "Wine name"}), 'product is "Wine'), profile)


@pytest.mark.parametrize("role", ["Assessor", "Product"])
@pytest.mark.parametrize("spelling", [str.upper, lambda text: f"{text[:2]} {text[2:]}"])
def test_case_and_spacing_make_no_new_label(profile, same, role, spelling):
    messy = profile.copy()
    messy.loc[1::4, role] = messy.loc[1::4, role].map(spelling)
    study = sk.read(messy)
    assert study.scores("Sweet").shape == (6, 4, 2)
    assert "were read as one" in study.notes[0]
    np.testing.assert_array_equal(np.sort(study.values, 0), np.sort(profile.iloc[:, 3:], 0))


@pytest.mark.parametrize(("role", "slip"), [("Product", "Bire"), ("Assessor", "Ana")])
def test_a_mistyped_label_is_asked_about(profile, refusal, answered, role, slip):
    profile.loc[0, role] = slip
    assert "spelt in two ways" in refusal(profile)
    assert any(slip in warning for warning in answered(profile).warnings)


def test_sessions_factors_and_the_order_are_kept(profile):
    milk = profile["Product"].isin(["Brie", "Edam"]).map({True: "cow", False: "ewe"})
    age = profile["Product"].isin(["Brie", "Feta"]).map({True: 3, False: 12})
    order = 1 + profile.index // 2 % 4 + 4 * (profile["Replicate"] == "2")
    frame = profile.assign(Milk=milk, Age=age, Day=profile["Replicate"], Position=order)
    study = sk.read(frame[::-1], product=["Milk", "Age"])
    assert study.products == ("cow / 3", "cow / 12", "ewe / 3", "ewe / 12")
    assert study.factors == {"Milk": ("cow", "cow", "ewe", "ewe"), "Age": ("3", "12", "3", "12")}
    assert study.sessions.tolist() == [0, 1] * 24
    assert study.positions.tolist() == [1, 1, 3, 3, 4, 4, 2, 2] * 6


def test_an_ordered_categorical_keeps_its_order(profile):
    order = ("Feta", "Brie", "Edam", "Comté")
    profile["Product"] = pd.Categorical(profile["Product"], [*order, "Unused"], ordered=True)
    study = sk.read(profile)
    assert study.products == order
    assert study.scores("Sour")[0, 0, 0] == profile.loc[6, "Sour"]


def test_replicates_that_differ_in_case(profile, same):
    profile["Replicate"] = "Rep " + profile["Replicate"]
    same(sk.read(profile.assign(Replicate=["rep 1", *profile["Replicate"][1:]])), profile)


def test_a_name_beside_fewer_labels_is_asked_about(profile, same, answered):
    frame = profile.rename(columns={"Assessor": "Name", "Product": "Zq"})
    same(answered(frame, 'product is "Zq"'), profile)
