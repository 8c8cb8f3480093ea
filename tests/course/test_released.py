"""Lessons that learners saved from version 0.1.0 keep running and checking.

Today's lessons hold most of their cells unchanged. Here is the rest: every call that they make,
every answer that they print, and the one lesson that has been rewritten.
"""

import inspect
from operator import attrgetter
from pathlib import Path

import nbformat
import pytest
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
}


@pytest.mark.parametrize("lesson", ANSWERS)
def test_an_exercise_keeps_its_number_and_its_answer(lesson):
    for number, answer in enumerate(ANSWERS[lesson], start=1):
        assert sk.course.check(f"{lesson}.{number}", answer), number


def test_every_call_still_fits_its_function():
    for call in (RELEASED / "calls.txt").read_text("utf-8").splitlines():
        name, arguments = call.removeprefix("sk.").split("(")
        signature = inspect.signature(attrgetter(name)(sk))
        eval(f"bind({arguments}", {"bind": signature.bind, "_": None})  # raises if it does not


@pytest.mark.xdist_group("lessons")
def test_lesson_09_runs_once_the_course_command_has_upgraded_its_one_line(run, tmp_path):
    sources = (RELEASED / "lesson_09.txt").read_text("utf-8").split("\n# %%\n")
    cells = [*map(new_code_cell, sources), new_code_cell("mine = 'Käse'")]
    # A copy with solutions also had hidden cells that asserted the results of its day.
    claims = new_code_cell("assert False", metadata={"tags": ["claims", "remove-cell"]})
    path = tmp_path / "09_your_own_data.ipynb"
    nbformat.write(new_notebook(cells=[claims, *cells]), path)

    said = str(sk.course.write(tmp_path))
    assert f"with your work kept: {path.name}" in said and "as you left them" not in said
    after = nbformat.read(path, 4).cells
    assert sum(old != new for old, new in zip(cells, after, strict=True)) == 1
    assert sk.course.write(tmp_path).upgraded == ()
    assert run(after).count("Correct.") == 4
