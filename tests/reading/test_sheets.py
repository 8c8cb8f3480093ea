import pytest

import sensorykit as sk
from sensorykit.reading import preview


def test_the_sheet_of_scores_is_found(profile, save, same):
    sheets = {
        "Read me": [["Cheese study"]],
        "Products": [["Product", "Fat"], ["Brie", 28]],
        "Plan": profile.iloc[:, :3].assign(Order=1),
        "Scores": profile,
        "Empty": [],
    }
    study = sk.read(save(sheets, "a.xlsx"))
    same(study, profile)
    assert study.notes == ('Of the workbook\'s 5 sheets, only sheet "Scores" was read.',)


def test_two_sheets_of_scores_are_the_users_choice(profile, save, same, refusal):
    later = profile.assign(Sweet=profile["Sour"])
    path = save({"March": profile, "April": later}, "a.xlsx")
    assert '"March" and "April"' in refusal(path)
    for sheet in ("april", 2, "2"):
        same(sk.read(path, sheet=sheet), later)
    assert "Did you mean 'April'?" in refusal(path, sheet="Apryl")
    assert "from 1 to 2" in refusal(path, sheet=0)
    assert "no sheets" in refusal(save(profile), sheet="March")


@pytest.mark.parametrize("keep_column", [True, False])
def test_a_sheet_for_each_replicate(profile, save, same, keep_column):
    dropped = [] if keep_column else ["Replicate"]
    sheets = {f"Rep {k}": part.drop(columns=dropped) for k, part in profile.groupby("Replicate")}
    expected = profile if keep_column else profile.assign(Replicate="Rep " + profile["Replicate"])
    same(sk.read(save(sheets, "a.xlsx")), expected)


@pytest.mark.parametrize("key", ["Assessor", "Product"])
def test_a_sheet_for_each_assessor_or_product(profile, save, same, refusal, key):
    path = save({k: part.drop(columns=key) for k, part in profile.groupby(key)}, "a.xlsx")
    assert 'sheet="*"' in refusal(path)
    study = sk.read(path, sheet="*")
    same(study, profile)
    assert "Anna" not in str(study.anonymised())


def test_stacked_sheets_must_match_and_errors_name_the_sheet(profile, save, refusal):
    sheets = {"Rep 1": profile[::2], "Rep 2": profile[1::2].drop(columns="Sour")}
    assert "differ in their columns" in refusal(save(sheets, "a.xlsx"))
    sheets["Rep 2"] = profile[1::2].astype(object)
    sheets["Rep 2"].loc[5, "Sour"] = "x"
    assert 'row 4 of sheet "Rep 2"' in refusal(save(sheets, "a.xlsx"))


def test_names_in_sheets_and_headers_stay_out_of_an_anonymised_study(profile, save):
    profile["Remarks by Carla"] = "fine"
    profile["Initials"] = profile["Assessor"].str[:2] + "XQ"
    shown = str(sk.read(save({"Info": [["x"]], "Anna's copy": profile}, "a.xlsx")).anonymised())
    assert "sheet 2" in shown
    assert "column G" in shown
    assert not any(word in shown for word in ("Anna", "Carla", "XQ"))


def test_preview_gives_sheets_and_roles_when_reading_fails(profile, save):
    profile = profile.rename(columns={"Assessor": "Who", "Product": "What"})
    path = save({"March": profile, "April": profile}, "a.xlsx")
    found = preview(path)
    assert (found.sheets, found.sheet, found.study) == (("March", "April"), "March", None)
    assert "Choose one" in found.problem
    assert found.columns == tuple(profile.columns)
    assert found.having("unknown") == ["Who", "What"]
    assert found.having("attribute") == ["Sweet", "Sour", "Bitter"]
    found = preview(path, sheet="April", assessor="Who", product="What")
    assert (found.problem, found.roles["Who"], len(found.study.products)) == (None, "assessor", 4)


def test_preview_of_a_file_that_is_no_table(save):
    found = preview(save(b""))
    assert (found.columns, found.sheets) == ((), ())
    assert "empty" in found.problem
