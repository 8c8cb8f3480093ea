import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import sensorykit as sk
from sensorykit.profile.designs import mixed, reml

KEYS = ["assessor", "product", "replicate"]
TEST = ["F", "df", "df_denominator", "p_value"]


@pytest.fixture(scope="module")
def laid_over(simulated):
    """The rows that expected/designs.R analyses."""
    frame = simulated.to_frame()
    number = frame["product"].map(ord) - 65
    assessor, replicate = frame["assessor"].astype(int), frame["replicate"].astype(int)
    session = 2 * replicate + number // replicate % 2
    rows = frame[KEYS].assign(
        A=number // 6,
        B=number // 3 % 2,
        C=number % 3,
        session=session,
        order=(5 * number + assessor + 7 * replicate) % 12 + 1,
        y=frame["Salty"] + np.sin((session - 1) ** 2) + np.cos((number * replicate) ** 2) / 2,
    )
    return rows[(number < 12) & ((frame.index + 1) % 5 != 0)]


@pytest.fixture(scope="module")
def real_designs(public, from_rows):
    tv = pd.read_csv(public / "TVbo.txt", sep=";")
    tv = tv.rename(columns={"Assessor": "assessor", "Repeat": "replicate"})
    cream = pd.read_csv(public / "cream_cheese_profile.csv").iloc[:, 1:]
    cream.columns = ["product", "assessor", "replicate", "session", "order", *cream.columns[5:]]
    factors = ("TVset", "Picture")
    return {
        "TVbo": from_rows(tv, factors),
        "TVbo without every 7th row": from_rows(tv[(tv.index + 1) % 7 != 0], factors),
        "cream cheese": from_rows(cream.drop(columns="order")),
        "cream cheese with order": from_rows(cream),
    }


def noise(assessors=8, products=6, replicates=2, seed=0, **options):
    """Rows of a simulated study, with keys that are numbers from 0."""
    frame = sk.simulate.profile(assessors, products, replicates, rng=seed, **options).to_frame()
    frame[KEYS] = frame[KEYS].apply(lambda column: column.factorize()[0])
    return frame.rename(columns={"Attribute 1": "y"})


def test_real_designs_match_lmertest(real_designs, reference):
    variances = reference("design_variances").replace("Residual", "error")
    for case, wanted in reference("design_tests").groupby("case"):
        study, wanted = real_designs[case], wanted.set_index(["attribute", "term"])
        found = sk.profile.effects(study)
        assert sorted(found.index) == sorted(wanted.index)
        found = found.loc[wanted.index]
        assert_allclose(found["F"], wanted["F"], rtol=1e-4)
        assert_allclose(found[TEST[1:3]], wanted[TEST[1:3]], rtol=2e-3)
        assert_allclose(found["p_value"], wanted["p_value"], atol=1e-4)
        fits, own = mixed.full_fits(study), variances.query("case == @case")
        found = [fits[name].variances[term] for name, term in own[["attribute", "term"]].values]
        assert_allclose(found, own["variance"], rtol=1e-3, atol=1e-6)


def test_the_cream_cheese_verdicts_and_pairs_match_lmertest_and_emmeans(real_designs, reference):
    study, wanted = real_designs["cream cheese with order"], reference("design_pairs")
    study = study.select(wanted["attribute"])
    columns = ["difference", "se", "df", "p_value"]
    assert_allclose(sk.profile.pairwise(study)[columns], wanted[columns], rtol=1e-4, atol=1e-5)
    tests = reference("design_tests").query("case == 'cream cheese'").set_index("attribute")
    verdicts = sk.profile.verdicts(study)
    assert_allclose(verdicts["p_value"], tests.loc[verdicts.index, "p_value"], rtol=1e-3)


def test_three_factors_batches_and_order_match_lmertest(laid_over, from_rows, expected):
    wanted = expected("design_tests").set_index(["model", "term"])
    batches = from_rows(laid_over.drop(columns=list("ABC")), batches=True)
    studies = {"factors": from_rows(laid_over.drop(columns="session"), "ABC"), "batches": batches}
    for name, study in studies.items():
        found = sk.profile.effects(study).loc["y"]
        assert sorted(found.index) == sorted(wanted.loc[name].index)
        assert_allclose(found[TEST], wanted.loc[name].loc[found.index], rtol=2e-3)
    assert_allclose(sk.profile.product_by_replicate(batches)[TEST], wanted.loc["three-way"])


def test_a_product_served_once_has_the_errors_of_emmeans(laid_over, from_rows, expected):
    study = from_rows(laid_over.query("product != 'B' or replicate == '1'")[[*KEYS, "y"]])
    found = sk.profile.pairwise(study).iloc[:11][["difference", "se", "df", "p_value"]]
    assert_allclose(found, expected("design_pairs").iloc[:, 1:], rtol=1e-4, atol=1e-6)
    assert sk.profile.means(study).loc["y", "se"].idxmax() == "B"


def test_four_sessions_give_the_errors_of_kenward_and_roger(laid_over, from_rows, expected):
    study = from_rows(laid_over.query("replicate != '3'")[[*KEYS, "session", "y"]])
    found = sk.profile.pairwise(study).iloc[:11][["difference", "se"]]
    assert_allclose(found, expected("few_days_pairs").iloc[:, 1:], rtol=1e-4, atol=1e-6)


def test_a_score_that_only_the_day_settles_separates_no_products(from_rows):
    rows = noise(products=4)
    rows["session"] = 2 * rows["replicate"] + rows["product"] // (rows["replicate"] + 1) % 2
    study = from_rows(rows.assign(y=rows["session"] ** 2 + rows["y"] / 1e4))
    pairs = sk.profile.pairwise(study)
    assert (pairs["se"] > 0).all()
    assert not pairs["differ"].any()


@settings(max_examples=10)
@given(st.integers(0, 10_000))
def test_the_blocks_give_what_whole_matrices_give(seed):
    rng = np.random.default_rng(seed)
    assessor, product = np.sort(np.arange(40) % 6), rng.permutation(40) % 4
    session, batch = rng.permutation(40) % 3, rng.permutation(40) % 5
    own, shared = {"a": assessor, "ap": 4 * assessor + product}, {"s": session, "b": batch}
    blocks, y, variances = (
        reml.Blocks(assessor, [product], own, shared),
        *np.split(rng.random(45), [40]),
    )
    found = reml.Likelihood(blocks, blocks.padded(y), variances)

    kernels = np.array([t[:, None] == t for t in (np.arange(40), *own.values(), session, batch)])
    inverse, x = np.linalg.inv(np.tensordot(variances, kernels, 1)), np.eye(4)[product]
    solution = np.linalg.solve(x.T @ inverse @ x, x.T @ inverse)
    p = inverse - inverse @ x @ solution
    pk = p @ kernels
    determinants = np.linalg.slogdet(x.T @ inverse @ x)[1] - np.linalg.slogdet(inverse)[1]
    assert found.deviance == pytest.approx(determinants + y @ p @ y)
    assert_allclose(2 * found.gradient, y @ pk @ p @ y - np.einsum("kaa->k", pk))
    assert_allclose(2 * found.expected_information, np.einsum("kab,lba->kl", pk, pk))
    assert_allclose(found.covariance_slopes(), solution @ kernels @ solution.T, atol=1e-12)


def test_a_balanced_factor_is_tested_against_its_own_interaction(from_rows):
    rows = noise(disagreement=1, effects=1)
    rows = rows.assign(Fat=rows["product"] // 2, Salt=rows["product"] % 2)
    own_views = np.random.default_rng(0).normal(0, 2, (8, 5))
    rows["y"] += own_views[rows["assessor"], rows["Fat"]]
    rows["y"] += own_views[rows["assessor"], 3 + rows["Salt"]]
    study = from_rows(rows, ("Fat", "Salt"))
    by_salt = rows.groupby(["Salt", "assessor"])["y"].mean().unstack().to_numpy()
    paired = stats.ttest_rel(*by_salt)
    row = sk.profile.effects(study).loc[("y", "Salt"), TEST].astype(float)
    assert_allclose(row, [paired.statistic**2, 1, 7, paired.pvalue], rtol=1e-5)
    means = sk.profile.factor_means(study, "Salt").loc["y"]
    assert_allclose(means["mean"], by_salt.mean(axis=1))
    assert_allclose(means["se"], stats.sem(by_salt[0] - by_salt[1]) / np.sqrt(2), rtol=1e-5)
    cells = sk.profile.factor_means(study, ["Salt", "Fat"]).loc["y", "mean"]
    assert_allclose(cells, rows.groupby(["Salt", "Fat"])["y"].mean())


def test_a_missing_combination_does_not_pass_for_a_factors_effect(from_rows):
    rows = noise(error=0.05)
    rows = rows.assign(Fat=rows["product"] // 2, Salt=rows["product"] % 2)
    study = from_rows(
        rows.assign(y=rows["y"] + 3 * rows["Fat"])[rows["product"] < 5], ("Fat", "Salt")
    )
    table = sk.profile.effects(study).loc["y"]
    assert table["df"].tolist() == [2, 1, 1]
    assert table.index[table["p_value"] < 0.01].tolist() == ["Fat"]
    means = sk.profile.factor_means(study, "Salt")
    assert np.ptp(means["mean"]) < 0.05 and set(means["letters"]) == {"a"}


def test_a_day_is_not_taken_for_a_product(from_rows):
    rows = noise(replicates=1, effects=[0, 0, 6, 0, 0, 0])
    rows = rows.assign(session=rows["product"] // 3, y=rows["y"] + 20 * (rows["product"] // 3))
    study = from_rows(rows, control="0")
    pairs = sk.profile.pairwise(study).loc["y"]
    assert pairs.index[pairs["differ"]].tolist() == [("0", "2"), ("1", "2")]
    assert pairs["p_value"].count() == 6 and "sessions" in pairs.loc[("0", "3"), "note"]
    assert sk.profile.effects(study)["df"].item() == 4
    assert sk.profile.against_control(study)["direction"].tolist() == ["", "higher", "", "", ""]
    assert set(sk.profile.standouts(study)["direction"]) == {""}
    assert "one session only" in sk.profile.model(study).cautions[0]
    one_a_day = sk.profile.verdicts(from_rows(rows.assign(session=rows["product"])))
    assert one_a_day["p_value"].isna().all() and "sessions" in one_a_day["note"].item()


def test_days_that_differ_show_no_difference(shared, from_rows):
    rows = pd.read_csv(shared / "data" / "cases" / "day_effect.csv").rename(columns=str.lower)
    assert not sk.profile.verdicts(from_rows(rows.assign(replicate=1)))["significant"].any()


def test_groups_that_always_share_a_session_are_compared_on_the_sessions_df(from_rows):
    rows = noise(effects=[0, 0, 2, 0, 0, 0], disagreement=0.5)
    session = 2 * rows["replicate"] + rows["product"] // 3
    study = from_rows(rows.assign(session=session, y=rows["y"] + 5 * np.sin(session**2)))
    df = sk.profile.pairwise(study).loc["y", "df"]
    assert df["0", "1"] > 20 and df["0", "3"] == pytest.approx(2, abs=0.2)
    f, df, df_denominator, p = sk.profile.effects(study)[TEST].iloc[0]
    assert df == 4 and p == pytest.approx(stats.f.sf(f, 4, df_denominator) * 5 / 4) and p < 0.01


def test_the_design_chooses_the_model(from_rows):
    rows = noise(12)
    product, replicate = rows["product"], rows["replicate"]
    latin = (product + rows["assessor"]) % 6 + 1
    designs = {
        "": [
            rows.assign(session=replicate, order=latin).sample(frac=0.9, random_state=0),
            rows.assign(session=rows["assessor"] % 3)[latin > 2],
            rows.assign(order=product + 1),
        ],
        "only some": [
            rows.assign(session=2 * replicate + (product + rows["assessor"]) % 2),
            rows.assign(session=replicate)[(product > 0) | (replicate > 0)],
        ],
        "more often": [rows[(product > 0) | (replicate > 0)]],
        "not balanced": [rows.assign(order=latin.where(rows["assessor"] < 2, product + 1))],
    }
    for reason, tables in designs.items():
        for table in tables:
            chosen = sk.profile.model(from_rows(table))
            assert chosen.mixed == bool(reason) and reason in chosen.reason
    assert "batch" in sk.profile.model(from_rows(rows, batches=True)).reason


def test_an_order_that_cannot_be_told_from_the_products_is_a_caution(from_rows):
    rows = noise(10)
    same = from_rows(rows.assign(order=rows["product"] + 1))
    assert "same order" in sk.profile.model(same).cautions[0]
    assert np.isnan(sk.profile.effects(same).loc[("y", "order"), "p_value"])
    rest = (rows["product"] + rows["assessor"]) % 5 + 2
    control_first = from_rows(rows.assign(order=rest.where(rows["product"] > 0, 1)))
    assert "place of 0" in sk.profile.model(control_first).cautions[0]
    assert sk.profile.effects(control_first).loc[("y", "order"), "df"] == 4


def test_the_first_position_is_found_and_kept_out_of_the_means(from_rows):
    rows = noise(12, error=0.05)
    order = ((rows["product"] + rows["assessor"]) % 6).where(rows["assessor"] < 3, rows["product"])
    study = from_rows(rows.assign(order=order + 1, y=rows["y"] + 2 * (order == 0)))
    row = sk.profile.order_effect(study).loc["y"]
    assert (row["first"], row["shift"], row["product_range"]) == pytest.approx((2, 2, 0), abs=0.1)
    assert row["p_value"] < 1e-6
    assert_allclose(sk.profile.mean_table(study), rows["y"].mean() + 2 / 6, atol=0.05)


def test_awkward_scores_get_an_answer_or_a_reason(from_rows):
    rows = noise(effects=[0, 1, 2, 3, 4, 5], disagreement=1)
    rows = rows.assign(
        copied=rows.groupby(KEYS[:2])["y"].transform("first"),
        exact=rows["product"] + 2.0 * rows["assessor"],
        lone=np.where(rows.index == 5, 3.0, 0),
        huge=rows["y"] * 1e6 + 1e9,
        part=rows["y"].where(rows["product"] != 1),
        constant=4.0,
    )
    study = from_rows(
        rows.assign(Fat=rows["product"] // 2, Salt=rows["product"] % 2),
        ("Fat", "Salt"),
        keep=["exact", "huge"],
        kind="profile",
    )
    verdicts = sk.profile.verdicts(study)
    assert verdicts.index[~verdicts["significant"]].tolist() == ["lone", "constant"]
    assert verdicts.loc["huge", "F"] == pytest.approx(verdicts.loc["y", "F"], rel=1e-6)
    assert_allclose(sk.profile.mean_table(study)["exact"], np.arange(6) + 7)
    for table in (sk.profile.effects(study), sk.profile.pairwise(study)):
        assert (table["p_value"].isna() == (table["note"] != "")).all()


def test_a_model_past_the_limit_is_refused_before_it_is_built(from_rows):
    rows = noise(2, 2, 1100)
    study = from_rows(rows.assign(order=rows["replicate"] % 2 + 1))
    assert "too large" in sk.profile.product_by_replicate(study)["note"].item()
    with pytest.raises(sk.DataError, match="too large for the model"):
        sk.profile.verdicts(sk.read(study.to_frame(), batches=True))


def test_a_variance_at_zero_lends_no_df_to_the_conservative_p_value(from_rows):
    rows = noise(8, 4, attributes=60, effects=[0, 0, 0, 1.5], disagreement=1)
    study = from_rows(rows.assign(A=rows["product"] // 2, B=rows["product"] % 2), "AB")
    rows = sk.profile.effects(study).xs("A:B", level="term")
    pooled = rows["df_denominator"] > 7.001  # the ANOVA has 7
    assert 0 < pooled.sum() < 60
    assert (rows["p_cautious"] >= stats.f.sf(rows["F"], 1, 7.001))[pooled].all()
    assert_allclose(rows["p_cautious"][~pooled], rows["p_value"][~pooled], rtol=1e-4)
    assert_allclose(rows["p_adjusted"], stats.false_discovery_control(rows["p_cautious"]))


def test_products_at_zero_lend_no_df_to_an_interaction(from_rows):
    """Only one product varies, so an interaction comes down to a t test of that product."""
    rows = noise(12, 8, disagreement=1)
    rows["y"] = (rows["y"] - rows["y"].mean() + 1) * (rows["product"] == 0)
    factorial = rows.assign(A=rows["product"] // 2, B=rows["product"] % 2)
    study = from_rows(factorial, "AB", scale=(-10, 10))
    t_test = stats.ttest_1samp(study.scores("y")[:, 0].mean(axis=1), 0)
    interaction = sk.profile.effects(study).loc[("y", "A:B")]
    assert interaction["p_value"] < t_test.pvalue / 2
    assert interaction["p_cautious"] == pytest.approx(t_test.pvalue, rel=0.01)
    replicates = sk.profile.product_by_replicate(study).loc["y"]
    change = stats.ttest_rel(*study.scores("y")[:, 0].T)
    assert_allclose(replicates[TEST].astype(float), [change.statistic**2, 1, 11, change.pvalue])


def test_a_term_that_is_cited_for_one_product_has_one_df_for_its_replicates(from_rows):
    rows = noise(12, 8)
    rows["y"] = 1 * ((rows["y"] > rows["y"].mean()) & (rows["product"] == 0))
    table = sk.profile.product_by_replicate(from_rows(rows, kind="cata"))
    assert_allclose(table[["df", "df_denominator"]], [[1, 11]])


@pytest.mark.parametrize("design", ["as planned", "one made up", "an absentee", "own dates"])
def test_products_that_had_one_day_each_are_not_compared_across_days(design):
    frame = sk.simulate.profile(10, 6, 1, attributes=["y"]).to_frame()
    second = frame["product"] > "P3"
    frame = frame.assign(y=frame["y"] + 5 * second, Session=1 + second)
    if design == "one made up":
        frame.loc[0, "Session"] = 2
    elif design == "an absentee":
        frame.loc[frame["assessor"] == "1", "Session"] = 3
    elif design == "own dates":
        frame["Session"] += 10 * frame["assessor"].astype(int)
    study = sk.read(frame)
    assert sk.profile.model(study).groups == (("P1", "P2", "P3"), ("P4", "P5", "P6"))
    assert "Only products from the same session" in sk.profile.model(study).cautions[0]
    p = sk.profile.pairwise(study).loc["y", "p_value"]
    assert np.isnan(p["P1", "P4"]) and p["P1", "P2"] > 0


def test_an_effect_of_order_is_no_change_between_replicates():
    study = sk.simulate.profile(12, 4, attributes=["y"], error=0.5)
    assessor, product, replicate = study.keys.T
    positions = np.where((replicate == 1) & (assessor > 2), 4 - product, 1 + product)
    rested = study.to_frame().assign(order=positions)
    tired = sk.read(rested.assign(y=rested["y"] + 5 * (positions == 1)))
    found, wanted = (sk.profile.product_by_replicate(own)["F"] for own in (tired, sk.read(rested)))
    assert_allclose(found, wanted)


def test_the_caution_names_every_product_that_kept_its_place():
    study = sk.simulate.profile(10, 5)
    positions = study.keys[:, 1] + 1
    positions[[0, 2]] = 2, 1
    (caution,) = sk.profile.model(sk.read(study.to_frame().assign(order=positions))).cautions
    assert "the place of P3, P4 and P5" in caution


def test_products_that_were_spread_thinly_over_many_days_are_all_compared():
    frame = sk.simulate.profile(12, 2, 1).to_frame()
    number = frame["assessor"].astype(int)
    # Four came on two set dates, one for each product. The others had both on a date of their own.
    frame["Session"] = np.where(number <= 4, frame["product"], frame["assessor"])
    assert sk.profile.model(sk.read(frame, session="Session")).groups == (("P1", "P2"),)


def test_days_that_move_only_the_scored_products_widen_a_difference_from_zero(from_rows):
    rows = noise(replicates=3, error=0.01, level=0.05)
    session = 2 * rows["replicate"] + rows["product"] // (rows["replicate"] + 1) % 2
    scores = (rows["y"] + np.sin(session**2)) * (rows["product"] < 2)
    pairs = sk.profile.pairwise(from_rows(rows.assign(session=session, y=scores), scale=(0, 9)))
    days = scores[rows["product"] == 0].groupby(session).mean()
    assert pairs.loc[("y", "0", "5"), "se"] == pytest.approx(stats.sem(days), rel=0.01)
