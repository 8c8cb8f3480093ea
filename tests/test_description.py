"""A study's description: reading it, refusing a faulty one, and drafting it."""

import inspect
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from typer.main import get_command

import sensorykit as sk
from sensorykit.cli import app
from sensorykit.common.folders import DATA
from sensorykit.description import Data, Description, Exclude, Report, options_of, stored
from sensorykit.description.draft import draft
from sensorykit.description.values import label
from sensorykit.reading import Reader
from sensorykit.report.describing import save_description
from sensorykit.study.codes import lab_key

STORED = Path(__file__).with_name("stored")


def test_format_1():
    study, frame = sk.read(STORED / "format_1.toml"), pd.read_csv(STORED / "format_1.csv")
    assert study.products == ("Light", "Classic", "full / 2", "low / 1")
    assert study.attributes == ("Butter", "Cream", "Date")
    assert study.groups == {"Odour": ("Butter", "Cream")} and study.control == "Classic"
    assert study.factors == {"Fat": ("low", "full", "full", "low"), "Salt": ("2", "1", "2", "1")}
    assert len(study.assessors) == 5 and study.batches and np.isnan(study.values).sum() == 1
    light = frame.query("Fat == 'low' and Salt == 2 and not (Site == 'North' and Judge == 3)")
    assert study.scores("Butter")[:, 0].ravel().tolist() == light["Butter"].tolist()
    assert study.positions[study.keys[:, 1] == 0].tolist() == light["Position"].tolist()
    assert "Assessor North / 3 was excluded: had a cold." in study.notes
    reader = Reader.of(STORED / "format_1.toml")
    assert reader.wishes == {"Cream": "more"}
    assert reader.description.report.logo == STORED / "logo.png"


def test_the_descriptions_key_makes_the_codes_in_any_lab(tmp_path, monkeypatch):
    here = sk.read(STORED / "format_1.toml").assessor_codes()
    monkeypatch.setenv("SENSORYKIT_SETTINGS", str(tmp_path))
    assert sk.read(STORED / "format_1.toml").assessor_codes() == here
    assert not list(tmp_path.iterdir())


def test_a_keyword_overrides_the_file():
    assert sk.read(STORED / "format_1.toml", control="low / 2").control == "Light"


@pytest.mark.parametrize(
    ("written", "mistaken", "message"),
    [
        ("format = 1", "format = 2", "line 2: This description has format 2"),
        ("format = 1", "", "begins with the line format = 1"),
        (
            "[exclude]",
            "[exlude]",
            "line 23: There is no key or table 'exlude'. Did you mean 'exclude'",
        ),
        (
            "session =",
            "sesion =",
            "line 11, in [data]: There is no option 'sesion'. Did you mean 'session'",
        ),
        ("scale = [1, 9]", 'scale = "1-9"', "line 16, in [data]: scale takes the lowest"),
        ("alpha = 0.1", 'alpha = "low"', "in [report]: alpha takes a number"),
        ("batches = true", "batches = 1", "batches takes true or false"),
        ('"profile"', '"profil"', "Did you mean 'profile'"),
        ('"North / 3"', '"North / 7"', "in [exclude]: There is no assessor 'North / 7'. Did you"),
        (
            '"low / 2" =',
            '"lov / 2" =',
            "in [products]: There is no product 'lov / 2'. Did you mean",
        ),
        (
            '"Butter", "Cream"',
            '"Buter"',
            "in [groups]: There is no attribute 'Buter'. Did you mean",
        ),
        ('= "Light"', '= "Classic"', "Two products would be called 'Classic'"),
        ('control = "Classic"', 'control = "Clasic"', "Did you mean 'Classic'"),
        ('"Spring trial"', "“Spring trial”", "straight quotes"),
        ('file = "format_1.csv"', "", "names no data file"),
        ("missing = [99]", "", "write missing = 99 under [data] in format_1.toml"),
    ],
)
def test_a_mistake_is_placed(tmp_path, written, mistaken, message):
    shutil.copy(STORED / "format_1.csv", tmp_path)
    text = (STORED / "format_1.toml").read_text("utf-8").replace(written, mistaken)
    (tmp_path / "format_1.toml").write_text(text, "utf-8-sig", newline="\r\n")
    with pytest.raises(sk.DataError) as caught:
        sk.read(tmp_path / "format_1.toml")
    assert message in str(caught.value)


LABELS = st.text(min_size=1, max_size=8).map(label).filter(bool)


@given(st.dictionaries(LABELS, LABELS, max_size=3), st.text(max_size=20))
def test_a_draft_keeps_all_that_is_stated(pairs, title):
    description = Description(
        Path("a b/scores.csv"),
        Data(product=tuple(pairs), answers={"test": "1", "control": ""}, scale=(0, 1.5)),
        Exclude(assessors=pairs),
        products=pairs,
        groups={name: (own,) for name, own in pairs.items()},
        report=Report(title=title, wishes=pairs, seed=0, show_code=False),
    )
    text = draft(
        description, roles=dict.fromkeys(pairs, "attribute"), labels={"attributes": [*pairs]}
    )
    assert stored.parse(text.encode(), "study.toml") == description


def test_a_refused_file_is_drafted_with_each_question_and_its_answers(tmp_path):
    frame = sk.simulate.paired(8, 4, attributes=["Silky", "Sticky"]).to_frame()
    frame.assign(Dose=frame["product"].str[1]).to_csv(tmp_path / "a.csv", index=False)
    target = tmp_path / "a.toml"
    for _ in range(2):  # an unedited draft may be drafted again
        save_description(Reader.of(tmp_path / "a.csv"), target)
    text = target.read_text("utf-8")
    assert text.count("QUESTION") == 2 and '# P4 = "P4"' in text
    for answer in ('ignore = "Dose"', 'kind = "paired"'):
        text = text.replace(f"# {answer}", answer)
    target.write_text(text, "utf-8")
    assert sk.read(target).attributes == ("Silky", "Sticky")
    assert stored.load(target).code_key == lab_key()


def test_keywords_and_flags_are_the_one_list():
    assert list(inspect.signature(sk.read).parameters)[1:] == list(options_of(Data))
    flags = {parameter.name for parameter in get_command(app).commands["report"].params}
    assert flags == {"source", *options_of(Data), *options_of(Report)}


def test_help_explains_every_option():
    assert all(f"\n{name} : " in sk.read.__doc__ for name in options_of(Data))


def test_a_draft_never_allows_files_to_be_replaced():
    description = Description(Path("a.csv"), report=Report(replace=True))
    assert "replace" not in draft(description, roles={}, labels={})


@pytest.mark.parametrize("path", sorted(DATA.glob("*.toml")), ids=lambda path: path.stem)
def test_the_shipped_studies_say_whether_they_are_simulated(path):
    simulated = "These data are simulated." in sk.read(path).warnings
    assert simulated == (path.stem != "hunter_triangle")
