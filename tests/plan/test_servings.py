"""The properties of a serving plan, over many sizes."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st
from pandas.testing import assert_frame_equal

import sensorykit as sk
from sensorykit.plan.blinding import CODES

sizes = {
    "n_products": st.integers(2, 13),
    "assessors": st.integers(1, 30),
    "replicates": st.integers(1, 4),
    "seed": st.integers(0, 99),
}
PROTOCOL_ORDERS = {"triangle": 6, "tetrad": 6, "duo-trio": 4, "2-afc": 2, "3-afc": 3, "paired": 2}


def carry_over(plan):
    before = plan.groupby(["assessor", "session"])["product"].shift()
    names = plan["product"].unique()
    counts = pd.crosstab(before, plan["product"]).reindex(index=names, columns=names, fill_value=0)
    return counts.to_numpy()[~np.eye(len(names), dtype=bool)]


@pytest.mark.parametrize("n_products", range(2, 13))
@pytest.mark.parametrize("replicates", [1, 2])
def test_a_complete_design_is_exactly_balanced(n_products, replicates):
    orders = n_products * (1 + n_products % 2)
    plan = sk.plan.serving(n_products, assessors=3 * orders // replicates, replicates=replicates)
    each = 3 * orders // n_products
    assert (pd.crosstab(plan["product"], plan["order"]) == each).all(axis=None)
    assert (carry_over(plan) == each).all()
    assert "would use" not in sk.plan.balance(plan)


@given(**sizes)
def test_any_size_is_as_near_as_whole_numbers_allow(n_products, assessors, replicates, seed):
    plan = sk.plan.serving(n_products, assessors=assessors, replicates=replicates, rng=seed)
    assert np.ptp(pd.crosstab(plan["product"], plan["order"]).to_numpy()) <= 1
    assert np.ptp(carry_over(plan)) <= 1 + n_products % 2


@given(**sizes, per_session=st.integers(1, 6))
def test_everybody_tastes_everything_and_no_product_is_tied_to_a_day(
    n_products, assessors, replicates, seed, per_session
):
    options = {"assessors": assessors, "replicates": replicates, "per_session": per_session}
    plan = sk.plan.serving(n_products, **options, rng=seed)
    assert_frame_equal(plan, sk.plan.serving(n_products, **options, rng=seed))
    assert len(plan) == n_products * assessors * replicates
    assert not plan.duplicated(["assessor", "replicate", "product"]).any()
    trays = plan.groupby(["assessor", "session"])
    assert trays.size().max() <= per_session and np.ptp(trays.size()) <= 1
    assert (trays.cumcount() + 1 == plan["order"]).all()
    assert (plan.groupby("session")["replicate"].nunique() == 1).all()
    if assessors >= 2 * n_products:
        assert pd.crosstab(plan["product"], plan["session"]).all(axis=None)


def test_sessions_are_even_and_products_meet_about_equally_often():
    plan = sk.plan.serving(8, assessors=16, replicates=3, per_session=4)
    assert (pd.crosstab(plan["product"], plan["session"]) == 8).all(axis=None)
    trays = pd.crosstab([plan["assessor"], plan["session"]], plan["product"]).to_numpy()
    meetings = (trays.T @ trays)[np.triu_indices(8, 1)]
    # Two products share 3/7 of the 48 replicates on average. One square, repeated, gives 0 to 36.
    assert np.abs(meetings - 48 * 3 / 7).max() < 48 * 3 / 7 / 3


def test_an_assessor_has_a_new_order_in_each_replicate():
    plan = sk.plan.serving(4, assessors=12, replicates=2)
    orders = plan.groupby(["assessor", "replicate"])["product"].agg(tuple).unstack()
    assert (orders[1] != orders[2]).all()


@given(**sizes)
@settings(max_examples=10)
def test_codes_are_unique_and_new_in_each_replicate(n_products, assessors, replicates, seed):
    plan = sk.plan.serving(n_products, assessors=assessors, replicates=replicates, rng=seed)
    labels = plan[["replicate", "product", "code"]].drop_duplicates()
    assert len(labels) == n_products * replicates and labels["code"].is_unique


def test_easy_codes_are_never_used():
    easy = {111, 999, 123, 321, 789, 100, 500, 101, 747, 911, 246, 135, 250}
    assert easy.isdisjoint(CODES) and 100 <= CODES.min() <= CODES.max() <= 999


@pytest.mark.parametrize(("kind", "n_orders"), PROTOCOL_ORDERS.items())
@pytest.mark.parametrize("assessors", [5, 12, 31])
def test_trials_use_each_order_in_turn(kind, n_orders, assessors):
    plan = sk.plan.trials(["Old", "X", "Y"], kind=kind, assessors=assessors, replicates=2)
    trials = plan.groupby(["assessor", "replicate", "test_product"])
    served = trials["product"].agg(lambda tray: "".join(np.where(tray == "Old", "A", "B")))
    assert (served == trials["arrangement"].first().astype(str)).all()
    counts = pd.crosstab(served.index.get_level_values("test_product"), served.to_numpy())
    assert counts.shape == (2, n_orders) and np.ptp(counts.to_numpy()) <= 1
    assert (trials["code"].nunique() == trials.size()).all()
    labels = plan[["replicate", "test_product", "product", "code"]].drop_duplicates()
    assert labels["code"].is_unique


def test_a_code_does_not_give_away_the_odd_sample():
    plan = sk.plan.trials(2, kind="triangle", assessors=60)
    is_odd = plan.groupby(["assessor", "product"])["code"].transform("size") == 1
    assert set(plan["code"][is_odd]) == set(plan["code"])


def test_all_pairs_are_served_both_ways_round():
    plan = sk.plan.trials(4, kind="pairs", assessors=6)
    pairs = plan.groupby(["assessor", "order"])["product"].agg(tuple).value_counts()
    assert len(pairs) == 12 and (pairs == 3).all()


def test_the_balance_is_stated_with_the_panel_that_would_be_exact():
    assert sk.plan.balance(sk.plan.serving(3, assessors=10)) == (
        "Each product comes 3 to 4 times in each position. Each product follows each other product "
        "2 to 4 times. A panel of 6 or 12 would use every order equally often."
    )
    assert sk.plan.balance(sk.plan.trials(2, kind="triangle", assessors=4)) == (
        "Each of the 6 orders of the samples is served 0 to 1 times in each comparison. A panel of "
        "6 would use every order equally often."
    )


@pytest.mark.parametrize(
    ("products", "options", "cause"),
    [
        (["A"], {}, "at least 2"),
        ("Oat", {}, "at least 2"),
        (["Oat", "oat"], {}, "Two products are called 'oat'"),
        (3, {"assessors": 0}, "assessors must be"),
        (3, {"assessors": 10**9}, "limit"),
        (3, {"per_session": 0}, "per_session must be"),
        (200, {"replicates": 3}, "three-digit codes"),
    ],
)
def test_refusals(products, options, cause):
    with pytest.raises(sk.DataError, match=cause):
        sk.plan.serving(products, **{"assessors": 2, **options})


@pytest.mark.parametrize("n_products", [4, 6, 8, 10, 12])
@pytest.mark.parametrize("n_assessors", [2, 3, 4, 6, 9, 12, 15])
def test_a_panel_of_any_size_shares_each_product_between_two_sessions(n_products, n_assessors):
    plan = sk.plan.serving(n_products, assessors=n_assessors, per_session=n_products // 2)
    counts = pd.crosstab(plan["product"], plan["session"]).to_numpy()
    assert (counts.min(), counts.max()) == (n_assessors // 2, (n_assessors + 1) // 2)
