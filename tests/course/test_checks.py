import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy.stats import f

import sensorykit as sk
from sensorykit import DataError
from sensorykit.course import check, check_design, checks, quoted


@pytest.mark.parametrize("name", checks.names())
def test_nonsense_is_refused_and_a_usual_mistake_gets_its_own_advice(name):
    exercise = checks.find(name)
    assert check(name, "-12345.678").outcome == "wrong"
    for mistake, advice in getattr(exercise, "mistakes", ()):
        assert check(name, mistake).advice == advice
        if isinstance(mistake, float) and name != "08.3":  # whose slips are all near 0.5
            assert not check(name, float(f"{mistake:.3g}"))


@pytest.mark.parametrize(
    ("name", "slip"),
    [
        ("06.4", f.sf(2, 4, 50)),
        ("06.4", f.sf(2, 4, 38)),
        ("06.4", 0.11),
        ("08.1", 4 / 199),
        ("08.1", 0.0201),
        ("08.4", 2 / 17),
        ("02.1", 0.9),
        ("05.4", "A and G"),
        ("01.3", "C and D"),
        ("09.5", "Current is thinner than Low fat by 1.45, from 0.9 to 2.0."),
    ],
)
def test_a_slip_that_lands_near_the_right_answer_is_refused(name, slip):
    assert not check(name, slip)


@pytest.mark.parametrize("scheme", ["cells", "restricted", "unrestricted"])
def test_only_the_scheme_that_was_asked_for_passes(scheme):
    salty = sk.datasets.simulated_cheese().select("Salty")
    test = sk.profile.permutation_test(salty, methods="ten_berge", scheme=scheme, n_resamples=1999)
    assert bool(check("08.3", test.table["p_value"])) == (scheme == "cells")


def test_a_plot_needs_the_right_values_and_labels():
    shares = sk.paired.proportions(sk.datasets.skin_cream())
    labels = {"xlabel": "Cream", "ylabel": "Share"}
    for kind in ("bar", "barh", "line"):
        assert check("01.5", shares["Absorption"].plot(kind=kind, ax=Figure().gca(), **labels))
    other = shares["Thickness"].plot.bar(ax=Figure().gca(), **labels)
    assert "does not show" in check("01.5", other).advice
    assert "each axis" in check("01.5", shares["Absorption"].plot.bar(ax=Figure().gca())).advice
    assert not check("01.5", Figure().gca())


@pytest.mark.parametrize(
    ("sentence", "advice"),
    [
        ("We can't tell C from the control (d' 0,45; from -0,11 to 1,01).", "ingredients"),
        ("No evidence that C is the same, or not: 0.45, from -0.11 to 1.01.", "ingredients"),
        ("C is the same as the control, not more: 0.45, from -0.11 to 1.01.", "does not show"),
        ("C is absorbed more, with d' = 0.45 (-0.11 to 1.01).", "was not shown"),
        ("C was not shown to differ, with d' = 0.45.", "both ends"),
    ],
)
def test_a_sentence_is_told_what_it_lacks(sentence, advice):
    mark = check("03.5", sentence)
    assert advice in mark.advice
    assert bool(mark) == (advice == "ingredients")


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
        ("02.2", "−1,2"),
        ("01.2", "85%"),
        ("08.4", 0.13),
        ("01.1", " C "),
        ("00.1", "b."),
        ("00.1", "(B)"),
        ("05.4", "Cream G"),
        ("01.3", "C, D and E"),
        ("01.3", "Creams C, D & E."),
        ("07.3", "Salty, metallic and odour intensity"),
        ("06.3", "Assessor 7"),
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
        (0.86, "round"),
        (np.mean, "round brackets"),
        (np.nan, "no result"),
        (pd.Series([0.85, 0.2]), "one number"),
    ],
)
def test_a_beginners_slip_is_named(given, advice):
    assert advice in check("01.2", given).advice


def test_the_design_check_fails_a_misread_file_and_names_what_was_read():
    ran = {"assessors": 10, "products": 5, "replicates": 2, "attributes": 5}
    path = sk.course.practice_file()
    assert check_design(sk.read(path, missing=99), **ran)
    swapped = sk.read(path, missing=99, assessor="Sample", product="Panellist")
    assert "5 products, but the file was read as 10: T01" in str(check_design(swapped, **ran))
    assert check_design(swapped, **ran | {"products": ...}).outcome == "blank"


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
