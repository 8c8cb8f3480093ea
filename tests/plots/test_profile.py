import re
from dataclasses import replace

import matplotlib as mpl
import numpy as np
import pytest
from hypothesis import given, strategies as st
from matplotlib.colors import to_hex
from matplotlib.text import Text
from numpy.testing import assert_allclose
from scipy import stats

import sensorykit as sk
from sensorykit import plots

PRODUCTS = ["$x_1^$", "<b>A&B</b>", "_Næs δ", "plain"]
NAMES = ["$5 to $6", "_Sweet", "Flat"]
STUDY = sk.simulate.profile(
    8,
    PRODUCTS,
    attributes=NAMES,
    effects=dict(zip(NAMES, [[3, 0, 0, -3], [-2, 2, 1, -1], 0], strict=True)),
    scaling=[-1, *[1] * 7],
    error=0.3,
    rng=1,
)
CONTROLLED = replace(STUDY, control=STUDY.products[0])
CROSSED = replace(STUDY, factors={"$Fat$": ("$a", "$a", "_b", "_b"), "Salt": ("_x", "$y^$") * 2})
ORDERED = replace(STUDY, positions=(STUDY.keys[:, 0] + STUDY.keys[:, 1]) % 4 + 1)


@pytest.fixture(scope="module")
def test():
    return sk.profile.permutation_test(STUDY, n_resamples=999, n_jobs=1)


def texts(ax):
    return [text.get_text().replace(r"\$", "$") for text in ax.texts]


def labels(axis):
    return [label.get_text().replace(r"\$", "$") for label in axis.get_ticklabels()]


DRAW = {
    "means": lambda t: plots.means(STUDY, NAMES[0], test=t),
    "means_map": lambda t: plots.means_map(STUDY, test=t),
    "product_map": lambda t: plots.product_map(sk.profile.pca(STUDY)),
    "loadings": lambda t: plots.loadings(sk.profile.pca(STUDY)),
    "spider": lambda t: plots.spider(STUDY),
    "spiders": lambda t: plots.spiders(STUDY),
    "performance": lambda t: plots.performance(STUDY, test=t),
    "interaction": lambda t: plots.interaction(STUDY, NAMES[0], "1"),
    "interactions": lambda t: plots.interactions(STUDY, {NAMES[0]: ["1"], "Flat": []}),
    "p_mse": lambda t: plots.p_mse(STUDY, NAMES[0]),
    "tucker1": lambda t: plots.tucker1(sk.profile.tucker1(STUDY), NAMES[0]),
    "own_scores": lambda t: plots.own_scores(STUDY, 1),
    "scores": lambda t: plots.scores(STUDY, NAMES[0]),
    "control_map": lambda t: plots.control_map(CONTROLLED),
    "against_control": lambda t: plots.against_control(CONTROLLED, product="plain"),
    "factor_interaction": lambda t: plots.factor_interaction(CROSSED, NAMES[0]),
    "serving_order": lambda t: plots.serving_order(ORDERED, NAMES[0]),
    "f_values": plots.f_values,
    "corrected_p_values": plots.corrected_p_values,
    "pareto_tail": lambda t: plots.pareto_tail(t, NAMES[0]),
}


@pytest.mark.parametrize("name", DRAW)
def test_labels_stay_text_at_a_readable_size_and_global_style_is_left_alone(name, test):
    before = dict(mpl.rcParams)
    figure = DRAW[name](test).figure
    figure.draw_without_rendering()  # "$x_1^$" would fail here if it were read as mathematics
    shown = [text for text in figure.findobj(Text) if text.get_text() and text.get_visible()]
    assert min(text.get_fontsize() for text in shown) >= 7
    assert any(r"\$" in text.get_text() for text in shown)
    assert dict(mpl.rcParams) == before


def test_a_product_keeps_its_colour(test):
    dots = plots.means(STUDY, "_Sweet", test=test)
    ranked = dict(zip(labels(dots.yaxis), dots.collections[1].get_facecolors(), strict=True))
    on_map = plots.product_map(sk.profile.pca(STUDY)).collections[0].get_facecolors()
    web = plots.spider(STUDY, STUDY.products[::-1])
    for product, colour, line in zip(STUDY.products, on_map, web.lines[::-1], strict=True):
        assert to_hex(ranked[product]) == to_hex(colour) == to_hex(line.get_color())
    assert "_Næs δ" in [text.get_text() for text in web.get_legend().get_texts()]


def test_the_map_prints_the_means_and_marks_only_real_differences(test):
    ax = plots.means_map(STUDY, test=test)
    cells = np.reshape(texts(ax), (3, 4))
    assert labels(ax.yaxis) == NAMES and labels(ax.xaxis) == PRODUCTS
    assert [cell.rstrip("▲▼") for cell in cells[0]] == [
        f"{mean:.1f}" for mean in STUDY.scores(NAMES[0]).mean(axis=(0, 2))
    ]
    assert (cells[0, 0][-1], cells[0, 3][-1]) == ("▲", "▼")
    assert all(cell[-1].isdigit() for cell in cells[2])


def test_the_performance_table_flags_the_reversed_assessor_in_letters(test):
    ax = plots.performance(STUDY, test=test)
    assert {text.get_position(): text.get_text() for text in ax.texts} == {(0, 0): "R", (0, 1): "R"}


def test_an_interaction_plot_has_each_assessor_in_the_panels_order():
    cells = STUDY.scores("_Sweet").mean(axis=2)
    order = np.argsort(cells.mean(axis=0))
    ax = plots.interaction(STUDY, "_Sweet")
    assert_allclose([line.get_ydata() for line in ax.lines[:8]], cells[:, order])
    assert labels(ax.xaxis) == [PRODUCTS[k] for k in order]


def test_p_mse_is_each_assessors_own_anova():
    scores = STUDY.scores("Flat")
    x, y = plots.p_mse(STUDY, "Flat").lines[0].get_data()
    assert_allclose(x, scores.var(axis=2, ddof=1).mean(axis=1))
    assert_allclose(y, [stats.f_oneway(*own).pvalue for own in scores])


def test_figure_1_shows_ten_berges_null_to_the_right_of_the_f_table(test):
    table, drawn = (
        patch.get_data() for patch in plots.null_distribution(test, "ten_berge").patches
    )
    assert drawn.values @ np.diff(drawn.edges) == pytest.approx(1, abs=0.01)
    assert drawn.values.argmax() > table.values.argmax()
    shares = plots.null_p_values(test, "ten_berge").patches[-1].get_data().values
    assert shares.sum() == pytest.approx(100) and shares[0] > 50


def test_figures_2_and_3_plot_the_tests_own_numbers(test):
    (line,) = plots.f_values(test, methods=["raw"]).lines
    assert_allclose(line.get_xdata(), sk.profile.anova(STUDY).xs("product", level=1)["F"])
    other = sk.profile.permutation_test(STUDY, methods="raw", scheme="restricted", n_resamples=99)
    x, y = plots.scheme_comparison(test, other, smallest=1e-300).lines[0].get_data()
    assert_allclose([x, y], [test.wide()["raw"], other.wide()["raw"]])


def test_negative_agreement_has_a_colour_of_its_own(test):
    mesh = plots.performance(STUDY, test=test).collections[0]
    colours = [[to_hex(colour) for colour in row] for row in mesh.to_rgba(mesh.get_array())]
    assert colours[0][0] == colours[1][0] and colours[0][0] not in colours[0][1:] + colours[2]


def test_a_flagged_assessor_is_named_beside_their_line():
    ax = plots.interaction(STUDY, "_Sweet", flagged=[1])
    (name,) = ax.texts
    own = STUDY.scores("_Sweet")[0].mean(axis=1)
    assert (name.get_text(), name.get_position()[1]) == ("1", pytest.approx(own[1]))


def test_every_web_names_its_spokes_and_groups_and_holds_the_control():
    study = sk.simulate.profile(4, 7, attributes=["Sweet", "Sour", "Firm"])
    study = replace(study, control="P4", groups={"Taste": ("Sweet", "Sour")})
    webs = plots.spiders(study).axes
    overlaid = [[text.get_text() for text in web.get_legend().get_texts()] for web in webs]
    assert overlaid == [["P4", "P1", "P2", "P3"], ["P4", "P5", "P6", "P7"]]
    assert all({*study.attributes, "Taste"} <= set(texts(web)) for web in webs)


def test_the_plots_of_a_design_draw_its_means_and_differences(test):
    means = STUDY.scores("_Sweet").mean(axis=(0, 2))
    lines = plots.factor_interaction(CROSSED, "_Sweet").lines
    assert_allclose([line.get_ydata() for line in lines], means.reshape(2, 2).T)
    intervals = plots.against_control(CONTROLLED, "_Sweet").collections[0].get_segments()
    assert_allclose(np.mean(intervals, axis=1)[:, 0], means[1:] - means[0])


def test_a_private_chart_holds_the_others_mean_and_names_no_product():
    ax = plots.own_scores(STUDY.select("_Sweet"), "1")
    cells = STUDY.scores("_Sweet").mean(axis=2)
    order = np.argsort(cells[1:].mean(axis=0))
    drawn = [*ax.lines[0].get_ydata(), *ax.collections[0].get_segments()[0][:, 1]]
    wanted = [*cells[0, order], *cells[1:, order].mean(axis=0)]
    assert np.corrcoef(drawn, wanted)[0, 1] == pytest.approx(1)
    assert not set(texts(ax)) & set(PRODUCTS)


@given(st.text(st.sampled_from("ab "), min_size=21, max_size=200), st.integers(1, 3))
def test_a_long_label_keeps_to_its_lines(label, lines):
    wrapped = plots.arrange.wrapped(label, 20, lines).split("\n")
    assert len(wrapped) <= lines and max(map(len, wrapped)) <= 27


def test_long_names_that_differ_in_the_middle_stay_apart():
    names = [
        f"Strawberry yoghurt, pilot plant, {n}% sugar, stored four weeks in a glass jar"
        for n in (5, 7, 9)
    ]
    study = sk.simulate.profile(6, names, attributes=3)
    legend = sk.plots.spider(study).get_legend().get_texts()
    for labels in (
        legend,
        sk.plots.means_map(study).get_xticklabels(),
        sk.plots.means(study, "Attribute 1").get_yticklabels(),
    ):
        assert {re.search(r"\d%", label.get_text())[0] for label in labels} == {"5%", "7%", "9%"}
