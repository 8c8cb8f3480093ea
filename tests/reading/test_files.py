"""Formats, encodings, separators and the limits on a file."""

import io
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

import sensorykit as sk
from sensorykit.study import limits


@pytest.mark.parametrize("name", ["a.csv", "a.TXT", "a.xlsx", "a.ods"])
def test_formats(profile, save, same, name):
    study = sk.read(save(profile, name))
    same(study, profile)
    assert study.notes == ()


def test_old_excel():
    study = sk.read(Path(__file__).with_name("two_by_two.xls"))
    assert study.products == ("007", "NA")
    assert study.values.ravel().tolist() == [2.5, 6, 3, 7]


def test_content_decides_the_format(profile, save, same):
    same(sk.read(save(profile, "export.xls", separator="\t", encoding="utf-16")), profile)
    same(sk.read(save(save(profile, "a.xlsx").read_bytes(), "renamed.csv")), profile)


def test_an_open_file(profile, save, same):
    same(sk.read(io.BytesIO(save(profile).read_bytes())), profile)


@pytest.mark.parametrize("separator", [";", "\t", "|", " ", ":"])
def test_separators(profile, save, same, separator):
    text = profile.to_csv(index=False, sep=separator, decimal=",")
    same(sk.read(save(f"\ufeffsep={separator}\r\n{text}")), profile)
    if separator != ":":
        same(sk.read(save(text)), profile)


def test_only_a_file_that_is_not_unicode_gets_a_note(profile, save, same):
    study = sk.read(save(profile, encoding="cp1252"))
    same(study, profile)
    assert "Windows-1252" in study.notes[0]
    assert sk.read(save(profile, encoding="utf-8-sig")).notes == ()


@pytest.mark.parametrize("label", ["Brie™", "5 €", "№ 1", "日本"])
def test_one_symbol_in_a_unicode_file(save, label):
    text = f"Assessor,Product,Sweet\n1,{label},2\n1,B,3\n2,{label},4\n2,B,5\n"
    assert label in sk.read(save(text)).products


def test_another_code_page(profile, save, same, refusal):
    profile["Assessor"] = profile["Assessor"].replace({"Bjørn": "Łucja", "Élise": "Jiří"})
    path = save(profile, encoding="cp1250")
    same(sk.read(path, encoding="cp1250"), profile)
    assert "'utf-8'" in refusal(path, encoding="utf-8")
    assert "'klingon'" in refusal(path, encoding="klingon")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b",,,\n,,,\n", "nothing in the table"),
        (b"Assessor,Product,Sweet\n", "no rows"),
        (b"%PDF-1.7\n1 0 obj", "Save the table as CSV"),
        (b"<html><table><tr><td>1", "Save the table as CSV"),
        (bytes(range(256)), "Save the table as CSV"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0 cut short", "damaged"),
        (b'Assessor,Product,Sweet\n1,A,2\n1,"B,3\n2,A,4\n2,B,5\n', "Row 3 has a quotation mark"),
    ],
)
def test_faulty_files(save, refusal, content, cause):
    message = refusal(save(content, "bad.csv"))
    assert message.startswith("bad.csv: ")
    assert cause in message


def test_sources_that_are_not_files(tmp_path, refusal):
    assert "There is no file" in refusal(tmp_path / "absent.csv")
    assert "folder" in refusal(tmp_path)
    assert "not list" in refusal([1, 2])


def test_a_comment_of_several_lines_is_one_row(profile, save, refusal):
    profile = profile.assign(Comment="soft,\nrunny").astype(object)
    profile.loc[3, "Sour"] = "x"
    assert "In row 5," in refusal(save(profile))


@pytest.mark.parametrize(
    ("limit", "value", "name"),
    [
        ("FILE_MB", 0, "a.csv"),
        ("TEXT_CELLS", 200, "a.csv"),
        ("SCORES", 143, "a.csv"),
        ("UNPACKED_MB", 0, "a.xlsx"),
        ("WORKBOOK_CELLS", 200, "a.xlsx"),
        ("WORKBOOK_CELLS", 200, "a.ods"),
    ],
)
def test_limits(profile, save, refusal, monkeypatch, limit, value, name):
    monkeypatch.setattr(limits, limit, value)
    assert f"the limit is {value}" in refusal(save(profile, name))


def test_a_stray_cell_far_away_is_refused_before_the_sheet_is_built(tmp_path, refusal):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "Assessor")
        sheet.write(999_999, 89, "x")
    assert "90,000,000 cells in a sheet" in refusal(tmp_path / "far.xlsx")


def test_formatting_far_away_is_harmless(profile, rows_of, same, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        for k, row in enumerate(rows_of(profile)):
            sheet.write_row(k, 0, row)
        sheet.write_blank(999_999, 89, None, book.add_format({"bold": True}))
    same(sk.read(tmp_path / "far.xlsx"), profile)


def test_repeated_cells_in_ods_are_counted(profile, save, refusal, tmp_path):
    with zipfile.ZipFile(save(profile, "a.ods")) as old:
        members = {name: old.read(name) for name in old.namelist()}
    members["content.xml"] = members["content.xml"].replace(
        b"<table:table-row>", b'<table:table-row table:number-rows-repeated="100000">'
    )
    with zipfile.ZipFile(tmp_path / "b.ods", "w") as new:
        for name, content in members.items():
            new.writestr(name, content)
    assert "29,400,000 cells in a sheet" in refusal(tmp_path / "b.ods")


def test_one_very_long_row_is_refused_before_the_grid_is_built(save, refusal):
    assert "limit" in refusal(save("a,b,c\n" * 5_000 + "," * 20_000))


def test_a_zip_that_is_no_workbook(tmp_path, refusal):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.csv", "1,2")
    assert "not a workbook" in refusal(tmp_path / "a.zip")
