"""Difference tests, against sensR's figures, SciPy's exact tests and derivations."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import sensorykit as sk
from sensorykit import discrimination
from sensorykit.discrimination import GUESSING, from_counts
from sensorykit.study import Discrimination

HUNTER = [2, 2, 3, 4, 5, 5, 5, 5, 6, 6, 6, 7, 7, 7, 7, 7, 7, 8, 8, 8, 9, 11, 12]


def result(study, **options):
    return discrimination.verdicts(study, **options).iloc[0]


def of_products(answers):
    """A triangle test from rows of assessor, product and answer."""
    rows = pd.DataFrame(answers, columns=["assessor", "product", "y"])
    rows["replicate"] = rows.groupby(["assessor", "product"]).cumcount()
    return Discrimination.from_rows(rows.astype(str), rows[["y"]].to_numpy(float), ["y"])


def test_psychometric_functions_are_sensrs(reference):
    for protocol, rows in reference("discrimination_psychometric").groupby("kind"):
        assert_allclose(
            discrimination.psychometric(rows["dprime"], protocol), rows["pc"], atol=1e-6
        )


def test_psychometric_functions_follow_from_the_tasks():
    a, b, c, d = np.random.default_rng(0).normal([0, 0, 1.5, 1.5], size=(200_000, 4)).T
    right = {
        "triangle": (abs(a - b) < abs(a - c)) & (abs(a - b) < abs(b - c)),
        "tetrad": (np.fmax(a, b) < np.fmin(c, d)) | (np.fmin(a, b) > np.fmax(c, d)),
        "duo-trio": abs(a - b) < abs(a - c),
        "2-afc": c > a,
        "3-afc": c > np.fmax(a, b),
    }
    for protocol, answers in right.items():
        assert discrimination.psychometric(1.5, protocol) == pytest.approx(answers.mean(), abs=4e-3)


@given(st.sampled_from(list(GUESSING)), st.floats(0.01, 6))
def test_the_inverse_undoes_the_function(protocol, dprime):
    pc = discrimination.psychometric(dprime, protocol)
    assert discrimination.inverse_psychometric(pc, protocol) == pytest.approx(dprime, abs=1e-7)


def test_exact_tests_and_limits_are_sensrs(reference):
    columns = ["pc", "pd", "dprime", "lower", "upper"]
    for _, row in reference("discrimination_exact").iterrows():
        study = from_counts(row["correct"], row["trials"], row["kind"])
        ours = result(study)
        assert_allclose(ours[columns].astype(float), row[columns].astype(float), atol=1e-3)
        assert ours["p_value"] == pytest.approx(row["p_value"], rel=1e-6)
        wish = discrimination.wish_evidence(study, {"Difference": "similar:1"}).iloc[0]
        assert wish["p_value"] == pytest.approx(row["p_similar_within_1"], rel=1e-3)
        assert (wish["outcome"] == "met") == (row["p_similar_within_1"] <= 0.05)


def test_replicates_count_in_full_for_the_test_and_for_less_in_the_interval():
    ours, own = result(from_counts(HUNTER, 12, "triangle")), np.array(HUNTER) / 12
    share, t = own.mean(), stats.t.ppf(0.975, [275, 22])
    worth = share * (1 - share) / stats.sem(own) ** 2 * (t[0] / t[1]) ** 2
    upper = stats.beta.ppf(0.975, share * worth + 1, (1 - share) * worth)
    assert ours["dprime"] == pytest.approx(1.63, abs=0.005)  # Brockhoff (2003), through sensR
    assert ours["p_value"] == pytest.approx(stats.binom.sf(146, 276, 1 / 3))
    assert (ours["effective_trials"], ours["pd_upper"]) == pytest.approx((worth, 1.5 * upper - 0.5))


@pytest.mark.parametrize(
    ("correct", "trials", "worth", "words"),
    [
        ([3] * 8, 6, 48, ""),
        ([6] * 8, 6, 8, "Every answer was correct"),
        ([6, 0] * 4, 6, 8, ""),
        ([30, 0, 0], [30, 1, 1], 32**2 / 902, ""),
        ([9], 12, 12, "that person alone"),
        (15, 60, 60, "put at 0"),
        (5, 60, 60, "answer key"),
    ],
)
def test_unusual_results_are_ordinary(correct, trials, worth, words):
    ours = result(from_counts(correct, trials, "triangle"))
    assert ours["effective_trials"] == pytest.approx(worth)
    assert words in ours["note"] and bool(words) == bool(ours["note"])
    assert ours["lower"] <= ours["dprime"] <= ours["upper"]


def test_products_share_alpha_and_one_without_answers_takes_none():
    study = of_products(
        [(i, p, i < n) for p, n in zip("ABC", (15, 8, 0), strict=True) for i in range(30)]
    )
    study = replace(study, values=np.where(study.keys[:, 1:2] == 2, np.nan, study.values))
    table = discrimination.verdicts(study).loc["y"]
    assert table.loc["A", "p_value"] == pytest.approx(2 * stats.binom.sf(14, 30, 1 / 3))
    assert table["verdict"].tolist() == ["no clear difference"] * 2 + ["no result"]
    wish = discrimination.wish_evidence(study, {"y": "similar:25%"}).loc["y"]
    assert wish.loc["B", "p_value"] == pytest.approx(2 * stats.binom.cdf(8, 30, 0.5))
    assert wish["outcome"].tolist() == ["undecided", "met", "undecided"]


def test_a_wish_is_missed_or_has_no_direction():
    study = from_counts(41, 60, "triangle")
    outcomes = [
        discrimination.wishes(study, {"Difference": w}).iat[0, 0]
        for w in ("similar:1", "different")
    ]
    assert outcomes == ["missed", "met"]
    with pytest.raises(sk.DataError, match="no direction"):
        discrimination.wishes(study, {"Difference": "more"})


def test_pairwise_is_close_to_mcnemars_test_and_to_pearsons():
    pairs = [(1, 1)] * 40 + [(1, 0)] * 30 + [(0, 1)] * 14 + [(0, 0)] * 36
    same, apart = (
        of_products([(i + shift * k, "AB"[k], y[k]) for i, y in enumerate(pairs) for k in (0, 1)])
        for shift in (0, 1000)
    )
    one, other = (discrimination.pairwise(study).iloc[0] for study in (same, apart))
    assert stats.chi2.isf(one["p_value"], 1) == pytest.approx((30 - 14) ** 2 / (30 + 14 + 1))
    pearson = stats.chi2_contingency([[70, 50], [54, 66]], correction=False).statistic
    assert stats.chi2.isf(other["p_value"], 1) == pytest.approx(pearson, rel=0.02)
    edge = discrimination.pairwise(same, alpha=one["p_value"], products=("B", "A")).iloc[0]
    assert (edge["difference"], edge["upper"]) == pytest.approx((-16 / 120, 0))


def test_heterogeneity_matches_full_enumeration():
    correct, trials = np.array([4, 0, 1]), np.array([4, 3, 5])

    def chi2(right):
        return stats.chi2_contingency([right, trials - right], correction=False).statistic

    tables = [np.array(t) for t in product(*map(range, trials + 1)) if sum(t) == 5]
    extreme = [t for t in tables if chi2(t) >= chi2(correct) - 1e-9]
    exact = stats.multivariate_hypergeom.pmf(extreme, trials, 5).sum()
    row = discrimination.heterogeneity(from_counts(correct, trials, "tetrad")).iloc[0]
    assert row["dispersion"] == pytest.approx(chi2(correct) / 2)
    assert row["p_value"] == pytest.approx(exact, abs=0.005)
    assert discrimination.heterogeneity(from_counts(9, 20, "tetrad")).isna().all(axis=None)


def test_who_can_tell_allows_for_the_size_of_the_panel():
    table = discrimination.assessors(from_counts(HUNTER, 12, "triangle")).loc["Difference"]
    # Nine of twelve has p = 0.004 alone, which is not enough among 21 people.
    assert table.loc["21", "p_value"] == pytest.approx(21 * stats.binom.sf(8, 12, 1 / 3))
    assert list(table.index[table["standing"] == "can tell"]) == ["22", "23"]


@pytest.mark.parametrize("spread", [0, 0.4, 1])
def test_a_simulated_panel_has_its_dprime_and_its_spread(spread):
    study = sk.simulate.discrimination(4000, 1, 5, protocol="3-afc", dprime=1, spread=spread)
    own, pc = study.counts("Difference")[0] / 5, 0.6337  # sensR's share right at a d-prime of 1
    between = spread * (pc - 1 / 3) * (1 - pc)
    assert own.mean() == pytest.approx(pc, abs=0.015)
    assert own.var() == pytest.approx(between + (pc * (1 - pc) - between) / 5, rel=0.06)


def test_power_is_sensrs(reference):
    for _, row in reference("discrimination_power").iterrows():
        table = sk.power.discrimination(row["trials"], row["kind"], dprime=row["dprime"])
        assert table["power"].item() == pytest.approx(row["power"], abs=1e-4)


@pytest.mark.parametrize(
    ("margin", "wish", "step"), [(None, "different", -1), ("30%", "similar:30%", 1)]
)
def test_the_critical_count_is_where_the_outcome_turns(margin, wish, step):
    power, critical = sk.power.discrimination(50, "duo-trio", pd=0.1, margin=margin).iloc[0]
    studies = (from_counts(int(n), 50, "duo-trio") for n in (critical, critical + step))
    outcomes = [discrimination.wishes(study, {"Difference": wish}).iat[0, 0] for study in studies]
    assert outcomes == ["met", "undecided"]
    tail = stats.binom.cdf(critical, 50, 0.55) if margin else stats.binom.sf(critical - 1, 50, 0.55)
    assert power == pytest.approx(tail)


def test_panel_sizes_are_the_ends_of_the_sawtooth():
    size = sk.power.panel_size("tetrad", margin=1, power=0.9).loc["tetrad"]
    power = sk.power.discrimination(range(1, 400), "tetrad", margin=1).loc["tetrad", "power"]
    assert size["assessors"] == power.index[power >= 0.9][0] < size["stable"]
    assert size["stable"] == power.index[power < 0.9][-1] + 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: from_counts(49, 14, "triangle"), "number right first"),
        (lambda: from_counts(0.3, 14, "triangle"), "whole number"),
        (lambda: from_counts([1, 2], [3, 3, 3], "triangle"), "one for each"),
        (lambda: from_counts(1, 10**12, "triangle"), "limit"),
        (lambda: from_counts(4, 14, "triangel"), "Did you mean 'triangle'"),
        (lambda: discrimination.psychometric(-1, "tetrad"), "negative"),
        (lambda: discrimination.inverse_psychometric(55, "tetrad"), "divide by 100"),
        (lambda: discrimination.verdicts(sk.simulate.paired()), "sk.paired"),
        (lambda: sk.power.discrimination(dprime=1, pd=0.3), "not both"),
        (lambda: sk.power.panel_size(dprime=1, margin=0.5), "smaller than the margin"),
        (lambda: sk.simulate.discrimination(spread=2), "from 0 to 1"),
    ],
)
def test_mistakes_name_the_remedy(call, message):
    with pytest.raises(sk.DataError, match=message):
        call()
