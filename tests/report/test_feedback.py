"""A private sheet is about its own assessor, and nobody else."""

import nbformat
import pytest
from pypdf import PdfReader

import sensorykit as sk
from sensorykit import report, show
from sensorykit.common.folders import TEMPLATES
from sensorykit.report.feedback import write_feedback

NAMES = ("../Rebel", "Steady", "steady", "Calm #1")
SCORES = sk.simulate.profile(
    4, 8, attributes=3, effects=2, scaling=[-1, 1.5, 1.5, 1.5], error=0.3
).to_frame()
STUDY = sk.read(SCORES.replace({"assessor": dict(zip("1234", NAMES, strict=True))}))


def test_each_sheet_names_its_own_assessor_alone_even_from_a_careless_template(tmp_path):
    notebook = nbformat.read(TEMPLATES / "feedback.ipynb", 4)
    notebook.cells.append(nbformat.v4.new_code_cell("show.text('Panel:', *study.assessors)"))
    nbformat.write(notebook, tmp_path / "mine.ipynb")
    folder = tmp_path / "sheets"
    folder.mkdir()
    (old := folder / "feedback-Excluded.pdf").write_bytes(b"an earlier sheet")
    with pytest.warns(UserWarning, match="not in this study: feedback-Excluded.pdf"):
        files = write_feedback(STUDY, folder, template=tmp_path / "mine.ipynb", permutations=99)
    assert sorted([*files, old]) == sorted(folder.iterdir())
    assert len({file.name.casefold() for file in files}) == 4
    for name, file in zip(STUDY.assessors, files, strict=True):
        pages = PdfReader(file).pages
        text = " ".join(" ".join(page.extract_text() for page in pages).split())
        assert len(pages) <= 2 and "Panel:" in text
        assert [other for other in NAMES if other in text] == [name]
        assert ("differently from the panel" in text) == (name == "../Rebel")
    files[0].write_bytes(b"a sheet with notes on it")
    with pytest.raises(sk.DataError, match="replace"):
        write_feedback(STUDY, folder)


def test_at_most_three_things_are_to_be_practised_and_the_gravest_comes_first():
    names = ["Turned", "Noisy", "Flat", "Narrow"]
    slopes = dict(zip(names, ([first, *[1] * 9] for first in (-1, 1, 0, 0.15)), strict=True))
    errors = dict(zip(names, ([first, *[0.2] * 9] for first in (0.2, 2, 0, 0.2)), strict=True))
    study = sk.simulate.profile(10, 10, attributes=names, effects=2, scaling=slopes, error=errors)
    settings = report.Settings(permutations=99)
    study = report.profile.prepared(study, settings)
    assert sk.profile.feedback(study).xs("1", level="assessor").any().sum() >= 4
    advice = [show.plain(item) for item in report.profile.to_practise(study, "1", settings)]
    assert len(advice) == 3 and "For Turned you put the products in the opposite order" in advice[0]


@pytest.mark.parametrize(
    ("study", "message"),
    [
        (sk.simulate.paired(), "trained panel"),
        (sk.simulate.consumer(10), "trained panel"),
        (sk.simulate.profile(2), "3 assessors"),
    ],
)
def test_a_study_that_cannot_have_sheets_is_refused_and_nothing_is_written(
    tmp_path, study, message
):
    with pytest.raises(sk.DataError, match=message):
        write_feedback(study, tmp_path / "sheets")
    assert not list(tmp_path.iterdir())
