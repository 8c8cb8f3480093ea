import numpy as np
import pandas as pd
import pytest

from sensorykit import DataError
from sensorykit.course import check, checks, quoted
from sensorykit.course.exercise import Exercise


@pytest.mark.parametrize("name", checks.names())
def test_a_check_rejects_each_usual_mistake_with_its_own_hint(name):
    exercise = checks.find(name)
    assert check(name, exercise.right)
    assert exercise.mistakes
    for mistake, advice in exercise.mistakes:
        mark = check(name, mistake)
        assert not mark
        assert mark.advice == advice


@pytest.mark.parametrize("name", checks.names())
def test_a_check_rejects_nonsense_and_never_raises(name):
    table = pd.DataFrame({"x": [1.0, 2.0]})
    wrong = [-987.0, "zz", ["zz", "yy"], [], np.nan, True, {}, table, table["x"], table.mean]
    for given in [*wrong, np.ones((2, 2)), np.array(-987.0), [[1], [2]], 1j, 10**400, object()]:
        mark = check(name, given)
        assert mark.outcome == "wrong"
        assert mark.advice
    assert check(name, ...).outcome == "blank"


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("01.2", 0.85),  # Linander et al., Table 2
        ("01.2", np.array([0.85])),
        ("01.2", pd.Series({"B": 0.85})),
        ("02.2", -1.19),  # their Table 3, for a share of 20%
        ("01.1", " C "),
        ("01.3", ["E", "c", "D"]),
        ("01.3", "C, D, E"),
        ("01.3", pd.Index(["C", "D", "E"])),
        ("06.3", 7),  # the recipe of the simulated cheeses
        ("06.3", ["7"]),
    ],
)
def test_a_right_answer_passes_in_any_reasonable_form(name, given):
    assert check(name, given)


@pytest.mark.parametrize(
    ("given", "advice"),
    [
        (85, "percentage"),
        (-0.85, "sign"),
        ((0, 85), "decimal point"),
        ("0.85", "no quotes"),
        (0.86, "round"),
        (np.mean, "round brackets"),
        (np.nan, "no result"),
        (pd.Series([0.85, 0.2]), "one number"),
    ],
)
def test_a_beginners_slip_is_named(given, advice):
    assert advice in Exercise(0.85, "Hint.").mark(given).advice


def test_a_list_is_told_how_far_off_it_is():
    assert "lacks 2 names and has 1 " in check("01.3", ["C", "A"]).advice


def test_an_unknown_exercise_is_named():
    with pytest.raises(DataError, match=r"no exercise '01\.9'"):
        check("01.9", 1)


@pytest.mark.parametrize(
    ("text", "value"), [("0.76", 0.766), ("76%", 76), ("−2", 2), ("1", np.nan)]
)
def test_a_misquoted_number_fails(text, value):
    with pytest.raises(AssertionError, match="The text says"):
        quoted(text, value)
