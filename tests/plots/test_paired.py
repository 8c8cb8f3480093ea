from dataclasses import replace
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.text import Annotation, Text
from numpy.testing import assert_allclose
from scipy.stats import chi2, norm

import sensorykit as sk
from sensorykit import plots

SILKY = "Silky 0 min"
STUDY_PLOTS = {
    "who_tasted_what": lambda attribute: (),
    "pooled_and_mixed": lambda attribute: (attribute,),
    "likelihood_ratios": lambda attribute: (),
    "pooled_and_mixed_tests": lambda attribute: (),
    "dprime_intervals": lambda attribute: (attribute,),
    "assessor_dprimes": lambda attribute: (attribute,),
    "dprime_map": lambda attribute: (),
    "wish_table": lambda attribute: ({attribute: "more"},),
}


@pytest.fixture(scope="module")
def study():
    return sk.datasets.skin_cream().select([SILKY, "Thickness"])


@pytest.fixture(scope="module")
def right():
    """The separate quadrature's fits of this attribute: the models, and their products."""
    folder = Path(__file__).parents[1] / "paired" / "reference"
    tables = (pd.read_csv(folder / f"paired_exact_{name}.csv") for name in ("fits", "products"))
    return [table[table["attribute"] == SILKY].set_index("model") for table in tables]


def rows(ax):
    return [label.get_text() for label in ax.get_yticklabels()]


def arrows(ax):
    return [text.xy for text in ax.texts if isinstance(text, Annotation)]


def cell_texts(ax):
    return {text.get_position()[::-1]: text.get_text() for text in ax.texts}


def test_thurstone_peaks_lie_dprime_apart():
    ax = plots.thurstone(-1.5)
    peaks = [line.get_xdata()[line.get_ydata().argmax()] for line in ax.lines[:2]]
    assert_allclose(peaks, [0, -1.5], atol=0.02)
    assert f"{norm.cdf(-1.5 / np.sqrt(2)):.0%}" in ax.get_title("left")
    with pytest.raises(sk.DataError, match="finite"):
        plots.thurstone(np.inf)


def test_the_psychometric_curve_marks_finite_values():
    _, mark = plots.psychometric_curve([1, -np.inf]).lines
    assert_allclose(mark.get_xydata()[1], [1, 100 * norm.cdf(1 / np.sqrt(2))])


def test_who_tasted_what_shows_the_trials(study):
    shown = cell_texts(plots.who_tasted_what(study))
    assert shown == {k: "2" for k, n in np.ndenumerate(study.counts(SILKY)[1].T) if n}


def test_intervals_are_the_fits_with_an_arrow_for_infinity(study):
    ax = plots.dprime_intervals(study, SILKY)
    table = sk.paired.fit(study, SILKY).products.sort_values("dprime", ascending=False)
    assert rows(ax) == list(table.index) and arrows(ax) == [(0, 7)]
    drawn = [lines.get_segments()[0][:, 0] for lines in ax.collections[:-1]]
    assert_allclose(drawn, table[["lower", "upper"]].clip(lower=ax.get_xlim()[0]))
    assert_allclose(ax.collections[-1].get_offsets()[:, 0], table["dprime"][:7])


def test_a_verdict_stands_in_the_margin_where_it_is_on_neither_side_of_zero(study):
    ax = plots.dprime_intervals(study, SILKY)
    ax.figure.draw_without_rendering()
    verdicts = sk.paired.verdicts(study).loc[SILKY].loc[rows(ax)]
    words = [text for text in ax.texts if text.get_text()]
    assert len(words) == (verdicts["verdict"] != "no clear difference").sum()
    for word in words:
        row, box = verdicts.iloc[word.get_position()[1]], word.get_window_extent()
        assert word.get_text()[2:] == row["verdict"].capitalize()
        assert ax.bbox.x1 < box.x0 and box.x1 <= ax.figure.bbox.x1


def test_a_products_profile_has_its_verdicts_in_its_own_colour(study):
    ax = plots.dprime_profile(study, "G")
    assert rows(ax) == ["Thickness", SILKY]  # 95% and 12.5% in the paper's Table 2
    assert [text.get_text() for text in ax.texts] == ["▲ Stronger", "▼ Weaker"]
    colour = plots.style.colours(study.products)["G"]
    assert {to_hex(face) for face in ax.collections[-1].get_facecolors()} == {colour}


def test_a_slide_keeps_the_largest_differences_that_it_can_label(monkeypatch):
    monkeypatch.setattr(plots.style, "_medium", "slide")
    study = sk.simulate.paired(20, 30, 1, attributes=["y"], dprime=[3, *[0] * 28, -3])
    ax = plots.dprime_intervals(study, "y")
    assert [rows(ax)[0], rows(ax)[-1]] == [study.products[0], study.products[-1]]
    assert ax.get_ylabel() == f"The {len(rows(ax))} largest differences of 30"


def test_a_comparison_that_was_not_made_is_not_drawn_as_no_difference():
    frame = sk.simulate.paired(10, ["A", "B"], attributes=["Salt", "Sour"]).to_frame()
    frame.loc[frame["product"] == "B", "Sour"] = np.nan
    study = sk.read(frame, kind="paired")
    assert (1, 1) not in cell_texts(ax := plots.dprime_map(study))
    assert ax.get_legend().get_texts()[0].get_text() == "Not compared"
    assert "Not compared" in cell_texts(plots.dprime_intervals(study, "Sour")).values()
    assert list(cell_texts(plots.wish_table(study, {"Sour": "more"})).values()).count("–") == 1


def test_pooled_and_mixed(study, right):
    ax = plots.pooled_and_mixed(study, SILKY)
    strongest = right[1].groupby("model")["dprime"].max()[["glm", "assessor"]]
    assert_allclose([c.get_offsets()[0, 0] for c in ax.collections], strongest, atol=1e-3)
    assert len(arrows(ax)) == 2


def test_likelihood_ratios_against_their_critical_values(study, right):
    loglik = right[0]["loglik"]
    assessors = 2 * (loglik["assessor"] - loglik["glm"])
    products = 2 * (loglik - right[0]["loglik_equal_products"])[["glm", "assessor"]]
    lines = {line.get_label(): line for line in plots.likelihood_ratios(study, "assessor").lines}
    assert_allclose(lines["χ² at 0.05"].get_xdata(), chi2.isf(0.05, 1))
    assert_allclose(lines["p < 0.001"].get_xydata(), [[assessors, 0]], atol=1e-3)
    assert_allclose(lines["p ≥ 0.05"].get_xydata(), [[0, 1]])
    lines = {line.get_label(): line for line in plots.pooled_and_mixed_tests(study).lines}
    firsts = [lines[name].get_xdata()[0] for name in ("χ² at 0.01", "Pooled", "Mixed model")]
    assert_allclose(firsts, [chi2.isf(0.01, 7), *products], atol=1e-3)


def test_assessors_are_sorted_around_the_consensus(study, right):
    ax = plots.assessor_dprimes(study, SILKY)
    x = ax.collections[-1].get_offsets()[:, 0]
    assert_allclose(x, sk.paired.fit(study, SILKY).assessors["dprime"][rows(ax)])
    assert (np.diff(x) <= 0).all()
    assert ax.lines[-1].get_xdata()[0] == pytest.approx(
        right[0].loc["assessor", "consensus"], abs=1e-3
    )


def test_the_map_and_the_wishes_read_without_colour(study):
    """In the paper's Table 3, D alone is above 0, C and F are near it, and H is at −∞."""
    shown = cell_texts(plots.dprime_map(study))
    assert [shown[0, column] for column in (2, 3, 7)] == ["0.0", "+2.3▲", "−∞▼"]
    ax = plots.wish_table(study, {SILKY: "more"})
    assert ax.get_xticklabels()[0].get_text() == "D"
    assert "".join(cell_texts(ax).values()) == "✓??✗✗✗✗✗"


@pytest.mark.parametrize("name", STUDY_PLOTS)
def test_many_awkward_labels_are_drawn_inside_the_figure(name):
    products = [f"_Næs δ $x_{n}^$ <b>" for n in range(20)]
    study = sk.simulate.paired(6, products, 1, attributes=["$a_1^$ & more"])
    ax = getattr(plots, name)(study, *STUDY_PLOTS[name](study.attributes[0]))
    ax.figure.draw_without_rendering()
    texts = [text for text in ax.figure.findobj(Text) if text.get_text()]
    assert any(text.get_text().count(r"\$") == 2 for text in texts)
    assert min(text.get_fontsize() for text in texts) >= 8
    assert ax.figure.bbox.padded(1).count_contains(ax.get_tightbbox().corners()) == 4


@pytest.mark.parametrize("filler", [1, np.nan])
@pytest.mark.parametrize("name", STUDY_PLOTS)
def test_one_product_with_nothing_to_estimate_draws_on_the_callers_axes(name, filler):
    study = sk.simulate.paired(6, 1)
    study = replace(study, values=np.full_like(study.values, filler))
    ax = plt.figure().add_subplot()
    assert getattr(plots, name)(study, *STUDY_PLOTS[name]("Attribute 1"), ax=ax) is ax
    assert len(plt.get_fignums()) == 1 and rows(ax)
