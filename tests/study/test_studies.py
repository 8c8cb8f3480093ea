import dataclasses
import subprocess
import sys

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import sensorykit as sk
from sensorykit.study.codes import codes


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
    assert set(coded.assessors).isdisjoint({"Tea", "north", "south", "A1", "17"})
    assert "Tea" in " ".join(named.notes) and "Tea" not in " ".join(coded.notes)
    assert coded.products == named.products
    for position, label in enumerate(named.assessors):
        own = coded.scores("Sour")[coded.assessors.index(codes[label])]
        assert np.array_equal(own, named.scores("Sour")[position])


def test_a_person_keeps_their_code(named):
    codes, frame = named.assessor_codes(), named.to_frame()
    frame.loc[0, "Sour"] += 1
    assert sk.read(frame).assessor_codes() == codes
    later = frame[frame["assessor"] != "north"].replace({"south": "SOUTH", "17": "west"})
    assert sk.read(later).assessor_codes()["SOUTH"] == codes["south"]
    rest = named.without(assessors=17)
    assert rest.assessor_codes().items() < codes.items() and rest.key() == named.key()
    assert named.anonymised().anonymised().assessors == tuple(sorted(codes.values()))


def test_another_lab_has_other_codes_and_makes_its_key_once(named, tmp_path, monkeypatch):
    ours = named.assessor_codes()
    monkeypatch.setenv("SENSORYKIT_SETTINGS", str(tmp_path / "new"))
    theirs, again = (sk.read(named.to_frame()).assessor_codes() for _ in range(2))
    assert theirs == again and set(theirs.values()).isdisjoint(ours.values())


def test_codes_are_distinct_from_each_other_and_from_labels():
    labels = [str(n) for n in range(3000)]
    usual = codes(labels, "key", [])
    assert len(set(usual.values())) == 3000
    assert codes(labels, "key", [usual["7"]])["7"].startswith(usual["7"])
    assert codes(labels, "key", [usual["7"]])["7"] != usual["7"]


def test_without_keeps_the_design_and_says_why():
    frame = sk.simulate.profile(4, 6, attributes=["Sweet", "Sour"]).to_frame()
    number = frame.pop("product").str[1].astype(int)
    frame = frame.replace({"assessor": {"1": "Anna", "2": "Bo"}})
    frame = frame.assign(Fat=number % 3, Salt=number % 2, Order=number, Day=frame["replicate"])
    study = sk.read(frame, product=["Fat", "Salt"], control="0 / 0", simulated=True)
    rest = study.without(assessors="Anna", reason="sat beside Bo").without(
        products=["2 / 0", "2 / 1"], attributes="Sour", reason="Spoilt."
    )
    np.testing.assert_array_equal(rest.scores("Sweet"), study.scores("Sweet")[[0, 1, 3], :4])
    assert rest.control == "0 / 0" and rest.factors["Fat"] == ("0", "0", "1", "1")
    assert rest.positions[:8].tolist() == [6, 6, 3, 3, 4, 4, 1, 1]
    assert {*study.notes, "Why Sour was excluded: Spoilt."} < set(rest.notes)
    code = study.assessor_codes()
    assert f"Assessor {code['Anna']} was excluded: sat beside [name]." in rest.anonymised().notes
    assert study.without(products="2 / 1").factors["Salt"] == ("0", "1", "0", "1", "0")
    assert not study.without(products=["0 / 1", "1 / 0", "2 / 0"]).factors
    with pytest.raises(sk.DataError, match="is the control"):
        study.without(products="0 / 0")
    with pytest.raises(sk.DataError, match="Did you mean 'Anna'"):
        study.without(assessors="Ana")


def test_an_unknown_attribute_is_named_with_the_nearest(named):
    with pytest.raises(sk.DataError, match="Did you mean 'Sweet'"):
        named.select("sweet")


def test_the_statistics_load_no_plotting_or_rendering():
    code = (
        "import sys, sensorykit as sk; sk.profile, sk.paired, sk.read, sk.simulate;"
        "print([m for m in ('matplotlib', 'nbconvert', 'typst', 'ipywidgets') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_a_reason_gives_away_no_name_and_no_code():
    frame = sk.simulate.profile(4, 3, attributes=["Sweet", "Sour"]).to_frame()
    people = {"1": "Annika Berg", "2": "hiro.ito", "3": "May", "4": "BRUNO"}
    study = sk.read(frame.replace({"assessor": people}))
    study = study.without(assessors="Annika Berg", reason="annika caught a cold from Brúno")
    study = study.without(attributes="Sour", reason="Berg and Hiro misread it on 3 May")
    assert "Why Sour was excluded: Berg and Hiro misread it on 3 May." in study.notes
    coded = study.anonymised()
    assert coded.assessor_notes[0].endswith("excluded: [name] caught a cold from [name].")
    assert "Why Sour was excluded: [name] and [name] misread it on 3 [name]." in coded.notes
    assert study.client_notes == (
        "The analysis leaves out 1 assessor.",
        "The attribute Sour was excluded.",
    )


def test_two_chained_exclusions_count_as_two(named):
    rest = named.without(assessors="north").without(assessors=17)
    assert rest.warnings == ("The analysis leaves out 2 assessors.",)


@pytest.fixture
def designed():
    """A 2 × 3 factorial in two sessions for each replicate, with a serving order."""
    frame = sk.simulate.profile(4, 6, attributes=["Sweet", "Sour"]).to_frame()
    number = frame.pop("product").str[1].astype(int) - 1
    day = 2 * (frame["replicate"].astype(int) - 1) + number // 3 + 1
    frame = frame.assign(Fat=number % 3, Salt=number % 2, Order=number % 3 + 1, Session=day)
    return sk.read(frame, product=["Fat", "Salt"], control="0 / 0")


def test_select_keeps_the_rows_that_pandas_would(designed):
    frame = designed.to_frame()
    for role, labels in {"assessor": [1, 3], "replicate": [2], "session": [1, 2, 4]}.items():
        part = designed.select(**{f"{role}s": labels})
        expected = frame[frame[role].isin(map(str, labels))].reset_index(drop=True)
        assert_frame_equal(part.to_frame(), expected)
        assert f"The analysis is limited to {len(labels)} of the" in part.client_notes[0]
    assert designed.select(replicates=2).replicates == ("2",)
    with pytest.raises(sk.DataError, match="There is no session '7'"):
        designed.select(sessions=7)


def test_a_selection_without_the_control_says_so(designed):
    part = designed.select("Sour", products=["1 / 0", "2 / 1"])
    assert (part.control, part.factors, part.attributes) == (None, {}, ("Sour",))
    assert "The control, 0 / 0, is not among them." in part.notes


def test_the_frame_holds_the_design(designed):
    first = designed.to_frame().iloc[0].to_dict()
    design = {"session": "1", "order": 1, "factor: Fat": "0", "factor: Salt": "0"}
    assert list(first) == ["assessor", "product", "replicate", *design, "Sweet", "Sour"]
    assert design.items() < first.items()
