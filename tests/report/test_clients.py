"""A client's copy holds only what is allowed."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import sensorykit as sk
from sensorykit import render
from sensorykit.report import clients, notebooks
from sensorykit.report.key import show_key
from sensorykit.report.names import Names

PEOPLE = ["Anna Berg", "Zoë", "will.li@lab.example", "Jan van Dijk", "王小明", "민준", "MarieCurie"]
PEOPLE += ["12", "B", "李", "Rose", "Judge 1", "Judge 2", "Judge 3", "J14"]
NAMES = Names(PEOPLE, ["Rose water", "Sweet"])


@pytest.mark.parametrize(
    "text",
    [
        "Anna was absent.",
        "We left out BERG.",
        "anna's scores were odd.",
        "Annas Werte fehlen.",
        "Les notes d’Anna manquent.",
        "Zoe had a cold.",
        "Zoe\u0308 had a cold.",
        "Will disagreed.",
        "Ask Li.",
        "Mr Dijk left.",
        "王小明的分数很低。",
        "小明缺席。",
        "因为Anna缺席",
        "민준은 결석했다",
        "Marie Curie agreed.",
        "Rose liked Rose water.",
        "Judge 2 differs.",
        "J14 differs.",
    ],
)
def test_a_name_is_found_however_it_is_written(text):
    with pytest.raises(sk.DataError, match="names no assessor"):
        NAMES.refuse_in(["Launch it.", text], "the conclusions")


@pytest.mark.parametrize(
    "text",
    [
        "We will launch B in 12 weeks.",
        "The banana note is like an iceberg.",
        "Rose water is too Sweet.",
        "One judge left the lab, for example.",
        "李子味更浓。",
        "It goes by van.",
    ],
)
def test_a_number_a_letter_a_product_or_part_of_a_word_is_no_name(text):
    assert NAMES.first_in(text) is None


def test_a_conclusion_may_not_name_somebody_who_was_excluded(tmp_path):
    frame = sk.simulate.profile(4, 3, attributes=1).to_frame()
    frame["assessor"] = frame["assessor"].map(dict(zip("1234", PEOPLE, strict=False)))
    study = sk.read(frame).without(assessors="Zoë", reason="had a cold")
    with pytest.raises(sk.DataError, match="'Zoë' in the conclusions"):
        sk.report.write(study, tmp_path / "a.pdf", audience="client", conclusions="Zoë's fault.")
    assert not list(tmp_path.iterdir())
    assert "cold" not in " ".join(clients.allowed_study(study).notes)


def test_a_clients_notebook_holds_what_the_clients_pages_print(tmp_path):
    def cell(source, *tags, **streams):
        outputs = [new_output("stream", name=name, text=text) for name, text in streams.items()]
        return new_code_cell(source, outputs=outputs, metadata={"tags": tags, "by": "SECRET"})

    warning = "/home/SECRET/plots.py:3: UserWarning: Glyph missing\n  draw()\n"
    cells = [
        cell("sk.read('SECRET/a.csv', ignore='SECRET')", "data", "remove-cell", stdout="SECRET"),
        cell("print()  # SECRET", "SECRET", stdout="for all /home/SECRET/a.csv", stderr=warning),
        cell("SECRET", "for-panel", stdout="SECRET"),
        cell("SECRET", "remove-output", stdout="SECRET"),
        new_markdown_cell("SECRET", metadata={"tags": ["for-panel"]}),
        new_markdown_cell("SECRET", metadata={"tags": ["for-statistician"]}),
        new_markdown_cell("Our advice<!-- SECRET -->"),
    ]
    metadata = {"widgets": {"key": "SECRET"}, "sensorykit": {"data_name": "SECRET"}}
    notebook = new_notebook(cells=cells, metadata=metadata)
    render.Layout(audience="client", title="Spring trial").save_in(notebook)
    saved = notebooks.as_file(clients.allowed_notebook(notebook, tmp_path)).decode()
    assert "SECRET" not in saved
    assert all(text in saved for text in ("for all", "Our advice", "Spring trial"))


def test_the_key_is_in_no_widgets_state_and_goes_to_a_file_on_request(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    box = show_key({"K-QTB": "Xanthe"})
    assert not list(tmp_path.iterdir())
    box.children[0].click()
    assert "Xanthe" not in repr(box) + str(box.get_manager_state())
    assert (tmp_path / "assessor-key.txt").read_text("utf-8").split() == ["K-QTB", "Xanthe"]


def test_a_name_beside_an_assessors_number_is_a_name():
    frame = sk.simulate.profile(4, 3, attributes=1).to_frame()
    frame["Name"] = frame["assessor"].map(dict(zip("1234", PEOPLE, strict=False)))
    names = Names.of(sk.read(frame, assessor="assessor", ignore="Name"))
    assert names.first_in("Assessor 1 and Berg left.") == "Berg"
