import re
from itertools import combinations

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
SCORES = STUDY.to_frame()
CONTROLLED = sk.read(SCORES, control=STUDY.products[0])
PLACE = STUDY.keys[:, 1]
LEVELS = {"$Fat$": np.where(PLACE < 2, "$a", "_b"), "Salt": np.where(PLACE % 2, "_x", "$y^$")}
CROSSED = sk.read(SCORES.drop(columns="product").assign(**LEVELS), product=list(LEVELS))
ORDERED = sk.read(SCORES.assign(order=(STUDY.keys[:, 0] + PLACE) % 4 + 1), order="order")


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
    "control_panels": lambda t: plots.control_panels(CONTROLLED, ["plain"]),
    "differences": lambda t: plots.differences(CONTROLLED, "plain"),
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
    assert min(text.get_fontsize() for text in shown) >= 8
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


def test_every_web_names_its_spokes_and_groups_and_holds_the_control(tmp_path):
    sk.simulate.profile(4, 7, attributes=["Sweet", "Sour", "Firm"]).to_frame().to_csv(
        tmp_path / "scores.csv", index=False
    )
    description = """format = 1
    data = { file = "scores.csv", control = "P4" }
    groups = { Taste = ["Sweet", "Sour"] }"""
    (tmp_path / "study.toml").write_text(description, encoding="utf-8")
    study = sk.read(tmp_path / "study.toml")
    webs = plots.spiders(study).axes
    overlaid = [[text.get_text() for text in web.get_legend().get_texts()] for web in webs]
    assert overlaid == [["P4", "P1", "P2", "P3"], ["P4", "P5", "P6", "P7"]]
    assert all({*study.attributes, "Taste"} <= set(texts(web)) for web in webs)


def test_the_plots_of_a_design_draw_its_means_and_differences(test):
    means = STUDY.scores("_Sweet").mean(axis=(0, 2))
    lines = plots.factor_interaction(CROSSED, "_Sweet").lines
    assert_allclose([line.get_ydata() for line in lines], means.reshape(2, 2).T)
    ax = plots.against_control(CONTROLLED, "_Sweet")
    wanted = [means[PRODUCTS.index(product)] - means[0] for product in labels(ax.yaxis)]
    assert_allclose(np.mean(ax.collections[0].get_segments(), axis=1)[:, 0], wanted)
    assert_allclose(sum(bars.get_data().values[::2] for bars in ax.patches), wanted)


def test_a_comparison_that_was_not_made_is_neither_white_nor_a_grey_bar():
    scores = sk.simulate.profile(8, 4, 1, effects=[0, 0, 4, 4]).to_frame()
    scores["session"] = scores["product"].isin(["P3", "P4"]) + 1
    study = sk.read(scores, session="session", control="P1")
    ax = plots.control_map(study)
    hatched = ax.collections[1]
    assert [round(path.vertices[:4, 0].mean()) for path in hatched.get_paths()] == [1, 2]
    assert hatched.get_hatch() and ax.get_legend().get_texts()[0].get_text() == "Not compared"
    ax = plots.against_control(study, "Attribute 1")
    assert texts(ax).count("Not compared") == 2
    assert not any(bars.get_data().values[2:].any() for bars in ax.patches)


def test_a_bar_is_pale_if_it_is_significant_only_before_adjustment_over_attributes():
    study = sk.simulate.profile(8, 2, attributes=40)
    unadjusted = sk.profile.pairwise(study)["differ"].sum()
    assert unadjusted and not sk.profile.verdicts(study)["survives"].any()
    bars = [bars.get_data().values for bars in plots.differences(study, "P2", "P1").patches]
    full, pale = (np.count_nonzero(bars[k]) + np.count_nonzero(bars[k + 2]) for k in (0, 1))
    assert (full, pale) == (0, unadjusted)


def test_a_just_about_right_attribute_is_never_drawn_as_an_intensity():
    study = sk.simulate.consumer(20, 3, attributes=["Sugar"])
    for plot in (plots.means, plots.scores, plots.interaction):
        with pytest.raises(sk.DataError, match="just-about-right"):
            plot(study, "Sugar")
    assert labels(plots.means_map(study).yaxis) == ["Liking"]


def test_a_crowd_of_consumers_gets_no_mark_each():
    study = sk.simulate.profile(500, 3, 1)
    for plot in (plots.scores, plots.interaction):
        assert len(plot(study, "Attribute 1").get_children()) < 30


def test_a_histogram_has_the_proportion_at_each_point_of_the_scale():
    scores = sk.simulate.profile(40, 2, 1, effects=[3, 0]).to_frame().round()
    heights, edges, floor = plots.scores(sk.read(scores), "Attribute 1").patches[0].get_data()
    counts = scores.query("product == 'P1'")["Attribute 1"].value_counts(normalize=True)
    wanted = counts.reindex(edges[:-1] + 0.5, fill_value=0)
    assert_allclose((floor - heights) / (floor - heights).sum(), wanted)


@pytest.mark.parametrize("medium", ["page", "slide"])
@pytest.mark.parametrize("plot", ["biplot", "spider"])
def test_no_two_labels_collide(plot, medium, monkeypatch):
    monkeypatch.setattr(plots.style, "_medium", medium)
    names = [f"Odour number {k}" for k in range(30)]
    study = sk.simulate.profile(6, [f"Recipe {k}" for k in range(14)], attributes=names, effects=1)
    is_biplot = plot == "biplot"
    ax = plots.product_map(sk.profile.pca(study)) if is_biplot else plots.spider(study, "Recipe 1")
    ax.figure.draw_without_rendering()
    named = [text for text in ax.texts if text.get_text().startswith(("Odour", "Recipe"))]
    boxes = [Text.get_window_extent(text).padded(-0.5) for text in named]
    assert len(boxes) > 20 and not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert ax.figure.get_figheight() <= plots.style.sizes().max_height + 1e-9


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
