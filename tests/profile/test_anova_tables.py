import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import sensorykit as sk

FILES = ["Data_Bread.xlsx", "TVbo.txt", "biscuits_sensory_profile_with_NA.xlsx", "cheese.csv"]
FILES += ["compote.txt", "cream_cheese_profile.csv", "profile.csv", "torrimiss.csv"]


@pytest.mark.parametrize("file", FILES)
def test_the_product_test_matches_r_on_real_panels(file, real, reference):
    wanted = reference("profile_anova").query("file == @file").set_index("attribute")
    table = sk.profile.anova(real(file))
    product = table.xs("product", level="effect")
    assert sorted(product.index) == sorted(wanted.index)
    wanted = wanted.loc[product.index]
    assert_allclose(product[["F", "df"]], wanted[["F", "df"]], rtol=1e-6)
    assert_allclose(product["p_value"], wanted["p_value"], rtol=1e-6)
    assert_allclose(table.xs("interaction", level="effect")["df"], wanted["df_denominator"])


def test_gaps_and_unequal_replicates_match_r(gappy, expected):
    table = sk.profile.anova(gappy).loc["Salty"].loc[["assessor", "product"]]
    assert_allclose(table[["F", "p_value"]], expected("gaps_anova")[["F", "p"]], rtol=1e-9)


def test_balanced_sums_of_squares_add_up(simulated):
    ss = sk.profile.anova(simulated)["ss"].groupby(level="attribute", sort=False).sum()
    assert_allclose(ss, simulated.values.var(axis=0) * len(simulated.values))


def test_the_mam_table_matches_sensmixed(cheese, reference):
    wanted = reference("cheese_mam_ca").set_index(["attribute", "effect"])
    table = sk.profile.mam(cheese).loc[wanted.index]
    assert_allclose(table[["ss", "df"]], wanted[["ss", "df"]], atol=5.1e-5)
    assert_allclose(table["F"], wanted["F"], atol=5.1e-5)
    assert_allclose(table["p_value"], wanted["p_value"], rtol=5e-4, atol=1e-15)


@pytest.mark.parametrize(
    ("method", "adjusted", "alpha"),
    [("mam_ca", True, 0.2), ("mam_a", True, 1), ("mam_c", False, 0.2), ("mam", False, None)],
)
def test_the_four_variants_match_r(simulated, expected, method, adjusted, alpha):
    table = sk.profile.mam(simulated, adjusted=adjusted, alpha_scaling=alpha)
    assert_allclose(table.xs("product", level="effect")["F"], expected("f")[method])


def test_scaling_and_disagreement_make_up_the_interaction_with_gaps(gappy):
    parts = sk.profile.mam(gappy).loc["Acidic"].loc[["scaling", "disagreement"], ["ss", "df"]]
    whole = sk.profile.anova(gappy).loc[("Acidic", "interaction"), ["ss", "df"]]
    assert_allclose(parts.sum(), whole.astype(float))


def test_an_attribute_that_cannot_be_tested_has_a_reason_and_stops_no_other():
    frame = sk.simulate.profile(4, 4, effects=2).to_frame().rename(columns={"Attribute 1": "fine"})
    frame["constant"] = 3.3
    frame["one product"] = frame["fine"].where(frame["product"] == "P1")
    frame["one assessor"] = frame["fine"].where(frame["assessor"] == "1")
    frame["unlinked"] = frame["fine"].where((frame["assessor"] < "3") == (frame["product"] < "P3"))
    study = sk.read(frame, attributes=list(frame.columns[3:]))
    for analyse, column in [
        (sk.profile.anova, "ms"),
        (sk.profile.mam, "ms"),
        (sk.profile.verdicts, "p_value"),
        (sk.profile.means, "se"),
        (sk.profile.pairwise, "p_value"),
        (sk.profile.standouts, "p_value"),
        (sk.profile.performance, "scaling"),
        (sk.profile.replicate_effect, "p_value"),
    ]:
        table = analyse(study)
        fine = table.index.get_level_values("attribute") == "fine"
        assert table.loc[fine, column].notna().all()
        assert table.loc[~fine, column].isna().all()
        assert (table.loc[~fine, "note"] != "").all()


def test_two_replicates_are_compared_by_a_paired_t_test(simulated):
    rounds = simulated.scores("Sweet").mean(axis=1)
    row = sk.profile.replicate_effect(simulated).loc["Sweet"]
    assert row["p_value"] == pytest.approx(stats.ttest_rel(*rounds.T).pvalue)
    assert row["shift"] == pytest.approx(np.ptp(rounds.mean(axis=0)))


def test_a_paired_study_is_refused():
    with pytest.raises(sk.DataError, match=r"sk\.paired"):
        sk.profile.anova(sk.datasets.appendix_a())
