import json
import re
import tempfile
from base64 import b64decode
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

import ipywidgets as ui
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

import sensorykit as sk
from sensorykit.description import Data, Report, options_of, stored
from sensorykit.kinds import KINDS
from sensorykit.widgets import explorer, results
from sensorykit.widgets.views import BY_STATISTICS
from sensorykit.words import p_value

MARKUP = "<img src=x> $x_1^$"
EFFECTS = {"Sweet": [0, 2, 4], "Sour": [0, 0, 0], "Salty": [0, 0, 0]}
STUDY = sk.simulate.profile(6, 3, attributes=list(EFFECTS), effects=EFFECTS)
FRAME = STUDY.to_frame()
NAMED = FRAME.assign(assessor="Taster" + FRAME["assessor"].map(lambda k: "abcdef"[int(k) - 1]))
DESCRIPTION = 'format = 1\n[data]\nfile = "panel.csv"\n[products]\nP1 = "Ripe"\n'


@pytest.fixture(autouse=True)
def no_pixels(monkeypatch):
    """A picture's bytes are the texts that it has, so that a name in it can be found."""

    def texts(figure):
        return " ".join(text.get_text() for text in figure.findobj(Text)).encode()

    monkeypatch.setattr(results, "as_png", texts)


@pytest.fixture
def asked(monkeypatch):
    """The options of the last report, which is not really written."""

    def write(study, output, **given):
        options.clear()
        options.update(given, output=output, logo=given.get("logo") and given["logo"].read_bytes())
        output.write_bytes(b"report")
        if given.get("title") == "fail":
            raise sk.DataError("No <room>.")
        return sk.report.Written((output,), {} if given.get("audience") else study.key())

    options = {}
    monkeypatch.setattr(sk.report, "write", write)
    return options


def send(button, files):
    when = datetime(2024, 1, 1, tzinfo=UTC)
    value = []
    for name, given in files.items():
        text = given.to_csv(index=False) if isinstance(given, pd.DataFrame) else given
        content = memoryview(text.encode())
        value.append({"name": name, "type": "", "size": 1, "content": content})
    button.value = [file | {"last_modified": when} for file in value]


def upload(app, content, name="panel.csv"):
    send(app.upload, {name: content})
    return app


def pick(app, **choices):
    for name, value in choices.items():
        app.controls[name].value = value
    return app.reading


def enter(app, name, label, text):
    """Add a row to one of the lists under "Control, exclusions and names", and fill it in."""
    box = app.details.controls[name]
    box.labels.value = label
    box.add.click()
    for row in box.rows.children:
        if row.children[0].description == label:
            row.children[0].value = text


def press(app, words):
    (button,) = (button for button in app.choices.children if words in button.description)
    button.click()


def on_screen(widget):
    """All the HTML that is not hidden, without its pictures."""
    if widget.layout.display == "none":
        return ""
    html = re.sub('<img src="data.*?>', "", widget.value) if isinstance(widget, ui.HTML) else ""
    return html + "".join(map(on_screen, getattr(widget, "children", ())))


def saved(app):
    """What a notebook would save, with the texts of its picture."""
    form = json.dumps([app._repr_mimebundle_(), app._results.saved_form()], ensure_ascii=False)
    return form + "".join(b64decode(png).decode() for png in re.findall(r"base64,([\w+/=]*)", form))


def download(app, button):
    button.click()
    name, content = re.search('download="(.*?)" href=".*?,(.*?)"', app.report.result.value).groups()
    return name, b64decode(content)


def description_of(app):
    return stored.parse(download(app, app.report.save)[1], "saved.toml")


def test_a_profile_gets_the_reports_verdict_whatever_the_method():
    app = sk.explore(STUDY)
    assert sk.report.answer_of(STUDY).headline in on_screen(app)
    lines = pick(app, attribute="Sour", method="ten_berge", assessor="2").splitlines()
    p = sk.profile.verdicts(STUDY).loc["Sour", "p_value"]
    assert lines[0] == "The report's verdict" and lines[2].split()[2] == p_value(p)
    assert lines[3] == "Ten Berge, for comparison only"
    level = STUDY.scores("Sour")[1].mean() - STUDY.scores("Sour").mean()
    assert lines[7].replace("−", "-").split()[:3] == ["Sour", "2", f"{level:.2f}"]

    pick(app, view="Assessors", method="standardise")
    scores = STUDY.scores("Sour")[1]
    expected = (scores.mean(axis=1) - scores.mean()) / scores.std(ddof=1)
    drawn = [sorted(line.get_ydata()) for line in app.figure.axes[0].lines]
    assert pytest.approx(sorted(expected)) in drawn
    assert not plt.get_fignums()


def test_the_verdict_follows_the_reports_settings():
    app = sk.explore(STUDY)
    app.report.controls["permutations"].value = "99"
    assert app.reading.splitlines()[2].split()[2] == p_value(1 / 100)


def test_a_factorials_products_are_named_as_in_the_report():
    frame = sk.simulate.profile(6, ["Oat 0", "Oat 12", "Rye 0", "Rye 12"]).to_frame()
    frame[["Grain", "Week"]] = frame.pop("product").str.split(expand=True)
    app = sk.explore(sk.read(frame, product=["Grain", "Week"]))
    assert "Oat / Week 12" in {text.get_text() for text in app.figure.findobj(Text)}


def test_paired_comparisons():
    study = sk.simulate.paired(20, 3, dprime=[2, 0, -2], sd_assessor=0.8, attributes=["Silky"])
    app = sk.explore(study)
    assert app.reading.startswith("P1 is stronger than the control on Silky. P3 is weaker.")
    dprime = sk.paired.fit(study, "Silky").assessors.loc["7", "dprime"]
    assert f"{dprime:.2f}" in pick(app, view="Assessors", assessor="7").replace("−", "-")
    ax = app.figure.axes[0]
    x, row = ax.lines[-1].get_xydata()[0]
    assert x == pytest.approx(dprime) and ax.get_yticklabels()[int(row)].get_text() == "7"
    assert "no assessor effects" in pick(app, method="glm") and app.figure is None


def test_a_similarity_test_leads_with_its_action_standard():
    app = sk.explore(sk.discrimination.from_counts(26, 66, "tetrad"))
    enter(app, "wishes", "Difference", "similar:1")
    assert app.reading.startswith("Similarity was not demonstrated")


SMALL = {
    "factors": lambda: Path(__file__).parents[1] / "stored" / "format_1.toml",
    "jar": lambda: sk.simulate.consumer(20, 2, attributes=1),
    "cata": lambda: sk.simulate.cata(20, 2, attributes=2, ideal=0.5, lift=1),
    "triangle": lambda: sk.simulate.discrimination(8, 2, 3),
    "ranking": lambda: sk.simulate.ranking(8, 3),
    "pairs": lambda: sk.simulate.pairs(8, 2),
}


@pytest.mark.parametrize("kind", SMALL)
def test_every_view_and_tab_of_each_kind(kind):
    app = sk.explore(SMALL[kind]())
    for _, view in app.controls["view"].options:
        assert pick(app, view=view) and (app.figure or "Who beat whom" in app.reading)
    pick(app, attribute=app.study.attributes[-1], view="Products")
    assert app.figure and (kind != "jar" or "Penalty analysis" in app.reading)
    app._results.selected_index = 1
    assert kind == "factors" or app.reading.startswith(sk.report.answer_of(app.study).headline)
    app._results.selected_index = 2
    assert ("Performance" in app.reading) == (kind in ("factors", "triangle"))


def test_every_kind_has_views_and_every_option_a_control():
    app = sk.explore()
    assert {kind.statistics for kind in KINDS.values()} == set(BY_STATISTICS)
    assert set(options_of(Data)) - set(app.columns.controls) == {"control"}
    in_forms = {*app.report.controls, *app.report.uploads, *app.details.controls}
    assert set(options_of(Report)) - in_forms == {"replace"}


def test_a_ranking_is_read_through_its_questions():
    app = upload(sk.explore(), sk.simulate.ranking(8, 3).to_frame())
    assert app.study is None and "8 assessors, 3 products" in app.choices.children[0].description
    app.columns.controls["rank_one"].value = "most"
    assert app.study.kind == "ranking"
    hidden = {name for name, box in app.details.controls.items() if box.layout.display == "none"}
    assert hidden == {"control", "control-name", "wishes"}


def test_a_consumer_test_of_one_product_compares_nothing():
    frame = sk.simulate.consumer(30, 2, attributes=["Sweet"]).to_frame().query("product == 'P1'")
    app = upload(sk.explore(), frame.drop(columns=["product", "replicate"]))
    press(app, "the same product")
    app.columns.controls["jar"].value = ["Sweet"]
    assert app.reading == f"The mean liking of Test product is {frame['Liking'].mean():.1f}."
    assert app.figure and "too much" in pick(app, attribute="Sweet")
    app._results.selected_index = 1
    assert "no products are compared" in app.reading


def test_what_cannot_be_computed_says_why():
    app = sk.explore(FRAME.query("replicate == '1'").assign(Sour=3.0))
    assert "needs replicates" in pick(app, method="additive", view="Assessors")
    assert "Repeatability" not in dict(app.controls["view"].options)
    assert "Every score is the same" in pick(app, attribute="Sour")
    assert app.figure is None and not plt.get_fignums()


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (lambda app: app.too_large.click(), "over 10 MB"),
        (lambda app: upload(app, DESCRIPTION + "[reprot]", "panel.toml"), "reprot"),
        (lambda app: upload(app, DESCRIPTION.replace("P1", "P9"), "panel.toml"), "P9"),
        (lambda app: upload(app, "", "empty.csv"), "The file is empty"),
        (lambda app: enter(app, "exclude-products", "P1", ""), "P1 is the control"),
        (lambda app: enter(app, "wishes", "Sweet", "similar"), "needs a margin"),
    ],
)
def test_what_is_refused_leaves_the_study_and_every_choice(fault, said):
    app = upload(sk.explore(), FRAME)
    app.details.controls["control"].value = "P1"
    app.report.controls["title"].value = "Spring"
    reading = pick(app, attribute="Sour")
    fault(app)
    assert not app.details.controls["exclude-products"].rows.children
    assert said in app.problem and said in on_screen(app)
    assert app.study.control == "P1" and app.reading == reading and app.figure
    kept = description_of(app)
    assert (kept.data.control, kept.report.title, kept.report.wishes) == ("P1", "Spring", {})


def test_an_open_question_can_be_left_for_the_last_good_study():
    app = upload(sk.explore(), FRAME)
    upload(app, FRAME.assign(Sample=FRAME["product"] + FRAME["replicate"]), "next.csv")
    assert "next.csv" in app.problem and "Sample" in dict(app.columns.controls["product"].options)
    assert app.study.products == STUDY.products
    press(app, "Go back to panel.csv")
    assert not app.problem and "Sample" not in dict(app.columns.controls["product"].options)


def test_what_refers_to_a_lost_attribute_goes_with_it_and_can_be_had_back():
    app = sk.explore(FRAME)
    app.details.controls["control"].value = "P1"
    enter(app, "attributes", "Sweet", "Sugary")
    app.columns.controls["ignore"].value = ["Salty"]
    assert app.study.attributes == ("Sugary", "Sour") and "removed" not in on_screen(app)
    enter(app, "wishes", "Sweet", "more")
    enter(app, "exclude-attributes", "Sweet", "")
    assert not app.problem and "removed the action standard for Sweet" in on_screen(app)
    press(app, "Undo")
    assert app.details.controls["wishes"].value == [("Sweet", "more")]
    app.columns.controls["attributes"].value = ["Sour"]
    assert app.study.attributes == ("Sour",) and "the name Sugary for Sweet" in on_screen(app)


def test_names_and_a_control_do_not_block_another_column_or_sheet(tmp_path):
    with pd.ExcelWriter(tmp_path / "two.xlsx") as book:
        jars = FRAME["product"].str.replace("P", "Jar ")
        FRAME.assign(Label=jars).to_excel(book, sheet_name="May", index=False)
        FRAME.replace({"P1": "Q1"}).to_excel(book, sheet_name="June", index=False)
    app = sk.explore(tmp_path / "two.xlsx")
    form = app.columns.controls
    form["sheet"].value = "May"
    form["product"].value = ["product"]
    enter(app, "products", "P2", "Ripe")
    form["product"].value = ["Label"]
    assert app.study.products == ("Jar 1", "Jar 2", "Jar 3") and not app.problem
    app.details.controls["control"].value = "Jar 1"
    form["sheet"].value = "June"
    assert "Q1" in app.study.products and "removed the control Jar 1" in on_screen(app)


def test_action_standards_go_with_the_control(asked):
    app = sk.explore(FRAME)
    app.details.controls["control"].value = "P1"
    enter(app, "wishes", "Sweet", "more")
    assert "meet the action standard" in on_screen(app)
    app.details.controls["control"].value = ""
    assert download(app, app.report.button)[1] == b"report" and "wishes" not in asked


def test_a_box_never_keeps_a_value_that_the_report_does_not_use(asked):
    app = sk.explore(FRAME)
    alpha = app.report.controls["alpha"]
    for typed, shown in [("1%", "0.01"), ("one", "0.01"), ("5", "0.01"), ("0,1", "0.1")]:
        alpha.value = typed
        assert bool(app.report.problem.value) == (typed in ("one", "5"))
        app.report.controls["title"].value = typed
        app.report.button.click()
        assert alpha.value == shown and asked["alpha"] == float(shown)


def test_a_cell_that_is_run_again_offers_the_upload_and_the_choices(monkeypatch):
    shell = SimpleNamespace(parent_header={"metadata": {"cellId": "seven"}})
    monkeypatch.setattr(explorer, "get_ipython", lambda: shell)
    monkeypatch.setattr(explorer, "_IN_CELL", {})
    first, second = sk.explore(), sk.explore()
    first._ipython_display_()
    upload(first, FRAME).details.controls["control"].value = "P2"
    second._ipython_display_()
    assert second.study is None
    press(second, "Carry on with panel.csv")
    assert second.study.control == "P2"


def test_the_form_writes_the_description_and_opens_it_again(asked):
    frame = FRAME.assign(Sample=FRAME["product"] + "_" + FRAME["replicate"])
    app = upload(sk.explore(), frame)
    assert "products: P1_1, P1_2" in app.choices.children[1].description
    press(app, "3 products × 2 replicates")
    enter(app, "exclude-assessors", "2", "had a cold")
    enter(app, "attributes", "Sour", "Acid")
    enter(app, "groups", "Sour", "Taste")
    enter(app, "products", "P2", "Ripe")
    app.details.controls["products"].rows.children[1].children[1].click()
    assert ("Ripe", "P2") in app.details.controls["control"].options
    app.details.controls["control"].value = "P1"
    enter(app, "wishes", "Sweet", "more")
    app.report.controls["output"].value = ".docx"
    app.report.controls["tables"].value = True
    send(app.report.uploads["logo"], {"lab.svg": "<svg/>"})
    app.report.button.click()
    assert asked["logo"] == b"<svg/>" and asked["output"].suffix == ".docx"
    name, content = download(app, app.report.save)
    assert b"PROBLEM" not in content and b"attribute: Sweet" in content

    again = upload(sk.explore(), content.decode(), name)
    assert "Now upload panel.csv" in on_screen(again)
    for study in (app.study, upload(again, frame).study):
        assert study.products == ("Ripe", "P1", "P3") and study.control == "P1"
        assert study.groups == {"Taste": ("Acid",)} and study.attributes[0] == "Acid"
        assert "2" not in study.assessors and "had a cold" in str(study.notes)
    assert again.report.controls["output"].label == "Word" and again.report.controls["tables"].value
    assert download(again, again.report.save)[1] == content
    again.report.button.click()
    assert "The logo is lab.svg. Upload" in on_screen(again)


@pytest.mark.parametrize("order", ["together", "description first", "data first"])
@pytest.mark.parametrize("name", ["panel (1).csv", "corrected.csv"])
def test_a_description_is_never_dropped_because_the_data_were_renamed(order, name):
    app, files = sk.explore(), {"panel.toml": DESCRIPTION, name: FRAME}
    if order == "together":
        send(app.upload, files)
    else:
        for file in list(files)[:: 1 if order == "description first" else -1]:
            upload(app, files[file], file)
    if (order, name) == ("data first", "corrected.csv"):
        press(app, "Use it for corrected.csv")
    assert "Ripe" in app.study.products and "written for panel.csv" in on_screen(app)
    assert description_of(app).file.name == name


def test_passing_over_a_name_excludes_nobody_and_long_labels_stay_apart():
    names = {name: f"Please rate the intensity of each of these [{name}]" for name in EFFECTS}
    app = sk.explore(FRAME.rename(columns=names))
    box = app.details.controls["exclude-assessors"]
    for index in (1, 2, 3):
        box.labels.index = index
    assert len(app.study.assessors) == 6
    box.add.click()
    assert app.study.assessors == ("1", "2", "4", "5", "6")
    for control in (app.controls["attribute"], app.details.controls["groups"].labels):
        assert [name for name, _ in control.options][-3:] == list(EFFECTS)
    assert set(EFFECTS) < set(dict(app.columns.controls["ignore"].options))


def test_roles_are_shown_and_can_be_corrected():
    halves = {"P1": ("x", "low"), "P2": ("x", "high"), "P3": ("y", "low")}
    frame = FRAME.drop(columns="product")
    frame[["Brand", "Fat"]] = [halves[product] for product in FRAME["product"]]
    app = upload(sk.explore(), frame)
    roles = app.columns.controls
    assert app.study is None and "napping" in app.problem and "--product" not in on_screen(app)
    assert roles["assessor"].value == ("assessor",)
    roles["product"].value = ["Brand", "Fat"]
    assert app.study.products == ("x / high", "x / low", "y / low") and not app.problem
    roles["replicate"].value = ["(none)"]
    assert dict(app.study.columns)["replicate"] == "set aside: as asked"


def test_the_long_layout_offers_its_attributes_and_codes_can_be_declared():
    keys = ["assessor", "product", "replicate"]
    long = FRAME.melt(keys, var_name="Attribute", value_name="Score")
    long.loc[0, "Score"] = 99
    app = sk.explore(long)
    app.columns.controls["missing"].value = "99, -1"
    app.columns.controls["attributes"].value = ["Sweet"]
    assert app.columns.controls["attributes"].value == ("Sweet",)
    assert app.study.attributes == ("Sweet",) and np.isnan(app.study.values).sum() == 1


def test_labels_and_names_stay_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = FRAME.rename(columns={"Sweet": MARKUP}).replace({"P1": MARKUP, "2": MARKUP})
    app = upload(sk.explore(), frame, "..\\up/<img src=y>.csv")
    assert MARKUP in pick(app, assessor=MARKUP)
    assert "<img" not in on_screen(app) and "&lt;img src=y&gt;" in on_screen(app)
    assert not list(tmp_path.iterdir())


def test_the_name_of_an_upload_is_never_opened(tmp_path):
    FRAME.to_csv(tmp_path / "real.csv", index=False)
    assert "empty" in upload(sk.explore(), "", str(tmp_path / "real.csv")).problem


def test_the_report_link(tmp_path, monkeypatch, asked):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    app = upload(sk.explore(), NAMED, '../a "b".csv')
    form = app.report
    assert download(app, form.button) == ("a-b-report.pdf", b"report")
    assert asked["subtitle"] == 'a "b"' and not asked.get("name_assessors")
    assert "key to the codes" in str(form.key.children) and "Taster" not in on_screen(form)

    form.controls["audience"].value = "client"
    assert "download=" not in form.result.value and "make the file again" in form.result.value
    assert download(app, form.button)[0] == "report.pdf"
    assert "subtitle" not in asked and not form.key.children
    form.controls["title"].value = "fail"
    form.button.click()
    assert "No &lt;room&gt;." in form.result.value and not form.button.disabled
    assert not list(tmp_path.iterdir())


def test_another_file_gets_a_fresh_form():
    app = upload(sk.explore(), FRAME)
    pick(app, method="raw", assessor="2", attribute="Sour")
    app.report.controls["title"].value, app.report.controls["name_assessors"].value = "Old", True
    app.details.controls["control"].value = "P1"
    upload(app, FRAME, "other.csv")
    assert [control.index for control in app.controls.values()] == [0] * 4
    assert not app.report.controls["title"].value and app.study.control is None
    assert not app.report.controls["name_assessors"].value


@pytest.mark.parametrize("kind", ["profile", "paired"])
def test_what_is_saved_names_nobody_on_any_tab(kind):
    frame = NAMED.copy()
    if kind == "paired":
        frame[list(EFFECTS)] = (frame[list(EFFECTS)] > 5).astype(int)
    frame.loc[frame["assessor"] == "Tastera", list(EFFECTS)] = frame.loc[0, list(EFFECTS)].values
    app = sk.explore(sk.read(frame, kind=kind).without(assessors="Tasterb", reason="Tasterb left"))
    assert "Tastera" in on_screen(app)
    for _, view in app.controls["view"].options:
        for assessor in ("", "Tastera"):
            pick(app, view=view, assessor=assessor)
            assert "Taster" not in saved(app) and "Sweet" in saved(app)
    for tab in (1, 2, 3, 4):
        app._results.selected_index = tab
        assert "Taster" not in saved(app)
    code = app.study.assessor_codes()["Tastera"]
    assert "Tastera" in app.reading and code in saved(app)


def test_no_widget_keeps_the_key():
    app = upload(sk.explore(), NAMED)
    app._results.selected_index = 2
    assert not any(code in on_screen(app) for code in app.study.key())
    assert description_of(app).code_key
    app.report.taken.click()  # as the page does when the link is clicked
    assert "base64" not in app.report.result.value


def test_anything_else_is_refused():
    with pytest.raises(sk.DataError, match="not list"):
        sk.explore([1, 2])
