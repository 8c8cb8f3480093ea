"""Assessors, products and replicates."""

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
    odd = profile.set_axis(["Who", "What", "When", *profile.columns[3:]], axis=1)
    assert "--assessor NAME" in refusal(odd)
    assert 'replicate="When"' in refusal(odd, assessor="Who", product="What")
    same(sk.read(odd, assessor="who", product="What", replicate="When"), profile)
    assert "Did you mean 'Who'?" in refusal(odd, assessor="Whoo")
    assert "cannot be both" in refusal(odd, assessor="Who", product="Who")


def test_labels_stay_as_typed(profile, save, same):
    profile["Product"] = profile["Product"].replace({"Brie": "007", "Comté": "7", "Edam": "NA"})
    profile["Assessor"] = profile["Assessor"].replace({"Dev": "anna"})
    study = sk.read(save(profile))
    same(study, profile)
    assert "The assessors Anna and anna differ only" in study.notes[0]
    assert 'The products "007" and "7" differ only' in study.notes[1]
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
    assert "separate products" in study.notes[0]


def test_two_people_with_one_name(profile):
    profile["Assessor ID"] = pd.factorize(profile["Assessor"])[0] + 1
    profile["Assessor"] = profile["Assessor"].replace({"Dev": "Anna"})
    study = sk.read(profile)
    assert study.assessors == tuple("123456")
    assert "Anna" not in str(study)


def test_a_blinding_code_for_each_replicate(profile, same):
    codes = 101 + 97 * pd.factorize(profile["Product"] + profile["Replicate"])[0]
    same(sk.read(profile.drop(columns="Replicate").assign(**{"Sample code": codes})), profile)
    assert "blinding codes" in sk.read(profile.assign(Product=codes)).notes[0]


def test_repeated_rows_are_replicates_with_a_note(profile, same):
    study = sk.read(profile.drop(columns="Replicate"))
    same(study, profile)
    assert "taken as replicates" in study.notes[0]


def test_days_may_be_part_of_the_product(profile):
    assert '["Product", "Day"]' in sk.read(profile.rename(columns={"Replicate": "Day"})).notes[0]


def test_one_repeated_row_is_named(profile, save, refusal):
    doubled = pd.concat([profile, profile[4:5]])
    assert 'rows 6 and 50: Assessor "Anna", Product "Edam"' in refusal(save(doubled))
    assert "rows 6 and 50" in refusal(save(doubled.rename(columns={"Replicate": "Session"})))
    single = doubled[doubled["Replicate"] == "1"].drop(columns="Replicate")
    assert "(row 26)" in sk.read(save(single)).notes[0]


def test_sessions_that_are_not_replicates(profile, same):
    session = 2 * profile["Replicate"].astype(int) + profile["Product"].isin(["Brie", "Edam"]) + 6
    frame = profile.drop(columns="Replicate").assign(Session=session)[::-1]
    same(sk.read(frame), profile)
    same(sk.read(frame[frame["Session"] < 10]), profile[::2])


def test_replicates_within_sessions(profile):
    study = sk.read(pd.concat([profile.assign(Session=1), profile.assign(Session=2)]))
    assert study.replicates == ("1 / 1", "1 / 2", "2 / 1", "2 / 2")


@pytest.mark.parametrize("headers", [("ID", "Product"), ("Judge", "Wine"), ("Judge", "Code")])
def test_keys_are_told_by_their_structure(profile, same, headers):
    profile["Assessor"] = (profile.index // 8).astype(str)
    profile["Product"] = (101 + profile.index // 2 % 4).astype(str)
    same(sk.read(profile.set_axis([*headers, *profile.columns[2:]], axis=1)), profile)


def test_a_word_in_a_header_does_not_make_a_key(profile, same, refusal):
    frame = profile.rename(columns={"Assessor": "ID"})
    same(sk.read(frame.assign(**{"Judge group": ["x"] * 24 + ["y"] * 24})), profile)
    assert "as the assessor" in refusal(frame.rename(columns={"Product": "Wine name"}))
