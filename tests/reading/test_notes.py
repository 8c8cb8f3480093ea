"""Which notes are warnings, and that no note or column gives an assessor away."""

import numpy as np
import pytest

import sensorykit as sk


def test_copied_replicates_are_a_warning(profile):
    scores = profile.columns[3:]
    profile.loc[1:7:2, scores] = profile.loc[0:6:2, scores].to_numpy()
    study = sk.read(profile)
    assert ["not copied" in warning for warning in study.warnings] == [True]
    assert study.anonymised().assessor_notes == study.anonymised().warnings


def test_advice_on_options_is_for_the_screen(profile, save):
    study = sk.read(save(profile, encoding="cp1252"))
    assert "--encoding" in str(study) and "encoding" not in " ".join(study.notes)


def test_ordinary_untidiness_is_no_warning(profile, rows_of, save):
    profile.loc[profile["Assessor"] == "Dev", "Sour"] = 0
    profile.loc[3, "Sweet"] = np.nan
    rows = rows_of(profile.drop(index=[8, 9, 20], columns="Replicate").assign(Comment="fine"))
    study = sk.read(save([["Cheese"], *rows, ["Mean", "", 5, 5, 5, ""]], encoding="cp1252"))
    assert len(study.notes) == 10
    assert study.warnings == ()


@pytest.mark.parametrize("text", ["Anna", "AnnaBerg", "annaberg", "Annas Daten", "by_Bo", "BERG 2"])
@pytest.mark.parametrize("numbered", [False, True])
def test_no_name_survives(profile, rows_of, save, text, numbered):
    profile = profile.replace({"Anna": "Anna Berg", "Dev": "Bo"})
    profile[text], profile[f"{text} comments"] = "fine", text
    profile["Replicate"] = profile["Assessor"] + " " + profile["Replicate"]
    if numbered:
        profile["Replicate"] = profile["Replicate"].str[-1]
        profile["Name"], profile["Assessor"] = profile["Assessor"], profile.index // 8
    rows = [[f"Panel of {text}"], *rows_of(profile), [f"Checked by {text}"]]
    study = sk.read(save({"Info": [["x"]], text: rows}, "a.xlsx")).anonymised()
    assert text not in f"{study} {study._repr_html_()} {study.columns} {study.notes}"
    assert study.scores("Sweet").shape == (6, 4, 2)


def test_a_header_gives_way_to_its_place_under_codes(profile):
    study = sk.read(profile.assign(**{"Judge mood": "calm", "Booth": 1}))
    assert '"Judge mood" (text); "Booth"' in study.notes[0]
    assert 'column G (text); "Booth"' in study.anonymised().notes[0]
    assert not study.client_notes


def test_names_beside_an_id_are_known(profile):
    profile["Name"], profile["Assessor"] = profile["Assessor"], profile.index // 8
    study = sk.read(profile.assign(Gender=np.where(profile.index < 24, "female", "male")))
    assert set(study.other_names) == set(profile["Name"])
