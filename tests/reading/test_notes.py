"""Which notes are warnings, and that no note or column gives an assessor away."""

import numpy as np
import pandas as pd
import pytest

import sensorykit as sk


def first(frame, column, cell):
    return frame.assign(**{column: [cell, *frame[column][1:]]})


def copied(frame):
    scores = frame.columns[3:]
    frame.loc[1:7:2, scores] = frame.loc[0:6:2, scores].to_numpy()
    return frame


DOUBTS = {
    "Far outside": lambda f: first(f, "Sour", 75),
    "far above": lambda f: f.assign(Sour=np.where(f.index % 2, 99, f["Sour"])),
    "differ only in case": lambda f: f.replace({"Edam": "brie"}),
    "at most 2 for Bire": lambda f: first(f, "Product", "Bire"),
    "at most 2 for Ana": lambda f: first(f, "Assessor", "Ana"),
    "not copied": copied,
    "taken as replicates": lambda f: pd.concat([f[::2], f[:1]]).drop(columns="Replicate"),
    "as in storage": lambda f: f.rename(columns={"Replicate": "Day"}),
    "blinding codes": lambda f: f.assign(Product=101 + 97 * (f.index % 8)),
    "such as a recipe": lambda f: f.assign(Fat=f["Product"].str.len() + 0.5),
    "separate attributes": lambda f: f.rename(columns={"Sweet": "A rep1", "Sour": "A rep2"}),
    "rename it": lambda f: f.replace({"Edam": "Average"}),
    'product="Zq"': lambda f: f.assign(Product=f.index // 2 % 4).rename(columns={"Product": "Zq"}),
}


@pytest.mark.parametrize("words", DOUBTS)
def test_a_doubt_is_a_warning(profile, words):
    study = sk.read(DOUBTS[words](profile))
    assert [words in warning for warning in study.warnings] == [True]
    assert len(study.anonymised().warnings) == 1


def test_doubts_in_a_paired_study(paired):
    sensitive = paired["Assessor"].isin(["Anna", "Dev"])
    assert '"Sensitive"' in sk.read(paired.assign(Sensitive=sensitive)).warnings[0]
    assert 'kind="profile"' in sk.read(paired.assign(N=9, Sticky=paired.index % 7)).warnings[0]


def test_ordinary_untidiness_is_no_warning(profile, rows_of, save):
    profile.loc[profile["Assessor"] == "Dev", "Sour"] = 0
    profile.loc[3, "Sweet"] = np.nan
    rows = rows_of(profile.drop(index=[8, 9, 20], columns="Replicate").assign(Comment="fine"))
    study = sk.read(save([["Cheese"], *rows, ["Mean", "", 5, 5, 5, ""]], encoding="cp1252"))
    assert len(study.notes) == 9
    assert study.warnings == ()


@pytest.mark.parametrize("text", ["Anna", "AnnaBerg", "annaberg", "Annas Daten", "by_Bo", "BERG 2"])
@pytest.mark.parametrize("numbered", [False, True])
def test_no_name_survives(profile, rows_of, save, text, numbered):
    profile = profile.replace({"Anna": "Anna Berg", "Dev": "Bo"})
    profile[text], profile[f"{text} comments"] = "fine", text
    profile["Replicate"] = f"{text} " + profile["Replicate"]
    profile.loc[0, "Sweet"] = 99
    if numbered:
        profile["Name"], profile["Assessor"] = profile["Assessor"], profile.index // 8
    rows = [[f"Panel of {text}"], *rows_of(profile), [f"Checked by {text}"]]
    study = sk.read(save({"Info": [["x"]], text: rows}, "a.xlsx")).anonymised()
    assert text not in f"{study} {study._repr_html_()} {study.columns} {study.notes}"
    assert study.scores("Sweet").shape == (6, 4, 2)


def test_a_word_that_all_assessors_share_is_no_name(profile):
    profile["Assessor"] = "Judge " + (profile.index // 8).astype(str)
    assert '"Judge mood"' in sk.read(profile.assign(**{"Judge mood": "calm"})).notes[0]
