"""The times in the teacher's guide and in lesson 00 are those of the lessons, and add up."""

import re
from itertools import pairwise
from pathlib import Path

import pytest

from sensorykit.course import lessons

GUIDE = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")
TIMETABLES = dict(re.findall(r"^### (.*days?\b.*)\n((?s:.*?))(?=^##)", GUIDE, re.M))
LESSON = r"\d\db?"
NEEDS = dict(re.findall(rf"^\| ({LESSON}) [^|]+\| \d+ \| \d+ \|([^|]*)\|", GUIDE, re.M))


def text_of(path):
    return "\n".join("".join(cell["source"]) for cell in lessons.load(path)["cells"])


def minutes(path):
    """For the lesson, and for its exercises."""
    stated = re.search(r"\*\*Time:\*\* (\d+) minutes(?:, and (\d+))?", text_of(path))
    return int(stated[1]), int(stated[2] or 0)


MINUTES = {lessons.number_of(path): minutes(path) for path in lessons.lessons()}


def test_the_guide_gives_each_lesson_the_time_that_it_states():
    rows = re.findall(rf"^\| ({LESSON}) [^|]+\| (\d+) \| (\d+) \|", GUIDE, re.M)
    assert {number: (int(taught), int(practised)) for number, taught, practised in rows} == MINUTES


@pytest.mark.parametrize("name", TIMETABLES)
def test_a_timetable_adds_up_and_gives_every_lesson_its_time(name):
    rows = re.findall(r"^\| (\d+):(\d\d) \| (\d*) ?\| (.+) \|$", TIMETABLES[name], re.M)
    slots = [(60 * int(hour) + int(minute), length, what) for hour, minute, length, what in rows]
    taught = set()
    for (start, length, what), (next_start, _, _) in pairwise(slots):
        if what == "End":
            continue
        assert start + int(length) == next_start, what
        if lesson := re.match(LESSON, what):
            teaching, exercises = MINUTES[lesson[0]]
            assert int(length) >= teaching + exercises * ("with exercises" in what), what
            needs = set(re.findall(LESSON, NEEDS[lesson[0]]))
            assert (needs & taught) if " or " in NEEDS[lesson[0]] else needs <= taught, what
            taught.add(lesson[0])
        if what.startswith("Quiz"):
            assert all(int(length) >= sum(minutes(quiz)) for quiz in lessons.quizzes())
    assert len(taught) >= 3 and slots[-1][2] == "End"
    latest = 13 * 60 if name.startswith("Half") else 17 * 60
    assert max(start for start, _, _ in slots) <= latest


def test_a_route_takes_the_sum_of_its_notebooks_and_ends_with_a_quiz():
    first = text_of(lessons.NOTEBOOKS / lessons.FIRST_LESSON)
    routes = re.findall(r"^\|.*\|(.*\.ipynb.*)\| (\d+) \|$", first, re.M)
    assert len(routes) == 5
    for links, total in routes:
        paths = [lessons.NOTEBOOKS / name for name in re.findall(r"\((\w+\.ipynb)\)", links)]
        assert sum(sum(minutes(path)) for path in paths) == int(total)
        assert re.search(r"^#+ Quiz", text_of(paths[-1]), re.M)
