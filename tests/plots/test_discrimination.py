import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import binom

import sensorykit as sk
from sensorykit.discrimination import from_counts


def labelled(ax):
    return {artist.get_label(): artist for artist in [*ax.lines, *ax.collections, *ax.patches]}


def test_each_protocol_has_one_line_and_one_colour_in_both_plots():
    curves = labelled(sk.plots.protocols())
    power = labelled(sk.plots.power(sk.power.discrimination(40, dprime=1)))
    # sensR's proportion correct at a d-prime of 1, and its power with 40 trials.
    assert np.interp(1, *curves["3-AFC"].get_data()) == pytest.approx(63.37, abs=0.01)
    assert_allclose(power["Tetrad"].get_xydata(), [[40, 65.35]], atol=0.01)
    assert all(line.get_color() == power[name].get_color() for name, line in curves.items())


def test_a_margin_in_pd_is_drawn_at_its_dprime_with_the_interval_that_decides():
    study, wanted = from_counts(30, 60, "triangle"), {"Difference": "similar:25%"}
    # sensR: 30 of 60 is a pd of 0.25 and a d-prime of 1.466, from 0.625 to 2.139 at 95%.
    ax = sk.plots.difference_intervals(study, wanted=wanted, alpha=0.025)
    drawn = labelled(ax)
    assert drawn["Within the similarity limit"].get_width() == pytest.approx(1.466, abs=1e-3)
    assert_allclose(ax.collections[0].get_segments()[0][:, 0], [0.625, 2.139], atol=1e-3)
    assert "Different" in drawn and "95% interval" in ax.get_xlabel()


def test_all_right_runs_off_the_axis():
    ax = sk.plots.difference_intervals(from_counts(12, 12, "tetrad"))
    drawn = [(line.get_marker(), x) for line in ax.lines for x in line.get_xdata()]
    assert drawn == [(">", ax.get_xlim()[1])]


def test_right_answers_beside_guessing_with_unequal_trials():
    ax = sk.plots.right_answers(from_counts([2, 2, 0], [2, 3, 3], "duo-trio"))
    assert [bar.get_height() for bar in ax.patches] == [1, 0, 2, 0]
    expected = binom.pmf(range(4), 2, 0.5) + 2 * binom.pmf(range(4), 3, 0.5)
    assert_allclose(labelled(ax)["If all guessed"].get_ydata(), expected)
