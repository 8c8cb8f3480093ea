import numpy as np
import pytest
from hypothesis import given, strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import minimize

import sensorykit as sk
from sensorykit.profile.cells import Attribute, Cells
from sensorykit.profile.methods import assessor_model
from sensorykit.profile.methods.eigen import largest_eigenvalue
from sensorykit.profile.methods.f_statistics import f_values

ITERATED = ["additive", "multiplicative"]
seeds = st.integers(0, 10_000)


def observed(study):
    return sk.profile.permutation_test(study, n_resamples=1, n_jobs=1).wide("F")


def assert_f_values(found, wanted, rtol):
    # The paper's stopping rule leaves the assessor model within 5e-3 of its optimum.
    assert_allclose(found[ITERATED], wanted[ITERATED], rtol=5e-3)
    assert_allclose(found.drop(columns=ITERATED), wanted.drop(columns=ITERATED), rtol=rtol)


def test_all_nine_match_r_on_the_shipped_study(simulated, expected):
    assert_f_values(observed(simulated), expected("f").set_index("attribute"), 1e-9)


def test_all_nine_match_the_papers_code(cheese, reference):
    assert_f_values(observed(cheese), reference("cheese_f").set_index("attribute"), 1e-4)


@given(seeds, st.sampled_from([0, 0.15]), st.floats(-1e4, 1e4), st.sampled_from([1e-4, -1, 250]))
def test_f_ignores_row_order_labels_origin_and_unit(seed, missing, shift, unit):
    study = sk.simulate.profile(7, 5, effects=1, scaling=0.5, missing=missing, rng=seed)
    frame = study.to_frame().sample(frac=1, random_state=seed)
    frame["assessor"] = frame["assessor"].map(lambda label: f"J{int(label) * 3 % 7}")
    frame["product"] = frame["product"].map(lambda label: "zxwyv"[int(label[1:]) - 1])
    frame["Attribute 1"] = (frame["Attribute 1"] + shift) * unit
    assert_allclose(observed(sk.read(frame)), observed(study), rtol=1e-6)


@given(seeds, st.sampled_from(sk.profile.CORRECTIONS))
def test_corrected_scores_give_the_methods_f_with_gaps_too(seed, method):
    whole = sk.simulate.profile(8, 5, 3, effects=1, scaling=0.4, missing=0.15, rng=seed)
    study = sk.read(whole.to_frame().sample(frac=0.85, random_state=seed))
    corrected = sk.profile.correct(study, method)
    f = sk.profile.anova(corrected).loc[("Attribute 1", "product"), "F"]
    assert f == pytest.approx(observed(study)[method].iloc[0], rel=1e-8)
    assert (np.isnan(corrected.values) == np.isnan(study.values)).all()


def test_standardised_scores_have_mean_0_and_sd_1(gappy):
    scores = sk.profile.correct(gappy, "standardise").to_frame().groupby("assessor")["Sweet"]
    assert_allclose(scores.mean(), 0, atol=1e-12)
    assert_allclose(scores.std(), 1)
    sds = gappy.to_frame().groupby("assessor")["Sweet"].std()[list(gappy.assessors)]
    assert_allclose(sk.profile.factors(gappy, "standardise")["Sweet"], 1 / sds)


@pytest.mark.parametrize("method", ["ten_berge", "multiplicative"])
def test_factors_recover_the_true_slopes(method):
    slopes = np.array([0.5, 1, 2, -1, 1.5])
    study = sk.simulate.profile(5, 6, effects=2, scaling=slopes, error=1e-3)
    found = sk.profile.factors(study, method).to_numpy().ravel()
    found = 1 / found if method == "ten_berge" else found
    assert_allclose(found / found[1], slopes, rtol=5e-3)
    assert found[1] > 0


def test_the_assessor_model_with_gaps_maximises_its_likelihood():
    errors = np.linspace(0.3, 1.2, 6)
    study = sk.simulate.profile(6, 5, effects=1.5, scaling=0.4, error=errors, missing=0.2, rng=3)
    data = Attribute(study.scores("Attribute 1"))

    def deviance(profile):
        total = 0
        for scores in data.scores:
            kept = np.isfinite(scores)
            x = np.broadcast_to(profile[:, None], scores.shape)[kept]
            total += kept.sum() * np.log(np.polyfit(x, scores[kept], 1, full=True)[1][0])
        return total

    found = assessor_model.fit(data.cells).profile[0]
    assert deviance(found) == pytest.approx(minimize(deviance, data.effects).fun, abs=1e-3)


@pytest.mark.parametrize("missing", [0, 0.2])
def test_a_batch_gives_what_its_members_give_alone(missing):
    data = Attribute(sk.simulate.profile(6, 5, missing=missing).scores("Attribute 1"))
    rng = np.random.default_rng(1)
    scores = rng.integers(0, 4, (300, *data.scores.shape)) * np.isfinite(data.scores) * 1.0
    together = f_values(Cells.from_scores(data.design, scores), sk.profile.METHODS)[0]
    for k in range(0, 300, 10):
        alone = f_values(Cells.from_scores(data.design, scores[[k]]), sk.profile.METHODS)[0]
        assert_allclose(together[:, k], alone[:, 0], rtol=1e-8)


@pytest.mark.parametrize("size", [1, 2, 3, 7, 13, 25])
@pytest.mark.parametrize("levels", [2, 1000])
def test_largest_eigenvalue_matches_lapack_with_ties_and_zeros(size, levels):
    rng = np.random.default_rng(size)
    roots = rng.integers(0, levels, (1500, size, size)) - rng.integers(
        0, levels, (1500, size, size)
    )
    roots[:50], roots[50:60] = np.eye(size), 0
    matrices = roots @ roots.transpose(0, 2, 1)
    matrices = matrices / np.maximum(np.trace(matrices, axis1=1, axis2=2), 1)[:, None, None]
    assert_allclose(largest_eigenvalue(matrices), np.linalg.eigvalsh(matrices)[:, -1], atol=1e-11)


@pytest.mark.parametrize("method", sk.profile.CORRECTIONS)
def test_a_constant_assessor_stays_constant(method, from_cube):
    cube = sk.simulate.profile(6, 4, effects=[-3, -1, 1, 3]).scores("Attribute 1")
    cube[0] = 0.1
    study = from_cube(cube)
    assert np.ptp(sk.profile.correct(study, method).scores("y")[0]) < 1e-12
    assert sk.profile.factors(study, method).loc["1", "y"] == 0
    assert np.isfinite(observed(study)).all(axis=None)
    # Their slope is 0 and not negative, so the adjusted model keeps their degree of freedom.
    assert sk.profile.mam(study).loc[("y", "scaling"), "df"] == 5


def test_identical_replicates_leave_every_method_finite(from_cube):
    cube = np.repeat(sk.simulate.profile(6, 4, 1, effects=2).scores("Attribute 1"), 2, axis=2)
    assert np.isfinite(observed(from_cube(cube))).all(axis=None)


def test_one_replicate_has_no_assessor_model():
    study = sk.simulate.profile(6, 4, 1, effects=2)
    table = sk.profile.permutation_test(study, n_resamples=99).table.loc["Attribute 1"]
    assert list(table.index[table["p_value"].isna()]) == ITERATED
    assert "replicates" in table.loc["additive", "note"]
    with pytest.raises(sk.DataError, match="needs replicates"):
        sk.profile.correct(study, "additive")


def test_with_two_products_the_conditional_mam_is_the_raw_anova():
    f = observed(sk.simulate.profile(9, 2, attributes=20, effects=0.5, scaling=1))
    assert_allclose(f["mam_ca"], f["raw"])
    assert f["mam"].isna().all()


def test_perfect_agreement_is_an_infinite_f(from_cube):
    cube = np.arange(4.0)[None, :, None] + np.arange(5)[:, None, None] + np.zeros(2)
    table = sk.profile.permutation_test(from_cube(cube), n_resamples=999).table
    assert np.isinf(table["F"]).all()
    assert table["p_value"].between(1e-6, 0.01).all()
