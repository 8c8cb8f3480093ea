"""Finding the table in a sheet, and the rows that do not belong to it."""

import numpy as np
import pytest

import sensorykit as sk


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_titles_and_empty_rows_and_columns(profile, rows_of, save, same, refusal, name):
    rows = [["", *row[:4], "", *row[4:]] for row in rows_of(profile)]
    rows = [
        ["Cheese, March"],
        ["Product:", "cheese"],
        ["Assessors", 6],
        [],
        *rows[:9],
        [],
        *rows[9:],
    ]
    study = sk.read(save(rows, name))
    same(study, profile)
    assert study.notes == ("3 rows above the column names in row 5 were left out.",)
    rows[20][4] = "4.5.1"
    assert f'{name}: In row 21, column "Sweet", "4.5.1"' in refusal(save(rows, name))


def test_saved_indexes(profile, save, same):
    same(sk.read(save(profile.to_csv())), profile)
    same(sk.read(save(profile.sample(frac=1, random_state=0).to_csv(index_label=False))), profile)
    same(sk.read(profile.reset_index(names="Unnamed: 0")), profile)
    same(sk.read(profile.set_index(["Assessor", "Product"])), profile)


def test_a_row_of_units(profile, rows_of, save, same):
    header, *body = rows_of(profile)
    same(sk.read(save([header, ["", "", "", "0-10", "0-10", "cm"], *body])), profile)


@pytest.mark.parametrize("keys_above", [True, False])
def test_names_in_two_rows(profile, rows_of, save, keys_above):
    header, *body = rows_of(profile)
    upper, lower = (header[:3], [""] * 3)[:: 1 if keys_above else -1]
    rows = [[*upper, "Odour", "", "Taste"], [*lower, "Sweet", "Sour", "Sweet"], *body]
    assert sk.read(save(rows)).attributes == ("Odour Sweet", "Odour Sour", "Taste Sweet")


def test_no_header(profile, rows_of, save, refusal):
    assert "Row 1 holds numbers" in refusal(save(rows_of(profile)[1:]))


def test_a_header_used_twice(profile, save, refusal):
    profile.columns = [*profile.columns[:5], "Sweet"]
    for source in (profile, save(profile)):
        assert "Sweet (column D) and Sweet (column F)" in refusal(source)


@pytest.mark.parametrize("comment", [[], [""]])
def test_a_cell_too_many_or_too_few(profile, rows_of, save, refusal, comment):
    header, *body = rows_of(profile)
    rows = [header + ["Comment"] * len(comment), *(row + comment for row in body)]
    rows[7].insert(4, 5)
    assert "cells in row 8" in refusal(save(rows))
    rows[7] = rows[7][:5]
    assert "only 5 cells in row 8" in refusal(save(rows))


def test_rows_may_stop_before_a_comment(profile, rows_of, save, same):
    header, first, *body = rows_of(profile)
    same(sk.read(save([[*header, "Comment"], [*first, "cold"], *body])), profile)


def test_summaries_footers_and_repeated_headers(profile, rows_of, save, same):
    rows = rows_of(profile)
    rows[25:25] = [rows[0], ["Panel mean", "Brie", "", 5, 5, 5]]
    rows += [["Mean", "", "", 5, 5, 5], ["", "Total", "", 240, 240, 240], [], ["Checked by Anna"]]
    study = sk.read(save(rows))
    same(study, profile)
    assert [note.partition(":")[0] for note in study.notes] == [
        "Row 26 was left out",
        "Rows 27, 52 and 53 were left out",
        "Row 55 was left out",
    ]


def test_max_is_an_assessor_and_total_a_product(profile, same):
    profile = profile.replace({"Femi": "Max", "Feta": "Total"})
    same(sk.read(profile), profile)


def test_labels_written_once_for_a_block(profile, save, same):
    sparse = profile.copy()
    sparse.loc[profile.duplicated("Assessor"), "Assessor"] = ""
    sparse.loc[profile.duplicated(["Assessor", "Product"]), "Product"] = ""
    study = sk.read(save(sparse, "a.xlsx"))
    same(study, profile)
    assert "carried down" in study.notes[0]


@pytest.mark.parametrize("key", ["Assessor", "Product", "Replicate"])
@pytest.mark.parametrize("cell", ["", "NA", "#REF!"])
def test_a_row_without_its_key(profile, save, refusal, key, cell):
    profile.loc[9, key] = cell
    message = refusal(save(profile))
    assert f'In row 11, column "{key}"' in message
    assert f"without its {key.lower()}" in message


def test_someone_with_no_answers_is_left_out_with_a_note(profile):
    profile.loc[profile["Assessor"] == "Dev", ["Sweet", "Sour", "Bitter"]] = np.nan
    study = sk.read(profile)
    assert "Dev" not in study.assessors
    assert "There are no answers from assessor Dev." in study.assessor_notes
    assert study.notes[0] == "The analysis leaves out 1 assessor with no answers."
    assert "Dev" not in " ".join(study.anonymised().notes)


def test_a_saved_pivot_table(profile, save, same):
    keys = list(profile.columns[:3])
    pivot = profile.melt(keys).pivot(index=keys, columns="variable")
    same(sk.read(save(pivot.to_csv())), profile[[*keys, "Bitter", "Sour", "Sweet"]])


def test_a_pivot_table_with_a_column_for_each_product(profile, save, same, answered):
    pivot = profile.pivot(index=["Assessor", "Replicate"], columns="Product")
    same(answered(save(pivot.to_csv()), "{attribute} {product}"), profile)


def test_a_survey_that_repeats_its_questions_under_the_header(profile, rows_of, save, same):
    header, *body = rows_of(profile)
    more = [[f"Please give the {h}" for h in header], [f'{{"ImportId": "{h}"}}' for h in header]]
    same(sk.read(save([header, *more, *body])), profile)
