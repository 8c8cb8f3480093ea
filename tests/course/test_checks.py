import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from matplotlib.figure import Figure
from scipy.stats import chi2, f, norm

import sensorykit as sk
from sensorykit import DataError
from sensorykit.course import check, check_design, checks, quoted
from sensorykit.course.exercise import Written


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
        ("12.5", 140),  # for 139
        ("12.5", 138),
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
    proportions = sk.paired.proportions(sk.datasets.skin_cream())
    labels = {"xlabel": "Cream", "ylabel": "Share"}
    for kind in ("bar", "barh", "line"):
        assert check("01.5", proportions["Absorption"].plot(kind=kind, ax=Figure().gca(), **labels))
    other = proportions["Thickness"].plot.bar(ax=Figure().gca(), **labels)
    assert "does not show" in check("01.5", other).advice
    assert (
        "each axis" in check("01.5", proportions["Absorption"].plot.bar(ax=Figure().gca())).advice
    )
    assert not check("01.5", Figure().gca())


def test_a_plot_may_come_from_seaborn_or_matplotlib():
    absorbed = sk.paired.proportions(sk.datasets.skin_cream())["Absorption"]
    table = absorbed.reset_index()
    for draw in (sns.barplot, sns.scatterplot, sns.stripplot):
        assert check("01.5", draw(table, x="product", y="Absorption", hue="product", ax=axes()))
    labelled = axes(xlabel="Cream", ylabel="Proportion")
    assert check("01.5", labelled.bar(absorbed.index, absorbed))


def test_an_interaction_plot_needs_a_line_for_each_level():
    path = sk.course.practice_file("biscuits.csv")
    scores, columns = pd.read_csv(path), {"x": "Sugar", "y": "Buttery", "hue": "Fat"}
    for draw in (sns.pointplot, sns.lineplot):
        assert check("13.3", draw(scores, **columns, errorbar="se", ax=axes()))
    assert check("13.3", sns.catplot(scores, **columns, kind="point", errorbar=None))
    plt.close()
    turned = columns | {"x": "Fat", "hue": "Sugar"}
    assert check("13.3", sns.pointplot(scores, **turned, errorbar=None, ax=axes()))

    assert not check("13.3", sns.barplot(scores, **columns, errorbar=None, ax=axes()))
    for other in ({"y": "Crisp"}, {"hue": None}, {"x": "Order"}):
        assert not check("13.3", sns.pointplot(scores, **columns | other, errorbar=None, ax=axes()))
    biscuits = sk.read(path, product=["Fat", "Sugar"])
    assert not check("13.3", sk.plots.means(biscuits, "Buttery", ax=axes()))


def axes(**labels):
    return Figure().add_subplot(**labels)


@pytest.mark.parametrize("name", ["03.5", "09.5", "12.4", "14.6"])
def test_free_text_gets_a_model_answer_and_a_checklist_but_no_mark(name):
    mistaken = check(name, "There is no difference, so we can switch: 1.17, 1.08.")
    assert mistaken == check(name, "We cannot say yet.")
    assert mistaken.outcome == "unmarked" and not mistaken
    assert "model answer" in mistaken.advice and len(mistaken.checklist) >= 3
    assert mistaken._repr_html_().count("<li") == len(mistaken.checklist)


def test_rows_of_a_table_stand_for_their_labels():
    table = sk.discrimination.assessors(sk.datasets.hunter_triangle())
    can_tell = table["standing"] == "can tell"
    rows = table[can_tell]
    for given in (rows, rows.loc["Difference"], rows.reset_index(), rows.index, rows["correct"]):
        assert check("12.3", given)
    assert check("12.3", can_tell)
    assert not check("12.3", table) and not check("12.3", table[table["correct"] >= 8])


def test_the_coffees_must_be_read_with_their_code_for_a_missing_score():
    path, roles = sk.course.practice_file("coffees.csv"), {"product": "Pot", "order": "Sample"}
    assert check("14.3", sk.read(path, **roles, missing=-1))
    mark = check("14.3", sk.read(path, **roles, scale=[-1, 10]))
    assert not mark and "−1" in mark.advice
    assert not check("14.3", sk.read(path, product="Sample", ignore="Pot", missing=-1))


def one_order_for_all(table, rng):
    return table[:, rng.permutation(table.shape[1])]


@pytest.mark.parametrize(
    ("name", "function", "advice"),
    [
        ("02.5", lambda x, n: norm.ppf(x / n), r"\(31, 44\) gave 0.5375, .* 0.7602. .*√2"),
        ("02.5", lambda x, n: 0.7602, r"\(12, 60\) gave 0.7602, .*arguments"),
        ("02.5", lambda x, n: abs(2**0.5 * norm.ppf(x / n)), r"\(12, 60\) gave 1.19, .* -1.19"),
        ("02.5", lambda x, n: None, "return"),
        ("02.5", lambda x, n: x / 0, r"\(31, 44\) stopped with ZeroDivisionError"),
        ("02.5", lambda x: x, "stopped with TypeError"),
        ("02.5", lambda x, n: [x, n], "one number"),
        ("02.5", 0.76, "the function itself"),
        ("04.5", lambda d, b: norm.cdf((d + b[0]) / 2**0.5), "first assessor alone"),
        ("05.5", lambda a, b, df: chi2.sf(2 * (a - b), 1), r"-156.0, 7\) .*not always 1"),
        ("05b.1", lambda low, high, margin: "met", r"\(-0.2, 0.9, 0.5\) gave 'met'"),
        ("06.6", lambda table: 1.0, r"\(np.array\(\[\[2.0, 4.0, 6.0\]"),
        ("08.5", lambda table, rng: table, "old order"),
        ("08.5", lambda table, rng: rng.permutation(table), "own scores"),
        ("08.5", lambda table, rng: rng.choice(table, table.shape[1], axis=1), "own scores"),
        ("08.5", one_order_for_all, "same permutation"),
        ("12.6", lambda x, n, g: (x / n - g) / (1 - g), r"\(18, 40, 0.5\) gave -0.1, .*max"),
    ],
)
def test_a_wrong_function_is_shown_a_call_on_which_it_fails(name, function, advice):
    mark = check(name, function)
    assert mark.outcome == "wrong" and re.search(advice, mark.advice)


def test_a_function_may_work_in_another_way_and_change_its_arguments():
    def in_place(table, rng):
        return rng.permuted(table, axis=1, out=table)

    assert check("08.5", in_place) and check("08.5", in_place)
    assert check("07.5", lambda person, panel: np.cov(person, panel)[0, 1] / panel.var(ddof=1))


@pytest.mark.parametrize("name", checks.names())
def test_a_check_rejects_nonsense_and_never_raises(name):
    table = pd.DataFrame({"x": [1.0, 2.0]})
    words = [] if isinstance(checks.find(name), Written) else ["zz"]
    wrong = [-987.0, *words, ["zz", "yy"], [], np.nan, True, {}, table, table["x"], table.mean]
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
        ("02.2", -1.19),  # their Table 3, for a proportion of 20%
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
    assert "Products: you ran 5, but the file was read as 10 (T01" in str(
        check_design(swapped, **ran)
    )
    assert check_design(swapped, **ran | {"products": ...}).outcome == "blank"


def test_a_list_is_told_how_far_off_it_is():
    assert "missing: 2. Names that do not belong: 1." in check("01.3", ["C", "A"]).advice


def test_an_unknown_exercise_is_named():
    with pytest.raises(DataError, match=r"no exercise '01\.9'"):
        check("01.9", 1)


@pytest.mark.parametrize(
    ("text", "value"), [("0.76", 0.766), ("76%", 76), ("−2", 2), ("1", np.nan)]
)
def test_a_misquoted_number_fails(text, value):
    with pytest.raises(AssertionError, match="The text says"):
        quoted(text, value)
