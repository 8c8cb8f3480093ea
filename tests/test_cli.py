"""The command as a user meets it, from a data file to finished pages."""

import os
import re
import shutil
import signal
import subprocess
import sys
from base64 import b64decode
from contextlib import suppress
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell
from pypdf import PdfReader
from python_calamine import CalamineWorkbook
from typer.testing import CliRunner

import sensorykit as sk
from sensorykit.cli import app
from sensorykit.report import outputs
from sensorykit.report.notebooks import tagged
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
    assert "#Trial *one*" in pages[0] and "The panel" in pages[0]
    assert "Figure 1" in pages[0] and "Contents" in " ".join(pages)
    assert PdfReader(pdf).pages[0].mediabox.width == 612
    assert all(label in pages[0] for label in LABELS)
    assert "99 permutations, with seed 7" in " ".join(pages)

    found = sheets(book)
    cells = [cell for sheet in found.values() for cell in sheet.to_numpy().flat]
    assert set(LABELS) <= set(cells)
    mean = frame.loc[frame["product"] == LABELS[1], LABELS[2]].mean()
    assert any(isinstance(cell, float) and abs(cell - mean) < 1e-12 for cell in cells)
    assert {"Verdicts", "Means", "Pairs of products"} <= set(found)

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
    assert all(label in soup.get_text() for label in [*LABELS, "standard"])
    drawings = b"".join(map(b64decode, re.findall(r"svg\+xml;base64,([\w+/=]+)", source)))
    assert all(person.encode() in drawings for person in PEOPLE)
    assert not soup.select("script, iframe, link:not([href^='data:'])")
    assert all(image["src"].startswith("data:") for image in soup.select("[src]"))
    assert tmp_path.name not in source and "Taster" not in said


def page_text(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser").get_text()


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """A folder with a paired study and its report as a notebook, and what the command said."""
    folder = tmp_path_factory.mktemp("Acme")
    data, notebook = folder / "secret.xlsx", folder / "reports" / "report.ipynb"
    notebook.parent.mkdir()
    with_names(sk.simulate.paired(7, 2, 2, attributes=["Silky"]), data).to_excel(data, index=False)
    options = ("--kind", "paired", "--title", "Two products", "--paper", "letter", *QUICK)
    return folder, report(data, "-o", notebook, *options)


def edited(written, tmp_path, *, data="", settings=("", ""), added=None):
    """A copy of that notebook, with a step more for the data, a changed setting or a last cell."""
    shutil.copytree(written[0], tmp_path, dirs_exist_ok=True)
    path = tmp_path / "reports" / "report.ipynb"
    notebook = nbformat.read(path, as_version=4)
    (cell,) = tagged(notebook, "data")
    cell.source = re.sub(r"# \.without.*", data, cell.source)
    (cell,) = tagged(notebook, "settings")
    cell.source = cell.source.replace(*settings)
    notebook.cells += [added] if added else []
    nbformat.write(notebook, path)
    return path


@pytest.mark.xdist_group("notebook")
def test_a_report_can_be_edited_as_a_notebook_and_printed_again(written, tmp_path):
    saved = (written[0] / "reports" / "report.ipynb").read_text("utf-8")
    assert not any(text in saved for text in ("Taster", written[0].name, lab_key()))
    notebook = edited(
        written,
        tmp_path,
        data=".without(assessors='Taster Red', reason='had a cold')",
        settings=("wishes={}", "wishes={'Silky': 'more'}"),
        added=new_markdown_cell("We recommend P2."),
    )
    data = tmp_path / "secret.xlsx"
    assert "left as it is" in run("report", data, "-o", notebook).output
    arguments = ("-o", notebook.with_suffix(".html"), "--tables", data, "--replace")
    assert "is an input" in run("report", notebook, *arguments).output

    again = report(notebook, "-o", tmp_path / "again.pdf", "--tables", tmp_path / "again.xlsx")
    assert re.findall(r".*Taster.*", again) == re.findall(r".*Taster.*", written[1]) != []
    pages = pdf_pages(tmp_path / "again.pdf")
    assert "Two products" in pages[0] and "secret" in pages[0]
    assert PdfReader(tmp_path / "again.pdf").pages[0].mediabox.width == 612
    assert "We recommend P2." in pages[-1]
    assert "had a cold" in " ".join(pages) and "Taster" not in " ".join(pages)
    # The notebook was written with no action standard, and so without the cell of their table.
    assert any("standard" in name.lower() for name in sheets(tmp_path / "again.xlsx"))


@pytest.mark.xdist_group("notebook")
@pytest.mark.parametrize("label", ["Taster Red", "Taster Rde"])
def test_no_run_of_the_data_cell_leaves_a_study_with_names(written, tmp_path, monkeypatch, label):
    path = edited(written, tmp_path, data=f".without(assessors={label!r})")
    (cell,) = tagged(nbformat.read(path, as_version=4), "data")
    monkeypatch.chdir(path.parent)
    variables = {"sk": sk, "report": sk.report}
    with suppress(sk.DataError):
        exec(cell.source, variables)
    studies = [value for value in variables.values() if isinstance(value, sk.Paired)]
    assert [(s.coded, len(s.assessors)) for s in studies] == [(True, 6)] * (label == "Taster Red")


LEAKS = {
    "named again": (
        {"added": new_code_cell("study = sk.read('../secret.xlsx', kind='paired')")},
        "gives `study` their names again",
    ),
    "named in a cell": (
        {
            "data": ".without(assessors='Taster Red')",
            "added": new_markdown_cell("Red’s"),
        },
        "'Red' in a cell that is not tagged for-panel",
    ),
}


@pytest.mark.xdist_group("notebook")
@pytest.mark.parametrize(("edits", "refusal"), LEAKS.values(), ids=LEAKS)
def test_an_edit_that_would_print_a_name_is_refused(written, tmp_path, edits, refusal):
    notebook = edited(written, tmp_path, **edits)
    result = run("report", notebook, "--for", "client", "-o", tmp_path / "client.html")
    assert refusal in result.output and not (tmp_path / "client.html").exists()


@pytest.mark.xdist_group("notebook")
def test_a_clients_notebook_in_a_labs_own_language(written, tmp_path, monkeypatch):
    catalogue = tmp_path / "settings" / "languages" / "it.po"
    catalogue.parent.mkdir(parents=True)
    header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'
    catalogue.write_text(header + 'msgid "The study"\nmsgstr "Lo studio"\n', "utf-8")
    monkeypatch.setenv("SENSORYKIT_SETTINGS", str(tmp_path / "settings"))
    exclusion = ".without(assessors='Taster Red', reason='had a cold')"
    notebook, copy = edited(written, tmp_path, data=exclusion), tmp_path / "copy.ipynb"
    said = report(notebook, "--for", "client", "--language", "it", "-o", copy)
    saved = copy.read_text("utf-8")
    private = ("Taster", "secret", "cold", "sk.read", "panel leader", "statistician")
    assert [text for text in private if text in saved + said] == []
    report(copy, "-o", tmp_path / "copy.html")
    page = page_text(tmp_path / "copy.html")
    assert "Lo studio" in page and "Two products" in page and re.search(r"\d,\d\d", page)


def test_a_report_notebook_of_the_first_release_still_prints(tmp_path):
    shutil.copytree(Path(__file__).with_name("stored"), tmp_path, dirs_exist_ok=True)
    said = report(tmp_path / "paired_report.ipynb", "-o", tmp_path / "out.html")
    page = page_text(tmp_path / "out.html")
    assert "Paired comparison report" in page and "For the statistician" in page
    assert "Taster" in said and "Taster" not in page


def test_a_long_key_goes_to_a_file_away_from_the_report(tmp_path, monkeypatch):
    key = sk.simulate.discrimination(41).key()
    written = sk.report.Written((tmp_path / "out.pdf",), key)
    monkeypatch.setattr(sk.report, "write", lambda *_, **__: written)
    said = report("survey.csv")
    path = Path(re.search(r"not in the report, but in (.*)", said)[1])
    assert dict(line.split() for line in path.read_text("utf-8").splitlines()) == key
    assert len(said.splitlines()) == 2 and not list(tmp_path.iterdir())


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
    assert "Spring trial" in pages[0] and "Keep *Ripe*." in pages[0] and "Ripe" in pages[0]
    cells = [str(cell) for sheet in sheets("study.xlsx").values() for cell in sheet.to_numpy().flat]
    everything = " ".join(pages + cells)
    assert re.search(
        r"1 assessor was (excluded|left out)|(leaves out|excludes) 1 assessor", everything
    )
    codes = sk.read("study.toml").key()
    assert len(codes) == 7 and "under these codes" not in said
    private = [*codes, "had a cold", "not trained", "scores.csv", "P3", "--", lab_key()]
    assert [text for text in private if text in everything] == []


def test_a_difference_test_from_two_numbers():
    # 14 of 49 is below the third that guessing gives.
    names = ("--product", "Light", "--control", "Classic")
    said = run("difference", 14, 49, "--kind", "triangle", *names).output
    assert re.search(r"\b[Nn]ot?\b", said.splitlines()[0]) and "Light" in said and "Classic" in said
    said = run("difference", 26, 66, "--kind", "tetrad", "--wish", "similar:1").output
    assert said.startswith("Similarity was not demonstrated")
    assert "right first" in run("difference", 49, 14, "--kind", "triangle").output


def test_a_difference_test_prints_one_language_at_a_time(monkeypatch, tmp_path):
    counts = ("difference", 26, 66, "--kind", "tetrad", "--wish", "similar:1", "--language", "fr")
    assert "similitude" in run(*counts).output
    monkeypatch.setattr("sensorykit.report.write", lambda *_, **options: options["language"])
    monkeypatch.setattr("sensorykit.cli._tell", print)
    said = run(*counts, "-o", tmp_path / "tetrad.pdf").output
    assert said.startswith("Similarity was not demonstrated") and said.endswith("\nfr\n")


def test_the_real_cheese_report(public, reference, tmp_path):
    report(public / "cheese.csv", "-o", tmp_path / "cheese.pdf", "--permutations", "499")
    pages = pdf_pages(tmp_path / "cheese.pdf")
    assert len(pages) <= 20
    assert "The products differ" in pages[0] and "Figure 1" in pages[0]
    for row in reference("cheese_f").itertuples():
        assert re.search(rf"{row.attribute} Significant [^S]* {row.mam_ca:.2f} ", " ".join(pages))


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
    outputs.put({tmp_path / "scores.pdf": b"old"})
    before = set(tmp_path.iterdir())
    result = run("report", "scores.csv", *options)
    assert result.exit_code == 1 and result.output.count("Error:") == 1 and cause in result.output
    assert (tmp_path / "scores.pdf").read_bytes() == b"old" and set(tmp_path.iterdir()) == before


def test_the_users_own_file_of_the_default_name_is_kept(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ties.csv").write_text(GOOD, encoding="utf-8")
    for name in ("ties.pdf", "ties.toml"):
        Path(name).write_bytes(b"my own")
    assert "--replace" in run("report", "ties.csv").output
    assert "--replace" in run("check", "ties.csv", "--save", "ties.toml").output
    assert Path("ties.pdf").read_bytes() == Path("ties.toml").read_bytes() == b"my own"
    run("check", "ties.csv", "--save", "ties.toml", "--replace")
    assert 'file = "ties.csv"' in Path("ties.toml").read_text("utf-8")


def test_an_input_is_never_overwritten(tmp_path):
    data = tmp_path / "scores.xlsx"
    sk.simulate.profile().to_frame().to_excel(data, index=False)
    before = data.read_bytes()
    result = run("report", data, "-o", tmp_path / "out.pdf", "--tables", data)
    assert "is an input" in result.output and data.read_bytes() == before


def test_a_failing_cell_keeps_the_old_report(tmp_path):
    notebook, pdf = tmp_path / "notes.ipynb", tmp_path / "notes.pdf"
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1 / 0")]), notebook)
    outputs.put({pdf: b"old"})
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
