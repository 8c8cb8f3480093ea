import pytest
import xlsxwriter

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


def test_a_sheet_for_each_attribute(profile, save, same, answered):
    rows = {"index": ["Assessor", "Replicate"], "columns": "Product"}
    sheets = {
        name: profile.pivot(**rows, values=name).reset_index() for name in profile.columns[3:]
    }
    same(answered(save(sheets, "a.xlsx"), "parts of one", "each product", "attributes"), profile)


def test_sheets_that_repeat_servings_are_asked_about(profile, save, refusal, answered):
    path = save({"Lyon": profile, "Oslo": profile.assign(Sweet=profile["Sour"])}, "a.xlsx")
    assert 'assessor=["Sheet", "Assessor"]' in refusal(path, sheet="*")
    assert answered(path, "session", sheet="*").scores("Sweet").shape == (6, 4, 4)


def test_stacked_sheets_must_match_and_errors_name_the_sheet(profile, save, refusal):
    sheets = {"Rep 1": profile[::2], "Rep 2": profile[1::2].drop(columns="Sour")}
    assert "differ in their columns" in refusal(save(sheets, "a.xlsx"))
    sheets["Rep 2"] = profile[1::2].astype(object)
    sheets["Rep 2"].loc[5, "Sour"] = "x"
    assert 'row 4 of sheet "Rep 2"' in refusal(save(sheets, "a.xlsx"))


def test_what_a_user_cannot_see_gets_a_note(profile, rows_of, same, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet("Plan").set_column(1, 1, options={"hidden": True})
        sheet = book.add_worksheet("R&D")
        for k, row in enumerate(rows_of(profile)):
            sheet.write_row(k, 0, row)
        sheet.set_row(3, options={"hidden": True})
        sheet.write_formula(1, 3, "=1+1", None, "")
    study = sk.read(tmp_path / "a.xlsx")
    profile.loc[0, "Sweet"] = float("nan")
    same(study, profile)
    notes = " ".join(study.notes)
    assert "hidden rows" in notes and "no saved value" in notes and "hidden columns" not in notes


def test_names_in_sheets_and_headers_stay_out_of_an_anonymised_study(profile, save):
    profile["Remarks by Carla"] = "fine"
    profile["Initials"] = profile["Assessor"].str[:2] + "XQ"
    shown = str(sk.read(save({"Info": [["x"]], "Anna's copy": profile}, "a.xlsx")).anonymised())
    assert "sheet 2" in shown
    assert "column G" in shown
    assert not any(word in shown for word in ("Anna", "Carla", "XQ"))


def test_preview_gives_sheets_and_roles_when_reading_fails(profile, save):
    profile = profile.rename(columns={"Assessor": "Nose", "Product": "What"})
    path = save({"March": profile, "April": profile}, "a.xlsx")
    found = preview(path)
    assert (found.sheets, found.sheet, found.study) == (("March", "April"), "March", None)
    assert "Choose one" in found.problem
    assert found.columns == tuple(profile.columns)
    assert found.having("unknown") == ["Nose", "What"]
    assert found.having("attribute") == ["Sweet", "Sour", "Bitter"]
    found = preview(path, sheet="April", assessor="Nose", product="What")
    assert (found.problem, found.roles["Nose"], len(found.study.products)) == (None, "assessor", 4)


def test_preview_of_a_file_that_is_no_table(save):
    found = preview(save(b""))
    assert (found.columns, found.sheets) == ((), ())
    assert "empty" in found.problem


def test_a_sheet_with_a_slip_in_a_header_is_not_left_out(profile, save, refusal):
    sheets = {who: own.drop(columns="Assessor") for who, own in profile.groupby("Assessor")}
    sheets["Dev"] = sheets["Dev"].rename(columns={"Product": "Prodcut"})
    assert '"Dev" differ in their columns' in refusal(save(sheets, "panel.xlsx"), sheet="*")
