"""Expected values are from SciPy's t tests and from least squares with a term for each consumer."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import sensorykit as sk


def jar_study(rows, jar=None, liking="Liking"):
    """Rows of consumer, product, replicate, liking and sweetness."""
    frame = pd.DataFrame(rows, columns=["assessor", "product", "replicate", "Liking", "Sweet"])
    keys, answers = frame.iloc[:, :3].astype(str), frame.iloc[:, 3:]
    return sk.Profile.from_rows(
        keys, answers.to_numpy(float), answers.columns, liking=liking, jar=jar or {"Sweet": 3}
    )


@pytest.mark.parametrize(("low", "middle", "high"), [(1, 2, 3), (-2, 0, 1), (4, 5, 9)])
def test_opposite_complaints_do_not_cancel(low, middle, high):
    answers = [low, low, middle, high, high, np.nan]
    rows = [(k, p, 1, 5, answer) for k, answer in enumerate(answers) for p in "AB"]
    table = sk.consumer.jar(jar_study(rows, {"Sweet": middle}))
    assert_allclose(table, [[0.4, 0.2, 0.4]] * 2)


def test_a_penalty_is_welchs_test_with_holms_adjustment_within_the_product():
    study = sk.simulate.consumer(80, 2, attributes=["Sweet", "Sour"], missing=0.1, rng=3)
    frame, table = study.to_frame(), sk.consumer.penalties(study, alpha=0.1)
    for (attribute, product, side), row in table.iterrows():
        served = frame[frame["product"] == product]
        critical = served[attribute] < 3 if side == "too little" else served[attribute] > 3
        groups = served["Liking"][served[attribute] == 3], served["Liking"][critical]
        test = stats.ttest_ind(*groups, equal_var=False)
        drop = groups[0].mean() - groups[1].mean()
        expected = [critical.mean(), drop, *test.confidence_interval(0.9), test.pvalue]
        assert_allclose(row.iloc[:5], expected, rtol=1e-8)
    smallest = table.xs("P1", level="product").nsmallest(1, "p_value").iloc[0]
    assert smallest["p_adjusted"] == pytest.approx(4 * smallest["p_value"])


def test_a_group_of_four_has_a_drop_and_no_test():
    rows = [(k, p, 1, k % 3 + 4 * (k >= 4), 3 + (k < 4)) for k in range(13) for p in "AB"]
    row = sk.consumer.penalties(jar_study(rows)).loc[("Sweet", "A", "too much")]
    assert row["drop"] == pytest.approx(5 - 0.75)
    assert row[["lower", "upper", "p_value", "p_adjusted"]].isna().all()


def test_a_consumer_who_is_served_again_counts_once():
    rows = sk.simulate.consumer(40, 2, attributes=["Sweet"]).to_frame().to_numpy().tolist()
    again = [[who, product, 2, *answers] for who, product, _, *answers in rows[:30]]
    once, twice = (sk.consumer.penalties(jar_study(r)) for r in (rows, rows + again))
    pd.testing.assert_frame_equal(once, twice)


def test_without_liking_there_are_proportions_and_advice_but_no_drops():
    study = sk.simulate.consumer(100, ["A", "B", "C"], liking=None, attributes=1, offset=[-1, 0, 1])
    table = sk.consumer.penalties(study)
    assert table["share"].notna().all() and table["drop"].isna().all()
    advice = sk.consumer.changes(study).set_index("product")["change"]
    assert advice.to_dict() == {"A": "more", "C": "less"}


def test_a_costly_complaint_of_under_a_fifth_is_no_advice():
    def advised(complaints):
        rows = [
            (k, p, 1, k % 2 + 6 * (k >= complaints), 3 + (k < complaints))
            for k in range(50)
            for p in "AB"
        ]
        return len(sk.consumer.changes(jar_study(rows)))

    assert (advised(9), advised(10)) == (0, 2)


def test_a_lift_is_the_slope_within_consumers_with_its_jackknife_error():
    study = sk.simulate.cata(25, 4, 2, attributes=["Crisp"], lift=1, missing=0.2, rng=1)
    frame = study.to_frame()
    frame = frame[frame.groupby("assessor")["Crisp"].transform("nunique") == 2]

    def slope(rows):
        design = np.column_stack([rows["Crisp"], pd.get_dummies(rows["assessor"])])
        return np.linalg.lstsq(design.astype(float), rows["Liking"])[0][0]

    without = np.array([slope(frame[frame["assessor"] != k]) for k in frame["assessor"].unique()])
    n = len(without)
    se = np.sqrt((n - 1) / n * ((without - without.mean()) ** 2).sum())
    p_value = 2 * stats.t.sf(abs(slope(frame)) / se, n - 1)
    row = sk.consumer.lifts(study).loc["Crisp"]
    assert_allclose(row[["lift", "se", "p_value"]], [slope(frame), se, p_value], rtol=1e-7)


def test_a_term_that_nobody_cites_has_no_lift_and_stops_no_other():
    study = sk.simulate.cata(40, attributes=["A", "B"], citation={"A": 0, "B": 0.4}, lift=1)
    assert sk.consumer.lifts(study)["p_adjusted"].isna().tolist() == [True, False]


def test_each_consumer_is_compared_with_their_own_ideal():
    study = sk.simulate.cata(40, 2, attributes=["Crisp"], ideal=0.5, missing=0.2).anonymised()
    cited = study.to_frame().pivot(index="assessor", columns="product", values="Crisp")
    both = cited[["P1", "Ideal"]].dropna()
    row = sk.consumer.against_ideal(study).loc[("Crisp", "P1")]
    expected = [*both.mean(), stats.ttest_rel(both["P1"], both["Ideal"]).pvalue]
    assert_allclose(row[["share", "reference", "p_value"]], expected)


def test_the_ideal_is_followed_only_where_liking_agrees():
    lift = {"Liked": 1.5, "Disliked": -1.5, "Neutral": 0}
    study = sk.simulate.cata(150, 2, attributes=list(lift), ideal=0.8, lift=lift)
    advice = sk.consumer.changes(study)
    assert advice[["attribute", "change"]].to_numpy().tolist() == [["Liked", "more"]] * 2


@pytest.mark.parametrize(
    ("analysis", "study", "remedy"),
    [
        (sk.consumer.jar, sk.simulate.profile(), "jar="),
        (sk.consumer.lifts, sk.simulate.cata(10), "liking="),
        (sk.consumer.against_ideal, sk.simulate.cata(10), "ideal="),
        (sk.consumer.penalties, sk.simulate.paired(), "sk.paired"),
    ],
)
def test_a_study_that_lacks_something_is_told_the_remedy(analysis, study, remedy):
    with pytest.raises(sk.DataError, match=remedy):
        analysis(study)


def test_the_orange_juices_agree_with_r(public, reference):
    study = sk.read(public / "orange_jar.csv", jar=["Nc", "Io", "Su", "Ac", "Bt", "Pu"])
    expected = reference("jar_orange").set_index(["attribute", "product", "side"])
    table = sk.consumer.penalties(study).loc[expected.index, expected.columns]
    assert_allclose(table, expected, atol=1e-5)


def test_the_apples_agree_with_r(public, reference):
    study = sk.read(public / "cata_and_liking.csv", kind="cata", ideal="Ideal")
    columns = ["lift", "se"]
    assert_allclose(sk.consumer.lifts(study)[columns], reference("cata_lift")[columns], atol=1e-5)
