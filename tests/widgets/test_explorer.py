import re
import tempfile
from base64 import b64decode
from datetime import UTC, datetime
from pathlib import Path

import ipywidgets as ui
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

import sensorykit as sk
from sensorykit.widgets import results
from sensorykit.widgets.views import views_of
from sensorykit.words import p_phrase

MARKUP = "<img src=x> $x_1^$"
EFFECTS = {"Sweet": [0, 2, 4], "Sour": [0, 0, 0]}
STUDY = sk.simulate.profile(6, 3, attributes=list(EFFECTS), effects=EFFECTS)
FRAME = STUDY.to_frame()


@pytest.fixture(autouse=True)
def no_pixels(monkeypatch):
    monkeypatch.setattr(results, "as_png", lambda figure: b"")


def upload(app, content, name="panel.csv"):
    if isinstance(content, pd.DataFrame):
        content = content.to_csv(index=False).encode()
    file = {"name": name, "type": "", "size": len(content), "content": memoryview(content)}
    app.upload.value = [file | {"last_modified": datetime(2024, 1, 1, tzinfo=UTC)}]
    return app


def pick(app, **choices):
    for name, value in choices.items():
        app.controls[name].value = value
    return app.reading


def on_screen(widget):
    """All the HTML that is not hidden."""
    if widget.layout.display == "none":
        return ""
    own = widget.value if isinstance(widget, ui.HTML) else ""
    return own + "".join(map(on_screen, getattr(widget, "children", ())))


def test_a_profile_gets_the_reports_verdict_whatever_the_method():
    app = sk.explore(STUDY)
    assert app.reading.startswith("Sweet separates the products")
    p = sk.profile.verdicts(STUDY).loc["Sour", "p_value"]
    lines = pick(app, attribute="Sour", method="ten_berge", assessor="2").splitlines()
    assert lines[0] == f"Sour is not shown to separate the products ({p_phrase(p)})."
    assert lines[1].startswith("Ten Berge, for comparison only")
    level = STUDY.scores("Sour")[1].mean() - STUDY.scores("Sour").mean()
    assert lines[2].replace("−", "-").startswith(f"Assessor 2: level {level:.2f}")

    pick(app, view="Assessors", method="standardise")
    scores = STUDY.scores("Sour")[1]
    expected = (scores.mean(axis=1) - scores.mean()) / scores.std(ddof=1)
    assert sorted(app.figure.axes[0].lines[-1].get_ydata()) == pytest.approx(sorted(expected))
    for view, label in (("Repeatability", "Error mean square"), ("Test", "F when")):
        pick(app, view=view)
        assert app.figure.axes[0].get_xlabel().startswith(label)
    assert not plt.get_fignums()


def test_paired_comparisons():
    study = sk.simulate.paired(20, 3, dprime=[2, 0, -2], sd_assessor=0.8, attributes=["Silky"])
    app = sk.explore(study)
    assert "Stronger than the control: P1. Weaker than the control: P3." in app.reading
    own = sk.paired.fit(study, "Silky").assessors.loc["7", "dprime"]
    assert f"d′ = {own:.2f}" in pick(app, view="Assessors", assessor="7").replace("−", "-")
    ax = app.figure.axes[0]
    x, row = ax.lines[-1].get_xydata()[0]
    assert x == pytest.approx(own) and ax.get_yticklabels()[int(row)].get_text() == "7"
    assert "none has a d′ of their own" in pick(app, method="glm") and app.figure is None
    assert pick(app, assessor="", view="Products").count("pooled model") == 1
    assert app.controls["assessor"].label == "The whole panel"


def test_what_cannot_be_computed_says_why():
    app = sk.explore(FRAME.query("replicate == '1'").assign(Sour=3.0))
    assert "needs replicates" in pick(app, method="additive", view="Assessors")
    assert "Repeatability" not in dict(app.controls["view"].options)
    assert "Every score is the same" in pick(app, attribute="Sour")
    assert app.figure is None
    app = sk.explore(FRAME.assign(Sour=FRAME["Sour"].where(FRAME["replicate"] == "1")))
    assert "needs replicates" in pick(app, attribute="Sour", view="Repeatability")
    assert app.figure is None


def test_a_bad_file_replaces_the_last_study_with_its_message():
    app = upload(sk.explore(), FRAME)
    assert app.study.attributes == ("Sweet", "Sour") and app.upload.value == ()
    upload(app, b"", "empty.csv")
    assert app.study is None and app.figure is None
    assert "empty.csv: The file is empty" in on_screen(app) and "Sweet" not in on_screen(app)


def test_roles_are_shown_and_can_be_corrected():
    halves = {"P1": ("x", "low"), "P2": ("x", "high"), "P3": ("y", "low")}
    frame = FRAME.drop(columns="product")
    frame[["Brand", "Fat"]] = [halves[product] for product in FRAME["product"]]
    app = upload(sk.explore(), frame)
    roles = app.columns.controls
    assert app.study is None and "Brand" in app.problem
    assert "--product" not in on_screen(app)
    assert roles["assessor"].value == ("assessor",)
    roles["product"].value = ["Brand", "Fat"]
    assert app.study.products == ("x / high", "x / low", "y / low") and not app.problem
    roles["attributes"].value = ["Sour"]
    assert app.study.attributes == ("Sour",)
    upload(app, FRAME)
    assert app.study.attributes == ("Sweet", "Sour") and roles["product"].value == ("product",)


def test_the_long_layout_offers_its_attributes_and_codes_can_be_declared():
    long = FRAME.melt(
        ["assessor", "product", "replicate"], var_name="Attribute", value_name="Score"
    )
    long.loc[0, "Score"] = 99
    app = sk.explore(long)
    app.columns.controls["missing"].value = "99, -1"
    app.columns.controls["attributes"].value = ["Sweet"]
    assert app.columns.controls["attributes"].value == ("Sweet",)
    assert app.study.attributes == ("Sweet",) and np.isnan(app.study.values).sum() == 1


def test_another_sheet(tmp_path):
    with pd.ExcelWriter(tmp_path / "two.xlsx") as book:
        FRAME.to_excel(book, sheet_name="May", index=False)
        FRAME.rename(columns={"Sweet": "Salt"}).to_excel(book, sheet_name="June", index=False)
    app = sk.explore(tmp_path / "two.xlsx")
    form = app.columns.controls
    form["sheet"].value = "May"
    form["attributes"].value = ["Sweet"]
    form["sheet"].value = "June"
    assert app.study.attributes == ("Salt", "Sour") and form["sheet"].value == "June"


def test_labels_and_names_stay_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = FRAME.rename(columns={"Sweet": MARKUP}).replace({"P1": MARKUP, "2": MARKUP})
    app = upload(sk.explore(), frame, "..\\up/<img src=y>.csv")
    assert MARKUP in pick(app, assessor=MARKUP)
    assert "<img" not in on_screen(app) and "&lt;img src=y&gt;" in on_screen(app)
    assert not list(tmp_path.iterdir())


def test_the_name_of_an_upload_is_never_opened(tmp_path):
    FRAME.to_csv(tmp_path / "real.csv", index=False)
    assert "empty" in upload(sk.explore(), b"", str(tmp_path / "real.csv")).problem


def test_the_report_link(tmp_path, monkeypatch):
    def write(study, output, **options):
        asked.update(options)
        if options.get("title") == "fail":
            output.write_bytes(b"half")
            raise sk.DataError("No <room>.")
        output.write_bytes(b"report")
        return sk.report.Written((Path(output),), {"A1": "<Ann>"})

    asked = {}
    monkeypatch.setattr(sk.report, "write", write)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    app = upload(sk.explore(), FRAME, '../a "b".csv')
    form = app.report
    form.button.click()
    name, content = re.search('download="(.*?)" href=".*?,(.*?)"', form.result.value).groups()
    assert (name, b64decode(content)) == ("a-b-report.pdf", b"report")
    assert "A1 = &lt;Ann&gt;" in form.result.value and not asked.get("name_assessors")

    form.controls["author"].value = "The lab"
    assert "download=" in form.result.value and "before you changed Author" in form.result.value
    app.columns.controls["attributes"].value = ["Sour"]
    assert "download=" not in form.result.value and "has changed" in form.result.value
    form.controls["title"].value = "fail"
    form.button.click()
    assert "No &lt;room&gt;." in form.result.value and not form.button.disabled
    assert not list(tmp_path.iterdir())


def link(form):
    return b64decode(re.search('href=".*?,(.*?)"', form.described.value)[1])


def test_the_form_writes_the_description_and_opens_it_again():
    frame = FRAME.assign(Sample=FRAME["product"] + "_" + FRAME["replicate"])
    app = upload(sk.explore(), frame)
    first, second = app.choices.children
    assert "3 products × 2 replicates" in first.description and "6 products" in second.description
    first.click()
    assert not app.choices.children and len(app.study.products) == 3

    form = app.details.controls
    for name, label, text in [
        ("exclude-assessors", "2", "had a cold"),
        ("attributes", "Sour", "Acid"),
        ("groups", "Sour", "Taste"),
    ]:
        form[name].add.value = label
        form[name].rows.children[-1].children[0].value = text
    form["products"].rows.children[1].children[0].value = "Ripe"
    form["products"].rows.children[1].children[1].click()
    assert ("Ripe", "P2") in form["control"].options
    form["control"].value = "P1"
    form["wishes"].add.value = "Sweet"
    form["wishes"].rows.children[0].children[0].value = "more"
    assert "Ripe and P3 meet the wish" in on_screen(app)
    app.report.controls["title"].value = "Spring"
    app.report.save.click()

    again = upload(sk.explore(), link(app.report), "panel.toml")
    assert "Now upload panel.csv" in again.problem
    for study in (app.study, upload(again, frame).study):
        assert study.products == ("Ripe", "P1", "P3") and study.control == "P1"
        assert study.groups == {"Taste": ("Acid",)} and study.attributes == ("Acid", "Sweet")
        assert "Assessor 2 was excluded: had a cold." in study.notes
    again.report.save.click()
    assert link(again.report) == link(app.report)


def test_another_file_gets_a_fresh_form():
    app = upload(sk.explore(), FRAME)
    pick(app, method="raw", assessor="2", attribute="Sour")
    app.report.controls["title"].value, app.report.controls["name_assessors"].value = "Old", True
    app.details.controls["control"].value = "P1"
    upload(app, FRAME, "other.csv")
    assert [control.index for control in app.controls.values()] == [0] * 4
    assert not app.report.controls["title"].value and app.study.control is None
    assert not app.report.controls["name_assessors"].value


def test_a_role_can_be_cleared_and_the_highlighted_come_first():
    app = sk.explore(FRAME[["Sweet", "Sour", "assessor", "product", "replicate"]])
    box = app.columns.controls["replicate"]
    assert box.options[0] == "replicate"
    box.value = ["(none)"]
    assert dict(app.study.columns)["replicate"] == "set aside: as asked"


def test_what_is_saved_names_nobody(monkeypatch):
    drawn = []
    monkeypatch.setattr(results, "as_png", lambda figure: drawn.append(figure) or b"")
    frame = sk.simulate.paired(8, 3, 4, sd_assessor=2).to_frame()
    frame["assessor"] = "Taster " + frame["assessor"]
    frame.loc[frame["assessor"] == "Taster 1", "Attribute 1"] = 1
    app = sk.explore(sk.read(frame, kind="paired"))
    for view, assessor in [("Products", ""), ("Assessors", ""), ("Assessors", "Taster 1")]:
        pick(app, view=view, assessor=assessor)
        saved = [app._repr_mimebundle_(), app._results._saved, drawn[-1].findobj(Text)]
        assert "Taster" not in str(saved) and "Attribute 1" in str(saved)
    assert "Taster 1" in app.reading


@pytest.mark.parametrize("kind", ["factors", "cata", "triangle"])
def test_every_view_and_tab_of_each_kind(kind):
    if kind == "factors":
        app = sk.explore(Path(__file__).parents[1] / "stored" / "format_1.toml")
    else:
        app = sk.explore(sk.read(sk.simulate.paired(12, 2, 3).to_frame(), kind=kind))
    for _, view in app.controls["view"].options:
        assert pick(app, view=view, assessor=app.study.assessors[0]) and app.figure
    for tab in (1, 2):
        app._results.selected_index = tab
    assert "assessors" in on_screen(app._results.children[1])
    assert ("Code in reports" in on_screen(app)) == (kind != "cata")


def test_long_questions_are_shortened():
    names = {name: f"Please rate the intensity of each of these [{name}]" for name in EFFECTS}
    app = sk.explore(FRAME.rename(columns=names))
    assert [name for name, _ in app.controls["attribute"].options] == ["Sweet", "Sour"]


def test_anything_else_is_refused():
    with pytest.raises(sk.DataError, match="not list"):
        sk.explore([1, 2])


def test_the_assessors_standing_is_said_once():
    study = sk.simulate.profile(8, 6, attributes=3, effects=2)
    words, _ = views_of(study, {}, 0.05).standing()
    assert words.count(sk.report.profile.standing_finding(study)) == 1
