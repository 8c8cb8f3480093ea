"""The command as a user meets it, from a data file to finished pages."""

import os
import re
import shutil
import signal
import subprocess
import sys
from base64 import b64decode
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader
from python_calamine import CalamineWorkbook
from typer.testing import CliRunner

import sensorykit as sk
from sensorykit.cli import app
from sensorykit.study.codes import lab_key

LABELS = ["<b>A&B</b>", "=SUM(1+1)", "#lorem(9)", "$x_1^$", "_Næs δ"]
PEOPLE = [f"Taster {colour}" for colour in ("Red", "Blue", "Green", "Grey", "Pink", "Gold", "Teal")]
QUICK = ("--permutations", "99")


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def report(*arguments):
    result = run("report", *arguments)
    assert result.exit_code == 0, result.output
    return result.stdout


def pdf_pages(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def sheets(path):
    with CalamineWorkbook.from_path(path) as book:
        return {
            name: pd.DataFrame(book.get_sheet_by_name(name, load_merged_cells=False).to_python())
            for name in book.sheet_names
        }


def with_names(study, path):
    frame = study.to_frame()
    frame["assessor"] = [PEOPLE[int(label) - 1] for label in frame["assessor"]]
    frame.to_csv(path, index=False)
    return frame


def test_a_profile_report_keeps_labels_and_hides_people(tmp_path):
    data = tmp_path / "it's {here}" / "panel');x=('.csv"
    data.parent.mkdir()
    frame = with_names(sk.simulate.profile(7, LABELS, attributes=LABELS[:3], effects=2), data)
    frame.loc[frame["assessor"] == "Taster Red", LABELS[0]] = 5  # a note will be about them
    frame.to_csv(data, index=False)
    pdf, book, slides = tmp_path / "out.pdf", tmp_path / "out.xlsx", tmp_path / "slides"
    said = report(
        *(data, "-o", pdf, "--tables", book, "--figures", slides, *QUICK, "--seed", "7"),
        *("--title", "#Trial *one*", "--author", "The panel", "--paper", "letter"),
    )

    pages = pdf_pages(pdf)
    assert pages[0].startswith("#Trial *one*") and "The panel" in pages[0]
    assert "Figure 1" in pages[0] and "Contents" in " ".join(pages)
    assert PdfReader(pdf).pages[0].mediabox.width == 612
    assert all(label in pages[0] for label in LABELS)
    assert "99 permutations, with seed 7" in " ".join(pages)

    found = sheets(book)
    cells = [cell for sheet in found.values() for cell in sheet.to_numpy().flat]
    assert set(LABELS) <= set(cells)
    mean = frame.loc[frame["product"] == LABELS[1], LABELS[2]].mean()
    assert any(isinstance(cell, float) and abs(cell - mean) < 1e-12 for cell in cells)
    assert {"Verdicts", "Means", "Pairwise"} <= set(found)

    drawings = [path.read_text(encoding="utf-8") for path in slides.glob("*.svg")]
    assert len(drawings) == len(set(re.findall(r"Figure \d+\.", " ".join(pages))))
    everything = " ".join([*pages, *map(str, cells), *drawings])
    assert "Taster" not in everything and tmp_path.name not in everything
    assert sorted(re.findall(r"[A-Z]-[A-Z]{3} +(Taster \w+)", said)) == sorted(PEOPLE)


def test_a_paired_page_loads_nothing_and_names_assessors_on_request(tmp_path):
    data, page = tmp_path / "creams.csv", tmp_path / "out.html"
    with_names(sk.simulate.paired(7, LABELS, 6, attributes=LABELS[:2], sd_assessor=1.5), data)
    wish = ("--wish", "=SUM(1+1)=similar:0,5")
    said = report(data, "-o", page, "--kind", "paired", "--name-assessors", *wish, *QUICK)
    source = page.read_text(encoding="utf-8")
    soup = BeautifulSoup(source, "html5lib")
    assert all(label in soup.get_text() for label in [*LABELS, "Wished for"])
    drawings = b"".join(b64decode(image["src"].split(",")[1]) for image in soup.select("img"))
    assert all(person.encode() in drawings for person in PEOPLE)
    assert not soup.select("script, iframe, link:not([href^='data:'])")
    assert all(image["src"].startswith("data:") for image in soup.select("[src]"))
    assert tmp_path.name not in source and "Taster" not in said


def test_a_report_can_be_edited_as_a_notebook_and_printed_again(tmp_path):
    data, notebook = tmp_path / "two.xlsx", tmp_path / "reports" / "report.ipynb"
    notebook.parent.mkdir()
    with_names(sk.simulate.profile(7, 2, 1, effects=[0, 6]), data).to_excel(data, index=False)
    said = report(data, "-o", notebook, "--title", "Two products", "--paper", "letter", *QUICK)
    edited = nbformat.read(notebook, as_version=4)
    assert not any(text in str(edited) for text in ("Taster", tmp_path.name, lab_key()))
    edited.cells.append(nbformat.v4.new_markdown_cell("We recommend P2."))
    nbformat.write(edited, notebook)
    assert "left as it is" in run("report", data, "-o", notebook).output
    before = data.read_bytes()
    assert (
        "left as it is"
        in run("report", notebook, "-o", notebook.with_suffix(".html"), "--tables", data).output
    )
    assert data.read_bytes() == before

    again = report(notebook, "-o", tmp_path / "again.pdf")
    assert re.findall(r".*Taster.*", again) == re.findall(r".*Taster.*", said) != []
    pages = pdf_pages(tmp_path / "again.pdf")
    assert pages[0].startswith("Two products") and "P2" in pages[0]
    assert PdfReader(tmp_path / "again.pdf").pages[0].mediabox.width == 612
    assert "We recommend P2." in pages[-1] and "Taster" not in " ".join(pages)


@pytest.mark.parametrize("kind", ["profile", "paired"])
def test_a_report_notebook_of_the_first_release_still_prints(kind, tmp_path):
    shutil.copytree(Path(__file__).with_name("stored"), tmp_path, dirs_exist_ok=True)
    said = report(tmp_path / f"{kind}_report.ipynb", "-o", tmp_path / "out.html")
    page = BeautifulSoup((tmp_path / "out.html").read_text("utf-8"), "html.parser").get_text()
    assert "Summary" in page and "Appendix B" in page
    assert "Taster" in said and "Taster" not in page
    assert "for-panel" in run("report", tmp_path / f"{kind}_report.ipynb", "--for", "client").output


def test_from_a_draft_to_the_clients_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    effects = {"Sweet": [0, 3, 6], "Sour": [0, 0, 0], "Salt": [0, 0, 0]}
    with_names(sk.simulate.profile(7, 3, attributes=list(effects), effects=effects), "scores.csv")
    assert run("check", "scores.csv", "--save", "study.toml").exit_code == 0
    text = Path("study.toml").read_text("utf-8")
    for example, edited in {
        '# assessors = {"Taster Blue" = "the reason"}': 'assessors = {"Taster Red" = "had a cold"}',
        '# attributes = {Sweet = "the reason"}': 'attributes = {Salt = "not trained"}',
        '# P3 = "P3"': 'P3 = "Ripe"',
        '# title = "Spring trial"': 'title = "Spring trial"\nconclusions = "Keep *Ripe*."',
    }.items():
        assert example in text
        text = text.replace(example, edited)
    Path("study.toml").write_text(text, "utf-8")
    assert "left as it is" in run("check", "scores.csv", "--save", "study.toml").output

    said = report("study.toml", "--for", "client", "--tables", "study.xlsx", *QUICK)
    assert said.startswith("Descriptive analysis: 6 assessors (assessor), 3 products (product)")
    pages = pdf_pages("study.pdf")
    assert pages[0].startswith("Spring trial") and "Keep *Ripe*." in pages[0] and "Ripe" in pages[0]
    cells = [str(cell) for sheet in sheets("study.xlsx").values() for cell in sheet.to_numpy().flat]
    everything = " ".join(pages + cells)
    assert "not trained" in everything and "leaves out 1 assessor" in everything
    codes = sk.read("study.toml").key()
    assert len(codes) == 7 and "under these codes" not in said
    private = [*codes, "had a cold", "P3", "--", lab_key()]
    assert [text for text in private if text in everything] == []


def test_a_difference_test_from_two_numbers():
    # 14 of 49 is below the third that guessing gives.
    assert "No difference" in run("difference", 14, 49, "--kind", "triangle").output
    assert "right first" in run("difference", 49, 14, "--kind", "triangle").output


def test_the_real_cheese_report(public, reference, tmp_path):
    report(public / "cheese.csv", "-o", tmp_path / "cheese.pdf", "--permutations", "1999")
    pages = pdf_pages(tmp_path / "cheese.pdf")
    assert len(pages) <= 20
    assert "The products differ on all 13 attributes" in pages[0] and "Figure 1" in pages[0]
    for row in reference("cheese_f").itertuples():
        assert re.search(rf"{row.attribute} Yes [^Y]* {row.mam_ca:.2f} ", " ".join(pages))


GOOD = "assessor,product,Sweet\n" + "".join(f"{a},{p},{a + ord(p)}\n" for a in (1, 2) for p in "AB")
MISTAKES = {
    "no file": (None, [], "scores.csv"),
    "no product column": ("assessor,Sweet\n1,3.5\n2,4.5\n", [], "product"),
    "text in a score": (GOOD + "3,A,4.5.1\n3,B,4\n", [], "4.5.1"),
    "unknown column": (GOOD, ["--assessor", "Judge"], "Judge"),
    "alpha in per cent": (GOOD, ["--alpha", "5"], "0.05 for 5%"),
    "too few permutations": (GOOD, ["--permutations", "5"], "at least 20"),
    "wish for a profile": (GOOD, ["--wish", "Sweet=more"], "control"),
    "half a wish": (GOOD, ["--wish", "more"], "attribute=wish"),
    "no logo": (GOOD, ["--logo", "logo.png"], "logo.png"),
    "unknown format": (GOOD, ["-o", "out.odt"], ".pptx or .ipynb"),
    "no folder": (GOOD, ["-o", "nowhere/out.pdf"], "no folder"),
}


@pytest.mark.parametrize(("text", "options", "cause"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_gives_one_message_and_keeps_the_old_report(
    text, options, cause, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    if text:
        (tmp_path / "scores.csv").write_text(text, encoding="utf-8")
    (tmp_path / "scores.pdf").write_bytes(b"old")
    before = set(tmp_path.iterdir())
    result = run("report", "scores.csv", *options)
    assert result.exit_code == 1 and result.output.count("Error:") == 1 and cause in result.output
    assert (tmp_path / "scores.pdf").read_bytes() == b"old" and set(tmp_path.iterdir()) == before


def test_an_input_is_never_overwritten(tmp_path):
    data = tmp_path / "scores.xlsx"
    sk.simulate.profile().to_frame().to_excel(data, index=False)
    before = data.read_bytes()
    result = run("report", data, "-o", tmp_path / "out.pdf", "--tables", data)
    assert "is an input" in result.output and data.read_bytes() == before


def test_a_failing_cell_keeps_the_old_report(tmp_path):
    notebook, pdf = tmp_path / "notes.ipynb", tmp_path / "notes.pdf"
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1 / 0")]), notebook)
    pdf.write_bytes(b"old")
    result = run("report", notebook, "-o", pdf)
    assert result.exit_code == 1 and "ZeroDivisionError" in result.output
    assert "Traceback" not in result.output and pdf.read_bytes() == b"old"


def test_check_takes_the_reading_options(tmp_path):
    data = tmp_path / "scores.csv"
    rows = [
        f"{who},{base},{salt},{n}\n"
        for n, who in ((3, "x"), (99, "y"), (4, "z"))
        for base in "AB"
        for salt in "ab"
    ]
    data.write_text("Who,Base,Dose,Sweet\n" + "".join(rows), encoding="utf-8")
    options = ["--assessor", "Who", "--product", "Base", "--product", "Dose", "--missing", "99"]
    wanted = sk.read(data, assessor="Who", product=["Base", "Dose"], missing=["99"])
    assert len(wanted.products) == 4 and run("check", data, *options).output == f"{wanted}\n"


def test_help_loads_no_numerical_library():
    code = "import sys, sensorykit.cli; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_stops_the_permutations():
    code = (
        "import signal, sensorykit as sk\n"
        "from sensorykit.common import parallel\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "parallel.progress = lambda chunks, *_: (print(flush=True) or c for c in chunks)\n"
        "sk.profile.permutation_test(sk.simulate.profile(40, 30), n_resamples=5_000_000, n_jobs=2)"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as job:
        job.stdout.readline()
        job.send_signal(signal.SIGINT)
        chunks_done, error = job.communicate()
    assert "KeyboardInterrupt" in error and len(chunks_done) < 100  # of some 12,000
