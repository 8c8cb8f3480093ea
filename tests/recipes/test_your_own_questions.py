from numpy.testing import assert_allclose

import sensorykit as sk

RECIPE = "your_own_questions"


def test_the_simulated_wines_give_their_true_contrast_and_clusters(run_recipe, makers):
    """The heights are those of hclust(dist(means), "ward.D2") in R, without Alcohol."""
    result = run_recipe(RECIPE)
    truth = sum(weight * makers["WINES"][wine][1] for wine, weight in result["weights"].items())
    assert result["result"]["lower"] < truth < result["result"]["upper"]
    heights = [0.80567362, 0.89116983, 1.02753199, 1.79382444, 3.53499632, 4.16427414, 8.13737014]
    assert_allclose(result["tree"][:, 2], heights)
    assert result["stability"]["Wine A, Wine B, Wine E, Wine F"] > 0.95
    assert result["one_session"].replicates == ("1",)


def test_the_suggested_contrast_of_the_real_wines_is_that_of_emmeans(run_recipe, public):
    """From lmer(Oak ~ ProductName + (1 | NJ/ProductName))."""
    groups = {"these": ["C_MERLOT", "C_SYRAH"], "those": ["I_MERLOT", "I_SYRAH"]}
    result = run_recipe(RECIPE, until="answer", file=public / "wine_profile.csv", **groups)
    limits = list(result["result"][["estimate", "lower", "upper"]])
    assert_allclose(limits, [0.39166667, -0.13932262, 0.92265596], atol=1e-5)
    assert result["headline"].startswith("No difference in Oak was shown")


def test_identical_products_get_no_clusters(run_recipe, capsys):
    study = sk.simulate.profile(8, list("ABCD"), attributes=["Oak", "Jam"], missing=0.1)
    study.to_frame().to_csv("scores.csv", index=False)
    run_recipe(RECIPE, file="scores.csv", these=["A"], those=["B"])
    assert "too few differences between them" in capsys.readouterr().out
