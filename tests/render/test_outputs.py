import pytest
from nbformat.v4 import new_code_cell, new_output

from sensorykit.render.outputs import WIDGET_STATE, WIDGET_VIEW


def stream(*texts, name="stdout"):
    return new_code_cell(outputs=[new_output("stream", name=name, text=text) for text in texts])


def test_a_stream_shows_what_a_terminal_would(make):
    page = make.html(stream("\x1b[1;31mred\x1b[0m plain\r\n", "10% done", "\r99%\nab\bc"))
    assert page.pre.text == "red plain\n99% done\nac"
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
    paths = f"{make.folder / 'in' / 'a.csv'} C:\\Users\\Lab One\\b.csv /home/lab/c.csv"
    kept = "mg/kg/day https://example.org/home/d"
    assert make.html(stream(f"{paths} {kept}")).pre.text == f"a.csv b.csv c.csv {kept}"


def test_an_error_prints_its_message_and_no_traceback(make):
    error = new_output(
        "error", ename="KeyError", evalue="'/lab/my data/Salt'", traceback=["/opt/x.py"]
    )
    text = make.pdf(new_code_cell(outputs=[error])).text
    assert "KeyError: 'Salt'" in text and "x.py" not in text


def test_the_richest_printable_form_is_chosen(make):
    page = make.html(
        make.output({"text/markdown": "**strong**", "text/plain": "repr"}),
        make.output({"text/latex": r"So $x$ gives \[y\]", "text/plain": "repr"}),
        make.output({"text/html": "<script>draw()</script>", "image/jpeg": make.encoded("JPEG")}),
        make.output({"text/html": "<div></div><script>draw()</script>", "text/plain": "repr"}),
        make.output({"text/plain": "<Axes: xlabel='x'>"}),
        make.output({"text/plain": "(array([2.]),\n <BarContainer object of 1 artists>)"}),
        make.output({"application/json": {"salt": 1}, "text/plain": "repr"}),
    )
    assert page.main.strong.text == "strong" and "Interactive output" in page.main.text
    assert [image["alt"] for image in page.select(".formula")] == ["x", "y"]
    assert page.select_one("figure img")["src"].startswith("data:image/jpeg")
    assert '"salt": 1' in page.main.text
    assert not any(word in page.main.text for word in ("repr", "Axes", "array"))


def test_a_damaged_figure_is_reported_and_the_rest_is_printed(make):
    with pytest.warns(UserWarning, match="damaged"):
        pdf = make.pdf(make.output({"image/png": "AAAA"}), make.output({"image/svg+xml": "<svg"}))
    assert pdf.text.count("damaged") == 2


def test_a_widget_prints_its_picture_or_its_state_or_a_notice(make):
    buffer = {"path": ["value"], "encoding": "base64", "data": make.encoded()}
    state = {
        "box": {"model_name": "VBoxModel", "state": {"children": ["IPY_MODEL_a", "IPY_MODEL_b"]}},
        "a": {"model_name": "ImageModel", "state": {}, "buffers": [buffer]},
        "b": {"model_name": "PasswordModel", "state": {"description": "Key", "value": "secret"}},
    }
    page = make.html(
        make.output({WIDGET_VIEW: {"model_id": "ours"}, "image/png": make.encoded()}),
        make.output({WIDGET_VIEW: {"model_id": "box"}}),
        make.output({WIDGET_VIEW: {"model_id": "lost"}, "text/plain": "VBox(children=...)"}),
        metadata={"widgets": {WIDGET_STATE: {"state": state}}},
    )
    assert len(page("figure")) == 2 and page.main.text.count("Interactive widget") == 1
    assert "VBox" not in str(page) and "secret" not in str(page)
