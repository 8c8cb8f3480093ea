import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import sensorykit as sk
from sensorykit.widgets import base

NAMES = [name for name in sk.widgets.__all__ if name.islower()]


@pytest.fixture(autouse=True)
def no_pixels(monkeypatch):
    """Pixels are most of the cost, and the browser tests look at those."""
    monkeypatch.setattr(base, "as_png", lambda figure: b"")


def at(name, **values):
    """The figure and the reading of a widget with its controls set so."""
    demo = getattr(sk.widgets, name)()
    for control, value in values.items():
        demo.controls[control].value = value
    return demo.figure, demo.reading


def numbers(reading):
    return [float(text) for text in re.findall(r"-?\d+(?:\.\d+)?", reading.replace("−", "-"))]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_it_works_at_both_ends_of_its_controls(name):
    demo = getattr(sk.widgets, name)()
    first = demo.reading
    for end in (0, -1):
        values = {
            key: c._options_values[end] if hasattr(c, "options") else (c.min, c.max)[end]
            for key, c in demo.controls.items()
        }
        reading = demo._draw(base.blank_figure(2.6), **values)
        assert reading != first and not re.search(r"\bnan\b|–|\n", reading)
    assert not plt.get_fignums()


def test_proportion_gives_the_binomial_range():
    # Tables of the binomial: 40 to 60 heads in 100 tosses.
    assert "between 40% and 60%" in at("proportion", chance=50, trials=100)[1]


def test_dprime_gives_the_psychometric_function():
    assert "24.0%" in at("dprime", dprime=-1)[1]


def test_likelihood_agrees_with_the_glm():
    frame = {"assessor": range(50), "product": "A", "Soft": [1] * 35 + [0] * 15}
    study = sk.read(pd.DataFrame(frame), kind="paired")
    fitted = sk.paired.fit(study, "Soft", model="glm").products.iloc[0]
    expected = [35, 50, fitted["dprime"], fitted["se"]]
    assert numbers(at("likelihood")[1]) == pytest.approx(expected, abs=0.005)
    assert "no peak" in at("likelihood", share=0)[1]


def test_shrinkage_is_near_the_normal_approximation():
    # Around a d-prime of 0, n trials estimate it with a variance of π / n.
    expected = 100 * (np.pi / 16) / (0.4**2 + np.pi / 16)
    assert numbers(at("shrinkage", sd=0.4)[1]) == pytest.approx([expected], abs=3)


def test_likelihood_ratio_is_the_g_test():
    g, p, *_ = stats.chi2_contingency([[20, 20], [28, 12]], False, "log-likelihood")
    assert numbers(at("likelihood_ratio")[1]) == pytest.approx([g / 2, g, p], abs=0.005)


def test_level_leaves_the_f_alone_and_disagreement_lowers_it():
    demo = sk.widgets.assessor_effects()
    before = demo.reading
    demo.controls["level"].value = 3
    assert demo.reading == before
    demo.controls["disagreement"].value = 1
    assert numbers(demo.reading)[2] < numbers(before)[2] / 3


def test_ten_berge_finds_products_in_pure_noise():
    reading = at("corrections", method="ten_berge", difference=0)[1]
    before, after, p = numbers(reading)
    assert "pure noise" in reading and before < stats.f.isf(0.05, 5, 35) < after and p < 0.05


def test_the_null_distribution_holds_every_permutation():
    figure, reading = at("null_distribution", shuffles=500)
    smaller, larger = (patch.get_data().values.sum() for patch in figure.axes[0].patches)
    assert smaller + larger == 500
    assert numbers(reading)[0] == larger
    assert numbers(reading)[-1] == pytest.approx((larger + 1) / 501, rel=0.05)


def test_power_with_two_products_is_that_of_the_paired_t_test():
    # Cohen's d of 0.5 needs 34 pairs. The SD of a difference is √2 × √(1² + 1²) = 2.
    assert numbers(at("power", products=2, disagreement=1)[1])[1] == 34


def test_identical_products_give_an_f_near_one_as_the_lesson_says():
    assert numbers(at("assessor_effects", difference=0)[1])[2] == pytest.approx(1, abs=0.25)


def test_power_gives_a_number_at_the_steps_that_the_lesson_asks_for():
    usual, half, split = (
        at("power", **moved)[1] for moved in ({}, {"difference": 0.5}, {"disagreement": 1.5})
    )
    assert "over" not in half + split
    assert np.divide(numbers(half), numbers(usual))[1:] == pytest.approx(4, abs=0.5)
