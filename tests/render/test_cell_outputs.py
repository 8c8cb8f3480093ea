import datetime

import ipywidgets.embed
import numpy as np
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_output

import sensorykit
from sensorykit.render.parsing import widgets


def stream(*texts, name="stdout"):
    return new_code_cell(outputs=[new_output("stream", name=name, text=text) for text in texts])


def test_a_stream_shows_what_a_terminal_would(make):
    page = make.html(stream("\x1b[1;31mred\x1b[0m plain\r\n", "10% done", "\r99%"))
    assert [*page.pre.strings] == ["red", " plain", "99%"] and page.pre.br
    assert page.pre.span.text == "red" and "bold" in page.pre.span["style"]


def test_progress_bars_and_warnings_are_left_out_of_stderr(make):
    noise = (
        "\rPermuting:  50%|█  | 1/2 [00:01<00:01, 1.0it/s]\r     \r\n"
        "/opt/lib/x.py:3: UserWarning: first line\nsecond line\n  warn(message)\n"
    )
    assert make.html(stream(noise, name="stderr")).pre is None
    assert make.html(stream(noise, "Two files were empty", name="stderr")).pre.text == (
        "Two files were empty"
    )


def test_local_paths_are_cut_to_their_last_name(make):
    paths = [
        str(make.folder / "in" / "a.csv"),
        r"C:\Users\Lab One\a.csv",
        r"C:\\Users\\Lab One\\OneDrive - Dairy, Inc\\a.csv",
        "C:/Users/Lab One/a.csv",
        "/home/lab/Secret client 2/raw data/a.csv",
        "/srv/panels/Secret client/a.csv",
        r"\\server\Secret client\a.csv",
        "//server/share/a.csv",
    ]
    kept = "and 5 mg/kg, 3 /kg/day https://example.org/home/d.csv a // b"
    page = make.html(stream("".join(f"{path} {kept}\n" for path in paths), "'/home/A B/C D'"))
    assert page.pre.text.splitlines() == [f"a.csv {kept}"] * len(paths) + ["'C D'"]


@pytest.mark.parametrize("text", ["Recipe A:/B: 3", "Ratio C:/D/E = 2", r"Mix A:\B 40%", "T:/ha"])
def test_a_label_that_looks_like_a_path_stays_whole(make, text):
    assert make.html(stream(text)).pre.text == text


@pytest.mark.parametrize("shape", [(5, 23), (100, 2)])
def test_a_table_that_pandas_cut_says_so_with_the_remedy(make, shape):
    frame = pd.DataFrame(np.ones(shape))
    with pd.option_context("display.max_columns", 20):
        forms = {"text/html": frame._repr_html_(), "text/plain": repr(frame)}
    for kind, text in forms.items():
        with pytest.warns(UserWarning, match="pandas left out"):
            assert "sk.show.table" in make.text(make.output({kind: text}))
    assert "left out" not in make.text(make.output({"text/html": frame.to_html()}))


@pytest.mark.parametrize(
    "chart",
    [
        {"text/html": "<div id='chart'></div><script>draw()</script>", "text/plain": "alt.Chart"},
        {"application/vnd.plotly.v1+json": {"data": []}},
    ],
)
def test_a_chart_drawn_by_script_is_reported_with_the_remedy(make, chart):
    with pytest.warns(UserWarning, match="interactive chart"):
        assert 'figure.show("png")' in make.text(make.output(chart))


def test_an_error_prints_its_message_and_no_traceback(make):
    error = new_output(
        "error", ename="KeyError", evalue="'/lab/my data/Salt'", traceback=["/opt/x.py"]
    )
    text = make.pdf(new_code_cell(outputs=[error], metadata={"tags": ["raises-exception"]})).text
    assert "KeyError: 'Salt'" in text and "x.py" not in text


def test_the_richest_printable_form_is_chosen(make):
    page = make.html(
        make.output({"text/markdown": "**strong**", "text/plain": "repr"}),
        make.output({"text/latex": r"So $x$ gives \[y\]", "text/plain": "repr"}),
        make.output({"text/html": "<script>draw()</script>", "image/jpeg": make.encoded("JPEG")}),
        make.output({"text/plain": "(array([0, 1]),\n [Text(0, 0, 'a'),\n  Text(1, 0, 'b')])"}),
        make.output({"text/plain": "<Axes: xlabel='x'>"}),
        make.output({"text/plain": "(array([2.]),\n <BarContainer object of 1 artists>)"}),
        make.output({"application/json": {"salt": 1}, "text/plain": "repr"}),
    )
    assert page.main.strong.text == "strong"
    assert [image["alt"] for image in page.select(".formula")] == ["x", "y"]
    assert page.select_one("figure img")["src"].startswith("data:image/jpeg")
    assert '"salt": 1' in page.main.text
    assert not any(word in page.main.text for word in ("repr", "Axes", "array"))


def test_a_damaged_figure_is_reported_and_the_rest_is_printed(make):
    with pytest.warns(UserWarning, match="damaged"):
        pdf = make.pdf(make.output({"image/png": "AAAA"}), make.output({"image/svg+xml": "<svg"}))
    assert pdf.text.count("damaged") == 2


def model(name, **state):
    return {"model_name": f"{name}Model", "state": state}


def widget_page(make, as_of, bundle):
    """A slider over a picture, in the open one of two tabs."""
    buffer = {"path": ["value"], "encoding": "base64", "data": make.encoded("JPEG")}
    models = {
        "all": model("VBox", children=["IPY_MODEL_key", "IPY_MODEL_who", "IPY_MODEL_tabs"]),
        "key": model("Password", description="Key", value="secret"),
        "who": model("Dropdown", description="Who", _options_labels=["A", "B"], index=1),
        "tabs": model(
            "Tab",
            children=["IPY_MODEL_closed", "IPY_MODEL_open"],
            selected_index=1,
            titles=["Notes", "Chart"],
        ),
        "closed": model("HTML", value="secret"),
        "open": model("VBox", children=["IPY_MODEL_n", "IPY_MODEL_image"]),
        "n": model("IntSlider", description="n", value=7),
        "image": model("Image") | {"buffers": [buffer]},
    }
    saved = {"state": models} | ({"as_of": as_of} if as_of else {})
    cell = make.output({widgets.VIEW: {"model_id": "all"}, "text/plain": "VBox(...)"} | bundle)
    page = make.html(cell, metadata={"widgets": {widgets.STATE: saved}})
    assert "secret" not in str(page) and "VBox" not in str(page)
    return " ".join(page.main.text.split()), page.figure.img["src"].partition(";")[0]


def test_a_widget_prints_what_it_shows_now(make):
    with pytest.warns(UserWarning, match="not printed: Notes"):
        text = widget_page(make, "now", {})[0]
    assert "Widget settings: Key = (not printed); Who = B; n = 7" in text
    assert "These parts of the widget are not printed: Notes." in text
    text, picture = widget_page(make, "run", {"image/png": make.encoded()})
    assert "Who" not in text and picture == "data:image/png"  # its own picture, and nothing else


def printed(make, widget):
    saved = {
        "state": ipywidgets.embed.dependency_state(widget, drop_defaults=False),
        "as_of": "now",
    }
    cell = make.output({widgets.VIEW: {"model_id": widget.model_id}})
    return make.text(cell, metadata={"widgets": {widgets.STATE: saved}})


def test_every_control_is_printed_with_its_setting(make):
    controls = [
        ipywidgets.FloatRangeSlider(value=(2.5, 7), description="Age"),
        ipywidgets.SelectionRangeSlider(options="ABCD", index=(1, 3), description="Batch"),
        ipywidgets.DatePicker(value=datetime.date(2024, 1, 9), description="From"),
        ipywidgets.Combobox(value="Brie", options=["Brie"], description="Cheese"),
        ipywidgets.SelectMultiple(options=["x"], description="Without"),
        ipywidgets.FloatsInput(value=[1.5, 2], description="Doses"),
        ipywidgets.Checkbox(value=True),
    ]
    assert (
        "Age = 2.5 to 7; Batch = B to D; From = 2024-01-09; Cheese = Brie; Without = –; "
        "Doses = 1.5, 2; Checkbox = True"
    ) in printed(make, ipywidgets.VBox(controls))


def test_a_closed_section_is_named_and_its_filter_is_printed(make):
    inside = ipywidgets.VBox([ipywidgets.IntSlider(4, description="n"), ipywidgets.HTML("Unseen")])
    box = ipywidgets.VBox([ipywidgets.Accordion([inside], titles=["Filters"]), ipywidgets.Video()])
    with pytest.warns(UserWarning, match="not printed"):
        text = printed(make, box)
    assert "n = 4" in text and "not printed: Filters and Video." in text and "Unseen" not in text


def test_a_result_that_waits_for_a_button_is_not_printed_over_newer_settings(make):
    manual = ipywidgets.interactive(lambda n: None, {"manual": True}, n=(0, 8))
    manual.out.outputs = ({"output_type": "stream", "name": "stdout", "text": "Old mean"},)
    with pytest.warns(UserWarning, match="button"):
        text = printed(make, manual)
    assert "Old mean" in text and "n = 4" not in text and "may have been changed" in text


def test_an_explorer_inside_another_widget_prints_no_assessors_name(make):
    explorer = sensorykit.explore()
    explorer.children = [ipywidgets.Dropdown(description="Assessor", options=["Annabel"])]
    box = ipywidgets.VBox([explorer])
    saved = {"state": ipywidgets.embed.dependency_state(box, drop_defaults=False), "as_of": "now"}
    cell = make.output({widgets.VIEW: {"model_id": box.model_id}})
    with pytest.warns(UserWarning, match="show it on its own"):
        assert "Annabel" not in make.text(cell, metadata={"widgets": {widgets.STATE: saved}})


def test_a_widget_that_may_have_moved_on_says_so(make):
    with pytest.warns(UserWarning, match="sensorykit report"):
        assert "as last saved" in widget_page(make, None, {})[0]
        assert "as first drawn" in widget_page(make, None, {"image/png": make.encoded()})[0]
        assert "was not saved" in make.text(make.output({widgets.VIEW: {"model_id": "lost"}}))


@pytest.mark.filterwarnings("error::UserWarning")
def test_a_widget_with_an_empty_form_for_print_prints_nothing(make):
    cell = make.output({widgets.VIEW: {"model_id": "x"}, "text/html": "<div></div>"})
    assert make.text(cell, date="") == "Notebook"
