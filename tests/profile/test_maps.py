import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import sensorykit as sk


def test_the_map_is_the_eigendecomposition_of_the_means(simulated):
    means = simulated.to_frame().groupby("product")[list(simulated.attributes)].mean()
    for scale, matrix in ((False, means.cov()), (True, means.corr())):
        values, vectors = np.linalg.eigh(matrix)
        found = sk.profile.pca(simulated, scale=scale)
        assert_allclose(found.explained, values[:-3:-1] / values.sum())
        assert_allclose(abs(found.loadings), abs(vectors[:, :-3:-1]), atol=1e-10)
        assert_allclose(found.scores.var(), values[:-3:-1])


def test_where_both_directions_are_clear_the_ellipses_are_hotellings():
    effects = {"x": [30, -30, 0, 0], "y": [0, 0, 20, -20], "z": [0, 0, 0, 0]}
    error = {"x": 1, "y": 3, "z": 1}
    study = sk.simulate.profile(12, 4, attributes=list(effects), effects=effects, error=error)
    found = sk.profile.pca(study, n_resamples=10_000)
    assert found.real == 2
    cells = np.stack([study.scores(a).mean(axis=2) for a in study.attributes], axis=-1)
    own = (cells - cells.mean(axis=1, keepdims=True))[:, 0] @ found.loadings.to_numpy()
    variances, directions = np.linalg.eigh(np.cov(own.T) / 12)
    radius = 2 * 11 / 10 * 4.1028  # the 95% point of F(2, 10)
    ellipse = found.ellipses.iloc[0]
    assert_allclose(ellipse[["height", "width"]], 2 * np.sqrt(variances * radius), rtol=0.02)
    angle = np.radians(ellipse["angle"])
    assert abs(directions[:, 1] @ [np.cos(angle), np.sin(angle)]) > 0.995


def test_the_ellipses_of_identical_products_cover_the_centre():
    covered, real = [], []
    for seed in range(15):
        found = sk.profile.pca(sk.simulate.profile(10, 6, attributes=25, rng=seed), n_resamples=50)
        width, height, angle = found.ellipses.to_numpy().T
        place = (found.scores @ [1, 1j]).to_numpy() * np.exp(-1j * np.radians(angle))
        covered += list(np.hypot(place.real / width, place.imag / height) <= 0.5)
        real.append(found.real)
    assert np.mean(covered) >= 0.92
    assert np.count_nonzero(real) <= stats.binom.isf(0.01, 15, 0.05)


def test_tucker1_sets_a_reversed_assessor_opposite_the_rest(simulated):
    loadings = sk.profile.tucker1(simulated)
    assert (np.linalg.norm(loadings, axis=1) <= 1 + 1e-12).all()
    acidic = loadings.loc["Acidic"]
    assert list(acidic.index[acidic @ acidic.median() < 0]) == ["7"]


def test_two_products_make_no_map():
    with pytest.raises(sk.DataError, match="three products"):
        sk.profile.pca(sk.simulate.profile(6, 2, attributes=4))


def test_the_assessors_labels_change_nothing(simulated):
    coded = simulated.anonymised()
    assert_allclose(sk.profile.pca(coded).ellipses, sk.profile.pca(simulated).ellipses)
    standing = sk.profile.standing(coded).loc[list(simulated.assessor_codes().values())]
    assert_allclose(standing["p_follows"], sk.profile.standing(simulated)["p_follows"])


def test_no_ellipses_are_drawn_where_batches_move_the_means_too(simulated):
    found = sk.profile.pca(sk.read(simulated.to_frame(), batches=True))
    assert found.real is None and found.ellipses.isna().all(axis=None)
