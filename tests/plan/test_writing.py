"""From a plan, through a filled workbook, to the study that the answers came from."""

import zipfile

import numpy as np
import pandas as pd
import pypdf
import pytest
import xlsxwriter
from typer.testing import CliRunner

import sensorykit as sk
from sensorykit.cli import app
from sensorykit.plan import writing

PRODUCTS = ["=Classic", "Light", "Oat <b>"]
STRENGTH = dict(zip(PRODUCTS, [2, 4, 1], strict=True))
# The last assessor stays away.
PANEL = {"assessors": 7, "replicates": 2}


@pytest.fixture
def planned(tmp_path, monkeypatch):
    """Plan a study without printing it or simulating its power."""
    monkeypatch.setattr(writing, "_printed", lambda *_: b"%PDF")
    monkeypatch.setattr(writing, "sensitivity", lambda *_, **__: "")
    return lambda *attributes, **options: sk.plan.write(
        tmp_path / "tasting", PRODUCTS, attributes, **(PANEL | options)
    )


def typed(tasting, answer):
    """Type answer(row) into every empty column, and read the study."""
    _, _, scores, description = tasting.files
    sheet = pd.read_excel(scores, engine="calamine")
    present = sheet[sheet["Assessor"] != 7]
    for column in sheet.columns[sheet.isna().all()]:
        sheet[column] = present.apply(answer, axis=1, args=(column,)).astype(object)
    with xlsxwriter.Workbook(scores, {"strings_to_formulas": False}) as book:
        page = book.add_worksheet()
        for k, row in enumerate([sheet.columns, *sheet.fillna("").to_numpy().tolist()]):
            page.write_row(k, 0, row)
    study = sk.read(description)
    assert len(study.assessors) == 6
    return study


def means(study, attribute):
    return study.to_frame().groupby("product")[attribute].mean().to_dict()


def tray(tasting, row):
    plan = tasting.plan
    keys = plan[["assessor", "session", "order"]] == row[["Assessor", "Session", "Order"]].tolist()
    return plan[keys.all(axis=1)]


@pytest.mark.parametrize("per_session", [None, 2])
def test_a_profile(planned, per_session):
    # Round could be a session, had we not planned it as an attribute.
    tasting = planned("Sweet", "Round", per_session=per_session, control="Light")
    study = typed(tasting, lambda row, _: STRENGTH[row["Product"]])
    assert (study.attributes, study.control, study.scale) == (("Sweet", "Round"), "Light", (0, 10))
    assert means(study, "Round") == STRENGTH
    design = ["assessor", "product", "session", "order"]
    served = tasting.plan.query("assessor < 7")[design].astype(str)
    assert set(map(tuple, study.to_frame()[design].astype(str).values)) == set(
        map(tuple, served.values)
    )


def test_a_consumer_test(planned):
    tasting = planned("Fruity", "Flat", kind="cata", liking="Overall", jar=["Sweet"])
    answers = {"Fruity": [1, 0, 0], "Flat": [0, 0, 1], "Overall": [5, 8, 3], "Sweet": [3, 5, 4]}
    study = typed(tasting, lambda row, column: answers[column][PRODUCTS.index(row["Product"])])
    assert (study.liking, study.jar, study.ticks) == ("Overall", {"Sweet": 3}, ("Fruity", "Flat"))


def test_a_ranking(planned):
    ranks = dict(zip(PRODUCTS, [2, 1, 3], strict=True))
    study = typed(planned("Sweet", kind="ranking"), lambda row, _: ranks[row["Product"]])
    assert sk.ranking.scale(study).loc["Sweet", "value"].to_dict() == ranks


def test_paired_comparisons(planned):
    tasting = planned("Sweet", "Sour", kind="paired", ties=True)

    def stronger(row, column):
        samples = tray(tasting, row)
        code = samples.loc[samples["product"].map(STRENGTH).idxmax(), "code"]
        return "same" if column == "Sour" else code

    study = typed(tasting, stronger)
    assert study.control == "=Classic" and means(study, "Sweet") == {"Light": 1, "Oat <b>": 0}
    assert study.ties("Sour").sum() == 6 * 2 * 2


def test_all_pairs(planned):
    tasting = planned("Sweet", kind="pairs")
    study = typed(tasting, lambda row, _: 1 + tray(tasting, row)["product"].map(STRENGTH).argmax())
    scale = sk.ranking.scale(study).loc["Sweet", "value"]
    assert list(scale.sort_values().index) == sorted(STRENGTH, key=STRENGTH.get)


@pytest.mark.parametrize("kind", ["triangle", "tetrad", "duo-trio", "2-afc", "3-afc"])
def test_someone_who_follows_the_instruction_is_right(planned, kind):
    tasting = planned(*["Sweet"] * kind.endswith("afc"), kind=kind)

    def circled(row, _):
        samples = tray(tasting, row)
        cups = samples["product"]
        if kind == "triangle":
            right = ~cups.duplicated(keep=False)
        elif kind.endswith("afc"):
            right = cups != PRODUCTS[0]
        else:
            samples, right = samples[1:], cups[1:] == cups.iloc[0]
        return samples["code"][right if row["Product"] == "Light" else ~right].iloc[0]

    study = typed(tasting, circled)
    assert study.kind == kind and means(study, study.attributes[0]) == {"Light": 1, "Oat <b>": 0}


def test_the_panel_is_sized_for_the_power(tmp_path, planned):
    # Ennis and Jesionka (2011) need 65 for a tetrad at d′ = 1 and 80% power. There are 6 orders.
    tasting = sk.plan.write(tmp_path, ["Old", "New"], kind="tetrad")
    assert tasting.plan["assessor"].nunique() == 66
    similar = planned(kind="triangle", margin="30%")
    assert 'wishes = {Difference = "similar:pd=0.3"}' in similar.files[3].read_text("utf-8")


def test_a_workbook_with_scores_is_never_replaced(planned):
    planned("Sweet")
    tasting = planned("Sweet", "Sour")
    typed(tasting, lambda row, _: STRENGTH[row["Product"]])
    before = [file.read_bytes() for file in tasting.files]
    with pytest.raises(sk.DataError, match="has scores in it"):
        planned("Sweet", replace=True, rng=1)
    assert [file.read_bytes() for file in tasting.files] == before


def test_cells_are_limited_to_the_scale(planned):
    with zipfile.ZipFile(planned("Sweet", scale=[1, 7]).files[2]) as book:
        sheet = book.read("xl/worksheets/sheet1.xml").decode()
    assert 'sqref="G2:G43"><formula1>1.0</formula1><formula2>7.0</formula2>' in sheet
    assert "<f>" not in sheet


@pytest.mark.parametrize(
    ("attributes", "options", "cause"),
    [
        ((), {}, "at least one attribute"),
        (("Sweet",), {"kind": "triangle"}, "has no attributes"),
        ((), {"kind": "2-afc"}, "one attribute"),
        (("Sweet",), {"ties": True}, "has no ties"),
        (("Sweet",), {"assessors": None}, "how many assessors"),
        (("Sweet",), {"margin": 1}, "for discrimination tests"),
        (("Sweet",), {"templates": "mistyped"}, "is no folder with serving.ipynb"),
        (("Order",), {}, "Rename that attribute"),
        (("Sweet",), {"jar": ["sweet"]}, "Two questions"),
        (("Sweet",), {"kind": "ranking", "per_session": 2}, "all products at once"),
        (("Sweet",), {"assessors": 3000}, "limit"),
    ],
)
def test_refusals_write_nothing(planned, tmp_path, attributes, options, cause):
    with pytest.raises(sk.DataError, match=cause):
        planned(*attributes, **options)
    assert not (tmp_path / "tasting").exists()


def test_the_stated_power_is_that_of_the_f_test():
    from scipy import stats

    questions = sk.plan.Questions("profile", ("Sweet",))
    values = writing.sensitivity(questions, 3, 12, 2, target=0.8).values["values"]
    difference, power = (values[name].values["value"] for name in ("difference", "power"))
    noncentrality = 12 * (difference**2 / 2) / (0.5**2 + 1 / 2)
    exact = stats.ncf.sf(stats.f.isf(0.05, 2, 22), 2, 22, noncentrality)
    assert power / 100 == pytest.approx(exact, abs=3 * np.sqrt(0.25 / 200)) and power >= 80


def test_the_command_prints_ballots_that_give_nothing_away(tmp_path):
    products = ["--product", "Classic", "--product", "Oat <b>"]
    arguments = ["plan", "-o", str(tmp_path), *products, "--kind", "triangle", "--assessors", "6"]
    result = CliRunner().invoke(app, [*arguments, "--title", "Classic or not"])
    assert result.exit_code == 0 and "too small" not in result.output and "d′" in result.output
    serving, ballots = (
        pypdf.PdfReader(tmp_path / f"{name}.pdf") for name in ("serving", "ballots")
    )
    plan = sk.plan.trials(["Classic", "Oat <b>"], kind="triangle", assessors=6)
    assert len(ballots.pages) == 6 and "Classic" not in str(ballots.metadata)
    kitchen = " ".join(" ".join(page.extract_text() for page in serving.pages).split())
    for page, (_, tray) in zip(ballots.pages, plan.groupby("assessor"), strict=True):
        text = " ".join(page.extract_text().split())
        assert " ".join(map(str, tray["code"])) in text and "one is different" in text
        assert "Classic" not in text and "Oat" not in text
        assert " ".join(tray["code"].astype(str) + " " + tray["product"]) in kitchen
