"""Lessons that learners saved from versions 0.1.0 and 0.2.0 keep running and checking.

Here are every call that they make, every answer that they print, and the two notebooks that need
an upgrade.
"""

import inspect
from operator import attrgetter
from pathlib import Path

import nbformat
import pytest
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_notebook

import sensorykit as sk

RELEASED = Path(__file__).with_name("released")
ANSWERS = {
    "00": ["b", 4.48, "3"],
    "01": ["c", 0.85, ["C", "D", "E"], 0.115],
    "02": [0.86, -1.19, "b", 0.71],
    "03": ["b", 1.40, ["B", "D", "E", "G"], 0.22],
    "04": ["a", 1.26, 1.37, 1.32],
    "05": ["c", 16.3, "4", ["G"]],
    "06": ["b", 8.61, "7", 0.12],
    "07": ["c", 4.07, ["Odour intensity", "Salty", "Metallic"], "b"],
    "08": [0.02, "c", 0.5, 0.125],
    "09": ["b", 0.54, 2.48, "c"],
    "10": ["a", 0.17, "c", 50],
    "11": ["b", 0.58],
    "12": ["a", 0.68, ["22", "23"], None, 139],
    "13": ["b", 2.1, None, "c"],
    "14": ["c", "I", ("Brazil", "Dark", "House", "Kenya", "Value"), ["T07"], -1.2],
}


@pytest.mark.parametrize("lesson", ANSWERS)
def test_an_exercise_keeps_its_number_and_its_answer(lesson):
    for number, answer in enumerate(ANSWERS[lesson], start=1):
        if answer is not None:  # a plot or a sentence, which test_checks.py tries
            assert sk.course.check(f"{lesson}.{number}", answer), number


def test_every_call_still_fits_its_function():
    for call in (RELEASED / "calls.txt").read_text("utf-8").splitlines():
        name, arguments = call.removeprefix("sk.").split("(")
        signature = inspect.signature(attrgetter(name)(sk))
        eval(f"bind({arguments}", {"bind": signature.bind, "_": None})  # raises if it does not


def released_cells(name):
    sources = (RELEASED / name).read_text("utf-8").split("\n# %%\n")
    return list(map(new_code_cell, sources))


@pytest.mark.xdist_group("lessons")
def test_lesson_09_runs_once_the_course_command_has_upgraded_its_one_line(run, tmp_path):
    cells = [*released_cells("lesson_09.txt"), new_code_cell("mine = 'Käse'")]
    path = tmp_path / "09_your_own_data.ipynb"
    nbformat.write(new_notebook(cells=cells), path)

    said = str(sk.course.write(tmp_path))
    assert f"with your work kept: {path.name}" in said and "as you left them" not in said
    after = nbformat.read(path, 4).cells
    assert sum(old != new for old, new in zip(cells, after, strict=True)) == 1
    assert sk.course.write(tmp_path).upgraded == ()
    assert run(after).count("Correct.") == 4


def test_an_upgrade_deletes_nothing_and_keeps_the_original(tmp_path):
    """A copy with solutions of 0.1.0 had hidden cells that asserted the results of its day."""
    lines = [
        "# The text above, held to the results.",
        "before = 'Käse'",
        "assert (",
        "    False",
        ")",
        "%precision 2",
        'sk.course.quoted("1", 2)',
        "after = before * 2  # my note",
    ]
    tags = {"tags": ["claims", "remove-cell"]}
    cells = [new_code_cell(source, metadata=tags) for source in ("\n".join(lines), "unfinished(")]
    path, taken = tmp_path / "02_dprime.ipynb", tmp_path / "02_dprime_before_upgrade.ipynb"
    nbformat.write(new_notebook(cells=cells), path)
    taken.write_bytes(b"mine")
    original = path.read_bytes()

    done = sk.course.write(tmp_path)
    assert done.backups == ("02_dprime_before_upgrade_2.ipynb",) and done.backups[0] in str(done)
    assert (tmp_path / done.backups[0]).read_bytes() == original and taken.read_bytes() == b"mine"
    hidden, unfinished = (cell.source for cell in nbformat.read(path, 4).cells)
    assert all(line in hidden for line in lines) and unfinished == "unfinished("
    names = {}
    exec(hidden.replace("%precision 2", ""), names)
    assert names["after"] == "KäseKäse"
    assert sk.course.write(tmp_path).backups == ()


@pytest.mark.xdist_group("lessons")
def test_a_saved_my_study_runs_and_is_upgraded_to_forget_an_earlier_study(run, tmp_path):
    path = tmp_path / "my_study.ipynb"
    nbformat.write(new_notebook(cells=released_cells("my_study.txt")), path)
    assert sk.course.write(tmp_path).upgraded == (path.name,)
    *earlier, printing = nbformat.read(path, 4).cells
    again = [new_code_cell(cell.source.replace("soups", "yoghurt")) for cell in earlier[:3]]
    again[-1].metadata["tags"] = ["raises-exception"]  # the reader's question about the 99s
    with pytest.raises(CellExecutionError, match="Expected a study"):
        run([*earlier, *again, printing], reports=True)
    assert not list(tmp_path.glob("*.pdf"))
