import dataclasses
import subprocess
import sys

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import sensorykit as sk


@pytest.fixture
def named():
    frame = sk.simulate.profile(4, ["A1", "Tea"], attributes=["Sweet", "Sour"]).to_frame()
    frame["assessor"] = frame["assessor"].map({"1": "Tea", "2": "north", "3": "south", "4": "17"})
    frame.loc[frame["assessor"] == "Tea", "Sweet"] = 2.0
    return sk.read(frame)


def test_a_study_cannot_be_changed(named):
    with pytest.raises(dataclasses.FrozenInstanceError):
        named.products = ()
    with pytest.raises(ValueError, match="read-only"):
        named.values[0, 0] = 1
    before = named.to_frame()
    named.scores("Sweet")[:] = 0
    frame = named.to_frame()
    frame.iloc[:, 3:] = 0
    assert_frame_equal(named.to_frame(), before)


def test_codes_hide_names_in_notes_and_keep_each_persons_scores(named):
    codes, coded = named.assessor_codes(), named.anonymised()
    assert codes["17"] == "17"
    assert set(coded.assessors).isdisjoint({"Tea", "north", "south", "A1"})
    assert "Tea" in " ".join(named.notes) and "Tea" not in " ".join(coded.notes)
    assert coded.products == named.products
    for position, label in enumerate(named.assessors):
        own = coded.scores("Sour")[coded.assessors.index(codes[label])]
        assert np.array_equal(own, named.scores("Sour")[position])


def test_codes_do_not_follow_the_alphabet():
    frame = sk.simulate.profile(12, 3).to_frame()
    frame["assessor"] = frame["assessor"].map(lambda label: "abcdefghijklm"[int(label)] * 3)
    assert list(sk.read(frame).assessor_codes().values()) != [f"A{n}" for n in range(1, 13)]


def test_an_unknown_attribute_is_named_with_the_nearest(named):
    with pytest.raises(sk.DataError, match="Did you mean 'Sweet'"):
        named.select("sweet")


def test_the_statistics_load_no_plotting_or_rendering():
    code = (
        "import sys, sensorykit as sk; sk.profile, sk.paired, sk.read, sk.simulate;"
        "print([m for m in ('matplotlib', 'nbconvert', 'typst', 'ipywidgets') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
